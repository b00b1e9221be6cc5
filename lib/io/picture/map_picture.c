/* Lays out a map picture, and draws its marks, lettering and legend. */
#include "io/picture/map_scene.h"
#include "io/report.h"

#include <math.h>
#include <stdlib.h>

/* In pixels. */
enum {
    WIDTH = 1400,
    MAP_LEFT = 112,
    MAP_TOP = 136,
    MOST_MAP_WIDTH = 1040,
    MOST_MAP_HEIGHT = 860,
    LEAST_HEADING_WIDTH = 520, /* holds the heading and the scale bar */
    LEGEND_GAP = 40,
    LEGEND_WIDTH = WIDTH - MAP_LEFT - MOST_MAP_WIDTH - LEGEND_GAP,
    LEGEND_HEIGHT = 500,
    BOTTOM_MARGIN = 56,
    SWATCH_SIDE = 26,
    KEY_ROW_HEIGHT = 34
};

enum {
    LEAST_MARGIN_CELLS = 8,
    MANY_VENTS = 30
};

static void add_marks(ssio_cell_bounds *bounds, const ssio_raster *terrain,
                      const ssio_map_mark *marks, size_t count)
{
    for (const ssio_map_mark *mark = marks; count > 0; mark++, count--)
        for (size_t i = 0; i < mark->point_count; i++) {
            const int64_t cell =
                ssio_raster_cell_at(terrain, mark->xy_m[2 * i], mark->xy_m[2 * i + 1]);
            if (cell >= 0)
                ssio_bounds_add(bounds, cell % terrain->grid.columns, cell / terrain->grid.columns);
        }
}

static ssio_cell_bounds bound_all(const ssio_map_picture *picture, ssio_cell_bounds bounds)
{
    const ssio_raster *terrain = picture->terrain;
    const int64_t columns = terrain->grid.columns;
    for (int64_t cell = 0; picture->mapped && cell < columns * terrain->grid.rows; cell++)
        if (picture->mapped[cell])
            ssio_bounds_add(&bounds, cell % columns, cell / columns);
    add_marks(&bounds, terrain, picture->vents, picture->vent_count);
    add_marks(&bounds, terrain, picture->barriers, picture->barrier_count);
    const ssio_cell_bounds whole = {.end = {terrain->grid.columns, terrain->grid.rows}};
    return bounds.end[0] > 0 ? bounds : whole;
}

/* Adds a margin, and more across a narrow flow, as far as the terrain goes. */
static ssio_cell_bounds widen(ssio_cell_bounds bounds, const surfsim_terrain *grid)
{
    const int64_t counts[2] = {grid->columns, grid->rows};
    const double longer =
        fmax((double)(bounds.end[0] - bounds.first[0]), (double)(bounds.end[1] - bounds.first[1]));
    const double margin = fmax(0.08 * longer, LEAST_MARGIN_CELLS);
    for (int axis = 0; axis < 2; axis++) {
        const double own = (double)(bounds.end[axis] - bounds.first[axis]);
        const double span = fmin(ceil(fmax(own, 0.6 * longer) + 2 * margin), (double)counts[axis]);
        const double first = (double)bounds.first[axis] - floor((span - own) / 2);
        bounds.first[axis] = (int64_t)fmin(fmax(first, 0), (double)counts[axis] - span);
        bounds.end[axis] = bounds.first[axis] + (int64_t)span;
    }
    return bounds;
}

static ssio_chart chart_of(ssio_cell_bounds window, const surfsim_terrain *grid)
{
    const double columns = (double)(window.end[0] - window.first[0]);
    const double rows = (double)(window.end[1] - window.first[1]);
    const double zoom = fmin(MOST_MAP_WIDTH / columns, MOST_MAP_HEIGHT / rows);
    const double left = grid->corner_m[0] + (double)window.first[0] * grid->cell_m;
    const double bottom = grid->corner_m[1] + (double)(grid->rows - window.end[1]) * grid->cell_m;
    return (ssio_chart){.box = {MAP_LEFT, MAP_TOP, (int)fmax(round(columns * zoom), 1),
                                (int)fmax(round(rows * zoom), 1)},
                        .left = left,
                        .bottom = bottom,
                        .right = left + columns * grid->cell_m,
                        .top = bottom + rows * grid->cell_m};
}

