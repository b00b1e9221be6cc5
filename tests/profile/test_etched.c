/* Profiles that the simulators have etched. */
#include "profile/carving.h"

static void a_koh_pit_has_111_walls_on_either_face(void **state)
{
    (void)state;
    for (int side = SURFSIM_SIDE_TOP; side <= SURFSIM_SIDE_BOTTOM; side++) {
        surfsim_wafer *wafer = make_wafer(wafer_params(80, 80, 50));
        open_square(wafer, 60, (surfsim_side)side);
        etch(wafer, 25 / R100, (surfsim_side)side);
        const surfsim_profile p = only_profile(wafer);
        check_figure("depth", p.depth_um, 25, 0.5);
        check_figure("wall angle", p.wall_angle_deg, 54.74, 0.5);
        check_figure("narrowing", p.top_width_um - p.bottom_width_um, 2 * p.depth_um / TAN_111,
                     0.7);
        check_figure("bow", p.bow_um, 0, 0.25);
        assert_near(p.mask_left_um, 0.2, 0.002);
        assert_unknown(p.scallop_depth_um);
        surfsim_wafer_destroy(wafer);
    }
}

static void a_pit_in_a_pit_has_walls_of_its_own(void **state)
{
    (void)state;
    surfsim_wafer *wafer = make_wafer(wafer_params(100, 100, 50));
    open_square(wafer, 80, SURFSIM_SIDE_TOP);
    etch(wafer, 12 / R100, SURFSIM_SIDE_TOP);
    const surfsim_profile first = only_profile(wafer);
    assert_ok(surfsim_wafer_strip(wafer, "nitride"));
    open_square(wafer, 30, SURFSIM_SIDE_TOP);
    etch(wafer, 10 / R100, SURFSIM_SIDE_TOP);
    surfsim_profile p[2];
    all_profiles(wafer, p, 2);
    assert_near(p[0].wall_depths_um[1], first.depth_um, 0.5);
    assert_near(p[0].top_width_um, first.top_width_um, 0.3);
    assert_unknown(p[0].mask_left_um);
    assert_near(p[1].wall_depths_um[0], first.depth_um, 0.5);
    assert_near(p[1].depth_um, 22, 0.7);
    assert_near(p[1].top_width_um, 30, 1.5);
    assert_near(p[1].mask_left_um, 0.2, 0.01);
    assert_int_equal(profile_at(wafer, 0, 0, NAN).step, 4);
    assert_int_equal(profile_at(wafer, 25, 0, NAN).step, 1);
    surfsim_wafer_destroy(wafer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_koh_pit_has_111_walls_on_either_face),
        cmocka_unit_test(a_pit_in_a_pit_has_walls_of_its_own),
    };
    return cmocka_run_group_tests(tests, etching_setup, etching_teardown);
}
