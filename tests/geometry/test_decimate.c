/* Merging facets, through ss_surface_mesh. */
#include "mesh_checks.h"
#include "solids.h"

#include <stdlib.h>

static const solid pit = {pyramid_pit, 72, 64, .thickness = 45, .size = 50, .roughness = 0.03};
static const solid hollow_ball = {shell, 24, 24, .thickness = 24, .size = 10};

static surfsim_mesh_params params_with(double tolerance_cells, size_t max_triangles)
{
    surfsim_mesh_params params;
    surfsim_mesh_params_init(&params, sizeof params);
    params.tolerance_cells = tolerance_cells;
    params.max_triangles = max_triangles;
    return params;
}

/* What must hold of every mesh that the budget has not forced. */
static surfsim_mesh *checked_mesh(const solid *shape, const surfsim_mesh_params *params)
{
    surfsim_mesh_params used;
    assert_ok(ss_mesh_params_read(ctx, params, &used));
    surfsim_mesh *extracted = extracted_mesh(shape), *mesh;
    assert_ok(merged_mesh(shape, params, &mesh));
    assert_string_equal(test_take_warnings(), "");
    assert_sound(mesh);
    assert_int_equal(euler_characteristic(mesh), euler_characteristic(extracted));
    assert_near(vertex_distance(extracted, mesh), 0, used.tolerance_cells + 1e-8);
    surfsim_mesh_destroy(extracted);
    return mesh;
}

static void a_blank_wafer_is_a_box_on_the_window(void **state)
{
    (void)state;
    const solid shape = {blank_wafer, 37, 22, .thickness = 19.25};
    const ss_grid grid = {.x0_um = -10.1, .y0_um = 7.3, .cell_um = 0.3, .nx = 37, .ny = 22};
    ss_distance field = field_of(&shape);
    surfsim_mesh *mesh;
    assert_ok(ss_surface_mesh(ctx, &grid, (const ss_distance *[]){&field}, 1, NULL, &mesh));
    size_t vertex_count, triangle_count;
    const double *vertices = surfsim_mesh_vertices(mesh, &vertex_count);
    assert_non_null(surfsim_mesh_triangles(mesh, &triangle_count));
    assert_int_equal(vertex_count, 8);
    assert_int_equal(triangle_count, 12);
    for (const double *v = vertices; v < vertices + 3 * vertex_count; v += 3) {
        assert_true(v[0] == -10.1 || v[0] == -10.1 + 37 * 0.3);
        assert_true(v[1] == 7.3 || v[1] == 7.3 + 22 * 0.3);
        assert_true(v[2] == 0 || v[2] == -19.25 * 0.3);
    }
    assert_near(mesh_volume(mesh), 37 * 22 * 19.25 * 0.027, 1e-9);
    surfsim_mesh_destroy(mesh);
    ss_distance_release(ctx, &field);
}

static void a_pit_is_a_few_facets_at_the_angle_of_111(void **state)
{
    (void)state;
    surfsim_mesh *mesh = checked_mesh(&pit, NULL);
    assert_in_range(mesh->triangle_count, 20, 200);
    const double wall_area = pit.size * pit.size * sqrt(3) / 4;
    const ss_vec3 walls[] = {{sqrt(2), 0, 1}, {-sqrt(2), 0, 1}, {0, sqrt(2), 1}, {0, -sqrt(2), 1}};
    for (size_t w = 0; w < SS_COUNT(walls); w++)
        assert_near(area_facing(mesh, walls[w], 0.25) / wall_area, 0.95, 0.1);
    /* The top face stays exactly level, but for a rim two cells wide. */
    const double opening = pit.size + 2;
    assert_near(area_facing(mesh, (ss_vec3){0, 0, 1}, 0), pit.nx * pit.ny - opening * opening,
                4 * opening);
    surfsim_mesh_destroy(mesh);
}

