/* Lines through the window, and where a signed distance changes sign along one. Lengths are in
 * cells. */
#ifndef SS_WAFER_PROFILE_LINE_H
#define SS_WAFER_PROFILE_LINE_H

#include "wafer/pattern/outline.h"

#include <math.h>

typedef double ss_line_fn(const void *line, double position);

/* The first position from `from` up to `to` at which `distance` is not positive, or NaN. Steps are
 * whole cells, so a walk that starts at a voxel's centre meets every voxel that matters. */
static inline double ss_march(ss_line_fn *distance, const void *line, double from, double to)
{
    double before = from, before_value = distance(line, from);
    if (before_value <= 0)
        return from;
    while (before < to) {
        double after = before + (before_value > 2 ? 2 : 1), after_value = distance(line, after);
        if (after_value > 0) {
            before = after;
            before_value = after_value;
            continue;
        }
        for (int round = 0;; round++) {
            const double at =
                before + (after - before) * before_value / (before_value - after_value);
            const double value = round < 4 ? distance(line, at) : 0;
            if (fabs(value) < 1e-3)
                return at <= to ? at : NAN;
            *(value > 0 ? &before : &after) = at;
            *(value > 0 ? &before_value : &after_value) = value;
        }
    }
    return NAN;
}

/* A level line through a point, in cells from the window's corner. */
typedef struct ss_line {
    double at[2];
    double along[2]; /* a unit vector */
} ss_line;

static inline ss_line ss_line_moved(ss_line line, double by)
{
    line.at[0] += by * line.along[0];
    line.at[1] += by * line.along[1];
    return line;
}

static inline ss_line ss_line_reversed(ss_line line)
{
    return (ss_line){{line.at[0], line.at[1]}, {-line.along[0], -line.along[1]}};
}

/* A line that goes this far without meeting anything is taken to be endless. */
static inline double ss_longest_line(const ss_grid *grid)
{
    return 2.0 * (grid->nx + grid->ny);
}

/* The four cells round a point, folded into the window, and their bilinear weights. */
typedef struct ss_stencil {
    int32_t i[2], j[2];
    double weights[4]; /* i runs fastest */
} ss_stencil;

static inline ss_stencil ss_stencil_at(const ss_grid *grid, const ss_line *line, double position)
{
    const double x = line->at[0] + position * line->along[0] - 0.5;
    const double y = line->at[1] + position * line->along[1] - 0.5;
    const int32_t i = (int32_t)x - (x < 0), j = (int32_t)y - (y < 0);
    const double u = x - i, v = y - j;
    ss_stencil stencil = {
        {i, i + 1}, {j, j + 1}, {(1 - u) * (1 - v), u * (1 - v), (1 - u) * v, u * v}};
    if (i < 0 || j < 0 || i + 1 >= grid->nx || j + 1 >= grid->ny)
        for (int n = 0; n < 2; n++) {
            stencil.i[n] = ss_fold_cell(i + n, grid->nx, grid->periodic);
            stencil.j[n] = ss_fold_cell(j + n, grid->ny, grid->periodic);
        }
    return stencil;
}

#endif
