/* An RGB picture to draw on. Pixel (0, 0) covers the top left unit square; drawing is clipped. */
#ifndef SSIO_PICTURE_CANVAS_H
#define SSIO_PICTURE_CANVAS_H

#include <surfsim/context.h>

typedef struct ssio_colour {
    float red, green, blue; /* 0 to 255 */
} ssio_colour;

#define SSIO_PAPER ((ssio_colour){255, 255, 255})
#define SSIO_INK ((ssio_colour){34, 39, 48})
#define SSIO_MARK ((ssio_colour){208, 40, 52})
#define SSIO_FAINT_INK ((ssio_colour){92, 100, 112})

typedef struct ssio_box {
    int x, y, width, height;
} ssio_box;

typedef struct ssio_segment {
    double x0, y0, x1, y1;
} ssio_segment;

typedef struct ssio_canvas {
    int width, height;
    uint8_t *rgb;
} ssio_canvas;

/* A white canvas; free() releases `rgb`. */
surfsim_status ssio_canvas_create(surfsim_context *ctx, int width, int height, ssio_canvas *canvas);
surfsim_status ssio_canvas_write_png(surfsim_context *ctx, const char *path,
                                     const ssio_canvas *canvas);
/* For a loop over the rows of a picture or a map: reports its progress, if it is a large one. */
surfsim_status ssio_report_row(surfsim_context *ctx, size_t row, size_t rows, size_t row_pixels);

static inline ssio_colour ssio_mix(ssio_colour from, ssio_colour to, float share)
{
    return (ssio_colour){from.red + (to.red - from.red) * share,
                         from.green + (to.green - from.green) * share,
                         from.blue + (to.blue - from.blue) * share};
}

/* The colour at a position from 0 to count - 1 along evenly spaced stops. */
static inline ssio_colour ssio_between_stops(const ssio_colour *stops, size_t count,
                                             double position)
{
    const size_t below = position < (double)(count - 1) ? (size_t)position : count - 2;
    return ssio_mix(stops[below], stops[below + 1], (float)(position - (double)below));
}

/* The same by the share of the way, which is held within 0 and 1. NaN counts as 0. */
static inline ssio_colour ssio_along_stops(const ssio_colour *stops, size_t count, double share)
{
    const double held = share > 1 ? 1 : share > 0 ? share : 0;
    return ssio_between_stops(stops, count, held * (double)(count - 1));
}

void ssio_canvas_blend(ssio_canvas *canvas, int x, int y, ssio_colour colour, float opacity);
void ssio_canvas_fill(ssio_canvas *canvas, ssio_box box, ssio_colour colour, float opacity);
/* A line one pixel wide, just outside the box. */
void ssio_canvas_frame(ssio_canvas *canvas, ssio_box box, ssio_colour colour);
/* Smooth strokes with round ends. Where they overlap they are no darker. */
void ssio_canvas_stroke(ssio_canvas *canvas, const ssio_segment *segments, size_t count,
                        double width, ssio_colour colour);

#endif
