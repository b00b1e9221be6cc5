#include "geometry/triangle_tree.h"

#include <stdlib.h>

enum {
    LEAF_TRIANGLES = 16,
    MAX_DEPTH = 32
};

static ss_box box_round(ss_box a, ss_box b)
{
    return (ss_box){ss_lowest(a.low, b.low), ss_highest(a.high, b.high)};
}

static bool boxes_meet(const ss_box *a, const ss_box *b)
{
    return (a->low.x <= b->high.x) & (b->low.x <= a->high.x) & (a->low.y <= b->high.y) &
           (b->low.y <= a->high.y) & (a->low.z <= b->high.z) & (b->low.z <= a->high.z);
}

static bool box_holds(const ss_box *box, ss_vec3 point)
{
    return boxes_meet(box, &(ss_box){point, point});
}

static ss_box triangle_box(const surfsim_mesh *mesh, size_t triangle)
{
    const uint32_t *corners = mesh->corners + 3 * triangle;
    const ss_vec3 first = mesh->points[corners[0]];
    return ss_box_with(ss_box_with((ss_box){first, first}, mesh->points[corners[1]]),
                       mesh->points[corners[2]]);
}

static ss_tree_node fit_leaf(const surfsim_mesh *mesh, size_t leaf)
{
    ss_tree_node node = {SS_EMPTY_BOX, SS_EMPTY_BOX};
    const size_t end = SS_MIN((leaf + 1) * LEAF_TRIANGLES, mesh->triangle_count);
    for (size_t t = leaf * LEAF_TRIANGLES; t < end; t++) {
        if (ss_triangle_is_removed(mesh, t))
            continue;
        const uint32_t *corners = mesh->corners + 3 * t;
        const ss_vec3 normal = ss_area_normal(mesh->points[corners[0]], mesh->points[corners[1]],
                                              mesh->points[corners[2]]);
        node.places = box_round(node.places, triangle_box(mesh, t));
        node.normals = ss_box_with(node.normals, ss_unit(normal));
    }
    return node;
}

surfsim_status ss_tree_build(surfsim_context *ctx, const surfsim_mesh *mesh, double fraction,
                             ss_triangle_tree *tree)
{
    ss_tree_release(tree);
    size_t leaves = 1;
    while (leaves * LEAF_TRIANGLES < mesh->triangle_count)
        leaves *= 2;
    SS_TRY(SS_ALLOC(ctx, tree->nodes, 2 * leaves));
    tree->first_leaf = (uint32_t)leaves;
    for (size_t leaf = 0; leaf < leaves; leaf++) {
        tree->nodes[leaves + leaf] = fit_leaf(mesh, leaf);
        SS_TRY(ss_progress_every(ctx, SS_TRIANGLES_AT_ONCE / LEAF_TRIANGLES, leaf, fraction));
    }
    for (size_t n = leaves - 1; n > 0; n--) {
        const ss_tree_node *children = &tree->nodes[2 * n];
        tree->nodes[n] = (ss_tree_node){box_round(children[0].places, children[1].places),
                                        box_round(children[0].normals, children[1].normals)};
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
    for (uint32_t n = tree->first_leaf + triangle / LEAF_TRIANGLES; n > 0; n /= 2) {
        ss_tree_node *node = &tree->nodes[n];
        if (box_holds(&node->places, corner) && box_holds(&node->normals, normal))
            return;
        node->places = ss_box_with(node->places, corner);
        node->normals = ss_box_with(node->normals, normal);
    }
}

static bool node_is_wanted(const ss_tree_node *node, const ss_tree_query *query)
{
    if (!boxes_meet(&node->places, &query->box))
        return false;
    const ss_box *normals = &node->normals;
    const ss_vec3 direction = query->direction;
    const ss_vec3 farthest = {direction.x > 0 ? normals->low.x : normals->high.x,
                              direction.y > 0 ? normals->low.y : normals->high.y,
                              direction.z > 0 ? normals->low.z : normals->high.z};
    return ss_dot(farthest, direction) <= query->skip_cosine;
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
    uint32_t waiting[MAX_DEPTH] = {1};
    for (int count = 1; count > 0;) {
        const uint32_t n = waiting[--count];
        if (!node_is_wanted(&tree->nodes[n], query))
            continue;
        if (n < tree->first_leaf) {
            waiting[count++] = 2 * n + 1;
            waiting[count++] = 2 * n;
        } else if (!search_leaf(mesh, n - tree->first_leaf, &query->box, visit, user)) {
            return false;
        }
    }
    return true;
}
