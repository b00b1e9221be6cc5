/* Photon mapping (Jensen 1996): photons are followed through the scene and their hits are stored,
 * and the density of the hits round a point gives the flux there. */
#ifndef SS_CL_RENDER_PHOTONS_H
#define SS_CL_RENDER_PHOTONS_H

#include "geometry/render/surfaces.h"

#define MOST_LEGS 16384
#define MOST_PICTURE_LEGS 24
/* Hits count towards a point if their normals are within 45 degrees of its own. */
#define AGREEING_COSINE 0.7f
#define DISC_SAMPLES 64
#define LOOKUP_NEIGHBOURS 3

typedef struct photon {
    float3 at, direction, power;
} photon;

/* Starts are spread evenly, by the photon's number. */
INLINE photon emit(global const ss_photon_source *source, uint number, uint2 *stream)
{
    const uint shift = scramble(source->seed);
    const float lot = next_random(stream), u = next_random(stream), v = next_random(stream);
    uint index = 0;
    while (index + 1 < source->emitter_count && lot >= source->emitters[index].last_share)
        index++;
    global const ss_emitter *from = source->emitters + index;
    const ss_lights lights = source->lights;
    photon made;
    made.at = FLOAT3(from->corner) +
              share_of(shift + number * PLASTIC_STEP_U) * FLOAT3(from->sides[0]) +
              share_of(shift * 3 + number * PLASTIC_STEP_V) * FLOAT3(from->sides[1]);
    if (from->emission == EMIT_SUN) {
        made.direction = -FLOAT3(lights.to_sun);
        made.power = from->power * FLOAT3(lights.sun);
        return made;
    }
    const float z = 1 - 2 * u;
    made.direction = from->emission == EMIT_SKY
                         ? cosine_direction(FLOAT3(from->inwards), u, v)
                         : (float3)(on_circle(v) * sqrt(positive(1 - z * z)), z);
    made.power = from->power * sky_radiance(&lights, -made.direction);
    return made;
}

INLINE float time_to_leave(float at, float speed, float low, float high)
{
    return speed == 0 ? INFINITY : ((speed > 0 ? high : low) - at) / speed;
}

/* For a photon that hits nothing more. False if it leaves by the top or the bottom. */
INLINE bool mirror_at_side(const kd_box *box, photon *p)
{
    const float x = time_to_leave(p->at.x, p->direction.x, box->low[0], box->high[0]);
    const float y = time_to_leave(p->at.y, p->direction.y, box->low[1], box->high[1]);
    const float time = x < y ? x : y;
    if (time >= time_to_leave(p->at.z, p->direction.z, box->low[2], box->high[2]))
        return false;
    p->at += positive(time - RAY_LIFT) * p->direction;
    p->direction *= x < y ? (float3)(-1, 1, 1) : (float3)(1, -1, 1);
    return true;
}

/* No other surface can see one that faces out of the scene's bounds. */
INLINE bool faces_outside(const kd_box *box, const surface *place)
{
    const float3 next = place->at + 100 * RAY_LIFT * place->flat_normal;
    return brightest(place->flat_normal * place->flat_normal) > 0.999f &&
           (brightest(next - FLOAT3(box->high)) > 0 || brightest(FLOAT3(box->low) - next) > 0);
}

/* Gives the number of its hits, and stores them from `stored` on unless `positions` is NULL. */
ITEM_BODY uint follow_photon(const scene *world, global const ss_photon_source *source, uint number,
                             size_t stored, global float *positions, global float *normals,
                             global float *powers)
{
    uint2 stream = (uint2)(scramble(number), scramble(number + scramble(source->seed)));
    photon p = emit(source, number, &stream);
    const bool is_for_picture = source->is_for_picture;
    uint hits = 0;
    for (uint leg = 0; leg < (is_for_picture ? MOST_PICTURE_LEGS : MOST_LEGS); leg++) {
        surface place;
        if (!(is_for_picture ? first_opaque(world, p.at, p.direction, &p.power, &place)
                             : first_surface(world, p.at, p.direction, &place))) {
            if (source->mirror_sides && mirror_at_side(&world->tree.bounds, &p))
                continue;
            break;
        }
        if (is_for_picture && faces_outside(&world->tree.bounds, &place))
            break;
        if (positions) {
            const size_t at = 3 * (stored + hits);
            STORE3(place.at, positions + at);
            STORE3(place.flat_normal, normals + at);
            STORE3(p.power, powers + at);
        }
        hits++;
        const float3 kept =
            is_for_picture ? bounce_colour(&place) : (float3)place.material->reflectance;
        const float survival = brightest(kept);
        if (next_random(&stream) >= survival)
            break;
        p.power *= kept / survival;
        p.at = above(&place);
        const float u = next_random(&stream);
        p.direction = cosine_direction(place.flat_normal, u, next_random(&stream));
    }
    return hits;
}

