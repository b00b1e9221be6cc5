/* Checks and runs the cases of a sweep, each a variant of the recipe. */
#ifndef SSIO_SWEEP_CASES_H
#define SSIO_SWEEP_CASES_H

#include "io/recipe/recipe.h"
#include "io/runner/runner.h"
#include "io/sweep/table.h"

typedef struct ssio_sweep {
    surfsim_recipe *recipe;
    bool keeps_files;
    ssio_sweep_table table;
} ssio_sweep;

/* Reads this rank's share of the cases, and fails at the first that is no valid recipe. */
surfsim_status ssio_check_cases(const ssio_sweep *sweep);

/* An ssio_work_fn. A record is a byte, the case's status negated; then its message and its figures,
 * each terminated. */
surfsim_status ssio_run_cases(ssio_worker *worker, const void *sweep);

/* Fails with "case 3 (KEY=VALUE, ...): CAUSE". */
surfsim_status ssio_case_fail(const ssio_sweep *sweep, size_t index, surfsim_status status,
                              const char *cause);

#endif