static void facets_lie_on_the_faces_not_on_their_rounded_edges(void **state)
{
    (void)state;
    const solid shape = {membrane, 64, 64, .thickness = 14.3, .size = 56, .roughness = 0.03};
    surfsim_mesh *mesh = checked_mesh(&shape, NULL);
    double floor_area = 0, floor_volume = 0;
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        const ss_vec3 normal = mesh_area_normal(mesh, t), middle = mesh_middle(mesh, t);
        if (ss_unit(normal).z > 0.999 && middle.z < -1) {
            floor_area += normal.z / 2;
            floor_volume += normal.z / 2 * (middle.z + shape.thickness);
        }
    }
    assert_true(floor_area > 1000);
    assert_near(floor_volume / floor_area, 1, shape.roughness);
    surfsim_mesh_destroy(mesh);
}

static void assert_survives(const solid *shape, int characteristic, uint32_t most_triangles)
{
    surfsim_mesh *extracted = extracted_mesh(shape), *mesh = checked_mesh(shape, NULL);
    assert_int_equal(euler_characteristic(mesh), characteristic);
    assert_in_range(mesh->triangle_count, 20, most_triangles);
    assert_true(least_facing(mesh, extracted) > 0);
    surfsim_mesh_destroy(extracted);
    surfsim_mesh_destroy(mesh);
}

static void thin_parts_and_knife_edges_survive_unflipped(void **state)
{
    (void)state;
    for (int seed = 0; seed < 5; seed++) {
        solid shape = {membrane, 48, 48, 12, .size = 36 + 0.13 * seed, 0.03, (uint64_t)seed};
        assert_survives(&shape, 2, 200);
        shape.distance = pyramid_pit;
        shape.thickness = 12.4;
        assert_survives(&shape, 0, 200);
        shape.distance = cantilever;
        shape.thickness = 20;
        assert_survives(&shape, 2, 200);
        assert_survives(&(solid){shell, 24, 24, 24, .size = 10 - 0.07 * seed}, 4, 1000);
    }
}

static void between_vertices_the_error_is_under_twice_the_tolerance(void **state)
{
    (void)state;
    const solid shape = {cantilever, 32, 32, .thickness = 12, .size = 24, .roughness = 0.03};
    const double tolerances[] = {0, 0.05, 0.25, 1};
    surfsim_mesh *extracted = extracted_mesh(&shape);
    uint32_t triangles = extracted->triangle_count;
    for (size_t t = 0; t < SS_COUNT(tolerances); t++) {
        const surfsim_mesh_params params = params_with(tolerances[t], SIZE_MAX);
        surfsim_mesh *mesh = checked_mesh(&shape, &params);
        assert_near(middle_distance(extracted, mesh), 0, 2 * tolerances[t] + 1e-8);
        assert_near(middle_distance(mesh, extracted), 0, 2 * tolerances[t] + 1e-8);
        assert_true(mesh->triangle_count < triangles);
        triangles = mesh->triangle_count;
        surfsim_mesh_destroy(mesh);
    }
    surfsim_mesh_destroy(extracted);
}

static void any_field_stays_sound_at_any_tolerance(void **state)
{
    (void)state;
    for (int seed = 0; seed < 24; seed++) {
        const int width = seed % 2 ? 8 : 24;
        const solid shape = {seed % 2 ? random_voxels : random_boxes,
                             width,
                             width + 1,
                             width,
                             .seed = (uint64_t)seed,
                             .periodic = seed % 3 == 0};
        const surfsim_mesh_params params = params_with(0.1 * (1 << seed / 4), SIZE_MAX);
        surfsim_mesh_destroy(checked_mesh(&shape, &params));
    }
}

