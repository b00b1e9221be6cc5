/* How surfaces move, against closed forms and other programs' figures. */
#include "drie/plasma.h"
#include "support/field_from_function.h"

/* So wide that the middle is an open field, as long as nothing sticks. */
static const sample field = {TRENCH, 0.1, 20, 24, 0.6};

static void open_field(void **state)
{
    (void)state;
    const double cells[] = {0.05, 0.4, 2};
    recipe given;
    default_recipe(&given, 20);
    for (size_t n = 0; n < SS_COUNT(cells); n++) {
        surfsim_wafer *wafer = make_sample((sample){SQUARE, cells[n], .pitch = 8 * cells[n]});
        bosch(wafer, &given);
        const height_summary heights = summarise_heights(wafer, "height");
        check_figure("depth", -heights.mean, 6, 0.003);
        assert_near(heights.highest, heights.lowest, 1e-3);
        assert_near(dry_report(wafer).passivation_um, 0.01, 1e-6);
        assert_near(dry_report(wafer).time_s, 220, 1e-9);
        surfsim_wafer_destroy(wafer);
    }
    check_figure("mask loss", field.mask - etched_profile(field, &given).mask_left_um, 0.08, 0.001);
}

static double blank_depth(const recipe *given)
{
    surfsim_wafer *wafer = make_sample((sample){SQUARE, 0.1, .pitch = 1});
    bosch(wafer, given);
    const double depth = -summarise_heights(wafer, "height").mean;
    surfsim_wafer_destroy(wafer);
    return depth;
}

static void the_film_takes_two_seconds(void **state)
{
    (void)state;
    recipe given;
    default_recipe(&given, 5);
    given.phases[1].time_s = 2;
    assert_near(blank_depth(&given), 0, 1e-5);
}

static void ramps(void **state)
{
    (void)state;
    recipe first, last;
    default_recipe(&first, 11);
    default_recipe(&last, 11);
    first.params.last_cycle = &last.cycle;
    last.phases[1].time_s = 9;
    check_figure("ramped time", blank_depth(&first), 3.96, 0.002);
    last.phases[1].time_s = 7;
    last.rates[SILICON].neutral_um_per_s = 0.114;
    check_figure("ramped rate", blank_depth(&first), 11 * 0.45, 0.002);
    first.params.cycles = 1;
    assert_near(blank_depth(&first), 0.3, 0.001);
}

static void three_phases(void **state)
{
    (void)state;
    recipe given;
    default_recipe(&given, 6);
    surfsim_bosch_phase phases[3] = {given.phases[0], given.phases[1], given.phases[1]};
    phases[1].time_s = 0.5;
    phases[1].film.ion_um_per_s = 0.009;
    given.cycle.phases = phases;
    given.cycle.phase_count = 3;
    /* The breakthrough takes half the film, which leaves the etch 6 s of its 7. */
    assert_near(blank_depth(&given), 6 * 0.36, 0.002);
}

static void an_operators_figures(void **state)
{
    (void)state;
    recipe given;
    default_recipe(&given, 10);
    const sample trench = {TRENCH, 0.1, 2, 4, 0.6};
    const surfsim_profile written_out = etched_profile(trench, &given);
    given.cycle.phase_count = 0;
    assert_near(etched_profile(trench, &given).depth_um, written_out.depth_um, 0.002);

    given.cycle.depth_um = 0.5;
    given.cycle.undercut_um = 0.4;
    given.cycle.sticking = 0;
    given.cycle.selectivities = &(surfsim_selectivity){NULL, 20};
    const surfsim_profile scaled = etched_profile(field, &given);
    check_figure("depth", scaled.depth_um, 5, 0.05);
    check_figure("undercut", scaled.undercut_um, 0.4, field.cell / 2);
    check_figure("mask loss", field.mask - scaled.mask_left_um, 0.25, 0.003);
}

static double outside_a_cavity(const void *user, double x, double y, double z)
{
    (void)user;
    return fmax(4 - hypot(hypot(x, y), z + 40.3), fmax(z, -80 - z));
}

