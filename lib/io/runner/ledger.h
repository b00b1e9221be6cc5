/* Rank 0's account of the jobs: which to hand out, which are done, and their journal. */
#ifndef SSIO_RUNNER_LEDGER_H
#define SSIO_RUNNER_LEDGER_H

#include "io/runner/journal.h"
#include "io/runner/ranks.h"
#include "io/runner/runner.h"

/* Starts zeroed. */
typedef struct ssio_ledger {
    ssio_job *job;
    const ssio_jobs *jobs;
    ssio_journal *journal;
    uint64_t resumed; /* in all rounds */
    /* The present round. */
    uint64_t first, count, offered, done;
    unsigned char *is_done;
    ssio_message *to_share;
} ssio_ledger;

surfsim_status ssio_ledger_open(ssio_ledger *ledger, ssio_job *job, const ssio_jobs *jobs);
void ssio_ledger_release(ssio_ledger *ledger);

/* Gathers what the journal has of the next `count` jobs. */
surfsim_status ssio_ledger_begin_round(ssio_ledger *ledger, uint64_t count);
/* A job that is neither done nor handed out, or SSIO_NO_JOB. */
uint64_t ssio_ledger_next(ssio_ledger *ledger);
/* Gathers a worker's record, and writes it down. */
surfsim_status ssio_ledger_enter(ssio_ledger *ledger, const ssio_journal_entry *record);

#endif