static void caps_stay_on_the_sides_whatever_the_tolerance(void **state)
{
    (void)state;
    const solid groove = {pyramid_pit, 60, 12, .thickness = 40, .size = 40, .roughness = 0.03};
    const surfsim_mesh_params params = params_with(3, SIZE_MAX);
    surfsim_mesh *extracted = extracted_mesh(&groove), *mesh = checked_mesh(&groove, &params);
    /* A fin across the notch would be near every vertex, yet far from the surface. */
    assert_near(middle_distance(mesh, extracted), 0, params.tolerance_cells);
    surfsim_mesh_destroy(extracted);
    assert_near(area_facing(mesh, (ss_vec3){-1, 0, 0}, 0), 12 * 40, 1e-9);
    assert_near(area_facing(mesh, (ss_vec3){1, 0, 0}, 0), 12 * 40, 1e-9);
    /* The pit cuts a notch in each long side, and what is left must not tilt towards it. */
    for (int side = -1; side <= 1; side += 2) {
        const double cap = area_facing(mesh, (ss_vec3){0, side, 0}, 0);
        assert_true(cap > 60 * 40 / 2.0 && cap < 60 * 40);
        assert_near(area_facing(mesh, (ss_vec3){0, side, 0}, 25), cap, 0);
    }
    surfsim_mesh_destroy(mesh);
}

static void the_budget_overrides_the_tolerance_with_a_warning(void **state)
{
    (void)state;
    surfsim_mesh *extracted = extracted_mesh(&hollow_ball);
    const size_t budgets[] = {301, 100, 50};
    for (size_t b = 0; b < SS_COUNT(budgets); b++) {
        const surfsim_mesh_params params = params_with(0.1, budgets[b]);
        surfsim_mesh *mesh;
        assert_ok(merged_mesh(&hollow_ball, &params, &mesh));
        assert_in_range(mesh->triangle_count, budgets[b] - 1, budgets[b]);
        /* The error exceeds the wall's thickness, so its faces would cross if they could. */
        assert_sound(mesh);
        assert_true(mesh_volume(mesh) > 0);
        const char *warning = test_take_warnings();
        assert_contains(warning, "by up to ");
        const double reported = strtod(strstr(warning, "by up to ") + strlen("by up to "), NULL);
        assert_near(vertex_distance(extracted, mesh) / reported, 0.75, 0.255);
        surfsim_mesh_destroy(mesh);
    }
    surfsim_mesh_destroy(extracted);
}

static double speck(const void *user, double x, double y, double z)
{
    const solid *shape = user;
    return sqrt(ss_norm2((ss_vec3){x - 12.5, y - 12.5, z + shape->size})) - 0.4;
}

static double ball(const void *user, double x, double y, double z)
{
    (void)user;
    return sqrt(ss_norm2((ss_vec3){x - 12, y - 12, z + 12})) - 10;
}

static double bubble(const void *user, double x, double y, double z)
{
    return fmax(blank_wafer(user, x, y, z), -ball(user, x, y, z));
}

/* 1 inside the mesh and 0 outside, from the solid angles of its triangles. */
static double winding_number(const surfsim_mesh *mesh, ss_vec3 point)
{
    double angle = 0;
    for (size_t t = 0; t < mesh->triangle_count; t++) {
        const ss_vec3 a = ss_unit(ss_sub(mesh_corner(mesh, t, 0), point));
        const ss_vec3 b = ss_unit(ss_sub(mesh_corner(mesh, t, 1), point));
        const ss_vec3 c = ss_unit(ss_sub(mesh_corner(mesh, t, 2), point));
        angle += atan2(ss_dot(a, ss_cross(b, c)), 1 + ss_dot(a, b) + ss_dot(b, c) + ss_dot(c, a));
    }
    return angle / (2 * SS_PI);
}

