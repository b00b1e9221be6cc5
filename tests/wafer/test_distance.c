/* The kernels on distance fields against plain loops over dense voxels. */
#include "support/field_from_function.h"
#include "wafer/coating.h"
#include "wafer/etching.h"
#include "wafer/reach.h"
#include "wafer/shaping.h"
#include "wafer/state.h"

#include <stdlib.h>

enum {
    K_LOW = -20,
    K_HIGH = 4
};
static const double last_bit = 1.0 / DISTANCE_ONE;

typedef struct ball {
    double x, y, z, radius;
} ball;

/* A floor at z = -12.3 with a ball standing in it, across the window's side. */
static double floor_and_ball(const void *user, double x, double y, double z)
{
    const ball *round = user;
    return fmin(fmax(z + 12.3, -16.6 - z),
                hypot(hypot(x - round->x, y - round->y), z - round->z) - round->radius);
}

typedef struct sample {
    ss_grid grid;
    ss_distance field;
    float *voxels;
    int count;
} sample;

/* Wide enough for bricks to repeat, except under Oclgrind. */
static sample make_sample(ball round, bool periodic)
{
    sample made = {
        .grid = {0, 0, 1, test_is_simulated() ? 9 : 51, test_is_simulated() ? 7 : 41, periodic}};
    assert_ok(field_from_function(ctx, ss_extent_over(&made.grid, -17, -2), floor_and_ball, &round,
                                  &made.field));
    made.voxels = read_voxels(&made.field, K_LOW, K_HIGH);
    made.count = made.grid.nx * made.grid.ny * (K_HIGH - K_LOW);
    return made;
}

static void release_sample(sample *made)
{
    ss_distance_release(ctx, &made->field);
    test_free(made->voxels);
}

static float *take_voxels(ss_distance *field)
{
    float *voxels = read_voxels(field, K_LOW, K_HIGH);
    ss_distance_release(ctx, field);
    return voxels;
}

static int fold(int i, int n, bool periodic)
{
    if (i >= 0 && i < n)
        return i;
    return periodic ? (i + n) % n : i < 0 ? -1 - i : 2 * n - 1 - i;
}

static double voxel(const sample *made, int i, int j, int k)
{
    const ss_grid *grid = &made->grid;
    if (k < K_LOW || k >= K_HIGH)
        return 2.5;
    return made->voxels[((k - K_LOW) * grid->ny + fold(j, grid->ny, grid->periodic)) * grid->nx +
                        fold(i, grid->nx, grid->periodic)];
}

static double trilinear(const sample *made, double x, double y, double z)
{
    double sum = 0;
    for (int corner = 0; corner < 8; corner++) {
        const double i = floor(x - 0.5) + (corner & 1), j = floor(y - 0.5) + (corner >> 1 & 1),
                     k = floor(z - 0.5) + (corner >> 2);
        sum += (1 - fabs(x - 0.5 - i)) * (1 - fabs(y - 0.5 - j)) * (1 - fabs(z - 0.5 - k)) *
               voxel(made, (int)i, (int)j, (int)k);
    }
    return sum;
}

static void union_and_intersection(void **state)
{
    (void)state;
    sample a = make_sample((ball){2, 3, -9, 4.2}, false),
           b = make_sample((ball){6, 4, -7, 3.1}, false);
    ss_distance result;
    assert_ok(ss_distance_union(ctx, (const ss_distance *[]){&a.field, &b.field}, 2, &result));
    float *either = take_voxels(&result);
    assert_ok(ss_distance_intersect(ctx, &a.field, &b.field, &result));
    float *both = take_voxels(&result);
    for (int n = 0; n < a.count; n++)
        assert_true(either[n] == fminf(a.voxels[n], b.voxels[n]) &&
                    both[n] == fmaxf(a.voxels[n], b.voxels[n]));
    test_free(either);
    test_free(both);
    release_sample(&a);
    release_sample(&b);
}

static double plain_redistance(const sample *made, int i, int j, int k, double grow)
{
    const double own = voxel(made, i, j, k) - grow;
    double nearest = 2.5;
    for (int n = 0; n < 3 * 7 * 7 * 7 && fabs(own) >= 1; n++) {
        const int at[3] = {n / 3 % 7 - 3, n / 21 % 7 - 3, n / 147 - 3},
                  step[3] = {n % 3 == 0, n % 3 == 1, n % 3 == 2};
        const double here = voxel(made, i + at[0], j + at[1], k + at[2]) - grow;
        const double there =
            voxel(made, i + at[0] + step[0], j + at[1] + step[1], k + at[2] + step[2]) - grow;
        if ((here < 0) == (there < 0))
            continue;
        const double share = fmin(fabs(here), 1) / (fmin(fabs(here), 1) + fmin(fabs(there), 1));
        nearest = fmin(nearest, hypot(hypot(at[0] + share * step[0], at[1] + share * step[1]),
                                      at[2] + share * step[2]));
    }
    return fabs(own) < 1 ? own : copysign(nearest, own);
}

