/* The time step and the end of a run are settled on the device, so the host need not wait. */
#ifndef SS_CL_TECTONICS_CLOCK_H
#define SS_CL_TECTONICS_CLOCK_H

#include "tectonics/state.h"

/* A report for each work-item follows the clock. */
#define REPORTS(clock) ((global ss_report *)((global char *)(clock) + CLOCK_BYTES))

INLINE ss_report folded(global const ss_report *reports, uint first, uint end, uint stride)
{
    ss_report all = {0, 0, 0, NO_FAILURE};
    for (uint at = first; at < end; at += stride) {
        const ss_report one = reports[at];
        all =
            (ss_report){GREATER(one.steepest, all.steepest), GREATER(one.stiffest, all.stiffest),
                        GREATER(one.surface_move, all.surface_move), min(one.failure, all.failure)};
    }
    return all;
}

/* Folds `total` reports into the first `count`. */
KERNEL fold_reports(uint count, global ss_device_clock *clock, uint total)
{
    FOR_ITEMS (i, count)
        REPORTS(clock)[i] = folded(REPORTS(clock), i, total, count);
}

INLINE double stable_step(global const ss_tectonic_rules *rules, ss_report found, double last_step)
{
    const double height = 1 / sqrt(found.steepest);
    double speed = rules->speed;
    if (rules->speed_follows_surface && last_step > 0)
        speed = fmax(speed, 0.5 * found.surface_move / last_step);
    const double wave =
        rules->mass_per_bulk > 0 ? rules->inertial_scaling * speed : rules->wave_speed;
    double step = fmin(0.5 * height / fmax(wave, speed), rules->longest_step);
    if (rules->conducts_heat)
        step = fmin(step, 0.5 * height * height / rules->heat_diffusivity);
    /* No mode of an element decays faster than 64/3 times its stiffness. A step may take off twice
     * a velocity, and local damping nearly doubles the force that does so. */
    if (found.stiffest > 0)
        step = fmin(step, 3.0 / 64 / found.stiffest);
    return rules->step_fraction * step;
}

/* Counts the steps that have run, of those queued up to `step`, and allows the next few. */
KERNEL tick(uint count, global const ss_tectonic_rules *rules, global ss_device_clock *clock,
            uint report_count, ulong step, double goal)
{
    if (count == 0 || get_global_id(0) != 0)
        return;
    ss_device_clock now = *clock;
    const ss_report found = folded(REPORTS(clock), 0, report_count, 1);
    const ulong reached = min(step, now.last_step);
    const bool is_due = now.step == 0 || (reached > now.steps && reached % STEPS_PER_TICK == 0);
    for (; now.steps < reached; now.steps++) {
        now.time += now.step;
        now.unturned = now.step;
    }
    now.failure = found.failure;
    if (is_due)
        now.step = rules->fixed_step > 0 ? rules->fixed_step : stable_step(rules, found, now.step);

    const ulong next_tick = (reached / STEPS_PER_TICK + 1) * STEPS_PER_TICK;
    now.last_step = reached;
    for (double time = now.time;
         now.last_step < next_tick && time < goal && now.failure == NO_FAILURE; time += now.step)
        now.last_step++;
    *clock = now;
}

#endif
