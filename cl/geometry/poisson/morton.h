/* Places of cells and bricks, and the search for a bin. */
#ifndef SS_CL_POISSON_MORTON_H
#define SS_CL_POISSON_MORTON_H

#include "core/shares.h"
#include "geometry/poisson/layout.h"
#include "parallel/keys.h"

/* Of the low ten bits of each coordinate, with x lowest. */
INLINE uint key_of_place(int3 place)
{
    return morton_key(as_uint3(place) & 0x3FFu);
}

INLINE int3 place_of_key(uint key)
{
    uint3 bits = (uint3)(key, key >> 1, key >> 2) & 0x09249249u;
    bits = (bits | bits >> 2) & 0x030C30C3u;
    bits = (bits | bits >> 4) & 0x0300F00Fu;
    bits = (bits | bits >> 8) & 0x030000FFu;
    return as_int3((bits | bits >> 16) & 0x3FFu);
}

INLINE int3 link_step(uint link)
{
    return (int3)(link % 3, link / 3 % 3, link / 9) - 1;
}

INLINE bool is_in_cube(int3 place, int side)
{
    return (uint)(place.x | place.y | place.z) < (uint)side;
}

INLINE float3 centre_of(global const poisson_patch *patch)
{
    return (float3)(patch->centre[0], patch->centre[1], patch->centre[2]);
}

INLINE float3 normal_of(global const poisson_patch *patch)
{
    return (float3)(patch->normal[0], patch->normal[1], patch->normal[2]);
}

INLINE int3 cell_of(global const poisson_patch *patch, uint depth)
{
    return convert_int3(centre_of(patch) * (float)(1 << depth));
}

/* The built-in dot product may be contracted, and differs between devices. */
INLINE float inner(float3 a, float3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

INLINE uint find_bin(global const poisson_bin *bins, uint bin_count, uint key)
{
    uint low = 0;
#pragma nounroll
    for (uint length = bin_count; length > 1; length -= length / 2)
        low += bins[low + length / 2].key <= key ? length / 2 : 0;
    return bins[low].key == key ? low : POISSON_NONE;
}

INLINE ulong filled_cells(global const poisson_bin *bin)
{
    return (ulong)bin->filled[1] << 32 | bin->filled[0];
}

/* For each axis, the cells of a brick whose coordinate is at least 0, 1, 2, 3 and 4. */
constant ulong CELLS_FROM[3][5] = {
    {~0ul, 0xFFAAFFAAFFAAFFAAul, 0xFF00FF00FF00FF00ul, 0xAA00AA00AA00AA00ul, 0},
    {~0ul, 0xFFFFCCCCFFFFCCCCul, 0xFFFF0000FFFF0000ul, 0xCCCC0000CCCC0000ul, 0},
    {~0ul, 0xFFFFFFFFF0F0F0F0ul, 0xFFFFFFFF00000000ul, 0xF0F0F0F000000000ul, 0},
};

/* The cells with a coordinate from `low` to `high`, which may lie outside the brick. */
INLINE ulong cells_between(uint axis, int low, int high)
{
    return CELLS_FROM[axis][clamp(low, 0, 4)] & ~CELLS_FROM[axis][clamp(high + 1, 0, 4)];
}

INLINE ulong cells_within(int3 low, int3 high)
{
    return cells_between(0, low.x, high.x) & cells_between(1, low.y, high.y) &
           cells_between(2, low.z, high.z);
}

/* The patch in the lowest of `cells`, which the bin must have. */
INLINE uint first_patch_in(global const poisson_bin *bin, ulong cells)
{
    return bin->first + (uint)popcount(filled_cells(bin) & ~cells & (cells - 1));
}

#endif
