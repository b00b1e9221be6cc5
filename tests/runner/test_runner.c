#include "campaign.h"
#include "io/file.h"
#include "io/runner/devices.h"
#include "io/runner/journal.h"
#include "support/scratch.h"

#include <stdlib.h>
#include <unistd.h>

enum {
    HEADER_BYTES = 24,
    ENTRY_BYTES = 24 /* besides its record */
};

static void assert_completes(campaign work, size_t jobs_to_do)
{
    run_campaign(&work);
    if (work.status != SURFSIM_OK)
        fail_msg("%s", work.message);
    assert_true(has_gathered_all_once(&work));
    assert_int_equal(work.worked, jobs_to_do);
}

static void assert_ends(campaign work, surfsim_status status, const char *part)
{
    run_campaign(&work);
    assert_int_equal(work.status, status);
    assert_contains(work.message, part);
}

static void stop_after(campaign work, size_t jobs)
{
    work.mishap = FAILS_IN_A_JOB;
    work.mishap_after = jobs;
    assert_ends(work, SURFSIM_ERR_DEVICE, "planted");
}

static unsigned char *read_journal(const char *path, size_t *size)
{
    unsigned char *data;
    assert_ok(ssio_read_file(ctx, path, 1 << 30, &data, size));
    return data;
}

static void two_workers_do_each_job_once(void **state)
{
    (void)state;
    campaign work = {"two", .jobs_per_round = 100, .rounds = 3, .record_bytes = 5, .workers = 2};
    run_campaign(&work);
    assert_ok(work.status);
    assert_true(has_gathered_all_once(&work));
    assert_int_equal(work.worked, 300);
    assert_int_equal(work.warnings, 1);
    assert_completes((campaign){"empty", .jobs_per_round = 0}, 0);
    assert_completes((campaign){"empty", .jobs_per_round = 3, .record_bytes = 0}, 3);
}

static void a_journal_cut_at_any_byte_resumes(void **state)
{
    (void)state;
    const campaign work = {"cut", .jobs_per_round = 2, .rounds = 2, .record_bytes = 3,
                           .resume = true};
    assert_completes(work, 4);
    size_t size;
    unsigned char *whole = read_journal("cut/" SSIO_JOURNAL_NAME, &size);
    for (size_t kept = 0; kept <= size; kept++) {
        scratch_bytes("cut/" SSIO_JOURNAL_NAME, whole, kept);
        const size_t saved = kept < HEADER_BYTES ? 0 : (kept - HEADER_BYTES) / (ENTRY_BYTES + 3);
        assert_completes(work, 4 - saved);
        assert_completes(work, 0);
    }
    free(whole);
}

static void a_damaged_entry_is_done_again(void **state)
{
    (void)state;
    const campaign work = {"flip", .jobs_per_round = 3, .record_bytes = 3, .resume = true};
    assert_completes(work, 3);
    size_t size;
    unsigned char *whole = read_journal("flip/" SSIO_JOURNAL_NAME, &size);
    for (size_t at = 0; at < size; at++) {
        whole[at] ^= 0x40;
        scratch_bytes("flip/" SSIO_JOURNAL_NAME, whole, size);
        whole[at] ^= 0x40;
        if (at < HEADER_BYTES)
            assert_ends(work, SURFSIM_ERR_ARGUMENT, SSIO_JOURNAL_NAME);
        else
            assert_completes(work, 3 - (at - HEADER_BYTES) / (ENTRY_BYTES + 3));
    }
    free(whole);
}

static void unfinished_work_is_guarded(void **state)
{
    (void)state;
    campaign work = {"guard", 1, .jobs_per_round = 9};
    stop_after(work, 0);
    stop_after(work, 4);
    assert_ends(work, SURFSIM_ERR_ARGUMENT, "go on with --resume");
    work.resume = true;
    work.fingerprint = 2;
    assert_ends(work, SURFSIM_ERR_ARGUMENT, "has changed");
    work.fingerprint = 1;
    assert_completes(work, 5);

    work.resume = false;
    work.fingerprint = 2;
    assert_completes(work, 9);

    ssio_journal *other;
    assert_ok(ssio_journal_open(ctx, "guard", 3, false, &other));
    assert_ends(work, SURFSIM_ERR_ARGUMENT, "another run");
    ssio_journal_close(other);
}

static void totals_keep_a_journal_short(void **state)
{
    (void)state;
    const campaign work = {"fold", .jobs_per_round = 100, .record_bytes = 1 << 18, .resume = true,
                           .has_totals = true};
    stop_after(work, 70);
    size_t size;
    free(read_journal("fold/" SSIO_JOURNAL_NAME, &size));
    assert_in_range(size, 1, 9 << 20);
    assert_completes(work, 30);
    assert_completes(work, 0);
}

static void the_host_can_cancel_a_job_that_is_running(void **state)
{
    (void)state;
    assert_ends((campaign){"cancel", .jobs_per_round = 9, .workers = 2, .mishap = IS_CANCELLED},
                SURFSIM_CANCELLED, "cancelled");
}

