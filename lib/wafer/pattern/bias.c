/* Bias adds to the shapes, or erases from them, a strip along each segment and a fan at each
 * corner. Shifting the distance instead would leave a trace of every gap that the bias closes. */
#include "core/error.h"
#include "wafer/pattern/outline.h"

#include <math.h>
#include <stdlib.h>

#define ARC_TOLERANCE 0.004
/* Strips reach this far past their segment's ends and behind it, so that no crack is left. */
#define END_OVERLAP 1e-4
#define BACK_OVERLAP 0.05

typedef struct band {
    surfsim_context *ctx;
    const ss_grid *grid;
    ss_figure *figure;
    double radius;
    double side; /* +1 where the outline moves to its right, -1 to its left */
} band;

static surfsim_status copy_last_polygon(const band *b, size_t first_vertex, double x, double y)
{
    const size_t count = b->figure->vertex_counts[b->figure->count - 1];
    double *xy;
    SS_TRY(ss_figure_add(b->ctx, b->figure, count, &xy));
    for (size_t v = 0; v < count; v++) {
        xy[2 * v] = b->figure->xy[2 * (first_vertex + v)] + x;
        xy[2 * v + 1] = b->figure->xy[2 * (first_vertex + v) + 1] + y;
    }
    return SURFSIM_OK;
}

/* What the last polygon puts beyond a periodic side comes in at the other. */
static surfsim_status wrap_last_polygon(const band *b)
{
    if (!b->grid->periodic)
        return SURFSIM_OK;
    const ss_figure *f = b->figure;
    const size_t first = f->vertex_count - f->vertex_counts[f->count - 1];
    const double size[2] = {b->grid->nx, b->grid->ny};
    int low[2] = {0, 0}, high[2] = {0, 0};
    for (size_t n = 2 * first; n < 2 * f->vertex_count; n++) {
        high[n % 2] |= f->xy[n] < 0;
        low[n % 2] |= f->xy[n] > size[n % 2];
    }
    for (int j = -low[1]; j <= high[1]; j++)
        for (int i = -low[0]; i <= high[0]; i++)
            if (i != 0 || j != 0)
                SS_TRY(copy_last_polygon(b, first, i * size[0], j * size[1]));
    return SURFSIM_OK;
}

static surfsim_status add_strip(const band *b, const ss_segment *segment)
{
    double u[2], *xy;
    ss_segment_direction(segment, u);
    SS_TRY(ss_figure_add(b->ctx, b->figure, 4, &xy));
    for (size_t corner = 0; corner < 4; corner++) {
        const bool at_end = corner == 1 || corner == 2;
        const double *point = at_end ? segment->to : segment->from;
        const double along = at_end ? END_OVERLAP : -END_OVERLAP;
        const double out = b->side * (corner < 2 ? b->radius : -fmin(b->radius, BACK_OVERLAP));
        xy[2 * corner] = point[0] + along * u[0] + out * u[1];
        xy[2 * corner + 1] = point[1] + along * u[1] - out * u[0];
    }
    return wrap_last_polygon(b);
}

static surfsim_status add_fan(const band *b, const double centre[2], double start, double turn)
{
    const double step = fmin(sqrt(8 * ARC_TOLERANCE / b->radius), SS_PI / 4);
    const size_t chords = (size_t)ceil(fabs(turn) / step);
    double *xy;
    SS_TRY(ss_figure_add(b->ctx, b->figure, chords + 2, &xy));
    for (size_t v = 0; v <= chords; v++) {
        const double angle = start + turn * (double)v / (double)chords;
        xy[2 * v] = centre[0] + b->radius * cos(angle);
        xy[2 * v + 1] = centre[1] + b->radius * sin(angle);
    }
    xy[2 * chords + 2] = centre[0];
    xy[2 * chords + 3] = centre[1];
    return wrap_last_polygon(b);
}

/* Fills the wedge between two strips, if the corner opens one. */
static surfsim_status add_corner(const band *b, const ss_segment *before, const ss_segment *after)
{
    double u[2], v[2];
    ss_segment_direction(before, u);
    ss_segment_direction(after, v);
    const double turn = atan2(u[0] * v[1] - u[1] * v[0], u[0] * v[0] + u[1] * v[1]);
    if (b->side * turn * b->radius < END_OVERLAP)
        return SURFSIM_OK;
    return add_fan(b, before->to, atan2(-b->side * u[0], b->side * u[1]), turn);
}

static surfsim_status add_band(const band *b, const ss_outline *outline, const uint32_t *next,
                               bool *follows)
{
    for (size_t n = 0; n < outline->count; n++) {
        SS_ALLOW_CANCEL_EVERY(b->ctx, n, SS_SLOW_TURNS);
        const ss_segment *segment = &outline->segments[n];
        SS_TRY(add_strip(b, segment));
        if (next[n] == SS_NO_SEGMENT) {
            SS_TRY(add_fan(b, segment->to, 0, 2 * SS_PI));
        } else {
            follows[next[n]] = true;
            SS_TRY(add_corner(b, segment, &outline->segments[next[n]]));
        }
    }
    for (size_t n = 0; n < outline->count; n++)
        if (!follows[n])
            SS_TRY(add_fan(b, outline->segments[n].from, 0, 2 * SS_PI));
    return SURFSIM_OK;
}

surfsim_status ss_figure_bias(surfsim_context *ctx, const ss_grid *grid, const ss_outline *outline,
                              const uint32_t *next, double bias, ss_figure *figure)
{
    /* Any wider band covers the whole window too. */
    const double radius = fmin(fabs(bias), (double)grid->nx + grid->ny);
    const band b = {ctx, grid, figure, radius, bias > 0 ? 1 : -1};
    if (bias < 0)
        figure->first_eraser = figure->count;
    bool *follows;
    SS_TRY(SS_ALLOC(ctx, follows, outline->count));
    const surfsim_status status = add_band(&b, outline, next, follows);
    free(follows);
    return status;
}
