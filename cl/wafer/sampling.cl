/* Kernels that read a distance field along its columns or at points. */
#include "wafer/distance.h"

/* The bits of NAN differ from one device to the next. */
#define QUIET_NAN 0x7FC00000u

/* z in cells where the surface crosses between voxels k - 1 and k. */
INLINE float crossing(const distance_field *field, int i, int j, int k)
{
    const int below = *voxel_address(field, i, j, k - 1), above = *voxel_address(field, i, j, k);
    return (float)k - 0.5f + (float)below / (float)(below - above);
}

INLINE bool in_empty_brick(const distance_field *field, int i, int j, int k)
{
    return brick_number(field, i >> 3, j >> 3, (k - field->extent.k0) >> 3) == VOXEL_BRICK_OUTSIDE;
}

/* See ss_add_heights(). */
KERNEL add_heights(SLICE_PARAMETERS, DISTANCE_PARAMETERS(field), float scale, uint first,
                   global float *top, global float *bottom)
{
    DISTANCE_FIELD(field);
    const int k_end = field.extent.k0 + field.extent.bricks_z * VOXEL_BRICK_EDGE;
    FOR_SLICE (column) {
        const int i = (int)(column % (uint)field.extent.nx),
                  j = (int)(column / (uint)field.extent.nx);
        int high = k_end - 1, low = field.extent.k0;
        while (high >= low && *voxel_address(&field, i, j, high) > 0)
            high -= in_empty_brick(&field, i, j, high) ? VOXEL_BRICK_EDGE : 1;
        while (low<high && * voxel_address(&field, i, j, low)> 0)
            low += in_empty_brick(&field, i, j, low) ? VOXEL_BRICK_EDGE : 1;
        if (first)
            top[column] = bottom[column] = as_float(QUIET_NAN);
        if (high < low)
            continue;
        const float upper = scale * crossing(&field, i, j, high + 1),
                    lower = scale * crossing(&field, i, j, low);
        top[column] = top[column] > upper ? top[column] : upper;
        bottom[column] = bottom[column] < lower ? bottom[column] : lower;
    }
}

/* An edge is a voxel on the other side of the surface from the one below it. With `edges` NULL
 * this counts each column's edges into `start`; after a scan of that, it lists their k. */
KERNEL find_edges(SLICE_PARAMETERS, DISTANCE_PARAMETERS(field), global uint *start,
                  global int *edges)
{
    DISTANCE_FIELD(field);
    FOR_SLICE (column) {
        const int i = (int)(column % (uint)field.extent.nx),
                  j = (int)(column / (uint)field.extent.nx);
        uint found = 0;
        bool inside = false;
        for (int z = 0; z <= field.extent.bricks_z; z++) {
            const size_t brick = brick_number(&field, i >> 3, j >> 3, z);
            if (brick == (inside ? VOXEL_BRICK_INSIDE : VOXEL_BRICK_OUTSIDE))
                continue;
            global const short *voxels =
                field.bricks + brick * VOXEL_BRICK_SIZE + ((j & 7) << 3 | (i & 7));
            for (int k = 0; k < VOXEL_BRICK_EDGE; k++) {
                if ((voxels[k << 6] < 0) == inside)
                    continue;
                if (edges)
                    edges[start[column] + found] = field.extent.k0 + z * VOXEL_BRICK_EDGE + k;
                found++;
                inside = !inside;
            }
        }
        if (!edges)
            start[column] = found;
    }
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
