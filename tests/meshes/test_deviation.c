/* The distance between surfaces, against known answers and brute force. */
#include "geometry/mesh_checks.h"

#include "geometry/triangle.h"

#include <stdlib.h>

enum {
    MOST_TRIANGLES = 2048
};

/* Each triangle has vertices of its own. */
typedef struct soup {
    ss_vec3 points[3 * MOST_TRIANGLES];
    uint32_t corners[3 * MOST_TRIANGLES];
    surfsim_mesh mesh;
} soup;

static soup first, second;
static surfsim_deviation_params params;
static surfsim_deviation *deviation;
static surfsim_deviation_info info;
static const double *distances;
static const surfsim_mesh *map;

static int reset(void **state)
{
    (void)state;
    first.mesh = (surfsim_mesh){first.points, first.corners, 0, 0};
    second.mesh = (surfsim_mesh){second.points, second.corners, 0, 0};
    surfsim_deviation_params_init(&params, sizeof params);
    params.samples = 70001;
    surfsim_deviation_destroy(deviation);
    deviation = NULL;
    return 0;
}

static surfsim_status measure(const soup *from, const soup *to)
{
    surfsim_deviation_destroy(deviation);
    const surfsim_status status =
        surfsim_deviation_create(ctx, &params, &from->mesh, &to->mesh, &deviation);
    info = (surfsim_deviation_info){.size = sizeof info};
    surfsim_deviation_describe(deviation, &info);
    map = surfsim_deviation_mesh(deviation);
    distances = surfsim_deviation_distances(deviation);
    assert_string_equal(test_take_warnings(), "");
    return status;
}

static void add_point(soup *to, ss_vec3 point)
{
    assert_true(to->mesh.point_count < 3 * MOST_TRIANGLES);
    to->corners[to->mesh.point_count] = to->mesh.point_count;
    to->points[to->mesh.point_count++] = point;
}

static void add_triangle(soup *to, ss_vec3 a, ss_vec3 b, ss_vec3 c)
{
    add_point(to, a);
    add_point(to, b);
    add_point(to, c);
    to->mesh.triangle_count++;
}

/* A parallelogram of n by n cells, facing along u x v. */
static void add_sheet(soup *to, ss_vec3 origin, ss_vec3 u, ss_vec3 v, int n)
{
    for (int cell = 0; cell < n * n; cell++) {
        ss_vec3 at[4];
        for (int c = 0; c < 4; c++) {
            const int i = cell % n + c % 2, j = cell / n + c / 2;
            at[c] = ss_add(origin, ss_add(ss_scale(u, (double)i / n), ss_scale(v, (double)j / n)));
        }
        add_triangle(to, at[0], at[1], at[3]);
        add_triangle(to, at[0], at[3], at[2]);
    }
}

/* Turned away from the axes, so that rounding plays its part. */
static void add_cube(soup *to, ss_vec3 centre, double side, int n)
{
    static const ss_vec3 axes[] = {{2, 3, 6}, {3, -6, 2}, {6, 2, -3}};
    for (int face = 0; face < 6; face++) {
        const ss_vec3 u = ss_scale(axes[(face + 1) % 3], side / 7);
        const ss_vec3 v = ss_scale(axes[(face + 2) % 3], face < 3 ? side / 7 : -side / 7);
        const ss_vec3 out = ss_scale(ss_cross(u, v), 1 / side);
        add_sheet(to, ss_scale(ss_sub(out, ss_add(u, v)), 0.5), u, v, n);
    }
    /* Moved last, so that the faces still meet when a far centre rounds their corners. */
    for (size_t p = 0; p < to->mesh.point_count; p++)
        to->points[p] = ss_add(to->points[p], centre);
}

static ss_vec3 random_point(uint64_t *seed, double size)
{
    const double x = test_random(seed), y = test_random(seed), z = test_random(seed);
    return ss_scale((ss_vec3){x - 0.5, y - 0.5, z - 0.5}, size);
}

static void add_random(soup *to, int count, double size, uint64_t *seed)
{
    for (int t = 0; t < count; t++) {
        const ss_vec3 a = random_point(seed, 1), b = ss_add(a, random_point(seed, size));
        add_triangle(to, a, b, ss_add(a, random_point(seed, size)));
    }
}

static double plain_distance(ss_vec3 point, const surfsim_mesh *to)
{
    double least2 = INFINITY;
    for (size_t t = 0; t < to->triangle_count; t++) {
        const ss_triangle triangle = ss_triangle_of(to, t);
        least2 = fmin(least2, ss_triangle_distance2(&triangle, point));
    }
    for (size_t p = 0; p < to->point_count && to->triangle_count == 0; p++)
        least2 = fmin(least2, ss_norm2(ss_sub(point, to->points[p])));
    return sqrt(least2);
}

