/* The searches of a tree of points. */
#include "geometry/tree/state.h"
#include "parallel/sort.h"

#include <float.h>
#include <stdlib.h>

_Static_assert(SURFSIM_TREE_NONE == KD_NONE && SURFSIM_TREE_MAX_NEIGHBOURS == KD_MAX_NEIGHBOURS,
               "the kernels' answers are passed on as they are");

enum {
    NODES_PER_GROUP = 4096,
    VALUES_AT_ONCE = 1 << 22
};

static surfsim_status require_k(const surfsim_tree *tree, size_t k, size_t least)
{
    if (k >= least && k <= KD_MAX_NEIGHBOURS)
        return SURFSIM_OK;
    return ss_fail(tree->ctx, SURFSIM_ERR_ARGUMENT, "k is %zu; it must be from %zu to %d", k, least,
                   KD_MAX_NEIGHBOURS);
}

static surfsim_status deliver_nearest(const ss_kd_search *search, const ss_kd_batch *batch,
                                      size_t first, const void *answers)
{
    const kd_found *found = answers;
    const size_t k = search->answer_bytes / sizeof *found;
    const double unit = search->tree->frame.unit;
    for (size_t i = 0; i < batch->count * k; i++) {
        if (search->indices)
            search->indices[first * k + i] = found[i].index;
        if (search->distances)
            search->distances[first * k + i] = found[i].distance * unit;
    }
    return SURFSIM_OK;
}

surfsim_status surfsim_tree_nearest(surfsim_tree *tree, const double *xyz, size_t count, size_t k,
                                    uint32_t *indices, double *distances)
{
    SS_TRY(ss_kd_require_kind(tree, __func__, 1 << KD_POINTS));
    SS_TRY(require_k(tree, k, 1));
    return ss_kd_run(&(ss_kd_search){
        .tree = tree,
        .xyz = xyz,
        .count = count,
        .kernel = "nearest",
        .answer_bytes = k * sizeof(kd_found),
        .own = {SS_UINT((uint32_t)k)},
        .own_count = 1,
        .deliver = deliver_nearest,
        .indices = indices,
        .distances = distances,
    });
}

/* The caller's lists, and what a batch needs on the device to fill them. */
typedef struct listing {
    size_t *starts, capacity;
    uint32_t *own_starts;
    ss_buffer start_buffer, indices, owners;
} listing;

/* Lists the points of a batch whose first query's list starts at starts[0]. */
static surfsim_status list_points(const ss_kd_search *search, const ss_kd_batch *batch,
                                  const size_t *starts, listing *list)
{
    surfsim_context *ctx = search->tree->ctx;
    const size_t total = starts[batch->count] - starts[0], bytes = total * sizeof(uint32_t);
    if (total > UINT32_MAX)
        return ss_fail(ctx, SURFSIM_ERR_TOO_LARGE,
                       "%u queries have %zu points within the radius; ask fewer at a time",
                       batch->count, total);
    SS_TRY(SS_ALLOC(ctx, list->own_starts, batch->count));
    for (size_t i = 0; i < batch->count; i++)
        list->own_starts[i] = (uint32_t)(starts[i] - starts[0]);
    SS_TRY(ss_buffer_create_from(ctx, list->own_starts, batch->count * sizeof(uint32_t),
                                 &list->start_buffer));
    SS_TRY(ss_buffer_create(ctx, bytes, &list->indices));
    SS_TRY(ss_buffer_create(ctx, bytes, &list->owners));
    /* The counts are still mapped, so the kernel must not be given them. */
    ss_kd_batch again = *batch;
    again.answers = (ss_buffer){0};
    SS_TRY(ss_kd_search_batch(ctx, &search->tree->device, &again, search->kernel,
                              SS_ARGUMENTS(search->own[0], SS_BUFFER(list->start_buffer),
                                           SS_BUFFER(list->indices), SS_BUFFER(list->owners))));
    SS_TRY(ss_sort(ctx, &list->indices, &list->owners, (uint32_t)total));
    SS_TRY(ss_sort(ctx, &list->owners, &list->indices, (uint32_t)total));
    return ss_buffer_read(ctx, &list->indices, 0, bytes, search->indices + starts[0]);
}

