#include "wafer/drie/etcher.h"

#include "wafer/shaping.h"
#include "wafer/slices.h"

#include <math.h>
#include <string.h>

/* In cells. No sphere may reach through a layer, and films are stored at least this thick. */
static const double film_stroke = SS_THINNEST_FILM_CELLS;
/* Without passivation, shorter strokes cost nothing at the film's edge and follow the flux better.
 */
static const double bare_stroke = 4;
/* Ions push a corner sideways, so unless a sphere covers that they go this far at once. */
static const double ion_stroke = 0.5;
/* A shorter stroke changes the flux too little to look at the shape halfway. */
static const double midpoint_stroke = 0.5;

static surfsim_status relist(ss_etcher *etcher)
{
    const int32_t side = etcher->plan->side;
    SS_TRY(ss_solid_deepen(etcher->ctx, &etcher->solid, side));
    etcher->neutrals_cast = false;
    return ss_shape_list(etcher->ctx, &etcher->solid, &etcher->layers, side, &etcher->shape,
                         &etcher->next_shape);
}

static surfsim_status follow_surface(ss_etcher *etcher)
{
    SS_TRY(relist(etcher));
    const ss_shape old = etcher->shape;
    etcher->shape = etcher->next_shape;
    etcher->next_shape = old;
    etcher->ions_cast_with = 0;
    etcher->eroded = false;
    return SURFSIM_OK;
}

static bool has_ions_alone(const ss_dry_plan *plan)
{
    for (size_t end = 0; end < 2; end++)
        for (size_t row = 0; row <= SS_FILM_ROW; row++)
            if (plan->phases->ends[end].rates[row].neutral_um_per_s > 0)
                return false;
    return plan->phase_count == 1;
}

surfsim_status ss_etcher_create(const surfsim_wafer *wafer, const ss_distance *const *fields,
                                const ss_dry_plan *plan, const ss_dry_state *state, ss_etcher *out)
{
    surfsim_context *ctx = wafer->ctx;
    *out = (ss_etcher){
        .ctx = ctx,
        .wafer = wafer,
        .plan = plan,
        .cursor = state->cursor,
        .solid = {.first_layer = state->solid.first_layer, .layer_count = state->solid.layer_count},
        .flux = {.rays = plan->rays,
                 .transport = plan->transport,
                 .from_rim = has_ions_alone(plan)},
        .erosion = {.whole_spheres = plan->whole_spheres}};
    for (size_t l = 0; l < wafer->layer_count; l++)
        out->fields[l] = fields[l];
    const bool resumed = ss_dry_state_has_begun(state);
    SS_TRY(ss_layer_table_create(wafer, fields, plan, &out->layers));
    SS_TRY(resumed ? ss_distance_copy(ctx, &state->solid.field, &out->solid.field)
                   : ss_solid_create(ctx, fields, wafer->layer_count, plan->side, &out->solid));
    SS_TRY(ss_buffer_create_zeroed(ctx, sizeof out->rates, &out->rates_buffer));
    SS_TRY(ss_buffer_create(ctx, sizeof(ss_findings), &out->findings));
    SS_TRY(ss_buffer_fill(ctx, &out->findings, 0, sizeof(ss_findings), UINT32_MAX));
    SS_TRY(follow_surface(out));
    if (!resumed)
        return SURFSIM_OK;
    if (out->shape.element_count != state->element_count)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "the saved etch is damaged: it has %u surface voxels, and its shape %u",
                       state->element_count, out->shape.element_count);
    return ss_buffer_copy(ctx, &state->coats, 0, state->element_count * sizeof(ss_coat),
                          &out->shape.coats, 0);
}

