#include "tectonics/start.h"

#include "core/params.h"
#include "tectonics/faces.h"
#include "tectonics/grid.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void copy_given(void *to, const void *given, size_t count, size_t item_bytes)
{
    if (given)
        memcpy(to, given, count * item_bytes);
}

static surfsim_status copy_mesh(surfsim_context *ctx, const surfsim_tetrahedra *mesh,
                                ss_snapshot *out)
{
    const size_t nodes = mesh->node_count, elements = mesh->element_count;
    if (!mesh->xyz_m || !mesh->corners || nodes < 4 || elements == 0)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "the mesh has %zu nodes and %zu elements; it needs at least 4 and 1",
                       mesh->xyz_m ? nodes : 0, mesh->corners ? elements : 0);
    if (nodes > SS_MAX_ELEMENTS || elements > SS_MAX_ELEMENTS)
        return ss_fail(ctx, SURFSIM_ERR_TOO_LARGE,
                       "the mesh has %zu nodes and %zu elements; the limit is %d of each", nodes,
                       elements, SS_MAX_ELEMENTS);
    SS_TRY(ss_snapshot_create(ctx, (uint32_t)nodes, (uint32_t)elements, out));
    copy_given(out->position_m, mesh->xyz_m, nodes, sizeof *out->position_m);
    copy_given(out->corners, mesh->corners, elements, sizeof *out->corners);
    return ss_snapshot_check_mesh(ctx, out);
}

/* The edge of a regular element, of the volume that a tenth of a sample lie below. */
static double small_edge_m(const ss_snapshot *mesh)
{
    double volumes[1001];
    const size_t count = SS_MIN(SS_COUNT(volumes), mesh->element_count);
    for (size_t at = 0; at < count; at++)
        volumes[at] = ss_element_shape(mesh, (uint32_t)(at * mesh->element_count / count), NULL);
    qsort(volumes, count, sizeof *volumes, ss_compare_doubles);
    return cbrt(6 * sqrt(2) * volumes[count / 10]);
}

static surfsim_status survey(surfsim_context *ctx, const ss_snapshot *mesh,
                             ss_tectonic_setting *setting)
{
    for (int i = 0; i < 3; i++) {
        setting->low_m[i] = setting->high_m[i] = mesh->position_m[0][i];
        for (uint32_t node = 0; node < mesh->node_count; node++) {
            setting->low_m[i] = fmin(setting->low_m[i], mesh->position_m[node][i]);
            setting->high_m[i] = fmax(setting->high_m[i], mesh->position_m[node][i]);
        }
    }
    if (setting->remeshing.resolution_m == 0)
        setting->remeshing.resolution_m =
            setting->is_box ? setting->box.resolution_m : small_edge_m(mesh);
    const double depth_m = -setting->low_m[2];
    if (setting->model.gravity_m_per_s2 == 0)
        return SURFSIM_OK;
    if (depth_m <= 0)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "the mesh lies between z = %g and %g m, but depth counts down from z = 0; "
                       "move its surface there",
                       setting->low_m[2], setting->high_m[2]);
    if (setting->model.lithostat != SURFSIM_LITHOSTAT_UNIFORM && depth_m > 670e3)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "the model is %g km deep, and the PREM pressures end at 670 km",
                       depth_m / 1e3);
    return SURFSIM_OK;
}

surfsim_status ss_check_layers(surfsim_context *ctx, const char *whose,
                               const surfsim_rock_layer *layers, size_t count, uint32_t rock_count)
{
    for (size_t at = 0; at < count; at++) {
        const double above_m = at ? layers[at - 1].base_depth_m : -INFINITY;
        if (layers[at].rock >= rock_count)
            return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                           "%slayer %zu has rock %u, but the rocks are 0 to %u", whose, at,
                           layers[at].rock, rock_count - 1);
        if (at + 1 < count && !(layers[at].base_depth_m >= above_m))
            return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                           "%slayer %zu ends at a depth of %g m; list the layers from the top",
                           whose, at, layers[at].base_depth_m);
    }
    return SURFSIM_OK;
}

static surfsim_status place_markers(surfsim_context *ctx, const surfsim_tectonics_params *params,
                                    const uint32_t *rocks, const ss_tectonic_setting *setting,
                                    ss_snapshot *state)
{
    const size_t layer_count = params->layers ? params->layer_count : 0;
    SS_TRY(ss_check_layers(ctx, "", params->layers, layer_count, setting->rock_count));
    state->marker_count = (size_t)state->element_count * setting->markers_per_element;
    SS_TRY(SS_ALLOC(ctx, state->markers, state->marker_count));
    for (size_t at = 0; at < state->marker_count; at++) {
        SS_TRY(ss_poll(ctx, at));
        const uint32_t element = (uint32_t)(at / setting->markers_per_element);
        ss_marker *marker = &state->markers[at];
        *marker = ss_random_marker(element, rocks ? rocks[element] : 0, setting->seed, at);
        if (layer_count == 0)
            continue;
        double position_m[3];
        ss_marker_position(state, marker, position_m);
        size_t layer = 0;
        while (layer + 1 < layer_count && -position_m[2] > params->layers[layer].base_depth_m)
            layer++;
        marker->rock = params->layers[layer].rock;
    }
    return SURFSIM_OK;
}

