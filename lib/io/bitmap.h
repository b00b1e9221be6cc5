/* Dark and light pixels, and the rectangles that cover the dark ones. */
#ifndef SSIO_BITMAP_H
#define SSIO_BITMAP_H

#include "io/mask_file.h"
#include "io/pace.h"

enum {
    SSIO_BITMAP_WORD_BITS = 64
};

typedef struct ssio_bitmap {
    size_t width, height;
    uint64_t *dark; /* a bit for each pixel, from the top left, with no gap between rows */
    size_t counted_rows, rectangle_count;
} ssio_bitmap;

static inline void ssio_bitmap_darken(ssio_bitmap *map, size_t x, size_t y)
{
    const size_t pixel = y * map->width + x;
    map->dark[pixel / SSIO_BITMAP_WORD_BITS] |= UINT64_C(1) << pixel % SSIO_BITMAP_WORD_BITS;
}

/* The rectangles that start in the first `rows` rows, which must not change afterwards. */
size_t ssio_bitmap_count(ssio_bitmap *map, size_t rows);
/* `origin_um` is the lower left corner. Each pixel is a step of the pace. */
surfsim_status ssio_bitmap_add_rectangles(ssio_pace *pace, const ssio_bitmap *map, double pixel_um,
                                          const double origin_um[2], ssio_shapes *out);

#endif
