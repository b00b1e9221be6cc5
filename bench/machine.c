/* Prints, as JSON, the most that the CPU's cores do together in a second. limits/model.py turns
 * these rates into a floor for each benchmark. */
#include "core/compute.h"
#include "harness.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern const ss_program ss_program_machine;

enum {
    CHAINS = 12, /* as in machine.cl */
    ATTEMPTS = 7,
    WIDEST_VECTOR_BYTES = 64
};

typedef struct number {
    const char *type;
    size_t bytes;
    const void *one;
} number;

static uint32_t cores;

/* `size` goes to the kernels that take one. */
static double best_seconds(const char *name, const char *options, uint32_t rounds, uint32_t size,
                           const ss_buffer *data)
{
    ss_kernel *kernel;
    require(ss_kernel_get(ctx, &ss_program_machine, options, name, &kernel));
    double best_s = INFINITY;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        const double began_s = work_clock_s();
        const ss_argument arguments[] = {SS_UINT(rounds), SS_BUFFER(*data), SS_UINT(size)};
        require(ss_launch(ctx, kernel, cores, arguments, size ? 3 : 2));
        require(ss_device_wait(ctx));
        best_s = fmin(best_s, work_clock_s() - began_s);
    }
    return best_s;
}

/* With the width of vector that suits the cores best. */
static double operations_per_s(const char *kernel, const number *kind, uint32_t rounds)
{
    const size_t bytes = (size_t)cores * (CHAINS + 1) * WIDEST_VECTOR_BYTES;
    ss_buffer data;
    void *ones;
    require(ss_buffer_create(ctx, bytes, &data));
    double best = 0;
    for (size_t vector_bytes = 16; vector_bytes <= WIDEST_VECTOR_BYTES; vector_bytes *= 2) {
        require(ss_buffer_map(ctx, &data, SS_OVERWRITE, &ones));
        for (size_t at = 0; at < bytes; at += kind->bytes)
            memcpy((char *)ones + at, kind->one, kind->bytes);
        ss_buffer_unmap(ctx, &data, ones);
        const size_t width = vector_bytes / kind->bytes;
        char options[32];
        snprintf(options, sizeof options, "-DVECTOR=%s%zu", kind->type, width);
        const double operations = (double)cores * rounds * CHAINS * (double)width;
        best = fmax(best, operations / best_seconds(kernel, options, rounds, 0, &data));
    }
    ss_buffer_release(ctx, &data);
    return best;
}

/* Within the nearest cache. */
static double scattered_reads_per_s(void)
{
    const uint32_t words = 2048, rounds = 5000000;
    ss_buffer data;
    uint32_t *next;
    require(ss_buffer_create(ctx, (size_t)cores * words * sizeof *next, &data));
    require(ss_buffer_map(ctx, &data, SS_OVERWRITE, (void **)&next));
    for (uint32_t at = 0; at < cores * words; at++)
        next[at] = (at * 1229 + 351) % words;
    ss_buffer_unmap(ctx, &data, next);
    const double seconds = best_seconds("follow", "", rounds, words, &data);
    ss_buffer_release(ctx, &data);
    return (double)cores * rounds * CHAINS / seconds;
}

/* Each byte is read and written in place, and counts twice. */
static double streamed_bytes_per_s(size_t bytes)
{
    const uint32_t vectors = (uint32_t)(bytes / cores / 64),
                   rounds = (uint32_t)((1U << 30) / bytes);
    ss_buffer data;
    require(ss_buffer_create_dense(ctx, bytes, &data));
    require(ss_buffer_fill(ctx, &data, 0, bytes, 0));
    const double seconds = best_seconds("stream", "", rounds, vectors, &data);
    ss_buffer_release(ctx, &data);
    return 128.0 * cores * vectors * rounds / seconds;
}

int main(void)
{
    const number float32 = {"float", 4, &(float){1}}, float64 = {"double", 8, &(double){1}};
    const number int32 = {"uint", 4, &(uint32_t){1}};
    surfsim_context_params params;
    surfsim_context_params_init(&params, sizeof params);
    params.device = "cpu";
    require(surfsim_context_create(&params, &ctx));
    surfsim_device_info device = {.size = sizeof device};
    require(surfsim_context_device(ctx, &device));
    cores = (uint32_t)device.compute_units;

    printf("{\"cores\": %u,\n", cores);
    printf("\"float32_per_s\": %.4g,\n", operations_per_s("multiply_and_add", &float32, 5000000));
    printf("\"float64_per_s\": %.4g,\n", operations_per_s("multiply_and_add", &float64, 5000000));
    printf("\"int32_per_s\": %.4g,\n", operations_per_s("add_neighbours", &int32, 5000000));
    printf("\"divide32_per_s\": %.4g,\n", operations_per_s("divide", &float32, 500000));
    printf("\"divide64_per_s\": %.4g,\n", operations_per_s("divide", &float64, 500000));
    printf("\"scattered_per_s\": %.4g,\n\"streams\": [", scattered_reads_per_s());
    for (size_t bytes = 1U << 15, first = bytes; bytes <= 1U << 29; bytes *= 2)
        printf("%s\n{\"bytes\": %zu, \"bytes_per_s\": %.4g}", bytes == first ? "" : ",", bytes,
               streamed_bytes_per_s(bytes));
    puts("]}");
    surfsim_context_destroy(ctx);
    return EXIT_SUCCESS;
}
