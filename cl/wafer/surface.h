/* The iso-surface of a distance field, capped at the window's sides. */
#ifndef SS_CL_WAFER_SURFACE_H
#define SS_CL_WAFER_SURFACE_H

#include "geometry/isosurface.h"
#include "wafer/distance.h"
#include "wafer/surface_layout.h"

/* The voxel at the block's first sample, with z counted from k0. */
INLINE int3 first_voxel(const ss_extent *extent, uint block)
{
    const uint across = SURFACE_BLOCKS(extent->nx), along = SURFACE_BLOCKS(extent->ny);
    const uint row = block / across;
    return (int3)(block % across, row % along, row / along) * ISO_BLOCK_CUBES - SURFACE_FIRST_VOXEL;
}

/* Whether the samples from `first` on include one on a side of the window, or beyond. */
INLINE bool reaches_side(int first, int n)
{
    return first < 0 || first + ISO_BLOCK_CUBES >= n;
}

/* The bricks that a block reads along x or y: its own two, and the far side's if that wraps. */
INLINE int brick_read(int which, int first, int n, int periodic)
{
    const int last = first + ISO_BLOCK_CUBES;
    const int voxel = which == 0 ? first : which == 1 ? last : first < 0 ? -1 : n;
    return (which < 2 ? clamp(voxel, 0, n - 1) : into_window(voxel, n, periodic)) >> 3;
}

INLINE bool may_hold_surface(const distance_field *field, int3 first)
{
    const ss_extent *extent = &field->extent;
    const bool side_x = reaches_side(first.x, extent->nx);
    const bool side_y = reaches_side(first.y, extent->ny);
    bool outside = side_x || side_y, inside = false;
    for (int y = 0; y < 2 + side_y; y++)
        for (int x = 0; x < 2 + side_x; x++)
            for (int z = 0; z < 2; z++) {
                const uint brick = brick_number(
                    field, brick_read(x, first.x, extent->nx, extent->periodic),
                    brick_read(y, first.y, extent->ny, extent->periodic), (first.z >> 3) + z);
                outside |= brick != VOXEL_BRICK_INSIDE;
                inside |= brick != VOXEL_BRICK_OUTSIDE;
            }
    return outside && inside;
}

KERNEL flag_blocks(SLICE_PARAMETERS, DISTANCE_PARAMETERS(field), global uint *flags)
{
    DISTANCE_FIELD(field);
    FOR_SLICE (block)
        flags[block] = may_hold_surface(&field, first_voxel(&field.extent, block));
}

/* A sample on a side of a periodic window is the mean of the voxels that meet there. */
ITEM_BODY int sample_at(const distance_field *field, int i, int j, int k)
{
    const int nx = field->extent.nx, ny = field->extent.ny;
    if (i < -1 || i > nx || j < -1 || j > ny)
        return ISO_BEYOND;
    const int within_i = clamp(i, 0, nx - 1), within_j = clamp(j, 0, ny - 1);
    const int within = *voxel_address(field, within_i, within_j, k);
    if (i == within_i && j == within_j)
        return within;
    const int sum = within + voxel_at(field, i, within_j, k) + voxel_at(field, within_i, j, k) +
                    voxel_at(field, i, j, k);
    return sum < 0 ? min(sum / 4, -1) : max(sum / 4, 1);
}

/* On a mirror, a sample is the voxel beside it. */
INLINE void load_mirrored_row(const distance_field *field, int3 first, local int *samples)
{
    const int nx = field->extent.nx, ny = field->extent.ny, j = clamp(first.y, 0, ny - 1);
    const int low_i = clamp(first.x, 0, nx - 1) & ~7,
              high_i = clamp(first.x + ISO_BLOCK_CUBES, 0, nx - 1) & ~7;
    global const short *low = voxel_address(field, low_i, j, first.z);
    global const short *high = voxel_address(field, high_i, j, first.z);
    const int last = first.y < -1 || first.y > ny ? -2 : nx;
    PLAIN_LOOP
    for (int x = 0; x < ISO_BLOCK_EDGE; x++) {
        const int i = first.x + x, within = clamp(i, 0, nx - 1);
        const int voxel = (within < high_i ? low : high)[within & 7];
        samples[x] = i < -1 || i > last ? ISO_BEYOND : voxel;
    }
}

GROUP_BODY void load_block(const distance_field *field, uint number, local iso_block *block)
{
    const ss_extent *extent = &field->extent;
    const int3 first = first_voxel(extent, number);
    FOR_LANES (row, ISO_BLOCK_EDGE * ISO_BLOCK_EDGE) {
        const int j = first.y + (int)(row % ISO_BLOCK_EDGE);
        const int k = first.z + (int)(row / ISO_BLOCK_EDGE) + extent->k0;
        local int *samples = block->samples + row * ISO_BLOCK_EDGE;
        const bool at_side = reaches_side(first.x, extent->nx) || (uint)j >= (uint)extent->ny;
        if (at_side && extent->periodic) {
            PLAIN_LOOP
            for (int x = 0; x < ISO_BLOCK_EDGE; x++)
                samples[x] = sample_at(field, first.x + x, j, k);
        } else if (at_side) {
            load_mirrored_row(field, (int3)(first.x, j, k), samples);
        } else {
            global const short *low = voxel_address(field, first.x, j, k);
            global const short *high = voxel_address(field, first.x + SURFACE_FIRST_VOXEL, j, k);
#pragma unroll
            for (int x = 0; x < ISO_BLOCK_EDGE; x++)
                samples[x] = x < SURFACE_FIRST_VOXEL ? low[x] : high[x - SURFACE_FIRST_VOXEL];
        }
    }
}

KERNEL count_triangles(SLICE_PARAMETERS, DISTANCE_PARAMETERS(field), global const uint *blocks,
                       global const uchar *cases, global uint *triangles)
{
    DISTANCE_FIELD(field);
    local iso_block block;
    FOR_GROUP_SLICE (at) {
        load_block(&field, blocks[at], &block);
        iso_count_rows(&block, cases);
        if (LANE == 0)
            triangles[at] = iso_triangles_before(&block, ISO_BLOCK_ROWS);
        SYNC();
    }
}

KERNEL write_triangles(SLICE_PARAMETERS, DISTANCE_PARAMETERS(field), global const uint *blocks,
                       global const uchar *cases, global const uint *first_triangles,
                       global uint *corners)
{
    DISTANCE_FIELD(field);
    local iso_block block;
    FOR_GROUP_SLICE (at) {
        load_block(&field, blocks[at], &block);
        iso_count_rows(&block, cases);
        iso_write_rows(&block, cases, corners + 3 * (size_t)first_triangles[at]);
        SYNC();
    }
}

#endif
