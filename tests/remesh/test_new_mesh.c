/* New grids and local operations, on meshes that are deformed by formula. */
#include "meshes.h"

/* Two convection cells in a box of 12 x 6 km, which keep the volume and the sides. */
static ss_vec3 swirl(ss_vec3 at, double amount)
{
    const double u = SS_PI * at.x / 6e3, w = SS_PI * at.z / 6e3;
    at.x += at.x > 0 && at.x < 12e3 ? amount * sin(u) * cos(w) : 0;
    at.z -= at.z < 0 && at.z > -6e3 ? amount * cos(u) * sin(w) : 0;
    return at;
}

static ss_vec3 stretch(ss_vec3 at, double factor)
{
    return (ss_vec3){at.x * factor, at.y, at.z / factor};
}

static double hills_m(ss_vec3 at)
{
    return 400 * sin(at.x / 2e3) * cos(at.y / 3e3);
}

static ss_vec3 fold(ss_vec3 at, double amount)
{
    at.z += amount * hills_m(at);
    return at;
}

/* Leans the x walls and bows the y walls. */
static ss_vec3 lean(ss_vec3 at, double amount)
{
    return (ss_vec3){at.x + amount * at.z, at.y + 1e3 * amount * sin(at.x / 3e3), at.z};
}

static ss_vec3 shear(ss_vec3 at, double amount)
{
    at.x += amount * at.z;
    return at;
}

/* Bends 12 km along x into that many turns of a ring. */
static ss_vec3 curl(ss_vec3 at, double turns)
{
    const double angle = 2 * SS_PI * turns * at.x / 12e3, radius_m = 2.5e3 + at.z;
    return (ss_vec3){radius_m * sin(angle), at.y, radius_m * cos(angle)};
}

static ss_vec3 gable(ss_vec3 at, double slope)
{
    at.z += slope * (3e3 - fabs(at.x - 3e3));
    return at;
}

static ss_vec3 scarp(ss_vec3 at, double slope)
{
    at.z += 1e3 * slope * tanh((6e3 - at.x) / 1e3);
    return at;
}

static ss_vec3 shift(ss_vec3 at, double by_m)
{
    return (ss_vec3){at.x + by_m, at.y, at.z - by_m};
}

static void remesh_keeping_rocks(const ss_tectonic_setting *setting, ss_snapshot *mesh)
{
    double before_m3[3], after_m3[3];
    rock_volumes(mesh, before_m3);
    remesh(setting, mesh);
    rock_volumes(mesh, after_m3);
    for (int rock = 0; rock < 3; rock++)
        assert_near(after_m3[rock] / before_m3[rock], 1, 0.005);
}

static void assert_sides_are_the_first(const ss_tectonic_setting *setting, const ss_snapshot *mesh,
                                       int side_count)
{
    for (uint32_t node = 0; node < mesh->node_count; node++)
        for (int side = 0; side < side_count; side++)
            if (mesh->boundary[node] >> side & 1)
                assert_near(mesh->position_m[node][side / 2],
                            (side % 2 ? setting->high_m : setting->low_m)[side / 2], 0);
}

static void stirring_keeps_quality_counts_and_rocks(void **state)
{
    (void)state;
    for (int is_box = 0; is_box < 2; is_box++) {
        ss_tectonic_setting setting = box_setting(12, 2, 6);
        ss_snapshot mesh = is_box ? box_mesh(&setting) : scrambled_mesh(&setting, 1);
        const uint32_t first_count = mesh.element_count;
        for (int round = 0; round < 20; round++) {
            for (int step = 0; step < 100 && least_quality(&mesh) > 0.45; step++)
                deform(&mesh, swirl, 15);
            remesh_keeping_rocks(&setting, &mesh);
            assert_true(least_quality(&mesh) > 0.6);
            assert_true(least_height_m(&mesh) > 330);
            assert_near((double)mesh.element_count / first_count, 1, 0.2);
            assert_true(mesh.marker_count < 8 * (size_t)mesh.element_count);
            assert_sides_are_the_first(&setting, &mesh, SS_SIDES);
        }
        ss_snapshot_release(&mesh);
    }
}

static void a_graded_mesh_stays_graded(void **state)
{
    (void)state;
    for (int is_box = 0; is_box < 2; is_box++) {
        ss_tectonic_setting setting = box_setting(30, 3, 16);
        memcpy(setting.box.fine, (double[3][2]){{0.4, 0.6}, {0, 1}, {0, 0.25}},
               sizeof setting.box.fine);
        ss_snapshot mesh = box_mesh(&setting);
        const uint32_t first_count = mesh.element_count;
        setting.remeshing.method = is_box ? SURFSIM_REMESHER_GRID : SURFSIM_REMESHER_LOCAL;
        for (int round = 0; round < 3; round++) {
            deform(&mesh, stretch, 1.15);
            remesh_keeping_rocks(&setting, &mesh);
        }
        double volumes_m3[2] = {0}, counts[2] = {0}, at_m[3];
        for (uint32_t element = 0; element < mesh.element_count; element++) {
            ss_element_centre(&mesh, element, at_m);
            const bool is_fine = fabs(at_m[0] - 22.8e3) < 4e3 && at_m[2] > -2.5e3;
            volumes_m3[is_fine] += ss_element_shape(&mesh, element, NULL);
            counts[is_fine]++;
        }
        /* Local operations may halve or double a volume before they act again. */
        assert_near(log2(volumes_m3[1] / counts[1] / 2e8), 0, is_box ? 0.15 : 1);
        assert_true(volumes_m3[0] / counts[0] > 2 * volumes_m3[1] / counts[1]);
        assert_near((double)mesh.element_count / first_count, 1, 0.35);
        ss_snapshot_release(&mesh);
    }
}

