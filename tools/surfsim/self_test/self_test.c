/* Runs each case on each device, and prints the report. */
#include "self_test.h"

#include "../commands.h"
#include "cases.h"
#include "core/clock.h"
#include "isolate.h"
#include "machine.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    case_fn *run;
} cases[] = {
    {"wet", test_wet_etch},
    {"bosch", test_bosch},
    {"lava-single", test_lava_single},
    {"lava-double", test_lava_double},
    {"tectonics", test_tectonics},
    {"tree", test_tree},
    {"pass", test_pass},
};

enum {
    CASE_COUNT = sizeof cases / sizeof cases[0],
    MAX_DEVICES = 32,
    MESSAGE_BYTES = 8192
};

typedef enum stage {
    OPENING,
    FIRST_RUN,
    SECOND_RUN,
    CLOSING,
    STAGE_COUNT
} stage;

static const char *const stage_names[STAGE_COUNT] = {"while opening the device", "in the first run",
                                                     "in the second run", "while closing"};

typedef enum verdict {
    PASSED,
    FAILED,
    SKIPPED,
    VERDICT_COUNT
} verdict;

/* These two records are filled in another process. */
typedef struct survey {
    const char *wanted;
    surfsim_device_info devices[MAX_DEVICES];
    size_t count;
    surfsim_status status;
    char message[MESSAGE_BYTES];
} survey;

typedef struct trial {
    const char *device;
    case_fn *run;
    stage reached, failed_at;
    surfsim_status status;
    findings found[2];
    double compile_s, run_s; /* the latter of the second run */
    char message[MESSAGE_BYTES];
} trial;

static surfsim_status create_context(const char *device, surfsim_context **ctx)
{
    surfsim_context_params params;
    surfsim_context_params_init(&params, sizeof params);
    params.device = device;
    return surfsim_context_create(&params, ctx);
}

static surfsim_status find_devices(surfsim_context *ctx, survey *found)
{
    size_t count = 1;
    if (!found->wanted)
        SS_TRY(surfsim_device_count(ctx, &count));
    for (; found->count < count && found->count < MAX_DEVICES; found->count++) {
        surfsim_device_info *device = &found->devices[found->count];
        device->size = sizeof *device;
        SS_TRY(found->wanted ? surfsim_context_device(ctx, device)
                             : surfsim_device_describe(ctx, found->count, device));
    }
    return SURFSIM_OK;
}

static void make_survey(void *record)
{
    survey *found = record;
    surfsim_context *ctx;
    found->status = create_context(found->wanted, &ctx);
    if (found->status == SURFSIM_OK)
        found->status = find_devices(ctx, found);
    snprintf(found->message, sizeof found->message, "%s", surfsim_context_message(ctx));
    surfsim_context_destroy(ctx);
}

static surfsim_status run_twice(surfsim_context *ctx, trial *t)
{
    surfsim_device_info device = {.size = sizeof device};
    SS_TRY(surfsim_context_device(ctx, &device));
    for (int run = 0; run < 2; run++) {
        t->reached = run == 0 ? FIRST_RUN : SECOND_RUN;
        const double start_s = ss_clock_s();
        SS_TRY(t->run(ctx, &t->found[run]));
        t->run_s = ss_clock_s() - start_s;
    }
    surfsim_counters counters = {.size = sizeof counters};
    surfsim_context_counters(ctx, &counters);
    t->compile_s = counters.compile_s;
    return SURFSIM_OK;
}

static void make_trial(void *record)
{
    trial *t = record;
    surfsim_context *ctx;
    t->status = create_context(t->device, &ctx);
    if (t->status == SURFSIM_OK)
        t->status = run_twice(ctx, t);
    snprintf(t->message, sizeof t->message, "%s", surfsim_context_message(ctx));
    t->failed_at = t->reached;
    t->reached = CLOSING;
    surfsim_context_destroy(ctx);
}

static bool holds(const check *c)
{
    return fabs(c->measured - c->expected) <= c->tolerance;
}

static verdict judge(const trial *t, const isolated_end *end)
{
    if (end->mishap[0] || t->reached != CLOSING)
        return FAILED;
    if (t->status == SURFSIM_ERR_NO_DEVICE && t->failed_at == FIRST_RUN)
        return SKIPPED;
    bool is_right = t->status == SURFSIM_OK && t->found[0].digest == t->found[1].digest;
    for (int run = 0; run < 2; run++)
        for (size_t i = 0; i < t->found[run].check_count && i < MAX_CHECKS; i++)
            is_right &= holds(&t->found[run].checks[i]);
    return is_right ? PASSED : FAILED;
}

