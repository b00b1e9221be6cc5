/* Searches on the model's drafts, and corrects them by full runs until the two agree. */
#include "io/fit/state.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_FULL_RUNS = 5
};
/* In the drafts' noises: a full run is repeated for a gain of the first, and a fit that is left
 * with the second to gain has not settled. */
static const double WORTHWHILE_GAIN = 0.6, UNSETTLED_GAIN = 2;

static surfsim_status list_requests(const ssio_fitting *fit, ssio_key_list *list)
{
    const surfsim_fit_params *params = fit->params;
    surfsim_context *ctx = fit->job->ctx;
    if (params->vary_count > SSIO_MAX_UNKNOWNS)
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT, "%zu values are to vary; the limit is %d",
                         params->vary_count, SSIO_MAX_UNKNOWNS);
    for (; list->count < params->vary_count; list->count++) {
        const char *request = params->vary ? params->vary[list->count] : NULL;
        if (!request || strlen(request) >= SSIO_KEY_BYTES)
            return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT,
                             "value %zu to vary needs a path of under %d bytes", list->count + 1,
                             SSIO_KEY_BYTES);
        ssio_format(list->keys[list->count], SSIO_KEY_BYTES, "%s", request);
    }
    return SURFSIM_OK;
}

static surfsim_status add_unknown(ssio_fitting *fit, const void *plan, const char *request)
{
    surfsim_context *ctx = fit->job->ctx;
    const size_t j = fit->problem.unknown_count++;
    ssio_unknown *unknown = &fit->unknowns[j];
    ssio_unknown_name(unknown, request);
    SS_TRY(fit->model->fit->describe(fit->job, plan, fit->data, unknown->key, &unknown->kind));
    SS_TRY(ssio_unknown_bind(ctx, unknown, request, fit->root));
    for (size_t earlier = 0; earlier < j; earlier++)
        if (ssio_unknowns_overlap(unknown, &fit->unknowns[earlier]))
            return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT, "it is already varied as %s",
                             fit->unknowns[earlier].key);
    fit->problem.low[j] = log(unknown->kind.low);
    fit->problem.high[j] = log(unknown->kind.high);
    fit->problem.guess[j] = log(unknown->start);
    return SURFSIM_OK;
}

static surfsim_status prepare(ssio_fitting *fit, const ssio_node *root, const void *plan)
{
    surfsim_context *ctx = fit->job->ctx;
    ssio_key_list requests = {.count = 0};
    SS_TRY(list_requests(fit, &requests));
    SS_TRY(fit->model->fit->read(fit->job, plan, fit->params->measurements, &requests, &fit->data,
                                 &fit->problem.residual_count));
    SS_TRY(ssio_tree_copy(ctx, root, &fit->root));
    for (size_t i = 0; i < requests.count; i++) {
        const surfsim_status status = add_unknown(fit, plan, requests.keys[i]);
        if (status != SURFSIM_OK)
            return ssio_fail(ctx, status, "cannot vary %s: %s", requests.keys[i],
                             surfsim_context_message(ctx));
    }
    const size_t count = fit->problem.residual_count;
    SS_TRY(SSIO_ALLOC(ctx, fit->residuals, (4 + requests.count) * count));
    fit->offsets = fit->residuals + count;
    fit->scratch = fit->offsets + count;
    fit->slopes = fit->scratch + 2 * count;
    return SURFSIM_OK;
}

/* The recipe's own warnings were given when it was loaded. */
static surfsim_status read_plan_at(ssio_fitting *fit, const double *x, void **plan)
{
    ssio_job *job = fit->job;
    for (size_t j = 0; j < fit->problem.unknown_count; j++)
        SS_TRY(ssio_unknown_set(job->ctx, &fit->unknowns[j], x[j]));
    ssio_held_warnings dropped = {.count = 0};
    job->held = &dropped;
    const surfsim_status status = fit->model->read(job, fit->root, plan);
    job->held = NULL;
    job->place = NULL;
    return status;
}

static surfsim_status simulate(ssio_fitting *fit, const double *x, bool is_draft, double *residuals,
                               ssio_held_warnings *warnings)
{
    ssio_job *job = fit->job;
    void *plan = NULL;
    surfsim_status status = read_plan_at(fit, x, &plan);
    warnings->count = 0;
    job->held = warnings;
    if (status == SURFSIM_OK)
        status = fit->model->fit->residuals(job, plan, fit->data, is_draft, residuals);
    job->held = NULL;
    if (plan)
        fit->model->destroy(plan);
    *(is_draft ? &fit->drafts : &fit->full_runs) += 1;
    return status;
}

