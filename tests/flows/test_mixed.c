/* Wet and dry steps on one wafer. */
#include "flows/flows.h"
#include "wafer/state.h"

static surfsim_wafer *slice_of(double width, double thickness, const surfsim_buried_layer *layer)
{
    surfsim_wafer_params params = wafer_params(width, 0, thickness);
    params.layers = layer;
    params.layer_count = layer != NULL;
    return make_wafer(params);
}

static double depth_from(surfsim_wafer *wafer, surfsim_side face, double x)
{
    return face == TOP
               ? depth_at(wafer, x, 0)
               : distance_to_silicon(wafer, x, 0, -wafer->thickness_um, (double[]){0, 0, 1}, 100);
}

static void depths_add_up_in_either_order_on_either_face(void **state)
{
    (void)state;
    for (int n = 0; n < 4; n++) {
        const surfsim_side face = n % 2 ? BOTTOM : TOP;
        surfsim_wafer *wafer = slice_of(100, 40.3, NULL);
        open_trench(wafer, "oxide", 3, -35, 35, face);
        if (n < 2)
            bosch(wafer, 10, face);
        etch(wafer, 8 / R100, face);
        if (n >= 2)
            bosch(wafer, 10, face);
        check_figure("floor", depth_from(wafer, face, 0), 18, 0.6);
        assert_near(depth_from(wafer, face, 48), 0, 0.02);
        assert_near(depth_from(wafer, (surfsim_side)(BOTH - face), 0), 0, 0.02);
        surfsim_wafer_destroy(wafer);
    }
}

static void fine_trench_cuts_a_membrane_that_koh_left(void **state)
{
    (void)state;
    surfsim_wafer *wafer = slice_of(100, 40, NULL);
    open_trench(wafer, "nitride", 0.2, -40, 40, BOTTOM);
    etch(wafer, 34 / R100, BOTTOM);
    assert_ok(surfsim_wafer_set_resolution(wafer, 0.4));
    open_trench(wafer, "resist", 2, -3, 3, TOP);
    bosch(wafer, 10, TOP);
    assert_true(isnan(depth_at(wafer, 0, 0)));
    check_figure("membrane", change_along_z(wafer, 10, -0.01, -20), 6, 0.5);
    check_figure("wall", reach_at(wafer, 0, 0, -3, 0, 20), 3 + 0.5, 0.5 + 0.2);
    surfsim_wafer_destroy(wafer);
}

static void stop_layer_holds_in_the_wet_etch_after_bosch(void **state)
{
    (void)state;
    const double thicknesses[] = {3, 0.2};
    for (size_t n = 0; n < 2; n++) {
        surfsim_wafer *wafer =
            slice_of(60, 30, &(surfsim_buried_layer){"oxide", 16.3, thicknesses[n]});
        open_trench(wafer, "nitride", 3, -8, 8, TOP);
        bosch(wafer, 26, TOP);
        const double rim = reach_at(wafer, 0, 0, -0.5, 0, 29);
        etch(wafer, 30, TOP);
        const height_summary heights = summarise_heights(wafer, "height");
        assert_int_equal(heights.holes, 0);
        check_figure("silicon under the oxide", heights.lowest, -16.3 - thicknesses[n], 0.01);
        /* Two {111} planes meet about halfway down. */
        check_figure("wall that leans out", reach_at(wafer, 0, 0, -5.5, 0, 29), rim + 5 / TAN_111,
                     1);
        surfsim_wafer_destroy(wafer);
    }
}

