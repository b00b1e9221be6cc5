/* The items are sorted along a Z curve and halved again and again. Node n has the children 2n and
 * 2n + 1. */
#include "io/dxf/box_tree.h"

#include <stdlib.h>

#define MOST_SEARCH_STEPS ((uint64_t)1 << 30)

enum {
    LEAF_ITEMS = 8,
    KEY_BITS = 16 /* for each axis */
};

surfsim_status ssio_dxf_tree_create(surfsim_context *ctx, size_t count, dxf_box_tree *tree)
{
    *tree = (dxf_box_tree){.count = count};
    SS_TRY(SSIO_ALLOC(ctx, tree->items, count));
    SS_TRY(SSIO_ALLOC(ctx, tree->found, count));
    return SSIO_ALLOC(ctx, tree->nodes, 4 * count / LEAF_ITEMS + 2);
}

static uint32_t z_curve_key(dxf_box box, dxf_box all)
{
    const dxf_point size = dxf_minus(all.high, all.low), at = dxf_minus(box.low, all.low);
    const double scale = ((1 << KEY_BITS) - 1) / fmax(fmax(size.x, size.y), 1e-9);
    const uint32_t x = (uint32_t)(at.x * scale), y = (uint32_t)(at.y * scale);
    uint32_t key = 0;
    for (int bit = 0; bit < KEY_BITS; bit++)
        key |= (x >> bit & 1) << 2 * bit | (y >> bit & 1) << (2 * bit + 1);
    return key;
}

static int compare_items(const void *first, const void *second)
{
    const dxf_boxed *a = first, *b = second;
    return a->key != b->key ? SS_ORDER(a->key, b->key) : SS_ORDER(a->id, b->id);
}

static dxf_box bound(dxf_box_tree *tree, size_t node, size_t first, size_t count)
{
    dxf_box box = DXF_EMPTY_BOX;
    if (count > LEAF_ITEMS)
        box = dxf_box_union(bound(tree, 2 * node, first, count / 2),
                            bound(tree, 2 * node + 1, first + count / 2, count - count / 2));
    else
        for (size_t n = first; n < first + count; n++)
            box = dxf_box_union(box, tree->items[n].box);
    return tree->nodes[node] = box;
}

surfsim_status ssio_dxf_tree_build(ssio_pace *pace, dxf_box_tree *tree)
{
    const dxf_box all = bound(tree, 1, 0, tree->count);
    for (size_t n = 0; n < tree->count; n++) {
        tree->items[n].id = (uint32_t)n;
        tree->items[n].key = z_curve_key(tree->items[n].box, all);
        SS_TRY(ssio_pace_steps(pace, 1));
    }
    SS_TRY(ssio_pace_sort(pace, tree->items, tree->count, sizeof *tree->items, compare_items));
    bound(tree, 1, 0, tree->count);
    return SURFSIM_OK;
}

/* Returns the number of boxes that it looked at. */
static size_t search(dxf_box_tree *tree, const dxf_box *box, size_t node, size_t first,
                     size_t count)
{
    if (!dxf_boxes_meet(tree->nodes[node], *box))
        return 1;
    if (count > LEAF_ITEMS) {
        const size_t steps = search(tree, box, 2 * node, first, count / 2);
        return 1 + steps + search(tree, box, 2 * node + 1, first + count / 2, count - count / 2);
    }
    for (size_t n = first; n < first + count; n++)
        if (dxf_boxes_meet(tree->items[n].box, *box))
            tree->found[tree->found_count++] = tree->items[n].id;
    return 1 + count;
}

void ssio_dxf_tree_search(dxf_drawing *drawing, dxf_box_tree *tree, dxf_box box)
{
    tree->found_count = 0;
    drawing->search_steps += search(tree, &box, 1, 0, tree->count);
}

void ssio_dxf_tree_release(dxf_box_tree *tree)
{
    free(tree->items);
    free(tree->nodes);
    free(tree->found);
    *tree = (dxf_box_tree){0};
}

surfsim_status ssio_dxf_check_effort(dxf_drawing *d)
{
    SS_TRY(ssio_pace_steps(d->pace, d->search_steps - d->paced_search_steps));
    d->paced_search_steps = d->search_steps;
    return d->search_steps <= MOST_SEARCH_STEPS ? SURFSIM_OK : ssio_dxf_fail_tangled(d);
}

surfsim_status ssio_dxf_fail_tangled(const dxf_drawing *d)
{
    return ssio_fail(d->ctx, SURFSIM_ERR_TOO_LARGE,
                     "%s: too many outlines lie on top of each other to tell shapes from holes; "
                     "merge them, or give \"nested: filled\" if none is a hole",
                     d->path);
}
