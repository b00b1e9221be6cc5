#include "faults/sweep.h"

#include "faults/round.h"

#include <ctype.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    /* Findings are alike if this many of their innermost frames are. */
    TELLING_FRAMES = 6,
    MAX_PRINTED = 12
};

typedef struct sweeper {
    const scenario *subject;
    fault_points points;
    uint64_t digest;
    sweep_report report;
    bool prints;
    uint64_t printed[MAX_PRINTED];
    size_t printed_count;
} sweeper;

typedef struct point_list {
    const fault_point **items;
    size_t count;
} point_list;

/* For the report of a crash. */
static const sweeper *running;
static const round_plan *running_plan;

static void print_fault(const sweeper *job, const round_plan *plan, const fault_point *fault)
{
    if (!plan->target)
        return;
    fprintf(stderr, "    FAULTS=%td: %s fails%s\n", plan->target - job->points.items + 1,
            fault->function,
            plan->kind == ROUND_LASTS ? ", and so does all of its kind from then on" : "");
    trace_print(&fault->chain);
}

static void report_death(void)
{
    if (running_plan)
        print_fault(running, running_plan, running_plan->target);
}

static void report_crash(int number)
{
    trace here;
    trace_take(&here);
    fprintf(stderr, "signal %d in\n", number);
    trace_print(&here);
    report_death();
    _Exit(EXIT_FAILURE);
}

void on_sanitizer_death(void (*report)(void)) __asm__("__sanitizer_set_death_callback")
    __attribute__((weak));

static void watch_for_crashes(void)
{
    const struct sigaction action = {.sa_handler = report_crash};
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGBUS, &action, NULL);
    sigaction(SIGABRT, &action, NULL);
    if (on_sanitizer_death)
        on_sanitizer_death(report_death);
}

/* Findings with the same words and the same origin of their leak are printed once. */
static void print_finding(sweeper *job, const round_plan *plan, const round_result *result)
{
    ledger_keep_origins(true);
    const trace leak = strstr(result->finding, "leaked") ? run_round(plan).leak : result->leak;
    ledger_keep_origins(false);
    uint64_t key = hash_bytes(trace_hash(&leak), result->finding, strlen(result->finding));
    key = hash_bytes(key, result->call, strlen(result->call));
    if (result->is_harmless)
        key = hash_bytes(key, result->fired.chain.frames, TELLING_FRAMES * sizeof(void *));
    for (size_t p = 0; p < job->printed_count; p++)
        if (job->printed[p] == key)
            return;
    job->printed[job->printed_count++] = key;
    fprintf(stderr, "%s\n    in %s\n", result->finding, result->call);
    print_fault(job, plan, result->fired.function ? &result->fired : plan->target);
    if (leak.count > 0) {
        fprintf(stderr, "    what leaked was made in\n");
        trace_print(&leak);
    }
}

static round_result fail_point(sweeper *job, const fault_point *target, round_kind kind)
{
    sweep_report *report = &job->report;
    const round_plan plan = {job->subject, NULL, target, kind};
    running_plan = &plan;
    round_result result = run_round(&plan);
    if (!*result.finding && result.is_complete && result.digest != job->digest)
        strcpy(result.finding, "the result differs from that of an unbroken run");
    if (*result.finding && report->findings++ == 0)
        memcpy(report->first_finding, result.finding, sizeof result.finding);
    if (*result.finding && job->prints && job->printed_count < MAX_PRINTED)
        print_finding(job, &plan, &result);
    running_plan = NULL;
    return result;
}

static void fail_once(sweeper *job, const fault_point *target, round_kind kind)
{
    const round_result result = fail_point(job, target, kind);
    const bool has_fired = result.fired.function;
    job->report.failed += has_fired;
    job->report.missed += !has_fired;
    job->report.harmless += result.is_harmless;
    job->report.repeated += has_fired && result.is_complete;
}

static void fail_for_good(sweeper *job, point_list list)
{
    for (size_t p = 0; p < list.count; p++)
        job->report.lasting += fail_point(job, list.items[p], ROUND_LASTS).fired.function != NULL;
}

static void fail_releases(sweeper *job)
{
    size_t count = 0;
    for (size_t p = 0; p < job->points.count; p++)
        count += job->points.items[p].kind == FAULT_RELEASE;
    if (count > 0)
        fail_point(job, NULL, ROUND_FAILS_RELEASES);
    job->report.failed += count;
    job->report.harmless += count;
}

/* An argument that is refused takes the same way out as its launch. */
static bool is_worth_repeating(const fault_point *point)
{
    return point->kind != FAULT_RELEASE && strcmp(point->function, "clSetKernelArg") != 0;
}

static void fail_every_point(sweeper *job, size_t part, size_t parts)
{
    size_t worthy = 0;
    for (size_t p = 0; p < job->points.count; p++) {
        const fault_point *point = &job->points.items[p];
        const bool repeats = is_worth_repeating(point) && worthy++ % job->subject->stride == 0;
        const bool is_spared = point->kind == FAULT_OPENCL && job->subject->is_sampled && !repeats;
        if (point->kind != FAULT_RELEASE && !is_spared && p % parts == part - 1)
            fail_once(job, point, repeats ? ROUND_REPEATS : ROUND_STOPS);
    }
}

