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
    int epsg;        /* 0 if it has no such code */
    bool in_degrees; /* longitude and latitude */
    double unit_m;   /* of x and y; 0 if not stated */
    double height_unit_m;
    /* GeoTIFF's key directory, with the numbers and the text that it points into. */
    uint16_t keys[SSIO_CRS_SHORTS];
    double doubles[SSIO_CRS_DOUBLES];
    char text[SSIO_CRS_TEXT_BYTES];
    size_t key_shorts, double_count;
} ssio_crs;

#endif
