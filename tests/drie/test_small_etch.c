/* One tiny flow that goes through all of the voxel simulator's kernels, for Oclgrind to watch. */
#include "drie/plasma.h"

static void a_cycle_and_a_bath(void **state)
{
    (void)state;
    surfsim_wafer *wafer = make_sample((sample){TRENCH, 0.25, 1.5, 3.5, 0.5, .thickness = 3});
    recipe given;
    default_recipe(&given, 1);
    given.params.rays = 16;
    given.params.strip_film = false;
    bosch(wafer, &given);
    assert_near(summarise_heights(wafer, "height").lowest, -0.28, 0.03);
    given.params.transport = SURFSIM_TRANSPORT_DIRECT;
    given.phases[1].time_s = 1;
    bosch(wafer, &given);
    etch_isotropically(wafer, "resist", 0.2, SURFSIM_SIDE_TOP);
    assert_int_equal(layer_at(wafer, 1.7, 0, 0.4), -1);
    assert_int_equal(layer_at(wafer, 1.7, 0, 0.15), 1);
    surfsim_wafer_destroy(wafer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_cycle_and_a_bath)};
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
