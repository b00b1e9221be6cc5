/* GeoJSON: shapes drawn in a GIS come in, and the outline of a flow goes out. */
#ifndef SSIO_GIS_GEOJSON_H
#define SSIO_GIS_GEOJSON_H

#include "io/gis/raster.h"

typedef enum ssio_feature_kind {
    SSIO_FEATURE_POINT,
    SSIO_FEATURE_LINE,
    SSIO_FEATURE_POLYGON
} ssio_feature_kind;

typedef struct ssio_property {
    char *name;
    char *text; /* a number or a flag is given as text too, so that it can be read like a key */
} ssio_property;

/* One point, line or polygon. Each part of a Multi geometry is a feature of its own, with the
 * `number` and the properties of the whole. */
typedef struct ssio_feature {
    ssio_feature_kind kind;
    size_t number; /* in the file, from 1 */
    double share;  /* of the whole: by length if all its parts are lines, and otherwise equal */
    /* In the terrain's coordinates. A polygon's outer ring, whose last point repeats the first. */
    double *xy_m;
    size_t point_count;
    /* A polygon's holes follow in `xy_m`: hole i ends before point hole_ends[i]. */
    size_t *hole_ends;
    size_t hole_count;
    const ssio_property *properties; /* those that are null, lists or objects are left out */
    size_t property_count;
} ssio_feature;

typedef struct ssio_features {
    ssio_feature *items; /* at least one */
    size_t count;
    ssio_property *properties; /* which the items point into */
    size_t property_count;
} ssio_features;

/* By the name's ending: GeoJSON, or another format of shapes, which the reader below refuses with
 * the command that converts it. */
bool ssio_names_shapes(const char *path);

/* Longitude and latitude are converted if the terrain is in UTM, and refused otherwise. After a
 * failure `*features` is zeroed. */
surfsim_status ssio_geojson_read(surfsim_context *ctx, const char *path, const ssio_raster *terrain,
                                 ssio_features *features);
/* Accepts zeroed features. */
void ssio_features_release(ssio_features *features);

/* The text of the property, whose name may be in any case, or NULL. */
const char *ssio_feature_property(const ssio_feature *feature, const char *name);

/* A raster on the terrain's grid: 1 where a cell's centre lies in a polygon, and 0 elsewhere. */
surfsim_status ssio_features_fill(surfsim_context *ctx, const ssio_features *features,
                                  const ssio_raster *terrain, ssio_raster *mask);

/* One MultiPolygon round the cells whose value is above 0, with its `area_m2`. */
surfsim_status ssio_geojson_write_outline(surfsim_context *ctx, const char *path,
                                          const ssio_raster *terrain, ssio_layer layer);

#endif
