/* Measured and simulated depth against the width of the opening. */
#include "io/picture/chart.h"
#include "io/wafer/fit/depths.h"

#include <math.h>
#include <stdlib.h>

enum {
    CANVAS_WIDTH = 1100,
    CANVAS_HEIGHT = 720,
    MARKER_PIXELS = 15,
    KEY_ROW = 690
};
static const ssio_box PLOT = {90, 70, 970, 520};
/* Of trenches, and of holes. */
static const ssio_colour COLOURS[2] = {{40, 104, 176}, {204, 102, 32}};

static void draw_dot(ssio_canvas *canvas, double x, double y, double diameter, ssio_colour colour)
{
    ssio_canvas_stroke(canvas, &(ssio_segment){x, y, x + 0.01, y}, 1, diameter, colour);
}

static void draw_marker(ssio_canvas *canvas, double x, double y, bool is_fitted, ssio_colour colour)
{
    draw_dot(canvas, x, y, MARKER_PIXELS, colour);
    if (!is_fitted)
        draw_dot(canvas, x, y, MARKER_PIXELS - 5, SSIO_PAPER);
}

/* The next wider row of the same shape, or the row itself. */
static size_t next_wider(const ssio_depth_table *table, size_t index)
{
    const ssio_depth_row *rows = table->rows;
    size_t next = index;
    for (size_t i = 0; i < table->count; i++)
        if (rows[i].is_hole == rows[index].is_hole && rows[i].width_um > rows[index].width_um &&
            (next == index || rows[i].width_um < rows[next].width_um))
            next = i;
    return next;
}

static void draw_rows(ssio_canvas *canvas, const ssio_chart *chart, const ssio_depth_fit *fit)
{
    const ssio_depth_row *rows = fit->table.rows;
    for (size_t i = 0; i < fit->table.count; i++)
        if (!isnan(rows[i].depth_um))
            draw_marker(canvas, ssio_chart_column(chart, rows[i].width_um),
                        ssio_chart_row(chart, rows[i].depth_um), rows[i].is_fitted,
                        COLOURS[rows[i].is_hole]);
    for (size_t i = 0; i < fit->table.count; i++) {
        const size_t next = next_wider(&fit->table, i);
        const ssio_segment line = {ssio_chart_column(chart, rows[i].width_um),
                                   ssio_chart_row(chart, fit->points[i].simulated),
                                   ssio_chart_column(chart, rows[next].width_um),
                                   ssio_chart_row(chart, fit->points[next].simulated)};
        if (next != i)
            ssio_canvas_stroke(canvas, &line, 1, 1.6, COLOURS[rows[i].is_hole]);
        draw_dot(canvas, line.x0, line.y0, 6, SSIO_INK);
    }
}

/* Gives the place of the next entry. */
static double draw_label(ssio_canvas *canvas, double x, ssio_colour colour, const char *text)
{
    ssio_text_style style = SSIO_LABEL_STYLE;
    style.colour = colour;
    ssio_draw_text(canvas, x + MARKER_PIXELS, KEY_ROW, SSIO_ALIGN_LEFT, style, text);
    return x + ssio_text_width(text, style) + 3 * MARKER_PIXELS;
}

static void draw_key(ssio_canvas *canvas, const ssio_depth_table *table)
{
    double x = PLOT.x;
    for (int is_fitted = 1; is_fitted >= 0; is_fitted--) {
        draw_marker(canvas, x, KEY_ROW, is_fitted, SSIO_FAINT_INK);
        x = draw_label(canvas, x, SSIO_FAINT_INK,
                       is_fitted ? "measured, fitted" : "measured, not fitted");
    }
    draw_dot(canvas, x, KEY_ROW, 6, SSIO_INK);
    x = draw_label(canvas, x, SSIO_FAINT_INK, "simulated");
    bool has_shape[2] = {false, false};
    for (size_t i = 0; i < table->count; i++)
        has_shape[table->rows[i].is_hole] = true;
    for (int is_hole = 0; is_hole < 2; is_hole++)
        if (has_shape[is_hole])
            x = draw_label(canvas, x, COLOURS[is_hole], is_hole ? "holes" : "trenches");
}

surfsim_status ssio_write_depth_chart(surfsim_context *ctx, const char *path, const void *data)
{
    const ssio_depth_fit *fit = data;
    ssio_chart chart = {.box = PLOT};
    for (size_t i = 0; i < fit->table.count; i++) {
        chart.right = fmax(chart.right, 1.05 * fit->table.rows[i].width_um);
        chart.top = fmax(chart.top, 1.1 * fmax(fit->points[i].measured, fit->points[i].simulated));
    }
    ssio_canvas canvas;
    SS_TRY(ssio_canvas_create(ctx, CANVAS_WIDTH, CANVAS_HEIGHT, &canvas));
    ssio_draw_axes(&canvas, &chart, "Depth, µm");
    ssio_draw_text(&canvas, PLOT.x + PLOT.width / 2.0, PLOT.y + PLOT.height + 50, SSIO_ALIGN_CENTRE,
                   SSIO_HEADING_STYLE, "Width of the opening, µm");
    draw_rows(&canvas, &chart, fit);
    draw_key(&canvas, &fit->table);
    const surfsim_status status = ssio_canvas_write_png(ctx, path, &canvas);
    free(canvas.rgb);
    return status;
}
