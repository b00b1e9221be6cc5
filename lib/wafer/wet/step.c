#include "wafer/wet/step.h"

#include "wafer/wet/skin.h"

#include <math.h>
#include <stdlib.h>

/* Voxels show a hole when the last centre is passed, which leaves this many cells to clear. */
static const double overetch_cells = 0.75;

static void stop_running(surfsim_context *ctx, ss_wet_step *step)
{
    ss_wet_leg_release(ctx, &step->leg);
    free(step->inlets.voxels);
    step->inlets = (ss_inlets){0};
    step->running = false;
}

void ss_wet_step_destroy(surfsim_context *ctx, ss_wet_step *step)
{
    if (!step)
        return;
    stop_running(ctx, step);
    if (step->owns_first_bodies)
        ss_bodies_release(ctx, step->first_bodies);
    free(step);
}

static const ss_distance *leg_bodies(const ss_wet_step *step)
{
    return step->leg.start > 0 ? step->leg.bodies : step->first_bodies;
}

static bool faces_can_meet(const surfsim_wafer *wafer, const ss_wet_step *step)
{
    return step->plan.side == SURFSIM_SIDE_BOTH && wafer->body_count == 1;
}

static surfsim_status start_running(const surfsim_wafer *wafer, ss_wet_step *step)
{
    step->running = true;
    step->leg.start = 0;
    step->end = step->plan.end;
    step->earlier_legs = (surfsim_wet_etch_report){0};
    step->watch = (ss_through_watch){.next_look = UINT32_MAX};
    if (step->plan.until_through || faces_can_meet(wafer, step))
        SS_TRY(ss_through_look(wafer, &step->plan, step->first_bodies, 0, &step->watch));
    if (step->plan.until_through && step->watch.found)
        return ss_fail(wafer->ctx, SURFSIM_ERR_ARGUMENT,
                       "the wafer is already etched through; give a time or a depth in place of "
                       "until: through");
    step->faces_met = step->watch.found;
    return ss_wet_leg_begin(wafer, step, step->first_bodies, &step->leg);
}

static surfsim_wet_etch_report report_so_far(const ss_wet_step *step)
{
    const ss_control *control = &step->leg.automaton.control;
    surfsim_wet_etch_report report = step->earlier_legs;
    report.time_steps += control->time_steps;
    report.atoms_removed += (uint64_t)control->removed_high << 32 | control->removed_low;
    if (step->leg.start == 0)
        report.surface_atoms = control->first_surface;
    report.through = step->plan.until_through && step->watch.found;
    return report;
}

/* The etchant fills a cavity at once, so the next leg starts with its walls wet. */
static surfsim_status start_next_leg(const surfsim_wafer *wafer, ss_wet_step *step, uint32_t now)
{
    ss_wet_leg next = {.start = now};
    if (step->leg.automaton.control.broke_in)
        SS_TRY(ss_reach_add_inlets(wafer->ctx, &step->leg.reach, &step->inlets));
    SS_TRY(ss_wet_leg_carve(wafer, &step->leg, leg_bodies(step), next.bodies));
    step->earlier_legs = report_so_far(step);
    ss_wet_leg_release(wafer->ctx, &step->leg);
    step->leg = next;
    return ss_wet_leg_begin(wafer, step, step->leg.bodies, &step->leg);
}

static surfsim_status look_for_hole(const surfsim_wafer *wafer, ss_wet_step *step)
{
    const uint32_t now = step->watch.next_look;
    ss_distance bodies[SS_MAX_BODIES];
    SS_TRY(ss_wet_leg_carve(wafer, &step->leg, leg_bodies(step), bodies));
    const surfsim_status status = ss_through_look(wafer, &step->plan, bodies, now, &step->watch);
    ss_bodies_release(wafer->ctx, bodies);
    if (status != SURFSIM_OK || !step->watch.found)
        return status;
    step->faces_met = faces_can_meet(wafer, step);
    if (step->plan.until_through)
        step->end = (uint32_t)fmin(now + overetch_cells * step->plan.cell_ticks, step->end);
    else if (step->leg.skins)
        return start_next_leg(wafer, step, now);
    return SURFSIM_OK;
}

/* Runs to the end, the next pause or a cancellation, and says which tick that is. */
static surfsim_status run(const surfsim_wafer *wafer, ss_wet_step *step, uint32_t *reached)
{
    const uint32_t every = step->plan.pause_every;
    const uint32_t pause =
        every ? (uint32_t)SS_MIN((step->shown / every + 1ULL) * every, UINT32_MAX) : UINT32_MAX;
    if (!step->running)
        SS_TRY(start_running(wafer, step));
    for (;;) {
        const ss_control *control = &step->leg.automaton.control;
        const uint32_t start = step->leg.start,
                       stop = SS_MIN(SS_MIN(pause, step->watch.next_look), step->end);
        bool arrived;
        SS_TRY(ss_automaton_run(&step->leg.automaton, stop - start, step->end - start, &arrived));
        *reached = arrived ? stop : start + control->sent_at;
        if (control->finished && start + control->end < step->end) {
            *reached = start + control->end;
            SS_TRY(start_next_leg(wafer, step, *reached));
        } else if (arrived && stop == step->end) {
            return SURFSIM_OK;
        } else if (arrived && stop == step->watch.next_look) {
            SS_TRY(look_for_hole(wafer, step));
        } else if (arrived) {
            return SURFSIM_PAUSED;
        }
        /* A pause that is due now must not be passed over. */
        *reached = SS_MIN(*reached, pause - 1);
        SS_TRY(ss_progress(wafer->ctx, (double)*reached / step->end));
    }
}

