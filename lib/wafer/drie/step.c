#include "wafer/drie/step.h"

#include <stdlib.h>

static void release_fields(surfsim_context *ctx, ss_distance fields[SS_MAX_LAYERS])
{
    for (size_t l = 0; l < SS_MAX_LAYERS; l++)
        ss_distance_release(ctx, &fields[l]);
}

void ss_dry_step_destroy(surfsim_context *ctx, ss_dry_step *step)
{
    if (!step)
        return;
    free(step->plan.phases);
    release_fields(ctx, step->first_fields);
    ss_dry_state_release(ctx, &step->state);
    free(step);
}

static double fraction_done(const ss_etcher *etcher)
{
    const ss_dry_cursor *cursor = &etcher->cursor;
    const ss_dry_plan *plan = etcher->plan;
    const double of_phase =
        cursor->phase_s > 0
            ? cursor->phase_s / ss_setting_in(plan, cursor->phase, cursor->cycle).time_s
            : 0;
    return (cursor->cycle + (cursor->phase + of_phase) / (double)plan->phase_count) / plan->cycles;
}

/* Runs to the end, the next pause or a cancellation. */
static surfsim_status run(ss_etcher *etcher)
{
    const ss_dry_plan *plan = etcher->plan;
    for (;;) {
        const uint32_t cycle = etcher->cursor.cycle;
        SS_TRY(ss_etcher_advance(etcher));
        if (etcher->cursor.cycle == plan->cycles)
            return SURFSIM_OK;
        if (etcher->cursor.cycle > cycle && plan->pause_every > 0 &&
            etcher->cursor.cycle % plan->pause_every == 0)
            return SURFSIM_PAUSED;
        SS_TRY(ss_progress(etcher->ctx, fraction_done(etcher)));
    }
}

/* All that can fail in showing the etch: the layers as they now are, and the state to go on from.
 */
static surfsim_status take_results(ss_etcher *etcher, bool finished,
                                   ss_distance fields[SS_MAX_LAYERS], ss_dry_state *state)
{
    SS_TRY(ss_watch_film(etcher, finished));
    if (etcher->flux.stalled)
        ss_warn(etcher->ctx,
                "the flux of neutrals did not converge in some cycle, so depths may be "
                "wrong; more rays or a higher sticking on the walls may help");
    /* Carving needs memory, and the rays are done with. */
    ss_flux_release(etcher->ctx, &etcher->flux);
    ss_shape_release(etcher->ctx, &etcher->next_shape);
    for (size_t l = 0; l < etcher->wafer->layer_count; l++)
        if (ss_loss_per_cycle_um(etcher->plan, l) > 0)
            SS_TRY(ss_solid_carve(etcher->ctx, &etcher->solid, etcher->fields[l], &fields[l]));
    return finished ? SURFSIM_OK : ss_etcher_save(etcher, state);
}

/* Gives the wafer the shape that the etch has reached. The first time, the step takes over. */
static surfsim_status show(surfsim_wafer *wafer, ss_dry_step *step, ss_etcher *etcher,
                           bool finished)
{
    surfsim_context *ctx = wafer->ctx;
    ss_distance fields[SS_MAX_LAYERS] = {0};
    ss_dry_state state = {0};
    const surfsim_status status = take_results(etcher, finished, fields, &state);
    if (status != SURFSIM_OK) {
        release_fields(ctx, fields);
        return status;
    }
    const bool first = wafer->unfinished_dry != step;
    if (first) {
        ss_wafer_end_step(wafer);
        wafer->unfinished_dry = step;
        wafer->steps++;
    }
    for (size_t l = 0; l < wafer->layer_count; l++) {
        if (fields[l].brick_count == 0)
            continue;
        if (first)
            step->first_fields[l] = wafer->layers[l].field;
        else
            ss_distance_release(ctx, &wafer->layers[l].field);
        wafer->layers[l].field = fields[l];
    }
    ss_dry_state_release(ctx, &step->state);
    step->state = state;
    /* The etch may have gone through to the other face. */
    wafer->skin_anisotropy[0] = wafer->skin_anisotropy[1] = 0;
    wafer->dry_report = (surfsim_dry_etch_report){.time_s = etcher->cursor.time_s,
                                                  .passivation_um = etcher->cursor.thickest_film_um,
                                                  .cycles = etcher->cursor.cycle,
                                                  .time_steps = etcher->cursor.time_steps,
                                                  .surface_voxels = etcher->shape.element_count,
                                                  .finished = finished};
    return SURFSIM_OK;
}

