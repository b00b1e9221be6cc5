/* A dry etch from its start to its end, across pauses. */
#ifndef SS_WAFER_DRIE_STEP_H
#define SS_WAFER_DRIE_STEP_H

#include "core/archive.h"
#include "wafer/drie/etcher.h"

struct ss_dry_step {
    ss_dry_plan plan;
    /* As they began, for the layers that the plan etches, once the state has begun. */
    ss_distance first_fields[SS_MAX_LAYERS];
    ss_dry_state state;
};

void ss_dry_step_destroy(surfsim_context *ctx, ss_dry_step *step);

/* Runs a plan, whose phases it frees. */
surfsim_status ss_dry_step_begin(surfsim_wafer *wafer, ss_dry_plan plan);
/* Goes on with the wafer's unfinished dry etch. */
surfsim_status ss_dry_step_resume(surfsim_wafer *wafer);
/* Gives the wafer its layers as the unfinished etch has left them. */
surfsim_status ss_dry_step_show(surfsim_wafer *wafer);
/* Empties the wafer's layers that the plan etches. The first time, the step keeps them. */
void ss_dry_step_take_layers(surfsim_wafer *wafer, ss_dry_step *step);
void ss_dry_step_archive(ss_archive *archive, surfsim_wafer *wafer, ss_dry_step *step);

#endif
