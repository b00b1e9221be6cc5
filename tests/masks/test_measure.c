/* Measures openings over depth maps whose shapes are known exactly. */
#include "core/error.h"
#include "masks/shapes.h"
#include "support/support.h"

#define CELLS 120
#define CELL_UM 0.5
#define THICKNESS_UM 20
#define TENTH (0.1 * CELL_UM)
#define WALL_111 sqrt(2)
#define UPRIGHT 1e9

static const ss_grid mirror = {.cell_um = CELL_UM, .nx = CELLS, .ny = CELLS};
static const ss_grid periodic = {.cell_um = CELL_UM, .nx = CELLS, .ny = CELLS, .periodic = true};

static float depth_um[CELLS][CELLS];
static surfsim_opening found[64];
static size_t found_count;

static int clear_wafer(void **state)
{
    (void)state;
    memset(depth_um, 0, sizeof depth_um);
    return 0;
}

static double centre_um(int cell)
{
    return (cell + 0.5) * CELL_UM;
}

/* A pit whose rim, at depth `top`, is the given box. */
static void dig(double x0, double y0, double x1, double y1, double top, double bottom, double slope)
{
    for (int j = 0; j < CELLS; j++)
        for (int i = 0; i < CELLS; i++) {
            const double x = centre_um(i), y = centre_um(j);
            const double within = fmin(fmin(x - x0, x1 - x), fmin(y - y0, y1 - y));
            const double depth = fmin(top + slope * within, bottom);
            if (within > 0 && depth > depth_um[j][i])
                depth_um[j][i] = depth >= THICKNESS_UM ? NAN : (float)depth;
        }
}

static void roughen(uint64_t *seed)
{
    for (int j = 0; j < CELLS; j++)
        for (int i = 0; i < CELLS; i++)
            if (depth_um[j][i] > 0)
                depth_um[j][i] += (float)(TENTH * (test_random(seed) - 0.5));
}

static void keep(void *user, const surfsim_opening *opening)
{
    (void)user;
    assert_true(found_count < SS_COUNT(found));
    found[found_count++] = *opening;
}

static size_t measure(const ss_grid *grid, surfsim_mask_params params)
{
    ss_pattern pattern;
    assert_ok(ss_pattern_create(ctx, grid, &params, &pattern));
    pattern.step = 3;
    found_count = 0;
    assert_ok(ss_pattern_measure(ctx, grid, &pattern, SURFSIM_SIDE_BOTTOM, depth_um[0],
                                 THICKNESS_UM, keep, NULL));
    ss_pattern_release(&pattern);
    return found_count;
}

static void assert_bounds(const surfsim_opening *opening, double x0, double y0, double x1,
                          double y1)
{
    const double expected[4] = {x0, y0, x1, y1};
    for (int n = 0; n < 4; n++)
        assert_near(opening->bounds_um[n], expected[n], 1e-6);
}

static void frusta_are_measured_between_the_centres(void **state)
{
    uint64_t seed = 1;
    for (int trial = 0; trial < 40; trial++) {
        const double x0 = 10 + test_random(&seed), y0 = 12 + test_random(&seed);
        const double x1 = 45 + test_random(&seed), y1 = 40 + test_random(&seed);
        const double under = trial % 4 ? 3 * test_random(&seed) : 0;
        const double depth = 4 + 9 * test_random(&seed);
        shapes s = {0};
        add_box(&s, x0, y0, x1, y1);
        clear_wafer(state);
        dig(x0 - under, y0 - under, x1 + under, y1 + under, 0, depth, WALL_111);
        roughen(&seed);
        assert_int_equal(measure(&mirror, opened(&s)), 1);
        assert_bounds(found, x0, y0, x1, y1);
        assert_near(found->area_um2, (x1 - x0) * (y1 - y0), 1.01 * CELL_UM * CELL_UM);
        assert_near(found->depth_um, depth, TENTH);
        assert_near(found->floor_size_um[0], x1 - x0 + 2 * under - 2 * depth / WALL_111, 2 * TENTH);
        assert_near(found->floor_size_um[1], y1 - y0 + 2 * under - 2 * depth / WALL_111, 2 * TENTH);
        assert_near(found->underetch_um, under, TENTH);
        assert_near(found->max_underetch_um, under, 5 * TENTH);
        assert_true(found->step == 3 && found->side == SURFSIM_SIDE_BOTTOM && !found->through);
    }
}

static void pyramids_and_grooves_have_their_full_depth(void **state)
{
    uint64_t seed = 2;
    for (int trial = 0; trial < 40; trial++) {
        const double x0 = 10 + test_random(&seed), y0 = 12 + test_random(&seed);
        const double width = 15 + test_random(&seed), longer = trial % 2 ? 0 : 20.3;
        shapes s = {0};
        add_box(&s, x0, y0, x0 + width + longer, y0 + width);
        clear_wafer(state);
        dig(x0, y0, x0 + width + longer, y0 + width, 0, 99, WALL_111);
        assert_int_equal(measure(&mirror, opened(&s)), 1);
        assert_near(found->depth_um, width / 2 * WALL_111, TENTH);
        assert_near(found->floor_size_um[0], longer, 2 * TENTH);
        assert_near(found->floor_size_um[1], 0, 2 * TENTH);
    }
}

