/* Planted bugs are reported at their line and thread; printing, watches and the dataflow record. */
#include "bsp/harness.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    THREADS = 64
};

static surfsim_module *checked;
static char *text;
static surfsim_pass_run_params params;
static struct {
    surfsim_pass_event events[256];
    double values[256];
    int count;
    char printed[256];
} seen;

static void keep(void *user, const surfsim_pass_event *event)
{
    (void)user;
    assert_in_range(seen.count, 0, 255);
    seen.values[seen.count] = event->value_count ? event->values[0] : NAN;
    seen.events[seen.count++] = *event;
    const size_t length = strlen(seen.printed);
    if (event->kind == SURFSIM_PASS_PRINTED)
        snprintf(seen.printed + length, sizeof seen.printed - length, "%s", event->text);
}

static void reset(void)
{
    surfsim_pass_run_params_init(&params, sizeof params);
    params.event = keep;
    params.max_trips = 1000;
    params.max_events = 256;
    memset(&seen, 0, sizeof seen);
}

static int line_of(const char *label)
{
    char comment[64];
    snprintf(comment, sizeof comment, "// at %s\n", label);
    const char *place = strstr(text, comment);
    assert_non_null(place);
    int line = 1;
    for (const char *at = text; at < place; at++)
        line += *at == '\n';
    return line;
}

static void bind_ranks(surfsim_pass *pass, const char *name, int count)
{
    int ranks[2 * THREADS];
    for (int i = 0; i < count; i++)
        ranks[i] = i;
    bind_row(pass, name, SURFSIM_INT32, ranks, count);
}

static const surfsim_pass_event *run_to_failure(surfsim_pass *pass, const char *label,
                                                const char *words)
{
    reset();
    assert_fails(surfsim_pass_run(pass, &params), SURFSIM_ERR_ARGUMENT, words);
    char place[32];
    snprintf(place, sizeof place, "test.pass:%d:", line_of(label));
    assert_contains(surfsim_context_message(ctx), place);
    assert_true(seen.count > 0);
    assert_int_equal(seen.events[seen.count - 1].line, line_of(label));
    return &seen.events[seen.count - 1];
}

static const struct {
    const char *label, *words;
    int kind, thread;
    int64_t index;
    const char *other_label;
    int other_thread;
} bugs[] = {
    {"read", "thread 21 reads index 90 of 'a', which has 64", SURFSIM_PASS_OUT_OF_BOUNDS, 21,
     .index = 90},
    {"write", "thread 5 writes index -5000000000", SURFSIM_PASS_OUT_OF_BOUNDS, 5,
     .index = -5000000000},
    {"small", "index 4 of 'small', which has 4", SURFSIM_PASS_OUT_OF_BOUNDS, 12, .index = 4},
    {"divisor", "thread 7 divides an integer by zero", SURFSIM_PASS_ZERO_DIVISOR, .thread = 7},
    {"assertion", "assertion: i<50 || a[i] != i", SURFSIM_PASS_ASSERTION, .thread = 50},
    {"loop", "after 1000 trips", SURFSIM_PASS_ENDLESS_LOOP, .thread = 33},
    {"racing write", "(62 element(s) in all)", SURFSIM_PASS_RACE, 1, 1, "racing read", 0},
    {"two writers", "a race on a[5]", SURFSIM_PASS_RACE, 0, 5, "two writers", 1},
    {"atomic", "changes it atomically", SURFSIM_PASS_RACE, 61, 3, "plain", 2},
    {"fork", "asks for -2 copies", SURFSIM_PASS_BAD_COUNT, 12, .index = -2},
    {"unset element", "reads temporary[40], which has not", SURFSIM_PASS_UNSET, 40, .index = 40},
    {"unset variable", "reads 'late', which has not been set", SURFSIM_PASS_UNSET, .thread = 40}};

static void planted_bugs(void **state)
{
    (void)state;
    surfsim_pass *pass = open_pass(checked, "planted");
    for (size_t bug = 0; bug < sizeof bugs / sizeof *bugs; bug++) {
        /* A simulator would report these itself. */
        if (test_is_simulated() && (bugs[bug].other_label || bug < 2))
            continue;
        bind_ranks(pass, "a", THREADS);
        set_scalar(pass, "bug", (double)bug + 1);
        const surfsim_pass_event *event = run_to_failure(pass, bugs[bug].label, bugs[bug].words);
        assert_int_equal(event->kind, bugs[bug].kind);
        assert_int_equal(event->thread, bugs[bug].thread);
        assert_int_equal(event->index, bugs[bug].index);
        if (bugs[bug].other_label) {
            assert_int_equal(event->other_line, line_of(bugs[bug].other_label));
            assert_int_equal(event->other_thread, bugs[bug].other_thread);
        }
    }
    set_scalar(pass, "bug", 0);
    reset();
    assert_ok(surfsim_pass_run(pass, &params));
    assert_int_equal(seen.count, 0);
    surfsim_pass_destroy(pass);
}

