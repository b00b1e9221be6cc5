/* The shifts of the vertices minimise the squared heights of the removed vertices over their
 * triangles, taken as linear in the shifts. Gauss-Seidel sweeps solve for them. */
#include "geometry/settle.h"

#include <stdlib.h>

/* Holds a vertex still in directions that its facets hardly determine; a share of their weight. */
#define DAMPING 0.003
/* In cells. Shifts are multiples of the first, which keeps differences of coordinates exact. */
#define SHIFT_STEP 0x1p-16
#define LEAST_SHIFT 0.004
/* A vertex that comes this near the top or bottom of the mesh belongs in that face. */
#define SNAP_TO_FACE 0.05

enum {
    SWEEPS = 10,
    HALVINGS = 3
};

/* The normal equations for how far each corner of a triangle should rise along its normal. */
typedef struct facet_fit {
    ss_vec3 normal;
    float weights[3][3], pulls[3];
} facet_fit;

typedef struct settler {
    ss_editor *editor;
    facet_fit *fits;
    ss_vec3 *shifts; /* for each vertex */
} settler;

static facet_fit fit_facet(ss_editor *editor, uint32_t number)
{
    ss_tolerance *tolerance = &editor->tolerance;
    const ss_triangle triangle = ss_triangle_of(editor->edges.mesh, number);
    const double span =
        ss_dot(ss_sub(triangle.corners[2], triangle.corners[0]), triangle.inward[0]);
    facet_fit fit = {.normal = triangle.normal, .weights = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    for (uint32_t vertex = tolerance->records[number].first_removed; vertex != SS_NO_INDEX;
         vertex = tolerance->next_removed[vertex]) {
        const ss_vec3 point = tolerance->first.points[vertex];
        tolerance->visits++;
        if (!ss_triangle_covers(&triangle, point))
            continue;
        double shares[3];
        for (int side = 0; side < 3; side++)
            shares[(side + 2) % 3] =
                ss_dot(ss_sub(point, triangle.corners[side]), triangle.inward[side]) / span;
        for (int i = 0; i < 3; i++) {
            fit.pulls[i] += (float)(shares[i] * ss_triangle_height_of(&triangle, point));
            for (int j = 0; j < 3; j++)
                fit.weights[i][j] += (float)(shares[i] * shares[j]);
        }
    }
    return fit;
}

static ss_vec3 times(ss_vec3 a, ss_vec3 b)
{
    return (ss_vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

static ss_vec3 solve_symmetric(const ss_vec3 rows[3], ss_vec3 right)
{
    const ss_vec3 x = ss_cross(rows[1], rows[2]), y = ss_cross(rows[2], rows[0]);
    const ss_vec3 z = ss_cross(rows[0], rows[1]);
    return ss_scale((ss_vec3){ss_dot(x, right), ss_dot(y, right), ss_dot(z, right)},
                    1 / ss_dot(rows[0], x));
}

/* Given the shifts of the ring. */
static ss_vec3 best_shift(const settler *state, const ss_star *star)
{
    const ss_vec3 free_axes = ss_sub((ss_vec3){1, 1, 1}, ss_editor_pins(state->editor, star));
    ss_vec3 rows[3] = {{0}}, right = {0};
    for (int i = 0; i < star->count; i++) {
        const facet_fit *fit = &state->fits[star->spokes[i] / 3];
        const uint32_t corner = star->spokes[i] % 3;
        const float *weights = fit->weights[corner];
        double pull = fit->pulls[corner];
        for (int other = 0; other < 2; other++)
            pull -= weights[(corner + 1 + other) % 3] *
                    ss_dot(fit->normal, state->shifts[star->ring[i + other]]);
        const ss_vec3 normal = times(fit->normal, free_axes);
        right = ss_add(right, ss_scale(normal, pull));
        rows[0] = ss_add(rows[0], ss_scale(normal, weights[corner] * normal.x));
        rows[1] = ss_add(rows[1], ss_scale(normal, weights[corner] * normal.y));
        rows[2] = ss_add(rows[2], ss_scale(normal, weights[corner] * normal.z));
    }
    const double damping = 1 + DAMPING * (rows[0].x + rows[1].y + rows[2].z);
    rows[0].x += damping;
    rows[1].y += damping;
    rows[2].z += damping;
    const ss_vec3 shift = solve_symmetric(rows, right);
    const double reach = 0.99 * state->editor->tolerance.limit, length = sqrt(ss_norm2(shift));
    return length > reach ? ss_scale(shift, reach / length) : shift;
}

/* The mesh's extent must not grow, and no vertex may newly reach a wall. */
static double kept_within(double at, double shift, double low, double high)
{
    shift = trunc(shift / SHIFT_STEP) * SHIFT_STEP;
    return at + shift > low && at + shift < high ? shift : 0;
}

static double rise_of(double at, double shift, double bottom, double top)
{
    if (shift > 0 && at + shift > top - SNAP_TO_FACE)
        return top - at;
    if (shift < 0 && at + shift < bottom + SNAP_TO_FACE)
        return bottom - at;
    return kept_within(at, shift, bottom, top);
}

static void try_shift(const settler *state, const ss_star *star)
{
    const ss_box extent = ss_tree_bounds(&state->editor->tolerance.first_tree);
    const ss_vec3 at = star->position;
    ss_vec3 wanted = state->shifts[star->centre];
    for (int halving = 0; halving < HALVINGS; halving++, wanted = ss_scale(wanted, 0.5)) {
        const ss_vec3 shift = {kept_within(at.x, wanted.x, extent.low.x, extent.high.x),
                               kept_within(at.y, wanted.y, extent.low.y, extent.high.y),
                               rise_of(at.z, wanted.z, extent.low.z, extent.high.z)};
        if (ss_norm2(shift) < LEAST_SHIFT * LEAST_SHIFT ||
            ss_editor_move(state->editor, star, shift))
            return;
    }
}

static surfsim_status settle(surfsim_context *ctx, settler *state, const uint32_t *vertices,
                             uint32_t count)
{
    const ss_half_edges *edges = &state->editor->edges;
    SS_TRY(SS_ALLOC(ctx, state->fits, edges->mesh->triangle_count));
    SS_TRY(SS_ALLOC(ctx, state->shifts, edges->mesh->point_count));
    for (uint32_t t = 0; t < edges->mesh->triangle_count; t++) {
        SS_TRY(ss_editor_report(ctx, state->editor));
        state->fits[t] = fit_facet(state->editor, t);
    }
    ss_star star;
    for (int sweep = 0; sweep < SWEEPS; sweep++)
        for (uint32_t at = 0; at < count; at++) {
            SS_TRY(ss_editor_report(ctx, state->editor));
            if (ss_star_gather(edges, vertices[at], &star))
                state->shifts[vertices[at]] = best_shift(state, &star);
        }
    for (uint32_t at = 0; at < count; at++) {
        SS_TRY(ss_editor_report(ctx, state->editor));
        if (ss_star_gather(edges, vertices[at], &star))
            try_shift(state, &star);
    }
    return SURFSIM_OK;
}

surfsim_status ss_settle(surfsim_context *ctx, ss_editor *editor, const uint32_t *vertices,
                         uint32_t count)
{
    settler state = {.editor = editor};
    const surfsim_status status = settle(ctx, &state, vertices, count);
    free(state.fits);
    free(state.shifts);
    return status;
}
