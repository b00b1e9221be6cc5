#include "core/error.h"
#include "masks/shapes.h"
#include "support/support.h"

#include <stdlib.h>

#define BAND 2.5
#define LAST_BIT (1.01 / DISTANCE_ONE)
/* Details shorter than the scanlines' spacing, taken along a 45° edge, can be missed. */
#define SCANLINE (sqrt(2) / 8)
/* Bias rounds corners with chords. */
#define CHORD 0.01

static const ss_grid unit = {.cell_um = 1, .nx = 40, .ny = 32};
static const ss_grid periodic = {.cell_um = 1, .nx = 40, .ny = 32, .periodic = true};

/* The plain version: cut every edge at every other, and keep the parts with one side covered. */

typedef struct boundary {
    double ends[4096][4];
    size_t count;
} boundary;

static size_t list_edges(const shapes *s, double edges[][4])
{
    size_t first = 0;
    for (size_t p = 0; p < s->count; first += s->vertex_counts[p++])
        for (size_t v = 0; v < s->vertex_counts[p]; v++) {
            const size_t next = first + (v + 1) % s->vertex_counts[p];
            memcpy(edges[first + v], s->xy_um + 2 * (first + v), 2 * sizeof(double));
            memcpy(edges[first + v] + 2, s->xy_um + 2 * next, 2 * sizeof(double));
        }
    return first;
}

static bool is_covered(const shapes *s, double x, double y)
{
    const double *xy = s->xy_um;
    for (size_t p = 0; p < s->count; xy += 2 * s->vertex_counts[p++]) {
        int winding = 0;
        for (size_t v = 0; v < s->vertex_counts[p]; v++) {
            const double *a = xy + 2 * v, *b = xy + 2 * ((v + 1) % s->vertex_counts[p]);
            if ((a[1] <= y) != (b[1] <= y) && a[0] + (y - a[1]) / (b[1] - a[1]) * (b[0] - a[0]) > x)
                winding += b[1] > a[1] ? 1 : -1;
        }
        if (winding != 0)
            return true;
    }
    return false;
}

static double next_cut(const double e[4], double edges[][4], size_t count, double after)
{
    double next = 1;
    for (size_t i = 0; i < count; i++) {
        const double *f = edges[i], fx = f[2] - f[0], fy = f[3] - f[1];
        const double t =
            ((f[0] - e[0]) * fy - (f[1] - e[1]) * fx) / ((e[2] - e[0]) * fy - (e[3] - e[1]) * fx);
        if (t > after + 1e-9 && t < next)
            next = t;
    }
    return next;
}

static const boundary *boundary_of(const shapes *s)
{
    static double edges[4096][4];
    static boundary b;
    const size_t count = list_edges(s, edges);
    b.count = 0;
    for (size_t i = 0; i < count; i++) {
        const double *e = edges[i], dx = e[2] - e[0], dy = e[3] - e[1], off = 1e-7 / hypot(dx, dy);
        for (double t = 0; t < 1;) {
            const double next = next_cut(e, edges, count, t);
            const double x = e[0] + (t + next) / 2 * dx, y = e[1] + (t + next) / 2 * dy;
            const double part[4] = {e[0] + t * dx, e[1] + t * dy, e[0] + next * dx,
                                    e[1] + next * dy};
            assert_true(b.count < SS_COUNT(b.ends));
            if (is_covered(s, x - off * dy, y + off * dx) !=
                is_covered(s, x + off * dy, y - off * dx))
                memcpy(b.ends[b.count++], part, sizeof part);
            t = next;
        }
    }
    return &b;
}

static double plain_distance(const shapes *s, const boundary *b, double x, double y)
{
    double nearest = INFINITY;
    for (size_t i = 0; i < b->count; i++) {
        const double *e = b->ends[i], dx = e[2] - e[0], dy = e[3] - e[1];
        const double t = ((x - e[0]) * dx + (y - e[1]) * dy) / (dx * dx + dy * dy);
        const double on = fmin(fmax(t, 0), 1);
        nearest = fmin(nearest, hypot(x - e[0] - on * dx, y - e[1] - on * dy));
    }
    return is_covered(s, x, y) ? -nearest : nearest;
}

