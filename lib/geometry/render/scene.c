/* Scenes: meshes with their materials, cut and capped. */
#include "geometry/render/scene.h"

#include "core/memory.h"
#include "core/params.h"

#include <stdlib.h>

/* Shares of the scene's extent. Each mesh's caps lie a step behind those of the one before. Glass
 * shrinks by several times the lift of a ray, so that it parts from a body that it touches. */
static const double cap_step = 1e-6, glass_shrink = 1e-4;

static const surfsim_scene_params default_scene = {
    .size = sizeof default_scene,
    .keep = {-INFINITY, -INFINITY, -INFINITY, INFINITY, INFINITY, INFINITY},
};

static const surfsim_material_params default_material = {
    .size = sizeof default_material,
    .colour = {0.75, 0.75, 0.75},
    .cut_colour = {NAN, NAN, NAN},
    .gloss = 0.2,
    .opacity = 1,
    .refractive_index = 1.5,
    .crease_deg = 30,
    .field_range = {0, 1},
};

void surfsim_scene_params_init(surfsim_scene_params *params, size_t size)
{
    ss_struct_write(params, size, &default_scene, sizeof default_scene);
}

void surfsim_material_params_init(surfsim_material_params *params, size_t size)
{
    ss_struct_write(params, size, &default_material, sizeof default_material);
}

static surfsim_status require_box(surfsim_context *ctx, const char *name, const double box[6])
{
    for (int axis = 0; axis < 3; axis++)
        if (!(box[axis] <= box[axis + 3]))
            return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                           "%s runs from %g to %g in %c; it must run from low to high", name,
                           box[axis], box[axis + 3], "xyz"[axis]);
    return SURFSIM_OK;
}

surfsim_status surfsim_scene_create(surfsim_context *ctx, const surfsim_scene_params *params,
                                    surfsim_scene **out)
{
    if (!ctx || !out)
        return SURFSIM_ERR_ARGUMENT;
    *out = NULL;
    surfsim_scene_params full = default_scene;
    SS_TRY(ss_params_read(ctx, &full, sizeof full, params));
    SS_TRY(require_box(ctx, "keep", full.keep));
    SS_TRY(require_box(ctx, "cut_away", full.cut_away));
    SS_TRY(SS_ALLOC(ctx, *out, 1));
    (*out)->ctx = ctx;
    (*out)->params = full;
    return SURFSIM_OK;
}

void surfsim_scene_destroy(surfsim_scene *scene)
{
    if (!scene)
        return;
    ss_scene_release_device(scene);
    free(scene->facets.items);
    free(scene->materials);
    free(scene->ramps);
    free(scene);
}

static surfsim_status require_within(surfsim_context *ctx, const char *name, const double *values,
                                     size_t count, double low, double high)
{
    for (size_t i = 0; i < count; i++)
        if (!(values[i] >= low && values[i] <= high))
            return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "%s %s %g; it must be from %g to %g", name,
                           count > 1 ? "holds" : "is", values[i], low, high);
    return SURFSIM_OK;
}

static surfsim_status check_field(surfsim_context *ctx, const surfsim_material_params *p)
{
    if (!p->ramp || p->ramp_count < 2 || p->ramp_count > RAMP_COLOURS)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "a field needs a ramp of 2 to %d colours, but has %zu", RAMP_COLOURS,
                       p->ramp ? p->ramp_count : 0);
    const double span = p->field_range[1] - p->field_range[0];
    if (!isfinite(span) || span == 0)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "field_range is %g to %g; its ends must be finite and differ",
                       p->field_range[0], p->field_range[1]);
    return require_within(ctx, "ramp", p->ramp, 3 * p->ramp_count, 0, 1);
}

static surfsim_status check_material(surfsim_context *ctx, const surfsim_material_params *p)
{
    SS_TRY(require_within(ctx, "colour", p->colour, 3, 0, 1));
    if (!isnan(p->cut_colour[0]))
        SS_TRY(require_within(ctx, "cut_colour", p->cut_colour, 3, 0, 1));
    SS_TRY(require_within(ctx, "gloss", &p->gloss, 1, 0, 1));
    SS_TRY(require_within(ctx, "opacity", &p->opacity, 1, 0, 1));
    SS_TRY(require_within(ctx, "refractive_index", &p->refractive_index, 1, 1, 4));
    SS_TRY(require_within(ctx, "crease_deg", &p->crease_deg, 1, 0, 90));
    SS_TRY(require_within(ctx, "reflectance", &p->reflectance, 1, 0, 1));
    return p->field ? check_field(ctx, p) : SURFSIM_OK;
}

static float from_srgb(double level)
{
    return (float)(level <= 0.04045 ? level / 12.92 : pow((level + 0.055) / 1.055, 2.4));
}

