/* Barriers, new terrain, new vents, fissures, and lava that is there at first. */
#include "lava/flow.h"

enum {
    SIDE = 40,
    CELLS = SIDE * SIDE
};

static surfsim_barrier barrier_along(const double *xy_m, size_t count, double height_m)
{
    surfsim_barrier barrier;
    surfsim_barrier_init(&barrier, sizeof barrier);
    barrier.xy_m = xy_m;
    barrier.point_count = count;
    barrier.height_m = height_m;
    return barrier;
}

static void changes_on_the_way_agree_with_the_plain_version(void **state)
{
    (void)state;
    const surfsim_terrain terrain = seeded_terrain(SIDE, SIDE, 3);
    const surfsim_terrain later = seeded_terrain(SIDE, SIDE, 4);
    surfsim_lava_model model = default_model();
    model.cooling = 60;
    const surfsim_lava_params params = lava_params(terrain, &model);
    surfsim_lava *lava = make_lava(params);
    plain_flow plain = plain_create(&params);
    add_vent(lava, &terrain, 12, 12, 4, 120 * 200);
    for (int step = 0; step < 200; step++) {
        if (step % 50 == 0)
            assert_ok(surfsim_lava_advance(lava, 120 * step));
        if (step == 50) {
            const surfsim_barrier wall = barrier_along((double[]){55, 255, 295, 255}, 2, 7);
            assert_ok(surfsim_lava_add_barrier(lava, &wall));
            for (int column = 5; column <= 29; column++)
                plain.ground[14 * SIDE + column] += 7;
        }
        if (step == 100)
            add_vent(lava, &terrain, 20, 8, 2, 120 * 200);
        if (step == 150) {
            assert_ok(surfsim_lava_set_terrain(lava, &later));
            for (int n = 0; n < CELLS; n++)
                plain.ground[n] = later.height_m[n] + plain.solid[n];
        }
        plain_emit(&plain, 12, 12, 4);
        if (step >= 100)
            plain_emit(&plain, 20, 8, 2);
        plain_step(&plain);
    }
    assert_ok(surfsim_lava_advance(lava, 120 * 200));
    assert_like_plain(lava, &plain);
    assert_near(info_of(lava).emitted_m3, 120 * (4 * 200 + 2 * 100), 1e-6);
    assert_true(info_of(lava).solid_m3 > 0 && mass_error(lava) < 1e-13);
    plain_release(&plain);
    surfsim_lava_destroy(lava);
    test_free((void *)terrain.height_m);
    test_free((void *)later.height_m);
}

static void no_lava_slips_through_a_slanting_barrier(void **state)
{
    (void)state;
    const surfsim_terrain terrain = sloping_terrain(SIDE, SIDE, 2);
    /* A funnel, one arm of which runs through the corners of cells. */
    const surfsim_barrier funnel = barrier_along((double[]){0, 350, 200, 150, 400, 263}, 3, 200);
    for (int walled = 0; walled < 2; walled++) {
        surfsim_lava *lava = make_lava(lava_params(terrain, NULL));
        if (walled)
            assert_ok(surfsim_lava_add_barrier(lava, &funnel));
        add_vent(lava, &terrain, 15, 8, 2, 2e4);
        assert_ok(surfsim_lava_advance(lava, 3e4));
        const surfsim_lava_info info = info_of(lava);
        assert_true(walled ? info.bounds[3] <= 25 && info.lost_m3 == 0
                           : info.bounds[3] == SIDE - 1 && info.lost_m3 > 0);
        surfsim_lava_destroy(lava);
    }
    test_free((void *)terrain.height_m);
}

static int cells_raised_by(surfsim_barrier barrier)
{
    const surfsim_terrain terrain = sloping_terrain(SIDE, SIDE, 0);
    surfsim_lava *lava = make_lava(lava_params(terrain, NULL));
    assert_ok(surfsim_lava_add_barrier(lava, &barrier));
    double *ground = read_field(lava, "ground");
    int raised = 0;
    for (int n = 0; n < CELLS; n++) {
        assert_true(ground[n] == 500 || ground[n] == 500 + barrier.height_m);
        raised += ground[n] != 500;
    }
    test_free(ground);
    test_free((void *)terrain.height_m);
    surfsim_lava_destroy(lava);
    return raised;
}

static void barriers_have_their_width_and_filling(void **state)
{
    (void)state;
    surfsim_barrier channel = barrier_along((double[]){-50, 205, 900, 205}, 2, -4);
    assert_int_equal(cells_raised_by(channel), SIDE);
    channel.width_m = 30;
    assert_int_equal(cells_raised_by(channel), 3 * SIDE);
    surfsim_barrier mound = barrier_along((double[]){55, 55, 145, 55, 145, 95, 55, 95}, 4, 3);
    assert_int_equal(cells_raised_by(mound), 10 + 3 + 10);
    mound.filled = 1;
    assert_int_equal(cells_raised_by(mound), 10 * 5);
}

