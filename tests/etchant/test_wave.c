/* The closed-form plane rate, and the undercut that follows from it. */
#include "etchant/reference.h"
#include "wafer/wet/etchant/fit.h"
#include "wafer/wet/etchant/undercut.h"
#include "wafer/wet/etchant/wave.h"

static ss_site_table table;

static void use(ss_site_list list)
{
    ss_site_table_fill(&table, list.sites, list.count);
}

static void use_random_table(uint64_t *seed)
{
    for (int type = 0; type < SS_SITE_TYPES; type++) {
        const ss_site_counts c = ss_site_counts_of(type);
        table.rate_um_per_min[type] =
            exp(3 * test_random(seed) - c.n1 - 0.4 * (c.n1_bulk + c.n2 + c.n2_bulk));
    }
    ss_site_table_make_monotone(&table);
}

static void random_normal(uint64_t *seed, double normal[3])
{
    for (int i = 0; i < 3; i++)
        normal[i] = 2 * test_random(seed) - 1;
}

static void assert_reference_rates(int bath)
{
    for (int i = 0; i < SS_STANDARD_PLANES; i++) {
        const surfsim_plane_rate p = ss_standard_plane(i, reference_plane_rates[bath][i]);
        /* The reference has three decimals, and its site rates four digits. */
        assert_near(ss_plane_rate(&table, p.h, p.k, p.l), p.rate_um_per_min,
                    5e-4 * (1 + p.rate_um_per_min));
    }
}

static void reference_tables_give_their_plane_rates(void **state)
{
    (void)state;
    use(reference_koh_30);
    assert_reference_rates(SS_KOH_30);
    use(reference_tmah_20);
    assert_reference_rates(SS_TMAH_20);
}

static void simple_planes_advance_one_layer_for_each_atom(void **state)
{
    (void)state;
    use(reference_koh_30);
    const double *rate = table.rate_um_per_min;
    assert_near(ss_plane_rate(&table, 1, 0, 0),
                rate[ss_site_type((ss_site_counts){2, 2, 8, 4})] / 4, 1e-12);
    assert_near(ss_plane_rate(&table, 1, 1, 0),
                rate[ss_site_type((ss_site_counts){3, 1, 7, 5})] / sqrt(8), 1e-12);
}

static void equivalent_normals_have_one_rate(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 300; i++) {
        double n[3];
        use_random_table(&seed);
        random_normal(&seed, n);
        const double rate = ss_plane_rate(&table, n[0], n[1], n[2]);
        assert_relative(ss_plane_rate(&table, n[1], n[0], n[2]), rate, 1e-9);
        assert_relative(ss_plane_rate(&table, n[2], -n[0], n[1]), rate, 1e-9);
        assert_relative(ss_plane_rate(&table, -1e200 * n[0], 1e200 * n[1], 1e200 * n[2]), rate,
                        1e-9);
    }
}

static void gradient_matches_differences(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int i = 0; i < 200; i++) {
        double normal[3];
        use_random_table(&seed);
        random_normal(&seed, normal);
        ss_wave wave;
        ss_wave_gradient gradient;
        ss_wave_init(&wave, normal);
        const double rate = ss_wave_solve(&wave, &table, &gradient);
        ss_site_table nudged = table;
        for (int type = 0; type < SS_SITE_TYPES; type++)
            nudged.rate_um_per_min[type] *= 1 + 1e-6 * test_random(&seed);
        double predicted = 0;
        for (int t = 0; t < gradient.count; t++)
            predicted += gradient.weight[t] * (nudged.rate_um_per_min[gradient.type[t]] -
                                               table.rate_um_per_min[gradient.type[t]]);
        assert_relative(ss_wave_solve(&wave, &nudged, NULL) - rate, predicted, 1e-4);
    }
}

static void planes_meet_only_the_fitted_types(void **state)
{
    (void)state;
    bool fitted[SS_SITE_TYPES] = {false};
    for (int i = 0; i < SS_FITTED_TYPES; i++) {
        const int type = ss_site_type(ss_fitted_types[i]);
        fitted[type] = true;
        assert_true(ss_site_dominates(type, ss_site_type(ss_fitted_types[SS_FITTED_TYPES - 1])));
        for (int earlier = 0; earlier < i; earlier++)
            assert_false(ss_site_dominates(type, ss_site_type(ss_fitted_types[earlier])));
    }
    uint64_t seed = 3;
    for (int i = 0; i < 20000; i++) {
        double normal[3];
        if (i % 100 == 0)
            use_random_table(&seed);
        random_normal(&seed, normal);
        ss_wave wave;
        ss_wave_gradient gradient;
        ss_wave_init(&wave, normal);
        ss_wave_solve(&wave, &table, &gradient);
        for (int t = 0; t < gradient.count; t++)
            assert_true(fitted[gradient.type[t]]);
    }
}

static void koh_underetches_as_in_the_reference(void **state)
{
    (void)state;
    const double degrees[] = {0, 1, 5, 10, 15, 20, 25, 30, 35, 40, 45};
    const double rates[] = {0.006, 0.064, 0.292, 0.574, 0.853, 1.126,
                            1.388, 1.315, 1.167, 0.987, 0.797};
    const ss_site_list tables[] = {reference_koh_30, ss_bath_sites[SS_KOH_30]};
    for (size_t t = 0; t < SS_COUNT(tables); t++) {
        use(tables[t]);
        for (size_t i = 0; i < SS_COUNT(degrees); i++)
            assert_near(ss_underetch_rate(&table, degrees[i] * SS_PI / 180), rates[i],
                        1e-3 * (1 + rates[i]));
        assert_near(ss_corner_undercut(&table), 1.87, 0.005);
    }
}

static void an_isotropic_corner_retreats_root_two_depths(void **state)
{
    (void)state;
    use(ss_bath_sites[SS_ISOTROPIC]);
    assert_relative(ss_corner_undercut(&table), sqrt(2), 0.01);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reference_tables_give_their_plane_rates),
        cmocka_unit_test(simple_planes_advance_one_layer_for_each_atom),
        cmocka_unit_test(equivalent_normals_have_one_rate),
        cmocka_unit_test(gradient_matches_differences),
        cmocka_unit_test(planes_meet_only_the_fitted_types),
        cmocka_unit_test(koh_underetches_as_in_the_reference),
        cmocka_unit_test(an_isotropic_corner_retreats_root_two_depths),
    };
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
