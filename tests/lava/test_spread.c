/* A step that is spread over many groups and launches gives the bits that one group gives. */
#include "lava/flow.h"
#include "lava/state.h"

static uint64_t launches(void)
{
    surfsim_counters counters = {.size = sizeof counters};
    surfsim_context_counters(ctx, &counters);
    return counters.kernel_launches;
}

/* Gives the launches that it took on a device with that many groups. */
static uint64_t advance_on(uint32_t groups, surfsim_lava *lava, double time_s)
{
    assert_ok(ss_device_open(ctx));
    ss_device *device = (ss_device *)ss_device_of(ctx);
    const uint32_t real_groups = device->max_groups;
    const uint64_t before = launches();
    device->max_groups = groups;
    const surfsim_status status = surfsim_lava_advance(lava, time_s);
    device->max_groups = real_groups;
    assert_ok(status);
    return launches() - before;
}

/* Vents along a strip, from which lava leaves the map on both sides. */
static surfsim_lava *make_strip(const surfsim_terrain *terrain, int rule, double until_s)
{
    surfsim_lava_model model = default_model();
    model.cooling = test_is_simulated() ? 3000 : 100;
    surfsim_lava_params params = lava_params(*terrain, &model);
    params.rule = rule;
    surfsim_lava *lava = make_lava(params);
    for (int column = 2; column < terrain->columns - 2; column += 11)
        add_vent(lava, terrain, column, 1 + column % 2, 3 + column % 4, until_s);
    return lava;
}

static void pieces_of_any_size_give_the_same_bits(void **state)
{
    (void)state;
    const bool tiny = test_is_simulated();
    const surfsim_terrain terrain = seeded_terrain(tiny ? 181 : 331, tiny ? 7 : 11, 7);
    const double until_s = tiny ? 240 : 6000, end_s = tiny ? 480 : INFINITY;
    surfsim_lava *alone = make_strip(&terrain, SURFSIM_LAVA_RULE_STANDARD, until_s);
    advance_on(1, alone, end_s);
    assert_true(info_of(alone).lost_m3 > 0 && info_of(alone).solid_m3 > 0);
    const uint32_t pieces[] = {128, 1, 1 << 20};
    for (size_t trial = 0; trial < (tiny ? 1 : SS_COUNT(pieces)); trial++) {
        surfsim_lava *spread = make_strip(&terrain, SURFSIM_LAVA_RULE_STANDARD, until_s);
        spread->setting.piece_tiles = pieces[trial];
        const uint64_t taken = advance_on(5, spread, end_s);
        assert_true(taken >= (pieces[trial] > 128 ? 3 : 5) * info_of(alone).time_steps);
        assert_same_flow(alone, spread);
        surfsim_lava_destroy(spread);
    }
    surfsim_lava_destroy(alone);
    test_free((void *)terrain.height_m);
}

/* Here receiving wakes other groups' tiles in every step. */
static void so_does_the_isotropic_rule(void **state)
{
    (void)state;
    if (test_is_simulated())
        skip();
    const surfsim_terrain terrain = seeded_terrain(331, 11, 8);
    surfsim_lava *flows[2];
    for (uint32_t spread = 0; spread < 2; spread++) {
        flows[spread] = make_strip(&terrain, SURFSIM_LAVA_RULE_ISOTROPIC, 6000);
        flows[spread]->setting.piece_tiles = 256 * spread;
        advance_on(spread ? 4 : 1, flows[spread], INFINITY);
    }
    assert_same_flow(flows[0], flows[1]);
    surfsim_lava_destroy(flows[0]);
    surfsim_lava_destroy(flows[1]);
    test_free((void *)terrain.height_m);
}

/* More tiles need neighbours than one turn sees to, some cells have two vents, and the lava is deep
 * enough to go to any number of neighbours. */
static void a_wide_flow_is_spread_if_groups_are_idle(void **state)
{
    (void)state;
    if (test_is_simulated())
        skip();
    enum {
        COLUMNS = 204,
        ROWS = 124,
        STEPS = 12,
        VENTS = 6000
    };
    const surfsim_terrain terrain = seeded_terrain(COLUMNS, ROWS, 9);
    ((double *)terrain.height_m)[(ROWS * 3 / 4 + 1) * COLUMNS + COLUMNS * 3 / 4] = -200;
    const surfsim_lava_model model = default_model();
    const surfsim_lava_params params = lava_params(terrain, &model);
    surfsim_lava *alone = make_lava(params), *spread = make_lava(params);
    plain_flow plain = plain_create(&params);
    uint64_t seed = 1;
    for (int vent = 0; vent < VENTS; vent++) {
        const int column = 1 + (int)((COLUMNS - 2) * test_random(&seed));
        const int row = 1 + (int)((ROWS - 2) * test_random(&seed));
        const double rate = 20 * test_random(&seed);
        add_vent(alone, &terrain, column, row, rate, 120);
        add_vent(spread, &terrain, column, row, rate, 120);
        plain_emit(&plain, column, row, rate);
    }
    for (int step = 0; step < STEPS; step++)
        plain_step(&plain);
    advance_on(1, alone, 240);
    advance_on(16, spread, 240);
    assert_in_range(advance_on(1, alone, 120 * STEPS), 1, STEPS - 2);
    assert_true(advance_on(16, spread, 120 * STEPS) > 3 * (STEPS - 2));
    assert_like_plain(spread, &plain);
    assert_same_flow(alone, spread);
    plain_release(&plain);
    surfsim_lava_destroy(alone);
    surfsim_lava_destroy(spread);
    test_free((void *)terrain.height_m);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pieces_of_any_size_give_the_same_bits),
        cmocka_unit_test(so_does_the_isotropic_rule),
        cmocka_unit_test(a_wide_flow_is_spread_if_groups_are_idle),
    };
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
