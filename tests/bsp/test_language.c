/* Passes against serial C. Checked mode must agree, and report nothing. */
#include "bsp/bind.h"
#include "bsp/harness.h"

#include <stdlib.h>

enum {
    MOST = 70001
};

static surfsim_module *module;
static int ints[MOST], expected[9 * MOST], other[MOST];
static float floats[MOST], found[MOST];
static uint64_t seed = 7;

/* Ends with -1. The last needs a second level in reductions. */
static const int *sizes(void)
{
    static const int all[] = {0, 1, 63, 65, 1021, MOST, -1}, few[] = {0, 65, -1};
    return test_is_simulated() ? few : all;
}

static void count_event(void *user, const surfsim_pass_event *event)
{
    (void)event;
    ++*(int *)user;
}

static void run_quietly(surfsim_pass *pass)
{
    int events = 0;
    surfsim_pass_run_params params;
    surfsim_pass_run_params_init(&params, sizeof params);
    params.event = count_event;
    params.user = &events;
    params.max_events = 16;
    assert_ok(surfsim_pass_run(pass, &params));
    assert_int_equal(events, 0);
}

static void triangles_round_vertices(void **state)
{
    (void)state;
    enum {
        VERTICES = 50
    };
    surfsim_pass *pass = open_pass(module, "triangles_round_vertices");
    for (const int *n = sizes(); *n >= 0; n++) {
        int first[VERTICES] = {0}, used = 0;
        for (int i = 0; i < *n; i++)
            ints[i] = random_below(&seed, VERTICES);
        for (int vertex = 0; vertex < VERTICES; vertex++)
            for (int i = 0, start = used; i < *n; i++)
                if (ints[i] == vertex) {
                    first[vertex] = start;
                    expected[used++] = i / 3;
                }
        bind_row(pass, "corners", SURFSIM_INT32, ints, *n);
        set_scalar(pass, "vertex_count", VERTICES);
        run_quietly(pass);
        assert_array(pass, "faces", expected, *n);
        assert_array(pass, "first", first, VERTICES);
    }
    surfsim_pass_destroy(pass);
}

static int falling(const void *a, const void *b)
{
    return (*(const float *)a < *(const float *)b) - (*(const float *)a > *(const float *)b);
}

static void compaction(void **state)
{
    (void)state;
    surfsim_pass *pass = open_pass(module, "pit_depths");
    for (const int *n = sizes(); *n >= 0; n++) {
        int kept = 0;
        for (int i = 0; i < *n; i++) {
            floats[i] = i % 7 == 0 ? NAN : (float)(test_random(&seed) - 0.5);
            if (floats[i] < 0.25f)
                found[kept++] = -floats[i];
        }
        qsort(found, (size_t)kept, sizeof *found, falling);
        bind_row(pass, "height_m", SURFSIM_FLOAT32, floats, *n);
        set_scalar(pass, "floor_m", 0.25);
        run_quietly(pass);
        assert_int_equal(scalar_of(pass, "count"), kept);
        assert_array(pass, "sorted_m", found, kept);
    }
    surfsim_pass_destroy(pass);
}

static void pointer_jumping(void **state)
{
    (void)state;
    surfsim_pass *pass = open_pass(module, "pointer_jumping");
    for (const int *n = sizes(); *n >= 0; n++) {
        /* One list, in strides of 11, which divides no size. */
        for (int place = 0; place < *n; place++) {
            ints[place * 11 % *n] = place ? (place - 1) * 11 % *n : -1;
            expected[place * 11 % *n] = place;
        }
        bind_row(pass, "successor", SURFSIM_INT32, ints, *n);
        test_cancel_after(5);
        assert_int_equal(surfsim_pass_run(pass, NULL), SURFSIM_CANCELLED);
        test_cancel_after(0);
        run_quietly(pass);
        assert_array(pass, "distance", expected, *n);
        assert_int_equal(scalar_of(pass, "rounds"), *n < 2 ? 1 : (int)ceil(log2(*n)));
    }
    surfsim_pass_destroy(pass);
}

/* The order that the reference page promises, whatever the device. */
static float sum_in_order(float *terms, int count)
{
    do {
        int totals = 0;
        for (int tile = 0; tile < count; tile += 1024) {
            float lanes[16] = {0};
            for (int i = tile; i < count && i < tile + 1024; i++)
                lanes[i % 16] += terms[i];
            memcpy(terms + totals, lanes, sizeof lanes);
            totals += 16;
        }
        count = totals;
    } while (count > 1024);
    float sum = 0;
    for (int i = 0; i < count; i++)
        sum += terms[i];
    return sum;
}

