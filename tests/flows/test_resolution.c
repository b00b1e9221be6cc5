/* Layers that were too thin for large cells, after a move to small ones. */
#include "flows/flows.h"

static surfsim_wafer *coarse_wafer(const surfsim_buried_layer *layer)
{
    surfsim_wafer_params params = wafer_params(48, 4, 24);
    params.resolution_um = 2;
    params.layers = layer;
    params.layer_count = layer != NULL;
    return make_wafer(params);
}

static void films_on_a_flat_face_regain_their_thickness(void **state)
{
    (void)state;
    surfsim_wafer *wafer = coarse_wafer(NULL);
    open_trench(wafer, "oxide", 0.6, -10, 10, TOP);
    open_trench(wafer, "nitride", 0.5, -14, 14, BOTH);
    etch(wafer, 6 / R100, TOP);
    assert_near(change_along_z(wafer, 20, 0.01, 10), 4, 0.02);
    const double sizes[] = {1, 0.28, 0.2};
    for (size_t n = 0; n < 3; n++) {
        assert_ok(surfsim_wafer_set_resolution(wafer, sizes[n]));
        const double oxide = fmax(0.6, 2 * sizes[n]), nitride = fmax(0.5, 2 * sizes[n]);
        assert_near(change_along_z(wafer, 20, 0.005, 5), oxide, 0.02);
        assert_int_equal(layer_at(wafer, 20, 0, oxide + 0.01), 2);
        assert_near(change_along_z(wafer, 20, oxide + 0.005, 5), nitride, 0.02);
        assert_near(change_along_z(wafer, 20, -24.005, -5), nitride, 0.02);
        assert_near(change_along_x(wafer, 0, oxide / 2, 20), 10, 0.02);
    }
    /* The thin films still mask. */
    etch(wafer, 1, BOTH);
    assert_near(depth_at(wafer, 20, 0), 0, 0.02);
    surfsim_wafer_destroy(wafer);
}

/* Thinning the lower film would leave a gap under the one that follows the pit. */
static void film_in_a_pit_stays_thick_and_so_do_those_under_it(void **state)
{
    (void)state;
    surfsim_wafer *wafer = coarse_wafer(NULL);
    open_trench(wafer, "oxide", 0.6, -14, 14, TOP);
    deposit(wafer, "resist", 0.6, BOTTOM);
    etch(wafer, 6 / R100, TOP);
    deposit(wafer, "nitride", 0.6, TOP);
    assert_ok(surfsim_wafer_set_resolution(wafer, 0.25));
    assert_near(change_along_z(wafer, 22, 0.02, 10), 4, 0.05);
    assert_int_equal(layer_at(wafer, 22, 0, 4.1), 3);
    assert_int_equal(layer_at(wafer, 0, 0, -4), 3);
    assert_near(change_along_z(wafer, 22, -24.005, -10), 0.6, 0.02);
    surfsim_wafer_destroy(wafer);
}

/* It is stored 4 µm thick, so the tenth that it loses is 0.4 µm. */
static void worn_film_is_not_made_new(void **state)
{
    (void)state;
    surfsim_wafer *wafer = coarse_wafer(NULL);
    open_trench(wafer, "oxide", 0.6, -10, 10, TOP);
    etch_straight(wafer, "oxide", 0.06, TOP);
    assert_ok(surfsim_wafer_set_resolution(wafer, 0.25));
    etch_straight(wafer, "oxide", 0.5, TOP);
    assert_int_equal(layer_at(wafer, 20, 0, 0.02), 1);
    etch_straight(wafer, "oxide", 0.07, TOP);
    assert_int_equal(layer_at(wafer, 20, 0, 0.02), GAS);
    surfsim_wafer_destroy(wafer);
}

static void buried_layer_regains_its_thickness(void **state)
{
    (void)state;
    surfsim_wafer *wafer = coarse_wafer(&(surfsim_buried_layer){"oxide", 8.3, 0.7});
    open_trench(wafer, "nitride", 0.5, -16, 16, BOTH);
    etch(wafer, 25, BOTH);
    assert_true(change_along_z(wafer, 0, 0, -12) < 7.5);
    assert_ok(surfsim_wafer_set_resolution(wafer, 0.2));
    assert_near(change_along_z(wafer, 0, 0, -12), 8.3, 0.02);
    assert_near(change_along_z(wafer, 0, -12, 12), 3, 0.02);
    surfsim_wafer_destroy(wafer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(films_on_a_flat_face_regain_their_thickness),
        cmocka_unit_test(film_in_a_pit_stays_thick_and_so_do_those_under_it),
        cmocka_unit_test(worn_film_is_not_made_new),
        cmocka_unit_test(buried_layer_regains_its_thickness),
    };
    return cmocka_run_group_tests(tests, etching_setup, etching_teardown);
}
