/* Scan and reduction of uint32 within segments, on the device. Neither waits. */
#ifndef SS_PARALLEL_SEGMENTS_H
#define SS_PARALLEL_SEGMENTS_H

#include "core/compute.h"

typedef enum ss_reduction {
    SS_REDUCE_SUM,
    SS_REDUCE_MIN,
    SS_REDUCE_MAX
} ss_reduction;

/* `length` rows of `columns` values each, which are folded column by column. Segment s has the rows
 * from starts[s] up to starts[s + 1], and may be empty; the first start is 0 and the last, number
 * `count`, is `length`. Work is shared out by rows, so segments may be of any mix of sizes. Sums
 * wrap round. cl/parallel/keys.h turns floats into values with the same least and greatest. */
typedef struct ss_segments {
    ss_buffer starts;
    uint32_t count, length, columns;
} ss_segments;

/* How much device memory either call holds for itself. Valid once the device is open. */
size_t ss_segments_scratch_bytes(const surfsim_context *ctx, uint32_t length, uint32_t columns);

/* Writes a row of `totals` for each segment. An empty one's minimum is UINT32_MAX. */
surfsim_status ss_segments_reduce(surfsim_context *ctx, const ss_segments *segments,
                                  const ss_buffer *values, ss_reduction reduction,
                                  const ss_buffer *totals);
/* Does the same, and replaces each value by the fold of those before it in its segment. */
surfsim_status ss_segments_scan(surfsim_context *ctx, const ss_segments *segments,
                                const ss_buffer *values, ss_reduction reduction,
                                const ss_buffer *totals);

#endif
