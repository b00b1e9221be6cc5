/* Surface diffusion moves the top's nodes through the rock. So markers stay behind: those that end
 * above the surface are dropped, and sediment gets new ones. */
#include "core/memory.h"
#include "tectonics/faces.h"
#include "tectonics/state.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Markers wait until the surface has changed by this many resolutions somewhere. */
static const double WORTH_MOVING = 0.01;

typedef struct surface {
    surfsim_context *ctx;
    const ss_tectonic_setting *setting;
    ss_snapshot *state;
    size_t room;              /* for markers */
    uint32_t *starts, *round; /* the elements round each of the top's nodes */
    uint32_t *counts;         /* of each element's markers */
    uint32_t *last_rock;      /* that each element held */
} surface;

static surfsim_status find_neighbours(surfsim_context *ctx, surface *top)
{
    const ss_snapshot *state = top->state;
    const uint32_t *corners = state->corners[0];
    const size_t corner_count = 4 * (size_t)state->element_count;
    SS_TRY(SS_ALLOC(ctx, top->starts, state->node_count + 2));
    for (size_t at = 0; at < corner_count; at++)
        top->starts[corners[at] + 2] += (state->boundary[corners[at]] & SS_ON_TOP) != 0;
    for (uint32_t node = 0; node < state->node_count; node++)
        top->starts[node + 2] += top->starts[node + 1];
    SS_TRY(SS_ALLOC(ctx, top->round, top->starts[state->node_count + 1]));
    for (size_t at = 0; at < corner_count; at++)
        if (state->boundary[corners[at]] & SS_ON_TOP)
            top->round[top->starts[corners[at] + 1]++] = (uint32_t)(at / 4);
    return SURFSIM_OK;
}

/* Gives the least of the point's four weights in the element, which is negative outside. */
static double weigh(const ss_snapshot *state, uint32_t element, const double point_m[3],
                    float weights[3])
{
    double gradients[4][3], rest = 1, least = INFINITY;
    ss_element_shape(state, element, gradients);
    const double *first = state->position_m[state->corners[element][0]];
    for (int k = 0; k < 3; k++) {
        double weight = 0;
        for (int i = 0; i < 3; i++)
            weight += gradients[k + 1][i] * (point_m[i] - first[i]);
        weights[k] = (float)weight;
        rest -= weight;
        least = fmin(least, weight);
    }
    return fmin(least, rest);
}

/* Moves a marker down among the elements round its own. False, and no move, if it would leave them.
 */
static bool lower(const surface *top, ss_marker *marker, double by_m)
{
    const uint32_t *corners = top->state->corners[marker->element];
    double point_m[3];
    ss_marker_position(top->state, marker, point_m);
    point_m[2] -= by_m;
    ss_marker moved = *marker;
    for (int k = 0; k < 4; k++) {
        for (uint32_t at = top->starts[corners[k]]; at < top->starts[corners[k] + 1]; at++) {
            moved.element = top->round[at];
            if (weigh(top->state, moved.element, point_m, moved.weights) >= -1e-6) {
                *marker = moved;
                return true;
            }
        }
    }
    return false;
}

/* Undoes the lift that diffusion gave the marker. False if that leaves it in the air. */
static bool leave_behind(const surface *top, ss_marker *marker)
{
    const double *change_m = top->state->surface_change_m;
    const uint32_t *corners = top->state->corners[marker->element];
    double lift_m = change_m[corners[0]];
    for (int k = 0; k < 3; k++)
        lift_m += marker->weights[k] * (change_m[corners[k + 1]] - change_m[corners[0]]);
    return lift_m == 0 || lower(top, marker, lift_m) || lift_m > 0;
}

static surfsim_status move_markers(const surface *top)
{
    ss_snapshot *state = top->state;
    size_t kept = 0;
    for (size_t at = 0; at < state->marker_count; at++) {
        SS_TRY(ss_poll(top->ctx, at));
        ss_marker marker = state->markers[at];
        top->last_rock[marker.element] = marker.rock;
        if (leave_behind(top, &marker)) {
            top->counts[marker.element]++;
            state->markers[kept++] = marker;
        }
    }
    state->marker_count = kept;
    return SURFSIM_OK;
}

/* The top's face of an element, or -1. */
static int top_face(const ss_snapshot *state, uint32_t element, uint32_t nodes[3])
{
    for (int face = 0; face < 4; face++) {
        ss_face_nodes(state, element, face, nodes);
        if (state->boundary[nodes[0]] & state->boundary[nodes[1]] & state->boundary[nodes[2]] &
            SS_ON_TOP)
            return face;
    }
    return -1;
}

static ss_marker new_marker(const surface *top, uint32_t element, uint32_t rock)
{
    const uint64_t seed = top->state->clock.steps << 32 ^ top->setting->seed;
    return ss_random_marker(element, rock, seed, top->state->marker_count);
}

