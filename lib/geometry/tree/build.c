/* Builds a kd-tree in steps: breadth first as far as the limit on a step allows, and beyond that
 * depth first, which bounds the memory (Hou, Sun, Zhou, Lauterbach and Manocha 2011). */
#include "geometry/tree/builder.h"

#include <stdlib.h>
#include <string.h>

extern const ss_program ss_program_tree_build;

enum {
    /* A CPU's steps stay within its cache, and a GPU's launches within some milliseconds. */
    STEP_BYTES_PER_GROUP = 1 << 19,
    MOST_STEP_BYTES = 1 << 28,
    BUFFER_PER_STEP_BYTE = 8,
    /* A step holds several times its references, in children and drafts. */
    BUDGET_PER_STEP_BYTE = 32,
    LEAST_STEP = 1024,
    /* The most references for each element. Neighbouring tetrahedra's boxes overlap so much that
     * small leaves would repeat each some tens of times. */
    TRIANGLE_ALLOWANCE = 32,
    TETRAHEDRON_ALLOWANCE = 4,
    /* On top of that, so that a CAD model of a few thousand slivers can be cut finely. */
    SPARE_TRIANGLE_REFERENCES = 1 << 18
};

surfsim_status ss_kd_report(const ss_kd_builder *builder)
{
    return ss_progress_after(builder->ctx, &builder->tree->points,
                             ss_span_at(builder->span, SS_MIN(builder->done, 1)));
}

#define KERNEL_NAME(name, taker) "run_" #name,

surfsim_status ss_kd_launch(const ss_kd_builder *builder, enum kd_stage stage, uint32_t first,
                            uint32_t count, uint64_t most, const ss_kd_buffers *buffers)
{
    static const char *const names[] = {KD_STAGES(KERNEL_NAME)};
    surfsim_context *ctx = builder->ctx;
    const ss_kd_tree *tree = builder->tree;
    ss_kernel *kernel;
    SS_TRY(ss_kernel_get(ctx, &ss_program_tree_build, tree->kind == KD_POINTS ? "-DBOXES=0" : "",
                         ss_device_of(ctx)->lanes == 1 ? "run_stage" : names[stage], &kernel));
    for (uint64_t done = 0; done < count; done += most) {
        SS_TRY(ss_launch(ctx, kernel, (uint32_t)SS_MIN(count - done, most),
                         SS_ARGUMENTS(SS_UINT(first + (uint32_t)done), SS_UINT(stage),
                                      SS_UINT(tree->kind), SS_UINT(buffers->task_count),
                                      SS_UINT(buffers->scratch_each), SS_BUFFER(tree->points),
                                      SS_BUFFER(tree->corners), SS_BUFFER(buffers->tasks),
                                      SS_BUFFER(buffers->starts), SS_BUFFER(buffers->references),
                                      SS_BUFFER(buffers->children), SS_BUFFER(buffers->rows),
                                      SS_BUFFER(buffers->node_bounds),
                                      SS_BUFFER(buffers->node_sides), SS_BUFFER(buffers->drafts),
                                      SS_BUFFER(buffers->kept), SS_BUFFER(buffers->subtrees),
                                      SS_BUFFER(tree->nodes), SS_BUFFER(tree->leaves))));
        if (count > most)
            SS_TRY(ss_kd_report(builder));
    }
    return SURFSIM_OK;
}

