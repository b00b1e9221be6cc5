/* Runs to a goal: batches of steps, and the checks between intervals. */
#include "core/params.h"
#include "tectonics/state.h"

#include <math.h>

static surfsim_status begin_interval(surfsim_tectonics *tectonics)
{
    const ss_tectonic_setting *setting = &tectonics->setting;
    ss_tectonic_clock *clock = &tectonics->host.clock;
    SS_TRY(ss_update_surface_markers(tectonics));
    if (setting->model.moves_mesh)
        SS_TRY(setting->remeshing.method == SURFSIM_REMESHER_NONE ? ss_stop_if_flat(tectonics)
                                                                  : ss_remesh_if_needed(tectonics));
    if (setting->model.keeps_means) {
        const ss_buffer *means = &tectonics->engine.buffers[BUFFER_MEANS];
        SS_TRY(ss_buffer_fill(tectonics->ctx, means, 0, means->bytes, 0));
        clock->means_from_s = clock->time_s;
        tectonics->has_backup = false;
    }
    clock->checked_steps = clock->steps;
    return SURFSIM_OK;
}

static bool has_reached(const surfsim_tectonics *tectonics, const surfsim_tectonics_goal *goal)
{
    const ss_tectonic_clock *clock = &tectonics->host.clock;
    const bool may_stop =
        !goal->whole_intervals || clock->steps % tectonics->setting.model.check_interval == 0;
    return clock->steps >= goal->time_steps || (clock->time_s >= goal->time_s && may_stop);
}

static double fraction_done(const ss_tectonic_clock *start, const ss_tectonic_clock *now,
                            const surfsim_tectonics_goal *goal)
{
    const double by_steps =
        (double)(now->steps - start->steps) / (double)(goal->time_steps - start->steps);
    return fmin(1, fmax(by_steps, (now->time_s - start->time_s) / (goal->time_s - start->time_s)));
}

static surfsim_status run_to(surfsim_tectonics *tectonics, const surfsim_tectonics_goal *goal)
{
    const ss_tectonic_clock *clock = &tectonics->host.clock, start = *clock;
    const uint64_t interval = tectonics->setting.model.check_interval;
    ss_progress_stage(tectonics->ctx, 0, 0);
    SS_TRY(ss_tectonics_settle(tectonics, true));
    while (!has_reached(tectonics, goal)) {
        if (clock->steps % interval == 0 && clock->steps > clock->checked_steps)
            SS_TRY(begin_interval(tectonics));
        if (goal->pauses_at_remesh && clock->remeshes > start.remeshes)
            return SURFSIM_PAUSED;
        const uint64_t interval_end = (clock->steps / interval + 1) * interval;
        SS_TRY(ss_run_batch(tectonics, SS_MIN(interval_end, goal->time_steps),
                            goal->whole_intervals ? INFINITY : goal->time_s));
        /* A remesh or a replay can be cancelled, but does not move the bar. */
        const double done = fraction_done(&start, clock, goal);
        ss_progress_stage(tectonics->ctx, done, done);
        SS_TRY(ss_progress(tectonics->ctx, 0));
    }
    return SURFSIM_OK;
}

surfsim_status surfsim_tectonics_advance_to(surfsim_tectonics *tectonics,
                                            const surfsim_tectonics_goal *goal)
{
    if (!tectonics)
        return SURFSIM_ERR_ARGUMENT;
    surfsim_context *ctx = tectonics->ctx;
    surfsim_tectonics_goal wanted;
    surfsim_tectonics_goal_init(&wanted, sizeof wanted);
    SS_TRY(ss_params_read(ctx, &wanted, sizeof wanted, goal));
    if (!(wanted.time_s >= 0))
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "the goal's time is %g s; it must be 0 or more",
                       wanted.time_s);
    if (isinf(wanted.time_s) && wanted.time_steps == UINT64_MAX)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "the goal needs a time or a number of steps");
    SS_TRY(ss_loans_require_none(ctx, &tectonics->loans, "model"));

    const surfsim_status status = run_to(tectonics, &wanted);
    ss_progress_stage(ctx, 0, 1);
    return status;
}

surfsim_status surfsim_tectonics_advance(surfsim_tectonics *tectonics, double time_s)
{
    surfsim_tectonics_goal goal;
    surfsim_tectonics_goal_init(&goal, sizeof goal);
    goal.time_s = time_s;
    return surfsim_tectonics_advance_to(tectonics, &goal);
}
