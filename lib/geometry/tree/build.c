/* Builds a kd-tree in steps: breadth first as far as the limit on a step allows, and beyond that
 * depth first, which bounds the memory (Hou, Sun, Zhou, Lauterbach and Manocha 2011). */
#include "geometry/tree/builder.h"

#include <stdlib.h>
#include <string.h>

extern const ss_program ss_program_tree_build;

enum {
    /* A CPU's steps stay within its cache, and a GPU's launches within some milliseconds. */
    CPU_STEP_BYTES_PER_GROUP = 1 << 19,
    GPU_STEP_BYTES = 1 << 28,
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

surfsim_status ss_kd_launch(const ss_kd_builder *builder, const char *name, uint32_t count,
                            const ss_argument *arguments, size_t argument_count)
{
    ss_kernel *kernel;
    SS_TRY(ss_kernel_get(builder->ctx, &ss_program_tree_build,
                         builder->tree->kind == KD_POINTS ? "-DBOXES=0" : "", name, &kernel));
    return ss_launch(builder->ctx, kernel, count, arguments, argument_count);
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
    SS_TRY(SS_KD_RUN(builder, "make_references", tree->count, SS_UINT(tree->kind),
                     SS_BUFFER(tree->points), SS_BUFFER(tree->corners), SS_BUFFER(*references),
                     SS_BUFFER(*bounds)));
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
        .share = 1,
    };
    return SURFSIM_OK;
}

static surfsim_status grow(ss_kd_builder *builder, bool with_progress)
{
    SS_TRY(plant_root(builder));
    while (builder->level_count > 0) {
        SS_TRY(ss_kd_step(builder));
        if (with_progress)
            SS_TRY(ss_progress(builder->ctx, SS_MIN(builder->done, 1)));
    }
    return ss_kd_assemble(builder);
}

/* Tells through `over_budget` whether that is why it failed. */
static surfsim_status attempt(surfsim_context *ctx, ss_kd_tree *tree, uint64_t max_bytes,
                              uint64_t step_limit, bool with_progress, bool *over_budget)
{
    const bool one_lane = ss_device_of(ctx)->lanes == 1;
    ss_kd_builder builder = {
        .ctx = ctx,
        .tree = tree,
        .reference_bytes = ss_kd_reference_bytes(tree->kind),
        .small = one_lane && tree->kind == KD_POINTS ? KD_SMALL_POINTS_ON_CPU : KD_SMALL,
        .chunk = one_lane ? KD_CHUNK_ON_CPU : KD_CHUNK_ON_GPU,
        .step_limit = step_limit,
        .budget = max_bytes,
        .counted = tree->points.bytes + tree->corners.bytes,
        .may_measure = step_limit == LEAST_STEP,
    };
    const surfsim_status status = grow(&builder, with_progress);
    for (uint32_t l = 0; l < builder.level_count; l++) {
        ss_buffer_release(ctx, &builder.levels[l].references);
        free(builder.levels[l].nodes);
    }
    for (size_t p = 0; p < builder.piece_count; p++)
        ss_buffer_release(ctx, &builder.pieces[p].words);
    free(builder.top);
    free(builder.subtrees);
    free(builder.pieces);
    *over_budget = builder.over_budget;
    return status;
}

surfsim_status ss_kd_build_with(surfsim_context *ctx, ss_kd_tree *tree, uint64_t max_bytes,
                                bool with_progress)
{
    SS_TRY(ss_device_open(ctx));
    SS_TRY(ss_kd_require_budget(ctx, tree->kind, tree->points.bytes + tree->corners.bytes,
                                tree->count, max_bytes));
    const ss_device *device = ss_device_of(ctx);
    const uint64_t best_bytes =
        device->gpu_form ? GPU_STEP_BYTES : (uint64_t)device->max_groups * CPU_STEP_BYTES_PER_GROUP;
    const uint64_t bytes = SS_MIN(best_bytes, max_bytes / BUDGET_PER_STEP_BYTE);
    const uint64_t step_limit = SS_MAX(bytes / ss_kd_reference_bytes(tree->kind), LEAST_STEP);
    bool over_budget;
    const surfsim_status status =
        attempt(ctx, tree, max_bytes, step_limit, with_progress, &over_budget);
    if (!over_budget || step_limit == LEAST_STEP)
        return status;
    return attempt(ctx, tree, max_bytes, LEAST_STEP, with_progress, &over_budget);
}

surfsim_status ss_kd_build(surfsim_context *ctx, enum kd_kind kind, ss_buffer *points,
                           ss_buffer *corners, uint32_t count, uint64_t max_bytes, ss_kd_tree *out)
{
    *out = (ss_kd_tree){.kind = kind, .count = count, .points = *points};
    *points = (ss_buffer){0};
    if (corners) {
        out->corners = *corners;
        *corners = (ss_buffer){0};
    }
    const surfsim_status status = ss_kd_build_with(ctx, out, max_bytes, false);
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
