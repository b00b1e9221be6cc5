/* An outline sorted into tiles, so that short rays can be cast at it. Lengths are in cells. */
#ifndef SS_WAFER_PATTERN_SEGMENT_MAP_H
#define SS_WAFER_PATTERN_SEGMENT_MAP_H

#include "wafer/pattern/outline.h"

/* Rays start in the window, and are no longer than this. */
#define SS_LONGEST_RAY 8

/* A zeroed struct may be released. */
typedef struct ss_segment_map {
    const ss_outline *outline;
    int32_t tiles[2];
    size_t *tile_ends; /* in `members` */
    uint32_t *members;
} ss_segment_map;

/* First appends to `outline` its images just beyond the window. Release `out` after a failure. */
surfsim_status ss_segment_map_create(surfsim_context *ctx, const ss_grid *grid, ss_outline *outline,
                                     ss_segment_map *out);
void ss_segment_map_release(ss_segment_map *map);

/* The first segment that a ray from `from` along the unit vector `direction` meets within
 * `*length`, which then becomes the distance to it; or NULL. It ignores what it starts on. */
const ss_segment *ss_segment_map_cast(const ss_segment_map *map, const double from[2],
                                      const double direction[2], double *length);

#endif
