/* The mask, deposit and strip steps. */
#include "core/memory.h"
#include "core/params.h"
#include "wafer/coating.h"
#include "wafer/state.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Growing a film costs a pass over the surface for every 1.5 cells. */
static const double thickest_film_cells = 1024;

void surfsim_mask_params_init(surfsim_mask_params *params, size_t size)
{
    const surfsim_mask_params defaults = {
        .material = "nitride", .thickness_um = 0.2, .side = SURFSIM_SIDE_TOP};
    ss_struct_write(params, size, &defaults, sizeof defaults);
}

void surfsim_deposit_params_init(surfsim_deposit_params *params, size_t size)
{
    const surfsim_deposit_params defaults = {
        .material = "oxide", .thickness_um = 0.2, .side = SURFSIM_SIDE_TOP};
    ss_struct_write(params, size, &defaults, sizeof defaults);
}

/* `name` is the thickness's, for messages. */
static surfsim_status check_film(const surfsim_wafer *wafer, const surfsim_mask_params *params,
                                 const char *name)
{
    surfsim_context *ctx = wafer->ctx;
    SS_TRY(ss_check_material(ctx, params->material));
    SS_TRY(ss_check_side(ctx, params->side));
    SS_TRY(ss_require_positive(ctx, name, params->thickness_um));
    if (params->thickness_um > thickest_film_cells * wafer->grid.cell_um)
        return ss_fail(ctx, SURFSIM_ERR_TOO_LARGE,
                       "%s is %g µm; at most %g cells, here %g µm, are allowed", name,
                       params->thickness_um, thickest_film_cells,
                       thickest_film_cells * wafer->grid.cell_um);
    if (wafer->layer_count == SS_MAX_LAYERS)
        return ss_fail(ctx, SURFSIM_ERR_TOO_LARGE,
                       "a wafer holds at most %d layers; strip a film first", SS_MAX_LAYERS);
    return SURFSIM_OK;
}

static surfsim_status slice_pattern(const surfsim_wafer *wafer, ss_pattern *pattern)
{
    for (int axis = 0; axis < 2; axis++) {
        /* No cell is larger than half of the wafer's thickness. */
        const ss_slice slice = {axis, wafer->window_um[axis],
                                8 * wafer->thickness_um + 2 * fabs(pattern->bias_um)};
        if (wafer->window_um[axis + 2] == slice.at_um)
            return ss_pattern_slice(wafer->ctx, &slice, pattern);
    }
    return SURFSIM_OK;
}

static surfsim_status coat(const surfsim_wafer *wafer, ss_pattern *pattern, ss_layer *film)
{
    SS_TRY(slice_pattern(wafer, pattern));
    ss_distance solid;
    SS_TRY(ss_wafer_union(wafer, &solid));
    const ss_coating coating = {&wafer->grid, pattern, &solid,
                                film->stored_um / wafer->grid.cell_um, .is_step = true};
    const surfsim_status status = ss_coating_lay(wafer->ctx, &coating, &film->field);
    ss_distance_release(wafer->ctx, &solid);
    return ss_progress_done(wafer->ctx, status);
}

static surfsim_status add_film(surfsim_wafer *wafer, const surfsim_mask_params *params)
{
    surfsim_context *ctx = wafer->ctx;
    SS_TRY(ss_wafer_show(wafer));
    SS_TRY(SS_RESIZE(ctx, wafer->patterns, wafer->pattern_count + 1));
    ss_pattern *pattern = &wafer->patterns[wafer->pattern_count];
    SS_TRY(ss_pattern_create(ctx, &wafer->grid, params, pattern));
    pattern->step = wafer->steps + 1;

    ss_layer film = {.thickness_um = params->thickness_um,
                     .stored_um =
                         fmax(params->thickness_um, SS_THINNEST_FILM_CELLS * wafer->grid.cell_um),
                     .pattern = wafer->pattern_count,
                     .side = params->side};
    snprintf(film.material, sizeof film.material, "%s", params->material);
    const surfsim_status status = coat(wafer, pattern, &film);
    if (status != SURFSIM_OK) {
        ss_pattern_release(pattern);
        return status;
    }
    ss_wafer_end_step(wafer);
    wafer->layers[wafer->layer_count++] = film;
    wafer->pattern_count++;
    if (film.side & SURFSIM_SIDE_TOP)
        wafer->skin_anisotropy[0] = 0;
    if (film.side & SURFSIM_SIDE_BOTTOM)
        wafer->skin_anisotropy[1] = 0;
    wafer->steps++;
    return SURFSIM_OK;
}

