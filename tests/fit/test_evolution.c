/* The population search, on functions whose top is known. */
#include "io/fit/evolution.h"
#include "support/support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    UNKNOWNS = 4,
    POPULATION = 12
};

static const double low[UNKNOWNS] = {-2, -2, 0, 5}, high[UNKNOWNS] = {2, 3, 1, 9};
static const double guess[UNKNOWNS] = {-1.5, 2.5, 1, 5}, top[UNKNOWNS] = {1, -1, 0.3, 8};

/* A hundred times narrower across than along, and askew to the axes. */
static double ridge(const double *x)
{
    double along = 0, squares = 0;
    for (size_t j = 0; j < UNKNOWNS; j++) {
        along += (x[j] - top[j]) / 2;
        squares += (x[j] - top[j]) * (x[j] - top[j]);
    }
    return -(along * along + 1e4 * (squares - along * along));
}

/* Flat treads, so that there is no slope anywhere. */
static double terraces(const double *x)
{
    double height = 0;
    for (size_t j = 0; j < UNKNOWNS; j++)
        height -= floor(20 * fabs(x[j] - top[j]));
    return height;
}

static double slope(const double *x)
{
    return x[0] - x[1] + x[2] - x[3];
}

static void climb(double (*score)(const double *), uint64_t seed, int generations, double *best)
{
    const ssio_evolution_params params = {UNKNOWNS, low, high, guess, POPULATION, seed};
    ssio_evolution *search;
    assert_ok(ssio_evolution_create(ctx, &params, &search));
    memcpy(best, guess, sizeof guess);
    for (int generation = 0; generation < generations; generation++) {
        double x[UNKNOWNS], scores[POPULATION];
        for (size_t member = 0; member < POPULATION; member++) {
            ssio_evolution_draw(search, member, x);
            for (size_t j = 0; j < UNKNOWNS; j++)
                assert_true(x[j] >= low[j] && x[j] <= high[j]);
            scores[member] = score(x);
            if (scores[member] > score(best))
                memcpy(best, x, sizeof x);
        }
        ssio_evolution_select(search, scores);
    }
    free(search);
}

static void assert_climbs_to(double (*score)(const double *), int generations, const double *goal,
                             double tolerance)
{
    for (uint64_t seed = 0; seed < 10; seed++) {
        double best[UNKNOWNS];
        climb(score, seed, generations, best);
        for (size_t j = 0; j < UNKNOWNS; j++)
            assert_near(best[j], goal[j], tolerance);
    }
}

static void learns_the_lie_of_a_narrow_ridge(void **state)
{
    (void)state;
    assert_climbs_to(ridge, 150, top, 1e-4);
}

static void climbs_where_there_is_no_slope(void **state)
{
    (void)state;
    assert_climbs_to(terraces, 120, top, 0.05);
}

static void reaches_a_corner_and_stays_sound_there(void **state)
{
    (void)state;
    assert_climbs_to(slope, 2000, (const double[]){high[0], low[1], high[2], low[3]}, 1e-6);
}

static void the_seed_alone_decides_the_way(void **state)
{
    (void)state;
    double first[UNKNOWNS], again[UNKNOWNS], other[UNKNOWNS];
    climb(ridge, 7, 5, first);
    climb(ridge, 7, 5, again);
    climb(ridge, 8, 5, other);
    assert_memory_equal(first, again, sizeof first);
    assert_memory_not_equal(first, other, sizeof first);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(learns_the_lie_of_a_narrow_ridge),
        cmocka_unit_test(climbs_where_there_is_no_slope),
        cmocka_unit_test(reaches_a_corner_and_stays_sound_there),
        cmocka_unit_test(the_seed_alone_decides_the_way),
    };
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
