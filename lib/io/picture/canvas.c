#include "io/picture/canvas.h"

#include "io/file.h"
#include "io/report.h"

#include <math.h>
#include <png.h>
#include <string.h>

surfsim_status ssio_canvas_create(surfsim_context *ctx, int width, int height, ssio_canvas *canvas)
{
    const size_t bytes = (size_t)width * (size_t)height * 3;
    *canvas = (ssio_canvas){.width = width, .height = height};
    SSIO_TRY(SSIO_ALLOC(ctx, canvas->rgb, bytes));
    memset(canvas->rgb, 255, bytes);
    return SURFSIM_OK;
}

static surfsim_status write_png(surfsim_context *ctx, FILE *file, const void *content)
{
    const ssio_canvas *canvas = content;
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)canvas->width,
                       .height = (png_uint_32)canvas->height,
                       .format = PNG_FORMAT_RGB,
                       .flags = PNG_IMAGE_FLAG_FAST};
    /* A failed write is left to the caller, which knows the path and the cause. */
    if (png_image_write_to_stdio(&image, file, 0, canvas->rgb, 0, NULL) || ferror(file))
        return SURFSIM_OK;
    return ssio_fail(ctx, SURFSIM_ERR_IO, "cannot encode the picture: %s", image.message);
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
    if (x < 0 || y < 0 || x >= canvas->width || y >= canvas->height)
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
