/* Paints the outside of a mesh of tetrahedra, its top, or a cut through it, on a grid of samples.
 */
#ifndef SSIO_TECTONICS_PAINT_H
#define SSIO_TECTONICS_PAINT_H

#include "io/picture/chart.h"
#include "io/picture/eye.h"

/* The last state of a model. Only the first five members are needed for its top. */
typedef struct ssio_solid {
    const double *xyz_m;
    const uint32_t *corners, *boundary;
    size_t node_count, element_count;
    const double *strain, *temperature_k; /* on nodes */
    const uint32_t *rocks;
} ssio_solid;

typedef struct ssio_sample {
    double nearness_m; /* to the eye; on the top, the height. -INFINITY where nothing is painted */
    float strain, temperature_k;
    float light;   /* 0 to 1 */
    uint32_t part; /* in a cut, the rock; on the outside, the side's boundary bit */
} ssio_sample;

/* Samples at the centres of the pixels of `chart`, whose plane is the view's, in metres. */
typedef struct ssio_sheet {
    ssio_eye eye;
    ssio_chart chart;
    ssio_sample *samples; /* row by row from the top; free() releases them */
} ssio_sheet;

/* The extent of the nodes in the view's plane; the box is left empty. */
ssio_chart ssio_solid_extent(const ssio_solid *solid, const ssio_eye *eye);

/* Each needs the sheet's eye and chart, and makes its samples. */
surfsim_status ssio_paint_outside(surfsim_context *ctx, const ssio_solid *solid, ssio_sheet *sheet);
surfsim_status ssio_paint_top(surfsim_context *ctx, const ssio_solid *solid, ssio_sheet *sheet);
/* Cuts where the nearness is `at_m`. */
surfsim_status ssio_paint_cut(surfsim_context *ctx, const ssio_solid *solid, double at_m,
                              ssio_sheet *sheet);

#endif
