/* A GeoTIFF being read: libtiff decodes its pixels, and its tags are interpreted here. */
#ifndef SSIO_GIS_GEOTIFF_H
#define SSIO_GIS_GEOTIFF_H

#include "io/gis/formats.h"

#include <tiffio.h>

typedef struct ssio_geotiff {
    const ssio_raster_source *source;
    TIFF *tiff;
    char complaint[256]; /* libtiff's first */
    bool is_mirrored[2]; /* stored from the east; from the south */
    bool has_no_data;
    double no_data;
    double scale, offset; /* from a stored number to a value */
} ssio_geotiff;

/* Fills in `file` from `is_mirrored` on, the frame but for its counts, and the system. */
surfsim_status ssio_read_geotiff_tags(ssio_geotiff *file, ssio_frame *frame, ssio_crs *crs);

#endif
