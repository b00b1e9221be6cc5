/* One step of a build. Counting comes before scattering, so the memory is known before it is taken.
 */
#include "geometry/tree/builder.h"
#include "parallel/segments.h"

#include <stdlib.h>

typedef struct step {
    ss_kd_level *level;
    const ss_kd_waiting *nodes;
    kd_task *tasks;
    uint32_t *starts;
    ss_segments chunks; /* a segment for each node */
    ss_buffer task_buffer, rows, node_bounds, node_sides, drafts;
    uint32_t scratch_each;
    ss_kd_level children;
    ss_kd_piece piece;
    uint64_t draft_pairs, child_references, piece_words;
} step;

static surfsim_status launch(const ss_kd_builder *builder, const step *s, enum kd_stage stage,
                             uint32_t count, uint64_t most)
{
    return ss_kd_launch(builder, stage, 0, count, most,
                        &(ss_kd_buffers){.task_count = s->chunks.count,
                                         .scratch_each = s->scratch_each,
                                         .tasks = s->task_buffer,
                                         .starts = s->chunks.starts,
                                         .references = s->level->references,
                                         .children = s->children.references,
                                         .rows = s->rows,
                                         .node_bounds = s->node_bounds,
                                         .node_sides = s->node_sides,
                                         .drafts = s->drafts,
                                         .kept = s->piece.words});
}

static surfsim_status for_nodes(const ss_kd_builder *builder, const step *s, enum kd_stage stage)
{
    return launch(builder, s, stage, s->chunks.count, s->chunks.count);
}

/* A node's last chunk may be short, so each counts as one more. */
static surfsim_status for_chunks(const ss_kd_builder *builder, const step *s, enum kd_stage stage)
{
    return launch(builder, s, stage, s->chunks.length,
                  builder->launch_limit / builder->chunk + s->chunks.count);
}

/* Takes the last of the equal parts into which the limit divides the level. */
static void choose_nodes(const ss_kd_builder *builder, step *s)
{
    ss_kd_level *level = s->level;
    uint64_t total = 0, taken = 0;
    for (uint32_t n = 0; n < level->count; n++)
        total += level->nodes[n].task.count;
    const uint64_t parts = (total + builder->step_limit - 1) / builder->step_limit;
    do {
        taken += level->nodes[--level->count].task.count;
        s->chunks.count++;
    } while (level->count > 0 &&
             (taken + level->nodes[level->count - 1].task.count / 2) * parts <= total);
    s->nodes = level->nodes + level->count;
}

/* The most pairs of words that a node's draft can take. */
static uint32_t draft_pairs(const ss_kd_builder *builder, const kd_task *task)
{
    const uint32_t count = task->count;
    if (builder->tries_medium && KD_IS_MEDIUM(*task))
        return KD_MEDIUM_KEPT_AT(count) + KD_MEDIUM_KEPT(count) / 2;
    if (count > builder->small)
        return 1;
    /* Among points, each split parts at least one from the rest, and there are fewer cuts. */
    return builder->tree->kind == KD_POINTS ? (count > KD_SMALL ? 4 : 2) * count
                                            : 2 * KD_SMALL_NODES;
}

static surfsim_status send_tasks(ss_kd_builder *builder, step *s)
{
    surfsim_context *ctx = builder->ctx;
    const size_t count = s->chunks.count, row_bytes = KD_COLUMNS * sizeof(uint32_t);
    SS_TRY(SS_ALLOC(ctx, s->tasks, count));
    SS_TRY(SS_ALLOC(ctx, s->starts, count + 1));
    for (size_t n = 0; n < count; n++) {
        const uint32_t references = s->nodes[n].task.count;
        s->tasks[n] = s->nodes[n].task;
        s->tasks[n].draft = (uint32_t)s->draft_pairs;
        s->draft_pairs += draft_pairs(builder, s->tasks + n);
        s->starts[n + 1] =
            s->starts[n] +
            (references > builder->small ? (references - 1) / builder->chunk + 1 : 0);
    }
    s->chunks.length = s->starts[count];
    SS_TRY(ss_kd_take(builder, count * sizeof *s->tasks, &s->task_buffer));
    SS_TRY(ss_kd_take(builder, (count + 1) * sizeof *s->starts, &s->chunks.starts));
    SS_TRY(ss_kd_take(builder, s->chunks.length * row_bytes, &s->rows));
    SS_TRY(ss_kd_take(builder, count * row_bytes, &s->node_bounds));
    SS_TRY(ss_kd_take(builder, count * row_bytes, &s->node_sides));
    SS_TRY(ss_kd_take(builder, s->draft_pairs * sizeof(ss_kd_node), &s->drafts));
    SS_TRY(ss_buffer_write(ctx, &s->task_buffer, 0, count * sizeof *s->tasks, s->tasks));
    return ss_buffer_write(ctx, &s->chunks.starts, 0, (count + 1) * sizeof *s->starts, s->starts);
}

