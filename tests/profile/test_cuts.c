/* Where openings are cut, and cuts that the caller places. */
#include "profile/carving.h"

#include "core/error.h"

/* Of the one opening that some polygons make, turned about the window's centre. */
static surfsim_profile cut_of(surfsim_wafer_params params, surfsim_polygons shapes, double turn_deg)
{
    surfsim_wafer *wafer = make_wafer(params);
    surfsim_mask_params mask = mask_params(NULL, NULL);
    mask.shapes = shapes;
    mask.rotate_deg = turn_deg;
    assert_ok(surfsim_wafer_mask(wafer, &mask));
    const surfsim_profile profile = only_profile(wafer);
    surfsim_wafer_destroy(wafer);
    return profile;
}

#define POLYGON(xy) ((surfsim_polygons){xy, &(size_t){SS_COUNT(xy) / 2}, 1})

static void assert_cut(surfsim_profile p, double x, double y, double width)
{
    assert_near(p.at_um[0], x, 0.1);
    assert_near(p.at_um[1], y, 0.1);
    assert_near(p.mask_width_um, width, 0.1);
}

static void a_slot_is_cut_across_its_middle_however_it_is_turned(void **state)
{
    (void)state;
    const double slot[] = {-30, -4.2, 30, -4.2, 30, 4.2, -30, 4.2};
    for (int turn = 0; turn < 180; turn += 13) {
        const surfsim_profile p = cut_of(wafer_params(80, 80, 10), POLYGON(slot), turn);
        assert_cut(p, 0, 0, 8.4);
        assert_near(remainder(p.direction_deg - 90 - turn, 180), 0, 1e-3);
        assert_near(p.depth_um, 0, 1e-3);
    }
}

static void bends_and_crossings_are_passed_over(void **state)
{
    (void)state;
    const double ell[] = {-30, -30, 30, -30, 30, -20, -20, -20, -20, 30, -30, 30};
    const double cross[] = {-30, -5, 30, -5, 30, 5, -30, 5, -5, -30, 5, -30, 5, 30, -5, 30};
    const surfsim_polygons shapes[] = {POLYGON(ell), {cross, (size_t[]){4, 4}, 2}};
    for (int turn = 0; turn < 90; turn += 17)
        for (size_t n = 0; n < SS_COUNT(shapes); n++) {
            const surfsim_profile p = cut_of(wafer_params(90, 90, 10), shapes[n], turn);
            assert_near(p.mask_width_um, 10, 0.02);
            assert_near(remainder(p.direction_deg - turn, 90), 0, 1e-3);
        }
}

static void a_comb_is_cut_across_its_widest_gap(void **state)
{
    (void)state;
    const double comb[] = {-30, -30, 30, -30, 30, 30,  24,  30,  24,  -25, 6,   -25,
                           6,   30,  -6, 30,  -6, -25, -22, -25, -22, 30,  -30, 30};
    const surfsim_profile p = cut_of(wafer_params(80, 80, 10), POLYGON(comb), 0);
    assert_cut(p, 0, 0, 12);
    assert_near(p.direction_deg, 0, 1e-3);
}

static void a_ring_is_cut_along_a_radius(void **state)
{
    (void)state;
    double xy[4 * 97];
    for (size_t n = 0; n <= 96; n++) {
        const double c = cos((double)n * 3.75 * DEGREE), s = sin((double)n * 3.75 * DEGREE);
        memcpy(xy + 2 * n, (double[]){30 * c, 30 * s}, 2 * sizeof *xy);
        memcpy(xy + 2 * (193 - n), (double[]){21 * c, 21 * s}, 2 * sizeof *xy);
    }
    const surfsim_profile p = cut_of(wafer_params(80, 80, 10), POLYGON(xy), 0);
    assert_near(p.mask_width_um, 9, 0.03);
    assert_near(hypot(p.at_um[0], p.at_um[1]), 25.5, 0.05);
    assert_near(remainder(p.direction_deg - atan2(p.at_um[1], p.at_um[0]) / DEGREE, 180), 0, 0.5);
}

