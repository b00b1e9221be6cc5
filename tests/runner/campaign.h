/* Made-up jobs for the runner, alone or on ranks that are threads. */
#ifndef TEST_RUNNER_CAMPAIGN_H
#define TEST_RUNNER_CAMPAIGN_H

#include "io/runner/runner.h"

#include <stdatomic.h>

enum {
    MOST_JOBS = 512,
    RANKS = 3
};

typedef enum mishap {
    NO_MISHAP,
    FAILS_AT_ONCE,
    FAILS_IN_A_JOB, /* once `mishap_after` are finished */
    FAILS_BETWEEN_ROUNDS,
    FAILS_AT_THE_END,
    IS_CANCELLED,
    WAITS_TO_BE_STOPPED
} mishap;

typedef struct campaign {
    const char *folder;
    uint64_t fingerprint;
    size_t jobs_per_round, rounds, record_bytes, workers; /* 0 rounds or workers mean 1 */
    bool resume, shares_records, has_totals;
    mishap mishap;
    size_t mishap_after;

    surfsim_cluster cluster;
    surfsim_status status;
    char message[SSIO_MESSAGE_BYTES];
    int warnings;
    atomic_size_t worked;
    struct {
        unsigned char times_gathered[MOST_JOBS];
    } totals;
} campaign;

void run_campaign(campaign *work);
/* Every send waits until it is received, which is the least that MPI promises. */
void run_on_ranks(campaign ranks[RANKS]);

bool has_gathered_all_once(const campaign *work);

#endif