static surfsim_status deliver_within(const ss_kd_search *search, const ss_kd_batch *batch,
                                     size_t first, const void *answers)
{
    listing list = *(const listing *)search->user;
    size_t *starts = list.starts + first;
    for (size_t i = 0; i < batch->count; i++)
        starts[i + 1] = starts[i] + ((const uint32_t *)answers)[i];
    if (!search->indices || starts[batch->count] > list.capacity)
        return SURFSIM_OK;
    const surfsim_status status = list_points(search, batch, starts, &list);
    free(list.own_starts);
    ss_buffer_release(search->tree->ctx, &list.start_buffer);
    ss_buffer_release(search->tree->ctx, &list.indices);
    ss_buffer_release(search->tree->ctx, &list.owners);
    return status;
}

surfsim_status surfsim_tree_within(surfsim_tree *tree, const double *xyz, size_t count,
                                   double radius, size_t *starts, uint32_t *indices,
                                   size_t capacity)
{
    SS_TRY(ss_kd_require_kind(tree, __func__, 1 << KD_POINTS));
    if (!(radius >= 0))
        return ss_fail(tree->ctx, SURFSIM_ERR_ARGUMENT, "radius is %g; it must be 0 or more",
                       radius);
    if (!starts)
        return ss_fail(tree->ctx, SURFSIM_ERR_ARGUMENT,
                       "starts is NULL; it needs count + 1 entries");
    const double reach = radius / tree->frame.unit;
    listing list = {.starts = starts, .capacity = capacity};
    starts[0] = 0;
    SS_TRY(ss_kd_run(&(ss_kd_search){
        .tree = tree,
        .xyz = xyz,
        .count = count,
        .kernel = "within",
        .answer_bytes = sizeof(uint32_t),
        .own = {SS_FLOAT((float)fmin(reach * reach, FLT_MAX)), SS_BUFFER(list.start_buffer),
                SS_BUFFER(list.indices), SS_BUFFER(list.owners)},
        .own_count = 4,
        .deliver = deliver_within,
        .indices = indices,
        .user = &list,
    }));
    if (indices && starts[count] > capacity)
        return ss_fail(tree->ctx, SURFSIM_ERR_TOO_LARGE,
                       "capacity is %zu, but the lists need %zu indices", capacity, starts[count]);
    return SURFSIM_OK;
}

static surfsim_status fit_normals(surfsim_context *ctx, const ss_kd_tree *tree, uint32_t k,
                                  ss_kd_batch *batch, double *normals)
{
    SS_TRY(ss_buffer_create(ctx, sizeof(uint32_t) * tree->count, &batch->order));
    const ss_paced leaves = {&ss_program_tree_points, "list_by_leaf", tree->node_count,
                             NODES_PER_GROUP,         &batch->order,  {0, 0}};
    SS_TRY(SS_RUN_PACED(ctx, &leaves, SS_KD_ARGUMENTS(*tree), SS_BUFFER(batch->order)));
    SS_TRY(ss_buffer_create(ctx, 3 * sizeof(float) * tree->count, &batch->answers));
    SS_TRY(ss_kd_search_batch(ctx, tree, batch, "fit_normals", SS_ARGUMENTS(SS_UINT(k))));
    void *floats;
    SS_TRY(ss_buffer_map(ctx, &batch->answers, SS_READ, &floats));
    surfsim_status status = SURFSIM_OK;
    for (size_t i = 0; i < 3 * (size_t)tree->count && status == SURFSIM_OK; i++) {
        normals[i] = ((const float *)floats)[i];
        status = ss_progress_every(ctx, VALUES_AT_ONCE, i, 1);
    }
    ss_buffer_unmap(ctx, &batch->answers, floats);
    return status;
}

surfsim_status surfsim_tree_normals(surfsim_tree *tree, size_t k, double *normals)
{
    SS_TRY(ss_kd_require_kind(tree, __func__, 1 << KD_POINTS));
    SS_TRY(require_k(tree, k, 3));
    if (!normals)
        return SURFSIM_OK;
    const ss_kd_tree *device = &tree->device;
    ss_kd_batch batch = {
        .queries = device->points, .count = device->count, .stride = 3, .span = SS_WHOLE_SPAN};
    const surfsim_status status = fit_normals(tree->ctx, device, (uint32_t)k, &batch, normals);
    ss_buffer_release(tree->ctx, &batch.order);
    ss_buffer_release(tree->ctx, &batch.answers);
    return status;
}
