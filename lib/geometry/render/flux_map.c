/* Photon maps as the public API has them: maps of the flux of particles that stick or bounce. */
#include "core/params.h"
#include "geometry/render/photons.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_PHOTONS = 1000000000,
    QUERIES_IN_BATCH = 1 << 18
};

/* In the tree's frame. Farther off, floats are too coarse for a ray or a search. */
static const double farthest = 1e3;

struct surfsim_photon_map {
    surfsim_context *ctx;
    ss_kd_frame frame;
    ss_photon_hits hits;
    double flux_unit; /* from the frame's areas to the caller's */
};

static const surfsim_photon_params default_params = {
    .size = sizeof default_params,
    .photons = 1000000,
    .mirror_sides = 1,
};

void surfsim_photon_params_init(surfsim_photon_params *params, size_t size)
{
    ss_struct_write(params, size, &default_params, sizeof default_params);
}

static surfsim_status check_params(const surfsim_scene *scene, const surfsim_photon_params *p)
{
    surfsim_context *ctx = scene->ctx;
    if (p->photons < 1 || p->photons > MOST_PHOTONS)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "photons is %zu; it must be from 1 to %d",
                       p->photons, MOST_PHOTONS);
    if (p->source != SURFSIM_PHOTONS_FROM_SKY && p->source != SURFSIM_PHOTONS_FROM_POINT)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "source is %d, which is no surfsim_photon_source",
                       p->source);
    if (scene->facets.count == 0)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "the scene has no triangles for photons to hit");
    return SURFSIM_OK;
}

static surfsim_status place_point_source(const surfsim_scene *scene, const surfsim_photon_params *p,
                                         ss_photon_source *source)
{
    const ss_vec3 at = ss_in_frame(&scene->frame, p->position);
    const kd_box *box = &scene->tree.bounds;
    const bool is_between_sides =
        at.x >= box->low[0] && at.x <= box->high[0] && at.y >= box->low[1] && at.y <= box->high[1];
    if (!(ss_norm2(at) < farthest * farthest) || (p->mirror_sides && !is_between_sides))
        return ss_fail(scene->ctx, SURFSIM_ERR_ARGUMENT, "position is (%g, %g, %g); it must lie %s",
                       p->position[0], p->position[1], p->position[2],
                       p->mirror_sides ? "between the scene's sides, since they are mirrors"
                                       : "within a few hundred times the scene's size");
    ss_emitter *point = &source->emitters[source->emitter_count++];
    *point = (ss_emitter){.emission = EMIT_EVERY_WAY, .last_share = 1, .power = 1};
    ss_store_vec3(at, point->corner);
    return SURFSIM_OK;
}

surfsim_status surfsim_photon_map_create(surfsim_scene *scene, const surfsim_photon_params *params,
                                         surfsim_photon_map **out)
{
    if (!scene || !out)
        return SURFSIM_ERR_ARGUMENT;
    *out = NULL;
    surfsim_photon_params p = default_params;
    SS_TRY(ss_params_read(scene->ctx, &p, sizeof p, params));
    SS_TRY(check_params(scene, &p));
    SS_TRY(ss_scene_upload(scene));
    ss_photon_source source = {
        .lights.sky = {1, 1, 1}, .seed = p.seed, .mirror_sides = p.mirror_sides != 0};
    if (p.source == SURFSIM_PHOTONS_FROM_POINT)
        SS_TRY(place_point_source(scene, &p, &source));
    else
        ss_source_add_face(&source, &scene->tree.bounds, SS_TOP_FACE, EMIT_SKY, 1);
    ss_source_share(&source, p.photons);

    surfsim_photon_map *map;
    SS_TRY(SS_ALLOC(scene->ctx, map, 1));
    /* The sky's power grows with the area that it covers, so its flux needs no unit of length. */
    const double unit = p.source == SURFSIM_PHOTONS_FROM_POINT ? scene->frame.unit : 1;
    *map = (surfsim_photon_map){scene->ctx, scene->frame, .flux_unit = 1 / (unit * unit)};
    const surfsim_status status = ss_photons_follow(scene, &source, (uint32_t)p.photons,
                                                    (ss_span){SS_SCENE_UPLOADED, 1}, &map->hits);
    if (status == SURFSIM_OK)
        *out = map;
    else
        surfsim_photon_map_destroy(map);
    return status;
}

