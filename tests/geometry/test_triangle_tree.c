/* The tree that decimation searches, against a look at every triangle. */
#include "geometry/triangle.h"
#include "geometry/triangle_tree.h"
#include "support/support.h"

enum {
    MOST_TRIANGLES = 2053
};

static ss_vec3 points[3 * MOST_TRIANGLES];
static uint32_t corners[3 * MOST_TRIANGLES];

static ss_vec3 random_point(ss_vec3 from, double edge, uint64_t *seed)
{
    const double x = test_random(seed), y = test_random(seed), z = test_random(seed);
    return ss_add(from, ss_scale((ss_vec3){x, y, z}, edge));
}

static bool note(void *user, uint32_t triangle)
{
    ((uint8_t *)user)[triangle]++;
    return true;
}

static bool meets(const ss_triangle *triangle, ss_box box)
{
    ss_box own = SS_EMPTY_BOX;
    for (int corner = 0; corner < 3; corner++)
        own = ss_box_with(own, triangle->corners[corner]);
    const ss_vec3 common = ss_sub(ss_lowest(own.high, box.high), ss_highest(own.low, box.low));
    return common.x >= 0 && common.y >= 0 && common.z >= 0;
}

/* The box touches a corner, which single precision would misplace so far from the origin. */
static void check_search(const ss_triangle_tree *tree, const surfsim_mesh *mesh, uint32_t corner,
                         bool skips, uint64_t *seed)
{
    const ss_tree_query query = {{points[corner], random_point(points[corner], 3, seed)},
                                 ss_unit(random_point((ss_vec3){-1, -1, -1}, 2, seed)),
                                 skips ? 0.01 : INFINITY};
    uint8_t visits[MOST_TRIANGLES] = {0};
    assert_true(ss_tree_search(tree, mesh, &query, note, visits));
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        const ss_triangle triangle = ss_triangle_of(mesh, t);
        const bool is_there = meets(&triangle, query.box);
        assert_true(visits[t] <= is_there);
        if (ss_dot(triangle.normal, query.direction) <= query.skip_cosine)
            assert_int_equal(visits[t], is_there);
    }
}

static void check_count(uint32_t count)
{
    uint64_t seed = count;
    const ss_vec3 far = {100000, -200000, 300000};
    for (uint32_t n = 0; n < 3 * count; n++) {
        points[n] = n % 3 ? random_point(points[n - 1], 1, &seed) : random_point(far, 10, &seed);
        corners[n] = n;
    }
    const surfsim_mesh mesh = {points, corners, 3 * count, count};
    ss_triangle_tree tree = {0};
    assert_ok(ss_tree_build(ctx, &mesh, 0, &tree));
    for (uint32_t round = 0; round < 100; round++) {
        const uint32_t corner = (uint32_t)(test_random(&seed) * 3 * count);
        check_search(&tree, &mesh, corner, round % 2, &seed);
        points[corner] = random_point(points[corner], 2, &seed);
        ss_tree_widen(&tree, corner / 3, points[corner], ss_triangle_of(&mesh, corner / 3).normal);
        check_search(&tree, &mesh, corner, round % 2, &seed);
    }
    ss_tree_release(&tree);
}

static void a_search_finds_what_is_asked_for_as_corners_move(void **state)
{
    (void)state;
    const uint32_t counts[] = {1, 5, 32, 33, 257, MOST_TRIANGLES};
    for (size_t n = 0; n < SS_COUNT(counts); n++)
        check_count(counts[n]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_search_finds_what_is_asked_for_as_corners_move)};
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
