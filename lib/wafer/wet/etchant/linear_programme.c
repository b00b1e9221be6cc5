/* Mehrotra's predictor-corrector interior-point method. Unlike the simplex method it is not
 * troubled by the many constraints that meet in each corner here, and since a row's slacks are
 * eliminated, each step solves a system only as large as the number of unknowns.
 *
 * A row's error is split as e = over - under, both positive. Its multiplier y lies in [-weight,
 * weight], or in [0, ∞) for a constraint, which has no `over`. At the optimum `over` is 0 unless y
 * is at its upper limit, and `under` is 0 unless y is at its lower one. */
#include "wafer/wet/etchant/linear_programme.h"

#include "core/error.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_STEPS = 60
};
static const double TOLERANCE = 1e-9;

/* A slack and the multiplier's room to the matching limit. Their product is driven to 0. */
typedef struct pair {
    double slack, room;
    double slack_step, room_step;
    double wanted; /* the change of the product that the step aims at */
} pair;

typedef struct row_state {
    pair under, over;
    bool two_sided;
    double residual;  /* of e = over - under */
    double stiffness; /* the change of y with e */
    double shift;     /* the change of e that leaves y as it is */
} row_state;

typedef struct solver {
    const ss_lp *lp;
    row_state *rows;
    int pair_count;
    double *x, *x_step, *dual_residual, *matrix;
} solver;

static double row_times(const ss_lp_row *row, const double *x)
{
    double sum = 0;
    for (int i = 0; i < row->count; i++)
        sum += row->value[i] * x[row->column[i]];
    return sum;
}

static void add_row(double *sum, const ss_lp_row *row, double factor)
{
    for (int i = 0; i < row->count; i++)
        sum[row->column[i]] += factor * row->value[i];
}

