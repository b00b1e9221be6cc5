/* A tectonic run as checkpoints and the remesher see it. */
#ifndef SS_TECTONICS_SOLVER_H
#define SS_TECTONICS_SOLVER_H

#include "core/compute.h"
#include "tectonics/setting.h"
#include "tectonics/snapshot.h"

/* The mesh on the device, in the solver's numbering, in which a node may appear more than once. */
typedef struct ss_device_mesh {
    uint32_t node_count, element_count;
    ss_buffer places; /* a double4 a node: x, y, z and something else */
    ss_buffer lists;  /* starts with a uint4 an element: its nodes, times CORNER_SCALE */
    uint32_t
        kinds_at; /* where `lists` has a uint a node, whose low six bits are its boundary bits */
} ss_device_mesh;

surfsim_context *ss_tectonics_context(const surfsim_tectonics *tectonics);
const ss_tectonic_setting *ss_tectonics_setting(const surfsim_tectonics *tectonics);
/* Valid until the next ss_tectonics_put. */
ss_device_mesh ss_tectonics_device_mesh(const surfsim_tectonics *tectonics);

/* Copies the state from the device. Release the snapshot. */
surfsim_status ss_tectonics_take(surfsim_tectonics *tectonics, ss_snapshot *out);
/* The same, but it can be cancelled. */
surfsim_status ss_tectonics_take_in_run(surfsim_tectonics *tectonics, ss_snapshot *out);
/* Replaces the state, and releases the snapshot. After a failure the old state stands. */
surfsim_status ss_tectonics_put(surfsim_tectonics *tectonics, ss_snapshot *snapshot);

/* In remesh/. Called between two check intervals, unless the method is none or the mesh stands
 * still. Tests the mesh; if it fails, puts a new one with `clock.remeshes` one higher and
 * `clock.step_s` 0. It keeps nothing between calls, or a loaded run would differ. */
surfsim_status ss_remesh_if_needed(surfsim_tectonics *tectonics);
/* Called in its place if the method is none: ends a run that a flat element makes crawl. */
surfsim_status ss_stop_if_flat(surfsim_tectonics *tectonics);

/* Gives SURFSIM_ERR_DIVERGED, with a message that the next step cannot be taken. */
surfsim_status ss_report_divergence(surfsim_tectonics *tectonics, uint32_t element,
                                    const char *fate, const char *advice);

#endif
