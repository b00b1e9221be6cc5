/* Shapes whose size follows from the plane rates alone. A straight mask edge with normal m is
 * undercut at U = min over slopes a of v(m sin a + z cos a) / sin a. */
#include "wafer/etching.h"

static surfsim_wafer *etched_polygon(const double *xy, size_t corners, double turn_deg,
                                     double minutes)
{
    surfsim_wafer *wafer = make_wafer(wafer_params(90, 90, 60));
    surfsim_mask_params mask = mask_params(xy, &corners);
    mask.rotate_deg = turn_deg;
    assert_ok(surfsim_wafer_mask(wafer, &mask));
    etch(wafer, minutes, SURFSIM_SIDE_TOP);
    return wafer;
}

static const double square_64[] = {-32, -32, 32, -32, 32, 32, -32, 32};

/* Across the pit, carried up the {111} walls to the face. */
static double pit_width(surfsim_wafer *wafer, double degrees)
{
    const double depth = 10;
    return reach_at(wafer, 0, 0, -depth, degrees, 45) +
           reach_at(wafer, 0, 0, -depth, degrees + 180, 45) + 2 * depth / TAN_111;
}

static void square_has_a_flat_floor(void **state)
{
    (void)state;
    surfsim_wafer *wafer = etched_polygon(square_64, 4, 0, 40);
    check_figure("floor", depth_at(wafer, 0, 0), R100 * 40, 0.5);
    surfsim_wafer_destroy(wafer);
}

static void square_closes_to_a_pyramid(void **state)
{
    (void)state;
    surfsim_wafer *wafer = etched_polygon(square_64, 4, 0, 75);
    for (int degrees = 0; degrees < 360; degrees += 90) {
        const double run =
            reach_at(wafer, 0, 0, -5, degrees, 45) - reach_at(wafer, 0, 0, -35, degrees, 45);
        check_figure("wall angle", atan2(30, run) / DEGREE, 54.74, 0.3);
    }
    check_figure("depth", depth_at(wafer, 0, 0), 64 / sqrt(2), 2);
    surfsim_wafer_destroy(wafer);
}

static void circle_gives_the_same_pyramid(void **state)
{
    (void)state;
    double circle[360][2];
    for (int n = 0; n < 360; n++) {
        circle[n][0] = 32 * cos(n * DEGREE);
        circle[n][1] = 32 * sin(n * DEGREE);
    }
    surfsim_wafer *wafer = etched_polygon(circle[0], 360, 0, 100);
    check_figure("width in x", pit_width(wafer, 0), 64, 2);
    check_figure("width in y", pit_width(wafer, 90), 64, 2);
    check_figure("half diagonal", reach_at(wafer, 0, 0, -10, 45, 45) + 10, 32 * sqrt(2), 2);
    check_figure("depth", depth_at(wafer, 0, 0), 64 / sqrt(2), 2);
    surfsim_wafer_destroy(wafer);
}

static void turned_square_gives_an_aligned_pit(void **state)
{
    (void)state;
    surfsim_wafer *wafer = etched_polygon(square_64, 4, 5, 100);
    const double half = 32 * (cos(5 * DEGREE) + sin(5 * DEGREE));
    for (int degrees = 0; degrees < 360; degrees += 90) {
        const double x = -18 * sin(degrees * DEGREE), y = 18 * cos(degrees * DEGREE);
        check_figure("half side", reach_at(wafer, x, y, -10, degrees, 45) + 10 / TAN_111, half,
                     1.5);
        assert_near(reach_at(wafer, -x, -y, -10, degrees, 45) + 10 / TAN_111, half, 1.5);
    }
    surfsim_wafer_destroy(wafer);
}

/* The mask's corner is at (72, 72). */
static surfsim_wafer *masked_mesa(void)
{
    surfsim_wafer *wafer = make_wafer(wafer_params(200, 200, 50));
    mask_box(wafer, -72, -72, 72, 72, SURFSIM_DRAWN_COVERED, SURFSIM_SIDE_TOP);
    return wafer;
}

#define JUST_UNDER_MASK (-0.25)

