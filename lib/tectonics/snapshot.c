#include "tectonics/snapshot.h"

#include "core/random.h"

#include <stdlib.h>
#include <string.h>

surfsim_status ss_snapshot_create(surfsim_context *ctx, uint32_t node_count, uint32_t element_count,
                                  ss_snapshot *out)
{
    *out = (ss_snapshot){.node_count = node_count, .element_count = element_count};
    const bool failed =
        SS_ALLOC(ctx, out->position_m, node_count) ||
        SS_ALLOC(ctx, out->velocity_m_per_s, node_count) ||
        SS_ALLOC(ctx, out->temperature_k, node_count) || SS_ALLOC(ctx, out->boundary, node_count) ||
        SS_ALLOC(ctx, out->spacing_m, node_count) ||
        SS_ALLOC(ctx, out->surface_change_m, node_count) ||
        SS_ALLOC(ctx, out->corners, element_count) ||
        SS_ALLOC(ctx, out->stress_pa, element_count) || SS_ALLOC(ctx, out->strain, element_count) ||
        SS_ALLOC(ctx, out->plastic_strain, element_count) ||
        SS_ALLOC(ctx, out->heat_production_w_per_kg, element_count) ||
        SS_ALLOC(ctx, out->dilation, element_count) ||
        SS_ALLOC(ctx, out->deposit_m3, element_count);
    if (failed)
        ss_snapshot_release(out);
    return failed ? SURFSIM_ERR_MEMORY : SURFSIM_OK;
}

void ss_snapshot_release(ss_snapshot *snapshot)
{
    void *arrays[] = {
        snapshot->position_m,       snapshot->velocity_m_per_s, snapshot->temperature_k,
        snapshot->boundary,         snapshot->corners,          snapshot->stress_pa,
        snapshot->strain,           snapshot->plastic_strain,   snapshot->heat_production_w_per_kg,
        snapshot->dilation,         snapshot->markers,          snapshot->home_m,
        snapshot->surface_change_m, snapshot->deposit_m3,       snapshot->spacing_m,
        snapshot->travel_m,         snapshot->integrals};
    for (size_t array = 0; array < SS_COUNT(arrays); array++)
        free(arrays[array]);
    *snapshot = (ss_snapshot){0};
}

double ss_element_shape(const ss_snapshot *snapshot, uint32_t element, double gradients[4][3])
{
    const uint32_t *corners = snapshot->corners[element];
    double edges[3][3], normals[3][3];
    for (int k = 0; k < 3; k++)
        for (int i = 0; i < 3; i++)
            edges[k][i] =
                snapshot->position_m[corners[k + 1]][i] - snapshot->position_m[corners[0]][i];
    for (int k = 0; k < 3; k++) {
        const double *a = edges[(k + 1) % 3], *b = edges[(k + 2) % 3];
        normals[k][0] = a[1] * b[2] - a[2] * b[1];
        normals[k][1] = a[2] * b[0] - a[0] * b[2];
        normals[k][2] = a[0] * b[1] - a[1] * b[0];
    }
    const double six_volumes =
        edges[0][0] * normals[0][0] + edges[0][1] * normals[0][1] + edges[0][2] * normals[0][2];
    for (int i = 0; gradients && i < 3; i++) {
        for (int k = 0; k < 3; k++)
            gradients[k + 1][i] = normals[k][i] / six_volumes;
        gradients[0][i] = -gradients[1][i] - gradients[2][i] - gradients[3][i];
    }
    return six_volumes / 6;
}

void ss_marker_position(const ss_snapshot *snapshot, const ss_marker *marker, double position_m[3])
{
    const uint32_t *corners = snapshot->corners[marker->element];
    const double *first = snapshot->position_m[corners[0]];
    for (int i = 0; i < 3; i++) {
        position_m[i] = first[i];
        for (int k = 0; k < 3; k++)
            position_m[i] +=
                marker->weights[k] * (snapshot->position_m[corners[k + 1]][i] - first[i]);
    }
}

void ss_element_centre(const ss_snapshot *snapshot, uint32_t element, double centre_m[3])
{
    ss_marker_position(snapshot, &(ss_marker){element, 0, {0.25F, 0.25F, 0.25F}}, centre_m);
}

ss_marker ss_random_marker(uint32_t element, uint32_t rock, uint64_t seed, uint64_t serial)
{
    /* Three random cuts part the unit interval into four uniform barycentric weights. */
    const uint64_t bits = ss_scramble(ss_scramble(seed) + (serial + 1) * SS_GOLDEN_STEP);
    float cuts[3];
    for (int k = 0; k < 3; k++)
        cuts[k] = ((float)(bits >> 21 * k & 0x1FFFFF) + 0.5F) * 0x1p-21F;
    const float low = SS_MIN(cuts[0], SS_MIN(cuts[1], cuts[2]));
    const float high = SS_MAX(cuts[0], SS_MAX(cuts[1], cuts[2]));
    const float middle = cuts[0] + cuts[1] + cuts[2] - low - high;
    return (ss_marker){element, rock, {low, middle - low, high - middle}};
}

surfsim_status ss_copy_polling(surfsim_context *ctx, void *to, const void *from, size_t bytes)
{
    for (size_t done = 0; done < bytes; done += SS_BYTES_AT_ONCE) {
        const size_t part = SS_MIN(bytes - done, SS_BYTES_AT_ONCE);
        if (from)
            memcpy((char *)to + done, (const char *)from + done, part);
        else
            memset((char *)to + done, 0, part);
        if (part == SS_BYTES_AT_ONCE)
            SS_TRY(ss_progress(ctx, 0));
    }
    return SURFSIM_OK;
}