static surfsim_status advance(surfsim_wafer *wafer, ss_dry_step *step)
{
    const ss_distance *fields[SS_MAX_LAYERS];
    for (size_t l = 0; l < wafer->layer_count; l++)
        fields[l] = step->first_fields[l].brick_count > 0 ? &step->first_fields[l]
                                                          : &wafer->layers[l].field;
    ss_etcher etcher;
    surfsim_status outcome = ss_etcher_create(wafer, fields, &step->plan, &step->state, &etcher);
    if (outcome == SURFSIM_OK)
        outcome = run(&etcher);
    if (outcome >= 0) {
        const surfsim_status shown = show(wafer, step, &etcher, outcome == SURFSIM_OK);
        outcome = shown == SURFSIM_OK ? outcome : shown;
    }
    ss_etcher_release(&etcher);
    if (wafer->unfinished_dry != step)
        ss_dry_step_destroy(wafer->ctx, step);
    if (outcome == SURFSIM_OK)
        ss_wafer_finish_etch(wafer);
    return outcome;
}

surfsim_status ss_dry_step_begin(surfsim_wafer *wafer, ss_dry_plan plan)
{
    ss_dry_step *step = NULL;
    surfsim_status status = ss_wafer_require_idle(wafer);
    if (status == SURFSIM_OK)
        status = SS_ALLOC(wafer->ctx, step, 1);
    if (status != SURFSIM_OK) {
        free(plan.phases);
        return status;
    }
    step->plan = plan;
    return advance(wafer, step);
}

surfsim_status ss_dry_step_resume(surfsim_wafer *wafer)
{
    return advance(wafer, wafer->unfinished_dry);
}

static surfsim_status begin_if_planned(surfsim_wafer *wafer, surfsim_status planned,
                                       const ss_dry_plan *plan)
{
    if (planned == SURFSIM_OK)
        return ss_dry_step_begin(wafer, *plan);
    free(plan->phases);
    return planned;
}

surfsim_status surfsim_wafer_bosch(surfsim_wafer *wafer, const surfsim_bosch_params *params)
{
    ss_dry_plan plan;
    return wafer ? begin_if_planned(wafer, ss_bosch_plan(wafer, params, &plan), &plan)
                 : SURFSIM_ERR_ARGUMENT;
}

surfsim_status surfsim_wafer_isotropic_etch(surfsim_wafer *wafer,
                                            const surfsim_isotropic_etch_params *params)
{
    ss_dry_plan plan;
    return wafer ? begin_if_planned(wafer, ss_isotropic_plan(wafer, params, &plan), &plan)
                 : SURFSIM_ERR_ARGUMENT;
}

surfsim_status surfsim_wafer_directional_etch(surfsim_wafer *wafer,
                                              const surfsim_directional_etch_params *params)
{
    ss_dry_plan plan;
    return wafer ? begin_if_planned(wafer, ss_directional_plan(wafer, params, &plan), &plan)
                 : SURFSIM_ERR_ARGUMENT;
}

void surfsim_wafer_dry_etch_report(const surfsim_wafer *wafer, surfsim_dry_etch_report *out)
{
    if (wafer && out)
        ss_struct_write(out, out->size, &wafer->dry_report, sizeof wafer->dry_report);
}
