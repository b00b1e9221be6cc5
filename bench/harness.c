#include "harness.h"

#include "core/clock.h"
#include "core/error.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

surfsim_context *ctx;

void require(surfsim_status status)
{
    if (status == SURFSIM_OK)
        return;
    fprintf(stderr, "%s\n", surfsim_context_message(ctx));
    exit(EXIT_FAILURE);
}

static surfsim_counters counters(void)
{
    surfsim_counters now = {.size = sizeof now};
    surfsim_context_counters(ctx, &now);
    return now;
}

double work_clock_s(void)
{
    return ss_clock_s() - counters().compile_s;
}

double peak_device_mib(void)
{
    return (double)counters().peak_device_bytes / (1 << 20);
}

double peak_process_mib(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (double)usage.ru_maxrss / 1024;
}

void run_apart(measure_fn *measure, const char *label, const void *job,
               surfsim_progress_fn *progress)
{
    int status = 1;
    fflush(stdout);
    const pid_t child = fork();
    if (child == 0) {
        surfsim_context_params params;
        surfsim_context_params_init(&params, sizeof params);
        params.progress = progress;
        require(surfsim_context_create(&params, &ctx));
        measure(label, job);
        surfsim_context_destroy(ctx);
        exit(EXIT_SUCCESS);
    }
    if (child < 0 || waitpid(child, &status, 0) < 0 || status != 0)
        exit(EXIT_FAILURE);
}
