/* Known shapes, sampled as scanners sample them. Errors are in cells. */
#include "clouds.h"

#include <stdlib.h>

static void assert_shape(outcome made, surfsim_cloud_shape shape, int euler, distance_fn *distance,
                         double most_rms)
{
    assert_near(rms_error(&made, distance), 0, most_rms);
    assert_int_equal(made.info.shape, shape);
    assert_int_equal(euler_characteristic(made.mesh), euler);
}

static void closed_shapes_keep_their_genus(void **state)
{
    (void)state;
    for (int with_normals = 0; with_normals < 2; with_normals++) {
        assert_shape(reconstructed(sample_shape(to_sphere, 25000), with_normals, at_depth(6)),
                     SURFSIM_CLOUD_CLOSED, 2, to_sphere, 0.02);
        assert_shape(reconstructed(sample_shape(to_torus, 25000), with_normals, at_depth(6)),
                     SURFSIM_CLOUD_CLOSED, 0, to_torus, 0.02);
        /* Too thin for the coarser depths to see. */
        assert_shape(reconstructed(sample_shape(to_plate, 25000), with_normals, at_depth(7)),
                     SURFSIM_CLOUD_CLOSED, 2, to_plate, 0.05);
    }
    assert_string_equal(test_take_warnings(), "");
}

/* The slope of the plane that fits a wall, away from its edges. */
static double wall_degrees(const surfsim_mesh *mesh, double x, double y)
{
    double n = 0, u = 0, z = 0, uu = 0, uz = 0;
    for (uint32_t i = 0; i < mesh->point_count; i++) {
        const ss_vec3 p = mesh->points[i];
        const double out = p.x * x + p.y * y, along = p.x * y - p.y * x;
        if (out < 0.55 && fabs(along) < out - 0.1 && p.z > -0.85) {
            n++;
            u += out;
            z += p.z;
            uu += out * out;
            uz += out * p.z;
        }
    }
    return atan((n * uz - u * z) / (n * uu - u * u)) * 180 / SS_PI;
}

static void a_scanned_pit_has_its_walls_and_a_floor(void **state)
{
    (void)state;
    for (int with_normals = 0; with_normals < 2; with_normals++) {
        const outcome made = reconstructed(scan_pit(101, 101), with_normals, at_depth(0));
        assert_shape(made, SURFSIM_CLOUD_SCAN, 2, to_pit, 0.1);
        assert_int_equal(made.info.depth, 7);
        for (int wall = 0; wall < 4; wall++)
            assert_near(wall_degrees(made.mesh, cos(wall * SS_PI / 2), sin(wall * SS_PI / 2)),
                        54.74, 0.3);
        const ss_box box = bounds_of(made.mesh);
        const double depth = 0.6 * sqrt(2);
        assert_near(ss_norm2(ss_sub(box.low, (ss_vec3){-1, -1, -depth - 0.1})), 0, 1e-20);
        assert_near(hypot(box.high.x - 1, box.high.y - 1), 0, 1e-12);
        assert_near(area_facing(made.mesh, (ss_vec3){0, 0, -1}, 1e-3), 4, 1e-9);
        assert_near(mesh_volume(made.mesh), 4 * (depth + 0.1) - 1.44 * depth / 3, 0.003);
    }
}

static void walls_cut_a_slope_where_it_meets_them(void **state)
{
    (void)state;
    cloud *slope = scan_pit(60, 41);
    for (size_t i = 0; i < slope->count; i++) {
        slope->points[i].y *= 0.613;
        slope->points[i].z = 0.7 * slope->points[i].x - 0.4 * slope->points[i].y;
    }
    surfsim_reconstruction_params params = at_depth(6);
    static const double floors[] = {-1, -40};
    for (size_t f = 0; f < SS_COUNT(floors); f++) {
        params.floor_z = floors[f];
        const outcome made = reconstructed(slope, false, params);
        assert_near(bounds_of(made.mesh).low.z, floors[f], 1e-12);
        assert_near(bounds_of(made.mesh).high.z, 0.7 + 0.4 * 0.613, 0.1 * made.info.cell);
        assert_near(mesh_volume(made.mesh), -floors[f] * 4 * 0.613, 1e-3);
    }
}

/* A trench and a round hole, both 0.8 deep with vertical walls. */
static double to_plan(ss_vec3 p)
{
    return fmin(fabs(p.x + 0.3 * p.y + 0.5) / hypot(1, 0.3) - 0.08, hypot(p.x - 0.45, p.y) - 0.3);
}

static double to_trenches(ss_vec3 p)
{
    return fmax(p.z, fmin(-to_plan(p), p.z + 0.8));
}

