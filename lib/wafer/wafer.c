/* Making, describing and destroying a wafer. */
#include "core/ascii.h"
#include "core/params.h"
#include "wafer/drie/step.h"
#include "wafer/shaping.h"
#include "wafer/state.h"
#include "wafer/wet/step.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double thinnest_body_cells = 2;

void surfsim_wafer_params_init(surfsim_wafer_params *params, size_t size)
{
    const surfsim_wafer_params defaults = {.orientation = {1, 0, 0}, .thickness_um = 525};
    ss_struct_write(params, size, &defaults, sizeof defaults);
}

bool ss_same_material(const char *one, const char *other)
{
    return ss_alike(one, other);
}

surfsim_status ss_check_material(surfsim_context *ctx, const char *material)
{
    if (!material || !*material || strlen(material) >= SS_MATERIAL_BYTES ||
        ss_same_material(material, "silicon"))
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "material is \"%s\"; give a name of 1 to %d bytes other than silicon, such "
                       "as oxide or nitride",
                       material ? material : "", SS_MATERIAL_BYTES - 1);
    return SURFSIM_OK;
}

surfsim_status ss_check_side(surfsim_context *ctx, int32_t side)
{
    if (side < SURFSIM_SIDE_TOP || side > SURFSIM_SIDE_BOTH)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "side is %d; it must be top (1), bottom (2) or both (3)", side);
    return SURFSIM_OK;
}

/* Sorts the buried layers by depth, and puts a body of silicon above and below each. */
static surfsim_status plan_layers(surfsim_wafer *wafer, const surfsim_wafer_params *params)
{
    surfsim_context *ctx = wafer->ctx;
    if (params->layer_count > MAX_BURIED_LAYERS || (params->layer_count > 0 && !params->layers))
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "layers must point to at most %d buried layers, not %zu", MAX_BURIED_LAYERS,
                       params->layer_count);
    wafer->body_count = params->layer_count + 1;
    wafer->layer_count = ss_first_film(wafer);
    ss_layer *buried = wafer->layers + wafer->body_count;
    for (size_t l = 0; l < params->layer_count; l++) {
        const surfsim_buried_layer *given = &params->layers[l];
        SS_TRY(ss_check_material(ctx, given->material));
        SS_TRY(ss_require_positive(ctx, "a buried layer's depth", given->depth_um));
        SS_TRY(ss_require_positive(ctx, "a buried layer's thickness", given->thickness_um));
        size_t at = l;
        for (; at > 0 && buried[at - 1].top_um < -given->depth_um; at--)
            buried[at] = buried[at - 1];
        buried[at] = (ss_layer){
            .top_um = -given->depth_um, .thickness_um = given->thickness_um, .consumed_um = NAN};
        snprintf(buried[at].material, SS_MATERIAL_BYTES, "%s", given->material);
    }
    for (size_t b = 0; b < wafer->body_count; b++) {
        const double top_um = b > 0 ? buried[b - 1].top_um - buried[b - 1].thickness_um : 0;
        const double bottom_um = b < params->layer_count ? buried[b].top_um : -wafer->thickness_um;
        if (bottom_um >= top_um)
            return ss_fail(
                ctx, SURFSIM_ERR_ARGUMENT,
                "a buried layer ends %g µm down, which leaves no silicon before the next layer or "
                "the bottom face at %g µm",
                -top_um, -bottom_um);
        wafer->layers[b] =
            (ss_layer){.material = "silicon", .top_um = top_um, .thickness_um = top_um - bottom_um};
    }
    return SURFSIM_OK;
}

static double thinnest_body_um(const surfsim_wafer *wafer)
{
    double thinnest_um = INFINITY;
    for (size_t b = 0; b < wafer->body_count; b++)
        thinnest_um = fmin(thinnest_um, wafer->layers[b].thickness_um);
    return thinnest_um;
}

surfsim_status ss_wafer_check_cell(const surfsim_wafer *wafer, double cell_um)
{
    const double largest_um = thinnest_body_um(wafer) / thinnest_body_cells;
    if (cell_um > largest_um * (1 + 1e-9))
        return ss_fail(wafer->ctx, SURFSIM_ERR_ARGUMENT,
                       "resolution is %g µm, too coarse for silicon %g µm thick; use %g µm or less",
                       cell_um, thinnest_body_um(wafer), largest_um);
    return SURFSIM_OK;
}

