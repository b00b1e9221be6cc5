#include "wafer/drie/step.h"

#include "core/params.h"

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

static double fraction_done(const ss_dry_plan *plan, const ss_dry_cursor *cursor)
{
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
    while (etcher->cursor.cycle < plan->cycles) {
        const uint32_t cycle = etcher->cursor.cycle;
        SS_TRY(ss_etcher_advance(etcher));
        if (etcher->cursor.cycle == plan->cycles)
            break;
        if (etcher->cursor.cycle > cycle && plan->pause_every > 0 &&
            etcher->cursor.cycle % plan->pause_every == 0)
            return SURFSIM_PAUSED;
        SS_TRY(ss_progress_hold(etcher->ctx, fraction_done(plan, &etcher->cursor)));
    }
    return SURFSIM_OK;
}

/* What is left of the layers that the step etches. Release them whether or not this succeeds. */
static surfsim_status carve(const surfsim_wafer *wafer, const ss_dry_step *step,
                            const ss_solid *solid, ss_distance left[SS_MAX_LAYERS])
{
    const ss_distance *fields[SS_MAX_LAYERS];
    ss_wafer_fields_or(wafer, step->first_fields, SS_MAX_LAYERS, fields);
    for (size_t l = 0; l < wafer->layer_count; l++)
        if (ss_loss_per_cycle_um(&step->plan, l) > 0)
            SS_TRY(ss_solid_carve(wafer->ctx, solid, fields[l], &left[l]));
    return SURFSIM_OK;
}

static void give_layers(surfsim_wafer *wafer, ss_distance left[SS_MAX_LAYERS])
{
    for (size_t l = 0; l < wafer->layer_count; l++) {
        if (left[l].brick_count > 0)
            wafer->layers[l].field = left[l];
        left[l] = (ss_distance){0};
    }
}

void ss_dry_step_take_layers(surfsim_wafer *wafer, ss_dry_step *step)
{
    for (size_t l = 0; l < wafer->layer_count; l++) {
        if (!(ss_loss_per_cycle_um(&step->plan, l) > 0))
            continue;
        if (step->first_fields[l].brick_count > 0)
            ss_distance_release(wafer->ctx, &wafer->layers[l].field);
        else
            step->first_fields[l] = wafer->layers[l].field;
        wafer->layers[l].field = (ss_distance){0};
    }
}

surfsim_status ss_dry_step_show(surfsim_wafer *wafer)
{
    bool shown = true;
    for (size_t l = 0; l < wafer->layer_count; l++)
        shown &= wafer->layers[l].field.brick_count > 0;
    if (shown)
        return SURFSIM_OK;
    const ss_dry_step *step = wafer->unfinished_dry;
    ss_distance left[SS_MAX_LAYERS] = {0};
    const surfsim_status status = carve(wafer, step, &step->state.solid, left);
    if (status == SURFSIM_OK)
        give_layers(wafer, left);
    release_fields(wafer->ctx, left);
    return status;
}

static surfsim_status finish(const ss_dry_step *step, ss_etcher *etcher,
                             ss_distance left[SS_MAX_LAYERS])
{
    /* Carving needs memory, and the rays are done with. */
    ss_flux_release(etcher->ctx, &etcher->flux);
    ss_shape_release(etcher->ctx, &etcher->next_shape);
    SS_TRY(carve(etcher->wafer, step, &etcher->solid, left));
    SS_TRY(ss_wafer_warn_of_pieces(etcher->wafer, left, SS_MAX_LAYERS));
    return ss_watch_gaps(etcher);
}

/* Runs an etcher as far as it may go, and then has the step take its state, unless it fails. */
static surfsim_status etch(surfsim_wafer *wafer, ss_dry_step *step, ss_etcher *etcher,
                           ss_distance left[SS_MAX_LAYERS])
{
    surfsim_status status = run(etcher);
    if (status < 0)
        return status;
    if (etcher->flux.stalled)
        ss_warn(etcher->ctx,
                "the flux of neutrals did not converge in some cycle, so depths may be "
                "wrong; more rays or a higher sticking on the walls may help");
    SS_TRY(ss_watch_film(etcher));
    status = status == SURFSIM_OK ? finish(step, etcher, left) : status;
    if (status < 0)
        return status;
    ss_dry_state_release(wafer->ctx, &step->state);
    step->state = ss_etcher_hand_over(etcher);
    return status;
}

/* Makes the wafer stand for the etch so far. The first time, the step takes over. */
static void stop(surfsim_wafer *wafer, ss_dry_step *step, bool finished)
{
    if (wafer->unfinished_dry != step) {
        ss_wafer_end_step(wafer);
        wafer->unfinished_dry = step;
        wafer->steps++;
    }
    const ss_dry_cursor *cursor = &step->state.cursor;
    wafer->dry_report = (surfsim_dry_etch_report){.time_s = cursor->time_s,
                                                  .passivation_um = cursor->thickest_film_um,
                                                  .cycles = cursor->cycle,
                                                  .time_steps = cursor->time_steps,
                                                  .surface_voxels = step->state.element_count,
                                                  .finished = finished};
    if (!ss_dry_state_has_begun(&step->state))
        return;
    ss_dry_step_take_layers(wafer, step);
    wafer->etched = true;
    /* The etch may have gone through to the other face. */
    wafer->skin_anisotropy[0] = wafer->skin_anisotropy[1] = 0;
}

static surfsim_status advance(surfsim_wafer *wafer, ss_dry_step *step)
{
    surfsim_context *ctx = wafer->ctx;
    const double fraction = fraction_done(&step->plan, &step->state.cursor);
    ss_progress_stage(ctx, fraction, fraction);
    const ss_distance *fields[SS_MAX_LAYERS];
    ss_wafer_fields_or(wafer, step->first_fields, SS_MAX_LAYERS, fields);
    ss_etcher etcher;
    ss_distance left[SS_MAX_LAYERS] = {0};
    surfsim_status status = ss_etcher_create(wafer, fields, &step->plan, &step->state, &etcher);
    if (status == SURFSIM_OK)
        status = etch(wafer, step, &etcher, left);
    ss_etcher_release(&etcher);
    if (status >= 0)
        stop(wafer, step, status == SURFSIM_OK);
    else if (wafer->unfinished_dry != step)
        ss_dry_step_destroy(ctx, step);
    if (status == SURFSIM_OK) {
        give_layers(wafer, left);
        ss_wafer_end_step(wafer);
    }
    release_fields(ctx, left);
    return ss_progress_done(ctx, status);
}

surfsim_status ss_dry_step_begin(surfsim_wafer *wafer, ss_dry_plan plan)
{
    ss_dry_step *step = NULL;
    surfsim_status status = ss_wafer_begin_step(wafer);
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
