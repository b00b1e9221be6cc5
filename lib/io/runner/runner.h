/* Runs numbered jobs on every device of the machine and every rank of a cluster, and keeps what
 * each gives, a record of bytes, in a journal from which a killed run resumes.
 *
 *     ssio_runner *runner;
 *     status = ssio_runner_open(job, &jobs, &runner);
 *     if (status == SURFSIM_OK)
 *         status = ssio_runner_run(runner, count);      as often as need be
 *     if (status == SURFSIM_OK && ssio_job_is_first_rank(job))
 *         status = write_results(job);
 *     return ssio_runner_close(runner, status);
 *
 * Every rank makes the same calls, and a failure on one becomes that of all. Only rank 0 touches
 * the folder: records are the one way to get anything there. */
#ifndef SSIO_RUNNER_RUNNER_H
#define SSIO_RUNNER_RUNNER_H

#include "io/recipe/model.h"
#include "io/runner/fingerprint.h"

#define SSIO_JOURNAL_NAME "journal.bin"

typedef struct ssio_runner ssio_runner;
/* A thread and a context on one device. */
typedef struct ssio_worker ssio_worker;

/* Takes jobs from ssio_worker_next until there are none, and finishes each, in any order. It runs
 * beside other workers, so it only reads `user`, and reports through the worker's context. */
typedef surfsim_status ssio_work_fn(ssio_worker *worker, const void *user);
/* Gets each job's record once, from a worker or from the journal, in any order, on the caller's
 * thread. `record` may be unaligned. */
typedef surfsim_status ssio_gather_fn(void *user, uint64_t index, const void *record, size_t bytes);

typedef struct ssio_jobs {
    const char *noun;     /* for messages: "eruptions" */
    uint64_t fingerprint; /* of all that decides the records; ranks and journal must agree on it */
    ssio_work_fn *work;
    ssio_gather_fn *gather;
    void *user;
    /* Every rank gathers every record, so that all can plan the next round alike. Otherwise rank 0
     * alone does. */
    bool shares_records;
    /* Optional, for one round of records that are not shared: memory with no pointers in it that
     * holds all that `gather` has made of them. A long journal is replaced by a copy of it. */
    void *totals;
    size_t totals_bytes;
    /* For work that keeps just one core busy: a CPU gets a worker for each core, up to this many.
     * With 0, and on a GPU, a device has one worker. */
    size_t most_cpu_workers;
    /* Optional: true of a record that is gathered but kept out of the journal, so that a resumed
     * run does its job again. Not for use with `totals` or with several rounds. */
    bool (*is_provisional)(const void *record);
} ssio_jobs;

/* Prepares the folder and the journal. `*out` is to be closed even if this fails. */
surfsim_status ssio_runner_open(ssio_job *job, const ssio_jobs *jobs, ssio_runner **out);

/* A round: runs the next `count` jobs, lowest first, unless the journal has them. Numbers start at
 * 0 and go on from round to round. Reports progress and runs the job's stopwatch. */
surfsim_status ssio_runner_run(ssio_runner *runner, uint64_t count);

/* Yields `status`. If that is SURFSIM_OK, the journal is marked as finished, so that a new run may
 * replace it, and the summary gets the member "jobs". */
surfsim_status ssio_runner_close(ssio_runner *runner, surfsim_status status);

/* False if the round has no more jobs, or the run is stopping. */
bool ssio_worker_next(ssio_worker *worker, uint64_t *index);
/* An even share of the round's jobs. A worker that takes no more at once leaves none idle. */
uint64_t ssio_worker_share(const ssio_worker *worker);
/* Copies the record. */
surfsim_status ssio_worker_finish(ssio_worker *worker, uint64_t index, const void *record,
                                  size_t bytes);

/* It lasts from round to round. Its progress callback cancels when the run is stopping, and its
 * warnings reach the summary, each text once. */
surfsim_context *ssio_worker_context(const ssio_worker *worker);
/* Makes more such contexts, as for surfsim_recipe_load. */
const surfsim_context_params *ssio_worker_context_params(const ssio_worker *worker);
/* Has the summary count one of those too, for its kernels' compilation and its memory. */
void ssio_worker_count_context(ssio_worker *worker, const surfsim_context *other);

#endif
