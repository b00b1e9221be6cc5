/* The sizes of the numbers in fields and arrays. */
#ifndef SS_CORE_TYPES_H
#define SS_CORE_TYPES_H

#include <surfsim/field.h>

static inline size_t ss_type_bytes(surfsim_type type)
{
    static const uint8_t bytes[] = {
        [SURFSIM_INT8] = 1,   [SURFSIM_UINT8] = 1,  [SURFSIM_INT16] = 2,   [SURFSIM_UINT16] = 2,
        [SURFSIM_INT32] = 4,  [SURFSIM_UINT32] = 4, [SURFSIM_FLOAT32] = 4, [SURFSIM_INT64] = 8,
        [SURFSIM_UINT64] = 8, [SURFSIM_FLOAT64] = 8};
    return bytes[type];
}

#endif
