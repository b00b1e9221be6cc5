/* Dry etches as steps: layers, warnings, bad input, pausing and saving. */
#include "drie/plasma.h"

static const sample trench = {TRENCH, 0.1, 2, 4, 0.6};
static const sample on_oxide = {TRENCH, 0.1, 2, 8, 0.6, .oxide_depth = 1.53, .oxide = 0.5};

static void a_stop_layer_stops_the_etch(void **state)
{
    (void)state;
    recipe given;
    default_recipe(&given, 20);
    check_figure("depth", etched_profile(on_oxide, &given).depth_um, 1.53, 5e-4);
}

static void no_over_etch_passes_a_thin_stop_layer(void **state)
{
    (void)state;
    uint64_t seed = 3;
    for (int trial = 0; trial < 12; trial++) {
        const sample spec = {HOLE,
                             0.1,
                             1.4,
                             2.4,
                             0.6,
                             .thickness = 8,
                             .oxide_depth = 1 + test_random(&seed),
                             .oxide = 0.002 + 0.3 * pow(test_random(&seed), 2)};
        surfsim_wafer *wafer = make_sample(spec);
        const int k_high = (int)(-spec.oxide_depth / spec.cell), k_low = k_high - 40;
        float *before = read_voxels(&wafer->layers[1].field, k_low, k_high);
        recipe given;
        default_recipe(&given, 6);
        given.rates[SILICON].neutral_um_per_s = 0.1 + 0.6 * test_random(&seed);
        bosch(wafer, &given);
        etch_isotropically(wafer, "silicon", 2, SURFSIM_SIDE_TOP);
        etch_directionally(wafer, "silicon", 1);
        assert_int_equal(layer_at(wafer, 0.1, 0.1, 0.15 - spec.oxide_depth), -1);
        float *after = read_voxels(&wafer->layers[1].field, k_low, k_high);
        for (int n = 0; n < 12 * 12 * 40; n++)
            assert_true(fabsf(before[n]) < 1 ? fabsf(after[n] - before[n]) < 1e-3
                                             : (after[n] < 0) == (before[n] < 0));
        test_free(before);
        test_free(after);
        surfsim_wafer_destroy(wafer);
    }
}

/* The width of what is missing from the oxide, halfway down it. */
static double oxide_gap(surfsim_wafer *wafer, double z)
{
    double x = 0;
    while (x < 4 && layer_at(wafer, x, 0, z) != 2)
        x += 0.01;
    return x;
}

static void a_bath_undercuts_only_its_material(void **state)
{
    (void)state;
    const double thicknesses[] = {0.5, 0.02};
    for (size_t n = 0; n < SS_COUNT(thicknesses); n++) {
        sample spec = on_oxide;
        spec.oxide = thicknesses[n];
        surfsim_wafer *wafer = make_sample(spec);
        etch_directionally(wafer, "silicon", 2);
        etch_isotropically(wafer, "oxide", 2, SURFSIM_SIDE_TOP);
        check_figure("oxide's edge", oxide_gap(wafer, -1.53 - spec.oxide / 2),
                     1 + sqrt(4 - spec.oxide * spec.oxide / 4), spec.cell);
        assert_int_equal(layer_at(wafer, 1.3, 0, -1.4), 0);
        assert_int_equal(layer_at(wafer, 0, 0, -1.54 - spec.oxide), 1);
        assert_int_equal(layer_at(wafer, 1.3, 0, 0.59), 3);
        surfsim_wafer_destroy(wafer);
    }
}

static void a_bath_gets_only_where_it_can_flow(void **state)
{
    (void)state;
    surfsim_wafer *wafer =
        make_sample((sample){TRENCH, 1, 10, 80, 3, .thickness = 30, .side = SURFSIM_SIDE_BOTH});
    etch_isotropically(wafer, "silicon", 14, SURFSIM_SIDE_BOTTOM);
    assert_near(summarise_heights(wafer, "height").lowest, 0, 1e-3);
    /* The pit in the back is sealed until the front breaks into it, 16 down. */
    etch_isotropically(wafer, "silicon", 12, SURFSIM_SIDE_TOP);
    assert_near(reach_at(wafer, 0, 0, -29.4, 0, 40), 19, 0.4);
    etch_isotropically(wafer, "silicon", 12, SURFSIM_SIDE_TOP);
    assert_near(reach_at(wafer, 0, 0, -29.4, 0, 40), 19 + 8, 1);
    surfsim_wafer_destroy(wafer);
}

static void a_plasma_etches_right_through(void **state)
{
    (void)state;
    sample thin = trench;
    thin.thickness = 2.04;
    surfsim_wafer *wafer = make_sample(thin);
    recipe given;
    default_recipe(&given, 14);
    bosch(wafer, &given);
    assert_true(profile_of(wafer, 0, SURFSIM_SIDE_TOP).through);
    assert_near(distance_to_silicon(wafer, 1.8, 0, -3, (double[]){0, 0, 1}, 2), 0.96, 0.011);
    surfsim_wafer_destroy(wafer);
}

