/* A rectangle is a run of dark pixels in a row, together with the equal runs below it. */
#include "io/bitmap.h"

enum {
    BITS = SSIO_BITMAP_WORD_BITS
};

typedef struct run {
    size_t begin, end;
} run;

/* The first x from `begin` on where row y has this shade, or `end`. */
static size_t find_shade(const ssio_bitmap *map, size_t y, size_t begin, size_t end, bool dark)
{
    const size_t row = y * map->width;
    for (size_t at = row + begin; at < row + end; at += BITS - at % BITS) {
        const uint64_t word = map->dark[at / BITS], bits = (dark ? word : ~word) >> at % BITS;
        if (bits) {
            const size_t x = at + (size_t)__builtin_ctzll(bits) - row;
            return x < end ? x : end;
        }
    }
    return end;
}

/* Whether row y has just this run. */
static bool has_run(const ssio_bitmap *map, run r, size_t y)
{
    return find_shade(map, y, r.begin, r.end + (r.end < map->width), false) == r.end &&
           (r.begin == 0 || find_shade(map, y, r.begin - 1, r.begin, true) == r.begin);
}

/* Moves on to the next run of row y that starts a rectangle, since the row above lacks it. */
static bool find_new_run(const ssio_bitmap *map, size_t y, run *r)
{
    do {
        r->begin = find_shade(map, y, r->end, map->width, true);
        r->end = find_shade(map, y, r->begin, map->width, false);
    } while (r->begin < r->end && y > 0 && has_run(map, *r, y - 1));
    return r->begin < r->end;
}

size_t ssio_bitmap_count(ssio_bitmap *map, size_t rows)
{
    for (; map->counted_rows < rows; map->counted_rows++)
        for (run r = {0}; find_new_run(map, map->counted_rows, &r);)
            map->rectangle_count++;
    return map->rectangle_count;
}

surfsim_status ssio_bitmap_add_rectangles(ssio_pace *pace, const ssio_bitmap *map, double pixel_um,
                                          const double origin_um[2], ssio_shapes *out)
{
    for (size_t top = 0; top < map->height; top++) {
        for (run r = {0}; find_new_run(map, top, &r);) {
            size_t bottom = top + 1;
            for (; bottom < map->height && has_run(map, r, bottom); bottom++)
                SS_TRY(ssio_pace_spend(pace, 1 + (r.end - r.begin) / BITS));
            const double x0 = origin_um[0] + (double)r.begin * pixel_um;
            const double x1 = origin_um[0] + (double)r.end * pixel_um;
            const double y0 = origin_um[1] + (double)(map->height - bottom) * pixel_um;
            const double y1 = origin_um[1] + (double)(map->height - top) * pixel_um;
            const double corners[] = {x0, y0, x1, y0, x1, y1, x0, y1};
            SS_TRY(ssio_shapes_add(pace->ctx, out, corners, 4));
        }
        SS_TRY(ssio_pace_steps(pace, map->width));
    }
    return SURFSIM_OK;
}
