/* A PNG picture as a mask: its dark pixels, merged into rectangles. */
#include "io/file.h"
#include "io/mask_file.h"
#include "io/report.h"

#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

#define MOST_FILE_BYTES ((size_t)1 << 28)
#define MOST_PIXELS ((size_t)1 << 28)
#define FARTHEST_UM 1e9

typedef struct picture {
    surfsim_context *ctx;
    const char *path;
    unsigned char *data;
    size_t size, offset;
    uint32_t width, height;
    unsigned char *rgba; /* one row */
    uint8_t *dark;       /* a bit for each pixel, from the top left */
    size_t dark_count;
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
    memcpy(bytes, p->data + p->offset, count);
    p->offset += count;
}

/* By luma (ITU-R BT.601) of the stored values, laid over white. */
static bool is_dark(const unsigned char rgba[4])
{
    const int luma = 299 * rgba[0] + 587 * rgba[1] + 114 * rgba[2];
    return 2 * (255000 - luma) * rgba[3] > 255000 * 255;
}

/* An interlaced picture comes as seven smaller ones. Placing their pixels here saves holding it
 * all in colour. */
static void read_pass(png_structp png, picture *p, bool interlaced, int pass)
{
    const uint32_t first_x = interlaced ? PNG_PASS_START_COL(pass) : 0;
    const uint32_t first_y = interlaced ? PNG_PASS_START_ROW(pass) : 0;
    const uint32_t step_x = interlaced ? PNG_PASS_COL_OFFSET(pass) : 1;
    const uint32_t step_y = interlaced ? PNG_PASS_ROW_OFFSET(pass) : 1;
    for (size_t y = first_y; y < p->height && first_x < p->width; y += step_y) {
        png_read_row(png, p->rgba, NULL);
        const unsigned char *rgba = p->rgba;
        for (size_t x = first_x; x < p->width; x += step_x, rgba += 4)
            if (is_dark(rgba)) {
                const size_t pixel = y * p->width + x;
                p->dark[pixel / 8] |= (uint8_t)(1 << pixel % 8);
                p->dark_count++;
            }
    }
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
    SSIO_TRY(SSIO_ALLOC(p->ctx, p->dark, (size_t)p->width * p->height / 8 + 1));
    const bool interlaced = png_get_interlace_type(png, info) != PNG_INTERLACE_NONE;
    for (int pass = 0; pass < (interlaced ? PNG_INTERLACE_ADAM7_PASSES : 1); pass++)
        read_pass(png, p, interlaced, pass);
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

static bool dark_at(const picture *p, int64_t x, int64_t y)
{
    if (x < 0 || x >= p->width || y < 0 || y >= p->height)
        return false;
    const size_t pixel = (size_t)(y * p->width + x);
    return p->dark[pixel / 8] >> pixel % 8 & 1;
}

/* Whether row y has a run of dark pixels from exactly `begin` to `end`. */
static bool has_run(const picture *p, int64_t begin, int64_t end, int64_t y)
{
    for (int64_t x = begin; x < end; x++)
        if (!dark_at(p, x, y))
            return false;
    return !dark_at(p, begin - 1, y) && !dark_at(p, end, y);
}

/* Adds the run, together with the equal ones below it. */
static surfsim_status add_rectangle(const picture *p, int64_t begin, int64_t end, int64_t top,
                                    ssio_shapes *out)
{
    if (out->vertex_count >= SSIO_MOST_MASK_VERTICES)
        return ssio_fail(p->ctx, SURFSIM_ERR_TOO_LARGE,
                         "%s needs more than the limit of %d vertices; is it dithered or noisy?",
                         p->path, SSIO_MOST_MASK_VERTICES);
    int64_t bottom = top + 1;
    while (has_run(p, begin, end, bottom))
        bottom++;
    const double x0 = p->origin_um[0] + (double)begin * p->pixel_um;
    const double x1 = p->origin_um[0] + (double)end * p->pixel_um;
    const double y0 = p->origin_um[1] + (double)(p->height - bottom) * p->pixel_um;
    const double y1 = p->origin_um[1] + (double)(p->height - top) * p->pixel_um;
    return ssio_shapes_add(p->ctx, out, (const double[]){x0, y0, x1, y0, x1, y1, x0, y1}, 4);
}

static surfsim_status add_rectangles(const picture *p, ssio_shapes *out)
{
    for (int64_t y = 0; y < p->height; y++)
        for (int64_t x = 0; x < p->width; x++) {
            const int64_t begin = x;
            while (dark_at(p, x, y))
                x++;
            if (x > begin && !has_run(p, begin, x, y - 1))
                SSIO_TRY(add_rectangle(p, begin, x, y, out));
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
    picture p = {.ctx = ctx, .path = path, .pixel_um = pixel_um};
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
