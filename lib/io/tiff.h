/* Writes GeoTIFFs of floats: a header, the pixels, and then the tags. */
#ifndef SSIO_TIFF_H
#define SSIO_TIFF_H

#include <stdio.h>
#include <surfsim/field.h>

enum {
    SSIO_TIFF_ASCII = 2,
    SSIO_TIFF_SHORT = 3,
    SSIO_TIFF_LONG = 4,
    SSIO_TIFF_DOUBLE = 12
};

enum {
    SSIO_TAG_PIXEL_SCALE = 33550,
    SSIO_TAG_TIE_POINT = 33922,
    SSIO_TAG_TRANSFORMATION = 34264,
    SSIO_TAG_GEO_KEYS = 34735,
    SSIO_TAG_GEO_DOUBLES = 34736,
    SSIO_TAG_GEO_TEXT = 34737,
    SSIO_TAG_GDAL_METADATA = 42112,
    SSIO_TAG_GDAL_NO_DATA = 42113
};

enum {
    SSIO_TIFF_PIXELS_OFFSET = 8,
    SSIO_TIFF_OWN_TAGS = 8
};

/* Offsets have 32 bits, and the tags need room too. */
#define SSIO_TIFF_MOST_PIXEL_BYTES (UINT32_MAX - (1u << 26))

typedef struct ssio_tiff_tag {
    uint16_t id, type;
    size_t count; /* with 0 the tag is left out */
    const void *values;
} ssio_tiff_tag;

typedef struct ssio_tiff {
    uint32_t columns, rows;
    uint16_t bits;
    double top_left[2], cell[2];
    size_t pixel_bytes;                         /* a multiple of 4 */
    ssio_tiff_tag own_tags[SSIO_TIFF_OWN_TAGS]; /* how the pixels are stored, and any others */
} ssio_tiff;

/* The caller writes the pixels between these two. NaN is the no-data value. */
void ssio_tiff_put_header(FILE *file, const ssio_tiff *tiff);
void ssio_tiff_put_tags(FILE *file, const ssio_tiff *tiff);

/* A float32 view, uncompressed and with its last row first. Its origin and spacing go into the
 * tie-point and scale tags. */
surfsim_status ssio_write_tiff(surfsim_context *ctx, const char *path, const surfsim_view *view);

#endif
