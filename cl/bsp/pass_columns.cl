/* What happens to threads' values between supersteps, whatever their type. A kernel with a `first`
 * takes `count` threads from there on. */
#include "bsp/layout.h"
#include "core/lanes.h"
#include "parallel/segment_of.h"

INLINE void copy_value(global uchar *to, size_t to_index, global const uchar *from,
                       size_t from_index, uint bytes)
{
    if (bytes % 4 == 0) {
        for (uint word = 0; word < bytes / 4; word++)
            ((global uint *)to)[to_index * (bytes / 4) + word] =
                ((global const uint *)from)[from_index * (bytes / 4) + word];
    } else {
        for (uint byte = 0; byte < bytes; byte++)
            to[to_index * bytes + byte] = from[from_index * bytes + byte];
    }
}

KERNEL gather(uint count, uint first, global const uchar *restrict from,
              global const uint *restrict order, uint bytes, global uchar *restrict to)
{
    order += first;
    to += (size_t)first * bytes;
    /* The usual width has a loop of its own, for a CPU's compiler to vectorise. */
    if (bytes == 4) {
        FOR_ITEMS (i, count)
            copy_value(to, i, from, order[i], 4);
    } else {
        FOR_ITEMS (i, count)
            copy_value(to, i, from, order[i], bytes);
    }
}

KERNEL scatter(uint count, global const uchar *from, global const uint *order, uint bytes,
               global uchar *to)
{
    FOR_ITEMS (i, count)
        copy_value(to, order[i], from, i, bytes);
}

/* After a fork: each new thread's parent, and which of its copies it is. `copies` may be NULL. */
KERNEL find_parents(uint count, uint first, global const uint *starts, uint parent_count,
                    global uint *parents, global uint *copies)
{
    uint parent = BSP_NONE;
    FOR_ITEMS (n, count) {
        const uint i = first + n;
        if (LANES > 1 || parent == BSP_NONE)
            parent = segment_of(starts, parent_count, i);
        while (parent + 1 < parent_count && starts[parent + 1] <= i)
            parent++;
        parents[i] = parent;
        if (copies)
            copies[i] = i - starts[parent];
    }
}

/* An address is the receiver's rank + 1, and a winner the sender's. */
KERNEL claim(uint count, uint first, uint size, global const uint *addresses, global uint *winners)
{
    FOR_ITEMS (n, count) {
        const uint i = first + n, receiver = addresses[i] - 1;
        if (receiver < size)
            atomic_max(&winners[receiver], i + 1);
    }
}

KERNEL deliver(uint count, uint first, uint size, global const uint *addresses,
               global const uint *winners, global const uchar *messages, uint bytes,
               global uchar *column)
{
    FOR_ITEMS (n, count) {
        const uint i = first + n, receiver = addresses[i] - 1;
        if (receiver < size && winners[receiver] == i + 1)
            copy_value(column, receiver, messages, i, bytes);
    }
}

/* An element is raced for if two threads reach it, one of them writing, and not both atomically.
 * `hows` has bit 0 set for each site that writes and bit 1 for each that is not atomic. */
KERNEL find_races(uint count, global const uint *shadow, uint sites, global const uchar *hows,
                  global bsp_status *status)
{
    uint races = 0, first = BSP_NONE;
    FOR_ITEMS (element, count) {
        global const uint *ranks = shadow + 2 * (size_t)element * sites;
        uint above = 0, inverse = 0, how = 0;
        for (uint site = 0; site < sites; site++) {
            above = max(above, ranks[2 * site]);
            inverse = max(inverse, ranks[2 * site + 1]);
            how |= ranks[2 * site] ? hows[site] : 0;
        }
        if (how == 3 && above - 1 != ~inverse) {
            races++;
            first = min(first, element);
        }
    }
    if (races) {
        atomic_add(&status->races, races);
        atomic_min(&status->first_race, first);
    }
}
