/* How a signed-distance field is laid out; shared by host and kernels.
 *
 * Voxel (i, j, k) has its centre at (i + 0.5, j + 0.5, k + 0.5) cells from the window's corner on
 * the top face, so the wafer has k < 0. A voxel is a short: distance in 1/DISTANCE_ONE of a cell,
 * negative inside, never 0, clamped to ±DISTANCE_BAND. Voxels come in bricks of 8 x 8 x 8, x
 * fastest. An index holds a brick number for each place; equal bricks are stored once. */
#ifndef SS_CL_DISTANCE_LAYOUT_H
#define SS_CL_DISTANCE_LAYOUT_H

#define DISTANCE_ONE 8192
#define DISTANCE_BAND 20480 /* 2.5 cells */
#define VOXEL_BRICK_EDGE 8
#define VOXEL_BRICK_SIZE 512
#define VOXEL_BRICK_OUTSIDE 0u /* every field stores these two bricks first */
#define VOXEL_BRICK_INSIDE 1u
/* While a field is being built, its index may also say these. */
#define VOXEL_BRICK_PENDING 2u /* needs its voxels worked out */
#define VOXEL_BRICK_AS_X 3u    /* the same as the brick before it in x */
#define VOXEL_BRICK_AS_Y 4u    /* the same as the brick before it in y */
/* Bricks start where k is this modulo 8, which puts the band round z = 0 in one layer of them. */
#define VOXEL_BRICK_PHASE 4

typedef struct ss_extent {
    int nx, ny;   /* voxels across the window; those beyond are mirrored or wrapped */
    int periodic; /* 0 or 1 */
    int k0;       /* the lowest voxel of the index; all is outside below it, and above the index */
    int bricks_x, bricks_y, bricks_z;
} ss_extent;

#endif
