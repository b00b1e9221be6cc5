/* How long a cancel can wait: the longest stretch of a call without a report of progress. */
#ifndef BENCH_CANCEL_H
#define BENCH_CANCEL_H

#include "harness.h"

/* A case makes its input in `ctx`, and puts each long call into GAP. */
typedef struct cancel_case {
    const char *name;
    void (*run)(void);
} cancel_case;

/* Prints the call's time and its longest gap, the first and the last included. */
#define GAP(label, call) (gap_begin(-1), gap_end(label, call))
/* Cancels at the first report after `seconds`, so that the last gap is the time to wind down. */
#define GAP_CANCELLED(label, seconds, call) (gap_begin(seconds), gap_end(label, call))

/* The callback of `ctx`. */
surfsim_progress_fn note_gap;
void gap_begin(double cancel_after_s);
void gap_end(const char *label, surfsim_status status);

/* Each program's main. Runs the cases named in `argv`, or all; fails if a gap is over 200 ms. */
int run_cancel_cases(const cancel_case *cases, size_t count, int argc, char **argv);

#endif