static surfsim_status add_marker(surface *top, ss_marker marker)
{
    ss_snapshot *state = top->state;
    if (state->marker_count == top->room) {
        top->room += top->room / 16 + 64;
        SS_TRY(SS_RESIZE(top->ctx, state->markers, top->room));
    }
    state->markers[state->marker_count++] = marker;
    top->counts[marker.element]++;
    return SURFSIM_OK;
}

/* At a random place in a layer of that thickness under the face. */
static ss_marker sediment_marker(const surface *top, uint32_t element, int face, double thickness_m)
{
    ss_marker marker = new_marker(top, element, (uint32_t)top->setting->model.sediment_rock);
    float *weights = marker.weights;
    const float off_face = face ? weights[face - 1] : 1 - weights[0] - weights[1] - weights[2];
    for (int k = 0; k < 3; k++)
        weights[k] = k + 1 == face ? 0 : weights[k] / (1 - off_face);
    /* The cube of the other three weights' sum is uniform. */
    lower(top, &marker, thickness_m * pow(1 - off_face, 3));
    return marker;
}

/* A deposit earns a marker each time that it reaches a marker's share of the element. */
static surfsim_status settle(surface *top, uint32_t element)
{
    ss_snapshot *state = top->state;
    uint32_t nodes[3];
    const int face = top_face(state, element, nodes);
    if (face < 0)
        return SURFSIM_OK;
    double gradients[4][3], deposit_m3 = state->deposit_m3[element];
    const double volume_m3 = ss_element_shape(state, element, gradients);
    const double area_m2 = 3 * volume_m3 * fabs(gradients[face][2]);
    for (int k = 0; k < 3; k++)
        deposit_m3 += area_m2 * state->surface_change_m[nodes[k]] / 3;
    deposit_m3 = fmin(fmax(deposit_m3, 0), 3 * volume_m3);
    const double each_m3 = volume_m3 / top->setting->markers_per_element;
    const int earned = (int)(deposit_m3 / each_m3);
    for (int marker = 0; marker < earned; marker++)
        SS_TRY(add_marker(top, sediment_marker(top, element, face, deposit_m3 / area_m2)));
    state->deposit_m3[element] = deposit_m3 - earned * each_m3;
    return SURFSIM_OK;
}

static surfsim_status follow_surface(surface *top)
{
    const ss_tectonic_setting *setting = top->setting;
    const uint32_t elements = top->state->element_count;
    SS_TRY(SS_ALLOC(top->ctx, top->counts, elements));
    SS_TRY(SS_ALLOC(top->ctx, top->last_rock, elements));
    SS_TRY(find_neighbours(top->ctx, top));
    SS_TRY(move_markers(top));
    for (uint32_t element = 0; element < elements; element++)
        SS_TRY(settle(top, element));
    const uint32_t least =
        SS_MAX(1, SS_MIN(setting->remeshing.min_markers, setting->markers_per_element));
    for (uint32_t element = 0; element < elements; element++)
        while (top->counts[element] < least)
            SS_TRY(add_marker(top, new_marker(top, element, top->last_rock[element])));
    return SURFSIM_OK;
}

static surfsim_status find_largest_change(const ss_engine *engine, double *largest_m)
{
    const size_t slots = engine->slot_count;
    double *changes_m;
    SS_TRY(SS_ALLOC(engine->ctx, changes_m, slots));
    const surfsim_status status = ss_buffer_read(engine->ctx, &engine->buffers[BUFFER_NODES],
                                                 AT_SURFACE_CHANGE * slots * sizeof(double),
                                                 slots * sizeof(double), changes_m);
    for (size_t slot = 0; slot < slots; slot++)
        *largest_m = SS_MAX(*largest_m, fabs(changes_m[slot]));
    free(changes_m);
    return status;
}

surfsim_status ss_update_surface_markers(surfsim_tectonics *tectonics)
{
    const ss_tectonic_setting *setting = &tectonics->setting;
    double largest_m = 0;
    if (tectonics->engine.diffuses_surface && setting->rock_count > 1)
        SS_TRY(find_largest_change(&tectonics->engine, &largest_m));
    if (largest_m < WORTH_MOVING * setting->remeshing.resolution_m)
        return SURFSIM_OK;
    ss_snapshot state;
    SS_TRY(ss_tectonics_take_in_run(tectonics, &state));
    surface top = {
        .ctx = tectonics->ctx, .setting = setting, .state = &state, .room = state.marker_count};
    surfsim_status status = follow_surface(&top);
    memset(state.surface_change_m, 0, state.node_count * sizeof *state.surface_change_m);
    if (status == SURFSIM_OK)
        status = ss_tectonics_put(tectonics, &state);
    ss_snapshot_release(&state);
    free(top.starts);
    free(top.round);
    free(top.counts);
    free(top.last_rock);
    return status;
}
