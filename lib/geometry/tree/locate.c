/* The element that holds a point. Near a face the device, in single precision, may name the wrong
 * one of two neighbours; the host then walks to the right one. */
#include "geometry/tree/state.h"

#include <float.h>
#include <stdlib.h>

static surfsim_status list_elements_around(surfsim_tree *tree)
{
    if (tree->around)
        return SURFSIM_OK;
    const size_t each = tree->device.kind, corner_count = each * tree->device.count;
    free(tree->first_around);
    SS_TRY(SS_ALLOC(tree->ctx, tree->first_around, tree->vertex_count + 2));
    SS_TRY(SS_ALLOC(tree->ctx, tree->around, corner_count));
    /* Each vertex's entry starts one place late, and filling its list brings the next one's there.
     */
    uint32_t *next = tree->first_around + 1;
    for (size_t c = 0; c < corner_count; c++)
        next[tree->corners[c] + 1]++;
    for (size_t v = 0; v < tree->vertex_count; v++)
        next[v + 1] += next[v];
    for (size_t c = 0; c < corner_count; c++)
        tree->around[next[tree->corners[c]]++] = (uint32_t)(c / each);
    return SURFSIM_OK;
}

/* Moves to the closest element round the heaviest corner, if any is closer. */
static bool step_closer(const surfsim_tree *tree, ss_vec3 query, uint32_t *element,
                        ss_kd_exact *place)
{
    size_t heaviest = 0;
    for (size_t corner = 1; corner < tree->device.kind; corner++)
        heaviest = place->weights[corner] > place->weights[heaviest] ? corner : heaviest;
    const uint32_t start = *element;
    const uint32_t vertex = tree->corners[(size_t)tree->device.kind * start + heaviest];
    for (uint32_t n = tree->first_around[vertex]; n < tree->first_around[vertex + 1]; n++) {
        const ss_kd_exact other = ss_kd_closest_in(tree, tree->around[n], query);
        if (ss_norm2(other.gap) < ss_norm2(place->gap)) {
            *place = other;
            *element = tree->around[n];
        }
    }
    return *element != start;
}

static surfsim_status settle(surfsim_tree *tree, ss_vec3 query, uint32_t *element,
                             ss_kd_exact *place, double *distance)
{
    /* A point computed on a face lies off it by the rounding of its coordinates. */
    const double largest = fmax(fmax(fabs(query.x), fabs(query.y)), fabs(query.z));
    const double rounding = 8 * DBL_EPSILON * (largest / tree->frame.unit + 1);
    *place = ss_kd_closest_in(tree, *element, query);
    double gap = sqrt(ss_norm2(place->gap));
    while (gap > rounding) {
        SS_TRY(list_elements_around(tree));
        if (!step_closer(tree, query, element, place))
            break;
        gap = sqrt(ss_norm2(place->gap));
    }
    *distance = gap > rounding ? gap * tree->frame.unit : 0;
    return SURFSIM_OK;
}

static surfsim_status deliver_places(const ss_kd_search *search, const ss_kd_batch *batch,
                                     size_t first, const void *answers)
{
    const size_t each = search->tree->device.kind;
    const kd_found *found = answers;
    for (size_t i = first; i < first + batch->count; i++, found++) {
        SS_TRY(ss_progress_every(search->tree->ctx, SS_KD_EXACT_AT_ONCE, i, batch->span.to));
        uint32_t element = found->index;
        ss_kd_exact place = {0};
        double distance = INFINITY;
        if (element != KD_NONE)
            SS_TRY(settle(search->tree, ss_kd_point(search->xyz, i), &element, &place, &distance));
        if (search->indices)
            search->indices[i] = element;
        if (search->distances)
            search->distances[i] = distance;
        for (size_t corner = 0; search->values && corner < each; corner++)
            search->values[each * i + corner] = place.weights[corner];
    }
    return SURFSIM_OK;
}

surfsim_status surfsim_tree_locate(surfsim_tree *tree, const double *xyz, size_t count,
                                   uint32_t *elements, double *distances, double *weights)
{
    SS_TRY(ss_kd_require_kind(tree, __func__, 1 << KD_TRIANGLES | 1 << KD_TETRAHEDRA));
    const bool flat = tree->device.kind == KD_TRIANGLES;
    return ss_kd_run(&(ss_kd_search){
        .tree = tree,
        .xyz = xyz,
        .count = count,
        .kernel = flat ? "closest" : "locate",
        .answer_bytes = sizeof(kd_found),
        .own = {SS_UINT(false)},
        .own_count = flat,
        .deliver = deliver_places,
        .indices = elements,
        .distances = distances,
        .values = weights,
    });
}
