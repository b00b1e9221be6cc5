/* Vertices are collapsed onto a neighbour, and those that remain are then settled. The cheapest
 * collapses go first, by the volume that they sweep (Lindstrom and Turk, "Fast and memory efficient
 * polygonal simplification", 1998). Sweeps under a rising threshold stand in for a priority queue.
 */
#include "geometry/decimate.h"

#include "geometry/settle.h"

#include <float.h>
#include <stdlib.h>

#define FIRST_THRESHOLD 1e-6f
#define THRESHOLD_GROWTH 8
/* A collapse costs as if it also left the surface at this slope, so flat areas coarsen evenly. */
#define FLAT_SLOPE 3e-3
/* Lets a tolerance of 0 merge what is flat but for rounding. */
#define ROUNDING 1e-9
/* Over budget, the limit on the error grows by this factor at a time, from at least the floor. */
#define LIMIT_GROWTH 1.25
#define LIMIT_FLOOR 0.01

typedef struct decimation {
    double tolerance;     /* how far the surface may move; see tolerance.h */
    size_t max_triangles; /* the tolerance is raised as far as this needs */
    ss_box walls;         /* what lies in a face of this box stays in it */
} decimation;

typedef struct decimator {
    surfsim_context *ctx;
    const decimation *wanted;
    ss_editor editor;
    bool is_forced; /* by the budget, beyond the tolerance */

    uint32_t *live; /* the vertices, in order; a sweep drops the removed ones */
    uint32_t live_count;
    /* For each vertex, a cost below which its collapses have been refused, or -1; and the cost of
     * its next one, or 0 if its star has changed. */
    float *refused_cost, *next_cost;
} decimator;

/* The cost of collapsing onto each vertex of the ring; infinite where that would leave a face. */
static void price_collapses(const decimator *state, const ss_star *star, float *costs)
{
    ss_vec3 squares = {0}, products = {0};
    for (int i = 0; i < star->count; i++) {
        const ss_vec3 n = star->area_normals[i];
        squares = ss_add(squares, (ss_vec3){n.x * n.x, n.y * n.y, n.z * n.z});
        products = ss_add(products, (ss_vec3){n.y * n.z, n.z * n.x, n.x * n.y});
    }
    const double flat = FLAT_SLOPE * FLAT_SLOPE * (squares.x + squares.y + squares.z);
    squares = ss_add(squares, (ss_vec3){flat, flat, flat});

    const ss_vec3 pins = ss_editor_pins(&state->editor, star);
    for (int i = 0; i < star->count; i++) {
        const ss_vec3 d = star->offsets[i], d2 = {d.x * d.x, d.y * d.y, d.z * d.z};
        const bool leaves_face = ss_dot(pins, d2) > 0;
        costs[i] = leaves_face
                       ? INFINITY
                       : (float)(ss_dot(squares, d2) +
                                 2 * ss_dot(products, (ss_vec3){d.y * d.z, d.z * d.x, d.x * d.y}));
    }
}

static void reconsider(const decimator *state, uint32_t vertex)
{
    state->refused_cost[vertex] = -1;
    state->next_cost[vertex] = 0;
}

static bool try_collapse(decimator *state, const ss_star *star, int target)
{
    if (!ss_editor_collapse(&state->editor, star, target))
        return false;
    for (int i = 0; i < star->count; i++)
        reconsider(state, star->ring[i]);
    return true;
}

/* Tries the vertex's collapses that cost no more than the threshold, the cheapest first. */
static bool try_removal(decimator *state, uint32_t vertex, float threshold)
{
    ss_star star;
    state->next_cost[vertex] = INFINITY;
    if (!ss_star_gather(&state->editor.edges, vertex, &star))
        return false;
    float costs[SS_MAX_VALENCE];
    price_collapses(state, &star, costs);
    for (;;) {
        int target = 0;
        float cheapest = INFINITY;
        for (int i = 0; i < star.count; i++)
            if (costs[i] > state->refused_cost[vertex] && costs[i] < cheapest) {
                target = i;
                cheapest = costs[i];
            }
        if (cheapest > threshold) {
            state->refused_cost[vertex] = threshold;
            state->next_cost[vertex] = cheapest;
            return false;
        }
        if (try_collapse(state, &star, target))
            return true;
        costs[target] = INFINITY;
    }
}

static bool has_met_budget(const decimator *state)
{
    return state->editor.edges.live_triangles <= state->wanted->max_triangles;
}

/* Gives the least cost of a collapse that is still to be tried. */
static surfsim_status sweep(decimator *state, float threshold, float *least_cost)
{
    uint32_t kept = 0;
    float least = INFINITY;
    for (uint32_t at = 0; at < state->live_count; at++) {
        const uint32_t vertex = state->live[at];
        const bool is_due =
            state->next_cost[vertex] <= threshold && !(state->is_forced && has_met_budget(state));
        if (is_due)
            SS_TRY(ss_editor_report(state->ctx, &state->editor));
        if (is_due && try_removal(state, vertex, threshold)) {
            least = 0;
        } else {
            least = SS_MIN(least, state->next_cost[vertex]);
            state->live[kept++] = vertex;
        }
    }
    state->live_count = kept;
    *least_cost = least;
    return SURFSIM_OK;
}