/* `params` must draw as `expected` does on an unbounded plane. Returns the mean error. */
static double check(const ss_grid *grid, surfsim_mask_params params, const shapes *expected,
                    double allowance)
{
    int16_t *distance = draw(grid, &params);
    const boundary *b = boundary_of(expected);
    const double sign = params.drawn == SURFSIM_DRAWN_COVERED ? 1 : -1;
    double total = 0;
    for (int j = 0; j < grid->ny; j++)
        for (int i = 0; i < grid->nx; i++) {
            const double x = grid->x0_um + (i + 0.5) * grid->cell_um;
            const double y = grid->y0_um + (j + 0.5) * grid->cell_um;
            const double plain = plain_distance(expected, b, x, y) / grid->cell_um;
            const double drawn = sign * distance[j * grid->nx + i] / DISTANCE_ONE;
            const double error = fabs(drawn - fmin(fmax(plain, -BAND), BAND));
            if (drawn == 0 || error > allowance)
                fail_msg("at (%g, %g) the distance is %g, not %g", x, y, drawn, plain);
            total += error;
        }
    free(distance);
    return total / (grid->nx * grid->ny);
}

static void lone_polygons_are_exact(void **state)
{
    (void)state;
    const ss_grid grid = {.x0_um = -7, .y0_um = 100, .cell_um = 0.25, .nx = 48, .ny = 44};
    uint64_t seed = 1;
    for (size_t sides = 3; sides < 30; sides++) {
        shapes s = {0};
        add_regular(&s, -1 + test_random(&seed), 105, 3.7, sides, 360 * test_random(&seed));
        check(&grid, sides % 2 ? covered(&s) : opened(&s), &s, LAST_BIT);
    }
}

static void random_unions_match_the_plain_version(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int trial = 0; trial < 60; trial++) {
        shapes s = {0};
        for (int p = 0; p < 4; p++) {
            double xy[10]; /* these cross themselves, and wind either way */
            for (int i = 0; i < 10; i++)
                xy[i] = 1 + (i % 2 ? 30 : 38) * test_random(&seed);
            add_polygon(&s, xy, 3 + (size_t)p % 3);
        }
        assert_near(check(&unit, covered(&s), &s, SCANLINE), 0, 1e-3);
    }
}

/* Vertices on cells' centres and corners: every kind of tie, touch and overlap. */
static void degenerate_unions_match_the_plain_version(void **state)
{
    (void)state;
    const ss_grid small = {.cell_um = 1, .nx = 12, .ny = 12};
    uint64_t seed = 5;
    for (int trial = 0; trial < 400; trial++) {
        shapes s = {0};
        for (int p = 0; p < 4; p++) {
            double xy[10];
            for (int i = 0; i < 10; i++)
                xy[i] = 1 + 2.5 * floor(5 * test_random(&seed));
            add_polygon(&s, xy, 3 + (size_t)p % 3);
        }
        check(&small, covered(&s), &s, SCANLINE);
    }
}

static void overlapping_boxes_match_the_plain_version(void **state)
{
    (void)state;
    uint64_t seed = 3;
    for (int trial = 0; trial < 40; trial++) {
        shapes s = {0};
        for (int p = 0; p < 8; p++) {
            const double x = 1.13 + floor(80 * test_random(&seed)) * 0.3;
            const double y = 1.21 + floor(60 * test_random(&seed)) * 0.3;
            add_box(&s, x, y, x + 0.6 * (p + 9), y + 0.9 * (12 - p));
        }
        check(&unit, opened(&s), &s, LAST_BIT);
    }
}

static void seams_and_keyhole_cuts_are_not_edges(void **state)
{
    (void)state;
    shapes ring = {0}, tiles = {0}, keyhole = {0};
    add_polygon(&keyhole, (const double[]){10, 6,  30, 6,  30, 26, 10, 26, 10, 15.5, 16, 15.5,
                                           16, 20, 24, 20, 24, 12, 16, 12, 16, 15.5, 10, 15.5},
                12);
    add_box(&tiles, 10, 6, 20.5, 12);
    add_box(&tiles, 20.5, 6, 30, 12);
    add_box(&tiles, 10, 12, 16, 15.498); /* a rounding gap, right over a row of centres */
    add_box(&tiles, 10, 15.502, 16, 20);
    add_box(&tiles, 30, 12, 24, 20);
    add_box(&tiles, 10, 20, 30, 26);
    for (int turn_deg = 0; turn_deg < 100; turn_deg += 9) {
        surfsim_mask_params params = covered(&keyhole);
        params.rotate_deg = turn_deg;
        ss_pattern turned;
        assert_ok(ss_pattern_create(ctx, &unit, &params, &turned));
        ring = (shapes){0};
        add_polygon(&ring, turned.xy_um, 12);
        ss_pattern_release(&turned);
        check(&unit, params, &ring, 0.01);
        params.shapes = covered(&tiles).shapes;
        check(&unit, params, &ring, 0.01);
    }
}

