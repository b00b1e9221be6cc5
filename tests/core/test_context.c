/* The context without a device: messages, callbacks, growable structs and host memory. */
#include "core/error.h"
#include "core/memory.h"
#include "support/support.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

static void null_is_refused_or_ignored(void **state)
{
    (void)state;
    size_t count;
    surfsim_device_info device = {.size = sizeof device};
    assert_int_equal(surfsim_context_create(NULL, NULL), SURFSIM_ERR_ARGUMENT);
    assert_int_equal(surfsim_context_device(NULL, &device), SURFSIM_ERR_ARGUMENT);
    assert_int_equal(surfsim_context_device(ctx, NULL), SURFSIM_ERR_ARGUMENT);
    assert_int_equal(surfsim_device_count(NULL, &count), SURFSIM_ERR_ARGUMENT);
    assert_int_equal(surfsim_device_count(ctx, NULL), SURFSIM_ERR_ARGUMENT);
    assert_int_equal(surfsim_device_describe(ctx, 0, NULL), SURFSIM_ERR_ARGUMENT);
    assert_contains(surfsim_context_message(NULL), "no context");
    surfsim_context_params_init(NULL, sizeof(surfsim_context_params));
    surfsim_context_counters(ctx, NULL);
    surfsim_context_destroy(NULL);
}

static void a_new_context_has_done_nothing(void **state)
{
    (void)state;
    surfsim_context *fresh;
    surfsim_counters counters = {.size = sizeof counters, .kernel_launches = 9, .compile_s = 9};
    assert_int_equal(surfsim_context_create(NULL, &fresh), SURFSIM_OK);
    surfsim_context_counters(fresh, &counters);
    assert_int_equal(counters.kernel_launches, 0);
    assert_true(counters.compile_s == 0);
    assert_string_equal(surfsim_context_message(fresh), "");
    assert_int_equal(ss_progress(fresh, 0.5), SURFSIM_OK);
    assert_int_equal(surfsim_context_report(fresh, SURFSIM_OK, "unheard"), SURFSIM_OK);
    surfsim_context_destroy(fresh);
}

static void reports_become_messages_or_warnings(void **state)
{
    (void)state;
    assert_int_equal(surfsim_context_report(ctx, SURFSIM_ERR_IO, "100%s full"), SURFSIM_ERR_IO);
    assert_int_equal(surfsim_context_report(ctx, SURFSIM_OK, "50%n thin"), SURFSIM_OK);
    assert_string_equal(surfsim_context_message(ctx), "100%s full");
    assert_string_equal(test_take_warnings(), "50%n thin\n");
}

static void a_message_may_quote_the_last_one(void **state)
{
    (void)state;
    ss_set_message(ctx, "cause");
    ss_set_message(ctx, "step 2: %s", surfsim_context_message(ctx));
    assert_string_equal(surfsim_context_message(ctx), "step 2: cause");
    ss_set_message(ctx, "%-9000s", "cut short");
    assert_in_range(strlen(surfsim_context_message(ctx)), 1000, 8999);
}

static void the_progress_callback_cancels(void **state)
{
    (void)state;
    test_cancel_after(2);
    assert_ok(ss_progress(ctx, 0));
    assert_fails(ss_progress(ctx, 0.5), SURFSIM_CANCELLED, "cancelled");
    assert_ok(ss_progress(ctx, 1));
}

static void messages_have_decimal_points_in_any_locale(void **state)
{
    (void)state;
    char host_text[8];
    if (!setlocale(LC_ALL, "de_DE.UTF-8"))
        fail_msg("the de_DE.UTF-8 locale is missing; `meson test` builds it");
    const surfsim_status status = ss_require_positive(ctx, "depth_um", -1.5);
    ss_warn(ctx, "%g", 2.5);
    snprintf(host_text, sizeof host_text, "%g", 3.5);
    setlocale(LC_ALL, "C");
    assert_fails(status, SURFSIM_ERR_ARGUMENT, "depth_um is -1.5");
    assert_string_equal(test_take_warnings(), "2.5\n");
    assert_string_equal(host_text, "3,5");
}

static void bad_numbers_are_named(void **state)
{
    (void)state;
    assert_ok(ss_require_positive(ctx, "x", 1e-300));
    assert_ok(ss_require_finite(ctx, "x", -1));
    assert_fails(ss_require_positive(ctx, "time_s", 0), SURFSIM_ERR_ARGUMENT, "time_s is 0");
    assert_fails(ss_require_positive(ctx, "time_s", NAN), SURFSIM_ERR_ARGUMENT, "time_s is nan");
    assert_fails(ss_require_finite(ctx, "x_um", INFINITY), SURFSIM_ERR_ARGUMENT, "x_um is inf");
}

