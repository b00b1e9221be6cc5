/* The linear programme, and the fit to a user's own planes. */
#include "etchant/reference.h"
#include "wafer/wet/etchant/linear_programme.h"

static surfsim_etchant *fit(const surfsim_plane_rate *planes, size_t count)
{
    surfsim_etchant_params params = default_params();
    params.planes = planes;
    params.plane_count = count;
    surfsim_etchant *etchant = make_etchant(params);
    assert_monotone(etchant);
    return etchant;
}

/* Infinite where a constraint is broken. */
static double cost_at(const ss_lp *lp, const double x[2])
{
    double cost = lp->cost[0] * x[0] + lp->cost[1] * x[1];
    for (int i = 0; i < lp->row_count; i++) {
        const ss_lp_row *row = &lp->rows[i];
        const double error = row->value[0] * x[0] + row->value[1] * x[1] - row->target;
        if (isfinite(row->weight))
            cost += row->weight * fabs(error);
        else if (error > 1e-8)
            return INFINITY;
    }
    return cost;
}

/* With two unknowns, the least cost is where two rows cross. */
static double least_cost_of_all_corners(const ss_lp *lp)
{
    double least = INFINITY;
    for (int i = 0; i < lp->row_count; i++) {
        for (int j = 0; j < i; j++) {
            const ss_lp_row *a = &lp->rows[i], *b = &lp->rows[j];
            const double area = a->value[0] * b->value[1] - a->value[1] * b->value[0];
            const double x[2] = {(a->target * b->value[1] - a->value[1] * b->target) / area,
                                 (a->value[0] * b->target - a->target * b->value[0]) / area};
            least = fmin(least, cost_at(lp, x));
        }
    }
    return least;
}

static void programmes_reach_their_best_corner(void **state)
{
    (void)state;
    uint64_t seed = 4;
    for (int round = 0; round < 200; round++) {
        ss_lp_row rows[20];
        const double inside[2] = {4 * test_random(&seed) - 2, 4 * test_random(&seed) - 2};
        for (int i = 0; i < 20; i++) {
            /* The first six fence in a point, which need not be the solver's start. */
            const double angle = (i + test_random(&seed)) * SS_PI / 3, a = cos(angle),
                         b = sin(angle);
            const double target = a * inside[0] + b * inside[1] + test_random(&seed);
            rows[i] = (ss_lp_row){i < 6 ? INFINITY : test_random(&seed), target, 2, {0, 1}, {a, b}};
        }
        const double cost[2] = {8 * test_random(&seed) - 4, 8 * test_random(&seed) - 4};
        const ss_lp lp = {2, 6 + round % 15, cost, rows};
        double x[2];
        assert_ok(ss_lp_minimise(ctx, &lp, x));
        assert_near(cost_at(&lp, x), least_cost_of_all_corners(&lp), 1e-7);
    }
}

static void the_fit_reproduces_the_stored_presets(void **state)
{
    (void)state;
    for (int bath = 0; bath < SS_BATHS; bath++) {
        surfsim_plane_rate planes[SS_STANDARD_PLANES];
        ss_bath_planes(bath, planes);
        surfsim_etchant_params params = default_params();
        params.name = ss_baths[bath].name;
        params.concentration_wt_percent = ss_baths[bath].concentration_wt_percent;
        surfsim_etchant *stored = make_etchant(params), *fitted = fit(planes, SS_STANDARD_PLANES);
        for (int i = 0; i < SS_STANDARD_PLANES; i++)
            assert_relative(standard_rate(fitted, i), standard_rate(stored, i), 1e-3);
        assert_relative(describe(fitted).corner_undercut, describe(stored).corner_undercut, 5e-3);
        surfsim_etchant_destroy(stored);
        surfsim_etchant_destroy(fitted);
    }
}

static void the_fit_is_repeatable(void **state)
{
    (void)state;
    const surfsim_plane_rate planes[] = {
        {1, 0, 0, 0.4}, {1, 1, 0, 0.3}, {1, 1, 1, 0.017}, {3, 1, 1, 0.5}};
    surfsim_etchant *first = fit(planes, 4), *second = fit(planes, 4);
    const surfsim_etchant_info a = describe(first), b = describe(second);
    assert_true(a.worst_fit_error < 0.01);
    assert_int_equal(a.site_count, b.site_count);
    assert_memory_equal(a.sites, b.sites, a.site_count * sizeof *a.sites);
    surfsim_etchant_destroy(first);
    surfsim_etchant_destroy(second);
}

static void three_planes_are_met_whatever_their_ratios(void **state)
{
    (void)state;
    uint64_t seed = 5;
    for (int round = 0; round < 30; round++) {
        const double rate_100 = pow(10, 6 * test_random(&seed) - 3);
        const double rate_110 = rate_100 * pow(2, 3 * test_random(&seed) - 2);
        const double rate_111 = fmin(rate_100, rate_110) * pow(10, -3 * test_random(&seed));
        const surfsim_plane_rate planes[] = {
            {1, 1, 1, rate_111}, {0, 0, -2, rate_100}, {0, -1, 1, rate_110}};
        surfsim_etchant *etchant = fit(planes, 3);
        assert_near(describe(etchant).worst_fit_error, 0, 0.003);
        surfsim_etchant_destroy(etchant);
    }
    assert_string_equal(test_take_warnings(), "");
}

static void three_planes_predict_the_rest_of_a_similar_bath(void **state)
{
    (void)state;
    surfsim_plane_rate planes[SS_STANDARD_PLANES];
    ss_bath_planes(SS_KOH_40, planes);
    surfsim_etchant *etchant = fit(planes, SS_PRINCIPAL_PLANES);
    for (int i = 0; i < SS_STANDARD_PLANES; i++)
        assert_relative(standard_rate(etchant, i), planes[i].rate_um_per_min, 0.25);
    surfsim_etchant_destroy(etchant);
}

