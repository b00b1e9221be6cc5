/* Puts a cut-away on a canvas, with its axes, its scale bar and its key. */
#include "io/picture/wafer_cutaway.h"

#include "io/picture/eye.h"
#include "io/report.h"

#include <math.h>
#include <stdlib.h>

/* In pixels, at a zoom of 1. */
enum {
    FOOT_HEIGHT = 64,
    ARM_LENGTH = 30,
    AXES_WIDTH = 124,
    LEAST_BAR_LENGTH = 70,
    SWATCH_SIDE = 18,
    KEY_GAP = 24,
    FILE_MARGIN = 20,
    CAPTION_HEIGHT = 36,
    FILE_WIDTH = 1000,
    FILE_HEIGHT = 680
};

static void frame_steadily(const ssio_cutaway *cutaway, surfsim_render_params *camera)
{
    const double *box = cutaway->steady_box;
    const ssio_eye p = ssio_oblique_eye(camera->azimuth_deg, camera->elevation_deg);
    double width_um = 0, height_um = 0;
    for (int axis = 0; axis < 3; axis++) {
        camera->centre[axis] = (box[axis] + box[axis + 3]) / 2;
        width_um += (box[axis + 3] - box[axis]) * fabs(p.right[axis]);
        height_um += (box[axis + 3] - box[axis]) * fabs(p.up[axis]);
    }
    if (cutaway->turns) {
        width_um = hypot(box[3] - box[0], box[4] - box[1]);
        height_um = width_um * hypot(p.up[0], p.up[1]) + (box[5] - box[2]) * p.up[2];
    }
    camera->pixel_size = fmax(width_um / camera->width, height_um / camera->height);
}

static surfsim_status frame(const ssio_cutaway *cutaway, ssio_box box,
                            surfsim_render_params *camera)
{
    surfsim_render_params_init(camera, sizeof *camera);
    camera->width = box.width;
    camera->height = box.height;
    camera->azimuth_deg = cutaway->view.azimuth_deg;
    camera->elevation_deg = cutaway->view.elevation_deg;
    camera->quality = cutaway->params->quality;
    camera->outlines = 1;
    /* An open pit looks much the same without photons, whose kernels are slow to compile. */
    camera->bounce_light = cutaway->has_trenches || camera->quality > 1;
    /* A box with nothing in it runs from infinity to minus infinity. */
    if (!cutaway->steady_box || !(cutaway->steady_box[0] < cutaway->steady_box[3]))
        return surfsim_scene_frame(cutaway->scene, camera);
    frame_steadily(cutaway, camera);
    return SURFSIM_OK;
}

/* A wafer that is seen from below is shown turned over, since the eye expects light from above. */
static surfsim_status render_into(const ssio_cutaway *cutaway, const surfsim_render_params *camera,
                                  ssio_canvas *canvas, ssio_box box)
{
    const size_t width = (size_t)box.width, count = width * (size_t)box.height;
    uint8_t *rgba;
    SS_TRY(SSIO_ALLOC(cutaway->ctx, rgba, 4 * count));
    surfsim_status status = surfsim_scene_render(cutaway->scene, camera, rgba);
    for (int y = 0; y < box.height && status == SURFSIM_OK; y++) {
        for (int x = 0; x < box.width; x++) {
            const size_t i = (size_t)y * width + (size_t)x;
            const uint8_t *pixel = rgba + 4 * (camera->elevation_deg < 0 ? count - 1 - i : i);
            if (pixel[3] > 0)
                ssio_canvas_blend(canvas, box.x + x, box.y + y,
                                  (ssio_colour){pixel[0], pixel[1], pixel[2]},
                                  (float)pixel[3] / 255);
        }
        status = ssio_report_row(cutaway->ctx, (size_t)y, (size_t)box.height, width);
    }
    free(rgba);
    return status;
}

static ssio_text_style zoomed(ssio_text_style style, double zoom)
{
    style.capital_height *= zoom;
    style.stroke_width *= zoom;
    return style;
}

