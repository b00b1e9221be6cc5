#ifndef FUZZ_WORDS_H
#define FUZZ_WORDS_H

#include <stddef.h>
#include <stdint.h>

/* Replaces a word by another or by an extreme number, or copies or drops lines. `size` is above 0.
 * Gives the new size. */
size_t fuzz_mutate_words(uint8_t *text, size_t size, size_t most_bytes, uint64_t seed);

#endif