static void growing_restores_distance(void **state)
{
    (void)state;
    for (int periodic = test_is_simulated(); periodic < 2; periodic++) {
        sample made = make_sample((ball){1.3, 3.4, -9.1, 4.2}, periodic);
        const double grow = periodic ? 1.25 : 0;
        ss_distance result;
        assert_ok(ss_distance_grow(ctx, &made.field, grow, &result));
        float *grown = take_voxels(&result);
        const int nx = made.grid.nx, ny = made.grid.ny;
        for (int n = 0; n < made.count; n++)
            assert_near(grown[n],
                        plain_redistance(&made, n % nx, n / nx % ny, n / nx / ny + K_LOW, grow),
                        2 * last_bit);
        test_free(grown);
        release_sample(&made);
    }
}

static void seams_between_touching_fields_close(void **state)
{
    (void)state;
    const ss_grid grid = {0, 0, 1, 2, 2, false};
    ss_distance upper, lower, joined, closed;
    assert_ok(ss_distance_slab(ctx, &grid, -8.6, -2.2, &upper));
    assert_ok(ss_distance_slab(ctx, &grid, -14.9, -8.6, &lower));
    assert_ok(ss_distance_union(ctx, (const ss_distance *[]){&upper, &lower}, 2, &joined));
    assert_ok(ss_distance_close_seams(ctx, &joined, &closed));
    float *voxels = take_voxels(&closed);
    for (int k = K_LOW; k < K_HIGH; k++) {
        const double distance = fmax(k + 0.5 + 2.2, -14.9 - (k + 0.5));
        assert_near(voxels[4 * (size_t)(k - K_LOW)], fmax(fmin(distance, 2.5), -2.5), 2 * last_bit);
    }
    test_free(voxels);
    ss_distance_release(ctx, &upper);
    ss_distance_release(ctx, &lower);
    ss_distance_release(ctx, &joined);
}

static void resampling_interpolates(void **state)
{
    (void)state;
    sample made = make_sample((ball){2, 3, -9, 4.2}, false);
    const double ratio = 1.7;
    const ss_grid grid = {
        0, 0, ratio, (int32_t)(made.grid.nx / ratio), (int32_t)(made.grid.ny / ratio), false};
    ss_distance result;
    assert_ok(ss_distance_resample(ctx, &made.field, &grid, ratio, 0, &result));
    float *coarse = take_voxels(&result);
    for (int n = 0; n < grid.nx * grid.ny * (K_HIGH - K_LOW); n++) {
        const int i = n % grid.nx, j = n / grid.nx % grid.ny, k = n / grid.nx / grid.ny + K_LOW;
        const double expected =
            trilinear(&made, (i + 0.5) * ratio, (j + 0.5) * ratio, (k + 0.5) * ratio) / ratio;
        assert_true(fabs(expected) < 0.99 ? fabs(coarse[n] - expected) < 2 * last_bit
                                          : (coarse[n] < 0) == (expected < 0));
    }
    test_free(coarse);
    release_sample(&made);
}

static void check_column(const sample *made, const ss_columns *columns, uint32_t column, float top,
                         float bottom)
{
    const int i = (int)column % made->grid.nx, j = (int)column / made->grid.nx;
    uint32_t edge = columns->start[column];
    for (int k = K_LOW; k < K_HIGH; k++) {
        const double below = voxel(made, i, j, k - 1), above = voxel(made, i, j, k);
        if ((below < 0) == (above < 0))
            continue;
        if (edge == columns->start[column])
            assert_near(bottom, 2 * (k - 0.5 + below / (below - above)), 1e-5);
        if (edge + 1 == columns->start[column + 1])
            assert_near(top, 2 * (k - 0.5 + below / (below - above)), 1e-5);
        assert_int_equal(columns->edges[edge++], k);
    }
    assert_int_equal(edge, columns->start[column + 1]);
}

static void columns_and_heights(void **state)
{
    (void)state;
    sample made = make_sample((ball){4, 3, -6, 2.6}, false);
    ss_columns columns;
    ss_buffer top = {0}, bottom = {0};
    const float *tops, *bottoms;
    assert_ok(ss_columns_find(ctx, &made.field, &columns));
    assert_ok(ss_add_heights(ctx, &made.field, 2, &top, &bottom));
    assert_ok(ss_buffer_map(ctx, &top, SS_READ, (void **)&tops));
    assert_ok(ss_buffer_map(ctx, &bottom, SS_READ, (void **)&bottoms));
    for (uint32_t column = 0; column < columns.count; column++)
        check_column(&made, &columns, column, tops[column], bottoms[column]);

    uint32_t *labels, parts = 0;
    assert_ok(
        ss_columns_label(ctx, &columns, SS_SOLID, (ss_run_span){INT32_MIN, INT32_MAX}, &labels));
    for (uint32_t run = 0; run < columns.edge_count / 2; run++)
        parts += labels[run] == run;
    assert_int_equal(parts, 2);
    free(labels);
    ss_buffer_unmap(ctx, &top, tops);
    ss_buffer_unmap(ctx, &bottom, bottoms);
    ss_buffer_release(ctx, &top);
    ss_buffer_release(ctx, &bottom);
    ss_columns_release(ctx, &columns);
    release_sample(&made);
}

