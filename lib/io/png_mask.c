/* A PNG picture as a mask: its dark pixels, merged into rectangles. */
#include "io/bitmap.h"
#include "io/file.h"

#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

#define MOST_FILE_BYTES ((size_t)1 << 28)
#define MOST_PIXELS ((size_t)1 << 28)
#define FARTHEST_UM 1e9

enum {
    /* Beyond its own bytes, a row may take this much of the file: libpng reads ahead. */
    ROW_ALLOWANCE_BYTES = 1 << 14
};

typedef struct picture {
    surfsim_context *ctx;
    const char *path;
    unsigned char *data;
    size_t size, offset;
    ssio_bitmap map;
    unsigned char *row; /* as RGBA, or as a byte for each pixel that `dark_values` judges */
    bool has_table, dark_values[256];
    size_t dark_count;
    surfsim_status failure; /* once libpng has been left by longjmp */
    size_t row_limit;       /* the offset that the data of the row being read must not pass */
    ssio_pace pace;
    double pixel_um, origin_um[2];
} picture;

static void on_error(png_structp png, png_const_charp cause)
{
    picture *p = png_get_error_ptr(png);
    ssio_set_message(p->ctx, "%s, byte %zu: %s", p->path, p->offset, cause);
    p->failure = SURFSIM_ERR_ARGUMENT;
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
    /* Unpacking a byte can take a microsecond. */
    if (ssio_pace_spend(&p->pace, 8 * count) != SURFSIM_OK) {
        p->failure = SURFSIM_CANCELLED;
        png_longjmp(png, 1);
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

/* Grey and palette pictures are read several times faster without being turned into colour. */
static void make_table(png_structp png, png_infop info, picture *p)
{
    png_colorp palette = NULL;
    png_bytep alphas = NULL;
    png_color_16p clear = NULL;
    int colour_count = 0, alpha_count = 0;
    png_get_PLTE(png, info, &palette, &colour_count);
    png_get_tRNS(png, info, &alphas, &alpha_count, &clear);
    const int last = (1 << png_get_bit_depth(png, info)) - 1;
    const bool is_grey = png_get_color_type(png, info) == PNG_COLOR_TYPE_GRAY;
    for (int value = 0; value <= last; value++) {
        unsigned char rgba[4] = {0, 0, 0, 255};
        if (is_grey) {
            memset(rgba, value * 255 / last, 3);
            rgba[3] = clear && (clear->gray & last) == value ? 0 : 255;
        } else if (value < colour_count) {
            memcpy(rgba,
                   (unsigned char[]){palette[value].red, palette[value].green, palette[value].blue},
                   3);
            rgba[3] = value < alpha_count ? alphas[value] : 255;
        }
        p->dark_values[value] = is_dark(rgba);
    }
}

static void choose_row_format(png_structp png, png_infop info, picture *p)
{
    p->has_table = png_get_channels(png, info) == 1 && png_get_bit_depth(png, info) <= 8;
    if (p->has_table) {
        make_table(png, info, p);
        png_set_packing(png);
    } else {
        png_set_expand(png);
        png_set_strip_16(png);
        png_set_gray_to_rgb(png);
        png_set_add_alpha(png, 0xFFFF, PNG_FILLER_AFTER);
    }
    png_read_update_info(png, info);
}

/* Counting as the rows come refuses noise early, and before its rectangles take any memory. */
static surfsim_status count_rectangles(picture *p, size_t whole_rows)
{
    if (4 * ssio_bitmap_count(&p->map, whole_rows) <= SSIO_MOST_MASK_VERTICES)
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
    const size_t width = p->map.width;
    for (size_t y = first_y; y < p->map.height && first_x < width; y += step_y) {
        p->row_limit = p->offset + ROW_ALLOWANCE_BYTES + 16 * width;
        png_read_row(png, p->row, NULL);
        const unsigned char *pixel = p->row;
        const bool has_table = p->has_table;
        for (size_t x = first_x; x < width; x += step_x, pixel += has_table ? 1 : 4)
            if (has_table ? p->dark_values[*pixel] : is_dark(pixel)) {
                ssio_bitmap_darken(&p->map, x, y);
                p->dark_count++;
            }
        if (step_x == 1)
            SS_TRY(count_rectangles(p, y + 1));
        SS_TRY(ssio_pace_steps(&p->pace, 1 + width / step_x));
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
    const uint32_t width = png_get_image_width(png, info), height = png_get_image_height(png, info);
    const uint64_t pixels = (uint64_t)width * height;
    if (pixels > MOST_PIXELS || width > PNG_USER_WIDTH_MAX)
        return ssio_fail(p->ctx, SURFSIM_ERR_TOO_LARGE,
                         "%s has %u by %u pixels; the limit is %zu in all, and %d in a row",
                         p->path, width, height, MOST_PIXELS, PNG_USER_WIDTH_MAX);
    choose_row_format(png, info, p);
    p->map = (ssio_bitmap){.width = width, .height = height};
    SS_TRY(SSIO_ALLOC(p->ctx, p->row, 4 * (size_t)width));
    SS_TRY(SSIO_ALLOC(p->ctx, p->map.dark, pixels / SSIO_BITMAP_WORD_BITS + 1));
    ssio_pace_stage(&p->pace, 0.8, pixels);
    const bool interlaced = png_get_interlace_type(png, info) != PNG_INTERLACE_NONE;
    for (int pass = 0; pass < (interlaced ? PNG_INTERLACE_ADAM7_PASSES : 1); pass++)
        SS_TRY(read_pass(png, p, interlaced, pass));
    SS_TRY(count_rectangles(p, height));
    png_read_end(png, NULL);
    return SURFSIM_OK;
}

static surfsim_status read_pixels_guarded(png_structp png, png_infop info, picture *p)
{
    if (setjmp(png_jmpbuf(png)))
        return p->failure;
    return read_pixels(png, info, p);
}

static surfsim_status decode(picture *p)
{
    SS_TRY(ssio_read_file(p->ctx, p->path, MOST_FILE_BYTES, &p->data, &p->size));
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
    SS_TRY(decode(p));
    if (p->dark_count == 0)
        return ssio_fail(p->ctx, SURFSIM_ERR_ARGUMENT,
                         "%s has no dark pixels; draw the shapes in black on white", p->path);
    const size_t pixels = p->map.width * p->map.height;
    if (p->dark_count == pixels)
        ssio_warn(p->ctx, "%s has only dark pixels, so it is one shape; draw in black on white",
                  p->path);
    ssio_pace_stage(&p->pace, 1, pixels);
    SS_TRY(ssio_bitmap_add_rectangles(&p->pace, &p->map, p->pixel_um, p->origin_um, out));
    for (int axis = 0; axis < 2; axis++) {
        out->extent_um[axis] = p->origin_um[axis];
        out->extent_um[axis + 2] =
            p->origin_um[axis] + (double)(axis ? p->map.height : p->map.width) * p->pixel_um;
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
    free(p.row);
    free(p.map.dark);
    return status;
}
