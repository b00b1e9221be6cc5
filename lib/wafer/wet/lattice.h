/* Laying the diamond lattice over a wafer; see cl/wafer/wet/lattice_layout.h. */
#ifndef SS_WAFER_WET_LATTICE_H
#define SS_WAFER_WET_LATTICE_H

#include "cl/wafer/reach_layout.h"
#include "cl/wafer/wet/lattice_layout.h"
#include "wafer/crystal.h"
#include "wafer/distance.h"

/* Fills all but the gaps. `skins` has the bits of surfsim_side of the faces that get one, which
 * only a {100} or {110} wafer can. `core` is the size of a brick along i, j and k. */
surfsim_status ss_lattice_create(surfsim_context *ctx, const ss_crystal *crystal,
                                 const ss_grid *grid, const ss_reach_limits *faces, int32_t skins,
                                 const int core[3], ss_lattice *out);

#endif
