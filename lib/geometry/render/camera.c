#include "geometry/render/camera.h"

#include "core/params.h"

enum {
    MOST_PIXELS_ACROSS = 8192,
    BEST_QUALITY = 16,
    MARGIN_PIXELS = 2
};

static const surfsim_render_params default_params = {
    .size = sizeof default_params,
    .width = 1200,
    .height = 800,
    .azimuth_deg = 30,
    .elevation_deg = 30,
    .quality = 1,
    .bounce_light = 1,
};

void surfsim_render_params_init(surfsim_render_params *params, size_t size)
{
    ss_struct_write(params, size, &default_params, sizeof default_params);
}

typedef struct axes {
    ss_vec3 right, up, back; /* `back` points at the camera */
} axes;

static axes axes_of(double azimuth_deg, double elevation_deg)
{
    const double a = azimuth_deg * SS_PI / 180, e = elevation_deg * SS_PI / 180;
    const ss_vec3 right = {cos(a), sin(a), 0}, up = {-sin(a) * sin(e), cos(a) * sin(e), cos(e)};
    return (axes){right, up, ss_cross(right, up)};
}

static ss_vec3 combine(const axes *view, double right, double up, double back)
{
    return ss_add(ss_add(ss_scale(view->right, right), ss_scale(view->up, up)),
                  ss_scale(view->back, back));
}

static void fit(const surfsim_scene *scene, surfsim_render_params *p)
{
    const axes view = axes_of(p->azimuth_deg, p->elevation_deg);
    ss_box box = scene->facets.count > 0 ? SS_EMPTY_BOX : (ss_box){{-1, -1, -1}, {1, 1, 1}};
    for (size_t i = 0; i < 3 * scene->facets.count; i++) {
        const ss_vec3 at = ss_corner_point(&scene->facets.items[i / 3].corners[i % 3]);
        box = ss_box_with(
            box, (ss_vec3){ss_dot(at, view.right), ss_dot(at, view.up), ss_dot(at, view.back)});
    }
    const ss_vec3 middle = ss_lerp(box.low, box.high, 0.5), span = ss_sub(box.high, box.low);
    const ss_vec3 centre = combine(&view, middle.x, middle.y, middle.z);
    p->centre[0] = centre.x;
    p->centre[1] = centre.y;
    p->centre[2] = centre.z;
    p->pixel_size = fmax(span.x / fmax(p->width - 2 * MARGIN_PIXELS, 1),
                         span.y / fmax(p->height - 2 * MARGIN_PIXELS, 1));
}

static surfsim_status read_view(surfsim_context *ctx, const surfsim_render_params *caller,
                                surfsim_render_params *p)
{
    *p = default_params;
    SS_TRY(ss_params_read(ctx, p, sizeof *p, caller));
    if (SS_MIN(p->width, p->height) < 1 || SS_MAX(p->width, p->height) > MOST_PIXELS_ACROSS)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "the picture is %d by %d pixels; each must be from 1 to %d", p->width,
                       p->height, MOST_PIXELS_ACROSS);
    if (!(fabs(p->elevation_deg) <= 90))
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "elevation_deg is %g; it must be from -90 to 90",
                       p->elevation_deg);
    return ss_require_finite(ctx, "azimuth_deg", p->azimuth_deg);
}

surfsim_status surfsim_scene_frame(const surfsim_scene *scene, surfsim_render_params *params)
{
    if (!scene)
        return SURFSIM_ERR_ARGUMENT;
    if (!params)
        return ss_fail(scene->ctx, SURFSIM_ERR_ARGUMENT, "surfsim_scene_frame was given NULL");
    surfsim_render_params full;
    SS_TRY(read_view(scene->ctx, params, &full));
    fit(scene, &full);
    ss_struct_write(params, params->size, &full, sizeof full);
    return SURFSIM_OK;
}

