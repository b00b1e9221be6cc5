/* The bounded search and its errors, on formulas with known answers. */
#include "io/fit/least_squares.h"
#include "support/support.h"

enum {
    ROWS = 5
};

/* Depth a / (1 + b A) at five aspect ratios A, with x = ln a, ln b. */
typedef struct lag {
    double truth[2], noise;
    double refuses_above; /* x[0] */
    int calls, fails_at_call;
    uint64_t seed;
} lag;

static surfsim_status lag_residuals(void *user, const double *x, double *residuals)
{
    lag *l = user;
    if (++l->calls == l->fails_at_call)
        return SURFSIM_CANCELLED;
    for (int i = 0; i < ROWS; i++) {
        const double aspect = 0.5 * (1 << i);
        residuals[i] = x[0] - l->truth[0] - log1p(aspect * exp(x[1])) +
                       log1p(aspect * exp(l->truth[1])) +
                       l->noise * (2 * test_random(&l->seed) - 1);
        if (x[0] > l->refuses_above)
            residuals[i] = NAN;
    }
    return SURFSIM_OK;
}

static ssio_least_squares problem_of(lag *l)
{
    return (ssio_least_squares){lag_residuals, l, 2, ROWS, {-9, -9}, {9, 9}, {0, -2}, 1e-3};
}

static surfsim_status solve(const ssio_least_squares *problem, double *x, double *residuals)
{
    bool converged = false;
    memcpy(x, problem->guess, problem->unknown_count * sizeof *x);
    assert_ok(problem->evaluate(problem->user, x, residuals));
    const surfsim_status status = ssio_minimise(ctx, problem, x, residuals, &converged);
    assert_true(converged);
    return status;
}

static void finds_planted_values_through_noise(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int trial = 0; trial < 200; trial++) {
        lag l = {{6 * test_random(&seed) - 3, 2.5 * test_random(&seed) - 3},
                 1e-3,
                 INFINITY,
                 .seed = seed};
        const ssio_least_squares problem = problem_of(&l);
        double x[2], residuals[ROWS];
        assert_ok(solve(&problem, x, residuals));
        assert_near(x[0], l.truth[0], 0.01);
        assert_near(x[1], l.truth[1], 0.03);
        assert_in_range(l.calls, 3, 40);
    }
}

static void a_bound_holds_one_unknown_and_the_other_adapts(void **state)
{
    (void)state;
    for (int is_upper = 0; is_upper < 2; is_upper++) {
        lag l = {{1, is_upper ? -1 : -3}, 0, INFINITY, .seed = 1};
        ssio_least_squares problem = problem_of(&l);
        problem.low[1] = -2.5;
        problem.high[1] = -1.5;
        double x[2], residuals[ROWS], mean = 0;
        assert_ok(solve(&problem, x, residuals));
        assert_true(x[1] == (is_upper ? -1.5 : -2.5));
        for (int i = 0; i < ROWS; i++)
            mean += residuals[i] / ROWS;
        assert_near(mean, 0, 1e-3);
    }
}

static void leaves_a_bound_that_it_starts_on(void **state)
{
    (void)state;
    lag l = {{1, -3}, 0, INFINITY, .seed = 1};
    ssio_least_squares problem = problem_of(&l);
    problem.high[1] = problem.guess[1];
    problem.low[0] = problem.guess[0];
    double x[2], residuals[ROWS];
    assert_ok(solve(&problem, x, residuals));
    assert_near(x[1], -3, 0.01);
}

static void stays_where_the_model_accepts(void **state)
{
    (void)state;
    lag l = {{1, -2}, 0, 0.5, .seed = 1};
    const ssio_least_squares problem = problem_of(&l);
    double x[2] = {0, -2}, residuals[ROWS];
    bool converged;
    assert_ok(lag_residuals(&l, x, residuals));
    assert_ok(ssio_minimise(ctx, &problem, x, residuals, &converged));
    assert_true(x[0] > 0.4 && x[0] <= 0.5 && !isnan(residuals[0]));
}

