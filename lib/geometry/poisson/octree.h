/* The octree of bricks, which grows a depth at a time as the field on it is solved. */
#ifndef SS_POISSON_OCTREE_H
#define SS_POISSON_OCTREE_H

#include "geometry/poisson/patches.h"

typedef struct ss_bricks {
    uint32_t count;
    ss_buffer bricks; /* a poisson_brick each */
    ss_buffer field;  /* empty until it is solved */
    /* The terms of patches that act no deeper. */
    ss_buffer carried_source, carried_screening;
} ss_bricks;

/* Starts zeroed. */
typedef struct ss_octree {
    uint32_t depth;
    ss_bricks coarse, fine; /* of the last two depths */
    ss_buffer children;     /* eight for each brick of every depth but the last */
    uint32_t first_child[POISSON_MAX_DEPTH + 1];
} ss_octree;

typedef struct ss_poisson_problem {
    bool is_scan;   /* the solid reaches the cube's floor and sides */
    float outwards; /* 1, or -1 to turn every normal round */
    uint32_t depth; /* the last */
} ss_poisson_problem;

/* The eigenvalues of the system, scaled by its diagonal, lie between 0 and 2. Chebyshev's iteration
 * damps the errors of those from `lowest` up. */
typedef struct ss_relaxation {
    int steps;
    double lowest;
} ss_relaxation;

/* Adds the bricks of the patches' depth: POISSON_FULL_DEPTH at first, and then the next. */
surfsim_status ss_octree_grow(surfsim_context *ctx, const ss_patches *patches, ss_octree *tree);
/* Solves for the field on those bricks. */
surfsim_status ss_octree_solve(surfsim_context *ctx, const ss_poisson_problem *problem,
                               const ss_patches *patches, ss_relaxation plan, ss_octree *tree);
void ss_octree_release(surfsim_context *ctx, ss_octree *tree);

#endif