/* Cuts a segment to a box; false if it misses. */
static bool clip(ssio_segment *segment, ssio_box box)
{
    const double from[2] = {segment->x0, segment->y0};
    const double along[2] = {segment->x1 - from[0], segment->y1 - from[1]};
    const double low[2] = {box.x, box.y}, high[2] = {box.x + box.width, box.y + box.height};
    double enter = 0, leave = 1;
    for (int axis = 0; axis < 2; axis++) {
        const double to_low = (low[axis] - from[axis]) / along[axis];
        const double to_high = (high[axis] - from[axis]) / along[axis];
        enter = fmax(enter, fmin(to_low, to_high));
        leave = fmin(leave, fmax(to_low, to_high));
    }
    *segment = (ssio_segment){from[0] + enter * along[0], from[1] + enter * along[1],
                              from[0] + leave * along[0], from[1] + leave * along[1]};
    return enter <= leave && isfinite(along[0] + along[1]);
}

/* A line or a dot with a rim, which shows on any colour. */
typedef struct pen {
    double width, dot_width;
    ssio_colour colour, rim;
} pen;

#define VENT_PEN ((pen){4, 10, {70, 230, 220}, SSIO_INK})
#define BARRIER_PEN ((pen){4, 7, SSIO_INK, SSIO_PAPER})

static void stroke_mark(ssio_canvas *canvas, const ssio_chart *chart, const ssio_map_mark *mark,
                        double width, ssio_colour colour)
{
    const size_t count = mark->point_count;
    for (size_t i = mark->is_closed || count == 1 ? 0 : 1; i < count; i++) {
        const double *from = mark->xy_m + 2 * ((i + count - 1) % count), *to = mark->xy_m + 2 * i;
        ssio_segment segment = {ssio_chart_column(chart, from[0]), ssio_chart_row(chart, from[1]),
                                ssio_chart_column(chart, to[0]), ssio_chart_row(chart, to[1])};
        if (clip(&segment, chart->box))
            ssio_canvas_stroke(canvas, &segment, 1, width, colour);
    }
}

static void draw_marks(ssio_canvas *canvas, const ssio_chart *chart, const ssio_map_mark *marks,
                       size_t count, pen style)
{
    for (size_t i = 0; i < count; i++) {
        const double width = marks[i].point_count == 1 ? style.dot_width : style.width;
        stroke_mark(canvas, chart, &marks[i], width + fmin(width / 2, 3), style.rim);
        stroke_mark(canvas, chart, &marks[i], width, style.colour);
    }
}

/* Labels the next row of the legend, and returns its swatch. */
static ssio_box next_key(ssio_canvas *canvas, ssio_box *place, const char *label)
{
    place->y += KEY_ROW_HEIGHT;
    ssio_draw_text(canvas, place->x + SWATCH_SIDE + 10, place->y + SWATCH_SIDE / 2.0,
                   SSIO_ALIGN_LEFT, SSIO_LABEL_STYLE, label);
    return *place;
}

static void draw_mark_key(ssio_canvas *canvas, ssio_box swatch, size_t point_count, pen style)
{
    const double xy[] = {point_count == 1 ? 0.5 : 0.1, 0.5, 0.9, 0.5};
    draw_marks(canvas, &(ssio_chart){.box = swatch, .right = 1, .top = 1},
               &(ssio_map_mark){.xy_m = xy, .point_count = point_count}, 1, style);
}

/* Leaves `*place` at the lowest swatch. */
static void draw_classes(ssio_canvas *canvas, const ssio_map_scene *scene, ssio_box *place)
{
    const ssio_classes *classes = &scene->classes;
    const bool is_probability = scene->picture->scale == SSIO_MAP_PROBABILITY;
    const char *heading = is_probability ? "Probability, %" : "Thickness, m";
    ssio_draw_text(canvas, place->x - 2, MAP_TOP - 21, SSIO_ALIGN_LEFT, SSIO_HEADING_STYLE,
                   classes->count > 0 ? heading : "No lava");
    for (int i = classes->count - 1; i >= 0; i--) {
        const double factor = is_probability ? 100 : 1;
        char label[64];
        ssio_format(label, sizeof label, "%g to %g", i > 0 ? factor * classes->tops[i - 1] : 0,
                    factor * classes->tops[i]);
        ssio_canvas_fill(canvas, next_key(canvas, place, label), ssio_class_colour(classes, i), 1);
        place->y -= KEY_ROW_HEIGHT - SWATCH_SIDE;
    }
}

