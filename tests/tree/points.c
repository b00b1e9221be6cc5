/* Trees of points against brute force. */
#include "geometry/tree/state.h"
#include "tree/cases.h"

#include <stdlib.h>

/* The device's arithmetic, so that the very same points must be found, ties and all. */
static float distance2_in(const ss_kd_frame *frame, ss_vec3 a, ss_vec3 b)
{
    a = ss_scale(ss_sub(a, frame->origin), 1 / frame->unit);
    b = ss_scale(ss_sub(b, frame->origin), 1 / frame->unit);
    const float x = (float)a.x - (float)b.x, y = (float)a.y - (float)b.y,
                z = (float)a.z - (float)b.z;
    return x * x + y * y + z * z;
}

static void check_nearest(const model *shape, surfsim_tree *tree, ss_vec3 query, size_t k,
                          const uint32_t *indices, const double *distances)
{
    const ss_kd_frame *frame = ss_kd_frame_in(tree);
    uint32_t best[KD_MAX_NEIGHBOURS + 1];
    float best2[KD_MAX_NEIGHBOURS + 1];
    for (uint32_t i = 0; i < shape->count; i++) {
        const float distance2 = distance2_in(frame, shape->points[i], query);
        size_t slot = SS_MIN(i, k);
        for (; slot > 0 && best2[slot - 1] > distance2; slot--) {
            best[slot] = best[slot - 1];
            best2[slot] = best2[slot - 1];
        }
        best[slot] = i;
        best2[slot] = distance2;
    }
    for (size_t n = 0; n < k; n++) {
        assert_int_equal(indices[n], n < shape->count ? best[n] : SURFSIM_TREE_NONE);
        if (n < shape->count)
            assert_near(distances[n], plain_distance_to(shape, best[n], query),
                        4e-7 * (frame->unit + distances[n]));
        else
            assert_true(distances[n] == INFINITY);
    }
}

static void check_within(const model *shape, surfsim_tree *tree, const model *queries,
                         double radius)
{
    const double *xyz = (const double *)queries->points;
    size_t *starts = calloc(queries->count + 1, sizeof *starts);
    assert_ok(surfsim_tree_within(tree, xyz, queries->count, radius, starts, NULL, 0));
    const size_t total = starts[queries->count];
    uint32_t *indices = calloc(total + 1, sizeof *indices);
    assert_ok(surfsim_tree_within(tree, xyz, queries->count, radius, starts, indices, total));
    const ss_kd_frame *frame = ss_kd_frame_in(tree);
    const float radius2 = (float)(radius / frame->unit * (radius / frame->unit));
    size_t next = 0;
    for (uint32_t q = 0; q < queries->count; q++) {
        assert_int_equal(starts[q], next);
        for (uint32_t i = 0; i < shape->count; i++)
            if (distance2_in(frame, shape->points[i], queries->points[q]) <= radius2)
                assert_true(next < total && indices[next++] == i);
    }
    assert_int_equal(next, total);
    free(starts);
    free(indices);
}

/* Half of the queries are points of the set. Frees it. */
static void check_points(model shape, uint32_t query_count, double scale, ss_vec3 shift)
{
    model queries = point_model(RANDOM, query_count, shape.count);
    model_move(&queries, 1.5, (ss_vec3){0});
    for (uint32_t q = 0; q < query_count; q += 2)
        queries.points[q] = shape.points[q * 37 % shape.count];
    model_move(&queries, scale, shift);
    model_move(&shape, scale, shift);
    surfsim_tree *tree = model_tree(&shape);
    assert_true(ss_kd_of(tree)->depth <= KD_MAX_DEPTH);
    uint32_t *indices = calloc(query_count, KD_MAX_NEIGHBOURS * sizeof *indices);
    double *distances = calloc(query_count, KD_MAX_NEIGHBOURS * sizeof *distances);
    static const size_t ks[] = {1, 16, 7, KD_MAX_NEIGHBOURS};
    for (size_t n = 0; n < SIZED(SS_COUNT(ks), 2); n++) {
        assert_ok(surfsim_tree_nearest(tree, (double *)queries.points, query_count, ks[n], indices,
                                       distances));
        for (size_t q = 0; q < query_count; q++)
            check_nearest(&shape, tree, queries.points[q], ks[n], indices + q * ks[n],
                          distances + q * ks[n]);
    }
    queries.count = SS_MIN(queries.count, 20);
    if (!test_is_simulated() || shape.count < 200)
        check_within(&shape, tree, &queries, 0.25 * scale);
    surfsim_tree_destroy(tree);
    free(indices);
    free(distances);
    model_free(&queries);
    model_free(&shape);
}

