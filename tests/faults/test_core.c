/* Contexts, devices, programs and buffers. */
#include "faults/models.h"
#include "parallel/parallel.h"

#include <surfsim/opencl.h>

/* A context that could not be made carries its message, which the harness looks for in `ctx`. */
static surfsim_status relay(surfsim_status status, const surfsim_context *from)
{
    return status < 0 ? surfsim_context_report(ctx, status, surfsim_context_message(from)) : status;
}

static surfsim_status create_context(surfsim_context **out)
{
    const surfsim_status status = surfsim_context_create(NULL, out);
    if (relay(status, *out) < 0)
        surfsim_context_destroy(*out);
    return status;
}

static surfsim_status sum_on(surfsim_context *other)
{
    const uint32_t values[] = {3, 1, 4, 1, 5};
    ss_buffer buffer;
    uint32_t total = 0;
    SS_TRY(ss_buffer_create_from(other, values, sizeof values, &buffer));
    const surfsim_status status = ss_scan(other, &buffer, SS_COUNT(values), &total);
    ss_buffer_release(other, &buffer);
    NOTE(total);
    return status;
}

static void context_opens_and_builds(void)
{
    surfsim_context *other;
    surfsim_device_info info = {.size = sizeof info};
    CALL_NEW(create_context(&other), other, surfsim_context_destroy);
    CALL(relay(surfsim_context_device(other, &info), other));
    note(info.id, strlen(info.id));
    note(info.name, strlen(info.name));
    NOTE(info.compute_units);
    NOTE(ss_device_of(other)->has_double);
    NOTE(ss_device_of(other)->max_buffer_bytes);
    CALL(relay(sum_on(other), other));
}

static void queue_is_lent_and_borrowed(void)
{
    surfsim_context *lender, *borrower;
    struct _cl_command_queue *queue;
    GIVEN_NEW(create_context(&lender), lender, surfsim_context_destroy);
    GIVEN_NEW(create_context(&borrower), borrower, surfsim_context_destroy);
    CALL(relay(surfsim_context_queue(lender, &queue), lender));
    CALL(relay(surfsim_context_use_queue(borrower, queue), borrower));
    CALL(relay(sum_on(borrower), borrower));
}

static void devices_are_listed(void)
{
    size_t count;
    surfsim_device_info info = {.size = sizeof info};
    CALL(surfsim_device_count(ctx, &count));
    CALL(surfsim_device_describe(ctx, 0, &info));
    NOTE(count);
    note(info.id, strlen(info.id));
    note(info.name, strlen(info.name));
    note(info.platform, strlen(info.platform));
    note(info.driver, strlen(info.driver));
    NOTE(info.memory_bytes);
}

static void release_buffer(ss_buffer *buffer)
{
    ss_buffer_release(ctx, buffer);
}

static void buffers_grow(void)
{
    static ss_buffer buffer, clone, dense;
    uint32_t words[8];
    CALL_NEW(ss_buffer_create_zeroed(ctx, 16, &buffer), &buffer, release_buffer);
    CALL(ss_buffer_grow(ctx, &buffer, sizeof words));
    CALL(ss_buffer_fill(ctx, &buffer, 16, 16, 7));
    CALL_NEW(ss_buffer_clone(ctx, &buffer, sizeof words, &clone), &clone, release_buffer);
    CALL(ss_buffer_reserve(ctx, &buffer, 4096));
    CALL_NEW(ss_buffer_create_dense(ctx, 2 * SS_HUGE_PAGE_BYTES, &dense), &dense, release_buffer);
    CALL(ss_buffer_read(ctx, &clone, 0, sizeof words, words));
    NOTE(words);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENARIO(context_opens_and_builds, 100), SCENARIO(queue_is_lent_and_borrowed, 100),
        SCENARIO(devices_are_listed, 100), SCENARIO(buffers_grow, 100)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
