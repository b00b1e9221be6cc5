/* Fields and markers on their way to a new mesh. */
#include "meshes.h"

#include "tectonics/grid.h"

static ss_vec3 stretch(ss_vec3 at, double factor)
{
    return (ss_vec3){at.x * factor, at.y, at.z / factor};
}

static ss_vec3 tilt(ss_vec3 at, double slope)
{
    at.z += slope * at.x;
    return at;
}

static double linear(const double at_m[3])
{
    return 300 + 0.01 * at_m[0] + 0.02 * at_m[1] - 0.03 * at_m[2];
}

static ss_snapshot worn_mesh(ss_tectonic_setting *setting, bool is_box)
{
    *setting = box_setting(8, 3, 6);
    ss_snapshot mesh = is_box ? box_mesh(setting) : scrambled_mesh(setting, 4);
    deform(&mesh, stretch, 1.5);
    deform(&mesh, tilt, 0.1);
    return mesh;
}

static double integral(const ss_snapshot *mesh, const double *values, size_t stride)
{
    double sum = 0;
    for (uint32_t element = 0; element < mesh->element_count; element++)
        sum += values[stride * element] * ss_element_shape(mesh, element, NULL);
    return sum;
}

static double weight_above_pa(const ss_snapshot *mesh, uint32_t element)
{
    double at_m[3];
    ss_element_centre(mesh, element, at_m);
    return 3210 * 10 * (0.1 * at_m[0] - at_m[2]);
}

static void linear_fields_and_rock_at_rest_are_exact(void **state)
{
    (void)state;
    static const double tectonic_pa[6] = {5e7, 2e7, 0, 1e6, 2e6, 3e6};
    for (int is_box = 0; is_box < 2; is_box++) {
        ss_tectonic_setting setting;
        ss_snapshot mesh = worn_mesh(&setting, is_box);
        setting.model.rheology = SURFSIM_RHEOLOGY_VISCOUS;
        for (uint32_t node = 0; node < mesh.node_count; node++) {
            mesh.temperature_k[node] = linear(mesh.position_m[node]);
            for (int axis = 0; axis < 3; axis++)
                mesh.velocity_m_per_s[node][axis] = (axis + 1) * mesh.temperature_k[node];
        }
        for (uint32_t i = 0; i < 6 * mesh.element_count; i++) {
            const double pressure_pa = i % 6 < 3 ? weight_above_pa(&mesh, i / 6) : 0;
            mesh.stress_pa[i / 6][i % 6] = tectonic_pa[i % 6] - pressure_pa;
            mesh.strain[i / 6][i % 6] = mesh.stress_pa[i / 6][i % 6] / (3 * 128.2e9);
        }
        remesh(&setting, &mesh);
        for (uint32_t node = 0; node < mesh.node_count; node++) {
            assert_near(mesh.temperature_k[node], linear(mesh.position_m[node]), 1e-9);
            assert_near(mesh.velocity_m_per_s[node][2], 3 * linear(mesh.position_m[node]), 1e-9);
        }
        for (uint32_t i = 0; i < 6 * mesh.element_count; i++) {
            const double pressure_pa = i % 6 < 3 ? weight_above_pa(&mesh, i / 6) : 0;
            assert_near(mesh.stress_pa[i / 6][i % 6], tectonic_pa[i % 6] - pressure_pa, 1e-3);
            assert_near(mesh.strain[i / 6][i % 6] * 3 * 128.2e9, tectonic_pa[i % 6] - pressure_pa,
                        1e-3);
        }
        ss_snapshot_release(&mesh);
    }
}

/* Linear interpolation on these meshes errs by up to 1.1 K. */
static void a_curved_geotherm_keeps_its_curve(void **state)
{
    (void)state;
    ss_tectonic_setting setting = box_setting(8, 2, 12);
    ss_snapshot mesh = box_mesh(&setting);
    deform(&mesh, stretch, 1.5);
    for (uint32_t node = 0; node < mesh.node_count; node++)
        mesh.temperature_k[node] = 1600 - 1e-5 * pow(mesh.position_m[node][2] + 9e3, 2);
    remesh(&setting, &mesh);
    for (uint32_t node = 0; node < mesh.node_count; node++)
        assert_near(mesh.temperature_k[node], 1600 - 1e-5 * pow(mesh.position_m[node][2] + 9e3, 2),
                    0.3);
    ss_snapshot_release(&mesh);
}

