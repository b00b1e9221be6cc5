/* A raster's coordinate system. It is carried from input to output, and understood only as far as
 * the checks need. */
#ifndef SSIO_GIS_CRS_H
#define SSIO_GIS_CRS_H

#include <surfsim/context.h>

enum {
    SSIO_CRS_SHORTS = 256,
    SSIO_CRS_DOUBLES = 64,
    SSIO_CRS_TEXT_BYTES = 4096
};

/* All zero: unknown. It owns no memory. */
typedef struct ssio_crs {
    int epsg;                     /* 0 if it has no such code */
    bool in_degrees;              /* longitude and latitude */
    double unit_m, height_unit_m; /* of x and y, and of heights; 0 if not stated */
    /* GeoTIFF's key directory, with the numbers and the text that it points into. */
    uint16_t keys[SSIO_CRS_SHORTS];
    double doubles[SSIO_CRS_DOUBLES];
    char text[SSIO_CRS_TEXT_BYTES];
    size_t key_shorts, double_count;
} ssio_crs;

/* Fills in the first members from the key directory. False if that is malformed. */
bool ssio_crs_interpret_keys(ssio_crs *crs);
/* True if the raster's coordinates are those of its cells' centres. The keys are changed to say
 * corners, as those of every file that is written must. */
bool ssio_crs_take_pixel_is_point(ssio_crs *crs);
void ssio_crs_drop_heights(ssio_crs *crs);

/* These two set the keys alone. */
void ssio_crs_set_epsg(ssio_crs *crs, int epsg);
/* False if the well-known text is too long. */
bool ssio_crs_set_wkt(ssio_crs *crs, const char *wkt);
/* The well-known text among the keys; false if there is none. */
bool ssio_crs_get_wkt(const ssio_crs *crs, char wkt[SSIO_CRS_TEXT_BYTES]);

/* Reads the .prj file beside a raster. Without one, `*crs` stays as it is. */
surfsim_status ssio_crs_read_prj(surfsim_context *ctx, const char *raster_path, ssio_crs *crs);

/* The code of the WGS 84 UTM zone that holds a place. */
int ssio_utm_epsg(double longitude_deg, double latitude_deg);
/* True for UTM on WGS 84, or on ETRS89, which GDAL too takes to be the same. */
bool ssio_is_utm(int epsg);
/* Replaces longitude and latitude in degrees by easting and northing in metres. */
void ssio_project_to_utm(int epsg, double xy[2]);

#endif
