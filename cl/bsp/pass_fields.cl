/* What it takes to lend a simulator's field to a pass. */
#include "core/lanes.h"

/* Sets `*differs` if any of the words do. */
KERNEL compare_words(uint count, global const uint *before, global const uint *after,
                     global uint *differs)
{
    bool found = false;
    FOR_ITEMS (i, count)
        found |= before[i] != after[i];
    if (found)
        atomic_or(differs, 1u);
}

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

KERNEL to_float(uint count, global const double *from, global float *to)
{
    FOR_ITEMS (i, count)
        to[i] = (float)from[i];
}

KERNEL to_double(uint count, global const float *from, global double *to)
{
    FOR_ITEMS (i, count)
        to[i] = from[i];
}

#endif