static void a_worn_mask_says_where_and_when(void **state)
{
    (void)state;
    /* 0.04 µm a cycle. The second mask is stored four times as thick as it is. */
    const double cells[] = {0.05, 1};
    for (size_t n = 0; n < SS_COUNT(cells); n++) {
        recipe given;
        default_recipe(&given, 11);
        given.rates[RESIST] = (surfsim_plasma_rate){"resist", 0.002, 0.006, 0.02};
        const sample spec = {TRENCH, cells[n], 20 * cells[n], 60 * cells[n], 0.5};
        test_take_warnings();
        assert_near(etched_profile(spec, &given).mask_left_um, n == 0 ? 0.06 : 0.03,
                    n == 0 ? 0.005 : 0.035);
        const char *warnings = test_take_warnings();
        assert_contains(warnings,
                        n == 0 ? "the resist film has worn to under three voxels, 0.15 µm, at x = "
                               : "the resist film is under three voxels thick");
        assert_contains(warnings, n == 0 ? "(cycle 9 of 11)" : "(cycle 1 of 11)");
        assert_null(strstr(warnings, "wears through"));
        given.params.cycles = 15;
        assert_true(etched_profile(spec, &given).mask_left_um == 0);
        warnings = test_take_warnings();
        assert_contains(warnings, "the resist film, once 0.5 µm thick, wears through at x = ");
        assert_true(strstr(warnings, "after 132 s (cycle 12 of 15)") ||
                    strstr(warnings, "after 143 s (cycle 13 of 15)"));
    }
}

static void a_sound_etch_gives_no_warning(void **state)
{
    (void)state;
    recipe given;
    default_recipe(&given, 30);
    surfsim_wafer *wafer = make_sample(on_oxide);
    test_take_warnings();
    bosch(wafer, &given);
    etch_directionally(wafer, "oxide", 0.6);
    assert_string_equal(test_take_warnings(), "");
    surfsim_wafer_destroy(wafer);
}

static void thick_passivation_is_warned_of(void **state)
{
    (void)state;
    recipe given;
    default_recipe(&given, 60);
    given.params.strip_film = false;
    test_take_warnings();
    etched_profile(trench, &given);
    assert_contains(test_take_warnings(), "over 5 % of the gap");
}

static void bad_input_is_named_and_changes_nothing(void **state)
{
    (void)state;
    surfsim_wafer *wafer = make_sample(on_oxide), *untouched = make_sample(on_oxide);
    recipe given, last;
#define REFUSED(change, part)                                                                      \
    default_recipe(&given, 2);                                                                     \
    default_recipe(&last, 2);                                                                      \
    (change);                                                                                      \
    assert_fails(surfsim_wafer_bosch(wafer, &given.params), SURFSIM_ERR_ARGUMENT, part)
    REFUSED(given.params.cycles = 0, "cycles is 0");
    REFUSED(given.params.rays = 20, "multiple of 16");
    REFUSED(given.params.side = SURFSIM_SIDE_BOTH, "one face");
    REFUSED(given.params.transport = 3, "transport is 3");
    REFUSED(given.cycle.ion_exponent = NAN, "ion_exponent");
    REFUSED(given.rates[SILICON].sticking = 1.2, "phase 2: the sticking on silicon is 1.2");
    REFUSED(given.phases[0].film.sticking = -0.1, "phase 1: the sticking on the film is -0.1");
    REFUSED(given.phases[1].rate_count = 2, "oxide is on the wafer but has no rates");
    REFUSED(given.rates[OXIDE].material = "Resist", "Resist has two rates");
    REFUSED(given.rates[RESIST].ion_um_per_s = -1, "the ion rate of resist is -1");
    REFUSED(given.phases[1].time_s = INFINITY, "time is inf");
    REFUSED(given.phases[1].time_s = 1e9, "check their units");
    REFUSED(given.cycle.phase_count = 0,
            "oxide is on the wafer but has no rates; give it a selectivity");
    REFUSED((given.cycle.phase_count = 0, given.cycle.undercut_um = 0.4),
            "from 0 to the depth per cycle");
    REFUSED((given.params.last_cycle = &last.cycle, last.cycle.phase_count = 1),
            "must have the same");
    REFUSED((given.params.last_cycle = &last.cycle, last.rates[0].sticking = 2),
            "phase 2 of the last cycle");

    surfsim_isotropic_etch_params bath;
    surfsim_isotropic_etch_params_init(&bath, sizeof bath);
    assert_fails(surfsim_wafer_isotropic_etch(wafer, &bath), SURFSIM_ERR_ARGUMENT, "time");
    bath.time_s = 1;
    bath.rates = &(surfsim_etch_rate){"oxyde", 1};
    bath.rate_count = 1;
    assert_fails(surfsim_wafer_isotropic_etch(wafer, &bath), SURFSIM_ERR_ARGUMENT,
                 "it has silicon, oxide, resist");
    assert_same_bits(wafer, untouched);
    surfsim_wafer_destroy(wafer);
    surfsim_wafer_destroy(untouched);
}

