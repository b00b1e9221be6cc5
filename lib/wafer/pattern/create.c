#include "wafer/pattern.h"

#include "core/error.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A kilometre: far beyond any wafer, and near enough for doubles to resolve a small cell. */
#define FARTHEST_UM 1e9
#define MOST_VERTICES ((size_t)INT32_MAX)

static surfsim_status require_length(surfsim_context *ctx, const char *name, double length_um)
{
    if (fabs(length_um) <= FARTHEST_UM)
        return SURFSIM_OK;
    return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "%s is %g; it must be finite and within ±%g", name,
                   length_um, FARTHEST_UM);
}

static surfsim_status check_placement(surfsim_context *ctx, const surfsim_mask_params *params)
{
    SS_TRY(ss_require_finite(ctx, "rotate_deg", params->rotate_deg));
    SS_TRY(require_length(ctx, "offset_um[0]", params->offset_um[0]));
    SS_TRY(require_length(ctx, "offset_um[1]", params->offset_um[1]));
    SS_TRY(require_length(ctx, "bias_um", params->bias_um));
    if (params->drawn != SURFSIM_DRAWN_OPEN && params->drawn != SURFSIM_DRAWN_COVERED)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "drawn is %d; it must be SURFSIM_DRAWN_OPEN or SURFSIM_DRAWN_COVERED",
                       params->drawn);
    return SURFSIM_OK;
}

static surfsim_status count_vertices(surfsim_context *ctx, const surfsim_polygons *shapes,
                                     size_t *total)
{
    if (shapes->count > 0 && (!shapes->xy_um || !shapes->vertex_counts))
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "shapes.count is %zu, but shapes.xy_um or shapes.vertex_counts is NULL",
                       shapes->count);
    *total = 0;
    for (size_t p = 0; p < shapes->count; p++) {
        const size_t count = shapes->vertex_counts[p];
        if (count < 3)
            return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                           "polygon %zu of %zu has %zu vertices; it needs at least 3", p + 1,
                           shapes->count, count);
        if (count > MOST_VERTICES - *total)
            return ss_fail(ctx, SURFSIM_ERR_TOO_LARGE, "the mask has more than %zu vertices",
                           MOST_VERTICES);
        *total += count;
    }
    return SURFSIM_OK;
}

static surfsim_status check_vertices(surfsim_context *ctx, const surfsim_polygons *shapes)
{
    const double *xy = shapes->xy_um;
    for (size_t p = 0; p < shapes->count; p++)
        for (size_t v = 0; v < shapes->vertex_counts[p]; v++, xy += 2)
            if (!(fabs(xy[0]) <= FARTHEST_UM && fabs(xy[1]) <= FARTHEST_UM))
                return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                               "vertex %zu of polygon %zu is at (%g, %g); coordinates must be "
                               "finite and within ±%g µm",
                               v + 1, p + 1, xy[0], xy[1], FARTHEST_UM);
    return SURFSIM_OK;
}

/* Exact at multiples of 90°, which keeps upright edges upright. */
static void turn_of(double degrees, double *cosine, double *sine)
{
    const double within_turn = fmod(degrees, 360);
    *cosine = cos(within_turn * SS_RADIANS_PER_DEGREE);
    *sine = sin(within_turn * SS_RADIANS_PER_DEGREE);
    if (fmod(within_turn, 90) == 0) {
        *cosine = round(*cosine);
        *sine = round(*sine);
    }
}

static void place_vertices(const ss_grid *grid, const surfsim_mask_params *params,
                           ss_pattern *pattern)
{
    double cosine, sine;
    turn_of(params->rotate_deg, &cosine, &sine);
    const double centre_x = grid->x0_um + 0.5 * grid->nx * grid->cell_um;
    const double centre_y = grid->y0_um + 0.5 * grid->ny * grid->cell_um;
    const double shift_x = centre_x - (cosine * centre_x - sine * centre_y) + params->offset_um[0];
    const double shift_y = centre_y - (sine * centre_x + cosine * centre_y) + params->offset_um[1];
    for (size_t v = 0; v < pattern->vertex_count; v++) {
        const double x = params->shapes.xy_um[2 * v], y = params->shapes.xy_um[2 * v + 1];
        pattern->xy_um[2 * v] = cosine * x - sine * y + shift_x;
        pattern->xy_um[2 * v + 1] = sine * x + cosine * y + shift_y;
    }
}

surfsim_status ss_pattern_create(surfsim_context *ctx, const ss_grid *grid,
                                 const surfsim_mask_params *params, ss_pattern *out)
{
    *out = (ss_pattern){0};
    ss_pattern pattern = {.polygon_count = params->shapes.count,
                          .bias_um = params->bias_um,
                          .drawn = params->drawn,
                          .side = params->side};
    SS_TRY(check_placement(ctx, params));
    SS_TRY(count_vertices(ctx, &params->shapes, &pattern.vertex_count));
    SS_TRY(check_vertices(ctx, &params->shapes));
    if (SS_ALLOC(ctx, pattern.xy_um, 2 * pattern.vertex_count) != SURFSIM_OK ||
        SS_ALLOC(ctx, pattern.vertex_counts, pattern.polygon_count) != SURFSIM_OK) {
        ss_pattern_release(&pattern);
        return SURFSIM_ERR_MEMORY;
    }
    if (pattern.polygon_count > 0)
        memcpy(pattern.vertex_counts, params->shapes.vertex_counts,
               pattern.polygon_count * sizeof *pattern.vertex_counts);
    place_vertices(grid, params, &pattern);
    *out = pattern;
    return SURFSIM_OK;
}

bool ss_pattern_is_sound(const ss_pattern *pattern)
{
    size_t left = pattern->vertex_count;
    for (size_t p = 0; p < pattern->polygon_count; left -= pattern->vertex_counts[p++])
        if (pattern->vertex_counts[p] < 3 || pattern->vertex_counts[p] > left)
            return false;
    /* Turning, shifting and slicing take vertices farther out than they were given. */
    for (size_t n = 0; n < 2 * pattern->vertex_count; n++)
        if (!(fabs(pattern->xy_um[n]) <= 16 * FARTHEST_UM))
            return false;
    return left == 0 && pattern->vertex_count <= MOST_VERTICES &&
           fabs(pattern->bias_um) <= FARTHEST_UM &&
           (pattern->drawn == SURFSIM_DRAWN_OPEN || pattern->drawn == SURFSIM_DRAWN_COVERED);
}

void ss_pattern_release(ss_pattern *pattern)
{
    free(pattern->xy_um);
    free(pattern->vertex_counts);
    *pattern = (ss_pattern){0};
}
