/* Runs the eruptions of a hazard map as the runner's jobs. */
#include "io/hazard/results.h"
#include "io/runner/runner.h"

#include <stdlib.h>

/* One worker's batch. */
typedef struct shift {
    ssio_worker *worker;
    const ssio_hazard_plan *plan;
    surfsim_vent vent;
    surfsim_status status; /* of `finish_eruption`, which can only cancel */
} shift;

static bool start_eruption(void *user, surfsim_eruption *next)
{
    shift *work = user;
    if (!ssio_worker_next(work->worker, &next->tag))
        return false;
    const ssio_hazard_vent *vent = ssio_hazard_vent_of(work->plan, next->tag);
    const ssio_lava_rates *rates = &ssio_hazard_class_of(work->plan, next->tag)->rates;
    work->vent = (surfsim_vent){vent->xy_m, vent->point_count, rates->times_s,
                                rates->rates_m3_per_s, rates->count};
    next->vents = &work->vent;
    next->vent_count = 1;
    next->time_s = work->plan->end_s;
    return true;
}

static bool finish_eruption(void *user, const surfsim_footprint *footprint)
{
    shift *work = user;
    size_t bytes;
    void *record = ssio_hazard_pack(ssio_worker_context(work->worker), footprint,
                                    work->plan->setting.model.time_step_s, &bytes);
    work->status = record ? ssio_worker_finish(work->worker, footprint->tag, record, bytes)
                          : SURFSIM_ERR_MEMORY;
    free(record);
    return work->status == SURFSIM_OK;
}

static surfsim_status run_eruptions(ssio_worker *worker, const void *user)
{
    const ssio_hazard_tally *tally = user;
    surfsim_context *ctx = ssio_worker_context(worker);
    shift work = {.worker = worker, .plan = tally->plan};
    surfsim_lava_batch_params params;
    surfsim_lava_batch_params_init(&params, sizeof params);
    params.next = start_eruption;
    params.done = finish_eruption;
    params.user = &work;
    params.batch = (uint32_t)work.plan->batch;
    params.expected_count = ssio_worker_share(worker);
    surfsim_lava *lava = NULL;
    surfsim_status status = ssio_lava_create(ctx, &work.plan->setting, NULL, &lava);
    if (status == SURFSIM_OK)
        status = surfsim_lava_batch(lava, &params);
    surfsim_lava_destroy(lava);
    return work.status == SURFSIM_OK
               ? status
               : ssio_fail(ctx, work.status, "out of memory for the record of an eruption");
}

static surfsim_status gather_eruption(void *user, uint64_t index, const void *record, size_t bytes)
{
    return ssio_hazard_tally_add(user, index, record, bytes);
}

static surfsim_status make_map(ssio_job *job, ssio_runner *runner, const ssio_hazard_tally *tally)
{
    const size_t count = ssio_hazard_eruption_count(tally->plan);
    SS_TRY(ssio_job_stage(job, "%zu eruption%s", count, count == 1 ? "" : "s"));
    SS_TRY(ssio_runner_run(runner, count));
    return ssio_job_is_first_rank(job) ? ssio_hazard_write_results(job, tally) : SURFSIM_OK;
}

static surfsim_status run_plan(ssio_job *job, const void *content)
{
    const ssio_hazard_plan *plan = content;
    ssio_hazard_tally tally = {.plan = plan};
    if (ssio_job_is_first_rank(job))
        SS_TRY(ssio_hazard_tally_create(job->ctx, plan, &tally));
    const ssio_jobs jobs = {.noun = "eruptions",
                            .fingerprint = plan->fingerprint,
                            .work = run_eruptions,
                            .gather = gather_eruption,
                            .user = &tally,
                            .totals = tally.outcomes,
                            .totals_bytes = tally.block_bytes};
    ssio_runner *runner;
    surfsim_status status = ssio_runner_open(job, &jobs, &runner);
    if (status == SURFSIM_OK)
        status = make_map(job, runner, &tally);
    status = ssio_runner_close(runner, status);
    free(tally.outcomes);
    return status;
}

const ssio_model ssio_hazard_model = {"lava_hazard", ssio_hazard_plan_read, run_plan,
                                      ssio_hazard_plan_destroy, .uses_runner = true};
