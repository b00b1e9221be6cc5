/* Draws a wafer's picture: a title, a cut-away, the faces, cross-sections, details of a wall and a
 * key. */
#include "core/params.h"
#include "io/picture/wafer_cutaway.h"
#include "io/picture/wafer_layout.h"
#include "io/report.h"

#include <math.h>
#include <stdlib.h>
#include <surfsim/io.h>

/* In pixels. */
enum {
    CUTAWAY_TOP = 104,
    CUTAWAY_GAP = 20,
    KEY_HEIGHT = 64,
    KEY_ROW_HEIGHT = 28,
    SWATCH_SIDE = 18
};

#define HOLE ((ssio_colour){20, 22, 28})

static const surfsim_picture_params defaults = {
    .size = sizeof defaults, .sections_um = {NAN, NAN}, .cutaway_rows = 680};

void surfsim_picture_params_init(surfsim_picture_params *params, size_t size)
{
    ss_struct_write(params, size, &defaults, sizeof defaults);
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

static void mark_sections(ssio_canvas *canvas, const ssio_chart *face,
                          const ssio_wafer_scene *scene)
{
    const ssio_box box = face->box;
    const int column = (int)ssio_chart_column(face, scene->sections_um[0]);
    const int row = (int)ssio_chart_row(face, scene->sections_um[1]);
    const int period = 14, dash = 8;
    for (int x = 0; x + dash <= box.width; x += period)
        ssio_canvas_fill(canvas, (ssio_box){box.x + x, row, dash, 1}, SSIO_MARK, 1);
    for (int y = 0; y + dash <= box.height; y += period)
        ssio_canvas_fill(canvas, (ssio_box){column, box.y + y, 1, dash}, SSIO_MARK, 1);
    ssio_draw_tag(canvas, box.x + box.width + 12, row, "A");
    ssio_draw_tag(canvas, column, box.y + 11, "B");
}

static surfsim_status draw_face_panel(ssio_canvas *canvas, const ssio_chart *chart,
                                      const ssio_wafer_scene *scene, int face,
                                      const ssio_scene_layer **overhang)
{
    ssio_canvas_fill(canvas, chart->box, HOLE, 1);
    SS_TRY(ssio_draw_face(canvas, chart, scene, face, overhang));
    const char *heading = face == SSIO_TOP_FACE ? "Top face" : "Bottom face, seen through the top";
    ssio_draw_axes(canvas, chart, heading);
    mark_sections(canvas, chart, scene);
    if (face == SSIO_TOP_FACE)
        ssio_draw_scale_bar(canvas, chart,
                            chart->box.x + (int)fmax(chart->box.width, LEAST_FACE_COLUMN),
                            chart->box.y - 21, "µm");
    return SURFSIM_OK;
}

static surfsim_status draw_section_panel(ssio_canvas *canvas, const ssio_picture_layout *layout,
                                         const ssio_wafer_scene *scene, int axis)
{
    const ssio_chart *chart = &layout->sections[axis];
    SS_TRY(ssio_draw_section(canvas, chart, scene, axis));
    char stretch[48] = "", heading[128];
    const double z_stretch = layout->z_stretch[axis];
    if (z_stretch != 1)
        ssio_format(stretch, sizeof stretch, ", %c stretched ×%g", z_stretch > 1 ? 'z' : "yx"[axis],
                    fmax(z_stretch, 1 / z_stretch));
    /* Rounded, so that a middle that misses 0 by a rounding error reads as 0. */
    const double position_um = round(scene->sections_um[axis] * 1000) / 1000 + 0.0;
    ssio_format(heading, sizeof heading, "     Along %c, at %c = %.7g%s", "yx"[axis], "xy"[axis],
                position_um, stretch);
    ssio_draw_axes(canvas, chart, heading);
    ssio_draw_tag(canvas, chart->box.x + 10, chart->box.y - 21,
                  axis == 1 || scene->is_slice ? "A" : "B");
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

static void draw_depth_scale(ssio_canvas *canvas, const ssio_wafer_scene *scene, int y)
{
    const int label_width = 66;
    ssio_draw_text(canvas, LEFT_MARGIN - 2, y + SWATCH_SIDE / 2.0, SSIO_ALIGN_LEFT,
                   SSIO_HEADING_STYLE, "Depth");
    ssio_draw_ramp(canvas,
                   (ssio_box){LEFT_MARGIN + label_width, y, PANEL_WIDTH - label_width, SWATCH_SIDE},
                   scene->ramp_um);
}

static void draw_key(ssio_canvas *canvas, const ssio_wafer_scene *scene, int y,
                     const ssio_scene_layer *overhang)
{
    if (!scene->is_slice)
        draw_depth_scale(canvas, scene, y);
    ssio_box place = {scene->is_slice ? LEFT_MARGIN : SECOND_COLUMN, y, SWATCH_SIDE, SWATCH_SIDE};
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
    if (scene->has_holes && !scene->is_slice)
        ssio_canvas_fill(canvas, next_swatch(canvas, &place, "hole"), HOLE, 1);
}

/* A wafer that is etched on both faces is shown from both. */
static surfsim_status draw_cutaway_panels(ssio_canvas *canvas, const ssio_wafer_scene *scene,
                                          const ssio_cutaway *cutaway, int rows)
{
    const bool is_pair = cutaway->view.suits_other_face;
    ssio_box box = {LEFT_MARGIN, CUTAWAY_TOP, is_pair ? (FULL_WIDTH - CUTAWAY_GAP) / 2 : FULL_WIDTH,
                    rows};
    SS_TRY(ssio_cutaway_draw(cutaway, canvas, box, 1, !is_pair));
    if (!is_pair)
        return SURFSIM_OK;
    surfsim_cutaway_params below = *cutaway->params;
    below.azimuth_deg = cutaway->view.azimuth_deg;
    below.elevation_deg = -cutaway->view.elevation_deg;
    box.x += FULL_WIDTH - box.width;
    ssio_cutaway turned;
    surfsim_status status = ssio_cutaway_create(scene, cutaway->bodies, &below, &turned);
    if (status == SURFSIM_OK)
        status = ssio_cutaway_draw(&turned, canvas, box, 1, false);
    surfsim_scene_destroy(turned.scene);
    return status;
}

static surfsim_status draw_picture(const ssio_wafer_scene *scene, const char *title,
                                   const ssio_cutaway *cutaway, int rows, ssio_canvas *canvas)
{
    /* Each of a pair has half the width, so needs less height. */
    if (cutaway && cutaway->view.suits_other_face)
        rows = (int)fmax(0.7 * rows, SSIO_LEAST_CUTAWAY_ROWS);
    const ssio_picture_layout layout = ssio_lay_out(scene, cutaway ? rows + CUTAWAY_GAP : 0);
    int material_count = 0;
    for (size_t i = 0; i < scene->info.layer_count; i++)
        material_count += scene->layers[i].is_first_of_material;
    const int key_height = KEY_HEIGHT + material_count / 4 * KEY_ROW_HEIGHT;
    SS_TRY(ssio_canvas_create(scene->ctx, PICTURE_WIDTH, layout.key_y + key_height, canvas));
    draw_header(canvas, scene, title ? title : "Wafer");
    if (cutaway)
        SS_TRY(draw_cutaway_panels(canvas, scene, cutaway, rows));
    const ssio_scene_layer *overhang = NULL;
    for (int face = 0; face < layout.face_count; face++)
        SS_TRY(draw_face_panel(canvas, &layout.faces[face], scene, face, &overhang));
    for (int axis = 0; axis < 2; axis++)
        if (layout.sections[axis].box.width > 0)
            SS_TRY(draw_section_panel(canvas, &layout, scene, axis));
    if (layout.has_details)
        SS_TRY(ssio_draw_details(canvas, &layout, scene));
    draw_key(canvas, scene, layout.key_y, overhang);
    return SURFSIM_OK;
}

surfsim_status ssio_write_wafer_picture(const ssio_wafer_scene *scene, const char *title,
                                        const ssio_cutaway *cutaway, int rows, const char *path)
{
    ssio_canvas canvas = {.rgb = NULL};
    surfsim_status status = draw_picture(scene, title, rows > 0 ? cutaway : NULL, rows, &canvas);
    if (status == SURFSIM_OK)
        status = ssio_canvas_write_png(scene->ctx, path, &canvas);
    free(canvas.rgb);
    return status;
}

surfsim_status surfsim_wafer_write_picture(surfsim_context *ctx, surfsim_wafer *wafer,
                                           const char *path, const surfsim_picture_params *params)
{
    if (!ctx || !wafer || !path)
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT, "surfsim_wafer_write_picture was given NULL");
    surfsim_picture_params full = defaults;
    SS_TRY(ss_params_read(ctx, &full, sizeof full, params));
    const int rows = full.cutaway_rows;
    if (rows != 0 && (rows < SSIO_LEAST_CUTAWAY_ROWS || rows > SSIO_MOST_CUTAWAY_ROWS))
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT, "cutaway_rows is %d; it must be 0, or %d to %d",
                         rows, SSIO_LEAST_CUTAWAY_ROWS, SSIO_MOST_CUTAWAY_ROWS);
    surfsim_cutaway_params view;
    SS_TRY(ssio_cutaway_params_read(ctx, wafer, full.cutaway, &view));
    ssio_wafer_scene scene;
    ssio_bodies bodies = {0};
    ssio_cutaway cutaway = {0};
    surfsim_status status = ssio_scene_gather(ctx, wafer, full.sections_um, &scene);
    if (status == SURFSIM_OK && rows > 0)
        status = ssio_bodies_make(ctx, wafer, NULL, &bodies);
    if (status == SURFSIM_OK && rows > 0)
        status = ssio_cutaway_create(&scene, &bodies, &view, &cutaway);
    if (status == SURFSIM_OK)
        status = ssio_write_wafer_picture(&scene, full.title, &cutaway, rows, path);
    surfsim_scene_destroy(cutaway.scene);
    ssio_bodies_release(&bodies);
    ssio_scene_release(&scene);
    return status;
}
