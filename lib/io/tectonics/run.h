/* A tectonic model at work, and the files that it leaves. */
#ifndef SSIO_TECTONICS_RUN_H
#define SSIO_TECTONICS_RUN_H

#include "io/checkpoint/checkpoint.h"
#include "io/tectonics/plan.h"

#define SSIO_FRAME_NAME "frames/%04zu.vtu"
#define SSIO_FINAL_NAME "final.vtu"
#define SSIO_TOPOGRAPHY_NAME "topography.tif"
#define SSIO_PICTURE_NAME "picture.png"

/* A row of history.csv. */
typedef struct ssio_frame_record {
    uint64_t steps, remeshes, elements;
    double time_s, pressure_pa, plastic_strain, lowest_top_m, highest_top_m, plate_force_n[4];
} ssio_frame_record;

typedef struct ssio_tectonics_run {
    ssio_job *job;
    const ssio_tectonics_plan *plan;
    surfsim_tectonics *tectonics;
    surfsim_tectonics_info info;
    ssio_frame_record *frames;
    size_t frame_count;
    bool has_stopped;   /* for passes, which have yet to run */
    bool has_frame_due; /* once they have */
    ssio_passes passes;
} ssio_tectonics_run;

/* Fails if the results would take the place of the mesh that the model starts from. */
surfsim_status ssio_refuse_to_replace_mesh(const ssio_tectonics_run *run);
/* Removes an earlier run's results, but for the frames that this one goes on from. */
surfsim_status ssio_start_frames(const ssio_tectonics_run *run);
/* Writes the present state as the next frame, and brings frames.pvd and history.csv up to date. */
surfsim_status ssio_add_frame(ssio_tectonics_run *run);
surfsim_status ssio_write_final_frame(const ssio_tectonics_run *run);
double ssio_mean_pressure_pa(const surfsim_tectonics_totals *totals);

extern const ssio_checkpoint_kind ssio_tectonics_checkpoint;

/* The summary's figures, the last state, the topography and the picture. */
surfsim_status ssio_write_tectonic_results(const ssio_tectonics_run *run);

#endif