surfsim_status surfsim_wafer_mask(surfsim_wafer *wafer, const surfsim_mask_params *params)
{
    if (!wafer)
        return SURFSIM_ERR_ARGUMENT;
    surfsim_mask_params chosen;
    surfsim_mask_params_init(&chosen, sizeof chosen);
    SS_TRY(ss_wafer_require_idle(wafer));
    SS_TRY(ss_params_read(wafer->ctx, &chosen, sizeof chosen, params));
    SS_TRY(check_film(wafer, &chosen, "the mask's thickness"));
    return add_film(wafer, &chosen);
}

surfsim_status surfsim_wafer_deposit(surfsim_wafer *wafer, const surfsim_deposit_params *params)
{
    if (!wafer)
        return SURFSIM_ERR_ARGUMENT;
    surfsim_deposit_params chosen;
    surfsim_deposit_params_init(&chosen, sizeof chosen);
    SS_TRY(ss_wafer_require_idle(wafer));
    SS_TRY(ss_params_read(wafer->ctx, &chosen, sizeof chosen, params));
    if (chosen.reserved != 0)
        return ss_fail(wafer->ctx, SURFSIM_ERR_ARGUMENT, "reserved is %d; it must be 0",
                       chosen.reserved);
    const surfsim_mask_params without_openings = {.material = chosen.material,
                                                  .thickness_um = chosen.thickness_um,
                                                  .drawn = SURFSIM_DRAWN_OPEN,
                                                  .side = chosen.side};
    SS_TRY(check_film(wafer, &without_openings, "the deposit's thickness"));
    return add_film(wafer, &without_openings);
}

static surfsim_status refuse_strip(const surfsim_wafer *wafer, const char *material)
{
    surfsim_context *ctx = wafer->ctx;
    const size_t first = ss_first_film(wafer);
    ss_set_message(ctx, "there is no film of \"%s\" to strip; the wafer has %s", material,
                   wafer->layer_count > first ? "films of" : "no film");
    for (size_t l = first; l < wafer->layer_count; l++)
        ss_set_message(ctx, "%s%s %s", surfsim_context_message(ctx), l > first ? "," : "",
                       wafer->layers[l].material);
    return SURFSIM_ERR_ARGUMENT;
}

surfsim_status surfsim_wafer_strip(surfsim_wafer *wafer, const char *material)
{
    if (!wafer)
        return SURFSIM_ERR_ARGUMENT;
    SS_TRY(ss_wafer_require_idle(wafer));
    SS_TRY(ss_check_material(wafer->ctx, material));
    SS_TRY(ss_wafer_show(wafer));
    size_t kept = ss_first_film(wafer);
    for (size_t l = kept; l < wafer->layer_count; l++) {
        if (ss_same_material(wafer->layers[l].material, material))
            ss_distance_release(wafer->ctx, &wafer->layers[l].field);
        else
            wafer->layers[kept++] = wafer->layers[l];
    }
    if (kept == wafer->layer_count)
        return refuse_strip(wafer, material);
    memset(wafer->layers + kept, 0, (wafer->layer_count - kept) * sizeof *wafer->layers);
    wafer->layer_count = kept;
    ss_wafer_end_step(wafer);
    wafer->steps++;
    return SURFSIM_OK;
}
