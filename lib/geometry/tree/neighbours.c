/* The searches of a tree of points. */
#include "geometry/tree/state.h"
#include "parallel/sort.h"

#include <float.h>
#include <stdlib.h>

_Static_assert(SURFSIM_TREE_NONE == KD_NONE && SURFSIM_TREE_MAX_NEIGHBOURS == KD_MAX_NEIGHBOURS,
               "the kernels' answers are passed on as they are");

enum {
    LISTED_AT_ONCE = 1 << 20, /* unless one query has more */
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

/* The caller's lists. */
typedef struct lists {
    size_t *starts, capacity;
} lists;

/* What some queries need on the device to fill theirs. */
typedef struct listing {
    ss_kd_batch batch;
    uint32_t *own_starts;
    ss_buffer start_buffer, indices, owners;
} listing;

/* Lists the points of the queries from `first` on. */
static surfsim_status list_points(const ss_kd_search *search, size_t first, listing *list)
{
    const surfsim_tree *tree = search->tree;
    surfsim_context *ctx = tree->ctx;
    ss_kd_batch *batch = &list->batch;
    const size_t *starts = ((const lists *)search->user)->starts + first;
    const uint32_t total = (uint32_t)(starts[batch->count] - starts[0]);
    const size_t bytes = total * sizeof(uint32_t);
    SS_TRY(SS_ALLOC(ctx, list->own_starts, batch->count));
    for (size_t i = 0; i < batch->count; i++)
        list->own_starts[i] = (uint32_t)(starts[i] - starts[0]);
    SS_TRY(ss_buffer_create_from(ctx, list->own_starts, batch->count * sizeof(uint32_t),
                                 &list->start_buffer));
    SS_TRY(ss_buffer_create(ctx, bytes, &list->indices));
    SS_TRY(ss_buffer_create(ctx, bytes, &list->owners));
    SS_TRY(ss_kd_upload(ctx, &tree->frame, search->xyz + 3 * first, batch->count, batch->span.from,
                        &batch->queries));
    SS_TRY(ss_kd_order(ctx, &tree->device, batch));
    SS_TRY(ss_kd_search_batch(ctx, &tree->device, batch, search->kernel,
                              SS_ARGUMENTS(search->own[0], SS_BUFFER(list->start_buffer),
                                           SS_BUFFER(list->indices), SS_BUFFER(list->owners))));
    SS_TRY(ss_sort(ctx, &list->indices, &list->owners, total));
    SS_TRY(ss_sort(ctx, &list->owners, &list->indices, total));
    return ss_buffer_read(ctx, &list->indices, 0, bytes, search->indices + starts[0]);
}

static surfsim_status deliver_within(const ss_kd_search *search, const ss_kd_batch *batch,
                                     size_t first, const void *answers)
{
    surfsim_context *ctx = search->tree->ctx;
    const lists *all = search->user;
    size_t *starts = all->starts + first;
    for (size_t i = 0; i < batch->count; i++)
        starts[i + 1] = starts[i] + ((const uint32_t *)answers)[i];
    if (!search->indices || starts[batch->count] > all->capacity)
        return SURFSIM_OK;
    for (uint32_t from = 0, end = 0; from < batch->count; from = end) {
        if (from > 0)
            SS_TRY(ss_progress(ctx, batch->span.to));
        do
            end++;
        while (end < batch->count && starts[end + 1] - starts[from] <= LISTED_AT_ONCE);
        listing list = {.batch = {.count = end - from, .stride = 3, .span = batch->span}};
        const surfsim_status status = list_points(search, first + from, &list);
        free(list.own_starts);
        ss_kd_batch_release(ctx, &list.batch);
        ss_buffer_release(ctx, &list.start_buffer);
        ss_buffer_release(ctx, &list.indices);
        ss_buffer_release(ctx, &list.owners);
        SS_TRY(status);
    }
    return SURFSIM_OK;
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
    lists all = {.starts = starts, .capacity = capacity};
    const ss_buffer none = {0};
    starts[0] = 0;
    SS_TRY(ss_kd_run(&(ss_kd_search){
        .tree = tree,
        .xyz = xyz,
        .count = count,
        .kernel = "within",
        .answer_bytes = sizeof(uint32_t),
        .own = {SS_FLOAT((float)fmin(reach * reach, FLT_MAX)), SS_BUFFER(none), SS_BUFFER(none),
                SS_BUFFER(none)},
        .own_count = 4,
        .deliver = deliver_within,
        .indices = indices,
        .user = &all,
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
