/* From distance fields to sites: what a brick holds before the etch has touched it. */
#ifndef SS_CL_FILL_H
#define SS_CL_FILL_H

#include "wafer/wet/bricks.h"
#include "wafer/wet/matter.h"

/* A box round a brick's sites, in cells. */
typedef struct bounds {
    float3 low, high;
    bool within_sides;
} bounds;

OUT_OF_LINE void find_bounds(LATTICE lattice, int3 corner, bounds *out)
{
    *out = (bounds){FLT_MAX, -FLT_MAX, true};
    PLAIN_LOOP
    for (int which = 0; which < 8; which++) {
        const int3 site = box_corner(corner, which);
        out->low = min(out->low, position_of(lattice, site));
        out->high = max(out->high, position_of(lattice, site));
        PLAIN_LOOP
        for (int border = 2; border < BORDER_COUNT; border++)
            out->within_sides &= beyond(lattice, border, convert_float3(site)) < -0.01f;
    }
}

/* The sites of a word that are at least `depth` cells inside the halo's outside. */
INLINE uint ring_mask(uint word, int depth)
{
    const uint j = 2 * word % PADDED_J, k = 2 * word / PADDED_J % PADDED_K;
    const uint row = ((1u << (CORE_I + 2 * HALO - 2 * depth)) - 1) << depth;
    const uint rows = ((1u << (PADDED_J - 1 - depth) << 1) - 1) >> depth << depth >> j;
    return k - (uint)depth < (uint)(PADDED_K - 2 * depth) ? row * ((rows & 1) | (rows & 2) << 15)
                                                          : 0;
}

/* Whether a layer of voxels holds a single value under a box inside the window. Rows are compared
 * to the ends of their bricks, which can only err towards no. */
OUT_OF_LINE bool is_level(const distance_field *field, const bounds *box, int k)
{
    const int first_i = floor_int(box->low.x - 0.51f), last_i = floor_int(box->high.x + 0.51f);
    const int first_j = floor_int(box->low.y - 0.51f), last_j = floor_int(box->high.y + 0.51f);
    if (first_i < 0 || first_j < 0 || last_i >= field->extent.nx || last_j >= field->extent.ny)
        return false;
    const short first = *voxel_address(field, first_i, first_j, k);
    short8 differs = 0;
    PLAIN_LOOP
    for (int i = first_i & ~7; i <= last_i; i += 8) {
        PLAIN_LOOP
        for (int j = first_j; j <= last_j;) {
            global const short8 *row = (global const short8 *)voxel_address(field, i, j, k);
            PLAIN_LOOP
            for (const int end = min(j | 7, last_j); j <= end; j++)
                differs |= *row++ ^ first;
        }
    }
    return !(as_ulong2(differs).x | as_ulong2(differs).y);
}

/* The lowest of the three layers of voxels that decide the sites at a height. */
INLINE int first_layer_read(const start *start, float z)
{
    z = start->lattice->skin_on_top ? min(z, start->reach.limits.top) : z;
    z = start->lattice->skin_on_bottom ? max(z, start->reach.limits.bottom) : z;
    return floor_int(z - 1);
}

/* On a (100) wafer each layer of sites lies level, and most of a wafer is flat. Then one row
 * answers for them all. Bit n is for the layer of voxels `first` + n. */
typedef struct levels {
    uint silicon, solid;
    int first;
} levels;

/* What the rows so far have shown of a layer of sites. */
typedef struct layer_notes {
    uint layer;
    bool silicon_is_level, solid_is_level, is_read;
    finding found;
} layer_notes;

/* Gives the word's sites that are present, and those of silicon. */
OUT_OF_LINE uint2 fill_word(const start *start, int3 corner, bool near_border, levels level,
                            layer_notes *notes, uint word)
{
    if (notes->layer != word / LAYER_WORDS) {
        const float z = height_of(start->lattice, site_crystal(corner, word * 32));
        const uint three = 7u << ((first_layer_read(start, z) - level.first) & 31);
        notes->layer = word / LAYER_WORDS;
        notes->silicon_is_level = (level.silicon & three) == three;
        notes->solid_is_level = (level.solid & three) == three;
        notes->is_read = false;
    }
    finding *found = &notes->found;
    uint2 bits = 0;
    PLAIN_LOOP
    for (uint bit = 0; bit < 32; bit += WIDTH) {
        const bool knows_silicon = notes->is_read && notes->silicon_is_level;
        if (knows_silicon && (notes->solid_is_level || !found->read_solid))
            return (uint2)(WIDE_FIRST(found->matter) != GAS ? ~0u : 0,
                           WIDE_FIRST(found->matter) == SILICON ? ~0u : 0);
        const int3 first = site_crystal(corner, word * 32 + bit);
        const sites row = {first.x, first.y + 2 * WIDE_INDEX, first.z + 2 * WIDE_INDEX};
        find_matter(start, &row, near_border, knows_silicon, found);
        notes->is_read = true;
        const wide_int own = (wide_int)1 << WIDE_INDEX;
        bits |= (uint2)((uint)wide_sum(found->matter != GAS ? own : 0),
                        (uint)wide_sum(found->matter == SILICON ? own : 0))
                << bit;
    }
    return bits;
}

/* `level` starts zeroed. */
INLINE void fill_planes(const start *start, int3 corner, bool near_border, global planes *planes,
                        SHARED levels *level, bool needed, bool restoring)
{
    bounds box = {0};
    if (needed)
        find_bounds(start->lattice, corner, &box);
    const bool all_silicon = needed && !near_border &&
                             box_state(&start->silicon, convert_int3_rtn(box.low),
                                       convert_int3_rtn(box.high)) == VOXEL_BRICK_INSIDE;
    const bool may_be_level = needed && !all_silicon && box.within_sides &&
                              start->lattice->face[1] == 0 && !start->reach.limits.has_cavities;
    const int first = first_layer_read(start, box.low.z);
    PLAIN_LOOP
    FOR_LANES (n, may_be_level ? (uint)(first_layer_read(start, box.high.z) + 3 - first) : 0) {
        GROUP_OR(&level->silicon, (uint)is_level(&start->silicon, &box, first + (int)n) << n);
        GROUP_OR(&level->solid, (uint)is_level(&start->solid, &box, first + (int)n) << n);
    }
    SYNC();
    layer_notes notes;
    notes.layer = UINT_MAX;
    PLAIN_LOOP
    FOR_LANES (word, needed ? PLANE_WORDS : 0) {
        uint2 bits = ring_mask(word, 0);
        if (!all_silicon)
            bits &= fill_word(start, corner, near_border,
                              (levels){level->silicon, level->solid, first}, &notes, word);
        const uint present = restoring ? bits.x & ~(bits.y & planes->bulk[word]) : bits.x;
        planes->present[word] = present;
        planes->silicon[word] = bits.y;
        planes->bulk[word] = present & ring_mask(word, 1);
    }
    SYNC();
    PLAIN_LOOP
    FOR_LANES (n, needed ? 2 * INNER_STRIPS : 0)
        *(global strip *)(planes->bulk + inner_strip(n)) &=
            all_bonded(planes->present, inner_strip(n));
    SYNC();
}

#endif