static void trenches_get_the_walls_that_a_scan_cannot_see(void **state)
{
    (void)state;
    uint64_t seed = 5;
    for (int trial = 0; trial < 3; trial++) {
        const bool is_scattered = trial == 1, has_normals = trial == 2;
        cloud *scan = scan_pit(90, 90);
        for (size_t i = 0; i < scan->count; i++) {
            ss_vec3 *p = &scan->points[i];
            if (is_scattered)
                *p = (ss_vec3){2 * test_random(&seed) - 1, 2 * test_random(&seed) - 1, 0};
            p->z = to_plan(*p) < 0 ? -0.8 : 0;
            scan->normals[i] = (ss_vec3){0, 0, -1};
        }
        scan->points[1000].z += 0.5; /* a false reading */
        assert_shape(reconstructed(scan, has_normals, at_depth(0)), SURFSIM_CLOUD_SCAN, 2,
                     to_trenches, 0.35);
    }
    assert_contains(test_take_warnings(), "the normals point downwards");
}

/* A ball that stands on a plane, and overhangs it. */
static double to_knob(ss_vec3 p)
{
    return fmin(p.z + 0.2, sqrt(ss_norm2(p)) - 0.3);
}

static void a_scan_keeps_an_overhang_that_has_points(void **state)
{
    (void)state;
    for (int with_normals = 0; with_normals < 2; with_normals++)
        assert_shape(reconstructed(sample_shape(to_knob, 12000), with_normals, at_depth(6)),
                     SURFSIM_CLOUD_SCAN, 2, to_knob, 0.1);
}

static void scan_lines_and_repeated_points_set_no_finer_depth(void **state)
{
    (void)state;
    outcome made = reconstructed(scan_pit(700, 51), false, at_depth(0));
    assert_shape(made, SURFSIM_CLOUD_SCAN, 2, to_pit, 0.1);
    assert_int_equal(made.info.depth, 6);
    assert_shape(reconstructed(scan_pit(700, 31), false, at_depth(7)), SURFSIM_CLOUD_SCAN, 2,
                 to_pit, 0.5);

    cloud *repeated = sample_shape(to_sphere, 2000);
    for (; repeated->count < 40000; repeated->count++)
        repeated->points[repeated->count] = repeated->points[repeated->count % 2000];
    made = reconstructed(repeated, false, at_depth(0));
    assert_shape(made, SURFSIM_CLOUD_CLOSED, 2, to_sphere, 0.1);
    assert_int_equal(made.info.depth, 5);
}

static void noise_and_strays_grow_no_false_pieces(void **state)
{
    (void)state;
    cloud *noisy = sample_shape(to_sphere, 25000);
    uint64_t seed = 3;
    for (size_t i = 0; i < noisy->count; i++) {
        /* A quarter of a cell rms, and one point in 200 anywhere along its radius. */
        const double share = i % 200 ? 1 + (test_random(&seed) - 0.5) * sqrt(12) * 0.25 * 2.5 / 64
                                     : cbrt(test_random(&seed));
        noisy->points[i] = ss_scale(noisy->points[i], share);
    }
    for (int with_normals = 0; with_normals < 2; with_normals++)
        assert_shape(reconstructed(noisy, with_normals, at_depth(6)), SURFSIM_CLOUD_CLOSED, 2,
                     to_sphere, 0.1);
}

static void keep_if(cloud *given, bool (*is_kept)(ss_vec3 point, size_t index))
{
    size_t kept = 0;
    for (size_t i = 0; i < given->count; i++)
        if (is_kept(given->points[i], i)) {
            given->points[kept] = given->points[i];
            given->normals[kept++] = given->normals[i];
        }
    given->count = kept;
}

static bool is_thinned(ss_vec3 point, size_t index)
{
    return point.z > 0 || index % 30 == 0;
}

static bool is_outside_gap(ss_vec3 point, size_t index)
{
    (void)index;
    return point.x < 0.9;
}

static void sparse_parts_stay_smooth(void **state)
{
    (void)state;
    cloud *uneven = sample_shape(to_sphere, 40000);
    keep_if(uneven, is_thinned);
    assert_shape(reconstructed(uneven, true, at_depth(7)), SURFSIM_CLOUD_CLOSED, 2, to_sphere,
                 0.15);
    assert_shape(reconstructed(sample_shape(to_sphere, 1000), true, at_depth(7)),
                 SURFSIM_CLOUD_CLOSED, 2, to_sphere, 0.3);
}

static void a_gap_is_covered_and_shows_in_the_distances(void **state)
{
    (void)state;
    cloud *open = sample_shape(to_sphere, 5000);
    keep_if(open, is_outside_gap);
    const outcome made = reconstructed(open, true, at_depth(5));
    assert_shape(made, SURFSIM_CLOUD_CLOSED, 2, to_sphere, 0.2);
    const double *distances = surfsim_reconstruction_distances(made.result);
    double farthest = 0;
    for (uint32_t v = 0; v < made.mesh->point_count; v++) {
        double nearest = INFINITY;
        for (size_t i = 0; i < open->count; i++)
            nearest = SS_MIN(nearest, ss_norm2(ss_sub(open->points[i], made.mesh->points[v])));
        assert_near(distances[v], sqrt(nearest), 1e-6);
        farthest = fmax(farthest, distances[v]);
    }
    assert_near(farthest, sqrt(1 - 0.9 * 0.9), 0.05);
}

