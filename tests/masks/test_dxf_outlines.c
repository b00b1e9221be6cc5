/* How a DXF file's lines become outlines, and its outlines shapes and holes. */
#include "io/report.h"
#include "masks/dxf_text.h"
#include "masks/files.h"
#include "support/support.h"

/* A string has one character for each unit square along y = 0.5: '#' if it is covered. */
static void assert_row(const char *expected)
{
    char row[64] = "";
    for (size_t n = 0; expected[n]; n++)
        row[n] = dxf_covers((double)n + 0.51, 0.52) ? '#' : '.';
    assert_string_equal(row, expected);
}

/* A box across that row. Wider ones are taller, so that they nest. */
static void put_span(double x0, double x1)
{
    dxf_put_box(x0, x0 - x1, x1, x1 - x0);
}

static void outlines_within_outlines_are_holes_and_islands(void **state)
{
    (void)state;
    for (int32_t nested = 0; nested <= SURFSIM_NESTED_FILLED; nested++) {
        dxf_start();
        for (int n = 0; n < 4; n++)
            put_span((3 * n) % 4, 8 - (3 * n) % 4);
        dxf_put("0 ENDSEC");
        assert_ok(dxf_read((ssio_dxf_choice){.nested = nested}));
        assert_row(nested == SURFSIM_NESTED_FILLED ? "########." : "#.#..#.#.");
    }
}

static void outlines_that_cross_or_repeat_merge(void **state)
{
    (void)state;
    dxf_start();
    put_span(0, 8);
    put_span(0, 8);
    put_span(1, 4); /* two holes that overlap */
    put_span(3, 6);
    put_span(3, 6);
    put_span(10, 15); /* two plates, with a hole where they overlap */
    put_span(12, 17);
    put_span(13, 14);
    assert_ok(dxf_finish());
    assert_row("#.....##..###.###.");
}

static void the_cuts_between_merged_holes_leave_no_trace_in_the_film(void **state)
{
    (void)state;
    dxf_start();
    dxf_put_box(5, 5, 55, 55);
    dxf_put_box(10, 25, 50, 35);
    dxf_put_box(25, 10, 35, 50);
    assert_ok(dxf_finish());
    shapes plate = {0};
    for (int side = 0; side < 2; side++) {
        add_box(&plate, 5 + 45 * side, 5, 10 + 45 * side, 55);
        add_box(&plate, 5, 5 + 45 * side, 55, 10 + 45 * side);
        add_box(&plate, 5 + 30 * side, 5, 25 + 30 * side, 25);
        add_box(&plate, 5 + 30 * side, 35, 25 + 30 * side, 55);
    }
    assert_near(mask_difference_um(&dxf_shapes, &plate), 0, 1e-3);
}

static void a_bar_across_a_slot_is_no_hole_though_its_corners_are_inside(void **state)
{
    (void)state;
    dxf_start();
    dxf_put("0 LWPOLYLINE 70 1 10 0 20 -5 10 9 20 -5 10 9 20 5 10 3 20 5 10 3 20 -3 10 2 20 -3 "
            "10 2 20 5 10 0 20 5");
    dxf_put_box(1, 0, 8, 1);
    assert_ok(dxf_finish());
    assert_row("#########.");
}

static void a_hole_may_touch_its_outline(void **state)
{
    (void)state;
    dxf_start();
    dxf_put("0 CIRCLE 10 5 20 0.5 40 5 0 CIRCLE 10 %.9f 20 %.9f 40 3", 5 + 2 * cos(0.05),
            0.5 + 2 * sin(0.05));
    dxf_put_box(12, -2, 16, 2);
    dxf_put_box(12, 0, 14, 2);
    assert_ok(dxf_finish());
    assert_row("####..........##.");
}

static void a_figure_of_eight_is_a_hole_in_both_its_halves(void **state)
{
    (void)state;
    dxf_start();
    put_span(0, 6);
    dxf_put("0 LWPOLYLINE 70 1 10 1 20 -1 10 5 20 2 10 5 20 -1 10 1 20 2");
    assert_ok(dxf_finish());
    assert_row("#....#.");
}

static void a_block_makes_holes_in_what_it_is_placed_on(void **state)
{
    (void)state;
    dxf_put(DXF_HEADER_IN(13)
                DXF_BLOCKS("0 BLOCK 2 H 0 CIRCLE 40 0.4 0 ENDBLK") "0 SECTION 2 ENTITIES");
    dxf_put("0 INSERT 2 h 10 1.5 20 0.5 70 3 44 2 71 2 45 2");
    put_span(0, 8);
    assert_ok(dxf_finish());
    assert_row("#.#.#.##.");
}