static void probing_follows_the_trilinear_surface(void **state)
{
    (void)state;
    enum {
        POINTS = 997
    };
    sample made = make_sample((ball){2, 3, -9, 4.2}, false);
    float points[POINTS][3];
    int32_t layers[POINTS];
    uint64_t seed = 3;
    for (int n = 0; n < POINTS; n++) {
        layers[n] = n % 10 ? -1 : 0;
        for (int axis = 0; axis < 3; axis++)
            points[n][axis] = (float)(12 * test_random(&seed) - (axis == 2 ? 15 : 2));
    }
    ss_buffer point_buffer, layer_buffer;
    assert_ok(ss_buffer_create_from(ctx, points, sizeof points, &point_buffer));
    assert_ok(ss_buffer_create_from(ctx, layers, sizeof layers, &layer_buffer));
    assert_ok(SS_RUN(ctx, &ss_program_fields, "probe", POINTS, SS_UINT(0), SS_DISTANCE(made.field),
                     SS_BUFFER(point_buffer), SS_INT(5), SS_BUFFER(layer_buffer)));
    assert_ok(ss_buffer_read(ctx, &layer_buffer, 0, sizeof layers, layers));
    for (int n = 0; n < POINTS; n++)
        assert_int_equal(layers[n],
                         n % 10 == 0                                                       ? 0
                         : trilinear(&made, points[n][0], points[n][1], points[n][2]) <= 0 ? 5
                                                                                           : -1);
    ss_buffer_release(ctx, &point_buffer);
    ss_buffer_release(ctx, &layer_buffer);
    release_sample(&made);
}

/* Left of x = 2.3, in a film 3.4 thick on a flat wafer. */
static void film_is_a_patterned_coat(void **state)
{
    (void)state;
    surfsim_wafer *wafer = make_wafer(wafer_params(8, 5, 12));
    surfsim_mask_params mask =
        mask_params((double[]){-9, -9, 2.3, -9, 2.3, 9, -9, 9}, &(size_t){4});
    mask.drawn = SURFSIM_DRAWN_COVERED;
    mask.thickness_um = 3.4;
    assert_ok(surfsim_wafer_mask(wafer, &mask));
    float *film = read_voxels(&wafer->layers[1].field, -8, 8);
    for (int n = 0; n < 8 * 5 * 16; n++) {
        const int k = n / 40 - 8;
        const double x = n % 8 - 3.5, z = k + 0.5;
        assert_near(film[n], fmin(fmax(fmax(z - 3.4, -z), x - 2.3), 2.5), 4 * last_bit);
    }
    test_free(film);
    surfsim_wafer_destroy(wafer);
}

/* A block with a round void in it, and a speck too small to have a core. */
static double block_with_voids(const void *user, double x, double y, double z)
{
    (void)user;
    const double hollow = 2.7 - hypot(hypot(x - 3.2, y - 3.4), z + 11.3);
    const double speck = 0.8 - hypot(hypot(x - 7.5, y - 2.5), z + 6.5);
    return fmax(fmax(z + 3.3, -16.6 - z), fmax(hollow, speck));
}

static void only_a_roomy_void_has_a_core(void **state)
{
    (void)state;
    sample made = {.grid = {0, 0, 1, 9, 7, false}, .count = 9 * 7 * (K_HIGH - K_LOW)};
    assert_ok(field_from_function(ctx, ss_extent_over(&made.grid, -17, -2), block_with_voids, NULL,
                                  &made.field));
    made.voxels = read_voxels(&made.field, K_LOW, K_HIGH);
    ss_reach reach;
    ss_distance result;
    assert_ok(ss_reach_find(ctx, &made.field, &made.field, SURFSIM_SIDE_BOTH, NULL, &reach));
    assert_ok(ss_void_cores(ctx, &made.field, &reach, &result));
    float *cores = take_voxels(&result);
    int inside = 0;
    for (int n = 0; n < made.count; n++) {
        const int i = n % 9, j = n / 9 % 7, k = n / 63 + K_LOW;
        double roomiest = made.voxels[n];
        for (int way = 0; way < 6; way++)
            roomiest =
                fmax(roomiest, voxel(&made, i + (way == 0) - (way == 1),
                                     j + (way == 2) - (way == 3), k + (way == 4) - (way == 5)));
        const bool counts = k > -16 && k < -4 && made.voxels[n] > 0 && roomiest >= 1;
        assert_near(cores[n], counts ? 1 - made.voxels[n] : 2.5, last_bit);
        inside += cores[n] < 0;
    }
    assert_in_range(inside, 15, 26);
    test_free(cores);
    ss_reach_release(ctx, &reach);
    release_sample(&made);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(union_and_intersection),
        cmocka_unit_test(growing_restores_distance),
        cmocka_unit_test(seams_between_touching_fields_close),
        cmocka_unit_test(resampling_interpolates),
        cmocka_unit_test(columns_and_heights),
        cmocka_unit_test(probing_follows_the_trilinear_surface),
        cmocka_unit_test(film_is_a_patterned_coat),
        cmocka_unit_test(only_a_roomy_void_has_a_core),
    };
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
