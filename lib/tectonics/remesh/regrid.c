/* A new grid in a deformed box. Its corners, edges, sides and inside are placed in that order, each
 * by transfinite interpolation of those before, and then moved onto the old sides. It needs only
 * the old mesh's boundary bits, so that mesh need not be a grid. */
#include "tectonics/grid.h"
#include "tectonics/remesh/remesh.h"
#include "tectonics/remesh/side.h"

#include <stdlib.h>
#include <string.h>

static const double SLACK = 0.06;

typedef struct fitting {
    const ss_tectonic_setting *setting;
    const ss_snapshot *old;
    ss_snapshot *grid;
    surfsim_tectonics_box box; /* with its present lengths */
    ss_side sides[SS_SIDES];
    double (*points_m)[3]; /* scratch, for as many as there are nodes */
} fitting;

/* Each face counts by its area as seen along the axis. */
static double mean_height_m(const ss_side *side)
{
    if (!side->tree)
        return side->plane_m;
    double sum = 0, area = 0;
    for (size_t i = 0; i < side->face_count; i++) {
        const double *a = side->mesh->position_m[side->faces[i][0]],
                     *b = side->mesh->position_m[side->faces[i][1]],
                     *c = side->mesh->position_m[side->faces[i][2]];
        const int u = (side->axis + 1) % 3, v = (side->axis + 2) % 3;
        const double twice = (b[u] - a[u]) * (c[v] - a[v]) - (b[v] - a[v]) * (c[u] - a[u]);
        sum += twice * (a[side->axis] + b[side->axis] + c[side->axis]) / 3;
        area += twice;
    }
    return sum / area;
}

static surfsim_status open_sides(surfsim_context *ctx, fitting *fit)
{
    for (int side = 0; side < SS_SIDES; side++) {
        if (ss_restored_sides(fit->setting) >> side & 1)
            fit->sides[side] =
                (ss_side){.axis = side / 2, .plane_m = ss_first_plane_m(fit->setting, side)};
        else
            SS_TRY(ss_side_open(ctx, fit->old, side, fit->sides + side));
    }
    return SURFSIM_OK;
}

/* A new count shifts every plane through the rock and changes the model's strength a little, so the
 * old one stays while it would suit a box a few per cent longer or shorter. */
static uint32_t count_cells(surfsim_tectonics_box box, int axis, uint32_t old_count)
{
    const double length_m = box.length_m[axis], best = ss_grid_cells(&box, axis);
    box.length_m[axis] = length_m * (old_count > best ? 1 + SLACK : 1 - SLACK);
    const double farthest = ss_grid_cells(&box, axis);
    const bool stays = old_count >= fmin(best, farthest) && old_count <= fmax(best, farthest);
    return stays ? old_count : (uint32_t)fmin(best, SS_MAX_ELEMENTS);
}

static surfsim_status connect(surfsim_context *ctx, fitting *fit)
{
    uint32_t cells[3];
    for (int axis = 0; axis < 3; axis++) {
        const double length_m =
            mean_height_m(fit->sides + 2 * axis + 1) - mean_height_m(fit->sides + 2 * axis);
        if (!(length_m > 0))
            return ss_fail(ctx, SURFSIM_ERR_DIVERGED, "the box has no extent left along %c",
                           "xyz"[axis]);
        fit->box.length_m[axis] = length_m;
        cells[axis] = count_cells(fit->box, axis, fit->old->cells[axis]);
    }
    SS_TRY(ss_grid_connect(ctx, cells, fit->grid));
    return SS_ALLOC(ctx, fit->points_m, fit->grid->node_count);
}

static void copy_corner(const fitting *fit, uint32_t node)
{
    for (uint32_t old = 0; old < fit->old->node_count; old++)
        if (fit->old->boundary[old] == fit->grid->boundary[node])
            memcpy(fit->grid->position_m[node], fit->old->position_m[old], sizeof(double[3]));
}

