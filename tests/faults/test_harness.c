/* The harness must find each kind of fault that it is meant to. */
#include "core/compute.h"
#include "faults/sweep.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

typedef enum flaw {
    NO_FLAW,
    LEAKS_BLOCK,
    LEAKS_BUFFER,
    LEAKS_MAPPING,
    LEAKS_DESCRIPTOR,
    RELEASES_TWICE,
    SAYS_NOTHING,
    BLAMES_INPUT,
    HIDES_FAILURE,
    TOLERATES_WRONGLY,
    CHANGES_STATE,
    STAYS_BROKEN
} flaw;

static flaw planted;
static uint32_t total;
static bool is_broken;
/* Within reach, so that a sanitizer does not object. */
static void *volatile leaked_blocks[8];
static size_t leaked_count;

static surfsim_status add_one(void)
{
    uint32_t *one;
    total += planted == CHANGES_STATE;
    const surfsim_status status = is_broken ? SURFSIM_ERR_DEVICE : SS_ALLOC(ctx, one, 1);
    if (status != SURFSIM_OK) {
        is_broken = planted == STAYS_BROKEN;
        if (planted == SAYS_NOTHING)
            ss_set_message(ctx, "%s", "");
        if (planted == TOLERATES_WRONGLY)
            ss_warn(ctx, "loose pieces were not looked for");
        if (planted == HIDES_FAILURE || planted == TOLERATES_WRONGLY)
            return SURFSIM_OK;
        return planted == BLAMES_INPUT ? SURFSIM_ERR_ARGUMENT : status;
    }
    total++;
    free(one);
    return SURFSIM_OK;
}

/* Takes one of everything, and forgets one of them if its last allocation fails. */
static surfsim_status work(const ss_buffer *lent)
{
    char *block;
    SS_TRY(SS_ALLOC(ctx, block, 1));
    const int descriptor = open("/dev/null", O_RDONLY);
    ss_buffer buffer;
    void *mapped = NULL;
    surfsim_status status = ss_buffer_create(ctx, 4, &buffer);
    if (status == SURFSIM_OK)
        status = ss_buffer_map(ctx, lent, SS_READ, &mapped);
    const bool is_at_last = status == SURFSIM_OK;
    if (is_at_last)
        status = add_one();
    const flaw acting = is_at_last && status != SURFSIM_OK ? planted : NO_FLAW;
    if (acting != LEAKS_MAPPING)
        ss_buffer_unmap(ctx, lent, mapped);
    if (acting == LEAKS_MAPPING || acting == LEAKS_BUFFER)
        leaked_blocks[leaked_count++] = acting == LEAKS_MAPPING ? lent->memory : buffer.memory;
    if (acting == RELEASES_TWICE)
        ss_buffer_release(ctx, &(ss_buffer){buffer.memory, 0});
    if (acting != LEAKS_BUFFER)
        ss_buffer_release(ctx, &buffer);
    if (acting != LEAKS_DESCRIPTOR)
        close(descriptor);
    if (acting == LEAKS_BLOCK)
        leaked_blocks[leaked_count++] = block;
    else
        free(block);
    return status;
}

static void release_lent(ss_buffer *lent)
{
    ss_buffer_release(ctx, lent);
}

static void flawed_work(void)
{
    static ss_buffer lent;
    total = 0;
    is_broken = false;
    GIVEN(ss_buffer_create(ctx, 4, &lent));
    OWN(&lent, release_lent);
    CALL(work(&lent));
    NOTE(total);
}

static void planted_flaws_are_found(void **state)
{
    (void)state;
    const char *const findings[] = {[LEAKS_BLOCK] = "a host block leaked",
                                    [LEAKS_BUFFER] = "a cl_mem leaked",
                                    [LEAKS_MAPPING] = "a mapping leaked",
                                    [LEAKS_DESCRIPTOR] = "a file descriptor leaked",
                                    [RELEASES_TWICE] = "was not held",
                                    [SAYS_NOTHING] = "without a message",
                                    [BLAMES_INPUT] = "blames something else",
                                    [HIDES_FAILURE] = "went unreported",
                                    [TOLERATES_WRONGLY] = "the result differs",
                                    [CHANGES_STATE] = "the result differs",
                                    [STAYS_BROKEN] = "with no fault"};
    /* The fourth point is the last allocation. */
    const scenario subject = {flawed_work, 0, 1, false};
    for (planted = NO_FLAW; planted <= STAYS_BROKEN; planted++) {
        const sweep_report report = sweep(&subject, "4", false);
        assert_int_equal(report.allocations, 2);
        assert_int_equal(report.failed, 1);
        if (planted == NO_FLAW)
            assert_string_equal(report.first_finding, "");
        else
            assert_contains(report.first_finding, findings[planted]);
    }
}

static surfsim_status allocate_often(void)
{
    for (int round = 0; round < 100; round++) {
        char *block;
        SS_TRY(SS_ALLOC(ctx, block, 1));
        free(block);
    }
    return SURFSIM_OK;
}

static void two_calls(void)
{
    CALL(allocate_often());
    CALL(allocate_often());
}

static void every_point_is_failed(void **state)
{
    (void)state;
    const sweep_report report = sweep(&(scenario){two_calls, 0, 4, false}, "every", true);
    assert_int_equal(report.allocations, 200);
    assert_int_equal(report.paths, 2);
    assert_int_equal(report.failed, 200);
    assert_int_equal(report.repeated, 50);
    assert_int_equal(report.harmless + report.missed + report.findings, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(planted_flaws_are_found),
                                       cmocka_unit_test(every_point_is_failed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
