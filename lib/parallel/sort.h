/* Sorting on the device. cl/parallel/keys.h makes keys of floats and of positions. */
#ifndef SS_PARALLEL_SORT_H
#define SS_PARALLEL_SORT_H

#include "core/compute.h"

/* Sorts `count` uint32 keys in place, rising, and moves a uint32 value with each. Equal keys keep
 * their order, so a longer key is sorted by its low word and then by its high one. Bits on which
 * all keys agree cost nothing. Holds a second copy of both buffers meanwhile. */
surfsim_status ss_sort(surfsim_context *ctx, const ss_buffer *keys, const ss_buffer *values,
                       uint32_t count);
/* Sorts the keys likewise and creates `order`: the position that each had before. */
surfsim_status ss_sort_order(surfsim_context *ctx, const ss_buffer *keys, uint32_t count,
                             ss_buffer *order);

/* The same two, which report `fraction` before each pass. A cancel leaves the pairs undefined. */
surfsim_status ss_sort_reporting(surfsim_context *ctx, const ss_buffer *keys,
                                 const ss_buffer *values, uint32_t count, double fraction);
surfsim_status ss_sort_order_reporting(surfsim_context *ctx, const ss_buffer *keys, uint32_t count,
                                       double fraction, ss_buffer *order);

#endif
