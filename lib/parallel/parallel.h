/* Scan and stream compaction of uint32 on the device. Each waits for its result. */
#ifndef SS_PARALLEL_H
#define SS_PARALLEL_H

#include "core/compute.h"

/* Replaces each value by the sum of those before it. A total past UINT32_MAX is an error, and
 * leaves the values as they were. */
surfsim_status ss_scan(surfsim_context *ctx, const ss_buffer *values, uint32_t count,
                       uint32_t *total);
/* Creates `indices`: the positions, in order, of the values that equal `wanted`. */
surfsim_status ss_compact(surfsim_context *ctx, const ss_buffer *values, uint32_t count,
                          uint32_t wanted, ss_buffer *indices, uint32_t *found);

#endif
