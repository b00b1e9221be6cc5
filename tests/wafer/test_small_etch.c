/* One tiny flow that goes through all of the automaton's kernels, for Oclgrind to watch:
 * followers, pools that run short, and a break-in. That takes it minutes, so there is a brief one.
 */
#include "wafer/etching.h"

static void etch_breaks_into_a_pit_from_the_back(void **state)
{
    (void)state;
    surfsim_wafer *wafer = make_wafer(wafer_params(7, 2, 2));
    mask_box(wafer, -5, -5, 1, 5, SURFSIM_DRAWN_OPEN, SURFSIM_SIDE_BOTTOM);
    etch(wafer, 1.1 / R100, SURFSIM_SIDE_BOTTOM);
    assert_near(summarise_heights(wafer, "bottom_height").highest, -1, 0.1);
    etch(wafer, 1.1 / R100, SURFSIM_SIDE_TOP);
    assert_true(summarise_heights(wafer, "height").holes > 0);
    assert_int_equal(layer_at(wafer, 3, 0, -1.6), 0);
    surfsim_wafer_destroy(wafer);
}

static void brief_etch_removes_a_layer(void **state)
{
    (void)state;
    surfsim_wafer *wafer = make_wafer(wafer_params(7, 2, 2));
    mask_box(wafer, -5, -5, 1, 5, SURFSIM_DRAWN_OPEN, SURFSIM_SIDE_TOP);
    etch(wafer, 0.3 / R100, SURFSIM_SIDE_TOP);
    assert_true(etch_report(wafer).atoms_removed > 0);
    assert_near(summarise_heights(wafer, "height").lowest, -0.3, 0.125); /* half a layer */
    surfsim_wafer_destroy(wafer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(etch_breaks_into_a_pit_from_the_back),
        cmocka_unit_test(brief_etch_removes_a_layer),
    };
    return cmocka_run_group_tests(tests, etching_setup, etching_teardown);
}
