/* What the reconstruction's kernels and the host exchange.
 *
 * The unit cube has 2^depth cells a side, each with a node at its low corner. A brick is 4 x 4 x 4
 * cells, with its nodes numbered x fastest. The solid is where the field on the nodes is negative.
 */
#ifndef SS_CL_POISSON_LAYOUT_H
#define SS_CL_POISSON_LAYOUT_H

#define POISSON_ROOT_DEPTH 2 /* one brick */
#define POISSON_FULL_DEPTH 4 /* the first that is solved, and the last with every brick */
#define POISSON_MAX_DEPTH 12 /* a brick's key fits in 30 bits */
#define POISSON_NODES 64

/* A brick has links to the 3 x 3 x 3 bricks round it, itself included. */
#define POISSON_LINKS 27
#define POISSON_LINK(dx, dy, dz) (13 + (dx) + 3 * (dy) + 9 * (dz))
/* No brick. In the table of children, the field there is positive or negative throughout. */
#define POISSON_NONE 0xFFFFFFFFU
#define POISSON_NONE_INSIDE 0xFFFFFFFEU

/* What is known of each eighth of a brick. */
#define POISSON_OCTANT_CORE 1U
#define POISSON_OCTANT_INSIDE 2U

/* The field far from the surface, negated inside. */
#define POISSON_OUTSIDE 0.5f
/* How strongly the field is drawn to the samples' planes, and its slope there, per cell. */
#define POISSON_SCREENING 24.0f
#define POISSON_SLOPE 0.3f
/* How strongly the cube's faces are drawn to POISSON_OUTSIDE, at the first depth. */
#define POISSON_FACE_SCREENING 0.05f
/* The part that the patches' mean plane has in a node's height. A half would be exact on a sphere;
 * a little less offsets the way that the divergence shrinks it. */
#define POISSON_MEAN_PLANE_SHARE 0.45f
/* A patch starts to act at a depth, and acts in full, at these samples to a cell face round it. */
#define POISSON_LEAST_DENSITY 0.15f
#define POISSON_FULL_DENSITY 0.5f
/* A sample stands for at most this many times the mean area, and screens with at most that many.
 * Both shrink with the square of the density round it, from POISSON_COMPANY down to a least share
 * of that. So a stray sample does little. */
#define POISSON_COMPANY 0.7f
#define POISSON_LEAST_COMPANY 0.2f
#define POISSON_MOST_AREA 256.0f
#define POISSON_MOST_TRUSTED_AREA 3.0f

/* The samples in one cell, or one sample. Lengths are in sides of the cube. */
typedef struct poisson_patch {
    float centre[3];
    float samples;
    float normal[3]; /* the mean, which is short where the samples disagree */
    float offset;    /* the mean distance from the centre to the samples' planes, outwards */
} poisson_patch;

/* A patch acts at each depth that its surroundings are sampled densely enough for. Where that ends,
 * its terms are interpolated to the finer depths. The end is gradual, or it would leave a seam. */
typedef struct poisson_weight {
    float area;   /* of the surface that it stands for, in cell faces */
    float trust;  /* the share of that area with which it screens */
    float share;  /* how much of it acts at this depth, 0 to 1 */
    float passed; /* how much of it acts at the next */
} poisson_weight;

/* A brick that has patches. They are in Morton order, as are the bits of `filled`. */
typedef struct poisson_bin {
    unsigned int filled[2];
    unsigned int first;
    unsigned int key;
    unsigned int links[POISSON_LINKS];
    unsigned int unused;
} poisson_bin;

typedef struct poisson_brick {
    unsigned int links[POISSON_LINKS];
    unsigned int is_core; /* patches act in it, or the coarser surface crosses it */
    unsigned int bin;     /* or POISSON_NONE */
    unsigned int key;     /* the Morton code of its place */
    unsigned int parent;
    unsigned int unused;
} poisson_brick;

/* The octree, and the box to which the solid is cut. */
typedef struct poisson_outline {
    unsigned int depth;
    unsigned int first_child[POISSON_MAX_DEPTH]; /* by depth, in the table of children */
    int low[3], high[3];                         /* the box's nodes */
    float low_at[3], high_at[3];                 /* where those nodes take their values */
} poisson_outline;

#endif