/* Centred on (x, y). An axis that points at the camera is left out. */
static void draw_axes(ssio_canvas *canvas, const surfsim_render_params *camera, double x, double y,
                      double zoom)
{
    const ssio_eye p = ssio_oblique_eye(camera->azimuth_deg, camera->elevation_deg);
    const double arm = (camera->elevation_deg < 0 ? -1 : 1) * ARM_LENGTH * zoom;
    y += arm * (fmax(fmax(p.up[0], p.up[1]), p.up[2]) + fmin(fmin(p.up[0], p.up[1]), 0)) / 2;
    for (int axis = 0; axis < 3; axis++) {
        const double dx = arm * p.right[axis], dy = -arm * p.up[axis], length = hypot(dx, dy);
        if (length < 0.2 * fabs(arm))
            continue;
        const double ux = zoom * dx / length, uy = zoom * dy / length, tx = x + dx, ty = y + dy;
        const ssio_segment arrow[] = {{x, y, tx, ty},
                                      {tx, ty, tx - 6 * ux - 3 * uy, ty - 6 * uy + 3 * ux},
                                      {tx, ty, tx - 6 * ux + 3 * uy, ty - 6 * uy - 3 * ux}};
        ssio_canvas_stroke(canvas, arrow, SS_COUNT(arrow), 1.5 * zoom, SSIO_FAINT_INK);
        /* An axis that lies along z in the picture has its letter to the side. */
        const bool is_behind_z = axis < 2 && fabs(ux) < 0.4 * zoom && dy * arm < 0;
        const double aside = is_behind_z ? copysign(11 * zoom, ux) : 0,
                     ahead = is_behind_z ? 0 : 10;
        ssio_draw_text(canvas, tx + ahead * ux + aside, ty + ahead * uy - 2 * zoom,
                       SSIO_ALIGN_CENTRE, zoomed(SSIO_LABEL_STYLE, zoom),
                       (char[]){"xyz"[axis], '\0'});
    }
}

/* Returns the column after its label. */
static double draw_scale_bar(ssio_canvas *canvas, double pixel_um, double x, double y, double zoom)
{
    const double length_um = ssio_round_step(LEAST_BAR_LENGTH * zoom * pixel_um);
    const ssio_box bar = {(int)x, (int)(y - 3 * zoom), (int)lround(length_um / pixel_um),
                          (int)ceil(6 * zoom)};
    const ssio_text_style style = zoomed(SSIO_HEADING_STYLE, zoom);
    char label[48];
    ssio_format(label, sizeof label, "%g µm", length_um);
    ssio_canvas_fill(canvas, bar, SSIO_INK, 1);
    ssio_draw_text(canvas, x + bar.width + 8 * zoom, y, SSIO_ALIGN_LEFT, style, label);
    return x + bar.width + 8 * zoom + ssio_text_width(label, style);
}

typedef struct key_entry {
    const char *label; /* NULL if the body does not show */
    ssio_colour colour;
} key_entry;

/* Entry 0 is the silicon and 1 its tint; the other bodies follow. */
static key_entry key_entry_at(const ssio_bodies *bodies, size_t index)
{
    const ssio_body *body = &bodies->items[index > 0 ? index - 1 : 0];
    size_t triangles;
    surfsim_mesh_triangles(body->mesh, &triangles);
    if (triangles == 0)
        return (key_entry){.label = NULL};
    return index == 1 ? (key_entry){"etched deepest", SSIO_DEEP_SILICON}
                      : (key_entry){body->layer.material, body->colour};
}

static double key_entry_width(key_entry entry)
{
    return entry.label ? KEY_GAP + SWATCH_SIDE + 8 + ssio_text_width(entry.label, SSIO_LABEL_STYLE)
                       : 0;
}

