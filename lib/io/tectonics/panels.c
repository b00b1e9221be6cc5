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
    return ssio_along_stops(colours->stops, SS_COUNT(colours->stops), share);
}

static ssio_colour rock_colour(uint32_t rock)
{
    static const ssio_colour colours[] = {{232, 200, 160}, {150, 190, 150}, {226, 150, 132},
                                          {244, 226, 130}, {150, 180, 214}, {190, 164, 204},
                                          {170, 170, 160}, {132, 200, 200}};
    const size_t count = SS_COUNT(colours), round = rock / count;
    return ssio_mix(colours[rock % count], SSIO_INK, 0.17F * (float)round);
}

static bool is_painted(const ssio_sample *sample)
{
    return sample->nearness_m > -INFINITY;
}

/* A line is drawn where this changes. */
static double zone_of(const ssio_sample *sample, ssio_panel_kind kind,
                      const ssio_panel_scales *scales)
{
    if (!is_painted(sample))
        return -1;
    if (kind == SSIO_PANEL_ROCKS && scales->isotherm_step_k > 0 && sample->temperature_k > 273.15)
        return floor((sample->temperature_k - 273.15) / scales->isotherm_step_k);
    return kind == SSIO_PANEL_BLOCK ? sample->part : 0;
}

static ssio_colour colour_of(const ssio_sample *sample, ssio_panel_kind kind,
                             const ssio_panel_scales *scales)
{
    if (!is_painted(sample))
        return SSIO_PAPER;
    if (kind == SSIO_PANEL_ROCKS)
        return rock_colour(sample->part);
    if (kind == SSIO_PANEL_HEIGHT) {
        const double relief_m = scales->height_m[1] - scales->height_m[0];
        return along(&height_ramp,
                     relief_m > 0 ? (sample->nearness_m - scales->height_m[0]) / relief_m : 0.6);
    }
    const ssio_colour colour = along(&strain_ramp, sample->strain / scales->most_strain);
    return ssio_mix(colour, SSIO_INK, 0.22F * (1 - sample->light));
}

/* Colours change slowly, so a pixel takes one sample's. The others smooth its lines. */
static ssio_colour pixel_colour(const ssio_sheet *sheet, int x, int y, ssio_panel_kind kind,
                                const ssio_panel_scales *scales)
{
    const int side = SSIO_SAMPLES_PER_PIXEL, width = sheet->chart.box.width;
    const ssio_sample *first = &sheet->samples[(size_t)side * ((size_t)y * width + x)];
    const int columns = side + (side * (x + 1) < width),
              rows = side + (side * (y + 1) < sheet->chart.box.height);
    const double zone = zone_of(first, kind, scales);
    int others = 0;
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++)
            others += zone_of(first + (size_t)row * width + column, kind, scales) != zone;
    const int fewer = others < rows * columns - others ? others : rows * columns - others;
    return ssio_mix(colour_of(first, kind, scales), SSIO_FAINT_INK, 0.25F * (float)fewer);
}

void ssio_draw_panel(ssio_canvas *canvas, ssio_box box, const ssio_sheet *sheet,
                     ssio_panel_kind kind, const ssio_panel_scales *scales)
{
    for (int y = 0; y < box.height; y++)
        for (int x = 0; x < box.width; x++)
            ssio_canvas_blend(canvas, box.x + x, box.y + y, pixel_colour(sheet, x, y, kind, scales),
                              1);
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
