/* Mask patterns: polygons, and their signed distance over the window. */
#ifndef SS_WAFER_PATTERN_H
#define SS_WAFER_PATTERN_H

#include "wafer/distance.h"

#include <surfsim/wafer.h>

/* A mask's shapes where they lie on the wafer. The wafer keeps one for each mask step, so that it
 * can be drawn again at another resolution. A zeroed struct may be released. */
typedef struct ss_pattern {
    double *xy_um; /* rotated and shifted already */
    size_t *vertex_counts;
    size_t polygon_count, vertex_count;
    double bias_um;
    int32_t drawn; /* a surfsim_drawn */
    int32_t side;  /* a surfsim_side */
    uint64_t step;
} ss_pattern;

/* Checks the shapes, rotate_deg, offset_um, bias_um and drawn, and copies them and the side. */
surfsim_status ss_pattern_create(surfsim_context *ctx, const ss_grid *grid,
                                 const surfsim_mask_params *params, ss_pattern *out);
void ss_pattern_release(ss_pattern *pattern);
/* Whether a pattern from outside is one that could have been made. */
bool ss_pattern_is_sound(const ss_pattern *pattern);

/* The line that a slice of a wafer stands for. */
typedef struct ss_slice {
    int axis; /* the line is where this coordinate is `at_um` */
    double at_um;
    double reach_um; /* to either side; more than any cell or bias */
} ss_slice;

/* Replaces the shapes by strips at right angles to the line, wherever it runs inside them. Release
 * the pattern whether or not this succeeds. */
surfsim_status ss_pattern_slice(surfsim_context *ctx, const ss_slice *slice, ss_pattern *pattern);

/* Fills nx * ny values, row 0 at y0, with the distance from each cell's centre to the film's edge:
 * negative where the film stays, and scaled and clamped as a voxel is. */
surfsim_status ss_pattern_draw(surfsim_context *ctx, const ss_grid *grid, const ss_pattern *pattern,
                               int16_t *distance);

/* Warns once, saying where, about the narrowest feature under four cells, or about shapes that all
 * miss the window. `distance` is what ss_pattern_draw gave. */
surfsim_status ss_pattern_warn(surfsim_context *ctx, const ss_grid *grid, const ss_pattern *pattern,
                               const int16_t *distance);

/* Measures the pattern's openings on one face. `depth_um` holds, for each cell, how far below that
 * original face the first silicon lies, or NaN where there is none. */
surfsim_status ss_pattern_measure(surfsim_context *ctx, const ss_grid *grid,
                                  const ss_pattern *pattern, surfsim_side face,
                                  const float *depth_um, double thickness_um,
                                  surfsim_opening_fn *visit, void *user);

#endif
