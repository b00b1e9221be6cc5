/* The journal of a hazard map, as far as the totals that its records add up to. */
#include "io/hazard/tally.h"
#include "io/recipe/recipe.h"
#include "io/runner/ledger.h"
#include "saved.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    HEADER_BYTES = 24,
    FRAME_BYTES = 16,
    SUM_BYTES = 8
};

static const ssio_hazard_plan *plan(void)
{
    static surfsim_recipe *recipe;
    FUZZ_REQUIRE(recipe || !surfsim_recipe_load(SOURCE_ROOT "/" FUZZ_SAVED_FOLDER "hazard.yaml",
                                                NULL, &recipe));
    return recipe->plan;
}

static void mend_checksums(uint8_t *data, size_t size)
{
    for (size_t at = HEADER_BYTES; at + FRAME_BYTES + SUM_BYTES <= size;) {
        uint64_t bytes, sum = plan()->fingerprint;
        memcpy(&bytes, data + at + sizeof(uint64_t), sizeof bytes);
        if (bytes > size - at - FRAME_BYTES - SUM_BYTES)
            return;
        ssio_fingerprint_bytes(&sum, data + at, FRAME_BYTES + bytes);
        memcpy(data + at + FRAME_BYTES + bytes, &sum, sizeof sum);
        at += FRAME_BYTES + bytes + SUM_BYTES;
    }
}

static surfsim_status gather(void *tally, uint64_t index, const void *record, size_t bytes)
{
    return ssio_hazard_tally_add(tally, index, record, bytes);
}

static surfsim_status resume(ssio_job *job)
{
    ssio_hazard_tally tally;
    FUZZ_REQUIRE(ssio_hazard_tally_create(job->ctx, plan(), &tally) == SURFSIM_OK);
    const ssio_jobs jobs = {.noun = "eruptions",
                            .fingerprint = plan()->fingerprint,
                            .gather = gather,
                            .user = &tally,
                            .totals = tally.outcomes,
                            .totals_bytes = tally.block_bytes};
    ssio_ledger ledger = {0};
    surfsim_status status = ssio_ledger_open(&ledger, job, &jobs);
    if (status == SURFSIM_OK)
        status = ssio_ledger_begin_round(&ledger, ssio_hazard_eruption_count(plan()));
    FUZZ_REQUIRE(ledger.done <= ledger.count);
    ssio_ledger_release(&ledger);
    free(tally.outcomes);
    return status;
}

/* Opening a journal may replace its file, so the input gets a second name for that. */
static surfsim_status run(surfsim_context *ctx, const uint8_t *data, size_t size)
{
    uint8_t *mended = malloc(size + 1);
    FUZZ_REQUIRE(mended);
    memcpy(mended, data, size);
    mend_checksums(mended, size);
    const char *input = fuzz_file("input.bin", mended, size);
    free(mended);
    char folder[4096];
    ssio_format(folder, sizeof folder, "%.*s", (int)(strrchr(input, '/') - input), input);
    ssio_job job = {.ctx = ctx, .folder = folder, .resume = size % 64 != 1};
    char *path = ssio_job_path(&job, SSIO_JOURNAL_NAME);
    FUZZ_REQUIRE(path && link(input, path) == 0);
    const surfsim_status status = resume(&job);
    unlink(path);
    free(path);
    return status;
}

const fuzz_target fuzz_journal = {
    .run = run, .fixtures = FUZZ_SAVED_FOLDER "hazard.bin", .most_bytes = 1 << 13};
