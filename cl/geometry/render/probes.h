/* Ambient occlusion and bounced light. They vary slowly, so they are gathered at a few probes. */
#ifndef SS_CL_RENDER_PROBES_H
#define SS_CL_RENDER_PROBES_H

#include "geometry/render/photons.h"
#include "geometry/render/sight.h"

/* Each for a quality of 1. A probe whose first rays all reach the sky casts no more. */
#define FIRST_PROBE_RAYS 8
#define PROBE_RAYS 24

/* Near 1 if the two lie on one flat surface, and near 0 if not. */
INLINE float likeness(const ss_camera *camera, float3 at, float3 normal, float3 other_at,
                      float3 other_normal)
{
    const float facing = positive(inner(normal, other_normal)), facing2 = facing * facing;
    const float off = inner(other_at - at, normal + other_normal) / (3 * camera->pixel_size);
    const float facing4 = facing2 * facing2, off2 = off * off;
    return (facing4 * facing4 + 1e-4f) / (1 + off2 * off2);
}

INLINE float3 gather_light(const scene *world, const ss_lights *lights, const photon_map *map,
                           uint quality, const surface *place, uint seed)
{
    const float3 open = sky_irradiance(lights, place->normal);
    const uint shift_u = scramble(seed), shift_v = scramble(shift_u);
    float3 sky = 0, bounced = 0, unshaded = 0;
    uint rays = 0;
    for (bool is_open = true; rays < quality * (is_open ? FIRST_PROBE_RAYS : PROBE_RAYS); rays++) {
        const float3 direction =
            cosine_direction(place->flat_normal, share_of(shift_u + rays * PLASTIC_STEP_U),
                             share_of(shift_v + rays * PLASTIC_STEP_V));
        const float3 behind = sky_radiance(lights, direction);
        float3 tint = 1;
        surface seen;
        unshaded += behind;
        if (!first_opaque(world, above(place), direction, &tint, &seen))
            sky += tint * behind;
        else {
            is_open = false;
            bounced += tint * (map->fluxes ? bounce_colour(&seen) * irradiance_at(map, &seen)
                                           : FLAT_BOUNCE * open);
        }
    }
    return sky / unshaded + bounced / ((float)rays * open);
}

ITEM_BODY void probe_block(const scene *world, const ss_lights *lights, const ss_camera *camera,
                           const photon_map *map, uint index, global ss_probe_block *block)
{
    const float2 corner = (float2)(index % camera->block_columns, index / camera->block_columns);
    uint placed = 0;
#pragma nounroll
    for (uint spot = 0; spot < BLOCK_PROBES; spot++) {
        /* One in each quarter of the rows and of the columns. */
        sight seen;
        look(world, lights, camera,
             (corner + ((float2)((0x2031 >> 4 * spot) & 3, spot) + 0.5f) / 4) * BLOCK_PIXELS,
             &seen);
        bool is_new = seen.has_solid;
        for (uint p = 0; p < placed && is_new; p++)
            is_new = likeness(camera, seen.solid.at, seen.solid.normal, FLOAT3(block->probes[p].at),
                              FLOAT3(block->probes[p].normal)) < 0.2f;
        if (!is_new)
            continue;
        const float3 light = gather_light(world, lights, map, camera->quality, &seen.solid,
                                          index * BLOCK_PROBES + spot + 1);
        global ss_probe *probe = block->probes + placed++;
        STORE3(seen.solid.at, probe->at);
        STORE3(seen.solid.normal, probe->normal);
        STORE3(light, probe->light);
    }
    block->count = placed;
}

/* The weighted sum of the light of the probes within `reach` blocks, and in w that of the weights.
 * `centre` is in blocks from the middle of the first. */
OUT_OF_LINE float4 sum_probes(const ss_camera *camera, global const ss_probe_block *blocks,
                              float2 centre, float reach, float3 at, float3 normal)
{
    const int first_column = (int)positive(centre.x - reach + 1);
    const int last_column = min((int)(centre.x + reach), (int)camera->block_columns - 1);
    const int last_row = min((int)(centre.y + reach), (int)camera->block_rows - 1);
    float4 sum = 0;
    for (int row = (int)positive(centre.y - reach + 1); row <= last_row; row++)
        for (int column = first_column; column <= last_column; column++) {
            global const ss_probe_block *block = blocks + row * camera->block_columns + column;
            const float nearness =
                (reach - fabs(column - centre.x)) * (reach - fabs(row - centre.y));
            for (uint p = 0; p < block->count; p++) {
                global const ss_probe *probe = block->probes + p;
                sum += nearness *
                       likeness(camera, at, normal, FLOAT3(probe->at), FLOAT3(probe->normal)) *
                       (float4)(FLOAT3(probe->light), 1);
            }
        }
    return sum;
}

/* Each probe has too few rays of its own to be smooth. */
ITEM_BODY void blur_block(const ss_camera *camera, global const ss_probe_block *blocks, uint index,
                          global ss_probe_block *blurred)
{
    const float2 centre = (float2)(index % camera->block_columns, index / camera->block_columns);
    blurred->count = blocks[index].count;
    for (uint p = 0; p < blocks[index].count; p++) {
        ss_probe probe = blocks[index].probes[p];
        const float4 sum =
            sum_probes(camera, blocks, centre, 2.99f, FLOAT3(probe.at), FLOAT3(probe.normal));
        const float3 light = sum.xyz / sum.w;
        STORE3(light, probe.light);
        blurred->probes[p] = probe;
    }
}

/* A sliver that the nearest blocks' probes all missed takes its light from farther ones. */
INLINE float3 light_between_probes(const ss_camera *camera, global const ss_probe_block *blocks,
                                   float2 pixel, const surface *place)
{
    const float2 centre = pixel / BLOCK_PIXELS - 0.5f;
    float4 sum = sum_probes(camera, blocks, centre, 1, place->at, place->normal);
    if (sum.w < 0.1f)
        sum += (0.1f - sum.w) * sum_probes(camera, blocks, centre, 2.5f, place->at, place->normal);
    sum += 1e-9f;
    return sum.xyz / sum.w;
}

#endif
