/* A seeded search for the top of a rough function within bounds: the evolution strategy with
 * covariance matrix adaptation (CMA-ES) of Hansen and Ostermeier. It uses only the order of the
 * scores in a generation, so it needs no slopes. */
#ifndef SSIO_FIT_EVOLUTION_H
#define SSIO_FIT_EVOLUTION_H

#include "io/fit/least_squares.h"

enum {
    SSIO_MAX_POPULATION = 256
};

typedef struct ssio_evolution_params {
    size_t unknown_count;
    const double *low, *high, *guess;
    size_t population; /* 4 to SSIO_MAX_POPULATION */
    uint64_t seed;
} ssio_evolution_params;

typedef struct ssio_evolution ssio_evolution;

/* free() releases `*out`. */
surfsim_status ssio_evolution_create(surfsim_context *ctx, const ssio_evolution_params *params,
                                     ssio_evolution **out);

/* Draws one member of the generation, within the bounds. Drawing it again replaces it. */
void ssio_evolution_draw(ssio_evolution *search, size_t member, double *x);
/* Ends the generation, given a score for each member. Higher is better. */
void ssio_evolution_select(ssio_evolution *search, const double *scores);

#endif