/* The Boolean sum of linear interpolations along the axes on whose ends the node does not lie. */
static void interpolate(const fitting *fit, uint32_t node)
{
    const uint32_t *cells = fit->grid->cells, row = cells[0] + 1;
    const uint32_t index[3] = {node % row, node / row % (cells[1] + 1),
                               node / row / (cells[1] + 1)};
    double shares[3], *place_m = fit->grid->position_m[node];
    for (int axis = 0; axis < 3; axis++)
        shares[axis] = ss_grid_plane(&fit->box, axis, index[axis], cells[axis]);
    /* Each axis stays (0), or goes to its first end (1) or its last (2). */
    for (int term = 1; term < 27; term++) {
        uint32_t from[3];
        double weight = -1;
        for (int axis = 0, rest = term; axis < 3; axis++, rest /= 3) {
            const uint32_t places[3] = {index[axis], 0, cells[axis]};
            const double factors[3] = {1, shares[axis] - 1, -shares[axis]};
            from[axis] = places[rest % 3];
            weight *= rest % 3 && index[axis] % cells[axis] == 0 ? 0 : factors[rest % 3];
        }
        const double *known_m =
            fit->grid->position_m[ss_grid_node(cells, from[0], from[1], from[2])];
        for (int axis = 0; weight != 0 && axis < 3; axis++)
            place_m[axis] += weight * known_m[axis];
    }
}

static bool is_on(const fitting *fit, uint32_t node, int side_count, int side)
{
    const uint32_t sides = fit->grid->boundary[node];
    return __builtin_popcount(sides) == side_count && sides >> side & 1;
}

static surfsim_status project(const fitting *fit, int side_count, int side)
{
    size_t count = 0;
    for (uint32_t node = 0; node < fit->grid->node_count; node++)
        if (is_on(fit, node, side_count, side))
            memcpy(fit->points_m[count++], fit->grid->position_m[node], sizeof(double[3]));
    SS_TRY(ss_side_project(fit->sides + side, fit->points_m, count));
    count = 0;
    for (uint32_t node = 0; node < fit->grid->node_count; node++)
        if (is_on(fit, node, side_count, side))
            memcpy(fit->grid->position_m[node], fit->points_m[count++], sizeof(double[3]));
    return SURFSIM_OK;
}

static surfsim_status place_nodes(surfsim_context *ctx, const fitting *fit, int side_count)
{
    /* Where sides meet, a move onto one may leave another, unless they are flat. */
    static const int sweeps[4] = {0, 1, 3, 3};
    SS_TRY(ss_progress(ctx, 0));
    for (uint32_t node = 0; node < fit->grid->node_count; node++) {
        SS_ALLOW_CANCEL_EVERY(ctx, node, SS_SLOW_TURNS);
        if (__builtin_popcount(fit->grid->boundary[node]) == side_count)
            (side_count == 3 ? copy_corner : interpolate)(fit, node);
    }
    for (int turn = 0; turn < sweeps[side_count] * SS_SIDES; turn++)
        SS_TRY(project(fit, side_count, turn % SS_SIDES));
    return SURFSIM_OK;
}

surfsim_status ss_regrid(surfsim_context *ctx, const ss_tectonic_setting *setting,
                         const ss_snapshot *old, ss_snapshot *out)
{
    fitting fit = {.setting = setting, .old = old, .grid = out, .box = setting->box};
    *out = (ss_snapshot){0};
    surfsim_status status = open_sides(ctx, &fit);
    if (status == SURFSIM_OK)
        status = connect(ctx, &fit);
    for (int side_count = 3; status == SURFSIM_OK && side_count >= 0; side_count--)
        status = place_nodes(ctx, &fit, side_count);
    for (int side = 0; side < SS_SIDES; side++)
        ss_side_close(fit.sides + side);
    free(fit.points_m);
    if (status != SURFSIM_OK)
        ss_snapshot_release(out);
    return status;
}
