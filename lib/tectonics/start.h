/* The first state of a run. */
#ifndef SS_TECTONICS_START_H
#define SS_TECTONICS_START_H

#include "tectonics/setting.h"
#include "tectonics/snapshot.h"

/* Fills `out`, which is to be released even after a failure, and what `setting` says of the mesh.
 */
surfsim_status ss_first_state(surfsim_context *ctx, const surfsim_tectonics_params *params,
                              ss_tectonic_setting *setting, ss_snapshot *out);

surfsim_status ss_check_layers(surfsim_context *ctx, const char *whose,
                               const surfsim_rock_layer *layers, size_t count, uint32_t rock_count);

/* Sets temperatures and heat production, and may change the markers' rocks. A half-space is made of
 * `deepest_rock`. */
surfsim_status ss_lay_geotherm(surfsim_context *ctx, const surfsim_geotherm *given,
                               const ss_tectonic_setting *setting, uint32_t deepest_rock,
                               ss_snapshot *state);
surfsim_status ss_lay_weak_zones(surfsim_context *ctx, const surfsim_weak_zone *zones, size_t count,
                                 ss_snapshot *state);

#endif