/* From the middles of the n² equal parts of each triangle. */
static surfsim_deviation_info plain_deviation(const surfsim_mesh *from, const surfsim_mesh *to,
                                              int n)
{
    surfsim_deviation_info plain = {0};
    for (size_t t = 0; t < from->triangle_count; t++) {
        const ss_vec3 a = mesh_corner(from, t, 0);
        const ss_vec3 u = ss_sub(mesh_corner(from, t, 1), a),
                      v = ss_sub(mesh_corner(from, t, 2), a);
        const double area = sqrt(ss_norm2(ss_cross(u, v))) / 2 / n / n;
        for (int part = 0; part < n * n; part++) {
            const int i = part % n, j = part / n;
            const double along_u = i + j < n ? i + 1.0 / 3 : n - i - 1.0 / 3;
            const double along_v = i + j < n ? j + 1.0 / 3 : n - j - 1.0 / 3;
            const ss_vec3 offset = ss_add(ss_scale(u, along_u / n), ss_scale(v, along_v / n));
            const double distance = plain_distance(ss_add(a, offset), to);
            plain.area += area;
            plain.mean += area * distance;
            plain.rms += area * distance * distance;
            plain.max = fmax(plain.max, distance);
        }
    }
    plain.mean /= plain.area;
    plain.rms = sqrt(plain.rms / plain.area);
    return plain;
}

static ss_vec3 farthest_point(void)
{
    return (ss_vec3){info.max_at[0], info.max_at[1], info.max_at[2]};
}

static void a_cube_in_a_cube_anywhere(void **state)
{
    const double t = 0.1;
    const ss_vec3 centres[] = {{500000.3, 4200000.7, 3000}, {0, 0, 0}};
    for (size_t c = 0; c < 2; c++) {
        reset(state);
        add_cube(&first, centres[c], 1, 1);
        add_cube(&second, centres[c], 1 + 2 * t, 1);
        assert_ok(measure(&first, &second));
        assert_near(info.mean, t, 1e-6);
        assert_near(info.rms, t, 1e-6);
        assert_near(info.signed_mean, -t, 1e-6);
        assert_near(info.max, t, 1e-6);
        assert_near(info.area, 6, 1e-6);
        assert_int_equal(info.samples, params.samples);

        assert_ok(measure(&second, &first));
        assert_near(info.max, t * sqrt(3), 1e-6);
        assert_near(info.signed_mean, info.mean, 0);
        for (size_t v = 0; v < second.mesh.point_count; v++)
            assert_near(distances[v], t * sqrt(3), 1e-6);
        /* The square of the distance is t², plus that of the overhang along each of two axes. */
        assert_near(info.rms, sqrt(t * t + 4 * t * t * t / 3 / (1 + 2 * t)), 2e-5);
    }
}

static void random_triangles_agree_with_brute_force(void **state)
{
    uint64_t seed = 5;
    for (int trial = 0; trial < 6; trial++) {
        reset(state);
        add_random(&first, 1 + 2 * trial, 1, &seed);
        add_random(&second, 1 + 16 * trial, 0.6, &seed);
        second.mesh.triangle_count = trial % 3 == 1 ? 0 : second.mesh.triangle_count;
        assert_ok(measure(&first, &second));
        for (size_t v = 0; v < first.mesh.point_count; v++)
            assert_near(fabs(distances[v]), plain_distance(first.points[v], &second.mesh), 1e-6);
        const surfsim_deviation_info plain = plain_deviation(&first.mesh, &second.mesh, 40);
        assert_near(info.area, plain.area, 1e-9);
        assert_near(info.mean / plain.mean, 1, 1e-3);
        assert_near(info.rms / plain.rms, 1, 1e-3);

        /* With one sample, the search alone must find the farthest point. */
        params.samples = 1;
        assert_ok(measure(&first, &second));
        assert_true(plain.max <= info.max_bound);
        assert_near(info.max_bound / info.max, 1 + params.tolerance, 1e-9);
        assert_near(plain_distance(farthest_point(), &second.mesh), info.max, 1e-6);
        assert_near(plain_distance(farthest_point(), &first.mesh), 0, 1e-6);
    }
}

