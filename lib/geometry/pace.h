/* Long work in short pieces, so that a cancel is answered soon and no launch trips a GPU's
 * watchdog.
 */
#ifndef SS_GEOMETRY_PACE_H
#define SS_GEOMETRY_PACE_H

#include "core/compute.h"

/* Waits until the kernels that write `result` are done, then reports the progress. */
surfsim_status ss_progress_after(surfsim_context *ctx, const ss_buffer *result, double fraction);

/* A kernel whose first parameters are `uint count, uint first`, and whose items are independent. */
typedef struct ss_paced {
    const ss_program *program;
    const char *name;
    uint32_t count;
    uint32_t per_group; /* items that usually take one core about a quarter of a millisecond */
    const ss_buffer *result;
    ss_span span;
} ss_paced;

/* Launches it in pieces, each sized by how long the last took, and reports progress between them.
 * Does not wait for the last. */
surfsim_status ss_run_paced(surfsim_context *ctx, const ss_paced *work,
                            const ss_argument *arguments, size_t argument_count);
#define SS_RUN_PACED(ctx, work, ...) ss_run_paced(ctx, work, SS_ARGUMENTS(__VA_ARGS__))

#endif
