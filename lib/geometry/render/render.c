/* The passes of a picture: photons, probes, a draft, and its edges. */
#include "geometry/render/camera.h"
#include "geometry/render/photons.h"

#include <string.h>

enum {
    PIXEL_BYTES = 4,
    /* All for a quality of 1. */
    PIXELS_PER_PHOTON = 40,
    PIXELS_PER_GROUP = 512,
    BLOCKS_PER_GROUP = 32,
    BLURS_PER_GROUP = 1024,
    LEAST_PHOTONS = 32,
    MOST_PHOTONS = 1 << 20,
    GATHERED_HITS = 16
};

/* How far the work has come after each pass. */
static const double photons_done = 0.2, fluxes_done = 0.3, probes_done = 0.5, draft_done = 0.8;

typedef struct picture {
    const surfsim_scene *scene;
    ss_camera camera;
    ss_lights lights;
    ss_photon_hits hits;
    ss_buffer hit_fluxes, raw_probes, probes, srgb, draft, marks, pixels;
} picture;

static surfsim_status map_photons(picture *p)
{
    const ss_camera *camera = &p->camera;
    const uint32_t wanted = camera->width * camera->height / PIXELS_PER_PHOTON * camera->quality;
    const uint32_t photons = SS_MIN(SS_MAX(wanted, LEAST_PHOTONS), MOST_PHOTONS);
    /* The face that is turned from the camera and the sun is large, and matters little. */
    const int hidden_face = p->lights.to_sun[2] > 0 ? SS_BOTTOM_FACE : SS_TOP_FACE;
    ss_photon_source source = {.lights = p->lights, .is_for_picture = true};
    for (int face = 0; face < SS_BOX_FACES; face++) {
        const kd_box *bounds = &p->scene->tree.bounds;
        ss_source_add_face(&source, bounds, face, EMIT_SKY, face == hidden_face ? 0.25 : 1);
        ss_source_add_face(&source, bounds, face, EMIT_SUN, 1);
    }
    ss_source_share(&source, photons);
    SS_TRY(ss_photons_follow(p->scene, &source, photons, (ss_span){SS_SCENE_UPLOADED, photons_done},
                             &p->hits));
    if (p->hits.tree.count == 0)
        return SURFSIM_OK;
    return ss_photons_estimate(p->scene->ctx, &p->hits, GATHERED_HITS, &p->hits.tree.points,
                               &p->hits.normals, p->hits.tree.count,
                               (ss_span){photons_done, fluxes_done}, &p->hit_fluxes);
}

static surfsim_status run_pass(const picture *p, enum ss_picture_pass pass, uint32_t count,
                               uint32_t per_group, ss_span span)
{
    surfsim_context *ctx = p->scene->ctx;
    const ss_paced work = {&ss_program_render, "draw_pass", count, per_group / p->camera.quality,
                           &p->srgb,           span};
    SS_TRY(SS_RUN_PACED(ctx, &work, SS_UINT(pass), SS_SCENE_ARGUMENTS(p->scene),
                        SS_VALUE(p->lights), SS_VALUE(p->camera), SS_KD_ARGUMENTS(p->hits.tree),
                        SS_BUFFER(p->hits.normals), SS_BUFFER(p->hit_fluxes),
                        SS_BUFFER(p->raw_probes), SS_BUFFER(p->probes), SS_BUFFER(p->srgb),
                        SS_BUFFER(p->draft), SS_BUFFER(p->marks), SS_BUFFER(p->pixels)));
    return ss_progress_after(ctx, &p->srgb, span.to);
}

static surfsim_status place_probes(picture *p)
{
    surfsim_context *ctx = p->scene->ctx;
    const uint32_t count = p->camera.block_columns * p->camera.block_rows;
    SS_TRY(ss_buffer_create(ctx, count * sizeof(ss_probe_block), &p->raw_probes));
    SS_TRY(ss_buffer_create(ctx, count * sizeof(ss_probe_block), &p->probes));
    SS_TRY(run_pass(p, PASS_PROBES, count, BLOCKS_PER_GROUP, (ss_span){fluxes_done, probes_done}));
    SS_TRY(run_pass(p, PASS_BLUR, count, BLURS_PER_GROUP, (ss_span){probes_done, probes_done}));
    ss_buffer_release(ctx, &p->raw_probes);
    return SURFSIM_OK;
}

static surfsim_status create_srgb_table(surfsim_context *ctx, ss_buffer *out)
{
    uint8_t table[SRGB_STEPS];
    for (int i = 0; i < SRGB_STEPS; i++) {
        const double light = pow((double)i / (SRGB_STEPS - 1), 2);
        const double level =
            light <= 0.0031308 ? 12.92 * light : 1.055 * pow(light, 1 / 2.4) - 0.055;
        table[i] = (uint8_t)lround(255 * level);
    }
    return ss_buffer_create_from(ctx, table, sizeof table, out);
}

static surfsim_status draw(picture *p, const surfsim_render_params *params, uint8_t *rgba)
{
    surfsim_context *ctx = p->scene->ctx;
    const uint32_t count = p->camera.width * p->camera.height;
    const size_t bytes = (size_t)count * PIXEL_BYTES;
    if (params->bounce_light)
        SS_TRY(map_photons(p));
    SS_TRY(create_srgb_table(ctx, &p->srgb));
    SS_TRY(place_probes(p));
    if (params->outlines)
        SS_TRY(ss_buffer_create(ctx, count * sizeof(ss_mark), &p->marks));
    SS_TRY(ss_buffer_create(ctx, bytes, &p->draft));
    SS_TRY(ss_buffer_create(ctx, bytes, &p->pixels));
    SS_TRY(run_pass(p, PASS_DRAFT, count, PIXELS_PER_GROUP, (ss_span){probes_done, draft_done}));
    SS_TRY(run_pass(p, PASS_EDGES, count, PIXELS_PER_GROUP, (ss_span){draft_done, 1}));
    return ss_buffer_read(ctx, &p->pixels, 0, bytes, rgba);
}

surfsim_status surfsim_scene_render(surfsim_scene *scene, const surfsim_render_params *params,
                                    uint8_t *rgba)
{
    if (!scene)
        return SURFSIM_ERR_ARGUMENT;
    if (!rgba)
        return ss_fail(scene->ctx, SURFSIM_ERR_ARGUMENT, "the array for the pixels is NULL");
    surfsim_render_params full;
    SS_TRY(ss_render_params_read(scene, params, &full));
    if (scene->facets.count == 0) {
        for (size_t i = 0; i < (size_t)full.width * (size_t)full.height; i++)
            memcpy(rgba + PIXEL_BYTES * i, (uint8_t[]){255, 255, 255, 0}, PIXEL_BYTES);
        return SURFSIM_OK;
    }
    SS_TRY(ss_scene_upload(scene));
    picture p = {.scene = scene,
                 .camera = ss_camera_of(&full, &scene->frame),
                 .lights = ss_lights_of(&full)};
    const surfsim_status status = draw(&p, &full, rgba);
    ss_photon_hits_release(scene->ctx, &p.hits);
    ss_buffer *buffers[] = {&p.hit_fluxes, &p.raw_probes, &p.probes, &p.srgb,
                            &p.draft,      &p.marks,      &p.pixels};
    for (size_t i = 0; i < SS_COUNT(buffers); i++)
        ss_buffer_release(scene->ctx, buffers[i]);
    return status;
}
