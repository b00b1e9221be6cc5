/* A cut-away's parameters, and its scene: which body gets which look. */
#include "io/picture/wafer_cutaway.h"

#include "core/ascii.h"
#include "core/params.h"
#include "io/report.h"

#include <math.h>
#include <stdlib.h>
#include <surfsim/dry_etch.h>

enum {
    TINT_STOPS = 256
};

static const surfsim_cutaway_params defaults = {
    .size = sizeof defaults,
    .width = 1600,
    .height = 1100,
    .azimuth_deg = NAN,
    .elevation_deg = NAN,
    .at_um = {NAN, NAN},
    .quality = 1,
};

void surfsim_cutaway_params_init(surfsim_cutaway_params *params, size_t size)
{
    ss_struct_write(params, size, &defaults, sizeof defaults);
}

static surfsim_status check_point(surfsim_context *ctx, const surfsim_wafer *wafer,
                                  const double at_um[2])
{
    surfsim_wafer_info info = {.size = sizeof info};
    surfsim_wafer_describe(wafer, &info);
    const double *window_um = info.window_um;
    /* The window's far edge has moved to a whole cell. */
    for (int axis = 0; axis < 2; axis++)
        if (at_um[axis] < window_um[axis] || at_um[axis] > window_um[axis + 2] + info.resolution_um)
            return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT,
                             "at_um has %c = %g, outside the window's %g to %g", "xy"[axis],
                             at_um[axis], window_um[axis], window_um[axis + 2]);
    return SURFSIM_OK;
}

surfsim_status ssio_cutaway_params_read(surfsim_context *ctx, const surfsim_wafer *wafer,
                                        const surfsim_cutaway_params *caller,
                                        surfsim_cutaway_params *out)
{
    *out = defaults;
    SS_TRY(ss_params_read(ctx, out, sizeof *out, caller));
    if (fmin(out->width, out->height) < SSIO_LEAST_CUTAWAY_PIXELS ||
        fmax(out->width, out->height) > SSIO_MOST_CUTAWAY_PIXELS)
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT,
                         "the cut-away is %d by %d pixels; each must be from %d to %d", out->width,
                         out->height, SSIO_LEAST_CUTAWAY_PIXELS, SSIO_MOST_CUTAWAY_PIXELS);
    if (out->cut < SURFSIM_CUTAWAY_AUTO || out->cut > SURFSIM_CUTAWAY_NONE)
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT, "cut is %d, which is no surfsim_cutaway_cut",
                         out->cut);
    for (size_t i = 0; i < out->translucent_count; i++)
        if (!out->translucent || !out->translucent[i])
            return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT, "translucent material %zu is NULL", i);
    return check_point(ctx, wafer, out->at_um);
}

static bool is_translucent(const surfsim_cutaway_params *params, const ssio_body *body)
{
    for (size_t i = 0; i < params->translucent_count; i++)
        if (ss_alike(params->translucent[i], body->layer.material))
            return true;
    return false;
}

/* In visible light. Silicon bends nothing, since a block of glass would hide its inside. */
static double refractive_index(const char *material)
{
    if (ss_alike(material, "silicon"))
        return 1;
    if (ss_alike(material, "nitride"))
        return 2.0;
    return ss_alike(material, "resist") ? 1.6 : 1.46;
}

static void store_colour(ssio_colour colour, double out[3])
{
    out[0] = colour.red / 255.0;
    out[1] = colour.green / 255.0;
    out[2] = colour.blue / 255.0;
}

/* Cut faces have the colours of the sections. Surfaces are paler, which tells the two apart and
 * leaves room for shade. */
static ssio_colour surface_colour(const ssio_body *body)
{
    return ssio_mix(body->colour, SSIO_PAPER, 0.36F);
}

static surfsim_material_params look_of(const ssio_cutaway *cutaway, const ssio_body *body)
{
    surfsim_material_params look;
    surfsim_material_params_init(&look, sizeof look);
    store_colour(surface_colour(body), look.colour);
    store_colour(body->colour, look.cut_colour);
    look.gloss = 0.25;
    /* Crystal planes meet at edges, but a plasma leaves curves. */
    look.crease_deg = cutaway->is_dry_etched ? 50 : 24;
    if (is_translucent(cutaway->params, body)) {
        store_colour(body->colour, look.colour);
        look.opacity = body == cutaway->bodies->items ? 0.4 : 0.14;
        look.refractive_index = refractive_index(body->layer.material);
    }
    return look;
}

static surfsim_status stretch_mesh(const ssio_cutaway *cutaway, const surfsim_mesh *mesh,
                                   surfsim_mesh **out)
{
    size_t vertex_count, triangle_count;
    const double *given = surfsim_mesh_vertices(mesh, &vertex_count);
    const uint32_t *triangles = surfsim_mesh_triangles(mesh, &triangle_count);
    double *xyz;
    SS_TRY(SSIO_ALLOC(cutaway->ctx, xyz, 3 * vertex_count));
    for (size_t i = 0; i < 3 * vertex_count; i++)
        xyz[i] = ssio_stretched_um(&cutaway->view, (int)(i % 3), given[i]);
    const surfsim_status status =
        surfsim_mesh_create(cutaway->ctx, xyz, vertex_count, triangles, triangle_count, out);
    free(xyz);
    return status;
}

/* Silicon grows bluer with its depth under an etched face, so that a floor stands out from the
 * level ground beside it. `ramp` receives the colours, from `range_um[0]` up to `range_um[1]`. */
