#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>

surfsim_context *ctx;
static char warnings[8192];
static int calls_until_cancel;

static void keep_warning(void *user, const char *text)
{
    (void)user;
    const size_t used = strlen(warnings);
    snprintf(warnings + used, sizeof warnings - used, "%s\n", text);
}

static bool count_progress(void *user, double fraction)
{
    (void)user;
    assert_true(fraction >= 0 && fraction <= 1);
    return calls_until_cancel == 0 || --calls_until_cancel > 0;
}

/* TEST_FILTER='*pit*' runs only the tests that match. cmocka filters before any fixture runs. */
__attribute__((constructor)) static void apply_filter(void)
{
    cmocka_set_test_filter(getenv("TEST_FILTER"));
}

int test_setup(void **state)
{
    (void)state;
    surfsim_context_params params;
    surfsim_context_params_init(&params, sizeof params);
    params.warning = keep_warning;
    params.progress = count_progress;
    return surfsim_context_create(&params, &ctx);
}

int test_teardown(void **state)
{
    (void)state;
    surfsim_counters counters = {.size = sizeof counters};
    surfsim_context_counters(ctx, &counters);
    surfsim_context_destroy(ctx);
    if (counters.device_bytes != 0) {
        /* cmocka's exit status ignores a failed group teardown. */
        print_error("%llu bytes of device buffers were never released\n",
                    (unsigned long long)counters.device_bytes);
        exit(EXIT_FAILURE);
    }
    return 0;
}

const char *test_take_warnings(void)
{
    static char taken[sizeof warnings];
    memcpy(taken, warnings, sizeof taken);
    warnings[0] = '\0';
    return taken;
}

void test_cancel_after(int calls)
{
    calls_until_cancel = calls;
}

bool test_is_simulated(void)
{
    surfsim_device_info device = {.size = sizeof device};
    assert_ok(surfsim_context_device(ctx, &device));
    return strstr(device.name, "Oclgrind") != NULL;
}

double test_random(uint64_t *seed)
{
    *seed = *seed * 6364136223846793005ULL + 1442695040888963407ULL;
    return (double)(*seed >> 11) * 0x1p-53;
}

bool test_append(void *user, const void *data, size_t bytes)
{
    saved_state *state = user;
    state->bytes = test_realloc(state->bytes, state->size + bytes);
    memcpy(state->bytes + state->size, data, bytes);
    state->size += bytes;
    return true;
}

bool test_take(void *user, void *data, size_t bytes)
{
    saved_state *state = user;
    if (bytes > state->size - state->read)
        return false;
    memcpy(data, state->bytes + state->read, bytes);
    state->read += bytes;
    return true;
}
