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

/* Ten default cycles with nothing lost on the way down and ions that fall straight, for which the
 * scallops have a closed form: arcs of radius 0.27 µm, drawn out by 0.03 µm to a pitch of 0.3. */
static surfsim_profile ideal_bosch_trench(double cell_um, surfsim_side side)
{
    surfsim_wafer_params params = wafer_params(4, 2 * cell_um, 5);
    params.resolution_um = cell_um;
    surfsim_wafer *wafer = make_wafer(params);
    surfsim_mask_params mask = mask_params((double[]){-1, -1, 1, -1, 1, 1, -1, 1}, &(size_t){4});
    mask.material = "resist";
    mask.thickness_um = 0.6;
    mask.side = side;
    assert_ok(surfsim_wafer_mask(wafer, &mask));

    const surfsim_plasma_rate rates[] = {{"silicon", 0.054, 0.006, 0}, {"resist", 0, 0.001, 0}};
    surfsim_bosch_phase phases[] = {
        {sizeof *phases, 4, {NULL, 0.0025, 0, 0}, .kind = SURFSIM_PHASE_PASSIVATE},
        {sizeof *phases, 7, {NULL, 0.001, 0.004, 0}, rates, 2, .kind = SURFSIM_PHASE_ETCH}};
    surfsim_bosch_cycle cycle;
    surfsim_bosch_cycle_init(&cycle, sizeof cycle);
    cycle.phases = phases;
    cycle.phase_count = 2;
    cycle.ion_exponent = 1e6;
    surfsim_bosch_params bosch;
    surfsim_bosch_params_init(&bosch, sizeof bosch);
    bosch.cycle = &cycle;
    bosch.cycles = 10;
    bosch.side = side;
    assert_ok(surfsim_wafer_bosch(wafer, &bosch));
    const surfsim_profile profile = only_profile(wafer);
    surfsim_wafer_destroy(wafer);
    return profile;
}

static void bosch_scallops_are_measured_on_either_face(void **state)
{
    (void)state;
    const double cell_um = 0.025;
    for (int side = SURFSIM_SIDE_TOP; side <= SURFSIM_SIDE_BOTTOM; side++) {
        const surfsim_profile p = ideal_bosch_trench(cell_um, (surfsim_side)side);
        check_figure("depth", p.depth_um, 3, cell_um / 2);
        check_figure("undercut", p.undercut_um, 0.27, cell_um / 2);
        check_figure("pitch", p.scallop_pitch_um, 0.3, cell_um / 4);
        check_figure("scallop depth", p.scallop_depth_um, 0.27 * (1 - sqrt(3) / 2), cell_um / 2);
        check_figure("wall angle", p.wall_angle_deg, 90, 0.5);
        check_figure("mask left", p.mask_left_um, 0.6 - 10 * 5 * 0.001, cell_um / 4);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_koh_pit_has_111_walls_on_either_face),
        cmocka_unit_test(a_pit_in_a_pit_has_walls_of_its_own),
        cmocka_unit_test(bosch_scallops_are_measured_on_either_face),
    };
    return cmocka_run_group_tests(tests, etching_setup, etching_teardown);
}