static void a_grid_follows_the_top_and_the_walls(void **state)
{
    (void)state;
    ss_tectonic_setting setting = box_setting(10, 6, 6);
    setting.remeshing.method = SURFSIM_REMESHER_GRID;
    ss_snapshot mesh = box_mesh(&setting);
    deform(&mesh, stretch, 1.5);
    deform(&mesh, fold, 1);
    deform(&mesh, lean, 0.3);
    remesh_keeping_rocks(&setting, &mesh);
    assert_memory_equal(mesh.cells, ((uint32_t[]){15, 6, 4}), sizeof mesh.cells);
    assert_true(least_quality(&mesh) > 0.75);
    for (uint32_t node = 0; node < mesh.node_count; node++) {
        /* Undone, the motions must bring each side to its plane, but for the old facets' sag. */
        ss_vec3 at = ss_vec3_of(mesh.position_m[node]);
        at.x -= 0.3 * at.z;
        at.y -= 300 * sin(at.x / 3e3);
        const double along_m[3] = {at.x, at.y, at.z - hills_m(at)};
        const double planes_m[SS_SIDES] = {0, 15e3, 0, 6e3, -4e3, 0};
        for (int side = 0; side < SS_SIDES; side++)
            if (mesh.boundary[node] >> side & 1)
                assert_near(along_m[side / 2], planes_m[side], 50);
    }
    ss_snapshot_release(&mesh);
}

static void a_grid_keeps_its_counts_while_they_nearly_suit(void **state)
{
    (void)state;
    ss_tectonic_setting setting = box_setting(20, 1, 20);
    ss_snapshot mesh = box_mesh(&setting);
    for (uint32_t round = 0; round < 2; round++) {
        deform(&mesh, stretch, 1.05);
        remesh(&setting, &mesh);
        assert_int_equal(mesh.cells[0], 20 + 2 * round);
        assert_int_equal(mesh.cells[2], 20 - 2 * round);
    }
    ss_snapshot_release(&mesh);
}

/* With no boundary bits, the shape alone must keep them. */
static void ridges_and_corners_stay(void **state)
{
    (void)state;
    ss_tectonic_setting setting = box_setting(6, 3, 6);
    ss_snapshot mesh = box_mesh(&setting);
    setting.is_box = false;
    memset(mesh.boundary, 0, mesh.node_count * sizeof *mesh.boundary);
    deform(&mesh, gable, 0.3);
    const double first_m3 = volume_m3(&mesh);
    const uint32_t first_nodes = mesh.node_count;
    for (int round = 0; round < 4; round++) {
        deform(&mesh, stretch, round < 3 ? 0.85 : 1.8);
        remesh_keeping_rocks(&setting, &mesh);
        assert_near(volume_m3(&mesh) / first_m3, 1, 1e-12);
        assert_true(least_quality(&mesh) > 0.6);
    }
    assert_int_not_equal(mesh.node_count, first_nodes);
    ss_snapshot_release(&mesh);
}

static void sides_go_back(void **state)
{
    (void)state;
    for (int trial = 0; trial < 4; trial++) {
        ss_tectonic_setting setting = box_setting(9, 3, 6);
        ss_snapshot mesh = trial % 2 ? box_mesh(&setting) : scrambled_mesh(&setting, 2);
        setting.remeshing.restores_bottom = setting.remeshing.restores_sides = 1;
        const double by_m = trial < 2 ? 300 : 1800; /* then whole elements lie beyond the sides */
        double before_m3[3], after_m3[3];
        rock_volumes(&mesh, before_m3);
        deform(&mesh, shift, by_m);
        remesh(&setting, &mesh);
        rock_volumes(&mesh, after_m3);
        assert_sides_are_the_first(&setting, &mesh, RESTORABLE_SIDES);
        assert_near(volume_m3(&mesh), 9e3 * 3e3 * (6e3 - by_m), 1e3);
        assert_true(least_quality(&mesh) > 0.6);
        assert_near(after_m3[0] / before_m3[0], 1, 0.02);
        if (trial < 2)
            assert_near(after_m3[2] / before_m3[2], 1, 0.005);
        for (uint32_t node = 0; node < mesh.node_count; node++)
            assert_near(mesh.temperature_k[node], mesh.boundary[node] & SS_ON_BOTTOM ? 1600 : 0, 0);
        ss_snapshot_release(&mesh);
    }
}

