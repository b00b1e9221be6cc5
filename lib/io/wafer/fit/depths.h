/* The fit of a Bosch step to measured depths: its data, and its parts. */
#ifndef SSIO_WAFER_FIT_DEPTHS_H
#define SSIO_WAFER_FIT_DEPTHS_H

#include "io/fit/model.h"
#include "io/wafer/fit/depth_table.h"
#include "io/wafer/plan.h"

typedef struct ssio_depth_fit {
    const char *path;
    ssio_depth_table table;
    double deepest_um;             /* of the fitted rows */
    size_t mask_index, etch_index; /* in the plan's steps */
    bool varies_depth, varies_undercut;

    double land_um[SSIO_MAX_DEPTH_ROWS][2]; /* beside each opening, in full and in a draft */
    surfsim_fit_point points[SSIO_MAX_DEPTH_ROWS];
    char names[SSIO_MAX_DEPTH_ROWS][32];
} ssio_depth_fit;

/* Chooses the steps to simulate, and what to vary if the list is empty. */
surfsim_status ssio_choose_keys(surfsim_context *ctx, const ssio_wafer_plan *plan,
                                ssio_key_list *vary, ssio_depth_fit *fit);
surfsim_status ssio_describe_key(ssio_job *job, const void *plan, const void *data, const char *key,
                                 ssio_fittable *out);

/* Etches the opening of one row, alone on a blank wafer. */
surfsim_status ssio_simulate_depth(surfsim_context *ctx, const ssio_wafer_plan *plan,
                                   ssio_depth_fit *fit, size_t row, bool is_draft,
                                   double *depth_um);

surfsim_status ssio_write_depth_chart(surfsim_context *ctx, const char *path, const void *data);

#endif
