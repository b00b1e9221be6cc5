/* Rays and closest points against brute force. */
#include "tree/cases.h"

#include <stdlib.h>

static model turned(model shape)
{
    model_turn(&shape);
    return shape;
}

/* Gives every triangle vertices of its own, as an STL file does. Frees the original. */
static model unwelded(model shape)
{
    ss_vec3 *points = calloc(shape.count, 3 * sizeof *points);
    for (uint32_t c = 0; c < 3 * shape.count; c++) {
        points[c] = shape.points[shape.corners[c]];
        shape.corners[c] = c;
    }
    free(shape.points);
    return (model){KD_TRIANGLES, points, shape.corners, 3 * shape.count, shape.count};
}

/* Near one of the triangles, or anywhere. */
static ss_vec3 random_target(const model *shape, uint64_t *seed, double reach)
{
    const uint32_t triangle = (uint32_t)(test_random(seed) * shape->count);
    const double v = test_random(seed), w = (1 - v) * test_random(seed);
    const ss_vec3 on = plain_blend(shape, triangle, (double[]){1 - v - w, v, w});
    return ss_add(on, random_point(seed, reach));
}

/* Frees the mesh. */
static void check_rays(model shape, uint32_t count)
{
    surfsim_tree *tree = model_tree(&shape);
    uint64_t seed = shape.count;
    uint32_t hits = 0;
    for (uint32_t r = 0; r < count; r++) {
        const ss_vec3 target = random_target(&shape, &seed, r % 2 ? 0.1 : 0.001);
        ss_vec3 direction = random_point(&seed, 1);
        direction.x *= r % 3 != 0;
        direction.y *= r % 5 != 0;
        direction = ss_unit(direction);
        const ss_vec3 origin = ss_sub(target, ss_scale(direction, 2 * test_random(&seed)));
        uint32_t triangle;
        double distance, weights[3];
        assert_ok(
            surfsim_tree_cast(tree, &origin.x, &direction.x, 1, &triangle, &distance, weights));
        /* A ray that grazes an edge may hit it or not. */
        assert_true(distance >= plain_cast(&shape, origin, direction, 1e-3) - 1e-4);
        assert_true(distance <= plain_cast(&shape, origin, direction, -1e-3) + 1e-4);
        assert_int_equal(triangle == SURFSIM_TREE_NONE, distance == INFINITY);
        if (triangle == SURFSIM_TREE_NONE)
            continue;
        assert_near(distance_between(plain_blend(&shape, triangle, weights),
                                     ss_add(origin, ss_scale(direction, distance))),
                    0, 1e-4);
        hits++;
    }
    assert_true(3 * hits > count);
    surfsim_tree_destroy(tree);
    model_free(&shape);
}

void rays_hit_what_brute_force_hits(void **state)
{
    (void)state;
    check_rays(turned(rod_model(SIZED(300, 17))), SIZED(150, 6));
    if (test_is_simulated())
        return;
    check_rays(rod_model(300), 100);
    check_rays(ball_model(30, 41, 0.2), 200);
    check_rays(block_model(KD_TRIANGLES, 20, 1), 100);
    static const uint32_t sizes[] = {63, 64, 65, 2003};
    for (size_t s = 0; s < SS_COUNT(sizes); s++)
        check_rays(soup_model(sizes[s], s), sizes[s] > 100 ? 300 : 40);
}

/* A CPU casts rays in packets. These run every way, and a third come in sheaves. */
void a_ray_has_the_same_answer_in_any_company(void **state)
{
    (void)state;
    enum {
        MOST = 2503
    };
    static ss_vec3 origins[MOST], directions[MOST];
    static uint32_t triangles[MOST];
    static double distances[MOST], weights[3 * MOST];
    const size_t count = SIZED(MOST, 150);
    model soup = soup_model(SIZED(2051, 40), 3);
    surfsim_tree *tree = model_tree(&soup);
    uint64_t seed = 7;
    for (size_t r = 0; r < count; r++) {
        const bool follows = r < count / 3 && r % 20 > 0;
        origins[r] = follows ? origins[r - 1] : random_point(&seed, 2);
        directions[r] = follows ? ss_add(directions[r - 1], random_point(&seed, 0.01))
                                : ss_sub(random_target(&soup, &seed, 0.01), origins[r]);
    }
    assert_ok(
        surfsim_tree_cast(tree, &origins->x, &directions->x, count, triangles, distances, weights));
    size_t hits = 0;
    for (size_t r = 0; r < count; r += SIZED(3, 37)) {
        uint32_t triangle;
        double alone[4];
        assert_ok(surfsim_tree_cast(tree, &origins[r].x, &directions[r].x, 1, &triangle, alone,
                                    alone + 1));
        assert_true(triangle == triangles[r] && alone[0] == distances[r]);
        assert_memory_equal(alone + 1, weights + 3 * r, 3 * sizeof *alone);
        hits += triangle != SURFSIM_TREE_NONE;
    }
    assert_true(hits > SIZED(count / 6, 0));
    surfsim_tree_destroy(tree);
    model_free(&soup);
}

