#include "geometry/render/photons.h"

#include "parallel/parallel.h"

enum {
    HIT_BYTES = 3 * sizeof(float), /* in each of three buffers */
    /* With its buffers and its part of the tree while that is built. */
    PEAK_BYTES_PER_HIT = 160,
    /* The first batch shows how long photons live. */
    FIRST_BATCH = 64,
    BATCH_GROWTH = 64,
    HITS_IN_BATCH = 1 << 19,
    HITS_PER_GROUP = 256,
    ESTIMATES_PER_GROUP = 128
};

/* Of the time; the rest builds the tree of hits. */
static const double flying_share = 0.9;
/* Photons start this far outside the bounds, and so before a face that lies in them. */
static const float stand_off = 1e-4F;

void ss_source_add_face(ss_photon_source *source, const kd_box *bounds, int face,
                        enum ss_emission emission, double importance)
{
    const int axis = face % 3;
    const float inwards = face < 3 ? 1 : -1;
    ss_emitter made = {.emission = emission, .power = (float)(1 / importance)};
    double weight =
        importance * (emission == EMIT_SUN ? -inwards * source->lights.to_sun[axis] : 1);
    for (int side = 0; side < 2; side++) {
        const int along = (axis + 1 + side) % 3;
        made.corner[along] = bounds->low[along];
        made.sides[side][along] = bounds->high[along] - bounds->low[along];
        weight *= made.sides[side][along];
    }
    made.corner[axis] = (face < 3 ? bounds->low : bounds->high)[axis] - inwards * stand_off;
    made.inwards[axis] = inwards;
    const uint32_t count = source->emitter_count;
    made.last_share = (float)weight + (count > 0 ? source->emitters[count - 1].last_share : 0);
    if (weight > 0)
        source->emitters[source->emitter_count++] = made;
}

void ss_source_share(ss_photon_source *source, size_t photons)
{
    for (uint32_t i = 0; i < source->emitter_count; i++) {
        const float total = source->emitters[source->emitter_count - 1].last_share;
        source->emitters[i].power *= total / (float)photons;
        source->emitters[i].last_share /= total;
    }
}

void ss_photon_hits_release(surfsim_context *ctx, ss_photon_hits *hits)
{
    ss_kd_release(ctx, &hits->tree);
    ss_buffer_release(ctx, &hits->normals);
    ss_buffer_release(ctx, &hits->powers);
}

typedef struct flight {
    const surfsim_scene *scene;
    ss_photon_hits *hits;
    ss_buffer source, offsets, positions;
    uint32_t photons, followed, stored;
    ss_span span;
} flight;

static surfsim_status launch(const flight *f, uint32_t count, const ss_buffer *positions)
{
    const double fraction = ss_span_at(f->span, (double)f->followed / f->photons);
    const double lives = (f->followed + 1.0) / (f->followed + 1.0 + f->stored);
    const ss_paced work = {
        &ss_program_render, "follow_photons",    count, (uint32_t)(HITS_PER_GROUP * lives),
        &f->offsets,        {fraction, fraction}};
    return SS_RUN_PACED(f->scene->ctx, &work, SS_SCENE_ARGUMENTS(f->scene), SS_BUFFER(f->source),
                        SS_UINT(f->followed), SS_BUFFER(f->offsets), SS_UINT(f->stored),
                        SS_BUFFER(*positions), SS_BUFFER(f->hits->normals),
                        SS_BUFFER(f->hits->powers));
}

