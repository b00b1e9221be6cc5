/* One run of a scenario, with some of its points failing. */
#ifndef TEST_FAULTS_ROUND_H
#define TEST_FAULTS_ROUND_H

#include "faults/inject.h"
#include "faults/scenario.h"

typedef struct round_plan {
    const scenario *subject;
    fault_points *record; /* optional */
    /* To fail in this order: the first for certain, and the others for as long as the repeated
     * call comes to them by the same way as the unbroken run did. */
    const fault_point *const *targets;
    size_t target_count;
    bool lasts;
} round_plan;

typedef struct round_result {
    uint64_t digest;
    bool is_complete;   /* the scenario ran to its end */
    size_t failed;      /* of the targets */
    size_t harmless;    /* of those, the ones after which the call succeeded */
    const char *call;   /* the last that had a fault */
    char finding[1024]; /* the first thing that was wrong, or "" */
    trace leak;         /* where origins are kept */
} round_result;

round_result run_round(const round_plan *plan);

/* In results.c. */
extern uint64_t noted_digest;

#endif
