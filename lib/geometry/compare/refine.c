/* An edge is halved if it is too long, whichever triangle it is met in, so no cracks open. */
#include "geometry/compare/refine.h"

#include "core/random.h"

#include <stdlib.h>
#include <string.h>

enum {
    HALVINGS_AT_ONCE = 1 << 18
};

typedef struct corner {
    ss_vec3 at;
    uint32_t vertex;
} corner;

typedef struct halved_edge {
    uint32_t low, high; /* its vertices; both 0 in a free slot */
    uint32_t middle;
} halved_edge;

typedef struct refiner {
    surfsim_context *ctx;
    surfsim_status status;
    double fraction; /* of the progress, meanwhile */
    size_t visits;
    double longest2;
    size_t added, most_added;
    surfsim_mesh *out; /* NULL while counting */
    halved_edge *edges;
    size_t slot_count;
} refiner;

static uint32_t middle_vertex(refiner *state, uint32_t a, uint32_t b, ss_vec3 at)
{
    const uint32_t low = SS_MIN(a, b), high = SS_MAX(a, b);
    const uint64_t hash = ((uint64_t)low << 32 | high) * SS_GOLDEN_STEP;
    size_t slot = (size_t)((hash ^ hash >> 32) % state->slot_count);
    while (state->edges[slot].high &&
           (state->edges[slot].low != low || state->edges[slot].high != high))
        slot = (slot + 1) % state->slot_count;
    if (!state->edges[slot].high) {
        state->edges[slot] = (halved_edge){low, high, state->out->point_count};
        state->out->points[state->out->point_count++] = at;
    }
    return state->edges[slot].middle;
}

/* Rounding could leave an edge that halving does not shorten, so the depth is capped. */
static void halve(refiner *state, const corner corners[3], int depth)
{
    if (state->status != SURFSIM_OK)
        return;
    state->status =
        ss_progress_every(state->ctx, HALVINGS_AT_ONCE, state->visits++, state->fraction);
    int longest = -1;
    double longest2 = state->longest2;
    for (int side = 0; side < 3; side++) {
        const double length2 = ss_norm2(ss_sub(corners[(side + 1) % 3].at, corners[side].at));
        if (length2 > longest2) {
            longest2 = length2;
            longest = side;
        }
    }
    if (longest < 0 || depth == 100 || state->added > state->most_added) {
        if (!state->out)
            return;
        uint32_t *triangle = state->out->corners + 3 * (size_t)state->out->triangle_count++;
        for (int c = 0; c < 3; c++)
            triangle[c] = corners[c].vertex;
        return;
    }
    const corner a = corners[longest], b = corners[(longest + 1) % 3],
                 c = corners[(longest + 2) % 3];
    corner middle = {ss_scale(ss_add(a.at, b.at), 0.5), 0};
    if (state->out)
        middle.vertex = middle_vertex(state, a.vertex, b.vertex, middle.at);
    state->added++;
    halve(state, (corner[]){a, middle, c}, depth + 1);
    halve(state, (corner[]){middle, b, c}, depth + 1);
}

/* False if that adds too many. */
static bool halve_all(refiner *state, const surfsim_mesh *mesh)
{
    state->added = 0;
    for (size_t t = 0; t < mesh->triangle_count && state->added <= state->most_added; t++) {
        corner corners[3];
        for (size_t c = 0; c < 3; c++)
            corners[c] = (corner){mesh->points[mesh->corners[3 * t + c]], mesh->corners[3 * t + c]};
        halve(state, corners, 0);
    }
    return state->added <= state->most_added;
}

surfsim_status ss_mesh_refine(surfsim_context *ctx, const surfsim_mesh *mesh, double area,
                              size_t added, double fraction, surfsim_mesh **out)
{
    refiner state = {.ctx = ctx, .fraction = fraction, .longest2 = INFINITY, .most_added = added};
    if (added > 0 && area > 0) {
        /* Halving leaves triangles of about an eighth of the square of the limit. */
        state.longest2 = 6 * area / (double)added;
        while (!halve_all(&state, mesh))
            state.longest2 *= 1.25;
    }
    SS_TRY(state.status);
    state.slot_count = 2 * state.added + 1;
    surfsim_status status = SS_ALLOC(ctx, state.out, 1);
    if (status == SURFSIM_OK)
        status = SS_ALLOC(ctx, state.out->points, mesh->point_count + state.added);
    if (status == SURFSIM_OK)
        status = SS_ALLOC(ctx, state.out->corners, 3 * (mesh->triangle_count + state.added));
    if (status == SURFSIM_OK)
        status = SS_ALLOC(ctx, state.edges, state.slot_count);
    if (status == SURFSIM_OK) {
        memcpy(state.out->points, mesh->points, mesh->point_count * sizeof *mesh->points);
        state.out->point_count = mesh->point_count;
        halve_all(&state, mesh);
        status = state.status;
    }
    if (status == SURFSIM_OK)
        *out = state.out;
    else
        surfsim_mesh_destroy(state.out);
    free(state.edges);
    return status;
}
