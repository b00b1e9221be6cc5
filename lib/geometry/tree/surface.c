/* Rays and closest points, on a tree of triangles. */
#include "geometry/mesh.h"
#include "geometry/tree/state.h"

static surfsim_status deliver_hits(const ss_kd_search *search, const ss_kd_batch *batch,
                                   size_t first, const void *answers)
{
    const ss_kd_frame frame = search->tree->frame;
    const kd_met *hit = answers;
    for (size_t i = first; i < first + batch->count; i++, hit++) {
        if (search->indices)
            search->indices[i] = hit->triangle;
        if (search->distances) {
            const ss_vec3 origin = ss_kd_into(&frame, ss_kd_point(search->xyz, i));
            const double head_start =
                ss_norm2(origin) > SS_KD_AFAR * SS_KD_AFAR / 2
                    ? ss_kd_head_start(origin, ss_kd_direction(search->directions, i))
                    : 0;
            search->distances[i] = (head_start + hit->distance) * frame.unit;
        }
        for (size_t corner = 0; search->values && corner < 3; corner++)
            search->values[3 * i + corner] = hit->weights[corner];
    }
    return SURFSIM_OK;
}

static surfsim_status require_directions(surfsim_context *ctx, const double *xyz, size_t count)
{
    if (!xyz)
        return ss_require_points(ctx, "direction", NULL, count);
    for (size_t i = 0; i < count; i++) {
        const ss_vec3 d = ss_kd_point(xyz, i);
        if (isfinite(d.x) && isfinite(d.y) && isfinite(d.z) &&
            fabs(d.x) + fabs(d.y) + fabs(d.z) > 0)
            continue;
        SS_TRY(ss_require_points(ctx, "direction", xyz, i + 1));
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "direction %zu is (0, 0, 0); it must have a length", i);
    }
    return SURFSIM_OK;
}

surfsim_status surfsim_tree_cast(surfsim_tree *tree, const double *origins,
                                 const double *directions, size_t count, uint32_t *triangles,
                                 double *distances, double *weights)
{
    SS_TRY(ss_kd_require_kind(tree, __func__, 1 << KD_TRIANGLES));
    SS_TRY(require_directions(tree->ctx, directions, count));
    return ss_kd_run(&(ss_kd_search){
        .tree = tree,
        .xyz = origins,
        .directions = directions,
        .count = count,
        .kernel = "cast",
        .answer_bytes = sizeof(kd_met),
        .deliver = deliver_hits,
        .indices = triangles,
        .distances = distances,
        .values = weights,
    });
}

static surfsim_status deliver_closest(const ss_kd_search *search, const ss_kd_batch *batch,
                                      size_t first, const void *answers)
{
    const double unit = search->tree->frame.unit;
    const kd_found *found = answers;
    for (size_t i = first; i < first + batch->count; i++, found++) {
        SS_TRY(ss_progress_every(search->tree->ctx, SS_KD_EXACT_AT_ONCE, i, batch->span.to));
        const ss_vec3 query = ss_kd_point(search->xyz, i);
        double distance = INFINITY;
        ss_vec3 point = {NAN, NAN, NAN};
        if (found->index != KD_NONE) {
            const ss_vec3 gap = ss_kd_closest_in(search->tree, found->index, query).gap;
            distance = copysign(sqrt(ss_norm2(gap)) * unit, found->distance);
            point = ss_add(query, ss_scale(gap, unit));
        }
        if (search->indices)
            search->indices[i] = found->index;
        if (search->distances)
            search->distances[i] = distance;
        if (search->values) {
            search->values[3 * i] = point.x;
            search->values[3 * i + 1] = point.y;
            search->values[3 * i + 2] = point.z;
        }
    }
    return SURFSIM_OK;
}

surfsim_status surfsim_tree_closest(surfsim_tree *tree, const double *xyz, size_t count,
                                    uint32_t *triangles, double *distances, double *points)
{
    SS_TRY(ss_kd_require_kind(tree, __func__, 1 << KD_TRIANGLES));
    return ss_kd_run(&(ss_kd_search){
        .tree = tree,
        .xyz = xyz,
        .count = count,
        .kernel = "closest",
        .answer_bytes = sizeof(kd_found),
        .own = {SS_UINT(distances != NULL)},
        .own_count = 1,
        .deliver = deliver_closest,
        .indices = triangles,
        .distances = distances,
        .values = points,
    });
}
