/* Checks a caller's queries and takes them to the device in batches, each in Morton order. */
#include "geometry/mesh.h"
#include "geometry/tree/state.h"
#include "parallel/sort.h"

#include <string.h>

enum {
    BATCH_QUERIES = 1 << 18,
    BATCH_ANSWER_BYTES = 1 << 25,
    QUERIES_PER_GROUP = 256,
    /* A smaller tree stays in the cache, and a smaller batch finds little there to share. */
    LEAST_TO_ORDER = 2048
};

/* In the frame's unit. The square of anything much farther overflows a float. */
#define FARTHEST_QUERY 1e15

static const ss_program *program_for(const ss_kd_tree *tree)
{
    return tree->kind == KD_POINTS ? &ss_program_tree_points : &ss_program_tree_meshes;
}

surfsim_status ss_kd_order(surfsim_context *ctx, const ss_kd_tree *tree, ss_kd_batch *batch)
{
    if (batch->count < LEAST_TO_ORDER || tree->count < LEAST_TO_ORDER)
        return SURFSIM_OK;
    ss_buffer keys;
    SS_TRY(ss_buffer_create(ctx, batch->count * sizeof(uint32_t), &keys));
    surfsim_status status =
        SS_RUN(ctx, program_for(tree), "place_keys", batch->count, SS_BUFFER(batch->queries),
               SS_UINT(batch->stride), SS_VALUE(tree->bounds), SS_BUFFER(keys));
    if (status == SURFSIM_OK)
        status = ss_sort_order(ctx, &keys, batch->count, &batch->order);
    ss_buffer_release(ctx, &keys);
    return status;
}

surfsim_status ss_kd_search_batch(surfsim_context *ctx, const ss_kd_tree *tree,
                                  const ss_kd_batch *batch, const char *name,
                                  const ss_argument *own, size_t own_count)
{
    const ss_argument common[] = {SS_KD_ARGUMENTS(*tree), SS_BUFFER(batch->queries),
                                  SS_BUFFER(batch->order), SS_BUFFER(batch->answers)};
    ss_argument all[SS_COUNT(common) + 4];
    memcpy(all, common, sizeof common);
    memcpy(all + SS_COUNT(common), own, own_count * sizeof *own);
    const ss_paced work = {program_for(tree), name,         batch->count,
                           QUERIES_PER_GROUP, &tree->nodes, batch->span};
    return ss_run_paced(ctx, &work, all, SS_COUNT(common) + own_count);
}

void ss_kd_batch_release(surfsim_context *ctx, ss_kd_batch *batch)
{
    ss_buffer_release(ctx, &batch->queries);
    ss_buffer_release(ctx, &batch->order);
    ss_buffer_release(ctx, &batch->answers);
}

surfsim_status ss_kd_require_kind(const surfsim_tree *tree, const char *function, unsigned kinds)
{
    static const char *const names[] = {
        [KD_POINTS] = "points", [KD_TRIANGLES] = "triangles", [KD_TETRAHEDRA] = "tetrahedra"};
    if (!tree)
        return SURFSIM_ERR_ARGUMENT;
    if (kinds >> tree->device.kind & 1)
        return SURFSIM_OK;
    return ss_fail(tree->ctx, SURFSIM_ERR_ARGUMENT,
                   "%s needs a tree of %s%s, but this one holds %s", function,
                   names[__builtin_ctz(kinds)], kinds & (kinds - 1) ? " or tetrahedra" : "",
                   names[tree->device.kind]);
}

static surfsim_status refuse_query(const ss_kd_search *search, const char *item, size_t index)
{
    const surfsim_tree *tree = search->tree;
    SS_TRY(ss_require_points(tree->ctx, item, search->xyz, index + 1));
    const ss_vec3 p = ss_kd_point(search->xyz, index);
    return ss_fail(tree->ctx, SURFSIM_ERR_ARGUMENT,
                   "%s %zu is (%g, %g, %g); it must lie within %g of the tree", item, index, p.x,
                   p.y, p.z, FARTHEST_QUERY * tree->frame.unit);
}

static surfsim_status require_queries(const ss_kd_search *search)
{
    const char *item = search->directions ? "origin" : "query";
    const ss_kd_frame frame = search->tree->frame;
    if (!search->xyz)
        return ss_require_points(search->tree->ctx, item, NULL, search->count);
    for (size_t i = 0; i < search->count; i++)
        if (!(ss_norm2(ss_kd_into(&frame, ss_kd_point(search->xyz, i))) <=
              FARTHEST_QUERY * FARTHEST_QUERY))
            return refuse_query(search, item, i);
    return SURFSIM_OK;
}

static surfsim_status upload_rays(const ss_kd_search *search, size_t first, ss_kd_batch *batch)
{
    surfsim_context *ctx = search->tree->ctx;
    const ss_kd_frame frame = search->tree->frame;
    SS_TRY(ss_buffer_create(ctx, sizeof(float) * batch->stride * batch->count, &batch->queries));
    void *mapped;
    SS_TRY(ss_buffer_map(ctx, &batch->queries, SS_OVERWRITE, &mapped));
    float *ray = mapped;
    for (size_t i = first; i < first + batch->count; i++, ray += batch->stride) {
        const ss_vec3 origin = ss_kd_into(&frame, ss_kd_point(search->xyz, i));
        const ss_vec3 direction = ss_kd_direction(search->directions, i);
        ss_store_vec3(ss_add(origin, ss_scale(direction, ss_kd_head_start(origin, direction))),
                      ray);
        ss_store_vec3(direction, ray + 3);
    }
    ss_buffer_unmap(ctx, &batch->queries, mapped);
    return SURFSIM_OK;
}

static surfsim_status run_batch(const ss_kd_search *search, size_t first, ss_kd_batch *batch)
{
    const surfsim_tree *tree = search->tree;
    surfsim_context *ctx = tree->ctx;
    SS_TRY(search->directions ? upload_rays(search, first, batch)
                              : ss_kd_upload(ctx, &tree->frame, search->xyz + 3 * first,
                                             batch->count, batch->span.from, &batch->queries));
    SS_TRY(ss_kd_order(ctx, &tree->device, batch));
    SS_TRY(ss_buffer_create(ctx, batch->count * search->answer_bytes, &batch->answers));
    SS_TRY(ss_kd_search_batch(ctx, &tree->device, batch, search->kernel, search->own,
                              search->own_count));
    batch->span.from = batch->span.to;
    void *answers;
    SS_TRY(ss_buffer_map(ctx, &batch->answers, SS_READ, &answers));
    const surfsim_status status = search->deliver(search, batch, first, answers);
    ss_buffer_unmap(ctx, &batch->answers, answers);
    return status;
}

surfsim_status ss_kd_run(const ss_kd_search *search)
{
    SS_TRY(require_queries(search));
    surfsim_context *ctx = search->tree->ctx;
    const size_t most = SS_MIN(BATCH_QUERIES, BATCH_ANSWER_BYTES / search->answer_bytes);
    const size_t batches = (search->count + most - 1) / most;
    for (size_t b = 0, first = 0; b < batches; b++) {
        if (b > 0)
            SS_TRY(ss_progress(ctx, (double)b / (double)batches));
        ss_kd_batch batch = {
            .count = (uint32_t)((search->count - first) / (batches - b)),
            .stride = search->directions ? 6 : 3,
            .span = {(double)b / (double)batches, (double)(b + 1) / (double)batches}};
        const surfsim_status status = run_batch(search, first, &batch);
        ss_kd_batch_release(ctx, &batch);
        SS_TRY(status);
        first += batch.count;
    }
    return SURFSIM_OK;
}
