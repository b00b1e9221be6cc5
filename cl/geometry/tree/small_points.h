/* The small-node stage for points: one work-item halves the tight bounds, down to full leaves. */
#ifndef SS_CL_TREE_SMALL_POINTS_H
#define SS_CL_TREE_SMALL_POINTS_H

#include "geometry/tree/references.h"

#define POINTS_IN_LEAF 24u

typedef struct point_node {
    kd_box cell;
    uint slot, first, count, depth;
} point_node;

/* Puts the points up to the plane first, keeping the order on each side, and gives their number. */
INLINE uint partition(global uint4 *points, uint count, uint axis, uint plane, uint4 *aside)
{
    size_t left = 0, right = 0;
    for (size_t i = 0; i < count; i++) {
        const uint4 point = points[i];
        const bool beyond = ((global const uint *)(points + i))[axis] > plane;
        /* Each is written to both sides and kept on one, so there is no branch to mispredict. */
        points[left] = aside[right] = point;
        left += !beyond;
        right += beyond;
    }
    for (size_t i = 0; i < right; i++)
        points[left + i] = aside[i];
    return (uint)left;
}

/* Leaves the points in the order of the leaves. */
INLINE void finish_small(kd_task *task, global uint4 *points, global uint2 *draft)
{
    uint4 aside[SMALL];
    point_node stack[KD_MAX_DEPTH], node = {task->cell, 0, 0, task->count, task->depth};
    uint waiting = 0, used = 1;
    for (;;) {
        bool alike = false;
        if (node.count > POINTS_IN_LEAF) {
            uint8 box = NO_BOX;
            for (size_t i = node.first; i < node.first + node.count; i++)
                box = min(box, BOX_OF(points[i]));
            const kd_box bounds = ends_of(box);
            kd_box cell = node.cell;
            const uint cuts = cut_empty_space(&cell, &bounds, node.count, node.depth);
            if (cuts)
                node.slot = draft_cuts(&node.cell, &cell, node.slot, draft, &used);
            node.cell = cell;
            node.depth += cuts;
            const uint axis = longest_axis(&bounds);
            alike = !(bounds.high[axis] > bounds.low[axis]);
            if (!alike && node.depth < KD_MAX_DEPTH) {
                const float plane = middle(bounds.low[axis], bounds.high[axis]);
                const uint left =
                    partition(points + node.first, node.count, axis, key_of_float(plane), aside);
                draft[node.slot] = inner_node(axis, plane, used);
                node.depth++;
                stack[waiting] =
                    (point_node){cell, used + 1, node.first + left, node.count - left, node.depth};
                stack[waiting++].cell.low[axis] = node.cell.high[axis] = plane;
                node.slot = used;
                node.count = left;
                used += 2;
                continue;
            }
        }
        draft[node.slot] = leaf_node(node.first, node.count, alike);
        task->depth = max(task->depth, node.depth);
        if (waiting == 0)
            break;
        node = stack[--waiting];
    }
    task->size.subtree.nodes = used;
    task->size.subtree.references = task->count;
}

#endif
