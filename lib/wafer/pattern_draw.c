/* A pattern's signed distance: each segment of its outline is stamped on the cells near it. */
#include "core/error.h"
#include "wafer/distance_builder.h"
#include "wafer/outline.h"

#include <math.h>
#include <stdlib.h>

#define BAND_CELLS ((double)DISTANCE_BAND / DISTANCE_ONE)

/* While it is drawn, the distance is negative inside the shapes. */
typedef struct canvas {
    const ss_grid *grid;
    const uint8_t *inside;
    int16_t *distance;
    double bias, reach; /* in cells */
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
        const double t = (end ? y + c->reach : y - c->reach) / dy;
        near_x[end] = dx * SS_MIN(SS_MAX(t, 0), 1);
    }
    const double low_x = segment->from[0] + SS_MIN(near_x[0], near_x[1]) - c->reach;
    const double high_x = segment->from[0] + SS_MAX(near_x[0], near_x[1]) + c->reach;
    const double per_length2 = 1 / (dx * dx + dy * dy + 1e-30);
    const int32_t end = cell_from(high_x, c->grid->nx);
    for (int32_t i = cell_from(low_x, c->grid->nx); i < end; i++) {
        const double x = i + 0.5 - segment->from[0];
        const double along = (x * dx + y * dy) * per_length2, t = SS_MIN(SS_MAX(along, 0), 1);
        const double away = sqrt((x - t * dx) * (x - t * dx) + (y - t * dy) * (y - t * dy));
        const size_t cell = (size_t)row * (size_t)c->grid->nx + (size_t)i;
        /* A centre right on the edge keeps its side. */
        const double side = c->inside[cell] ? -1 : 1;
        const int16_t value = ss_voxel_of(side * SS_MAX(away, 1e-9) - c->bias);
        if (c->inside[cell] ? value > c->distance[cell] : value < c->distance[cell])
            c->distance[cell] = value;
    }
}

static void stamp(const canvas *c, const ss_segment *segment)
{
    if (SS_MAX(segment->from[0], segment->to[0]) + c->reach < 0 ||
        SS_MIN(segment->from[0], segment->to[0]) - c->reach > c->grid->nx)
        return;
    const double low_y = SS_MIN(segment->from[1], segment->to[1]) - c->reach;
    const double high_y = SS_MAX(segment->from[1], segment->to[1]) + c->reach;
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

surfsim_status ss_pattern_draw(surfsim_context *ctx, const ss_grid *grid, const ss_pattern *pattern,
                               int16_t *distance)
{
    const size_t cells = (size_t)grid->nx * (size_t)grid->ny;
    uint8_t *inside;
    SS_TRY(SS_ALLOC(ctx, inside, cells));
    ss_outline outline;
    const surfsim_status status = ss_outline_trace(ctx, grid, pattern, inside, &outline);
    if (status == SURFSIM_OK) {
        const double bias = pattern->bias_um / grid->cell_um;
        const canvas c = {grid, inside, distance, bias, fabs(bias) + BAND_CELLS};
        for (size_t i = 0; i < cells; i++)
            distance[i] = inside[i] ? -DISTANCE_BAND : DISTANCE_BAND;
        for (size_t i = 0; i < outline.count; i++)
            stamp_with_images(&c, &outline.segments[i]);
        if (pattern->drawn == SURFSIM_DRAWN_OPEN)
            for (size_t i = 0; i < cells; i++)
                distance[i] = (int16_t)-distance[i];
    }
    ss_outline_release(&outline);
    free(inside);
    return status;
}
