/* A finished kd-tree in memory. Shared by the host and the kernels. */
#ifndef SS_CL_TREE_LAYOUT_H
#define SS_CL_TREE_LAYOUT_H

#define KD_NONE 0xffffffffu
#define KD_MAX_NEIGHBOURS 64
/* No leaf is deeper, so a search's stack has this many entries. */
#define KD_MAX_DEPTH 60

/* The value is the number of corners. */
enum kd_kind {
    KD_POINTS = 1,
    KD_TRIANGLES = 3,
    KD_TETRAHEDRA = 4
};

/* An empty one has `low` above `high`. */
typedef struct kd_box {
    float low[3], high[3];
} kd_box;

#endif
