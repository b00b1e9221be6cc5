/* Bad input is refused by its cause, and leaves the flow as it was. */
#include "lava/flow.h"

enum {
    SIDE = 12
};

static void refuse(surfsim_lava_params params, surfsim_status status, const char *cause)
{
    surfsim_lava *lava;
    assert_fails(surfsim_lava_create(ctx, &params, &lava), status, cause);
    assert_null(lava);
}

static void bad_terrains_and_models_are_refused(void **state)
{
    (void)state;
    const surfsim_status bad = SURFSIM_ERR_ARGUMENT;
    double height[9] = {0}, liquid[9] = {[4] = 1};
    refuse(lava_params((surfsim_terrain){NULL, 3, 3, {0}, 10}, NULL), bad, "no heights");
    refuse(lava_params((surfsim_terrain){height, 2, 4, {0}, 10}, NULL), bad, "2 by 4 cells");
    refuse(lava_params((surfsim_terrain){height, 3, 3, {0}, 0}, NULL), bad, "cell size");
    refuse(lava_params((surfsim_terrain){height, 100000, 100000, {0}, 1}, NULL),
           SURFSIM_ERR_TOO_LARGE, "100000 by 100000");

    surfsim_lava_model model = default_model();
    surfsim_lava_params params = lava_params((surfsim_terrain){height, 3, 3, {0}, 10}, &model);
    height[5] = -3.4e38;
    refuse(params, bad, "row 1, column 2");
    height[5] = 0;
    model.vent_relaxation = 1.5;
    refuse(params, bad, "the vent relaxation is 1.5");
    model = default_model();
    model.vent_temperature_k = 1000;
    refuse(params, bad, "the vent temperature in K is 1000; it must be from 1144");
    model = default_model();
    model.cooling = NAN;
    refuse(params, bad, "the cooling factor");
    model = default_model();
    params.rule = 2;
    refuse(params, bad, "rule is 2");
    params.rule = 0;
    params.liquid_m = liquid;
    refuse(params, bad, "needs a temperature from 1143 to 1360 K");
}

static void refuse_vent(surfsim_lava *lava, double x, double y, double rate, double to_s,
                        const char *cause)
{
    const surfsim_vent vent = {(double[]){x, y}, 1, (double[]){0, to_s}, (double[]){rate, rate}, 2};
    assert_fails(surfsim_lava_add_vent(lava, &vent), SURFSIM_ERR_ARGUMENT, cause);
}

static void bad_changes_leave_the_flow_as_it_was(void **state)
{
    (void)state;
    const surfsim_status bad = SURFSIM_ERR_ARGUMENT;
    const surfsim_terrain terrain = seeded_terrain(SIDE, SIDE, 1);
    surfsim_lava *flows[2];
    for (int n = 0; n < 2; n++) {
        flows[n] = make_lava(lava_params(terrain, NULL));
        add_vent(flows[n], &terrain, 4, 4, 2, 2400);
        assert_ok(surfsim_lava_advance(flows[n], 1200));
    }
    surfsim_lava *lava = flows[0];
    refuse_vent(lava, 130, 50, 1, 9000, "outside the map, which has x from 0 to 120");
    refuse_vent(lava, 95, 15, 1, 9000, "on a NODATA cell");
    refuse_vent(lava, 85, 25, 1, 9000, "beside NODATA");
    refuse_vent(lava, NAN, 50, 1, 9000, "the coordinate");
    refuse_vent(lava, 50, 50, -1, 9000, "is -1 m³/s");
    refuse_vent(lava, 50, 50, 1, -5, "never fall");
    refuse_vent(lava, 50, 50, 1e9, 9000, "check the rate's unit");
    assert_fails(surfsim_lava_add_vent(lava, &(surfsim_vent){(double[]){50, 50}, 1, NULL, NULL, 0}),
                 bad, "has no rates");

    surfsim_barrier barrier;
    surfsim_barrier_init(&barrier, sizeof barrier);
    assert_fails(surfsim_lava_add_barrier(lava, &barrier), bad, "has no points");
    barrier.xy_m = (double[]){500, 500, 600, 600};
    barrier.point_count = 2;
    assert_fails(surfsim_lava_add_barrier(lava, &barrier), bad, "outside the map");

    surfsim_terrain other = sloping_terrain(SIDE, SIDE, 1);
    assert_fails(surfsim_lava_set_terrain(lava, &other), bad, "NODATA cells must be the same");
    other.cell_m = 20;
    assert_fails(surfsim_lava_set_terrain(lava, &other), bad, "the old one's 12 by 12 of 10 m");
    assert_fails(surfsim_lava_advance(lava, 600), bad, "has got to 1200 s");
    assert_fails(surfsim_lava_advance(lava, NAN), bad, "the time is");

    surfsim_view view = {.size = sizeof view};
    assert_fails(surfsim_lava_map(lava, "depth", &view), bad, "there are thickness");
    assert_ok(surfsim_lava_map(lava, "thickness", &view));
    assert_int_equal(surfsim_lava_advance(lava, 2400), SURFSIM_ERR_BUSY);
    surfsim_lava_unmap(lava, &view);

    for (int n = 0; n < 2; n++)
        assert_ok(surfsim_lava_advance(flows[n], INFINITY));
    assert_same_flow(flows[0], flows[1]);
    surfsim_lava_destroy(flows[0]);
    surfsim_lava_destroy(flows[1]);
    test_free((void *)terrain.height_m);
    test_free((void *)other.height_m);
}

static void lava_that_never_cools_needs_a_time(void **state)
{
    (void)state;
    const surfsim_terrain terrain = sloping_terrain(12, 12, 5);
    for (int is_dark = 0; is_dark < 2; is_dark++) {
        surfsim_lava_model model = default_model();
        *(is_dark ? &model.emissivity : &model.cooling) = 0;
        surfsim_lava *lava = make_lava(lava_params(terrain, &model));
        add_vent(lava, &terrain, 5, 5, 1, 1200);
        assert_fails(surfsim_lava_advance(lava, INFINITY), SURFSIM_ERR_ARGUMENT,
                     (is_dark ? "an emissivity of 0" : "a cooling factor of 0"));
        assert_ok(surfsim_lava_advance(lava, 2400));
        surfsim_lava_destroy(lava);
    }
    test_free((void *)terrain.height_m);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_terrains_and_models_are_refused),
        cmocka_unit_test(bad_changes_leave_the_flow_as_it_was),
        cmocka_unit_test(lava_that_never_cools_needs_a_time),
    };
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
