/* Shared by host and kernels; see lib/wafer/reach.h. */
#ifndef SS_CL_REACH_LAYOUT_H
#define SS_CL_REACH_LAYOUT_H

#define GAS_CLOSED 0u
#define GAS_OPEN 1u

typedef struct ss_reach_limits {
    float top, bottom; /* z of the highest and the lowest silicon, in cells */
    int from_top, from_bottom;
    int has_cavities; /* some gas between the faces cannot be reached */
    int run_count;    /* of gas */
} ss_reach_limits;

#endif
