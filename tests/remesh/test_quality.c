/* The test of the mesh on the device, against the host's and a plain one. */
#include "cl/tectonics/layout.h"
#include "meshes.h"

static uint32_t device_faults(const ss_tectonic_setting *setting, const ss_snapshot *mesh,
                              uint32_t element_count)
{
    double(*places)[4] = test_calloc(mesh->node_count, sizeof *places);
    for (uint32_t node = 0; node < mesh->node_count; node++) {
        memcpy(places[node], mesh->position_m[node], sizeof(double[3]));
        places[node][3] = NAN;
    }
    ss_device_mesh device = {.node_count = mesh->node_count, .element_count = element_count};
    assert_ok(
        ss_buffer_create_from(ctx, places, mesh->node_count * sizeof *places, &device.places));
    device.kinds_at = 4 * mesh->element_count;
    const size_t bytes = ((size_t)device.kinds_at + mesh->node_count) * sizeof(uint32_t);
    uint32_t *lists = test_malloc(bytes);
    for (uint32_t at = 0; at < device.kinds_at; at++)
        lists[at] = mesh->corners[at / 4][at % 4] * CORNER_SCALE;
    memcpy(lists + device.kinds_at, mesh->boundary, mesh->node_count * sizeof *lists);
    assert_ok(ss_buffer_create_from(ctx, lists, bytes, &device.lists));
    uint32_t faults;
    assert_ok(ss_test_mesh(ctx, setting, &device, &faults));
    ss_buffer_release(ctx, &device.places);
    ss_buffer_release(ctx, &device.lists);
    test_free(lists);
    test_free(places);
    return faults;
}

static void the_worst_element_decides(void **state)
{
    (void)state;
    ss_tectonic_setting setting = box_setting(4, 2, 3);
    ss_snapshot mesh = scrambled_mesh(&setting, 3);
    assert_int_equal(device_faults(&setting, &mesh, 0), 0);
    const uint32_t counts[] = {1, 63, 64, 65, 101};
    for (size_t i = 0; i < SS_COUNT(counts); i++) {
        double quality = 1, volume = INFINITY;
        for (uint32_t element = 0; element < counts[i]; element++) {
            quality = fmin(quality, plain_quality(&mesh, element));
            volume = fmin(volume, ss_element_shape(&mesh, element, NULL));
        }
        ss_snapshot part = mesh;
        part.element_count = counts[i];
        for (uint32_t faults = 0; faults < 4; faults++) {
            setting.remeshing.min_quality = quality + (faults & FAULT_FLAT ? 1e-9 : -1e-9);
            setting.remeshing.smallest_size =
                volume / (1e9 * sqrt(2) / 12) + (faults & FAULT_SMALL ? 1e-9 : -1e-9);
            assert_int_equal(device_faults(&setting, &mesh, counts[i]), faults);
            assert_int_equal(ss_review_mesh(&setting, &part).failing > 0, faults > 0);
        }
    }
    ss_snapshot_release(&mesh);
}

static void only_restored_sides_may_not_drift(void **state)
{
    (void)state;
    ss_tectonic_setting setting = box_setting(2, 2, 2);
    ss_snapshot mesh = box_mesh(&setting);
    for (int side = 0; side < SS_SIDES; side++) {
        uint32_t node = 0;
        while (mesh.boundary[node] != 1U << side)
            node++;
        double *along_m = &mesh.position_m[node][side / 2];
        const double first_m = *along_m;
        for (int trial = 0; trial < 4; trial++) {
            setting.remeshing.restores_bottom = trial != 0;
            setting.remeshing.restores_sides = trial != 1;
            *along_m = first_m + (trial == 2 ? 249 : side % 3 ? 251 : -251);
            const bool counts = side == SURFSIM_WALL_BOTTOM ? trial != 0 : side < 4 && trial != 1;
            assert_int_equal(device_faults(&setting, &mesh, mesh.element_count),
                             counts && trial != 2 ? FAULT_DRIFT : 0);
        }
        *along_m = first_m;
    }
    ss_snapshot_release(&mesh);
}

static void inverted_elements_fail(void **state)
{
    (void)state;
    ss_tectonic_setting setting = box_setting(1, 1, 1);
    ss_snapshot mesh = box_mesh(&setting);
    for (uint32_t node = 0; node < mesh.node_count; node++)
        mesh.position_m[node][0] *= -1;
    assert_int_equal(device_faults(&setting, &mesh, 5), FAULT_FLAT | FAULT_SMALL);
    ss_snapshot_release(&mesh);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_worst_element_decides),
                                       cmocka_unit_test(only_restored_sides_may_not_drift),
                                       cmocka_unit_test(inverted_elements_fail)};
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