void ss_etcher_release(ss_etcher *etcher)
{
    surfsim_context *ctx = etcher->ctx;
    ss_layer_table_release(ctx, &etcher->layers);
    ss_distance_release(ctx, &etcher->solid.field);
    ss_shape_release(ctx, &etcher->shape);
    ss_shape_release(ctx, &etcher->next_shape);
    ss_flux_release(ctx, &etcher->flux);
    ss_erosion_release(ctx, &etcher->erosion);
    ss_buffer_release(ctx, &etcher->rates_buffer);
    ss_buffer_release(ctx, &etcher->exposure);
    ss_buffer_release(ctx, &etcher->findings);
    ss_buffer_release(ctx, &etcher->first_coats);
    ss_distance_release(ctx, &etcher->silicon);
    ss_reach_release(ctx, &etcher->reach);
}

ss_dry_state ss_etcher_hand_over(ss_etcher *etcher)
{
    const ss_dry_state state = {etcher->cursor, etcher->solid, etcher->shape.element_count,
                                etcher->shape.coats};
    etcher->solid = (ss_solid){0};
    etcher->shape.coats = (ss_buffer){0};
    return state;
}

void ss_dry_state_release(surfsim_context *ctx, ss_dry_state *state)
{
    ss_distance_release(ctx, &state->solid.field);
    ss_buffer_release(ctx, &state->coats);
    *state = (ss_dry_state){0};
}

static bool has_passivation(const ss_dry_plan *plan)
{
    for (size_t p = 0; p < plan->phase_count; p++)
        if (plan->phases[p].passivates)
            return true;
    return false;
}

static double longest_stroke(const ss_etcher *etcher, size_t layer, const ss_dry_rate *rate)
{
    const surfsim_wafer *wafer = etcher->wafer;
    double cells = layer >= wafer->body_count      ? film_stroke
                   : has_passivation(etcher->plan) ? LONGEST_STROKE
                                                   : bare_stroke;
    for (size_t l = ss_first_film(wafer); l < wafer->layer_count && etcher->plan->lined_walls; l++)
        cells = fmin(cells, wafer->layers[l].stored_um / wafer->grid.cell_um);
    const double uncovered = rate->ion_um_per_s - rate->neutral_um_per_s / 2;
    if (uncovered > 0)
        cells = fmin(cells, ion_stroke * (rate->ion_um_per_s + rate->neutral_um_per_s) / uncovered);
    return cells;
}

static surfsim_status set_rates(ss_etcher *etcher, const ss_dry_setting *setting)
{
    const double cell_um = etcher->wafer->grid.cell_um;
    const size_t count = etcher->layers.count;
    bool changed = false;
    for (size_t row = 0; row <= count; row++) {
        const size_t layer = row < count ? etcher->layers.wafer_layers[row] : SS_FILM_ROW;
        const ss_dry_rate *given = &setting->rates[layer];
        const ss_rate rate = {(float)(given->neutral_um_per_s / cell_um),
                              (float)(given->ion_um_per_s / cell_um), (float)given->sticking,
                              (float)longest_stroke(etcher, layer, given)};
        const ss_rate *old = &etcher->rates[row];
        changed |= rate.neutral != old->neutral || rate.ion != old->ion ||
                   rate.sticking != old->sticking || rate.longest_stroke != old->longest_stroke;
        etcher->rates[row] = rate;
    }
    if (!changed)
        return SURFSIM_OK;
    return ss_buffer_write(etcher->ctx, &etcher->rates_buffer, 0, (count + 1) * sizeof(ss_rate),
                           etcher->rates);
}

/* Rays depend on the shape's number alone, so that a resumed etch casts the same ones. */
static uint32_t ray_seed(const ss_etcher *etcher, bool halfway)
{
    return etcher->plan->seed * 0x85EBCA6BU +
           (2 * (uint32_t)etcher->cursor.time_steps + halfway) * 0x9E3779B9U;
}

static surfsim_status fill_with_zeros(const ss_etcher *etcher, ss_buffer *values)
{
    const size_t bytes = etcher->shape.element_count * sizeof(float);
    SS_TRY(ss_buffer_reserve(etcher->ctx, values, bytes));
    return ss_buffer_fill(etcher->ctx, values, 0, bytes, 0);
}