static void the_farthest_point_may_be_far_from_any_vertex(void **state)
{
    (void)state;
    /* A lid on a V-groove: its edges touch, and a whole line is 3/5 of the half width away. */
    add_sheet(&first, (ss_vec3){-1, 0, 0}, (ss_vec3){2.3, 0, 0}, (ss_vec3){0, 3, 0}, 1);
    add_sheet(&second, (ss_vec3){-1, 0, 0}, (ss_vec3){1, 0, -0.75}, (ss_vec3){0, 3, 0}, 2);
    add_sheet(&second, (ss_vec3){0, 0, -0.75}, (ss_vec3){1, 0, 0.75}, (ss_vec3){0, 3, 0}, 1);
    add_sheet(&second, (ss_vec3){1, 0, 0}, (ss_vec3){0.3, 0, 0}, (ss_vec3){0, 3, 0}, 1);
    /* No triangle has this vertex, so it is not on the surface. */
    add_point(&first, (ss_vec3){0, 1, 9});
    params.samples = 1;
    assert_ok(measure(&first, &second));
    assert_true(info.max <= 0.6 + 1e-6 && info.max_bound >= 0.6);
    assert_near(distances[0], 0, 0);
    assert_near(distances[6], sqrt(82), 1e-5);
}

/* The search must cover the whole face to come upon it. */
static void one_missing_triangle_is_found(void **state)
{
    const int n = 12;
    uint64_t seed = 7;
    for (int trial = 0; trial < 12; trial++) {
        reset(state);
        add_cube(&first, (ss_vec3){0}, 1, 1 + trial % 3 * 4);
        add_cube(&second, (ss_vec3){0}, 1, n + 1);
        const size_t cell = (size_t)(1 + (int)(test_random(&seed) * (n - 1))) * (n + 1) + 1 +
                            (size_t)(test_random(&seed) * (n - 1));
        uint32_t *missing = second.corners + 3 * (2 * cell + trial % 2);
        missing[0] = missing[1] = missing[2];
        params.samples = 1;
        assert_ok(measure(&first, &second));
        const double inradius = (1 - sqrt(0.5)) / (n + 1);
        assert_true(info.max <= inradius + 1e-6 && info.max_bound >= inradius - 1e-6);
    }
}

static void one_shape_cut_two_ways_has_no_distance(void **state)
{
    (void)state;
    add_cube(&first, (ss_vec3){100, 0, 0}, 200, 3);
    add_cube(&second, (ss_vec3){100, 0, 0}, 200, 13);
    const soup *const pairs[][2] = {{&first, &first}, {&first, &second}, {&second, &first}};
    for (size_t p = 0; p < SS_COUNT(pairs); p++) {
        assert_ok(measure(pairs[p][0], pairs[p][1]));
        assert_near(info.rms, 0, 0);
        assert_near(info.max, 0, 0);
        const double extent = 200 * (2 + 3 + 6) / 7.0;
        assert_near(info.max_bound, 0, 2e-6 * extent);
    }
}

static void points_are_measured_one_by_one(void **state)
{
    uint64_t seed = 6;
    const size_t counts[] = {1, 63, 65, 1009};
    for (size_t c = 0; c < SS_COUNT(counts); c++) {
        reset(state);
        add_cube(&second, (ss_vec3){0}, 1, 1);
        double sum = 0, max = 0;
        for (size_t p = 0; p < counts[c]; p++)
            add_point(&first, random_point(&seed, 1.5));
        assert_ok(measure(&first, &second));
        for (size_t p = 0; p < counts[c]; p++) {
            bool is_inside = true;
            for (size_t t = 0; t < 12; t++)
                is_inside &= ss_dot(mesh_area_normal(&second.mesh, t), first.points[p]) < 0.5;
            const double distance = plain_distance(first.points[p], &second.mesh);
            assert_near(distances[p], is_inside ? -distance : distance, 1e-6);
            sum += distance;
            max = fmax(max, distance);
        }
        assert_near(info.mean, sum / (double)counts[c], 1e-6);
        assert_near(info.max_bound, max, 1e-6);
        assert_int_equal(info.samples, counts[c]);
    }
}

static void the_map_is_finer_and_still_closed(void **state)
{
    (void)state;
    static const ss_vec3 points[] = {{0, 0, 0}, {9, 0, 0}, {0, 2, 0}, {0, 0, 0.5}};
    static const uint32_t corners[] = {0, 2, 1, 0, 1, 3, 1, 2, 3, 0, 3, 2};
    memcpy(first.points, points, sizeof points);
    memcpy(first.corners, corners, sizeof corners);
    first.mesh.point_count = first.mesh.triangle_count = 4;
    add_sheet(&second, (ss_vec3){-1, -1, 0.25}, (ss_vec3){20, 0, 0}, (ss_vec3){0, 20, 0}, 1);
    params.map_triangles = 3000;
    assert_ok(measure(&first, &second));
    assert_in_range(map->triangle_count, params.map_triangles / 2, params.map_triangles + 4);
    assert_memory_equal(map->points, points, sizeof points);
    assert_true(is_closed_manifold(map));
    assert_near(mesh_volume(map), 1.5, 1e-12);
    for (size_t v = 0; v < map->point_count; v++)
        assert_near(distances[v], map->points[v].z - 0.25, 1e-5);
}

