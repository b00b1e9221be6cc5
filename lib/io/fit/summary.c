/* What a fit found, for the summary and for the caller. */
#include "io/fit/state.h"

#include <math.h>

static surfsim_fit_value value_of(const ssio_fitting *fit, size_t j)
{
    const ssio_unknown *unknown = &fit->unknowns[j];
    const double value = ssio_unknown_value(unknown, fit->x[j]);
    return (surfsim_fit_value){.size = sizeof(surfsim_fit_value),
                               .key = unknown->key,
                               .unit = unknown->kind.unit,
                               .start = unknown->start,
                               .value = value,
                               .low = unknown->kind.low,
                               .high = unknown->kind.high,
                               .relative_error = fit->errors[j],
                               .determined = ssio_fit_is_determined(fit, j),
                               .on_bound =
                                   value == unknown->kind.low || value == unknown->kind.high};
}

static void warn_of_doubts(surfsim_context *ctx, const surfsim_fit_value *value)
{
    if (!value->determined && !isnan(value->relative_error))
        ssio_warn(ctx,
                  "the measurements do not determine %s, even to a factor of 2; vary fewer values, "
                  "or add measurements that depend on it",
                  value->key);
    const bool is_low = value->value / value->low < value->high / value->value;
    const double bound = is_low ? value->low : value->high;
    if (value->on_bound)
        ssio_warn(ctx, "%s ends %s its %s bound, %g%s%s", value->key,
                  value->value == bound ? "on" : "near", is_low ? "lower" : "upper", bound,
                  value->unit[0] ? " " : "", value->unit);
}

static void summarise_value(ssio_json *json, const surfsim_fit_value *value)
{
    ssio_json_open(json, NULL, '{');
    ssio_json_text(json, "key", value->key);
    ssio_json_text(json, "unit", value->unit);
    ssio_json_number(json, "start", value->start);
    ssio_json_number(json, "value", value->value);
    ssio_json_numbers(json, "bounds", (const double[]){value->low, value->high}, 2);
    ssio_json_number(json, "relative_error", value->relative_error);
    ssio_json_flag(json, "determined", value->determined != 0);
    ssio_json_flag(json, "on_bound", value->on_bound != 0);
    ssio_json_close(json, '}');
}

static void summarise_point(ssio_json *json, const surfsim_fit_point *point)
{
    ssio_json_open(json, NULL, '{');
    ssio_json_text(json, "name", point->name);
    ssio_json_text(json, "unit", point->unit);
    ssio_json_number(json, "measured", point->measured);
    if (!isnan(point->start))
        ssio_json_number(json, "start", point->start);
    ssio_json_number(json, "simulated", point->simulated);
    ssio_json_flag(json, "fitted", point->fitted != 0);
    ssio_json_close(json, '}');
}

static double largest_offset(const ssio_fitting *fit)
{
    double largest = 0;
    for (size_t i = 0; i < fit->problem.residual_count; i++)
        largest = fmax(largest, fabs(fit->offsets[i]));
    return largest;
}

void ssio_fit_list_findings(const ssio_fitting *fit, const surfsim_fit_value *values,
                            ssio_comparison comparison)
{
    ssio_json *json = &fit->job->results;
    ssio_json_open(json, "values", '[');
    for (size_t j = 0; j < fit->problem.unknown_count; j++) {
        warn_of_doubts(fit->job->ctx, &values[j]);
        summarise_value(json, &values[j]);
    }
    ssio_json_close(json, ']');
    ssio_json_open(json, "points", '[');
    for (size_t i = 0; i < comparison.count; i++)
        summarise_point(json, &comparison.points[i]);
    ssio_json_close(json, ']');
}

void ssio_fit_pass_findings(const ssio_fitting *fit, const surfsim_fit_value *values,
                            ssio_comparison comparison)
{
    const surfsim_fit_params *params = fit->params;
    for (size_t i = 0; i < comparison.count && params->point; i++)
        params->point(params->user, &comparison.points[i]);
    for (size_t j = 0; j < fit->problem.unknown_count && params->value; j++)
        params->value(params->user, &values[j]);
}

static const surfsim_fit_value *list_values(const ssio_fitting *fit, surfsim_fit_value *values)
{
    for (size_t j = 0; j < fit->problem.unknown_count; j++)
        values[j] = value_of(fit, j);
    return values;
}

void ssio_fit_summarise(const ssio_fitting *fit, ssio_comparison comparison)
{
    ssio_json *json = &fit->job->results;
    surfsim_fit_value values[SSIO_MAX_UNKNOWNS];
    if (!fit->converged)
        ssio_warn(fit->job->ctx, "the fit had not settled when it stopped; fit fitted.yaml again");
    ssio_json_text(json, "measurements", fit->params->measurements);
    ssio_json_count(json, "full_runs", fit->full_runs);
    ssio_json_number(json, "draft_error", largest_offset(fit));
    ssio_json_flag(json, "converged", fit->converged);
    for (size_t i = 0; i < comparison.count; i++)
        comparison.points[i].start = NAN; /* the start is never run in full */
    ssio_fit_list_findings(fit, list_values(fit, values), comparison);
}

void ssio_fit_tell_caller(const ssio_fitting *fit, ssio_comparison comparison)
{
    surfsim_fit_value values[SSIO_MAX_UNKNOWNS];
    ssio_fit_pass_findings(fit, list_values(fit, values), comparison);
}
