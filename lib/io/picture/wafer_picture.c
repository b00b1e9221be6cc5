/* Lays out a wafer's picture: a title, the faces, two cross-sections and a key. */
#include "io/params.h"
#include "io/picture/wafer_scene.h"

#include <math.h>
#include <stdlib.h>
#include <surfsim/io.h>

/* In pixels. */
enum {
    PICTURE_WIDTH = 1400,
    LEFT_MARGIN = 84,
    RIGHT_MARGIN = 44,
    HEADER_HEIGHT = 140,
    COLUMN_GAP = 104,
    ROW_GAP = 92,
    FULL_WIDTH = PICTURE_WIDTH - LEFT_MARGIN - RIGHT_MARGIN,
    PANEL_WIDTH = (FULL_WIDTH - COLUMN_GAP) / 2,
    SECOND_COLUMN = LEFT_MARGIN + PANEL_WIDTH + COLUMN_GAP,
    FACE_HEIGHT = 620,
    LEAST_FACE_COLUMN = 340, /* holds the heading and the scale bar */
    SECTION_HEIGHT = (FACE_HEIGHT - ROW_GAP) / 2,
    LEAST_SECTION_HEIGHT = 36, /* a flatter section is stretched */
    LEAST_SIDE = 8,
    KEY_HEIGHT = 64,
    KEY_ROW_HEIGHT = 28,
    SWATCH_SIDE = 18
};

#define HOLE ((ssio_colour){20, 22, 28})
#define SECTION_MARK ((ssio_colour){208, 40, 52})

typedef struct picture_layout {
    ssio_chart faces[2];
    ssio_chart sections[2]; /* by the axis that is constant in each */
    double z_stretch[2];
    int key_y;
} picture_layout;

static const surfsim_picture_params defaults = {.size = sizeof defaults, .sections_um = {NAN, NAN}};

void surfsim_picture_params_init(surfsim_picture_params *params, size_t size)
{
    ssio_params_init(params, size, &defaults, sizeof defaults);
}

static ssio_chart sized_chart(double left, double bottom, double right, double top,
                              double columns_per_um, double rows_per_um)
{
    const ssio_box box = {.width = (int)fmax(round((right - left) * columns_per_um), LEAST_SIDE),
                          .height = (int)fmax(round((top - bottom) * rows_per_um), LEAST_SIDE)};
    return (ssio_chart){box, left, bottom, right, top};
}

/* Returns the row below the chart and its gap. */
static int put_chart(ssio_chart *chart, int x, int y)
{
    chart->box.x = x;
    chart->box.y = y;
    return y + chart->box.height + ROW_GAP;
}

static void size_faces(const ssio_wafer_scene *scene, int room, picture_layout *layout)
{
    const double *window = scene->info.window_um;
    const double scale =
        fmin(room / (window[2] - window[0]), FACE_HEIGHT / (window[3] - window[1]));
    layout->faces[0] = layout->faces[1] =
        sized_chart(window[0], window[1], window[2], window[3], scale, scale);
}

/* Both are at one scale, unless that would shrink the short one to a sliver. */
static void size_sections(const ssio_wafer_scene *scene, int room, picture_layout *layout)
{
    const double *window = scene->info.window_um, *z = scene->z_range_um;
    const double longer_um = fmax(window[2] - window[0], window[3] - window[1]);
    for (int axis = 0; axis < 2; axis++) {
        const double left = window[1 - axis], right = window[3 - axis];
        const double span_um = right - left < longer_um / 3 ? right - left : longer_um;
        const double scale = fmin(room / span_um, SECTION_HEIGHT / (z[1] - z[0]));
        const double true_height = scale * (z[1] - z[0]);
        layout->z_stretch[axis] =
            true_height < LEAST_SECTION_HEIGHT ? ceil(3 * LEAST_SECTION_HEIGHT / true_height) : 1;
        layout->sections[axis] =
            sized_chart(left, z[0], right, z[1], scale, scale * layout->z_stretch[axis]);
    }
}

/* The three arrangements each return the row below all their charts. */

static int lay_out_two_faces(const ssio_wafer_scene *scene, picture_layout *layout)
{
    size_faces(scene, PANEL_WIDTH, layout);
    size_sections(scene, PANEL_WIDTH, layout);
    put_chart(&layout->faces[SSIO_TOP_FACE], LEFT_MARGIN, HEADER_HEIGHT);
    const int y = put_chart(&layout->faces[SSIO_BOTTOM_FACE], SECOND_COLUMN, HEADER_HEIGHT);
    put_chart(&layout->sections[1], LEFT_MARGIN, y);
    return put_chart(&layout->sections[0], SECOND_COLUMN, y);
}

static int lay_out_sections_below(const ssio_wafer_scene *scene, picture_layout *layout)
{
    size_faces(scene, FULL_WIDTH, layout);
    size_sections(scene, layout->faces[SSIO_TOP_FACE].box.width, layout);
    const int y = put_chart(&layout->faces[SSIO_TOP_FACE], LEFT_MARGIN, HEADER_HEIGHT);
    return put_chart(&layout->sections[0], LEFT_MARGIN,
                     put_chart(&layout->sections[1], LEFT_MARGIN, y));
}