/* Beyond these bounds, floats could not tell one ray from the next. */
static surfsim_status require_near_scene(const surfsim_scene *scene, const surfsim_render_params *p)
{
    const double least = 1e-7 * scene->extent, most = 1e6 * scene->extent;
    if (p->pixel_size < least || p->pixel_size > most)
        return ss_fail(scene->ctx, SURFSIM_ERR_ARGUMENT,
                       "pixel_size is %g; for this scene it must be from %g to %g", p->pixel_size,
                       least, most);
    const ss_vec3 centre = {p->centre[0], p->centre[1], p->centre[2]};
    if (!(ss_norm2(ss_sub(centre, ss_corner_point(scene->facets.items->corners))) < most * most))
        return ss_fail(scene->ctx, SURFSIM_ERR_ARGUMENT,
                       "centre is (%g, %g, %g); it must lie within %g of the scene", centre.x,
                       centre.y, centre.z, most);
    return SURFSIM_OK;
}

surfsim_status ss_render_params_read(const surfsim_scene *scene,
                                     const surfsim_render_params *caller,
                                     surfsim_render_params *out)
{
    surfsim_context *ctx = scene->ctx;
    SS_TRY(read_view(ctx, caller, out));
    if (out->quality < 1 || out->quality > BEST_QUALITY)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "quality is %d; it must be from 1 to %d",
                       out->quality, BEST_QUALITY);
    if (out->pixel_size == 0) {
        fit(scene, out);
        return SURFSIM_OK;
    }
    for (int axis = 0; axis < 3; axis++)
        SS_TRY(ss_require_finite(ctx, "a coordinate of centre", out->centre[axis]));
    SS_TRY(ss_require_positive(ctx, "pixel_size", out->pixel_size));
    return scene->facets.count > 0 ? require_near_scene(scene, out) : SURFSIM_OK;
}

ss_camera ss_camera_of(const surfsim_render_params *params, const ss_kd_frame *frame)
{
    const axes view = axes_of(params->azimuth_deg, params->elevation_deg);
    const double pixel = params->pixel_size / frame->unit;
    const double clear_of_scene = 2; /* which lies within the root of 3 */
    const ss_vec3 centre = ss_in_frame(frame, params->centre);
    ss_camera camera = {
        .pixel_size = (float)pixel,
        .width = (uint32_t)params->width,
        .height = (uint32_t)params->height,
        .block_columns = ((uint32_t)params->width + BLOCK_PIXELS - 1) / BLOCK_PIXELS,
        .block_rows = ((uint32_t)params->height + BLOCK_PIXELS - 1) / BLOCK_PIXELS,
        .quality = (uint32_t)params->quality,
    };
    ss_store_vec3(combine(&view, ss_dot(centre, view.right) - pixel * params->width / 2,
                          ss_dot(centre, view.up) + pixel * params->height / 2, clear_of_scene),
                  camera.corner);
    ss_store_vec3(ss_scale(view.right, pixel), camera.right);
    ss_store_vec3(ss_scale(view.up, -pixel), camera.down);
    ss_store_vec3(ss_scale(view.back, -1), camera.forward);
    return camera;
}

/* A warm sun over the camera's left shoulder, and a cool sky that is brightest above and to the
 * right. Level ground gets an irradiance of about 1. A view from below is lit from below. */
ss_lights ss_lights_of(const surfsim_render_params *params)
{
    const double overhead = params->elevation_deg < 0 ? -1 : 1;
    ss_lights lights = {.sun = {0.80F, 0.77F, 0.70F},
                        .sky = {0.36F, 0.375F, 0.40F},
                        .sky_tint = {0.22F, 0.23F, 0.245F}};
    ss_store_vec3(axes_of(params->azimuth_deg - 52, 46 * overhead).back, lights.to_sun);
    ss_store_vec3(axes_of(params->azimuth_deg + 20, 50 * overhead).back, lights.sky_lean);
    return lights;
}
