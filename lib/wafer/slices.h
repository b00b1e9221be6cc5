/* Long work, cut into slices of some milliseconds between which the host may cancel. A GPU's
 * watchdog needs that too. Small jobs are never cut, so they cost no more than one launch. */
#ifndef SS_WAFER_SLICES_H
#define SS_WAFER_SLICES_H

#include "core/compute.h"

/* A CPU's threads, or what counts as that many on a GPU. */
uint32_t ss_core_count(const surfsim_context *ctx);

/* Calls ss_allow_cancel() once the kernels launched so far have run. */
surfsim_status ss_wait_and_allow_cancel(surfsim_context *ctx);

/* The items in a slice on this device, from those that one core does in about 20 ms at worst. */
uint32_t ss_slice_items(const surfsim_context *ctx, uint32_t core_items);

/* Like ss_launch, for a kernel that starts with `uint count, uint first`: it works on the items
 * from `first` on. `arguments` are those that follow. */
surfsim_status ss_launch_in_slices(surfsim_context *ctx, ss_kernel *kernel, uint32_t count,
                                   uint32_t core_items, const ss_argument *arguments,
                                   size_t argument_count);
surfsim_status ss_run_in_slices(surfsim_context *ctx, const ss_program *program, const char *name,
                                uint32_t count, uint32_t core_items, const ss_argument *arguments,
                                size_t argument_count);
#define SS_RUN_IN_SLICES(ctx, program, name, count, core_items, ...)                               \
    ss_run_in_slices(ctx, program, name, count, core_items, SS_ARGUMENTS(__VA_ARGS__))

#endif
