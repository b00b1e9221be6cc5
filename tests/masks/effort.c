#include "masks/effort.h"

#include <limits.h>
#include <stdlib.h>

enum {
    MOST_KB = 200000,
    CANCELLED_RUNS = 6
};

typedef struct watch {
    int reports, cancel_at;
    double fraction;
    char message[2048];
} watch;

static bool on_progress(void *user, double fraction)
{
    watch *seen = user;
    assert_true(seen->reports < seen->cancel_at);
    assert_true(fraction >= seen->fraction && fraction <= 1);
    seen->fraction = fraction;
    return ++seen->reports < seen->cancel_at;
}

static surfsim_status run_watched(file_job *job, const char *path, watch *seen)
{
    surfsim_context_params params;
    surfsim_context_params_init(&params, sizeof params);
    params.progress = on_progress;
    params.user = seen;
    surfsim_context *own;
    assert_ok(surfsim_context_create(&params, &own));
    const surfsim_status status = job(own, path);
    snprintf(seen->message, sizeof seen->message, "%s", surfsim_context_message(own));
    surfsim_context_destroy(own);
    return status;
}

/* A line of Linux's account of this process, in kB. */
static long memory_kb(const char *name)
{
    char line[256];
    long kb = -1;
    FILE *file = fopen("/proc/self/status", "r");
    assert_non_null(file);
    while (fgets(line, sizeof line, file))
        if (strncmp(line, name, strlen(name)) == 0)
            kb = strtol(line + strlen(name), NULL, 10);
    fclose(file);
    assert_true(kb > 0);
    return kb;
}

void assert_refused_early(file_job *job, const char *path, const char *words, int most_reports)
{
    const long earlier_peak_kb = memory_kb("VmHWM:"), held_kb = memory_kb("VmRSS:");
    watch seen = {.cancel_at = most_reports + 1};
    const surfsim_status status = run_watched(job, path, &seen);
    assert_contains(seen.message, words);
    assert_true(status == SURFSIM_ERR_ARGUMENT || status == SURFSIM_ERR_TOO_LARGE);
    const long peak_kb = memory_kb("VmHWM:");
    assert_true(peak_kb == earlier_peak_kb || peak_kb - held_kb < MOST_KB);
}

void assert_answers_cancel(file_job *job, const char *path, int least_reports)
{
    watch whole = {.cancel_at = INT_MAX};
    if (run_watched(job, path, &whole) != SURFSIM_OK)
        fail_msg("%s", whole.message);
    assert_in_range(whole.reports, least_reports, INT_MAX);
    assert_true(whole.fraction > 0.5);
    for (int run = 0; run < CANCELLED_RUNS; run++) {
        watch seen = {.cancel_at = 1 + run * (whole.reports - 1) / (CANCELLED_RUNS - 1)};
        assert_int_equal(run_watched(job, path, &seen), SURFSIM_CANCELLED);
    }
}

FILE *start_file(const char *path)
{
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    return file;
}

void put_repeated(FILE *file, int count, const char *format)
{
    for (int n = 0; n < count; n++)
        fprintf(file, format, n, n + 1);
}
