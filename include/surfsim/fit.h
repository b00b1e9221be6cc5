/* Fitting numbers of a recipe to measurements. These calls are in libsurfsim-io.
 * docs/dry-etch.md and docs/lava.md say what each model is fitted to. */
#ifndef SURFSIM_FIT_H
#define SURFSIM_FIT_H

#include <surfsim/recipe.h>

#ifdef __cplusplus
extern "C" {
#endif

/** One measurement beside what the fitted recipe gives. */
typedef struct surfsim_fit_point {
    size_t size;
    const char *name; /**< such as "trench 4 µm" */
    const char *unit;
    double measured; /**< NaN if there is only a prediction */
    double simulated;
    int32_t fitted; /**< zero if the fit did not use it */
    int32_t reserved;
    double start; /**< what the recipe gave before the fit; NaN for a wafer */
} surfsim_fit_point;

/** One number of the recipe. */
typedef struct surfsim_fit_value {
    size_t size;
    const char *key; /**< its dotted path */
    const char *unit;
    double start, value;
    double low, high;      /**< its bounds */
    double relative_error; /**< the standard error of its logarithm; NaN for lava */
    int32_t determined;    /**< nonzero if that error is known, and under a factor of 2 */
    int32_t on_bound;
} surfsim_fit_value;

/** These receive results one by one; the struct is valid during the call. */
typedef void surfsim_fit_point_fn(void *user, const surfsim_fit_point *point);
typedef void surfsim_fit_value_fn(void *user, const surfsim_fit_value *value);

typedef struct surfsim_fit_params {
    size_t size;
    const char *measurements; /**< a file's path; lava may leave it to the recipe's mapped flow */
    /** Each like "steps.2.sticking" or "steps.2.sticking=0.05..0.5"; default: the model's choice.
     */
    const char *const *vary;
    size_t vary_count;
    surfsim_fit_point_fn *point; /**< optional; called when the fit is done */
    surfsim_fit_value_fn *value; /**< likewise, after the points */
    void *user;
    uint64_t runs;     /**< lava: how many eruptions the search takes; default 0: 500 */
    uint32_t seed;     /**< lava: of the search; default 0 */
    uint32_t reserved; /**< 0 */
} surfsim_fit_params;

SURFSIM_API void surfsim_fit_params_init(surfsim_fit_params *params, size_t size);

/** Writes fitted.yaml, picture.png and lastly summary.json into `folder`, which is made if need be.
 * `recipe` itself stays as it was loaded. */
SURFSIM_API surfsim_status surfsim_recipe_fit(surfsim_recipe *recipe,
                                              const surfsim_fit_params *params, const char *folder);

#ifdef __cplusplus
}
#endif
#endif