/* Between two columns and against the right one, smaller if it must be. */
static void draw_key(ssio_canvas *canvas, const ssio_bodies *bodies, double left, double right,
                     double y, double zoom)
{
    double width = 0;
    for (size_t i = 0; i <= bodies->count; i++)
        width += key_entry_width(key_entry_at(bodies, i));
    zoom = fmin(zoom, (right - left) / fmax(width, 1));
    const int side = (int)(SWATCH_SIDE * zoom);
    double x = right - (width - KEY_GAP) * zoom;
    for (size_t i = 0; i <= bodies->count && side > 0; i++) {
        const key_entry entry = key_entry_at(bodies, i);
        if (!entry.label)
            continue;
        ssio_canvas_fill(canvas, (ssio_box){(int)x, (int)(y - side / 2.0), side, side},
                         entry.colour, 1);
        ssio_draw_text(canvas, x + side + 8 * zoom, y, SSIO_ALIGN_LEFT,
                       zoomed(SSIO_LABEL_STYLE, zoom), entry.label);
        x += key_entry_width(entry) * zoom;
    }
}

/* Returns the column after it. */
static double draw_note(ssio_canvas *canvas, const ssio_viewpoint *view, double x, double y,
                        double zoom)
{
    if (view->elevation_deg >= 0 && view->stretch == 1)
        return x;
    const char *note = view->elevation_deg < 0 ? "Turned over" : "Slice, drawn out";
    const ssio_text_style style = zoomed(SSIO_LABEL_STYLE, zoom);
    ssio_draw_text(canvas, x + KEY_GAP * zoom, y, SSIO_ALIGN_LEFT, style, note);
    return x + KEY_GAP * zoom + ssio_text_width(note, style);
}

surfsim_status ssio_cutaway_draw(const ssio_cutaway *cutaway, ssio_canvas *canvas, ssio_box box,
                                 double zoom, bool has_key)
{
    const int foot = (int)(FOOT_HEIGHT * zoom);
    box.height -= foot;
    surfsim_render_params camera;
    SS_TRY(frame(cutaway, box, &camera));
    SS_TRY(render_into(cutaway, &camera, canvas, box));
    const double y = box.y + box.height + foot / 2.0;
    draw_axes(canvas, &camera, box.x + (ARM_LENGTH + 14) * zoom, y, zoom);
    double x = draw_scale_bar(canvas, camera.pixel_size, box.x + AXES_WIDTH * zoom, y, zoom);
    x = draw_note(canvas, &cutaway->view, x, y, zoom);
    if (has_key)
        draw_key(canvas, cutaway->bodies, x, box.x + box.width, y, zoom);
    return SURFSIM_OK;
}

static surfsim_status draw_file(const ssio_cutaway *cutaway, ssio_canvas *canvas)
{
    const double zoom =
        fmin((double)canvas->width / FILE_WIDTH, (double)canvas->height / FILE_HEIGHT);
    const int margin = (int)(FILE_MARGIN * zoom);
    const int top = margin + (cutaway->caption ? (int)(CAPTION_HEIGHT * zoom) : 0);
    const ssio_box box = {margin, top, canvas->width - 2 * margin, canvas->height - top - margin};
    SS_TRY(ssio_cutaway_draw(cutaway, canvas, box, zoom, true));
    if (cutaway->caption)
        ssio_draw_text(canvas, margin, margin + 8 * zoom, SSIO_ALIGN_LEFT,
                       zoomed(SSIO_HEADING_STYLE, zoom), cutaway->caption);
    return SURFSIM_OK;
}

surfsim_status ssio_cutaway_write(surfsim_context *ctx, const char *path, const void *content)
{
    const ssio_cutaway *cutaway = content;
    ssio_canvas canvas;
    SS_TRY(ssio_canvas_create(ctx, cutaway->params->width, cutaway->params->height, &canvas));
    surfsim_status status = draw_file(cutaway, &canvas);
    if (status == SURFSIM_OK)
        status = ssio_canvas_write_png(ctx, path, &canvas);
    free(canvas.rgb);
    return status;
}
