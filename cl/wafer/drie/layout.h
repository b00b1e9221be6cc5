/* The voxel simulator's data; shared by host and kernels. Lengths are in cells and times in s.
 *
 * A cell here is the cube between eight voxel centres. Cell (i, j, k) has its centre at the point
 * (i, j, k), and the voxels i - 1 and i for corners. One whose corners differ in sign is a surface
 * voxel, and has one element. */
#ifndef SS_CL_DRIE_LAYOUT_H
#define SS_CL_DRIE_LAYOUT_H

#define DRIE_MAX_LAYERS 64
/* The farthest that a surface moves at once. Each listing can move the film's edge by part of a
 * cell, so a cycle is best etched in one stroke. */
#define LONGEST_STROKE 30.0f
/* Layers of bricks listed past the first solid one, so that no stroke comes near the unlisted. */
#define SLAB_MARGIN 4
#define RAY_BATCH 16
#define ION_QUANTILES 1024
#define SOLVER_MAX_CHUNKS 1024

/* Where the hit of an element's ray is kept. Those of a group's `lanes` elements lie side by side.
 */
#define HIT_PLACE(element, ray, rays, lanes)                                                       \
    (((size_t)((element) / (lanes)) * (rays) + (ray)) * (lanes) + (element) % (lanes))

/* A group erodes a whole brick of voxels on a CPU, and one z of it on a GPU. */
#define ERODED_PARTS(lanes) ((lanes) == 1 ? 1u : 8u)

#define STROKES_WHOLE 0u
#define STROKES_HALF 1u        /* silicon only, up to the middle of its bare time */
#define STROKES_FROM_MIDDLE 2u /* whole, with the silicon's flux as it is after STROKES_HALF */

/* The first three are those of surfsim_transport. */
#define TRANSPORT_REEMISSION 0u
#define TRANSPORT_DIRECT 1u
#define TRANSPORT_SOLID_ANGLE 2u
#define TRANSPORT_BATH 3u /* the same flux wherever the gas can be reached */

/* The part of the wafer that is listed, in bricks of cells. */
typedef struct ss_slab {
    int cells_x, cells_y; /* one more than the voxels if the sides are mirrors */
    int bricks_x, bricks_y, bricks_z;
    int k0;
    int periodic;
    int up; /* the z of the direction to the plasma: 1 or -1 */
} ss_slab;

/* A layer as it was when the step began. Where two overlap, the first in the table has the voxel.
 */
typedef struct ss_material {
    int k0, bricks_z;
    unsigned first_place, first_brick;
    int is_silicon;
    int kind;      /* the same for layers of one material */
    int rank;      /* a cell that shows several layers gets an element of the highest */
    float stored;  /* thickness, as the field has it */
    float stretch; /* that over the true thickness */
} ss_material;

typedef struct ss_rate {
    float neutral, ion, sticking;
    float longest_stroke;
} ss_rate;

/* A disc on the surface. Its normal points into the gas. */
typedef struct ss_element {
    float x, y, z;
    float radius;
    float normal_x, normal_y, normal_z;
    unsigned layer;
} ss_element;

/* The neutral fluxes, which are kept to start the next solve from. */
#define FLUX_DEPOSITOR 0u
#define FLUX_COVERED 1u /* of etchant, as a time step begins */
#define FLUX_BARE 2u    /* of etchant, once the floor is clear */

/* The solver's vectors lie in one buffer, in this order. Each has two more entries than there are
 * elements, for the sky and for lost rays. */
enum {
    VECTOR_X,
    VECTOR_KEPT,
    VECTOR_R,
    VECTOR_SHADOW_R,
    VECTOR_P,
    VECTOR_V,
    VECTOR_T,
    VECTOR_LEAVING,
    VECTOR_COUNT
};
#define VECTOR_PITCH(element_count) (((size_t)(element_count) + 2 + 63) / 64 * 64)

/* So do its sums, four floats for each of SOLVER_MAX_CHUNKS. A chunk's sizes are its largest
 * residual, its part of rho, and the iterations so far. */
enum {
    SUMS_EVEN_SIZES,
    SUMS_ODD_SIZES,
    SUMS_OF_V,
    SUMS_OF_T,
    SUMS_COUNT
};

/* The stages of a solve. The four from SOLVE_V on make an iteration. */
enum {
    SOLVE_START,
    SOLVE_RESIDUAL,
    SOLVE_V,
    SOLVE_HALF_STEP,
    SOLVE_T,
    SOLVE_FULL_STEP,
    SOLVE_KEEP,
    /* All of them in one work-item of a CPU. The sums then start with 1 if it converged, and the
     * iterations. */
    SOLVE_WHOLE
};
#define ITERATIONS_PER_START 150
/* For the largest residual. The error is that times the system's condition, which grows as the
 * square of the iterations that it takes. */
#define TOLERANCE_AFTER(iterations) (2e-3f / (1 + (float)((iterations) * (iterations)) / 4))
#define LEAST_TOLERANCE 2e-6f
#define STAGE_GATHERS(stage) ((stage) == SOLVE_RESIDUAL || (stage) == SOLVE_V || (stage) == SOLVE_T)
#define STAGE_SUMS(stage) (STAGE_GATHERS(stage) || (stage) == SOLVE_FULL_STEP)

typedef struct ss_solver_stage {
    unsigned stage, iteration;
    unsigned by_chunks; /* the items are chunks, and not elements */
    float tolerance;
    unsigned element_count, chunk_size, chunks, rays;
    unsigned which; /* a FLUX_ */
} ss_solver_stage;

/* What an element hands on to the one that follows it in its cell. */
typedef struct ss_coat {
    float film;
    float bare;    /* the share of the silicon's etching time that it has no film for */
    float flux[3]; /* negative: not known yet */
} ss_coat;

/* The passes over the coats. */
enum {
    COATS_GROW,
    COATS_TIME,
    COATS_SHARE_BARE_TIME,
    COATS_CLEAR
};

typedef struct ss_coat_pass {
    unsigned pass;
    float time;
    float bare_time; /* the last part of it, for which silicon is bare */
    unsigned late;   /* the FLUX_ that holds then */
    unsigned strip;  /* the old film goes before a new one grows */
} ss_coat_pass;

/* The passes that collect the pool of bricks. */
enum {
    POOL_FLAG,
    POOL_MOVE,
    POOL_RENUMBER
};

/* An element's motion, and the voxels that it may change, from the corner of its brick. */
typedef struct ss_stroke {
    float swell, push; /* in all directions, and against the normal */
    signed char low[3], high[3];
    unsigned char interior, layer;
} ss_stroke;

/* The same for a brick of elements. A box is empty if low > high. */
typedef struct ss_brick_strokes {
    signed char low[3], high[3];
    signed char unused[2];
    unsigned layers[2]; /* a bit for each */
} ss_brick_strokes;

/* Minima that kernels report. Times are the bits of floats; the rest number an element. */
typedef struct ss_findings {
    unsigned first_bare_s, longest_step_s;
    unsigned film_complement; /* of the bits of the thickest film */
    unsigned clogged;
    unsigned thin[DRIE_MAX_LAYERS], pierced[DRIE_MAX_LAYERS];
} ss_findings;

#endif
