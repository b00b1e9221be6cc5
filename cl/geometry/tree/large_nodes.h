/* The large-node stage: a level of nodes at once, in parallel over the chunks of chunks.h. */
#ifndef SS_CL_TREE_LARGE_NODES_H
#define SS_CL_TREE_LARGE_NODES_H

#include "geometry/tree/chunks.h"

/* Moves each plane to a face of a box, if a sample has one near: on a grid it then cuts nothing. */
INLINE float3 snap_planes(float3 planes, float3 size, global const reference *references,
                          uint count)
{
    float3 snapped = planes, nearest = 0.125f * size;
#pragma nounroll
    for (uint sample = 0; sample < 16; sample++) {
        const float3 face = floats_of(BOX_OF(references[(ulong)count * sample / 16]).lo);
        const float3 gap = fabs(face - planes);
        snapped = gap < nearest ? face : snapped;
        nearest = gap < nearest ? gap : nearest;
    }
    return snapped;
}

/* Cuts off empty space, and offers a plane on each axis. */
ITEM_BODY void choose_planes(kd_task *task, uint8 box, global const reference *references)
{
    const kd_box bounds = ends_of(box);
    task->depth += cut_empty_space(&task->cell, &bounds, task->count, task->depth);
    const float3 low = vload3(0, bounds.low), high = vload3(0, bounds.high);
    float3 planes = (float3)(middle(low.x, high.x), middle(low.y, high.y), middle(low.z, high.z));
    if (BOXES)
        planes = snap_planes(planes, high - low, references, task->count);
    vstore3(planes, 0, task->planes);
}

ITEM_BODY void offer_planes(share own, const build *restrict b)
{
    FOR_SHARE (number, own) {
        kd_task task = b->tasks[number];
        if (task.count <= SMALL || task.state == KD_BUILT_WHOLE)
            continue;
        choose_planes(&task, bounds_of_node(b, number), b->references + task.first);
        b->tasks[number] = task;
    }
}

/* The axis of least cost by the surface-area heuristic. The longest would halve a row of long thin
 * triangles for ever without parting any. */
INLINE uint cheapest_axis(const kd_task *task, const kd_box *bounds, uint8 sides, bool slivers)
{
    const uint longest = longest_axis(bounds);
    const float scale = 1 / (bounds->high[longest] - bounds->low[longest]);
    /* The margin keeps flat nodes square, and gives a line an area. */
    const float margin = 0.05f;
    float size[3];
    for (uint axis = 0; axis < 3; axis++)
        size[axis] = (bounds->high[axis] - bounds->low[axis]) * scale + margin;
    uint best = KD_LEAF;
    float least = INFINITY;
    for (uint axis = 0; axis < 3; axis++) {
        const float left = along(sides.lo, axis), right = along(sides.hi, axis);
        /* Slivers' boxes shrink as they are cut, so a split that parts nothing yet may still pay.
         */
        const bool parts = slivers || min(left, right) <= 0.9f * task->count;
        if (left == 0 || right == 0 || !parts || left + right > task->allowance * task->count)
            continue;
        const float u = size[(axis + 1) % 3], v = size[(axis + 2) % 3];
        const float before = (task->planes[axis] - bounds->low[axis]) * scale + margin;
        const float after = (bounds->high[axis] - task->planes[axis]) * scale + margin;
        const float cost = left * (u * v + before * (u + v)) + right * (u * v + after * (u + v));
        if (cost < least) {
            least = cost;
            best = axis;
        }
    }
    return best;
}

/* Chooses one of the planes, or makes a leaf. */
ITEM_BODY void decide_large(kd_task *task, uint8 box, uint8 sides, global uint2 *draft)
{
    const kd_box bounds = ends_of(box);
    const uint longest = longest_axis(&bounds);
    const bool alike = !(bounds.high[longest] > bounds.low[longest]);
    task->axis = alike || task->depth >= KD_MAX_DEPTH ? KD_LEAF
                 : BOXES ? cheapest_axis(task, &bounds, sides, box.s7 == 0)
                         : longest;
    if (task->axis == KD_LEAF) {
        *draft = leaf_node(0, task->count, alike);
        task->size.subtree.nodes = 1;
        task->size.subtree.references = task->count;
    } else {
        task->depth++;
        task->size.split.left = along(sides.lo, task->axis);
        task->size.split.right = along(sides.hi, task->axis);
    }
}

#endif