static void shapes_continue_through_the_sides(void **state)
{
    (void)state;
    shapes s = {0}, endless = {0};
    add_box(&s, 0, 0, 10.3, 32);
    add_box(&s, 20, 8, 39.7, 33); /* to a side that was rounded up */
    add_box(&s, 12, -5, 18, 0);   /* outside */
    add_box(&endless, -99, -99, 10.3, 99);
    add_box(&endless, 20, 8, 99, 99);
    check(&unit, covered(&s), &endless, LAST_BIT);
    surfsim_mask_params params = covered(&s);
    params.bias_um = -2;
    endless = (shapes){0};
    add_box(&endless, -99, -99, 8.3, 99);
    add_box(&endless, 22, 10, 99, 99);
    check(&unit, params, &endless, LAST_BIT);
}

static void add_rounded_box(shapes *s, double x0, double y0, double x1, double y1, double radius)
{
    double xy[4 * 33][2];
    for (int corner = 0; corner < 4; corner++)
        for (int v = 0; v <= 32; v++) {
            const double angle = (corner + v / 32.0) * SS_PI / 2;
            xy[33 * corner + v][0] = (corner % 3 == 0 ? x1 : x0) + radius * cos(angle);
            xy[33 * corner + v][1] = (corner < 2 ? y1 : y0) + radius * sin(angle);
        }
    add_polygon(s, xy[0], SS_COUNT(xy));
}

static void bias_leaves_no_trace_of_what_it_removes(void **state)
{
    (void)state;
    shapes s = {0}, grown = {0}, shrunk = {0};
    add_box(&s, 6, 6, 20.2, 25);
    add_box(&s, 21.7, 6, 24, 25);
    add_rounded_box(&grown, 6, 6, 20.2, 25, 1.3);
    add_rounded_box(&grown, 21.7, 6, 24, 25, 1.3);
    add_box(&shrunk, 7.3, 7.3, 18.9, 23.7);
    surfsim_mask_params params = opened(&s);
    params.bias_um = 1.3;
    check(&unit, params, &grown, CHORD);
    params.bias_um = -1.3;
    check(&unit, params, &shrunk, LAST_BIT);
    shapes all = {0}, none = {0};
    add_box(&all, -99, -99, 99, 99);
    params.bias_um = 1e8;
    check(&unit, params, &all, 0);
    params.bias_um = -1e8;
    check(&periodic, params, &none, 0);
}

/* On the side that the edge moves into, bias only shifts the distance. */
static void bias_moves_any_outline(void **state)
{
    (void)state;
    uint64_t seed = 4;
    for (int trial = 0; trial < 60; trial++) {
        shapes s = {0};
        for (size_t p = 0; p < 4; p++)
            add_regular(&s, 10 + 20 * test_random(&seed), 10 + 12 * test_random(&seed),
                        2 + 7 * test_random(&seed), 3 + p * p * p, 360 * test_random(&seed));
        surfsim_mask_params params = covered(&s);
        params.bias_um = 6 * test_random(&seed) - 3;
        int16_t *distance = draw(&unit, &params);
        const boundary *b = boundary_of(&s);
        for (int j = 0; j < unit.ny; j++)
            for (int i = 0; i < unit.nx; i++) {
                const double shifted = plain_distance(&s, b, i + 0.5, j + 0.5) - params.bias_um;
                const double drawn = (double)distance[j * unit.nx + i] / DISTANCE_ONE;
                const double expected = fmin(fmax(shifted, -BAND), BAND);
                if (shifted * params.bias_um > 0)
                    assert_near(drawn, expected, SCANLINE);
                else
                    assert_true((drawn - expected) * copysign(1, params.bias_um) < SCANLINE);
            }
        free(distance);
    }
}