static void passes_on_a_cancellation_at_any_call(void **state)
{
    (void)state;
    for (int call = 2; call < 8; call++) {
        lag l = {{2, -1}, 0, INFINITY, .fails_at_call = call};
        const ssio_least_squares problem = problem_of(&l);
        double x[2], residuals[ROWS];
        assert_int_equal(solve(&problem, x, residuals), SURFSIM_CANCELLED);
        assert_int_equal(l.calls, call);
    }
}

/* Only the sum of the first two unknowns shows, and the last does not. */
static surfsim_status degenerate_residuals(void *user, const double *x, double *residuals)
{
    (void)user;
    residuals[0] = x[0] + x[1] - 1;
    residuals[1] = 4 * x[2] - 2;
    return SURFSIM_OK;
}

static void errors_single_out_what_is_left_open(void **state)
{
    (void)state;
    const ssio_least_squares problem = {degenerate_residuals, NULL,         4,   2,
                                        {-9, -9, -9, -9},     {9, 9, 9, 9}, {0}, 1e-3};
    double x[4], residuals[2], errors[4];
    assert_ok(solve(&problem, x, residuals));
    assert_near(x[0], 0.5, 0.01);
    assert_near(x[2], 0.5, 0.001);
    assert_true(x[3] == 0);
    double slopes[2 * ROWS];
    assert_ok(ssio_central_slopes(ctx, &problem, x, residuals, slopes));
    assert_ok(ssio_standard_errors(ctx, &problem, slopes, 0.01, errors));
    assert_near(errors[2], 0.01 / 4, 1e-8);
    assert_near(errors[0], 3 / sqrt(2), 1e-3);
    assert_near(errors[3], 3, 1e-9);
}

static void errors_match_those_of_a_straight_line(void **state)
{
    (void)state;
    lag l = {{0, -2}, 0, INFINITY, .seed = 1};
    const ssio_least_squares problem = problem_of(&l);
    const double x[2] = {0, -2}, residuals[ROWS] = {0};
    double errors[2], mean = 0, mean_square = 0;
    double slopes[2 * ROWS];
    assert_ok(ssio_central_slopes(ctx, &problem, x, residuals, slopes));
    assert_ok(ssio_standard_errors(ctx, &problem, slopes, 0.01, errors));
    /* As for the slope of a straight line, against the residuals' derivative by ln b. */
    for (int i = 0; i < ROWS; i++) {
        const double slope = 1 - 1 / (1 + 0.5 * (1 << i) * exp(-2));
        mean += slope / ROWS;
        mean_square += slope * slope / ROWS;
    }
    const double expected = 0.01 / sqrt(ROWS * (mean_square - mean * mean));
    assert_near(errors[1], expected, 0.02 * expected);
}

static void refining_follows_the_slopes_only_so_far(void **state)
{
    (void)state;
    const ssio_least_squares problem = {NULL, NULL, 2, 2, {-9, -9}, {9, 9}, {5, 5}, 0.01};
    const double slopes[] = {1, 1, -0.1, 0};
    for (int is_far = 0; is_far < 2; is_far++) {
        double x[2] = {1, 2}, residuals[2] = {is_far ? 0.2 : 0.03, 0.01};
        bool is_near;
        assert_ok(ssio_refine(ctx, &problem, slopes, x, residuals, &is_near));
        assert_true(is_near == !is_far);
        assert_near(x[1], is_far ? 2.6 : 2.2, 1e-3);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_planted_values_through_noise),
        cmocka_unit_test(a_bound_holds_one_unknown_and_the_other_adapts),
        cmocka_unit_test(leaves_a_bound_that_it_starts_on),
        cmocka_unit_test(stays_where_the_model_accepts),
        cmocka_unit_test(passes_on_a_cancellation_at_any_call),
        cmocka_unit_test(refining_follows_the_slopes_only_so_far),
        cmocka_unit_test(errors_single_out_what_is_left_open),
        cmocka_unit_test(errors_match_those_of_a_straight_line),
    };
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
