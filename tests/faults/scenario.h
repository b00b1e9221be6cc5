/* A scenario is a short use of the library, which the harness runs over and over, each time with
 * another allocation or OpenCL call failing. README.md says what is checked.
 *
 *     static void lava_runs(void)
 *     {
 *         surfsim_lava *lava = make_lava();          its calls are GIVEN
 *         CALL(surfsim_lava_advance(lava, 600));
 *         GIVEN(surfsim_lava_save(lava, note_saved, NULL));
 *     }
 *
 * `ctx` is new in each round, and its device is open. A round may end at any CALL, so whatever
 * must be destroyed is handed to OWN. */
#ifndef TEST_FAULTS_SCENARIO_H
#define TEST_FAULTS_SCENARIO_H

#include "support/support.h"

typedef struct scenario {
    void (*run)(void);
    size_t quota;  /* of faults in the usual suite */
    size_t stride; /* with FAULTS=every, the call is repeated after one fault in this many */
    /* The other OpenCL calls do not fail at all: for long runs of what shorter scenarios cover. */
    bool is_sampled;
} scenario;

void sweep_scenario(void **state);
#define SCENARIO(function, quota) NAMED_SCENARIO(function, quota, 1, false)
#define LONG_SCENARIO(function, quota, stride) NAMED_SCENARIO(function, quota, stride, false)
#define SAMPLED_SCENARIO(function, quota, stride) NAMED_SCENARIO(function, quota, stride, true)
/* clang-format off */
#define NAMED_SCENARIO(function, ...) \
    {#function, sweep_scenario, NULL, NULL, &(scenario){function, __VA_ARGS__}}
/* clang-format on */

/* Faults fall within this call, which is repeated until it succeeds or pauses. */
#define CALL(call)                                                                                 \
    do {                                                                                           \
        round_begin_call(#call);                                                                   \
        while (round_repeats_call(call))                                                           \
            continue;                                                                              \
    } while (0)
/* No fault falls within this one. */
#define GIVEN(call) round_require(call, #call)
/* From here on each report of progress is a point too, at which the call is cancelled. */
void cancel_too(void);
/* The progress callback of `ctx`, for a context of the scenario's own. */
surfsim_progress_fn round_goes_on;
/* For showing that a scenario gets to what it is meant to test. */
#define EXPECT(condition) round_expect(condition, #condition)
/* Has `destroy(object)` called at the end of the round, the latest object first. */
#define OWN(object, destroy) round_own(object, (void (*)(void *))(destroy))

/* These add to the result, which must be the same in every round. What a failed call noted is
 * dropped. */
void note(const void *data, size_t bytes);
#define NOTE(variable) note(&(variable), sizeof(variable))
surfsim_write_fn note_saved;
void note_view(const surfsim_view *view);
void note_mesh(const surfsim_mesh *mesh);

/* A state that is saved in the harness's own memory. It starts again with each try of a call. */
surfsim_write_fn keep_saved;
surfsim_read_fn read_kept;
void rewind_kept(void);

void round_begin_call(const char *text);
bool round_repeats_call(surfsim_status status);
void round_require(surfsim_status status, const char *text);
void round_expect(bool holds, const char *text);
void round_own(void *object, void (*destroy)(void *));

#endif
