/* Sequential linear programming in a trust region. The cost is the weighted sum of the targets'
 * relative errors, plus the worst measured plane's, plus a little for high site rates, since the
 * highest sets the automaton's time step. */
#include "wafer/wet/etchant/fit.h"

#include "core/error.h"
#include "wafer/wet/etchant/linear_programme.h"
#include "wafer/wet/etchant/targets.h"
#include "wafer/wet/etchant/wave.h"

#include <math.h>
#include <stdlib.h>

enum {
    WORST_ERROR = SS_FITTED_TYPES, /* the programme's last unknown */
    COLUMNS,
    MAX_ORDERINGS = 4 * SS_FITTED_TYPES,
    MAX_ROUNDS = 60
};
static const double MEAN_RATE_WEIGHT = 0.002, TOP_RATE_WEIGHT = 0.0003;

const ss_site_counts ss_fitted_types[SS_FITTED_TYPES] = {
    {3, 3, 11, 6}, {3, 3, 11, 5}, {3, 3, 10, 6}, {3, 3, 10, 5}, {3, 3, 10, 4}, {3, 3, 9, 6},
    {3, 3, 9, 5},  {3, 3, 9, 4},  {3, 3, 9, 3},  {3, 2, 10, 6}, {3, 2, 10, 5}, {3, 2, 9, 6},
    {3, 2, 9, 5},  {3, 2, 9, 4},  {3, 2, 8, 6},  {3, 2, 8, 5},  {3, 2, 8, 4},  {3, 2, 8, 3},
    {3, 2, 7, 6},  {3, 2, 7, 5},  {3, 2, 7, 4},  {3, 2, 7, 3},  {3, 1, 9, 6},  {3, 1, 9, 5},
    {3, 1, 8, 6},  {3, 1, 8, 5},  {3, 1, 7, 6},  {3, 1, 7, 5},  {3, 1, 7, 4},  {3, 1, 7, 3},
    {3, 1, 6, 6},  {3, 1, 6, 5},  {3, 1, 6, 4},  {3, 1, 6, 3},  {2, 2, 10, 5}, {2, 2, 10, 4},
    {2, 2, 9, 5},  {2, 2, 9, 4},  {2, 2, 9, 3},  {2, 2, 8, 5},  {2, 2, 8, 4},  {2, 2, 8, 3},
    {2, 2, 8, 2},  {2, 2, 7, 4},  {2, 2, 7, 3},  {2, 2, 7, 2},  {2, 1, 9, 5},  {2, 1, 9, 4},
    {2, 1, 8, 5},  {2, 1, 8, 4},  {2, 1, 8, 3},  {2, 1, 7, 5},  {2, 1, 7, 4},  {2, 1, 7, 3},
    {2, 1, 7, 2},  {2, 1, 6, 5},  {2, 1, 6, 4},  {2, 1, 6, 3},  {2, 1, 6, 2},  {1, 1, 9, 3},
    {1, 1, 8, 3},  {1, 1, 8, 2},  {1, 1, 7, 3},  {1, 1, 7, 2},  {1, 1, 7, 1},  {1, 1, 6, 3},
    {1, 1, 6, 2},  {1, 1, 6, 1}};

typedef struct ordering {
    int slower, faster;
} ordering;

/* Site rates, with what follows from them. */
typedef struct candidate {
    double rate[SS_FITTED_TYPES];
    ss_site_table table;
    double cost;
} candidate;

typedef struct fitter {
    ss_targets targets;
    ss_wave *waves; /* one for each target */
    ss_lp_row *rows;
    int row_count;
    int type[SS_FITTED_TYPES];
    ordering orderings[MAX_ORDERINGS];
    int ordering_count;
    double typical_rate, floor_rate, cap_rate; /* in µm/min */
    candidate best, trial;
} fitter;

/* Lists only the pairs with no type between them, which imply the rest. */
static void list_orderings(fitter *f)
{
    for (int faster = 0; faster < SS_FITTED_TYPES; faster++) {
        const int first = f->ordering_count;
        for (int slower = faster - 1; slower >= 0; slower--) {
            bool needed = ss_site_dominates(f->type[slower], f->type[faster]);
            for (int i = first; needed && i < f->ordering_count; i++)
                needed = !ss_site_dominates(f->type[slower], f->type[f->orderings[i].slower]);
            if (needed)
                f->orderings[f->ordering_count++] = (ordering){slower, faster};
        }
    }
}

static double relative_error(fitter *f, size_t target, const candidate *c,
                             ss_wave_gradient *gradient)
{
    return ss_wave_solve(&f->waves[target], &c->table, gradient) /
               f->targets.items[target].plane.rate_um_per_min -
           1;
}

