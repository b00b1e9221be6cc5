/* Reads an etchant from YAML. */
#include "io/etchant/format.h"
#include "io/recipe/fields.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <surfsim/calibration.h>

typedef struct stored_etchant {
    const ssio_node *root, *plane_list, *site_list;
    surfsim_etchant_params params;
    surfsim_plane_rate *planes;
    double *errors_percent; /* of each plane; NaN where the file has none */
    surfsim_site_rate *sites;
} stored_etchant;

/* Comes first, since a later version may have keys that this one would call unknown. */
static surfsim_status check_version(surfsim_context *ctx, const ssio_node *root)
{
    const ssio_node *node = ssio_node_find(root, "etchant_format");
    if (!node)
        return ssio_node_fail(
            ctx, root,
            "this is not an etchant file, since it lacks the key "
            "\"etchant_format\"; `surfsim calibrate` makes one from a table of plane rates");
    int32_t version;
    SS_TRY(ssio_read_field(
        ctx, node, &(ssio_field){"etchant_format", .integer = &version, .range = SSIO_POSITIVE}));
    if (version > SSIO_ETCHANT_FORMAT)
        return ssio_node_fail(
            ctx, node, "etchant_format is %d, but this release reads up to %d; use a newer one",
            version, SSIO_ETCHANT_FORMAT);
    return SURFSIM_OK;
}

static surfsim_status read_keys(surfsim_context *ctx, stored_etchant *s)
{
    surfsim_etchant_params *p = &s->params;
    int32_t version;
    const ssio_field fields[] = {
        {"etchant_format", .integer = &version},
        {"name", .text = &p->name},
        {"source", .text = &p->source},
        {"concentration", .number = &p->concentration_wt_percent,
         .quantity = SSIO_CONCENTRATION_WT_PERCENT},
        {"temperature", .number = &p->temperature_c, .quantity = SSIO_TEMPERATURE_C},
        {"oxide_selectivity", .number = &p->oxide_selectivity, .range = SSIO_POSITIVE},
        {"planes", .list = &s->plane_list, .required = true},
        {"sites", .list = &s->site_list},
    };
    return ssio_read_fields(ctx, s->root, fields, SS_COUNT(fields));
}

static surfsim_status read_planes(surfsim_context *ctx, stored_etchant *s)
{
    SS_TRY(SSIO_ALLOC(ctx, s->planes, s->plane_list->count));
    SS_TRY(SSIO_ALLOC(ctx, s->errors_percent, s->plane_list->count));
    s->params.planes = s->planes;
    for (const ssio_node *item = s->plane_list->first; item; item = item->next) {
        int32_t hkl[3];
        double rate, error_percent = NAN;
        const ssio_field fields[] = {
            {"plane", .integer = hkl, .count = 3, .required = true},
            {"rate", .number = &rate, .quantity = SSIO_RATE_UM_PER_MIN, .range = SSIO_POSITIVE,
             .required = true},
            {"error_percent", .number = &error_percent},
        };
        SS_TRY(ssio_read_fields(ctx, item, fields, SS_COUNT(fields)));
        s->errors_percent[s->params.plane_count] = error_percent;
        s->planes[s->params.plane_count++] = (surfsim_plane_rate){hkl[0], hkl[1], hkl[2], rate};
    }
    return SURFSIM_OK;
}

static surfsim_status read_sites(surfsim_context *ctx, stored_etchant *s)
{
    if (!s->site_list)
        return SURFSIM_OK;
    SS_TRY(SSIO_ALLOC(ctx, s->sites, s->site_list->count));
    s->params.sites = s->sites;
    for (const ssio_node *item = s->site_list->first; item; item = item->next) {
        int32_t n[4];
        double rate;
        const ssio_field fields[] = {
            {"neighbours", .integer = n, .count = 4, .range = SSIO_NOT_NEGATIVE, .required = true},
            {"rate", .number = &rate, .quantity = SSIO_RATE_UM_PER_MIN, .range = SSIO_POSITIVE,
             .required = true},
        };
        SS_TRY(ssio_read_fields(ctx, item, fields, SS_COUNT(fields)));
        s->sites[s->params.site_count++] = (surfsim_site_rate){n[0], n[1], n[2], n[3], rate};
    }
    return SURFSIM_OK;
}