static void a_triangle_is_cut_too(void **state)
{
    (void)state;
    double xy[6];
    add_circle(xy, 0, 0, 30, 3);
    const surfsim_profile p = cut_of(wafer_params(80, 80, 10), POLYGON(xy), 0);
    assert_true(hypot(p.at_um[0], p.at_um[1]) < 15);
    assert_in_range(p.mask_width_um, 20, 45);
}

static void mirror_sides_complete_an_opening(void **state)
{
    (void)state;
    const double square[] = {-30, -30, -8, -30, -8, -5, -30, -5};
    surfsim_profile p = cut_of(wafer_params(40, 40, 10), POLYGON(square), 0);
    assert_cut(p, -20, -20, 24);

    feature shape = {.centre = {-10, 10},
                     .is_hole = true,
                     .mask_half_width = 12,
                     .top_half_width = 13.3,
                     .taper = 0.1,
                     .depth = 20.6};
    p = carved_profile(wafer_params(20, 20, 30), &shape);
    assert_cut(p, -10, 10, 24);
    assert_near(p.top_width_um, 26.6, 0.1);
    assert_near(p.bottom_width_um, 26.6 - 4.12, 0.1);
    assert_near(p.mask_left_um, 4, 0.01);

    shape.is_hole = false;
    p = carved_profile(wafer_params(20, 2, 30), &shape);
    assert_cut(p, -10, 0, 24);
    assert_near(p.direction_deg, 0, 1e-6);
    assert_near(p.top_width_um, 26.6, 0.1);
    assert_near(p.mask_left_um, 4, 0.01);
}

static void periodic_sides_join_an_opening(void **state)
{
    (void)state;
    surfsim_wafer_params params = wafer_params(40, 40, 10);
    params.sides = SURFSIM_BOUNDARY_PERIODIC;
    const double halves[] = {-20, -6, -7, -6, -7, 6, -20, 6, 17, -6, 20, -6, 20, 6, 17, 6};
    assert_cut(cut_of(params, (surfsim_polygons){halves, (size_t[]){4, 4}, 2}, 0), -15, 0, 12);
    const double endless[] = {3, -50, 10, -50, 10, 50, 3, 50};
    assert_cut(cut_of(params, POLYGON(endless), 0), 6.5, 0, 7);
}

static void an_opening_without_edges_has_no_width(void **state)
{
    (void)state;
    const double all[] = {-50, -50, 50, -50, 50, 50, -50, 50};
    const surfsim_profile p = cut_of(wafer_params(20, 20, 10), POLYGON(all), 0);
    assert_unknown(p.mask_width_um);
    assert_unknown(p.mask_left_um);
    assert_near(p.depth_um, 0, 1e-3);
}

static void a_placed_cut_goes_where_it_is_told(void **state)
{
    (void)state;
    surfsim_wafer *wafer = make_wafer(wafer_params(60, 60, 30));
    carve(wafer,
          &(feature){.across_deg = 32, .mask_half_width = 6, .top_half_width = 7, .depth = 20.3});
    surfsim_profile p = profile_at(wafer, 3, 1, NAN);
    assert_near(p.direction_deg, 32, 0.5);
    assert_near(p.top_width_um, 14, 0.1);
    p = profile_at(wafer, 3, 1, 32 + 60 - 360);
    assert_near(p.direction_deg, 92, 1e-6);
    assert_near(p.mask_width_um, 24, 0.02);
    assert_near(p.top_width_um, 28, 0.2);
    assert_near(p.depth_um, 20.3, 0.01);

    p = profile_at(wafer, 20, 20, NAN);
    assert_true(p.step == 0 && p.depth_um < 1e-3);
    assert_unknown(p.mask_width_um);
    assert_unknown(p.top_width_um);
    surfsim_wafer_destroy(wafer);
}

static double sponge(const void *user, double x, double y, double z)
{
    const double *waves = user;
    const double pores =
        sin(waves[0] * x + waves[1] * z) + sin(waves[2] * y) + sin(waves[3] * z) - waves[4];
    return fmax(fmax(z, -z - 30.3), 2 * pores);
}

