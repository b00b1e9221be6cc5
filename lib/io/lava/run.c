/* Runs a lava plan, stopping wherever the ground changes or a snapshot or a pass is due. */
#include "io/fit/model.h"
#include "io/lava/keys.h"
#include "io/lava/results.h"

#include <math.h>
#include <stdlib.h>

enum {
    MAX_SNAPSHOTS = 1000
};

static surfsim_status create(ssio_lava_run *run)
{
    const ssio_lava_plan *plan = run->plan;
    surfsim_context *ctx = run->job->ctx;
    SS_TRY(ssio_lava_create(ctx, &plan->setting, &plan->initial, &run->lava));
    for (size_t i = 0; i < plan->vent_count; i++)
        SS_TRY(ssio_lava_blame(ctx, plan->vent_nodes[i],
                               surfsim_lava_add_vent(run->lava, &plan->vents[i])));
    return SURFSIM_OK;
}

static surfsim_status start(ssio_lava_run *run)
{
    run->info.size = sizeof run->info;
    if (!run->lava)
        SS_TRY(create(run));
    return ssio_passes_open(run->job, &run->plan->passes, surfsim_lava_fields(run->lava),
                            &run->passes);
}

/* INFINITY if there is none. */
static double next_change_s(const ssio_lava_plan *plan, double after_s)
{
    double next_s = INFINITY;
    for (size_t i = 0; i < plan->new_terrain_count; i++)
        if (plan->new_terrains[i].start_s > after_s)
            next_s = fmin(next_s, plan->new_terrains[i].start_s);
    for (size_t i = 0; i < plan->setting.barrier_count; i++)
        if (plan->setting.barriers[i].start_s > after_s)
            next_s = fmin(next_s, plan->setting.barriers[i].start_s);
    return next_s;
}

/* A new terrain takes the barriers away, so those that stood are built on it again. */
static surfsim_status change_ground(ssio_lava_run *run, double now_s)
{
    const ssio_lava_plan *plan = run->plan;
    surfsim_context *ctx = run->job->ctx;
    const ssio_lava_new_terrain *ground = ssio_lava_terrain_at(plan, now_s);
    run->changed_s = now_s;
    const bool is_new = ground && ground->start_s == now_s;
    if (is_new)
        SS_TRY(ssio_lava_blame(ctx, ground->node,
                               surfsim_lava_set_terrain(run->lava, &ground->terrain.grid)));
    for (size_t i = 0; i < plan->setting.barrier_count; i++) {
        const ssio_lava_barrier *next = &plan->setting.barriers[i];
        if (next->start_s == now_s || (is_new && next->start_s < now_s))
            SS_TRY(ssio_lava_blame(ctx, next->node,
                                   surfsim_lava_add_barrier(run->lava, &next->shape)));
    }
    return SURFSIM_OK;
}

static double next_snapshot_s(const ssio_lava_run *run)
{
    return run->wants_snapshots && run->snapshot_count < MAX_SNAPSHOTS
               ? (double)(run->snapshot_count + 1) * run->plan->snapshot_every_s
               : INFINITY;
}

static surfsim_status take_snapshot(ssio_lava_run *run)
{
    ssio_job_stop_clock(run->job);
    SS_TRY(ssio_lava_write_snapshot(run, run->snapshot_count + 1));
    if (++run->snapshot_count == MAX_SNAPSHOTS)
        ssio_warn(run->job->ctx, "no more than %d snapshots are taken; give a longer interval",
                  MAX_SNAPSHOTS);
    ssio_job_start_clock(run->job);
    return SURFSIM_OK;
}

static double next_stop_s(const ssio_lava_run *run)
{
    const double change_s = next_change_s(run->plan, run->changed_s);
    return fmin(run->plan->end_s, fmin(next_snapshot_s(run), change_s));
}

static double next_pass_s(const ssio_lava_run *run)
{
    const ssio_moment next = ssio_passes_next(&run->passes, SSIO_WHOLE_RUN);
    const double step_s = run->plan->setting.model.time_step_s;
    return fmin(next.time_s, next.steps < UINT64_MAX ? (double)next.steps * step_s : INFINITY);
}

/* Whether only the simulator can say that the run is over by then. */
static bool may_have_finished(const ssio_lava_plan *plan, double time_s)
{
    const surfsim_lava_model *model = &plan->setting.model;
    for (size_t i = 0; i < plan->vent_count; i++)
        if (plan->vents[i].times_s[plan->vents[i].time_count - 1] >
            time_s + model->clock_offset_s + model->time_step_s)
            return false;
    return isinf(plan->end_s);
}

/* Goes to the next pass or stop, unless a checkpoint comes first. Describing the flow brings it to
 * the host, so that is left for when it must be. */
static surfsim_status advance(ssio_lava_run *run)
{
    const double stop_s = next_stop_s(run), goal_s = fmin(next_pass_s(run), stop_s);
    ssio_checkpoint_arm(run->job);
    const surfsim_status status = surfsim_lava_advance(run->lava, goal_s);
    if (status == SURFSIM_OK) {
        run->is_described = goal_s == stop_s || may_have_finished(run->plan, goal_s);
        if (run->is_described)
            SS_TRY(surfsim_lava_describe(run->lava, &run->info));
        run->now_s = goal_s;
        run->phase = SSIO_LAVA_RUNS_PASSES;
    }
    return ssio_checkpoint_poll(run->job, status);
}

