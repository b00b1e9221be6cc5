/* Searches among the points of a lattice, and rays onto a sloping plane of triangles. */
#include "cases.h"

#include <math.h>
#include <stdlib.h>

enum {
    LATTICE = 24,
    POINTS = LATTICE * LATTICE * LATTICE,
    GRID = 48, /* the plane's vertices a side */
    TRIANGLES = 2 * (GRID - 1) * (GRID - 1),
    QUERIES = 4099
};

typedef struct scene {
    double xyz[3 * POINTS];
    uint32_t corners[3 * TRIANGLES];
    double origins[3 * QUERIES], directions[3 * QUERIES], distances[QUERIES];
    uint32_t indices[QUERIES];
    uint32_t seed;
} scene;

/* From 0 to `top`. */
static double draw(scene *s, double top)
{
    s->seed = s->seed * 1664525 + 1013904223;
    return top * (s->seed >> 8) / (1 << 24);
}

/* The nearest point of a lattice is found by rounding. */
static surfsim_status search_lattice(surfsim_context *ctx, scene *s, findings *found)
{
    for (int point = 0; point < POINTS; point++)
        for (int axis = 0, rest = point; axis < 3; axis++, rest /= LATTICE)
            s->xyz[3 * point + axis] = rest % LATTICE;
    for (int i = 0; i < 3 * QUERIES; i++) {
        const double whole = floor(draw(s, LATTICE));
        s->origins[i] = whole - 0.45 + draw(s, 0.9);
    }
    surfsim_tree *tree;
    SS_TRY(surfsim_tree_create_points(ctx, NULL, s->xyz, POINTS, &tree));
    const surfsim_status status =
        surfsim_tree_nearest(tree, s->origins, QUERIES, 1, s->indices, s->distances);
    surfsim_tree_destroy(tree);
    SS_TRY(status);

    int right = 0;
    for (int query = 0; query < QUERIES; query++) {
        const double *at = &s->origins[3 * query];
        right +=
            s->indices[query] == round(at[0]) + LATTICE * (round(at[1]) + LATTICE * round(at[2]));
    }
    add_check(found, "right nearest points", right, QUERIES, 0);
    add_bits(found, s->distances, sizeof s->distances);
    return SURFSIM_OK;
}

static double plane_z(const double *xy)
{
    return xy[0] / 4 + xy[1] / 8;
}

static surfsim_status cast_onto_plane(surfsim_context *ctx, scene *s, findings *found)
{
    uint32_t *corner = s->corners;
    for (uint32_t vertex = 0; vertex < GRID * GRID; vertex++) {
        const uint32_t column = vertex % GRID, row = vertex / GRID;
        double *at = &s->xyz[3 * vertex];
        at[0] = column;
        at[1] = row;
        at[2] = plane_z(at);
        const uint32_t steps[] = {0, 1, GRID + 1, 0, GRID + 1, GRID};
        for (int i = 0; i < 6 && column + 1 < GRID && row + 1 < GRID; i++)
            *corner++ = vertex + steps[i];
    }
    /* Each ray is aimed at a point of the plane, which its direction just reaches. */
    for (int query = 0; query < QUERIES; query++) {
        double target[3];
        for (int axis = 0; axis < 3; axis++) {
            target[axis] = axis < 2 ? 1 + draw(s, GRID - 3) : plane_z(target);
            s->origins[3 * query + axis] = (axis < 2 ? 0 : GRID) + draw(s, GRID);
            s->directions[3 * query + axis] = target[axis] - s->origins[3 * query + axis];
        }
    }
    surfsim_tree *tree;
    SS_TRY(surfsim_tree_create_triangles(ctx, NULL, s->xyz, GRID * GRID, s->corners, TRIANGLES,
                                         &tree));
    const surfsim_status status =
        surfsim_tree_cast(tree, s->origins, s->directions, QUERIES, s->indices, s->distances, NULL);
    surfsim_tree_destroy(tree);
    SS_TRY(status);

    double worst = 1;
    for (int query = 0; query < QUERIES; query++) {
        const double *way = &s->directions[3 * query];
        worst = farther(worst, s->distances[query] / hypot(way[0], hypot(way[1], way[2])), 1);
    }
    add_check(found, "worst ray's length / exact", worst, 1, 1e-5);
    add_bits(found, s->indices, sizeof s->indices);
    add_bits(found, s->distances, sizeof s->distances);
    return SURFSIM_OK;
}

surfsim_status test_tree(surfsim_context *ctx, findings *found)
{
    scene *s = calloc(1, sizeof *s);
    if (!s)
        return surfsim_context_report(ctx, SURFSIM_ERR_MEMORY, "out of memory");
    surfsim_status status = search_lattice(ctx, s, found);
    if (status == SURFSIM_OK)
        status = cast_onto_plane(ctx, s, found);
    free(s);
    return status;
}
