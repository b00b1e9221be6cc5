/* Runs to a goal: batches of steps, the checks between intervals, and the way back from a failure.
 */
#include "tectonics/state.h"

#include <inttypes.h>
#include <math.h>

enum {
    BATCH_ELEMENT_STEPS = 4000000, /* a fifth of a second on one core */
    MIN_BATCH_STEPS = 2,
    MAX_BATCH_STEPS = 200,
    BACKUP_STEPS = 400 /* a backup costs about half a step */
};

static surfsim_status exchange_backup(surfsim_tectonics *tectonics, bool restores)
{
    ss_engine *engine = &tectonics->engine;
    ss_buffer *backup = &engine->buffers[BUFFER_BACKUP];
    const struct {
        int which;
        size_t bytes;
    } parts[] = {{BUFFER_NODES, CHANGING_NODE_VALUES * sizeof(double) * engine->slot_count},
                 {BUFFER_ELEMENTS, CHANGING_ELEMENT_VALUES * sizeof(double) * engine->padded_count},
                 {BUFFER_MEANS, engine->buffers[BUFFER_MEANS].bytes}};
    SS_TRY(ss_buffer_grow(engine->ctx, backup, parts[0].bytes + parts[1].bytes + parts[2].bytes));
    size_t offset = 0;
    for (size_t part = 0; part < SS_COUNT(parts); offset += parts[part++].bytes) {
        const ss_buffer *live = &engine->buffers[parts[part].which];
        SS_TRY(restores ? ss_buffer_copy(engine->ctx, backup, offset, parts[part].bytes, live, 0)
                        : ss_buffer_copy(engine->ctx, live, 0, parts[part].bytes, backup, offset));
    }
    return SURFSIM_OK;
}

/* Steps repeat to the bit, so the backup leads to the step before the failure. */
static surfsim_status go_back(surfsim_tectonics *tectonics, uint64_t failure)
{
    const ss_engine *engine = &tectonics->engine;
    ss_tectonic_clock *clock = &tectonics->host.clock;
    const uint64_t step = failure >> FAILURE_SHIFT, checked_steps = clock->checked_steps;
    const uint32_t element = ss_engine_culprit(engine, failure);
    SS_TRY(exchange_backup(tectonics, true));
    *clock = tectonics->backup_clock;
    clock->checked_steps = checked_steps;
    SS_TRY(ss_engine_prime(engine, clock, &failure));
    SS_TRY(ss_engine_run(engine, step - 1, INFINITY, clock, &failure));

    ss_snapshot at_home = tectonics->host;
    at_home.position_m = at_home.home_m;
    double centre_m[3];
    ss_element_centre(&at_home, element, centre_m);
    return ss_fail(tectonics->ctx, SURFSIM_ERR_DIVERGED,
                   "the run diverged in step %" PRIu64 ", after %.6g years: element %u (counting "
                   "from 0), made at (%.6g, %.6g, %.6g) m, turned inside out or lost its finite "
                   "values. The state is that of the step before. Try a shorter time step, more "
                   "inertial scaling or earlier remeshing",
                   step, clock->time_s / SURFSIM_YEAR_S, element, centre_m[0], centre_m[1],
                   centre_m[2]);
}

static surfsim_status run_batch(surfsim_tectonics *tectonics, const surfsim_tectonics_goal *goal)
{
    ss_tectonic_clock *clock = &tectonics->host.clock;
    if (!tectonics->has_backup || clock->steps - tectonics->backup_clock.steps >= BACKUP_STEPS) {
        tectonics->has_backup = false;
        SS_TRY(exchange_backup(tectonics, false));
        tectonics->backup_clock = *clock;
        tectonics->has_backup = true;
    }
    const uint64_t interval = tectonics->setting.model.check_interval;
    const double goal_s = goal->whole_intervals ? INFINITY : goal->time_s;
    uint64_t steps = BATCH_ELEMENT_STEPS / tectonics->engine.element_count;
    steps = SS_MIN(SS_MAX(steps, MIN_BATCH_STEPS), MAX_BATCH_STEPS);
    steps = SS_MIN(steps, SS_MIN(interval - clock->steps % interval, goal->steps - clock->steps));
    steps = (uint64_t)fmin((double)steps, (goal_s - clock->time_s) / clock->step_s + 1);
    uint64_t failure;
    SS_TRY(ss_engine_run(&tectonics->engine, clock->steps + steps, goal_s, clock, &failure));
    return failure == NO_FAILURE ? SURFSIM_OK : go_back(tectonics, failure);
}

static surfsim_status begin_interval(surfsim_tectonics *tectonics)
{
    const ss_tectonic_setting *setting = &tectonics->setting;
    ss_tectonic_clock *clock = &tectonics->host.clock;
    SS_TRY(ss_update_surface_markers(tectonics));
    if (setting->remeshing.method != SURFSIM_REMESHER_NONE && setting->model.moves_mesh)
        SS_TRY(ss_remesh_if_needed(tectonics));
    clock->checked_steps = clock->steps;
    if (!setting->model.keeps_means)
        return SURFSIM_OK;
    const ss_buffer *means = &tectonics->engine.buffers[BUFFER_MEANS];
    clock->means_from_s = clock->time_s;
    tectonics->has_backup = false;
    return ss_buffer_fill(tectonics->ctx, means, 0, means->bytes, 0);
}

static bool has_reached(const surfsim_tectonics *tectonics, const surfsim_tectonics_goal *goal)
{
    const ss_tectonic_clock *clock = &tectonics->host.clock;
    const bool may_stop =
        !goal->whole_intervals || clock->steps % tectonics->setting.model.check_interval == 0;
    return clock->steps >= goal->steps || (clock->time_s >= goal->time_s && may_stop);
}

static double fraction_done(const ss_tectonic_clock *start, const ss_tectonic_clock *now,
                            const surfsim_tectonics_goal *goal)
{
    const double by_steps =
        (double)(now->steps - start->steps) / (double)(goal->steps - start->steps);
    return fmin(1, fmax(by_steps, (now->time_s - start->time_s) / (goal->time_s - start->time_s)));
}

surfsim_status surfsim_tectonics_advance(surfsim_tectonics *tectonics,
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
    if (isinf(wanted.time_s) && wanted.steps == UINT64_MAX)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "the goal needs a time or a number of steps");
    SS_TRY(ss_loans_require_none(ctx, &tectonics->loans, "model"));

    const ss_tectonic_clock *clock = &tectonics->host.clock, start = *clock;
    while (!has_reached(tectonics, &wanted)) {
        if (clock->steps % tectonics->setting.model.check_interval == 0 &&
            clock->steps > clock->checked_steps) {
            /* A remesh can be cancelled, but does not move the bar. */
            const double done = fraction_done(&start, clock, &wanted);
            ss_progress_stage(ctx, done, done);
            const surfsim_status status = begin_interval(tectonics);
            ss_progress_stage(ctx, 0, 1);
            SS_TRY(status);
        }
        if (wanted.pauses_at_remesh && clock->remeshes > start.remeshes)
            return SURFSIM_PAUSED;
        SS_TRY(run_batch(tectonics, &wanted));
        SS_TRY(ss_progress(ctx, fraction_done(&start, clock, &wanted)));
    }
    return SURFSIM_OK;
}