/* Every ray from `origin`, which sees the whole mesh, ends at its target. Frees the mesh. */
static void check_leaks(model shape, ss_vec3 origin)
{
    const size_t aimed = 6 * (size_t)shape.count, count = aimed + 6;
    ss_vec3 *origins = calloc(count, sizeof *origins), *directions = calloc(count, sizeof *origins);
    double *distances = calloc(count, sizeof *distances);
    for (uint32_t r = 0; r < count; r++) {
        origins[r] = origin;
        if (r < aimed)
            directions[r] = ss_sub(ss_lerp(model_corner(&shape, r / 6, r % 3),
                                           model_corner(&shape, r / 6, (r + 1) % 3), r % 2 * 0.5),
                                   origin);
        else
            ((double *)(directions + r))[r % 3] = r % 2 ? 1 : -1;
    }
    surfsim_tree *tree = model_tree(&shape);
    assert_ok(surfsim_tree_cast(tree, &origins->x, &directions->x, count, NULL, distances, NULL));
    for (size_t r = 0; r < count; r++)
        assert_near(distances[r], r < aimed ? sqrt(ss_norm2(directions[r])) : 1,
                    r < aimed ? 1e-3 : 1);
    surfsim_tree_destroy(tree);
    free(origins);
    free(directions);
    free(distances);
    model_free(&shape);
}

void no_ray_leaks_from_a_closed_mesh(void **state)
{
    (void)state;
    check_leaks(ball_model(SIZED(63, 1), SIZED(128, 4), 0), (ss_vec3){0});
    if (test_is_simulated())
        return;
    check_leaks(ball_model(40, 61, 0.1), (ss_vec3){0});
    check_leaks(rod_model(1000), (ss_vec3){0});
    check_leaks(turned(rod_model(1000)), (ss_vec3){0.01, -0.02, 0.03});
    model far = turned(ball_model(50, 50, 0));
    model_move(&far, 1, FAR_AWAY);
    check_leaks(far, ss_add(FAR_AWAY, (ss_vec3){0.3, 0.2, -0.4}));
}

void rays_from_afar_and_of_any_length(void **state)
{
    (void)state;
    model square = block_model(KD_TRIANGLES, 1, 0);
    surfsim_tree *tree = model_tree(&square);
    const ss_vec3 origins[] = {{0.75 + 3e8, 0.25, 4e8}, {0.25, 0.75, 2}, {0.25, 0.75, -2},
                               {0.5, 0.5, 1},           {-1, 0.5, 0},    {0.5, 0.5, 1}};
    const ss_vec3 directions[] = {{-3, 0, -4}, {0, 0, -1e-300}, {0, 0, 1e300},
                                  {0, 0, -1},  {1, 0, 0},       {0, 0, 1}};
    uint32_t triangles[6];
    double distances[6], weights[18];
    assert_ok(
        surfsim_tree_cast(tree, &origins->x, &directions->x, 6, triangles, distances, weights));
    /* The fourth meets both, the fifth lies in their plane and the last points away. */
    const uint32_t expected[] = {0, 1, 1, 0, SURFSIM_TREE_NONE, SURFSIM_TREE_NONE};
    assert_memory_equal(triangles, expected, sizeof expected);
    assert_near(distances[0], 5e8, 1e-5);
    assert_near(weights[1], 0.5, 1e-5);
    assert_true(distances[1] == 2 && distances[2] == 2 && distances[3] == 1);
    surfsim_tree_destroy(tree);
    model_free(&square);
}

/* Frees the mesh. */
static void check_closest(model shape, uint32_t count, bool closed)
{
    surfsim_tree *tree = model_tree(&shape);
    uint64_t seed = shape.count;
    for (uint32_t q = 0; q < count; q++) {
        const ss_vec3 query = random_target(&shape, &seed,
                                            q % 3 == 0   ? 1
                                            : q % 3 == 1 ? 0.1
                                                         : 0.01);
        uint32_t triangle;
        double distance;
        ss_vec3 point;
        assert_ok(surfsim_tree_closest(tree, &query.x, 1, &triangle, &distance, &point.x));
        assert_near(fabs(distance), plain_distance(&shape, query), 5e-7);
        assert_near(plain_distance_to(&shape, triangle, point), 0, 1e-8);
        assert_near(distance_between(point, query), fabs(distance), 1e-8);
        if (closed)
            assert_int_equal(distance < 0, plain_is_inside(&shape, query));
    }
    surfsim_tree_destroy(tree);
    model_free(&shape);
}

void closest_points_are_those_of_brute_force(void **state)
{
    (void)state;
    /* Spikes and creases, where one triangle's normal often gives the wrong side. */
    check_closest(unwelded(ball_model(SIZED(12, 3), SIZED(20, 5), 0.7)), SIZED(600, 4), true);
    if (test_is_simulated())
        return;
    model far = turned(rod_model(200));
    model_move(&far, 1, FAR_AWAY);
    check_closest(far, 100, true);
    check_closest(rod_model(200), 100, true);
    check_closest(soup_model(1009, 1), 200, false);
    check_closest(soup_model(1, 1), 30, false);
}