static void a_plane_off_the_standard_ones_is_followed(void **state)
{
    (void)state;
    const surfsim_plane_rate planes[] = {
        {1, 0, 0, 0.797}, {1, 1, 0, 1.455}, {1, 1, 1, 0.005}, {4, 1, 1, 1.1}};
    surfsim_etchant *with = fit(planes, 4), *without = fit(planes, 3);
    assert_near(describe(with).worst_fit_error, 0, 0.003);
    assert_true(rate_of(without, planes[3]) > 1.25);
    assert_true(describe(with).corner_undercut < describe(without).corner_undercut - 0.1);
    surfsim_etchant_destroy(with);
    surfsim_etchant_destroy(without);
}

static void hundreds_of_noisy_planes_give_back_their_etchant(void **state)
{
    (void)state;
    surfsim_etchant_params params = default_params();
    params.name = "TMAH";
    surfsim_etchant *truth = make_etchant(params);
    surfsim_plane_rate planes[400];
    size_t count = 0;
    uint64_t seed = 6;
    for (int i = 1; i < 13 * 13 * 13; i++) {
        surfsim_plane_rate p = {i / 169, i / 13 % 13, i % 13, 0};
        if (ss_planes_find(planes, count, p))
            continue;
        p.rate_um_per_min =
            rate_of(truth, p) * (ss_plane_is_principal(p) ? 1 : 0.97 + 0.06 * test_random(&seed));
        planes[count++] = p;
    }
    assert_true(count > 300);
    surfsim_etchant *fitted = fit(planes, count);
    for (size_t i = 0; i < count; i++)
        assert_relative(rate_of(fitted, planes[i]), rate_of(truth, planes[i]), 0.03);
    surfsim_etchant_destroy(truth);
    surfsim_etchant_destroy(fitted);
}

static void a_missing_principal_plane_is_guessed_with_a_warning(void **state)
{
    (void)state;
    const surfsim_plane_rate planes[] = {{1, 0, 0, 1.594}, {1, 1, 0, 2.91}, {3, 1, 1, 2.872}};
    surfsim_etchant *etchant = fit(planes, 3);
    assert_contains(test_take_warnings(), "no measured rate for (111)");
    assert_relative(standard_rate(etchant, SS_111), 0.01, 0.05);
    surfsim_etchant_destroy(etchant);
}

static void assert_refused(surfsim_plane_rate third, const char *cause)
{
    const surfsim_plane_rate planes[] = {{1, 0, 0, 1}, {1, 1, 0, 2}, third};
    surfsim_etchant_params params = default_params();
    params.planes = planes;
    params.plane_count = 3;
    surfsim_etchant *etchant;
    assert_fails(surfsim_etchant_create(ctx, &params, &etchant), SURFSIM_ERR_ARGUMENT, cause);
    assert_null(etchant);
}

static void bad_planes_are_refused(void **state)
{
    (void)state;
    assert_refused((surfsim_plane_rate){0, 0, 0, 1}, "(0 0 0) is no plane");
    assert_refused((surfsim_plane_rate){INT32_MIN, 0, 1, 1}, "is no plane");
    assert_refused((surfsim_plane_rate){1, 1, 1, NAN}, "the rate of (1 1 1) is nan");
    assert_refused((surfsim_plane_rate){1, 1, 1, 0}, "the rate of (1 1 1) is 0");
    assert_refused((surfsim_plane_rate){1, 1, 1, 1e-8}, "may differ by a factor");
    assert_refused((surfsim_plane_rate){0, -2, 2, 2}, "(1 1 0) and (0 -2 2) are the same plane");
}

static void bad_lists_are_refused(void **state)
{
    (void)state;
    const surfsim_plane_rate planes[] = {{1, 0, 0, 1}, {1, 1, 0, 2}, {1, 1, 1, 0.1}};
    surfsim_etchant_params params = default_params();
    surfsim_etchant *etchant;
    params.planes = planes;
    params.plane_count = 2;
    assert_fails(surfsim_etchant_create(ctx, &params, &etchant), SURFSIM_ERR_ARGUMENT,
                 "this one has 2");
    params.plane_count = 3;
    params.site_count = 1;
    assert_fails(surfsim_etchant_create(ctx, &params, &etchant), SURFSIM_ERR_ARGUMENT,
                 "sites is NULL");
    params.sites = &(surfsim_site_rate){2, 2, 0, 0, 1};
    assert_fails(surfsim_etchant_create(ctx, &params, &etchant), SURFSIM_ERR_ARGUMENT,
                 "cannot exist");
    params.sites = &(surfsim_site_rate){1, 2, 0, 0, -1};
    assert_fails(surfsim_etchant_create(ctx, &params, &etchant), SURFSIM_ERR_ARGUMENT, "is -1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(programmes_reach_their_best_corner),
        cmocka_unit_test(the_fit_reproduces_the_stored_presets),
        cmocka_unit_test(the_fit_is_repeatable),
        cmocka_unit_test(three_planes_are_met_whatever_their_ratios),
        cmocka_unit_test(three_planes_predict_the_rest_of_a_similar_bath),
        cmocka_unit_test(a_plane_off_the_standard_ones_is_followed),
        cmocka_unit_test(hundreds_of_noisy_planes_give_back_their_etchant),
        cmocka_unit_test(a_missing_principal_plane_is_guessed_with_a_warning),
        cmocka_unit_test(bad_planes_are_refused),
        cmocka_unit_test(bad_lists_are_refused),
    };
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
