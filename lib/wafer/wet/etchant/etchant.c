#include "core/error.h"
#include "wafer/wet/etchant/preset_tables.h"
#include "wafer/wet/etchant/undercut.h"
#include "wafer/wet/etchant/wave.h"
#include "wafer/wet/site_rates.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

struct surfsim_etchant {
    surfsim_etchant_info info;
    ss_site_table table;
};

void surfsim_etchant_params_init(surfsim_etchant_params *params, size_t size)
{
    const surfsim_etchant_params defaults = {0, "KOH", NAN, NAN, NAN, NAN};
    ss_struct_write(params, size, &defaults, sizeof defaults);
}

surfsim_status surfsim_etchant_create(surfsim_context *ctx, const surfsim_etchant_params *params,
                                      surfsim_etchant **out)
{
    if (!ctx || !out)
        return SURFSIM_ERR_ARGUMENT;
    *out = NULL;
    surfsim_etchant_params p;
    surfsim_etchant_params_init(&p, sizeof p);
    SS_TRY(ss_params_read(ctx, &p, sizeof p, params));
    const bool koh = !p.name || strcasecmp(p.name, "KOH") == 0;
    const double wt =
        isnan(p.concentration_wt_percent) ? (koh ? 30 : 20) : p.concentration_wt_percent;
    const bool tabulated =
        koh ? wt == 30 || wt == 40 || wt == 50 : strcasecmp(p.name, "TMAH") == 0 && wt == 20;
    if (!tabulated || !isnan(p.corner_undercut))
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "only KOH at 30, 40 or 50 wt%% and TMAH at 20 wt%% are tabulated, without "
                       "corner_undercut");
    surfsim_etchant *etchant;
    SS_TRY(SS_ALLOC(ctx, etchant, 1));
    const ss_preset_table *preset = &ss_preset_tables[koh ? (int)wt / 10 - 3 : 3];
    ss_site_table_fill(&etchant->table, preset->sites, preset->count);
    const double measured_c = koh ? 70 : 80;
    const double celsius = isnan(p.temperature_c) ? measured_c : p.temperature_c;
    const double scale =
        isnan(p.rate_100_um_per_min)
            ? exp(-0.6 / 8.617333262e-5 * (1 / (celsius + 273.15) - 1 / (measured_c + 273.15)))
            : p.rate_100_um_per_min / ss_plane_rate(&etchant->table, 1, 0, 0);
    for (int type = 0; type < SS_SITE_TYPES; type++)
        etchant->table.rate_um_per_min[type] *= scale;
    etchant->info = (surfsim_etchant_info){0,
                                           koh ? "KOH" : "TMAH",
                                           koh ? "Sato et al. (1998), second hand" : "unconfirmed",
                                           wt,
                                           celsius,
                                           ss_plane_rate(&etchant->table, 1, 0, 0),
                                           ss_corner_undercut(&etchant->table),
                                           NAN,
                                           NAN};
    *out = etchant;
    return SURFSIM_OK;
}

void surfsim_etchant_destroy(surfsim_etchant *etchant)
{
    free(etchant);
}

void surfsim_etchant_describe(const surfsim_etchant *etchant, surfsim_etchant_info *out)
{
    if (etchant && out)
        ss_struct_write(out, out->size, &etchant->info, sizeof etchant->info);
}

double surfsim_etchant_plane_rate(const surfsim_etchant *etchant, const double normal[3])
{
    return ss_plane_rate(&etchant->table, normal[0], normal[1], normal[2]);
}

double ss_etchant_site_rate(const surfsim_etchant *etchant, int n1, int n1_bulk, int n2,
                            int n2_bulk)
{
    return etchant->table.rate_um_per_min[ss_site_type((ss_site_counts){n1, n1_bulk, n2, n2_bulk})];
}