/* The cost of one µm/min of a type's rate. The last type is the fastest. */
static double price_of(const fitter *f, int column)
{
    const double weight = MEAN_RATE_WEIGHT / SS_FITTED_TYPES;
    return (weight + (column == SS_FITTED_TYPES - 1 ? TOP_RATE_WEIGHT : 0)) / f->typical_rate;
}

/* Makes the rates obey the bounds and orderings to the last bit, and finds their cost. */
static void evaluate(fitter *f, candidate *c)
{
    for (int type = 0; type < SS_SITE_TYPES; type++)
        c->table.rate_um_per_min[type] = f->floor_rate;
    for (int i = 0; i < SS_FITTED_TYPES; i++)
        c->table.rate_um_per_min[f->type[i]] = fmin(fmax(c->rate[i], f->floor_rate), f->cap_rate);
    ss_site_table_make_monotone(&c->table);
    c->cost = 0;
    for (int i = 0; i < SS_FITTED_TYPES; i++) {
        c->rate[i] = c->table.rate_um_per_min[f->type[i]];
        c->cost += price_of(f, i) * c->rate[i];
    }
    double worst = 0;
    for (size_t i = 0; i < f->targets.count; i++) {
        const double error = fabs(relative_error(f, i, c, NULL));
        c->cost += f->targets.items[i].weight * error;
        if (i < f->targets.measured_count)
            worst = fmax(worst, error);
    }
    c->cost += worst;
}

/* The programme's unknowns are changes of the rates in these units. */
static double unit_of(const fitter *f, int column)
{
    return f->best.rate[column] + 0.05 * f->typical_rate;
}

static ss_lp_row *new_row(fitter *f, double weight, double target)
{
    ss_lp_row *row = &f->rows[f->row_count++];
    row->weight = weight;
    row->target = target;
    row->count = 0;
    return row;
}

static void add_term(ss_lp_row *row, int column, double value)
{
    row->column[row->count] = column;
    row->value[row->count++] = value;
}

static void bound_by_worst_error(fitter *f, const ss_lp_row *error, double sign)
{
    ss_lp_row *row = new_row(f, INFINITY, sign * error->target);
    for (int i = 0; i < error->count; i++)
        add_term(row, error->column[i], sign * error->value[i]);
    add_term(row, WORST_ERROR, -1);
}

static void add_target_row(fitter *f, size_t index)
{
    const ss_target *target = &f->targets.items[index];
    ss_wave_gradient gradient;
    ss_lp_row *row = new_row(f, target->weight, -relative_error(f, index, &f->best, &gradient));
    for (int column = 0; column < SS_FITTED_TYPES && row->count < SS_LP_MAX_TERMS - 1; column++) {
        double weight = 0;
        for (int i = 0; i < gradient.count; i++)
            weight += gradient.type[i] == f->type[column] ? gradient.weight[i] : 0;
        if (weight > 0)
            add_term(row, column, weight * unit_of(f, column) / target->plane.rate_um_per_min);
    }
}

static void add_limit_rows(fitter *f, double radius)
{
    const double *rate = f->best.rate;
    for (int i = 0; i < f->ordering_count; i++) {
        const ordering pair = f->orderings[i];
        const double unit = unit_of(f, pair.faster);
        ss_lp_row *row = new_row(f, INFINITY, (rate[pair.faster] - rate[pair.slower]) / unit);
        add_term(row, pair.slower, unit_of(f, pair.slower) / unit);
        add_term(row, pair.faster, -1);
    }
    for (int i = 0; i < SS_FITTED_TYPES; i++) {
        const double up = (f->cap_rate - rate[i]) / unit_of(f, i);
        /* A fast type may seem not to matter until it is slow, so none may drop to the floor at
         * once. */
        const double down = fmin(rate[i] - f->floor_rate, 0.7 * radius * rate[i]) / unit_of(f, i);
        add_term(new_row(f, INFINITY, fmin(radius, up)), i, 1);
        add_term(new_row(f, INFINITY, down), i, -1);
    }
}

/* Sets the trial to the programme's solution. */
static surfsim_status solve(surfsim_context *ctx, fitter *f)
{
    double cost[COLUMNS], change[COLUMNS];
    for (int i = 0; i < SS_FITTED_TYPES; i++)
        cost[i] = price_of(f, i) * unit_of(f, i);
    cost[WORST_ERROR] = 1;
    SS_TRY(ss_lp_minimise(ctx, &(ss_lp){COLUMNS, f->row_count, cost, f->rows}, change));
    for (int i = 0; i < SS_FITTED_TYPES; i++)
        f->trial.rate[i] = f->best.rate[i] + change[i] * unit_of(f, i);
    evaluate(f, &f->trial);
    return SURFSIM_OK;
}

