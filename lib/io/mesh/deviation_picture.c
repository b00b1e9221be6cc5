/* A map of distances seen from two opposite sides, with a legend. */
#include "io/mesh/deviation_map.h"
#include "io/picture/chart.h"
#include "io/report.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <surfsim/render.h>

enum {
    MARGIN = 36,
    VIEW_WIDTH = 700,
    VIEW_HEIGHT = 560,
    VIEW_TOP = 132,
    LEGEND_TOP = VIEW_TOP + VIEW_HEIGHT + 44,
    LEGEND_WIDTH = 520,
    LEGEND_HEIGHT = 18,
    WIDTH = 2 * VIEW_WIDTH + 3 * MARGIN,
    HEIGHT = LEGEND_TOP + 70,
    RAMP_COLOURS = 61,
    LAYER_PIXELS = 20
};

typedef struct picture {
    surfsim_context *ctx;
    const surfsim_deviation_map_params *params;
    const surfsim_mesh *mesh;
    const double *distances;
    const char *unit;
    surfsim_scene *scene; /* NULL for points, which rays would miss */
    ssio_canvas canvas;
} picture;

typedef struct spot {
    double nearness, sum, count;
} spot;

/* Where a point lies to the right, upwards and towards the eye. */
static void project(const surfsim_render_params *view, const double *xyz, double seen[3])
{
    const double a = view->azimuth_deg * SS_RADIANS_PER_DEGREE;
    const double e = view->elevation_deg * SS_RADIANS_PER_DEGREE;
    const double x = xyz[0] - view->centre[0], y = xyz[1] - view->centre[1];
    const double z = xyz[2] - view->centre[2], away = y * cos(a) - x * sin(a);
    seen[0] = x * cos(a) + y * sin(a);
    seen[1] = away * sin(e) + z * cos(e);
    seen[2] = z * sin(e) - away * cos(e);
}

/* Sets the pixel's size, with a margin wider than a disc, and gives where the middle is seen. */
static void frame_points(const double *xyz, size_t count, surfsim_render_params *view,
                         double middle[2])
{
    memcpy(view->centre, xyz, sizeof view->centre);
    double low[2] = {INFINITY, INFINITY}, high[2] = {-INFINITY, -INFINITY};
    for (size_t p = 0; p < count; p++) {
        double seen[3];
        project(view, xyz + 3 * p, seen);
        for (int axis = 0; axis < 2; axis++) {
            low[axis] = fmin(low[axis], seen[axis]);
            high[axis] = fmax(high[axis], seen[axis]);
        }
    }
    for (int axis = 0; axis < 2; axis++)
        middle[axis] = (low[axis] + high[axis]) / 2;
    const double size = fmax((high[0] - low[0]) / view->width, (high[1] - low[1]) / view->height);
    view->pixel_size = size >= DBL_MIN ? 1.06 * size : 1;
}

/* Finds each pixel's nearest disc or, with a `layer`, sums the discs that near behind it. */
static void splat(const picture *out, const surfsim_render_params *view, const double middle[2],
                  double layer, spot *spots)
{
    size_t count;
    const double *xyz = surfsim_mesh_vertices(out->mesh, &count);
    const int radius = (int)fmin(5, ceil(0.6 * view->width / sqrt((double)count)));
    for (size_t p = 0; p < count; p++) {
        double seen[3];
        project(view, xyz + 3 * p, seen);
        const int column = (int)(view->width / 2.0 + (seen[0] - middle[0]) / view->pixel_size);
        const int row = (int)(view->height / 2.0 - (seen[1] - middle[1]) / view->pixel_size);
        for (int y = -radius; y <= radius; y++)
            for (int x = -radius; x <= radius; x++) {
                spot *at = &spots[(row + y) * view->width + column + x];
                if (x * x + y * y > radius * (radius + 1))
                    continue;
                at->nearness = seen[2] > at->nearness ? seen[2] : at->nearness;
                if (layer > 0 && at->nearness - seen[2] <= layer) {
                    at->sum += out->distances[p];
                    at->count++;
                }
            }
    }
}

