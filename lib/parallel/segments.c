#include "parallel/segments.h"

#include "cl/parallel/fold.h"

extern const ss_program ss_program_segments;

enum {
    CPU_ROWS_PER_RUN = 8192,
    GPU_ROWS_PER_RUN = 16,
    /* Within one long segment, a run reads the tail of every run before it. */
    MAX_RUNS = 8192
};

_Static_assert((int)SS_REDUCE_SUM == SS_FOLD_SUM && (int)SS_REDUCE_MIN == SS_FOLD_MIN &&
                   (int)SS_REDUCE_MAX == SS_FOLD_MAX,
               "the kernels take a reduction as a fold");

static uint32_t run_count(const ss_device *device, uint32_t length)
{
    const uint32_t runs = length / (device->gpu_form ? GPU_ROWS_PER_RUN : CPU_ROWS_PER_RUN);
    return SS_MAX(1, SS_MIN(runs, MAX_RUNS));
}

size_t ss_segments_scratch_bytes(const surfsim_context *ctx, uint32_t length, uint32_t columns)
{
    return (size_t)(run_count(ss_device_of(ctx), length) - 1) * columns * sizeof(uint32_t);
}

static surfsim_status fold_runs(surfsim_context *ctx, const ss_segments *segments,
                                const ss_buffer *values, ss_reduction reduction, bool scan,
                                const ss_buffer *totals, ss_buffer *tails)
{
    SS_TRY(ss_device_open(ctx));
    const uint32_t runs = run_count(ss_device_of(ctx), segments->length);
    const uint32_t columns = segments->columns;
    if (runs > 1)
        SS_TRY(ss_buffer_create(ctx, ss_segments_scratch_bytes(ctx, segments->length, columns),
                                tails));
    SS_TRY(SS_RUN(ctx, &ss_program_segments, "fold_tails", (runs - 1) * columns, SS_UINT(runs),
                  SS_UINT(columns), SS_BUFFER(segments->starts), SS_UINT(segments->count),
                  SS_BUFFER(*values), SS_UINT(reduction), SS_BUFFER(*tails)));
    return SS_RUN(ctx, &ss_program_segments, "fold_runs", runs * columns, SS_UINT(runs),
                  SS_UINT(columns), SS_BUFFER(segments->starts), SS_UINT(segments->count),
                  SS_BUFFER(*values), SS_UINT(reduction), SS_BUFFER(*tails), SS_UINT(scan),
                  SS_BUFFER(*totals));
}

static surfsim_status fold(surfsim_context *ctx, const ss_segments *segments,
                           const ss_buffer *values, ss_reduction reduction, bool scan,
                           const ss_buffer *totals)
{
    if (segments->count == 0)
        return SURFSIM_OK;
    ss_buffer tails = {0};
    const surfsim_status status = fold_runs(ctx, segments, values, reduction, scan, totals, &tails);
    ss_buffer_release(ctx, &tails);
    return status;
}

surfsim_status ss_segments_reduce(surfsim_context *ctx, const ss_segments *segments,
                                  const ss_buffer *values, ss_reduction reduction,
                                  const ss_buffer *totals)
{
    return fold(ctx, segments, values, reduction, false, totals);
}

surfsim_status ss_segments_scan(surfsim_context *ctx, const ss_segments *segments,
                                const ss_buffer *values, ss_reduction reduction,
                                const ss_buffer *totals)
{
    return fold(ctx, segments, values, reduction, true, totals);
}
