/* Bounded least squares for residuals that are simulated, and so slow and a little noisy. */
#ifndef SSIO_FIT_LEAST_SQUARES_H
#define SSIO_FIT_LEAST_SQUARES_H

#include <surfsim/context.h>

enum {
    SSIO_MAX_UNKNOWNS = 8
};

/* Gives NaN residuals at a point that the model does not accept. A failure ends the search. */
typedef surfsim_status ssio_residual_fn(void *user, const double *x, double *residuals);

/* The unknowns are scaled so that 1 is a large change, as logarithms are. */
typedef struct ssio_least_squares {
    ssio_residual_fn *evaluate;
    void *user;
    size_t unknown_count, residual_count;
    double low[SSIO_MAX_UNKNOWNS], high[SSIO_MAX_UNKNOWNS];
    double guess[SSIO_MAX_UNKNOWNS]; /* what the residuals leave open stays near this */
    double noise;                    /* a smaller change in a residual means nothing */
} ssio_least_squares;

/* Moves `x`, and with it its `residuals`, to the best point found. `*converged` is false if the
 * search ran out of steps. */
surfsim_status ssio_minimise(surfsim_context *ctx, const ssio_least_squares *problem, double *x,
                             double *residuals, bool *converged);

/* The residuals' slopes round `x` by central differences, for one unknown after another. */
surfsim_status ssio_central_slopes(surfsim_context *ctx, const ssio_least_squares *problem,
                                   const double *x, const double *residuals, double *slopes);

/* As ssio_minimise, but along `slopes` and without evaluating, which keeps the noise out.
 * `*is_near` is false if the best point lies further than the slopes can be trusted. */
surfsim_status ssio_refine(surfsim_context *ctx, const ssio_least_squares *problem,
                           const double *slopes, double *x, double *residuals, bool *is_near);

/* The standard error of each unknown, if that of each residual is `scatter`. */
surfsim_status ssio_standard_errors(surfsim_context *ctx, const ssio_least_squares *problem,
                                    const double *slopes, double scatter, double *errors);

double ssio_sum_of_squares(const double *values, size_t count);

#endif