void nearest_points_are_those_of_brute_force(void **state)
{
    (void)state;
    if (test_is_simulated()) {
        /* In the CPU form it takes more than this to make a node large. */
        check_points(point_model(CLUSTERS, ss_device_of(ctx)->lanes == 1 ? 2053 : 257, 1), 4, 1,
                     (ss_vec3){0});
        check_points(point_model(ALL_EQUAL, 70, 1), 2, 1, (ss_vec3){0});
        return;
    }
    for (scatter how = 0; how < SCATTER_COUNT; how++) {
        check_points(point_model(how, 9001, how), 100, 1, (ss_vec3){0});
        check_points(point_model(how, 127, how), 20, 1, (ss_vec3){0});
    }
}

void nearest_points_of_small_sets(void **state)
{
    (void)state;
    static const uint32_t sizes[] = {1, 2, 13, 63, 64, 65, 2047, 2048, 2049};
    for (size_t s = 0; s < SIZED(SS_COUNT(sizes), 1); s++)
        check_points(point_model(RANDOM, sizes[s], s), SIZED(65, 2), 1, (ss_vec3){0});
}

void points_far_from_the_origin_and_at_any_scale(void **state)
{
    (void)state;
    if (test_is_simulated())
        return;
    check_points(point_model(RANDOM, 500, 1), 20, 0.5, FAR_AWAY);
    check_points(point_model(RANDOM, 500, 2), 20, 1e-30, (ss_vec3){0});
    check_points(point_model(RANDOM, 500, 3), 20, 1e30, (ss_vec3){0});
}

void many_queries_go_in_batches_that_can_be_cancelled(void **state)
{
    (void)state;
    if (test_is_simulated())
        return;
    /* Enough for two batches and their sorting. Each point is nearest to itself. */
    model shape = point_model(RANDOM, 270001, 4);
    surfsim_tree *tree;
    test_cancel_after(2);
    assert_int_equal(model_tree_within(&shape, SS_KD_NO_BUDGET, &tree), SURFSIM_CANCELLED);
    assert_null(tree);
    test_cancel_after(0);
    tree = model_tree(&shape);
    const double *xyz = (const double *)shape.points;
    uint32_t *indices = calloc(2 * (size_t)shape.count, sizeof *indices);
    size_t *starts = calloc(shape.count + 1, sizeof *starts);
    test_cancel_after(1);
    assert_int_equal(surfsim_tree_nearest(tree, xyz, shape.count, 1, indices, NULL),
                     SURFSIM_CANCELLED);
    test_cancel_after(1);
    double *normals = calloc(shape.count, 3 * sizeof *normals);
    assert_int_equal(surfsim_tree_normals(tree, 3, normals), SURFSIM_CANCELLED);
    free(normals);
    test_cancel_after(0);
    assert_ok(surfsim_tree_nearest(tree, xyz, shape.count, 1, indices, NULL));
    assert_ok(
        surfsim_tree_within(tree, xyz, shape.count, 0, starts, indices + shape.count, shape.count));
    for (uint32_t i = 0; i < shape.count; i++)
        assert_true(indices[i] == i && indices[shape.count + i] == i && starts[i + 1] == i + 1);
    surfsim_tree_destroy(tree);
    free(indices);
    free(starts);
    model_free(&shape);
}