/* Moves a target's row by what it mispredicted of the trial. */
static void correct_row(fitter *f, size_t target)
{
    ss_lp_row *row = &f->rows[target];
    row->target = -relative_error(f, target, &f->trial, NULL);
    for (int i = 0; i < row->count; i++) {
        const int column = row->column[i];
        row->target +=
            row->value[i] * (f->trial.rate[column] - f->best.rate[column]) / unit_of(f, column);
    }
}

/* Completes the programme, whose first rows are the targets', and solves it. */
static surfsim_status solve_within(surfsim_context *ctx, fitter *f, double radius)
{
    f->row_count = (int)f->targets.count;
    for (size_t i = 0; i < f->targets.measured_count; i++) {
        bound_by_worst_error(f, &f->rows[i], 1);
        bound_by_worst_error(f, &f->rows[i], -1);
    }
    add_limit_rows(f, radius);
    return solve(ctx, f);
}

/* Sets the trial to the best rates within the radius, were the plane rates linear in them. */
static surfsim_status propose(surfsim_context *ctx, fitter *f, double radius)
{
    f->row_count = 0;
    for (size_t i = 0; i < f->targets.count; i++)
        add_target_row(f, i);
    SS_TRY(solve_within(ctx, f, radius));
    if (f->trial.cost < f->best.cost)
        return SURFSIM_OK;
    /* A second-order correction: without it, curved valleys allow only tiny steps. */
    for (size_t i = 0; i < f->targets.count; i++)
        correct_row(f, i);
    return solve_within(ctx, f, radius);
}

static surfsim_status descend(surfsim_context *ctx, fitter *f)
{
    double radius = 1;
    for (int round = 0; round < MAX_ROUNDS && radius >= 1e-3; round++) {
        SS_TRY(propose(ctx, f, radius));
        SS_TRY(ss_allow_cancel(ctx));
        const double gain = f->best.cost - f->trial.cost;
        if (gain > 0)
            f->best = f->trial;
        if (fabs(gain) < 3e-6)
            break;
        radius = gain > 0 ? fmin(1, 1.5 * radius) : 0.4 * radius;
    }
    return SURFSIM_OK;
}

/* Atoms of a whole (111) terrace are slow, and every missing neighbour speeds an atom up. */
static double first_guess(const fitter *f, ss_site_counts counts)
{
    if (counts.n1 == 3 && counts.n2 >= 9)
        return f->floor_rate;
    return 2.8 * f->typical_rate * exp(0.4 * (3 - counts.n1) + 0.3 * (7 - counts.n2));
}

static surfsim_status set_up(surfsim_context *ctx, fitter *f, const ss_fit_params *params)
{
    SS_TRY(ss_targets_make(ctx, params->planes, params->plane_count, params->minor_scale,
                           &f->targets));
    const ss_targets *targets = &f->targets;
    SS_TRY(SS_ALLOC(ctx, f->waves, targets->count));
    SS_TRY(
        SS_ALLOC(ctx, f->rows,
                 targets->count + 2 * (targets->measured_count + SS_FITTED_TYPES) + MAX_ORDERINGS));
    for (size_t i = 0; i < targets->count; i++) {
        const surfsim_plane_rate *plane = &targets->items[i].plane;
        ss_wave_init(&f->waves[i], (const double[3]){plane->h, plane->k, plane->l});
    }
    f->typical_rate = fmax(targets->rate_110_um_per_min, 0.8 * targets->fastest_um_per_min);
    f->floor_rate = targets->slowest_um_per_min;
    f->cap_rate = 8 * f->typical_rate;
    for (int i = 0; i < SS_FITTED_TYPES; i++) {
        f->type[i] = ss_site_type(ss_fitted_types[i]);
        f->best.rate[i] = params->start ? params->start->rate_um_per_min[f->type[i]]
                                        : first_guess(f, ss_fitted_types[i]);
    }
    list_orderings(f);
    evaluate(f, &f->best);
    return SURFSIM_OK;
}

surfsim_status ss_fit(surfsim_context *ctx, const ss_fit_params *params, ss_site_table *out)
{
    fitter *f;
    SS_TRY(SS_ALLOC(ctx, f, 1));
    surfsim_status status = set_up(ctx, f, params);
    if (status == SURFSIM_OK)
        status = descend(ctx, f);
    if (status == SURFSIM_OK)
        *out = f->best.table;
    free(f->targets.items);
    free(f->waves);
    free(f->rows);
    free(f);
    return status;
}