static surfsim_status find_ions(ss_etcher *etcher)
{
    const double exponent = ss_ion_exponent_in(etcher->plan, etcher->cursor.cycle);
    if (etcher->ions_cast_with == exponent)
        return SURFSIM_OK;
    etcher->ions_cast_with = exponent;
    if (etcher->plan->transport == TRANSPORT_BATH)
        return fill_with_zeros(etcher, &etcher->flux.ions);
    return ss_flux_cast_ions(etcher->ctx, &etcher->flux, &etcher->shape, &etcher->layers, exponent,
                             ray_seed(etcher, false));
}

/* Etching opens cavities and never closes one, so with none left the reach stays as it is. */
static surfsim_status find_wetted(ss_etcher *etcher)
{
    surfsim_context *ctx = etcher->ctx;
    const bool first = etcher->silicon.brick_count == 0;
    if (first)
        SS_TRY(ss_distance_union(ctx, etcher->fields, etcher->wafer->body_count, &etcher->silicon));
    if (first || etcher->reach.limits.has_cavities) {
        ss_reach_release(ctx, &etcher->reach);
        SS_TRY(ss_reach_find(ctx, &etcher->silicon, &etcher->solid.field,
                             (surfsim_side)etcher->plan->side, NULL, &etcher->reach));
    }
    SS_TRY(ss_buffer_reserve(ctx, &etcher->flux.open, etcher->shape.element_count * sizeof(float)));
    return SS_RUN_IN_SLICES(ctx, &ss_program_drie, "find_wetted", etcher->shape.element_count,
                            4 * SS_ELEMENTS_AT_ONCE, SS_BUFFER(etcher->shape.elements),
                            SS_DISTANCE(etcher->solid.field), SS_REACH(etcher->reach),
                            SS_BUFFER(etcher->flux.open));
}

static surfsim_status find_neutrals(ss_etcher *etcher, uint32_t which)
{
    bool wanted = false;
    for (size_t row = 0; row <= etcher->layers.count; row++)
        wanted |= etcher->rates[row].neutral > 0;
    if (!wanted) {
        SS_TRY(fill_with_zeros(etcher, &etcher->exposure));
        return ss_flux_set(etcher->ctx, &etcher->flux, &etcher->exposure, &etcher->shape, which);
    }
    if (!etcher->neutrals_cast)
        SS_TRY(etcher->plan->transport == TRANSPORT_BATH
                   ? find_wetted(etcher)
                   : ss_flux_cast_neutrals(etcher->ctx, &etcher->flux, &etcher->shape,
                                           ray_seed(etcher, false)));
    etcher->neutrals_cast = true;
    return ss_flux_solve(etcher->ctx, &etcher->flux, &etcher->shape, &etcher->layers,
                         &etcher->rates_buffer, which);
}

static surfsim_status pass_over_coats(const ss_etcher *etcher, ss_coat_pass now)
{
    const ss_shape *shape = &etcher->shape;
    return SS_RUN(etcher->ctx, &ss_program_drie, "pass_over_coats", shape->element_count,
                  SS_VALUE(now), SS_BUFFER(shape->elements), SS_BUFFER(shape->coats),
                  SS_BUFFER(etcher->rates_buffer), SS_UINT(etcher->layers.count),
                  SS_BUFFER(etcher->layers.materials), SS_BUFFER(etcher->flux.ions),
                  SS_BUFFER(etcher->exposure), SS_BUFFER(etcher->findings));
}

static surfsim_status passivate(ss_etcher *etcher, double time_s)
{
    SS_TRY(find_neutrals(etcher, FLUX_DEPOSITOR));
    return pass_over_coats(etcher, (ss_coat_pass){.pass = COATS_GROW,
                                                  .time = (float)time_s,
                                                  .strip = etcher->plan->strip_film});
}