static bool has_frozen(const ssio_lava_run *run)
{
    return run->info.finished && run->info.liquid_m3 == 0;
}

static surfsim_status run_passes(ssio_lava_run *run)
{
    const double now_s = run->now_s, step_s = run->plan->setting.model.time_step_s;
    const double steps = round(now_s / step_s);
    if (now_s >= next_pass_s(run) && !isinf(now_s))
        SS_TRY(ssio_passes_run_due(&run->passes, SSIO_WHOLE_RUN,
                                   (ssio_moment){(uint64_t)steps, steps * step_s}, now_s));
    const bool stops = now_s == next_stop_s(run) || (run->is_described && has_frozen(run));
    run->phase = stops ? SSIO_LAVA_HAS_STOPPED : SSIO_LAVA_FLOWS;
    return SURFSIM_OK;
}

static surfsim_status leave_stop(ssio_lava_run *run)
{
    const double now_s = run->now_s, end_s = run->plan->end_s;
    if (now_s == next_snapshot_s(run) && !isinf(now_s))
        SS_TRY(take_snapshot(run));
    if (now_s == end_s || (isinf(end_s) && has_frozen(run))) {
        run->phase = SSIO_LAVA_HAS_ENDED;
        return SURFSIM_OK;
    }
    if (isinf(end_s) && run->info.finished)
        run->wants_snapshots = false; /* only a change of the ground can move this liquid again */
    run->phase = SSIO_LAVA_FLOWS;
    run->job->holds_cancellation = true;
    const surfsim_status status = change_ground(run, now_s);
    run->job->holds_cancellation = false;
    return status;
}

static surfsim_status flow(ssio_lava_run *run)
{
    ssio_job_start_clock(run->job);
    while (run->phase != SSIO_LAVA_HAS_ENDED)
        SS_TRY(run->phase == SSIO_LAVA_FLOWS         ? advance(run)
               : run->phase == SSIO_LAVA_RUNS_PASSES ? run_passes(run)
                                                     : leave_stop(run));
    SS_TRY(ssio_passes_run_last(&run->passes, SSIO_WHOLE_RUN,
                                (ssio_moment){run->info.time_steps, run->info.time_s}));
    ssio_job_stop_clock(run->job);
    return SURFSIM_OK;
}

surfsim_status ssio_lava_simulate(ssio_job *job, const ssio_lava_plan *plan, surfsim_lava **out,
                                  surfsim_lava_info *info)
{
    ssio_lava_run run = {.job = job, .plan = plan};
    surfsim_status status = start(&run);
    if (status == SURFSIM_OK)
        status = flow(&run);
    *out = run.lava;
    *info = run.info;
    return ssio_passes_close(&run.passes, status);
}

static void warn_of_late_events(const ssio_lava_run *run)
{
    const ssio_lava_plan *plan = run->plan;
    const ssio_node *late = NULL;
    for (size_t i = 0; !late && i < plan->vent_count; i++)
        late = plan->vents[i].times_s[0] >= plan->end_s ? plan->vent_nodes[i] : NULL;
    const ssio_lava_barrier *barriers = plan->setting.barriers;
    for (size_t i = 0; !late && i < plan->setting.barrier_count; i++)
        late = barriers[i].start_s > run->changed_s ? barriers[i].node : NULL;
    for (size_t i = 0; !late && i < plan->new_terrain_count; i++)
        late = plan->new_terrains[i].start_s > run->changed_s ? plan->new_terrains[i].node : NULL;
    if (late)
        ssio_lava_warn(run->job, late, "this starts after the run has ended, and has no effect");
}

static surfsim_status run_and_write(ssio_lava_run *run)
{
    ssio_job *job = run->job;
    surfsim_checkpoint state = {0};
    SS_TRY(ssio_checkpoint_open(job, &ssio_lava_checkpoint, run, &state));
    run->lava = state.lava;
    run->wants_snapshots = run->plan->snapshot_every_s > 0;
    SS_TRY(start(run));
    SS_TRY(ssio_checkpoint_begin(job, (surfsim_checkpoint){.lava = run->lava}, &run->passes));
    SS_TRY(ssio_job_stage(job, "flowing"));
    SS_TRY(flow(run));
    SS_TRY(ssio_checkpoint_end(job));
    if (run->plan->snapshot_every_s > 0) {
        ssio_json_open(&job->results, "snapshots", '[');
        ssio_json_splice(&job->results, &run->snapshots);
        ssio_json_close(&job->results, ']');
    }
    warn_of_late_events(run);
    job->steps = run->info.time_steps;
    SS_TRY(ssio_job_stage(job, "writing"));
    return ssio_lava_write_results(run);
}

static surfsim_status run_plan(ssio_job *job, const void *plan)
{
    ssio_lava_run run = {.job = job, .plan = plan, .passes.leaves_results = true};
    surfsim_status status = ssio_checkpoint_close(job, run_and_write(&run));
    status = ssio_passes_close(&run.passes, status);
    free(run.snapshots.text);
    surfsim_lava_destroy(run.lava);
    return status;
}

const ssio_model ssio_lava_model = {.name = "lava",
                                    .read = ssio_lava_plan_read,
                                    .run = run_plan,
                                    .uses_one_core = true,
                                    .destroy = ssio_lava_plan_destroy,
                                    .fit = &ssio_lava_fit};