static ss_material device_material(const surfsim_material_params *p, const double colour[3],
                                   uint32_t ramp)
{
    return (ss_material){{from_srgb(colour[0]), from_srgb(colour[1]), from_srgb(colour[2])},
                         (float)p->gloss,
                         (float)p->opacity,
                         (float)p->refractive_index,
                         (float)p->reflectance,
                         ramp};
}

/* The stops are mixed in sRGB, as in a key drawn beside the picture. */
static void spread_ramp(const surfsim_material_params *p, ss_ramp *out)
{
    for (size_t i = 0; i < RAMP_COLOURS; i++) {
        const double place = (double)(i * (p->ramp_count - 1)) / (RAMP_COLOURS - 1);
        const size_t below = SS_MIN((size_t)place, p->ramp_count - 2);
        const double *from = p->ramp + 3 * below, share = place - (double)below;
        for (int c = 0; c < 3; c++)
            out->colours[i][c] = from_srgb(from[c] + share * (from[c + 3] - from[c]));
    }
}

/* They count once `mesh_count` has grown. */
static surfsim_status put_materials(surfsim_scene *scene, const surfsim_material_params *p)
{
    const size_t index = scene->mesh_count;
    SS_TRY(SS_RESIZE(scene->ctx, scene->materials, 2 * (index + 1)));
    SS_TRY(SS_RESIZE(scene->ctx, scene->ramps, index + 1));
    scene->materials[2 * index] = device_material(p, p->colour, scene->mesh_count);
    scene->materials[2 * index + 1] =
        device_material(p, isnan(p->cut_colour[0]) ? p->colour : p->cut_colour, scene->mesh_count);
    scene->ramps[index] = (ss_ramp){0};
    if (p->field)
        spread_ramp(p, &scene->ramps[index]);
    return SURFSIM_OK;
}

static double kept_extent(const surfsim_mesh *mesh, const double keep[6])
{
    ss_box box = SS_EMPTY_BOX;
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++)
        box = ss_box_with(box, mesh->points[mesh->corners[i]]);
    const ss_vec3 sides = ss_sub(ss_lowest(box.high, (ss_vec3){keep[3], keep[4], keep[5]}),
                                 ss_highest(box.low, (ss_vec3){keep[0], keep[1], keep[2]}));
    return sqrt(ss_norm2(ss_highest(sides, (ss_vec3){0, 0, 0})));
}

static surfsim_status add_facets(surfsim_scene *scene, const surfsim_mesh *mesh,
                                 const surfsim_material_params *p, double extent)
{
    const ss_facet_style style = {.material = 2 * scene->mesh_count,
                                  .crease_deg = p->crease_deg,
                                  .shrink = p->opacity < 1 ? glass_shrink * extent : 0,
                                  .field = p->field,
                                  .field_range = {p->field_range[0], p->field_range[1]}};
    ss_cut cut = {.inset = scene->mesh_count * cap_step * extent + style.shrink,
                  .cap_material = style.material + 1};
    for (int i = 0; i < 6; i++) {
        cut.keep[i] = scene->params.keep[i];
        cut.cut_away[i] = scene->params.cut_away[i];
    }
    ss_facets body = {0};
    surfsim_status status = ss_facets_from_mesh(scene->ctx, mesh, &style, &body);
    if (status == SURFSIM_OK)
        status = ss_facets_cut(scene->ctx, &body, &cut, &scene->facets);
    free(body.items);
    if (status == SURFSIM_OK && scene->facets.count > SS_MAX_TRIANGLES)
        return ss_fail(scene->ctx, SURFSIM_ERR_TOO_LARGE,
                       "the scene would have %zu triangles; the limit is %u", scene->facets.count,
                       SS_MAX_TRIANGLES);
    return status;
}

surfsim_status surfsim_scene_add(surfsim_scene *scene, const surfsim_mesh *mesh,
                                 const surfsim_material_params *params)
{
    if (!scene)
        return SURFSIM_ERR_ARGUMENT;
    if (!mesh)
        return ss_fail(scene->ctx, SURFSIM_ERR_ARGUMENT, "surfsim_scene_add was given no mesh");
    surfsim_material_params full = default_material;
    SS_TRY(ss_params_read(scene->ctx, &full, sizeof full, params));
    SS_TRY(check_material(scene->ctx, &full));
    SS_TRY(put_materials(scene, &full));
    const double extent = fmax(scene->extent, kept_extent(mesh, scene->params.keep));
    const size_t count_before = scene->facets.count;
    const surfsim_status status = add_facets(scene, mesh, &full, extent);
    if (status != SURFSIM_OK) {
        scene->facets.count = count_before;
        return status;
    }
    scene->extent = extent;
    scene->mesh_count++;
    ss_scene_release_device(scene);
    return SURFSIM_OK;
}
