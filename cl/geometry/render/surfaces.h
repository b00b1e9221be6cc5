/* What a ray meets in a scene. */
#ifndef SS_CL_RENDER_SURFACES_H
#define SS_CL_RENDER_SURFACES_H

#include "core/shares.h"
#include "geometry/render/layout.h"
#include "geometry/render/sampling.h"
#include "geometry/tree/queries.h"

/* A ray starts this far off its surface: about a hundred times the rounding of a position. */
#define RAY_LIFT 1e-5f
#define MOST_GLASS_FACES 8

typedef struct scene {
    kd_tree tree;
    global const ss_finish *finishes;
    global const ss_material *materials;
    global const float *ramps;
} scene;

#define SCENE_PARAMETERS                                                                           \
    KD_PARAMETERS(facet), global const ss_finish *finishes, global const ss_material *materials,   \
        global const float *ramps
#define SCENE                                                                                      \
    {                                                                                              \
        KD_TREE(facet), finishes, materials, ramps                                                 \
    }

typedef struct surface {
    float3 at;
    float3 flat_normal, normal; /* both face the ray */
    float3 colour;
    global const ss_material *material;
    bool is_front;
} surface;

INLINE float3 ramp_colour(global const float *ramp, float shade)
{
    const float place = (shade < 1 ? positive(shade) : 1) * (RAMP_COLOURS - 1);
    return FLOAT3(ramp + 3 * (uint)(place + 0.5f));
}

OUT_OF_LINE bool first_surface(const scene *world, float3 origin, float3 direction, surface *out)
{
    const kd_hit hit = kd_cast(&world->tree, origin, direction, 0, INFINITY);
    if (hit.triangle == KD_NONE)
        return false;
    global const ss_finish *finish = world->finishes + hit.triangle;
    float3 at = 0, normal = 0;
    const float weights[3] = {hit.weights.x, hit.weights.y, hit.weights.z};
#pragma unroll
    for (uint c = 0; c < 3; c++) {
        at += weights[c] * kd_corner(&world->tree, KD_TRIANGLES, hit.triangle, c);
        normal += weights[c] * FLOAT3(finish->normals[c]);
    }
    out->at = at;
    out->is_front = inner(FLOAT3(finish->flat_normal), direction) < 0;
    const float facing = out->is_front ? 1 : -1;
    out->flat_normal = facing * FLOAT3(finish->flat_normal);
    out->normal = facing * unit(normal);
    out->material = world->materials + finish->material;
    const float shade = inner(hit.weights, FLOAT3(finish->shades));
    out->colour = isnan(shade)
                      ? FLOAT3(out->material->colour)
                      : ramp_colour(world->ramps + 3 * RAMP_COLOURS * out->material->ramp, shade);
    return true;
}

INLINE float3 above(const surface *place)
{
    return place->at + RAY_LIFT * place->flat_normal;
}

INLINE float3 beyond(const surface *place)
{
    return place->at - RAY_LIFT * place->flat_normal;
}

/* What a translucent body lets through. Its colour is taken once, on the way in. */
INLINE float3 glass_tint(const surface *glass)
{
    const float3 hue = sqrt(glass->colour / (brightest(glass->colour) + 1e-6f));
    return glass->is_front ? (1 - glass->material->opacity) * (0.45f + 0.55f * hue) : (float3)1;
}

/* Goes straight through translucent bodies, and multiplies `*tint` by what they let through. */
OUT_OF_LINE bool first_opaque(const scene *world, float3 origin, float3 direction, float3 *tint,
                              surface *out)
{
    for (uint faces = 0; first_surface(world, origin, direction, out); faces++) {
        if (out->material->opacity == 1 || faces == MOST_GLASS_FACES)
            return true;
        *tint *= glass_tint(out);
        origin = beyond(out);
    }
    return false;
}

INLINE float3 bounce_colour(const surface *place)
{
    return LEAST_BOUNCE + BOUNCE_PER_COLOUR * place->colour;
}

INLINE float3 sky_radiance(const ss_lights *lights, float3 direction)
{
    return FLOAT3(lights->sky) +
           FLOAT3(lights->sky_tint) * inner(FLOAT3(lights->sky_lean), direction);
}

/* On a surface that nothing shades. */
INLINE float3 sky_irradiance(const ss_lights *lights, float3 normal)
{
    return sky_radiance(lights, normal * (2.f / 3));
}

#endif
