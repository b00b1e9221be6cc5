#include "core/error.h"
#include "core/params.h"
#include "wafer/wet/etchant/corner.h"
#include "wafer/wet/etchant/fit.h"
#include "wafer/wet/etchant/preset.h"
#include "wafer/wet/etchant/undercut.h"
#include "wafer/wet/etchant/wave.h"
#include "wafer/wet/site_rates.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct surfsim_etchant {
    surfsim_etchant_info info;
    ss_site_table table;
    surfsim_site_rate sites[SS_SITE_TYPES];
    surfsim_plane_rate *planes;
    char *name, *source;
};

void surfsim_etchant_params_init(surfsim_etchant_params *params, size_t size)
{
    const surfsim_etchant_params defaults = {.concentration_wt_percent = NAN,
                                             .temperature_c = NAN,
                                             .rate_100_um_per_min = NAN,
                                             .corner_undercut = NAN,
                                             .oxide_selectivity = NAN};
    ss_struct_write(params, size, &defaults, sizeof defaults);
}

/* NaN stands for the default, and passes. */
static surfsim_status check_range(surfsim_context *ctx, const char *name, double value, double low,
                                  double high, const char *unit)
{
    if (value < low || value > high)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "%s is %g; it must be from %g to %g%s", name,
                       value, low, high, unit);
    return SURFSIM_OK;
}

static surfsim_status check_params(surfsim_context *ctx, const surfsim_etchant_params *p)
{
    SS_TRY(check_range(ctx, "concentration", p->concentration_wt_percent, 0.01, 99, " wt%"));
    SS_TRY(check_range(ctx, "temperature", p->temperature_c, 0, 200, " °C"));
    SS_TRY(check_range(ctx, "rate_100", p->rate_100_um_per_min, 1e-6, 1e5, " µm/min"));
    if (!isnan(p->corner_undercut))
        SS_TRY(ss_require_positive(ctx, "corner_undercut", p->corner_undercut));
    if (!isnan(p->oxide_selectivity))
        SS_TRY(ss_require_positive(ctx, "oxide_selectivity", p->oxide_selectivity));
    return SURFSIM_OK;
}

static void *duplicate(surfsim_context *ctx, const void *data, size_t bytes)
{
    void *copy = ss_alloc(ctx, bytes, 1);
    return copy ? memcpy(copy, data, bytes) : NULL;
}

static surfsim_status keep_inputs(surfsim_context *ctx, surfsim_etchant *e, const char *name,
                                  const char *source, const surfsim_plane_rate *planes,
                                  size_t count)
{
    e->info.name = e->name = duplicate(ctx, name, strlen(name) + 1);
    e->info.source = e->source = duplicate(ctx, source, strlen(source) + 1);
    e->info.planes = e->planes = duplicate(ctx, planes, count * sizeof *planes);
    e->info.plane_count = count;
    return e->name && e->source && e->planes ? SURFSIM_OK : SURFSIM_ERR_MEMORY;
}

static void scale_rates(surfsim_etchant *e, double factor)
{
    ss_site_table_scale(&e->table, factor);
    for (size_t i = 0; i < e->info.plane_count; i++)
        e->planes[i].rate_um_per_min *= factor;
    for (size_t i = 0; i < e->info.site_count; i++)
        e->sites[i].rate_um_per_min *= factor;
    e->info.oxide_rate_um_per_min *= factor;
}

static surfsim_status start_from_preset(surfsim_context *ctx, surfsim_etchant *e,
                                        const surfsim_etchant_params *p)
{
    ss_preset preset;
    SS_TRY(ss_preset_choose(ctx, p, &preset));
    const ss_bath *bath = &ss_baths[preset.nearest_bath];
    const ss_site_list *stored = &ss_bath_sites[preset.nearest_bath];
    SS_TRY(keep_inputs(ctx, e, bath->name, bath->source, preset.planes, SS_STANDARD_PLANES));
    ss_site_table_fill(&e->table, stored->sites, stored->count);
    if (preset.interpolated)
        SS_TRY(
            ss_fit(ctx, &(ss_fit_params){e->planes, SS_STANDARD_PLANES, 1, &e->table}, &e->table));
    scale_rates(e, preset.rate_factor);
    e->info.concentration_wt_percent = preset.concentration_wt_percent;
    e->info.temperature_c = preset.temperature_c;
    e->info.oxide_rate_um_per_min = preset.oxide_rate_um_per_min;
    return SURFSIM_OK;
}

