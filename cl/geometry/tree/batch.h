/* How the kernels of batched searches take their queries. */
#ifndef SS_CL_TREE_BATCH_H
#define SS_CL_TREE_BATCH_H

#include "geometry/tree/answers.h"
#include "geometry/tree/queries.h"

/* A launch takes `count` queries from `first` on, in `order` if there is one. */
#define BATCH                                                                                      \
    KD_PARAMETERS(scene), global const float *queries, global const uint *order, uint first
#define QUERY(i) (order ? order[first + (i)] : first + (i))

#endif
