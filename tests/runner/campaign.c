#include "campaign.h"

#include "io/runner/ranks.h"
#include "support/support.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

static void nap(void)
{
    nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
}

static surfsim_status do_job(ssio_worker *worker, campaign *work, uint64_t index)
{
    surfsim_context *own = ssio_worker_context(worker);
    const surfsim_context_params *params = ssio_worker_context_params(worker);
    if (work->mishap == FAILS_IN_A_JOB && work->worked == work->mishap_after)
        return ssio_fail(own, SURFSIM_ERR_DEVICE, "the planted failure");
    if (work->mishap == IS_CANCELLED || work->mishap == WAITS_TO_BE_STOPPED) {
        while (params->progress(params->user, 0))
            nap();
        return SURFSIM_CANCELLED;
    }
    ssio_warn(own, "every job gives this warning");
    unsigned char *record;
    SS_TRY(SSIO_ALLOC(own, record, work->record_bytes));
    memset(record, (int)(index % 251), work->record_bytes);
    const surfsim_status status = ssio_worker_finish(worker, index, record, work->record_bytes);
    free(record);
    work->worked++;
    return status;
}

static surfsim_status do_jobs(ssio_worker *worker, const void *user)
{
    for (uint64_t index; ssio_worker_next(worker, &index);)
        SS_TRY(do_job(worker, (campaign *)user, index));
    return SURFSIM_OK;
}

static surfsim_status gather(void *user, uint64_t index, const void *record, size_t bytes)
{
    campaign *work = user;
    bool is_sound = bytes == work->record_bytes;
    for (size_t i = 0; i < bytes; i++)
        is_sound &= ((const unsigned char *)record)[i] == index % 251;
    work->totals.times_gathered[index] += is_sound ? 1 : 100;
    return SURFSIM_OK;
}

static size_t rounds_of(const campaign *work)
{
    return work->rounds ? work->rounds : 1;
}

static surfsim_status fail_if(const ssio_job *job, const campaign *work, mishap now)
{
    return work->mishap == now ? ssio_fail(job->ctx, SURFSIM_ERR_DEVICE, "the planted failure")
                               : SURFSIM_OK;
}

static surfsim_status run_rounds(ssio_job *job, campaign *work, ssio_runner **runner)
{
    const ssio_jobs jobs = {"jobs",
                            work->fingerprint,
                            do_jobs,
                            gather,
                            work,
                            work->shares_records,
                            work->has_totals ? &work->totals : NULL,
                            sizeof work->totals,
                            work->workers,
                            NULL};
    SS_TRY(fail_if(job, work, FAILS_AT_ONCE));
    SS_TRY(ssio_runner_open(job, &jobs, runner));
    for (size_t round = 0; round < rounds_of(work); round++) {
        if (round > 0)
            SS_TRY(fail_if(job, work, FAILS_BETWEEN_ROUNDS));
        SS_TRY(ssio_runner_run(*runner, work->jobs_per_round));
    }
    return fail_if(job, work, FAILS_AT_THE_END);
}

static bool goes_on(void *user, double fraction)
{
    (void)fraction;
    return ((const campaign *)user)->mishap != IS_CANCELLED;
}

static void count_warning(void *user, const char *text)
{
    (void)text;
    ((campaign *)user)->warnings++;
}

void run_campaign(campaign *work)
{
    ssio_job job = {.folder = work->folder,
                    .host = {sizeof job.host, NULL, goes_on, count_warning, work},
                    .names_device = true,
                    .resume = work->resume,
                    .cluster = work->cluster};
    ssio_runner *runner = NULL;
    work->status = surfsim_context_create(&job.host, &job.ctx);
    if (work->status == SURFSIM_OK)
        work->status = run_rounds(&job, work, &runner);
    work->status = ssio_ranks_agree(&job, ssio_runner_close(runner, work->status), 0);
    ssio_format(work->message, sizeof work->message, "%s", surfsim_context_message(job.ctx));
    surfsim_context_destroy(job.ctx);
    free(job.results.text);
}

bool has_gathered_all_once(const campaign *work)
{
    for (size_t i = 0; i < MOST_JOBS; i++)
        if (work->totals.times_gathered[i] != (i < work->jobs_per_round * rounds_of(work)))
            return false;
    return true;
}

/* What each rank is sending to each other; `data` is NULL once it is received. */
static struct {
    _Atomic(const void *) data;
    size_t bytes;
} offers[RANKS][RANKS];

static int32_t rank_of(const void *user)
{
    return ((const campaign *)user)->cluster.rank;
}

static bool send_offer(void *user, int32_t to, const void *data, size_t bytes)
{
    offers[rank_of(user)][to].bytes = bytes;
    offers[rank_of(user)][to].data = data;
    while (offers[rank_of(user)][to].data)
        nap();
    return true;
}

static bool find_offer(void *user, int32_t *from, size_t *bytes)
{
    for (*from = 0; *from < RANKS; ++*from) {
        if (offers[*from][rank_of(user)].data) {
            *bytes = offers[*from][rank_of(user)].bytes;
            return true;
        }
    }
    return false;
}

static bool take_offer(void *user, int32_t from, void *data, size_t bytes)
{
    memcpy(data, offers[from][rank_of(user)].data, bytes);
    offers[from][rank_of(user)].data = NULL;
    return true;
}

static void *run_rank(void *user)
{
    run_campaign(user);
    return NULL;
}

void run_on_ranks(campaign ranks[RANKS])
{
    pthread_t threads[RANKS];
    for (int32_t rank = 0; rank < RANKS; rank++) {
        ranks[rank].cluster = (surfsim_cluster){rank,       RANKS,      rank,       RANKS,
                                                send_offer, find_offer, take_offer, &ranks[rank]};
        assert_int_equal(pthread_create(&threads[rank], NULL, run_rank, &ranks[rank]), 0);
    }
    for (int32_t rank = 0; rank < RANKS; rank++)
        pthread_join(threads[rank], NULL);
}
