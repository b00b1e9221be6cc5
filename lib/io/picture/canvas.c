#include "io/picture/canvas.h"

#include "io/file.h"
#include "io/report.h"

#include <math.h>
#include <png.h>
#include <string.h>

enum {
    PIXELS_AT_ONCE = 1 << 21,
    QUICK_COMPRESSION = 3
};

surfsim_status ssio_canvas_create(surfsim_context *ctx, int width, int height, ssio_canvas *canvas)
{
    const size_t bytes = (size_t)width * (size_t)height * 3;
    *canvas = (ssio_canvas){.width = width, .height = height};
    SS_TRY(SSIO_ALLOC(ctx, canvas->rgb, bytes));
    memset(canvas->rgb, 255, bytes);
    return SURFSIM_OK;
}

surfsim_status ssio_report_row(surfsim_context *ctx, size_t row, size_t rows, size_t row_pixels)
{
    const size_t period = PIXELS_AT_ONCE / row_pixels + 1;
    return (row + 1) % period ? SURFSIM_OK
                              : surfsim_context_progress(ctx, (double)row / (double)rows);
}

static void fail_png(png_structp png, png_const_charp message)
{
    (void)ssio_fail(png_get_error_ptr(png), SURFSIM_ERR_IO, "cannot encode the picture: %s",
                    message);
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

/* A failure inside libpng jumps out of this. */
static surfsim_status encode(surfsim_context *ctx, png_structp png, png_infop info,
                             const ssio_canvas *canvas)
{
    const size_t width = (size_t)canvas->width, height = (size_t)canvas->height;
    png_set_IHDR(png, info, (png_uint_32)width, (png_uint_32)height, 8, PNG_COLOR_TYPE_RGB,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_BASE, PNG_FILTER_TYPE_BASE);
    png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_NONE);
    png_set_compression_level(png, QUICK_COMPRESSION);
    png_write_info(png, info);
    for (size_t row = 0; row < height; row++) {
        png_write_row(png, canvas->rgb + 3 * width * row);
        SS_TRY(ssio_report_row(ctx, row, height, width));
    }
    png_write_end(png, info);
    return SURFSIM_OK;
}

static surfsim_status try_encoding(surfsim_context *ctx, png_structp png, png_infop info,
                                   FILE *file, const ssio_canvas *canvas)
{
    /* A failed write is left to the caller, which knows the path and the cause. */
    if (setjmp(png_jmpbuf(png)))
        return ferror(file) ? SURFSIM_OK : SURFSIM_ERR_IO;
    png_init_io(png, file);
    return encode(ctx, png, info, canvas);
}

static surfsim_status write_png(surfsim_context *ctx, FILE *file, const void *content)
{
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, ctx, fail_png, ignore_warning);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    const surfsim_status status =
        info ? try_encoding(ctx, png, info, file, content)
             : ssio_fail(ctx, SURFSIM_ERR_MEMORY, "out of memory while encoding the picture");
    png_destroy_write_struct(&png, &info);
    return status;
}

surfsim_status ssio_canvas_write_png(surfsim_context *ctx, const char *path,
                                     const ssio_canvas *canvas)
{
    return ssio_write_file(ctx, path, write_png, canvas);
}

static uint8_t to_byte(float level)
{
    return level > 0 ? (uint8_t)(level < 255 ? level + 0.5f : 255) : 0;
}

void ssio_canvas_blend(ssio_canvas *canvas, int x, int y, ssio_colour colour, float opacity)
{
    if (opacity == 0 || x < 0 || y < 0 || x >= canvas->width || y >= canvas->height)
        return;
    uint8_t *pixel = canvas->rgb + 3 * ((size_t)y * (size_t)canvas->width + (size_t)x);
    const ssio_colour mixed =
        ssio_mix((ssio_colour){pixel[0], pixel[1], pixel[2]}, colour, opacity);
    pixel[0] = to_byte(mixed.red);
    pixel[1] = to_byte(mixed.green);
    pixel[2] = to_byte(mixed.blue);
}

void ssio_canvas_fill(ssio_canvas *canvas, ssio_box box, ssio_colour colour, float opacity)
{
    for (int y = box.y; y < box.y + box.height; y++)
        for (int x = box.x; x < box.x + box.width; x++)
            ssio_canvas_blend(canvas, x, y, colour, opacity);
}

void ssio_canvas_frame(ssio_canvas *canvas, ssio_box box, ssio_colour colour)
{
    ssio_canvas_fill(canvas, (ssio_box){box.x - 1, box.y - 1, box.width + 2, 1}, colour, 1);
    ssio_canvas_fill(canvas, (ssio_box){box.x - 1, box.y + box.height, box.width + 2, 1}, colour,
                     1);
    ssio_canvas_fill(canvas, (ssio_box){box.x - 1, box.y, 1, box.height}, colour, 1);
    ssio_canvas_fill(canvas, (ssio_box){box.x + box.width, box.y, 1, box.height}, colour, 1);
}

static double squared_distance(const ssio_segment *segment, double x, double y)
{
    const double dx = segment->x1 - segment->x0, dy = segment->y1 - segment->y0;
    const double px = x - segment->x0, py = y - segment->y0;
    const double along = px * dx + py * dy, full = dx * dx + dy * dy;
    double share = 0;
    if (along > 0)
        share = along < full ? along / full : 1;
    return (px - share * dx) * (px - share * dx) + (py - share * dy) * (py - share * dy);
}

void ssio_canvas_stroke(ssio_canvas *canvas, const ssio_segment *segments, size_t count,
                        double width, ssio_colour colour)
{
    const double reach = width / 2 + 0.5;
    double left = canvas->width, top = canvas->height, right = 0, bottom = 0;
    for (size_t i = 0; i < count; i++) {
        left = fmin(left, fmin(segments[i].x0, segments[i].x1) - reach);
        top = fmin(top, fmin(segments[i].y0, segments[i].y1) - reach);
        right = fmax(right, fmax(segments[i].x0, segments[i].x1) + reach);
        bottom = fmax(bottom, fmax(segments[i].y0, segments[i].y1) + reach);
    }
    for (int y = (int)fmax(top, 0); y < bottom && y < canvas->height; y++)
        for (int x = (int)fmax(left, 0); x < right && x < canvas->width; x++) {
            double nearest = reach * reach;
            for (size_t i = 0; i < count; i++) {
                const double squared = squared_distance(&segments[i], x + 0.5, y + 0.5);
                nearest = squared < nearest ? squared : nearest;
            }
            ssio_canvas_blend(canvas, x, y, colour, (float)fmin(reach - sqrt(nearest), 1));
        }
}
