/* Kernels that read a distance field along its columns or at points. */
#ifndef SS_CL_WAFER_SAMPLING_H
#define SS_CL_WAFER_SAMPLING_H

#include "wafer/distance.h"

/* The bits of NAN differ from one device to the next. */
#define QUIET_NAN 0x7FC00000u

/* An item is a row: the columns that lie side by side along x in one brick, up to 8 of them. */
typedef struct row {
    int x, j;
    uint first_column, count;
} row;

INLINE row row_of(const ss_extent *extent, uint item)
{
    const int j = (int)(item / (uint)extent->bricks_x), x = (int)item - j * extent->bricks_x;
    return (row){x, j, (uint)j * (uint)extent->nx + 8 * (uint)x, (uint)min(extent->nx - 8 * x, 8)};
}

INLINE uint brick_of(const distance_field *field, row at, int z)
{
    return brick_number(field, at.x, at.j >> 3, z);
}

/* -1 for each voxel that is inside, in layer `k` of a brick. */
INLINE short8 inside_in(const distance_field *field, row at, size_t brick, int k)
{
    return *(global const short8 *)(field->bricks + brick * VOXEL_BRICK_SIZE +
                                    (k << 6 | (at.j & 7) << 3)) >>
           15;
}

INLINE bool any_of(short8 flags)
{
    return (as_ulong2(flags).x | as_ulong2(flags).y) != 0;
}

/* The k of each column's first voxel inside, from the top (`way` -1) or the bottom; INT_MIN if it
 * has none. */
ITEM_BODY void find_first_inside(const distance_field *field, row at, int way, int *found)
{
    const int layers = field->extent.bricks_z;
    int8 first = INT_MIN;
    short8 missing = -1;
    for (int z = way < 0 ? layers - 1 : 0; (uint)z < (uint)layers && any_of(missing); z += way) {
        const uint brick = brick_of(field, at, z);
        PLAIN_LOOP
        for (int k = way < 0 ? 7 : 0; brick != VOXEL_BRICK_OUTSIDE && (uint)k < 8; k += way) {
            const short8 met = inside_in(field, at, brick, k) & missing;
            first = convert_int8(met) ? field->extent.k0 + z * VOXEL_BRICK_EDGE + k : first;
            missing ^= met;
        }
    }
    vstore8(first, 0, found);
}

/* z in cells where the surface crosses between voxels k - 1 and k. */
INLINE float crossing(const distance_field *field, int i, int j, int k)
{
    const int below = *voxel_address(field, i, j, k - 1), above = *voxel_address(field, i, j, k);
    return (float)k - 0.5f + (float)below / (float)(below - above);
}

/* See ss_add_heights(). */
KERNEL add_heights(SLICE_PARAMETERS, DISTANCE_PARAMETERS(field), float scale, uint first,
                   global float *top, global float *bottom)
{
    DISTANCE_FIELD(field);
    FOR_SLICE (item) {
        const row at = row_of(&field.extent, item);
        int high[8], low[8];
        find_first_inside(&field, at, -1, high);
        find_first_inside(&field, at, 1, low);
        PLAIN_LOOP
        for (uint n = 0; n < at.count; n++) {
            const uint column = at.first_column + n;
            if (first)
                top[column] = bottom[column] = as_float(QUIET_NAN);
            if (high[n] == INT_MIN)
                continue;
            const int i = 8 * at.x + (int)n;
            const float upper = scale * crossing(&field, i, at.j, high[n] + 1),
                        lower = scale * crossing(&field, i, at.j, low[n]);
            top[column] = top[column] > upper ? top[column] : upper;
            bottom[column] = bottom[column] < lower ? bottom[column] : lower;
        }
    }
}

ITEM_BODY void find_edges_of(const distance_field *field, row at, global uint *start,
                             global int *edges)
{
    uint found[8] = {0};
    short8 inside = 0;
    uint unchanged = VOXEL_BRICK_OUTSIDE; /* the brick that would hold no edge, if there is one */
    for (int z = 0; z <= field->extent.bricks_z; z++) {
        const uint brick = brick_of(field, at, z);
        if (brick == unchanged)
            continue;
        PLAIN_LOOP
        for (int k = 0; k < VOXEL_BRICK_EDGE; k++) {
            const short8 changed = inside_in(field, at, brick, k) ^ inside;
            if (!any_of(changed))
                continue;
            inside ^= changed;
            short is_edge[8];
            vstore8(changed, 0, is_edge);
            PLAIN_LOOP
            for (uint n = 0; n < at.count; n++) {
                if (edges && is_edge[n])
                    edges[start[at.first_column + n] + found[n]] =
                        field->extent.k0 + z * VOXEL_BRICK_EDGE + k;
                found[n] += is_edge[n] & 1;
            }
        }
        unchanged = !any_of(inside)    ? VOXEL_BRICK_OUTSIDE
                    : !any_of(~inside) ? VOXEL_BRICK_INSIDE
                                       : UINT_MAX;
    }
    PLAIN_LOOP
    for (uint n = 0; n < at.count && !edges; n++)
        start[at.first_column + n] = found[n];
}

/* An edge is a voxel on the other side of the surface from the one below it. With `edges` NULL
 * this counts each column's edges into `start`; after a scan of that, it lists their k. */
KERNEL find_edges(SLICE_PARAMETERS, DISTANCE_PARAMETERS(field), global uint *start,
                  global int *edges)
{
    DISTANCE_FIELD(field);
    FOR_SLICE (item)
        find_edges_of(&field, row_of(&field.extent, item), start, edges);
}

/* Gives `layer` to the points (x, y, z in cells) that lie in the field and have no layer yet. */
KERNEL probe(SLICE_PARAMETERS, DISTANCE_PARAMETERS(field), global const float *points, int layer,
             global int *layers)
{
    DISTANCE_FIELD(field);
    FOR_SLICE (point) {
        const float3 at = vload3(point, points);
        if (layers[point] < 0 && contains(&field, at.x, at.y, at.z))
            layers[point] = layer;
    }
}

#endif
