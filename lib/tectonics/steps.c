/* Batches of steps, and the way back from one that diverges or that the driver breaks off. */
#include "geometry/pace.h"
#include "tectonics/state.h"

#include <inttypes.h>
#include <math.h>

enum {
    /* A CPU has 8 groups to a core, which then works for a twentieth of a second. */
    ELEMENT_STEPS_PER_GROUP = 125000,
    MAX_BATCH_ELEMENT_STEPS = 4000000,
    MAX_BATCH_STEPS = 200,
    BACKUP_STEPS = 400 /* a backup costs about half a step */
};

/* The first touch of its memory takes as long as several steps, so a cancel is let through. */
static surfsim_status make_backup(ss_engine *engine, size_t bytes)
{
    ss_buffer *backup = &engine->buffers[BUFFER_BACKUP];
    SS_TRY(ss_buffer_create(engine->ctx, bytes, backup));
    for (size_t done = 0; done + SS_BYTES_AT_ONCE <= bytes; done += SS_BYTES_AT_ONCE) {
        SS_TRY(ss_buffer_fill(engine->ctx, backup, done, SS_BYTES_AT_ONCE, 0));
        SS_TRY(ss_progress_after(engine->ctx, backup, 0));
    }
    return SURFSIM_OK;
}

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
    if (!backup->memory)
        SS_TRY(make_backup(engine, parts[0].bytes + parts[1].bytes + parts[2].bytes));
    size_t offset = 0;
    for (size_t part = 0; part < SS_COUNT(parts); offset += parts[part++].bytes) {
        const ss_buffer *live = &engine->buffers[parts[part].which];
        SS_TRY(restores ? ss_buffer_copy(engine->ctx, backup, offset, parts[part].bytes, live, 0)
                        : ss_buffer_copy(engine->ctx, live, 0, parts[part].bytes, backup, offset));
    }
    return SURFSIM_OK;
}

static uint64_t batch_steps(const ss_engine *engine)
{
    const uint64_t work = (uint64_t)ELEMENT_STEPS_PER_GROUP * ss_device_of(engine->ctx)->max_groups;
    const uint64_t steps = SS_MIN(work, MAX_BATCH_ELEMENT_STEPS) / engine->element_count;
    return SS_MIN(SS_MAX(steps, 1), MAX_BATCH_STEPS);
}

/* Steps repeat to the bit, so the backup leads to any step since. */
static surfsim_status replay(surfsim_tectonics *tectonics, uint64_t last, bool can_cancel)
{
    const ss_engine *engine = &tectonics->engine;
    ss_tectonic_clock clock = tectonics->backup_clock;
    uint64_t failure;
    SS_TRY(exchange_backup(tectonics, true));
    SS_TRY(ss_engine_prime(engine, &clock, &failure));
    for (uint64_t step = clock.steps; step < last;) {
        if (can_cancel)
            SS_TRY(ss_progress(tectonics->ctx, 0));
        step = SS_MIN(step + batch_steps(engine), last);
        SS_TRY(ss_engine_run(engine, step, INFINITY, &clock, &failure));
    }
    clock.checked_steps = tectonics->host.clock.checked_steps;
    tectonics->host.clock = clock;
    tectonics->is_torn = false;
    return SURFSIM_OK;
}

surfsim_status ss_tectonics_settle(surfsim_tectonics *tectonics, bool can_cancel)
{
    const uint64_t last = tectonics->host.clock.steps;
    return tectonics->is_torn ? replay(tectonics, last, can_cancel) : SURFSIM_OK;
}

surfsim_status ss_report_divergence(surfsim_tectonics *tectonics, uint32_t element,
                                    const char *fate, const char *advice)
{
    const ss_tectonic_clock *clock = &tectonics->host.clock;
    ss_snapshot at_home = tectonics->host;
    at_home.position_m = at_home.home_m;
    double centre_m[3];
    ss_element_centre(&at_home, element, centre_m);
    return ss_fail(tectonics->ctx, SURFSIM_ERR_DIVERGED,
                   "the run diverged in step %" PRIu64 ", after %.6g years: element %u (counting "
                   "from 0), made at (%.6g, %.6g, %.6g) m, %s. The state is that of the step "
                   "before. %s",
                   clock->steps + 1, clock->time_s / SURFSIM_YEAR_S, element, centre_m[0],
                   centre_m[1], centre_m[2], fate, advice);
}

static surfsim_status go_back(surfsim_tectonics *tectonics, uint64_t failure)
{
    SS_TRY(replay(tectonics, (failure >> FAILURE_SHIFT) - 1, true));
    return ss_report_divergence(
        tectonics, ss_engine_culprit(&tectonics->engine, failure),
        "turned inside out or lost its finite values",
        "Try a shorter time step, more inertial scaling or earlier remeshing");
}

surfsim_status ss_run_batch(surfsim_tectonics *tectonics, uint64_t last, double goal_s)
{
    ss_tectonic_clock clock = tectonics->host.clock;
    if (!tectonics->has_backup || clock.steps - tectonics->backup_clock.steps >= BACKUP_STEPS) {
        tectonics->has_backup = false;
        SS_TRY(exchange_backup(tectonics, false));
        tectonics->backup_clock = clock;
        tectonics->has_backup = true;
    }
    uint64_t steps = SS_MIN(batch_steps(&tectonics->engine), last - clock.steps), failure;
    steps = (uint64_t)fmin((double)steps, (goal_s - clock.time_s) / clock.step_s + 1);
    tectonics->is_torn = true;
    SS_TRY(ss_engine_run(&tectonics->engine, clock.steps + steps, goal_s, &clock, &failure));
    if (failure != NO_FAILURE)
        return go_back(tectonics, failure);
    tectonics->host.clock = clock;
    tectonics->is_torn = false;
    return SURFSIM_OK;
}