static void mesa_corners_retreat_and_bevel(void **state)
{
    (void)state;
    surfsim_wafer *wafer = masked_mesa();
    surfsim_wet_etch_params params = etch_params(32 / R100, SURFSIM_SIDE_TOP);
    params.pause_every_s = params.time_s / 4;
    for (int depth = 8; depth <= 32; depth += 8) {
        const surfsim_status status =
            depth == 8 ? surfsim_wafer_wet_etch(wafer, &params) : surfsim_wafer_resume(wafer);
        assert_int_equal(status, depth < 32 ? SURFSIM_PAUSED : SURFSIM_OK);
        check_figure("corner loss", reach_at(wafer, 72, 72, JUST_UNDER_MASK, 225, 100),
                     1.87 * depth, 2);
    }
    /* The bevel's tangent next to the diagonal, where its tip is at 29.7. */
    const double near = reach_at(wafer, 26, 72, JUST_UNDER_MASK, 270, 72);
    const double far = reach_at(wafer, 10, 72, JUST_UNDER_MASK, 270, 72);
    check_figure("bevel angle", atan2(near - far, 16) / DEGREE, 25.5, 3);
    surfsim_wafer_destroy(wafer);
}

/* A second etch with the same mask and bath keeps the skin. After another bath the mask holds the
 * walls directly, and those that should retreat lag by some cells. */
static void corners_go_on_retreating_in_a_second_etch(void **state)
{
    (void)state;
    surfsim_etchant_params bath;
    surfsim_etchant_params_init(&bath, sizeof bath);
    for (int same_bath = 1; same_bath >= 0; same_bath--) {
        bath.concentration_wt_percent = same_bath ? 30 : 40;
        bath.temperature_c = 80;
        surfsim_etchant *first;
        assert_ok(surfsim_etchant_create(ctx, &bath, &first));
        surfsim_wafer *wafer = masked_mesa();
        surfsim_wet_etch_params params = etch_params(3, SURFSIM_SIDE_TOP);
        params.etchant = first;
        assert_ok(surfsim_wafer_wet_etch(wafer, &params));
        const double before = reach_at(wafer, 72, 72, JUST_UNDER_MASK, 225, 100);
        etch(wafer, 16 / R100, SURFSIM_SIDE_TOP);
        check_figure("further loss", reach_at(wafer, 72, 72, JUST_UNDER_MASK, 225, 100) - before,
                     1.87 * 16, same_bath ? 2 : 6.5);
        surfsim_wafer_destroy(wafer);
        surfsim_etchant_destroy(first);
    }
}

static void corner_undercut_sets_the_retreat(void **state)
{
    (void)state;
    surfsim_etchant_params bath;
    surfsim_etchant_params_init(&bath, sizeof bath);
    bath.corner_undercut = 1.46;
    surfsim_etchant *adjusted;
    assert_ok(surfsim_etchant_create(ctx, &bath, &adjusted));
    surfsim_wafer *wafer = masked_mesa();
    surfsim_wet_etch_params params = etch_params(32 / R100, SURFSIM_SIDE_TOP);
    params.etchant = adjusted;
    assert_ok(surfsim_wafer_wet_etch(wafer, &params));
    const double loss = reach_at(wafer, 72, 72, JUST_UNDER_MASK, 225, 100);
    check_figure("corner ratio", loss / depth_at(wafer, 98, 98), 1.46, 0.05 * 1.46);
    surfsim_wafer_destroy(wafer);
    surfsim_etchant_destroy(adjusted);
}

/* With x along one {111} trace, the other is 70.53° from it, and the acute corners lie along the
 * direction that bisects them. */
