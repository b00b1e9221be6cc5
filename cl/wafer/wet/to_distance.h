/* From sites back to distance. The share of sites that have gone is measured through the weight
 * (1 - r^2)^2, one cell in radius, and turned into the distance of a plane that would give it. */
#ifndef SS_CL_TO_DISTANCE_H
#define SS_CL_TO_DISTANCE_H

#include "wafer/distance.h"
#include "wafer/wet/bricks.h"

typedef struct sites {
    LATTICE lattice;
    global const uint *tree;
    global const planes *planes;
    float z_low, z_high; /* sites outside this belong to another body of silicon */
} sites;

/* A periodic lattice repeats over not quite the window, so a voxel may lie beyond a border. */
INLINE float3 voxel_in_lattice(LATTICE lattice, float3 position)
{
    float3 at = crystal_at(lattice, position);
    for (int border = 2; border < BORDER_COUNT && lattice->periodic; border++)
        if (beyond(lattice, border, at) > 0)
            at += convert_float3(AS_INT3(lattice->borders[border].step));
    return lattice_at(lattice, at);
}

/* The range of bricks that own the points of a box given in cells. */
INLINE void bricks_in_box(LATTICE lattice, float3 from, float3 to, int3 *low, int3 *high)
{
    float3 least = FLT_MAX, most = -FLT_MAX;
    PLAIN_LOOP
    for (int which = 0; which < 8; which++) {
        const float3 corner = (float3)(which & 1 ? to.x : from.x, which & 2 ? to.y : from.y,
                                       which & 4 ? to.z : from.z);
        const float3 at = lattice_at(lattice, crystal_at(lattice, corner));
        least = min(least, at);
        most = max(most, at);
    }
    *low = max(convert_int3(least - 0.01f), (int3)0) / CORE;
    *high = min(convert_int3(most + 0.01f) / CORE, AS_INT3(lattice->bricks) - 1);
}

/* TREE_UNTOUCHED or TREE_SPENT if all the bricks under a brick of voxels are; else TREE_FIRST. */
OUT_OF_LINE uint sites_under(const sites *sites, int3 corner)
{
    LATTICE lattice = sites->lattice;
    const float3 from = convert_float3(corner) + 0.5f, to = from + 7;
    PLAIN_LOOP
    for (int which = 0; which < 4 && lattice->periodic; which++) {
        const float3 at = crystal_at(
            lattice, (float3)(which & 1 ? to.x : from.x, which & 2 ? to.y : from.y, from.z));
        for (int border = 2; border < BORDER_COUNT; border++)
            if (beyond(lattice, border, at) > -0.01f)
                return TREE_FIRST;
    }
    int3 low, high;
    bricks_in_box(lattice, from, to, &low, &high);
    uint seen = 0;
    for (int z = low.z; z <= high.z; z++)
        for (int y = low.y; y <= high.y; y++)
            PLAIN_LOOP
    for (int x = low.x; x <= high.x; x++)
        seen |= 1u << min(tree_entry(lattice, sites->tree, (int3)(x, y, z)), TREE_FIRST);
    return seen == 1u << TREE_SPENT       ? TREE_SPENT
           : seen <= 1u << TREE_UNTOUCHED ? TREE_UNTOUCHED
                                          : TREE_FIRST;
}

/* The 4 x 4 sites from `first` on, as the low four bits of four rows. */
#define SQUARE 0x000F000F000F000FUL
INLINE ulong square(global const uint *plane, uint first)
{
    global const uint *words = plane + first / 32;
    const ulong low = (ulong)words[1] << 32 | words[0];
    const uint shift = first % 32;
    return (shift < ROW ? low >> shift : low >> shift | (ulong)words[2] << (64 - shift)) & SQUARE;
}

INLINE int16 square_lanes(ulong bits)
{
    const int8 bit = (int8)(1, 2, 4, 8, 1 << 16, 2 << 16, 4 << 16, 8 << 16);
    return (int16)((int)bits & bit, (int)(bits >> 32) & bit) != 0;
}

INLINE float sum_lanes(float16 values)
{
    const float8 eight = values.lo + values.hi;
    const float4 four = eight.lo + eight.hi;
    return (four.x + four.y) + (four.z + four.w);
}