static void an_overhang_needs_local_operations(void **state)
{
    (void)state;
    ss_tectonic_setting setting = box_setting(12, 2, 4);
    ss_snapshot mesh = box_mesh(&setting), fresh;
    deform(&mesh, scarp, 1.2);
    deform(&mesh, shear, 1.6);
    setting.remeshing.method = SURFSIM_REMESHER_GRID;
    assert_fails(ss_remesh(ctx, &setting, &mesh, &fresh), SURFSIM_ERR_DIVERGED, "no grid fits");
    setting.remeshing.method = SURFSIM_REMESHER_BEST;
    remesh_keeping_rocks(&setting, &mesh);
    assert_int_equal(mesh.cells[0], 0);
    assert_true(least_quality(&mesh) > 0.45);
    ss_snapshot_release(&mesh);
}

static void a_mesh_that_passes_through_itself_is_refused(void **state)
{
    (void)state;
    ss_tectonic_setting setting = box_setting(12, 1, 1);
    ss_snapshot mesh = scrambled_mesh(&setting, 1), fresh;
    deform(&mesh, curl, 0.9);
    assert_ok(ss_remesh(ctx, &setting, &mesh, &fresh));
    ss_snapshot_release(&fresh);
    memcpy(mesh.position_m, mesh.home_m, mesh.node_count * sizeof *mesh.home_m);
    deform(&mesh, curl, 1.1);
    assert_fails(ss_remesh(ctx, &setting, &mesh, &fresh), SURFSIM_ERR_DIVERGED,
                 "folded into itself");
    ss_snapshot_release(&mesh);
}

static void a_steep_grid_is_mended_and_later_replaced(void **state)
{
    (void)state;
    ss_tectonic_setting setting = box_setting(12, 2, 4);
    ss_snapshot mesh = box_mesh(&setting);
    deform(&mesh, scarp, 3);
    assert_true(least_quality(&mesh) < 0.55);
    remesh(&setting, &mesh);
    assert_true(least_quality(&mesh) >= 0.55);
    assert_int_equal(mesh.cells[0], 0);
    deform(&mesh, scarp, -3);
    remesh(&setting, &mesh);
    assert_int_equal(mesh.cells[0], 12);
    ss_snapshot_release(&mesh);
}

/* Whatever the operations are asked, the mesh stays whole. */
static void rough_meshes_stay_valid(void **state)
{
    (void)state;
    for (uint64_t trial = 0, seed = 5; trial < 24; trial++) {
        ss_tectonic_setting setting = box_setting(4, 1 + trial % 3, 1 + trial / 3 % 3);
        ss_snapshot mesh = scrambled_mesh(&setting, trial);
        setting.remeshing.min_quality = trial % 2 ? 0.4 : 0.95;
        setting.remeshing.smallest_size = trial % 5 ? 0.01 : 1;
        for (uint32_t kick = 0; kick < 2 * mesh.node_count; kick++) {
            double *along_m = &mesh.position_m[kick / 2][(int)(3 * test_random(&seed))];
            const double old_m = *along_m;
            *along_m += 1500 * (test_random(&seed) - 0.5);
            *along_m = least_quality(&mesh) > 0.02 ? *along_m : old_m;
        }
        remesh(&setting, &mesh);
        ss_snapshot_release(&mesh);
    }
}

static surfsim_status regrid_until_call(const ss_tectonic_setting *setting, const ss_snapshot *mesh,
                                        int call)
{
    ss_snapshot grid;
    test_cancel_after(call);
    const surfsim_status status = ss_regrid(ctx, setting, mesh, &grid);
    test_cancel_after(0);
    ss_snapshot_release(&grid);
    return status;
}

static void a_larger_grid_gives_more_chances_to_cancel(void **state)
{
    (void)state;
    ss_tectonic_setting setting = box_setting(2, 2, 2);
    ss_snapshot mesh = box_mesh(&setting);
    int calls = 1;
    while (regrid_until_call(&setting, &mesh, calls) == SURFSIM_CANCELLED)
        calls++;
    setting.box.resolution_m = 100;
    assert_int_equal(regrid_until_call(&setting, &mesh, calls + 4), SURFSIM_CANCELLED);
    ss_snapshot_release(&mesh);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stirring_keeps_quality_counts_and_rocks),
        cmocka_unit_test(a_graded_mesh_stays_graded),
        cmocka_unit_test(a_grid_follows_the_top_and_the_walls),
        cmocka_unit_test(a_grid_keeps_its_counts_while_they_nearly_suit),
        cmocka_unit_test(a_larger_grid_gives_more_chances_to_cancel),
        cmocka_unit_test(ridges_and_corners_stay),
        cmocka_unit_test(sides_go_back),
        cmocka_unit_test(an_overhang_needs_local_operations),
        cmocka_unit_test(a_mesh_that_passes_through_itself_is_refused),
        cmocka_unit_test(a_steep_grid_is_mended_and_later_replaced),
        cmocka_unit_test(rough_meshes_stay_valid)};
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
