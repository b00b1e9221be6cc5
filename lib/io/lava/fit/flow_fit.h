/* Fitting the parameters of a lava recipe to a mapped flow. */
#ifndef SSIO_LAVA_FIT_FLOW_FIT_H
#define SSIO_LAVA_FIT_FLOW_FIT_H

#include "io/fit/state.h"
#include "io/lava/plan.h"

/* The fit's `data`. */
typedef struct ssio_flow_fit {
    const ssio_lava_plan *plan;
    ssio_mapped_flow given;         /* from the caller's file, if there is one */
    const ssio_mapped_flow *mapped; /* that, or else the recipe's */
    ssio_key_list requests;
} ssio_flow_fit;

/* NULL unless `key` is like "parameters.cooling". */
const ssio_lava_parameter *ssio_flow_fit_parameter(const char *key);

static inline double ssio_lava_value(const surfsim_lava_model *model,
                                     const ssio_lava_parameter *parameter)
{
    return *(const double *)((const char *)model + parameter->offset);
}

/* One eruption of the search. */
typedef struct ssio_flow_trial {
    double x[SSIO_MAX_UNKNOWNS];
    surfsim_lava_model model;
    ssio_lava_overlap overlap;
} ssio_flow_trial;

typedef struct ssio_flow_outcome {
    ssio_flow_trial start, best;
    bool keeps_start; /* no trial did better than the recipe as it was */
    uint64_t runs;
    size_t population;
    double *history; /* the best fitness after each generation */
    size_t generations;
} ssio_flow_outcome;

/* Searches on the job runner, and writes the results. */
surfsim_status ssio_flow_fit_search(ssio_fitting *fit);
/* Runs the best trial once more, and writes every result but summary.json. */
surfsim_status ssio_flow_fit_write(ssio_fitting *fit, const ssio_flow_outcome *outcome);

#endif
