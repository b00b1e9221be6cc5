/* What a fit of a lava recipe is held against, and what it may vary. */
#include "io/lava/fit/flow_fit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define PREFIX "parameters."

/* How far from its start a value may go, unless the caller gives bounds. */
static const double WIDEST_FACTOR = 10, WIDEST_TEMPERATURE_FACTOR = 1.15;
/* Of the gap between the two temperatures, what each leaves by default. */
static const double LEAST_GAP_SHARE = 0.25;

/* An outline cannot tell the two temperatures from the cooling, so they stay as they are. */
static const char *const default_keys[] = {"solid_relaxation", "vent_relaxation",
                                           "solid_critical_height", "vent_critical_height",
                                           "cooling"};

const ssio_lava_parameter *ssio_flow_fit_parameter(const char *key)
{
    const size_t length = strlen(PREFIX);
    return strncmp(key, PREFIX, length) == 0 ? ssio_lava_find_parameter(key + length) : NULL;
}

/* Lava that does not cool has no scale to search on, and keeps so. */
static void choose_keys(const surfsim_lava_model *model, ssio_key_list *vary)
{
    for (size_t i = 0; i < SS_COUNT(default_keys); i++)
        if (ssio_lava_value(model, ssio_lava_find_parameter(default_keys[i])) > 0)
            ssio_format(vary->keys[vary->count++], SSIO_KEY_BYTES, PREFIX "%s", default_keys[i]);
}

static surfsim_status read_flow(ssio_job *job, const void *plan, const char *path,
                                ssio_key_list *vary, void **data, size_t *residual_count)
{
    ssio_flow_fit *fit;
    SS_TRY(SSIO_ALLOC(job->ctx, fit, 1));
    *data = fit;
    *residual_count = 0;
    fit->plan = plan;
    if (vary->count == 0)
        choose_keys(&fit->plan->setting.model, vary);
    fit->requests = *vary;
    fit->mapped = path ? &fit->given : &fit->plan->mapped;
    if (path)
        return ssio_mapped_flow_read(job->ctx, path, &fit->plan->setting.terrain, &fit->given);
    if (!fit->mapped->covered)
        return ssio_fail(job->ctx, SURFSIM_ERR_ARGUMENT,
                         "a fit needs a mapped flow, a raster or GeoJSON; give it with --to FILE, "
                         "or as mapped_flow in the recipe");
    return SURFSIM_OK;
}

static bool has_bounds(const ssio_key_list *requests, const char *key)
{
    const size_t length = strlen(key);
    for (size_t i = 0; i < requests->count; i++)
        if (strncmp(requests->keys[i], key, length) == 0 && requests->keys[i][length] == '=')
            return true;
    return false;
}

static void set_default_bounds(const surfsim_lava_model *model, ssio_fittable *kind)
{
    const double start = kind->guess;
    if (kind->quantity != SSIO_TEMPERATURE_K) {
        kind->low = start / WIDEST_FACTOR;
        kind->high = fmin(kind->high, start * WIDEST_FACTOR);
        return;
    }
    const double solid_k = model->solid_temperature_k, vent_k = model->vent_temperature_k;
    const double inward_k = (1 - LEAST_GAP_SHARE) * (vent_k - solid_k);
    kind->low = floor(start == solid_k ? start / WIDEST_TEMPERATURE_FACTOR : start - inward_k);
    kind->high = ceil(start == solid_k ? start + inward_k : start * WIDEST_TEMPERATURE_FACTOR);
}

static surfsim_status describe(ssio_job *job, const void *plan, const void *data, const char *key,
                               ssio_fittable *out)
{
    const ssio_flow_fit *fit = data;
    const surfsim_lava_model *model = &((const ssio_lava_plan *)plan)->setting.model;
    const ssio_lava_parameter *parameter = ssio_flow_fit_parameter(key);
    if (!parameter || parameter->quantity == SSIO_TIME_S)
        return ssio_fail(job->ctx, SURFSIM_ERR_ARGUMENT,
                         "a lava fit varies the numbers under \"parameters\", such as " PREFIX
                         "cooling, but not the time step, for which they hold; surfsim sweep "
                         "varies any key");
    *out = (ssio_fittable){parameter->quantity, parameter->unit, 0,
                           parameter->range == SSIO_FRACTION ? 1 : INFINITY,
                           ssio_lava_value(model, parameter)};
    if (!has_bounds(&fit->requests, key))
        set_default_bounds(model, out);
    return SURFSIM_OK;
}

static void destroy(void *data)
{
    ssio_flow_fit *fit = data;
    ssio_mapped_flow_release(&fit->given);
    free(fit);
}

const ssio_fit_model ssio_lava_fit = {.read = read_flow,
                                      .describe = describe,
                                      .names_file = ssio_lava_names_file,
                                      .destroy = destroy,
                                      .search = ssio_flow_fit_search};