static void count_points(sweeper *job)
{
    for (size_t p = 0; p < job->points.count; p++) {
        const fault_kind kind = job->points.items[p].kind;
        job->report.allocations += kind < FAULT_OPENCL;
        job->report.opencl_calls += kind == FAULT_OPENCL || kind == FAULT_RELEASE;
        job->report.reports += kind == FAULT_CANCEL;
    }
}

static point_list first_of_each_path(const fault_points *points)
{
    point_list firsts = {real_calloc(points->count, sizeof(void *)), 0};
    for (const fault_point *point = points->items; point < points->items + points->count; point++) {
        size_t known = firsts.count;
        while (known > 0 && firsts.items[known - 1]->path != point->path)
            known--;
        if (!known && is_worth_repeating(point))
            firsts.items[firsts.count++] = point;
    }
    return firsts;
}

static point_list thinned(point_list list, size_t most)
{
    if (list.count <= most)
        return list;
    for (size_t p = 0; p < most; p++)
        list.items[p] = list.items[(2 * p + 1) * list.count / (2 * most)];
    return (point_list){list.items, most};
}

static void fail_numbered(sweeper *job, size_t number)
{
    if (number < 1 || number > job->points.count)
        return;
    const fault_point *point = &job->points.items[number - 1];
    if (point->kind == FAULT_RELEASE) {
        fail_releases(job);
    } else {
        fail_once(job, point, ROUND_REPEATS);
        fail_for_good(job, (point_list){&point, 1});
    }
}

static bool is_every(const char *depth, size_t *part, size_t *parts)
{
    *part = *parts = 1;
    if (strcmp(depth, "every") == 0)
        return true;
    // NOLINTNEXTLINE(cert-err34-c)
    return sscanf(depth, "every:%zu/%zu", part, parts) == 2 && *part >= 1 && *part <= *parts;
}

static void fail_to_depth(sweeper *job, const char *depth)
{
    size_t part, parts;
    point_list firsts = first_of_each_path(&job->points);
    job->report.paths = firsts.count;
    if (depth && isdigit((unsigned char)*depth)) {
        fail_numbered(job, strtoul(depth, NULL, 10));
    } else if (depth && is_every(depth, &part, &parts)) {
        fail_every_point(job, part, parts);
        if (part == 1) {
            fail_releases(job);
            fail_for_good(job, thinned(firsts, firsts.count / job->subject->stride));
        }
    } else {
        firsts = thinned(firsts, depth ? SIZE_MAX : job->subject->quota);
        for (size_t p = 0; p < firsts.count; p++)
            fail_once(job, firsts.items[p], ROUND_REPEATS);
        fail_for_good(job, thinned(firsts, depth ? SIZE_MAX : firsts.count / 4 + 1));
    }
    real_free(firsts.items);
}

/* The first run builds the programs; the second must agree with it. */
static bool run_unbroken(sweeper *job)
{
    inject_expects_known_programs = false;
    ledger_keep_origins(true);
    round_result result = run_round(&(round_plan){.subject = job->subject});
    ledger_keep_origins(false);
    inject_expects_known_programs = true;
    job->digest = result.digest;
    if (!*result.finding)
        result = run_round(&(round_plan){.subject = job->subject, .record = &job->points});
    if (!*result.finding && (result.digest != job->digest || job->points.count == 0))
        strcpy(result.finding, "two unbroken runs differ, or have nothing that could fail");
    job->report.findings = *result.finding != 0;
    memcpy(job->report.first_finding, result.finding, sizeof result.finding);
    if (job->prints && result.leak.count > 0)
        trace_print(&result.leak);
    return !*result.finding;
}

sweep_report sweep(const scenario *subject, const char *depth, bool prints)
{
    static sweeper job;
    job = (sweeper){.subject = subject, .prints = prints};
    running = &job;
    const bool is_sound = run_unbroken(&job);
    /* After the driver has loaded, for it sets handlers of its own. */
    watch_for_crashes();
    count_points(&job);
    if (is_sound)
        fail_to_depth(&job, depth);
    real_free(job.points.items);
    return job.report;
}

void sweep_scenario(void **state)
{
    const char *depth = getenv("FAULTS");
    if (depth && !isdigit((unsigned char)*depth) && strcmp(depth, "paths") != 0 &&
        !is_every(depth, &(size_t){0}, &(size_t){0}))
        fail_msg("FAULTS is \"%s\"; use every, paths or the number of a point", depth);
    const clock_t start = clock();
    const sweep_report report = sweep(*state, depth, true);
    print_message("%zu allocations, %zu OpenCL calls and %zu reports on %zu paths; failed %zu (%zu "
                  "harmless, %zu run to the end), %zu for good; missed %zu; %.2f s\n",
                  report.allocations, report.opencl_calls, report.reports, report.paths,
                  report.failed, report.harmless, report.repeated, report.lasting, report.missed,
                  (double)(clock() - start) / CLOCKS_PER_SEC);
    if (report.findings > 0)
        fail_msg("%zu rounds went wrong; the first: %s", report.findings, report.first_finding);
}