/* Their scratch stands in for the children's references, which do not exist yet. */
static surfsim_status finish_medium(ss_kd_builder *builder, step *s)
{
    for (uint32_t n = 0; n < s->chunks.count; n++)
        if (builder->tries_medium && KD_IS_MEDIUM(s->tasks[n]))
            s->scratch_each = SS_MAX(s->scratch_each, KD_MEDIUM_SCRATCH(s->tasks[n].count));
    if (s->scratch_each == 0)
        return SURFSIM_OK;
    const size_t groups = SS_MIN(s->chunks.count, ss_device_of(builder->ctx)->max_groups);
    SS_TRY(ss_kd_take(builder, groups * s->scratch_each * builder->reference_bytes,
                      &s->children.references));
    return for_nodes(builder, s, KD_STAGE_finish_medium);
}

static surfsim_status try_planes(ss_kd_builder *builder, const step *s)
{
    surfsim_context *ctx = builder->ctx;
    /* In the CPU form the nodes fold their own rows. */
    const bool folds = ss_device_of(ctx)->lanes > 1;
    const size_t scratch = folds ? ss_segments_scratch_bytes(ctx, s->chunks.length, KD_COLUMNS) : 0;
    SS_TRY(ss_kd_take(builder, scratch, NULL));
    builder->counted -= scratch;
    SS_TRY(for_chunks(builder, s, KD_STAGE_bound_chunks));
    if (folds)
        SS_TRY(ss_segments_reduce(ctx, &s->chunks, &s->rows, SS_REDUCE_MIN, &s->node_bounds));
    SS_TRY(for_nodes(builder, s, KD_STAGE_offer_planes));
    SS_TRY(for_chunks(builder, s, KD_STAGE_count_sides));
    return folds ? ss_segments_scan(ctx, &s->chunks, &s->rows, SS_REDUCE_SUM, &s->node_sides)
                 : SURFSIM_OK;
}

/* Whether a CPU's threads can take whole nodes, and still all have work. */
static bool nodes_go_alone(const ss_kd_builder *builder, const step *s)
{
    const ss_device *device = ss_device_of(builder->ctx);
    uint64_t total = 0, largest = 0;
    for (uint32_t n = 0; n < s->chunks.count; n++) {
        total += s->tasks[n].count;
        largest = SS_MAX(largest, s->tasks[n].count);
    }
    return device->lanes == 1 && largest * device->max_groups <= 2 * total;
}

static surfsim_status decide(ss_kd_builder *builder, step *s)
{
    const bool go_alone = nodes_go_alone(builder, s);
    SS_TRY(finish_medium(builder, s));
    if (!go_alone && s->chunks.length > 0)
        SS_TRY(try_planes(builder, s));
    SS_TRY(for_nodes(builder, s, go_alone ? KD_STAGE_decide_alone : KD_STAGE_decide));
    SS_TRY(ss_buffer_read(builder->ctx, &s->task_buffer, 0, s->task_buffer.bytes, s->tasks));
    ss_kd_give_back(builder, &s->children.references);
    ss_kd_give_back(builder, &s->node_bounds);
    ss_kd_give_back(builder, &s->node_sides);
    return SURFSIM_OK;
}

