/* Notes how the large nodes hang together, and at the end lays out the tree: the large nodes, then
 * the subtrees, both depth first, so that the order in which they were built leaves no trace. */
#include "core/memory.h"
#include "geometry/tree/builder.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Six cuts and a split, each with two children. */
    TOP_NODES_PER_TASK = 14,
    MAX_NODES = 1 << 30
};

surfsim_status ss_kd_make_room(ss_kd_builder *builder, uint32_t count)
{
    SS_TRY(SS_RESERVE(builder->ctx, builder->top, builder->top_room,
                      builder->top_count + (size_t)TOP_NODES_PER_TASK * count));
    SS_TRY(SS_RESERVE(builder->ctx, builder->subtrees, builder->subtree_room,
                      builder->subtree_count + count));
    return SS_RESERVE(builder->ctx, builder->pieces, builder->piece_room, builder->piece_count + 1);
}

uint32_t ss_kd_note_split(ss_kd_builder *builder, uint32_t slot, uint32_t axis, float plane)
{
    const uint32_t children = (uint32_t)builder->top_count;
    builder->top[slot].word = children << 2 | axis;
    memcpy(&builder->top[slot].value, &plane, sizeof plane);
    builder->top[children] = builder->top[children + 1] = (ss_kd_node){KD_LEAF, 0};
    builder->top_count += 2;
    return children;
}

uint32_t ss_kd_note_cuts(ss_kd_builder *builder, const ss_kd_waiting *node, const kd_box *cell)
{
    uint32_t slot = node->slot;
    for (uint32_t axis = 0; axis < 3; axis++) {
        if (cell->low[axis] != node->task.cell.low[axis])
            slot = ss_kd_note_split(builder, slot, axis, cell->low[axis]) + 1;
        if (cell->high[axis] != node->task.cell.high[axis])
            slot = ss_kd_note_split(builder, slot, axis, cell->high[axis]);
    }
    return slot;
}

void ss_kd_note_subtree(ss_kd_builder *builder, uint32_t slot, const kd_task *task)
{
    builder->top[slot] = (ss_kd_node){(uint32_t)builder->subtree_count << 2 | KD_LEAF, 1};
    builder->subtrees[builder->subtree_count++] = (kd_subtree){
        .source = task->target,
        .nodes = task->size.subtree.nodes,
        .references = task->size.subtree.references,
    };
    builder->node_count += task->size.subtree.nodes - 1;
    builder->reference_count += task->size.subtree.references;
    builder->tree->depth = SS_MAX(builder->tree->depth, task->depth);
}

/* Copies the top nodes to `ordered`, and gives each subtree its place. */
static void order_nodes(ss_kd_builder *builder, ss_kd_node *ordered)
{
    uint32_t stack[KD_MAX_DEPTH + 1] = {0}, waiting = 1;
    uint32_t next_top = 1, next_node = (uint32_t)builder->top_count, next_reference = 0;
    ordered[0] = builder->top[0];
    while (waiting > 0) {
        const uint32_t slot = stack[--waiting], number = ordered[slot].word >> 2;
        const uint32_t axis = ordered[slot].word & 3;
        if (axis != KD_LEAF) {
            memcpy(ordered + next_top, builder->top + number, 2 * sizeof *ordered);
            ordered[slot].word = next_top << 2 | axis;
            stack[waiting++] = next_top + 1;
            stack[waiting++] = next_top;
            next_top += 2;
        } else if (ordered[slot].value) {
            kd_subtree *subtree = &builder->subtrees[number];
            subtree->root = slot;
            subtree->second_node = next_node;
            subtree->first_reference = next_reference;
            next_node += subtree->nodes - 1;
            next_reference += subtree->references;
        }
    }
}

static surfsim_status place(ss_kd_builder *builder, ss_kd_node *ordered, ss_buffer *subtrees)
{
    surfsim_context *ctx = builder->ctx;
    ss_kd_tree *tree = builder->tree;
    const size_t node_bytes = tree->node_count * sizeof *ordered;
    const size_t leaf_bytes = (size_t)tree->reference_count * KD_ROWS(tree->kind) * sizeof(float);
    const size_t padding = KD_PADDING * sizeof(float);
    const size_t subtree_bytes = SS_MAX(builder->subtree_count, 1) * sizeof *builder->subtrees;
    SS_TRY(ss_kd_require_room(builder, subtree_bytes + node_bytes + leaf_bytes + padding));
    order_nodes(builder, ordered);
    /* The last step holds its memory until it has run. */
    SS_TRY(ss_device_wait(ctx));
    SS_TRY(ss_buffer_create(ctx, subtree_bytes, subtrees));
    SS_TRY(ss_buffer_write(ctx, subtrees, 0, builder->subtree_count * sizeof *builder->subtrees,
                           builder->subtrees));
    SS_TRY(ss_buffer_create_dense(ctx, node_bytes, &tree->nodes));
    SS_TRY(ss_buffer_create_dense(ctx, leaf_bytes + padding, &tree->leaves));
    SS_TRY(ss_buffer_write(ctx, &tree->nodes, 0, builder->top_count * sizeof *ordered, ordered));
    SS_TRY(ss_buffer_fill(ctx, &tree->leaves, leaf_bytes, padding, 0));
    const double done_before = builder->done;
    for (size_t p = 0; p < builder->piece_count; p++) {
        const ss_kd_piece *piece = &builder->pieces[p];
        builder->done = done_before + (1 - done_before) * (double)p / (double)builder->piece_count;
        if (p > 0)
            SS_TRY(ss_kd_report(builder));
        SS_TRY(ss_kd_launch(builder, KD_STAGE_place_subtrees, piece->first_subtree,
                            piece->subtree_count, piece->subtree_count,
                            &(ss_kd_buffers){.kept = piece->words, .subtrees = *subtrees}));
    }
    /* Waits, so that the pieces are free, and any failure known, when the build returns. */
    return ss_buffer_read(ctx, &tree->nodes, 0, sizeof *ordered, ordered);
}

surfsim_status ss_kd_assemble(ss_kd_builder *builder)
{
    if (builder->top_count + builder->node_count > MAX_NODES)
        return ss_fail(builder->ctx, SURFSIM_ERR_TOO_LARGE,
                       "this tree needs more than %d nodes, which is the limit", MAX_NODES);
    builder->tree->node_count = (uint32_t)(builder->top_count + builder->node_count);
    builder->tree->reference_count = (uint32_t)builder->reference_count;
    ss_kd_node *ordered;
    SS_TRY(SS_ALLOC(builder->ctx, ordered, builder->top_count));
    ss_buffer subtrees = {0};
    const surfsim_status status = place(builder, ordered, &subtrees);
    ss_buffer_release(builder->ctx, &subtrees);
    free(ordered);
    return status;
}
