/* Scan and compaction of `length` values in `count` parts, one part to a group. `fold`
 * gives each part's total; `scan` and `compact` then start a part from the totals before it. No
 * group waits for another, which OpenCL would not allow. */
#include "core/lanes.h"
#include "parallel/fold.h"

/* The sum of all lanes' values, given to every lane. */
INLINE ulong group_sum(ulong value, local ulong *scratch)
{
    scratch[LANE] = value;
    SYNC();
    for (uint reach = LANES / 2; reach > 0; reach /= 2) {
        if (LANE < reach)
            scratch[LANE] += scratch[LANE + reach];
        SYNC();
    }
    return scratch[0];
}

INLINE ulong lane_fold(global const uint *part, uint length, uint operation, uint wanted)
{
    /* One loop for each operation, so that a CPU's compiler vectorises it. */
    ulong sum = 0;
    uint matches = 0;
    if (operation == SS_FOLD_SUM) {
        FOR_LANES (i, length)
            sum += part[i];
    } else {
        FOR_LANES (i, length)
            matches += part[i] == wanted;
    }
    return sum + matches;
}

KERNEL fold(uint count, global const uint *values, uint length, uint operation, uint wanted,
            global ulong *totals)
{
    local ulong scratch[LANES];
    if (count == 0)
        return;
    const size_t part = get_group_id(0);
    const uint first = share_start(length, part), end = share_start(length, part + 1);
    const ulong own = lane_fold(values + first, end - first, operation, wanted);
    const ulong total = group_sum(own, scratch);
    if (LANE == 0)
        totals[part] = total;
}

/* The host has checked that the sum of all totals fits. */
INLINE uint sum_of_earlier_parts(global const ulong *totals, local ulong *scratch)
{
    ulong sum = 0;
    FOR_LANES (part, (uint)get_group_id(0))
        sum += totals[part];
    return (uint)group_sum(sum, scratch);
}

#if LANES == 1

KERNEL scan(uint count, global uint *values, uint length, global const ulong *totals)
{
    local ulong scratch[LANES];
    if (count == 0)
        return;
    uint sum = sum_of_earlier_parts(totals, scratch);
    FOR_ITEMS (i, length) {
        const uint value = values[i];
        values[i] = sum;
        sum += value;
    }
}

KERNEL compact(uint count, global const uint *restrict values, uint length, uint wanted,
               global const ulong *totals, global uint *restrict indices)
{
    local ulong scratch[LANES];
    if (count == 0)
        return;
    size_t slot = sum_of_earlier_parts(totals, scratch);
    const size_t end_slot = slot + totals[get_group_id(0)];
    /* Every index is written and only a wanted one kept, so there is no branch to mispredict. */
    for (uint i = share_start(length, get_group_id(0)); slot < end_slot; i++) {
        indices[slot] = i;
        slot += values[i] == wanted;
    }
}

#else

/* A group walks its part in tiles, in which neighbouring lanes take neighbouring runs of values. */
#define RUN 4u
#define TILE (RUN * LANES)

/* `*carry` plus the values of the lanes before this one. Adds all lanes' values to `*carry`. */
INLINE uint group_scan(uint value, uint *carry, local uint *sums)
{
    sums[LANE] = value;
    SYNC();
#pragma unroll
    for (uint reach = 1; reach < LANES; reach *= 2) {
        const uint earlier = LANE >= reach ? sums[LANE - reach] : 0;
        SYNC();
        sums[LANE] += earlier;
        SYNC();
    }
    const uint before = *carry + sums[LANE] - value;
    *carry += sums[LANES - 1];
    SYNC();
    return before;
}

KERNEL scan(uint count, global uint *values, uint length, global const ulong *totals)
{
    local ulong scratch[LANES];
    local uint sums[LANES];
    if (count == 0)
        return;
    uint carry = sum_of_earlier_parts(totals, scratch);
    const ulong end = share_start(length, get_group_id(0) + 1);
    for (ulong tile = share_start(length, get_group_id(0)); tile < end; tile += TILE) {
        const ulong first = tile + RUN * LANE;
        uint run[RUN], own = 0;
        for (uint k = 0; k < RUN; k++) {
            run[k] = own;
            own += first + k < end ? values[first + k] : 0;
        }
        const uint before = group_scan(own, &carry, sums);
        for (uint k = 0; k < RUN; k++)
            if (first + k < end)
                values[first + k] = before + run[k];
    }
}

KERNEL compact(uint count, global const uint *restrict values, uint length, uint wanted,
               global const ulong *totals, global uint *restrict indices)
{
    local ulong scratch[LANES];
    local uint sums[LANES];
    if (count == 0)
        return;
    uint carry = sum_of_earlier_parts(totals, scratch);
    const ulong end = share_start(length, get_group_id(0) + 1);
    for (ulong tile = share_start(length, get_group_id(0)); tile < end; tile += TILE) {
        const ulong first = tile + RUN * LANE;
        uint kept = 0;
        for (uint k = 0; k < RUN; k++)
            kept |= (uint)(first + k < end && values[first + k] == wanted) << k;
        uint slot = group_scan(popcount(kept), &carry, sums);
        for (uint k = 0; k < RUN; k++)
            if (kept >> k & 1)
                indices[slot++] = (uint)first + k;
    }
}

#endif