static void add_children(step *s, const kd_task *parent, uint32_t first_slot, double share)
{
    const uint32_t counts[] = {parent->size.split.left, parent->size.split.right};
    const double both = (double)counts[0] + counts[1];
    for (uint32_t side = 0; side < 2; side++) {
        ss_kd_waiting *child = &s->children.nodes[s->children.count++];
        *child = (ss_kd_waiting){
            .task = {.cell = parent->cell,
                     .first = (uint32_t)s->child_references,
                     .count = counts[side],
                     .depth = parent->depth,
                     .allowance = KD_CHILD_ALLOWANCE(parent->allowance, parent->count,
                                                     counts[0] + counts[1]),
                     .state = parent->state},
            .slot = first_slot + side,
            .share = share * counts[side] / both,
        };
        float *end = side ? child->task.cell.low : child->task.cell.high;
        end[parent->axis] = parent->planes[parent->axis];
        s->child_references += counts[side];
    }
}

static surfsim_status note_decisions(ss_kd_builder *builder, step *s)
{
    SS_TRY(ss_kd_make_room(builder, s->chunks.count));
    SS_TRY(SS_ALLOC(builder->ctx, s->children.nodes, 2 * (size_t)s->chunks.count));
    const uint64_t kept_words = KD_KEPT_WORDS(builder->tree->kind == KD_POINTS);
    s->piece.first_subtree = (uint32_t)builder->subtree_count;
    for (uint32_t n = 0; n < s->chunks.count; n++) {
        kd_task *task = &s->tasks[n];
        const uint32_t slot = ss_kd_note_cuts(builder, &s->nodes[n], &task->cell);
        if (task->axis == KD_LEAF) {
            task->target = (uint32_t)s->piece_words;
            s->piece_words +=
                2 * (uint64_t)task->size.subtree.nodes + kept_words * task->size.subtree.references;
            s->piece.subtree_count++;
            builder->done += s->nodes[n].share;
            ss_kd_note_subtree(builder, slot, task);
        } else {
            task->target = (uint32_t)s->child_references;
            add_children(s, task,
                         ss_kd_note_split(builder, slot, task->axis, task->planes[task->axis]),
                         s->nodes[n].share);
        }
    }
    return ss_buffer_write(builder->ctx, &s->task_buffer, 0, s->task_buffer.bytes, s->tasks);
}

static surfsim_status carry_out(ss_kd_builder *builder, step *s)
{
    if (s->piece.subtree_count > 0) {
        SS_TRY(ss_kd_take(builder, s->piece_words * sizeof(uint32_t), &s->piece.words));
        builder->pieces[builder->piece_count++] = s->piece;
        SS_TRY(for_nodes(builder, s, KD_STAGE_keep_subtrees));
    }
    if (s->children.count == 0)
        return SURFSIM_OK;
    SS_TRY(ss_kd_take(builder, s->child_references * builder->reference_bytes,
                      &s->children.references));
    return for_chunks(builder, s, KD_STAGE_scatter);
}

static surfsim_status run(ss_kd_builder *builder, step *s)
{
    choose_nodes(builder, s);
    SS_TRY(send_tasks(builder, s));
    SS_TRY(decide(builder, s));
    SS_TRY(note_decisions(builder, s));
    if (s->child_references + builder->reference_count > SS_KD_MAX_REFERENCES)
        return ss_fail(builder->ctx, SURFSIM_ERR_TOO_LARGE,
                       "this tree needs more than %u references, which is the limit",
                       SS_KD_MAX_REFERENCES);
    return carry_out(builder, s);
}

static void release_level(ss_kd_builder *builder, ss_kd_level *level)
{
    ss_kd_give_back(builder, &level->references);
    free(level->nodes);
    *level = (ss_kd_level){0};
}

surfsim_status ss_kd_step(ss_kd_builder *builder)
{
    step s = {.level = &builder->levels[builder->level_count - 1], .chunks.columns = KD_COLUMNS};
    const surfsim_status status = run(builder, &s);
    ss_buffer *scratch[] = {&s.task_buffer, &s.chunks.starts, &s.rows,
                            &s.node_bounds, &s.node_sides,    &s.drafts};
    for (size_t b = 0; b < SS_COUNT(scratch); b++)
        ss_kd_give_back(builder, scratch[b]);
    free(s.tasks);
    free(s.starts);
    if (s.level->count == 0)
        release_level(builder, &builder->levels[--builder->level_count]);
    if (s.children.count > 0)
        builder->levels[builder->level_count++] = s.children;
    else
        release_level(builder, &s.children);
    return status;
}