/* Discs, larger where there are few, on a ground that shows the pale ones. A pixel gets the mean of
 * the front layer: the nearest point alone would show a scan's noise as an offset. */
static surfsim_status draw_points(picture *out, surfsim_render_params *view, ssio_box box)
{
    size_t count;
    const double *xyz = surfsim_mesh_vertices(out->mesh, &count);
    double middle[2];
    frame_points(xyz, count, view, middle);
    spot *spots;
    SS_TRY(SSIO_ALLOC(out->ctx, spots, (size_t)box.width * box.height));
    for (int pixel = 0; pixel < box.width * box.height; pixel++)
        spots[pixel].nearness = -INFINITY;
    splat(out, view, middle, 0, spots);
    splat(out, view, middle, LAYER_PIXELS * view->pixel_size, spots);
    ssio_canvas_fill(&out->canvas, box, (ssio_colour){150, 155, 162}, 1);
    for (int pixel = 0; pixel < box.width * box.height; pixel++)
        if (spots[pixel].count > 0)
            ssio_canvas_blend(
                &out->canvas, box.x + pixel % box.width, box.y + pixel / box.width,
                ssio_diverging_ramp(spots[pixel].sum / spots[pixel].count / out->params->range), 1);
    free(spots);
    return SURFSIM_OK;
}

static surfsim_status make_scene(picture *out)
{
    double ramp[RAMP_COLOURS][3];
    for (int i = 0; i < RAMP_COLOURS; i++) {
        const ssio_colour colour = ssio_diverging_ramp(2.0 * i / (RAMP_COLOURS - 1) - 1);
        ramp[i][0] = colour.red / 255.0;
        ramp[i][1] = colour.green / 255.0;
        ramp[i][2] = colour.blue / 255.0;
    }
    surfsim_material_params material;
    surfsim_material_params_init(&material, sizeof material);
    material.gloss = 0;
    material.field = out->distances;
    material.ramp = ramp[0];
    material.ramp_count = RAMP_COLOURS;
    material.field_range[0] = -out->params->range;
    material.field_range[1] = out->params->range;
    SS_TRY(surfsim_scene_create(out->ctx, NULL, &out->scene));
    return surfsim_scene_add(out->scene, out->mesh, &material);
}

static surfsim_status draw_surface(picture *out, surfsim_render_params *view, ssio_box box)
{
    SS_TRY(surfsim_scene_frame(out->scene, view));
    uint8_t *rgba;
    SS_TRY(SSIO_ALLOC(out->ctx, rgba, (size_t)4 * box.width * box.height));
    const surfsim_status status = surfsim_scene_render(out->scene, view, rgba);
    for (int pixel = 0; pixel < box.width * box.height; pixel++) {
        const uint8_t *at = rgba + 4 * pixel;
        ssio_canvas_blend(&out->canvas, box.x + pixel % box.width, box.y + pixel / box.width,
                          (ssio_colour){at[0], at[1], at[2]}, at[3] / 255.0F);
    }
    free(rgba);
    return status;
}

static surfsim_status draw_view(picture *out, bool is_opposite)
{
    const ssio_box box = {MARGIN + is_opposite * (VIEW_WIDTH + MARGIN), VIEW_TOP, VIEW_WIDTH,
                          VIEW_HEIGHT};
    surfsim_render_params view;
    surfsim_render_params_init(&view, sizeof view);
    view.width = box.width;
    view.height = box.height;
    view.azimuth_deg = fmod(out->params->azimuth_deg, 360) + 180 * is_opposite;
    view.elevation_deg = is_opposite ? -out->params->elevation_deg : out->params->elevation_deg;
    /* Light that bounced would carry one place's colour to another. */
    view.bounce_light = 0;
    SS_TRY(out->scene ? draw_surface(out, &view, box) : draw_points(out, &view, box));
    const char *heading = is_opposite              ? "From the opposite side"
                          : view.elevation_deg > 0 ? "From above"
                          : view.elevation_deg < 0 ? "From below"
                                                   : "From the side";
    ssio_draw_text(&out->canvas, box.x, box.y - 18, SSIO_ALIGN_LEFT, SSIO_HEADING_STYLE, heading);
    /* Opposite views have one outline, and so one scale. */
    if (is_opposite)
        ssio_draw_scale_bar(
            &out->canvas, &(ssio_chart){.box = box, .right = view.pixel_size * box.width, .top = 1},
            WIDTH - MARGIN, LEGEND_TOP + LEGEND_HEIGHT / 2, out->unit);
    return SURFSIM_OK;
}

