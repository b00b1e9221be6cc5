/* Marching cubes over one block of samples, which a work-group holds in local memory.
 *
 * Where a block does not change along an axis, its eight cubes along that axis count as one. A
 * flat block thus gives two triangles, and a block on a straight edge a few strips. The host splits
 * their long sides where they meet finer blocks. */
#ifndef SS_CL_ISOSURFACE_H
#define SS_CL_ISOSURFACE_H

#include "core/shares.h"
#include "geometry/isosurface_layout.h"

/* Samples are negative inside, never 0, and less than 32768 in size. This value marks a layer of
 * padding: the surface crosses to it right at the sample within, which caps the solid there. */
#define ISO_BEYOND 32768
/* Vertices keep this far from the ends of their edge, so that no triangle is without area. */
#define ISO_EDGE_MARGIN (ISO_WHOLE_EDGE / 512)
#define ISO_BLOCK_ROWS (ISO_BLOCK_CUBES * ISO_BLOCK_CUBES)

typedef struct iso_block {
    int samples[ISO_BLOCK_SAMPLES];
    uint row_triangles[ISO_BLOCK_ROWS];
    uint changes; /* a bit for each axis along which the samples differ */
} iso_block;

INLINE uint sample_step(uint axis)
{
    return axis == 0 ? 1 : axis == 1 ? ISO_BLOCK_EDGE : ISO_BLOCK_EDGE * ISO_BLOCK_EDGE;
}

/* In samples. */
INLINE uint cube_length(local const iso_block *block, uint axis)
{
    return block->changes >> axis & 1 ? 1 : ISO_BLOCK_CUBES;
}

INLINE uint corner_offset(local const iso_block *block, uint corner)
{
    uint offset = 0;
#pragma unroll
    for (uint axis = 0; axis < 3; axis++)
        offset += (corner >> axis & 1) * cube_length(block, axis) * sample_step(axis);
    return offset;
}

ITEM_BODY uint row_changes(local const int *samples, uint row)
{
    local const int *here = samples + row * ISO_BLOCK_EDGE;
    local const int *at_y0 = here - row % ISO_BLOCK_EDGE * ISO_BLOCK_EDGE;
    local const int *at_z0 = samples + row % ISO_BLOCK_EDGE * ISO_BLOCK_EDGE;
    int along_x = 0, along_y = 0, along_z = 0;
#pragma unroll
    for (uint x = 0; x < ISO_BLOCK_EDGE; x++) {
        along_x |= here[x] ^ here[0];
        along_y |= here[x] ^ at_y0[x];
        along_z |= here[x] ^ at_z0[x];
    }
    return (along_x != 0) | (along_y != 0) << 1 | (along_z != 0) << 2;
}

INLINE uint corner_word(local const iso_block *block, uint cube, uint cube_edge)
{
    const uint axis = cube_edge & 3;
    const uint low = cube + corner_offset(block, cube_edge >> 2), high = low + sample_step(axis);
    const uint from = abs(block->samples[low]), to = abs(block->samples[high]);
    if (from == ISO_BEYOND || to == ISO_BEYOND)
        return ISO_SITE(to == ISO_BEYOND ? low : high, ISO_ON_SAMPLE);
    const uint along = (from * ISO_WHOLE_EDGE + (from + to) / 2) / (from + to);
    return clamp(along, (uint)ISO_EDGE_MARGIN, (uint)(ISO_WHOLE_EDGE - ISO_EDGE_MARGIN)) << 16 |
           ISO_SITE(low, axis);
}

/* Gives the number of triangles in a row of cubes along x, and writes them unless `corners` is 0.
 */
ITEM_BODY uint march_row(local const iso_block *block, uint row, global const uchar *cases,
                         global uint *corners)
{
    const uint y = row % ISO_BLOCK_CUBES, z = row / ISO_BLOCK_CUBES;
    if ((y && cube_length(block, 1) > 1) || (z && cube_length(block, 2) > 1))
        return 0;
    uint triangles = 0;
    for (uint x = 0; x < ISO_BLOCK_CUBES; x += cube_length(block, 0)) {
        const uint cube = x + y * sample_step(1) + z * sample_step(2);
        uint inside = 0;
#pragma unroll
        for (uint corner = 0; corner < 8; corner++)
            inside |= (uint)(block->samples[cube + corner_offset(block, corner)] < 0) << corner;
        global const uchar *found = cases + inside * ISO_CASE_BYTES;
#pragma nounroll
        for (uint at = 0; corners && at < 3u * found[0]; at++)
            corners[3 * triangles + at] = corner_word(block, cube, found[1 + at]);
        triangles += found[0];
    }
    return triangles;
}

/* For passing to an ITEM_BODY. PoCL gives each group its own block only where the kernel itself
 * names it, so the optimiser must not move the address into the function. */
INLINE local const iso_block *hidden_block(local const iso_block *block)
{
#ifdef POCL_DEVICE_ADDRESS_BITS
    local const iso_block *volatile hidden = block;
    return hidden;
#else
    return block;
#endif
}

/* All lanes call this once they have stored their samples. It fills the rest of the block. */
INLINE void iso_count_rows(local iso_block *block, global const uchar *cases)
{
    if (LANE == 0)
        block->changes = 0;
    SYNC();
#pragma nounroll
    FOR_LANES (row, ISO_BLOCK_EDGE * ISO_BLOCK_EDGE)
        GROUP_OR(&block->changes, row_changes(hidden_block(block)->samples, row));
    SYNC();
    FOR_LANES (row, ISO_BLOCK_ROWS)
        block->row_triangles[row] = march_row(hidden_block(block), row, cases, 0);
    SYNC();
}

INLINE uint iso_triangles_before(local const iso_block *block, uint row)
{
    uint triangles = 0;
#pragma nounroll
    for (uint before = 0; before < row; before++)
        triangles += block->row_triangles[before];
    return triangles;
}

INLINE void iso_write_rows(local const iso_block *block, global const uchar *cases,
                           global uint *corners)
{
    FOR_LANES (row, ISO_BLOCK_ROWS)
        if (block->row_triangles[row])
            march_row(hidden_block(block), row, cases,
                      corners + 3 * iso_triangles_before(block, row));
}

#endif
