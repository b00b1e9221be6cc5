#include "core/error.h"
#include "masks/shapes.h"
#include "support/support.h"

#include <stdlib.h>

static const ss_grid half = {.x0_um = -50, .y0_um = -50, .cell_um = 0.5, .nx = 200, .ny = 200};

static const char *warnings_on(const ss_grid *grid, surfsim_mask_params params)
{
    int16_t *distance = draw(grid, &params);
    ss_pattern pattern;
    assert_ok(ss_pattern_create(ctx, grid, &params, &pattern));
    ss_pattern_warn(ctx, grid, &pattern, distance);
    ss_pattern_release(&pattern);
    free(distance);
    return test_take_warnings();
}

static void corners_and_curves_raise_no_alarm(void **state)
{
    (void)state;
    shapes s = {0};
    add_box(&s, -30, -30, -10, -10);
    add_box(&s, -8, -30, -6, -10); /* four cells wide, and four cells away */
    add_box(&s, 0, -20, 2, -18);
    add_regular(&s, 15, 15, 10, 720, 0);
    add_regular(&s, 15, -15, 1.01, 64, 0);
    add_regular(&s, -20, 20, 8, 3, 0);
    add_polygon(&s, (const double[]){-15, -5, 0, -5, 0, 10}, 3);
    add_box(&s, 36, 30, 46, 40); /* turns out through the window's side */
    for (int turn_deg = 0; turn_deg <= 90; turn_deg++) {
        surfsim_mask_params params = turn_deg % 2 ? opened(&s) : covered(&s);
        params.rotate_deg = turn_deg;
        assert_string_equal(warnings_on(&half, params), "");
    }
}

static void a_circle_of_pixels_raises_no_alarm(void **state)
{
    (void)state;
    shapes s = {0};
    for (int row = -30; row <= 30; row++) {
        const double reach = floor(sqrt(900 - row * row)) + 0.5;
        add_box(&s, -0.5 * reach, 0.5 * row, 0.5 * reach, 0.5 * (row + 1));
    }
    assert_string_equal(warnings_on(&half, opened(&s)), "");
}

static void the_narrowest_feature_is_named_once(void **state)
{
    (void)state;
    shapes s = {0};
    add_box(&s, -20, -20, -18.1, 20);
    assert_contains(warnings_on(&half, opened(&s)), "is 1.9 µm wide: 3.8 cells");
    add_box(&s, 10, 7, 11.2, 8.4);
    assert_string_equal(warnings_on(&half, covered(&s)),
                        "the mask's narrowest film, at (10.6, 8.05), is 1.2 µm wide: 2.4 cells. "
                        "Features under 4 cells etch wrongly or not at all; a resolution of 0.3 µm "
                        "would do\n");
    const ss_grid advised = {.x0_um = -30, .y0_um = -30, .cell_um = 0.3, .nx = 200, .ny = 200};
    assert_string_equal(warnings_on(&advised, covered(&s)), "");
}

static void features_between_centres_are_found(void **state)
{
    (void)state;
    shapes line = {0}, slit = {0}, dot = {0}, moat = {0};
    add_box(&line, 5.3, -10, 5.4, 10);
    assert_contains(warnings_on(&half, opened(&line)), "opening, at (5.35, ");
    add_box(&slit, -20, -20, 20, 0.3);
    add_box(&slit, -20, 0.35, 20, 20);
    assert_contains(warnings_on(&half, opened(&slit)), "film, at (");
    assert_contains(warnings_on(&half, opened(&slit)), ", 0.325), is 0.05 µm");
    add_regular(&dot, 3, 3, 0.2, 16, 0);
    assert_contains(warnings_on(&half, opened(&dot)), "opening, at (3, 3), is 0.39");
    add_box(&moat, -20, -20, 0, 20);
    add_box(&moat, 0.3, -20, 0.5, 20);
    assert_contains(warnings_on(&half, opened(&moat)), "is 0.2 µm");
}

static void a_short_neck_is_found(void **state)
{
    (void)state;
    shapes s = {0};
    add_box(&s, -20, -10, -1, 10);
    add_box(&s, 1, -10, 20, 10);
    add_box(&s, -1, -0.5, 1, 0.5);
    assert_contains(warnings_on(&half, covered(&s)), "is 1 µm wide");
}

static void bias_and_sides_count(void **state)
{
    (void)state;
    shapes s = {0}, beside = {0};
    add_box(&s, -20, -10, 0, 10);
    add_box(&s, 3, -10, 20, 10);
    surfsim_mask_params params = opened(&s);
    params.bias_um = 1;
    assert_contains(warnings_on(&half, params), "is 1 µm wide");
    add_box(&beside, -50, -10, -48.8, 10);
    assert_string_equal(warnings_on(&half, opened(&beside)), "");
    ss_grid periodic = half;
    periodic.periodic = true;
    assert_contains(warnings_on(&periodic, opened(&beside)), "is 1.2 µm wide");
    add_box(&beside, 49.25, -10, 50, 10);
    assert_contains(warnings_on(&half, opened(&beside)), "is 1.5 µm wide");
    assert_contains(warnings_on(&periodic, opened(&beside)), "is 1.95 µm wide");
}

static void a_wagon_wheel_gives_one_warning(void **state)
{
    (void)state;
    for (int spokes = 18; spokes <= 180; spokes *= 10) {
        shapes s = {0};
        for (int spoke = 0; spoke < spokes; spoke++) {
            const double a = 2 * SS_PI * spoke / spokes, b = a + SS_PI / spokes;
            add_polygon(
                &s, (const double[]){0, 0, 45 * cos(a), 45 * sin(a), 45 * cos(b), 45 * sin(b)}, 3);
        }
        const char *text = warnings_on(&half, opened(&s));
        assert_contains(text, "tapers to a point");
        assert_string_equal(strchr(text, '\n'), "\n");
    }
}

static void missing_the_window_is_reported(void **state)
{
    (void)state;
    shapes far = {0}, all = {0}, none = {0}, small = {0};
    add_box(&far, 1000, 2000, 3000, 4000);
    assert_contains(warnings_on(&half, opened(&far)),
                    "miss the window: they span (1000, 2000) to (3000, 4000), and the window "
                    "(-50, -50) to (50, 50). The film has no opening");
    assert_contains(warnings_on(&half, covered(&far)), "No film is left");
    add_box(&all, -50, -50, 50, 50);
    assert_string_equal(warnings_on(&half, opened(&all)), "");
    assert_string_equal(warnings_on(&half, opened(&none)), "");
    add_box(&small, 0, 0, 4, 4);
    surfsim_mask_params params = opened(&small);
    params.bias_um = -2;
    assert_contains(warnings_on(&half, params), "or the bias removes them");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(corners_and_curves_raise_no_alarm),
        cmocka_unit_test(a_circle_of_pixels_raises_no_alarm),
        cmocka_unit_test(the_narrowest_feature_is_named_once),
        cmocka_unit_test(features_between_centres_are_found),
        cmocka_unit_test(a_short_neck_is_found),
        cmocka_unit_test(bias_and_sides_count),
        cmocka_unit_test(a_wagon_wheel_gives_one_warning),
        cmocka_unit_test(missing_the_window_is_reported),
    };
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