/* Inverts 1/2 + 35/32 (d - d^3 + 3 d^5 / 5 - d^7 / 7) by Newton's method. */
INLINE float distance_for_share(float share)
{
    const float target = (share - 0.5f) * (32.0f / 35);
    float d = target;
#pragma unroll
    for (int round = 0; round < 5; round++) {
        const float d2 = d * d, slope = (1 - d2) * (1 - d2) * (1 - d2);
        d -= (d * (1 + d2 * (-1 + d2 * (0.6f - d2 * (1.0f / 7)))) - target) / slope;
    }
    return d;
}

/* A point as seen from one sublattice, and the first of the 4 x 4 x 4 sites round it. */
INLINE float3 from_sublattice(float3 at, int sublattice)
{
    return at - (float)sublattice * (float3)(0.25f, -0.25f, 0.5f);
}

INLINE int3 first_near(float3 own)
{
    return clamp(convert_int3(own) - 1, (int3)0, CORE);
}

INLINE uint site_number(int3 cell, int sublattice)
{
    return (uint)(cell.x + cell.y * ROW + cell.z * LAYER + sublattice * SUBLATTICE);
}

/* `at` is the voxel's centre in the brick's lattice coordinates, and `z` its height. */
INLINE int weigh_sites(const sites *sites, global const planes *planes, float3 at, float z)
{
    const float16 step_i = (float16)(0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3);
    const float16 step_j = (float16)(0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3);
    const float3 face =
        convert_float3(AS_INT3(sites->lattice->face)) * (2 * sites->lattice->z_step);
    float16 gone_weight = 0, silicon_weight = 0;
    for (int sublattice = 0; sublattice < 2; sublattice++) {
        const float3 own = from_sublattice(at, sublattice);
        const int3 first = first_near(own);
        const float16 di = step_i + ((float)first.x - own.x),
                      dj = step_j + ((float)first.y - own.y);
        for (int k = 0; k < 4; k++) {
            const uint site = site_number(first, sublattice) + (uint)k * LAYER;
            const ulong present = square(planes->present, site);
            const float dk = (float)(first.z + k) - own.z;
            const float16 dy = di - dj, dz = di + dj + dk;
            const float16 height = z + (face.x * dk + face.y * dy + face.z * dz);
            const float16 inside = 1 - 0.25f * (dk * dk + dy * dy + dz * dz);
            const int16 counts = (inside > 0) & (height > sites->z_low) & (height < sites->z_high);
            const float16 weight = counts ? inside * inside : 0;
            gone_weight += square_lanes(~present) ? weight : 0;
            silicon_weight += square_lanes(present & square(planes->silicon, site)) ? weight : 0;
        }
    }
    const float gone = sum_lanes(gone_weight), silicon = sum_lanes(silicon_weight);
    if (silicon == 0 || gone == 0)
        return silicon == 0 ? DISTANCE_BAND : -DISTANCE_BAND;
    return voxel_of(distance_for_share(gone / (gone + silicon)));
}

/* The voxel that the sites alone would give. Inert sites have no say. */
INLINE int voxel_from_sites(const sites *sites, int3 voxel)
{
    const float3 centre = convert_float3(voxel) + 0.5f;
    const float3 at = voxel_in_lattice(sites->lattice, centre);
    const int3 owner = convert_int3(at) / CORE;
    const uint entry = tree_entry(sites->lattice, sites->tree, owner);
    if (entry < TREE_FIRST)
        return entry == TREE_SPENT ? DISTANCE_BAND : -DISTANCE_BAND;

    global const planes *planes = sites->planes + (entry - TREE_FIRST);
    const float3 within = at - convert_float3(owner * CORE - HALO);
    ulong any_present = 0, all_present = SQUARE;
#pragma unroll
    for (int sublattice = 0; sublattice < 2; sublattice++) {
        const uint first = site_number(first_near(from_sublattice(within, sublattice)), sublattice);
#pragma unroll
        for (uint k = 0; k < 4; k++) {
            any_present |= square(planes->present, first + k * LAYER);
            all_present &= square(planes->present, first + k * LAYER);
        }
    }
    if (!any_present || all_present == SQUARE)
        return any_present ? -DISTANCE_BAND : DISTANCE_BAND;
    return weigh_sites(sites, planes, within, centre.z);
}

#endif