static void filled_entities_are_never_holes_and_hatches_obey_their_style(void **state)
{
    (void)state;
    const char *const rows[] = {"#.#..#.#.###", "#......#.###", "########.###"};
    for (int style = 0; style < 3; style++) {
        dxf_start();
        dxf_put("0 HATCH 91 4");
        for (int n = 0; n < 4; n++)
            dxf_put("92 2 72 0 73 1 93 4 10 %d 20 %d 10 %d 20 %d 10 %d 20 %d 10 %d 20 %d 97 0", n,
                    n - 5, 8 - n, n - 5, 8 - n, 5 - n, n, 5 - n);
        dxf_put("75 %d 0 SOLID 10 10 20 0 11 11 21 0 12 10 22 1 13 11 23 1", style);
        put_span(9, 12);
        assert_ok(dxf_finish());
        assert_row(rows[style]);
    }
}

/* Shapes of one size cannot nest, so within the frame they must cut out just their union. */
static void random_holes_cut_out_their_union(void **state)
{
    (void)state;
    enum {
        HOLES = 12
    };
    uint64_t seed = 1;
    for (int trial = 0; trial < 20; trial++) {
        double centres[HOLES][2];
        dxf_start();
        dxf_put_box(-5, -5, 17, 17);
        for (int n = 0; n < HOLES; n++) {
            /* Whole numbers make edges that coincide. */
            const double x = centres[n][0] = floor(12 * test_random(&seed));
            const double y = centres[n][1] = floor(12 * test_random(&seed));
            if (trial % 2)
                dxf_put("0 CIRCLE 10 %g 20 %g 40 2", x, y);
            else
                dxf_put_box(x - 2, y - 2, x + 2, y + 2);
        }
        assert_ok(dxf_finish());
        for (int sample = 0; sample < 300; sample++) {
            const double x = 18 * test_random(&seed) - 3, y = 18 * test_random(&seed) - 3;
            double nearest = INFINITY;
            for (int n = 0; n < HOLES; n++) {
                const double dx = fabs(x - centres[n][0]), dy = fabs(y - centres[n][1]);
                nearest = fmin(nearest, trial % 2 ? hypot(dx, dy) : fmax(dx, dy));
            }
            assert_true(fabs(nearest - 2) < 0.005 || dxf_covers(x, y) == (nearest > 2));
        }
    }
}

enum {
    BOARD = 6
};

static bool is_black(const bool *board, int x, int y)
{
    return x >= 0 && x < BOARD && y >= 0 && y < BOARD && board[BOARD * y + x];
}

/* Every edge between black and white, shuffled, in either direction and some twice. */
static void put_board(const bool *board, uint64_t *seed)
{
    enum {
        SIDE = BOARD + 1,
        EDGES = 2 * SIDE * SIDE
    };
    const int stride = 6 * (int)(test_random(seed) * 5) * 7 + 1 + 2 * (test_random(seed) < 0.5);
    for (int n = 0; n < EDGES; n++) {
        const int edge = n * stride % EDGES, up = edge % 2, x = edge / 2 % SIDE,
                  y = edge / 2 / SIDE;
        if (is_black(board, x, y) == is_black(board, x - up, y - !up))
            continue;
        do {
            const int back = test_random(seed) < 0.5;
            dxf_put_line(x + back * !up, y + back * up, x + !back * !up, y + !back * up);
        } while (test_random(seed) < 0.1);
    }
}

static void loose_lines_round_random_squares_give_those_squares(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int trial = 0; trial < 300; trial++) {
        bool board[BOARD * BOARD];
        for (int n = 0; n < BOARD * BOARD; n++)
            board[n] = test_random(&seed) < 0.6;
        dxf_start();
        put_board(board, &seed);
        assert_ok(dxf_finish());
        for (int y = 0; y < BOARD; y++)
            for (int x = 0; x < BOARD; x++)
                assert_int_equal(dxf_covers(x + 0.511, y + 0.523), is_black(board, x, y));
    }
}

static void rectangles_of_lines_may_share_a_side(void **state)
{
    (void)state;
    dxf_start();
    for (int x = 0; x < 4; x += 2) {
        dxf_put_line(x, 0, x + 2, 0);
        dxf_put_line(x + 2, 1, x + 2, 0);
        dxf_put_line(x + 2, 1, x, 1);
        dxf_put_line(x, 1, x, 0);
    }
    assert_ok(dxf_finish());
    assert_row("####.");
}

static void put_triangle(double size_um, double gap_um)
{
    dxf_start();
    dxf_put_line(0, 0, size_um, 0);
    dxf_put_line(0, size_um, 0, 0);
    dxf_put_line(size_um, gap_um, 0, size_um);
}