static void draw_legend(ssio_canvas *canvas, const ssio_map_scene *scene, int x, bool has_voids)
{
    const ssio_map_picture *picture = scene->picture;
    ssio_box place = {x, MAP_TOP - KEY_ROW_HEIGHT, SWATCH_SIDE, SWATCH_SIDE};
    draw_classes(canvas, scene, &place);
    place.y += KEY_ROW_HEIGHT / 2;
    bool has_vent_kind[2] = {false, false};
    for (size_t i = 0; i < picture->vent_count; i++)
        has_vent_kind[picture->vents[i].point_count > 1] = true;
    for (size_t kind = 0; kind < 2; kind++)
        if (has_vent_kind[kind])
            draw_mark_key(canvas, next_key(canvas, &place, kind ? "fissure" : "vent"), kind + 1,
                          VENT_PEN);
    if (picture->barrier_count > 0)
        draw_mark_key(canvas, next_key(canvas, &place, "barrier"), 2, BARRIER_PEN);
    if (picture->mapped)
        draw_mark_key(canvas, next_key(canvas, &place, "mapped flow"), 2,
                      (pen){2, 2, SSIO_MAPPED_FLOW, SSIO_PAPER});
    if (has_voids)
        ssio_canvas_fill(canvas, next_key(canvas, &place, "no data"), SSIO_NO_DATA, 1);
}

/* Shrinks a long line to fit. */
static void draw_line(ssio_canvas *canvas, int y, ssio_text_style style, const char *text)
{
    if (!text)
        return;
    const double excess = ssio_text_width(text, style) / (canvas->width - MAP_LEFT - 20);
    style.capital_height /= fmin(fmax(excess, 1), 1.8);
    style.stroke_width /= fmin(fmax(excess, 1), 1.8);
    ssio_draw_text(canvas, MAP_LEFT - 2, y, SSIO_ALIGN_LEFT, style, text);
}

static surfsim_status draw_scene(surfsim_context *ctx, const ssio_map_scene *scene,
                                 ssio_canvas *canvas)
{
    const ssio_map_picture *picture = scene->picture;
    const ssio_chart *chart = &scene->chart;
    const int right = MAP_LEFT + (int)fmax(chart->box.width, LEAST_HEADING_WIDTH);
    SS_TRY(ssio_canvas_create(ctx, right + LEGEND_GAP + LEGEND_WIDTH,
                              MAP_TOP + (int)fmax(chart->box.height, LEGEND_HEIGHT) + BOTTOM_MARGIN,
                              canvas));
    bool has_voids = false;
    SS_TRY(ssio_draw_map(ctx, canvas, scene, &has_voids));
    pen vent_pen = VENT_PEN;
    vent_pen.dot_width *= picture->vent_count > MANY_VENTS ? 0.4 : 1;
    draw_marks(canvas, chart, picture->barriers, picture->barrier_count, BARRIER_PEN);
    draw_marks(canvas, chart, picture->vents, picture->vent_count, vent_pen);

    char heading[64] = "East and north, m";
    if (picture->terrain->crs.epsg)
        ssio_format(heading, sizeof heading, "East and north, m (EPSG:%d)",
                    picture->terrain->crs.epsg);
    ssio_draw_axes(canvas, chart, heading);
    ssio_draw_scale_bar(canvas, chart, right, MAP_TOP - 21, "m");
    draw_line(canvas, 40, SSIO_TITLE_STYLE, picture->title ? picture->title : "Lava");
    draw_line(canvas, 75, SSIO_LABEL_STYLE, picture->subtitle);
    draw_legend(canvas, scene, right + LEGEND_GAP, has_voids);
    return SURFSIM_OK;
}

surfsim_status ssio_write_map_picture(surfsim_context *ctx, const char *path,
                                      const ssio_map_picture *picture)
{
    const surfsim_terrain *grid = &picture->terrain->grid;
    const ssio_cell_bounds covered = ssio_layer_bounds(grid, picture->layer);
    ssio_map_scene scene = {.picture = picture,
                            .window = widen(bound_all(picture, covered), grid),
                            .classes = ssio_choose_classes(picture, covered)};
    scene.chart = chart_of(scene.window, grid);
    ssio_canvas canvas = {.rgb = NULL};
    surfsim_status status = draw_scene(ctx, &scene, &canvas);
    if (status == SURFSIM_OK)
        status = ssio_canvas_write_png(ctx, path, &canvas);
    free(canvas.rgb);
    return status;
}
