/* Levenberg-Marquardt by cminpack's lmder, with bounds and difference steps of our own. */
#include "io/fit/least_squares.h"

#include "io/report.h"

#include <cminpack.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_TRIALS = 40,
    STOP = -1,
    RESTART = -2
};
/* Long, since the noise of a difference falls with the step, while a slope that is a little off
 * costs only an iteration. */
static const double SEARCH_STEP = 0.2, CENTRAL_STEP = 0.4;
static const double LONGEST_MOVE = 1.5, TRUSTED_MOVE = 0.6;
/* The pull towards the guess, in noises for a unit of x. */
static const double PULL = 0.5;

/* The error of an unknown that the residuals say nothing about. Were it infinite, so would be that
 * of every unknown that depends on it, however slightly. */
static const double WIDEST_ERROR = 3;

typedef struct search {
    const ssio_least_squares *problem;
    surfsim_status status;
    int trials;
    bool has_slopes;
    double *x, *residuals; /* the best so far */
    double *slopes;        /* there, one unknown after another */
    double *scratch;
} search;

double ssio_sum_of_squares(const double *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i] * values[i];
    return sum;
}

static double clamp(const ssio_least_squares *problem, size_t j, double x)
{
    return fmin(fmax(x, problem->low[j]), problem->high[j]);
}

/* Evaluates `step` from x along unknown j, or as far as its bound. `*moved` is 0 if the bound or
 * the model allows no move, and then the residuals are those at x. */
static surfsim_status probe(const ssio_least_squares *problem, const double *x, const double *at_x,
                            size_t j, double step, double *residuals, double *moved)
{
    double point[SSIO_MAX_UNKNOWNS];
    memcpy(point, x, problem->unknown_count * sizeof *x);
    point[j] = clamp(problem, j, x[j] + step);
    *moved = point[j] - x[j];
    if (*moved != 0)
        SS_TRY(problem->evaluate(problem->user, point, residuals));
    if (*moved == 0 || isnan(residuals[0])) {
        *moved = 0;
        memcpy(residuals, at_x, problem->residual_count * sizeof *at_x);
    }
    return SURFSIM_OK;
}

/* A slope that is only noise is dropped, as is one that leads out through a bound. */
static surfsim_status find_slopes(const search *s, size_t j, double *slopes)
{
    const ssio_least_squares *p = s->problem;
    const double step = p->high[j] - s->x[j] > s->x[j] - p->low[j] ? SEARCH_STEP : -SEARCH_STEP;
    double moved, largest = 0, gradient = 0;
    SS_TRY(probe(p, s->x, s->residuals, j, step, slopes, &moved));
    if (moved == 0)
        SS_TRY(probe(p, s->x, s->residuals, j, -step, slopes, &moved));
    for (size_t i = 0; i < p->residual_count; i++) {
        const double change = slopes[i] - s->residuals[i];
        largest = fmax(largest, fabs(change));
        slopes[i] = moved == 0 ? 0 : change / moved;
        gradient += slopes[i] * s->residuals[i];
    }
    const bool is_held = gradient > 0 ? s->x[j] <= p->low[j] : s->x[j] >= p->high[j];
    if (is_held || largest < p->noise / 4)
        memset(slopes, 0, p->residual_count * sizeof *slopes);
    return SURFSIM_OK;
}

static double pull(const ssio_least_squares *problem, const double *x, size_t j)
{
    return PULL * problem->noise * (x[j] - problem->guess[j]);
}

static double cost(const ssio_least_squares *problem, const double *x, const double *residuals)
{
    double sum = ssio_sum_of_squares(residuals, problem->residual_count);
    for (size_t j = 0; j < problem->unknown_count; j++)
        sum += pull(problem, x, j) * pull(problem, x, j);
    return sum;
}

/* Whether by the slopes the move would change some residual by more than the noise. */
static bool would_show(const search *s, const double *move)
{
    const ssio_least_squares *p = s->problem;
    for (size_t i = 0; i < p->residual_count; i++) {
        double change = 0;
        for (size_t j = 0; j < p->unknown_count; j++)
            change += s->slopes[j * p->residual_count + i] * move[j];
        if (fabs(change) > p->noise)
            return true;
    }
    return false;
}

