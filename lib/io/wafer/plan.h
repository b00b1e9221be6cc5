/* A wafer recipe once read, and the kinds of step in it. */
#ifndef SSIO_WAFER_PLAN_H
#define SSIO_WAFER_PLAN_H

#include "io/recipe/fields.h"
#include "io/recipe/model.h"
#include "io/wafer/output_keys.h"

typedef struct ssio_step ssio_step;
typedef struct ssio_wafer_plan ssio_wafer_plan;

typedef struct ssio_wafer_run {
    ssio_job *job;
    const ssio_wafer_plan *plan;
    surfsim_wafer *wafer;
} ssio_wafer_run;

typedef struct ssio_step_kind {
    const char *name;
    /* Reads `step->node`. The plan holds the steps up to this one. */
    surfsim_status (*read)(ssio_job *job, const ssio_wafer_plan *plan, ssio_step *step);
    /* Acts on the wafer, and adds what it did to the step's open object in the summary. */
    surfsim_status (*run)(ssio_wafer_run *run, const ssio_step *step);
} ssio_step_kind;

extern const ssio_step_kind ssio_mask_step, ssio_strip_step, ssio_wet_etch_step;

struct ssio_step {
    const ssio_step_kind *kind;
    const ssio_node *node;            /* the value under the kind's name */
    size_t number;                    /* from 1 */
    double resolution_um;             /* 0: as it is */
    const ssio_node *resolution_node; /* where that was given */
    char caption[128];                /* for the picture's title; may be empty */

    surfsim_layout *layout;
    surfsim_mask_params mask;

    const char *stripped_material;

    surfsim_etchant *etchant;
    surfsim_wet_etch_params wet_etch;
};

struct ssio_wafer_plan {
    const ssio_node *wafer_node; /* the root, if the recipe has no such key */
    surfsim_wafer_params wafer;
    surfsim_buried_layer *layers;
    ssio_step *steps;
    size_t step_count;
    ssio_output_keys output;
};

/* Both end with a NULL name. */
extern const ssio_choice ssio_sides[], ssio_boundaries[];

/* The row for the `resolution` that any step may give. */
#define SSIO_RESOLUTION_FIELD(target)                                                              \
    {                                                                                              \
        "resolution", .number = (target), .quantity = SSIO_LENGTH_UM, .range = SSIO_POSITIVE       \
    }

/* Refuses a name that the wafer would refuse for a film or a buried layer. */
surfsim_status ssio_check_material(surfsim_context *ctx, const ssio_node *map);

surfsim_status ssio_wafer_plan_read(ssio_job *job, const ssio_node *root, void **plan);
void ssio_wafer_plan_destroy(void *plan);

/* Sets the window to the masks' extent and a margin. */
surfsim_status ssio_fit_window(surfsim_context *ctx, ssio_wafer_plan *plan);

/* Writes the wafer as it is now, `time_s` into the step, as snapshots/stepN-MMMM.png and .tif. */
surfsim_status ssio_write_snapshot(ssio_wafer_run *run, const ssio_step *step, size_t index,
                                   double time_s);
/* Writes the final height map, picture and meshes, and describes the wafer in the summary. */
surfsim_status ssio_write_wafer_results(ssio_wafer_run *run);

#endif