static void tint_by_depth(const ssio_cutaway *cutaway, ssio_colour shallow, double range_um[2],
                          double ramp[TINT_STOPS][3])
{
    const double top_um = cutaway->deepest_um[SSIO_TOP_FACE];
    const double bottom_um = cutaway->deepest_um[SSIO_BOTTOM_FACE];
    const double *keep = cutaway->view.cut.keep;
    range_um[0] = bottom_um > 0 ? fmax(-cutaway->thickness_um, keep[2]) : -top_um;
    range_um[1] = bottom_um > 0 ? fmin(keep[5], 0) : 0;
    for (int i = 0; i < TINT_STOPS; i++) {
        const double z_um = range_um[0] + (range_um[1] - range_um[0]) * i / (TINT_STOPS - 1);
        const double from_below = bottom_um > 0 ? (z_um + cutaway->thickness_um) / bottom_um : 1;
        const double share = fmin(fmin(-z_um / top_um, from_below), 1);
        store_colour(ssio_mix(shallow, SSIO_DEEP_SILICON, (float)share), ramp[i]);
    }
}

static surfsim_status add_mesh(ssio_cutaway *cutaway, const ssio_body *body,
                               const surfsim_mesh *mesh)
{
    surfsim_material_params look = look_of(cutaway, body);
    if (body != cutaway->bodies->items)
        return surfsim_scene_add(cutaway->scene, mesh, &look);
    size_t count;
    const double *xyz = surfsim_mesh_vertices(mesh, &count);
    double ramp[TINT_STOPS][3], *z_um;
    SS_TRY(SSIO_ALLOC(cutaway->ctx, z_um, count));
    for (size_t i = 0; i < count; i++)
        z_um[i] = xyz[3 * i + 2];
    tint_by_depth(cutaway, surface_colour(body), look.field_range, ramp);
    look.field = z_um;
    look.ramp = ramp[0];
    look.ramp_count = TINT_STOPS;
    const surfsim_status status = surfsim_scene_add(cutaway->scene, mesh, &look);
    free(z_um);
    return status;
}

static surfsim_status add_body(ssio_cutaway *cutaway, const ssio_body *body)
{
    surfsim_mesh *longer = NULL;
    if (cutaway->view.stretch != 1)
        SS_TRY(stretch_mesh(cutaway, body->mesh, &longer));
    const surfsim_status status = add_mesh(cutaway, body, longer ? longer : body->mesh);
    surfsim_mesh_destroy(longer);
    return status;
}

surfsim_status ssio_cutaway_build(ssio_cutaway *cutaway)
{
    SS_TRY(surfsim_scene_create(cutaway->ctx, &cutaway->view.cut, &cutaway->scene));
    for (size_t i = 0; i < cutaway->bodies->count; i++)
        if (cutaway->bodies->items[i].mesh)
            SS_TRY(add_body(cutaway, &cutaway->bodies->items[i]));
    return SURFSIM_OK;
}

surfsim_status ssio_cutaway_create(const ssio_wafer_scene *scene, const ssio_bodies *bodies,
                                   const surfsim_cutaway_params *params, ssio_cutaway *out)
{
    surfsim_dry_etch_report dry = {.size = sizeof dry};
    surfsim_wafer_dry_etch_report(scene->wafer, &dry);
    *out = (ssio_cutaway){.ctx = scene->ctx,
                          .bodies = bodies,
                          .params = params,
                          .thickness_um = scene->info.thickness_um,
                          .is_dry_etched = dry.time_steps > 0};
    out->has_trenches = out->is_dry_etched || scene->wall.span_um > 0;
    for (int face = 0; face < 2; face++)
        out->deepest_um[face] = fmax(scene->deepest_um[face], scene->info.resolution_um);
    if (!scene->shows_bottom)
        out->deepest_um[SSIO_BOTTOM_FACE] = 0;
    if (scene->has_holes && !scene->shows_bottom)
        out->deepest_um[SSIO_TOP_FACE] = out->thickness_um;
    SS_TRY(ssio_choose_viewpoint(scene, params, &out->view));
    return ssio_cutaway_build(out);
}

void ssio_cutaway_bounds(const ssio_bodies *bodies, const ssio_viewpoint *view, double box[6])
{
    const double *keep = view->cut.keep;
    for (size_t b = 0; b < bodies->count; b++) {
        size_t count;
        const double *xyz = surfsim_mesh_vertices(bodies->items[b].mesh, &count);
        for (size_t i = 0; i < 3 * count; i++) {
            const int axis = (int)(i % 3);
            const double at =
                fmin(fmax(ssio_stretched_um(view, axis, xyz[i]), keep[axis]), keep[axis + 3]);
            box[axis] = fmin(box[axis], at);
            box[axis + 3] = fmax(box[axis + 3], at);
        }
    }
}

surfsim_status surfsim_wafer_write_cutaway(surfsim_context *ctx, surfsim_wafer *wafer,
                                           const char *path, const surfsim_cutaway_params *params)
{
    if (!ctx || !wafer || !path)
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT, "surfsim_wafer_write_cutaway was given NULL");
    surfsim_cutaway_params full;
    SS_TRY(ssio_cutaway_params_read(ctx, wafer, params, &full));
    ssio_wafer_scene scene;
    ssio_bodies bodies = {0};
    ssio_cutaway cutaway = {0};
    surfsim_status status = ssio_scene_gather(ctx, wafer, full.at_um, &scene);
    if (status == SURFSIM_OK)
        status = ssio_bodies_make(ctx, wafer, NULL, &bodies);
    if (status == SURFSIM_OK)
        status = ssio_cutaway_create(&scene, &bodies, &full, &cutaway);
    if (status == SURFSIM_OK)
        status = ssio_cutaway_write(ctx, path, &cutaway);
    surfsim_scene_destroy(cutaway.scene);
    ssio_bodies_release(&bodies);
    ssio_scene_release(&scene);
    return status;
}
