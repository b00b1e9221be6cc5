/* Counting the work of a dry etch. */
#ifndef BENCH_DRY_COUNTS_H
#define BENCH_DRY_COUNTS_H

/* The dry etch's kernels, followed by `more`. The caller frees it. */
char *after_dry_kernels(const char *more);

/* A measure_fn that etches the hole of bosch_cases.py, and prints its counts as JSON. */
void count_hole(const char *label, const void *job);

#endif