static void a_cavity_grows_round(void **state)
{
    (void)state;
    const float steps[] = {0.03F, 0.6F, 1, 1.5F, 3, 6};
    surfsim_wafer *wafer = make_sample((sample){SQUARE, 1, .pitch = 76, .thickness = 80});
    const ss_extent extent = wafer->layers[0].field.extent;
    ss_distance_release(ctx, &wafer->layers[0].field);
    assert_ok(field_from_function(ctx, extent, outside_a_cavity, NULL, &wafer->layers[0].field));
    recipe given;
    default_recipe(&given, 1);
    for (size_t n = 0; n < SS_COUNT(steps); n++) {
        bench run;
        begin_bench(&run, wafer, &given);
        ss_etcher *etcher = &run.etcher;
        etcher->solid.first_layer = 0;
        etcher->solid.layer_count = extent.bricks_z;
        double least = INFINITY, most = -INFINITY;
        for (long step = 0, last = lroundf(30 / steps[n]); step <= last; step++) {
            relist(etcher);
            const uint32_t count = etcher->shape.element_count;
            ss_element *elements = read_all(&etcher->shape.elements, count * sizeof *elements);
            ss_stroke *strokes = test_calloc(count, sizeof *strokes);
            for (uint32_t e = 0; e < count; e++) {
                if (fabs(elements[e].z + 40.3) > 37)
                    continue;
                strokes[e].swell = steps[n];
                const double error =
                    hypot(hypotf(elements[e].x, elements[e].y), elements[e].z + 40.3) - 34;
                least = step == last ? fmin(least, error) : least;
                most = step == last ? fmax(most, error) : most;
            }
            assert_ok(ss_buffer_reserve(ctx, &etcher->erosion.strokes, count * sizeof *strokes));
            assert_ok(ss_buffer_write(ctx, &etcher->erosion.strokes, 0, count * sizeof *strokes,
                                      strokes));
            if (step < last)
                assert_ok(ss_erode(ctx, &etcher->erosion, &etcher->shape, &etcher->layers,
                                   (float)fmod(0.618 * (double)step, 1), &etcher->solid));
            test_free(elements);
            test_free(strokes);
        }
        print_message("    steps of %g: %+.2f to %+.2f\n", steps[n], least, most);
        assert_true(fabs(least) < 0.35 && fabs(most) < 0.35);
        end_bench(&run);
    }
    surfsim_wafer_destroy(wafer);
}

static void check_quarter_circle(surfsim_wafer *wafer, double allowance)
{
    double least = INFINITY, most = 0;
    for (int degrees = 2; degrees <= 90; degrees += 4) {
        const double direction[3] = {cos(degrees * DEGREE), 0, -sin(degrees * DEGREE)};
        const double reach = distance_to_silicon(wafer, 10, 0, -0.01, direction, 40);
        assert_near(reach, 28, allowance);
        least = fmin(least, reach);
        most = fmax(most, reach);
    }
    print_message("    radius 28: %.2f to %.2f\n", least, most);
    surfsim_wafer_destroy(wafer);
}

static void isotropic_undercut_is_a_quarter_circle(void **state)
{
    (void)state;
    const sample trench = {TRENCH, 1, 20, 90, 4};
    for (uint32_t steps = 10; steps <= 50; steps += 40) {
        recipe given;
        default_recipe(&given, steps);
        set_all_sticking(&given, 0);
        given.cycle.phases++;
        given.cycle.phase_count = 1;
        given.rates[SILICON] = (surfsim_plasma_rate){"silicon", 28.0 / 7 / steps, 0, 0};
        given.rates[RESIST] = (surfsim_plasma_rate){"resist", 0, 0, 0};
        surfsim_wafer *wafer = make_sample(trench);
        bosch(wafer, &given);
        check_quarter_circle(wafer, steps == 10 ? 0.4 : 1);
    }
    surfsim_wafer *wafer = make_sample(trench);
    etch_isotropically(wafer, "silicon", 28, SURFSIM_SIDE_TOP);
    check_quarter_circle(wafer, 0.4);
}

static void directional_etch_copies_the_mask(void **state)
{
    (void)state;
    surfsim_wafer *wafer = make_sample((sample){HOLE, 1, 21, 32, 4});
    etch_directionally(wafer, "silicon", 40);
    const surfsim_profile profile = profile_of(wafer, 30, SURFSIM_SIDE_TOP);
    check_figure("depth", profile.depth_um, 40, 0.1);
    check_figure("top radius", profile.top_width_um / 2, 10.5, 0.5);
    check_figure("bottom radius", profile.bottom_width_um / 2, 10.5, 0.5);
    assert_near(profile.mask_left_um, 4, 1e-3);
    surfsim_wafer_destroy(wafer);
}

