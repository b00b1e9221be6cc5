/* Keys for sorting, and for the least and greatest of floats by integer operations. */
#ifndef SS_CL_KEYS_H
#define SS_CL_KEYS_H

#include "core/lanes.h"

/* Rises with the value; -0 comes just before 0. */
INLINE uint key_of_float(float value)
{
    const uint bits = as_uint(value);
    return bits ^ (bits >> 31 ? 0xffffffffu : 0x80000000u);
}

INLINE float float_of_key(uint key)
{
    return as_float(key ^ (key >> 31 ? 0x80000000u : 0xffffffffu));
}

/* Interleaves three numbers below 1024, with x in the lowest bit. */
INLINE uint morton_key(uint3 cell)
{
    cell = (cell | cell << 16) & 0x030000ffu;
    cell = (cell | cell << 8) & 0x0300f00fu;
    cell = (cell | cell << 4) & 0x030c30c3u;
    cell = (cell | cell << 2) & 0x09249249u;
    return cell.x | cell.y << 1 | cell.z << 2;
}

#endif