void surfsim_photon_map_destroy(surfsim_photon_map *map)
{
    if (!map)
        return;
    ss_photon_hits_release(map->ctx, &map->hits);
    free(map);
}

static surfsim_status require_queries(const surfsim_photon_map *map, const double *xyz,
                                      const double *normals, size_t count)
{
    surfsim_context *ctx = map->ctx;
    SS_TRY(ss_require_points(ctx, "point", xyz, count));
    SS_TRY(ss_require_points(ctx, "normal", normals, count));
    for (size_t i = 0; i < count; i++) {
        SS_TRY(ss_progress_every(ctx, QUERIES_IN_BATCH, i, 0));
        const double *n = normals + 3 * i;
        if (!(ss_norm2(ss_unit((ss_vec3){n[0], n[1], n[2]})) > 0.5))
            return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                           "normal %zu is (%g, %g, %g), which has no direction", i, n[0], n[1],
                           n[2]);
        if (!(ss_norm2(ss_in_frame(&map->frame, xyz + 3 * i)) < farthest * farthest))
            return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                           "point %zu is (%g, %g, %g), far off the scene", i, xyz[3 * i],
                           xyz[3 * i + 1], xyz[3 * i + 2]);
    }
    return SURFSIM_OK;
}

typedef struct batch {
    const double *xyz, *normals;
    size_t count;
    ss_span span;
    ss_buffer device_points, device_normals, fluxes;
    float *values;
} batch;

static surfsim_status answer(const surfsim_photon_map *map, batch *b, double *flux)
{
    surfsim_context *ctx = map->ctx;
    if (map->hits.tree.count == 0) {
        memset(flux, 0, b->count * sizeof *flux);
        return SURFSIM_OK;
    }
    SS_TRY(SS_ALLOC(ctx, b->values, 4 * b->count));
    for (size_t i = 0; i < b->count; i++) {
        const double *n = b->normals + 3 * i;
        ss_store_vec3(ss_unit((ss_vec3){n[0], n[1], n[2]}), b->values + 3 * i);
    }
    SS_TRY(ss_buffer_create_from(ctx, b->values, 3 * b->count * sizeof(float), &b->device_normals));
    SS_TRY(ss_kd_upload(ctx, &map->frame, b->xyz, b->count, b->span.from, &b->device_points));
    SS_TRY(ss_photons_estimate(ctx, &map->hits, KD_MAX_NEIGHBOURS, &b->device_points,
                               &b->device_normals, (uint32_t)b->count, b->span, &b->fluxes));
    SS_TRY(ss_buffer_read(ctx, &b->fluxes, 0, 4 * b->count * sizeof(float), b->values));
    for (size_t i = 0; i < b->count; i++)
        flux[i] = b->values[4 * i] * map->flux_unit;
    return SURFSIM_OK;
}

surfsim_status surfsim_photon_map_flux(surfsim_photon_map *map, const double *xyz,
                                       const double *normals, size_t count, double *flux)
{
    if (!map)
        return SURFSIM_ERR_ARGUMENT;
    SS_TRY(require_queries(map, xyz, normals, count));
    if (count > 0 && !flux)
        return ss_fail(map->ctx, SURFSIM_ERR_ARGUMENT, "the array for the flux is NULL");
    for (size_t first = 0; first < count; first += QUERIES_IN_BATCH) {
        const size_t end = SS_MIN(first + QUERIES_IN_BATCH, count);
        batch b = {.xyz = xyz + 3 * first,
                   .normals = normals + 3 * first,
                   .count = end - first,
                   .span = {(double)first / (double)count, (double)end / (double)count}};
        const surfsim_status status = answer(map, &b, flux + first);
        ss_buffer_release(map->ctx, &b.device_points);
        ss_buffer_release(map->ctx, &b.device_normals);
        ss_buffer_release(map->ctx, &b.fluxes);
        free(b.values);
        SS_TRY(status);
    }
    return SURFSIM_OK;
}
