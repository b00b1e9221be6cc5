/* The furniture of a chart: axes, a scale bar and a colour scale. */
#ifndef SSIO_PICTURE_CHART_H
#define SSIO_PICTURE_CHART_H

#include "io/picture/font.h"

/* A box on the canvas, and the part of a plane that it shows with the second axis upwards. */
typedef struct ssio_chart {
    ssio_box box;
    double left, bottom, right, top;
} ssio_chart;

/* Between the plane and the canvas. */
double ssio_chart_column(const ssio_chart *chart, double x);
double ssio_chart_row(const ssio_chart *chart, double y);
double ssio_chart_y(const ssio_chart *chart, double row);

/* The first of ... 1, 2, 5, 10 ... that is at least `least`. */
double ssio_round_step(double least);

/* A frame with numbered ticks below and to the left, and a heading above. */
void ssio_draw_axes(ssio_canvas *canvas, const ssio_chart *chart, const char *heading);
/* Its right end is at (`x`, `y`), and its label to its left. */
void ssio_draw_scale_bar(ssio_canvas *canvas, const ssio_chart *chart, int x, int y,
                         const char *unit);
/* A letter on a square, which ties a mark in one chart to another chart. */
void ssio_draw_tag(ssio_canvas *canvas, int x, int y, const char *letter);

/* From pale at 0 to dark blue at 1, falling steadily in lightness. */
ssio_colour ssio_ramp(double share);
/* A level bar of the ramp from 0 to `most`, numbered below. */
void ssio_draw_ramp(ssio_canvas *canvas, ssio_box box, double most);

#endif
