#include "io/picture/font.h"

#include "io/file.h"
#include "io/picture/glyphs.h"
#include "io/report.h"

#include <math.h>
#include <string.h>

enum {
    MAX_GLYPH_SEGMENTS = 96,
    ARC_STEP_DEG = 18
};

typedef struct pen {
    double origin_x, baseline, scale;
    double x, y;
    bool is_down;
    size_t count;
    ssio_segment segments[MAX_GLYPH_SEGMENTS];
} pen;

static void draw_to(pen *writer, double glyph_x, double glyph_y)
{
    const double x = writer->origin_x + glyph_x * writer->scale;
    const double y = writer->baseline - glyph_y * writer->scale;
    if (writer->is_down && writer->count < MAX_GLYPH_SEGMENTS)
        writer->segments[writer->count++] = (ssio_segment){writer->x, writer->y, x, y};
    writer->x = x;
    writer->y = y;
    writer->is_down = true;
}

static void draw_arc(pen *writer, const double arc[6])
{
    const int steps = (int)ceil(fabs(arc[5] - arc[4]) / ARC_STEP_DEG);
    for (int i = 0; i <= steps; i++) {
        const double angle = (arc[4] + (arc[5] - arc[4]) * i / steps) * SS_RADIANS_PER_DEGREE;
        draw_to(writer, arc[0] + arc[2] * cos(angle), arc[1] + arc[3] * sin(angle));
    }
}

static void trace(pen *writer, const char *path)
{
    while (*path) {
        const char command = *path;
        path += strspn(path, command == 'o' ? "o " : "; ");
        if (command == ';')
            writer->is_down = false;
        if (command == ';' || command == ' ')
            continue;
        double numbers[6] = {0};
        for (int i = 0; i < (command == 'o' ? 6 : 2); i++)
            if (!ssio_parse_number(path + strspn(path, " "), &path, &numbers[i]))
                return;
        path += strspn(path, " ");
        if (command == 'o')
            draw_arc(writer, numbers);
        else
            draw_to(writer, numbers[0], numbers[1]);
    }
}

static const char *next_character(const char *text)
{
    do
        text++;
    while ((*text & 0xC0) == 0x80);
    return text;
}

static double letter_gap(ssio_text_style style)
{
    return 0.13 * style.capital_height + style.stroke_width;
}

static double advance_of(const ssio_glyph *glyph, ssio_text_style style)
{
    return glyph->width * style.capital_height / SSIO_GLYPH_CAPITAL_HEIGHT + letter_gap(style);
}

double ssio_text_width(const char *text, ssio_text_style style)
{
    double width = 0;
    for (; *text; text = next_character(text))
        width += advance_of(ssio_find_glyph(text), style);
    return width;
}

void ssio_draw_text(ssio_canvas *canvas, double x, double y, ssio_align align,
                    ssio_text_style style, const char *text)
{
    if (align != SSIO_ALIGN_LEFT)
        x -= ssio_text_width(text, style) / (align == SSIO_ALIGN_CENTRE ? 2 : 1);
    for (; *text && x < canvas->width; text = next_character(text)) {
        const ssio_glyph *glyph = ssio_find_glyph(text);
        pen writer = {.origin_x = x + letter_gap(style) / 2,
                      .baseline = floor(y + style.capital_height / 2) + 0.5,
                      .scale = style.capital_height / SSIO_GLYPH_CAPITAL_HEIGHT};
        trace(&writer, glyph->path);
        ssio_canvas_stroke(canvas, writer.segments, writer.count, style.stroke_width, style.colour);
        x += advance_of(glyph, style);
    }
}
