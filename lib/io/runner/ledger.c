#include "io/runner/ledger.h"

#include <stdlib.h>
#include <string.h>

/* The entry that stands for many records: a flag for each job, and then the totals. */
#define TOTALS (UINT64_MAX - 1)

enum {
    SPARE_JOURNAL_BYTES = 8 << 20
};

surfsim_status ssio_ledger_open(ssio_ledger *ledger, ssio_job *job, const ssio_jobs *jobs)
{
    ledger->job = job;
    ledger->jobs = jobs;
    SS_TRY(ssio_job_make_folder(job));
    return ssio_journal_open(job->ctx, job->folder, jobs->fingerprint, job->resume,
                             &ledger->journal);
}

static void forget_round(ssio_ledger *ledger)
{
    free(ledger->is_done);
    ssio_messages_free(ledger->to_share);
    ledger->is_done = NULL;
    ledger->to_share = NULL;
    ledger->offered = ledger->done = 0;
}

void ssio_ledger_release(ssio_ledger *ledger)
{
    forget_round(ledger);
    ssio_journal_close(ledger->journal);
}

static surfsim_status gather(ssio_ledger *ledger, const ssio_journal_entry *record)
{
    const ssio_jobs *jobs = ledger->jobs;
    const uint64_t place = record->number - ledger->first;
    if (place >= ledger->count || ledger->is_done[place])
        return ssio_fail(ledger->job->ctx, SURFSIM_ERR_ARGUMENT,
                         "number %.0f of the %s has come twice, or out of turn",
                         (double)record->number + 1, jobs->noun);
    SS_TRY(jobs->gather(jobs->user, record->number, record->data, record->bytes));
    ledger->is_done[place] = true;
    ledger->done++;
    if (!jobs->shares_records || ledger->job->cluster.rank_count <= 1)
        return SURFSIM_OK;
    const ssio_message_head head = {SSIO_MESSAGE_RECORD, .number = record->number};
    ssio_message *copy = ssio_message_create(ledger->job->ctx, head, record->data, record->bytes);
    if (!copy)
        return SURFSIM_ERR_MEMORY;
    copy->next = ledger->to_share;
    ledger->to_share = copy;
    return SURFSIM_OK;
}

static surfsim_status restore_totals(ssio_ledger *ledger, const ssio_journal_entry *entry)
{
    const ssio_jobs *jobs = ledger->jobs;
    if (!jobs->totals || entry->bytes != ledger->count + jobs->totals_bytes)
        return ssio_fail(ledger->job->ctx, SURFSIM_ERR_ARGUMENT,
                         "the totals in %s/" SSIO_JOURNAL_NAME " are not those of these %s",
                         ledger->job->folder, jobs->noun);
    memcpy(jobs->totals, (const char *)entry->data + ledger->count, jobs->totals_bytes);
    ledger->done = 0;
    for (uint64_t i = 0; i < ledger->count; i++) {
        ledger->is_done[i] = ((const char *)entry->data)[i] != 0;
        ledger->done += ledger->is_done[i];
    }
    return SURFSIM_OK;
}

surfsim_status ssio_ledger_begin_round(ssio_ledger *ledger, uint64_t count)
{
    forget_round(ledger);
    ledger->first += ledger->count;
    ledger->count = count;
    SS_TRY(SSIO_ALLOC(ledger->job->ctx, ledger->is_done, count));
    /* A round ends before the next begins, so its records lie together. */
    for (const ssio_journal_entry *entry;; ssio_journal_skip(ledger->journal)) {
        SS_TRY(ssio_journal_peek(ledger->journal, &entry));
        if (!entry || (ledger->done == count && entry->number != TOTALS))
            break;
        SS_TRY(entry->number == TOTALS ? restore_totals(ledger, entry) : gather(ledger, entry));
    }
    ledger->resumed += ledger->done;
    return SURFSIM_OK;
}

uint64_t ssio_ledger_next(ssio_ledger *ledger)
{
    while (ledger->offered < ledger->count && ledger->is_done[ledger->offered])
        ledger->offered++;
    return ledger->offered < ledger->count ? ledger->first + ledger->offered++ : SSIO_NO_JOB;
}

surfsim_status ssio_ledger_enter(ssio_ledger *ledger, const ssio_journal_entry *record)
{
    const ssio_jobs *jobs = ledger->jobs;
    SS_TRY(gather(ledger, record));
    if (jobs->is_provisional && jobs->is_provisional(record->data))
        return SURFSIM_OK;
    SS_TRY(ssio_journal_append(ledger->journal, record));
    /* At twice their size, copies of the totals at most double what is written. */
    const uint64_t longest = 2 * (ledger->count + jobs->totals_bytes) + SPARE_JOURNAL_BYTES;
    if (!jobs->totals || ssio_journal_bytes(ledger->journal) <= longest)
        return SURFSIM_OK;
    const ssio_journal_entry flags = {TOTALS, ledger->is_done, ledger->count};
    return ssio_journal_replace(ledger->journal, &flags, jobs->totals, jobs->totals_bytes);
}
