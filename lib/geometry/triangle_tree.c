#include "geometry/triangle_tree.h"

#include <stdlib.h>

enum {
    LEAF_TRIANGLES = 4,
    NODES_AT_ONCE = 1 << 14
};

/* More than single precision can put into the product of two unit vectors. */
#define COSINE_ROUNDING 1e-5

static ss_box box_round(ss_box a, ss_box b)
{
    return (ss_box){ss_lowest(a.low, b.low), ss_highest(a.high, b.high)};
}

static bool boxes_meet(const ss_box *a, const ss_box *b)
{
    return (a->low.x <= b->high.x) & (b->low.x <= a->high.x) & (a->low.y <= b->high.y) &
           (b->low.y <= a->high.y) & (a->low.z <= b->high.z) & (b->low.z <= a->high.z);
}

static inline ss_box triangle_box(const surfsim_mesh *mesh, size_t triangle)
{
    const uint32_t *corners = mesh->corners + 3 * triangle;
    const ss_vec3 first = mesh->points[corners[0]];
    return ss_box_with(ss_box_with((ss_box){first, first}, mesh->points[corners[1]]),
                       mesh->points[corners[2]]);
}

/* Widens a child's boxes, and tells whether they needed it. */
static bool widen_child(ss_tree_node *node, size_t child, const float low[6], const float high[6])
{
    bool grew = false;
#pragma GCC unroll 6
    for (int n = 0; n < 6; n++) {
        grew |= (low[n] < node->low[n][child]) | (high[n] > node->high[n][child]);
        node->low[n][child] = SS_MIN(node->low[n][child], low[n]);
        node->high[n][child] = SS_MAX(node->high[n][child], high[n]);
    }
    return grew;
}

static void widen_from_leaf(ss_triangle_tree *tree, size_t leaf, ss_box places, ss_box normals)
{
    const float low[6] = {(float)places.low.x,  (float)places.low.y,  (float)places.low.z,
                          (float)normals.low.x, (float)normals.low.y, (float)normals.low.z};
    const float high[6] = {(float)places.high.x,  (float)places.high.y,  (float)places.high.z,
                           (float)normals.high.x, (float)normals.high.y, (float)normals.high.z};
    for (int level = 0; level < tree->level_count; level++, leaf /= SS_TREE_WIDTH)
        if (!widen_child(tree->nodes + tree->first_of_level[level] + leaf / SS_TREE_WIDTH,
                         leaf % SS_TREE_WIDTH, low, high))
            return;
}

static void add_leaf(ss_triangle_tree *tree, const surfsim_mesh *mesh, size_t leaf)
{
    ss_box places = SS_EMPTY_BOX, normals = SS_EMPTY_BOX;
    const size_t end = SS_MIN((leaf + 1) * LEAF_TRIANGLES, mesh->triangle_count);
    for (size_t t = leaf * LEAF_TRIANGLES; t < end; t++) {
        if (ss_triangle_is_removed(mesh, t))
            continue;
        const uint32_t *corners = mesh->corners + 3 * t;
        const ss_vec3 normal = ss_area_normal(mesh->points[corners[0]], mesh->points[corners[1]],
                                              mesh->points[corners[2]]);
        places = box_round(places, triangle_box(mesh, t));
        normals = ss_box_with(normals, ss_unit(normal));
    }
    tree->bounds = box_round(tree->bounds, places);
    widen_from_leaf(tree, leaf, places, normals);
}

surfsim_status ss_tree_build(surfsim_context *ctx, const surfsim_mesh *mesh, double fraction,
                             ss_triangle_tree *tree)
{
    ss_tree_release(tree);
    const size_t leaves = ((size_t)mesh->triangle_count + LEAF_TRIANGLES - 1) / LEAF_TRIANGLES;
    size_t node_count = 0;
    for (size_t below = SS_MAX(leaves, 2); below > 1; node_count += below) {
        tree->first_of_level[tree->level_count++] = node_count;
        below = (below + SS_TREE_WIDTH - 1) / SS_TREE_WIDTH;
    }
    SS_TRY(SS_ALLOC(ctx, tree->nodes, node_count));
    ss_tree_node empty;
    for (int n = 0; n < 6 * SS_TREE_WIDTH; n++) {
        empty.low[n / SS_TREE_WIDTH][n % SS_TREE_WIDTH] = INFINITY;
        empty.high[n / SS_TREE_WIDTH][n % SS_TREE_WIDTH] = -INFINITY;
    }
    for (size_t n = 0; n < node_count; n++) {
        tree->nodes[n] = empty;
        SS_TRY(ss_progress_every(ctx, NODES_AT_ONCE, n, fraction));
    }
    tree->bounds = SS_EMPTY_BOX;
    for (size_t leaf = 0; leaf < leaves; leaf++) {
        add_leaf(tree, mesh, leaf);
        SS_TRY(ss_progress_every(ctx, SS_TRIANGLES_AT_ONCE / LEAF_TRIANGLES, leaf, fraction));
    }
    return SURFSIM_OK;
}