static void print_lines(const char *mark, const char *text)
{
    while (*text) {
        const size_t length = strcspn(text, "\n");
        printf("    %s%.*s\n", mark, (int)length, text);
        text += length + (text[length] != 0);
    }
}

static void print_checks(const findings *found, bool only_wrong)
{
    for (size_t i = 0; i < found->check_count && i < MAX_CHECKS; i++) {
        const check *c = &found->checks[i];
        if (!only_wrong || !holds(c))
            printf("    %-32.47s %-14.9g expected %.9g +- %.2g%s\n", c->what, c->measured,
                   c->expected, c->tolerance, holds(c) ? "" : "  WRONG");
    }
}

static void print_trial(trial *t, const isolated_end *end, verdict result)
{
    const bool ran_twice = t->reached == CLOSING && t->status == SURFSIM_OK;
    printf("%s", (const char *[]){"ok", "FAILED", "skipped"}[result]);
    if (ran_twice)
        printf("  digest %016" PRIx64 "  compile %.2f s  run %.2f s", t->found[0].digest,
               t->compile_s, t->run_s);
    putchar('\n');
    print_checks(&t->found[0], false);
    if (ran_twice && t->found[0].digest != t->found[1].digest) {
        printf("    A second run gave other bits: digest %016" PRIx64 "\n", t->found[1].digest);
        print_checks(&t->found[1], true);
    }
    if (t->status != SURFSIM_OK) {
        t->message[MESSAGE_BYTES - 1] = 0;
        if (result == FAILED)
            printf("    Error %d %s:\n", t->status, stage_names[t->failed_at % STAGE_COUNT]);
        print_lines("", t->message);
    }
    if (end->mishap[0] || t->reached != CLOSING)
        printf("    It %s %s.\n", end->mishap[0] ? end->mishap : "exited",
               stage_names[t->reached % STAGE_COUNT]);
    if (result == FAILED)
        print_lines("| ", end->output);
}

static bool is_chosen(size_t index, const self_test_options *options)
{
    return !options->only_case || strcmp(options->only_case, cases[index].name) == 0;
}

static void test_device(const surfsim_device_info *device, const self_test_options *options,
                        int counts[VERDICT_COUNT])
{
    print_device(device);
    for (size_t i = 0; i < CASE_COUNT; i++) {
        if (!is_chosen(i, options))
            continue;
        /* The name comes first, in case the driver takes the whole machine down. */
        printf("  %-12s ", cases[i].name);
        trial t = {.device = device->id, .run = cases[i].run};
        const isolated_end end = run_isolated(make_trial, &t, sizeof t, options->limit_s);
        const verdict result = judge(&t, &end);
        print_trial(&t, &end, result);
        counts[result]++;
    }
}

static int refuse_case(const char *wanted)
{
    char names[CASE_COUNT * 16];
    for (size_t i = 0, at = 0; i < CASE_COUNT; i++)
        at += (size_t)snprintf(names + at, sizeof names - at, "%s%s", i ? ", " : "", cases[i].name);
    return refuse_usage("devices", "there is no case \"%s\"; the cases are %s", wanted, names);
}

int run_self_test(const self_test_options *options)
{
    bool has_case = false;
    for (size_t i = 0; i < CASE_COUNT; i++)
        has_case |= is_chosen(i, options);
    if (!has_case)
        return refuse_case(options->only_case);

    print_machine();
    survey found = {.wanted = options->device};
    const isolated_end end = run_isolated(make_survey, &found, sizeof found, options->limit_s);
    if (end.mishap[0] || (found.status == SURFSIM_OK && found.count == 0)) {
        printf("\nFAILED: the search for devices %s.\n", end.mishap[0] ? end.mishap : "exited");
        print_lines("| ", end.output);
        return EXIT_FAILURE;
    }
    if (found.status != SURFSIM_OK) {
        print_lines("| ", end.output);
        fflush(stdout);
        return finish(found.status, found.message);
    }
    int counts[VERDICT_COUNT] = {0};
    for (size_t i = 0; i < found.count; i++)
        test_device(&found.devices[i], options, counts);
    printf("\n%d passed, %d failed, %d skipped\n", counts[PASSED], counts[FAILED], counts[SKIPPED]);
    return counts[FAILED] == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
