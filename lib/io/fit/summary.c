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
                               .determined = fit->errors[j] < log(2),
                               .on_bound =
                                   value == unknown->kind.low || value == unknown->kind.high};
}

static void warn_of_doubts(surfsim_context *ctx, const surfsim_fit_value *value)
{
    if (!value->determined)
        ssio_warn(ctx,
                  "the measurements do not determine %s, even to a factor of 2; vary fewer values, "
                  "or add measurements that depend on it",
                  value->key);
    if (value->on_bound)
        ssio_warn(ctx, "%s ends on its %s bound, %g%s%s", value->key,
                  value->value == value->low ? "lower" : "upper", value->value,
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

void ssio_fit_summarise(const ssio_fitting *fit, ssio_comparison comparison)
{
    ssio_json *json = &fit->job->results;
    if (!fit->converged)
        ssio_warn(fit->job->ctx, "the fit had not settled when it stopped; fit fitted.yaml again");
    ssio_json_text(json, "measurements", fit->params->measurements);
    ssio_json_count(json, "full_runs", fit->full_runs);
    ssio_json_number(json, "draft_error", largest_offset(fit));
    ssio_json_flag(json, "converged", fit->converged);
    ssio_json_open(json, "values", '[');
    for (size_t j = 0; j < fit->problem.unknown_count; j++) {
        const surfsim_fit_value value = value_of(fit, j);
        warn_of_doubts(fit->job->ctx, &value);
        summarise_value(json, &value);
    }
    ssio_json_close(json, ']');
    ssio_json_open(json, "points", '[');
    for (size_t i = 0; i < comparison.count; i++)
        summarise_point(json, &comparison.points[i]);
    ssio_json_close(json, ']');
}

void ssio_fit_tell_caller(const ssio_fitting *fit, ssio_comparison comparison)
{
    const surfsim_fit_params *params = fit->params;
    for (size_t i = 0; i < comparison.count && params->point; i++)
        params->point(params->user, &comparison.points[i]);
    for (size_t j = 0; j < fit->problem.unknown_count && params->value; j++) {
        const surfsim_fit_value value = value_of(fit, j);
        params->value(params->user, &value);
    }
}