static void ranks_share_the_work_and_the_records(void **state)
{
    (void)state;
    campaign work = {"ranks",        .jobs_per_round = 60,  .rounds = 3, .record_bytes = 900,
                     .resume = true, .shares_records = true};
    stop_after(work, 70);
    campaign ranks[RANKS] = {work, work, work};
    ranks[1].folder = ranks[2].folder = "elsewhere";
    run_on_ranks(ranks);
    for (int rank = 0; rank < RANKS; rank++) {
        assert_ok(ranks[rank].status);
        assert_true(has_gathered_all_once(&ranks[rank]));
    }
    assert_int_equal(ranks[0].worked + ranks[1].worked + ranks[2].worked, 180 - 70);
    assert_int_not_equal(access("elsewhere", F_OK), 0);
    assert_completes(work, 0);
}

static void assert_all_end(campaign ranks[RANKS], surfsim_status status, const char *part)
{
    run_on_ranks(ranks);
    for (int rank = 0; rank < RANKS; rank++) {
        assert_int_equal(ranks[rank].status, status);
        assert_contains(ranks[rank].message, part);
    }
    unlink("fail/" SSIO_JOURNAL_NAME);
}

static void a_failure_on_one_rank_ends_all(void **state)
{
    (void)state;
    const campaign work = {"fail", .jobs_per_round = 9, .rounds = 2, .shares_records = true};
    for (mishap planted = FAILS_AT_ONCE; planted <= IS_CANCELLED; planted++) {
        for (int rank = 0; rank < RANKS; rank += 2) {
            campaign ranks[RANKS] = {work, work, work};
            for (int i = 0; i < RANKS && (planted == FAILS_IN_A_JOB || planted == IS_CANCELLED);
                 i++)
                ranks[i].mishap = WAITS_TO_BE_STOPPED;
            ranks[rank].mishap = planted;
            if (planted == IS_CANCELLED)
                assert_all_end(ranks, SURFSIM_CANCELLED, "cancelled");
            else
                assert_all_end(ranks, SURFSIM_ERR_DEVICE,
                               rank ? "on rank 2: the planted failure" : "the planted failure");
        }
    }
    campaign ranks[RANKS] = {work, work, work};
    ranks[1].fingerprint = 7;
    assert_all_end(ranks, SURFSIM_ERR_ARGUMENT, "rank 1 has not the same recipe");
}

/* The sign before a device's number stands for its driver. */
static void assert_share(const char *machine, int32_t rank, int32_t rank_count, const char *wanted)
{
    surfsim_device_info devices[8] = {{0}};
    size_t count = 0;
    for (; 6 * count < strlen(machine); count++) {
        memcpy(devices[count].id, machine + 6 * count, 5);
        devices[count].platform[0] = machine[6 * count + 3];
    }
    const surfsim_cluster cluster = {.local_rank = rank, .local_rank_count = rank_count};
    count = ssio_share_devices(devices, count, &cluster);
    assert_int_equal(6 * count, strlen(wanted) + 1);
    for (size_t i = 0; i < count; i++)
        assert_memory_equal(devices[i].id, wanted + 6 * i, 5);
}

static void devices_are_dealt_out(void **state)
{
    (void)state;
    assert_share("gpu:0 gpu/1 cpu:0 cpu/1 cpu:2", 0, 0, "gpu:0 gpu/1 cpu:0 cpu:2");
    assert_share("gpu:0 gpu:1 gpu:2 cpu:0", 0, 2, "gpu:0 gpu:2 cpu:0");
    assert_share("gpu:0 gpu:1 gpu:2 cpu:0", 1, 2, "gpu:1 cpu:0");
    assert_share("gpu:0 cpu:0 cpu/1", 2, 3, "cpu:0");
    assert_share("gpu:0 gpu:1", 3, 4, "gpu:1");
}

static uint64_t fingerprint_of(const char *recipe, const char *table)
{
    ssio_node *root;
    uint64_t digest = 0;
    scratch_text("table.csv", table);
    assert_ok(ssio_tree_read(ctx, scratch_text("recipe.yaml", recipe), &root));
    assert_ok(ssio_fingerprint_tree(ctx, &digest, "recipe.yaml", root));
    ssio_tree_destroy(root);
    return digest;
}

static void a_fingerprint_follows_values_and_files(void **state)
{
    (void)state;
    const uint64_t first = fingerprint_of("a: [[1], 2]\nb: table.csv", "1");
    assert_int_equal(fingerprint_of("# note\n{a: [[1], 2], b: 'table.csv'}", "1"), first);
    assert_int_not_equal(fingerprint_of("a: [[1], 2]\nb: table.csv", "2"), first);
    assert_int_not_equal(fingerprint_of("a: [[1], 3]\nb: table.csv", "1"), first);
    assert_int_not_equal(fingerprint_of("a: [[1, 2]]\nb: table.csv", "1"), first);
}

int main(void)
{
    /* A CPU gets no more workers than it has cores. */
    setenv("POCL_MAX_PTHREAD_COUNT", "2", 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_workers_do_each_job_once),
        cmocka_unit_test(a_journal_cut_at_any_byte_resumes),
        cmocka_unit_test(a_damaged_entry_is_done_again),
        cmocka_unit_test(unfinished_work_is_guarded),
        cmocka_unit_test(totals_keep_a_journal_short),
        cmocka_unit_test(the_host_can_cancel_a_job_that_is_running),
        cmocka_unit_test(ranks_share_the_work_and_the_records),
        cmocka_unit_test(a_failure_on_one_rank_ends_all),
        cmocka_unit_test(devices_are_dealt_out),
        cmocka_unit_test(a_fingerprint_follows_values_and_files),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
