/* The files and the summary of a lava run. */
#ifndef SSIO_LAVA_RESULTS_H
#define SSIO_LAVA_RESULTS_H

#include "io/lava/plan.h"

typedef struct ssio_lava_run {
    ssio_job *job;
    const ssio_lava_plan *plan;
    surfsim_lava *lava;
    surfsim_lava_info info; /* as of the last stop */
    double changed_s;       /* the changes of the ground up to this time have been made */
    ssio_passes passes;
} ssio_lava_run;

surfsim_status ssio_lava_write_snapshot(const ssio_lava_run *run, size_t number);
surfsim_status ssio_lava_write_results(const ssio_lava_run *run);
surfsim_status ssio_lava_summarise(const ssio_lava_run *run, const surfsim_view *thickness,
                                   ssio_lava_overlap *overlap);

#endif
