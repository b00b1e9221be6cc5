/* Runs a tectonic plan, stopping wherever a frame or a pass is due. */
#include "io/tectonics/run.h"

#include <math.h>
#include <stdlib.h>

static surfsim_status describe(ssio_tectonics_run *run)
{
    run->info = (surfsim_tectonics_info){.size = sizeof run->info};
    SS_TRY(surfsim_tectonics_describe(run->tectonics, &run->info));
    run->job->steps = run->info.time_steps;
    return SURFSIM_OK;
}

static surfsim_status solve(ssio_tectonics_run *run, ssio_span until, bool pauses_at_remesh)
{
    surfsim_tectonics_goal goal;
    surfsim_tectonics_goal_init(&goal, sizeof goal);
    goal.time_s = until.time_s;
    goal.time_steps = until.steps;
    goal.whole_intervals = run->plan->model.keeps_means;
    goal.pauses_at_remesh = pauses_at_remesh;
    ssio_job_start_clock(run->job);
    ssio_checkpoint_arm(run->job);
    const surfsim_status status = surfsim_tectonics_advance_to(run->tectonics, &goal);
    ssio_job_stop_clock(run->job);
    SS_TRY(describe(run));
    return status;
}

static ssio_moment moment_of(const ssio_tectonics_run *run)
{
    return (ssio_moment){run->info.time_steps, run->info.time_s};
}

/* Goes to the next pass or to `until`, unless a checkpoint comes first. */
static surfsim_status solve_to_stop(ssio_tectonics_run *run, ssio_span until)
{
    const ssio_moment pass = ssio_passes_next(&run->passes, SSIO_WHOLE_RUN);
    const ssio_span stop = {fmin(until.time_s, pass.time_s),
                            until.steps < pass.steps ? until.steps : pass.steps};
    const bool pauses_at_remesh = run->plan->frames_after_remesh && run->frame_count > 0;
    const uint64_t remeshes = run->info.remeshes;
    const surfsim_status status = solve(run, stop, pauses_at_remesh);
    const ssio_moment now = moment_of(run);
    const bool has_paused = pauses_at_remesh && run->info.remeshes > remeshes;
    run->has_stopped = status == SURFSIM_OK || has_paused;
    /* A stop for a pass may lie within the check interval that `until` is to finish. */
    const bool has_arrived =
        now.steps >= until.steps || (now.time_s >= until.time_s && now.steps != pass.steps);
    run->has_frame_due = has_paused || (status == SURFSIM_OK && has_arrived);
    return ssio_checkpoint_poll(run->job, status);
}

static surfsim_status advance(ssio_tectonics_run *run, ssio_span until)
{
    do {
        while (!run->has_stopped)
            SS_TRY(solve_to_stop(run, until));
        const ssio_moment now = moment_of(run);
        SS_TRY(ssio_passes_run_due(&run->passes, SSIO_WHOLE_RUN, now, now.time_s));
        run->has_stopped = run->has_frame_due;
    } while (!run->has_frame_due);
    return SURFSIM_OK;
}

/* Frames fall on multiples of the interval, so a resumed run has the same ones. */
static ssio_span next_stop(const ssio_tectonics_plan *plan, const ssio_frame_record *last)
{
    const ssio_span every = plan->between_frames;
    double time_s = (floor(last->time_s / every.time_s) + 1) * every.time_s;
    if (time_s <= last->time_s)
        time_s = fmax(time_s + every.time_s, nextafter(last->time_s, INFINITY));
    const uint64_t steps = (last->steps / every.steps + 1) * every.steps;
    return (ssio_span){fmin(time_s, plan->end.time_s),
                       steps < plan->end.steps ? steps : plan->end.steps};
}

static surfsim_status announce(const ssio_tectonics_run *run)
{
    const ssio_span end = run->plan->end;
    const double years = run->info.time_s / SURFSIM_YEAR_S, end_years = end.time_s / SURFSIM_YEAR_S;
    char of_steps[32] = "", of_years[32] = "";
    if (end.steps != UINT64_MAX)
        ssio_format(of_steps, sizeof of_steps, " of %llu", (unsigned long long)end.steps);
    if (isfinite(end_years))
        ssio_format(of_years, sizeof of_years, " of %.4g", end_years);
    return ssio_job_stage(run->job, "frame %zu, from step %llu%s and year %.4g%s", run->frame_count,
                          (unsigned long long)run->info.time_steps, of_steps, years, of_years);
}

