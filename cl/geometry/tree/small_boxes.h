/* The small-node stage for boxes: one work-item splits by the surface-area heuristic. A subset of
 * the node's references is a 64-bit mask; each leaf's is drafted KD_SMALL_NODES pairs after it. */
#ifndef SS_CL_TREE_SMALL_BOXES_H
#define SS_CL_TREE_SMALL_BOXES_H

#include "core/bits.h"
#include "geometry/tree/references.h"

/* Costs, where testing a row of eight references is 1. */
#define ROW 8
#define STEP_COST 1.5f
#define LEAF_COST 0.5f

typedef struct box_node {
    kd_box cell;
    ulong members;
    uint slot, depth;
} box_node;

/* Signed keys, which CPUs compare fastest. A flat box starts one key early, so that it goes left of
 * its own plane: a box is left if `low < plane`, and right if `high > plane`. */
typedef struct small_boxes {
    int low[3][KD_SMALL], high[3][KD_SMALL];
} small_boxes;

INLINE float16 planes_of(int16 keys)
{
    return as_float16(keys ^ (keys >> 31 & 0x7fffffff));
}

INLINE float16 leaf_cost(int16 count)
{
    return count > 0 ? convert_float16((count + ROW - 1) >> 3) + LEAF_COST : (float16)(0);
}

/* Tries the two outermost faces, and both faces of seven boxes, all at once. Gives the least cost
 * in units of the cell's area, as bits that rise with it, and that plane's key. */
INLINE uint cheapest_plane(const int *low, const int *high, const uchar *members, uint count,
                           const kd_box *cell, uint axis, int *key)
{
    int keys[16], lowest = INT_MAX, highest = INT_MIN;
    for (uint i = 0; i < count; i++) {
        lowest = min(lowest, low[members[i]]);
        highest = max(highest, high[members[i]]);
    }
    for (uint sample = 0; sample < 7; sample++) {
        keys[2 * sample] = low[members[(2 * sample + 1) * count / 15]];
        keys[2 * sample + 1] = high[members[(2 * sample + 2) * count / 15]];
    }
    keys[14] = lowest;
    keys[15] = highest;
    int16 candidates = vload16(0, keys), left = 0, right = 0;
    /* The keys just below 0 stand for -0 and for numbers that a GPU may take for it. */
    candidates = ((candidates < 0) & (candidates >= -0x800000)) ? (int16)(0) : candidates;
    for (uint i = 0; i < count; i++) {
        left -= low[members[i]] < candidates;
        right -= high[members[i]] > candidates;
    }
    const float16 planes = planes_of(candidates);
    const float16 before = planes - cell->low[axis], after = cell->high[axis] - planes;
    const uint next = axis == 2 ? 0 : axis + 1, last = axis == 0 ? 2 : axis - 1;
    const float u = cell->high[next] - cell->low[next], v = cell->high[last] - cell->low[last];
    const float16 cost =
        leaf_cost(left) * (u * v + before * (u + v)) + leaf_cost(right) * (u * v + after * (u + v));
    const uint16 lane = (uint16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    const uint16 ranked =
        (((before > 0) & (after > 0)) ? as_uint16(cost) & ~15u : (uint16)(as_uint(INFINITY))) |
        lane;
    const uint8 eight = min(ranked.lo, ranked.hi);
    const uint4 four = min(eight.lo, eight.hi);
    const uint best = min(min(four.x, four.y), min(four.z, four.w));
    vstore16(candidates, 0, keys);
    *key = keys[best & 15];
    return best;
}

/* Gives the axis, or KD_LEAF if no split pays, and fills in the plane and the two subsets. */
INLINE uint split_small(const small_boxes *boxes, const box_node *node, float *plane, ulong *left,
                        ulong *right)
{
    uchar members[KD_SMALL];
    uint count = 0;
    for (ulong rest = node->members; rest; rest &= rest - 1)
        members[count++] = (uchar)LOWEST_BIT(rest);
    const float3 size = vload3(0, node->cell.high) - vload3(0, node->cell.low);
    const float area = size.x * size.y + size.y * size.z + size.z * size.x;
    uint least = as_uint(area * (leaf_cost((int16)((int)count)).s0 - STEP_COST)), best = KD_LEAF;
    int best_key = 0;
    for (uint axis = 0; axis < 3; axis++) {
        int key;
        const uint cost = cheapest_plane(boxes->low[axis], boxes->high[axis], members, count,
                                         &node->cell, axis, &key);
        if (cost < least) {
            least = cost;
            best = axis;
            best_key = key;
        }
    }
    *left = *right = 0;
    for (uint i = 0; i < count && best != KD_LEAF; i++) {
        *left |= (ulong)(boxes->low[best][members[i]] < best_key) << members[i];
        *right |= (ulong)(boxes->high[best][members[i]] > best_key) << members[i];
    }
    *plane = planes_of((int16)(best_key)).s0;
    return best;
}

/* Lists the elements of the leaf in `slot`. */
INLINE void keep_members(global const uint8 *references, global const uint2 *draft, uint slot,
                         global uint *kept)
{
    for (ulong rest = as_ulong(draft[slot + KD_SMALL_NODES]); rest; rest &= rest - 1)
        *kept++ = references[LOWEST_BIT(rest)].s3;
}

ITEM_BODY void finish_small(kd_task *task, global const uint8 *references, global uint2 *draft)
{
    small_boxes boxes;
    for (uint i = 0; i < task->count; i++) {
        const int4 high = as_int4(~references[i].hi ^ 0x80000000u);
        const int4 low = min(as_int4(references[i].lo ^ 0x80000000u), high - 1);
        boxes.low[0][i] = low.x, boxes.low[1][i] = low.y, boxes.low[2][i] = low.z;
        boxes.high[0][i] = high.x, boxes.high[1][i] = high.y, boxes.high[2][i] = high.z;
    }
    box_node stack[KD_SMALL_NODES / 2];
    box_node node = {task->cell, ULONG_MAX >> (64 - task->count), 0, task->depth};
    uint waiting = 0, used = 1, placed = 0;
    for (;;) {
        const uint count = (uint)popcount(node.members);
        float plane;
        ulong left, right;
        const uint axis = count > ROW && used < KD_SMALL_NODES && node.depth < KD_MAX_DEPTH
                              ? split_small(&boxes, &node, &plane, &left, &right)
                              : KD_LEAF;
        if (axis != KD_LEAF) {
            draft[node.slot] = inner_node(axis, plane, used);
            stack[waiting] = (box_node){node.cell, right, used + 1, ++node.depth};
            stack[waiting++].cell.low[axis] = node.cell.high[axis] = plane;
            node.members = left;
            node.slot = used;
            used += 2;
            continue;
        }
        draft[node.slot] = leaf_node(placed, count, false);
        draft[node.slot + KD_SMALL_NODES] = as_uint2(node.members);
        placed += count;
        task->depth = max(task->depth, node.depth);
        if (waiting == 0)
            break;
        node = stack[--waiting];
    }
    task->size.subtree.nodes = used;
    task->size.subtree.references = placed;
}

#endif
