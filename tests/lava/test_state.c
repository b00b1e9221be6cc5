/* However a flow is stopped, saved or batched, it ends with the same bits. */
#include "lava/flow.h"
#include "lava/state.h"

enum {
    COLUMNS = 61,
    ROWS = 54,
    ERUPTIONS = 7
};

static surfsim_terrain terrain;

static surfsim_lava *quiet_lava(int precision, double cooling)
{
    surfsim_lava_model model = default_model();
    model.cooling = cooling;
    surfsim_lava_params params = lava_params(terrain, &model);
    params.precision = precision;
    return make_lava(params);
}

static surfsim_lava *erupting_lava(int precision, double until_s)
{
    surfsim_lava *lava = quiet_lava(precision, 20);
    add_vent(lava, &terrain, 15, 15, 3, until_s);
    return lava;
}

static saved_state save_lava(surfsim_lava *lava)
{
    saved_state state = {0};
    assert_ok(surfsim_lava_save(lava, test_append, &state));
    return state;
}

static surfsim_status load_lava(saved_state state, surfsim_lava **out)
{
    return surfsim_lava_load(ctx, test_take, &state, out);
}

static surfsim_lava *reloaded(surfsim_lava *lava)
{
    const saved_state state = save_lava(lava);
    surfsim_lava_destroy(lava);
    assert_ok(load_lava(state, &lava));
    test_free(state.bytes);
    return lava;
}

static void stopping_saving_and_loading_change_no_bit(void **state)
{
    (void)state;
    for (int precision = SURFSIM_PRECISION_SINGLE; precision <= SURFSIM_PRECISION_DOUBLE;
         precision++) {
        surfsim_lava *unbroken = erupting_lava(precision, 5e4);
        surfsim_lava *broken = reloaded(erupting_lava(precision, 5e4));
        assert_ok(surfsim_lava_advance(unbroken, INFINITY));
        assert_true(info_of(unbroken).time_steps > 600 && info_of(unbroken).covered_cells > 200);
        for (int stop = 1; stop <= 8; stop++) {
            assert_ok(surfsim_lava_advance(broken, 120 * 9 * stop * stop));
            assert_int_equal(info_of(broken).time_steps, 9 * stop * stop);
            broken = stop % 3 ? reloaded(broken) : broken;
        }
        assert_ok(surfsim_lava_advance(broken, INFINITY));
        broken = reloaded(broken);
        assert_same_flow(unbroken, broken);
        surfsim_lava_destroy(unbroken);
        surfsim_lava_destroy(broken);
    }
}

static void a_cancelled_flow_goes_on_to_the_same_bits(void **state)
{
    (void)state;
    surfsim_lava *unbroken = erupting_lava(0, 5e4), *broken = erupting_lava(0, 5e4);
    assert_ok(surfsim_lava_advance(unbroken, INFINITY));
    test_cancel_after(1);
    assert_int_equal(surfsim_lava_advance(broken, INFINITY), SURFSIM_CANCELLED);
    assert_true(info_of(broken).time_steps > 0 && !info_of(broken).finished);
    assert_true(mass_error(broken) < 1e-6);
    broken = reloaded(broken);
    assert_ok(surfsim_lava_advance(broken, INFINITY));
    assert_same_flow(unbroken, broken);
    surfsim_lava_destroy(unbroken);
    surfsim_lava_destroy(broken);
}

static void a_damaged_state_is_refused(void **state)
{
    (void)state;
    surfsim_lava *lava = erupting_lava(0, 5e4), *loaded;
    assert_ok(surfsim_lava_advance(lava, 6000));
    const saved_state good = save_lava(lava);
    uint64_t seed = 5;
    for (size_t trial = 0; trial < 400; trial++) {
        const size_t at = trial < 250 ? trial : (size_t)(test_random(&seed) * (double)good.size);
        const unsigned char bit = (unsigned char)(1 << (int)(8 * test_random(&seed)));
        good.bytes[at] ^= bit;
        assert_int_equal(load_lava(good, &loaded), SURFSIM_ERR_ARGUMENT);
        assert_null(loaded);
        good.bytes[at] ^= bit;
        assert_fails(load_lava((saved_state){good.bytes, at, 0}, &loaded), SURFSIM_ERR_ARGUMENT,
                     "cut off");
    }
    test_free(good.bytes);
    surfsim_lava_destroy(lava);
}

static void many_steps_run_between_reads(void **state)
{
    (void)state;
    surfsim_lava *lava = erupting_lava(0, 5e4);
    surfsim_counters before = {.size = sizeof before}, after = before;
    surfsim_context_counters(ctx, &before);
    assert_ok(surfsim_lava_advance(lava, 120 * 2000));
    surfsim_context_counters(ctx, &after);
    assert_in_range(after.kernel_launches - before.kernel_launches, 1, 20);
    surfsim_lava_destroy(lava);
}

typedef struct campaign {
    int started, seen, stop_after;
    steady_vent vent;
    surfsim_lava_model model;
    surfsim_lava *alone[ERUPTIONS];
} campaign;

