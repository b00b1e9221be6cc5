/* A picture's slices, which are probed coarsely at first, against a probe of every sample. */
#include "io/picture/wafer_scene.h"
#include "wafer/etching.h"

#include <stdlib.h>

static void assert_as_probed(const ssio_wafer_scene *scene, ssio_chart chart, int axis,
                             double at_um)
{
    const int columns = chart.box.width * SSIO_SAMPLES_PER_PIXEL,
              rows = chart.box.height * SSIO_SAMPLES_PER_PIXEL;
    const size_t count = (size_t)columns * (size_t)rows;
    double(*xyz_um)[3] = test_malloc(count * sizeof *xyz_um);
    int32_t *expected = test_malloc(count * sizeof *expected), *found;
    for (int n = 0; n < columns * rows; n++) {
        const int row = n / columns;
        xyz_um[n][axis] = at_um;
        xyz_um[n][axis == 0 ? 1 : 0] =
            chart.left + (n % columns + 0.5) * ((chart.right - chart.left) / columns);
        xyz_um[n][axis == 2 ? 1 : 2] = ssio_chart_y(&chart, (row + 0.5) / SSIO_SAMPLES_PER_PIXEL);
    }
    assert_ok(surfsim_wafer_probe(scene->wafer, xyz_um[0], count, expected));
    assert_ok(ssio_scene_slice(scene, &chart, axis, at_um, &found));
    assert_memory_equal(found, expected, count * sizeof *found);
    size_t changes = 0;
    for (size_t n = 1; n < count; n++)
        changes += expected[n] != expected[n - 1];
    assert_true(changes > 2);
    free(found);
    test_free(expected);
    test_free(xyz_um);
}

static void a_hole_with_knife_edges_is_shown_whole(void **state)
{
    (void)state;
    surfsim_wafer *wafer = make_wafer(wafer_params(30, 26, 6));
    open_square(wafer, 16, SURFSIM_SIDE_TOP);
    etch(wafer, 7 / R100, SURFSIM_SIDE_TOP);
    ssio_wafer_scene scene = {.ctx = ctx, .wafer = wafer, .info.size = sizeof scene.info};
    surfsim_wafer_describe(wafer, &scene.info);
    const int widths[] = {7, 61, 100, 331}; /* from under one sample to a cell, to 22 */
    for (size_t w = 0; w < SS_COUNT(widths); w++) {
        const ssio_box box = {0, 0, widths[w], widths[w] / 2};
        assert_as_probed(&scene, (ssio_chart){box, -15, -9, 15, 6}, 1, 0.3);
        assert_as_probed(&scene, (ssio_chart){box, -13, -9, 13, 4}, 0, 6.1);
        assert_as_probed(&scene, (ssio_chart){box, -15, -2, 15, 13}, 2, 1);
    }
    surfsim_wafer_destroy(wafer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_hole_with_knife_edges_is_shown_whole)};
    return cmocka_run_group_tests(tests, etching_setup, etching_teardown);
}
