/* The iso-surface kernels and the welding, before any facets are merged. */
#include "mesh_checks.h"
#include "solids.h"

#include "geometry/cube_cases.h"
#include "wafer/distance_builder.h"

typedef struct measures {
    double volume, area;
    size_t triangles;
} measures;

/* Sample i of a row lies at the centre of voxel i, or on the window's side if that is beyond. */
static ss_vec3 slow_position(const solid *shape, const int at[3])
{
    return (ss_vec3){fmin(fmax(at[0] + 0.5, 0), shape->nx), fmin(fmax(at[1] + 0.5, 0), shape->ny),
                     at[2] + 0.5};
}

static int slow_voxel(int i, int n, bool wrapped)
{
    return wrapped ? (i + n) % n : SS_MIN(SS_MAX(i, 0), n - 1);
}

/* Infinite in the padding. */
static double slow_sample(const solid *shape, const int at[3])
{
    if (at[0] < -1 || at[0] > shape->nx || at[1] < -1 || at[1] > shape->ny)
        return INFINITY;
    int sum = 0;
    for (int pick = 0; pick < 4; pick++) {
        const int i = slow_voxel(at[0], shape->nx, shape->periodic && pick & 1);
        const int j = slow_voxel(at[1], shape->ny, shape->periodic && pick & 2);
        sum += ss_voxel_of(shape->distance(shape, i + 0.5, j + 0.5, at[2] + 0.5));
    }
    return sum < 0 ? SS_MIN(sum / 4, -1) : SS_MAX(sum / 4, 1);
}

static void slow_cube(const solid *shape, uint8_t cases[][ISO_CASE_BYTES], int i, int j, int k,
                      measures *total)
{
    double samples[8];
    ss_vec3 positions[8];
    int inside = 0;
    for (int corner = 0; corner < 8; corner++) {
        const int at[3] = {i + (corner & 1), j + (corner >> 1 & 1), k + (corner >> 2)};
        samples[corner] = slow_sample(shape, at);
        positions[corner] = slow_position(shape, at);
        inside |= (samples[corner] < 0) << corner;
    }
    for (int t = 0; t < cases[inside][0]; t++) {
        ss_vec3 points[3];
        for (int corner = 0; corner < 3; corner++) {
            const int edge = cases[inside][1 + 3 * t + corner];
            const int low = edge >> 2, high = low | 1 << (edge & 3);
            const double share = round(65536 * samples[low] / (samples[low] - samples[high]));
            points[corner] =
                ss_lerp(positions[low], positions[high], fmin(fmax(share, 128), 65408) / 65536);
        }
        const ss_vec3 normal = ss_area_normal(points[0], points[1], points[2]);
        total->volume += ss_dot(points[0], normal) / 6;
        total->area += sqrt(ss_norm2(normal)) / 2;
        total->triangles += ss_norm2(normal) > 0;
    }
}

/* Marches through every cube of the space, one at a time. */
static measures slow_measures(const solid *shape)
{
    uint8_t cases[ISO_CASE_COUNT][ISO_CASE_BYTES];
    ss_cube_cases(cases);
    measures total = {0};
    for (int k = -(int)shape->thickness - 3; k < 2; k++)
        for (int j = -2; j <= shape->ny; j++)
            for (int i = -2; i <= shape->nx; i++)
                slow_cube(shape, cases, i, j, k, &total);
    return total;
}

/* Gives the kernels' triangles as a share of the slow version's. */
static double assert_matches_slow_version(const solid *shape)
{
    surfsim_mesh *mesh = extracted_mesh(shape);
    assert_sound(mesh);
    double area = 0;
    for (size_t t = 0; t < mesh->triangle_count; t++)
        area += sqrt(ss_norm2(mesh_area_normal(mesh, t))) / 2;
    const measures slow = slow_measures(shape);
    assert_near(mesh_volume(mesh), slow.volume, 1e-7);
    assert_near(area, slow.area, 1e-7);
    const double share = (double)mesh->triangle_count / (double)slow.triangles;
    surfsim_mesh_destroy(mesh);
    return share;
}

