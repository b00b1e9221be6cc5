/* Passes against the same work in hand-written kernels, on the same buffers.
 *
 *     bench_pass [EDGE]            the table, on EDGE x EDGE cells; 2048 by default
 *     bench_pass EDGE plain|checked    seconds for one run of `slope`, for checked.sh
 */
#include "../harness.h"
#include "bsp/bind.h"
#include "parallel/parallel.h"
#include "parallel/sort.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

extern const ss_program ss_program_by_hand;

enum {
    ROUNDS = 15,
    TEXT_BYTES = 1 << 14
};

static uint32_t edge = 2048, cells;
/* Inputs; two results; and scratch that the hand-written code keeps, as a pass keeps its own. */
static ss_buffer heights, heat, corners, results[2], scratch[2];
static uint32_t totals[2];

// begin slope
static void slope(void)
{
    require(SS_RUN(ctx, &ss_program_by_hand, "slope", cells - 2 * edge, SS_BUFFER(heights),
                   SS_UINT(edge), SS_BUFFER(results[0])));
}
// end

// begin hot_area
static void hot_area(void)
{
    require(ss_buffer_fill(ctx, &scratch[0], 0, sizeof totals, 0));
    require(SS_RUN(ctx, &ss_program_by_hand, "hot_area", cells, SS_BUFFER(heat), SS_BUFFER(heights),
                   SS_FLOAT(0.75f), SS_BUFFER(scratch[0])));
    require(ss_buffer_read(ctx, &scratch[0], 0, sizeof totals, totals));
}
// end

// begin triangles
static void triangles(void)
{
    require(SS_RUN(ctx, &ss_program_by_hand, "number_faces", cells, SS_BUFFER(corners),
                   SS_BUFFER(scratch[0]), SS_BUFFER(results[0])));
    require(ss_sort(ctx, &scratch[0], &results[0], cells));
    require(SS_RUN(ctx, &ss_program_by_hand, "find_firsts", cells, SS_BUFFER(scratch[0]),
                   SS_BUFFER(results[1])));
}
// end

// begin pit_depths
static void pit_depths(void)
{
    ss_buffer pits;
    require(SS_RUN(ctx, &ss_program_by_hand, "flag_pits", cells, SS_BUFFER(heights), SS_FLOAT(0.5f),
                   SS_BUFFER(scratch[0])));
    require(ss_compact(ctx, &scratch[0], cells, 1, &pits, &totals[0]));
    require(SS_RUN(ctx, &ss_program_by_hand, "make_keys", totals[0], SS_BUFFER(heights),
                   SS_BUFFER(pits), SS_BUFFER(scratch[1])));
    require(ss_sort(ctx, &scratch[1], &pits, totals[0]));
    require(SS_RUN(ctx, &ss_program_by_hand, "negate_keys", totals[0], SS_BUFFER(scratch[1]),
                   SS_BUFFER(results[0])));
    ss_buffer_release(ctx, &pits);
}
// end

typedef struct job {
    const char *name;
    void (*by_hand)(void);
    const ss_buffer *arrays[3]; /* in the order of the parameters */
    double scalar;              /* 0: the edge */
} job;

static const job jobs[] = {{"slope", slope, {&heights, &results[0]}, 0},
                           {"hot_area", hot_area, {&heat, &heights}, 0.75},
                           {"triangles", triangles, {&corners, &results[0], &results[1]}, 0},
                           {"pit_depths", pit_depths, {&heights, &results[0]}, 0.5}};

static const char *text_of(const char *name)
{
    static char text[TEXT_BYTES];
    snprintf(text, sizeof text, "%s/%s", BENCH_FOLDER, name);
    FILE *file = fopen(text, "rb");
    if (!file)
        require(ss_fail(ctx, SURFSIM_ERR_IO, "%s cannot be read", text));
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    return text;
}

/* Those that are not blank. */
static int lines_of(const char *file, const char *name)
{
    char begin[64];
    snprintf(begin, sizeof begin, "// begin %s\n", name);
    const char *at = strstr(text_of(file), begin) + strlen(begin);
    int lines = 0;
    for (const char *end = strstr(at, "// end"); at < end; at++)
        lines += at[0] == '\n' && at[-1] != '\n';
    return lines;
}

static void make_inputs(void)
{
    uint32_t *words, state = 1;
    require(SS_ALLOC(ctx, words, cells));
    ss_buffer *const inputs[] = {&heights, &heat, &corners};
    for (size_t input = 0; input < SS_COUNT(inputs); input++) {
        for (uint32_t i = 0; i < cells; i++) {
            state = state * 1664525 + 1013904223;
            memcpy(&words[i], &(float){(float)(state >> 8) * 0x1p-24f}, sizeof(float));
            /* A grid of quadrilaterals, each two triangles. */
            if (inputs[input] == &corners)
                words[i] = i / 6 + (const uint32_t[]){0, 1, edge, 1, edge + 1, edge}[i % 6];
        }
        require(ss_buffer_create_from(ctx, words, cells * sizeof *words, inputs[input]));
    }
    free(words);
    for (int b = 0; b < 2; b++) {
        require(ss_buffer_create_zeroed(ctx, cells * sizeof(float), &results[b]));
        require(ss_buffer_create_zeroed(ctx, cells * sizeof(float), &scratch[b]));
    }
}

