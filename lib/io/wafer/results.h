/* The parts of ssio_write_wafer_results. */
#ifndef SSIO_WAFER_RESULTS_H
#define SSIO_WAFER_RESULTS_H

#include "io/picture/wafer_cutaway.h"
#include "io/wafer/plan.h"

/* A snapshot is drawn at the end, when the view that suits the finished wafer is known. */
typedef struct ssio_series_frame {
    ssio_bodies bodies;
    char caption[64];
} ssio_series_frame;

/* Adds the wafer, its openings, the named cuts and the loose pieces to the summary. */
surfsim_status ssio_summarise_shape(ssio_wafer_run *run);
/* Writes the mesh of each material, and lists them in the summary. */
surfsim_status ssio_write_meshes(ssio_wafer_run *run, const ssio_bodies *bodies);

/* Takes over the bodies of a snapshot, for the time series, and empties `*bodies`. */
surfsim_status ssio_keep_frame(ssio_wafer_run *run, ssio_bodies *bodies, const ssio_step *step,
                               double time_s);
/* Writes those that the recipe asks for of cutaway.png, the turntable and the time series. */
surfsim_status ssio_write_cutaways(ssio_wafer_run *run, const ssio_cutaway *cutaway);

#endif
