/* From sites back to distance. The share of sites that have gone is measured through the weight
 * (1 - r^2)^2, one cell in radius, and turned into the distance of a plane that would give it. */
#ifndef SS_CL_TO_DISTANCE_H
#define SS_CL_TO_DISTANCE_H

#include "wafer/distance.h"
#include "wafer/wet/bricks.h"
#include "wafer/wet/wide_lattice.h"

typedef struct remains {
    LATTICE lattice;
    global const uint *tree;
    global const planes *planes;
    float z_low, z_high; /* sites outside this belong to another body of silicon */
} remains;

/* As lattice_at() of crystal_at(). A periodic lattice repeats over not quite the window, so a voxel
 * may lie beyond a border. */
INLINE points voxels_in_lattice(LATTICE lattice, points centre)
{
    const wide_float x = centre.x - lattice->centre_x, y = centre.y - lattice->centre_y,
                     z = (centre.z - lattice->z_origin) * lattice->z_step;
#define ALONG(axis)                                                                                \
    (16 * (x * lattice->x_axis[axis] + y * lattice->y_axis[axis] + z * (float)lattice->face[axis]))
    points at = {ALONG(0), ALONG(1), ALONG(2)};
    PLAIN_LOOP
    for (int border = 2; border < BORDER_COUNT && lattice->periodic; border++) {
        constant ss_border *rule = &lattice->borders[border];
        const wide_int is_beyond = each_beyond(rule, &at) > 0;
        at = (points){is_beyond ? at.x + (float)rule->step[0] : at.x,
                      is_beyond ? at.y + (float)rule->step[1] : at.y,
                      is_beyond ? at.z + (float)rule->step[2] : at.z};
    }
    return (points){(at.z - at.x + at.y) * 0.25f - (float)lattice->first_site[0],
                    (at.z - at.x - at.y) * 0.25f - (float)lattice->first_site[1],
                    2 * at.x * 0.25f - (float)lattice->first_site[2]};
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
OUT_OF_LINE uint sites_under(const remains *left, int3 corner)
{
    LATTICE lattice = left->lattice;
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
        seen |= 1u << min(tree_entry(lattice, left->tree, (int3)(x, y, z)), TREE_FIRST);
    return seen == 1u << TREE_SPENT       ? TREE_SPENT
           : seen <= 1u << TREE_UNTOUCHED ? TREE_UNTOUCHED
                                          : TREE_FIRST;
}

/* The 4 x 4 sites from `first` on, as the low four bits of four rows. */
#define SQUARE 0x000F000F000F000FUL
INLINE ulong square(global const uint *plane, uint first)
{
    return ROWS(four_rows, plane, first / ROW) >> first % ROW & SQUARE;
}

/* The weights of those of a square's sites that are set. */
INLINE float16 weights_of(ulong bits, float16 weights)
{
    const int8 to_sign = (int8)(31, 30, 29, 28, 15, 14, 13, 12);
    const int16 is_set =
        (int16)((int8)(int)bits << to_sign, (int8)(int)(bits >> 32) << to_sign) >> 31;
    return as_float16(as_int16(weights) & is_set);
}

INLINE float sum_lanes(float16 values)
{
    const float8 eight = values.lo + values.hi;
    const float4 four = eight.lo + eight.hi;
    return (four.x + four.y) + (four.z + four.w);
}

/* Inverts 1/2 + 35/32 (d - d^3 + 3 d^5 / 5 - d^7 / 7) by Newton's method. */
INLINE wide_float distance_for_share(wide_float share)
{
    const wide_float target = (share - 0.5f) * (32.0f / 35);
    wide_float d = target;
    PLAIN_LOOP
    for (int round = 0; round < 5; round++) {
        const wide_float d2 = d * d, slope = (1 - d2) * (1 - d2) * (1 - d2);
        d -= (d * (1 + d2 * (-1 + d2 * (0.6f - d2 * (1.0f / 7)))) - target) / slope;
    }
    return d;
}

/* Where the second sublattice lies from the first. */
#define SECOND_I 0.25f
#define SECOND_J (-0.25f)
#define SECOND_K 0.5f

/* The first of the 4 x 4 x 4 sites of a sublattice round each point. */
INLINE wide_int first_near(points at, int sublattice)
{
#define FIRST_ALONG(own, core) min(max(TO_WIDE_INT(own) - 1, (wide_int)0), (wide_int)(core))
    const float second = (float)sublattice;
    return FIRST_ALONG(at.x - second * SECOND_I, CORE_I) +
           FIRST_ALONG(at.y - second * SECOND_J, CORE_J) * ROW +
           FIRST_ALONG(at.z - second * SECOND_K, CORE_K) * LAYER + sublattice * SUBLATTICE;
}

/* The weights of the sites that have gone, and of those of silicon. `at` is the voxel's centre in
 * the brick's lattice coordinates, and `z` its height. */
INLINE float2 weigh_sites(const remains *left, global const planes *planes, uint2 firsts, float3 at,
                          float z)
{
    const float16 step_i = (float16)(0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3);
    const float16 step_j = (float16)(0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3);
    const bool near_other_body = z < left->z_low + 2 || z > left->z_high - 2;
    float16 gone_weight = 0, silicon_weight = 0;
    PLAIN_LOOP
    for (int sublattice = 0; sublattice < 2; sublattice++) {
        const float second = (float)sublattice;
        const uint first = sublattice ? firsts.y : firsts.x, row = first / ROW;
        const float16 di = step_i + ((float)(int)(first % ROW) - (at.x - second * SECOND_I)),
                      dj = step_j + ((float)(int)(row % PADDED_J) - (at.y - second * SECOND_J));
        PLAIN_LOOP
        for (uint k = 0; k < 4; k++) {
            const uint site = first + k * LAYER;
            const ulong present = square(planes->present, site);
            const float dk =
                (float)(int)(row / PADDED_J % PADDED_K + k) - (at.z - second * SECOND_K);
            const float16 dy = di - dj, dz = di + dj + dk;
            float16 inside = 1 - 0.25f * (dk * dk + dy * dy + dz * dz);
            inside = GREATER(inside, 0);
            if (near_other_body) {
                const float3 face =
                    convert_float3(AS_INT3(left->lattice->face)) * (2 * left->lattice->z_step);
                const float16 height = z + (face.x * dk + face.y * dy + face.z * dz);
                inside = ((height > left->z_low) & (height < left->z_high)) ? inside : 0;
            }
            gone_weight += weights_of(~present, inside * inside);
            silicon_weight += weights_of(present & square(planes->silicon, site), inside * inside);
        }
    }
    return (float2)(sum_lanes(gone_weight), sum_lanes(silicon_weight));
}

#define ALL_GONE ((float2)(1, 0))
#define NONE_GONE ((float2)(0, 1))

/* ALL_GONE or NONE_GONE if that is so of the sites round a voxel; else 0. */
INLINE float2 weigh_quickly(global const planes *planes, uint2 firsts)
{
    ulong any_present = 0, all_present = SQUARE;
#pragma unroll
    for (int sublattice = 0; sublattice < 2; sublattice++) {
        const uint first = sublattice ? firsts.y : firsts.x;
        ulong any = 0, all = ~0UL;
#pragma unroll
        for (uint k = 0; k < 4; k++) {
            const ulong rows =
                ROWS(four_rows, planes->present, (size_t)(first / ROW) + k * PADDED_J);
            any |= rows;
            all &= rows;
        }
        any_present |= any >> first % ROW & SQUARE;
        all_present &= all >> first % ROW;
    }
    return (float2)((float)!any_present, (float)(all_present == SQUARE));
}

/* The voxels that the sites alone would give, at these centres. Inert sites have no say. */
INLINE wide_int voxels_from_sites(const remains *left, points centre)
{
    const points at = voxels_in_lattice(left->lattice, centre);
    const sites owner = {TO_WIDE_INT(at.x) / CORE_I, TO_WIDE_INT(at.y) / CORE_J,
                         TO_WIDE_INT(at.z) / CORE_K};
    const points within = {at.x - TO_WIDE_FLOAT(owner.x * CORE_I - HALO),
                           at.y - TO_WIDE_FLOAT(owner.y * CORE_J - HALO),
                           at.z - TO_WIDE_FLOAT(owner.z * CORE_K - HALO)};
    int owners[3][WIDTH], firsts[2][WIDTH];
    float places[3][WIDTH], gone[WIDTH], silicon[WIDTH];
    WIDE_STORE(owner.x, owners[0]);
    WIDE_STORE(owner.y, owners[1]);
    WIDE_STORE(owner.z, owners[2]);
    WIDE_STORE(within.x, places[0]);
    WIDE_STORE(within.y, places[1]);
    WIDE_STORE(within.z, places[2]);
    WIDE_STORE(first_near(within, 0), firsts[0]);
    WIDE_STORE(first_near(within, 1), firsts[1]);
    uint entry = TREE_SPENT;
    PLAIN_LOOP
    for (int n = 0; n < WIDTH; n++) {
        if (n == 0 || ((owners[0][n] ^ owners[0][n - 1]) | (owners[1][n] ^ owners[1][n - 1]) |
                       (owners[2][n] ^ owners[2][n - 1])))
            entry = tree_entry(left->lattice, left->tree,
                               (int3)(owners[0][n], owners[1][n], owners[2][n]));
        float2 weights = entry == TREE_SPENT ? ALL_GONE : NONE_GONE;
        if (entry >= TREE_FIRST) {
            global const planes *planes = left->planes + (entry - TREE_FIRST);
            const uint2 first = (uint2)((uint)firsts[0][n], (uint)firsts[1][n]);
            weights = weigh_quickly(planes, first);
            if (weights.x == weights.y)
                weights = weigh_sites(left, planes, first,
                                      (float3)(places[0][n], places[1][n], places[2][n]),
                                      WIDE_FIRST(centre.z));
        }
        gone[n] = weights.x;
        silicon[n] = weights.y;
    }
    const wide_float all_gone = WIDE_LOAD(gone), all_silicon = WIDE_LOAD(silicon);
    const wide_int is_near = (all_silicon != 0) & (all_gone != 0);
    const wide_int far = all_silicon == 0 ? (wide_int)DISTANCE_BAND : -DISTANCE_BAND;
    if (!wide_any(is_near))
        return far;
    /* As voxel_of(). */
    const wide_float cells =
        distance_for_share(is_near ? all_gone / (all_gone + all_silicon) : 0.5f);
    const wide_int size = max(
        TO_WIDE_INT(min(fabs(cells), (wide_float)BAND_CELLS) * DISTANCE_ONE + 0.5f), (wide_int)1);
    return is_near ? (cells > 0 ? size : -size) : far;
}

#endif
