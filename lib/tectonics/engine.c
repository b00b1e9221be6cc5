/* Queues steps. The host waits for the device once, at the end of a run of them. */
#include "tectonics/state.h"

#include <math.h>

extern const ss_program ss_program_tectonics;

enum {
    MAX_OWN_ARGUMENTS = 4
};

static surfsim_status launch(const ss_engine *engine, const char *name, uint32_t count,
                             const ss_argument *arguments, size_t argument_count)
{
    const bool is_usual = engine->merged || ss_device_of(engine->ctx)->lanes > 1;
    ss_kernel *kernel;
    SS_TRY(ss_kernel_get(engine->ctx, &ss_program_tectonics, is_usual ? "" : "-DMERGED=0", name,
                         &kernel));
    return ss_launch(engine->ctx, kernel, count, arguments, argument_count);
}

surfsim_status ss_engine_launch(const ss_engine *engine, const char *name, uint32_t count,
                                const ss_argument *arguments, size_t argument_count)
{
    ss_argument all[KERNEL_BUFFERS + MAX_OWN_ARGUMENTS];
    for (int which = 0; which < KERNEL_BUFFERS; which++)
        all[which] = SS_BUFFER(engine->buffers[which]);
    for (size_t own = 0; own < argument_count; own++)
        all[KERNEL_BUFFERS + own] = arguments[own];
    return launch(engine, name, count, all, KERNEL_BUFFERS + argument_count);
}

uint32_t ss_engine_packs(const ss_engine *engine)
{
    return engine->padded_count / (engine->has_packs ? CPU_PACK : 1);
}

static uint32_t groups_for(const ss_engine *engine, uint32_t items)
{
    const uint32_t lanes = ss_device_of(engine->ctx)->lanes;
    return (items + lanes - 1) / lanes;
}

static uint32_t pass_groups(const ss_engine *engine)
{
    return engine->merged ? SS_MIN(engine->chunk_count, ss_device_of(engine->ctx)->units)
                          : groups_for(engine, ss_engine_packs(engine));
}

static surfsim_status queue_pass(const ss_engine *engine, const char *nodes, const char *elements,
                                 uint64_t step)
{
    if (!engine->merged && step > 0)
        SS_TRY(ss_engine_launch(engine, nodes, groups_for(engine, engine->slot_count),
                                SS_ARGUMENTS(SS_VALUE(step))));
    return ss_engine_launch(engine, elements, pass_groups(engine), SS_ARGUMENTS(SS_VALUE(step)));
}

static surfsim_status queue_step(const ss_engine *engine, uint64_t step)
{
    SS_TRY(queue_pass(engine, "stress_nodes", "stress_elements", step));
    SS_TRY(queue_pass(engine, "force_nodes", "force_elements", step));
    if (engine->diffuses_surface && !engine->merged)
        SS_TRY(ss_engine_launch(engine, "foresee_top", groups_for(engine, engine->top_count),
                                SS_ARGUMENTS(SS_VALUE(step), SS_UINT(engine->top_count))));
    return queue_pass(engine, "shape_nodes", "shape_elements", step);
}

static surfsim_status queue_tick(const ss_engine *engine, bool has_news, uint64_t step,
                                 double goal_s)
{
    const ss_device *device = ss_device_of(engine->ctx);
    const ss_buffer *buffers = engine->buffers;
    uint32_t reports =
        has_news ? SS_MIN(pass_groups(engine), device->max_groups) * device->lanes : 0;
    while (!engine->merged && reports > REPORTS_PER_FOLD) {
        const uint32_t fewer = (reports + REPORTS_PER_FOLD - 1) / REPORTS_PER_FOLD;
        SS_TRY(launch(engine, "fold_reports", fewer,
                      SS_ARGUMENTS(SS_BUFFER(buffers[BUFFER_CLOCK]), SS_UINT(reports))));
        reports = fewer;
    }
    return launch(engine, "tick", 1,
                  SS_ARGUMENTS(SS_BUFFER(buffers[BUFFER_RULES]), SS_BUFFER(buffers[BUFFER_CLOCK]),
                               SS_UINT(reports), SS_VALUE(step), SS_VALUE(goal_s)));
}

static surfsim_status read_clock(const ss_engine *engine, ss_tectonic_clock *clock,
                                 uint64_t *failure)
{
    ss_device_clock now;
    SS_TRY(ss_buffer_read(engine->ctx, &engine->buffers[BUFFER_CLOCK], 0, sizeof now, &now));
    clock->element_steps += (now.steps - clock->steps) * engine->element_count;
    clock->steps = now.steps;
    clock->time_s = now.time;
    clock->step_s = now.step;
    clock->unturned_s = now.unturned;
    *failure = now.failure;
    return SURFSIM_OK;
}

surfsim_status ss_engine_prime(const ss_engine *engine, ss_tectonic_clock *clock, uint64_t *failure)
{
    const ss_device_clock now = {clock->time_s, clock->step_s, clock->unturned_s,
                                 clock->steps,  clock->steps,  NO_FAILURE};
    SS_TRY(ss_buffer_write(engine->ctx, &engine->buffers[BUFFER_CLOCK], 0, sizeof now, &now));
    SS_TRY(ss_buffer_fill(engine->ctx, &engine->buffers[BUFFER_SUMS],
                          engine->claims_at * sizeof(double),
                          engine->chunk_count * sizeof(uint32_t[CLAIM_WORDS]), 0));
    SS_TRY(queue_pass(engine, "shape_nodes", "shape_elements", 0));
    SS_TRY(queue_tick(engine, true, clock->steps, INFINITY));
    return read_clock(engine, clock, failure);
}

surfsim_status ss_engine_run(const ss_engine *engine, uint64_t last, double goal_s,
                             ss_tectonic_clock *clock, uint64_t *failure)
{
    SS_TRY(queue_tick(engine, false, clock->steps, goal_s));
    for (uint64_t step = clock->steps + 1; step <= last; step++) {
        SS_TRY(queue_step(engine, step));
        if (step % STEPS_PER_TICK == 0 || step == last)
            SS_TRY(queue_tick(engine, true, step, goal_s));
    }
    return read_clock(engine, clock, failure);
}

uint32_t ss_engine_culprit(const ss_engine *engine, uint64_t failure)
{
    const uint32_t e = (uint32_t)failure & ((1U << FAILURE_SHIFT) - 1);
    return engine->element_at[SS_MIN(e, engine->element_count - 1)];
}
