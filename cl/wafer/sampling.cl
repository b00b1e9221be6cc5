/* Kernels that read a distance field along its columns or at points. */
#include "wafer/distance.h"

/* z in cells where the surface crosses between voxel k - 1, of value `below`, and voxel k. */
INLINE float crossing(int k, int below, int above)
{
    return (float)k - 0.5f + (float)below / (float)(below - above);
}

INLINE bool in_empty_brick(const distance_field *field, int i, int j, int k)
{
    return brick_number(field, i >> 3, j >> 3, (k - field->extent.k0) >> 3) == VOXEL_BRICK_OUTSIDE;
}

/* The highest and the lowest point of the solid over each column, scaled by `cell`; else NaN. */
KERNEL find_heights(uint count, DISTANCE_PARAMETERS(field), float cell, global float *top,
                    global float *bottom)
{
    DISTANCE_FIELD(field);
    const int k_end = field.extent.k0 + field.extent.bricks_z * VOXEL_BRICK_EDGE;
    FOR_ITEMS (column, count) {
        const int i = (int)(column % (uint)field.extent.nx), j = (int)(column / (uint)field.extent.nx);
        int high = k_end - 1, low = field.extent.k0;
        while (high >= low && *voxel_address(&field, i, j, high) > 0)
            high -= in_empty_brick(&field, i, j, high) ? VOXEL_BRICK_EDGE : 1;
        while (low < high && *voxel_address(&field, i, j, low) > 0)
            low += in_empty_brick(&field, i, j, low) ? VOXEL_BRICK_EDGE : 1;
        top[column] = bottom[column] = NAN;
        if (high >= low) {
            top[column] = cell * crossing(high + 1, *voxel_address(&field, i, j, high),
                                          *voxel_address(&field, i, j, high + 1));
            bottom[column] = cell * crossing(low, *voxel_address(&field, i, j, low - 1),
                                             *voxel_address(&field, i, j, low));
        }
    }
}

/* An edge is a voxel on the other side of the surface from the one below it. With `edges` NULL
 * this counts each column's edges into `start`; after a scan of that, it lists their k. */
KERNEL find_edges(uint count, DISTANCE_PARAMETERS(field), global uint *start, global int *edges)
{
    DISTANCE_FIELD(field);
    FOR_ITEMS (column, count) {
        const int i = (int)(column % (uint)field.extent.nx), j = (int)(column / (uint)field.extent.nx);
        uint found = 0;
        bool inside = false;
        for (int z = 0; z <= field.extent.bricks_z; z++) {
            const size_t brick = brick_number(&field, i >> 3, j >> 3, z);
            if (brick == (inside ? VOXEL_BRICK_INSIDE : VOXEL_BRICK_OUTSIDE))
                continue;
            global const short *voxels = field.bricks + brick * VOXEL_BRICK_SIZE + ((j & 7) << 3 | (i & 7));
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
KERNEL probe(uint count, DISTANCE_PARAMETERS(field), global const float *points, int layer,
             global int *layers)
{
    DISTANCE_FIELD(field);
    FOR_ITEMS (point, count) {
        const float3 at = vload3(point, points);
        if (layers[point] < 0 && contains(&field, at.x, at.y, at.z))
            layers[point] = layer;
    }
}
