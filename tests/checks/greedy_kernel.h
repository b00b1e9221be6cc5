/* For compile_finds_spills.sh, which defines one of the names below to plant that fault. */
#include "core/lanes.h"

/* Holds 16 * ROWS values at once. */
#if defined(SPILLING_KERNEL) || defined(SPILLING_FUNCTION)
#define ROWS 18
#else
#define ROWS 2
#endif

#ifdef SPILLING_FUNCTION
OUT_OF_LINE
#else
INLINE
#endif
void reverse(volatile global float16 *values)
{
    float16 held[ROWS];
#pragma unroll
    for (int row = 0; row < ROWS; row++)
        held[row] = values[row];
#pragma unroll
    for (int row = 0; row < ROWS; row++)
        values[row] = held[ROWS - 1 - row];
}

typedef struct table {
#ifdef LONG_ARGUMENTS
    uint words[256];
#else
    uint words[2];
#endif
} table;

KERNEL greedy(uint count, global float16 *values, global uint *words, table given)
{
#ifdef LARGE_LOCAL
    local uint pool[8193];
#else
    local uint pool[8192];
#endif
    /* A deliberate private array, which must pass. */
    uint stack[1024];
    for (uint at = 0; at < count; at++)
        stack[words[at]] = pool[words[at]] = at;
    SYNC();
    words[LANE] = stack[words[LANE]] + pool[words[LANE]] + given.words[1];
    reverse(values + ROWS * LANE);
}
