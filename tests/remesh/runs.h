/* Coarse versions of the rift of bench/, as a box or on an imported mesh. */
#ifndef TEST_REMESH_RUNS_H
#define TEST_REMESH_RUNS_H

#include "bench/rift_case.h"
#include "meshes.h"

surfsim_tectonics *start_rift(const rift_case *rift, bool is_box);
/* A rift of few elements whose bottom is restored every few hundred steps. */
rift_case restless_rift(void);
void run_to_step(surfsim_tectonics *run, uint64_t step);
surfsim_tectonics_info describe(surfsim_tectonics *run);
saved_state save(surfsim_tectonics *run);

#endif
