#include "wafer/wet/step.h"

#include "core/params.h"
#include "wafer/wet/skin.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Voxels show a hole when the last centre is passed, which leaves this many cells to clear. */
static const double overetch_cells = 0.75;

void ss_wet_step_destroy(surfsim_context *ctx, ss_wet_step *step)
{
    if (!step)
        return;
    ss_wet_leg_release(ctx, &step->leg);
    if (!step->borrows_bodies)
        ss_bodies_release(ctx, step->bodies);
    free(step->inlets.voxels);
    free(step);
}

surfsim_wet_etch_report ss_wet_step_counts(const ss_wet_step *step)
{
    const ss_control *control = &step->leg.automaton.control;
    surfsim_wet_etch_report report = step->counted;
    report.time_steps += control->time_steps;
    report.atoms_removed += (uint64_t)control->removed_high << 32 | control->removed_low;
    if (step->leg.start == 0)
        report.surface_atoms += control->first_surface;
    return report;
}

static bool faces_can_meet(const surfsim_wafer *wafer, const ss_wet_step *step)
{
    return step->plan.side == SURFSIM_SIDE_BOTH && wafer->body_count == 1;
}

static surfsim_status take_first_look(const surfsim_wafer *wafer, ss_wet_step *step)
{
    ss_through_watch watch = {.next_look = UINT32_MAX};
    if (step->plan.until_through || faces_can_meet(wafer, step))
        SS_TRY(ss_through_look(wafer, &step->plan, step->bodies, 0, &watch));
    if (step->plan.until_through && watch.found)
        return ss_fail(wafer->ctx, SURFSIM_ERR_ARGUMENT,
                       "the wafer is already etched through; give a time or a depth in place of "
                       "until: through");
    step->watch = watch;
    step->faces_met = watch.found;
    return SURFSIM_OK;
}

/* Takes `bodies` over, unless it fails. The etchant fills a cavity at once, so the next leg starts
 * with its walls wet. */
static surfsim_status turn_to_next_leg(surfsim_context *ctx, ss_wet_step *step, uint32_t now,
                                       ss_distance bodies[SS_MAX_BODIES])
{
    if (step->leg.automaton.control.broke_in)
        SS_TRY(ss_reach_add_inlets(ctx, &step->leg.reach, &step->inlets));
    step->counted = ss_wet_step_counts(step);
    ss_wet_leg_release(ctx, &step->leg);
    step->leg = (ss_wet_leg){.start = now, .inlet_count = step->inlets.count};
    if (!step->borrows_bodies)
        ss_bodies_release(ctx, step->bodies);
    step->borrows_bodies = false;
    memcpy(step->bodies, bodies, sizeof step->bodies);
    memset(bodies, 0, sizeof step->bodies);
    return SURFSIM_OK;
}

static surfsim_status look_for_hole(const surfsim_wafer *wafer, ss_wet_step *step, uint32_t now,
                                    ss_distance bodies[SS_MAX_BODIES])
{
    ss_through_watch watch = step->watch;
    SS_TRY(ss_through_look(wafer, &step->plan, bodies, now, &watch));
    if (watch.found && step->plan.until_through)
        step->end = (uint32_t)fmin(now + overetch_cells * step->plan.cell_ticks, step->end);
    else if (watch.found && step->leg.skins)
        SS_TRY(turn_to_next_leg(wafer->ctx, step, now, bodies));
    step->watch = watch;
    step->faces_met = watch.found && faces_can_meet(wafer, step);
    return SURFSIM_OK;
}

/* Floods a cavity, or else looks for a hole. If it does not succeed it can be done again. */
static surfsim_status inspect(const surfsim_wafer *wafer, ss_wet_step *step, uint32_t now,
                              bool floods)
{
    ss_distance bodies[SS_MAX_BODIES];
    SS_TRY(ss_wet_leg_carve(wafer, step, bodies));
    const surfsim_status status = floods ? turn_to_next_leg(wafer->ctx, step, now, bodies)
                                         : look_for_hole(wafer, step, now, bodies);
    ss_bodies_release(wafer->ctx, bodies);
    return status;
}

