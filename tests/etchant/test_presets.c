/* The presets and their adjustments, through the public calls. */
#include "etchant/reference.h"
#include "wafer/wet/site_rates.h"

#include <stdlib.h>

static surfsim_etchant_params bath(const char *name, double wt_percent, double temperature_c)
{
    surfsim_etchant_params params = default_params();
    params.name = name;
    params.concentration_wt_percent = wt_percent;
    params.temperature_c = temperature_c;
    return params;
}

/* Only the numbers outlive the etchant. */
static surfsim_etchant_info figures_of(surfsim_etchant_params params)
{
    surfsim_etchant *etchant = make_etchant(params);
    const surfsim_etchant_info info = describe(etchant);
    assert_monotone(etchant);
    surfsim_etchant_destroy(etchant);
    return info;
}

static void assert_refused(surfsim_etchant_params params, const char *cause)
{
    surfsim_etchant *etchant;
    assert_fails(surfsim_etchant_create(ctx, &params, &etchant), SURFSIM_ERR_ARGUMENT, cause);
    assert_null(etchant);
}

static void presets_agree_with_the_reference(void **state)
{
    (void)state;
    const double worst_errors[] = {0.086, 0.128, 0.289, 0.050};
    const double top_site_rates[] = {11.64, 7.266, 6.837, 8.883};
    for (int b = 0; b < REFERENCE_BATHS; b++) {
        surfsim_etchant *etchant =
            make_etchant(bath(ss_baths[b].name, ss_baths[b].concentration_wt_percent, NAN));
        for (int i = 0; i < SS_STANDARD_PLANES; i++)
            assert_relative(standard_rate(etchant, i), reference_plane_rates[b][i], 0.003);
        assert_near(describe(etchant).worst_fit_error, worst_errors[b], 0.003);
        assert_true(ss_etchant_site_rate(etchant, 0, 0, 0, 0) <= top_site_rates[b]);
        assert_contains(describe(etchant).source, b == SS_TMAH_20 ? "unconfirmed" : "second hand");
        assert_monotone(etchant);
        surfsim_etchant_destroy(etchant);
    }
    assert_string_equal(test_take_warnings(), "");
}

static void the_default_is_koh_as_measured(void **state)
{
    (void)state;
    surfsim_etchant *etchant;
    assert_ok(surfsim_etchant_create(ctx, NULL, &etchant));
    const surfsim_etchant_info info = describe(etchant);
    assert_string_equal(info.name, "KOH");
    assert_true(info.concentration_wt_percent == 30 && info.temperature_c == 70);
    assert_near(info.rate_100_um_per_min, 0.797, 1e-6);
    assert_true(isnan(surfsim_etchant_plane_rate(etchant, (const double[3]){0, 0, 0})));
    assert_true(isnan(surfsim_etchant_plane_rate(etchant, (const double[3]){1, NAN, 0})));
    surfsim_etchant_destroy(etchant);
}

static void isotropic_has_one_rate_in_all_directions(void **state)
{
    (void)state;
    surfsim_etchant_params params = bath("ISOtropic", NAN, NAN);
    params.rate_100_um_per_min = 3;
    surfsim_etchant *etchant = make_etchant(params);
    uint64_t seed = 7;
    for (int i = 0; i < 5000; i++) {
        const double normal[3] = {test_random(&seed), test_random(&seed), test_random(&seed)};
        assert_relative(surfsim_etchant_plane_rate(etchant, normal), 3, 0.02);
    }
    assert_true(isnan(describe(etchant).oxide_rate_um_per_min));
    surfsim_etchant_destroy(etchant);
}

