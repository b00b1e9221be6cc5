/* A dry etch from its start to its end, across pauses. */
#ifndef SS_WAFER_DRIE_STEP_H
#define SS_WAFER_DRIE_STEP_H

#include "wafer/drie/etcher.h"

struct ss_dry_step {
    ss_dry_plan plan;
    /* As they began, for the layers that the plan etches, once the wafer shows a later shape. */
    ss_distance first_fields[SS_MAX_LAYERS];
    ss_dry_state state;
};

void ss_dry_step_destroy(surfsim_context *ctx, ss_dry_step *step);

/* Runs a plan, whose phases it frees. */
surfsim_status ss_dry_step_begin(surfsim_wafer *wafer, ss_dry_plan plan);
/* Goes on with the wafer's unfinished dry etch. */
surfsim_status ss_dry_step_resume(surfsim_wafer *wafer);

#endif