static surfsim_status make_frames(ssio_tectonics_run *run)
{
    const ssio_tectonics_plan *plan = run->plan;
    if (run->frame_count == 0)
        SS_TRY(ssio_add_frame(run));
    for (;;) {
        const ssio_frame_record *last = &run->frames[run->frame_count - 1];
        if (last->steps >= plan->end.steps || last->time_s >= plan->end.time_s)
            return SURFSIM_OK;
        SS_TRY(announce(run));
        SS_TRY(advance(run, next_stop(plan, last)));
        SS_TRY(ssio_add_frame(run));
        run->has_stopped = run->has_frame_due = false;
        const size_t every = (size_t)plan->frames_per_checkpoint;
        if (every > 0 && (run->frame_count - 1) % every == 0)
            SS_TRY(ssio_checkpoint_save(run->job));
    }
}

/* Going on from the checkpoint would only diverge again, so it is removed. */
static surfsim_status keep_last_good_frame(ssio_tectonics_run *run)
{
    ssio_job *job = run->job;
    char cause[SSIO_MESSAGE_BYTES];
    ssio_format(cause, sizeof cause, "%s", surfsim_context_message(job->ctx));
    ssio_checkpoint_discard(job);
    const bool is_new = run->frames[run->frame_count - 1].steps != run->info.time_steps;
    job->holds_cancellation = true;
    if (is_new && ssio_add_frame(run) != SURFSIM_OK)
        ssio_warn(job->ctx, "%s", surfsim_context_message(job->ctx));
    job->holds_cancellation = false;
    return ssio_fail(job->ctx, SURFSIM_ERR_DIVERGED,
                     "%s; the last good state, of step %llu, is %s/" SSIO_FRAME_NAME, cause,
                     (unsigned long long)run->frames[run->frame_count - 1].steps, job->folder,
                     run->frame_count - 1);
}

static surfsim_status run_with_frames(ssio_tectonics_run *run)
{
    SS_TRY(ssio_start_frames(run));
    const surfsim_status status = make_frames(run);
    return status == SURFSIM_ERR_DIVERGED && run->frame_count > 0 ? keep_last_good_frame(run)
                                                                  : status;
}

static surfsim_status start(ssio_tectonics_run *run)
{
    ssio_job *job = run->job;
    surfsim_checkpoint state = {0};
    SS_TRY(ssio_checkpoint_open(job, &ssio_tectonics_checkpoint, run, &state));
    run->tectonics = state.tectonics;
    if (!run->tectonics) {
        SS_TRY(ssio_job_stage(job, "setting up"));
        SS_TRY(ssio_tectonics_create(job->ctx, run->plan, &run->tectonics));
    }
    SS_TRY(describe(run));
    SS_TRY(ssio_passes_open(job, &run->plan->passes, surfsim_tectonics_fields(run->tectonics),
                            &run->passes));
    SS_TRY(ssio_refuse_to_replace_mesh(run));
    return ssio_checkpoint_begin(job, (surfsim_checkpoint){.tectonics = run->tectonics},
                                 &run->passes);
}

static surfsim_status run_and_write(ssio_tectonics_run *run)
{
    ssio_job *job = run->job;
    SS_TRY(start(run));
    SS_TRY(job->wants_figures_only ? advance(run, run->plan->end) : run_with_frames(run));
    /* Before the last passes, which a lengthened run has at its new end. */
    SS_TRY(ssio_checkpoint_end(job));
    SS_TRY(ssio_passes_run_last(&run->passes, SSIO_WHOLE_RUN, moment_of(run)));
    SS_TRY(ssio_job_stage(job, "writing"));
    return ssio_write_tectonic_results(run);
}

static surfsim_status run_plan(ssio_job *job, const void *plan)
{
    ssio_tectonics_run run = {.job = job, .plan = plan, .passes.leaves_results = true};
    surfsim_status status = ssio_checkpoint_close(job, run_and_write(&run));
    status = ssio_passes_close(&run.passes, status);
    surfsim_tectonics_destroy(run.tectonics);
    free(run.frames);
    return status;
}

const ssio_model ssio_tectonics_model = {.name = "tectonics",
                                         .read = ssio_tectonics_plan_read,
                                         .run = run_plan,
                                         .destroy = ssio_tectonics_plan_destroy};