/* They differ in place, size, length and cooling, and one is stopped while it flows. */
static void describe_eruption(campaign *runs, int n, surfsim_eruption *out)
{
    runs->model = default_model();
    runs->model.cooling = 20 + 5 * n;
    out->vents = make_vent(&runs->vent, &terrain, 8 + 5 * n, 30 - 3 * n, n == 1 ? 12 : 1 + n % 4, 0,
                           4e3 * (1 + 5 * n % ERUPTIONS));
    out->vent_count = 1;
    out->model = &runs->model;
    out->time_s = n == 4 ? 9000 : INFINITY;
    out->tag = (uint64_t)n;
}

static bool next_eruption(void *user, surfsim_eruption *next)
{
    campaign *runs = user;
    if (runs->started == ERUPTIONS)
        return false;
    describe_eruption(runs, runs->started++, next);
    return true;
}

static bool check_footprint(void *user, const surfsim_footprint *footprint)
{
    campaign *runs = user;
    surfsim_lava *alone = runs->alone[footprint->tag];
    const surfsim_lava_info info = info_of(alone);
    assert_memory_equal(footprint->info, &info, sizeof info);
    double *thickness = read_field(alone, "thickness"), *arrival = read_field(alone, "arrival");
    for (size_t n = 0; n < info.covered_cells; n++) {
        const uint64_t cell = footprint->cells[n];
        assert_true(n == 0 || cell > footprint->cells[n - 1]);
        assert_true(thickness[cell] > 0 && footprint->thickness_m[n] == thickness[cell]);
        assert_true(footprint->arrival_s[n] == arrival[cell]);
    }
    test_free(thickness);
    test_free(arrival);
    return ++runs->seen != runs->stop_after;
}

static surfsim_status run_within(surfsim_lava *lava, surfsim_lava_batch_params params,
                                 uint32_t slots, uint64_t max_buffer_bytes)
{
    campaign *runs = params.user;
    ss_device *device = (ss_device *)ss_device_of(ctx);
    const uint64_t limit = device->max_buffer_bytes;
    runs->started = runs->seen = 0;
    params.batch = slots;
    device->max_buffer_bytes = max_buffer_bytes;
    const surfsim_status status = surfsim_lava_batch(lava, &params);
    device->max_buffer_bytes = limit;
    return status;
}

static void a_batch_of_any_size_equals_single_runs(void **state)
{
    (void)state;
    for (int precision = SURFSIM_PRECISION_SINGLE; precision <= SURFSIM_PRECISION_DOUBLE;
         precision++) {
        campaign runs = {0};
        for (int n = 0; n < ERUPTIONS; n++) {
            surfsim_eruption eruption;
            describe_eruption(&runs, n, &eruption);
            runs.alone[n] = quiet_lava(precision, runs.model.cooling);
            assert_ok(surfsim_lava_add_vent(runs.alone[n], eruption.vents));
            assert_ok(surfsim_lava_advance(runs.alone[n], eruption.time_s));
        }
        /* Its own lava must play no part. */
        surfsim_lava *lava = erupting_lava(precision, 5e4);
        assert_ok(surfsim_lava_advance(lava, 6000));
        surfsim_lava_batch_params params;
        surfsim_lava_batch_params_init(&params, sizeof params);
        params.next = next_eruption;
        params.done = check_footprint;
        params.user = &runs;
        for (params.batch = 0; params.batch <= 3; params.batch += 1 + params.batch) {
            runs.started = runs.seen = 0;
            assert_ok(surfsim_lava_batch(lava, &params));
            assert_int_equal(runs.seen, ERUPTIONS);
        }
        lava->setting.piece_tiles = 128;
        assert_ok(run_within(lava, params, 3, ss_device_of(ctx)->max_buffer_bytes));
        assert_int_equal(runs.seen, ERUPTIONS);
        lava->setting.piece_tiles = 0;
        /* Slots start with 64 tiles, which some of the eruptions outgrow. */
        const uint64_t first_bytes =
            (uint64_t)64 * TILE_VALUES * (precision == SURFSIM_PRECISION_DOUBLE ? 8 : 4);
        assert_fails(run_within(lava, params, 1, first_bytes), SURFSIM_ERR_TOO_LARGE,
                     "in one buffer");
        assert_ok(run_within(lava, params, 5, 5 * first_bytes));
        assert_int_equal(runs.seen, ERUPTIONS);
        runs.started = runs.seen = 0;
        runs.stop_after = 2;
        assert_int_equal(surfsim_lava_batch(lava, &params), SURFSIM_CANCELLED);
        assert_int_equal(runs.seen, 2);
        assert_int_equal(info_of(lava).time_steps, 50);
        surfsim_lava_destroy(lava);
        for (int n = 0; n < ERUPTIONS; n++)
            surfsim_lava_destroy(runs.alone[n]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stopping_saving_and_loading_change_no_bit),
        cmocka_unit_test(a_cancelled_flow_goes_on_to_the_same_bits),
        cmocka_unit_test(a_damaged_state_is_refused),
        cmocka_unit_test(many_steps_run_between_reads),
        cmocka_unit_test(a_batch_of_any_size_equals_single_runs),
    };
    terrain = seeded_terrain(COLUMNS, ROWS, 3);
    const int failed = cmocka_run_group_tests(tests, test_setup, test_teardown);
    test_free((void *)terrain.height_m);
    return failed;
}