/* Makes room for `needed` hits, and for as many as all the photons are then likely to make. */
static surfsim_status make_room(flight *f, uint64_t needed, uint32_t followed)
{
    surfsim_context *ctx = f->scene->ctx;
    const ss_device *device = ss_device_of(ctx);
    const double likely = (double)needed * f->photons / followed;
    const double limit = fmin(fmin((double)device->memory_bytes / PEAK_BYTES_PER_HIT, 1e9),
                              (double)device->max_buffer_bytes / (4 * HIT_BYTES));
    if (likely > limit)
        return ss_fail(ctx, SURFSIM_ERR_TOO_LARGE,
                       "%u photons would make about %.3g hits, and the device holds %.3g; emit "
                       "fewer, or lower the reflectance",
                       f->photons, likely, limit);
    if (needed * HIT_BYTES <= f->positions.bytes)
        return SURFSIM_OK;
    const size_t bytes = (size_t)(likely * (followed < f->photons ? 1.2 : 1) + 1) * HIT_BYTES;
    SS_TRY(ss_buffer_grow(ctx, &f->hits->normals, bytes));
    SS_TRY(ss_buffer_grow(ctx, &f->hits->powers, bytes));
    return ss_buffer_grow(ctx, &f->positions, bytes);
}

/* Each batch is followed twice, so that the hits lie in the order of the photons. */
static surfsim_status follow_all(flight *f, ss_span tree_span)
{
    surfsim_context *ctx = f->scene->ctx;
    for (uint32_t batch = FIRST_BATCH; f->followed < f->photons;) {
        const uint32_t count = SS_MIN(batch, f->photons - f->followed);
        uint32_t found;
        SS_TRY(ss_buffer_reserve(ctx, &f->offsets, count * sizeof(uint32_t)));
        SS_TRY(launch(f, count, &(ss_buffer){0}));
        SS_TRY(ss_scan(ctx, &f->offsets, count, &found));
        SS_TRY(make_room(f, (uint64_t)f->stored + found, f->followed + count));
        if (found > 0)
            SS_TRY(launch(f, count, &f->positions));
        f->followed += count;
        f->stored += found;
        const uint64_t fitting = (uint64_t)HITS_IN_BATCH * f->followed / (f->stored + f->followed);
        batch = (uint32_t)SS_MIN(fitting + 1, (uint64_t)BATCH_GROWTH * f->followed);
        SS_TRY(ss_progress(ctx, ss_span_at(f->span, (double)f->followed / f->photons)));
    }
    if (f->stored == 0)
        return SURFSIM_OK;
    return ss_kd_build(ctx, KD_POINTS, &f->positions, NULL, f->stored, SS_KD_NO_BUDGET, tree_span,
                       &f->hits->tree);
}

surfsim_status ss_photons_follow(const surfsim_scene *scene, const ss_photon_source *source,
                                 uint32_t photons, ss_span span, ss_photon_hits *out)
{
    surfsim_context *ctx = scene->ctx;
    *out = (ss_photon_hits){.sides = scene->tree.bounds, .mirror_sides = source->mirror_sides};
    flight f = {.scene = scene,
                .hits = out,
                .photons = source->emitter_count ? photons : 0,
                .span = ss_span_part(span, 0, flying_share)};
    surfsim_status status = ss_buffer_create_from(ctx, source, sizeof *source, &f.source);
    if (status == SURFSIM_OK)
        status = follow_all(&f, ss_span_part(span, flying_share, 1));
    ss_buffer_release(ctx, &f.source);
    ss_buffer_release(ctx, &f.offsets);
    ss_buffer_release(ctx, &f.positions);
    return status;
}

surfsim_status ss_photons_estimate(surfsim_context *ctx, const ss_photon_hits *hits, uint32_t k,
                                   const ss_buffer *points, const ss_buffer *normals,
                                   uint32_t count, ss_span span, ss_buffer *fluxes)
{
    SS_TRY(ss_buffer_create(ctx, 4 * sizeof(float) * count, fluxes));
    const ss_paced work = {&ss_program_render,  "estimate_flux", count,
                           ESTIMATES_PER_GROUP, fluxes,          span};
    SS_TRY(SS_RUN_PACED(ctx, &work, SS_KD_ARGUMENTS(hits->tree), SS_BUFFER(hits->normals),
                        SS_BUFFER(hits->powers), SS_UINT(k), SS_UINT(hits->mirror_sides),
                        SS_VALUE(hits->sides), SS_BUFFER(*points), SS_BUFFER(*normals),
                        SS_BUFFER(*fluxes)));
    return ss_progress_after(ctx, fluxes, span.to);
}
