#include "wafer/slices.h"

#include <string.h>

enum {
    GROUPS_PER_CORE = 8,
    MAX_ARGUMENTS = 48
};

uint32_t ss_core_count(const surfsim_context *ctx)
{
    return SS_MAX(ss_device_of(ctx)->max_groups / GROUPS_PER_CORE, 1);
}

uint32_t ss_slice_items(const surfsim_context *ctx, uint32_t core_items)
{
    const ss_device *device = ss_device_of(ctx);
    const uint64_t cores = ss_core_count(ctx);
    /* Fewer items than work-items would take no less time. */
    return (uint32_t)SS_MIN(cores * SS_MAX(core_items, GROUPS_PER_CORE * device->lanes), 1 << 28);
}

surfsim_status ss_wait_and_allow_cancel(surfsim_context *ctx)
{
    SS_TRY(ss_device_wait(ctx));
    return ss_allow_cancel(ctx);
}

surfsim_status ss_launch_in_slices(surfsim_context *ctx, ss_kernel *kernel, uint32_t count,
                                   uint32_t core_items, const ss_argument *arguments,
                                   size_t argument_count)
{
    const uint32_t most = ss_slice_items(ctx, core_items);
    uint32_t first = 0;
    ss_argument all[MAX_ARGUMENTS] = {SS_VALUE(first)};
    memcpy(all + 1, arguments, argument_count * sizeof *arguments);
    while (first < count) {
        const uint32_t items = SS_MIN(count - first, most);
        SS_TRY(ss_launch(ctx, kernel, items, all, argument_count + 1));
        first += items;
        /* Launches that each nearly fill a slice would add up. */
        if (count > most / 2)
            SS_TRY(ss_wait_and_allow_cancel(ctx));
    }
    return SURFSIM_OK;
}

surfsim_status ss_run_in_slices(surfsim_context *ctx, const ss_program *program, const char *name,
                                uint32_t count, uint32_t core_items, const ss_argument *arguments,
                                size_t argument_count)
{
    ss_kernel *kernel;
    SS_TRY(ss_kernel_get(ctx, program, "", name, &kernel));
    return ss_launch_in_slices(ctx, kernel, count, core_items, arguments, argument_count);
}
