/* What a model gives `surfsim fit`. `plan` is a recipe as the model read it, and `data` is what
 * the model made of the measurements. */
#ifndef SSIO_FIT_MODEL_H
#define SSIO_FIT_MODEL_H

#include "io/fit/least_squares.h"
#include "io/recipe/model.h"
#include "io/recipe/units.h"

#include <surfsim/fit.h>

enum {
    SSIO_KEY_BYTES = 256
};

/* Dotted paths into the recipe, each perhaps with "=LOW..HIGH". */
typedef struct ssio_key_list {
    char keys[SSIO_MAX_UNKNOWNS][SSIO_KEY_BYTES];
    size_t count;
} ssio_key_list;

/* A positive number of the recipe that can be fitted. */
typedef struct ssio_fittable {
    ssio_quantity quantity;
    const char *unit; /* the quantity's, as a recipe spells it; may be empty */
    double low, high; /* 0 and infinity if it has no bounds */
    double guess;     /* for when the recipe leaves it out; 0 if it may not */
} ssio_fittable;

typedef struct ssio_comparison {
    surfsim_fit_point *points; /* belong to the data */
    size_t count;
} ssio_comparison;

struct ssio_fitting;

typedef struct ssio_fit_model {
    double noise;         /* of a simulated residual */
    double least_scatter; /* of a measured one, however well the fit follows them */

    /* Reads the measurements, and fills `vary` if it is empty. `*data` is destroyed even if this
     * fails. */
    surfsim_status (*read)(ssio_job *job, const void *plan, const char *path, ssio_key_list *vary,
                           void **data, size_t *residual_count);
    /* Fails, with a message that needs no place, if `key` is nothing that these data can fit. */
    surfsim_status (*describe)(ssio_job *job, const void *plan, const void *data, const char *key,
                               ssio_fittable *out);
    /* A draft may cut corners, provided that its error changes slowly with the recipe. */
    surfsim_status (*residuals)(ssio_job *job, const void *plan, void *data, bool is_draft,
                                double *residuals);
    /* Given the plan's own residuals, simulates whatever else there is to show. */
    surfsim_status (*compare)(ssio_job *job, const void *plan, void *data, const double *residuals,
                              ssio_comparison *out);
    ssio_result_fn *draw; /* the picture of the data, once compared */
    /* Whether a recipe's value is a path, relative to the recipe. */
    bool (*names_file)(const ssio_node *node);
    void (*destroy)(void *data);
    /* Optional, for a model without smooth residuals: a search of its own, which writes the results
     * and is called on every rank. Only with this may `read` get a NULL path. */
    surfsim_status (*search)(struct ssio_fitting *fit);
} ssio_fit_model;

extern const ssio_fit_model ssio_wafer_fit, ssio_lava_fit;

/* Writes every result but summary.json. `plan` is `root` as `model` read it. */
surfsim_status ssio_fit(ssio_job *job, const ssio_model *model, const ssio_node *root,
                        const void *plan, const surfsim_fit_params *params);

#endif