static void parallelogram_on_110_has_upright_walls(void **state)
{
    (void)state;
    const double acute = acos(1.0 / 3), side = 64 / sin(acute), shear = side * cos(acute) / 2;
    const double xy[] = {-side / 2 - shear, -32, side / 2 - shear,  -32,
                         side / 2 + shear,  32,  -side / 2 + shear, 32};
    surfsim_wafer_params params = wafer_params(110, 80, 70);
    memcpy(params.orientation, (int32_t[]){1, 1, 0}, sizeof params.orientation);
    memcpy(params.x_axis, (double[]){1, -1, -2}, sizeof params.x_axis);
    surfsim_wafer *wafer = make_wafer(params);
    const surfsim_mask_params mask = mask_params(xy, &(size_t){4});
    assert_ok(surfsim_wafer_mask(wafer, &mask));
    etch(wafer, 40, SURFSIM_SIDE_TOP);

    /* The obtuse corners are where the floor is deepest, so the walls are measured next to them. */
    const double obtuse_x = side / 2 - shear, acute_deg = acute / DEGREE;
    for (int depth = 0; depth <= 30; depth += 15) {
        const double z = JUST_UNDER_MASK - depth;
        check_figure("width",
                     reach_at(wafer, obtuse_x - 8, 0 - 26, z, 270, 20) +
                         reach_at(wafer, 8 - obtuse_x, 26, z, 90, 20) + 52,
                     64, 1.5);
        const double gap = 8 * sin(acute) + 6 * cos(acute);
        check_figure("gap to a slanted side",
                     reach_at(wafer, obtuse_x - 8, -26, z, acute_deg - 90, 20), gap, 0.75);
    }
    const double along_x = cos(acute / 2), along_y = sin(acute / 2);
    const double rise =
        depth_at(wafer, 10 * along_x, 10 * along_y) - depth_at(wafer, 40 * along_x, 40 * along_y);
    check_figure("slope from an acute corner", atan2(rise, 30) / DEGREE, 35.26, 0.3);
    check_figure("depth", depth_at(wafer, 0, 0), 39.2, 1.5);
    surfsim_wafer_destroy(wafer);
}

/* A spoke's edges retreat at different rates, which takes its tip off its centre line. */
static double spoke_tip(surfsim_wafer *wafer, double degrees)
{
    double nearest = INFINITY;
    for (int tenths = -30; tenths <= 30; tenths += 2)
        nearest =
            fmin(nearest, reach_at(wafer, 0, 0, JUST_UNDER_MASK, degrees + tenths / 10.0, 170));
    return nearest;
}

static void wagon_wheel_spokes_retreat_by_their_underetch(void **state)
{
    (void)state;
    enum {
        SPOKES = 20
    };
    double xy[SPOKES][3][2] = {0};
    size_t corners[SPOKES];
    for (int spoke = 0; spoke < SPOKES; spoke++) {
        corners[spoke] = 3;
        for (int edge = 0; edge < 2; edge++) {
            xy[spoke][1 + edge][0] = 400 * cos((18 * spoke + 9 * edge - 4.5) * DEGREE);
            xy[spoke][1 + edge][1] = 400 * sin((18 * spoke + 9 * edge - 4.5) * DEGREE);
        }
    }
    surfsim_wafer *wafer = make_wafer(wafer_params(340, 340, 20));
    surfsim_mask_params mask = mask_params(xy[0][0], corners);
    mask.shapes.count = SPOKES;
    mask.drawn = SURFSIM_DRAWN_COVERED;
    assert_ok(surfsim_wafer_mask(wafer, &mask));
    etch(wafer, 10, SURFSIM_SIDE_TOP);
    for (int degrees = 18; degrees <= 36; degrees += 18) {
        double least = INFINITY, most = 0;
        for (int image = 0; image < 8; image++) {
            const int quarter_turns = image / 2;
            const double tip =
                spoke_tip(wafer, 90 * quarter_turns + (image % 2 ? -degrees : degrees));
            assert_true(isfinite(tip));
            least = fmin(least, tip);
            most = fmax(most, tip);
        }
        const double expected = degrees == 18 ? 129 : 143;
        check_figure("nearest tip", least, expected, 0.06 * expected);
        check_figure("farthest tip", most, expected, 0.06 * expected);
    }
    surfsim_wafer_destroy(wafer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(square_has_a_flat_floor),
        cmocka_unit_test(square_closes_to_a_pyramid),
        cmocka_unit_test(circle_gives_the_same_pyramid),
        cmocka_unit_test(turned_square_gives_an_aligned_pit),
        cmocka_unit_test(mesa_corners_retreat_and_bevel),
        cmocka_unit_test(corners_go_on_retreating_in_a_second_etch),
        cmocka_unit_test(corner_undercut_sets_the_retreat),
        cmocka_unit_test(parallelogram_on_110_has_upright_walls),
        cmocka_unit_test(wagon_wheel_spokes_retreat_by_their_underetch),
    };
    return cmocka_run_group_tests(tests, etching_setup, etching_teardown);
}
