/* One pass of a stable radix sort of `length` pairs in `count` parts, one part to a group: count
 * each part's digits, scan the counts (digit by digit, then part by part), and scatter. */
#include "core/lanes.h"
#include "parallel/sort_layout.h"

#if LANES == 1
#define DIGITS (1u << SS_SORT_CPU_BITS)
#else
#define DIGITS (1u << SS_SORT_GPU_BITS)
#endif

KERNEL number(uint count, global uint *values)
{
    FOR_ITEMS (i, count)
        values[i] = i;
}

/* Sets the bits in which any key differs from the first. */
KERNEL find_varying_bits(uint count, global const uint *keys, global uint *varying)
{
    uint bits = 0;
    FOR_ITEMS (i, count)
        bits |= keys[i] ^ keys[0];
    if (bits)
        atomic_or(varying, bits);
}

KERNEL count_digits(uint count, global const uint *keys, uint length, uint shift, uint digits,
                    global uint *counts)
{
    SHARED uint own[DIGITS];
    if (count == 0)
        return;
    const size_t part = get_group_id(0);
    const uint first = share_start(length, part);
    FOR_LANES (digit, digits)
        own[digit] = 0;
    SYNC();
    FOR_LANES (i, share_start(length, part + 1) - first)
        GROUP_INC(&own[keys[first + i] >> shift & (digits - 1)]);
    SYNC();
    FOR_LANES (digit, digits)
        counts[digit * count + part] = own[digit];
}

KERNEL scatter(uint count, global const uint *restrict keys, global const uint *restrict values,
               uint length, uint shift, uint digits, global const uint *restrict starts,
               global uint *restrict to_keys, global uint *restrict to_values)
{
    SHARED uint next[DIGITS];
#if LANES > 1
    /* For each digit, a bit for each lane that holds it in this tile. */
    local uint holders[DIGITS][2];
#endif
    if (count == 0)
        return;
    const size_t part = get_group_id(0);
    FOR_LANES (digit, digits)
        next[digit] = starts[digit * count + part];
#if LANES == 1
    FOR_ITEMS (i, length) {
        const uint key = keys[i], slot = next[key >> shift & (digits - 1)]++;
        to_keys[slot] = key;
        to_values[slot] = values[i];
    }
#else
    FOR_LANES (digit, digits)
        holders[digit][0] = holders[digit][1] = 0;
    SYNC();
    const ulong end = share_start(length, part + 1);
    for (ulong tile = share_start(length, part); tile < end; tile += LANES) {
        const bool active = tile + LANE < end;
        const uint key = active ? keys[tile + LANE] : 0, digit = key >> shift & (digits - 1);
        if (active)
            atomic_or(&holders[digit][LANE / 32], 1u << LANE % 32);
        SYNC();
        const ulong alike = upsample(holders[digit][1], holders[digit][0]);
        const uint rank = (uint)popcount(alike & ((1ul << LANE) - 1)), slot = next[digit] + rank;
        SYNC();
        if (active) {
            to_keys[slot] = key;
            to_values[slot] = values[tile + LANE];
        }
        if (active && rank == 0) {
            next[digit] += (uint)popcount(alike);
            holders[digit][0] = holders[digit][1] = 0;
        }
        SYNC();
    }
#endif
}
