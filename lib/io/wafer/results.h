/* The parts of ssio_write_wafer_results. */
#ifndef SSIO_WAFER_RESULTS_H
#define SSIO_WAFER_RESULTS_H

#include "io/wafer/plan.h"

/* Adds the wafer, its openings, the named cuts and the loose pieces to the summary. */
surfsim_status ssio_summarise_shape(ssio_wafer_run *run);
/* Writes a mesh of each material, and lists them in the summary. */
surfsim_status ssio_write_meshes(ssio_wafer_run *run);

#endif
