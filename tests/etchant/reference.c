#include "etchant/reference.h"

#include "wafer/wet/site_rates.h"

const double reference_plane_rates[REFERENCE_BATHS][SS_STANDARD_PLANES] = {
    {0.797, 1.455, 0.005, 1.561, 1.285, 0.775, 1.456, 1.436, 1.543, 1.060, 1.556, 1.512},
    {0.599, 1.293, 0.009, 1.233, 0.950, 0.614, 1.088, 1.067, 1.287, 0.841, 1.278, 1.296},
    {0.539, 0.870, 0.009, 0.959, 0.631, 0.415, 0.757, 0.746, 1.006, 0.567, 1.033, 0.951},
    {0.603, 1.114, 0.017, 1.154, 1.132, 1.142, 1.184, 1.223, 1.150, 1.147, 1.152, 1.140},
};

static const surfsim_site_rate KOH_30[] = {
    {0, 3, 0, 12, 0.005}, {0, 3, 5, 4, 0.0087}, {1, 2, 4, 4, 0.9075}, {2, 1, 2, 6, 2.219},
    {1, 2, 3, 4, 2.676},  {0, 2, 3, 5, 3.188},  {2, 1, 1, 6, 3.363},  {0, 2, 3, 4, 3.499},
    {1, 2, 5, 3, 4.026},  {2, 1, 4, 5, 4.115},  {2, 1, 1, 5, 4.184},  {1, 2, 4, 3, 4.639},
    {2, 1, 2, 4, 6.244},  {1, 1, 2, 5, 9.149},  {1, 1, 1, 5, 9.204},  {1, 1, 3, 4, 9.204},
    {0, 2, 4, 3, 9.312},  {0, 2, 5, 2, 9.924},  {1, 1, 3, 3, 10.59},  {0, 1, 4, 3, 11.64},
    {1, 1, 4, 2, 11.64}};
const ss_site_list reference_koh_30 = {KOH_30, SS_COUNT(KOH_30)};

static const surfsim_site_rate TMAH_20[] = {
    {0, 3, 0, 12, 0.017}, {0, 3, 3, 6, 0.0307}, {1, 2, 2, 6, 0.0955}, {1, 1, 5, 4, 0.1242},
    {2, 1, 2, 6, 0.2014}, {1, 2, 3, 5, 0.2014}, {1, 2, 4, 4, 0.6804}, {0, 1, 6, 3, 0.7031},
    {2, 1, 0, 6, 1.409},  {0, 2, 3, 5, 2.109},  {0, 2, 4, 4, 2.412},  {1, 2, 2, 5, 3.031},
    {2, 1, 2, 5, 3.151},  {1, 2, 3, 4, 3.28},   {1, 2, 5, 3, 3.453},  {1, 1, 3, 5, 3.562},
    {0, 1, 5, 3, 3.656},  {2, 1, 3, 4, 4.23},   {2, 1, 1, 5, 4.322},  {0, 2, 3, 4, 4.863},
    {1, 2, 4, 3, 5.514},  {1, 1, 2, 5, 5.551},  {1, 1, 3, 4, 5.718},  {0, 2, 5, 2, 6.821},
    {2, 1, 4, 3, 6.821},  {2, 1, 2, 4, 6.85},   {1, 1, 2, 4, 7.393},  {2, 1, 3, 3, 8.883}};
const ss_site_list reference_tmah_20 = {TMAH_20, SS_COUNT(TMAH_20)};

surfsim_etchant_params default_params(void)
{
    surfsim_etchant_params params;
    surfsim_etchant_params_init(&params, sizeof params);
    return params;
}

surfsim_etchant *make_etchant(surfsim_etchant_params params)
{
    surfsim_etchant *etchant;
    assert_ok(surfsim_etchant_create(ctx, &params, &etchant));
    return etchant;
}

surfsim_etchant_info describe(const surfsim_etchant *etchant)
{
    surfsim_etchant_info info = {.size = sizeof info};
    surfsim_etchant_describe(etchant, &info);
    return info;
}

double rate_of(const surfsim_etchant *etchant, surfsim_plane_rate plane)
{
    return surfsim_etchant_plane_rate(etchant, (const double[3]){plane.h, plane.k, plane.l});
}

double standard_rate(const surfsim_etchant *etchant, int plane)
{
    return rate_of(etchant, ss_standard_plane(plane, 0));
}

void assert_monotone(const surfsim_etchant *etchant)
{
    for (int type = 0; type < SS_SITE_TYPES; type++) {
        const ss_site_counts c = ss_site_counts_of(type);
        const double rate = ss_etchant_site_rate(etchant, c.n1, c.n1_bulk, c.n2, c.n2_bulk);
        assert_true(isfinite(rate) && rate > 0);
        for (int lost = 0; lost < 4; lost++) {
            int n[4] = {c.n1, c.n1_bulk, c.n2, c.n2_bulk};
            if (n[lost]-- > 0)
                assert_true(ss_etchant_site_rate(etchant, n[0], n[1], n[2], n[3]) >= rate);
        }
    }
}
