/* Which gas can be reached from the face that is being worked on; see lib/wafer/reach.h. */
#ifndef SS_CL_REACH_H
#define SS_CL_REACH_H

#include "wafer/distance.h"
#include "wafer/reach_layout.h"

typedef struct gas_reach {
    ss_reach_limits limits;
    global const uint *column_start;
    global const int *edges;
    global uint *states; /* of each run of gas; then for each a flag that it was broken into */
} gas_reach;

#define REACH_PARAMETERS                                                                           \
    ss_reach_limits reach_limits, global const uint *reach_start, global const int *reach_edges,   \
        global uint *reach_states
#define GAS_REACH(name)                                                                            \
    const gas_reach name = {reach_limits, reach_start, reach_edges, reach_states}

/* The state of the run that holds a gas voxel. Only where limits.has_cavities. */
INLINE global uint *gas_run(const gas_reach *reach, const ss_extent *extent, int3 voxel)
{
    const uint column = (uint)into_window(voxel.y, extent->ny, extent->periodic) * extent->nx +
                        (uint)into_window(voxel.x, extent->nx, extent->periodic);
    uint edge = reach->column_start[column];
    while (edge < reach->column_start[column + 1] && reach->edges[edge] <= voxel.z)
        edge += 2;
    return reach->states + edge / 2 + column;
}

INLINE bool is_sealed_off(const gas_reach *reach, float z)
{
    return (!reach->limits.from_top && z > reach->limits.top) ||
           (!reach->limits.from_bottom && z < reach->limits.bottom);
}

#endif
