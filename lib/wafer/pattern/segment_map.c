#include "wafer/pattern/segment_map.h"

#include "core/error.h"

#include <math.h>
#include <stdlib.h>

#define TILE_CELLS 8

/* The image of a segment in the window that lies `step` windows away along `axis`. */
static ss_segment image_of(ss_segment segment, int axis, int step, double size, bool periodic)
{
    if (periodic) {
        segment.from[axis] += step * size;
        segment.to[axis] += step * size;
        return segment;
    }
    ss_segment image = {{segment.to[0], segment.to[1]}, {segment.from[0], segment.from[1]}};
    image.from[axis] = (step + 1) * size - image.from[axis];
    image.to[axis] = (step + 1) * size - image.to[axis];
    return image;
}

static surfsim_status add_images(surfsim_context *ctx, const ss_grid *grid, int axis,
                                 ss_outline *outline)
{
    const double size = axis == 0 ? grid->nx : grid->ny;
    const size_t count = outline->count;
    for (size_t n = 0; n < count; n++)
        for (int step = -1; step <= 1; step += 2) {
            const ss_segment s = image_of(outline->segments[n], axis, step, size, grid->periodic);
            /* A slanted edge makes slivers with its mirror image that nobody drew. */
            if (!grid->periodic && s.from[axis] != s.to[axis])
                continue;
            if (SS_MAX(s.from[axis], s.to[axis]) > -SS_LONGEST_RAY &&
                SS_MIN(s.from[axis], s.to[axis]) < size + SS_LONGEST_RAY)
                SS_TRY(ss_outline_append(ctx, outline, s));
        }
    return SURFSIM_OK;
}

typedef struct tile_range {
    int32_t low[2], high[2];
} tile_range;

/* The tiles under the box round two points. The outermost tiles take all that lies beyond. */
static tile_range tiles_under(const ss_segment_map *map, const double a[2], const double b[2])
{
    tile_range range;
    for (int axis = 0; axis < 2; axis++) {
        const int32_t last = map->tiles[axis] - 1;
        const int32_t low = (int32_t)(SS_MIN(a[axis], b[axis]) / TILE_CELLS);
        const int32_t high = (int32_t)(SS_MAX(a[axis], b[axis]) / TILE_CELLS);
        range.low[axis] = SS_MIN(SS_MAX(low, 0), last);
        range.high[axis] = SS_MIN(SS_MAX(high, 0), last);
    }
    return range;
}

static size_t tile_at(const ss_segment_map *map, int32_t i, int32_t j)
{
    return (size_t)j * (size_t)map->tiles[0] + (size_t)i;
}

static bool holds(const tile_range *range, int32_t i, int32_t j)
{
    return i >= range->low[0] && i <= range->high[0] && j >= range->low[1] && j <= range->high[1];
}

/* Counts the segment in each of its tiles and, once there is room, lists it there. */
static void deal_segment(ss_segment_map *map, uint32_t n)
{
    const ss_segment *s = &map->outline->segments[n];
    double u[2];
    const double length = ss_segment_direction(s, u);
    const int pieces = (int)(length / TILE_CELLS) + 1;
    tile_range done = {{0, 0}, {-1, -1}};
    for (int piece = 0; piece < pieces; piece++) {
        const double a = length * piece / pieces, b = length * (piece + 1) / pieces;
        const tile_range range =
            tiles_under(map, (double[]){s->from[0] + a * u[0], s->from[1] + a * u[1]},
                        (double[]){s->from[0] + b * u[0], s->from[1] + b * u[1]});
        for (int32_t j = range.low[1]; j <= range.high[1]; j++)
            for (int32_t i = range.low[0]; i <= range.high[0]; i++) {
                if (holds(&done, i, j))
                    continue;
                const size_t place = map->tile_ends[tile_at(map, i, j)]++;
                if (map->members)
                    map->members[place] = n;
            }
        done = range;
    }
}

static surfsim_status deal_segments(surfsim_context *ctx, ss_segment_map *map)
{
    for (uint32_t n = 0; n < map->outline->count; n++) {
        SS_ALLOW_CANCEL_EVERY(ctx, n, SS_QUICK_TURNS);
        deal_segment(map, n);
    }
    return SURFSIM_OK;
}

surfsim_status ss_segment_map_create(surfsim_context *ctx, const ss_grid *grid, ss_outline *outline,
                                     ss_segment_map *out)
{
    *out = (ss_segment_map){.outline = outline,
                            .tiles = {grid->nx / TILE_CELLS + 1, grid->ny / TILE_CELLS + 1}};
    SS_TRY(add_images(ctx, grid, 0, outline));
    SS_TRY(add_images(ctx, grid, 1, outline));
    const size_t tile_count = tile_at(out, 0, out->tiles[1]);
    SS_TRY(SS_ALLOC(ctx, out->tile_ends, tile_count));
    SS_TRY(deal_segments(ctx, out));
    size_t total = 0;
    for (size_t tile = 0; tile < tile_count; tile++) {
        total += out->tile_ends[tile];
        out->tile_ends[tile] = total - out->tile_ends[tile];
    }
    SS_TRY(SS_ALLOC(ctx, out->members, total));
    return deal_segments(ctx, out);
}

void ss_segment_map_release(ss_segment_map *map)
{
    free(map->tile_ends);
    free(map->members);
    *map = (ss_segment_map){0};
}

static double distance_along(const ss_segment *s, const double from[2], const double direction[2])
{
    const double a[2] = {s->from[0] - from[0], s->from[1] - from[1]};
    const double b[2] = {s->to[0] - from[0], s->to[1] - from[1]};
    /* The tolerance keeps a ray from slipping through a vertex. */
    const double a_aside = a[0] * direction[1] - a[1] * direction[0];
    const double b_aside = b[0] * direction[1] - b[1] * direction[0];
    if (a_aside * b_aside > 1e-9 || fabs(a_aside - b_aside) < 1e-4)
        return INFINITY;
    return (a[0] * b[1] - a[1] * b[0]) / (a_aside - b_aside);
}

const ss_segment *ss_segment_map_cast(const ss_segment_map *map, const double from[2],
                                      const double direction[2], double *length)
{
    const double to[2] = {from[0] + *length * direction[0], from[1] + *length * direction[1]};
    const tile_range range = tiles_under(map, from, to);
    const ss_segment *first = NULL;
    for (int32_t j = range.low[1]; j <= range.high[1]; j++) {
        const size_t low = tile_at(map, range.low[0], j), high = tile_at(map, range.high[0], j);
        for (size_t m = low ? map->tile_ends[low - 1] : 0; m < map->tile_ends[high]; m++) {
            const ss_segment *s = &map->outline->segments[map->members[m]];
            const double along = distance_along(s, from, direction);
            if (along > 1e-6 && along < *length) {
                *length = along;
                first = s;
            }
        }
    }
    return first;
}