static void a_band_keeps_its_place_and_its_integral(void **state)
{
    (void)state;
    for (int is_box = 0; is_box < 2; is_box++) {
        ss_tectonic_setting setting;
        ss_snapshot mesh = worn_mesh(&setting, is_box);
        double at_m[3], deposit_m3 = 0;
        for (uint32_t element = 0; element < mesh.element_count; element++) {
            ss_element_centre(&mesh, element, at_m);
            mesh.plastic_strain[element] = fabs(at_m[0] + at_m[2] - 4e3) < 1e3;
            mesh.heat_production_w_per_kg[element] = 2 * mesh.plastic_strain[element];
            mesh.dilation[element] = 3 * mesh.plastic_strain[element];
            mesh.deposit_m3[element] = mesh.boundary[mesh.corners[element][0]] & SS_ON_TOP ? 1 : 0;
            deposit_m3 += mesh.deposit_m3[element];
        }
        const double before = integral(&mesh, mesh.plastic_strain, 1);
        remesh(&setting, &mesh);
        assert_near(integral(&mesh, mesh.plastic_strain, 1) / before, 1, 0.01);
        for (uint32_t element = 0; element < mesh.element_count; element++) {
            ss_element_centre(&mesh, element, at_m);
            const double strain = mesh.plastic_strain[element];
            assert_near(strain, 0.5, 0.5 + 1e-12);
            assert_true(strain == 0 || fabs(at_m[0] + at_m[2] - 4e3) < 3.5e3);
            assert_near(mesh.heat_production_w_per_kg[element], 2 * strain, 1e-12);
            assert_near(mesh.dilation[element], 3 * strain, 1e-12);
            deposit_m3 -= mesh.deposit_m3[element];
        }
        assert_near(deposit_m3, 0, 0);
        ss_snapshot_release(&mesh);
    }
}

static void local_operations_leave_good_elements_alone(void **state)
{
    (void)state;
    ss_tectonic_setting setting = box_setting(8, 4, 4);
    setting.remeshing.method = SURFSIM_REMESHER_LOCAL;
    ss_snapshot mesh = box_mesh(&setting);
    mesh.position_m[ss_grid_node(mesh.cells, 2, 2, 2)][0] += 900;
    for (uint32_t element = 0; element < mesh.element_count; element++) {
        double at_m[3];
        ss_element_centre(&mesh, element, at_m);
        mesh.plastic_strain[element] = linear(at_m);
    }
    assert_true(least_quality(&mesh) < 0.5);
    remesh(&setting, &mesh);
    assert_true(least_quality(&mesh) > 0.7);
    for (uint32_t element = 0; element < mesh.element_count; element++) {
        double at_m[3];
        ss_element_centre(&mesh, element, at_m);
        assert_near(mesh.plastic_strain[element], linear(at_m), at_m[0] > 5e3 ? 0 : 30);
    }
    ss_snapshot_release(&mesh);
}

static void markers_stay_in_their_rock_and_do_not_crowd(void **state)
{
    (void)state;
    ss_tectonic_setting setting = box_setting(8, 3, 6);
    ss_snapshot mesh = box_mesh(&setting);
    setting.remeshing.min_markers = setting.markers_per_element = 1;
    for (int round = 0; round < 2; round++) {
        deform(&mesh, stretch, round ? 1 / 1.5 : 1.5);
        remesh(&setting, &mesh);
        uint32_t *counts = test_calloc(mesh.element_count, sizeof *counts), astray = 0;
        for (const ss_marker *at = mesh.markers; at < mesh.markers + mesh.marker_count; at++) {
            double at_m[3];
            ss_marker_position(&mesh, at, at_m);
            const double below_m = -at_m[2] - (round ? 2e3 : 2e3 / 1.5);
            astray += at->rock == 0 ? below_m > 500 : at->rock == 1 && below_m < -500;
            counts[at->element]++;
        }
        assert_true(astray < mesh.marker_count / 200);
        for (uint32_t element = 0; element < mesh.element_count; element++)
            assert_true(counts[element] >= setting.remeshing.min_markers);
        assert_true(round || mesh.marker_count < 3 * (size_t)mesh.element_count);
        setting.remeshing.min_markers = 7;
        test_free(counts);
    }
    ss_snapshot_release(&mesh);
}

/* Sediment: some forty markers just below the top. */
static void a_thin_layer_keeps_its_volume(void **state)
{
    (void)state;
    for (int is_box = 0; is_box < 2; is_box++) {
        ss_tectonic_setting setting;
        ss_snapshot mesh = worn_mesh(&setting, is_box);
        for (ss_marker *at = mesh.markers; at < mesh.markers + mesh.marker_count; at++) {
            double at_m[3];
            ss_marker_position(&mesh, at, at_m);
            at->rock = 0.1 * at_m[0] - at_m[2] < 120 && at_m[0] < 6e3;
        }
        double before_m3[3], after_m3[3];
        rock_volumes(&mesh, before_m3);
        remesh(&setting, &mesh);
        rock_volumes(&mesh, after_m3);
        assert_near(after_m3[1] / before_m3[1], 1, 0.01);
        assert_near(after_m3[2], 0, 0);
        ss_snapshot_release(&mesh);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(linear_fields_and_rock_at_rest_are_exact),
        cmocka_unit_test(a_curved_geotherm_keeps_its_curve),
        cmocka_unit_test(a_thin_layer_keeps_its_volume),
        cmocka_unit_test(a_band_keeps_its_place_and_its_integral),
        cmocka_unit_test(local_operations_leave_good_elements_alone),
        cmocka_unit_test(markers_stay_in_their_rock_and_do_not_crowd)};
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
