/* Finds a changing mesh's triangles by where they are and which way they face.
 *
 * The tree groups triangles by their order in the mesh, so it is quick only if that order keeps
 * neighbours together. */
#ifndef SS_GEOMETRY_TRIANGLE_TREE_H
#define SS_GEOMETRY_TRIANGLE_TREE_H

#include "geometry/half_edges.h"

enum {
    SS_TREE_WIDTH = 8,
    SS_TREE_MAX_LEVELS = 11
};

/* Boxes round the corners (0 to 2) and the unit normals (3 to 5) under each child. Rounding to
 * float keeps order, so a query that is rounded too loses nothing. */
typedef struct ss_tree_node {
    float low[6][SS_TREE_WIDTH], high[6][SS_TREE_WIDTH];
} ss_tree_node;

/* Child c of node n is number SS_TREE_WIDTH n + c of the level below; under level 0 those are a few
 * triangles each. A zeroed struct is empty. */
typedef struct ss_triangle_tree {
    ss_tree_node *nodes;
    size_t first_of_level[SS_TREE_MAX_LEVELS];
    int level_count;
    ss_box bounds; /* as it was built */
} ss_triangle_tree;

typedef struct ss_tree_query {
    ss_box box;
    ss_vec3 direction;  /* of length 1 or 0 */
    double skip_cosine; /* triangles whose normal is nearer the direction may be passed over */
} ss_tree_query;

/* Returns false to end the search. */
typedef bool ss_tree_visit_fn(void *user, uint32_t triangle);

/* Replaces what the tree held. Meanwhile the progress stays at `fraction`. */
surfsim_status ss_tree_build(surfsim_context *ctx, const surfsim_mesh *mesh, double fraction,
                             ss_triangle_tree *tree);
/* Release `out` whether or not this succeeds. Meanwhile the progress stays at 0. */
surfsim_status ss_tree_copy(surfsim_context *ctx, const ss_triangle_tree *tree,
                            ss_triangle_tree *out);
void ss_tree_release(ss_triangle_tree *tree);
static inline ss_box ss_tree_bounds(const ss_triangle_tree *tree)
{
    return tree->bounds;
}
/* Allows for a triangle that has gained a corner and a new normal. */
void ss_tree_widen(ss_triangle_tree *tree, uint32_t triangle, ss_vec3 corner, ss_vec3 normal);
/* Visits at least the live triangles that the query asks for. False if a visit was. */
bool ss_tree_search(const ss_triangle_tree *tree, const surfsim_mesh *mesh,
                    const ss_tree_query *query, ss_tree_visit_fn *visit, void *user);

#endif
