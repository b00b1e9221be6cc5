/* What the benchmarks in C share. */
#ifndef BENCH_HARNESS_H
#define BENCH_HARNESS_H

#include <surfsim/context.h>

extern surfsim_context *ctx;

/* Exits with the context's message unless all is well. */
void require(surfsim_status status);
/* A clock that stands still while kernels compile. */
double work_clock_s(void);
double peak_device_mib(void);
double peak_process_mib(void);

/* Makes `ctx` and calls `measure` in a process of its own, so that each case has its own peak of
 * memory. `progress` may be NULL. */
typedef void measure_fn(const char *label, const void *job);
void run_apart(measure_fn *measure, const char *label, const void *job,
               surfsim_progress_fn *progress);

#endif
