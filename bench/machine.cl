/* Kernels that each keep one part of a CPU core busy. There is one group for each core. */
#include "core/wide.h"

#ifndef VECTOR
#define VECTOR float8
#endif

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

/* These fit in sixteen registers of either kind, and hide the latency of four pipes. */
#define CHAINS 12
#define FOR_CHAINS(c) _Pragma("unroll") for (int c = 0; c < CHAINS; c++)

/* A core's CHAINS + 1 vectors start as ones, which the compiler cannot know. */
#define REPEAT(expression)                                                                         \
    FOR_GROUP_ITEMS (core, count) {                                                                \
        global VECTOR *own = data + (CHAINS + 1) * core;                                           \
        VECTOR chain[CHAINS + 1];                                                                  \
        chain[CHAINS] = own[CHAINS];                                                               \
        FOR_CHAINS (c)                                                                             \
            chain[c] = own[c];                                                                     \
        for (uint round = 0; round < rounds; round++)                                              \
            FOR_CHAINS (c)                                                                         \
                chain[c] = (expression);                                                           \
        FOR_CHAINS (c)                                                                             \
            own[c] = chain[c];                                                                     \
    }

/* Some cores have pipes that only add, beside those that multiply. */
WIDE_KERNEL multiply_and_add(uint count, uint rounds, global VECTOR *data)
{
    REPEAT(c % 2 ? chain[c] * chain[CHAINS] : chain[c] + chain[CHAINS]);
}

WIDE_KERNEL divide(uint count, uint rounds, global VECTOR *data)
{
    REPEAT(chain[CHAINS] / chain[c]);
}

/* For integers, whose sums of a constant a compiler would fold. */
WIDE_KERNEL add_neighbours(uint count, uint rounds, global VECTOR *data)
{
    REPEAT(chain[c] + chain[(c + CHAINS / 2) % CHAINS]);
}

/* Each of a core's `words` holds the index of the next to read. */
KERNEL follow(uint count, uint rounds, global uint *data, uint words)
{
    FOR_GROUP_ITEMS (core, count) {
        global uint *own = data + words * core;
        size_t at[CHAINS];
        FOR_CHAINS (c)
            at[c] = own[c];
        for (uint round = 0; round < rounds; round++)
            FOR_CHAINS (c)
                at[c] = own[at[c]];
        FOR_CHAINS (c)
            own[c] = (uint)at[c];
    }
}

WIDE_KERNEL stream(uint count, uint rounds, global uint16 *data, uint vectors)
{
    FOR_GROUP_ITEMS (core, count) {
        global uint16 *own = data + (size_t)vectors * core;
        for (uint round = 0; round < rounds; round++)
            for (uint at = 0; at < vectors; at++)
                own[at] += round;
    }
}
