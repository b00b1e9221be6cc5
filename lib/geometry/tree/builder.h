/* The state of a kd-tree's build. The kernels do all the work on references and choose every split;
 * the host says which nodes go next, finds them memory, and notes how the large nodes hang
 * together. */
#ifndef SS_GEOMETRY_TREE_BUILDER_H
#define SS_GEOMETRY_TREE_BUILDER_H

#include "geometry/tree/tree.h"

#include "cl/geometry/tree/build_layout.h"

/* The share of a build that its steps take; laying out the tree is the rest. */
#define SS_KD_STEPS_SHARE 0.9
/* A leaf counts its references in 29 bits. */
#define SS_KD_MAX_REFERENCES ((1U << 29) - 1)

/* As in cl/geometry/tree/layout.h, but a leaf is empty (value 0) or stands for a subtree (value 1,
 * with the subtree's number in place of the children's). */
typedef struct ss_kd_node {
    uint32_t word, value;
} ss_kd_node;

typedef struct ss_kd_waiting {
    kd_task task;
    uint32_t slot; /* its node in `top` */
    double share;  /* of the whole build */
} ss_kd_waiting;

/* Nodes that wait, all children of one step, and their references. */
typedef struct ss_kd_level {
    ss_buffer references;
    ss_kd_waiting *nodes;
    uint32_t count;
} ss_kd_level;

/* The subtrees that one step finished. */
typedef struct ss_kd_piece {
    ss_buffer words;
    uint32_t first_subtree, subtree_count;
} ss_kd_piece;

typedef struct ss_kd_builder {
    surfsim_context *ctx;
    ss_kd_tree *tree;
    size_t reference_bytes;
    uint32_t small, chunk; /* references in a small node, and in a chunk */
    bool tries_medium;
    uint64_t step_limit;   /* references in a step, unless one node has more */
    uint64_t launch_limit; /* references in a launch */
    ss_span span;
    double done;

    /* A stack. A step takes nodes off the last level, and its children make a new one. */
    ss_kd_level levels[KD_MAX_DEPTH + 2];
    uint32_t level_count;

    ss_kd_node *top;
    kd_subtree *subtrees;
    ss_kd_piece *pieces;
    size_t top_count, top_room, subtree_count, subtree_room, piece_count, piece_room;
    uint64_t node_count, reference_count; /* in the subtrees, but for their roots */

    /* In bytes. When the budget proves too small, the pieces are dropped but stay counted, and the
     * build goes on to learn what it needs. */
    uint64_t budget, counted, dropped, peak;
    bool may_measure, over_budget;
} ss_kd_builder;

/* What the stages work on. Each leaves out what it does not use. */
typedef struct ss_kd_buffers {
    uint32_t task_count;
    uint32_t scratch_each; /* the references of `children` that a group may use for medium nodes */
    ss_buffer tasks, starts;           /* a step's nodes, and the first chunk of each */
    ss_buffer references, children;    /* of those nodes, and of their children */
    ss_buffer rows;                    /* KD_COLUMNS words for each chunk */
    ss_buffer node_bounds, node_sides; /* the same for each node */
    ss_buffer drafts, kept;            /* finished subtrees, as they are made and once packed */
    ss_buffer subtrees;                /* a kd_subtree each */
} ss_kd_buffers;

/* Refuses a budget below what any tree of this size needs. */
surfsim_status ss_kd_require_budget(surfsim_context *ctx, enum kd_kind kind, uint64_t input_bytes,
                                    uint32_t count, uint64_t max_bytes);
size_t ss_kd_reference_bytes(enum kd_kind kind);
/* Counts bytes against the budget, and creates the buffer unless `out` is NULL. */
surfsim_status ss_kd_take(ss_kd_builder *builder, size_t bytes, ss_buffer *out);
void ss_kd_give_back(ss_kd_builder *builder, ss_buffer *buffer);
/* Counts the buffers of the finished tree. Fails with the exact need if they do not fit. */
surfsim_status ss_kd_require_room(ss_kd_builder *builder, uint64_t bytes);

/* Runs a stage on `count` items from `first` on, in launches of at most `most`. Where that takes
 * several, it reports the progress after each. */
surfsim_status ss_kd_launch(const ss_kd_builder *builder, enum kd_stage stage, uint32_t first,
                            uint32_t count, uint64_t most, const ss_kd_buffers *buffers);
/* Waits for the device first. */
surfsim_status ss_kd_report(const ss_kd_builder *builder);

/* Splits or finishes some nodes of the last level. */
surfsim_status ss_kd_step(ss_kd_builder *builder);

/* Makes room in the lists for a step of `count` nodes. */
surfsim_status ss_kd_make_room(ss_kd_builder *builder, uint32_t count);
/* Each notes one decision and gives the slot that it leaves open: the node within the cuts that
 * made `cell` of the waiting node's own, and the first of a split's two children. */
uint32_t ss_kd_note_cuts(ss_kd_builder *builder, const ss_kd_waiting *node, const kd_box *cell);
uint32_t ss_kd_note_split(ss_kd_builder *builder, uint32_t slot, uint32_t axis, float plane);
void ss_kd_note_subtree(ss_kd_builder *builder, uint32_t slot, const kd_task *task);
/* Makes the tree's nodes and leaves of what was noted. */
surfsim_status ss_kd_assemble(ss_kd_builder *builder);

#endif