static void every_orientation_gives_the_solid(void **state)
{
    (void)state;
    surfsim_reconstruction_params params = at_depth(6);
    params.sensor[2] = 5;
    for (int way = SURFSIM_NORMALS_UP; way <= SURFSIM_NORMALS_TREE; way++) {
        params.orientation = way;
        assert_shape(reconstructed(scan_pit(64, 64), false, params), SURFSIM_CLOUD_SCAN, 2, to_pit,
                     0.1);
    }
    assert_string_equal(test_take_warnings(), "");
    /* A room, seen from within. */
    params.orientation = SURFSIM_NORMALS_SENSOR;
    params.sensor[2] = 0.3;
    assert_shape(reconstructed(sample_shape(to_sphere, 9000), false, params), SURFSIM_CLOUD_CLOSED,
                 2, to_sphere, 0.05);
    assert_contains(test_take_warnings(), "the normals point inwards");

    cloud *plate = sample_shape(to_plate, 9000);
    for (size_t i = 0; i < plate->count; i++) {
        plate->points[i] = ss_sub(plate->points[i], ss_scale(plate->normals[i], 0.02));
        plate->normals[i] = ss_scale(plate->normals[i], -1);
    }
    assert_int_equal(euler_characteristic(reconstructed(plate, true, at_depth(7)).mesh), 2);
    assert_contains(test_take_warnings(), "the normals point inwards");

    cloud *pit = scan_pit(64, 64);
    for (size_t i = 0; i < pit->count; i++)
        pit->normals[i] = ss_scale(pit->normals[i], -1e-200);
    assert_shape(reconstructed(pit, true, at_depth(6)), SURFSIM_CLOUD_SCAN, 2, to_pit, 0.1);
    assert_contains(test_take_warnings(), "the normals point downwards");
}

static void random_normals_still_give_a_sound_mesh(void **state)
{
    (void)state;
    cloud *mess = scan_pit(30, 30);
    for (uint64_t trial = 0; trial < 12; trial++) {
        uint64_t seed = trial;
        mess->count = 20 + 70 * trial;
        for (size_t i = 0; i < 3 * mess->count; i++) {
            ((double *)mess->points)[i] = pow(test_random(&seed), (double)(1 + trial % 3));
            ((double *)mess->normals)[i] = test_random(&seed) - 0.5;
        }
        surfsim_reconstruction_params params = at_depth(4 + (int)(trial / 2 % 3));
        params.shape = trial % 2 ? SURFSIM_CLOUD_SCAN : SURFSIM_CLOUD_CLOSED;
        const outcome made = reconstructed(mess, true, params);
        for (size_t t = 0; t < made.mesh->triangle_count; t++)
            assert_true(ss_norm2(mesh_area_normal(made.mesh, t)) > 0);
    }
    test_take_warnings();
}

static void facets_are_merged_on_request(void **state)
{
    (void)state;
    surfsim_mesh_params merge;
    surfsim_mesh_params_init(&merge, sizeof merge);
    surfsim_reconstruction_params params = at_depth(6);
    params.merge = &merge;
    params.floor_z = -3;
    const outcome made = reconstructed(scan_pit(64, 64), true, params);
    assert_in_range(made.mesh->triangle_count, 20, 400);
    assert_near(area_facing(made.mesh, (ss_vec3){0, 0, -1}, 1e-3), 4, 1e-9);
    assert_near(mesh_volume(made.mesh), 12 - 1.44 * 0.2 * sqrt(2), 0.01);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(closed_shapes_keep_their_genus, release_outcome),
        cmocka_unit_test_teardown(a_scanned_pit_has_its_walls_and_a_floor, release_outcome),
        cmocka_unit_test_teardown(walls_cut_a_slope_where_it_meets_them, release_outcome),
        cmocka_unit_test_teardown(trenches_get_the_walls_that_a_scan_cannot_see, release_outcome),
        cmocka_unit_test_teardown(a_scan_keeps_an_overhang_that_has_points, release_outcome),
        cmocka_unit_test_teardown(scan_lines_and_repeated_points_set_no_finer_depth,
                                  release_outcome),
        cmocka_unit_test_teardown(noise_and_strays_grow_no_false_pieces, release_outcome),
        cmocka_unit_test_teardown(sparse_parts_stay_smooth, release_outcome),
        cmocka_unit_test_teardown(a_gap_is_covered_and_shows_in_the_distances, release_outcome),
        cmocka_unit_test_teardown(every_orientation_gives_the_solid, release_outcome),
        cmocka_unit_test_teardown(random_normals_still_give_a_sound_mesh, release_outcome),
        cmocka_unit_test_teardown(facets_are_merged_on_request, release_outcome),
    };
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
