/* Builds a kd-tree breadth first, after Zhou, Hou, Wang and Guo (2008), over points or, with BOXES,
 * over the boxes of triangles or tetrahedra. A node's fate depends on that node alone. */
/* Also built with -DBOXES=0 */
#ifndef BOXES
#define BOXES 1
#endif

#include "geometry/tree/large_nodes.h"
#include "geometry/tree/scatter.h"
#if BOXES
#include "geometry/tree/small_boxes.h"
#if LANES == 1
#include "geometry/tree/medium_boxes.h"
#endif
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
#pragma nounroll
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

/* Also unites the boxes, in the first of `node_bounds`. */
ITEM_BODY void make_references(share own, const build *restrict b)
{
    uint8 all = NO_BOX;
#pragma nounroll
    FOR_SHARE (i, own) {
#if BOXES
        float3 low, high;
        global const uint *corners = b->corners + (size_t)b->kind * i;
        bound_element(b->points, corners, b->kind, &low, &high);
        reference made = box_between(low, high);
        made.s7 = !(b->kind == KD_TRIANGLES && is_sliver(b->points, corners, high - low));
#else
        reference made = keys_of(vload3(i, b->points));
#endif
        made.s3 = i;
        b->references[i] = made;
        all = min(all, BOX_OF(made));
    }
    uint words[KD_COLUMNS];
    vstore8(all, 0, words);
    for (uint word = 0; word < KD_COLUMNS && all.s0 != UINT_MAX; word++)
        atomic_min((global uint *)b->node_bounds + word, words[word]);
}

ITEM_BODY void decide(share own, const build *restrict b)
{
    FOR_SHARE (number, own) {
        kd_task task = b->tasks[number];
        if (task.state == KD_BUILT_WHOLE)
            continue;
        global uint2 *draft = b->drafts + task.draft;
        task.axis = KD_LEAF;
        if (task.count > SMALL)
            decide_large(&task, b->node_bounds[number], sides_of_node(b, number), draft);
        else
            finish_small(&task, b->references + task.first, draft);
        b->tasks[number] = task;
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

#if BOXES && LANES == 1
INLINE void copy_words(global const uint2 *pairs, uint count, global uint *words)
{
#pragma nounroll
    for (size_t i = 0; i < count; i++)
        words[i] = ((global const uint *)pairs)[i];
}
#endif

/* Packs the finished subtrees, after which their references are not needed. */
GROUP_BODY void keep_subtrees(share own, const build *restrict b POOL_PARAMETER)
{
    FOR_SHARE (number, own) {
        global const kd_task *task = b->tasks + number;
        if (task->axis != KD_LEAF)
            continue;
        global const reference *items = b->references + task->first;
        global const uint2 *draft = b->drafts + task->draft;
        global uint *nodes = b->kept + task->target, *out = nodes + 2 * task->size.subtree.nodes;
        const bool masked = BOXES && task->count <= SMALL;
#if BOXES && LANES == 1
        if (task->state == KD_BUILT_WHOLE) {
            copy_words(draft + KD_MEDIUM_NODES_AT, 2 * task->size.subtree.nodes, nodes);
            copy_words(draft + KD_MEDIUM_KEPT_AT(task->count), task->size.subtree.references, out);
            continue;
        }
#endif
#pragma nounroll
        FOR_LANES (n, task->size.subtree.nodes) {
            vstore2(draft[n], n, nodes);
#if BOXES
            if (masked && (draft[n].x & 3) == KD_LEAF)
                keep_members(items, draft, n, out + draft[n].y);
#endif
        }
#pragma nounroll
        FOR_LANES (i, masked ? 0 : task->count)
            keep(items[i], out + (size_t)i * KEPT_WORDS);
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
GROUP_BODY void place_subtrees(share own, const build *restrict b POOL_PARAMETER)
{
    const uint kind = BOXES ? b->kind : KD_POINTS;
    FOR_SHARE (number, own) {
        const kd_subtree subtree = b->subtrees[number];
        global const uint *source = b->kept + subtree.source, *items = source + 2 * subtree.nodes;
        /* A lone leaf may be huge, so the lanes share it; otherwise each takes whole leaves. */
        const bool lone = subtree.nodes == 1;
        for (uint n = lone ? 0 : LANE; n < subtree.nodes; n += LANES) {
            uint2 node = vload2(n, source);
            if ((node.x & 3) == KD_LEAF) {
                const uint length = node.x >> 3, first = node.y;
                node.y += subtree.first_reference;
                global float *rows = b->leaves + (size_t)node.y * KD_ROWS(kind);
#pragma nounroll
                for (uint i = lone ? LANE : 0; i < length; i += lone ? LANES : 1)
                    fill_column(rows + i, length, items + (size_t)(first + i) * KEPT_WORDS, kind,
                                b->points, b->corners);
            } else {
                node.x += (subtree.second_node - 1) << 2;
            }
            if (!lone | (LANE == 0))
                b->nodes[n == 0 ? subtree.root : subtree.second_node + n - 1] = node;
        }
    }
}

#define BUILD_PARAMETERS                                                                           \
    uint first, uint stage, uint kind, uint task_count, uint scratch_each,                         \
        global const float *points, global const uint *corners, global kd_task *tasks,             \
        global const uint *starts, global reference *references, global reference *children,       \
        global uint8 *rows, global uint8 *node_bounds, global uint8 *node_sides,                   \
        global uint2 *drafts, global uint *kept, global const kd_subtree *subtrees,                \
        global uint2 *nodes, global float *leaves
#define BUILD                                                                                      \
    {                                                                                              \
        kind, task_count, points, corners, tasks, starts, references, children, rows, node_bounds, \
            node_sides, drafts, kept, subtrees, nodes, leaves                                      \
    }

#if LANES == 1

/* The stages from bound_chunks to decide, a node at a time, while its references are in the cache.
 */
ITEM_BODY void decide_alone(share own, const build *restrict b)
{
    FOR_SHARE (number, own) {
        const share node = {number, number + 1, 1};
        const share chunks = {b->starts[number], b->starts[number + 1], 1};
        bound_chunks(chunks, b);
        offer_planes(node, b);
        count_sides(chunks, b);
        decide(node, b);
    }
}

/* One entry point, since a CPU's driver compiles and links each by itself. */
#define STAGE_CASE(name, taker)                                                                    \
    case KD_STAGE_##name:                                                                          \
        name(own, &b);                                                                             \
        break;

KERNEL run_stage(uint count, BUILD_PARAMETERS)
{
    const build b = BUILD;
    const share own = group_share(first, count);
    switch (stage) {
        KD_STAGES(STAGE_CASE)
        STAGE_CASE(decide_alone, item)
#if BOXES
    case KD_STAGE_finish_medium:
        finish_medium(own, &b, children + get_group_id(0) * scratch_each);
        break;
#endif
    }
}

#else

/* A kernel for each stage, so that the light ones need few registers. */
#define STAGE_KERNEL(name, taker)                                                                  \
    KERNEL run_##name(uint count, BUILD_PARAMETERS)                                                \
    {                                                                                              \
        const build b = BUILD;                                                                     \
        RUN_BY_##taker(name);                                                                      \
    }
#define RUN_BY_item(name) name(item_share(first, count), &b)
#define RUN_BY_group(name)                                                                         \
    local uint pool[POOL_WORDS];                                                                   \
    name(group_share(first, count), &b, pool)

KD_STAGES(STAGE_KERNEL)

#endif