static void random_voxels_match_the_slow_version(void **state)
{
    (void)state;
    /* These put the window's far side at every place in a block. */
    const int widths[] = {6, 1, 2, 3, 4, 5, 7, 8, 9, 14, 17};
    for (size_t w = 0; w < (test_is_simulated() ? 1 : 2 * SS_COUNT(widths)); w++) {
        const solid shape = {random_voxels,
                             widths[w / 2],
                             widths[(w / 2 + 2) % SS_COUNT(widths)],
                             test_is_simulated() ? 2 : 13,
                             .seed = w,
                             .periodic = w % 2 == 0};
        assert_near(assert_matches_slow_version(&shape), 1, 0);
    }
}

static void coarse_blocks_join_fine_ones(void **state)
{
    (void)state;
    if (test_is_simulated())
        skip();
    double shares = 0;
    for (int seed = 0; seed < 8; seed++) {
        const solid shape = {
            random_boxes,           30 + seed,           40 - seed, 26.5 + seed * 0.25,
            .seed = (uint64_t)seed, .periodic = seed % 2};
        shares += assert_matches_slow_version(&shape);
    }
    assert_true(shares / 8 < 0.9);
}

/* Cubes meet only in their faces, so this covers any field. */
static void no_case_touches_itself_wherever_its_vertices_lie(void **state)
{
    (void)state;
    uint8_t cases[ISO_CASE_COUNT][ISO_CASE_BYTES];
    ss_cube_cases(cases);
    uint64_t seed = 1;
    for (int inside = 0; inside < ISO_CASE_COUNT; inside++) {
        ss_vec3 points[ISO_CUBE_EDGE(8, 0)];
        uint32_t corners[ISO_CASE_BYTES];
        const surfsim_mesh cube = {points, corners, SS_COUNT(points), cases[inside][0]};
        assert_in_range(cube.triangle_count, inside % 255 != 0, (ISO_CASE_BYTES - 1) / 3);
        for (int trial = 0; trial < (test_is_simulated() ? 1 : 600); trial++) {
            for (uint32_t at = 0; at < 3 * cube.triangle_count; at++) {
                const int edge = cases[inside][1 + at], low = edge >> 2;
                double place[3] = {low & 1, low >> 1 & 1, low >> 2};
                place[edge & 3] = fmin(fmax(2 * test_random(&seed) - 0.5, 0x1p-9), 1 - 0x1p-9);
                points[edge] = (ss_vec3){place[0], place[1], place[2]};
                corners[at] = (uint32_t)edge;
            }
            if (touches_itself(&cube))
                fail_msg("case %d touches itself", inside);
        }
    }
}

static void flat_faces_cost_two_triangles_a_block(void **state)
{
    (void)state;
    if (test_is_simulated())
        skip();
    surfsim_mesh *small = extracted_mesh(&(solid){blank_wafer, 64, 64, .thickness = 10});
    surfsim_mesh *wide = extracted_mesh(&(solid){blank_wafer, 96, 32, .thickness = 10});
    assert_sound(small);
    assert_near(mesh_volume(small), 64 * 64 * 10, 1e-9);
    /* The two have the same edges and sides, and differ by 16 blocks on each face. */
    assert_int_equal(small->triangle_count - wide->triangle_count, 2 * 16 * 2);
    surfsim_mesh_destroy(small);
    surfsim_mesh_destroy(wide);
}

static void the_checks_catch_faults(void **state)
{
    (void)state;
    ss_vec3 points[] = {{0, 0, 0}, {4, 0, 0}, {0, 4, 0}, {0, 0, 4},
                        {5, 1, 1}, {9, 1, 1}, {5, 5, 1}, {5, 1, 5}};
    uint32_t corners[] = {0, 2, 1, 0, 1, 3, 1, 2, 3, 0, 3, 2, 4, 6, 5, 4, 5, 7, 5, 6, 7, 4, 7, 6};
    const surfsim_mesh pair = {points, corners, 8, 8};
    assert_sound(&pair);
    points[4].x = 2; /* in the first tetrahedron's face */
    assert_true(touches_itself(&pair));
    assert_false(is_closed_manifold(&(surfsim_mesh){points, corners, 8, 7}));
    corners[0] = 2, corners[1] = 0;
    assert_false(is_closed_manifold(&pair));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_checks_catch_faults),
        cmocka_unit_test(no_case_touches_itself_wherever_its_vertices_lie),
        cmocka_unit_test(random_voxels_match_the_slow_version),
        cmocka_unit_test(coarse_blocks_join_fine_ones),
        cmocka_unit_test(flat_faces_cost_two_triangles_a_block),
    };
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