void long_lists_are_made_in_pieces(void **state)
{
    (void)state;
    assert_ok(ss_device_open(ctx));
    if (test_is_simulated() || ss_device_of(ctx)->gpu_form)
        return;
    /* Nearly every point is within reach, which makes over a million entries. */
    model shape = point_model(RANDOM, 2100, 9), queries = point_model(RANDOM, 600, 10);
    surfsim_tree *tree = model_tree(&shape);
    check_within(&shape, tree, &queries, 2.4);
    surfsim_tree_destroy(tree);
    model_free(&shape);
    model_free(&queries);
}

void a_batch_is_put_in_order_of_place(void **state)
{
    (void)state;
    model queries = point_model(RANDOM, 2053, 8);
    const ss_kd_tree tree = {.count = queries.count, .bounds = {{-0.9F, -1, -1}, {1, 1, 0.9F}}};
    ss_kd_batch batch = {.count = queries.count, .stride = 3};
    assert_ok(ss_kd_upload(ctx, &(ss_kd_frame){.unit = 1}, &queries.points->x, batch.count, 0,
                           &batch.queries));
    assert_ok(ss_kd_order(ctx, &tree, &batch));
    uint32_t order[2053];
    assert_ok(ss_buffer_read(ctx, &batch.order, 0, sizeof order, order));
    double path = 0;
    for (size_t i = 1; i < SS_COUNT(order); i++)
        path += distance_between(queries.points[order[i - 1]], queries.points[order[i]]);
    /* In the given order a step is 1.3 long; the points' spacing is 0.16. */
    assert_true(path / batch.count < 2 * 0.16);
    ss_kd_batch_release(ctx, &batch);
    model_free(&queries);
}

/* Frees the points. */
static ss_vec3 *normals_of(model shape, size_t k)
{
    surfsim_tree *tree = model_tree(&shape);
    ss_vec3 *normals = calloc(shape.count, sizeof *normals);
    assert_ok(surfsim_tree_normals(tree, k, (double *)normals));
    surfsim_tree_destroy(tree);
    model_free(&shape);
    return normals;
}

void normals_are_those_of_the_surface(void **state)
{
    (void)state;
    model plane = point_model(RANDOM, SIZED(1000, 12), 5);
    for (uint32_t i = 0; i < plane.count; i++)
        plane.points[i].z = 0.3 * plane.points[i].x - 2 * plane.points[i].y;
    model_move(&plane, 1, FAR_AWAY);
    ss_vec3 *normals = normals_of(plane, 8);
    for (uint32_t i = 0; i < plane.count; i++)
        assert_near(distance_between(normals[i], ss_unit((ss_vec3){-0.3, 2, 1})), 0, 2e-5);
    free(normals);
    if (test_is_simulated())
        return;

    /* 16 of 20,000 points cover a cap of about 0.06 radians. */
    model sphere = point_model(ON_SPHERE, 20000, 6);
    normals = normals_of(point_model(ON_SPHERE, 20000, 6), 16);
    for (uint32_t i = 0; i < sphere.count; i++)
        assert_near(fabs(ss_dot(normals[i], sphere.points[i])), 1, 1 - cos(0.06));
    free(normals);
    model_free(&sphere);

    const model planeless[] = {point_model(COLLINEAR, 3000, 7), point_model(ALL_EQUAL, 100000, 7),
                               point_model(RANDOM, 2, 7)};
    for (size_t m = 0; m < SS_COUNT(planeless); m++) {
        model shape = planeless[m];
        model_turn(&shape);
        normals = normals_of(shape, 16);
        for (uint32_t i = 0; i < shape.count; i++)
            assert_true(ss_norm2(normals[i]) == 0);
        free(normals);
    }
}