static void a_hole_is_as_deep_as_the_wafer(void **state)
{
    (void)state;
    shapes s = {0};
    add_box(&s, 5.2, 5.1, 55.4, 45.3);
    dig(5.2, 5.1, 55.4, 45.3, 0, 99, WALL_111);
    assert_int_equal(measure(&mirror, opened(&s)), 1);
    assert_true(found->through);
    assert_near(found->depth_um, THICKNESS_UM, 1e-9);
    assert_near(found->floor_size_um[0], 50.2 - 2 * THICKNESS_UM / WALL_111, TENTH);
    assert_near(found->floor_size_um[1], 40.2 - 2 * THICKNESS_UM / WALL_111, TENTH);
}

static void upright_walls_are_placed_within_half_a_cell(void **state)
{
    (void)state;
    shapes s = {0};
    add_box(&s, 20, 20, 40, 30);
    dig(13.6, 13.6, 46.4, 36.4, 0, 6.4, UPRIGHT);
    assert_int_equal(measure(&mirror, opened(&s)), 1);
    assert_near(found->depth_um, 6.4, 1e-6);
    assert_near(found->floor_size_um[0], 32.8, CELL_UM);
    assert_near(found->underetch_um, 6.4, CELL_UM / 2);
}

static void a_mesa_shows_its_corners_retreat(void **state)
{
    (void)state;
    const double side = 0.4, retreat = 3.1, depth = 2, reach = 20 - retreat / sqrt(2);
    shapes s = {0};
    add_box(&s, 10, 10, 50, 50);
    for (int j = 0; j < CELLS; j++)
        for (int i = 0; i < CELLS; i++) {
            const double x = fabs(centre_um(i) - 30), y = fabs(centre_um(j) - 30);
            const double far = fmax(x, y) - reach, near = fmin(x, y) - reach;
            const double outside = fmax(fmax(x, y) - 20 + side, (2 * far + near) / sqrt(5));
            depth_um[j][i] = (float)fmin(fmax(WALL_111 * outside, 0), depth);
        }
    assert_int_equal(measure(&mirror, covered(&s)), 1);
    assert_bounds(found, 0, 0, 60, 60);
    assert_near(found->floor_size_um[0], 60, 1e-9);
    assert_near(found->underetch_um, side, TENTH);
    assert_near(found->max_underetch_um, retreat, CELL_UM / 2);
}

static void the_deepest_point_may_lie_under_the_film(void **state)
{
    (void)state;
    shapes ring = {0};
    add_box(&ring, 20, 20, 40, 24);
    add_box(&ring, 20, 36, 40, 40);
    add_box(&ring, 20, 20, 24, 40);
    add_box(&ring, 36, 20, 40, 40);
    dig(20, 20, 40, 40, 0, 99, WALL_111);
    assert_int_equal(measure(&mirror, opened(&ring)), 1);
    assert_near(found->depth_um, 10 * WALL_111, TENTH);
    assert_near(found->underetch_um, 0, TENTH);
    assert_near(found->max_underetch_um, 6, CELL_UM / 2); /* half the island that came loose */
}

static void a_second_mask_is_judged_from_the_floor_it_lies_on(void **state)
{
    (void)state;
    uint64_t seed = 3;
    shapes s = {0};
    dig(2, 2, 40, 58, 0, 5, WALL_111);
    dig(10, 45, 30, 53, 5, 18, UPRIGHT); /* deeper, but covered */
    add_box(&s, 12, 12, 28, 30);
    dig(11.2, 11.2, 28.8, 30.8, 5, 8, WALL_111);
    add_box(&s, 45, 20, 55, 30);
    dig(44.2, 19.2, 55.8, 30.8, 0, 3, WALL_111);
    roughen(&seed);
    assert_int_equal(measure(&mirror, opened(&s)), 2);
    for (int n = 0; n < 2; n++) {
        assert_near(found[n].depth_um, n ? 3 : 8, TENTH);
        assert_near(found[n].floor_size_um[0], (n ? 11.6 : 17.6) - 6 / WALL_111, 2 * TENTH);
        assert_near(found[n].underetch_um, 0.8, TENTH);
        assert_near(found[n].max_underetch_um, 0.8, 5 * TENTH);
    }
}

static void periodic_sides_join_openings(void **state)
{
    (void)state;
    shapes s = {0};
    for (int y = 0; y <= 60; y += 60)
        for (int x = 0; x <= 60; x += 60) {
            add_box(&s, x - 8, y - 6, x + 5, y + 7);
            dig(x - 9, y - 7, x + 6, y + 8, 0, 3, WALL_111);
        }
    add_box(&s, 0, 25, 60, 35);
    dig(-99, 25, 99, 35, 0, 3, WALL_111);
    assert_int_equal(measure(&mirror, opened(&s)), 5);
    assert_bounds(found, 0, 0, 5, 7);
    assert_int_equal(measure(&periodic, opened(&s)), 2);
    assert_bounds(&found[0], 52, 54, 65, 67);
    assert_near(found[0].area_um2, 169, CELL_UM * CELL_UM);
    assert_near(found[0].floor_size_um[0], 15 - 6 / WALL_111, TENTH);
    assert_near(found[0].underetch_um, 1, TENTH);
    assert_bounds(&found[1], 0, 25, 60, 35);
    assert_near(found[1].floor_size_um[0], 60, 1e-9);
}