static void concentrations_between_presets_are_interpolated(void **state)
{
    (void)state;
    double last_corner = figures_of(bath("koh", 30, NAN)).corner_undercut;
    for (int wt_percent = 31; wt_percent <= 50; wt_percent++) {
        const surfsim_etchant_info info = figures_of(bath("koh", wt_percent, NAN));
        const double slope = wt_percent < 40 ? (0.599 - 0.797) / 10 : (0.539 - 0.599) / 10;
        assert_relative(info.rate_100_um_per_min, 0.599 + slope * (wt_percent - 40), 1e-4);
        assert_near(info.corner_undercut, last_corner, 0.07);
        assert_true(info.worst_fit_error < (wt_percent <= 40 ? 0.13 : 0.29));
        last_corner = info.corner_undercut;
    }
    assert_string_equal(test_take_warnings(), "");
}

static void temperature_scales_silicon_and_oxide(void **state)
{
    (void)state;
    const surfsim_etchant_info warm = figures_of(bath("KOH", 30, 80));
    assert_near(warm.rate_100_um_per_min, 1.42, 0.005);
    assert_near(warm.worst_fit_error, 0.086, 0.001);
    const double oxide_at_75_c = figures_of(bath("KOH", 42, 75)).oxide_rate_um_per_min;
    assert_near(60 * oxide_at_75_c, 0.34, 1e-9);
    assert_near(figures_of(bath("KOH", 42, 85)).oxide_rate_um_per_min / oxide_at_75_c, 2.206,
                0.001);
    assert_true(isnan(figures_of(bath("TMAH", NAN, NAN)).oxide_rate_um_per_min));
    assert_string_equal(test_take_warnings(), "");
}

static void conditions_outside_the_measurements_warn(void **state)
{
    (void)state;
    const surfsim_etchant_info strong = figures_of(bath("KOH", 57, 75));
    assert_contains(test_take_warnings(), "outside the measured range of 30 to 50");
    /* Another laboratory's figures. */
    assert_near(60 * strong.oxide_rate_um_per_min, 0.62, 1e-9);
    assert_relative(60 * strong.rate_100_um_per_min, 25, 0.25);
    figures_of(bath("KOH", 20, NAN));
    assert_contains(test_take_warnings(), "extrapolated from 30 wt%");
    figures_of(bath("KOH", NAN, 20));
    assert_contains(test_take_warnings(), "KOH at 20 °C is outside");
    figures_of(bath("TMAH", 25, NAN));
    assert_contains(test_take_warnings(), "TMAH at 25 wt% is outside");
    figures_of(bath("isotropic", NAN, 70));
    assert_contains(test_take_warnings(), "no effect");
}

static void rate_100_scales_everything(void **state)
{
    (void)state;
    surfsim_etchant_params params = bath("KOH", 40, 80);
    surfsim_etchant *plain = make_etchant(params);
    params.rate_100_um_per_min = 2 * describe(plain).rate_100_um_per_min;
    surfsim_etchant *doubled = make_etchant(params);
    for (int i = 0; i < SS_STANDARD_PLANES; i++)
        assert_relative(standard_rate(doubled, i), 2 * standard_rate(plain, i), 1e-12);
    assert_relative(describe(doubled).oxide_rate_um_per_min,
                    2 * describe(plain).oxide_rate_um_per_min, 1e-12);
    assert_relative(describe(doubled).worst_fit_error, describe(plain).worst_fit_error, 1e-9);
    params.oxide_selectivity = 100;
    assert_relative(figures_of(params).oxide_rate_um_per_min, params.rate_100_um_per_min / 100,
                    1e-12);
    surfsim_etchant_destroy(plain);
    surfsim_etchant_destroy(doubled);
}

static void corner_undercut_is_met_and_keeps_the_principal_planes(void **state)
{
    (void)state;
    const surfsim_etchant_params baths[] = {bath("KOH", 30, NAN), bath("KOH", 33, 80),
                                            bath("KOH", 50, NAN), bath("TMAH", NAN, NAN)};
    const double ratios[] = {1.1, 1.46, 1.88, 2.2};
    for (size_t b = 0; b < SS_COUNT(baths); b++) {
        surfsim_etchant_params params = baths[b];
        surfsim_etchant *plain = make_etchant(params);
        for (size_t r = 0; r < SS_COUNT(ratios); r++) {
            params.corner_undercut = ratios[r];
            surfsim_etchant *adjusted = make_etchant(params);
            assert_relative(describe(adjusted).corner_undercut, ratios[r], 1e-3);
            for (int i = 0; i < SS_PRINCIPAL_PLANES; i++)
                assert_relative(standard_rate(adjusted, i), standard_rate(plain, i), 0.005);
            assert_monotone(adjusted);
            surfsim_etchant_destroy(adjusted);
        }
        surfsim_etchant_destroy(plain);
    }
}