static void spacer_keeps_koh_off_the_walls(void **state)
{
    (void)state;
    const double thicknesses[] = {3, 0.2};
    for (size_t n = 0; n < 2; n++) {
        surfsim_wafer *wafer = slice_of(60, 40, NULL);
        open_trench(wafer, "nitride", 3, -12, 12, TOP);
        bosch(wafer, 14, TOP);
        const double floor = depth_at(wafer, 0, 0), wall = reach_at(wafer, 0, 0, -6, 0, 29);
        deposit(wafer, "oxide", thicknesses[n], TOP);
        etch_straight(wafer, "oxide", 0.7 * thicknesses[n], TOP);
        etch(wafer, 2, TOP);
        assert_true(depth_at(wafer, 0, 0) == floor);
        etch_straight(wafer, "oxide", 0.6 * thicknesses[n], TOP);
        etch(wafer, 4 / R100, TOP);
        check_figure("floor", depth_at(wafer, 0, 0), floor + 4, 0.5);
        check_figure("protected wall", reach_at(wafer, 0, 0, -6, 0, 29), wall, 0.3);
        assert_ok(surfsim_wafer_strip(wafer, "oxide"));
        etch(wafer, 4 / R100, TOP);
        assert_true(reach_at(wafer, 0, 0, -6, 0, 29) > wall + 2);
        surfsim_wafer_destroy(wafer);
    }
}

static void hf_undercuts_with_time_and_frees_an_island(void **state)
{
    (void)state;
    surfsim_wafer_params params = wafer_params(32, 32, 16);
    params.layers = &(surfsim_buried_layer){"oxide", 6, 3};
    params.layer_count = 1;
    surfsim_wafer *wafer = make_wafer(params);
    mask_box(wafer, -10, -10, 10, 10, SURFSIM_DRAWN_COVERED, TOP);
    bosch(wafer, 8, TOP);
    assert_ok(surfsim_wafer_strip(wafer, "nitride"));
    surfsim_piece before, after;
    etch_all_round(wafer, "oxide", 3.5, TOP);
    const double stub = change_along_x(wafer, 0, -6.5, 15);
    check_figure("oxide under the island", stub, 10 - 3.5, 0.5);
    etch_all_round(wafer, "oxide", 3, TOP);
    check_figure("further undercut", stub - change_along_x(wafer, 0, -6.5, 15), 3, 0.35);
    assert_int_equal(count_pieces(wafer, &before), 1);
    assert_true(before.held);
    test_take_warnings();
    etch_all_round(wafer, "oxide", 4.5, TOP);
    assert_contains(test_take_warnings(), "came loose");
    assert_int_equal(count_pieces(wafer, &after), 1);
    assert_false(after.held);
    assert_true(after.volume_um3 == before.volume_um3);
    assert_near(depth_at(wafer, 14, 14), 9, 0.01);
    surfsim_wafer_destroy(wafer);
}

static void beam_on_111_is_released_and_stays_on_its_anchor(void **state)
{
    (void)state;
    surfsim_wafer_params params = wafer_params(72, 64, 36);
    memcpy(params.orientation, (int32_t[]){1, 1, 1}, sizeof params.orientation);
    memcpy(params.x_axis, (double[]){1, 1, -2}, sizeof params.x_axis);
    surfsim_wafer *wafer = make_wafer(params);
    const double moat[] = {-20, -17, 28, -17, 28, 17, -20, 17, -20, 5, 16, 5, 16, -5, -20, -5};
    surfsim_mask_params mask = mask_params(moat, &(size_t){8});
    mask.thickness_um = 3;
    assert_ok(surfsim_wafer_mask(wafer, &mask));
    bosch(wafer, 12, TOP);
    const double first_floor = depth_at(wafer, 0, 11),
                 half_width = change_along_x(wafer, 0, -5, 30);
    deposit(wafer, "oxide", 2, TOP);
    etch_straight(wafer, "oxide", 3, TOP);
    bosch(wafer, 8, TOP);
    const double second_floor = depth_at(wafer, 0, 11);
    assert_true(isnan(change_along_z(wafer, 0, -1, -30)));
    etch(wafer, 8, TOP);

    for (int x = -14; x < 14; x += 3) {
        const double underside = 0.01 + change_along_z(wafer, x, -0.01, -30);
        assert_near(underside, first_floor, 2);
        assert_near(underside + 0.01 + change_along_z(wafer, x, -underside - 0.01, -30),
                    second_floor, 1);
    }
    check_figure("the beam's end", change_along_x(wafer, 0, -5, 30), half_width, 0.5);
    assert_true(isnan(change_along_x(wafer, 10, -5, -45)));
    assert_true(isnan(change_along_z(wafer, -30, -0.01, -35)));
    surfsim_piece piece;
    assert_int_equal(count_pieces(wafer, &piece), 0);
    surfsim_wafer_destroy(wafer);
}