/* A round size at which etching away a third of the wafer takes a few seconds on two cores. */
static double default_cell_um(const surfsim_wafer *wafer, const double window_um[4])
{
    const double cells_in_wafer = 2.5e7, cells_in_slice = 1e6, cells_across = 48;
    const double width_um = window_um[2] - window_um[0], height_um = window_um[3] - window_um[1];
    const bool is_slice = width_um == 0 || height_um == 0;
    const double side_um = is_slice ? width_um + height_um : fmin(width_um, height_um);
    const double affordable_um =
        is_slice ? sqrt(side_um * wafer->thickness_um / cells_in_slice)
                 : cbrt(width_um * height_um * wafer->thickness_um / cells_in_wafer);
    const double largest_um =
        fmin(side_um / cells_across, thinnest_body_um(wafer) / thinnest_body_cells);
    static const double round_sizes[] = {1, 1.25, 2, 2.5, 4, 5, 8, 10};
    const double wanted_um = fmin(affordable_um, largest_um),
                 decade_um = pow(10, floor(log10(wanted_um)));
    size_t size = 0;
    while (size + 1 < SS_COUNT(round_sizes) && round_sizes[size] * decade_um < wanted_um &&
           round_sizes[size + 1] * decade_um <= largest_um)
        size++;
    return round_sizes[size] * decade_um;
}

static surfsim_status check_window(surfsim_context *ctx, const surfsim_wafer_params *params)
{
    const double *window = params->window_um;
    if (!ss_is_window(window))
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "window is [%g, %g, %g, %g]; give finite x0, y0, x1, y1 with x1 > x0 and y1 "
                       "> y0, or for a slice one pair equal",
                       window[0], window[1], window[2], window[3]);
    if (params->sides != SURFSIM_BOUNDARY_MIRROR && params->sides != SURFSIM_BOUNDARY_PERIODIC)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "sides is %d; it must be mirror (0) or periodic (1)", params->sides);
    return ss_require_positive(ctx, "thickness", params->thickness_um);
}

static surfsim_status build(surfsim_wafer *wafer, const surfsim_wafer_params *params)
{
    surfsim_context *ctx = wafer->ctx;
    SS_TRY(check_window(ctx, params));
    SS_TRY(ss_crystal_create(ctx, params->orientation, params->x_axis, &wafer->crystal));
    memcpy(wafer->window_um, params->window_um, sizeof wafer->window_um);
    wafer->thickness_um = params->thickness_um;
    SS_TRY(plan_layers(wafer, params));
    const double cell_um = params->resolution_um == 0 ? default_cell_um(wafer, params->window_um)
                                                      : params->resolution_um;
    SS_TRY(ss_require_positive(ctx, "resolution", cell_um));
    SS_TRY(ss_wafer_check_cell(wafer, cell_um));
    SS_TRY(ss_grid_create(ctx, params->window_um, wafer->thickness_um, cell_um,
                          params->sides == SURFSIM_BOUNDARY_PERIODIC, &wafer->grid));

    for (size_t l = 0; l < wafer->layer_count; l++) {
        ss_layer *layer = &wafer->layers[l];
        const double top = layer->top_um / cell_um, thickness = layer->thickness_um / cell_um;
        /* Touching layers overlap a hair, so that no voxel falls between them. */
        const double overlap =
            l < wafer->body_count ? 0 : fmax((SS_THINNEST_BURIED_CELLS - thickness) / 2, 1e-3);
        layer->stored_um = (thickness + 2 * overlap) * cell_um;
        SS_TRY(ss_distance_slab(ctx, &wafer->grid, top - thickness - overlap, top + overlap,
                                &layer->field));
    }
    return SURFSIM_OK;
}

surfsim_status surfsim_wafer_create(surfsim_context *ctx, const surfsim_wafer_params *params,
                                    surfsim_wafer **out)
{
    if (!ctx || !out)
        return SURFSIM_ERR_ARGUMENT;
    *out = NULL;
    surfsim_wafer_params chosen;
    surfsim_wafer_params_init(&chosen, sizeof chosen);
    SS_TRY(ss_params_read(ctx, &chosen, sizeof chosen, params));
    surfsim_wafer *wafer;
    SS_TRY(SS_ALLOC(ctx, wafer, 1));
    wafer->ctx = ctx;
    const surfsim_status status = build(wafer, &chosen);
    if (status == SURFSIM_OK)
        *out = wafer;
    else
        surfsim_wafer_destroy(wafer);
    return status;
}

surfsim_status ss_wafer_show(surfsim_wafer *wafer)
{
    if (wafer->unfinished)
        return ss_wet_step_show(wafer);
    return wafer->unfinished_dry ? ss_dry_step_show(wafer) : SURFSIM_OK;
}

