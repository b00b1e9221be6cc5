#include "masks/shapes.h"

#include "core/error.h"
#include "support/support.h"

#include <stdlib.h>

void add_polygon(shapes *s, const double *xy_um, size_t vertex_count)
{
    assert_true(s->count < SS_COUNT(s->vertex_counts));
    assert_true(2 * (s->vertex_count + vertex_count) <= SS_COUNT(s->xy_um));
    memcpy(s->xy_um + 2 * s->vertex_count, xy_um, 2 * vertex_count * sizeof *xy_um);
    s->vertex_counts[s->count++] = vertex_count;
    s->vertex_count += vertex_count;
}

void add_box(shapes *s, double x0, double y0, double x1, double y1)
{
    add_polygon(s, (const double[]){x0, y0, x1, y0, x1, y1, x0, y1}, 4);
}

void add_regular(shapes *s, double x, double y, double radius, size_t sides, double turn_deg)
{
    double xy_um[4096];
    assert_true(2 * sides <= SS_COUNT(xy_um));
    for (size_t v = 0; v < sides; v++) {
        const double angle = (turn_deg / 180 + 2.0 * (double)v / (double)sides) * SS_PI;
        xy_um[2 * v] = x + radius * cos(angle);
        xy_um[2 * v + 1] = y + radius * sin(angle);
    }
    add_polygon(s, xy_um, sides);
}

surfsim_mask_params covered(const shapes *s)
{
    return (surfsim_mask_params){.shapes = {s->xy_um, s->vertex_counts, s->count},
                                 .drawn = SURFSIM_DRAWN_COVERED,
                                 .side = SURFSIM_SIDE_TOP};
}

surfsim_mask_params opened(const shapes *s)
{
    surfsim_mask_params params = covered(s);
    params.drawn = SURFSIM_DRAWN_OPEN;
    return params;
}

int16_t *draw(const ss_grid *grid, const surfsim_mask_params *params)
{
    ss_pattern pattern;
    int16_t *distance;
    assert_ok(SS_ALLOC(ctx, distance, (size_t)grid->nx * (size_t)grid->ny));
    assert_ok(ss_pattern_create(ctx, grid, params, &pattern));
    assert_ok(ss_pattern_draw(ctx, grid, &pattern, distance));
    ss_pattern_release(&pattern);
    return distance;
}
