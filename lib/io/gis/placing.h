/* The last stages of reading GeoJSON. */
#ifndef SSIO_GIS_PLACING_H
#define SSIO_GIS_PLACING_H

#include "io/gis/geojson.h"

/* Brings the features into the terrain's coordinates. `system` is the name in the file's "crs"
 * member, or NULL. */
surfsim_status ssio_features_place(surfsim_context *ctx, const char *path, const char *system,
                                   const ssio_raster *terrain, ssio_features *features);
/* Sets each part's `share`. */
void ssio_features_share_out(ssio_features *features);

#endif