static surfsim_status collapse_within_limit(decimator *state)
{
    for (uint32_t at = 0; at < state->live_count; at++)
        reconsider(state, state->live[at]);
    float threshold = FIRST_THRESHOLD;
    for (float least = 0; least < INFINITY && !(state->is_forced && has_met_budget(state));) {
        const double triangles = state->editor.edges.live_triangles;
        SS_TRY(
            ss_progress(state->ctx, 1 - triangles / state->editor.tolerance.first.triangle_count));
        if (triangles <= 0.5 * state->editor.edges.mesh->triangle_count)
            SS_TRY(ss_editor_tidy(state->ctx, &state->editor));
        SS_TRY(sweep(state, threshold, &least));
        threshold = SS_MIN(THRESHOLD_GROWTH * threshold, FLT_MAX);
    }
    return SURFSIM_OK;
}

static surfsim_status force_into_budget(decimator *state)
{
    ss_tolerance *tolerance = &state->editor.tolerance;
    const ss_box extent = ss_tree_bounds(&tolerance->first_tree);
    const double useful_limit = sqrt(ss_norm2(ss_sub(extent.high, extent.low)));
    state->is_forced = true;
    state->editor.keeps_faces = false;
    do {
        tolerance->limit = SS_MAX(LIMIT_GROWTH * tolerance->limit, LIMIT_FLOOR);
        SS_TRY(collapse_within_limit(state));
    } while (!has_met_budget(state) && tolerance->limit < useful_limit);
    return SURFSIM_OK;
}

static surfsim_status prepare(decimator *state, surfsim_mesh *mesh)
{
    surfsim_context *ctx = state->ctx;
    const double limit = SS_MAX(state->wanted->tolerance, ROUNDING);
    SS_TRY(ss_editor_create(ctx, mesh, limit, state->wanted->walls, &state->editor));
    SS_TRY(SS_ALLOC(ctx, state->live, mesh->point_count));
    SS_TRY(SS_ALLOC(ctx, state->refused_cost, mesh->point_count));
    SS_TRY(SS_ALLOC(ctx, state->next_cost, mesh->point_count));
    for (; state->live_count < mesh->point_count; state->live_count++)
        state->live[state->live_count] = state->live_count;
    return SURFSIM_OK;
}

/* A mesh that could not be given smaller arrays is as good with its large ones. */
static void give_back_memory(surfsim_mesh *mesh)
{
    ss_vec3 *points = realloc(mesh->points, mesh->point_count * sizeof *points);
    if (points)
        mesh->points = points;
    uint32_t *corners = realloc(mesh->corners, 3 * sizeof *corners * mesh->triangle_count);
    if (corners)
        mesh->corners = corners;
}

static surfsim_status decimate(decimator *state, surfsim_mesh *mesh, double *error)
{
    SS_TRY(prepare(state, mesh));
    SS_TRY(collapse_within_limit(state));
    if (!has_met_budget(state))
        SS_TRY(force_into_budget(state));
    SS_TRY(ss_editor_tidy(state->ctx, &state->editor));
    SS_TRY(ss_settle(state->ctx, &state->editor, state->live, state->live_count));
    *error = state->wanted->tolerance;
    if (state->is_forced)
        SS_TRY(ss_tolerance_reached(state->ctx, &state->editor.tolerance, mesh, error));
    ss_drop_removed_vertices(&state->editor.edges);
    give_back_memory(mesh);
    return SURFSIM_OK;
}

/* If the budget cannot be met, the mesh is left as small as it could be made. `error` is no more
 * than the tolerance unless the budget forced that; it is then the distance reached. */
static surfsim_status decimate_to(surfsim_context *ctx, const decimation *wanted,
                                  surfsim_mesh *mesh, double *error)
{
    *error = 0;
    if (mesh->triangle_count == 0)
        return SURFSIM_OK;
    decimator state = {.ctx = ctx, .wanted = wanted};
    const surfsim_status status = decimate(&state, mesh, error);
    ss_editor_release(&state.editor);
    free(state.live);
    free(state.refused_cost);
    free(state.next_cost);
    return status;
}

surfsim_status ss_decimate_within(surfsim_context *ctx, const surfsim_mesh_params *params,
                                  ss_box walls, double cell, const char *unit, surfsim_mesh *mesh)
{
    const decimation wanted = {.tolerance = params->tolerance_cells,
                               .max_triangles = params->max_triangles,
                               .walls = walls};
    double error_cells;
    SS_TRY(decimate_to(ctx, &wanted, mesh, &error_cells));
    if (mesh->triangle_count > params->max_triangles)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "a budget of %zu triangles is too small: with all its holes and pieces the "
                       "surface could not be brought below %u",
                       params->max_triangles, mesh->triangle_count);
    if (error_cells > params->tolerance_cells)
        ss_warn(ctx,
                "to fit a budget of %zu triangles the mesh strays from the surface by up to %.3g "
                "cells (%.3g%s), where the tolerance is %g; raise the budget for a closer fit",
                params->max_triangles, error_cells, error_cells * cell, unit,
                params->tolerance_cells);
    return SURFSIM_OK;
}