/* Fills `out` with the residuals at `x` and then the pulls. */
static void put_residuals(const ssio_least_squares *problem, const double *x,
                          const double *residuals, double *out)
{
    /* lmder backs away from a point that is far worse, but not from NaN. */
    const double refused = 1e6;
    for (size_t i = 0; i < problem->residual_count; i++)
        out[i] = isnan(residuals[0]) ? refused : residuals[i];
    for (size_t j = 0; j < problem->unknown_count; j++)
        out[problem->residual_count + j] = pull(problem, x, j);
}

/* Tries the move, cut short at the bounds. A better point becomes the origin of a fresh run. */
static int try_move(search *s, const double *move, double *out)
{
    const ssio_least_squares *p = s->problem;
    if (!s->has_slopes) {
        put_residuals(p, s->x, s->residuals, out);
        return 0;
    }
    if (!would_show(s, move) || s->trials++ == MAX_TRIALS)
        return STOP;
    double point[SSIO_MAX_UNKNOWNS] = {0};
    for (size_t j = 0; j < p->unknown_count; j++)
        point[j] = clamp(p, j, s->x[j] + move[j]);
    s->status = p->evaluate(p->user, point, s->scratch);
    if (s->status != SURFSIM_OK)
        return STOP;
    put_residuals(p, point, s->scratch, out);
    if (!(cost(p, point, s->scratch) < cost(p, s->x, s->residuals)))
        return 0;
    memcpy(s->x, point, p->unknown_count * sizeof *point);
    memcpy(s->residuals, s->scratch, p->residual_count * sizeof *s->scratch);
    return RESTART;
}

static int fill_jacobian(search *s, double *jacobian, size_t rows)
{
    const ssio_least_squares *p = s->problem;
    const size_t count = p->residual_count;
    memset(jacobian, 0, rows * p->unknown_count * sizeof *jacobian);
    for (size_t j = 0; j < p->unknown_count; j++) {
        double *slopes = s->slopes + j * count;
        s->status = find_slopes(s, j, slopes);
        if (s->status != SURFSIM_OK)
            return STOP;
        memcpy(jacobian + j * rows, slopes, count * sizeof *slopes);
        if (ssio_sum_of_squares(slopes, count) > 0)
            jacobian[j * rows + count + j] = PULL * p->noise;
    }
    s->has_slopes = true;
    return 0;
}

static int serve_lmder(void *user, int rows, int columns, const double *move, double *residuals,
                       double *jacobian, int jacobian_rows, int wanted)
{
    (void)rows, (void)columns;
    return wanted == 2 ? fill_jacobian(user, jacobian, (size_t)jacobian_rows)
                       : try_move(user, move, residuals);
}

static bool is_met(const search *s)
{
    for (size_t i = 0; i < s->problem->residual_count; i++)
        if (fabs(s->residuals[i]) > s->problem->noise)
            return false;
    return true;
}

/* lmder knows no bounds, so it is started afresh from each better point, which lies within them.
 * `work` holds 2 + unknown_count columns. */
static int run_lmder(search *s, double *work)
{
    const size_t count = s->problem->unknown_count, rows = s->problem->residual_count + count;
    double move[SSIO_MAX_UNKNOWNS] = {0}, scales[SSIO_MAX_UNKNOWNS], spare[4][SSIO_MAX_UNKNOWNS];
    int order[SSIO_MAX_UNKNOWNS], evaluations, jacobians;
    for (size_t j = 0; j < count; j++)
        scales[j] = 1;
    const int use_scales = 2;
    s->has_slopes = false;
    return lmder(serve_lmder, s, (int)rows, (int)count, move, work, work + 2 * rows, (int)rows, 0,
                 0, 0, 2 * MAX_TRIALS, scales, use_scales, LONGEST_MOVE, 0, &evaluations,
                 &jacobians, order, spare[0], spare[1], spare[2], spare[3], work + rows);
}

surfsim_status ssio_minimise(surfsim_context *ctx, const ssio_least_squares *problem, double *x,
                             double *residuals, bool *converged)
{
    const size_t count = problem->unknown_count, rows = problem->residual_count + count;
    search s = {.problem = problem};
    s.x = x;
    s.residuals = residuals;
    SS_TRY(SSIO_ALLOC(ctx, s.scratch, rows * (3 + 2 * count)));
    s.slopes = s.scratch + rows;
    while (!is_met(&s) && run_lmder(&s, s.slopes + rows * count) == RESTART)
        continue;
    *converged = s.trials <= MAX_TRIALS;
    free(s.scratch);
    return s.status;
}

