/* Ray-traced pictures: one sample for each pixel, then more for the pixels on an edge. */
#include "geometry/render/probes.h"

/* Differences from a neighbour, in sRGB bytes, and the samples that they earn at a quality of 1. */
#define FAINT_EDGE 7
#define STRONG_EDGE 28
#define FAINT_EDGE_SAMPLES 3
#define STRONG_EDGE_SAMPLES 8

/* Brighter light bends towards 1, so that highlights keep their shape. */
#define KNEE 0.8f

/* In w, 1 if the scene covers the point and 0 if not. Glass shows white paper behind it. */
INLINE float4 sample_at(const scene *world, const ss_lights *lights, const ss_camera *camera,
                        global const ss_probe_block *blocks, float2 pixel)
{
    sight seen;
    look(world, lights, camera, pixel, &seen);
    if (!seen.has_solid)
        return seen.is_covered ? (float4)(seen.added + seen.through, 1) : (float4)0;
    const float3 to_sun = FLOAT3(lights->to_sun);
    float3 sunlit = 1;
    surface blocker;
    if (inner(seen.solid.flat_normal, to_sun) <= 0 ||
        first_opaque(world, above(&seen.solid), to_sun, &sunlit, &blocker))
        sunlit = 0;
    const float3 skylit = light_between_probes(camera, blocks, pixel, &seen.solid);
    const float3 own = radiance_of(lights, &seen.solid, FLOAT3(camera->forward), sunlit, skylit);
    return (float4)(seen.added + seen.through * own, 1);
}

INLINE uchar to_srgb(global const uchar *table, float light)
{
    const float excess = positive(light - KNEE);
    const float bent = positive(light) - excess * excess / (excess + (1 - KNEE));
    return table[min((uint)(sqrt(bent) * (SRGB_STEPS - 1) + 0.5f), (uint)SRGB_STEPS - 1)];
}

INLINE uint difference(uchar4 a, uchar4 b)
{
    const uchar4 each = max(a, b) - min(a, b);
    return max(max(each.x, each.y), max(each.z, each.w));
}

/* 0 if the draft's one sample will do. */
INLINE uint samples_for(const ss_camera *camera, global const uchar4 *draft, uint x, uint y)
{
    global const uchar4 *here = draft + (size_t)y * camera->width + x;
    const int row = (int)camera->width;
    const uint across = max(difference(*here, here[x > 0 ? -1 : 0]),
                            difference(*here, here[x + 1 < camera->width ? 1 : 0]));
    const uint down = max(difference(*here, here[y > 0 ? -row : 0]),
                          difference(*here, here[y + 1 < camera->height ? row : 0]));
    const uint contrast = max(across, down);
    if (contrast < FAINT_EDGE)
        return 0;
    return camera->quality * (contrast < STRONG_EDGE ? FAINT_EDGE_SAMPLES : STRONG_EDGE_SAMPLES);
}

/* For pixels `first` onwards. With a NULL `draft` it makes one. */
KERNEL shade_pixels(uint count, SCENE_PARAMETERS, ss_lights lights, ss_camera camera,
                    global const ss_probe_block *blocks, global const uchar *srgb, uint first,
                    global const uchar4 *draft, global uchar4 *pixels)
{
    const scene world = SCENE;
    FOR_ITEMS (i, count) {
        const uint index = first + i, x = index % camera.width, y = index / camera.width;
        const uint samples = draft ? samples_for(&camera, draft, x, y) : 1;
        float4 sum = 0;
#pragma nounroll
        for (uint s = 0; s < samples; s++) {
            const float2 within =
                (float2)((s + 0.5f) / samples, share_of(0x80000000u + s * GOLDEN_STEP));
            sum += sample_at(&world, &lights, &camera, blocks, (float2)(x, y) + within);
        }
        if (samples == 0)
            pixels[index] = draft[index];
        else if (sum.w == 0)
            pixels[index] = (uchar4)(255, 255, 255, 0);
        else
            pixels[index] =
                (uchar4)(to_srgb(srgb, sum.x / sum.w), to_srgb(srgb, sum.y / sum.w),
                         to_srgb(srgb, sum.z / sum.w), (uchar)(255 * sum.w / samples + 0.5f));
    }
}