static surfsim_pass *prepare(surfsim_module *module, const job *work)
{
    surfsim_pass *pass;
    require(surfsim_pass_create(module, work->name, &pass));
    const ss_buffer *const *array = work->arrays;
    for (size_t n = 0; n < surfsim_pass_symbol_count(pass); n++) {
        surfsim_pass_symbol_info info = {.size = sizeof info};
        require(surfsim_pass_symbol(pass, n, &info));
        const surfsim_view layout = {.shape = {edge, edge}, .type = info.type};
        if (info.role == SURFSIM_PASS_ARRAY)
            require(ss_pass_bind_buffer(pass, info.name, *array++, &layout, true));
        else if (info.is_input)
            require(surfsim_pass_set(pass, info.name, &(double){work->scalar ? work->scalar : edge},
                                     1));
    }
    return pass;
}

/* Of both results, which it then clears, and of the first total. */
static uint64_t take_digest(uint64_t digest)
{
    for (int b = 0; b < 2; b++) {
        void *mapped;
        require(ss_buffer_map(ctx, &results[b], SS_READ, &mapped));
        for (uint32_t i = 0; i < cells; i++)
            digest = digest * 1099511628211U + ((const uint32_t *)mapped)[i];
        ss_buffer_unmap(ctx, &results[b], mapped);
        require(ss_buffer_fill(ctx, &results[b], 0, results[b].bytes, 0));
    }
    return digest;
}

static void require_agreement(surfsim_pass *pass, const job *work)
{
    double count = totals[0] = 0;
    take_digest(0);
    work->by_hand();
    const uint64_t expected = take_digest(totals[0]);
    require(surfsim_pass_run(pass, NULL));
    if (work->scalar)
        require(surfsim_pass_get(pass, work->by_hand == hot_area ? "cells" : "count", &count, 1));
    if (take_digest((uint64_t)count) != expected)
        require(ss_fail(ctx, SURFSIM_ERR_DEVICE, "%s: the two results differ", work->name));
}

/* Keeps the least wall time and the least CPU time. */
static void time_once(surfsim_pass *pass, const job *work, double best_s[2])
{
    const double start_s[2] = {work_clock_s(), (double)clock() / CLOCKS_PER_SEC};
    if (pass) {
        require(surfsim_pass_run(pass, NULL));
    } else {
        work->by_hand();
        if (work->by_hand != hot_area)
            require(ss_buffer_read(ctx, &results[0], 0, sizeof(uint32_t), &totals[1]));
    }
    const double taken_s[2] = {work_clock_s() - start_s[0],
                               (double)clock() / CLOCKS_PER_SEC - start_s[1]};
    for (int kind = 0; kind < 2; kind++)
        best_s[kind] = SS_MIN(best_s[kind], taken_s[kind]);
}

static void compare(surfsim_module *module, const job *work)
{
    surfsim_pass *pass = prepare(module, work);
    require_agreement(pass, work);
    double pass_s[2] = {1e9, 1e9}, hand_s[2] = {1e9, 1e9};
    for (int round = 0; round < ROUNDS; round++) {
        time_once(pass, work, pass_s);
        time_once(NULL, work, hand_s);
    }
    const int kernel_lines = lines_of("by_hand.cl", work->name);
    printf("%-11s %8.2f %8.2f %6.2f %9.2f %6d %5d + %d\n", work->name, 1e3 * pass_s[0],
           1e3 * hand_s[0], pass_s[0] / hand_s[0], pass_s[1] / hand_s[1],
           lines_of("work.pass", work->name), kernel_lines, lines_of("main.c", work->name));
    surfsim_pass_destroy(pass);
}

int main(int argc, char **argv)
{
    require(surfsim_context_create(NULL, &ctx));
    const unsigned long wanted = argc > 1 ? strtoul(argv[1], NULL, 10) : edge;
    if (wanted < 16 || wanted > 16384)
        require(ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "the edge must be from 16 to 16384"));
    edge = (uint32_t)wanted;
    cells = edge * edge;
    make_inputs();
    const surfsim_module_params params = {sizeof params, "work.pass",
                                          .checked = argc > 2 && strcmp(argv[2], "checked") == 0};
    const char *text = text_of("work.pass");
    surfsim_module *module;
    require(surfsim_module_create(ctx, &params, text, strlen(text), &module));
    if (argc > 2) {
        surfsim_pass *pass = prepare(module, &jobs[0]);
        double best_s[2] = {1e9, 1e9};
        for (int round = 0; round < 3; round++)
            time_once(pass, &jobs[0], best_s);
        printf("%.6f %.6f\n", best_s[0], best_s[1]);
        surfsim_pass_destroy(pass);
    } else {
        printf("%-11s %8s %8s %6s %9s %6s %s\n", "", "pass ms", "hand ms", "ratio", "CPU ratio",
               "lines", "by hand: kernel + host");
        for (size_t j = 0; j < SS_COUNT(jobs); j++)
            compare(module, &jobs[j]);
    }
    surfsim_module_destroy(module);
    surfsim_context_destroy(ctx);
    return EXIT_SUCCESS;
}