typedef struct time_step {
    double time_s;
    float bare_s;  /* the last part of it, for which some silicon has no film; else all of it */
    uint32_t late; /* the FLUX_ that holds then */
    bool has_midpoint;
} time_step;

static surfsim_status choose_time_step(ss_etcher *etcher, double left_s, time_step *step)
{
    surfsim_context *ctx = etcher->ctx;
    float times_s[2]; /* the first two findings; NaN if there is none */
    SS_TRY(ss_buffer_fill(ctx, &etcher->findings, 0, sizeof times_s, UINT32_MAX));
    SS_TRY(pass_over_coats(etcher, (ss_coat_pass){.pass = COATS_TIME}));
    SS_TRY(ss_buffer_read(ctx, &etcher->findings, 0, sizeof times_s, times_s));
    /* A bath floods a cavity only after the step that breaks into it. */
    if (etcher->reach.limits.has_cavities)
        times_s[1] /= 4;
    const double time_s = times_s[1] * 1.001 < left_s ? times_s[1] : left_s;
    const float bare_s = (float)time_s - times_s[0];
    const ss_rate *silicon = &etcher->rates[etcher->wafer->body_count - 1];
    const bool consumes = bare_s > 0 && etcher->plan->transport == TRANSPORT_REEMISSION;
    *step = (time_step){
        .time_s = time_s,
        .bare_s = bare_s > 0 ? bare_s : (float)time_s,
        .late = consumes && has_passivation(etcher->plan) ? FLUX_BARE : FLUX_COVERED,
        .has_midpoint = consumes && silicon->neutral * bare_s >= midpoint_stroke,
    };
    return SURFSIM_OK;
}

static surfsim_status clear_film(ss_etcher *etcher, const time_step *step)
{
    ss_coat_pass now = {.pass = COATS_SHARE_BARE_TIME,
                        .time = (float)step->time_s,
                        .bare_time = step->bare_s,
                        .late = step->late};
    if (step->late == FLUX_BARE) {
        SS_TRY(pass_over_coats(etcher, now));
        SS_TRY(find_neutrals(etcher, FLUX_BARE));
    }
    SS_TRY(ss_buffer_reserve(etcher->ctx, &etcher->exposure,
                             etcher->shape.element_count * sizeof(float)));
    now.pass = COATS_CLEAR;
    return pass_over_coats(etcher, now);
}

static surfsim_status plan_strokes(ss_etcher *etcher, const time_step *step, uint32_t mode)
{
    const ss_shape *shape = &etcher->shape, *middle = &etcher->next_shape;
    SS_TRY(ss_buffer_reserve(etcher->ctx, &etcher->erosion.strokes,
                             shape->element_count * sizeof(ss_stroke)));
    return SS_RUN_IN_SLICES(
        etcher->ctx, &ss_program_drie, "plan_strokes", shape->element_count,
        2 * SS_ELEMENTS_AT_ONCE, SS_UINT(mode), SS_SHAPE(*shape), SS_BUFFER(shape->coats),
        SS_SHAPE(*middle), SS_BUFFER(middle->coats), SS_UINT(step->late),
        SS_UINT(etcher->plan->transport == TRANSPORT_REEMISSION), SS_LAYERS(etcher->layers),
        SS_BUFFER(etcher->rates_buffer), SS_FLOAT(step->bare_s), SS_BUFFER(etcher->flux.ions),
        SS_BUFFER(etcher->exposure), SS_BUFFER(etcher->erosion.strokes));
}

static surfsim_status erode(ss_etcher *etcher)
{
    const float dither = (float)fmod(0.5 + 0.6180339887 * (double)etcher->cursor.time_steps, 1);
    SS_TRY(ss_erode(etcher->ctx, &etcher->erosion, &etcher->shape, &etcher->layers,
                    fminf(dither, 0.999F), &etcher->solid));
    etcher->eroded = etcher->erosion.target_count > 0;
    return SURFSIM_OK;
}

