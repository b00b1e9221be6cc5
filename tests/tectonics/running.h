/* Running tectonic models in tests, and reading them. */
#ifndef TEST_TECTONIC_RUNNING_H
#define TEST_TECTONIC_RUNNING_H

#include "models.h"
#include "support/support.h"

surfsim_tectonics *start_case(const model_case *c);
surfsim_status try_steps(surfsim_tectonics *run, uint64_t steps);
/* To that many steps from the start. */
void run_to(surfsim_tectonics *run, uint64_t steps);
surfsim_tectonics_info info_of(surfsim_tectonics *run);
surfsim_tectonics_totals totals_of(surfsim_tectonics *run);

/* A copy of a field, to be released with test_free. `count`, which may be NULL, gets its values. */
void *copy_field(surfsim_tectonics *run, const char *name, size_t *count);
/* Fails unless the clocks and all the fields have the same bits. */
void assert_same_bits(surfsim_tectonics *one, surfsim_tectonics *other);

/* |a - b| / |b - origin| in the L2 norm; `origin` may be NULL. */
double relative_distance(const double *a, const double *b, const double *origin, size_t count);
/* The same between a field and `expected`. */
double field_distance(surfsim_tectonics *run, const char *name, const void *expected,
                      const void *origin);

#endif