/* Values may each be in bounds and yet be refused together, but not those that the fit starts at.
 */
static surfsim_status corrected_draft(void *user, const double *x, double *residuals)
{
    ssio_fitting *fit = user;
    ssio_held_warnings dropped;
    const surfsim_status status = simulate(fit, x, true, residuals, &dropped);
    const bool is_refused = status == SURFSIM_ERR_ARGUMENT && fit->drafts > 1;
    for (size_t i = 0; i < fit->problem.residual_count; i++)
        residuals[i] = is_refused ? NAN : residuals[i] + fit->offsets[i];
    return is_refused ? SURFSIM_OK : status;
}

static double largest_difference(const double *a, const double *b, size_t count)
{
    double largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = fmax(largest, fabs(a[i] - b[i]));
    return largest;
}

/* Runs `x` in full, where the drafts gave `expected`, and keeps it if it is the best so far. */
static surfsim_status check_in_full(ssio_fitting *fit, const double *x, const double *expected,
                                    bool *is_better)
{
    const size_t count = fit->problem.residual_count;
    double *found = fit->scratch + count;
    ssio_held_warnings warnings;
    SS_TRY(ssio_job_stage(fit->job, "full run %d", (int)fit->full_runs + 1));
    SS_TRY(simulate(fit, x, false, found, &warnings));
    *is_better = fit->full_runs == 1 ||
                 ssio_sum_of_squares(found, count) < ssio_sum_of_squares(fit->residuals, count);
    if (!*is_better)
        return SURFSIM_OK;
    for (size_t i = 0; i < count; i++)
        fit->offsets[i] += found[i] - expected[i];
    memcpy(fit->x, x, sizeof fit->x);
    memcpy(fit->residuals, found, count * sizeof *found);
    fit->warnings = warnings;
    return SURFSIM_OK;
}

static surfsim_status search_drafts(ssio_fitting *fit, double *x, double *expected)
{
    surfsim_context *ctx = fit->job->ctx;
    SS_TRY(ssio_job_stage(fit->job, "searching"));
    SS_TRY(ssio_minimise(ctx, &fit->problem, x, expected, &fit->converged));
    return ssio_central_slopes(ctx, &fit->problem, x, expected, fit->slopes);
}

/* Finds the next point to run in full, its corrected draft, and how far the residuals should move.
 */
static surfsim_status propose(ssio_fitting *fit, double *x, double *expected, double *gain)
{
    const size_t count = fit->problem.residual_count;
    bool is_near;
    memcpy(expected, fit->residuals, count * sizeof *expected);
    SS_TRY(ssio_refine(fit->job->ctx, &fit->problem, fit->slopes, x, expected, &is_near));
    *gain = largest_difference(expected, fit->residuals, count) / fit->problem.noise;
    if (*gain < WORTHWHILE_GAIN)
        return SURFSIM_OK;
    SS_TRY(corrected_draft(fit, x, expected));
    if (!isnan(expected[0]) && (is_near || *gain < UNSETTLED_GAIN))
        return SURFSIM_OK;
    memcpy(x, fit->x, sizeof fit->x);
    memcpy(expected, fit->residuals, count * sizeof *expected);
    SS_TRY(search_drafts(fit, x, expected));
    *gain = largest_difference(expected, fit->residuals, count) / fit->problem.noise;
    return SURFSIM_OK;
}

static surfsim_status estimate_errors(ssio_fitting *fit)
{
    const ssio_least_squares *problem = &fit->problem;
    const double spare = (double)problem->residual_count - (double)problem->unknown_count;
    const double misfit =
        sqrt(ssio_sum_of_squares(fit->residuals, problem->residual_count) / fmax(spare, 1));
    return ssio_standard_errors(fit->job->ctx, problem, fit->slopes,
                                fmax(misfit, fit->model->fit->least_scatter), fit->errors);
}

/* Along a value that the measurements leave open, the drafts' slope may be all error, and spoil a
 * step that was good for the other values. This takes the step in those alone. */
