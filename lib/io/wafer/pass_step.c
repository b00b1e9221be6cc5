/* Passes in a wafer recipe: as a step, and during an etch. */
#include "io/wafer/plan.h"

#include <math.h>

enum {
    MAX_PAUSES = 100000
};

static surfsim_status read_pass(ssio_job *job, const ssio_wafer_plan *plan, ssio_step *step)
{
    return ssio_read_pass(job, step->node, step->number, (ssio_pass_clock){0}, plan->passes);
}

static surfsim_status run_pass(ssio_wafer_run *run, const ssio_step *step)
{
    return ssio_passes_run_last(&run->passes, step->number, (ssio_moment){step->number, NAN});
}

const ssio_step_kind ssio_pass_step_kind = {"pass", read_pass, run_pass};

/* The greatest that both are multiples of, to within rounding. */
static double common_interval(double a, double b)
{
    const double rounding = 1e-9 * fmax(a, b);
    while (b > rounding) {
        const double rest = fabs(remainder(a, b));
        a = b;
        b = rest;
    }
    return a;
}

surfsim_status ssio_read_etch_passes(ssio_job *job, const ssio_wafer_plan *plan, ssio_step *step,
                                     ssio_pass_clock clock, double length)
{
    const ssio_node *list = ssio_node_find(step->node, "passes");
    const size_t first = plan->passes->count;
    SS_TRY(ssio_read_passes(job, list, step->number, clock, plan->passes));
    step->pause_every = step->snapshot_every;
    double shortest = step->snapshot_every > 0 ? step->snapshot_every : INFINITY;
    for (size_t i = first; i < plan->passes->count; i++) {
        const ssio_recipe_pass *pass = &plan->passes->items[i];
        if (!pass->when)
            continue;
        step->pause_every = common_interval(step->pause_every, pass->first);
        shortest = fmin(shortest, pass->first);
        if (!clock.steps && step->pause_every < shortest / 10.5)
            return ssio_node_fail(job->ctx, pass->when,
                                  "an etch pauses at one interval, and this one's passes and "
                                  "snapshots share none above %.3g s; make their times multiples "
                                  "of the shortest",
                                  step->pause_every);
        if (length / step->pause_every > MAX_PAUSES)
            return ssio_node_fail(job->ctx, pass->when,
                                  "the etch would pause %.6g times; the limit is %d",
                                  floor(length / step->pause_every), MAX_PAUSES);
    }
    return SURFSIM_OK;
}

static surfsim_status use_pause(ssio_wafer_run *run, const ssio_step *step, ssio_moment now)
{
    const size_t index = run->snapshot_count + 1;
    const double reached =
        step->kind == &ssio_bosch_step ? (double)now.steps : now.time_s * (1 + 1e-9);
    SS_TRY(ssio_passes_run_due(&run->passes, step->number, now, now.time_s));
    if (step->snapshot_every == 0 || reached < (double)index * step->snapshot_every)
        return SURFSIM_OK;
    if (index <= SSIO_MAX_SNAPSHOTS)
        SS_TRY(ssio_write_snapshot(run, step, index, now.time_s));
    else if (index == SSIO_MAX_SNAPSHOTS + 1)
        ssio_warn(run->job->ctx, "only the first %d snapshots are written", SSIO_MAX_SNAPSHOTS);
    run->snapshot_count++;
    return SURFSIM_OK;
}

static uint64_t steps_begun(const surfsim_wafer *wafer)
{
    surfsim_wafer_info info = {.size = sizeof info};
    surfsim_wafer_describe(wafer, &info);
    return info.process_steps;
}

surfsim_status ssio_etch_to_end(ssio_wafer_run *run, const ssio_step *step,
                                surfsim_status (*begin)(surfsim_wafer *wafer,
                                                        const ssio_step *step),
                                ssio_moment (*moment_of)(const surfsim_wafer *wafer))
{
    while (run->phase != SSIO_STEP_HAS_ETCHED) {
        if (run->phase == SSIO_STEP_HAS_PAUSED && moment_of)
            SS_TRY(use_pause(run, step, moment_of(run->wafer)));
        const bool has_begun = run->phase != SSIO_STEP_WAITS;
        const uint64_t steps = steps_begun(run->wafer);
        ssio_checkpoint_arm(run->job);
        const surfsim_status status =
            has_begun ? surfsim_wafer_resume(run->wafer) : begin(run->wafer, step);
        /* An etch that is cancelled early enough leaves the wafer as it was. */
        run->phase = status == SURFSIM_OK                           ? SSIO_STEP_HAS_ETCHED
                     : status == SURFSIM_PAUSED                     ? SSIO_STEP_HAS_PAUSED
                     : has_begun || steps_begun(run->wafer) > steps ? SSIO_STEP_ETCHES
                                                                    : SSIO_STEP_WAITS;
        SS_TRY(ssio_checkpoint_poll(run->job, status));
    }
    if (!moment_of)
        return SURFSIM_OK;
    ssio_json_open(&run->job->results, "snapshots", '[');
    ssio_json_splice(&run->job->results, &run->snapshots);
    ssio_json_close(&run->job->results, ']');
    return ssio_passes_run_last(&run->passes, step->number, moment_of(run->wafer));
}
