/* Loops in the wafer's kernels. */
#ifndef SS_CL_WAFER_LOOPS_H
#define SS_CL_WAFER_LOOPS_H

#include "core/shares.h"

/* Before a loop that gains nothing by unrolling or vectors: each copy adds to the first run. */
#ifdef POCL_DEVICE_ADDRESS_BITS
#define PLAIN_LOOP _Pragma("clang loop unroll(disable) vectorize(disable)")
#else
#define PLAIN_LOOP
#endif

/* The items of a kernel that ss_launch_in_slices() runs, shared as by FOR_ITEMS and
 * FOR_GROUP_ITEMS. */
#define SLICE_PARAMETERS uint count, uint first_item
#define FOR_SLICE(i) FOR_SHARE (i, item_share(first_item, count))
#define FOR_GROUP_SLICE(i) FOR_SHARE (i, group_share(first_item, count))

#endif