/* Nitride loses under 0.1 nm an hour. */
static double film_rate_um_per_s(const ss_wet_plan *plan, const char *material)
{
    if (ss_same_material(material, "oxide") || ss_same_material(material, "SiO2"))
        return plan->oxide_um_per_s;
    return ss_same_material(material, "nitride") || ss_same_material(material, "Si3N4") ? 0 : NAN;
}

static void wear_films(surfsim_wafer *wafer, const ss_wet_plan *plan, double time_s)
{
    for (size_t l = ss_first_film(wafer); l < wafer->layer_count; l++) {
        ss_layer *film = &wafer->layers[l];
        if (!(film->side & plan->side))
            continue;
        const double rate_um_per_s = film_rate_um_per_s(plan, film->material);
        const double left_um = film->thickness_um - film->consumed_um;
        film->consumed_um += rate_um_per_s * time_s;
        if (left_um > 0 && rate_um_per_s * time_s >= left_um)
            ss_warn(wafer->ctx,
                    "the %s mask would not last: its %g µm are gone %.3g min into this etch, at "
                    "%.3g µm/h. "
                    "The result assumes that it holds",
                    film->material, film->thickness_um,
                    (wafer->wet_report.time_s - time_s + left_um / rate_um_per_s) / 60,
                    rate_um_per_s * 3600);
    }
}

/* Gives the wafer the shape that the etch has reached. The first time, the step takes over. */
static surfsim_status show(surfsim_wafer *wafer, ss_wet_step *step, uint32_t reached)
{
    ss_distance bodies[SS_MAX_BODIES];
    SS_TRY(ss_wet_leg_carve(wafer, &step->leg, leg_bodies(step), bodies));
    for (size_t b = 0; b < wafer->body_count; b++) {
        if (step->owns_first_bodies)
            ss_distance_release(wafer->ctx, &wafer->layers[b].field);
        wafer->layers[b].field = bodies[b];
    }
    if (!step->owns_first_bodies) {
        ss_wafer_end_step(wafer);
        wafer->unfinished = step;
        wafer->steps++;
        step->owns_first_bodies = true;
    }
    ss_skins_remember(wafer, step);
    wafer->wet_report = report_so_far(step);
    wafer->wet_report.time_s = reached * step->plan.tick_s;
    wear_films(wafer, &step->plan, (reached - step->shown) * step->plan.tick_s);
    step->shown = reached;
    return SURFSIM_OK;
}

static void finish(surfsim_wafer *wafer)
{
    const ss_wet_step *step = wafer->unfinished;
    wafer->wet_report.finished = true;
    if (step->plan.until_through && !step->watch.found)
        ss_warn(wafer->ctx,
                "the etch did not go through: after %.4g min the thinnest silicon is still about "
                "%g µm. "
                "An opening may be too small, as a pit stops where its {111} walls meet",
                wafer->wet_report.time_s / 60, step->watch.thinnest_cells * wafer->grid.cell_um);
    ss_wafer_finish_etch(wafer);
}

static surfsim_status advance(surfsim_wafer *wafer, ss_wet_step *step)
{
    uint32_t reached = 0;
    surfsim_status outcome = run(wafer, step, &reached);
    /* Cancelled while catching up after a load: the wafer already shows more. */
    const bool behind =
        outcome == SURFSIM_CANCELLED && step->owns_first_bodies && reached <= step->shown;
    if (outcome >= 0 && !behind) {
        const surfsim_status shown = show(wafer, step, reached);
        outcome = shown == SURFSIM_OK ? outcome : shown;
    }
    if (outcome == SURFSIM_OK)
        finish(wafer);
    else if (wafer->unfinished != step)
        ss_wet_step_destroy(wafer->ctx, step);
    else if (outcome < 0)
        stop_running(wafer->ctx, step);
    return outcome;
}

surfsim_status ss_wafer_wet_etch(surfsim_wafer *wafer, const surfsim_wet_etch_params *params,
                                 ss_storage_shape shape)
{
    SS_TRY(ss_wafer_require_idle(wafer));
    ss_wet_step *step;
    SS_TRY(SS_ALLOC(wafer->ctx, step, 1));
    const surfsim_status status = ss_wet_plan_create(wafer, params, &step->plan);
    if (status != SURFSIM_OK) {
        free(step);
        return status;
    }
    step->shape = shape;
    for (size_t b = 0; b < wafer->body_count; b++)
        step->first_bodies[b] = wafer->layers[b].field;
    return advance(wafer, step);
}

surfsim_status surfsim_wafer_wet_etch(surfsim_wafer *wafer, const surfsim_wet_etch_params *params)
{
    return wafer ? ss_wafer_wet_etch(wafer, params, SS_DEFAULT_STORAGE_SHAPE)
                 : SURFSIM_ERR_ARGUMENT;
}

surfsim_status ss_wet_step_resume(surfsim_wafer *wafer)
{
    return advance(wafer, wafer->unfinished);
}

void surfsim_wafer_wet_etch_report(const surfsim_wafer *wafer, surfsim_wet_etch_report *out)
{
    if (wafer && out)
        ss_struct_write(out, out->size, &wafer->wet_report, sizeof wafer->wet_report);
}
