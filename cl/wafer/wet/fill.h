/* From distance fields to sites: what a brick holds before the etch has touched it. */
#ifndef SS_CL_FILL_H
#define SS_CL_FILL_H

#include "wafer/reach.h"
#include "wafer/wet/bricks.h"

typedef struct start {
    LATTICE lattice;
    distance_field silicon, solid;
    gas_reach reach;
} start;

#define START_PARAMETERS DISTANCE_PARAMETERS(silicon), DISTANCE_PARAMETERS(solid), REACH_PARAMETERS
#define START(name)                                                                                \
    const start name = {lattice,                                                                   \
                        {silicon_extent, silicon_index, silicon_bricks},                           \
                        {solid_extent, solid_index, solid_bricks},                                 \
                        {reach_limits, reach_start, reach_edges, reach_states}}

/* Gas that the etchant has not reached counts as inert until it is broken into. */
typedef enum matter {
    GAS,
    SILICON,
    INERT,
    CLOSED_GAS
} matter;

/* A buried layer must be thicker than a bond is long, or the etch would jump it. */
#define THINNEST_GAP 0.5f

/* Of the eight voxels round a point in gas, at least the one farthest from the solid is gas. */
OUT_OF_LINE global uint *gas_run_near(const start *start, float3 at)
{
    const int3 first =
        (int3)(floor_int(at.x - 0.5f), floor_int(at.y - 0.5f), floor_int(at.z - 0.5f));
    int3 best = first;
    int farthest = INT_MIN;
    PLAIN_LOOP
    for (int corner = 0; corner < 8; corner++) {
        const int3 voxel = first + (int3)(corner & 1, corner >> 1 & 1, corner >> 2);
        const int distance = voxel_at(&start->solid, voxel.x, voxel.y, voxel.z);
        best = distance > farthest ? voxel : best;
        farthest = max(farthest, distance);
    }
    return gas_run(&start->reach, &start->solid.extent, best);
}

INLINE matter gas_at(const start *start, float3 at)
{
    return start->reach.limits.has_cavities && *gas_run_near(start, at) == GAS_CLOSED ? CLOSED_GAS
                                                                                      : GAS;
}

/* Voxels cannot show a thin buried layer, so near one the silicon is read from further in. */
INLINE bool is_silicon(const start *start, float3 at)
{
    LATTICE lattice = start->lattice;
    PLAIN_LOOP
    for (int gap = 0; gap < lattice->gap_count; gap++) {
        const float low = lattice->gap_low[gap], high = lattice->gap_high[gap];
        if (fabs(at.z - 0.5f * (low + high)) < 0.5f * max(high - low, THINNEST_GAP))
            return false;
        at.z = at.z > low ? max(at.z, high + 0.5f) : min(at.z, low - 0.5f);
    }
    return contains(&start->silicon, at.x, at.y, at.z);
}

/* The skin continues what lies just under the face, less the silicon that no film covers. `*at`
 * becomes the point that was read. */
INLINE matter skin_at(const start *start, float3 *at, float face, float outwards)
{
    at->z = face - 0.5f * outwards;
    const bool on_silicon = contains(&start->silicon, at->x, at->y, at->z);
    at->z += on_silicon ? outwards : 0;
    if (contains(&start->solid, at->x, at->y, at->z))
        return on_silicon ? SILICON : INERT;
    return gas_at(start, *at);
}

/* Every brick that holds a site must get the same answer, so this depends on the site alone. */
OUT_OF_LINE matter matter_of(const start *start, int3 site, bool near_border, float3 *at)
{
    LATTICE lattice = start->lattice;
    const float outside = near_border ? outside_by(lattice, site) : 0;
    if (outside > FOLLOWER_DEPTH)
        return INERT;
    *at = position_of(lattice, outside > 0 ? source_of(lattice, site) : site);
    if (is_sealed_off(&start->reach, at->z))
        return INERT;
    const bool in_top_skin = lattice->skin_on_top && at->z > start->reach.limits.top;
    if (in_top_skin || (lattice->skin_on_bottom && at->z < start->reach.limits.bottom))
        return skin_at(start, at,
                       in_top_skin ? start->reach.limits.top : start->reach.limits.bottom,
                       in_top_skin ? 1 : -1);
    if (is_silicon(start, *at))
        return SILICON;
    return contains(&start->solid, at->x, at->y, at->z) ? INERT : gas_at(start, *at);
}

OUT_OF_LINE bool is_deep_in_silicon(const start *start, int3 corner)
{
    float3 low = position_of(start->lattice, box_corner(corner, 0)), high = low;
    PLAIN_LOOP
    for (int which = 1; which < 8; which++) {
        const float3 at = position_of(start->lattice, box_corner(corner, which));
        low = min(low, at);
        high = max(high, at);
    }
    return box_state(&start->silicon, convert_int3_rtn(low), convert_int3_rtn(high)) ==
           VOXEL_BRICK_INSIDE;
}