static void draw_legend(picture *out, const surfsim_deviation_info *info)
{
    ssio_canvas *canvas = &out->canvas;
    const ssio_box box = {(WIDTH - LEGEND_WIDTH) / 2, LEGEND_TOP, LEGEND_WIDTH, LEGEND_HEIGHT};
    for (int i = 0; i < box.width; i++)
        ssio_canvas_fill(canvas, (ssio_box){box.x + i, box.y, 1, box.height},
                         ssio_diverging_ramp(2 * (i + 0.5) / box.width - 1), 1);
    ssio_canvas_frame(canvas, box, SSIO_FAINT_INK);
    char text[160];
    for (int tick = -2; tick <= 2; tick++) {
        const int x = box.x + (tick + 2) * box.width / 4, y = box.y + box.height + 1;
        ssio_format(text, sizeof text, "%.4g", tick * out->params->range / 2);
        ssio_canvas_fill(canvas, (ssio_box){x - (tick < 0), y, 1, 5}, SSIO_FAINT_INK, 1);
        ssio_draw_text(canvas, x, y + 17, SSIO_ALIGN_CENTRE, SSIO_LABEL_STYLE, text);
    }
    const int middle = box.y + box.height / 2;
    ssio_draw_text(canvas, box.x - 14, middle, SSIO_ALIGN_RIGHT, SSIO_LABEL_STYLE, "inside");
    ssio_draw_text(canvas, box.x + box.width + 14, middle, SSIO_ALIGN_LEFT, SSIO_LABEL_STYLE,
                   "outside");
    ssio_format(text, sizeof text, *out->unit ? "Signed distance (%s)" : "Signed distance",
                out->unit);
    ssio_draw_text(canvas, WIDTH / 2.0, box.y - 18, SSIO_ALIGN_CENTRE, SSIO_HEADING_STYLE, text);

    ssio_draw_text(canvas, MARGIN, 40, SSIO_ALIGN_LEFT, SSIO_TITLE_STYLE,
                   out->params->title ? out->params->title : "Distance between two surfaces");
    ssio_format(text, sizeof text, "mean %.3g, rms %.3g, greatest %.3g%s%s%s", info->mean,
                info->rms, info->max, *out->unit ? " " : "", out->unit,
                info->max > 1.001 * out->params->range ? ", which is beyond the scale" : "");
    ssio_draw_text(canvas, MARGIN, 74, SSIO_ALIGN_LEFT, SSIO_LABEL_STYLE, text);
}

static surfsim_status draw(picture *out, const surfsim_deviation *deviation)
{
    surfsim_deviation_info info = {.size = sizeof info};
    surfsim_deviation_describe(deviation, &info);
    SS_TRY(ssio_canvas_create(out->ctx, WIDTH, HEIGHT, &out->canvas));
    if (info.area > 0)
        SS_TRY(make_scene(out));
    SS_TRY(draw_view(out, false));
    SS_TRY(draw_view(out, true));
    draw_legend(out, &info);
    return SURFSIM_OK;
}

surfsim_status ssio_write_deviation_picture(surfsim_context *ctx,
                                            const surfsim_deviation *deviation, const char *path,
                                            const surfsim_deviation_map_params *params)
{
    picture out = {.ctx = ctx, .params = params, .unit = params->unit ? params->unit : ""};
    out.mesh = surfsim_deviation_mesh(deviation);
    out.distances = surfsim_deviation_distances(deviation);
    surfsim_status status = draw(&out, deviation);
    if (status == SURFSIM_OK)
        status = ssio_canvas_write_png(ctx, path, &out.canvas);
    surfsim_scene_destroy(out.scene);
    free(out.canvas.rgb);
    return status;
}
