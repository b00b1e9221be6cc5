/* The known-answer cases of `surfsim devices --test`. */
#ifndef SURFSIM_TOOL_SELF_TEST_CASES_H
#define SURFSIM_TOOL_SELF_TEST_CASES_H

#include "core/basics.h"

#include <surfsim/surfsim.h>

enum {
    MAX_CHECKS = 6
};

typedef struct check {
    char what[48];
    double measured, expected, tolerance;
} check;

/* What one run of a case found. */
typedef struct findings {
    check checks[MAX_CHECKS];
    size_t check_count;
    uint64_t digest; /* of every bit that the case read back */
} findings;

void add_check(findings *found, const char *what, double measured, double expected,
               double tolerance);
void add_bits(findings *found, const void *data, size_t bytes);
void add_view(findings *found, const surfsim_view *view);
/* Whichever is farther from `expected`. NaN is the farthest. */
double farther(double a, double b, double expected);

/* SURFSIM_ERR_NO_DEVICE means that the device lacks what the case needs. */
typedef surfsim_status case_fn(surfsim_context *ctx, findings *found);

case_fn test_wet_etch, test_bosch, test_lava_single, test_lava_double, test_tectonics, test_tree,
    test_pass;

#endif
