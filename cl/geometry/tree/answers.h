/* What the batched searches give for each query. Shared by the host and the kernels. */
#ifndef SS_CL_TREE_ANSWERS_H
#define SS_CL_TREE_ANSWERS_H

typedef struct kd_found {
    unsigned index;
    float distance;
} kd_found;

typedef struct kd_met {
    unsigned triangle;
    float distance, weights[3];
} kd_met;

#endif
