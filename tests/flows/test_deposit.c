/* Conformal films, on shapes whose coat is known exactly. */
#include "flows/flows.h"

enum {
    SCALLOPS = 5
};
static const double scallop_pitch = 12.3, scallop_radius = 11, trench_half_width = 15.2;

/* What an isotropic bite at each of five depths leaves of a trench. */
static double scalloped_trench(double x, double y, double z)
{
    (void)y;
    double nearest = INFINITY;
    for (int n = 0; n < SCALLOPS; n++)
        nearest = fmin(nearest, hypot(fmax(fabs(x) - trench_half_width, 0), z + n * scallop_pitch));
    return nearest - scallop_radius;
}

/* The film's face is a smaller arc in each scallop, and an arc round each cusp. */
static void check_scallops(double thickness)
{
    surfsim_wafer *wafer = make_wafer(wafer_params(80, 4, 80));
    hollow_out(wafer, 0, scalloped_trench);
    deposit(wafer, "oxide", thickness, TOP);
    const double cusp =
        trench_half_width + sqrt(pow(scallop_radius, 2) - pow(scallop_pitch / 2, 2));
    double worst = 0;
    for (int n = 1; n + 1 < SCALLOPS; n++) {
        const double z = -n * scallop_pitch;
        for (int degrees = -30; degrees <= 30; degrees += 10) {
            const double out[3] = {cos(degrees * DEGREE), 0, sin(degrees * DEGREE)};
            const double gas =
                distance_to_change(wafer, (double[]){trench_half_width, 0, z}, out, 20);
            worst = fmax(worst, fabs(scallop_radius - gas - thickness));
        }
        const double at_cusp = cusp - change_along_x(wafer, 0, z - scallop_pitch / 2, 30);
        check_figure("film on a cusp", at_cusp, thickness, 0.5);
    }
    check_figure("worst error in a scallop", worst, 0, 0.05 * thickness);
    const double floor = -(SCALLOPS - 1) * scallop_pitch - scallop_radius;
    assert_near(change_along_z(wafer, 0, floor + 0.01, 20), thickness, 0.02);
    assert_near(change_along_z(wafer, 39, 0.01, 20), thickness, 0.02);
    assert_int_equal(layer_at(wafer, 0, 0, -80.5), GAS);
    surfsim_wafer_destroy(wafer);
}

static void film_is_even_in_a_scalloped_trench(void **state)
{
    (void)state;
    check_scallops(3);
    check_scallops(8.4);
}

static double neck_radius;

static double bottle(double x, double y, double z)
{
    return fmin(hypot(hypot(x, y), z + 22) - 12, fmax(hypot(x, y) - neck_radius, -22 - z));
}

/* An even film of 13 would fill the belly, but the neck closes first. */
static void closed_neck_leaves_a_sealed_void(void **state)
{
    (void)state;
    for (int n = 0; n < 4; n++) {
        neck_radius = 3 + 0.4 * n;
        surfsim_wafer *wafer = make_wafer(wafer_params(32, 32, 40));
        hollow_out(wafer, 0, bottle);
        deposit(wafer, "oxide", 13, TOP);
        assert_int_equal(layer_at(wafer, 0, 0, -22), GAS);
        check_figure("void's radius", change_along_x(wafer, 0, -22, 16), 12 - neck_radius, 1.125);
        for (int z = -10; z < 12; z++)
            assert_int_equal(layer_at(wafer, 0, 0, z), 1);
        deposit(wafer, "nitride", 2, BOTH);
        assert_int_equal(layer_at(wafer, 0, 0, -22 - (12 - neck_radius) + 1.2), GAS);
        surfsim_wafer_destroy(wafer);
    }
}

/* A wedge that leans at 45°. As it fills, the voxels in its tip touch only at their edges. */
static double leaning_wedge(double x, double y, double z)
{
    (void)y;
    const double along = (x + z + 60) / sqrt(2), across = (x - z) / sqrt(2);
    return fmax(fabs(across) * cos(8 * DEGREE) - along * sin(8 * DEGREE), 8 - along);
}

static void groove_fills_without_specks(void **state)
{
    (void)state;
    surfsim_wafer *wafer = make_wafer(wafer_params(80, 4, 40));
    hollow_out(wafer, 0, leaning_wedge);
    deposit(wafer, "oxide", 9, TOP);
    for (int x = -35; x < 5; x++)
        for (int z = -35; z < 0; z++)
            assert_int_not_equal(layer_at(wafer, x + 0.5, 0.5, z + 0.5), GAS);
    surfsim_wafer_destroy(wafer);
}

static double through_slot(double x, double y, double z)
{
    (void)y;
    (void)z;
    return fabs(x) - 8;
}

