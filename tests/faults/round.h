/* One run of a scenario, with one of its points failing. */
#ifndef TEST_FAULTS_ROUND_H
#define TEST_FAULTS_ROUND_H

#include "faults/inject.h"
#include "faults/scenario.h"

typedef enum round_kind {
    ROUND_REPEATS,       /* the call that failed, and goes on to the end */
    ROUND_STOPS,         /* at the call that failed */
    ROUND_LASTS,         /* memory stays short, the device lost or the host's cancel in force */
    ROUND_FAILS_RELEASES /* all of them, and has no target */
} round_kind;

typedef struct round_plan {
    const scenario *subject;
    fault_points *record;      /* optional */
    const fault_point *target; /* optional */
    round_kind kind;
} round_plan;

typedef struct round_result {
    uint64_t digest;
    bool is_complete;   /* the scenario ran to its end */
    fault_point fired;  /* without a function if the target did not come */
    bool is_harmless;   /* the call succeeded even so */
    const char *call;   /* that had the fault */
    char finding[1024]; /* the first thing that was wrong, or "" */
    trace leak;         /* where origins are kept */
} round_result;

round_result run_round(const round_plan *plan);

/* In results.c. */
extern uint64_t noted_digest;

#endif