static void degenerate_meshes_work_or_are_refused(void **state)
{
    const ss_vec3 origin = {0}, x = {1, 0, 0}, y = {0, 1, 0};
    assert_fails(measure(&first, &second), SURFSIM_ERR_ARGUMENT, "measure from has no vertices");
    add_triangle(&first, origin, x, ss_scale(x, 0.5));
    assert_fails(measure(&first, &second), SURFSIM_ERR_ARGUMENT, "measure to has no vertices");
    add_triangle(&second, origin, origin, origin);
    assert_fails(measure(&first, &second), SURFSIM_ERR_ARGUMENT, "an area of 0");

    add_triangle(&first, origin, x, y);
    assert_ok(measure(&first, &second));
    assert_near(info.max, 1, 1e-6);
    add_triangle(&second, origin, ss_scale(y, 0.5), y);
    assert_ok(measure(&first, &second));
    assert_near(info.mean, 1.0 / 3, 1e-4);

    add_point(&first, (ss_vec3){0, 0, -3.4e38});
    assert_fails(measure(&first, &second), SURFSIM_ERR_ARGUMENT, "missing data");
    reset(state);
    add_point(&first, (ss_vec3){500000, 4200000, 0});
    add_cube(&second, origin, 1, 6);
    assert_fails(measure(&first, &second), SURFSIM_ERR_ARGUMENT, "the same origin and unit");
    params.tolerance = NAN;
    assert_fails(measure(&second, &second), SURFSIM_ERR_ARGUMENT, "tolerance");
    params.samples = 0;
    assert_fails(measure(&second, &second), SURFSIM_ERR_ARGUMENT, "samples");
}

static void every_stage_can_be_cancelled(void **state)
{
    (void)state;
    add_cube(&first, (ss_vec3){0}, 1, 1);
    params.samples = 1;
    int calls = 1;
    for (test_cancel_after(calls); measure(&first, &first) == SURFSIM_CANCELLED;
         test_cancel_after(++calls))
        assert_null(deviation);
    test_cancel_after(0);
    assert_non_null(deviation);
    assert_true(calls > 3);
}

/* All that Oclgrind runs: it takes a second to build even a small tree. */
static void a_few_items_pass_through_every_kernel(void **state)
{
    (void)state;
    const ss_vec3 x = {1, 0, 0}, y = {0, 1, 0};
    add_triangle(&first, (ss_vec3){0, 0, -0.01}, (ss_vec3){1, 0.5, -0.01}, (ss_vec3){0, 1, -0.01});
    add_sheet(&second, (ss_vec3){0}, x, y, 2);
    params.samples = 65;
    params.tolerance = 0.05;
    assert_ok(measure(&first, &second));
    assert_near(info.signed_mean, -0.01, 1e-6);
    assert_near(info.max, 0.01, 1e-6);
    second.mesh.triangle_count = 0;
    assert_ok(measure(&first, &second));
    assert_true(info.max < hypot(sqrt(0.125), 0.01) + 1e-6 && info.max_bound > sqrt(0.125));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_cube_in_a_cube_anywhere, reset, reset),
        cmocka_unit_test_setup_teardown(random_triangles_agree_with_brute_force, reset, reset),
        cmocka_unit_test_setup_teardown(the_farthest_point_may_be_far_from_any_vertex, reset,
                                        reset),
        cmocka_unit_test_setup_teardown(one_missing_triangle_is_found, reset, reset),
        cmocka_unit_test_setup_teardown(one_shape_cut_two_ways_has_no_distance, reset, reset),
        cmocka_unit_test_setup_teardown(points_are_measured_one_by_one, reset, reset),
        cmocka_unit_test_setup_teardown(the_map_is_finer_and_still_closed, reset, reset),
        cmocka_unit_test_setup_teardown(degenerate_meshes_work_or_are_refused, reset, reset),
        cmocka_unit_test_setup_teardown(every_stage_can_be_cancelled, reset, reset),
    };
    const struct CMUnitTest small[] = {
        cmocka_unit_test_setup_teardown(a_few_items_pass_through_every_kernel, reset, reset),
    };
    test_setup(NULL);
    const bool is_simulated = test_is_simulated();
    test_teardown(NULL);
    if (is_simulated)
        return cmocka_run_group_tests(small, test_setup, test_teardown);
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
