#include "io/tectonics/panels.h"

#include "io/report.h"

#include <math.h>

enum {
    LEGEND_WIDTH = 200,
    LEGEND_HEIGHT = 14
};

typedef struct ramp {
    ssio_colour stops[6];
} ramp;

static const ramp strain_ramp = {
    {{236, 234, 226}, {252, 214, 120}, {243, 146, 55}, {208, 62, 48}, {130, 24, 72}, {42, 14, 62}}};
static const ramp height_ramp = {{{38, 62, 130},
                                  {66, 136, 184},
                                  {160, 208, 204},
                                  {232, 230, 188},
                                  {204, 162, 98},
                                  {132, 78, 46}}};

static ssio_colour along(const ramp *colours, double share)
{
    const size_t last = SSIO_COUNT(colours->stops) - 1;
    const double position = fmin(fmax(share, 0), 1) * (double)last;
    const size_t below = position < (double)last ? (size_t)position : last - 1;
    return ssio_mix(colours->stops[below], colours->stops[below + 1],
                    (float)(position - (double)below));
}

static ssio_colour rock_colour(uint32_t rock)
{
    static const ssio_colour colours[] = {{232, 200, 160}, {150, 190, 150}, {226, 150, 132},
                                          {244, 226, 130}, {150, 180, 214}, {190, 164, 204},
                                          {170, 170, 160}, {132, 200, 200}};
    const size_t count = SSIO_COUNT(colours), round = rock / count;
    return ssio_mix(colours[rock % count], SSIO_INK, 0.17F * (float)round);
}

static bool is_painted(const ssio_sample *sample)
{
    return sample->nearness_m > -INFINITY;
}

static double isotherm_band(const ssio_sample *sample, double step_k)
{
    return step_k > 0 ? fmax(floor((sample->temperature_k - 273.15) / step_k), 0) : 0;
}

/* Whether a line runs between a painted sample and a neighbour. */
static bool has_line(ssio_panel_kind kind, const ssio_panel_scales *scales, const ssio_sample *here,
                     const ssio_sample *other)
{
    if (!is_painted(other))
        return true;
    if (kind == SSIO_PANEL_ROCKS)
        return isotherm_band(here, scales->isotherm_step_k) !=
               isotherm_band(other, scales->isotherm_step_k);
    return kind == SSIO_PANEL_BLOCK && here->part != other->part;
}

static ssio_colour colour_at(const ssio_sheet *sheet, int column, int row, ssio_panel_kind kind,
                             const ssio_panel_scales *scales)
{
    const int width = sheet->chart.box.width, height = sheet->chart.box.height;
    const ssio_sample *here = &sheet->samples[(size_t)row * width + column];
    if (!is_painted(here))
        return SSIO_PAPER;
    const ssio_sample *around[] = {here - (column > 0), here + (column + 1 < width),
                                   row > 0 ? here - width : here,
                                   row + 1 < height ? here + width : here};
    for (size_t i = 0; i < SSIO_COUNT(around); i++)
        if (has_line(kind, scales, here, around[i]))
            return SSIO_FAINT_INK;
    if (kind == SSIO_PANEL_ROCKS)
        return rock_colour(here->part);
    if (kind == SSIO_PANEL_HEIGHT) {
        const double relief_m = scales->height_m[1] - scales->height_m[0];
        return along(&height_ramp,
                     relief_m > 0 ? (here->nearness_m - scales->height_m[0]) / relief_m : 0.6);
    }
    const ssio_colour colour = along(&strain_ramp, here->strain / scales->most_strain);
    return ssio_mix(colour, SSIO_INK, 0.22F * (1 - here->light));
}

void ssio_draw_panel(ssio_canvas *canvas, ssio_box box, const ssio_sheet *sheet,
                     ssio_panel_kind kind, const ssio_panel_scales *scales)
{
    const int side = SSIO_SAMPLES_PER_PIXEL;
    for (int y = 0; y < box.height; y++) {
        for (int x = 0; x < box.width; x++) {
            ssio_colour mean = SSIO_PAPER;
            for (int i = 0; i < side * side; i++)
                mean = ssio_mix(
                    mean, colour_at(sheet, side * x + i % side, side * y + i / side, kind, scales),
                    1.0F / (float)(i + 1));
            ssio_canvas_blend(canvas, box.x + x, box.y + y, mean, 1);
        }
    }
}

static void draw_legend(ssio_canvas *canvas, int right, int y, const ramp *colours, const char *low,
                        const char *high)
{
    const int end = right - (int)ssio_text_width(high, SSIO_LABEL_STYLE) - 8;
    const ssio_box bar = {end - LEGEND_WIDTH, y - LEGEND_HEIGHT / 2, LEGEND_WIDTH, LEGEND_HEIGHT};
    for (int i = 0; i < bar.width; i++)
        ssio_canvas_fill(canvas, (ssio_box){bar.x + i, bar.y, 1, bar.height},
                         along(colours, (i + 0.5) / bar.width), 1);
    ssio_canvas_frame(canvas, bar, SSIO_FAINT_INK);
    ssio_draw_text(canvas, bar.x - 8, y, SSIO_ALIGN_RIGHT, SSIO_LABEL_STYLE, low);
    ssio_draw_text(canvas, right, y, SSIO_ALIGN_RIGHT, SSIO_LABEL_STYLE, high);
}

void ssio_draw_strain_legend(ssio_canvas *canvas, int right, int y, const ssio_panel_scales *scales)
{
    char high[48];
    ssio_format(high, sizeof high, "%g or more", scales->most_strain);
    draw_legend(canvas, right, y, &strain_ramp, "0", high);
}

void ssio_draw_height_legend(ssio_canvas *canvas, int right, int y, const ssio_panel_scales *scales)
{
    char ends[2][48];
    for (int i = 0; i < 2; i++)
        ssio_format(ends[i], sizeof ends[i], fabs(scales->height_m[i]) < 1e3 ? "%.3g m" : "%.0f m",
                    scales->height_m[i] + 0.0);
    draw_legend(canvas, right, y, &height_ramp, ends[0], ends[1]);
}

int ssio_draw_rock_legend(ssio_canvas *canvas, int left, int y, uint32_t rock, const char *name)
{
    const ssio_box swatch = {left, y - LEGEND_HEIGHT / 2, 2 * LEGEND_HEIGHT, LEGEND_HEIGHT};
    ssio_canvas_fill(canvas, swatch, rock_colour(rock), 1);
    ssio_canvas_frame(canvas, swatch, SSIO_FAINT_INK);
    const int text_x = left + swatch.width + 8;
    ssio_draw_text(canvas, text_x, y, SSIO_ALIGN_LEFT, SSIO_LABEL_STYLE, name);
    return text_x + (int)ssio_text_width(name, SSIO_LABEL_STYLE) + 24;
}
