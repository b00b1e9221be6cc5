/* The gas that a process gets to from one face or both. The other face is sealed at the level of
 * its outermost silicon, as if the wafer sat in a holder. */
#ifndef SS_WAFER_REACH_H
#define SS_WAFER_REACH_H

#include "cl/wafer/reach_layout.h"
#include "wafer/columns.h"

#include <surfsim/wafer.h>

/* A zeroed struct may be released. */
typedef struct ss_reach {
    ss_reach_limits limits;
    ss_columns columns; /* these two are kept only if limits.has_cavities */
    ss_buffer states;   /* see gas_reach in cl/wafer/reach.h */
} ss_reach;

/* The kernel arguments that REACH_PARAMETERS receives. */
#define SS_REACH(reach)                                                                            \
    SS_VALUE((reach).limits), SS_BUFFER((reach).columns.start_buffer),                             \
        SS_BUFFER((reach).columns.edge_buffer), SS_BUFFER((reach).states)

typedef struct ss_gas_voxel {
    uint32_t column;
    int32_t k;
} ss_gas_voxel;

/* Gas that counts as reached although the hole to it may be too small for voxels to show. */
typedef struct ss_inlets {
    ss_gas_voxel *voxels; /* released by free() */
    size_t count;
} ss_inlets;

/* Release the result whether or not this succeeds. */
surfsim_status ss_reach_find(surfsim_context *ctx, const ss_distance *silicon,
                             const ss_distance *solid, surfsim_side side, const ss_inlets *inlets,
                             ss_reach *out);
/* The same for another solid, between the faces that an earlier search found. */
surfsim_status ss_reach_within(surfsim_context *ctx, const ss_distance *solid,
                               const ss_reach_limits *faces, const ss_inlets *inlets,
                               ss_reach *out);
/* Adds the runs that a kernel has flagged as broken into. */
surfsim_status ss_reach_add_inlets(surfsim_context *ctx, ss_reach *reach, ss_inlets *inlets);
void ss_reach_release(surfsim_context *ctx, ss_reach *reach);

#endif