/* Runs twice for a batch that starts with photon `followed`. With NULL `positions` it counts each
 * one's hits into `offsets`. Once those are scanned, it stores the hits from `stored` on. */
KERNEL follow_photons(uint count, uint first, SCENE_PARAMETERS,
                      global const ss_photon_source *source, uint followed, global uint *offsets,
                      uint stored, global float *positions, global float *normals,
                      global float *powers)
{
    const scene world = SCENE;
    FOR_SHARE (i, item_share(first, count)) {
        const size_t start = positions ? (size_t)stored + offsets[i] : 0;
        const uint hits =
            follow_photon(&world, source, followed + i, start, positions, normals, powers);
        if (!positions)
            offsets[i] = hits;
    }
}

OUT_OF_LINE uint nearest_hits(const kd_tree *hits, float3 at, uint k, uint *indices,
                              float *distances2)
{
    return kd_nearest(hits, at, k, INFINITY, indices, distances2);
}

/* Beyond a mirror no hits are stored, so that part of a disc must not count. */
INLINE float share_within_sides(const kd_box *box, float3 at, float3 normal, float radius)
{
    uint inside = 0;
#pragma nounroll
    for (uint i = 0; i < DISC_SAMPLES; i++) {
        const float3 p =
            at + radius * on_disc(normal, (i + 0.5f) / DISC_SAMPLES, share_of(i * GOLDEN_STEP));
        inside += p.x > box->low[0] - RAY_LIFT && p.x < box->high[0] + RAY_LIFT &&
                  p.y > box->low[1] - RAY_LIFT && p.y < box->high[1] + RAY_LIFT;
    }
    return (float)(inside > 0 ? inside : DISC_SAMPLES) / DISC_SAMPLES;
}

/* The flux in each colour, then the squared radius that gave it. The k-th hit marks the rim and is
 * left out, which makes the estimate unbiased. `sides` is NULL unless they are mirrors. */
ITEM_BODY float4 flux_at(const kd_tree *hits, global const float *hit_normals,
                         global const float *powers, uint k, const kd_box *sides, float3 at,
                         float3 normal)
{
    uint indices[KD_MAX_NEIGHBOURS];
    float distances2[KD_MAX_NEIGHBOURS];
    const uint found = nearest_hits(hits, at, k, indices, distances2);
    float3 power = 0;
#pragma nounroll
    for (uint n = 0; n + 1 < found; n++)
        if (inner(FLOAT3(hit_normals + 3 * (size_t)indices[n]), normal) > AGREEING_COSINE)
            power += FLOAT3(powers + 3 * (size_t)indices[n]);
    const float radius2 = (found > 0 ? distances2[found - 1] : 0) + RAY_LIFT * RAY_LIFT;
    const float within = sides ? share_within_sides(sides, at, normal, sqrt(radius2)) : 1;
    return (float4)(power / (M_PI_F * radius2 * within), radius2);
}

KERNEL estimate_flux(uint count, uint first, KD_PARAMETERS(hit), global const float *hit_normals,
                     global const float *powers, uint k, uint mirror_sides, kd_box sides,
                     global const float *points, global const float *normals, global float4 *fluxes)
{
    const kd_tree hits = KD_TREE(hit);
    FOR_ITEMS (i, count) {
        const size_t query = (size_t)first + i;
        fluxes[query] = flux_at(&hits, hit_normals, powers, k, mirror_sides ? &sides : 0,
                                FLOAT3(points + 3 * query), FLOAT3(normals + 3 * query));
    }
}

/* A map whose flux has been estimated at every hit (Christensen 1999). */
typedef struct photon_map {
    kd_tree hits;
    global const float *normals;
    global const float4 *fluxes; /* NULL if there is no map */
} photon_map;

/* It fades beyond the disc of the nearest hit, as where no photon has reached a trench's floor. */
INLINE float3 irradiance_at(const photon_map *map, const surface *place)
{
    uint indices[LOOKUP_NEIGHBOURS];
    float distances2[LOOKUP_NEIGHBOURS];
    const uint found = nearest_hits(&map->hits, place->at, LOOKUP_NEIGHBOURS, indices, distances2);
    uint best = 0;
    for (uint n = found; n-- > 0;)
        if (inner(FLOAT3(map->normals + 3 * (size_t)indices[n]), place->flat_normal) > 0.3f)
            best = n;
    const float4 flux = map->fluxes[indices[best]];
    return flux.xyz * (distances2[best] > flux.w ? flux.w / distances2[best] : 1);
}

#endif
