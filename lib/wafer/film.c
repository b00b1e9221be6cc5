/* The mask and strip steps. */
#include "wafer/film.h"

#include "wafer/reach.h"
#include "wafer/shaping.h"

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

/* What a film is cut from; all of it is released together. */
typedef struct coating {
    ss_buffer pattern;
    ss_distance silicon, solid, coated;
    ss_reach reach;
} coating;

static void release_coating(surfsim_context *ctx, coating *coat)
{
    ss_buffer_release(ctx, &coat->pattern);
    ss_distance_release(ctx, &coat->silicon);
    ss_distance_release(ctx, &coat->solid);
    ss_distance_release(ctx, &coat->coated);
    ss_reach_release(ctx, &coat->reach);
}

static surfsim_status draw_pattern(surfsim_context *ctx, const ss_grid *grid,
                                   const ss_pattern *pattern, bool warn, ss_buffer *out)
{
    void *distance;
    SS_TRY(ss_buffer_create(ctx, (size_t)grid->nx * (size_t)grid->ny * sizeof(int16_t), out));
    SS_TRY(ss_buffer_map(ctx, out, SS_OVERWRITE, &distance));
    const surfsim_status status = ss_pattern_draw(ctx, grid, pattern, distance);
    if (status == SURFSIM_OK && warn)
        ss_pattern_warn(ctx, grid, pattern, distance);
    ss_buffer_unmap(ctx, out, distance);
    return status;
}

static surfsim_status cut_film(surfsim_context *ctx, const coating *coat, ss_distance *out)
{
    ss_kernel *kernel;
    SS_TRY(ss_kernel_get(ctx, &ss_program_shaping, "", "cut_film", &kernel));
    return ss_distance_build(ctx, kernel, coat->coated.extent,
                             SS_ARGUMENTS(SS_DISTANCE(coat->coated), SS_DISTANCE(coat->solid),
                                          SS_BUFFER(coat->pattern), SS_REACH(coat->reach)),
                             out);
}

static surfsim_status thicken(const surfsim_wafer *wafer, const ss_grid *grid,
                              const ss_distance *fields, size_t layer, double cells, coating *coat)
{
    surfsim_context *ctx = wafer->ctx;
    const ss_distance *bodies[SS_MAX_BODIES];
    for (size_t b = 0; b < wafer->body_count; b++)
        bodies[b] = &fields[b];
    coat->reach.limits = (ss_reach_limits){.from_top = true, .from_bottom = true};
    SS_TRY(draw_pattern(ctx, grid, &wafer->patterns[wafer->layers[layer].pattern], false,
                        &coat->pattern));
    SS_TRY(ss_distance_union(ctx, bodies, wafer->body_count, &coat->solid));
    return ss_distance_grow(ctx, &fields[layer], cells, &coat->coated);
}

surfsim_status ss_film_thicken(const surfsim_wafer *wafer, const ss_grid *grid,
                               const ss_distance *fields, size_t layer, double cells,
                               ss_distance *out)
{
    coating coat = {0};
    surfsim_status status = thicken(wafer, grid, fields, layer, cells, &coat);
    if (status == SURFSIM_OK)
        status = cut_film(wafer->ctx, &coat, out);
    release_coating(wafer->ctx, &coat);
    return status;
}

static surfsim_status deposit(const surfsim_wafer *wafer, const ss_pattern *pattern, coating *coat,
                              ss_layer *film)
{
    surfsim_context *ctx = wafer->ctx;
    SS_TRY(draw_pattern(ctx, &wafer->grid, pattern, true, &coat->pattern));
    SS_TRY(ss_wafer_union(wafer, wafer->body_count, &coat->silicon));
    SS_TRY(ss_wafer_union(wafer, wafer->layer_count, &coat->solid));
    SS_TRY(ss_reach_find(ctx, &coat->silicon, &coat->solid, (surfsim_side)film->side, NULL,
                         &coat->reach));
    SS_TRY(
        ss_distance_grow(ctx, &coat->solid, film->stored_um / wafer->grid.cell_um, &coat->coated));
    return cut_film(ctx, coat, &film->field);
}

static surfsim_status check_mask(const surfsim_wafer *wafer, const surfsim_mask_params *params)
{
    surfsim_context *ctx = wafer->ctx;
    SS_TRY(ss_check_material(ctx, params->material));
    SS_TRY(ss_check_side(ctx, params->side));
    SS_TRY(ss_require_positive(ctx, "the mask's thickness", params->thickness_um));
    if (params->thickness_um > thickest_film_cells * wafer->grid.cell_um)
        return ss_fail(ctx, SURFSIM_ERR_TOO_LARGE,
                       "the mask's thickness is %g µm; at most %g cells, here %g µm, are allowed",
                       params->thickness_um, thickest_film_cells,
                       thickest_film_cells * wafer->grid.cell_um);
    if (wafer->layer_count == SS_MAX_LAYERS)
        return ss_fail(ctx, SURFSIM_ERR_TOO_LARGE,
                       "a wafer holds at most %d layers; strip a film first", SS_MAX_LAYERS);
    return SURFSIM_OK;
}

surfsim_status surfsim_wafer_mask(surfsim_wafer *wafer, const surfsim_mask_params *params)
{
    if (!wafer)
        return SURFSIM_ERR_ARGUMENT;
    surfsim_context *ctx = wafer->ctx;
    surfsim_mask_params chosen;
    surfsim_mask_params_init(&chosen, sizeof chosen);
    SS_TRY(ss_wafer_require_idle(wafer));
    SS_TRY(ss_params_read(ctx, &chosen, sizeof chosen, params));
    SS_TRY(check_mask(wafer, &chosen));

    ss_pattern *patterns =
        ss_realloc(ctx, wafer->patterns, wafer->pattern_count + 1, sizeof *patterns);
    if (!patterns)
        return SURFSIM_ERR_MEMORY;
    wafer->patterns = patterns;
    ss_pattern *pattern = &patterns[wafer->pattern_count];
    SS_TRY(ss_pattern_create(ctx, &wafer->grid, &chosen, pattern));
    pattern->step = wafer->steps + 1;

    ss_layer film = {.thickness_um = chosen.thickness_um,
                     .stored_um =
                         fmax(chosen.thickness_um, SS_THINNEST_FILM_CELLS * wafer->grid.cell_um),
                     .pattern = wafer->pattern_count,
                     .side = chosen.side};
    snprintf(film.material, sizeof film.material, "%s", chosen.material);
    coating coat = {0};
    const surfsim_status status = deposit(wafer, pattern, &coat, &film);
    release_coating(ctx, &coat);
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