static void an_unreachable_corner_gives_a_range_that_is_reachable(void **state)
{
    (void)state;
    surfsim_etchant_params params = default_params();
    params.corner_undercut = 0.3;
    assert_refused(params, "corner_undercut is 0.3; this etchant can be adjusted from");
    char *rest = strstr(surfsim_context_message(ctx), "from ") + strlen("from ");
    const double lowest = strtod(rest, &rest), highest = strtod(rest + strlen(" to "), NULL);
    params.corner_undercut = lowest;
    assert_relative(figures_of(params).corner_undercut, lowest, 1e-3);
    params.corner_undercut = highest;
    assert_relative(figures_of(params).corner_undercut, highest, 1e-3);
    params.corner_undercut = highest + 0.02;
    assert_refused(params, "can be adjusted from");
}

static void a_description_makes_the_etchant_again(void **state)
{
    (void)state;
    surfsim_etchant_params params = bath("KOH", 35, 80);
    params.corner_undercut = 1.46;
    params.rate_100_um_per_min = 0.9;
    surfsim_etchant *original = make_etchant(params);
    const surfsim_etchant_info info = describe(original);
    params = default_params();
    params.planes = info.planes;
    params.plane_count = info.plane_count;
    params.sites = info.sites;
    params.site_count = info.site_count;
    surfsim_etchant *copy = make_etchant(params);
    for (int type = 0; type < SS_SITE_TYPES; type++) {
        const ss_site_counts c = ss_site_counts_of(type);
        assert_true(ss_etchant_site_rate(copy, c.n1, c.n1_bulk, c.n2, c.n2_bulk) ==
                    ss_etchant_site_rate(original, c.n1, c.n1_bulk, c.n2, c.n2_bulk));
    }
    surfsim_etchant_destroy(original);
    surfsim_etchant_destroy(copy);
}

static void bad_parameters_are_refused(void **state)
{
    (void)state;
    assert_refused(bath("NaOH", NAN, NAN), "KOH, TMAH and isotropic");
    assert_refused(bath("KOH", -30, NAN), "concentration is -30");
    assert_refused(bath("KOH", 100, NAN), "concentration is 100");
    assert_refused(bath("KOH", 30, 343), "temperature is 343");
    surfsim_etchant_params params = default_params();
    params.rate_100_um_per_min = 0;
    assert_refused(params, "rate_100 is 0");
    params = default_params();
    params.corner_undercut = INFINITY;
    assert_refused(params, "corner_undercut is inf");
    params = default_params();
    params.oxide_selectivity = -1;
    assert_refused(params, "oxide_selectivity is -1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(presets_agree_with_the_reference),
        cmocka_unit_test(the_default_is_koh_as_measured),
        cmocka_unit_test(isotropic_has_one_rate_in_all_directions),
        cmocka_unit_test(concentrations_between_presets_are_interpolated),
        cmocka_unit_test(temperature_scales_silicon_and_oxide),
        cmocka_unit_test(conditions_outside_the_measurements_warn),
        cmocka_unit_test(rate_100_scales_everything),
        cmocka_unit_test(corner_undercut_is_met_and_keeps_the_principal_planes),
        cmocka_unit_test(an_unreachable_corner_gives_a_range_that_is_reachable),
        cmocka_unit_test(a_description_makes_the_etchant_again),
        cmocka_unit_test(bad_parameters_are_refused),
    };
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
