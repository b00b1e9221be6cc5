/* The gap meter. It reads the wall clock, without the time spent compiling kernels. Where other
 * work shares the cores, GAP_CLOCK=cpu reads the process's CPU time, summed over its threads;
 * compiling is then taken to have had the same share of the cores as the rest of its gap. */
#include "cancel.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const double ALLOWED_GAP_S = 0.2;

static struct {
    bool running, uses_cpu_time;
    double start_s, last_s, last_wall_s, last_compile_s, cancel_after_s;
    double longest_s, longest_at, longest_of_all_s;
} meter;

static double clock_s(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static double now_s(void)
{
    return clock_s(meter.uses_cpu_time ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_MONOTONIC);
}

static double compile_s(void)
{
    surfsim_counters counters = {.size = sizeof counters};
    surfsim_context_counters(ctx, &counters);
    return counters.compile_s;
}

bool note_gap(void *user, double fraction)
{
    (void)user;
    if (!meter.running)
        return true;
    const double at_s = now_s(), compiled_s = compile_s() - meter.last_compile_s;
    const double wall_s = clock_s(CLOCK_MONOTONIC), passed_s = at_s - meter.last_s;
    const double gap_s = passed_s * (1 - compiled_s / fmax(wall_s - meter.last_wall_s, 1e-9));
    if (gap_s > meter.longest_s) {
        meter.longest_s = gap_s;
        meter.longest_at = fraction;
    }
    meter.last_s = at_s;
    meter.last_compile_s += compiled_s;
    meter.last_wall_s = wall_s;
    meter.start_s += passed_s - gap_s;
    return meter.cancel_after_s < 0 || at_s - meter.start_s < meter.cancel_after_s;
}

void gap_begin(double cancel_after_s)
{
    meter.running = true;
    meter.cancel_after_s = cancel_after_s;
    meter.start_s = meter.last_s = now_s();
    meter.last_wall_s = clock_s(CLOCK_MONOTONIC);
    meter.last_compile_s = compile_s();
    meter.longest_s = meter.longest_at = 0;
}

void gap_end(const char *label, surfsim_status status)
{
    note_gap(NULL, 1);
    meter.running = false;
    if (status < 0)
        require(status);
    meter.longest_of_all_s = fmax(meter.longest_of_all_s, meter.longest_s);
    printf("%-44s %7.2f s, longest gap %5.0f ms, before %3.0f %%%s%s\n", label,
           meter.last_s - meter.start_s, 1e3 * meter.longest_s, 100 * meter.longest_at,
           status == SURFSIM_CANCELLED ? ", cancelled" : "",
           meter.longest_s > ALLOWED_GAP_S ? "  TOO LONG" : "");
    fflush(stdout);
}

static bool is_asked_for(const char *name, int argc, char **argv)
{
    for (int a = 1; a < argc; a++)
        if (strcmp(argv[a], name) == 0)
            return true;
    return argc == 1;
}

int run_cancel_cases(const cancel_case *cases, size_t count, int argc, char **argv)
{
    const char *clock_name = getenv("GAP_CLOCK");
    meter.uses_cpu_time = clock_name && strcmp(clock_name, "cpu") == 0;
    surfsim_context_params params;
    surfsim_context_params_init(&params, sizeof params);
    params.progress = note_gap;
    require(surfsim_context_create(&params, &ctx));
    size_t ran = 0;
    for (size_t c = 0; c < count; c++) {
        if (is_asked_for(cases[c].name, argc, argv)) {
            cases[c].run();
            ran++;
        }
    }
    surfsim_context_destroy(ctx);
    if (ran == 0) {
        fputs("The cases are:", stderr);
        for (size_t c = 0; c < count; c++)
            fprintf(stderr, " %s", cases[c].name);
        fputs("\n", stderr);
    }
    return ran > 0 && meter.longest_of_all_s <= ALLOWED_GAP_S ? EXIT_SUCCESS : EXIT_FAILURE;
}
