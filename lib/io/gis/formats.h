/* What the readers of GIS files share. */
#ifndef SSIO_GIS_FORMATS_H
#define SSIO_GIS_FORMATS_H

#include "io/gis/raster.h"

#include <math.h>

enum {
    SSIO_MOST_CELLS = 1 << 29,
    SSIO_SHELL_WORD_BYTES = 640
};

/* How far two grids may drift apart from one side to the other, in cells, and count as one. */
#define SSIO_GRID_DRIFT 0.01

typedef struct ssio_raster_source {
    surfsim_context *ctx;
    const char *path;
    ssio_raster_kind kind;
    char word[SSIO_SHELL_WORD_BYTES]; /* the file as a GDAL command names it */
} ssio_raster_source;

/* A file's grid, in its own units and not yet checked. */
typedef struct ssio_frame {
    double columns, rows;
    double west, south, north;
    double cell[2];
} ssio_frame;

/* Checks the frame and `raster->crs`, and only then allocates the values. */
surfsim_status ssio_raster_allocate(const ssio_raster_source *source, const ssio_frame *frame,
                                    ssio_raster *raster);

surfsim_status ssio_read_geotiff(const ssio_raster_source *source, ssio_raster *raster);
surfsim_status ssio_read_ascii_grid(const ssio_raster_source *source, ssio_raster *raster);

/* `path` as one word of a shell command that a message suggests. */
void ssio_shell_word(const char *path, char word[SSIO_SHELL_WORD_BYTES]);

/* The extremes of float and double mean no data, to however many digits they were rounded. */
static inline bool ssio_is_measured(double value)
{
    return fabs(value) < 1e30;
}

#endif