static void take_a_random_step(surfsim_wafer *wafer, surfsim_side face, uint64_t *seed)
{
    const double kind = 7 * test_random(seed), size = 2 + 6 * test_random(seed);
    const double x = 30 * test_random(seed) - 20;
    if (kind < 1)
        open_trench(wafer, "resist", size / 3, x, x + 3 * size, face);
    else if (kind < 2)
        deposit(wafer, "resist", size / 3, face);
    else if (kind < 3)
        bosch(wafer, 2 * size, face);
    else if (kind < 4)
        etch(wafer, 2 * size, face);
    else if (kind < 5)
        etch_all_round(wafer, "silicon", size, face);
    else if (kind < 6)
        etch_straight(wafer, "silicon", size, face);
    else if (wafer->layer_count > 4)
        assert_ok(surfsim_wafer_strip(wafer, "resist"));
}

enum {
    RANDOM_WIDTH = 48,
    RANDOM_DEPTH = 30
};

/* The voxels of a body that have gone from well on one side of its surface to the other. */
static void count_changes(const surfsim_wafer *wafer, size_t body, float *before, int *gained,
                          int *lost)
{
    float *after = read_voxels(&wafer->layers[body].field, -RANDOM_DEPTH, 2);
    for (int n = 0; n < RANDOM_WIDTH * 2 * (RANDOM_DEPTH + 2); n++) {
        *gained += before[n] > 0.5 && after[n] < 0;
        *lost += before[n] < -0.5 && after[n] > 0;
    }
    test_free(before);
    test_free(after);
}

/* No step adds silicon, and none gets past the stop layer to the other face's. */
static void any_order_of_steps_keeps_to_its_side_of_a_stop(void **state)
{
    (void)state;
    int etched = 0;
    for (uint64_t flow = 1; flow <= 12; flow++) {
        uint64_t seed = flow;
        const surfsim_buried_layer stop = {"oxide", 12.4, flow % 2 ? 0.3 : 3};
        surfsim_wafer *wafer = slice_of(RANDOM_WIDTH, RANDOM_DEPTH - 2, &stop);
        open_trench(wafer, "nitride", 2, -12, 12, BOTH);
        for (int step = 1; step <= 8; step++) {
            const size_t body = test_random(&seed) < 0.5;
            float *near = read_voxels(&wafer->layers[body].field, -RANDOM_DEPTH, 2);
            float *far = read_voxels(&wafer->layers[!body].field, -RANDOM_DEPTH, 2);
            take_a_random_step(wafer, body ? BOTTOM : TOP, &seed);
            int gained = 0, lost_beyond = 0;
            count_changes(wafer, body, near, &gained, &etched);
            count_changes(wafer, !body, far, &gained, &lost_beyond);
            if (gained > 0 || lost_beyond > 0)
                fail_msg("flow %d, step %d: %d voxels gained, %d lost beyond the stop", (int)flow,
                         step, gained, lost_beyond);
        }
        surfsim_wafer_destroy(wafer);
    }
    assert_true(etched > 5000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(depths_add_up_in_either_order_on_either_face),
        cmocka_unit_test(fine_trench_cuts_a_membrane_that_koh_left),
        cmocka_unit_test(stop_layer_holds_in_the_wet_etch_after_bosch),
        cmocka_unit_test(spacer_keeps_koh_off_the_walls),
        cmocka_unit_test(hf_undercuts_with_time_and_frees_an_island),
        cmocka_unit_test(beam_on_111_is_released_and_stays_on_its_anchor),
        cmocka_unit_test(any_order_of_steps_keeps_to_its_side_of_a_stop),
    };
    return cmocka_run_group_tests(tests, etching_setup, etching_teardown);
}
