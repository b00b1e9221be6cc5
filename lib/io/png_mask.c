/* A PNG picture as a mask: its dark pixels, merged into rectangles. */
#include "io/file.h"
#include "io/mask_file.h"
#include "io/pace.h"

#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

#define MOST_FILE_BYTES ((size_t)1 << 28)
#define MOST_PIXELS ((size_t)1 << 28)
#define FARTHEST_UM 1e9

enum {
    /* Beyond its own bytes, a row may take this much of the file: libpng reads ahead. */
    ROW_ALLOWANCE_BYTES = 1 << 16,
    WORD_BITS = 64
};

typedef struct picture {
    surfsim_context *ctx;
    const char *path;
    unsigned char *data;
    size_t size, offset;
    uint32_t width, height;
    unsigned char *rgba; /* one row */
    uint64_t *dark;      /* a bit for each pixel, from the top left */
    size_t dark_count;
    size_t counted_rows, rectangle_count;
    size_t row_limit; /* the offset that the data of the row being read must not pass */
    ssio_pace pace;
    double pixel_um, origin_um[2];
} picture;

static void on_error(png_structp png, png_const_charp cause)
{
    const picture *p = png_get_error_ptr(png);
    ssio_set_message(p->ctx, "%s, byte %zu: %s", p->path, p->offset, cause);
    png_longjmp(png, 1);
}

/* These are about colour profiles and the like, and libpng would print them. */
static void on_warning(png_structp png, png_const_charp text)
{
    (void)png;
    (void)text;
}

static void supply_bytes(png_structp png, png_bytep bytes, size_t count)
{
    picture *p = png_get_io_ptr(png);
    if (count > p->size - p->offset) {
        p->offset = p->size;
        png_error(png, "the file is cut off");
    }
    /* libpng would unpack any surplus, however large, only to drop it. */
    if (p->row_limit > 0 && p->offset > p->row_limit)
        png_error(png, "it holds far more data than its pixels need");
    memcpy(bytes, p->data + p->offset, count);
    p->offset += count;
}

/* By luma (ITU-R BT.601) of the stored values, laid over white. */
static bool is_dark(const unsigned char rgba[4])
{
    const int luma = 299 * rgba[0] + 587 * rgba[1] + 114 * rgba[2];
    return 2 * (255000 - luma) * rgba[3] > 255000 * 255;
}

/* Of dark pixels in a row. */
typedef struct run {
    size_t begin, end;
} run;

/* The first x from `begin` on where row y has this shade, or `end`. */
static size_t find_shade(const picture *p, size_t y, size_t begin, size_t end, bool dark)
{
    const size_t row = y * p->width;
    for (size_t at = row + begin; at < row + end; at += WORD_BITS - at % WORD_BITS) {
        const uint64_t word = p->dark[at / WORD_BITS],
                       bits = (dark ? word : ~word) >> at % WORD_BITS;
        if (bits) {
            const size_t x = at + (size_t)__builtin_ctzll(bits) - row;
            return x < end ? x : end;
        }
    }
    return end;
}

/* Whether row y has just this run. */
static bool has_run(const picture *p, run r, size_t y)
{
    return find_shade(p, y, r.begin, r.end + (r.end < p->width), false) == r.end &&
           (r.begin == 0 || find_shade(p, y, r.begin - 1, r.begin, true) == r.begin);
}

/* Moves on to the next run of row y that starts a rectangle, since the row above lacks it. */
static bool find_new_run(const picture *p, size_t y, run *r)
{
    do {
        r->begin = find_shade(p, y, r->end, p->width, true);
        r->end = find_shade(p, y, r->begin, p->width, false);
    } while (r->begin < r->end && y > 0 && has_run(p, *r, y - 1));
    return r->begin < r->end;
}