/* Runs to the end, the next pause or a cancellation, and keeps `*reached` up to date. */
static surfsim_status run(const surfsim_wafer *wafer, ss_wet_step *step, uint32_t *reached)
{
    const uint32_t every = step->plan.pause_every;
    const uint32_t pause =
        every ? (uint32_t)SS_MIN((*reached / every + 1ULL) * every, UINT32_MAX) : UINT32_MAX;
    if (step->watch.next_look == 0)
        SS_TRY(take_first_look(wafer, step));
    for (;;) {
        if (!step->leg.running)
            SS_TRY(ss_wet_leg_begin(wafer, step));
        const ss_control *control = &step->leg.automaton.control;
        const uint32_t start = step->leg.start,
                       stop = SS_MIN(SS_MIN(pause, step->watch.next_look), step->end);
        bool arrived;
        SS_TRY(ss_automaton_run(&step->leg.automaton, stop - start, step->end - start, &arrived));
        const bool floods = arrived && control->finished && start + control->end < step->end;
        const uint32_t now = floods    ? start + control->end
                             : arrived ? stop
                                       : start + control->horizon;
        if (arrived && !floods && (stop == step->end || stop != step->watch.next_look)) {
            *reached = stop;
            return stop == step->end ? SURFSIM_OK : SURFSIM_PAUSED;
        }
        /* A pause that is due now must not be passed over. */
        *reached = SS_MAX(*reached, SS_MIN(now, pause - 1));
        if (arrived)
            SS_TRY(inspect(wafer, step, now, floods));
        SS_TRY(ss_progress_hold(wafer->ctx, (double)*reached / step->end));
    }
}

/* Nitride loses under 0.1 nm an hour. */
static double film_rate_um_per_s(const ss_wet_plan *plan, const char *material)
{
    if (ss_same_material(material, "oxide") || ss_same_material(material, "SiO2"))
        return plan->oxide_um_per_s;
    return ss_same_material(material, "nitride") || ss_same_material(material, "Si3N4") ? 0 : NAN;
}

static double wear_um(const ss_wet_plan *plan, const ss_layer *film, uint32_t ticks)
{
    return film->side & plan->side && ticks > 0
               ? film_rate_um_per_s(plan, film->material) * (ticks * plan->tick_s)
               : 0;
}

double ss_wet_step_wear_um(const ss_wet_step *step, const ss_layer *film)
{
    return step ? wear_um(&step->plan, film, step->reached) : 0;
}

static void warn_of_wear(const surfsim_wafer *wafer, const ss_wet_step *step, uint32_t reached)
{
    for (size_t l = ss_first_film(wafer); l < wafer->layer_count; l++) {
        const ss_layer *film = &wafer->layers[l];
        const double rate_um_per_s = film_rate_um_per_s(&step->plan, film->material);
        const double left_um = film->thickness_um - film->consumed_um;
        if (ss_wet_step_wear_um(step, film) < left_um &&
            wear_um(&step->plan, film, reached) >= left_um)
            ss_warn(wafer->ctx,
                    "the %s mask would not last: its %g µm are gone %.3g min into this etch, at "
                    "%.3g µm/h. The result assumes that it holds",
                    film->material, film->thickness_um, left_um / rate_um_per_s / 60,
                    rate_um_per_s * 3600);
    }
}

/* Makes the wafer stand for the etch so far, without its shape, which takes long to work out. The
 * first time, the step takes over. */
static void stop_at(surfsim_wafer *wafer, ss_wet_step *step, uint32_t reached)
{
    for (size_t b = 0; b < wafer->body_count; b++) {
        if (!step->borrows_bodies)
            ss_distance_release(wafer->ctx, &wafer->layers[b].field);
        wafer->layers[b].field = (ss_distance){0};
    }
    step->borrows_bodies = false;
    if (wafer->unfinished != step) {
        ss_wafer_end_step(wafer);
        wafer->unfinished = step;
        wafer->steps++;
    }
    wafer->etched |= reached > 0;
    if (reached > 0)
        ss_skins_remember(wafer, step);
    wafer->wet_report = ss_wet_step_counts(step);
    wafer->wet_report.time_s = reached * step->plan.tick_s;
    wafer->wet_report.through = step->plan.until_through && step->watch.found;
    warn_of_wear(wafer, step, reached);
    step->reached = reached;
}