static surfsim_profile ideal_scallops(double cell)
{
    recipe given;
    default_recipe(&given, 10);
    set_all_sticking(&given, 0);
    given.cycle.ion_exponent = 1e6;
    given.rates[RESIST] = (surfsim_plasma_rate){"resist", 0, 0, 0};
    return etched_profile((sample){TRENCH, cell, 4, 8, 1.5}, &given);
}

static void scallops(void **state)
{
    (void)state;
    const double cells[] = {0.5, 0.2, 0.1, 0.05, 0.025, 0.0125};
    for (size_t n = 0; n < SS_COUNT(cells); n++) {
        const surfsim_profile profile = ideal_scallops(cells[n]);
        print_message("    cells of %g: depth %.4f, undercut %.4f, scallop %.1f nm\n", cells[n],
                      profile.depth_um, profile.undercut_um, 1e3 * profile.scallop_depth_um);
        assert_near(profile.depth_um, 3, 0.009);
        assert_near(profile.undercut_um, 0.27, cells[n] / 4);
        if (cells[n] > 0.05)
            continue;
        assert_near(profile.scallop_depth_um, 0.27 * (1 - sqrt(3) / 2), cells[n] / 10);
        assert_near(profile.scallop_pitch_um, 0.3, 0.003);
    }
}

/* The figures are those of an independent program with the same model, good to 3 %. */
static void narrow_trenches_lag(void **state)
{
    (void)state;
    const double widths[] = {1, 2, 5, 10, 20}, cells[] = {0.25, 0.1};
    const double depths[2][5] = {{15.2, 19.6, 24.0, 26.4, 28.1}, {14.9, 19.0, 23.6, 26.2, 28.0}};
    recipe given;
    default_recipe(&given, 100);
    for (size_t c = 0; c < SS_COUNT(cells); c++) {
        for (size_t w = 0; w < SS_COUNT(widths); w++) {
            const sample trench = {TRENCH, cells[c], widths[w], widths[w] + 3, 1.5};
            check_figure("depth", etched_profile(trench, &given).depth_um, depths[c][w],
                         0.03 * depths[c][w]);
        }
    }
}

/* Depths from ViennaPS 4.4.0. */
static void agrees_with_a_level_set_program(void **state)
{
    (void)state;
    const double cells[] = {0.1, 0.05, 0.025}, trenches[] = {1.395, 1.402, 1.400},
                 holes[] = {2.38, 2.35};
    recipe given;
    for (size_t n = 0; n < SS_COUNT(cells); n++) {
        default_recipe(&given, 5);
        check_figure("trench",
                     etched_profile((sample){TRENCH, cells[n], 2, 4, 0.6}, &given).depth_um,
                     trenches[n], 0.02 * trenches[n]);
        given.params.cycles = 10;
        if (n < SS_COUNT(holes))
            check_figure("hole",
                         etched_profile((sample){HOLE, cells[n], 2, 4, 0.6}, &given).depth_um,
                         holes[n], 0.06 * holes[n]);
    }
}

static void the_grid_does_not_show(void **state)
{
    (void)state;
    recipe given;
    default_recipe(&given, 15);
    sample square = {SQUARE, 0.1, 2, 4.2, 0.6, .whole = true};
    const double straight = etched_profile(square, &given).depth_um;
    const double turns[] = {10, 27, 45};
    for (size_t n = 0; n < SS_COUNT(turns); n++) {
        square.turn_deg = turns[n];
        check_figure("turned", etched_profile(square, &given).depth_um / straight, 1, 0.01);
    }
}