/* Counting as the rows come refuses noise early, and before its rectangles take any memory. */
static surfsim_status count_rectangles(picture *p, size_t whole_rows)
{
    for (; p->counted_rows < whole_rows; p->counted_rows++)
        for (run r = {0}; find_new_run(p, p->counted_rows, &r);)
            p->rectangle_count++;
    if (4 * p->rectangle_count <= SSIO_MOST_MASK_VERTICES)
        return SURFSIM_OK;
    return ssio_fail(p->ctx, SURFSIM_ERR_TOO_LARGE,
                     "%s needs more than the limit of %d vertices; is it dithered or noisy?",
                     p->path, SSIO_MOST_MASK_VERTICES);
}

/* An interlaced picture comes as seven smaller ones. Placing their pixels here saves holding it
 * all in colour. */
static surfsim_status read_pass(png_structp png, picture *p, bool interlaced, int pass)
{
    const uint32_t first_x = interlaced ? PNG_PASS_START_COL(pass) : 0;
    const uint32_t first_y = interlaced ? PNG_PASS_START_ROW(pass) : 0;
    const uint32_t step_x = interlaced ? PNG_PASS_COL_OFFSET(pass) : 1;
    const uint32_t step_y = interlaced ? PNG_PASS_ROW_OFFSET(pass) : 1;
    for (size_t y = first_y; y < p->height && first_x < p->width; y += step_y) {
        p->row_limit = p->offset + ROW_ALLOWANCE_BYTES + 16 * (size_t)p->width;
        png_read_row(png, p->rgba, NULL);
        const unsigned char *rgba = p->rgba;
        for (size_t x = first_x; x < p->width; x += step_x, rgba += 4)
            if (is_dark(rgba)) {
                const size_t pixel = y * p->width + x;
                p->dark[pixel / WORD_BITS] |= UINT64_C(1) << pixel % WORD_BITS;
                p->dark_count++;
            }
        if (step_x == 1)
            SSIO_TRY(count_rectangles(p, y + 1));
        SSIO_TRY(ssio_pace_steps(&p->pace, 1 + p->width / step_x));
    }
    p->row_limit = 0;
    return SURFSIM_OK;
}

static surfsim_status read_pixels(png_structp png, png_infop info, picture *p)
{
    png_set_read_fn(png, p, supply_bytes);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    /* Text and colour profiles are not even unpacked. */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    /* Damaged transparency would otherwise be dropped, and change the mask in silence. */
    png_set_crc_action(png, PNG_CRC_DEFAULT, PNG_CRC_ERROR_QUIT);
    png_read_info(png, info);
    p->width = png_get_image_width(png, info);
    p->height = png_get_image_height(png, info);
    if ((uint64_t)p->width * p->height > MOST_PIXELS || p->width > PNG_USER_WIDTH_MAX)
        return ssio_fail(p->ctx, SURFSIM_ERR_TOO_LARGE,
                         "%s has %u by %u pixels; the limit is %zu in all, and %d in a row",
                         p->path, p->width, p->height, MOST_PIXELS, PNG_USER_WIDTH_MAX);
    png_set_expand(png);
    png_set_strip_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xFFFF, PNG_FILLER_AFTER);
    png_read_update_info(png, info);
    SSIO_TRY(SSIO_ALLOC(p->ctx, p->rgba, 4 * (size_t)p->width));
    SSIO_TRY(SSIO_ALLOC(p->ctx, p->dark, (size_t)p->width * p->height / WORD_BITS + 1));
    ssio_pace_stage(&p->pace, 0.8, (uint64_t)p->width * p->height);
    const bool interlaced = png_get_interlace_type(png, info) != PNG_INTERLACE_NONE;
    for (int pass = 0; pass < (interlaced ? PNG_INTERLACE_ADAM7_PASSES : 1); pass++)
        SSIO_TRY(read_pass(png, p, interlaced, pass));
    SSIO_TRY(count_rectangles(p, p->height));
    png_read_end(png, NULL);
    return SURFSIM_OK;
}

static surfsim_status read_pixels_guarded(png_structp png, png_infop info, picture *p)
{
    if (setjmp(png_jmpbuf(png)))
        return SURFSIM_ERR_ARGUMENT;
    return read_pixels(png, info, p);
}

