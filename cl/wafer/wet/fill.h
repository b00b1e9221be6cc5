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
INLINE matter matter_of(const start *start, int3 site, bool near_border, float3 *at)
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
    for (int which = 1; which < 8; which++) {
        const float3 at = position_of(start->lattice, box_corner(corner, which));
        low = min(low, at);
        high = max(high, at);
    }
    return box_state(&start->silicon, convert_int3_rtn(low), convert_int3_rtn(high)) ==
           VOXEL_BRICK_INSIDE;
}

/* The bits of a plane that lie `step` sites further on than those of a word. */
INLINE uint shifted_word(global const uint *plane, uint word, int step)
{
    const uint first = word * 32 + (uint)step;
    return (uint)(((ulong)plane[min(first / 32 + 1, PLANE_WORDS - 1u)] << 32 | plane[first / 32]) >>
                  first % 32);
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

OUT_OF_LINE void fill_word(const start *start, int3 corner, bool near_border, global planes *planes,
                           uint word)
{
    uint present = 0, silicon = 0;
    for (uint bit = 0; bit < 32; bit++) {
        if (bit % ROW >= CORE_I + 2 * HALO)
            continue;
        float3 at;
        const matter found =
            matter_of(start, site_crystal(corner, word * 32 + bit), near_border, &at);
        present |= (uint)(found != GAS) << bit;
        silicon |= (uint)(found == SILICON) << bit;
    }
    planes->present[word] = present;
    planes->silicon[word] = silicon;
}

INLINE void fill_planes(const start *start, int3 corner, bool near_border, global planes *planes,
                        bool needed)
{
    const bool all_silicon = needed && !near_border && is_deep_in_silicon(start, corner);
    FOR_LANES (word, needed ? PLANE_WORDS : 0) {
        if (all_silicon)
            planes->present[word] = planes->silicon[word] = ring_mask(word, 0);
        else
            fill_word(start, corner, near_border, planes, word);
    }
    SYNC();
    FOR_LANES (word, needed ? PLANE_WORDS : 0) {
        uint bulk = planes->present[word] & ring_mask(word, 1);
        for (int bond = 0; bond < 4 && bulk; bond++)
            bulk &= shifted_word(planes->present, word, (int)(bonded(word * 32, bond) - word * 32));
        planes->bulk[word] = bulk;
    }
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