static void one_body_never_swallows_another(void **state)
{
    (void)state;
    const solid wafer = {bubble, 24, 24, .thickness = 24};
    const solid piece = {speck, 24, 24, .thickness = 24, .size = 3.5};
    const ss_grid grid = grid_of(&wafer);
    ss_distance fields[] = {field_of(&wafer), field_of(&piece)};
    const surfsim_mesh_params params = params_with(8, SIZE_MAX);
    surfsim_mesh *mesh;
    assert_ok(ss_surface_mesh(ctx, &grid, (const ss_distance *[]){&fields[0], &fields[1]}, 2,
                              &params, &mesh));
    assert_sound(mesh);
    assert_int_equal(euler_characteristic(mesh), 6);
    /* The speck comes last, and the rest of the mesh must still leave it in the bubble. */
    assert_in_range(mesh->triangle_count, 20, 60);
    surfsim_mesh rest = *mesh;
    while (ss_norm2(ss_sub(mesh_corner(&rest, rest.triangle_count - 1, 0),
                           (ss_vec3){12.5, 12.5, -3.5})) < 0.25)
        rest.triangle_count--;
    assert_true(rest.triangle_count < mesh->triangle_count);
    assert_near(winding_number(&rest, mesh->points[mesh->point_count - 1]), 0, 1e-6);
    surfsim_mesh_destroy(mesh);
    ss_distance_release(ctx, &fields[0]);
    ss_distance_release(ctx, &fields[1]);
}

static void nothing_gives_an_empty_mesh(void **state)
{
    (void)state;
    /* One has no bricks, and the other has some but no voxel inside. */
    const solid shapes[] = {{speck, 4, 4, .thickness = 4},
                            {speck, 24, 24, .thickness = 4, .size = 2}};
    for (size_t s = 0; s < SS_COUNT(shapes); s++) {
        surfsim_mesh *mesh;
        assert_ok(merged_mesh(&shapes[s], NULL, &mesh));
        assert_int_equal(mesh->triangle_count + mesh->point_count, 0);
        surfsim_mesh_destroy(mesh);
    }
}

static void bad_parameters_are_refused(void **state)
{
    (void)state;
    const solid ring = {pyramid_pit, 24, 24, .thickness = 4, .size = 16};
    const struct {
        surfsim_mesh_params params;
        const char *message;
    } cases[] = {
        {params_with(-1, 100), "tolerance_cells is -1"},
        {params_with(NAN, 100), "tolerance_cells is nan"},
        {params_with(0.1, 0), "max_triangles is 0"},
        {params_with(0.1, 12), "a budget of 12 triangles is too small"}, /* a torus needs 14 */
    };
    for (size_t c = 0; c < SS_COUNT(cases); c++) {
        surfsim_mesh *mesh;
        assert_fails(merged_mesh(&ring, &cases[c].params, &mesh), SURFSIM_ERR_ARGUMENT,
                     cases[c].message);
        assert_null(mesh);
    }
}

static void merging_can_be_cancelled(void **state)
{
    (void)state;
    surfsim_mesh *mesh;
    test_cancel_after(3);
    assert_int_equal(merged_mesh(&hollow_ball, NULL, &mesh), SURFSIM_CANCELLED);
    assert_null(mesh);
    test_cancel_after(0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_blank_wafer_is_a_box_on_the_window),
        cmocka_unit_test(a_pit_is_a_few_facets_at_the_angle_of_111),
        cmocka_unit_test(facets_lie_on_the_faces_not_on_their_rounded_edges),
        cmocka_unit_test(thin_parts_and_knife_edges_survive_unflipped),
        cmocka_unit_test(between_vertices_the_error_is_under_twice_the_tolerance),
        cmocka_unit_test(any_field_stays_sound_at_any_tolerance),
        cmocka_unit_test(caps_stay_on_the_sides_whatever_the_tolerance),
        cmocka_unit_test(the_budget_overrides_the_tolerance_with_a_warning),
        cmocka_unit_test(one_body_never_swallows_another),
        cmocka_unit_test(nothing_gives_an_empty_mesh),
        cmocka_unit_test(bad_parameters_are_refused),
        cmocka_unit_test(merging_can_be_cancelled),
    };
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
