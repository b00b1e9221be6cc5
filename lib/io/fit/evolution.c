/* The search runs in a space without bounds, which is folded like a fan onto the unit box, so that
 * no draw is lost at a bound. The covariance is used through its Cholesky factor. */
#include "io/fit/evolution.h"

#include "core/random.h"
#include "io/report.h"

#include <math.h>

static const double FIRST_SPREAD = 0.15; /* of the box */
/* Keeps the covariance positive through rounding. */
static const double LEAST_VARIANCE = 1e-14;

typedef double vector[SSIO_MAX_UNKNOWNS];

/* The shares of each update that a generation renews. */
typedef struct learning_rates {
    double spread_path, shape_path, shape_by_path, shape_by_parents;
    double spread_damping;
} learning_rates;

struct ssio_evolution {
    size_t count, population, parent_count;
    vector low, high;
    uint64_t random_state;
    double weights[SSIO_MAX_POPULATION / 2], effective_parents;
    learning_rates rates;

    vector mean, spread_path, shape_path;
    double spread;
    vector covariance[SSIO_MAX_UNKNOWNS], factor[SSIO_MAX_UNKNOWNS]; /* lower triangles */
    vector normals[SSIO_MAX_POPULATION], steps[SSIO_MAX_POPULATION]; /* step = factor * normal */
};

/* Between 0 and 1, and never either. */
static double draw_uniform(uint64_t *state)
{
    *state += SS_GOLDEN_STEP;
    return ldexp((double)(ss_scramble(*state) >> 12) + 0.5, -52);
}

static double draw_normal(uint64_t *state)
{
    const double radius = sqrt(-2 * log(draw_uniform(state)));
    return radius * cos(360 * SS_RADIANS_PER_DEGREE * draw_uniform(state));
}

static void weigh_parents(ssio_evolution *search)
{
    const size_t count = search->parent_count;
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += search->weights[i] = log(((double)count + 0.5) / (double)(i + 1));
    for (size_t i = 0; i < count; i++)
        search->weights[i] /= sum;
    search->effective_parents = 1 / ssio_sum_of_squares(search->weights, count);
}

/* The strategy's usual settings, for `n` unknowns and `parents` effective parents. */
static learning_rates usual_rates(double n, double parents)
{
    learning_rates rates = {.spread_path = (parents + 2) / (n + parents + 5),
                            .shape_path = (4 + parents / n) / (n + 4 + 2 * parents / n),
                            .shape_by_path = 2 / ((n + 1.3) * (n + 1.3) + parents)};
    rates.shape_by_parents = fmin(1 - rates.shape_by_path,
                                  2 * (parents - 2 + 1 / parents) / ((n + 2) * (n + 2) + parents));
    rates.spread_damping = 1 + rates.spread_path + 2 * fmax(0, sqrt((parents - 1) / (n + 1)) - 1);
    return rates;
}

surfsim_status ssio_evolution_create(surfsim_context *ctx, const ssio_evolution_params *params,
                                     ssio_evolution **out)
{
    SS_TRY(SSIO_ALLOC(ctx, *out, 1));
    ssio_evolution *search = *out;
    search->count = params->unknown_count;
    search->population = params->population;
    search->parent_count = params->population / 2;
    search->random_state = params->seed;
    search->spread = FIRST_SPREAD;
    for (size_t j = 0; j < search->count; j++) {
        const double width = params->high[j] - params->low[j];
        search->low[j] = params->low[j];
        search->high[j] = params->high[j];
        search->mean[j] = width > 0 ? (params->guess[j] - params->low[j]) / width : 0;
        search->covariance[j][j] = search->factor[j][j] = 1;
    }
    weigh_parents(search);
    search->rates = usual_rates((double)search->count, search->effective_parents);
    return SURFSIM_OK;
}

void ssio_evolution_draw(ssio_evolution *search, size_t member, double *x)
{
    double *normal = search->normals[member], *step = search->steps[member];
    for (size_t j = 0; j < search->count; j++) {
        normal[j] = draw_normal(&search->random_state);
        step[j] = 0;
        for (size_t k = 0; k <= j; k++)
            step[j] += search->factor[j][k] * normal[k];
        const double folded = fabs(remainder(search->mean[j] + search->spread * step[j], 2));
        x[j] = search->low[j] + folded * (search->high[j] - search->low[j]);
    }
}

/* The best first; of equals, the earlier. */
static void rank_members(const double *scores, size_t count, size_t *order)
{
    for (size_t member = 0; member < count; member++) {
        size_t place = member;
        for (; place > 0 && scores[order[place - 1]] < scores[member]; place--)
            order[place] = order[place - 1];
        order[place] = member;
    }
}

/* A path is a fading sum of moves, scaled so that random moves would leave it a standard normal. */
static double extend_path(double path, double move, double rate, double effective_parents)
{
    return (1 - rate) * path + sqrt(rate * (2 - rate) * effective_parents) * move;
}

static void move_mean(ssio_evolution *search, const size_t *order)
{
    const double parents = search->effective_parents;
    for (size_t j = 0; j < search->count; j++) {
        double normal = 0, step = 0;
        for (size_t i = 0; i < search->parent_count; i++) {
            normal += search->weights[i] * search->normals[order[i]][j];
            step += search->weights[i] * search->steps[order[i]][j];
        }
        search->mean[j] += search->spread * step;
        search->spread_path[j] =
            extend_path(search->spread_path[j], normal, search->rates.spread_path, parents);
        search->shape_path[j] =
            extend_path(search->shape_path[j], step, search->rates.shape_path, parents);
    }
}

static void adapt_shape(ssio_evolution *search, const size_t *order)
{
    const learning_rates *rates = &search->rates;
    for (size_t j = 0; j < search->count; j++)
        for (size_t k = 0; k <= j; k++) {
            double of_parents = 0;
            for (size_t i = 0; i < search->parent_count; i++)
                of_parents +=
                    search->weights[i] * search->steps[order[i]][j] * search->steps[order[i]][k];
            search->covariance[j][k] =
                (1 - rates->shape_by_path - rates->shape_by_parents) * search->covariance[j][k] +
                rates->shape_by_path * search->shape_path[j] * search->shape_path[k] +
                rates->shape_by_parents * of_parents;
        }
}

static void factorise(ssio_evolution *search)
{
    for (size_t j = 0; j < search->count; j++)
        for (size_t k = 0; k <= j; k++) {
            double rest = search->covariance[j][k];
            for (size_t i = 0; i < k; i++)
                rest -= search->factor[j][i] * search->factor[k][i];
            search->factor[j][k] =
                k < j ? rest / search->factor[k][k] : sqrt(fmax(rest, LEAST_VARIANCE));
        }
}

/* Moves that line up lengthen the steps, and moves that cancel shorten them. On a plateau the moves
 * mean nothing, and only longer steps can find its edge. */
static void adapt_spread(ssio_evolution *search, bool is_on_plateau)
{
    const double n = (double)search->count;
    const double length = sqrt(ssio_sum_of_squares(search->spread_path, search->count));
    const double random_length = sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n * n));
    const double rate = search->rates.spread_path / search->rates.spread_damping;
    const double excess = is_on_plateau ? 1 : length / random_length - 1;
    search->spread = fmin(search->spread * exp(rate * excess), 1);
}

void ssio_evolution_select(ssio_evolution *search, const double *scores)
{
    size_t order[SSIO_MAX_POPULATION] = {0};
    rank_members(scores, search->population, order);
    move_mean(search, order);
    adapt_shape(search, order);
    factorise(search);
    adapt_spread(search, scores[order[0]] == scores[order[search->parent_count]]);
}
