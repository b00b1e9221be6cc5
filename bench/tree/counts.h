/* The work that a tree's build and searches need, for bench/limits/geometry.py. */
#ifndef BENCH_TREE_COUNTS_H
#define BENCH_TREE_COUNTS_H

#include "scenes.h"

#include <surfsim/tree.h>

/* Of a build: the steps of references from a node to its child, and the references in leaves. Of a
 * search: the inner nodes and the references in the cells that reach as near as its answers. */
typedef struct work_counts {
    double steps, references;
} work_counts;

work_counts count_build(const surfsim_tree *tree);
/* `distances` are the answers to `set`. */
work_counts count_search(const surfsim_tree *tree, const query_set *set, const double *distances);

#endif
