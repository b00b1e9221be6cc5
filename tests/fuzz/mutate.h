#ifndef FUZZ_MUTATE_H
#define FUZZ_MUTATE_H

#include <stddef.h>
#include <stdint.h>

/* Replaces a word by another or by an extreme number, or copies or drops lines. `size` is above 0.
 * Gives the new size. */
size_t fuzz_mutate_words(uint8_t *text, size_t size, size_t most_bytes, uint64_t seed);

/* Changes one little-endian number, or one byte, in place. `size` is at least 1. */
size_t fuzz_mutate_number(uint8_t *data, size_t size, uint64_t seed);

#endif
