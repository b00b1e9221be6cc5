/* Finds a changing mesh's triangles by where they are and which way they face.
 *
 * The tree groups triangles by their order in the mesh, so it is quick only if that order keeps
 * neighbours together. */
#ifndef SS_GEOMETRY_TRIANGLE_TREE_H
#define SS_GEOMETRY_TRIANGLE_TREE_H

#include "geometry/half_edges.h"

typedef struct ss_tree_node {
    ss_box places, normals;
} ss_tree_node;

/* Node 1 is the root, and the children of node n are 2 n and 2 n + 1. A zeroed struct is empty. */
typedef struct ss_triangle_tree {
    ss_tree_node *nodes;
    uint32_t first_leaf;
} ss_triangle_tree;

typedef struct ss_tree_query {
    ss_box box;
    ss_vec3 direction;
    double skip_cosine; /* triangles whose normal is nearer the direction may be passed over */
} ss_tree_query;

/* Returns false to end the search. */
typedef bool ss_tree_visit_fn(void *user, uint32_t triangle);

/* Replaces what the tree held. Meanwhile the progress stays at `fraction`. */
surfsim_status ss_tree_build(surfsim_context *ctx, const surfsim_mesh *mesh, double fraction,
                             ss_triangle_tree *tree);
void ss_tree_release(ss_triangle_tree *tree);
static inline ss_box ss_tree_bounds(const ss_triangle_tree *tree)
{
    return tree->nodes[1].places;
}
/* Allows for a triangle that has gained a corner and a new normal. */
void ss_tree_widen(ss_triangle_tree *tree, uint32_t triangle, ss_vec3 corner, ss_vec3 normal);
/* Visits at least the live triangles that the query asks for. False if a visit was. */
bool ss_tree_search(const ss_triangle_tree *tree, const surfsim_mesh *mesh,
                    const ss_tree_query *query, ss_tree_visit_fn *visit, void *user);

#endif