static surfsim_status settle_determined_values(ssio_fitting *fit)
{
    const size_t count = fit->problem.residual_count;
    ssio_least_squares held = fit->problem;
    double x[SSIO_MAX_UNKNOWNS], *expected = fit->scratch;
    bool has_open = false, is_near, is_better;
    SS_TRY(estimate_errors(fit));
    for (size_t j = 0; j < held.unknown_count; j++)
        if (!ssio_fit_is_determined(fit, j)) {
            held.low[j] = held.high[j] = fit->x[j];
            has_open = true;
        }
    if (!has_open)
        return SURFSIM_OK;
    memcpy(x, fit->x, sizeof x);
    memcpy(expected, fit->residuals, count * sizeof *expected);
    SS_TRY(ssio_refine(fit->job->ctx, &held, fit->slopes, x, expected, &is_near));
    const double gain = largest_difference(expected, fit->residuals, count) / held.noise;
    return is_near && gain >= WORTHWHILE_GAIN ? check_in_full(fit, x, expected, &is_better)
                                              : SURFSIM_OK;
}

static surfsim_status search(ssio_fitting *fit)
{
    double x[SSIO_MAX_UNKNOWNS], *expected = fit->scratch, gain = INFINITY;
    memcpy(x, fit->problem.guess, sizeof x);
    SS_TRY(corrected_draft(fit, x, expected));
    SS_TRY(search_drafts(fit, x, expected));
    while (fit->full_runs < MAX_FULL_RUNS && gain >= WORTHWHILE_GAIN) {
        bool is_better;
        SS_TRY(check_in_full(fit, x, expected, &is_better));
        if (!is_better)
            return settle_determined_values(fit);
        SS_TRY(propose(fit, x, expected, &gain));
    }
    fit->converged = fit->converged && gain < UNSETTLED_GAIN;
    return SURFSIM_OK;
}

static surfsim_status compare(ssio_fitting *fit, ssio_comparison *comparison)
{
    void *plan = NULL;
    surfsim_status status = read_plan_at(fit, fit->x, &plan);
    ssio_job_release_warnings(fit->job, &fit->warnings);
    if (status == SURFSIM_OK)
        status = fit->model->fit->compare(fit->job, plan, fit->data, fit->residuals, comparison);
    if (plan)
        fit->model->destroy(plan);
    return status;
}

static surfsim_status run(ssio_fitting *fit)
{
    ssio_job *job = fit->job;
    ssio_comparison comparison = {NULL, 0};
    SS_TRY(ssio_job_prepare_folder(job));
    ssio_job_start_clock(job);
    SS_TRY(search(fit));
    SS_TRY(estimate_errors(fit));
    SS_TRY(compare(fit, &comparison));
    ssio_job_stop_clock(job);
    job->steps = fit->drafts + fit->full_runs;
    ssio_fit_summarise(fit, comparison);
    SS_TRY(ssio_job_write(job, "fitted.yaml", ssio_write_fitted_recipe, fit));
    SS_TRY(ssio_job_write(job, "picture.png", fit->model->fit->draw, fit->data));
    ssio_fit_tell_caller(fit, comparison);
    return SURFSIM_OK;
}

static surfsim_status check_for_least_squares(const ssio_job *job, const ssio_model *model,
                                              const surfsim_fit_params *params)
{
    if (!params->measurements)
        return ssio_fail(job->ctx, SURFSIM_ERR_ARGUMENT,
                         "a fit needs a file of measurements; give it with --to TABLE");
    if (params->runs || params->seed || job->resume)
        ssio_warn(job->ctx, "the fit of a %s recipe takes no runs or seed, and does not resume",
                  model->name);
    return SURFSIM_OK;
}

surfsim_status ssio_fit(ssio_job *job, const ssio_model *model, const ssio_node *root,
                        const void *plan, const surfsim_fit_params *params)
{
    if (!model->fit)
        return ssio_fail(job->ctx, SURFSIM_ERR_ARGUMENT, "a %s recipe cannot be fitted",
                         model->name);
    if (!model->fit->search)
        SS_TRY(check_for_least_squares(job, model, params));
    ssio_fitting fit = {.job = job, .model = model, .params = params};
    fit.problem =
        (ssio_least_squares){.evaluate = corrected_draft, .user = &fit, .noise = model->fit->noise};
    surfsim_status status = prepare(&fit, root, plan);
    if (status == SURFSIM_OK && model->fit->search)
        status = model->fit->search(&fit);
    else if (status == SURFSIM_OK && ssio_job_is_first_rank(job))
        status = run(&fit);
    if (fit.data)
        model->fit->destroy(fit.data);
    ssio_tree_destroy(fit.root);
    free(fit.residuals);
    return status;
}
