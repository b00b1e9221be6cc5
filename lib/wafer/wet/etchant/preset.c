#include "wafer/wet/etchant/preset.h"

#include "core/ascii.h"
#include "core/error.h"

#include <math.h>

/* Seidel et al. (1990), for KOH. */
static const double SILICON_ACTIVATION_EV = 0.6, OXIDE_ACTIVATION_EV = 0.85;

static double arrhenius(double activation_ev, double from_c, double to_c)
{
    const double boltzmann_ev_per_k = 8.617333262e-5;
    return exp(activation_ev / boltzmann_ev_per_k * (1 / (from_c + 273.15) - 1 / (to_c + 273.15)));
}

/* Seidel et al. (1990): the rate goes as [H2O]^4 [KOH]^(1/4). The density is approximate. */
static double koh_activity(double wt_percent)
{
    const double density_g_per_cm3 = 1 + (0.0087 + 0.00003 * wt_percent) * wt_percent;
    return pow(density_g_per_cm3 * (100 - wt_percent), 4) *
           pow(density_g_per_cm3 * wt_percent, 0.25);
}

/* Measured at 75 °C: 0.34 µm/h in 42 wt% and 0.62 µm/h in 57 wt%; nothing weaker is known. */
static double koh_oxide_rate_um_per_min(double wt_percent, double temperature_c)
{
    const double um_per_h = 0.34 + (0.62 - 0.34) * fmax(wt_percent - 42, 0) / (57 - 42);
    return um_per_h / 60 * arrhenius(OXIDE_ACTIVATION_EV, 75, temperature_c);
}

static void use_bath(ss_preset *preset, int bath)
{
    preset->nearest_bath = bath;
    ss_bath_planes(bath, preset->planes);
}

static void interpolate_koh(ss_preset *preset)
{
    const double wt_percent = preset->concentration_wt_percent;
    const ss_bath *weak = &ss_baths[wt_percent < 40 ? SS_KOH_30 : SS_KOH_40], *strong = weak + 1;
    const double share = (wt_percent - weak->concentration_wt_percent) /
                         (strong->concentration_wt_percent - weak->concentration_wt_percent);
    for (int i = 0; i < SS_STANDARD_PLANES; i++)
        preset->planes[i].rate_um_per_min =
            (1 - share) * weak->rate_um_per_min[i] + share * strong->rate_um_per_min[i];
    preset->interpolated = true;
}

static void warn_of_temperature(surfsim_context *ctx, const ss_preset *preset, double low_c,
                                double high_c)
{
    const ss_bath *bath = &ss_baths[preset->nearest_bath];
    if (preset->temperature_c < low_c || preset->temperature_c > high_c)
        ss_warn(ctx,
                "%s at %g °C is outside %g to %g °C, and far from the rates measured at %g °C; "
                "they are extrapolated, so check rate_100 against your bath",
                bath->name, preset->temperature_c, low_c, high_c, bath->temperature_c);
}

static void adapt_koh(surfsim_context *ctx, ss_preset *preset)
{
    const double wt_percent = preset->concentration_wt_percent;
    use_bath(preset, wt_percent < 35 ? SS_KOH_30 : wt_percent < 45 ? SS_KOH_40 : SS_KOH_50);
    const double measured_wt_percent = ss_baths[preset->nearest_bath].concentration_wt_percent;
    if (wt_percent < 30 || wt_percent > 50) {
        preset->rate_factor *= koh_activity(wt_percent) / koh_activity(measured_wt_percent);
        ss_warn(ctx,
                "KOH at %g wt%% is outside the measured range of 30 to 50 wt%%; the rates are "
                "extrapolated from %g wt%%, so check rate_100 against your bath",
                wt_percent, measured_wt_percent);
    } else if (wt_percent != measured_wt_percent) {
        interpolate_koh(preset);
    }
    warn_of_temperature(ctx, preset, 40, 100);
    preset->oxide_rate_um_per_min = koh_oxide_rate_um_per_min(wt_percent, preset->temperature_c);
}

static void adapt_tmah(surfsim_context *ctx, const ss_preset *preset)
{
    const double measured_wt_percent = ss_baths[SS_TMAH_20].concentration_wt_percent;
    if (preset->concentration_wt_percent != measured_wt_percent)
        ss_warn(ctx,
                "TMAH at %g wt%% is outside the measured range; the rates of %g wt%% are used, so "
                "give rate_100 from your bath",
                preset->concentration_wt_percent, measured_wt_percent);
    warn_of_temperature(ctx, preset, 60, 90);
}

surfsim_status ss_preset_choose(surfsim_context *ctx, const surfsim_etchant_params *params,
                                ss_preset *out)
{
    int index = 0;
    while (params->name && index < SS_BATHS && !ss_alike(params->name, ss_baths[index].name))
        index++;
    if (index == SS_BATHS)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "there is no etchant \"%.200s\"; the presets are KOH, TMAH and isotropic",
                       params->name);
    *out = (ss_preset){.rate_factor = 1,
                       .concentration_wt_percent = NAN,
                       .temperature_c = NAN,
                       .oxide_rate_um_per_min = NAN};
    use_bath(out, index);
    const double wt_percent = params->concentration_wt_percent, celsius = params->temperature_c;
    if (index == SS_ISOTROPIC) {
        if (!isnan(wt_percent) || !isnan(celsius))
            ss_warn(ctx, "concentration and temperature have no effect on the isotropic etchant; "
                         "set its rate with rate_100");
        return SURFSIM_OK;
    }
    const ss_bath *bath = &ss_baths[index];
    out->concentration_wt_percent = isnan(wt_percent) ? bath->concentration_wt_percent : wt_percent;
    out->temperature_c = isnan(celsius) ? bath->temperature_c : celsius;
    out->rate_factor = arrhenius(SILICON_ACTIVATION_EV, bath->temperature_c, out->temperature_c);
    if (index == SS_TMAH_20)
        adapt_tmah(ctx, out);
    else
        adapt_koh(ctx, out);
    return SURFSIM_OK;
}