static surfsim_status undo_erosion(ss_etcher *etcher)
{
    if (!etcher->eroded)
        return SURFSIM_OK;
    etcher->eroded = false;
    return ss_erosion_undo(etcher->ctx, &etcher->erosion, &etcher->solid);
}

/* The pocket's new area consumes etchant too, so the flux is taken from the shape halfway. */
static surfsim_status solve_halfway(ss_etcher *etcher, const time_step *step)
{
    surfsim_context *ctx = etcher->ctx;
    SS_TRY(plan_strokes(etcher, step, STROKES_HALF));
    SS_TRY(erode(etcher));
    SS_TRY(relist(etcher));
    SS_TRY(undo_erosion(etcher));
    SS_TRY(ss_flux_cast_neutrals(ctx, &etcher->flux, &etcher->next_shape, ray_seed(etcher, true)));
    return ss_flux_solve(ctx, &etcher->flux, &etcher->next_shape, &etcher->layers,
                         &etcher->rates_buffer, step->late);
}

/* Etches for some of `*time_s`, and says for how much. */
static surfsim_status etch(ss_etcher *etcher, double *time_s)
{
    time_step step;
    SS_TRY(find_neutrals(etcher, FLUX_COVERED));
    SS_TRY(choose_time_step(etcher, *time_s, &step));
    SS_TRY(clear_film(etcher, &step));
    if (step.has_midpoint)
        SS_TRY(solve_halfway(etcher, &step));
    SS_TRY(plan_strokes(etcher, &step, step.has_midpoint ? STROKES_FROM_MIDDLE : STROKES_WHOLE));
    SS_TRY(ss_watch_layers(etcher, step.time_s));
    SS_TRY(erode(etcher));
    *time_s = step.time_s;
    if (!etcher->eroded)
        return SURFSIM_OK;
    etcher->cursor.time_steps++;
    return follow_surface(etcher);
}

static surfsim_status take_stroke(ss_etcher *etcher)
{
    ss_dry_cursor *cursor = &etcher->cursor;
    const ss_dry_plan *plan = etcher->plan;
    const ss_dry_setting setting = ss_setting_in(plan, cursor->phase, cursor->cycle);
    const double left_s = setting.time_s - cursor->phase_s;
    double time_s = left_s;
    if ((float)left_s > 0) {
        SS_TRY(set_rates(etcher, &setting));
        SS_TRY(find_ions(etcher));
        SS_TRY(plan->phases[cursor->phase].passivates ? passivate(etcher, time_s)
                                                      : etch(etcher, &time_s));
    }
    cursor->time_s += time_s;
    cursor->phase_s += time_s;
    if (time_s == left_s) {
        cursor->phase_s = 0;
        cursor->phase = (cursor->phase + 1) % (uint32_t)plan->phase_count;
        cursor->cycle += cursor->phase == 0;
    }
    return SURFSIM_OK;
}

surfsim_status ss_etcher_advance(ss_etcher *etcher)
{
    surfsim_context *ctx = etcher->ctx;
    const ss_solid before = etcher->solid;
    const uint64_t time_steps = etcher->cursor.time_steps;
    const size_t bytes = etcher->shape.element_count * sizeof(ss_coat);
    SS_TRY(ss_buffer_reserve(ctx, &etcher->first_coats, bytes));
    SS_TRY(ss_buffer_copy(ctx, &etcher->shape.coats, 0, bytes, &etcher->first_coats, 0));
    const surfsim_status status = take_stroke(etcher);
    if (status != SURFSIM_CANCELLED)
        return status;
    SS_TRY(undo_erosion(etcher));
    SS_TRY(ss_buffer_copy(ctx, &etcher->first_coats, 0, bytes, &etcher->shape.coats, 0));
    etcher->solid.first_layer = before.first_layer;
    etcher->solid.layer_count = before.layer_count;
    etcher->cursor.time_steps = time_steps;
    return status;
}
