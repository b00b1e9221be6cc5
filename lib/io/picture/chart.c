#include "io/picture/chart.h"

#include "io/report.h"

#include <math.h>

enum {
    TICK_LENGTH = 5,
    LEAST_COLUMNS_PER_TICK = 72,
    LEAST_ROWS_PER_TICK = 40,
    LEAST_SCALE_BAR_COLUMNS = 55
};

double ssio_chart_column(const ssio_chart *chart, double x)
{
    return chart->box.x + (x - chart->left) / (chart->right - chart->left) * chart->box.width;
}

double ssio_chart_row(const ssio_chart *chart, double y)
{
    return chart->box.y + (chart->top - y) / (chart->top - chart->bottom) * chart->box.height;
}

double ssio_chart_y(const ssio_chart *chart, double row)
{
    return chart->top - (row - chart->box.y) / chart->box.height * (chart->top - chart->bottom);
}

double ssio_round_step(double least)
{
    const double decade = pow(10, floor(log10(least)));
    const double factors[] = {1, 2, 5};
    for (size_t i = 0; i < SS_COUNT(factors); i++)
        if (factors[i] * decade >= least)
            return factors[i] * decade;
    return 10 * decade;
}

typedef struct ticks {
    double step, first_multiple;
    int count;
} ticks;

static ticks place_ticks(double low, double high, int pixels, double least_pixels_apart)
{
    const double step = ssio_round_step((high - low) / pixels * least_pixels_apart);
    const double first = ceil(low / step - 1e-6);
    return (ticks){step, first, (int)(floor(high / step + 1e-6) - first) + 1};
}

static double label_tick(ticks marks, int index, char label[32])
{
    const double value = (marks.first_multiple + index) * marks.step;
    ssio_format(label, 32, "%.9g", value == 0 ? 0 : value);
    return value;
}

static void draw_ticks_below(ssio_canvas *canvas, const ssio_chart *chart)
{
    const ssio_box box = chart->box;
    /* Far from the layout's origin, the numbers are long. */
    const double digits =
        log10(fmax(fabs(chart->left), fabs(chart->right)) / (chart->right - chart->left));
    const ticks marks = place_ticks(chart->left, chart->right, box.width,
                                    LEAST_COLUMNS_PER_TICK + 11 * fmax(digits, 0));
    for (int i = 0; i < marks.count; i++) {
        char label[32];
        const double column = ssio_chart_column(chart, label_tick(marks, i, label));
        const int y = box.y + box.height + 1;
        ssio_canvas_fill(canvas, (ssio_box){(int)(column - 0.25), y, 1, TICK_LENGTH},
                         SSIO_FAINT_INK, 1);
        ssio_draw_text(canvas, column, y + 17, SSIO_ALIGN_CENTRE, SSIO_LABEL_STYLE, label);
    }
}

static void draw_ticks_left(ssio_canvas *canvas, const ssio_chart *chart)
{
    const ssio_box box = chart->box;
    const ticks marks = place_ticks(chart->bottom, chart->top, box.height,
                                    fmin(LEAST_ROWS_PER_TICK, fmax(box.height / 4.0, 18)));
    for (int i = 0; i < marks.count; i++) {
        char label[32];
        const double row = ssio_chart_row(chart, label_tick(marks, i, label));
        const int x = box.x - 1 - TICK_LENGTH;
        ssio_canvas_fill(canvas, (ssio_box){x, (int)(row - 0.25), TICK_LENGTH, 1}, SSIO_FAINT_INK,
                         1);
        ssio_draw_text(canvas, x - 3, row, SSIO_ALIGN_RIGHT, SSIO_LABEL_STYLE, label);
    }
}

void ssio_draw_axes(ssio_canvas *canvas, const ssio_chart *chart, const char *heading)
{
    ssio_canvas_frame(canvas, chart->box, SSIO_FAINT_INK);
    draw_ticks_below(canvas, chart);
    draw_ticks_left(canvas, chart);
    ssio_draw_text(canvas, chart->box.x - 2, chart->box.y - 21, SSIO_ALIGN_LEFT, SSIO_HEADING_STYLE,
                   heading);
}

void ssio_draw_scale_bar(ssio_canvas *canvas, const ssio_chart *chart, int x, int y,
                         const char *unit)
{
    const double per_column = (chart->right - chart->left) / chart->box.width;
    const double length = ssio_round_step(LEAST_SCALE_BAR_COLUMNS * per_column);
    const int columns = (int)lround(length / per_column);
    char label[48];
    ssio_format(label, sizeof label, "%g %s", length, unit);
    ssio_canvas_fill(canvas, (ssio_box){x - columns, y - 3, columns, 6}, SSIO_INK, 1);
    ssio_draw_text(canvas, x - columns - 8, y, SSIO_ALIGN_RIGHT, SSIO_HEADING_STYLE, label);
}

void ssio_draw_tag(ssio_canvas *canvas, int x, int y, const char *letter)
{
    ssio_canvas_fill(canvas, (ssio_box){x - 11, y - 11, 22, 22}, SSIO_MARK, 1);
    ssio_draw_text(canvas, x, y - 0.5, SSIO_ALIGN_CENTRE, (ssio_text_style){12, 2, SSIO_PAPER},
                   letter);
}

ssio_colour ssio_ramp(double share)
{
    static const ssio_colour stops[] = {{226, 228, 226}, {164, 208, 200}, {98, 176, 190},
                                        {70, 142, 186},  {62, 108, 172},  {60, 74, 144}};
    return ssio_along_stops(stops, SS_COUNT(stops), share);
}

void ssio_draw_ramp(ssio_canvas *canvas, ssio_box box, double most)
{
    for (int i = 0; i < box.width; i++)
        ssio_canvas_fill(canvas, (ssio_box){box.x + i, box.y, 1, box.height},
                         ssio_ramp((i + 0.5) / box.width), 1);
    ssio_canvas_frame(canvas, box, SSIO_FAINT_INK);
    draw_ticks_below(canvas, &(ssio_chart){.box = box, .right = most, .top = 1});
}