static int lay_out_sections_beside(const ssio_wafer_scene *scene, picture_layout *layout)
{
    ssio_chart *face = &layout->faces[SSIO_TOP_FACE];
    size_faces(scene, PANEL_WIDTH, layout);
    const int x = LEFT_MARGIN + (int)fmax(face->box.width, LEAST_FACE_COLUMN) + COLUMN_GAP;
    size_sections(scene, PICTURE_WIDTH - RIGHT_MARGIN - x, layout);
    const int y = put_chart(&layout->sections[1], x, HEADER_HEIGHT);
    return (int)fmax(put_chart(&layout->sections[0], x, y),
                     put_chart(face, LEFT_MARGIN, HEADER_HEIGHT));
}

static picture_layout lay_out(const ssio_wafer_scene *scene)
{
    picture_layout layout;
    int end;
    if (scene->shows_bottom)
        end = lay_out_two_faces(scene, &layout);
    else if (2 * scene->info.cells[0] > 3 * scene->info.cells[1])
        end = lay_out_sections_below(scene, &layout);
    else
        end = lay_out_sections_beside(scene, &layout);
    layout.key_y = end - ROW_GAP / 3;
    return layout;
}

static void draw_header(ssio_canvas *canvas, const ssio_wafer_scene *scene, const char *title)
{
    const surfsim_wafer_info *info = &scene->info;
    ssio_text_style style = SSIO_TITLE_STYLE;
    const double excess = ssio_text_width(title, style) / FULL_WIDTH;
    style.capital_height /= fmin(fmax(excess, 1), 1.8);
    style.stroke_width /= fmin(fmax(excess, 1), 1.8);
    ssio_draw_text(canvas, LEFT_MARGIN - 3, 40, SSIO_ALIGN_LEFT, style, title);
    char facts[256];
    ssio_format(facts, sizeof facts,
                "(%d %d %d) silicon, %.5g µm thick, in cells of %.3g µm. Lengths are in µm.%s",
                info->orientation[0], info->orientation[1], info->orientation[2],
                info->thickness_um, info->resolution_um,
                scene->has_thin_films ? " Films are drawn thicker than they are." : "");
    ssio_draw_text(canvas, LEFT_MARGIN - 2, 75, SSIO_ALIGN_LEFT, SSIO_LABEL_STYLE, facts);
}

static void draw_tag(ssio_canvas *canvas, int x, int y, const char *letter)
{
    ssio_canvas_fill(canvas, (ssio_box){x - 11, y - 11, 22, 22}, SECTION_MARK, 1);
    ssio_draw_text(canvas, x, y - 0.5, SSIO_ALIGN_CENTRE, (ssio_text_style){12, 2, SSIO_PAPER},
                   letter);
}

static void mark_sections(ssio_canvas *canvas, const ssio_chart *face,
                          const ssio_wafer_scene *scene)
{
    const ssio_box box = face->box;
    const int column = (int)ssio_chart_column(face, scene->sections_um[0]);
    const int row = (int)ssio_chart_row(face, scene->sections_um[1]);
    const int period = 14, dash = 8;
    for (int x = 0; x + dash <= box.width; x += period)
        ssio_canvas_fill(canvas, (ssio_box){box.x + x, row, dash, 1}, SECTION_MARK, 1);
    for (int y = 0; y + dash <= box.height; y += period)
        ssio_canvas_fill(canvas, (ssio_box){column, box.y + y, 1, dash}, SECTION_MARK, 1);
    draw_tag(canvas, box.x + box.width + 12, row, "A");
    draw_tag(canvas, column, box.y + 11, "B");
}

static surfsim_status draw_face_panel(ssio_canvas *canvas, const ssio_chart *chart,
                                      const ssio_wafer_scene *scene, int face,
                                      const ssio_scene_layer **overhang)
{
    ssio_canvas_fill(canvas, chart->box, HOLE, 1);
    SSIO_TRY(ssio_draw_face(canvas, chart, scene, face, overhang));
    const char *heading = face == SSIO_TOP_FACE ? "Top face" : "Bottom face, seen through the top";
    ssio_draw_axes(canvas, chart, heading);
    mark_sections(canvas, chart, scene);
    if (face == SSIO_TOP_FACE)
        ssio_draw_scale_bar(canvas, chart,
                            chart->box.x + (int)fmax(chart->box.width, LEAST_FACE_COLUMN),
                            chart->box.y - 21, "µm");
    return SURFSIM_OK;
}