static void unetched_and_blanket_wafers(void **state)
{
    (void)state;
    shapes diamond = {0}, none = {0};
    add_regular(&diamond, 30.1, 30.2, 10, 4, 0);
    assert_int_equal(measure(&mirror, opened(&diamond)), 1);
    assert_bounds(found, 20.1, 20.2, 40.1, 40.2);
    assert_near(found->area_um2, 200, 2);
    assert_near(found->floor_size_um[0], 20, 1e-6);
    assert_true(found->depth_um == 0 && found->max_underetch_um == 0);
    assert_int_equal(measure(&mirror, opened(&none)), 0);
    dig(-99, -99, 99, 99, 0, 7, UPRIGHT);
    for (int wraps = 0; wraps < 2; wraps++) {
        assert_int_equal(measure(wraps ? &periodic : &mirror, covered(&none)), 1);
        assert_bounds(found, 0, 0, 60, 60);
        assert_true(found->depth_um == 7 && found->area_um2 == 3600 && found->underetch_um == 0);
    }
}

static void check_sane(void *user, const surfsim_opening *opening)
{
    const ss_grid *grid = user;
    const double size_um[2] = {grid->nx * CELL_UM, grid->ny * CELL_UM};
    for (int axis = 0; axis < 2; axis++) {
        const double width_um = opening->bounds_um[axis + 2] - opening->bounds_um[axis];
        assert_near(opening->bounds_um[axis], size_um[axis] / 2, size_um[axis] / 2 + 1e-6);
        assert_near(width_um, size_um[axis] / 2, size_um[axis] / 2 + 1e-6);
        assert_near(opening->floor_size_um[axis], size_um[axis] / 2, size_um[axis] / 2);
    }
    assert_true(opening->area_um2 > 0 && opening->area_um2 <= size_um[0] * size_um[1]);
    assert_true(opening->depth_um >= 0 && opening->depth_um <= THICKNESS_UM);
    assert_true(opening->underetch_um >= 0 && opening->underetch_um <= opening->max_underetch_um);
    assert_true(isfinite(opening->max_underetch_um));
    found_count++;
}

static void any_mask_over_any_depths_gives_sane_figures(void **state)
{
    (void)state;
    uint64_t seed = 4;
    found_count = 0;
    for (int trial = 0; trial < 1500; trial++) {
        ss_grid grid = {.cell_um = CELL_UM, .nx = 1 + trial % 23, .ny = 1 + trial % 19};
        grid.periodic = test_random(&seed) < 0.5;
        shapes s = {0};
        for (size_t p = 0; p < 3; p++)
            add_regular(&s, 10 * test_random(&seed), 10 * test_random(&seed),
                        5 * test_random(&seed), 3 + p, 45 * floor(8 * test_random(&seed)));
        surfsim_mask_params params = trial % 2 ? opened(&s) : covered(&s);
        params.bias_um = trial % 3 ? 0 : 2 * test_random(&seed) - 1;
        float depths_um[23 * 19];
        for (size_t n = 0; n < SS_COUNT(depths_um); n++) {
            const double depth = (THICKNESS_UM + 10) * test_random(&seed) - 9.9;
            depths_um[n] = depth > THICKNESS_UM ? NAN : (float)fmax(depth, 0);
        }
        ss_pattern pattern;
        assert_ok(ss_pattern_create(ctx, &grid, &params, &pattern));
        assert_ok(ss_pattern_measure(ctx, &grid, &pattern, SURFSIM_SIDE_TOP, depths_um,
                                     THICKNESS_UM, check_sane, &grid));
        ss_pattern_release(&pattern);
    }
    assert_true(found_count > 1000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(frusta_are_measured_between_the_centres, clear_wafer),
        cmocka_unit_test_setup(pyramids_and_grooves_have_their_full_depth, clear_wafer),
        cmocka_unit_test_setup(a_hole_is_as_deep_as_the_wafer, clear_wafer),
        cmocka_unit_test_setup(upright_walls_are_placed_within_half_a_cell, clear_wafer),
        cmocka_unit_test_setup(a_mesa_shows_its_corners_retreat, clear_wafer),
        cmocka_unit_test_setup(the_deepest_point_may_lie_under_the_film, clear_wafer),
        cmocka_unit_test_setup(a_second_mask_is_judged_from_the_floor_it_lies_on, clear_wafer),
        cmocka_unit_test_setup(periodic_sides_join_openings, clear_wafer),
        cmocka_unit_test_setup(unetched_and_blanket_wafers, clear_wafer),
        cmocka_unit_test(any_mask_over_any_depths_gives_sane_figures),
    };
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
