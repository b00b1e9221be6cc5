/* One fit, and the writers of its results. */
#ifndef SSIO_FIT_STATE_H
#define SSIO_FIT_STATE_H

#include "io/fit/unknowns.h"

#include <math.h>

typedef struct ssio_fitting {
    ssio_job *job;
    const ssio_model *model;
    const surfsim_fit_params *params;
    ssio_node *root;              /* a copy of the recipe, which takes each trial's values */
    ssio_node *measurements_node; /* optional: where the fitted recipe names their file */
    void *data;
    ssio_unknown unknowns[SSIO_MAX_UNKNOWNS];
    ssio_least_squares problem; /* in the unknowns' logarithms */
    uint64_t drafts, full_runs;

    /* The best point that was run in full. */
    double x[SSIO_MAX_UNKNOWNS], errors[SSIO_MAX_UNKNOWNS];
    double *residuals;
    ssio_held_warnings warnings;
    bool converged;

    double *offsets; /* what a draft's residuals lacked there */
    double *slopes;  /* of the drafts, near there */
    double *scratch; /* for two sets of residuals */
} ssio_fitting;

/* Whether unknown `j` is known to within a factor of 2. */
static inline bool ssio_fit_is_determined(const ssio_fitting *fit, size_t j)
{
    return fit->errors[j] < log(2);
}

/* Warns of what is doubtful, and fills the summary. */
void ssio_fit_summarise(const ssio_fitting *fit, ssio_comparison comparison);
void ssio_fit_tell_caller(const ssio_fitting *fit, ssio_comparison comparison);
/* The parts of those two that serve any search. There is one of `values` for each unknown. */
void ssio_fit_list_findings(const ssio_fitting *fit, const surfsim_fit_value *values,
                            ssio_comparison comparison);
void ssio_fit_pass_findings(const ssio_fitting *fit, const surfsim_fit_value *values,
                            ssio_comparison comparison);

/* `fitting` is the fit, whose tree is written with its paths made to hold from the job's folder. */
surfsim_status ssio_write_fitted_recipe(surfsim_context *ctx, const char *path,
                                        const void *fitting);

#endif
