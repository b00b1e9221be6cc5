/* libsurfsim-io: a simulator's state in a file that a kill or a power cut cannot spoil.
 *
 *     surfsim_checkpoint state = {.size = sizeof state, .lava = lava};
 *     surfsim_checkpoint_write(ctx, "flow.bin", &state);
 *     ...
 *     surfsim_checkpoint_read(ctx, "flow.bin", &state);    state.lava is a new simulator */
#ifndef SURFSIM_CHECKPOINT_H
#define SURFSIM_CHECKPOINT_H

#include <surfsim/lava.h>
#include <surfsim/tectonics.h>
#include <surfsim/wafer.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Exactly one of the simulators is not NULL. Start from a zeroed struct, and set `size`. */
typedef struct surfsim_checkpoint {
    size_t size;
    surfsim_wafer *wafer;
    surfsim_lava *lava;
    surfsim_tectonics *tectonics;
    void *notes; /**< optional: the caller's own bytes, such as its place in a process flow */
    size_t note_bytes;
} surfsim_checkpoint;

/** `ctx` is the simulator's. `path` holds either its earlier content or all of the new, whenever
 * the process or the machine stops, and also if this fails. */
SURFSIM_API surfsim_status surfsim_checkpoint_write(surfsim_context *ctx, const char *path,
                                                    const surfsim_checkpoint *checkpoint);

/** Reads such a file, or a recipe's checkpoint.bin. Sets one simulator, which the caller destroys,
 * and the others to NULL. Unless `notes` is NULL, they must fit into `note_bytes`, which becomes
 * their length. A file that is missing, cut off or altered is SURFSIM_ERR_ARGUMENT. */
SURFSIM_API surfsim_status surfsim_checkpoint_read(surfsim_context *ctx, const char *path,
                                                   surfsim_checkpoint *checkpoint);

#ifdef __cplusplus
}
#endif
#endif