static void bias_wraps_round_periodic_sides(void **state)
{
    (void)state;
    shapes s = {0}, tiled = {0};
    add_box(&s, 1, 0.7, 9, 8);
    for (int y = 0; y <= 32; y += 32)
        for (int x = 0; x <= 40; x += 40)
            add_rounded_box(&tiled, 1 + x, 0.7 + y, 9 + x, 8 + y, 3);
    surfsim_mask_params params = covered(&s);
    params.bias_um = 3;
    check(&periodic, params, &tiled, 0.07);
}

static void periodic_sides_wrap(void **state)
{
    (void)state;
    shapes s = {0}, tiled = {0};
    const double boxes[][4] = {{0, 4, 6, 9}, {33, 4, 40, 9}, {0, 15, 5, 20}, {28, 25, 39, 31.2}};
    for (size_t b = 0; b < SS_COUNT(boxes); b++) {
        add_box(&s, boxes[b][0], boxes[b][1], boxes[b][2], boxes[b][3]);
        for (int y = -32; y <= 32; y += 32)
            for (int x = -40; x <= 40; x += 40)
                add_box(&tiled, boxes[b][0] + x, boxes[b][1] + y, boxes[b][2] + x, boxes[b][3] + y);
    }
    check(&periodic, covered(&s), &tiled, 0.07);
}

static void turns_about_the_centre_then_shifts(void **state)
{
    (void)state;
    shapes s = {0}, expected = {0};
    add_box(&s, 22, 14, 30, 17.25);
    add_box(&expected, 21.75, 17, 25, 25);
    surfsim_mask_params params = covered(&s);
    params.rotate_deg = -270;
    params.offset_um[0] = 3;
    params.offset_um[1] = -1;
    check(&unit, params, &expected, LAST_BIT);
    ss_pattern pattern;
    assert_ok(ss_pattern_create(ctx, &unit, &params, &pattern));
    assert_true(pattern.xy_um[0] == 25 && pattern.xy_um[2] == 25);
    ss_pattern_release(&pattern);
}

static void nothing_drawn_is_a_blanket_or_bare(void **state)
{
    (void)state;
    shapes none = {0}, flat = {0};
    add_polygon(&flat, (const double[]){3, 3, 13, 8, 23, 13}, 3);
    check(&unit, (surfsim_mask_params){.bias_um = 5}, &none, 0);
    check(&periodic, covered(&none), &none, 0);
    check(&unit, opened(&flat), &none, 0);
}

static void bad_values_are_named(void **state)
{
    (void)state;
    shapes s = {0};
    add_box(&s, 0, 0, 1, 1);
    ss_pattern pattern;
    const struct {
        surfsim_mask_params params;
        const char *message;
    } cases[] = {
        {{.rotate_deg = NAN}, "rotate_deg is nan"},
        {{.offset_um = {0, INFINITY}}, "offset_um[1] is inf"},
        {{.bias_um = 1e300}, "bias_um is 1e+300"},
        {{.drawn = 2}, "drawn is 2"},
        {{.shapes = {NULL, s.vertex_counts, 1}}, "is NULL"},
        {{.shapes = {s.xy_um, (const size_t[]){2}, 1}}, "polygon 1 of 1 has 2 vertices"},
        {{.shapes = {(const double[]){0, 0, 1, NAN, 1, 1}, (const size_t[]){3}, 1}},
         "vertex 2 of polygon 1"},
    };
    for (size_t i = 0; i < SS_COUNT(cases); i++)
        assert_fails(ss_pattern_create(ctx, &unit, &cases[i].params, &pattern),
                     SURFSIM_ERR_ARGUMENT, cases[i].message);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lone_polygons_are_exact),
        cmocka_unit_test(random_unions_match_the_plain_version),
        cmocka_unit_test(degenerate_unions_match_the_plain_version),
        cmocka_unit_test(overlapping_boxes_match_the_plain_version),
        cmocka_unit_test(seams_and_keyhole_cuts_are_not_edges),
        cmocka_unit_test(shapes_continue_through_the_sides),
        cmocka_unit_test(bias_leaves_no_trace_of_what_it_removes),
        cmocka_unit_test(bias_moves_any_outline),
        cmocka_unit_test(bias_wraps_round_periodic_sides),
        cmocka_unit_test(periodic_sides_wrap),
        cmocka_unit_test(turns_about_the_centre_then_shifts),
        cmocka_unit_test(nothing_drawn_is_a_blanket_or_bare),
        cmocka_unit_test(bad_values_are_named),
    };
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
