/* What the eruptions of a hazard map add up to. Sums are of integers, so that the order in which
 * eruptions end cannot change a bit. */
#ifndef SSIO_HAZARD_TALLY_H
#define SSIO_HAZARD_TALLY_H

#include "io/hazard/plan.h"

typedef struct ssio_hazard_outcome {
    uint64_t steps, covered_cells;
    double emitted_m3, lost_m3;
} ssio_hazard_outcome;

/* The three arrays are one block, which free(outcomes) releases. */
typedef struct ssio_hazard_tally {
    surfsim_context *ctx;
    const ssio_hazard_plan *plan;
    size_t cell_count, block_bytes;
    ssio_hazard_outcome *outcomes; /* of each eruption */
    uint64_t *weights;             /* of the eruptions that cover each cell */
    uint32_t *arrivals;            /* 1 more than the earliest step; 0 where no lava comes */
} ssio_hazard_tally;

surfsim_status ssio_hazard_tally_create(surfsim_context *ctx, const ssio_hazard_plan *plan,
                                        ssio_hazard_tally *out);

/* An eruption's record, about two bytes a cell; free() releases it. NULL if memory ran out. */
void *ssio_hazard_pack(surfsim_context *ctx, const surfsim_footprint *footprint, double time_step_s,
                       size_t *bytes);
surfsim_status ssio_hazard_tally_add(ssio_hazard_tally *tally, size_t eruption, const void *record,
                                     size_t bytes);

/* Each fills a grid: with the chance that the next eruption covers a cell, and with the earliest
 * time at which any does, or NaN. */
void ssio_hazard_tally_probability(const ssio_hazard_tally *tally, double *probability);
void ssio_hazard_tally_arrival(const ssio_hazard_tally *tally, double *arrival_s);

#endif
