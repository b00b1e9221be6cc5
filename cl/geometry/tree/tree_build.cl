/* Builds a kd-tree breadth first, after Zhou, Hou, Wang and Guo (2008), over points or, with BOXES,
 * over the boxes of triangles or tetrahedra. A node's fate depends on that node alone. */
/* Also built with -DBOXES=0 */
#ifndef BOXES
#define BOXES 1
#endif

#include "geometry/tree/large_nodes.h"
#if BOXES
#include "geometry/tree/small_boxes.h"
#else
#include "geometry/tree/small_points.h"
#endif

/* A triangle is a sliver if its box has this many times its area; a well-shaped one's has 2 to 6.
 */
#define SLIVER 12.0f

INLINE void bound_element(global const float *points, global const uint *corners, uint kind,
                          float3 *low, float3 *high)
{
    *low = *high = vload3(corners[0], points);
    for (uint corner = 1; corner < kind; corner++) {
        const float3 p = vload3(corners[corner], points);
        *low = p < *low ? p : *low;
        *high = p > *high ? p : *high;
    }
}

#if BOXES
INLINE bool is_sliver(global const float *points, global const uint *corners, float3 size)
{
    const float3 a = vload3(corners[0], points);
    const float3 b = vload3(corners[1], points) - a, c = vload3(corners[2], points) - a;
    const float3 twice_area = fabs(b.yzx * c.zxy - b.zxy * c.yzx), sides = size * size.yzx;
    return sides.x + sides.y + sides.z > SLIVER / 2 * (twice_area.x + twice_area.y + twice_area.z);
}
#endif

/* Also unites the boxes, in the eight words of `bounds`. */
KERNEL make_references(uint count, uint kind, global const float *restrict points,
                       global const uint *restrict corners, global reference *restrict references,
                       global uint *bounds)
{
    uint8 all = NO_BOX;
    FOR_ITEMS (i, count) {
#if BOXES
        float3 low, high;
        global const uint *own = corners + (size_t)kind * i;
        bound_element(points, own, kind, &low, &high);
        reference made = box_between(low, high);
        made.s7 = !(kind == KD_TRIANGLES && is_sliver(points, own, high - low));
#else
        reference made = keys_of(vload3(i, points));
#endif
        made.s3 = i;
        references[i] = made;
        all = min(all, BOX_OF(made));
    }
    uint words[KD_COLUMNS];
    vstore8(all, 0, words);
    for (uint word = 0; word < KD_COLUMNS && all.s0 != UINT_MAX; word++)
        atomic_min(bounds + word, words[word]);
}

KERNEL decide(uint count, global kd_task *tasks, global reference *references,
              global const uint8 *node_bounds, global const uint8 *node_sides, global uint2 *drafts)
{
    FOR_ITEMS (number, count) {
        kd_task task = tasks[number];
        task.axis = KD_LEAF;
        if (task.count > SMALL)
            decide_large(&task, node_bounds[number], node_sides[number], drafts + task.draft);
        else
            finish_small(&task, references + task.first, drafts + task.draft);
        tasks[number] = task;
    }
}

#define KEPT_WORDS KD_KEPT_WORDS(!BOXES)

INLINE void keep(reference item, global uint *words)
{
#if BOXES
    *words = item.s3;
#else
    vstore4(item, 0, words);
#endif
}

/* Packs the finished subtrees, after which their references are not needed. */
KERNEL keep_subtrees(uint count, global const kd_task *tasks, global const reference *references,
                     global const uint2 *drafts, global uint *restrict kept)
{
    FOR_GROUP_ITEMS (number, count) {
        global const kd_task *task = tasks + number;
        if (task->axis != KD_LEAF)
            continue;
        global const reference *own = references + task->first;
        global const uint2 *draft = drafts + task->draft;
        global uint *nodes = kept + task->target, *out = nodes + 2 * task->size.subtree.nodes;
        const bool masked = BOXES && task->count <= SMALL;
        FOR_LANES (n, task->size.subtree.nodes) {
            vstore2(draft[n], n, nodes);
#if BOXES
            if (masked && (draft[n].x & 3) == KD_LEAF) {
                global uint *next = out + draft[n].y;
                for (ulong rest = as_ulong(draft[n + KD_SMALL_NODES]); rest; rest &= rest - 1)
                    keep(own[lowest_bit(rest)], next++);
            }
#endif
        }
        FOR_LANES (i, masked ? 0 : task->count)
            keep(own[i], out + (size_t)i * KEPT_WORDS);
    }
}

/* One column of a leaf whose rows are `count` long, from what was kept of its reference. */
INLINE void fill_column(global float *restrict column, size_t count,
                        global const uint *restrict kept, uint kind,
                        global const float *restrict points, global const uint *restrict corners)
{
    const size_t index = kept[KEPT_WORDS - 1];
    if (!BOXES) {
#pragma unroll
        for (size_t axis = 0; axis < 3; axis++)
            column[axis * count] = float_of_key(kept[axis]);
    } else if (kind == KD_TETRAHEDRA) {
        float3 low, high;
        bound_element(points, corners + 4 * index, kind, &low, &high);
        column[0] = low.x, column[count] = low.y, column[2 * count] = low.z;
        column[3 * count] = high.x, column[4 * count] = high.y, column[5 * count] = high.z;
    } else {
#pragma unroll
        for (size_t row = 0; row < 9; row++)
            column[row * count] = points[3 * (size_t)corners[3 * index + row / 3] + row % 3];
    }
    ((global uint *)column)[(KD_ROWS(kind) - 1) * count] = (uint)index;
}

/* Moves subtrees to their places in the tree, and fills their leaves. */
KERNEL place_subtrees(uint count, global const kd_subtree *subtrees, uint first_subtree,
                      global const uint *kept, uint kind, global const float *points,
                      global const uint *corners, global uint2 *nodes, global float *leaves)
{
    FOR_GROUP_ITEMS (number, count) {
        const kd_subtree subtree = subtrees[first_subtree + number];
        global const uint *source = kept + subtree.source, *items = source + 2 * subtree.nodes;
        /* A lone leaf may be huge, so the lanes share it; otherwise each takes whole leaves. */
        const bool lone = subtree.nodes == 1;
        for (uint n = lone ? 0 : LANE; n < subtree.nodes; n += LANES) {
            uint2 node = vload2(n, source);
            if ((node.x & 3) == KD_LEAF) {
                const uint length = node.x >> 3, first = node.y;
                node.y += subtree.first_reference;
                global float *rows = leaves + (size_t)node.y * KD_ROWS(kind);
                for (uint i = lone ? LANE : 0; i < length; i += lone ? LANES : 1)
                    fill_column(rows + i, length, items + (size_t)(first + i) * KEPT_WORDS, kind,
                                points, corners);
            } else {
                node.x += (subtree.second_node - 1) << 2;
            }
            if (!lone | (LANE == 0))
                nodes[n == 0 ? subtree.root : subtree.second_node + n - 1] = node;
        }
    }
}
