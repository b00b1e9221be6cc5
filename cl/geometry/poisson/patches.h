/* From the bottom up: samples in Morton order, merged into a patch for each cell at each depth. */
#ifndef SS_CL_POISSON_PATCHES_H
#define SS_CL_POISSON_PATCHES_H

#include "geometry/poisson/morton.h"

/* Density is measured within 2 cells. This is the integral of its kernel over a plane. */
#define DENSITY_INTEGRAL (4 * M_PI_F / 3)

/* Of the place `shift` depths above the finest. `order` may be 0. */
KERNEL sample_keys(uint count, uint from, global const poisson_patch *samples,
                   global const uint *order, uint shift, uint mask, global uint *keys)
{
#pragma nounroll
    FOR_SHARE (i, item_share(from, count))
        keys[i] =
            key_of_place(cell_of(samples + (order ? order[i] : i), POISSON_MAX_DEPTH - shift)) &
            mask;
}

KERNEL gather_samples(uint count, uint from, global const poisson_patch *samples,
                      global const uint *order, global poisson_patch *sorted)
{
#pragma nounroll
    FOR_SHARE (i, item_share(from, count))
        sorted[i] = samples[order[i]];
}

/* The least depth at which two patches lie in different cells, or one more than the greatest. */
INLINE uint parting_depth(global const poisson_patch *a, global const poisson_patch *b)
{
    const int3 differs = cell_of(a, POISSON_MAX_DEPTH) ^ cell_of(b, POISSON_MAX_DEPTH);
    return clz((uint)(differs.x | differs.y | differs.z)) - (31 - POISSON_MAX_DEPTH);
}

/* How many samples part from the one before at each depth. */
KERNEL count_partings(uint count, uint from, global const poisson_patch *samples,
                      global uint *partings)
{
    uint own[POISSON_MAX_DEPTH + 2] = {0};
#pragma nounroll
    FOR_SHARE (i, item_share(from, count))
        own[i ? parting_depth(samples + i - 1, samples + i) : 0]++;
#pragma nounroll
    for (uint depth = 0; depth <= POISSON_MAX_DEPTH; depth++)
        if (own[depth])
            atomic_add(partings + depth, own[depth]);
}

KERNEL flag_firsts(uint count, uint from, global const poisson_patch *patches, uint depth,
                   global uint *flags)
{
#pragma nounroll
    FOR_SHARE (i, item_share(from, count))
        flags[i] = i == 0 || parting_depth(patches + i - 1, patches + i) <= depth;
}

/* Without `fine_weights` the parts count by their samples. Of `weights`, this sets `passed`, and
 * `share` to the least that it may be. */
KERNEL merge_patches(uint count, uint from, uint patch_count, global const uint *firsts,
                     global const poisson_patch *fine, global const poisson_weight *fine_weights,
                     uint fine_count, global poisson_patch *patches, global poisson_weight *weights)
{
#pragma nounroll
    FOR_SHARE (i, item_share(from, count)) {
        const uint first = firsts[i], end = i + 1 < patch_count ? firsts[i + 1] : fine_count;
        const float3 origin = centre_of(fine + first);
        float3 shift = 0, normal = 0, low = origin, high = origin;
        float total = 0, samples = 0, offset = 0, share = 0, passed = 0;
        for (uint part = first; part < end; part++) {
            const float weight = fine_weights ? fine_weights[part].area : fine[part].samples;
            const float its_share = fine_weights ? fine_weights[part].share : 0;
            const float3 centre = centre_of(fine + part), its_normal = normal_of(fine + part);
            total += weight;
            samples += fine[part].samples;
            shift += weight * (centre - origin);
            normal += weight * its_normal;
            offset += weight * (fine[part].offset + inner(its_normal, centre - origin));
            passed += weight * its_share;
            share = max(share, its_share);
            low = min(low, centre);
            high = max(high, centre);
        }
        shift /= total;
        normal /= total;
        /* Rounding must not carry the centre into the next cell. */
        const float3 centre = min(max(origin + shift, low), high);
        patches[i] = (poisson_patch){{centre.x, centre.y, centre.z},
                                     samples,
                                     {normal.x, normal.y, normal.z},
                                     offset / total - inner(normal, shift)};
        weights[i] = (poisson_weight){0, 0, share, min(passed / total, share)};
    }
}

