/* What a snapshot must satisfy. Callers' meshes, saved states and new meshes all pass through here.
 */
#include "tectonics/snapshot.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    NAMED_ELEMENTS = 8
};

static surfsim_status require_values(surfsim_context *ctx, const char *what, const void *array,
                                     size_t count, size_t components, double least)
{
    const double *values = array;
    SS_TRY(ss_progress(ctx, 0));
    for (size_t at = 0; values && at < count * components; at++)
        if (!(isfinite(values[at]) && values[at] >= least))
            return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "%s %zu is %g; it must be finite%s", what,
                           at / components, values[at], least == 0 ? ", and 0 or more" : "");
    return SURFSIM_OK;
}

static uint32_t first_unmarked(const bool *marks, uint32_t count)
{
    uint32_t at = 0;
    while (at < count && marks[at])
        at++;
    return at;
}

static surfsim_status check_corners(surfsim_context *ctx, const ss_snapshot *snapshot, bool *used)
{
    for (uint32_t element = 0; element < snapshot->element_count; element++) {
        for (int k = 0; k < 4; k++) {
            const uint32_t node = snapshot->corners[element][k];
            if (node >= snapshot->node_count)
                return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                               "element %u has node %u, but the nodes are 0 to %u", element, node,
                               snapshot->node_count - 1);
            used[node] = true;
        }
    }
    const uint32_t unused = first_unmarked(used, snapshot->node_count);
    if (unused < snapshot->node_count)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "node %u belongs to no element", unused);
    return SURFSIM_OK;
}

static surfsim_status check_volumes(surfsim_context *ctx, const ss_snapshot *snapshot)
{
    char list[NAMED_ELEMENTS * 12 + 1];
    size_t length = 0;
    uint32_t inverted = 0;
    for (uint32_t element = 0; element < snapshot->element_count; element++)
        if (!(ss_element_shape(snapshot, element, NULL) > 0) && inverted++ < NAMED_ELEMENTS)
            length += (size_t)snprintf(list + length, sizeof list - length, "%s%u",
                                       length ? ", " : "", element);
    if (inverted == 0)
        return SURFSIM_OK;
    return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                   "%u of %u elements %s inverted or flat: %s%s (counting from 0). Swapping two "
                   "corners mends an element that is only listed the wrong way round",
                   inverted, snapshot->element_count, inverted == 1 ? "is" : "are", list,
                   inverted > NAMED_ELEMENTS ? " and more" : "");
}

surfsim_status ss_snapshot_check_mesh(surfsim_context *ctx, const ss_snapshot *snapshot)
{
    SS_TRY(require_values(ctx, "a coordinate of node", snapshot->position_m, snapshot->node_count,
                          3, -INFINITY));
    bool *used;
    SS_TRY(SS_ALLOC(ctx, used, snapshot->node_count));
    const surfsim_status status = check_corners(ctx, snapshot, used);
    free(used);
    SS_TRY(status);
    SS_TRY(ss_progress(ctx, 0));
    return check_volumes(ctx, snapshot);
}

static surfsim_status check_markers(surfsim_context *ctx, const ss_snapshot *snapshot,
                                    uint32_t rock_count, bool *marked)
{
    for (size_t at = 0; at < snapshot->marker_count; at++) {
        const ss_marker *marker = &snapshot->markers[at];
        if (marker->element >= snapshot->element_count)
            return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "marker %zu lies in no element", at);
        if (marker->rock >= rock_count)
            return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                           "element %u has rock %u, but the rocks are 0 to %u", marker->element,
                           marker->rock, rock_count - 1);
        marked[marker->element] = true;
    }
    const uint32_t bare = first_unmarked(marked, snapshot->element_count);
    if (bare < snapshot->element_count)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "element %u has no marker", bare);
    return SURFSIM_OK;
}

surfsim_status ss_snapshot_check(surfsim_context *ctx, const ss_snapshot *snapshot,
                                 uint32_t rock_count)
{
    const size_t nodes = snapshot->node_count, elements = snapshot->element_count;
    SS_TRY(ss_snapshot_check_mesh(ctx, snapshot));
    const struct {
        const char *what;
        const void *values;
        size_t count, components;
        double least;
    } fields[] = {
        {"the first place of node", snapshot->home_m, nodes, 3, -INFINITY},
        {"the spacing of node", snapshot->spacing_m, nodes, 1, 0},
        {"the velocity of node", snapshot->velocity_m_per_s, nodes, 3, -INFINITY},
        {"the temperature of node", snapshot->temperature_k, nodes, 1, -INFINITY},
        {"the stress of element", snapshot->stress_pa, elements, 6, -INFINITY},
        {"the strain of element", snapshot->strain, elements, 6, -INFINITY},
        {"the plastic strain of element", snapshot->plastic_strain, elements, 1, 0},
        {"the heat production of element", snapshot->heat_production_w_per_kg, elements, 1,
         -INFINITY},
    };
    for (size_t f = 0; f < SS_COUNT(fields); f++)
        SS_TRY(require_values(ctx, fields[f].what, fields[f].values, fields[f].count,
                              fields[f].components, fields[f].least));
    for (size_t node = 0; node < nodes; node++)
        if (snapshot->boundary[node] >= 64)
            return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                           "the boundary bits of node %zu are %u; they must be from 0 to 63", node,
                           snapshot->boundary[node]);
    bool *marked;
    SS_TRY(SS_ALLOC(ctx, marked, elements));
    const surfsim_status status = check_markers(ctx, snapshot, rock_count, marked);
    free(marked);
    return status;
}
