/* A caller's parameters for a reconstruction. */
#ifndef SS_POISSON_PARAMS_H
#define SS_POISSON_PARAMS_H

#include <surfsim/reconstruct.h>

/* Lays them (or NULL) over the defaults, and checks them. `merge` is filled, and `out` points to
 * it, only if facets are to be merged. */
surfsim_status ss_reconstruct_params_read(surfsim_context *ctx,
                                          const surfsim_reconstruction_params *caller,
                                          surfsim_reconstruction_params *out,
                                          surfsim_mesh_params *merge);

#endif
