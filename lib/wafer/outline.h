/* The boundary of the union of a pattern's polygons, within the window. All lengths are in cells
 * from the window's corner. */
#ifndef SS_WAFER_OUTLINE_H
#define SS_WAFER_OUTLINE_H

#include "wafer/pattern.h"

/* The shapes lie to its left. */
typedef struct ss_segment {
    double from[2], to[2];
} ss_segment;

/* Segments come in no order. A zeroed struct may be released. */
typedef struct ss_outline {
    ss_segment *segments;
    size_t count, capacity;
} ss_outline;

/* Traces the shapes before any bias. Unless `inside` is NULL, it holds nx * ny zeros, and those
 * whose cell's centre lies in a shape become 1. Release `out` even after a failure. */
surfsim_status ss_outline_trace(surfsim_context *ctx, const ss_grid *grid,
                                const ss_pattern *pattern, uint8_t *inside, ss_outline *out);
surfsim_status ss_outline_append(surfsim_context *ctx, ss_outline *outline, ss_segment segment);
void ss_outline_release(ss_outline *outline);

#endif
