/* Progress and cancelling for long work on the host. Work is counted in steps of up to about
 * 100 ns, such as a byte that is parsed, so a short job never calls the callback. */
#ifndef SSIO_PACE_H
#define SSIO_PACE_H

#include "io/report.h"

enum {
    SSIO_STEPS_BETWEEN_REPORTS = 1 << 18,
    SSIO_ITEM_STEPS = 8 /* for a vertex, an element or the like */
};

/* Starts as {.ctx = ctx}. */
typedef struct ssio_pace {
    surfsim_context *ctx;
    double from, to;      /* the fractions that the present stage spans */
    uint64_t done, total; /* steps in this stage; the total may be a guess, or 0 if unknown */
    uint64_t unreported;
} ssio_pace;

/* Starts a stage of `total` steps, which takes the fraction from the last stage's end to `to`. */
void ssio_pace_stage(ssio_pace *pace, double to, uint64_t total);
surfsim_status ssio_pace_report(ssio_pace *pace);

/* These count work, and give SURFSIM_CANCELLED if the host wants no more. */

/* For work that brings the stage no nearer to its end. */
static inline surfsim_status ssio_pace_spend(ssio_pace *pace, uint64_t steps)
{
    pace->unreported += steps;
    return pace->unreported < SSIO_STEPS_BETWEEN_REPORTS ? SURFSIM_OK : ssio_pace_report(pace);
}

static inline surfsim_status ssio_pace_steps(ssio_pace *pace, uint64_t steps)
{
    pace->done += steps;
    return ssio_pace_spend(pace, steps);
}

static inline surfsim_status ssio_pace_items(ssio_pace *pace, uint64_t count)
{
    return ssio_pace_steps(pace, SSIO_ITEM_STEPS * count);
}

/* For a stage whose steps are the bytes of a file. */
static inline surfsim_status ssio_pace_reach(ssio_pace *pace, uint64_t offset)
{
    return ssio_pace_steps(pace, offset > pace->done ? offset - pace->done : 0);
}

/* qsort that can be cancelled, which leaves the items in some order. */
surfsim_status ssio_pace_sort(ssio_pace *pace, void *items, size_t count, size_t item_bytes,
                              int (*compare)(const void *, const void *));

#endif