static uint32_t deepest_rock(const ss_snapshot *state)
{
    double lowest_m = INFINITY, position_m[3];
    uint32_t rock = 0;
    for (size_t at = 0; at < state->marker_count; at++) {
        ss_marker_position(state, &state->markers[at], position_m);
        if (position_m[2] < lowest_m) {
            lowest_m = position_m[2];
            rock = state->markers[at].rock;
        }
    }
    return rock;
}

static void press(const ss_tectonic_setting *setting, ss_snapshot *state)
{
    for (uint32_t element = 0; element < state->element_count; element++) {
        double centre_m[3], *stress = state->stress_pa[element];
        ss_element_centre(state, element, centre_m);
        stress[0] = stress[1] = stress[2] = 0 - ss_lithostat_pa(setting, -centre_m[2]);
    }
}

/* The change of volume that goes with the pressure, from which viscous rock takes its own. */
static void compress(const ss_tectonic_setting *setting, ss_snapshot *state)
{
    for (size_t at = 0; at < state->marker_count; at++) {
        const ss_marker *marker = &state->markers[at];
        const double *stress = state->stress_pa[marker->element];
        const double share = (stress[0] + stress[1] + stress[2]) /
                             (9 * setting->rocks[marker->rock].bulk_modulus_pa) /
                             setting->markers_per_element;
        for (int i = 0; i < 3; i++)
            state->strain[marker->element][i] += share;
    }
}

static surfsim_status start_nodes(surfsim_context *ctx, ss_tectonic_setting *setting,
                                  ss_snapshot *state)
{
    for (uint32_t node = 0; node < state->node_count; node++) {
        bool held[3];
        ss_wall_velocity(setting, state->boundary[node], held, state->velocity_m_per_s[node]);
        const double temperature_k = state->temperature_k[node];
        if (!(temperature_k >= 0 && temperature_k <= 1e5))
            return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                           "node %u, at a depth of %g m, starts at %g K; it must be from 0 to 1e5",
                           node, -state->position_m[node][2], temperature_k);
        setting->hottest_k = fmax(setting->hottest_k, temperature_k);
    }
    return SURFSIM_OK;
}

static surfsim_status fill(surfsim_context *ctx, const surfsim_tectonics_params *params,
                           const surfsim_tetrahedra *given, ss_tectonic_setting *setting,
                           ss_snapshot *state)
{
    const size_t nodes = state->node_count, elements = state->element_count;
    SS_TRY(place_markers(ctx, params, given->rock, setting, state));
    copy_given(state->boundary, given->boundary, nodes, sizeof *state->boundary);
    SS_TRY(ss_snapshot_check(ctx, state, setting->rock_count));
    if (!given->temperature_k)
        SS_TRY(ss_lay_geotherm(ctx, params->geotherm, setting, deepest_rock(state), state));
    SS_TRY(ss_progress(ctx, 0));
    if (!given->stress_pa)
        press(setting, state);
    copy_given(state->velocity_m_per_s, given->velocity_m_per_s, nodes, 3 * sizeof(double));
    copy_given(state->temperature_k, given->temperature_k, nodes, sizeof(double));
    copy_given(state->stress_pa, given->stress_pa, elements, 6 * sizeof(double));
    SS_TRY(ss_progress(ctx, 0));
    compress(setting, state);
    copy_given(state->strain, given->strain, elements, 6 * sizeof(double));
    copy_given(state->plastic_strain, given->plastic_strain, elements, sizeof(double));
    copy_given(state->heat_production_w_per_kg, given->heat_production_w_per_kg, elements,
               sizeof(double));
    SS_TRY(ss_lay_weak_zones(ctx, params->weak_zones,
                             params->weak_zones ? params->weak_zone_count : 0, state));
    return start_nodes(ctx, setting, state);
}

surfsim_status ss_first_state(surfsim_context *ctx, const surfsim_tectonics_params *params,
                              ss_tectonic_setting *setting, ss_snapshot *out)
{
    surfsim_tetrahedra given;
    surfsim_tetrahedra_init(&given, sizeof given);
    *out = (ss_snapshot){0};
    SS_TRY(ss_params_read(ctx, &given, sizeof given, params->mesh));
    SS_TRY(setting->is_box ? ss_grid_of_box(ctx, &setting->box, out) : copy_mesh(ctx, &given, out));
    SS_TRY(ss_progress(ctx, 0));
    SS_TRY(survey(ctx, out, setting));
    if (!setting->is_box && !given.boundary)
        SS_TRY(ss_find_sides(ctx, out, setting->low_m, setting->high_m));
    return fill(ctx, params, &given, setting, out);
}
