/* A wafer recipe once read, and the kinds of step in it. */
#ifndef SSIO_WAFER_PLAN_H
#define SSIO_WAFER_PLAN_H

#include "io/checkpoint/checkpoint.h"
#include "io/pass/steps.h"
#include "io/recipe/fields.h"
#include "io/recipe/model.h"
#include "io/wafer/bosch_keys.h"
#include "io/wafer/cutaway_keys.h"
#include "io/wafer/output_keys.h"

typedef struct ssio_step ssio_step;
typedef struct ssio_wafer_plan ssio_wafer_plan;

/* Of the step at hand. Checkpoints hold these numbers. */
typedef enum ssio_step_phase {
    SSIO_STEP_WAITS = 0, /* the wafer is as the step before left it */
    SSIO_STEP_ETCHES = 1,
    SSIO_STEP_HAS_PAUSED = 2, /* for passes and a snapshot, which are still to come */
    SSIO_STEP_HAS_ETCHED = 3
} ssio_step_phase;

/* `job->steps` counts the steps that are done. */
typedef struct ssio_wafer_run {
    ssio_job *job;
    const ssio_wafer_plan *plan;
    surfsim_wafer *wafer;
    uint32_t phase;       /* an ssio_step_phase */
    size_t settled_bytes; /* of the job's results: those of the steps that are done */
    ssio_json films;      /* the summary's items for those that have been stripped */
    ssio_json snapshots;  /* and for those of the step at hand */
    size_t snapshot_count;
    struct ssio_series_frame *frames; /* of the time series so far */
    size_t frame_count;
    ssio_passes passes;
} ssio_wafer_run;

typedef struct ssio_step_kind {
    const char *name;
    /* Reads `step->node`. The plan holds the steps up to this one. */
    surfsim_status (*read)(ssio_job *job, const ssio_wafer_plan *plan, ssio_step *step);
    /* Acts on the wafer, and adds what it did to the step's open object in the summary. A resumed
     * run calls it again. */
    surfsim_status (*run)(ssio_wafer_run *run, const ssio_step *step);
} ssio_step_kind;

extern const ssio_step_kind ssio_mask_step, ssio_deposit_step, ssio_strip_step, ssio_wet_etch_step,
    ssio_bosch_step, ssio_isotropic_etch_step, ssio_directional_etch_step, ssio_pass_step_kind;

/* An isotropic or a directional etch. */
typedef struct ssio_plain_etch {
    surfsim_etch_rate *rates;
    size_t rate_count;
    double time_s;
    double depth_um;     /* of the material that etches fastest */
    double ion_exponent; /* of a directional etch */
    bool is_timed;       /* false if only a depth is known, and the rate is made up */
    int32_t side;
} ssio_plain_etch;

struct ssio_step {
    const ssio_step_kind *kind;
    const ssio_node *node;            /* the value under the kind's name */
    size_t number;                    /* from 1 */
    double resolution_um;             /* 0: as it is */
    const ssio_node *resolution_node; /* where that was given */
    char caption[128];                /* for the picture's title; may be empty */

    surfsim_layout *layout;
    surfsim_mask_params mask; /* a deposit too has its material, thickness and side here */
    size_t stripped_by;       /* the number of the step that takes this film off, or 0 */

    const char *stripped_material;

    double snapshot_every, pause_every; /* of an etch, in s or in cycles; 0: never */

    surfsim_etchant *etchant;
    surfsim_wet_etch_params wet_etch;

    ssio_bosch_keys bosch;
    ssio_plain_etch plain_etch;
};

struct ssio_wafer_plan {
    const ssio_node *wafer_node; /* the root, if the recipe has no such key */
    surfsim_wafer_params wafer;
    const ssio_node *slice_node; /* the slice's coordinate, or NULL */
    double slice_um;
    int slice_axis; /* along which that is measured */
    surfsim_buried_layer *layers;
    ssio_step *steps;
    size_t step_count;
    ssio_output_keys output;
    ssio_cutaway_keys cutaway;
    ssio_pass_list *passes; /* of all steps, then of the whole recipe */
};

enum {
    SSIO_MAX_SNAPSHOTS = 1000
};

/* All end with a NULL name. */
extern const ssio_choice ssio_sides[], ssio_faces[], ssio_boundaries[];

/* The row for the `resolution` that any step may give. */
#define SSIO_RESOLUTION_FIELD(target)                                                              \
    {                                                                                              \
        "resolution", .number = (target), .quantity = SSIO_LENGTH_UM, .range = SSIO_POSITIVE       \
    }

bool ssio_lays_film(const ssio_step *step);
/* Whether the film of step `index` is still there after the steps that have been read. */
bool ssio_film_remains(const ssio_wafer_plan *plan, size_t index);
/* What the wafer is made of at that time: silicon, the buried layers, then the films. */
ssio_materials ssio_materials_present(const ssio_wafer_plan *plan);

/* Reads an etch's "passes", and sets its `pause_every` so that they and its snapshots fall on
 * pauses. `length` is the etch's, in the same unit, or 0 if that is unknown. */
surfsim_status ssio_read_etch_passes(ssio_job *job, const ssio_wafer_plan *plan, ssio_step *step,
                                     ssio_pass_clock clock, double length);
/* Takes an etch through its snapshots, passes and checkpoints, from wherever it stands. Without
 * `moment_of` it has only the last. */
surfsim_status ssio_etch_to_end(ssio_wafer_run *run, const ssio_step *step,
                                surfsim_status (*begin)(surfsim_wafer *wafer,
                                                        const ssio_step *step),
                                ssio_moment (*moment_of)(const surfsim_wafer *wafer));

/* Adds the latest dry etch's report to the step's object in the summary. */
void ssio_summarise_dry_etch(ssio_wafer_run *run, bool is_timed);

surfsim_status ssio_wafer_plan_read(ssio_job *job, const ssio_node *root, void **plan);
void ssio_wafer_plan_destroy(void *plan);

/* Sets the window to the masks' extent and a margin. */
surfsim_status ssio_fit_window(surfsim_context *ctx, ssio_wafer_plan *plan);
/* Narrows the window to the line of the slice, and leaves the masks where they were. */
surfsim_status ssio_slice_window(surfsim_context *ctx, ssio_wafer_plan *plan);
/* Where a point of a mask lies once turned about `centre_um` and shifted. */
void ssio_place_point(const surfsim_mask_params *mask, const double centre_um[2],
                      const double drawn_um[2], double placed_um[2]);
/* Sets the wafer's resolution, unless only wet etches run on it. */
surfsim_status ssio_choose_resolution(surfsim_context *ctx, ssio_wafer_plan *plan);

/* Writes the wafer as it is now, `time_s` into the step, as snapshots/stepN-MMMM.png and .tif. */
surfsim_status ssio_write_snapshot(ssio_wafer_run *run, const ssio_step *step, size_t index,
                                   double time_s);
/* Writes the final height map, picture and meshes, and describes the wafer in the summary. */
surfsim_status ssio_write_wafer_results(ssio_wafer_run *run);
void ssio_release_frames(ssio_wafer_run *run);

extern const ssio_checkpoint_kind ssio_wafer_checkpoint;

#endif
