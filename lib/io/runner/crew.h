/* This process's workers, as the calling thread sees them. */
#ifndef SSIO_RUNNER_CREW_H
#define SSIO_RUNNER_CREW_H

#include "io/runner/ranks.h"
#include "io/runner/runner.h"

typedef struct ssio_crew ssio_crew;

/* `jobs` must outlive the crew. `*out` is to be destroyed even if this fails. */
surfsim_status ssio_crew_create(ssio_job *job, const ssio_jobs *jobs, ssio_crew **out);
void ssio_crew_destroy(ssio_crew *crew);

/* Starts a round of so many jobs, which is to be joined even if this fails. */
surfsim_status ssio_crew_start(ssio_crew *crew, uint64_t job_count);
/* Notes the workers' failures at the meeting, and their counters in the job. */
void ssio_crew_join(ssio_crew *crew, ssio_meeting *meeting);

typedef struct ssio_crew_news {
    ssio_message *messages; /* records and warnings, oldest first; the caller frees them */
    ssio_worker *asker;     /* one that waits for ssio_crew_answer, or NULL */
    bool has_failed, has_ended;
} ssio_crew_news;

/* Waits until there is news, but no longer than `limit_s`. */
ssio_crew_news ssio_crew_wait(ssio_crew *crew, double limit_s);
/* `index` may be SSIO_NO_JOB. */
void ssio_crew_answer(ssio_worker *asker, uint64_t index);
/* Cancels what the workers are doing. */
void ssio_crew_stop(ssio_crew *crew);

/* Adds the list "by_device". */
void ssio_crew_describe(const ssio_crew *crew, ssio_json *json);

#endif
