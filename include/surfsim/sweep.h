/* Running a recipe over lists of values. These calls are in libsurfsim-io.
 * docs/recipes.md describes the lists and the table of results. */
#ifndef SURFSIM_SWEEP_H
#define SURFSIM_SWEEP_H

#include <surfsim/recipe.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct surfsim_sweep_params {
    size_t size;
    /** Each like "steps.2.time=10min,30min" or "steps.2.temperature=60..80:5"; at least one. There
     * is a case for every combination, and the last list changes fastest. */
    const char *const *vary;
    size_t vary_count;
    int32_t keep_files; /**< nonzero writes each case's own results, under "cases" in the folder */
    int32_t reserved;   /**< 0 */
} surfsim_sweep_params;

SURFSIM_API void surfsim_sweep_params_init(surfsim_sweep_params *params, size_t size);

/** Checks every case, runs them, and writes results.csv and summary.json into `folder`, which is
 * made if need be. If some cases fail, both are still written, and the call returns the status of
 * the first. `recipe` itself stays as it was loaded. */
SURFSIM_API surfsim_status surfsim_recipe_sweep(surfsim_recipe *recipe,
                                                const surfsim_sweep_params *params,
                                                const char *folder);

#ifdef __cplusplus
}
#endif
#endif
