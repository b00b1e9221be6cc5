/* What the camera sees through one point of the picture. */
#ifndef SS_CL_RENDER_SIGHT_H
#define SS_CL_RENDER_SIGHT_H

#include "geometry/render/surfaces.h"

#define TRAPPED_LIGHT 0.9f

typedef struct sight {
    surface solid;  /* the first opaque surface, if `has_solid` */
    float3 through; /* the share of its light that reaches the camera */
    float3 added;   /* the light of the translucent faces before it */
    uint glass;     /* 1 + the material of the first of those; 0 if there is none */
    bool has_solid;
} sight;

INLINE float3 mirrored(float3 direction, float3 normal)
{
    return direction - 2 * inner(direction, normal) * normal;
}

/* The radiance of a surface under the share `sunlit` of the sun and `skylit` of the sky. */
OUT_OF_LINE float3 radiance_of(const ss_lights *lights, const surface *place, float3 direction,
                               float3 sunlit, float3 skylit)
{
    const float3 to_sun = FLOAT3(lights->to_sun);
    const float3 sun = sunlit * FLOAT3(lights->sun) * positive(inner(place->normal, to_sun));
    float highlight = positive(inner(place->normal, unit(to_sun - direction)));
#pragma unroll
    for (int squarings = 0; squarings < 5; squarings++)
        highlight *= highlight;
    return place->colour * (sun + skylit * sky_irradiance(lights, place->normal)) +
           place->material->gloss * highlight * sun;
}

/* What shows in a reflection is lit simply: it is faint, and has no probes of its own. */
INLINE float3 reflection(const scene *world, const ss_lights *lights, const surface *glass,
                         float3 direction)
{
    const float3 onwards = mirrored(direction, glass->normal);
    const float sky_glare = 3; /* a studio's lamps are brighter than the mean of its sky */
    float3 tint = 1;
    surface seen;
    if (first_opaque(world, above(glass), onwards, &tint, &seen))
        return tint * radiance_of(lights, &seen, onwards, 0.7f, 0.7f);
    return tint * sky_glare * sky_radiance(lights, onwards);
}

/* Schlick's form of Fresnel's law, for the cosine on the side of the air. */
INLINE float reflected_share(float refractive_index, float cosine)
{
    const float root = (refractive_index - 1) / (refractive_index + 1), slant = 1 - cosine;
    const float rise = refractive_index > 1 ? slant * slant * slant * slant * slant : 0;
    return root * root + (1 - root * root) * rise;
}

/* `pixel` is in pixels from the picture's top left corner. */
OUT_OF_LINE void look(const scene *world, const ss_lights *lights, const ss_camera *camera,
                      float2 pixel, sight *out)
{
    float3 origin =
        FLOAT3(camera->corner) + pixel.x * FLOAT3(camera->right) + pixel.y * FLOAT3(camera->down);
    float3 direction = FLOAT3(camera->forward);
    surface *place = &out->solid;
    out->through = 1;
    out->added = 0;
    out->glass = 0;
    for (uint faces = 0; (out->has_solid = first_surface(world, origin, direction, place));
         faces++) {
        if (place->material->opacity == 1 || faces == MOST_GLASS_FACES)
            return;
        out->glass = faces == 0 ? 1 + (uint)(place->material - world->materials) : out->glass;
        const float index = place->material->refractive_index;
        const float3 normal =
            inner(direction, place->normal) < 0 ? place->normal : place->flat_normal;
        const float cosine = -inner(direction, normal);
        if (place->is_front) {
            const float share = reflected_share(index, cosine);
            const float3 own = radiance_of(lights, place, direction, 1, 1);
            out->added += out->through * (share * reflection(world, lights, place, direction) +
                                          (1 - share) * place->material->opacity * own);
            out->through *= (1 - share) * glass_tint(place);
        }
        /* Snell's law. Where it has no solution the ray is trapped, as in the edge of a pane, and
         * shows the glass's own colour. */
        const float ratio = place->is_front ? 1 / index : index;
        const float bent_cosine2 = 1 - ratio * ratio * (1 - cosine * cosine);
        if (bent_cosine2 < 0) {
            out->through *= TRAPPED_LIGHT * place->colour;
            out->has_solid = false;
            return;
        }
        direction = ratio * direction + (ratio * cosine - sqrt(bent_cosine2)) * normal;
        origin = inner(direction, place->flat_normal) > 0 ? above(place) : beyond(place);
    }
}

#endif
