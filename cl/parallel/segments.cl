/* Segmented scan and reduction. The rows are cut into equal runs, whatever the segments: a few long
 * ones on a CPU, thousands on a GPU. A work-item takes one column of one run. `fold_tails` folds
 * what each run holds of the segment that goes on past it; `fold_runs` starts from those tails. */
#include "core/lanes.h"
#include "parallel/fold.h"
#include "parallel/segment_of.h"

INLINE uint identity(uint operation)
{
    return operation == SS_FOLD_MIN ? UINT_MAX : 0;
}

INLINE uint combine(uint a, uint b, uint operation)
{
    return operation == SS_FOLD_MIN ? min(a, b) : operation == SS_FOLD_MAX ? max(a, b) : a + b;
}

INLINE uint run_start(uint length, uint runs, uint run)
{
    return (uint)((ulong)length * run / runs);
}

KERNEL fold_tails(uint count, uint runs, uint columns, global const uint *starts, uint segments,
                  global const uint *values, uint operation, global uint *tails)
{
    FOR_ITEMS (item, count) {
        const uint run = item / columns, column = item % columns, length = starts[segments];
        const uint end = run_start(length, runs, run + 1);
        const uint open = starts[segment_of(starts, segments, end)];
        uint tail = identity(operation);
        for (size_t row = max(open, run_start(length, runs, run)); row < end; row++)
            tail = combine(tail, values[row * columns + column], operation);
        tails[item] = tail;
    }
}

/* A run writes the totals of the segments that end in it, or at its end. */
KERNEL fold_runs(uint count, uint runs, uint columns, global const uint *starts, uint segments,
                 global uint *values, uint operation, global const uint *tails, uint scan,
                 global uint *totals)
{
    FOR_ITEMS (item, count) {
        const uint run = item / columns, column = item % columns, length = starts[segments];
        const uint end = run_start(length, runs, run + 1);
        size_t row = run_start(length, runs, run);
        size_t segment = run == 0 ? 0 : segment_of(starts, segments, (uint)row);
        uint sum = identity(operation);
        for (uint later = run; (ulong)length * later >= (ulong)(starts[segment] + 1) * runs;
             later--)
            sum = combine(sum, tails[(later - 1) * columns + column], operation);
        for (; segment < segments; segment++) {
            const uint segment_end = starts[segment + 1];
            for (; row < min(segment_end, end); row++) {
                const uint value = values[row * columns + column];
                if (scan)
                    values[row * columns + column] = sum;
                sum = combine(sum, value, operation);
            }
            if (segment_end > end)
                break;
            totals[segment * columns + column] = sum;
            sum = identity(operation);
        }
    }
}
