/* Ray-traced pictures: one sample for each pixel, then more for the pixels on an edge. */
#include "geometry/render/outlines.h"
#include "geometry/render/probes.h"

/* Differences from a neighbour, in sRGB bytes, and the samples that they earn at a quality of 1. */
#define FAINT_EDGE 7
#define STRONG_EDGE 28
#define FAINT_EDGE_SAMPLES 3
#define STRONG_EDGE_SAMPLES 8

/* Brighter light bends towards 1, so that highlights keep their shape. */
#define KNEE 0.8f
/* The share of the light that an outline leaves. */
#define OUTLINE_SHADE 0.12f

/* In w, 1 if the scene covers the point and 0 if not. Glass shows white paper behind it. */
INLINE float4 light_of(const scene *world, const ss_lights *lights, const ss_camera *camera,
                       global const ss_probe_block *blocks, float2 pixel, const sight *seen)
{
    if (!seen->has_solid)
        return seen->glass ? (float4)(seen->added + seen->through, 1) : (float4)0;
    const float3 to_sun = FLOAT3(lights->to_sun);
    float3 sunlit = 1;
    surface blocker;
    if (inner(seen->solid.flat_normal, to_sun) <= 0 ||
        first_opaque(world, above(&seen->solid), to_sun, &sunlit, &blocker))
        sunlit = 0;
    const float3 skylit = light_between_probes(camera, blocks, pixel, &seen->solid);
    const float3 own = radiance_of(lights, &seen->solid, FLOAT3(camera->forward), sunlit, skylit);
    return (float4)(seen->added + seen->through * own, 1);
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

/* How far a pixel's neighbours are from it in memory: left, right, up, down. At the picture's edge
 * it is its own. */
INLINE int4 neighbours_of(const ss_camera *camera, uint x, uint y)
{
    const int row = (int)camera->width;
    return (int4)(x > 0 ? -1 : 0, x + 1 < camera->width ? 1 : 0, y > 0 ? -row : 0,
                  y + 1 < camera->height ? row : 0);
}

/* 0 if the draft's one sample will do. */
INLINE uint samples_for(global const uchar4 *here, int4 next)
{
    const uint contrast =
        max(max(difference(*here, here[next.x]), difference(*here, here[next.y])),
            max(difference(*here, here[next.z]), difference(*here, here[next.w])));
    if (contrast < FAINT_EDGE)
        return 0;
    return contrast < STRONG_EDGE ? FAINT_EDGE_SAMPLES : STRONG_EDGE_SAMPLES;
}

/* With a NULL `draft` it makes one, and fills `marks`, which is NULL if there are to be no
 * outlines. */
ITEM_BODY void shade_pixel(const scene *world, const ss_lights *lights, const ss_camera *camera,
                           global const ss_probe_block *blocks, global const uchar *srgb,
                           uint index, global const uchar4 *draft, global ss_mark *marks,
                           global uchar4 *pixels)
{
    const uint x = index % camera->width, y = index / camera->width;
    const int4 next = neighbours_of(camera, x, y);
    const bool has_outline =
        draft && marks &&
        (may_part(marks + index, next.x, next.y) || may_part(marks + index, next.z, next.w));
    uint samples = 1;
    if (draft)
        samples = camera->quality *
                  (has_outline ? STRONG_EDGE_SAMPLES : samples_for(draft + index, next));
    float4 sum = 0;
#pragma nounroll
    for (uint s = 0; s < samples; s++) {
        const float2 within =
            (float2)((s + 0.5f) / samples, share_of(0x80000000u + s * GOLDEN_STEP));
        /* The outline's test looks right and down, so it starts a little the other way. */
        const float2 pixel = (float2)(x, y) + within - (has_outline ? 0.4f * OUTLINE_WIDTH : 0);
        sight seen;
        look(world, lights, camera, pixel, &seen);
        if (!draft && marks)
            marks[index] = mark_of(world, camera, &seen);
        if (has_outline && is_on_outline(world, lights, camera, pixel, &seen))
            sum += (float4)(OUTLINE_SHADE * (seen.has_solid ? seen.solid.colour : (float3)0.4f), 1);
        else
            sum += light_of(world, lights, camera, blocks, pixel, &seen);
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

/* One kernel for all passes, so that the tracing of a ray is compiled once. */
KERNEL draw_pass(uint count, uint first, uint pass, SCENE_PARAMETERS, ss_lights lights,
                 ss_camera camera, KD_PARAMETERS(hit), global const float *hit_normals,
                 global const float4 *hit_fluxes, global ss_probe_block *raw_probes,
                 global ss_probe_block *probes, global const uchar *srgb, global uchar4 *draft,
                 global ss_mark *marks, global uchar4 *pixels)
{
    const scene world = SCENE;
    const photon_map map = {KD_TREE(hit), hit_normals, hit_fluxes};
    const bool is_draft = pass == PASS_DRAFT;
    FOR_SHARE (i, item_share(first, count)) {
        if (pass == PASS_PROBES)
            probe_block(&world, &lights, &camera, &map, i, raw_probes + i);
        else if (pass == PASS_BLUR)
            blur_block(&camera, raw_probes, i, probes + i);
        else
            shade_pixel(&world, &lights, &camera, probes, srgb, i, is_draft ? 0 : draft, marks,
                        is_draft ? draft : pixels);
    }
}
