/* Carries velocity and temperature to new nodes. Linear interpolation would cool a curved geotherm
 * at every remesh, like a second conductivity, so temperature also follows the old nodes'
 * gradients. */
#include "tectonics/remesh/remesh.h"

#include <stdlib.h>

typedef struct node_slope {
    ss_vec3 weighted_k_m2; /* the gradient of temperature, times this volume */
    double volume_m3;
} node_slope;

static void add_slopes(const ss_snapshot *mesh, node_slope *slopes)
{
    for (uint32_t element = 0; element < mesh->element_count; element++) {
        const uint32_t *corners = mesh->corners[element];
        double gradients[4][3];
        const double volume_m3 = ss_element_shape(mesh, element, gradients);
        ss_vec3 sum = {0};
        for (int k = 0; k < 4; k++)
            sum = ss_add(sum, ss_scale(ss_vec3_of(gradients[k]),
                                       volume_m3 * mesh->temperature_k[corners[k]]));
        for (int k = 0; k < 4; k++) {
            slopes[corners[k]].weighted_k_m2 = ss_add(slopes[corners[k]].weighted_k_m2, sum);
            slopes[corners[k]].volume_m3 += volume_m3;
        }
    }
}

/* Half of each corner's gradient makes this exact for a quadratic. It makes no new extreme. */
static double temperature_k(const ss_snapshot *old, const node_slope *slopes,
                            const uint32_t corners[4], const double weights[4])
{
    ss_vec3 place = {0};
    for (int k = 0; k < 4; k++)
        place = ss_add(place, ss_scale(ss_vec3_of(old->position_m[corners[k]]), weights[k]));
    double sum_k = 0, least_k = INFINITY, most_k = -INFINITY;
    for (int k = 0; k < 4; k++) {
        const node_slope *slope = slopes + corners[k];
        const ss_vec3 away = ss_sub(place, ss_vec3_of(old->position_m[corners[k]]));
        const double corner_k = old->temperature_k[corners[k]];
        sum_k +=
            weights[k] * (corner_k + ss_dot(slope->weighted_k_m2, away) / (2 * slope->volume_m3));
        least_k = fmin(least_k, corner_k);
        most_k = fmax(most_k, corner_k);
    }
    return fmin(fmax(sum_k, least_k), most_k);
}

surfsim_status ss_carry_nodes(surfsim_context *ctx, const ss_tectonic_setting *setting,
                              const ss_snapshot *old, surfsim_tree *tree, ss_snapshot *fresh)
{
    node_slope *slopes = NULL;
    uint32_t *sources = NULL;
    double(*weights)[4] = NULL;
    const bool failed = SS_ALLOC(ctx, slopes, old->node_count) ||
                        SS_ALLOC(ctx, sources, fresh->node_count) ||
                        SS_ALLOC(ctx, weights, fresh->node_count);
    const surfsim_status status =
        failed ? SURFSIM_ERR_MEMORY
               : surfsim_tree_locate(tree, (double *)fresh->position_m, fresh->node_count, sources,
                                     NULL, (double *)weights);
    if (status == SURFSIM_OK)
        add_slopes(old, slopes);
    for (uint32_t node = 0; status == SURFSIM_OK && node < fresh->node_count; node++) {
        const uint32_t *corners = old->corners[sources[node]];
        for (int i = 0; i < 12; i++)
            fresh->velocity_m_per_s[node][i % 3] +=
                weights[node][i / 3] * old->velocity_m_per_s[corners[i / 3]][i % 3];
        fresh->temperature_k[node] =
            fresh->boundary[node] & ss_restored_sides(setting) & SS_ON_BOTTOM
                ? setting->hottest_k
                : temperature_k(old, slopes, corners, weights[node]);
    }
    free(slopes);
    free(sources);
    free(weights);
    return status;
}