static surfsim_status start_from_planes(surfsim_context *ctx, surfsim_etchant *e,
                                        const surfsim_etchant_params *p)
{
    if (!p->planes)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "plane_count or site_count is set, but planes is NULL");
    SS_TRY(ss_planes_check(ctx, p->planes, p->plane_count));
    SS_TRY(keep_inputs(ctx, e, p->name ? p->name : "calibrated",
                       p->source ? p->source : "the user's measurements", p->planes,
                       p->plane_count));
    e->info.concentration_wt_percent = p->concentration_wt_percent;
    e->info.temperature_c = p->temperature_c;
    e->info.oxide_rate_um_per_min = NAN;
    if (p->site_count == 0)
        return ss_fit(ctx, &(ss_fit_params){e->planes, p->plane_count, 1, NULL}, &e->table);
    SS_TRY(ss_sites_check(ctx, p->sites, p->site_count));
    ss_site_table_fill(&e->table, p->sites, p->site_count);
    return SURFSIM_OK;
}

static void summarise(surfsim_etchant *e)
{
    surfsim_etchant_info *info = &e->info;
    info->rate_100_um_per_min = ss_plane_rate(&e->table, 1, 0, 0);
    info->corner_undercut = ss_corner_undercut(&e->table);
    for (size_t i = 0; i < info->plane_count; i++) {
        const surfsim_plane_rate *plane = &e->planes[i];
        const double rate = ss_plane_rate(&e->table, plane->h, plane->k, plane->l);
        info->worst_fit_error =
            fmax(info->worst_fit_error, fabs(rate / plane->rate_um_per_min - 1));
    }
}

static surfsim_status build(surfsim_context *ctx, surfsim_etchant *e,
                            const surfsim_etchant_params *p)
{
    const bool own = p->planes || p->plane_count > 0 || p->site_count > 0;
    SS_TRY(own ? start_from_planes(ctx, e, p) : start_from_preset(ctx, e, p));
    if (!isnan(p->corner_undercut))
        SS_TRY(ss_match_corner(ctx, e->planes, e->info.plane_count, p->corner_undercut, &e->table));
    e->info.sites = e->sites;
    e->info.site_count = ss_site_table_list(&e->table, e->sites);
    if (!isnan(p->rate_100_um_per_min))
        scale_rates(e, p->rate_100_um_per_min / ss_plane_rate(&e->table, 1, 0, 0));
    summarise(e);
    if (!isnan(p->oxide_selectivity))
        e->info.oxide_rate_um_per_min = e->info.rate_100_um_per_min / p->oxide_selectivity;
    return SURFSIM_OK;
}

surfsim_status surfsim_etchant_create(surfsim_context *ctx, const surfsim_etchant_params *params,
                                      surfsim_etchant **out)
{
    if (!ctx)
        return SURFSIM_ERR_ARGUMENT;
    if (!out)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "surfsim_etchant_create: out is NULL");
    *out = NULL;
    surfsim_etchant_params p;
    surfsim_etchant_params_init(&p, sizeof p);
    SS_TRY(ss_params_read(ctx, &p, sizeof p, params));
    SS_TRY(check_params(ctx, &p));
    surfsim_etchant *etchant;
    SS_TRY(SS_ALLOC(ctx, etchant, 1));
    const surfsim_status status = build(ctx, etchant, &p);
    if (status == SURFSIM_OK)
        *out = etchant;
    else
        surfsim_etchant_destroy(etchant);
    return status;
}

void surfsim_etchant_destroy(surfsim_etchant *etchant)
{
    if (!etchant)
        return;
    free(etchant->planes);
    free(etchant->name);
    free(etchant->source);
    free(etchant);
}

void surfsim_etchant_describe(const surfsim_etchant *etchant, surfsim_etchant_info *out)
{
    if (etchant && out)
        ss_struct_write(out, out->size, &etchant->info, sizeof etchant->info);
}

double surfsim_etchant_plane_rate(const surfsim_etchant *etchant, const double normal[3])
{
    if (!etchant || !normal)
        return NAN;
    const double length = hypot(hypot(normal[0], normal[1]), normal[2]);
    if (!isfinite(length) || length == 0)
        return NAN;
    return ss_plane_rate(&etchant->table, normal[0], normal[1], normal[2]);
}

double ss_etchant_site_rate(const surfsim_etchant *etchant, int n1, int n1_bulk, int n2,
                            int n2_bulk)
{
    return etchant->table.rate_um_per_min[ss_site_type((ss_site_counts){n1, n1_bulk, n2, n2_bulk})];
}