static void sides_and_faces_are_alike(void **state)
{
    (void)state;
    recipe given;
    default_recipe(&given, 10);
    sample hole = {HOLE, 0.1, 2, 3.4, 0.6}, trench = {TRENCH, 0.1, 2, 3.4, 0.6};
    const double quarter = etched_profile(hole, &given).depth_um;
    const double slice = etched_profile(trench, &given).depth_um;
    trench.length = 1.3;
    check_figure("long trench", etched_profile(trench, &given).depth_um / slice, 1, 0.01);
    trench.periodic = hole.periodic = true;
    check_figure("periodic trench", etched_profile(trench, &given).depth_um / slice, 1, 0.01);
    trench.length = 0;
    check_figure("periodic slice", etched_profile(trench, &given).depth_um / slice, 1, 0.01);
    check_figure("periodic hole", etched_profile(hole, &given).depth_um / quarter, 1, 0.01);
    hole.side = given.params.side = SURFSIM_SIDE_BOTTOM;
    hole.thickness = 20.03;
    check_figure("bottom face", etched_profile(hole, &given).depth_um / quarter, 1, 0.01);
}

static void periodic_sides_wrap_the_undercut(void **state)
{
    (void)state;
    surfsim_wafer_params params = wafer_params(27, 21, 30);
    params.sides = SURFSIM_BOUNDARY_PERIODIC;
    surfsim_wafer *wafer = make_wafer(params);
    mask_box(wafer, 6.5, 3.5, 12.5, 9.5, SURFSIM_DRAWN_OPEN, SURFSIM_SIDE_TOP);
    etch_isotropically(wafer, "silicon", 7, SURFSIM_SIDE_TOP);
    /* The opening's corner lies a cell from each of the two sides. */
    check_figure("across a side", reach_at(wafer, -14.5, 6.5, -0.6, 0, 12), 7, 0.4);
    check_figure("across a corner", reach_at(wafer, -14.5, -11.5, -0.6, 45, 12), 7, 0.4);
    surfsim_wafer_destroy(wafer);
}

static void the_shadow_test_alone_lags_more(void **state)
{
    (void)state;
    recipe given;
    default_recipe(&given, 1);
    given.cycle.phases++;
    given.cycle.phase_count = 1;
    given.rates[SILICON] = (surfsim_plasma_rate){"silicon", 1.0 / 7, 0, 0.2};
    given.params.transport = SURFSIM_TRANSPORT_DIRECT;
    given.params.rays = 1024;
    const sample trench = {TRENCH, 1, 40, 48, 40};
    check_figure("depth", etched_profile(trench, &given).depth_um, 1 / sqrt(5), 0.05 / sqrt(5));
}

static void difference_sets_change_nothing(void **state)
{
    (void)state;
    float *voxels[2];
    const int k_low = -24, count = 30 * 30 * -k_low;
    for (int whole = 0; whole < 2; whole++) {
        surfsim_wafer *wafer = make_sample((sample){HOLE, 0.05, 2, 3, 0.6});
        recipe given;
        ss_dry_plan plan;
        default_recipe(&given, 3);
        assert_ok(ss_bosch_plan(wafer, &given.params, &plan));
        plan.whole_spheres = whole;
        assert_ok(ss_dry_step_begin(wafer, plan));
        voxels[whole] = read_voxels(&wafer->layers[0].field, k_low, 0);
        surfsim_wafer_destroy(wafer);
    }
    double largest = 0;
    int near = 0;
    for (int n = 0; n < count; n++) {
        near += fabsf(voxels[1][n]) < 1;
        largest = fmax(largest, fabsf(voxels[1][n]) < 1 ? fabsf(voxels[0][n] - voxels[1][n]) : 0);
    }
    assert_true(near > 1000);
    check_figure("largest difference, cells", largest, 0, 0.01);
    test_free(voxels[0]);
    test_free(voxels[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(open_field),
        cmocka_unit_test(the_film_takes_two_seconds),
        cmocka_unit_test(ramps),
        cmocka_unit_test(three_phases),
        cmocka_unit_test(an_operators_figures),
        cmocka_unit_test(a_cavity_grows_round),
        cmocka_unit_test(isotropic_undercut_is_a_quarter_circle),
        cmocka_unit_test(directional_etch_copies_the_mask),
        cmocka_unit_test(scallops),
        cmocka_unit_test(narrow_trenches_lag),
        cmocka_unit_test(agrees_with_a_level_set_program),
        cmocka_unit_test(the_grid_does_not_show),
        cmocka_unit_test(sides_and_faces_are_alike),
        cmocka_unit_test(periodic_sides_wrap_the_undercut),
        cmocka_unit_test(the_shadow_test_alone_lags_more),
        cmocka_unit_test(difference_sets_change_nothing),
    };
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
