/* In the CPU form, one work-item builds the whole subtree of a node whose boxes fit its cache. The
 * rules are those of large and small nodes, so the tree is the same. How often planes will cut the
 * boxes is not known beforehand: if the room runs out, the node is left to the large stages. */
#ifndef SS_CL_TREE_MEDIUM_BOXES_H
#define SS_CL_TREE_MEDIUM_BOXES_H

#include "geometry/tree/large_nodes.h"
#include "geometry/tree/scatter.h"
#include "geometry/tree/small_boxes.h"

typedef struct medium_node {
    kd_task task;
    global reference *items;
    uint slot;
} medium_node;

/* The subtree so far, in the parts of its draft. */
typedef struct medium_draft {
    global uint2 *small, *nodes;
    global uint *kept;
    uint used, placed;
} medium_draft;

/* Appends a subtree that `finish_small` or `decide_large` has drafted. */
INLINE void graft(const medium_node *node, medium_draft *draft)
{
    const kd_task *task = &node->task;
#pragma nounroll
    for (uint n = 0; n < task->size.subtree.nodes; n++) {
        uint2 made = draft->small[n];
        if ((made.x & 3) != KD_LEAF) {
            made.x += (draft->used - 1) << 2;
        } else {
            made.y += draft->placed;
            if (task->count <= SMALL)
                keep_members(node->items, draft->small, n, draft->kept + made.y);
        }
        draft->nodes[n == 0 ? node->slot : draft->used + n - 1] = made;
    }
#pragma nounroll
    for (uint i = 0; task->count > SMALL && i < task->count; i++)
        draft->kept[draft->placed + i] = node->items[i].s3;
    draft->used += task->size.subtree.nodes - 1;
    draft->placed += task->size.subtree.references;
}

INLINE void decide_medium(medium_node *node, medium_draft *draft)
{
    kd_task *task = &node->task;
    task->axis = KD_LEAF;
    if (task->count <= SMALL) {
        finish_small(task, node->items, draft->small);
        return;
    }
    const uint8 box = bounds_of(node->items, task->count);
    const kd_box whole = task->cell;
    choose_planes(task, box, node->items);
    node->slot = draft_cuts(&whole, &task->cell, node->slot, draft->nodes, &draft->used);
    decide_large(task, box, sides_of(node->items, task->count, vload3(0, task->planes)),
                 draft->small);
}

INLINE medium_node child_of(const kd_task *parent, uint side, global reference *items, uint slot)
{
    const uint left = parent->size.split.left, right = parent->size.split.right;
    medium_node child = {*parent, items, slot + side};
    child.task.count = side ? right : left;
    child.task.allowance = KD_CHILD_ALLOWANCE(parent->allowance, parent->count, left + right);
    (side ? child.task.cell.low : child.task.cell.high)[parent->axis] =
        parent->planes[parent->axis];
    return child;
}

/* `scratch` is a stack of references: a left child takes its parent's place, and a right child goes
 * on top and is built first. The root's own stay as they are. */
INLINE bool build_medium(const build *b, global kd_task *root, global reference *scratch)
{
    global uint2 *parts = b->drafts + root->draft;
    medium_draft draft = {parts, parts + KD_MEDIUM_NODES_AT,
                          (global uint *)(parts + KD_MEDIUM_KEPT_AT(root->count)), 1, 0};
    medium_node stack[KD_MAX_DEPTH], node = {*root, b->references + root->first, 0};
    uint waiting = 0, depth = 0;
    const float kept_room = KD_MEDIUM_KEPT(root->count);
    float granted = kept_room / 32 + KD_MEDIUM_KEPT(SMALL);
    for (bool is_root = true;; is_root = false) {
        const kd_task *task = &node.task;
        if (draft.used + KD_SMALL_NODES > KD_MEDIUM_NODES(root->count))
            return false;
        decide_medium(&node, &draft);
        if (task->axis == KD_LEAF) {
            /* Room is granted as the root's references are used up, so that slivers fail early. */
            granted += KD_MEDIUM_KEPT(task->count) * task->allowance / root->allowance;
            if (draft.placed + task->size.subtree.references > fmin(granted, kept_room))
                return false;
            graft(&node, &draft);
            depth = max(depth, task->depth);
            if (waiting == 0)
                break;
            node = stack[--waiting];
            continue;
        }
        global reference *left = is_root ? scratch : node.items;
        global reference *right = left + (is_root ? task->size.split.left : task->count);
        if (right - scratch + task->size.split.right > KD_MEDIUM_SCRATCH(root->count))
            return false;
        const float plane = task->planes[task->axis];
        part_references(b, node.items, task->count,
                        (parting){task->axis, key_of_float(plane), left, right});
        draft.nodes[node.slot] = inner_node(task->axis, plane, draft.used);
        stack[waiting++] = child_of(task, 0, left, draft.used);
        node = child_of(task, 1, right, draft.used);
        draft.used += 2;
    }
    root->axis = KD_LEAF;
    root->depth = depth;
    root->size.subtree.nodes = draft.used;
    root->size.subtree.references = draft.placed;
    return true;
}

ITEM_BODY void finish_medium(share own, const build *restrict b, global reference *scratch)
{
    FOR_SHARE (number, own) {
        global kd_task *task = b->tasks + number;
        if (KD_IS_MEDIUM(*task))
            task->state = build_medium(b, task, scratch) ? KD_BUILT_WHOLE : KD_CROWDED;
    }
}

#endif
