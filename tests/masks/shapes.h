/* Builds small masks for tests, in µm. */
#ifndef TEST_MASKS_SHAPES_H
#define TEST_MASKS_SHAPES_H

#include "wafer/pattern.h"

typedef struct shapes {
    double xy_um[8192];
    size_t vertex_counts[1024];
    size_t count, vertex_count;
} shapes;

void add_polygon(shapes *s, const double *xy_um, size_t vertex_count);
void add_box(shapes *s, double x0, double y0, double x1, double y1);
/* A regular polygon with its first vertex at `turn_deg`. */
void add_regular(shapes *s, double x, double y, double radius, size_t sides, double turn_deg);

/* Drawn covered, so that the distance is negative inside the shapes. */
surfsim_mask_params covered(const shapes *s);
surfsim_mask_params opened(const shapes *s);
/* The caller frees the result. */
int16_t *draw(const ss_grid *grid, const surfsim_mask_params *params);

#endif
