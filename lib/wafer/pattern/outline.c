#include "wafer/pattern/outline.h"

#include "core/error.h"
#include "core/memory.h"

#include <math.h>
#include <stdlib.h>

surfsim_status ss_figure_add(surfsim_context *ctx, ss_figure *figure, size_t vertex_count,
                             double **xy)
{
    if (figure->vertex_count + vertex_count > INT32_MAX)
        return ss_fail(ctx, SURFSIM_ERR_TOO_LARGE,
                       "with its bias, the mask has more than %d vertices", INT32_MAX);
    SS_TRY(SS_RESERVE(ctx, figure->vertex_counts, figure->capacity, figure->count + 1));
    SS_TRY(ss_reserve(ctx, &figure->xy, &figure->vertex_capacity,
                      figure->vertex_count + vertex_count, sizeof(double[2])));
    *xy = figure->xy + 2 * figure->vertex_count;
    figure->vertex_counts[figure->count++] = vertex_count;
    figure->vertex_count += vertex_count;
    return SURFSIM_OK;
}

/* The window's far sides were rounded to whole cells. What was drawn up to them still is. */
static void reach_far_side(double *coordinates, size_t vertex_count, double side)
{
    for (size_t v = 0; v < vertex_count; v++) {
        const double here = coordinates[2 * v];
        if (here >= side || here < side - 0.5 - 1e-6 ||
            here != coordinates[2 * ((v + 1) % vertex_count)])
            continue;
        for (size_t w = v; coordinates[2 * w] == here; w = (w + 1) % vertex_count)
            coordinates[2 * w] = side;
        for (size_t w = vertex_count - 1; v == 0 && coordinates[2 * w] == here; w--)
            coordinates[2 * w] = side;
    }
}

static bool misses_window(const ss_grid *grid, const double *xy_um, size_t vertex_count)
{
    const double x1_um = grid->x0_um + grid->nx * grid->cell_um;
    const double y1_um = grid->y0_um + grid->ny * grid->cell_um;
    unsigned sides_passed = 15;
    for (const double *p = xy_um; p < xy_um + 2 * vertex_count && sides_passed; p += 2)
        sides_passed &= (unsigned)((p[0] <= grid->x0_um) | (p[0] >= x1_um) << 1 |
                                   (p[1] <= grid->y0_um) << 2 | (p[1] >= y1_um) << 3);
    return sides_passed != 0;
}

static surfsim_status figure_of(surfsim_context *ctx, const ss_grid *grid,
                                const ss_pattern *pattern, ss_figure *figure)
{
    const double *xy_um = pattern->xy_um;
    for (size_t p = 0; p < pattern->polygon_count; xy_um += 2 * pattern->vertex_counts[p++]) {
        SS_ALLOW_CANCEL_EVERY(ctx, p, SS_SLOW_TURNS);
        const size_t count = pattern->vertex_counts[p];
        if (misses_window(grid, xy_um, count))
            continue;
        double *xy;
        SS_TRY(ss_figure_add(ctx, figure, count, &xy));
        for (size_t v = 0; v < count; v++) {
            xy[2 * v] = (xy_um[2 * v] - grid->x0_um) / grid->cell_um;
            xy[2 * v + 1] = (xy_um[2 * v + 1] - grid->y0_um) / grid->cell_um;
        }
        reach_far_side(xy, count, grid->nx);
        reach_far_side(xy + 1, count, grid->ny);
    }
    return SURFSIM_OK;
}

/* Traces the figure, then grows it by `bias` for the next call. */
static surfsim_status trace_figure(surfsim_context *ctx, const ss_grid *grid, ss_figure *figure,
                                   double bias, uint8_t *inside, ss_outline *outline)
{
    outline->count = 0;
    SS_TRY(ss_outline_sweep(ctx, grid, figure, inside, outline));
    uint32_t *next;
    SS_TRY(SS_ALLOC(ctx, next, outline->count));
    surfsim_status status = ss_outline_join(ctx, outline, next);
    if (status == SURFSIM_OK && bias != 0)
        status = ss_figure_bias(ctx, grid, outline, next, bias, figure);
    free(next);
    return status;
}

surfsim_status ss_outline_trace(surfsim_context *ctx, const ss_grid *grid,
                                const ss_pattern *pattern, uint8_t *inside, ss_outline *out)
{
    *out = (ss_outline){0};
    ss_figure figure = {.first_eraser = SIZE_MAX};
    surfsim_status status = figure_of(ctx, grid, pattern, &figure);
    if (status == SURFSIM_OK && pattern->bias_um != 0)
        status = trace_figure(ctx, grid, &figure, pattern->bias_um / grid->cell_um, NULL, out);
    if (status == SURFSIM_OK)
        status = trace_figure(ctx, grid, &figure, 0, inside, out);
    free(figure.xy);
    free(figure.vertex_counts);
    return status;
}

surfsim_status ss_outline_append(surfsim_context *ctx, ss_outline *outline, ss_segment segment)
{
    if (outline->count == outline->capacity) {
        const size_t capacity = 2 * outline->capacity + 64;
        if (capacity > INT32_MAX)
            return ss_fail(ctx, SURFSIM_ERR_TOO_LARGE, "the mask has more than %zu edges",
                           outline->count);
        SS_TRY(SS_RESIZE(ctx, outline->segments, capacity));
        outline->capacity = capacity;
    }
    outline->segments[outline->count++] = segment;
    return SURFSIM_OK;
}

void ss_outline_release(ss_outline *outline)
{
    free(outline->segments);
    *outline = (ss_outline){0};
}

double ss_segment_direction(const ss_segment *segment, double direction[2])
{
    const double dx = segment->to[0] - segment->from[0], dy = segment->to[1] - segment->from[1];
    const double length = sqrt(dx * dx + dy * dy);
    direction[0] = length > 0 ? dx / length : 1;
    direction[1] = length > 0 ? dy / length : 0;
    return length;
}

surfsim_status ss_outline_pace(surfsim_context *ctx, const ss_segment *segment, double *traced)
{
    const double ends = 4;
    *traced +=
        ends + fabs(segment->to[0] - segment->from[0]) + fabs(segment->to[1] - segment->from[1]);
    if (*traced < SS_QUICK_TURNS)
        return SURFSIM_OK;
    *traced = 0;
    return ss_allow_cancel(ctx);
}

int32_t ss_fold_cell(int32_t index, int32_t count, bool periodic)
{
    if (index >= 0 && index < count)
        return index;
    const int32_t period = periodic ? count : 2 * count;
    const int32_t within = (index % period + period) % period;
    return within < count ? within : period - 1 - within;
}