/* Too thin to flow, so each cell keeps what it was given. */
static void a_fissure_shares_the_integral_of_its_rates(void **state)
{
    (void)state;
    const surfsim_terrain terrain = sloping_terrain(SIDE, SIDE, 0);
    surfsim_lava *lava = make_lava(lava_params(terrain, NULL));
    const surfsim_vent fissure = {(double[]){105, 205, 145, 205, 145, 235}, 3,
                                  (double[]){50, 250, 250, 731}, (double[]){0, 2, 1, 0}, 4};
    assert_ok(surfsim_lava_add_vent(lava, &fissure));
    assert_ok(surfsim_lava_advance(lava, INFINITY));
    const double volume_m3 = 200 * 2.0 / 2 + 481 * 1.0 / 2;
    double *thickness = read_field(lava, "thickness");
    assert_int_equal(info_of(lava).covered_cells, 8);
    assert_near(info_of(lava).emitted_m3, volume_m3, 1e-9);
    for (int n = 0; n < CELLS; n++)
        if (thickness[n] > 0)
            assert_near(thickness[n], volume_m3 / 800, 1e-12);
    test_free(thickness);
    test_free((void *)terrain.height_m);
    surfsim_lava_destroy(lava);
}

static void a_flow_goes_on_from_its_own_grids(void **state)
{
    (void)state;
    surfsim_terrain terrain = seeded_terrain(SIDE, SIDE, 3);
    surfsim_lava_model model = default_model();
    model.cooling = 60;
    surfsim_lava *first = make_lava(lava_params(terrain, &model));
    add_vent(first, &terrain, 12, 12, 4, 12000);
    assert_ok(surfsim_lava_advance(first, 12000));
    test_free((void *)terrain.height_m);

    double *grids[] = {read_field(first, "ground"), read_field(first, "liquid"),
                       read_field(first, "temperature"), read_field(first, "solid")};
    terrain.height_m = grids[0];
    surfsim_lava_params params = lava_params(terrain, &model);
    params.liquid_m = grids[1];
    params.temperature_k = grids[2];
    params.solid_m = grids[3];
    surfsim_lava *second = make_lava(params);
    assert_ok(surfsim_lava_advance(first, 24000));
    assert_ok(surfsim_lava_advance(second, 12000));
    double *one = read_field(first, "thickness"), *other = read_field(second, "thickness");
    double moved_m = 0;
    for (int n = 0; n < CELLS; n++) {
        assert_near(other[n], one[n], 1e-9);
        moved_m += fabs(other[n] - grids[1][n] - grids[3][n]);
    }
    assert_true(moved_m > 1 && mass_error(second) < 1e-13);
    for (int g = 0; g < 4; g++)
        test_free(grids[g]);
    test_free(one);
    test_free(other);
    surfsim_lava_destroy(first);
    surfsim_lava_destroy(second);
}

static void a_finished_flow_wakes_for_a_new_vent(void **state)
{
    (void)state;
    const surfsim_terrain terrain = sloping_terrain(SIDE, SIDE, 0);
    surfsim_lava *lava = make_lava(lava_params(terrain, NULL));
    add_vent(lava, &terrain, 10, 10, 1, 120);
    assert_ok(surfsim_lava_advance(lava, 120 * 5000));
    assert_true(info_of(lava).finished);
    add_vent(lava, &terrain, 30, 30, 1, 120 * 5001);
    assert_ok(surfsim_lava_advance(lava, INFINITY));
    double *arrival = read_field(lava, "arrival");
    assert_true(arrival[10 * SIDE + 10] == 120 && arrival[30 * SIDE + 30] == 120 * 5001);
    assert_int_equal(info_of(lava).time_steps, 5000 + 1895);
    assert_near(info_of(lava).solid_m3, 240, 1e-9);
    test_free(arrival);
    test_free((void *)terrain.height_m);
    surfsim_lava_destroy(lava);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(changes_on_the_way_agree_with_the_plain_version),
        cmocka_unit_test(no_lava_slips_through_a_slanting_barrier),
        cmocka_unit_test(barriers_have_their_width_and_filling),
        cmocka_unit_test(a_fissure_shares_the_integral_of_its_rates),
        cmocka_unit_test(a_flow_goes_on_from_its_own_grids),
        cmocka_unit_test(a_finished_flow_wakes_for_a_new_vent),
    };
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
