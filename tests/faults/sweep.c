#include "faults/sweep.h"

#include "faults/round.h"

#include <ctype.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    /* Where one path has many points, this many fail in one round, on successive tries. */
    FAULTS_PER_ROUND = 32,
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

static void print_fault(const sweeper *job, const round_plan *plan, size_t count)
{
    const fault_point *first = plan->targets[0];
    fprintf(stderr, "    FAULTS=%td: %s fails%s", first - job->points.items + 1, first->function,
            plan->lasts ? ", and so does all of its kind from then on" : "");
    if (count > 1)
        fprintf(stderr, ", then others up to %td",
                plan->targets[count - 1] - job->points.items + 1);
    fputc('\n', stderr);
    trace_print(&first->chain);
}

static void report_death(void)
{
    if (running_plan)
        print_fault(running, running_plan, running_plan->target_count);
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
    for (size_t p = 0; p < job->printed_count; p++)
        if (job->printed[p] == key)
            return;
    job->printed[job->printed_count++] = key;
    fprintf(stderr, "%s\n    in %s\n", result->finding, result->call);
    print_fault(job, plan, result->failed);
    if (leak.count > 0) {
        fprintf(stderr, "    what leaked was made in\n");
        trace_print(&leak);
    }
}

static void fail_points(sweeper *job, point_list list, size_t per_round, bool lasts)
{
    sweep_report *report = &job->report;
    for (size_t done = 0; done < list.count;) {
        const size_t left = list.count - done;
        const round_plan plan = {job->subject, NULL, list.items + done,
                                 left < per_round ? left : per_round, lasts};
        running_plan = &plan;
        round_result result = run_round(&plan);
        if (!*result.finding && result.is_complete && result.digest != job->digest)
            strcpy(result.finding, "the result differs from that of an unbroken run");
        if (*result.finding && report->findings++ == 0)
            memcpy(report->first_finding, result.finding, sizeof result.finding);
        if (*result.finding && job->prints && job->printed_count < MAX_PRINTED)
            print_finding(job, &plan, &result);
        running_plan = NULL;
        *(lasts ? &report->lasting : &report->failed) += result.failed;
        report->harmless += lasts ? 0 : result.harmless;
        report->missed += result.failed == 0;
        done += result.failed ? result.failed : 1;
    }
}

static point_list new_list(const sweeper *job)
{
    return (point_list){real_calloc(job->points.count + 1, sizeof(void *)), 0};
}

/* The first point on each path, and the rest. */
static void divide(sweeper *job, point_list *firsts, point_list *rest)
{
    const char *spared = getenv("FAULTS_SPARE");
    for (size_t p = 0; p < job->points.count; p++) {
        const fault_point *point = &job->points.items[p];
        if (spared && strstr(spared, point->function))
            continue;
        size_t known = firsts->count;
        while (known > 0 && firsts->items[known - 1]->path != point->path)
            known--;
        point_list *list = known ? rest : firsts;
        list->items[list->count++] = point;
        job->report.opencl_calls += point->kind == FAULT_OPENCL;
        job->report.reports += point->kind == FAULT_CANCEL;
        job->report.allocations += point->kind < FAULT_OPENCL;
    }
    job->report.paths = firsts->count;
}

static point_list thinned(point_list list, size_t most)
{
    if (list.count <= most)
        return list;
    for (size_t p = 0; p < most; p++)
        list.items[p] = list.items[(2 * p + 1) * list.count / (2 * most)];
    return (point_list){list.items, most};
}

static void fail_to_depth(sweeper *job, const char *depth)
{
    point_list firsts = new_list(job), rest = new_list(job);
    divide(job, &firsts, &rest);
    if (depth && isdigit((unsigned char)*depth)) {
        const size_t number = strtoul(depth, NULL, 10);
        firsts.count = number >= 1 && number <= job->points.count;
        firsts.items[0] = job->points.items + (firsts.count ? number - 1 : 0);
    } else if (!depth) {
        firsts = thinned(firsts, job->subject->quota);
    }
    const char *asked = getenv("FAULTS_PER_ROUND");
    const size_t together = asked && strtoul(asked, NULL, 10) > 1 ? strtoul(asked, NULL, 10) : 1;
    fail_points(job, firsts, together, false);
    fail_points(job, thinned(firsts, firsts.count / (depth ? together : 4) + 1), 1, true);
    if (depth && strcmp(depth, "every") == 0)
        fail_points(job, rest, FAULTS_PER_ROUND, false);
    real_free(firsts.items);
    real_free(rest.items);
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
    if (is_sound)
        fail_to_depth(&job, depth);
    real_free(job.points.items);
    return job.report;
}

void sweep_scenario(void **state)
{
    const char *depth = getenv("FAULTS");
    if (depth && !isdigit((unsigned char)*depth) && strcmp(depth, "paths") != 0 &&
        strcmp(depth, "every") != 0)
        fail_msg("FAULTS is \"%s\"; use every, paths or the number of a point", depth);
    const clock_t start = clock();
    const sweep_report report = sweep(*state, depth, true);
    print_message("%zu allocations, %zu OpenCL calls and %zu reports on %zu paths; failed %zu (%zu "
                  "harmless), "
                  "%zu for good; missed %zu; %.2f s\n",
                  report.allocations, report.opencl_calls, report.reports, report.paths,
                  report.failed, report.harmless, report.lasting, report.missed,
                  (double)(clock() - start) / CLOCKS_PER_SEC);
    if (report.findings > 0)
        fail_msg("%zu rounds went wrong; the first: %s", report.findings, report.first_finding);
}