static surfsim_status decode(picture *p)
{
    SSIO_TRY(ssio_read_file(p->ctx, p->path, MOST_FILE_BYTES, &p->data, &p->size));
    if (p->size < 8 || png_sig_cmp(p->data, 0, 8) != 0)
        return ssio_fail(p->ctx, SURFSIM_ERR_ARGUMENT, "%s, byte 0: not a PNG file", p->path);
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, p, on_error, on_warning);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    const surfsim_status status =
        info ? read_pixels_guarded(png, info, p)
             : ssio_fail(p->ctx, SURFSIM_ERR_MEMORY, "%s: libpng could not start", p->path);
    png_destroy_read_struct(&png, &info, NULL);
    return status;
}

/* Adds the run, together with the equal ones below it. */
static surfsim_status add_rectangle(picture *p, run r, size_t top, ssio_shapes *out)
{
    size_t bottom = top + 1;
    for (; bottom < p->height && has_run(p, r, bottom); bottom++)
        SSIO_TRY(ssio_pace_spend(&p->pace, 1 + (r.end - r.begin) / WORD_BITS));
    const double x0 = p->origin_um[0] + (double)r.begin * p->pixel_um;
    const double x1 = p->origin_um[0] + (double)r.end * p->pixel_um;
    const double y0 = p->origin_um[1] + (double)(p->height - bottom) * p->pixel_um;
    const double y1 = p->origin_um[1] + (double)(p->height - top) * p->pixel_um;
    return ssio_shapes_add(p->ctx, out, (const double[]){x0, y0, x1, y0, x1, y1, x0, y1}, 4);
}

static surfsim_status add_rectangles(picture *p, ssio_shapes *out)
{
    ssio_pace_stage(&p->pace, 1, (uint64_t)p->width * p->height);
    for (size_t y = 0; y < p->height; y++) {
        for (run r = {0}; find_new_run(p, y, &r);)
            SSIO_TRY(add_rectangle(p, r, y, out));
        SSIO_TRY(ssio_pace_steps(&p->pace, p->width));
    }
    return SURFSIM_OK;
}

static surfsim_status read_mask(picture *p, ssio_shapes *out)
{
    if (!(p->pixel_um > 0 && p->pixel_um <= FARTHEST_UM))
        return ssio_fail(p->ctx, SURFSIM_ERR_ARGUMENT,
                         "%s: the pixel size is %g µm; it must be above 0 and at most %g", p->path,
                         p->pixel_um, FARTHEST_UM);
    if (!isfinite(p->origin_um[0]) || !isfinite(p->origin_um[1]))
        return ssio_fail(p->ctx, SURFSIM_ERR_ARGUMENT,
                         "%s: the origin is (%g, %g); it must be finite", p->path, p->origin_um[0],
                         p->origin_um[1]);
    SSIO_TRY(decode(p));
    if (p->dark_count == 0)
        return ssio_fail(p->ctx, SURFSIM_ERR_ARGUMENT,
                         "%s has no dark pixels; draw the shapes in black on white", p->path);
    if (p->dark_count == (size_t)p->width * p->height)
        ssio_warn(p->ctx, "%s has only dark pixels, so it is one shape; draw in black on white",
                  p->path);
    SSIO_TRY(add_rectangles(p, out));
    for (int axis = 0; axis < 2; axis++) {
        out->extent_um[axis] = p->origin_um[axis];
        out->extent_um[axis + 2] = p->origin_um[axis] + (axis ? p->height : p->width) * p->pixel_um;
    }
    return SURFSIM_OK;
}

surfsim_status ssio_read_png_mask(surfsim_context *ctx, const char *path, double pixel_um,
                                  const double origin_um[2], ssio_shapes *out)
{
    *out = (ssio_shapes){0};
    picture p = {.ctx = ctx, .path = path, .pace.ctx = ctx, .pixel_um = pixel_um};
    if (origin_um)
        memcpy(p.origin_um, origin_um, sizeof p.origin_um);
    const surfsim_status status = read_mask(&p, out);
    if (status != SURFSIM_OK)
        ssio_shapes_release(out);
    free(p.data);
    free(p.rgba);
    free(p.dark);
    return status;
}
