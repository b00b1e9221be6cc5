/* Keeps the device's queue short enough for a cancel. A user's thread may take a nanosecond or a
 * millisecond, so steps are timed. How a step is cut changes no result. */
#include "bsp/runtime.h"
#include "core/clock.h"

extern const ss_program ss_program_pass_columns;

enum {
    MOST_MOVE_ARGUMENTS = 6,
    /* Both are multiples of BSP_TILE. */
    FIRST_THREADS = 1 << 14,
    MOST_THREADS = 1 << 22,
    GROWTH = 16 /* from one launch to the next, since the first ranks may have less to do */
};

static const double PIECE_S = 0.04;

/* By mapping, which copies nothing where memory is shared. */
static surfsim_status wait_for_failure(bsp_run *run, unsigned *failure)
{
    void *status;
    SS_TRY(ss_buffer_map(run->ctx, &run->pass->uniforms, SS_READ, &status));
    *failure = ((const bsp_status *)status)->failure;
    ss_buffer_unmap(run->ctx, &run->pass->uniforms, status);
    run->queued_s = 0;
    return SURFSIM_OK;
}

surfsim_status ss_bsp_keep_pace(bsp_run *run)
{
    unsigned failure;
    if (run->queued_s < PIECE_S)
        return SURFSIM_OK;
    SS_TRY(wait_for_failure(run, &failure));
    return ss_progress(run->ctx, run->fraction);
}

surfsim_status ss_bsp_move(bsp_run *run, const char *name, uint32_t count,
                           const ss_argument *arguments, size_t argument_count)
{
    uint32_t first = 0;
    ss_argument all[1 + MOST_MOVE_ARGUMENTS] = {SS_VALUE(first)};
    memcpy(all + 1, arguments, argument_count * sizeof *arguments);
    for (; first < count; first += MOST_THREADS) {
        const uint32_t piece = SS_MIN(count - first, MOST_THREADS);
        SS_TRY(ss_bsp_keep_pace(run));
        SS_TRY(ss_run(run->ctx, &ss_program_pass_columns, name, piece, all, 1 + argument_count));
        run->queued_s += BSP_MOVE_S * piece;
    }
    return SURFSIM_OK;
}

static double working_s(const surfsim_context *ctx)
{
    surfsim_counters counters = {.size = sizeof counters};
    surfsim_context_counters(ctx, &counters);
    return ss_clock_s() - counters.compile_s;
}

/* No piece crosses a multiple of MOST_THREADS, nor is too small to give every group work: a tile on
 * a CPU, and a thread for each lane on a GPU. */
static uint32_t piece_at(const bsp_run *run, uint32_t first, double thread_s)
{
    const double wanted = thread_s > 0 ? PIECE_S / thread_s : FIRST_THREADS;
    const uint32_t tiles = (uint32_t)(SS_MIN(wanted, MOST_THREADS) / BSP_TILE + 0.5);
    const ss_device *device = ss_device_of(run->ctx);
    const uint32_t least = device->lanes == 1
                               ? device->max_groups
                               : (device->max_groups * device->lanes + BSP_TILE - 1) / BSP_TILE;
    return SS_MIN(SS_MAX(tiles, least) * BSP_TILE, MOST_THREADS - first % MOST_THREADS);
}

surfsim_status ss_bsp_launch_paced(bsp_run *run, ss_kernel *kernel, const ss_argument *arguments,
                                   size_t argument_count, uint32_t threads, uint32_t *first,
                                   double *thread_s)
{
    unsigned failure;
    for (;;) {
        const uint32_t count = SS_MIN(threads - *first, piece_at(run, *first, *thread_s));
        const double start_s = working_s(run->ctx);
        SS_TRY(ss_launch(run->ctx, kernel, count, arguments, argument_count));
        *first += count;
        run->queued_s += *thread_s * count;
        if (*first == threads && run->queued_s < PIECE_S)
            return SURFSIM_OK;
        SS_TRY(wait_for_failure(run, &failure));
        const double before_s = *thread_s > 0 ? *thread_s : PIECE_S / FIRST_THREADS;
        *thread_s = SS_MAX((working_s(run->ctx) - start_s) / count, before_s / GROWTH);
        if (*first == threads)
            return SURFSIM_OK;
        /* Checked mode reports the lowest rank that fails. Otherwise it is the first line among all
         * the threads that ran, so their number must not depend on the clock. */
        if (failure != BSP_NONE && (run->pass->module->checked || *first % MOST_THREADS == 0))
            return SURFSIM_OK;
        SS_TRY(ss_progress(run->ctx, run->fraction));
    }
}
