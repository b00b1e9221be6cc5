/* Vertices are collapsed onto a neighbour, so those that remain lie where they were. The cheapest
 * collapses go first, by the volume that they sweep (Lindstrom and Turk, "Fast and memory efficient
 * polygonal simplification", 1998). Sweeps under a rising threshold stand in for a priority queue.
 */
#include "geometry/decimate.h"

#include "geometry/tolerance.h"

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
/* A level triangle of this area is part of a true face, such as the wafer's, and is not tilted. */
#define FACE_AREA 8

typedef struct decimator {
    surfsim_context *ctx;
    const ss_decimation *wanted;
    ss_half_edges edges;
    ss_triangle_tree tree;
    ss_tolerance tolerance;
    bool is_forced; /* by the budget, beyond the tolerance */

    uint32_t *live; /* the vertices, in order; a sweep drops the removed ones */
    uint32_t live_count;
    /* For each vertex, a cost below which its collapses have been refused, or -1; and the cost of
     * its next one, or 0 if its star has changed. */
    float *refused_cost, *next_cost;
} decimator;

static unsigned walls_at(const ss_box *walls, ss_vec3 point)
{
    return (point.x == walls->low.x) | (point.x == walls->high.x) << 1 |
           (point.y == walls->low.y) << 2 | (point.y == walls->high.y) << 3 |
           (point.z == walls->low.z) << 4 | (point.z == walls->high.z) << 5;
}

static bool is_on_level_face(const ss_star *star)
{
    for (int i = 0; i < star->count; i++)
        if (star->offsets[i].z == 0 && star->offsets[i + 1].z == 0 &&
            fabs(star->area_normals[i].z) >= 2 * FACE_AREA)
            return true;
    return false;
}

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

    const ss_vec3 *points = state->edges.mesh->points;
    const unsigned walls = walls_at(&state->wanted->walls, points[star->centre]);
    const bool stays_level = !state->is_forced && is_on_level_face(star);
    for (int i = 0; i < star->count; i++) {
        const ss_vec3 d = star->offsets[i];
        const bool leaves_face =
            (stays_level && d.z != 0) ||
            (walls && walls & ~walls_at(&state->wanted->walls, points[star->ring[i]]));
        costs[i] = leaves_face
                       ? INFINITY
                       : (float)(ss_dot(squares, (ss_vec3){d.x * d.x, d.y * d.y, d.z * d.z}) +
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
    const surfsim_mesh *mesh = state->edges.mesh;
    ss_fan fan;
    if (!ss_collapse_keeps_manifold(&state->edges, star, target) ||
        !ss_fan_make(star, target, &fan) || !ss_tolerance_allows(&state->tolerance, &fan) ||
        (fan.moves_surface && !ss_fan_is_clear(&fan, mesh, &state->tree)))
        return false;
    ss_tolerance_commit(&state->tolerance, &fan);
    for (int i = 0; i < fan.count; i++)
        ss_tree_widen(&state->tree, ss_fan_slot(&fan, i), mesh->points[star->ring[target]],
                      fan.triangles[i].normal);
    ss_collapse(&state->edges, star, target);
    for (int i = 0; i < star->count; i++)
        reconsider(state, star->ring[i]);
    return true;
}

/* Tries the vertex's collapses that cost no more than the threshold, the cheapest first. */
static bool try_removal(decimator *state, uint32_t vertex, float threshold)
{
    ss_star star;
    state->next_cost[vertex] = INFINITY;
    if (!ss_star_gather(&state->edges, vertex, &star))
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
    return state->edges.live_triangles <= state->wanted->max_triangles;
}

/* Gives the least cost of a collapse that is still to be tried. */
static float sweep(decimator *state, float threshold)
{
    uint32_t kept = 0;
    float least = INFINITY;
    for (uint32_t at = 0; at < state->live_count; at++) {
        const uint32_t vertex = state->live[at];
        const bool is_due =
            state->next_cost[vertex] <= threshold && !(state->is_forced && has_met_budget(state));
        if (is_due && try_removal(state, vertex, threshold)) {
            least = 0;
        } else {
            least = SS_MIN(least, state->next_cost[vertex]);
            state->live[kept++] = vertex;
        }
    }
    state->live_count = kept;
    return least;
}

static void drop_removed_triangles(decimator *state)
{
    ss_tolerance_drop_removed(&state->tolerance, state->edges.mesh);
    ss_drop_removed_triangles(&state->edges);
}

static surfsim_status collapse_within_limit(decimator *state)
{
    for (uint32_t at = 0; at < state->live_count; at++)
        reconsider(state, state->live[at]);
    float threshold = FIRST_THRESHOLD;
    for (float least = 0; least < INFINITY && !(state->is_forced && has_met_budget(state));) {
        const double triangles = state->edges.live_triangles;
        SS_TRY(ss_progress(state->ctx, 1 - triangles / state->tolerance.first.triangle_count));
        if (triangles <= 0.5 * state->edges.mesh->triangle_count) {
            drop_removed_triangles(state);
            SS_TRY(ss_tree_build(state->ctx, state->edges.mesh, &state->tree));
        }
        least = sweep(state, threshold);
        threshold = SS_MIN(THRESHOLD_GROWTH * threshold, FLT_MAX);
    }
    return SURFSIM_OK;
}

static double diagonal_of(const surfsim_mesh *mesh)
{
    ss_box box = SS_EMPTY_BOX;
    for (uint32_t vertex = 0; vertex < mesh->point_count; vertex++)
        box = ss_box_with(box, mesh->points[vertex]);
    return sqrt(ss_norm2(ss_sub(box.high, box.low)));
}

static surfsim_status force_into_budget(decimator *state)
{
    const double useful_limit = diagonal_of(state->edges.mesh);
    state->is_forced = true;
    do {
        state->tolerance.limit = SS_MAX(LIMIT_GROWTH * state->tolerance.limit, LIMIT_FLOOR);
        SS_TRY(collapse_within_limit(state));
    } while (!has_met_budget(state) && state->tolerance.limit < useful_limit);
    return SURFSIM_OK;
}

static surfsim_status prepare(decimator *state, surfsim_mesh *mesh)
{
    surfsim_context *ctx = state->ctx;
    SS_TRY(ss_half_edges_create(ctx, mesh, &state->edges));
    SS_TRY(ss_tree_build(ctx, mesh, &state->tree));
    SS_TRY(SS_ALLOC(ctx, state->live, mesh->point_count));
    SS_TRY(SS_ALLOC(ctx, state->refused_cost, mesh->point_count));
    SS_TRY(SS_ALLOC(ctx, state->next_cost, mesh->point_count));
    SS_TRY(ss_tolerance_create(ctx, mesh, SS_MAX(state->wanted->tolerance, ROUNDING),
                               &state->tolerance));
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
    drop_removed_triangles(state);
    *error =
        state->is_forced ? ss_tolerance_reached(&state->tolerance, mesh) : state->wanted->tolerance;
    ss_drop_removed_vertices(&state->edges);
    give_back_memory(mesh);
    return SURFSIM_OK;
}

surfsim_status ss_decimate(surfsim_context *ctx, const ss_decimation *wanted, surfsim_mesh *mesh,
                           double *error)
{
    *error = 0;
    if (mesh->triangle_count == 0)
        return SURFSIM_OK;
    decimator state = {.ctx = ctx, .wanted = wanted};
    const surfsim_status status = decimate(&state, mesh, error);
    ss_half_edges_release(&state.edges);
    ss_tree_release(&state.tree);
    free(state.live);
    free(state.refused_cost);
    free(state.next_cost);
    ss_tolerance_release(&state.tolerance);
    return status;
}