static void give_bodies(surfsim_wafer *wafer, const ss_distance bodies[SS_MAX_BODIES])
{
    for (size_t b = 0; b < wafer->body_count; b++)
        wafer->layers[b].field = bodies[b];
}

surfsim_status ss_wet_step_show(surfsim_wafer *wafer)
{
    ss_wet_step *step = wafer->unfinished;
    ss_distance bodies[SS_MAX_BODIES] = {0};
    if (wafer->layers[0].field.brick_count > 0)
        return SURFSIM_OK;
    if (step->leg.snapshot.horizon > 0)
        SS_TRY(ss_wet_leg_begin(wafer, step));
    surfsim_status status = SURFSIM_OK;
    if (step->leg.automaton.control.horizon > 0) {
        SS_TRY(ss_automaton_settle(&step->leg.automaton, true));
        status = ss_wet_leg_carve(wafer, step, bodies);
    } else {
        for (size_t b = 0; b < wafer->body_count && status == SURFSIM_OK; b++)
            status = ss_distance_copy(wafer->ctx, &step->bodies[b], &bodies[b]);
    }
    if (status == SURFSIM_OK)
        give_bodies(wafer, bodies);
    else
        ss_bodies_release(wafer->ctx, bodies);
    return status;
}

static void finish(surfsim_wafer *wafer)
{
    const ss_wet_step *step = wafer->unfinished;
    wafer->wet_report.finished = true;
    if (step->plan.until_through && !step->watch.found)
        ss_warn(wafer->ctx,
                "the etch did not go through: after %.4g min the thinnest silicon is still about "
                "%g µm. An opening may be too small, as a pit stops where its {111} walls meet",
                wafer->wet_report.time_s / 60, step->watch.thinnest_cells * wafer->grid.cell_um);
    ss_wafer_end_step(wafer);
}

static surfsim_status advance(surfsim_wafer *wafer, ss_wet_step *step)
{
    uint32_t reached = step->reached;
    const double fraction = (double)reached / step->end;
    ss_progress_stage(wafer->ctx, fraction, fraction);
    ss_distance bodies[SS_MAX_BODIES] = {0};
    surfsim_status status = run(wafer, step, &reached);
    if (status == SURFSIM_OK)
        status = ss_wet_leg_carve(wafer, step, bodies);
    if (status == SURFSIM_OK)
        status = ss_wafer_warn_of_pieces(wafer, bodies, wafer->body_count);
    /* A resumed etch that fails keeps what it has done. */
    if (status >= 0 || wafer->unfinished == step)
        stop_at(wafer, step, reached);
    else
        ss_wet_step_destroy(wafer->ctx, step);
    if (status == SURFSIM_OK) {
        give_bodies(wafer, bodies);
        finish(wafer);
    } else {
        ss_bodies_release(wafer->ctx, bodies);
    }
    return ss_progress_done(wafer->ctx, status);
}

surfsim_status ss_wafer_wet_etch(surfsim_wafer *wafer, const surfsim_wet_etch_params *params,
                                 ss_storage_shape shape)
{
    ss_wet_step *step;
    SS_TRY(SS_ALLOC(wafer->ctx, step, 1));
    surfsim_status status = ss_wet_plan_create(wafer, params, &step->plan);
    if (status == SURFSIM_OK)
        status = ss_wafer_begin_step(wafer);
    if (status != SURFSIM_OK) {
        free(step);
        return status;
    }
    step->shape = shape;
    step->end = step->plan.end;
    step->borrows_bodies = true;
    for (size_t b = 0; b < wafer->body_count; b++)
        step->bodies[b] = wafer->layers[b].field;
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