static void film_lines_a_hole_as_far_as_the_sealed_face(void **state)
{
    (void)state;
    surfsim_wafer *wafer = make_wafer(wafer_params(40, 4, 30));
    hollow_out(wafer, 0, through_slot);
    deposit(wafer, "oxide", 4, BOTTOM);
    assert_near(change_along_x(wafer, 0, -1, 20), 4, 0.02);
    assert_near(change_along_z(wafer, 15, -30.01, -10), 4, 0.02);
    assert_int_equal(layer_at(wafer, 15, 0, 0.5), GAS);
    surfsim_wafer_destroy(wafer);
}

static double blind_slot(double x, double y, double z)
{
    return fmax(through_slot(x, y, z), -32 - z);
}

static void film_lines_a_hole_that_ends_in_a_film_on_the_other_face(void **state)
{
    (void)state;
    surfsim_wafer *wafer = make_wafer(wafer_params(40, 4, 30));
    deposit(wafer, "oxide", 5, BOTTOM);
    hollow_out(wafer, 0, blind_slot);
    hollow_out(wafer, 1, blind_slot);
    deposit(wafer, "nitride", 3, TOP);
    assert_int_equal(layer_at(wafer, 0, 0, -31.9), 2);
    assert_near(change_along_z(wafer, 0, -31.99, 10), 3, 0.02);
    surfsim_wafer_destroy(wafer);
}

static void deposit_is_no_opening_and_strips_cleanly(void **state)
{
    (void)state;
    surfsim_wafer *wafer = make_wafer(wafer_params(40, 8, 30));
    open_trench(wafer, "nitride", 2, -10, 10, TOP);
    etch(wafer, 6 / R100, TOP);
    const double floor = depth_at(wafer, 0, 0);
    test_take_warnings();
    deposit(wafer, "oxide", 3, TOP);
    assert_string_equal(test_take_warnings(), "");
    surfsim_opening opening;
    assert_int_equal(count_openings(wafer, &opening), 1);
    assert_int_equal(opening.step, 1);
    assert_near(change_along_z(wafer, 18, 2.01, 10), 3, 0.02);
    etch(wafer, 5, TOP);
    assert_true(depth_at(wafer, 0, 0) == floor);
    assert_ok(surfsim_wafer_strip(wafer, "oxide"));
    etch(wafer, 4 / R100, TOP);
    check_figure("floor", depth_at(wafer, 0, 0), 10, 0.5);
    surfsim_wafer_destroy(wafer);
}

static void failed_deposit_leaves_the_wafer_as_it_was(void **state)
{
    (void)state;
    surfsim_wafer *wafer = make_wafer(wafer_params(8, 8, 20)),
                  *untouched = make_wafer(wafer_params(8, 8, 20));
    const struct {
        surfsim_deposit_params params;
        surfsim_status status;
        const char *message;
    } cases[] = {
        {{0, "Silicon", 1, TOP, 0}, SURFSIM_ERR_ARGUMENT, "other than silicon"},
        {{0, "oxide", NAN, TOP, 0}, SURFSIM_ERR_ARGUMENT, "the deposit's thickness"},
        {{0, "oxide", 2000, TOP, 0}, SURFSIM_ERR_TOO_LARGE, "at most 1024 cells"},
        {{0, "oxide", 1, 0, 0}, SURFSIM_ERR_ARGUMENT, "side is 0"},
        {{0, "oxide", 1, TOP, 1}, SURFSIM_ERR_ARGUMENT, "reserved is 1"},
        {{0, "oxide", 30, TOP, 0}, SURFSIM_CANCELLED, ""},
    };
    test_cancel_after(3);
    for (size_t n = 0; n < sizeof cases / sizeof *cases; n++) {
        surfsim_deposit_params params = cases[n].params;
        params.size = sizeof params;
        assert_fails(surfsim_wafer_deposit(wafer, &params), cases[n].status, cases[n].message);
    }
    test_cancel_after(0);
    assert_same_bits(wafer, untouched);
    surfsim_wafer_destroy(wafer);
    surfsim_wafer_destroy(untouched);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(film_is_even_in_a_scalloped_trench),
        cmocka_unit_test(closed_neck_leaves_a_sealed_void),
        cmocka_unit_test(groove_fills_without_specks),
        cmocka_unit_test(film_lines_a_hole_as_far_as_the_sealed_face),
        cmocka_unit_test(film_lines_a_hole_that_ends_in_a_film_on_the_other_face),
        cmocka_unit_test(deposit_is_no_opening_and_strips_cleanly),
        cmocka_unit_test(failed_deposit_leaves_the_wafer_as_it_was),
    };
    return cmocka_run_group_tests(tests, etching_setup, etching_teardown);
}