/* Likewise. Each term becomes the sum of those before it. */
static void scan_in_order(float *terms, int count)
{
    const int runs = (count + 63) / 64;
    float *starts = test_calloc((size_t)runs + 1, sizeof *starts);
    for (int i = 0; runs > 1 && i < count; i++)
        starts[i / 64] += terms[i];
    if (runs > 1)
        scan_in_order(starts, runs);
    for (int i = 0; i < count; i++) {
        const float own = terms[i];
        terms[i] = starts[i / 64];
        starts[i / 64] += own;
    }
    test_free(starts);
}

static void folds(void **state)
{
    (void)state;
    surfsim_pass *pass = open_pass(module, "folds");
    for (const int *n = sizes(); *n >= 0; n++) {
        for (int i = 0; i < *n; i++)
            floats[i] = (float)test_random(&seed);
        bind_row(pass, "x", SURFSIM_FLOAT32, floats, *n);
        run_quietly(pass);
        read_array(pass, "before", found, *n);
        double sum = 0, low = INFINITY, high = -INFINITY, least[2];
        for (int i = 0; i < *n; i++) {
            assert_near(found[i], sum, 1e-6 * sum);
            sum += floats[i];
            low = fmin(low, floats[i]);
            high = fmax(high, floats[i]);
        }
        float *scanned = memcpy(test_malloc((size_t)*n * sizeof *floats + 1), floats,
                                (size_t)*n * sizeof *floats);
        scan_in_order(scanned, *n);
        for (int i = 0; i < *n; i++)
            assert_near(found[i], scanned[i], 0);
        test_free(scanned);
        assert_ok(surfsim_pass_get(pass, "least", least, 2));
        assert_true(least[0] == low && least[1] == -high);
        assert_true(scalar_of(pass, "large") == 0x1p33 * *n);
        if (*n > 0)
            assert_near(scalar_of(pass, "mean"), sum_in_order(floats, *n) / (float)*n, 0);
    }
    surfsim_pass_destroy(pass);
}

static void forks(void **state)
{
    (void)state;
    surfsim_pass *pass = open_pass(module, "expand");
    for (const int *n = sizes(); *n >= 0; n++) {
        for (int i = 0; i < *n; i++)
            ints[i] = random_below(&seed, 4);
        int used = 0;
        for (int group = 0; group < 6; group++)
            for (int i = group % 2, copy = 2 - group / 2; i < *n; i += 2) {
                if (copy >= ints[i])
                    continue;
                expected[used++] = i;
                expected[used++] = copy + 7;
                expected[used++] = ints[i - (i > 0)] + 2 * ints[i] + ints[i + (i + 1 < *n)];
            }
        bind_row(pass, "copies", SURFSIM_INT32, ints, *n);
        run_quietly(pass);
        assert_array(pass, "rows", expected, used);
    }
    surfsim_pass_destroy(pass);
}

static bool scale(void *user, const surfsim_pass_call *call)
{
    const int *values = call->arguments[0]->data;
    const float *factors = call->arguments[1]->data;
    assert_int_equal(call->result_type, SURFSIM_INT32);
    assert_int_equal(call->arguments[1]->components, 4);
    for (size_t i = 0; i < call->count; i++) {
        assert_int_equal(call->threads[i], 3 * i);
        ((int *)call->results)[i] = values[i] % 1000 * (int)factors[4 * i + 2];
    }
    return ++*(int *)user > 0;
}