surfsim_status ss_tree_copy(surfsim_context *ctx, const ss_triangle_tree *tree,
                            ss_triangle_tree *out)
{
    const size_t node_count = tree->first_of_level[tree->level_count - 1] + 1;
    *out = *tree;
    SS_TRY(SS_ALLOC(ctx, out->nodes, node_count));
    for (size_t n = 0; n < node_count; n++) {
        out->nodes[n] = tree->nodes[n];
        SS_TRY(ss_progress_every(ctx, NODES_AT_ONCE, n, 0));
    }
    return SURFSIM_OK;
}

void ss_tree_release(ss_triangle_tree *tree)
{
    free(tree->nodes);
    *tree = (ss_triangle_tree){0};
}

void ss_tree_widen(ss_triangle_tree *tree, uint32_t triangle, ss_vec3 corner, ss_vec3 normal)
{
    widen_from_leaf(tree, triangle / LEAF_TRIANGLES, (ss_box){corner, corner},
                    (ss_box){normal, normal});
}

typedef struct rounded_query {
    float low[3], high[3], direction[3], skip_cosine;
} rounded_query;

/* A bit for each child that may hold a triangle which the query asks for. */
static uint32_t wanted_children(const ss_tree_node *node, const rounded_query *query)
{
    static const uint32_t bits[SS_TREE_WIDTH] = {1, 2, 4, 8, 16, 32, 64, 128};
    const float *towards = query->direction;
    const float *x = towards[0] > 0 ? node->low[3] : node->high[3],
                *y = towards[1] > 0 ? node->low[4] : node->high[4],
                *z = towards[2] > 0 ? node->low[5] : node->high[5];
    uint32_t wanted = 0;
    for (int c = 0; c < SS_TREE_WIDTH; c++) {
        const float least_cosine = x[c] * towards[0] + y[c] * towards[1] + z[c] * towards[2];
        const uint32_t is_wanted =
            (node->low[0][c] <= query->high[0]) & (node->high[0][c] >= query->low[0]) &
            (node->low[1][c] <= query->high[1]) & (node->high[1][c] >= query->low[1]) &
            (node->low[2][c] <= query->high[2]) & (node->high[2][c] >= query->low[2]) &
            (least_cosine <= query->skip_cosine);
        wanted |= bits[c] & -is_wanted;
    }
    return wanted;
}

static bool search_leaf(const surfsim_mesh *mesh, size_t leaf, const ss_box *box,
                        ss_tree_visit_fn *visit, void *user)
{
    const size_t end = SS_MIN((leaf + 1) * LEAF_TRIANGLES, mesh->triangle_count);
    for (size_t t = leaf * LEAF_TRIANGLES; t < end; t++) {
        if (ss_triangle_is_removed(mesh, t))
            continue;
        const ss_box bounds = triangle_box(mesh, t);
        if (boxes_meet(&bounds, box) && !visit(user, (uint32_t)t))
            return false;
    }
    return true;
}

bool ss_tree_search(const ss_triangle_tree *tree, const surfsim_mesh *mesh,
                    const ss_tree_query *query, ss_tree_visit_fn *visit, void *user)
{
    const ss_vec3 low = query->box.low, high = query->box.high, towards = query->direction;
    const rounded_query rounded = {{(float)low.x, (float)low.y, (float)low.z},
                                   {(float)high.x, (float)high.y, (float)high.z},
                                   {(float)towards.x, (float)towards.y, (float)towards.z},
                                   (float)(query->skip_cosine + COSINE_ROUNDING)};
    /* At each level above, the children that are still to be searched. */
    uint32_t waiting[SS_TREE_MAX_LEVELS];
    int level = tree->level_count - 1;
    size_t node = 0;
    uint32_t children = wanted_children(tree->nodes + tree->first_of_level[level], &rounded);
    for (;;) {
        for (; !children; node /= SS_TREE_WIDTH) {
            if (++level == tree->level_count)
                return true;
            children = waiting[level];
        }
        const size_t child = node * SS_TREE_WIDTH + (size_t)__builtin_ctz(children);
        children &= children - 1;
        if (level > 0) {
            waiting[level--] = children;
            node = child;
            children = wanted_children(tree->nodes + tree->first_of_level[level] + node, &rounded);
        } else if (!search_leaf(mesh, child, &query->box, visit, user)) {
            return false;
        }
    }
}