static double dot(const double *a, const double *b, int count)
{
    /* Four sums, so that the additions need not wait for each other. */
    double sums[4] = {0};
    int i = 0;
    for (; i + 4 <= count; i += 4)
        for (int lane = 0; lane < 4; lane++)
            sums[lane] += a[i + lane] * b[i + lane];
    for (; i < count; i++)
        sums[0] += a[i] * b[i];
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

/* Cholesky's factor replaces the lower triangle, with the reciprocals of its diagonal. */
static void factorise(double *matrix, int n)
{
    for (int i = 0; i < n; i++) {
        double *row = matrix + (size_t)i * n;
        for (int j = 0; j < i; j++) {
            const double *earlier = matrix + (size_t)j * n;
            row[j] = (row[j] - dot(row, earlier, j)) * earlier[j];
        }
        /* Near the optimum rounding can eat a pivot; that unknown then sits out the step. */
        const double pivot = row[i] - dot(row, row, i);
        row[i] = pivot > 1e-15 * row[i] ? 1 / sqrt(pivot) : 0;
    }
}

static void substitute(const double *factor, int n, double *x)
{
    for (int i = 0; i < n; i++) {
        const double *row = factor + (size_t)i * n;
        x[i] = (x[i] - dot(row, x, i)) * row[i];
    }
    for (int i = n - 1; i >= 0; i--) {
        const double *row = factor + (size_t)i * n;
        x[i] *= row[i];
        for (int j = 0; j < i; j++)
            x[j] -= row[j] * x[i];
    }
}

static void start(solver *s)
{
    const double margin = 0.1, multiplier = 0.01;
    memset(s->x, 0, (size_t)s->lp->columns * sizeof *s->x);
    for (int i = 0; i < s->lp->row_count; i++) {
        const ss_lp_row *row = &s->lp->rows[i];
        row_state *state = &s->rows[i];
        state->two_sided = isfinite(row->weight);
        state->under.slack = fmax(row->target, 0) + margin;
        state->under.room = state->two_sided ? row->weight : multiplier;
        /* A constraint's `over` stays 0, and so drops out of every formula. */
        state->over.slack = state->two_sided ? fmax(-row->target, 0) + margin : 0;
        state->over.room = state->two_sided ? row->weight : 1;
        s->pair_count += 1 + state->two_sided;
    }
}

/* Finds the residuals and the matrix of Newton's equations; returns the worst row's residual. */
static double linearise(solver *s)
{
    const int n = s->lp->columns;
    double worst = 0;
    memcpy(s->dual_residual, s->lp->cost, (size_t)n * sizeof(double));
    memset(s->matrix, 0, (size_t)n * n * sizeof(double));
    for (int i = 0; i < s->lp->row_count; i++) {
        const ss_lp_row *row = &s->lp->rows[i];
        row_state *state = &s->rows[i];
        const pair *under = &state->under, *over = &state->over;
        state->residual = row_times(row, s->x) - row->target - over->slack + under->slack;
        worst = SS_MAX(worst, fabs(state->residual));
        state->stiffness =
            under->room * over->room / (under->slack * over->room + over->slack * under->room);
        add_row(s->dual_residual, row, under->room - (state->two_sided ? row->weight : 0));
        for (int a = 0; a < row->count; a++) {
            double *matrix_row = s->matrix + (size_t)row->column[a] * n;
            const double factor = state->stiffness * row->value[a];
            for (int b = 0; b <= a; b++)
                matrix_row[row->column[b]] += factor * row->value[b];
        }
    }
    return worst;
}

/* The correction allows for the product of the predicted steps, which Newton's method drops. */
static void aim(pair *p, double product, bool correct)
{
    p->wanted = product - p->slack * p->room - (correct ? p->slack_step * p->room_step : 0);
}

static void follow(pair *p, double room_step)
{
    p->room_step = room_step;
    p->slack_step = (p->wanted - p->slack * room_step) / p->room;
}

/* The step towards the point where every pair has this product. */
static void find_step(solver *s, double product, bool correct)
{
    for (int j = 0; j < s->lp->columns; j++)
        s->x_step[j] = -s->dual_residual[j];
    for (int i = 0; i < s->lp->row_count; i++) {
        row_state *state = &s->rows[i];
        aim(&state->under, product, correct);
        state->shift = -state->residual - state->under.wanted / state->under.room;
        if (state->two_sided) {
            aim(&state->over, product, correct);
            state->shift += state->over.wanted / state->over.room;
        }
        add_row(s->x_step, &s->lp->rows[i], state->stiffness * state->shift);
    }
    substitute(s->matrix, s->lp->columns, s->x_step);
    for (int i = 0; i < s->lp->row_count; i++) {
        row_state *state = &s->rows[i];
        const double y_step =
            state->stiffness * (row_times(&s->lp->rows[i], s->x_step) - state->shift);
        follow(&state->under, y_step);
        if (state->two_sided)
            follow(&state->over, -y_step);
    }
}

typedef struct lengths {
    double primal, dual;
} lengths;

static void shorten(lengths *length, const pair *p)
{
    if (p->slack + length->primal * p->slack_step < 0)
        length->primal = -p->slack / p->slack_step;
    if (p->room + length->dual * p->room_step < 0)
        length->dual = -p->room / p->room_step;
}

/* How much of the step keeps all pairs positive. */
static lengths step_lengths(const solver *s)
{
    const double short_of_the_limit = 0.995;
    lengths length = {1 / short_of_the_limit, 1 / short_of_the_limit};
    for (int i = 0; i < s->lp->row_count; i++) {
        shorten(&length, &s->rows[i].under);
        shorten(&length, &s->rows[i].over);
    }
    return (lengths){short_of_the_limit * length.primal, short_of_the_limit * length.dual};
}

static pair moved(pair p, lengths length)
{
    p.slack += length.primal * p.slack_step;
    p.room += length.dual * p.room_step;
    return p;
}

/* The sum of the products, which bounds how far the cost is from the least. */
static double gap_after(const solver *s, lengths length)
{
    double gap = 0;
    for (int i = 0; i < s->lp->row_count; i++) {
        const pair under = moved(s->rows[i].under, length), over = moved(s->rows[i].over, length);
        gap += under.slack * under.room + over.slack * over.room;
    }
    return gap;
}

static void take_step(solver *s, lengths length)
{
    for (int j = 0; j < s->lp->columns; j++)
        s->x[j] += length.primal * s->x_step[j];
    for (int i = 0; i < s->lp->row_count; i++) {
        s->rows[i].under = moved(s->rows[i].under, length);
        s->rows[i].over = moved(s->rows[i].over, length);
    }
}

static void iterate(solver *s)
{
    for (int step = 0; step < MAX_STEPS; step++) {
        const double gap = gap_after(s, (lengths){0, 0});
        if (linearise(s) < TOLERANCE && gap < TOLERANCE)
            return;
        factorise(s->matrix, s->lp->columns);
        find_step(s, 0, false);
        const double shrinkage = gap_after(s, step_lengths(s)) / gap;
        find_step(s, shrinkage * shrinkage * shrinkage * gap / s->pair_count, true);
        take_step(s, step_lengths(s));
    }
}

surfsim_status ss_lp_minimise(surfsim_context *ctx, const ss_lp *lp, double *x)
{
    const size_t n = (size_t)lp->columns;
    row_state *rows = ss_alloc(ctx, (size_t)lp->row_count, sizeof *rows);
    double *work = ss_alloc(ctx, n * (n + 2), sizeof *work);
    const surfsim_status status = rows && work ? SURFSIM_OK : SURFSIM_ERR_MEMORY;
    if (status == SURFSIM_OK) {
        solver s = {.lp = lp,
                    .rows = rows,
                    .x_step = work,
                    .dual_residual = work + n,
                    .matrix = work + 2 * n};
        s.x = x;
        start(&s);
        iterate(&s);
    }
    free(rows);
    free(work);
    return status;
}
