/* The checkpoints of a recipe's run, for every model that is one simulation.
 *
 *     ssio_checkpoint_open(job, &kind, run, &state);     gives the simulator if the run resumes
 *     ...                                                otherwise make one; open the passes
 *     ssio_checkpoint_begin(job, state, &passes);        puts back the rest
 *     while (more to do) {
 *         ssio_checkpoint_arm(job);
 *         status = a call that goes on to the same bits after a cancellation;
 *         ...                                            note in `run` what it has reached
 *         SS_TRY(ssio_checkpoint_poll(job, status));
 *     }
 *     ssio_checkpoint_end(job);
 *     ...                                                write the results
 *     status = ssio_checkpoint_close(job, status);       whatever has happened
 *
 * Wherever a cancellation can come, what `store_place` saves must say how to go on. A case of a
 * sweep or a fit has no checkpoints; there these calls only prepare the folder and pass statuses
 * on.
 */
#ifndef SSIO_CHECKPOINT_CHECKPOINT_H
#define SSIO_CHECKPOINT_CHECKPOINT_H

#include "io/checkpoint/state.h"
#include "io/pass/steps.h"

#define SSIO_CHECKPOINT_NAME "checkpoint.bin"

typedef struct ssio_checkpoint_kind {
    const char *simulator_tag;
    /* Writes, or reads and checks, the run's place in its plan. */
    void (*store_place)(ssio_container *file, void *run);
    /* Says how far the run has got, as in "step 120". Any progress changes the text. */
    surfsim_status (*locate)(void *run, char *text, size_t capacity);
    /* Optional: whether a resumed run may change this key of the root. If so it can be lengthened,
     * and always leaves a checkpoint of its end. */
    bool (*may_change)(const char *key);
} ssio_checkpoint_kind;

/* Makes no folder. Without `job->resume`, refuses one with an unfinished run. `*state` starts
 * zeroed; the simulator that it may get is the caller's. */
surfsim_status ssio_checkpoint_open(ssio_job *job, const ssio_checkpoint_kind *kind, void *run,
                                    surfsim_checkpoint *state);
/* Prepares the folder. The simulator and the passes must last until the checkpoint is closed. */
surfsim_status ssio_checkpoint_begin(ssio_job *job, surfsim_checkpoint state, ssio_passes *passes);

/* Until the poll, the job's context cancels a call once a checkpoint is due. */
void ssio_checkpoint_arm(ssio_job *job);
/* Saves if that is due. Yields a failure or the host's cancellation, and otherwise SURFSIM_OK. */
surfsim_status ssio_checkpoint_poll(ssio_job *job, surfsim_status status);
surfsim_status ssio_checkpoint_save(ssio_job *job);

/* The simulation is over. A run that has a checkpoint gets a last one. */
surfsim_status ssio_checkpoint_end(ssio_job *job);
/* For a run that cannot go on. */
void ssio_checkpoint_discard(ssio_job *job);
/* Yields `status`. After a cancellation it saves first, and the message says how to go on. */
surfsim_status ssio_checkpoint_close(ssio_job *job, surfsim_status status);

#endif