/* How an unknown bath responds to other conditions is unknown too, so nothing is extrapolated. */
static surfsim_status compare_condition(surfsim_context *ctx, const stored_etchant *s,
                                        const char *key, double wanted, double measured)
{
    if (fabs(wanted - measured) > 1e-3)
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT,
                         "%s is %g, but the rates in %s hold for %g; leave it out, and adjust them "
                         "with rate_100",
                         key, wanted, s->root->origin, measured);
    if (!isnan(wanted) && isnan(measured))
        ssio_warn(ctx,
                  "%s has no effect on the calibrated etchant %s; adjust its rates with rate_100",
                  key, s->root->origin);
    return SURFSIM_OK;
}

static surfsim_status adjust(surfsim_context *ctx, stored_etchant *s,
                             const surfsim_etchant_params *adjustments)
{
    surfsim_etchant_params given, *p = &s->params;
    surfsim_etchant_params_init(&given, sizeof given);
    if (adjustments && (adjustments->size < sizeof given.size || adjustments->size > sizeof given))
        return ssio_fail(
            ctx, SURFSIM_ERR_ARGUMENT,
            "the adjustments give their size as %zu where this library's have %zu bytes: call "
            "surfsim_etchant_params_init, and use a library as new as the header",
            adjustments->size, sizeof given);
    if (adjustments)
        memcpy(&given, adjustments, adjustments->size);
    SS_TRY(compare_condition(ctx, s, "concentration", given.concentration_wt_percent,
                             p->concentration_wt_percent));
    SS_TRY(compare_condition(ctx, s, "temperature", given.temperature_c, p->temperature_c));
    p->rate_100_um_per_min = given.rate_100_um_per_min;
    p->corner_undercut = given.corner_undercut;
    if (!isnan(given.oxide_selectivity))
        p->oxide_selectivity = given.oxide_selectivity;
    return SURFSIM_OK;
}

/* The site rates decide the etch, so an edit to a plane alone would otherwise pass unnoticed. */
static void warn_of_edits(surfsim_context *ctx, const stored_etchant *s,
                          const surfsim_etchant *etchant)
{
    surfsim_etchant_info info = {.size = sizeof info};
    surfsim_etchant_describe(etchant, &info);
    const ssio_node *item = s->plane_list->first;
    for (size_t i = 0; item; i++, item = item->next) {
        if (fabs(ssio_fit_error_percent(etchant, &info.planes[i]) - s->errors_percent[i]) < 0.05)
            continue;
        ssio_warn(ctx,
                  "%s:%zu: the site rates were not fitted to this plane's rate; delete the list "
                  "\"sites\" to have it take effect",
                  item->origin, item->line);
        return;
    }
}

static surfsim_status make_etchant(surfsim_context *ctx, stored_etchant *s,
                                   const surfsim_etchant_params *adjustments, surfsim_etchant **out)
{
    SS_TRY(check_version(ctx, s->root));
    SS_TRY(read_keys(ctx, s));
    SS_TRY(read_planes(ctx, s));
    SS_TRY(read_sites(ctx, s));
    SS_TRY(adjust(ctx, s, adjustments));
    const surfsim_status status = surfsim_etchant_create(ctx, &s->params, out);
    if (status == SURFSIM_ERR_ARGUMENT)
        ssio_set_message(ctx, "%s: %s", s->root->origin, surfsim_context_message(ctx));
    /* A corner undercut has the planes fitted again. */
    if (status == SURFSIM_OK && s->params.site_count > 0 && isnan(s->params.corner_undercut))
        warn_of_edits(ctx, s, *out);
    return status;
}

surfsim_status surfsim_etchant_read(surfsim_context *ctx, const char *path,
                                    const surfsim_etchant_params *adjustments,
                                    surfsim_etchant **out)
{
    if (!ctx)
        return SURFSIM_ERR_ARGUMENT;
    if (!path || !out)
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT, "surfsim_etchant_read: an argument is NULL");
    *out = NULL;
    ssio_node *root;
    SS_TRY(ssio_tree_read(ctx, path, &root));
    stored_etchant stored = {.root = root};
    surfsim_etchant_params_init(&stored.params, sizeof stored.params);
    const surfsim_status status = make_etchant(ctx, &stored, adjustments, out);
    free(stored.planes);
    free(stored.errors_percent);
    free(stored.sites);
    ssio_tree_destroy(root);
    return status;
}
