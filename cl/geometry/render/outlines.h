/* Thin lines where one body ends or hides another, and round cut faces, as in a technical drawing.
 * Without them a lit cap and a shaded wall can have the same colour. */
#ifndef SS_CL_RENDER_OUTLINES_H
#define SS_CL_RENDER_OUTLINES_H

#include "geometry/render/sight.h"

/* In pixels. */
#define OUTLINE_WIDTH 0.85f
#define LEAST_OUTLINED_STEP 4

/* Differs between materials, and between the caps of one material in different planes. */
INLINE uint region_of(const scene *world, const sight *seen)
{
    if (!seen->has_solid)
        return seen->glass;
    const uint material = (uint)(seen->solid.material - world->materials);
    const float3 normal = fabs(seen->solid.flat_normal);
    const uint plane = IS_CAP_MATERIAL(material) ? (normal.y > 0.5f) + 2 * (normal.z > 0.5f) : 0;
    return seen->glass + GOLDEN_STEP * (1 + 4 * material + plane);
}

INLINE ss_mark mark_of(const scene *world, const ss_camera *camera, const sight *seen)
{
    const float depth = seen->has_solid ? inner(seen->solid.at, FLOAT3(camera->forward)) : 0;
    return (ss_mark){region_of(world, seen), depth / camera->pixel_size};
}

/* Whether an outline may pass between a pixel and those `before` and `after` it. */
INLINE bool may_part(global const ss_mark *here, int before, int after)
{
    return here[before].region != here->region || here[after].region != here->region ||
           fabs(here[before].depth + here[after].depth - 2 * here->depth) > LEAST_OUTLINED_STEP;
}

/* `seen` is what shows at `pixel`. Each side of a step lies off the plane of the other. */
INLINE bool is_on_outline(const scene *world, const ss_lights *lights, const ss_camera *camera,
                          float2 pixel, const sight *seen)
{
#pragma nounroll
    for (uint axis = 0; axis < 2; axis++) {
        sight next;
        look(world, lights, camera, pixel + OUTLINE_WIDTH * (float2)(axis, 1 - axis), &next);
        if (region_of(world, &next) != region_of(world, seen))
            return true;
        if (!seen->has_solid)
            continue;
        const float3 step = (next.solid.at - seen->solid.at) / camera->pixel_size;
        if (fabs(inner(step, seen->solid.flat_normal)) > LEAST_OUTLINED_STEP &&
            fabs(inner(step, next.solid.flat_normal)) > LEAST_OUTLINED_STEP)
            return true;
    }
    return false;
}

#endif