static void bounds_hold_without_checked_mode(void **state)
{
    (void)state;
    surfsim_module *module = compile_text(text, false, false);
    surfsim_pass *pass = open_pass(module, "planted");
    for (int bug = test_is_simulated() ? 2 : 0; bug < 4; bug++) {
        bind_ranks(pass, "a", THREADS);
        set_scalar(pass, "bug", bug + 1);
        const surfsim_pass_event *event =
            run_to_failure(pass, bugs[bug].label, "checked mode tells");
        assert_int_equal(event->kind, bugs[bug].kind);
        int a[THREADS];
        read_array(pass, "a", a, THREADS);
        assert_int_equal(a[30], ((const int[]){0, 30, 30, 4})[bug]);
    }
    surfsim_pass_destroy(pass);
    /* An index that follows the rank is tested once for each block of threads. */
    pass = open_pass(module, "shifted");
    bind_ranks(pass, "a", THREADS);
    for (int by = -1; by <= 1; by++) {
        set_scalar(pass, "by", by);
        if (by == 0)
            assert_ok(surfsim_pass_run(pass, NULL));
        else
            run_to_failure(pass, "shift", "an index into 'a' is out of bounds");
        int b[THREADS];
        read_array(pass, "b", b, THREADS);
        for (int i = 0; i < THREADS; i++)
            assert_int_equal(b[i], i + by < 0 || i + by == THREADS ? 0 : i + by);
    }
    surfsim_pass_destroy(pass);
    /* The index is the rank, which is tested once for all threads. */
    pass = open_pass(module, "too_few_slots");
    bind_ranks(pass, "corners", 90);
    run_to_failure(pass, "slots", "an index into 'faces' is out of bounds");
    surfsim_pass_destroy(pass);
    surfsim_module_destroy(module);
}

static void thread_n_finds_no_slot(void **state)
{
    (void)state;
    surfsim_pass *pass = open_pass(checked, "too_few_slots");
    bind_ranks(pass, "corners", 90);
    run_to_failure(pass, "slots", "thread 30 writes index 30 of 'faces', which has 30");
    surfsim_pass_destroy(pass);
}

static void record_shows_eight_loads(void **state)
{
    (void)state;
    surfsim_pass *pass = open_pass(checked, "filter");
    float image[THREADS];
    for (int i = 0; i < THREADS; i++)
        image[i] = 7.0f * (float)i;
    bind_row(pass, "image", SURFSIM_FLOAT32, image, THREADS);
    reset();
    params.record = params.first_index = params.last_index = 30;
    params.array = "smooth";
    assert_ok(surfsim_pass_run(pass, &params));
    assert_int_equal(seen.count, 1);
    assert_int_equal(seen.events[0].kind, SURFSIM_PASS_WROTE);
    assert_int_equal(seen.events[0].line, line_of("result"));
    assert_near(seen.values[0], (7 * 7 * 27 - 7 * 30) / 49.0, 1e-5);

    const int64_t writer = seen.events[0].thread;
    reset();
    params.record = 1;
    params.first_thread = params.last_thread = writer;
    assert_ok(surfsim_pass_run(pass, &params));
    assert_int_equal(seen.count, 8 + 1);
    for (int load = 0; load < 8; load++) {
        assert_int_equal(seen.events[load].kind, SURFSIM_PASS_READ);
        assert_int_equal(seen.events[load].line, line_of(load < 7 ? "taps" : "result"));
        assert_int_equal(seen.events[load].index, load < 7 ? 3 + 8 * load : 30);
        assert_near(seen.values[load], 7.0 * (double)seen.events[load].index, 0);
    }
    surfsim_pass_destroy(pass);
}

static void prints_and_watches(void **state)
{
    (void)state;
    surfsim_pass *pass = open_pass(checked, "talk");
    bind_ranks(pass, "a", THREADS);
    set_scalar(pass, "threads", THREADS);
    reset();
    assert_ok(surfsim_pass_run(pass, &params));
    assert_string_equal(seen.printed,
                        "-5% of 1.50\n003:ffffffff 063:ffffffff 123:ffffffff 183:ffffffff ");
    float watched[THREADS];
    read_array(pass, "half_rank", watched, THREADS);
    assert_true(watched[21] == 10.5f && isnan(watched[22]));

    reset();
    params.record = 1;
    params.first_thread = params.last_thread = 2;
    assert_ok(surfsim_pass_run(pass, &params));
    const surfsim_pass_event *events = seen.events;
    assert_true(events[2].kind == SURFSIM_PASS_READ && seen.values[2] == 6);
    assert_true(events[3].kind == SURFSIM_PASS_WROTE && seen.values[3] == 18);
    assert_true(events[7].kind == SURFSIM_PASS_RENUMBERED && events[7].index == 12);

    reset();
    params.max_events = 1;
    assert_ok(surfsim_pass_run(pass, &params));
    assert_contains(test_take_warnings(), "3 printed or recorded events were lost");

    set_scalar(pass, "threads", -3);
    run_to_failure(pass, "spawn", "-3 threads are asked for");
    bind_ranks(pass, "a", 100);
    set_scalar(pass, "threads", 100);
    run_to_failure(pass, "host loop", "has not ended after 11 trips");
    surfsim_pass_destroy(pass);
}

static int start(void **state)
{
    test_setup(state);
    text = read_pass_file("faults.pass");
    checked = compile_text(text, true, false);
    return 0;
}

static int stop(void **state)
{
    surfsim_module_destroy(checked);
    free(text);
    return test_teardown(state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(planted_bugs), cmocka_unit_test(bounds_hold_without_checked_mode),
        cmocka_unit_test(thread_n_finds_no_slot), cmocka_unit_test(record_shows_eight_loads),
        cmocka_unit_test(prints_and_watches)};
    return cmocka_run_group_tests(tests, start, stop);
}