static void puts_and_interrupts(void **state)
{
    (void)state;
    surfsim_pass *pass = open_pass(module, "messages");
    bind_row(pass, "to", SURFSIM_INT32, NULL, 1);
    assert_fails(surfsim_pass_run(pass, NULL), SURFSIM_ERR_ARGUMENT, "no host function 'scale'");
    int calls = -1;
    assert_ok(surfsim_pass_bind_function(pass, "scale", scale, &calls));
    assert_fails(surfsim_pass_run(pass, NULL), SURFSIM_ERR_ARGUMENT, "function 'scale' failed");
    for (const int *n = sizes(); *n >= 0; n++) {
        for (int i = 0; i < *n; i++) {
            ints[i] = random_below(&seed, *n + 4) - 2;
            expected[i] = -1 + 100000 * (i % 3 ? -2 : (i - 1) % 1000 * 3);
            other[i] = 0;
        }
        for (int i = *n - 1; i >= 0; i--)
            if (ints[i] >= 0 && ints[i] < *n && other[ints[i]]++ == 0)
                expected[ints[i]] += i + 1;
        bind_row(pass, "to", SURFSIM_INT32, ints, *n);
        calls = 0;
        run_quietly(pass);
        assert_int_equal(calls, *n > 0);
        assert_array(pass, "got", expected, *n);
        assert_array(pass, "counts", other, *n);
    }
    surfsim_pass_destroy(pass);
}

static void control_flow_and_bindings(void **state)
{
    (void)state;
    surfsim_pass *pass = open_pass(module, "control");
    assert_fails(surfsim_pass_run(pass, NULL), SURFSIM_ERR_ARGUMENT, "given for the input 'runs'");
    assert_fails(surfsim_pass_set(pass, "runs", &(double){0.5}, 1), SURFSIM_ERR_ARGUMENT,
                 "runs is int, which cannot hold 0.5");
    assert_fails(surfsim_pass_set(pass, "rnus", &(double){1}, 1), SURFSIM_ERR_ARGUMENT,
                 "no scalar \"rnus\"; it has runs, place");
    const int grid[6] = {10, 20, 30, 40, 50, 60};
    surfsim_view view = {sizeof view, NULL, {3, 2}, {1, 2, 3}, {10, -10, 0}, SURFSIM_FLOAT32, 1};
    ss_buffer field;
    assert_ok(ss_buffer_create_from(ctx, grid, sizeof grid, &field));
    assert_fails(ss_pass_bind_buffer(pass, "grid", &field, &view, false), SURFSIM_ERR_ARGUMENT,
                 "'grid' is declared as int, but the array given for it holds float");
    view.type = SURFSIM_INT32;
    assert_ok(ss_pass_bind_buffer(pass, "grid", &field, &view, false));
    assert_fails(ss_pass_bind_buffer(pass, "sums", &field, &view, false), SURFSIM_ERR_ARGUMENT,
                 "can only be read");
    assert_fails(ss_pass_bind_buffer(pass, "sums", &field, &view, true), SURFSIM_ERR_ARGUMENT,
                 "cannot be one field");

    bind_row(pass, "sums", SURFSIM_INT32, NULL, 6);
    set_scalar(pass, "runs", 0);
    run_quietly(pass);
    run_quietly(pass);
    assert_int_equal(scalar_of(pass, "runs"), 2);
    assert_array(pass, "sums", (const int[]){27, 0, 67, 0, 107, 0}, 6);
    double place[3];
    assert_ok(surfsim_pass_get(pass, "place", place, 3));
    assert_memory_equal(place, ((const double[]){31, -18, 3}), sizeof place);
    assert_ok(surfsim_pass_map(pass, "sums", &view));
    assert_fails(surfsim_pass_run(pass, NULL), SURFSIM_ERR_BUSY, "unmap 1 field");
    surfsim_pass_destroy(pass);
    ss_buffer_release(ctx, &field);
}

static void checked_mode_agrees(void **state)
{
    surfsim_module *plain = module;
    module = compile_file("language.pass", true);
    triangles_round_vertices(state);
    forks(state);
    puts_and_interrupts(state);
    /* These take the driver longer to compile than they are worth. */
    if (test_is_simulated()) {
        compaction(state);
        pointer_jumping(state);
        folds(state);
        control_flow_and_bindings(state);
    }
    surfsim_module_destroy(module);
    module = plain;
}

static int start(void **state)
{
    test_setup(state);
    module = compile_file("language.pass", false);
    return 0;
}

static int stop(void **state)
{
    surfsim_module_destroy(module);
    return test_teardown(state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(triangles_round_vertices),
                                       cmocka_unit_test(compaction),
                                       cmocka_unit_test(pointer_jumping),
                                       cmocka_unit_test(folds),
                                       cmocka_unit_test(forks),
                                       cmocka_unit_test(puts_and_interrupts),
                                       cmocka_unit_test(control_flow_and_bindings),
                                       cmocka_unit_test(checked_mode_agrees)};
    return cmocka_run_group_tests(tests, start, stop);
}
