/* A pattern's signed distance: each segment of its outline is stamped on the cells near it. */
#include "core/error.h"
#include "wafer/distance_builder.h"
#include "wafer/pattern/outline.h"

#include <math.h>
#include <stdlib.h>

#define BAND_CELLS ((double)DISTANCE_BAND / DISTANCE_ONE)

/* While it is drawn, the distance has no sign. */
typedef struct canvas {
    const ss_grid *grid;
    int16_t *distance;
} canvas;

/* The first of `count` cells whose centre is at or beyond `position`. */
static int32_t cell_from(double position, int32_t count)
{
    return position <= 0.5 ? 0 : position >= count ? count : (int32_t)ceil(position - 0.5);
}

static void stamp_row(const canvas *c, const ss_segment *segment, int32_t row)
{
    const double dx = segment->to[0] - segment->from[0], dy = segment->to[1] - segment->from[1];
    const double y = row + 0.5 - segment->from[1];
    double near_x[2] = {0, dx}; /* of the part within reach of this row */
    for (int end = 0; end < 2 && dx != 0 && dy != 0; end++) {
        const double t = (end ? y + BAND_CELLS : y - BAND_CELLS) / dy;
        near_x[end] = dx * SS_MIN(SS_MAX(t, 0), 1);
    }
    const double low_x = segment->from[0] + SS_MIN(near_x[0], near_x[1]) - BAND_CELLS;
    const double high_x = segment->from[0] + SS_MAX(near_x[0], near_x[1]) + BAND_CELLS;
    const double per_length2 = 1 / (dx * dx + dy * dy + 1e-30);
    int16_t *cells = c->distance + (size_t)row * (size_t)c->grid->nx;
    const int32_t end = cell_from(high_x, c->grid->nx);
    for (int32_t i = cell_from(low_x, c->grid->nx); i < end; i++) {
        const double x = i + 0.5 - segment->from[0];
        const double along = (x * dx + y * dy) * per_length2, t = SS_MIN(SS_MAX(along, 0), 1);
        const double away2 = (x - t * dx) * (x - t * dx) + (y - t * dy) * (y - t * dy);
        const double so_far = (double)cells[i] / DISTANCE_ONE;
        if (away2 < so_far * so_far)
            cells[i] = ss_voxel_of(sqrt(away2) + 1e-9);
    }
}

static void stamp(const canvas *c, const ss_segment *segment)
{
    if (SS_MAX(segment->from[0], segment->to[0]) + BAND_CELLS < 0 ||
        SS_MIN(segment->from[0], segment->to[0]) - BAND_CELLS > c->grid->nx)
        return;
    const double low_y = SS_MIN(segment->from[1], segment->to[1]) - BAND_CELLS;
    const double high_y = SS_MAX(segment->from[1], segment->to[1]) + BAND_CELLS;
    const int32_t end = cell_from(high_y, c->grid->ny);
    for (int32_t row = cell_from(low_y, c->grid->ny); row < end; row++)
        stamp_row(c, segment, row);
}

/* A mirror image is never nearer than its original, but a periodic one can be. */
static void stamp_with_images(const canvas *c, const ss_segment *segment)
{
    const int images = c->grid->periodic ? 1 : 0;
    for (int j = -images; j <= images; j++)
        for (int i = -images; i <= images; i++) {
            const double x = (double)i * c->grid->nx, y = (double)j * c->grid->ny;
            stamp(c, &(ss_segment){{segment->from[0] + x, segment->from[1] + y},
                                   {segment->to[0] + x, segment->to[1] + y}});
        }
}

static surfsim_status stamp_outline(surfsim_context *ctx, const canvas *c,
                                    const ss_outline *outline)
{
    for (size_t i = 0; i < (size_t)c->grid->nx * (size_t)c->grid->ny; i++)
        c->distance[i] = DISTANCE_BAND;
    double traced = 0;
    for (size_t i = 0; i < outline->count; i++) {
        stamp_with_images(c, &outline->segments[i]);
        SS_TRY(ss_outline_pace(ctx, &outline->segments[i], &traced));
    }
    return SURFSIM_OK;
}

surfsim_status ss_outline_draw(surfsim_context *ctx, const ss_grid *grid, const ss_pattern *pattern,
                               int16_t *distance, ss_outline *out)
{
    *out = (ss_outline){0};
    const size_t cells = (size_t)grid->nx * (size_t)grid->ny;
    uint8_t *inside;
    SS_TRY(SS_ALLOC(ctx, inside, cells));
    surfsim_status status = ss_outline_trace(ctx, grid, pattern, inside, out);
    if (status == SURFSIM_OK)
        status = stamp_outline(ctx, &(canvas){grid, distance}, out);
    const uint8_t under_film = pattern->drawn == SURFSIM_DRAWN_COVERED;
    for (size_t i = 0; i < cells && status == SURFSIM_OK; i++)
        distance[i] = (int16_t)(inside[i] == under_film ? -distance[i] : distance[i]);
    free(inside);
    return status;
}

surfsim_status ss_pattern_draw(surfsim_context *ctx, const ss_grid *grid, const ss_pattern *pattern,
                               int16_t *distance)
{
    ss_outline outline;
    const surfsim_status status = ss_outline_draw(ctx, grid, pattern, distance, &outline);
    ss_outline_release(&outline);
    return status;
}