/* The inverse of key_of_float in cl/parallel/keys.h. */
static float float_of_key(uint32_t key)
{
    const uint32_t bits = key ^ (key >> 31 ? 0x80000000U : 0xffffffffU);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static surfsim_status make_references(ss_kd_builder *builder, ss_buffer *references,
                                      ss_buffer *bounds)
{
    ss_kd_tree *tree = builder->tree;
    uint32_t keys[KD_COLUMNS];
    SS_TRY(ss_kd_take(builder, tree->count * builder->reference_bytes, references));
    SS_TRY(ss_kd_take(builder, sizeof keys, bounds));
    SS_TRY(ss_buffer_fill(builder->ctx, bounds, 0, sizeof keys, UINT32_MAX));
    SS_TRY(ss_kd_launch(builder, KD_STAGE_make_references, 0, tree->count, builder->launch_limit,
                        &(ss_kd_buffers){.references = *references, .node_bounds = *bounds}));
    SS_TRY(ss_buffer_read(builder->ctx, bounds, 0, sizeof keys, keys));
    for (int axis = 0; axis < 3; axis++) {
        tree->bounds.low[axis] = float_of_key(keys[axis]);
        tree->bounds.high[axis] = float_of_key(~keys[4 + axis]);
    }
    return SURFSIM_OK;
}

static surfsim_status plant_root(ss_kd_builder *builder)
{
    ss_kd_tree *tree = builder->tree;
    tree->bounds = (kd_box){{1, 1, 1}, {-1, -1, -1}};
    tree->depth = 0;
    SS_TRY(ss_kd_make_room(builder, 1));
    builder->top[builder->top_count++] = (ss_kd_node){KD_LEAF, 0};
    if (tree->count == 0)
        return SURFSIM_OK;

    ss_kd_level *level = &builder->levels[builder->level_count++];
    ss_buffer bounds = {0};
    const surfsim_status status = make_references(builder, &level->references, &bounds);
    ss_kd_give_back(builder, &bounds);
    SS_TRY(status);
    SS_TRY(SS_ALLOC(builder->ctx, level->nodes, 1));
    const float allowance =
        tree->kind == KD_TRIANGLES
            ? TRIANGLE_ALLOWANCE + (float)SPARE_TRIANGLE_REFERENCES / (float)tree->count
            : TETRAHEDRON_ALLOWANCE;
    level->nodes[level->count++] = (ss_kd_waiting){
        .task = {.cell = tree->bounds, .count = tree->count, .allowance = allowance},
        .share = SS_KD_STEPS_SHARE,
    };
    return SURFSIM_OK;
}

static surfsim_status grow(ss_kd_builder *builder)
{
    SS_TRY(plant_root(builder));
    while (builder->level_count > 0) {
        SS_TRY(ss_kd_step(builder));
        SS_TRY(ss_progress(builder->ctx, ss_span_at(builder->span, builder->done)));
    }
    return ss_kd_assemble(builder);
}

static uint64_t best_step_bytes(const ss_device *device)
{
    const uint64_t filling = (uint64_t)device->max_groups * STEP_BYTES_PER_GROUP;
    return SS_MIN(SS_MIN(filling, MOST_STEP_BYTES),
                  device->max_buffer_bytes / BUFFER_PER_STEP_BYTE);
}

/* Tells through `over_budget` whether that is why it failed, and leaves in `span` what is left. */
static surfsim_status attempt(surfsim_context *ctx, ss_kd_tree *tree, uint64_t max_bytes,
                              uint64_t step_limit, ss_span *span, bool *over_budget)
{
    const bool one_lane = ss_device_of(ctx)->lanes == 1;
    ss_kd_builder builder = {
        .ctx = ctx,
        .tree = tree,
        .reference_bytes = ss_kd_reference_bytes(tree->kind),
        .small = one_lane && tree->kind == KD_POINTS ? KD_SMALL_POINTS_ON_CPU : KD_SMALL,
        .tries_medium = one_lane && tree->kind != KD_POINTS,
        .chunk = one_lane ? KD_CHUNK_ON_CPU : KD_CHUNK_ON_GPU,
        .step_limit = step_limit,
        .launch_limit = 2 * best_step_bytes(ss_device_of(ctx)) / ss_kd_reference_bytes(tree->kind),
        .span = *span,
        .budget = max_bytes,
        .counted = tree->points.bytes + tree->corners.bytes,
        .may_measure = step_limit == LEAST_STEP,
    };
    const surfsim_status status = grow(&builder);
    for (uint32_t l = 0; l < builder.level_count; l++) {
        ss_buffer_release(ctx, &builder.levels[l].references);
        free(builder.levels[l].nodes);
    }
    for (size_t p = 0; p < builder.piece_count; p++)
        ss_buffer_release(ctx, &builder.pieces[p].words);
    free(builder.top);
    free(builder.subtrees);
    free(builder.pieces);
    span->from = ss_span_at(*span, builder.done);
    *over_budget = builder.over_budget;
    return status;
}

static surfsim_status build(surfsim_context *ctx, ss_kd_tree *tree, uint64_t max_bytes,
                            ss_span span)
{
    SS_TRY(ss_device_open(ctx));
    SS_TRY(ss_kd_require_budget(ctx, tree->kind, tree->points.bytes + tree->corners.bytes,
                                tree->count, max_bytes));
    const uint64_t bytes =
        SS_MIN(best_step_bytes(ss_device_of(ctx)), max_bytes / BUDGET_PER_STEP_BYTE);
    const uint64_t step_limit = SS_MAX(bytes / ss_kd_reference_bytes(tree->kind), LEAST_STEP);
    bool over_budget;
    const surfsim_status status = attempt(ctx, tree, max_bytes, step_limit, &span, &over_budget);
    if (!over_budget || step_limit == LEAST_STEP)
        return status;
    return attempt(ctx, tree, max_bytes, LEAST_STEP, &span, &over_budget);
}

surfsim_status ss_kd_build(surfsim_context *ctx, enum kd_kind kind, ss_buffer *points,
                           ss_buffer *corners, uint32_t count, uint64_t max_bytes, ss_span span,
                           ss_kd_tree *out)
{
    *out = (ss_kd_tree){.kind = kind, .count = count, .points = *points};
    *points = (ss_buffer){0};
    if (corners) {
        out->corners = *corners;
        *corners = (ss_buffer){0};
    }
    const surfsim_status status = build(ctx, out, max_bytes, span);
    if (status != SURFSIM_OK)
        ss_kd_release(ctx, out);
    return status;
}

void ss_kd_release(surfsim_context *ctx, ss_kd_tree *tree)
{
    ss_buffer_release(ctx, &tree->points);
    ss_buffer_release(ctx, &tree->corners);
    ss_buffer_release(ctx, &tree->nodes);
    ss_buffer_release(ctx, &tree->leaves);
    *tree = (ss_kd_tree){0};
}
