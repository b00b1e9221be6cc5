/* The parts of a remesh, on snapshots: a new mesh is made, and the state is carried over to it. */
#ifndef SS_TECTONICS_REMESH_H
#define SS_TECTONICS_REMESH_H

#include "tectonics/remesh/quality.h"

#include <surfsim/tree.h>

/* These three give a snapshot with its mesh alone. A grid's elements may be inverted, where the
 * sides fold.
 */
surfsim_status ss_regrid(surfsim_context *ctx, const ss_tectonic_setting *setting,
                         const ss_snapshot *old, ss_snapshot *out);
/* `origins` gets the old number of each element that is as it was, or SS_NONE; free it. */
surfsim_status ss_mend_locally(surfsim_context *ctx, const ss_tectonic_setting *setting,
                               const ss_snapshot *old, ss_snapshot *out, uint32_t **origins);
/* Repairs only the elements that would not last. */
surfsim_status ss_mend_grid(surfsim_context *ctx, const ss_tectonic_setting *setting,
                            const ss_snapshot *grid, ss_snapshot *out);

/* Fills in the fields and the markers of `fresh`. `origins` may be NULL. */
surfsim_status ss_carry_over(surfsim_context *ctx, const ss_tectonic_setting *setting,
                             const ss_snapshot *old, const uint32_t *origins, ss_snapshot *fresh);

/* The part of that which concerns nodes. `tree` is of the old elements. */
surfsim_status ss_carry_nodes(surfsim_context *ctx, const ss_tectonic_setting *setting,
                              const ss_snapshot *old, surfsim_tree *tree, ss_snapshot *fresh);

/* Adds `sign` times what each element's stress gains, on average, as the state swings about
 * its rest. It does so for a time that suits elements of `height_m`, whatever its own step. */
surfsim_status ss_add_relaxation(surfsim_context *ctx, const ss_tectonic_setting *setting,
                                 const ss_snapshot *state, double height_m, double sign,
                                 double (*sums_pa)[6]);

/* All of it, by the setting's method. On failure there is nothing to release. */
surfsim_status ss_remesh(surfsim_context *ctx, const ss_tectonic_setting *setting,
                         const ss_snapshot *old, ss_snapshot *out);

#endif
