/* Grids on a map: terrains, and all that lies on them. */
#ifndef SSIO_GIS_RASTER_H
#define SSIO_GIS_RASTER_H

#include "io/gis/crs.h"

#include <surfsim/lava.h>

typedef struct ssio_raster {
    double *values;       /* row by row from the north-west; NaN for no data */
    surfsim_terrain grid; /* its height_m is `values` */
    double north_m;       /* the north edge as the file gave it, free of rounding; may be left 0 */
    ssio_crs crs;
} ssio_raster;

typedef enum ssio_raster_kind {
    SSIO_RASTER_TERRAIN, /* no data is NaN; heights must be in metres, and some must be known */
    SSIO_RASTER_VALUES,  /* no data is NaN */
    SSIO_RASTER_AMOUNTS  /* no data is 0: vents, probabilities, a mapped flow, a thickness */
} ssio_raster_kind;

/* Reads a GeoTIFF or an ESRI ASCII grid, plain or gzipped, whatever its name ends in. The cells
 * must be square and in metres. After a failure `*raster` is zeroed. */
surfsim_status ssio_raster_read(surfsim_context *ctx, const char *path, ssio_raster_kind kind,
                                ssio_raster *raster);
/* Accepts a zeroed raster. */
void ssio_raster_release(ssio_raster *raster);

/* Fails, naming `path` (the file of `raster`) and the command that mends it, unless the two have
 * the same size and cells, and corners less than a cell apart. */
surfsim_status ssio_raster_check_grid(surfsim_context *ctx, const char *path,
                                      const ssio_raster *raster, const ssio_raster *terrain);

/* The cell (row * columns + column) that holds a point, or -1 outside the map. */
int64_t ssio_raster_cell_at(const ssio_raster *raster, double x_m, double y_m);

/* A value for each cell of a terrain, in its order. From a view: {view.data, view.type}. */
typedef struct ssio_layer {
    const void *data;
    int32_t type; /* SURFSIM_FLOAT32 or SURFSIM_FLOAT64 */
} ssio_layer;

static inline double ssio_layer_at(ssio_layer layer, size_t cell)
{
    return layer.type == SURFSIM_FLOAT32 ? ((const float *)layer.data)[cell]
                                         : ((const double *)layer.data)[cell];
}

/* Cells from the first column and row to one past the last. All zero: none. */
typedef struct ssio_cell_bounds {
    int64_t first[2], end[2];
} ssio_cell_bounds;

void ssio_bounds_add(ssio_cell_bounds *bounds, int64_t column, int64_t row);
/* Of the cells whose value is above 0. */
ssio_cell_bounds ssio_layer_bounds(const surfsim_terrain *grid, ssio_layer layer);

double ssio_raster_north_m(const ssio_raster *raster);

/* A compressed GeoTIFF of the layer's type, on the terrain's grid and in its coordinate system.
 * NaN is its no-data value. The terrain's values are not read. */
surfsim_status ssio_raster_write(surfsim_context *ctx, const char *path, const ssio_raster *terrain,
                                 ssio_layer layer);

#endif