/* The sites of a word that are at least `depth` cells inside the halo's outside. */
INLINE uint ring_mask(uint word, int depth)
{
    uint mask = 0;
#pragma unroll
    for (uint second = 0; second < 2; second++) {
        const int3 cell = site_cell(word * 32 + second * ROW) - depth;
        if ((uint)cell.y < (uint)(PADDED_J - 2 * depth) &&
            (uint)cell.z < (uint)(PADDED_K - 2 * depth))
            mask |= ((1u << (CORE_I + 2 * HALO - 2 * depth)) - 1) << depth << second * ROW;
    }
    return mask;
}

/* Whether each layer of a box of voxels inside the window holds a single value. Rows are compared
 * to the ends of their bricks, which can only err towards no. */
INLINE bool is_level(const distance_field *field, int3 low, int3 high)
{
    for (int k = low.z; k <= high.z; k++) {
        const short first = *voxel_address(field, low.x, low.y, k);
        short8 differs = 0;
        PLAIN_LOOP
        for (int j = low.y; j <= high.y; j++)
            PLAIN_LOOP
        for (int i = low.x & ~7; i <= high.x; i += 8)
            differs |= *(global const short8 *)voxel_address(field, i, j, k) ^ first;
        if (as_ulong2(differs).x | as_ulong2(differs).y)
            return false;
    }
    return true;
}

/* On a (100) wafer the sites of a word lie level, and most of a wafer is flat. Then one site
 * answers for them all. */
INLINE bool is_uniform_word(const start *start, int3 corner, uint word)
{
    LATTICE lattice = start->lattice;
    if (lattice->face[1] != 0 || start->reach.limits.has_cavities)
        return false;
    float3 least = FLT_MAX, most = -FLT_MAX;
    PLAIN_LOOP
    for (uint which = 0; which < 4; which++) {
        const int3 site = site_crystal(corner, word * 32 + which / 2 * ROW + which % 2 * (ROW - 1));
        for (int border = 2; border < BORDER_COUNT; border++)
            if (beyond(lattice, border, convert_float3(site)) > -0.01f)
                return false;
        least = min(least, position_of(lattice, site));
        most = max(most, position_of(lattice, site));
    }
    least.z = lattice->skin_on_top ? min(least.z, start->reach.limits.top) : least.z;
    least.z = lattice->skin_on_bottom ? max(least.z, start->reach.limits.bottom) : least.z;
    const int3 low =
        (int3)(floor_int(least.x - 0.51f), floor_int(least.y - 0.51f), floor_int(least.z - 1));
    const int3 high = (int3)(floor_int(most.x + 0.51f), floor_int(most.y + 0.51f), low.z + 2);
    return low.x >= 0 && low.y >= 0 && high.x < start->solid.extent.nx &&
           high.y < start->solid.extent.ny && is_level(&start->solid, low, high) &&
           is_level(&start->silicon, low, high);
}

OUT_OF_LINE void fill_word(const start *start, int3 corner, bool near_border, global planes *planes,
                           uint word)
{
    const bool uniform = is_uniform_word(start, corner, word);
    uint present = 0, silicon = 0;
    for (uint bit = 0; bit < (uniform ? 1 : 32); bit++) {
        float3 at;
        const matter found =
            matter_of(start, site_crystal(corner, word * 32 + bit), near_border, &at);
        present |= (uint)(found != GAS) << bit;
        silicon |= (uint)(found == SILICON) << bit;
    }
    planes->present[word] = (uniform ? -present : present) & ring_mask(word, 0);
    planes->silicon[word] = (uniform ? -silicon : silicon) & ring_mask(word, 0);
}

INLINE void fill_planes(const start *start, int3 corner, bool near_border, global planes *planes,
                        bool needed, bool restoring)
{
    const bool all_silicon = needed && !near_border && is_deep_in_silicon(start, corner);
    PLAIN_LOOP
    FOR_LANES (word, needed ? PLANE_WORDS : 0) {
        if (all_silicon)
            planes->present[word] = planes->silicon[word] = ring_mask(word, 0);
        else
            fill_word(start, corner, near_border, planes, word);
        if (restoring)
            planes->present[word] &= ~(planes->silicon[word] & planes->bulk[word]);
        planes->bulk[word] = planes->present[word] & ring_mask(word, 1);
    }
    SYNC();
    PLAIN_LOOP
    FOR_LANES (n, needed ? 2 * INNER_STRIPS : 0)
        *(global strip *)(planes->bulk + inner_strip(n)) &=
            all_bonded(planes->present, inner_strip(n));
    SYNC();
}

/* Notes that the etch has uncovered a site which may be gas that it had not reached. */
OUT_OF_LINE void check_break_in(const start *start, global ss_control *control, int3 site)
{
    float3 at;
    if (matter_of(start, site, true, &at) != CLOSED_GAS)
        return;
    atomic_xchg(gas_run_near(start, at) + start->reach.limits.run_count, 1);
    atomic_or(&control->broke_in, 1);
}

#endif
