/* The automaton against hand calculations and its plain version. */
#include "lava/flow.h"

#include <stdlib.h>

static void one_step_by_hand(void **state)
{
    (void)state;
    double height[25] = {0};
    const double middle[9] = {104, 101, 97, 103, 100, 98, 102, 99.5, 95};
    for (int k = 0; k < 9; k++)
        height[(k / 3 + 1) * 5 + k % 3 + 1] = middle[k];
    const surfsim_terrain terrain = {height, 5, 5, {0, 0}, 10};
    for (int precision = SURFSIM_PRECISION_SINGLE; precision <= SURFSIM_PRECISION_DOUBLE;
         precision++) {
        const double allowance = precision == SURFSIM_PRECISION_DOUBLE ? 1e-9 : 1e-6;
        surfsim_lava_params params = lava_params(terrain, NULL);
        params.precision = precision;
        surfsim_lava *lava = make_lava(params);
        add_vent(lava, &terrain, 2, 2, 2.5, 120);
        assert_ok(surfsim_lava_advance(lava, 120));
        double *liquid = read_field(lava, "liquid"), *temperature = read_field(lava, "temperature");
        assert_near(liquid[12], 0.15, allowance);
        assert_near(liquid[8], 0.540583814, allowance);
        assert_near(liquid[13], 0.425329488, allowance);
        assert_near(liquid[18], 1.884086698, allowance);
        assert_near(temperature[12], 1358.692362, 1e3 * allowance);
        assert_near(temperature[18], 1359.895709, 1e3 * allowance);
        assert_true(isnan(temperature[6]));
        assert_int_equal(info_of(lava).covered_cells, 4);
        test_free(liquid);
        test_free(temperature);
        surfsim_lava_destroy(lava);
    }
}

static void a_still_cell_freezes_on_time(void **state)
{
    (void)state;
    const surfsim_terrain terrain = {(double[9]){0}, 3, 3, {0, 0}, 10};
    surfsim_lava_model model = default_model();
    /* 1.2 m freezes in step 1895 at the default cooling. */
    model.cooling *= test_is_simulated() ? 100 : 1;
    surfsim_lava *lava = make_lava(lava_params(terrain, &model));
    add_vent(lava, &terrain, 1, 1, 1, 120);
    assert_ok(surfsim_lava_advance(lava, INFINITY));
    const surfsim_lava_info info = info_of(lava);
    assert_int_equal(info.time_steps, test_is_simulated() ? 19 : 1895);
    assert_true(info.finished && info.liquid_m3 == 0);
    assert_near(info.solid_m3, 120, 1e-12);
    surfsim_lava_destroy(lava);
}

static void seeded_flows_agree_with_the_plain_version(void **state)
{
    (void)state;
    const bool tiny = test_is_simulated();
    const int steps = tiny ? 14 : 160;
    double lost_m3 = 0, solid_m3 = 0;
    for (int trial = 0; trial < (tiny ? 2 : 12); trial++) {
        const int columns = tiny ? 9 : 17 + 3 * trial, rows = tiny ? 9 : 41 - 2 * trial;
        const surfsim_terrain terrain = seeded_terrain(columns, rows, (uint64_t)trial + 1);
        surfsim_lava_model model = default_model();
        model.cooling = (tiny ? 400 : 30) * (1 + trial % 3);
        model.solid_critical_height_m = trial % 4 < 2 ? 4 : 40;
        model.vent_critical_height_m = trial % 4 < 2 ? 0.3 : 1.5;
        surfsim_lava_params params = lava_params(terrain, &model);
        params.rule = trial % 2;
        surfsim_lava *lava = make_lava(params);
        plain_flow plain = plain_create(&params);
        add_vent(lava, &terrain, columns / 3, rows / 3, 4, 60 * steps);
        add_vent(lava, &terrain, columns / 2, rows / 3, 1.7, 60 * steps);
        for (int step = 1; step <= steps; step++) {
            if (step <= steps / 2) {
                plain_emit(&plain, columns / 3, rows / 3, 4);
                plain_emit(&plain, columns / 2, rows / 3, 1.7);
            }
            plain_step(&plain);
            if (step % (steps / 2) == 0) {
                assert_ok(surfsim_lava_advance(lava, 120 * step));
                assert_like_plain(lava, &plain);
            }
        }
        assert_true(mass_error(lava) < 1e-13);
        lost_m3 += plain.lost_m3;
        solid_m3 += info_of(lava).solid_m3;
        plain_release(&plain);
        surfsim_lava_destroy(lava);
        test_free((void *)terrain.height_m);
    }
    assert_true(lost_m3 > 0 && solid_m3 > 0);
}