static void too_many_rays_for_the_device_lose_nothing(void **state)
{
    (void)state;
    const sample large = {HOLE, 1, 8, 128, 3};
    surfsim_wafer *wafer = make_sample(large), *untouched = make_sample(large);
    recipe given;
    default_recipe(&given, 2);
    given.params.rays = 4096;
    ss_device *device = (ss_device *)ss_device_of(ctx);
    const uint64_t limit = device->max_buffer_bytes;
    device->max_buffer_bytes = 1 << 24;
    const surfsim_status status = surfsim_wafer_bosch(wafer, &given.params);
    device->max_buffer_bytes = limit;
    assert_fails(status, SURFSIM_ERR_TOO_LARGE, "use a coarser resolution");
    assert_same_bits(wafer, untouched);
    surfsim_wafer_destroy(wafer);
    surfsim_wafer_destroy(untouched);
}

static void stopping_and_going_on_changes_no_bit(void **state)
{
    (void)state;
    const sample hole = {HOLE, 0.1, 1.6, 3, 0.6, .oxide_depth = 1.3, .oxide = 0.4};
    recipe given, last;
    default_recipe(&given, 7);
    default_recipe(&last, 7);
    last.cycle.ion_exponent = 300;
    given.params.last_cycle = &last.cycle;
    given.params.strip_film = false;
    surfsim_wafer *unbroken = make_sample(hole), *wafer = make_sample(hole);
    bosch(unbroken, &given);

    given.params.pause_every_cycles = 3;
    surfsim_status status = surfsim_wafer_bosch(wafer, &given.params);
    assert_int_equal(status, SURFSIM_PAUSED);
    assert_int_equal(dry_report(wafer).cycles, 3);
    assert_near(depth_at(wafer, 0, 0), 0.75, 0.1);
    int stops = 0;
    for (; status > 0; stops++) {
        assert_false(dry_report(wafer).finished);
        wafer = reloaded(wafer);
        test_cancel_after(1);
        status = surfsim_wafer_resume(wafer);
    }
    test_cancel_after(0);
    assert_ok(status);
    assert_true(stops > 5 && dry_report(wafer).finished);
    assert_same_bits(wafer, unbroken);

    etch_isotropically(unbroken, "oxide", 0.9, SURFSIM_SIDE_TOP);
    const surfsim_isotropic_etch_params bath = {
        sizeof bath, &(surfsim_etch_rate){"oxide", 0.9 / 10}, 1, 10, SURFSIM_SIDE_TOP};
    test_cancel_after(2);
    assert_int_equal(surfsim_wafer_isotropic_etch(wafer, &bath), SURFSIM_CANCELLED);
    test_cancel_after(0);
    wafer = reloaded(wafer);
    assert_ok(surfsim_wafer_resume(wafer));
    assert_same_bits(wafer, unbroken);
    surfsim_wafer_destroy(wafer);
    surfsim_wafer_destroy(unbroken);
}

static void another_step_ends_a_paused_etch(void **state)
{
    (void)state;
    surfsim_wafer *wafer = make_sample(trench);
    recipe given;
    default_recipe(&given, 5);
    given.params.pause_every_cycles = 2;
    assert_int_equal(surfsim_wafer_bosch(wafer, &given.params), SURFSIM_PAUSED);
    const double depth = depth_at(wafer, 0, 0);
    etch_directionally(wafer, "silicon", 0.3);
    assert_near(depth_at(wafer, 0, 0), depth + 0.3, 0.02);
    assert_fails(surfsim_wafer_resume(wafer), SURFSIM_ERR_ARGUMENT, "no paused");
    surfsim_wafer_destroy(wafer);
}

/* The front sweeps through many times the bricks that it ever holds. */
static void storage_follows_the_surface(void **state)
{
    (void)state;
    surfsim_wafer *wafer = make_sample((sample){SQUARE, 0.05, .pitch = 3.2});
    recipe given;
    bench run;
    default_recipe(&given, 100);
    begin_bench(&run, wafer, &given);
    while (run.etcher.cursor.cycle < 100)
        assert_ok(ss_etcher_advance(&run.etcher));
    assert_int_equal(run.etcher.shape.element_count, 33 * 33);
    assert_true(run.etcher.solid.field.bricks.bytes < (size_t)20 * 16 * 1024);
    assert_true(run.etcher.shape.brick_count <= 3 * 25);
    end_bench(&run);
    surfsim_wafer_destroy(wafer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stop_layer_stops_the_etch),
        cmocka_unit_test(no_over_etch_passes_a_thin_stop_layer),
        cmocka_unit_test(a_bath_undercuts_only_its_material),
        cmocka_unit_test(a_bath_gets_only_where_it_can_flow),
        cmocka_unit_test(a_plasma_etches_right_through),
        cmocka_unit_test(a_worn_mask_says_where_and_when),
        cmocka_unit_test(a_sound_etch_gives_no_warning),
        cmocka_unit_test(thick_passivation_is_warned_of),
        cmocka_unit_test(bad_input_is_named_and_changes_nothing),
        cmocka_unit_test(too_many_rays_for_the_device_lose_nothing),
        cmocka_unit_test(stopping_and_going_on_changes_no_bit),
        cmocka_unit_test(another_step_ends_a_paused_etch),
        cmocka_unit_test(storage_follows_the_surface),
    };
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