static surfsim_status draw_section_panel(ssio_canvas *canvas, const picture_layout *layout,
                                         const ssio_wafer_scene *scene, int axis)
{
    const ssio_chart *chart = &layout->sections[axis];
    SSIO_TRY(ssio_draw_section(canvas, chart, scene, axis));
    char stretch[48] = "", heading[128];
    if (layout->z_stretch[axis] > 1)
        ssio_format(stretch, sizeof stretch, ", z stretched ×%g", layout->z_stretch[axis]);
    /* Rounded, so that a middle that misses 0 by a rounding error reads as 0. */
    const double position_um = round(scene->sections_um[axis] * 1000) / 1000 + 0.0;
    ssio_format(heading, sizeof heading, "     Along %c, at %c = %.7g%s", "yx"[axis], "xy"[axis],
                position_um, stretch);
    ssio_draw_axes(canvas, chart, heading);
    draw_tag(canvas, chart->box.x + 10, chart->box.y - 21, axis == 1 ? "A" : "B");
    return SURFSIM_OK;
}

/* Labels a swatch at `*place`, moves that on, and returns the swatch for the caller to fill. */
static ssio_box next_swatch(ssio_canvas *canvas, ssio_box *place, const char *label)
{
    const int width = SWATCH_SIDE + 8 + (int)ssio_text_width(label, SSIO_LABEL_STYLE);
    if (place->x + width > PICTURE_WIDTH - 8) {
        place->x = SECOND_COLUMN;
        place->y += KEY_ROW_HEIGHT;
    }
    const ssio_box swatch = *place;
    ssio_canvas_frame(canvas, swatch, SSIO_FAINT_INK);
    ssio_draw_text(canvas, swatch.x + SWATCH_SIDE + 8, swatch.y + SWATCH_SIDE / 2.0,
                   SSIO_ALIGN_LEFT, SSIO_LABEL_STYLE, label);
    place->x += width + 22;
    return swatch;
}

static void draw_key(ssio_canvas *canvas, const ssio_wafer_scene *scene, int y,
                     const ssio_scene_layer *overhang)
{
    const int label_width = 66;
    ssio_draw_text(canvas, LEFT_MARGIN - 2, y + SWATCH_SIDE / 2.0, SSIO_ALIGN_LEFT,
                   SSIO_HEADING_STYLE, "Depth");
    ssio_draw_ramp(canvas,
                   (ssio_box){LEFT_MARGIN + label_width, y, PANEL_WIDTH - label_width, SWATCH_SIDE},
                   scene->ramp_um);
    ssio_box place = {SECOND_COLUMN, y, SWATCH_SIDE, SWATCH_SIDE};
    for (size_t i = 0; i < scene->info.layer_count; i++)
        if (scene->layers[i].is_first_of_material)
            ssio_canvas_fill(canvas, next_swatch(canvas, &place, scene->layers[i].info.material),
                             scene->layers[i].colour, 1);
    if (overhang) {
        const ssio_box swatch = next_swatch(canvas, &place, "overhanging mask");
        for (int row = 0; row < SWATCH_SIDE; row++)
            for (int column = 0; column < SWATCH_SIDE; column++)
                ssio_canvas_blend(canvas, swatch.x + column, swatch.y + row, overhang->colour,
                                  ssio_overhang_opacity(column, row));
    }
    if (scene->has_holes)
        ssio_canvas_fill(canvas, next_swatch(canvas, &place, "hole"), HOLE, 1);
}

static surfsim_status draw_picture(const ssio_wafer_scene *scene, const char *title,
                                   ssio_canvas *canvas)
{
    const picture_layout layout = lay_out(scene);
    int material_count = 0;
    for (size_t i = 0; i < scene->info.layer_count; i++)
        material_count += scene->layers[i].is_first_of_material;
    const int key_height = KEY_HEIGHT + material_count / 4 * KEY_ROW_HEIGHT;
    SSIO_TRY(ssio_canvas_create(scene->ctx, PICTURE_WIDTH, layout.key_y + key_height, canvas));
    draw_header(canvas, scene, title ? title : "Wafer");
    const ssio_scene_layer *overhang = NULL;
    for (int face = 0; face < (scene->shows_bottom ? 2 : 1); face++)
        SSIO_TRY(draw_face_panel(canvas, &layout.faces[face], scene, face, &overhang));
    for (int axis = 0; axis < 2; axis++)
        SSIO_TRY(draw_section_panel(canvas, &layout, scene, axis));
    draw_key(canvas, scene, layout.key_y, overhang);
    return SURFSIM_OK;
}

surfsim_status surfsim_wafer_write_picture(surfsim_context *ctx, surfsim_wafer *wafer,
                                           const char *path, const surfsim_picture_params *params)
{
    if (!ctx || !wafer || !path)
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT, "surfsim_wafer_write_picture was given NULL");
    surfsim_picture_params full = defaults;
    SSIO_TRY(ssio_params_read(ctx, &full, sizeof full, params));
    ssio_wafer_scene scene;
    ssio_canvas canvas = {.rgb = NULL};
    surfsim_status status = ssio_scene_gather(ctx, wafer, full.sections_um, &scene);
    if (status == SURFSIM_OK)
        status = draw_picture(&scene, full.title, &canvas);
    if (status == SURFSIM_OK)
        status = ssio_canvas_write_png(ctx, path, &canvas);
    free(canvas.rgb);
    ssio_scene_release(&scene);
    return status;
}
