/* The residuals of a wafer recipe are the logarithms of simulated over measured depth. */
#include "io/wafer/fit/depths.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Stands for no depth at all, whose logarithm would be infinite. */
static const double LEAST_DEPTH_SHARE = 1e-4;
static const double POOR_FIT_SHARE = 0.05;

static surfsim_status check_rows(surfsim_context *ctx, const ssio_wafer_plan *plan,
                                 ssio_depth_fit *fit)
{
    for (size_t i = 0; i < fit->table.count; i++) {
        const ssio_depth_row *row = &fit->table.rows[i];
        const ssio_node place = {.origin = fit->path, .line = row->line};
        if (row->depth_um > plan->wafer.thickness_um)
            return ssio_node_fail(ctx, &place,
                                  "the depth is %g µm, but the recipe's wafer is %g µm thick",
                                  row->depth_um, plan->wafer.thickness_um);
        if (row->resolution_um > row->width_um / 4)
            return ssio_node_fail(ctx, &place,
                                  "the resolution is %g µm; it must be at most a quarter of the "
                                  "width, %g µm",
                                  row->resolution_um, row->width_um / 4);
        if (row->is_fitted)
            fit->deepest_um = fmax(fit->deepest_um, row->depth_um);
    }
    return SURFSIM_OK;
}

static surfsim_status read_depths(ssio_job *job, const void *plan, const char *path,
                                  ssio_key_list *vary, void **data, size_t *residual_count)
{
    ssio_depth_fit *fit;
    SS_TRY(SSIO_ALLOC(job->ctx, fit, 1));
    *data = fit;
    fit->path = path;
    SS_TRY(ssio_read_depth_table(job->ctx, path, &fit->table));
    SS_TRY(check_rows(job->ctx, plan, fit));
    *residual_count = fit->table.fitted_count;
    return ssio_choose_keys(job->ctx, plan, vary, fit);
}

static surfsim_status simulate_row(ssio_job *job, const ssio_wafer_plan *plan, ssio_depth_fit *fit,
                                   size_t row, bool is_draft, double *depth_um)
{
    const ssio_node place = {.origin = fit->path, .line = fit->table.rows[row].line};
    job->place = &place;
    const surfsim_status status = ssio_simulate_depth(job->ctx, plan, fit, row, is_draft, depth_um);
    job->place = NULL;
    const bool blames_recipe = status == SURFSIM_ERR_ARGUMENT;
    return ssio_node_blame(job->ctx, blames_recipe ? plan->steps[fit->etch_index].node : &place,
                           status);
}

static surfsim_status find_residuals(ssio_job *job, const void *plan, void *data, bool is_draft,
                                     double *residuals)
{
    ssio_depth_fit *fit = data;
    for (size_t i = 0; i < fit->table.count; i++) {
        const ssio_depth_row *row = &fit->table.rows[i];
        if (!row->is_fitted)
            continue;
        double depth_um;
        SS_TRY(simulate_row(job, plan, fit, i, is_draft, &depth_um));
        *residuals++ = log(fmax(depth_um / row->depth_um, LEAST_DEPTH_SHARE));
    }
    return SURFSIM_OK;
}

static void warn_of_misfit(surfsim_context *ctx, const ssio_depth_fit *fit)
{
    const surfsim_fit_point *worst = NULL;
    double worst_share = POOR_FIT_SHARE;
    for (const surfsim_fit_point *at = fit->points; at < fit->points + fit->table.count; at++) {
        const double share = fabs(at->simulated / at->measured - 1);
        if (at->fitted && share > worst_share) {
            worst = at;
            worst_share = share;
        }
    }
    if (worst)
        ssio_warn(ctx,
                  "the fit misses the %s by %.0f %%; check the table and the recipe's cycles, or "
                  "vary other values",
                  worst->name, 100 * worst_share);
}

static surfsim_status compare(ssio_job *job, const void *plan, void *data, const double *residuals,
                              ssio_comparison *out)
{
    ssio_depth_fit *fit = data;
    for (size_t i = 0; i < fit->table.count; i++) {
        const ssio_depth_row *row = &fit->table.rows[i];
        surfsim_fit_point *point = &fit->points[i];
        ssio_format(fit->names[i], sizeof fit->names[i], "%s %g µm",
                    row->is_hole ? "hole" : "trench", row->width_um);
        *point = (surfsim_fit_point){sizeof *point, fit->names[i], "µm", .measured = row->depth_um,
                                     .fitted = row->is_fitted};
        if (row->is_fitted) {
            const double residual = *residuals++;
            point->simulated =
                residual > log(LEAST_DEPTH_SHARE) ? row->depth_um * exp(residual) : 0;
            continue;
        }
        SS_TRY(ssio_job_stage(job, "predicting %s", point->name));
        SS_TRY(simulate_row(job, plan, fit, i, false, &point->simulated));
    }
    warn_of_misfit(job->ctx, fit);
    *out = (ssio_comparison){fit->points, fit->table.count};
    return SURFSIM_OK;
}

/* No preset etchant's name has a dot or a slash. */
static bool names_file(const ssio_node *node)
{
    return strcmp(node->key, "file") == 0 ||
           (strcmp(node->key, "etchant") == 0 && strpbrk(node->text, "./"));
}

const ssio_fit_model ssio_wafer_fit = {.noise = 0.0025,
                                       .least_scatter = 0.01,
                                       .read = read_depths,
                                       .describe = ssio_describe_key,
                                       .residuals = find_residuals,
                                       .compare = compare,
                                       .draw = ssio_write_depth_chart,
                                       .names_file = names_file,
                                       .destroy = free};
