/* For kernels that work on the segments of lib/parallel/segments.h. */
#ifndef SS_CL_SEGMENT_OF_H
#define SS_CL_SEGMENT_OF_H

#include "core/lanes.h"

/* The segment that holds a row. */
INLINE uint segment_of(global const uint *starts, uint segments, uint row)
{
    uint low = 0, high = segments;
    while (high - low > 1) {
        const uint middle = low + (high - low) / 2;
        if (starts[middle] <= row)
            low = middle;
        else
            high = middle;
    }
    return low;
}

#endif
