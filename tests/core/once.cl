/* Without START_KERNEL, PoCL 7 runs parts of this kernel twice in the CPU form. */
#include "core/lanes.h"

INLINE bool are_all_below(global const float *sizes, uint size_count, float limit)
{
    bool below = true;
    for (uint n = 0; n < size_count; n++)
        below &= sizes[n] < limit;
    return below;
}

/* Adds the sum of the sizes to each value, unless they are all below the limit. */
KERNEL add_unless_small(uint count, global const float *sizes, uint size_count, float limit,
                        global float *values)
{
    if (count == 0 || are_all_below(sizes, size_count, limit))
        return;
    float sum = 0;
    for (uint n = 0; n < size_count; n++)
        sum += sizes[n];
    FOR_ITEMS (i, count)
        values[i] += sum;
}