KERNEL fill_bins(uint count, uint from, uint bin_count, global const uint *firsts,
                 global const poisson_patch *patches, uint patch_count, uint depth,
                 global poisson_bin *bins)
{
#pragma nounroll
    FOR_SHARE (i, item_share(from, count)) {
        const uint first = firsts[i], end = i + 1 < bin_count ? firsts[i + 1] : patch_count;
        ulong filled = 0;
#pragma nounroll
        for (uint patch = first; patch < end; patch++)
            filled |= 1ul << key_of_place(cell_of(patches + patch, depth) & 3);
        bins[i].filled[0] = (uint)filled;
        bins[i].filled[1] = (uint)(filled >> 32);
        bins[i].first = first;
        bins[i].key = key_of_place(cell_of(patches + first, depth) >> 2);
    }
}

KERNEL link_bins(uint count, uint from, uint bin_count, global poisson_bin *bins, uint depth)
{
#pragma nounroll
    FOR_SHARE (i, item_share(from, count)) {
        const int3 here = place_of_key(bins[i].key);
#pragma nounroll
        for (uint link = 0; link < POISSON_LINKS; link++) {
            const int3 place = here + link_step(link);
            bins[i].links[link] = is_in_cube(place, 1 << (depth - 2))
                                      ? find_bin(bins, bin_count, key_of_place(place))
                                      : POISSON_NONE;
        }
    }
}

/* Samples to a cell face round a patch: all of them, and with each cell counted twice at most, so
 * that a clump does not pass for a surface. */
ITEM_BODY float2 density_round(global const poisson_bin *bins, uint own_bin,
                               global const poisson_patch *patches, uint own, uint depth)
{
    const float3 centre = centre_of(patches + own);
    const int3 cell = cell_of(patches + own, depth) & 3;
    const float reach = (float)(1 << (depth - 1));
    float all = 0, spread = 0;
#pragma nounroll
    for (int corner = 0; corner < 8; corner++) {
        const int3 step = ((cell - 2) >> 2) + (int3)(corner & 1, corner >> 1 & 1, corner >> 2);
        const uint bin = bins[own_bin].links[POISSON_LINK(step.x, step.y, step.z)];
        if (bin == POISSON_NONE)
            continue;
        const int3 there = cell - 4 * step;
        for (ulong cells = filled_cells(bins + bin) & cells_within(there - 2, there + 2); cells;
             cells &= cells - 1) {
            global const poisson_patch *other = patches + first_patch_in(bins + bin, cells);
            const float3 apart = (centre_of(other) - centre) * reach;
            const float near = max(1 - inner(apart, apart), 0.0f);
            all += near * near * other->samples;
            spread += near * near * min(other->samples, 2.0f);
        }
    }
    return (float2)(all, spread - min(patches[own].samples, 2.0f)) / DENSITY_INTEGRAL;
}

/* `mean_area` is that of a sample, in cell faces. */
KERNEL weigh_patches(uint count, uint from, global const poisson_bin *bins,
                     global const poisson_patch *patches, uint depth, float mean_area,
                     global poisson_weight *weights)
{
    FOR_SHARE (bin, group_share(from, count)) {
        FOR_LANES (at, (uint)popcount(filled_cells(bins + bin))) {
            const uint own = bins[bin].first + at;
            const float2 density = density_round(bins, bin, patches, own, depth);
            const float share = (density.y - POISSON_LEAST_DENSITY) /
                                (POISSON_FULL_DENSITY - POISSON_LEAST_DENSITY);
            const float others = density.y + patches[own].samples - 1;
            /* Where all samples are far apart, none is a stray. */
            const float company =
                min(max(others / POISSON_COMPANY, POISSON_LEAST_COMPANY) * (1 + mean_area), 1.0f);
            const float allowance = company * company * mean_area;
            const float area = min(1 / density.x, POISSON_MOST_AREA * allowance);
            weights[own].area = patches[own].samples * area;
            weights[own].trust = min(POISSON_MOST_TRUSTED_AREA * allowance / area, 1.0f);
            weights[own].share =
                depth == POISSON_FULL_DEPTH ? 1 : clamp(share, weights[own].share, 1.0f);
        }
    }
}

#endif