static void a_size_that_overflows_allocates_nothing(void **state)
{
    (void)state;
    int *kept = ss_alloc(ctx, 0, sizeof *kept);
    assert_non_null(kept);
    assert_null(ss_realloc(ctx, kept, SIZE_MAX / sizeof *kept + 2, sizeof *kept));
    assert_contains(surfsim_context_message(ctx), "out of memory");
    free(kept);
}

static void a_list_grows_and_outlives_a_failure(void **state)
{
    (void)state;
    size_t *counted = NULL, *uncounted = NULL, capacity = 0;
    assert_ok(SS_RESERVE(ctx, counted, capacity, 0));
    assert_non_null(counted);
    for (size_t i = 0; i < 1000; i++) {
        assert_ok(SS_RESERVE(ctx, counted, capacity, i + 1));
        assert_ok(SS_RESERVE_NEXT(ctx, uncounted, i));
        assert_in_range(capacity, i + 1, 2 * i + 16);
        counted[i] = uncounted[i] = i;
    }
    const size_t before = capacity;
    assert_fails(SS_RESERVE(ctx, counted, capacity, SIZE_MAX), SURFSIM_ERR_MEMORY, "out of memory");
    assert_int_equal(capacity, before);
    for (size_t i = 0; i < 1000; i++)
        assert_true(counted[i] == i && uncounted[i] == i);
    free(counted);
    free(uncounted);
}

static void fail_if_called(void *user, const char *text)
{
    (void)user;
    fail_msg("a callback past the struct's size was given \"%s\"", text);
}

static void an_older_callers_parameters_end_at_their_size(void **state)
{
    (void)state;
    surfsim_context_params params = {.device = "stale", .warning = fail_if_called};
    surfsim_context_params_init(&params, offsetof(surfsim_context_params, warning));
    assert_null(params.device);
    assert_true(params.warning == fail_if_called);

    surfsim_context *older;
    assert_int_equal(surfsim_context_create(&params, &older), SURFSIM_OK);
    surfsim_context_report(older, SURFSIM_OK, "a warning");
    surfsim_context_destroy(older);
}

static void an_older_callers_results_end_at_their_size(void **state)
{
    (void)state;
    const size_t size = offsetof(surfsim_counters, bytes_copied);
    surfsim_counters counters = {.size = size, .kernel_launches = 9, .bytes_copied = 9};
    surfsim_context_counters(ctx, &counters);
    assert_int_equal(counters.size, size);
    assert_int_equal(counters.kernel_launches, 0);
    assert_int_equal(counters.bytes_copied, 9);
}

static void assert_refused(const surfsim_context_params *params, const char *cause)
{
    surfsim_context *refused;
    assert_int_equal(surfsim_context_create(params, &refused), SURFSIM_ERR_ARGUMENT);
    assert_contains(surfsim_context_message(refused), cause);
    surfsim_context_destroy(refused);
}

static void newer_unset_or_overlong_parameters_are_refused(void **state)
{
    (void)state;
    struct {
        surfsim_context_params known;
        double added_later;
    } newer;
    surfsim_context_params_init(&newer.known, sizeof newer);
    assert_refused(&newer.known, "a library as new as the header");
    assert_refused(&(surfsim_context_params){0}, "call its _init function");

    char name[300];
    snprintf(name, sizeof name, "%299s", "gpu");
    assert_refused(&(surfsim_context_params){.size = sizeof newer.known, .device = name},
                   "longer than 255 bytes");
}

/* A member appended into padding at the end would not change the size that tells it is there. */
#define assert_ends_with(type, member)                                                             \
    assert_int_equal(offsetof(type, member) + sizeof(((type *)0)->member), sizeof(type))

static void growable_structs_end_without_padding(void **state)
{
    (void)state;
    assert_ends_with(surfsim_context_params, user);
    assert_ends_with(surfsim_device_info, shares_host_memory);
    assert_ends_with(surfsim_counters, compile_s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(null_is_refused_or_ignored),
        cmocka_unit_test(a_new_context_has_done_nothing),
        cmocka_unit_test(reports_become_messages_or_warnings),
        cmocka_unit_test(a_message_may_quote_the_last_one),
        cmocka_unit_test(the_progress_callback_cancels),
        cmocka_unit_test(messages_have_decimal_points_in_any_locale),
        cmocka_unit_test(bad_numbers_are_named),
        cmocka_unit_test(a_size_that_overflows_allocates_nothing),
        cmocka_unit_test(a_list_grows_and_outlives_a_failure),
        cmocka_unit_test(an_older_callers_parameters_end_at_their_size),
        cmocka_unit_test(an_older_callers_results_end_at_their_size),
        cmocka_unit_test(newer_unset_or_overlong_parameters_are_refused),
        cmocka_unit_test(growable_structs_end_without_padding),
    };
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
