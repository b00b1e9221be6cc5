/* Stops a run wherever it can be stopped: in etches, passes, snapshots and the last pictures. */
#include "runs.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* With THOROUGH set it stops at nearly every call of the progress callback. */
static int first_stride(void)
{
    return getenv("THOROUGH") ? 1 : 7;
}

/* Gives the number of places from which the run has gone on. */
static int stop_again_and_again(test_run *run, const char *folder)
{
    int places = 0;
    char last[sizeof run->resumed_at] = "";
    surfsim_status status;
    for (int calls = first_stride(); (status = run_into(run, folder, calls)) != SURFSIM_OK;) {
        if (status != SURFSIM_CANCELLED)
            fail_msg("%s", surfsim_recipe_message(run->recipe));
        /* A run that is cancelled as it loads names no place. */
        const bool has_moved = run->resumed_at[0] && strcmp(last, run->resumed_at) != 0;
        places += has_moved;
        calls = has_moved ? first_stride() : calls + first_stride() + calls * first_stride() / 8;
        if (has_moved)
            memcpy(last, run->resumed_at, sizeof last);
    }
    return places;
}

static void check(const char *name, const char *const *overrides, int least_places)
{
    char whole[32], stopped[32], saved[64];
    snprintf(whole, sizeof whole, "%s-whole", name);
    snprintf(stopped, sizeof stopped, "%s-stopped", name);
    snprintf(saved, sizeof saved, "%s/checkpoint.bin", whole);
    test_run run;
    run_load(&run, name, INFINITY, overrides);
    run_to_end(&run, whole);
    assert_int_equal(access(saved, F_OK) == 0, strcmp(name, "tectonics") == 0);
    const int places = stop_again_and_again(&run, stopped);
    print_message("%s went on from %d places\n", name, places);
    assert_true(places >= least_places);
    assert_same_results(stopped, whole);
    surfsim_recipe_destroy(run.recipe);
}

static void a_wet_etch_with_a_time_series(void **state)
{
    (void)state;
    check(
        "wet",
        (const char *const[]){"output.cutaway={rows: 0, size: [96, 64], time_series: true}", NULL},
        3);
}

static void a_flow_of_dry_steps(void **state)
{
    (void)state;
    check("bosch", NULL, 2);
}

static void lava_that_meets_a_late_barrier_and_freezes(void **state)
{
    (void)state;
    check("lava", (const char *const[]){"end=", "snapshots=3h", "passes.1.every=2h", NULL}, 3);
}

static void a_tectonic_model_with_means(void **state)
{
    (void)state;
    check("tectonics", (const char *const[]){"frames.means=true", NULL}, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wet_etch_with_a_time_series),
        cmocka_unit_test(a_flow_of_dry_steps),
        cmocka_unit_test(lava_that_meets_a_late_barrier_and_freezes),
        cmocka_unit_test(a_tectonic_model_with_means),
    };
    return cmocka_run_group_tests(tests, scratch_setup, scratch_teardown);
}