surfsim_status ss_wafer_begin_step(surfsim_wafer *wafer)
{
    SS_TRY(ss_wafer_require_idle(wafer));
    return ss_wafer_show(wafer);
}

void ss_wafer_end_step(surfsim_wafer *wafer)
{
    for (size_t l = 0; wafer->unfinished && l < wafer->layer_count; l++)
        wafer->layers[l].consumed_um += ss_wet_step_wear_um(wafer->unfinished, &wafer->layers[l]);
    ss_wet_step_destroy(wafer->ctx, wafer->unfinished);
    ss_dry_step_destroy(wafer->ctx, wafer->unfinished_dry);
    wafer->unfinished = NULL;
    wafer->unfinished_dry = NULL;
}

surfsim_status surfsim_wafer_resume(surfsim_wafer *wafer)
{
    if (!wafer)
        return SURFSIM_ERR_ARGUMENT;
    SS_TRY(ss_wafer_require_idle(wafer));
    if (!wafer->unfinished && !wafer->unfinished_dry)
        return ss_fail(wafer->ctx, SURFSIM_ERR_ARGUMENT,
                       "there is no paused or cancelled step to resume");
    return wafer->unfinished ? ss_wet_step_resume(wafer) : ss_dry_step_resume(wafer);
}

void surfsim_wafer_destroy(surfsim_wafer *wafer)
{
    if (!wafer)
        return;
    ss_loans_end_all(wafer->ctx, &wafer->loans);
    ss_wafer_end_step(wafer);
    for (size_t l = 0; l < SS_MAX_LAYERS; l++)
        ss_distance_release(wafer->ctx, &wafer->layers[l].field);
    for (size_t p = 0; p < wafer->pattern_count; p++)
        ss_pattern_release(&wafer->patterns[p]);
    free(wafer->patterns);
    free(wafer);
}

void ss_wafer_fields_or(const surfsim_wafer *wafer, const ss_distance *others, size_t count,
                        const ss_distance *fields[SS_MAX_LAYERS])
{
    for (size_t l = 0; l < wafer->layer_count; l++)
        fields[l] = l < count && others[l].brick_count > 0 ? &others[l] : &wafer->layers[l].field;
}

surfsim_status ss_wafer_union(const surfsim_wafer *wafer, ss_distance *out)
{
    const ss_distance *fields[SS_MAX_LAYERS];
    ss_wafer_fields_or(wafer, NULL, 0, fields);
    return ss_distance_union(wafer->ctx, fields, wafer->layer_count, out);
}

surfsim_status surfsim_wafer_describe(const surfsim_wafer *wafer, surfsim_wafer_info *out)
{
    if (!wafer || !out)
        return SURFSIM_ERR_ARGUMENT;
    const ss_grid *grid = &wafer->grid;
    surfsim_wafer_info info = {
        .sides = grid->periodic ? SURFSIM_BOUNDARY_PERIODIC : SURFSIM_BOUNDARY_MIRROR,
        .window_um = {grid->x0_um, grid->y0_um, grid->x0_um + grid->nx * grid->cell_um,
                      grid->y0_um + grid->ny * grid->cell_um},
        .thickness_um = wafer->thickness_um,
        .resolution_um = grid->cell_um,
        .cells = {grid->nx, grid->ny},
        .layer_count = wafer->layer_count,
        .field_count = ss_wafer_field_count(wafer),
        .process_steps = wafer->steps,
    };
    memcpy(info.orientation, wafer->crystal.orientation, sizeof info.orientation);
    memcpy(info.x_axis, wafer->crystal.x_axis, sizeof info.x_axis);
    ss_struct_write(out, out->size, &info, sizeof info);
    return SURFSIM_OK;
}

surfsim_status surfsim_wafer_layer(const surfsim_wafer *wafer, size_t index,
                                   surfsim_layer_info *out)
{
    if (!wafer || !out)
        return SURFSIM_ERR_ARGUMENT;
    if (index >= wafer->layer_count)
        return ss_fail(wafer->ctx, SURFSIM_ERR_ARGUMENT,
                       "layer %zu was asked for, but there are %zu", index, wafer->layer_count);
    const ss_layer *layer = &wafer->layers[index];
    surfsim_layer_info info = {
        .thickness_um = layer->thickness_um,
        .consumed_um = layer->consumed_um + ss_wet_step_wear_um(wafer->unfinished, layer),
        .stored_um = layer->stored_um,
        .side = layer->side,
        .buried = index >= wafer->body_count && index < ss_first_film(wafer)};
    memcpy(info.material, layer->material, sizeof info.material);
    ss_struct_write(out, out->size, &info, sizeof info);
    return SURFSIM_OK;
}
