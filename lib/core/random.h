/* Vigna's SplitMix64: number n of a sequence is ss_scramble(seed + n * SS_GOLDEN_STEP). */
#ifndef SS_CORE_RANDOM_H
#define SS_CORE_RANDOM_H

#include <stdint.h>

/* 2^64 over the golden ratio. Multiplying by it also spreads a key over the high bits. */
#define SS_GOLDEN_STEP UINT64_C(0x9E3779B97F4A7C15)

static inline uint64_t ss_scramble(uint64_t bits)
{
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

#endif
