/* Runs the recipes of format-1/ inside a test, and compares their results. */
#ifndef TEST_CHECKPOINT_RUNS_H
#define TEST_CHECKPOINT_RUNS_H

#include "support/scratch.h"

#include <surfsim/io.h>

typedef struct test_run {
    surfsim_recipe *recipe;
    int calls_left; /* of the progress callback, until it cancels for good; 0: never */
    char resumed_at[128];
} test_run;

/* `overrides` end with NULL. The recipe resumes. `run` must not move. */
void run_load(test_run *run, const char *name, double checkpoint_every_s,
              const char *const *overrides);
/* Cancels at the `calls`-th call of the progress callback, or with 0 never. */
surfsim_status run_into(test_run *run, const char *folder, int calls);
void run_to_end(test_run *run, const char *folder);

/* free() releases the bytes, which a zero follows. */
char *read_whole(const char *path, size_t *size);
/* Each file in `part` is as in `whole`, but for checkpoints and the summary's timings. Gives their
 * number. */
size_t assert_among_results(const char *part, const char *whole);
void assert_same_results(const char *folder, const char *other);

#endif