static void gaps_from_rounding_are_closed_and_others_named(void **state)
{
    (void)state;
    const double sizes_um[] = {10, 1000, 1e5}, widest_um[] = {0.01, 0.1, 1};
    for (size_t n = 0; n < SS_COUNT(sizes_um); n++) {
        put_triangle(sizes_um[n], 0.9 * widest_um[n]);
        assert_ok(dxf_finish());
        assert_row("###");
        put_triangle(sizes_um[n], 1.1 * widest_um[n]);
        assert_fails(dxf_finish(), SURFSIM_ERR_ARGUMENT, "does not close");
    }
    put_triangle(10, 0.5);
    assert_fails(dxf_finish(), SURFSIM_ERR_ARGUMENT,
                 ", line 16: an outline does not close at (10, 0) µm; the nearest loose end, from "
                 "line 36, is 0.5 µm away");
    assert_contains(surfsim_context_message(ctx), scratch_path);

    put_triangle(10, 0);
    dxf_put_line(0, 0, -1, -1);
    assert_fails(dxf_finish(), SURFSIM_ERR_ARGUMENT, "at (0, 0) µm, where 3 lines meet");

    dxf_put(DXF_HEADER_IN(4) DXF_ENTITIES("0 LWPOLYLINE 10 1 20 2 10 3 20 2 10 3 20 4"));
    assert_fails(dxf_read((ssio_dxf_choice){0}), SURFSIM_ERR_ARGUMENT,
                 "at (1000, 2000) µm, drawn as (1, 2)");
}

static void chords_stay_within_5_nm_of_a_circle(void **state)
{
    (void)state;
    for (int power = 0; power <= 5; power++) {
        const double radius = pow(10, power);
        dxf_put(DXF_HEADER_IN(13) DXF_BLOCKS("0 BLOCK 2 C 0 CIRCLE 40 1 0 ENDBLK")
                    DXF_ENTITIES("0 INSERT 2 C 41 %g 42 %g"),
                radius, -radius);
        assert_ok(dxf_read((ssio_dxf_choice){0}));
        const double *xy = dxf_shapes.xy_um;
        assert_near(hypot(xy[0] + xy[2], xy[1] + xy[3]) / 2, radius, 0.005);
        assert_near(dxf_shapes.extent_um[1], -radius, 1e-9);
    }
}

static void a_closed_spline_through_fit_points_is_smooth(void **state)
{
    (void)state;
    dxf_start();
    dxf_put("0 SPLINE 70 1");
    for (int angle_deg = 0; angle_deg < 360; angle_deg += 30)
        dxf_put("11 %.9f 21 %.9f", 10 * cos(angle_deg * SS_RADIANS_PER_DEGREE),
                10 * sin(angle_deg * SS_RADIANS_PER_DEGREE));
    assert_ok(dxf_finish());
    assert_true(dxf_shapes.vertex_count > 64);
    for (size_t n = 0; n < dxf_shapes.vertex_count; n++)
        assert_near(hypot(dxf_shapes.xy_um[2 * n], dxf_shapes.xy_um[2 * n + 1]), 10, 0.003);
}

static void a_wide_closed_polyline_is_a_ring(void **state)
{
    (void)state;
    dxf_start();
    dxf_put("0 LWPOLYLINE 70 1 43 2 10 1 20 0 42 1 10 7 20 0 42 1");
    assert_ok(dxf_finish());
    assert_row("##....##.");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(outlines_within_outlines_are_holes_and_islands),
        cmocka_unit_test(outlines_that_cross_or_repeat_merge),
        cmocka_unit_test(the_cuts_between_merged_holes_leave_no_trace_in_the_film),
        cmocka_unit_test(a_bar_across_a_slot_is_no_hole_though_its_corners_are_inside),
        cmocka_unit_test(a_hole_may_touch_its_outline),
        cmocka_unit_test(a_figure_of_eight_is_a_hole_in_both_its_halves),
        cmocka_unit_test(a_block_makes_holes_in_what_it_is_placed_on),
        cmocka_unit_test(filled_entities_are_never_holes_and_hatches_obey_their_style),
        cmocka_unit_test(random_holes_cut_out_their_union),
        cmocka_unit_test(loose_lines_round_random_squares_give_those_squares),
        cmocka_unit_test(rectangles_of_lines_may_share_a_side),
        cmocka_unit_test(gaps_from_rounding_are_closed_and_others_named),
        cmocka_unit_test(chords_stay_within_5_nm_of_a_circle),
        cmocka_unit_test(a_closed_spline_through_fit_points_is_smooth),
        cmocka_unit_test(a_wide_closed_polyline_is_a_ring),
    };
    return cmocka_run_group_tests(tests, scratch_setup, dxf_teardown);
}
