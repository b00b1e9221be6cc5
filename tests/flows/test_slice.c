/* A window without width: a slice along its line. */
#include "flows/flows.h"

static surfsim_wafer_params slice_params(int axis, double at)
{
    surfsim_wafer_params params = wafer_params(80, 80, 40);
    params.window_um[axis] = params.window_um[axis + 2] = at;
    return params;
}

static void assert_two_cells_about(surfsim_wafer *wafer, int axis, double at)
{
    surfsim_wafer_info info = {.size = sizeof info};
    surfsim_wafer_describe(wafer, &info);
    assert_int_equal(info.cells[axis], 2);
    assert_near(info.window_um[axis], at - info.resolution_um, 1e-9);
    assert_near(info.window_um[axis + 2], at + info.resolution_um, 1e-9);
}

static void slice_is_two_cells_across_at_any_resolution(void **state)
{
    (void)state;
    for (int axis = 0; axis < 2; axis++) {
        surfsim_wafer_params params = slice_params(axis, 10);
        params.resolution_um = 0;
        surfsim_wafer *wafer = make_wafer(params), *loaded;
        open_square(wafer, 40, TOP);
        const double sizes[] = {0.2, 2.5, 0.5};
        for (size_t n = 0; n < 3; n++) {
            assert_two_cells_about(wafer, axis, 10);
            assert_ok(surfsim_wafer_set_resolution(wafer, sizes[n]));
            etch(wafer, 4 / R100, TOP);
        }
        check_figure("floor", -summarise_heights(wafer, "height").lowest, 12, 1.25);
        saved_state bytes = save_wafer(wafer);
        assert_ok(load_wafer(&bytes, &loaded));
        assert_two_cells_about(loaded, axis, 10);
        test_free(bytes.bytes);
        surfsim_wafer_destroy(wafer);
        surfsim_wafer_destroy(loaded);
    }
}

static void slice_etches_as_a_long_groove(void **state)
{
    (void)state;
    for (int periodic = 0; periodic < 2; periodic++) {
        surfsim_wafer_params params = slice_params(1, 0);
        params.sides = periodic;
        surfsim_wafer *wafer = make_wafer(params);
        open_square(wafer, 50, TOP);
        etch(wafer, 20 / R100, TOP);
        check_figure("floor", depth_at(wafer, 0, 0), 20, 0.5);
        check_figure("wall", reach_at(wafer, 0, 0, -10, 0, 39), 25 - 10 / TAN_111, 0.71);
        surfsim_wafer_destroy(wafer);
    }
}

/* A slanting edge, and a shape that ends within a cell of the line, leave no trace across it. */
static void mask_is_cut_along_the_line(void **state)
{
    (void)state;
    const double xy[] = {-30, -1,   -10, 1,    -10, -9,             /* open from -20 to -10 */
                         0,   -9,   10,  -9,   10,  -0.2, 0,  -0.2, /* beside the line */
                         15,  -1,   35,  -1,   35,  9,    30, 9,
                         30,  -0.5, 20,  -0.5, 20,  9,    15, 9}; /* two prongs */
    surfsim_mask_params mask = mask_params(xy, (size_t[]){3, 4, 8});
    mask.shapes.count = 3;
    surfsim_wafer *wafer = make_wafer(slice_params(1, 0));
    test_take_warnings();
    assert_ok(surfsim_wafer_mask(wafer, &mask));
    assert_string_equal(test_take_warnings(), "");
    surfsim_opening first;
    assert_int_equal(count_openings(wafer, &first), 3);
    assert_near(first.bounds_um[0], -20, 1e-6);
    assert_near(first.bounds_um[2], -10, 1e-6);
    assert_int_equal(layer_at(wafer, 5, -0.5, 1), 1);
    assert_int_equal(layer_at(wafer, 25, -0.9, 1), 1);

    mask.offset_um[1] = 20;
    assert_ok(surfsim_wafer_mask(wafer, &mask));
    assert_contains(test_take_warnings(), "the slice at y = 0 µm crosses none");
    mask_box(wafer, 0, -9, 2, 9, SURFSIM_DRAWN_OPEN, TOP);
    assert_contains(test_take_warnings(), "is 2 µm wide");
    surfsim_wafer_destroy(wafer);
}

static void point_is_no_window(void **state)
{
    (void)state;
    const surfsim_wafer_params params = wafer_params(0, 0, 40);
    surfsim_wafer *wafer;
    assert_fails(surfsim_wafer_create(ctx, &params, &wafer), SURFSIM_ERR_ARGUMENT, "for a slice");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slice_is_two_cells_across_at_any_resolution),
        cmocka_unit_test(slice_etches_as_a_long_groove),
        cmocka_unit_test(mask_is_cut_along_the_line),
        cmocka_unit_test(point_is_no_window),
    };
    return cmocka_run_group_tests(tests, etching_setup, etching_teardown);
}
