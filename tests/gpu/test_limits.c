/* The device is made to claim what a graphics card might: small buffers, or very many groups. */
#include "core/context.h"
#include "faults/models.h"
#include "faults/owned.h"
#include "wafer/slices.h"

enum {
    LARGE_CARD_GROUPS = 108 * 16
};

static jmp_buf refusal;

void round_require(surfsim_status status, const char *text)
{
    if (status == SURFSIM_ERR_TOO_LARGE)
        longjmp(refusal, 1);
    if (status < 0)
        fail_msg("%s gave %d: %s", text, status, surfsim_context_message(ctx));
}

/* FNV-1a, of all that the last run gave. */
static uint64_t digest;

static bool add_to_digest(void *user, const void *data, size_t bytes)
{
    (void)user;
    for (size_t at = 0; at < bytes; at++)
        digest = (digest ^ ((const unsigned char *)data)[at]) * 0x100000001B3;
    return true;
}

static void wet_etch(void)
{
    const surfsim_wet_etch_params etch = wet_etch_to(0.5);
    surfsim_wafer *wafer = masked_wafer("nitride");
    GIVEN(surfsim_wafer_wet_etch(wafer, &etch));
    GIVEN(surfsim_wafer_save(wafer, add_to_digest, NULL));
}

static void bosch(void)
{
    const surfsim_bosch_params params = bosch_cycles(1);
    surfsim_wafer *wafer = masked_wafer("resist");
    GIVEN(surfsim_wafer_bosch(wafer, &params));
    GIVEN(surfsim_wafer_save(wafer, add_to_digest, NULL));
}

static void lava(void)
{
    GIVEN(surfsim_lava_save(flowing_lava(), add_to_digest, NULL));
}

static void tectonics(void)
{
    plate given;
    plate_init(&given);
    surfsim_tectonics *run = make_plate(&given);
    GIVEN(advance_plate(run, 12));
    GIVEN(surfsim_tectonics_save(run, add_to_digest, NULL));
}

static void (*const simulations[])(void) = {wet_etch, bosch, lava, tectonics};

/* False if it is refused as too large. */
static bool runs_on(ss_device claimed, void (*simulation)(void))
{
    const ss_device real = ctx->device;
    volatile bool has_run = false;
    ctx->device = claimed;
    digest = 1;
    if (!setjmp(refusal)) {
        simulation();
        has_run = true;
    }
    destroy_owned();
    ctx->device = real;
    return has_run;
}

static void small_buffers_give_the_same_bits_or_a_clear_refusal(void **state)
{
    (void)state;
    assert_ok(ss_device_open(ctx));
    for (size_t s = 0; s < SS_COUNT(simulations); s++) {
        ss_device claimed = ctx->device;
        assert_true(runs_on(claimed, simulations[s]));
        const uint64_t expected = digest;
        for (claimed.max_buffer_bytes = 64; !runs_on(claimed, simulations[s]);
             claimed.max_buffer_bytes *= 2) {
            assert_contains(surfsim_context_message(ctx), "in one buffer");
            assert_int_equal(ctx->counters.device_bytes, 0);
        }
        assert_true(claimed.max_buffer_bytes > 64);
        assert_int_equal(digest, expected);
    }
}

static void a_large_cards_groups_give_the_same_bits(void **state)
{
    (void)state;
    assert_ok(ss_device_open(ctx));
    for (size_t s = 0; s < SS_COUNT(simulations); s++) {
        ss_device claimed = ctx->device;
        assert_true(runs_on(claimed, simulations[s]));
        const uint64_t expected = digest;
        claimed.max_groups = LARGE_CARD_GROUPS;
        assert_true(runs_on(claimed, simulations[s]));
        assert_int_equal(digest, expected);
    }
}

/* The strict driver's blocking write, like a card's, does not wait for the commands before it. */
static void the_queue_is_empty_between_slices(void **state)
{
    (void)state;
    ss_buffer buffer;
    cl_event marker;
    cl_int status;
    assert_ok(ss_buffer_create(ctx, 1 << 22, &buffer));
    for (uint32_t word = 0; word < 16; word++)
        assert_ok(ss_buffer_fill(ctx, &buffer, 0, buffer.bytes, word));
    assert_int_equal(clEnqueueMarkerWithWaitList(ctx->queue, 0, NULL, &marker), CL_SUCCESS);
    assert_ok(ss_wait_and_allow_cancel(ctx));
    clGetEventInfo(marker, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    clReleaseEvent(marker);
    ss_buffer_release(ctx, &buffer);
    assert_int_equal(status, CL_COMPLETE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_buffers_give_the_same_bits_or_a_clear_refusal),
        cmocka_unit_test(a_large_cards_groups_give_the_same_bits),
        cmocka_unit_test(the_queue_is_empty_between_slices),
    };
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