static void check_sane(void *user, const surfsim_opening *opening, const surfsim_profile *p)
{
    (void)opening;
    ++*(size_t *)user;
    assert_true(fabs(p->at_um[0]) <= 16 && fabs(p->at_um[1]) <= 12);
    assert_true(p->direction_deg >= 0 && p->direction_deg < 180);
    assert_true(p->depth_um >= 0 && p->depth_um <= 30.3);
    assert_false(p->wall_depths_um[0] >= p->wall_depths_um[1] ||
                 p->wall_depths_um[1] > p->depth_um + 1e-9);
    assert_false(p->mask_width_um <= 0 || p->top_width_um < 0 || p->bottom_width_um < 0);
    assert_false(p->mask_left_um < 0 || p->mask_left_um > 0.21);
}

static void any_mask_on_any_shape_gives_sane_figures(void **state)
{
    (void)state;
    uint64_t seed = 5;
    size_t count = 0;
    for (int trial = 0; trial < 150; trial++) {
        surfsim_wafer_params params = wafer_params(32, 24, 30.3);
        params.sides = trial % 2;
        surfsim_wafer *wafer = make_wafer(params);
        double xy[18], waves[5];
        for (size_t n = 0; n < SS_COUNT(xy); n++)
            xy[n] = 44 * test_random(&seed) - 22;
        for (size_t n = 0; n < SS_COUNT(waves); n++)
            waves[n] = pow(test_random(&seed), 2);
        surfsim_mask_params mask = mask_params(xy, &(size_t){SS_COUNT(xy) / 2});
        mask.side = SURFSIM_SIDE_BOTH;
        mask.drawn = trial % 3 == 0;
        assert_ok(surfsim_wafer_mask(wafer, &mask));
        set_layer(wafer, 0, sponge, waves);
        assert_ok(surfsim_wafer_profiles(wafer, check_sane, &count));
        surfsim_wafer_destroy(wafer);
        test_take_warnings();
    }
    assert_true(count > 300);
}

static void bad_cuts_are_refused(void **state)
{
    (void)state;
    surfsim_wafer *wafer = make_wafer(wafer_params(20, 20, 10));
    surfsim_profile p = {.size = sizeof p};
    surfsim_profile_params cut;
    surfsim_profile_params_init(&cut, sizeof cut);
    assert_fails(surfsim_wafer_profile(wafer, NULL, &p), SURFSIM_ERR_ARGUMENT, "at_um");
    cut.at_um[0] = cut.at_um[1] = 12;
    assert_fails(surfsim_wafer_profile(wafer, &cut, &p), SURFSIM_ERR_ARGUMENT,
                 "[-10, -10, 10, 10]");
    cut.at_um[0] = cut.at_um[1] = 10;
    cut.side = SURFSIM_SIDE_BOTH;
    assert_fails(surfsim_wafer_profile(wafer, &cut, &p), SURFSIM_ERR_ARGUMENT, "side is 3");
    cut.side = SURFSIM_SIDE_BOTTOM;
    cut.direction_deg = INFINITY;
    assert_fails(surfsim_wafer_profile(wafer, &cut, &p), SURFSIM_ERR_ARGUMENT, "direction_deg");
    surfsim_wafer_destroy(wafer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slot_is_cut_across_its_middle_however_it_is_turned),
        cmocka_unit_test(bends_and_crossings_are_passed_over),
        cmocka_unit_test(a_comb_is_cut_across_its_widest_gap),
        cmocka_unit_test(a_ring_is_cut_along_a_radius),
        cmocka_unit_test(a_triangle_is_cut_too),
        cmocka_unit_test(mirror_sides_complete_an_opening),
        cmocka_unit_test(periodic_sides_join_an_opening),
        cmocka_unit_test(an_opening_without_edges_has_no_width),
        cmocka_unit_test(a_placed_cut_goes_where_it_is_told),
        cmocka_unit_test(any_mask_on_any_shape_gives_sane_figures),
        cmocka_unit_test(bad_cuts_are_refused),
    };
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
