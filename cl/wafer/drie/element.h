/* The element of one surface voxel. Corners are numbered x + 2 y + 4 z, and a set of them is a
 * byte. Points are relative to the cell's centre. */
#ifndef SS_CL_DRIE_ELEMENT_H
#define SS_CL_DRIE_ELEMENT_H

#include "core/bits.h"
#include "wafer/drie/shape.h"

#define DISC_RADIUS 0.52f
/* An element belongs to the layer that lies this far behind it. */
#define MATERIAL_DEPTH 0.15f

INLINE uint negative_corners(const float value[8])
{
    uint corners = 0;
#pragma unroll
    for (int c = 0; c < 8; c++)
        corners |= (uint)(value[c] < 0) << c;
    return corners;
}

INLINE uint corners_next_to(uint corners)
{
    return (corners & 0x55) << 1 | (corners >> 1 & 0x55) | (corners & 0x33) << 2 |
           (corners >> 2 & 0x33) | (corners & 0x0F) << 4 | corners >> 4;
}

/* The gradient in x, y and z, and the value in w. */
INLINE float4 trilinear(const float value[8], float3 point)
{
    const float3 at = point + 0.5f;
    const float4 low = (float4)(value[0], value[2], value[4], value[6]);
    const float4 along_x = (float4)(value[1], value[3], value[5], value[7]) - low;
    const float4 on_x = low + at.x * along_x;
    const float2 along_y = on_x.odd - on_x.even, on_y = on_x.even + at.y * along_y;
    const float2 slope_x = along_x.even + at.y * (along_x.odd - along_x.even);
    return (float4)(blend(slope_x.x, slope_x.y, at.z), blend(along_y.x, along_y.y, at.z),
                    on_y.y - on_y.x, blend(on_y.x, on_y.y, at.z));
}

INLINE float3 into_cell(float3 point)
{
    const float3 edge = 0.499f;
    point = LESSER(point, edge);
    return GREATER(point, -edge);
}

/* The mean crossing of the edges that touch none of the corners `left_out`, and the mean slope. */
INLINE float3 mean_crossing(const float value[8], uint left_out, float3 *slope)
{
    float3 sum = 0, slopes = 0, edges = 0;
    float crossings = 0;
#pragma unroll
    for (int edge = 0; edge < 12; edge++) {
        const int axis = edge / 4, step = 1 << axis;
        const int from = (edge & 3 & (step - 1)) | (edge & 3 & ~(step - 1)) << 1, to = from + step;
        const float3 along = (float3)(axis == 0, axis == 1, axis == 2);
        if (left_out & (1u << from | 1u << to))
            continue;
        slopes += along * (value[to] - value[from]);
        edges += along;
        if ((value[from] < 0) != (value[to] < 0)) {
            sum += (float3)(from & 1, from >> 1 & 1, from >> 2) +
                   along * (value[from] / (value[from] - value[to]));
            crossings += 1;
        }
    }
    *slope = slopes / GREATER(edges, (float3)1);
    return sum / crossings - 0.5f;
}

INLINE float3 unit_or_up(float3 vector)
{
    const float squared = dot3(vector, vector);
    return squared > 1e-12f ? vector / sqrt(squared) : (float3)(0, 0, 1);
}

/* A point of the trilinear surface near the middle of the cell's part of it, and the normal. */
INLINE float3 surface_point(const float value[8], float3 *normal)
{
    float3 slope;
    float3 point = into_cell(mean_crossing(value, 0, &slope));
    for (int step = 0; step < 2; step++) {
        const float4 here = trilinear(value, point);
        point = into_cell(point - here.xyz * (here.w / (dot3(here.xyz, here.xyz) + 1e-12f)));
    }
    *normal = unit_or_up(trilinear(value, point).xyz);
    return point;
}

INLINE int plane_word(float3 point, float3 normal)
{
    const int3 bytes = convert_int3(normal * PLANE_NORMAL_ONE + 128.5f) - 128;
    const float offset = dot3(convert_float3(bytes), point) * (PLANE_OFFSET_ONE / PLANE_NORMAL_ONE);
    return (bytes.x & 255) | (bytes.y & 255) << 8 | (bytes.z & 255) << 16 |
           (((int)(offset + 64.5f) - 64) & 127) << 24;
}

INLINE ss_element element_of(int3 cell, float3 point, float3 normal, float radius, uint layer)
{
    point += convert_float3(cell);
    return (ss_element){point.x, point.y, point.z, radius, normal.x, normal.y, normal.z, layer};
}

OUT_OF_LINE void layer_corners(const layer_table *layers, uint layer, int3 cell, float value[8])
{
    const distance_field field = layer_field(layers, layer);
    PLAIN_LOOP
    for (int c = 0; c < 8; c++)
        value[c] = cells_of(voxel_at(&field, cell.x - 1 + (c & 1), cell.y - 1 + (c >> 1 & 1),
                                     cell.z - 1 + (c >> 2)));
}

INLINE uint first_layer(ulong layers)
{
    return LOWEST_BIT(layers);
}

/* For a cell near several layers, a bit for each in `near`. Where two show in it, the element is
 * that of the faster one alone, with a disc that just reaches the other. */
OUT_OF_LINE ss_element element_among_layers(const layer_table *layers, ulong near, int3 cell,
                                            const float value[8], float3 point, float3 normal)
{
    const uint solid = negative_corners(value), exposed = solid & corners_next_to(~solid & 255);
    uint chosen = first_layer(near), behind = NO_ELEMENT, owned = 0, taken = 0;
    float own[8];
    for (ulong left = near; left; left &= left - 1) {
        const uint layer = first_layer(left);
        layer_corners(layers, layer, cell, own);
        const uint corners = negative_corners(own) & solid & ~taken;
        taken |= corners;
        if (corners & exposed &&
            (!owned || layers->materials[layer].rank > layers->materials[chosen].rank)) {
            chosen = layer;
            owned = corners;
        }
        if (behind == NO_ELEMENT && trilinear(own, point - MATERIAL_DEPTH * normal).w < 0)
            behind = layer;
    }
    const uint foreign = taken & ~owned;
    if (!(foreign & exposed))
        return element_of(cell, point, normal, DISC_RADIUS, behind == NO_ELEMENT ? chosen : behind);

    float3 slope;
    point = into_cell(mean_crossing(value, foreign, &slope));
    normal = unit_or_up(slope);
    /* Level with the disc, the other layer's edge is rounded. */
    const float3 in_front = into_cell(point + 0.5f * normal);
    float radius = 0.9f;
    for (ulong left = near & ~(1UL << chosen); left; left &= left - 1) {
        layer_corners(layers, first_layer(left), cell, own);
        if (negative_corners(own) & foreign)
            radius = min(radius, trilinear(own, in_front).w);
    }
    return element_of(cell, point, normal, max(radius, 0.1f), chosen);
}

#endif
