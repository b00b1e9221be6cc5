/* The boundary of the union of a pattern's polygons, within the window. All lengths are in cells
 * from the window's corner. */
#ifndef SS_WAFER_PATTERN_OUTLINE_H
#define SS_WAFER_PATTERN_OUTLINE_H

#include "wafer/pattern.h"

#define SS_NO_SEGMENT UINT32_MAX

/* The shapes lie to its left. */
typedef struct ss_segment {
    double from[2], to[2];
} ss_segment;

/* Segments come in no order. A zeroed struct may be released. */
typedef struct ss_outline {
    ss_segment *segments;
    size_t count, capacity;
} ss_outline;

/* Polygons in cells. Those from `first_eraser` on are taken away from the others. */
typedef struct ss_figure {
    double *xy;
    size_t *vertex_counts;
    size_t count, vertex_count, capacity, vertex_capacity;
    size_t first_eraser;
} ss_figure;

/* Traces the shapes, bias included. Unless `inside` is NULL, it holds nx * ny zeros, and those
 * whose cell's centre lies in a shape become 1. Release `out` even after a failure. */
surfsim_status ss_outline_trace(surfsim_context *ctx, const ss_grid *grid,
                                const ss_pattern *pattern, uint8_t *inside, ss_outline *out);
/* ss_pattern_draw, keeping the outline. Release `out` even after a failure. */
surfsim_status ss_outline_draw(surfsim_context *ctx, const ss_grid *grid, const ss_pattern *pattern,
                               int16_t *distance, ss_outline *out);
surfsim_status ss_outline_append(surfsim_context *ctx, ss_outline *outline, ss_segment segment);
void ss_outline_release(ss_outline *outline);

/* Returns the length, and sets the unit vector from `from` to `to`. */
double ss_segment_direction(const ss_segment *segment, double direction[2]);
/* For loops whose work goes by a segment's length: adds that to `*traced`, and now and then lets
 * the host cancel. */
surfsim_status ss_outline_pace(surfsim_context *ctx, const ss_segment *segment, double *traced);
/* The cell of the window that cell `index` mirrors or repeats, along an axis of `count` cells. */
int32_t ss_fold_cell(int32_t index, int32_t count, bool periodic);

/* The stages of ss_outline_trace. */

/* Adds a polygon, and gives its coordinates for the caller to fill. */
surfsim_status ss_figure_add(surfsim_context *ctx, ss_figure *figure, size_t vertex_count,
                             double **xy);
/* Appends the figure's boundary. Where one shape hides another's edge, the ends are loose. */
surfsim_status ss_outline_sweep(surfsim_context *ctx, const ss_grid *grid, const ss_figure *figure,
                                uint8_t *inside, ss_outline *outline);
/* Makes loose ends meet. `next` receives, for each segment, the one segment that starts where it
 * ends, or SS_NO_SEGMENT. */
surfsim_status ss_outline_join(surfsim_context *ctx, ss_outline *outline, uint32_t *next);
/* Adds the band that the outline passes over as it moves outwards by `bias`. */
surfsim_status ss_figure_bias(surfsim_context *ctx, const ss_grid *grid, const ss_outline *outline,
                              const uint32_t *next, double bias, ss_figure *figure);

#endif
