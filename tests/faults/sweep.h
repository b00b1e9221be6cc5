/* Runs a scenario once for each of its points. */
#ifndef TEST_FAULTS_SWEEP_H
#define TEST_FAULTS_SWEEP_H

#include "faults/scenario.h"

typedef struct sweep_report {
    size_t allocations, opencl_calls, reports, paths; /* in an unbroken run */
    size_t failed, harmless; /* points, and those of them that the call got over */
    size_t repeated,
        lasting;   /* rounds that went on to the same result, and with a fault for good */
    size_t missed; /* points that did not come again, as where threads share the work */
    size_t findings;
    char first_finding[1024];
} sweep_report;

/* `depth` is a value of FAULTS, as README.md lists them; NULL keeps to the quota. */
sweep_report sweep(const scenario *subject, const char *depth, bool prints);

#endif
