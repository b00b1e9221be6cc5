/* Carrying a field from one mesh to the nodes of another. */
#include "tree/cases.h"

#include <stdlib.h>

typedef struct places {
    uint32_t *elements;
    double *distances, *weights;
} places;

static places locate(const model *mesh, const ss_vec3 *queries, uint32_t count)
{
    const places found = {calloc(count, sizeof(uint32_t)), calloc(count, sizeof(double)),
                          calloc(count, mesh->kind * sizeof(double))};
    surfsim_tree *tree = model_tree(mesh);
    assert_ok(surfsim_tree_locate(tree, &queries->x, count, found.elements, found.distances,
                                  found.weights));
    surfsim_tree_destroy(tree);
    for (size_t q = 0; q < count; q++) {
        double sum = 0;
        for (size_t corner = 0; corner < mesh->kind; corner++) {
            assert_true(found.weights[q * mesh->kind + corner] >= 0);
            sum += found.weights[q * mesh->kind + corner];
        }
        assert_near(sum, 1, 1e-15);
    }
    return found;
}

static void places_free(const places *found)
{
    free(found->elements);
    free(found->distances);
    free(found->weights);
}

/* The position is three linear fields. */
static ss_vec3 carried_position(const model *mesh, const places *found, size_t query)
{
    return plain_blend(mesh, found->elements[query], found->weights + query * mesh->kind);
}

static void check_linear_field(enum kd_kind kind, uint32_t n, double scale, ss_vec3 shift)
{
    model old = block_model(kind, n, 1), new = block_model(kind, SIZED(n + 3, 1), 2);
    /* Some new nodes lie nearer to an old face than floats can tell. */
    uint64_t seed = 3;
    for (uint32_t v = 0; v < new.point_count; v += 3) {
        const double weights[] = {0, 0.3, 0.7 - 1e-9, 1e-10 * test_random(&seed)};
        new.points[v] = plain_blend(&old, v % old.count, weights);
    }
    for (model *mesh = &old; mesh; mesh = mesh == &old ? &new : NULL) {
        if (kind == KD_TETRAHEDRA)
            model_turn(mesh);
        model_move(mesh, scale, shift);
    }
    const places found = locate(&old, new.points, new.point_count);
    for (uint32_t v = 0; v < new.point_count; v++) {
        assert_true(found.distances[v] == 0);
        assert_near(distance_between(carried_position(&old, &found, v), new.points[v]), 0,
                    4e-15 * (scale + shift.y));
    }
    places_free(&found);
    model_free(&old);
    model_free(&new);
}

void transfer_keeps_a_linear_field(void **state)
{
    (void)state;
    check_linear_field(KD_TETRAHEDRA, SIZED(11, 2), 1, (ss_vec3){0});
    if (test_is_simulated())
        return;
    check_linear_field(KD_TETRAHEDRA, 6, 1e5, FAR_AWAY);
    check_linear_field(KD_TRIANGLES, 50, 1, (ss_vec3){0});
}

void transfer_to_the_same_mesh_is_the_identity(void **state)
{
    (void)state;
    for (enum kd_kind kind = KD_TRIANGLES; kind <= KD_TETRAHEDRA && !test_is_simulated(); kind++) {
        model mesh = block_model(kind, kind == KD_TRIANGLES ? 30 : 9, 4);
        model_move(&mesh, 1e4, FAR_AWAY);
        places found = locate(&mesh, mesh.points, mesh.point_count);
        for (uint32_t v = 0; v < mesh.point_count; v++)
            for (size_t corner = 0; corner < kind; corner++)
                assert_true(found.weights[(size_t)v * kind + corner] ==
                            (mesh.corners[(size_t)found.elements[v] * kind + corner] == v));
        places_free(&found);

        ss_vec3 *centres = calloc(mesh.count, sizeof *centres);
        for (uint32_t e = 0; e < mesh.count; e++)
            centres[e] = plain_blend(&mesh, e, (double[]){0.25, 0.25, 0.25, 0.25});
        found = locate(&mesh, centres, mesh.count);
        for (uint32_t e = 0; e < mesh.count; e++)
            assert_int_equal(found.elements[e], e);
        places_free(&found);
        free(centres);
        model_free(&mesh);
    }
}

void points_outside_are_clamped_to_the_mesh(void **state)
{
    (void)state;
    for (enum kd_kind kind = SIZED(KD_TRIANGLES, KD_TETRAHEDRA); kind <= KD_TETRAHEDRA; kind++) {
        model mesh = block_model(kind, SIZED(7, 1), 5);
        model queries = point_model(RANDOM, SIZED(500, 2), 6);
        model_move(&queries, 1, (ss_vec3){0.5, 0.5, 0.5});
        const places found = locate(&mesh, queries.points, queries.count);
        for (uint32_t q = 0; q < queries.count; q++) {
            const ss_vec3 clamped = ss_lowest(ss_highest(queries.points[q], (ss_vec3){0}),
                                              (ss_vec3){1, 1, kind == KD_TETRAHEDRA});
            assert_near(found.distances[q], distance_between(queries.points[q], clamped), 1e-14);
            assert_near(distance_between(carried_position(&mesh, &found, q), clamped), 0, 1e-7);
        }
        places_free(&found);
        model_free(&queries);
        model_free(&mesh);
    }
}

void flat_elements_hold_nothing(void **state)
{
    (void)state;
    /* A flat tetrahedron, a line and a point come before the one that has a volume. */
    ss_vec3 points[] = {{0, 0, 0},  {1, 0, 0},  {0, 1, 0},  {0.3, 0.3, 0},
                        {0, 0, -1}, {3, 0, -1}, {0, 3, -1}, {0, 0, 3}};
    uint32_t corners[] = {0, 1, 2, 3, 0, 1, 1, 0, 3, 3, 3, 3, 4, 5, 6, 7};
    model mesh = {KD_TETRAHEDRA, points, corners, 8, 4};
    model queries = point_model(RANDOM, SIZED(300, 2), 7);
    for (ss_vec3 *q = queries.points; q < queries.points + queries.count; q++)
        *q = (ss_vec3){0.75 + 0.2 * q->x, 0.75 + 0.2 * q->y, 0};
    model_turn(&mesh);
    model_turn(&queries);
    const places found = locate(&mesh, queries.points, queries.count);
    for (uint32_t q = 0; q < queries.count; q++)
        assert_true(found.elements[q] == 3 && found.distances[q] == 0);
    places_free(&found);
    model_free(&queries);
}
