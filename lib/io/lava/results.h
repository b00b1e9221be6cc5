/* The files and the summary of a lava run. */
#ifndef SSIO_LAVA_RESULTS_H
#define SSIO_LAVA_RESULTS_H

#include "io/checkpoint/checkpoint.h"
#include "io/lava/plan.h"

/* Checkpoints hold these numbers. */
typedef enum ssio_lava_phase {
    SSIO_LAVA_FLOWS = 0,
    SSIO_LAVA_RUNS_PASSES = 1,
    SSIO_LAVA_HAS_STOPPED = 2, /* for a snapshot, a change of the ground or the end */
    SSIO_LAVA_HAS_ENDED = 3
} ssio_lava_phase;

typedef struct ssio_lava_run {
    ssio_job *job;
    const ssio_lava_plan *plan;
    surfsim_lava *lava;
    surfsim_lava_info info; /* as of the last stop */
    double changed_s;       /* the changes of the ground up to this time have been made */
    uint32_t phase;         /* an ssio_lava_phase */
    double now_s;           /* what the last advance that came to its end was asked for */
    bool is_described;      /* `info` is of that time */
    bool wants_snapshots;
    size_t snapshot_count;
    ssio_json snapshots; /* the items of the summary's list */
    ssio_passes passes;
} ssio_lava_run;

extern const ssio_checkpoint_kind ssio_lava_checkpoint;

surfsim_status ssio_lava_write_snapshot(ssio_lava_run *run, size_t number);
surfsim_status ssio_lava_write_results(const ssio_lava_run *run);
surfsim_status ssio_lava_summarise(const ssio_lava_run *run, const surfsim_view *thickness,
                                   ssio_lava_overlap *overlap);

#endif
