/* The reconstruction's patches, octree and field on whole grids, in double precision. */
#ifndef TEST_RECONSTRUCT_PLAIN_H
#define TEST_RECONSTRUCT_PLAIN_H

#include "geometry/poisson/octree.h"

typedef struct plain_cell {
    ss_vec3 centre, normal; /* lengths are in cells */
    double samples, offset;
    double area, trust, share, passed;

    /* Of the node at its low corner, and of the brick that holds it. */
    bool exists, is_core;
    double field, carried_source, carried_screening;
} plain_cell;

typedef struct plain_grid {
    int depth, side;
    plain_cell *cells;
} plain_grid;

plain_grid plain_create(int depth);
/* NULL outside the cube. */
plain_cell *plain_at(const plain_grid *grid, int x, int y, int z);

void plain_add_samples(const plain_grid *grid, const poisson_patch *samples, size_t count);
void plain_add_finer(const plain_grid *grid, const plain_grid *finer);
/* Follows either. `mean_area` is that of a sample, in cell faces. */
void plain_weigh(const plain_grid *grid, double mean_area);
/* `coarse` is NULL at the first depth. */
void plain_solve(const plain_grid *grid, const plain_grid *coarse,
                 const ss_poisson_problem *problem, ss_relaxation plan);

#endif
