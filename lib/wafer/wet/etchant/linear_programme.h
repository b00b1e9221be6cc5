/* A small linear programme: a few dozen free unknowns, and thousands of sparse rows. */
#ifndef SS_WAFER_WET_ETCHANT_LINEAR_PROGRAMME_H
#define SS_WAFER_WET_ETCHANT_LINEAR_PROGRAMME_H

#include <surfsim/context.h>

enum {
    SS_LP_MAX_TERMS = 36
};

/* With e = Σ value[i] x[column[i]] - target, a row either adds weight |e| to the cost or, if its
 * weight is INFINITY, demands e ≤ 0. Columns are listed in rising order. */
typedef struct ss_lp_row {
    double weight, target;
    int count;
    int column[SS_LP_MAX_TERMS];
    double value[SS_LP_MAX_TERMS];
} ss_lp_row;

typedef struct ss_lp {
    int columns, row_count;
    const double *cost; /* of each unknown */
    const ss_lp_row *rows;
} ss_lp;

/* Finds the `x` of least cost, to about 1e-9 where costs and unknowns are of order 1. The
 * programme must be feasible and bounded. Fails only for want of memory. */
surfsim_status ss_lp_minimise(surfsim_context *ctx, const ss_lp *lp, double *x);

#endif
