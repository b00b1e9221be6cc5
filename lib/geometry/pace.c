#include "geometry/pace.h"

#include "core/clock.h"

#include <string.h>

enum {
    MOST_ARGUMENTS = 24,
    /* Cheap items may be followed by dear ones, so a piece grows no further than this. */
    MOST_GROWTH = 16,
    GROWTH_AT_ONCE = 4
};

static const double piece_s = 0.02;

surfsim_status ss_progress_after(surfsim_context *ctx, const ss_buffer *result, double fraction)
{
    uint32_t word;
    SS_TRY(ss_buffer_read(ctx, result, 0, sizeof word, &word));
    return ss_progress(ctx, fraction);
}

surfsim_status ss_run_paced(surfsim_context *ctx, const ss_paced *work,
                            const ss_argument *arguments, size_t argument_count)
{
    ss_kernel *kernel;
    SS_TRY(ss_kernel_get(ctx, work->program, "", work->name, &kernel));
    uint32_t first = 0;
    ss_argument all[1 + MOST_ARGUMENTS] = {SS_VALUE(first)};
    memcpy(all + 1, arguments, argument_count * sizeof *arguments);
    const ss_device *device = ss_device_of(ctx);
    const double least = (double)device->max_groups * device->lanes;
    const double usual = SS_MAX(least, (double)device->max_groups * work->per_group);
    for (double piece = usual;;) {
        const uint32_t count = (uint32_t)SS_MIN(piece, work->count - first);
        const double start_s = ss_clock_s();
        SS_TRY(ss_launch(ctx, kernel, count, all, 1 + argument_count));
        first += count;
        if (first == work->count)
            return SURFSIM_OK;
        SS_TRY(ss_progress_after(ctx, work->result,
                                 ss_span_at(work->span, (double)first / work->count)));
        piece *= piece_s / SS_MAX(ss_clock_s() - start_s, piece_s / GROWTH_AT_ONCE);
        piece = SS_MAX(SS_MIN(piece, MOST_GROWTH * usual), least);
    }
}