static void whole_space_gives_the_same_bits(void **state)
{
    (void)state;
    const bool tiny = test_is_simulated();
    for (int trial = 0; trial < (tiny ? 1 : 8); trial++) {
        const surfsim_terrain terrain =
            seeded_terrain(tiny ? 9 : 45, tiny ? 9 : 38, (uint64_t)trial + 20);
        surfsim_lava_model model = default_model();
        model.cooling = tiny ? 2000 : 40;
        surfsim_lava_params params = lava_params(terrain, &model);
        params.rule = trial % 2;
        params.precision = trial / 2 % 2 ? SURFSIM_PRECISION_DOUBLE : SURFSIM_PRECISION_SINGLE;
        surfsim_lava *flows[2];
        for (int whole = 0; whole < 2; whole++) {
            params.whole_space = whole;
            flows[whole] = make_lava(params);
            add_vent(flows[whole], &terrain, tiny ? 3 : 14, tiny ? 3 : 12, 3, tiny ? 360 : 40000);
            assert_ok(surfsim_lava_advance(flows[whole], INFINITY));
        }
        assert_true(info_of(flows[0]).covered_cells > (tiny ? 2 : 50));
        assert_same_flow(flows[0], flows[1]);
        surfsim_lava_destroy(flows[0]);
        surfsim_lava_destroy(flows[1]);
        test_free((void *)terrain.height_m);
    }
}

/* The authors' octagonal pyramid: faces of 5 degrees, 1 m³/s for two days, and no cooling. */
static void the_isotropic_rule_spreads_evenly(void **state)
{
    (void)state;
    if (test_is_simulated())
        skip();
    enum {
        SIDE = 203,
        MIDDLE = SIDE / 2
    };
    const surfsim_terrain terrain = sloping_terrain(SIDE, SIDE, 0);
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++) {
            const double x = abs(column - MIDDLE), y = abs(row - MIDDLE);
            ((double *)terrain.height_m)[row * SIDE + column] -=
                10 * tan(5 * atan(1) / 45) * fmax(fmax(x, y), (x + y) / sqrt(2));
        }
    surfsim_lava_model model = default_model();
    model.cooling = 0;
    const double expected_m[2][2] = {{610, 226}, {510, 537}};
    for (int rule = 0; rule < 2; rule++) {
        surfsim_lava_params params = lava_params(terrain, &model);
        params.rule = rule;
        surfsim_lava *lava = make_lava(params);
        add_vent(lava, &terrain, MIDDLE, MIDDLE, 1, 1440 * 120);
        assert_ok(surfsim_lava_advance(lava, 1440 * 120));
        double *thickness = read_field(lava, "thickness");
        for (int diagonal = 0; diagonal < 2; diagonal++) {
            int reach = MIDDLE;
            while (thickness[(MIDDLE + diagonal * reach) * SIDE + MIDDLE + reach] == 0)
                reach--;
            const double reach_m = 10 * hypot(reach, diagonal * reach);
            print_message("    rule %d, diagonal %d: %.0f m\n", rule, diagonal, reach_m);
            assert_near(reach_m, expected_m[rule][diagonal], 15); /* a cell's diagonal */
        }
        test_free(thickness);
        surfsim_lava_destroy(lava);
    }
    test_free((void *)terrain.height_m);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_step_by_hand),
        cmocka_unit_test(a_still_cell_freezes_on_time),
        cmocka_unit_test(seeded_flows_agree_with_the_plain_version),
        cmocka_unit_test(whole_space_gives_the_same_bits),
        cmocka_unit_test(the_isotropic_rule_spreads_evenly),
    };
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