surfsim_status ssio_central_slopes(surfsim_context *ctx, const ssio_least_squares *problem,
                                   const double *x, const double *residuals, double *slopes)
{
    double *below;
    SS_TRY(SSIO_ALLOC(ctx, below, problem->residual_count));
    surfsim_status status = SURFSIM_OK;
    for (size_t j = 0; j < problem->unknown_count && status == SURFSIM_OK; j++) {
        double *column = slopes + j * problem->residual_count, up = 0, down = 0;
        status = probe(problem, x, residuals, j, CENTRAL_STEP, column, &up);
        if (status == SURFSIM_OK)
            status = probe(problem, x, residuals, j, -CENTRAL_STEP, below, &down);
        for (size_t i = 0; i < problem->residual_count; i++)
            column[i] = up > down ? (column[i] - below[i]) / (up - down) : 0;
    }
    free(below);
    return status;
}

/* Residuals that are linear about the problem's guess. */
typedef struct plane {
    ssio_least_squares problem;
    const double *slopes;
    double *at_guess;
} plane;

static surfsim_status evaluate_plane(void *user, const double *x, double *residuals)
{
    const plane *flat = user;
    const ssio_least_squares *p = &flat->problem;
    for (size_t i = 0; i < p->residual_count; i++) {
        residuals[i] = flat->at_guess[i];
        for (size_t j = 0; j < p->unknown_count; j++)
            residuals[i] += flat->slopes[j * p->residual_count + i] * (x[j] - p->guess[j]);
    }
    return SURFSIM_OK;
}

surfsim_status ssio_refine(surfsim_context *ctx, const ssio_least_squares *problem,
                           const double *slopes, double *x, double *residuals, bool *is_near)
{
    plane flat = {*problem, slopes, NULL};
    flat.problem.evaluate = evaluate_plane;
    flat.problem.user = &flat;
    flat.problem.noise = problem->noise / 10;
    for (size_t j = 0; j < problem->unknown_count; j++) {
        flat.problem.guess[j] = x[j];
        flat.problem.low[j] = clamp(problem, j, x[j] - TRUSTED_MOVE);
        flat.problem.high[j] = clamp(problem, j, x[j] + TRUSTED_MOVE);
    }
    SS_TRY(SSIO_ALLOC(ctx, flat.at_guess, problem->residual_count));
    memcpy(flat.at_guess, residuals, problem->residual_count * sizeof *residuals);
    const surfsim_status status = ssio_minimise(ctx, &flat.problem, x, residuals, is_near);
    for (size_t j = 0; j < problem->unknown_count; j++)
        *is_near = *is_near && fabs(x[j] - flat.problem.guess[j]) < 0.99 * TRUSTED_MOVE;
    free(flat.at_guess);
    return status;
}

/* The roots of the diagonal of the inverse of J'J. */
static void invert(double *jacobian, size_t rows, size_t count, double *roots)
{
    double diagonal[SSIO_MAX_UNKNOWNS], spare[2][SSIO_MAX_UNKNOWNS];
    int order[SSIO_MAX_UNKNOWNS];
    qrfac((int)rows, (int)count, jacobian, (int)rows, 1, order, (int)count, diagonal, spare[0],
          spare[1]);
    for (size_t j = 0; j < count; j++)
        jacobian[j * rows + j] = diagonal[j];
    covar((int)count, jacobian, (int)rows, order, 0, spare[0]);
    for (size_t j = 0; j < count; j++)
        roots[j] = sqrt(jacobian[j * rows + j]);
}

surfsim_status ssio_standard_errors(surfsim_context *ctx, const ssio_least_squares *problem,
                                    const double *slopes, double scatter, double *errors)
{
    const size_t count = problem->unknown_count, measured = problem->residual_count;
    const size_t rows = measured + count;
    double *jacobian;
    SS_TRY(SSIO_ALLOC(ctx, jacobian, rows * count));
    for (size_t j = 0; j < count; j++) {
        memcpy(jacobian + j * rows, slopes + j * measured, measured * sizeof *slopes);
        jacobian[j * rows + measured + j] = scatter / WIDEST_ERROR;
    }
    invert(jacobian, rows, count, errors);
    for (size_t j = 0; j < count; j++)
        errors[j] *= scatter;
    free(jacobian);
    return SURFSIM_OK;
}
