/* Scratch files, fixtures and damaged copies for the readers. */
#ifndef TEST_MASKS_FILES_H
#define TEST_MASKS_FILES_H

#include <stddef.h>
#include <stdint.h>

/* Group fixtures that also make and remove the file `scratch_path`. */
extern char scratch_path[];
int scratch_setup(void **state);
int scratch_teardown(void **state);
void write_scratch(const void *data, size_t size);

/* Valid until the next call. */
const char *fixture_path(const char *name);

/* Overwrites a few bytes, or drops or repeats a stretch. Returns the new size, at most `size`. */
size_t mutate(unsigned char *data, size_t size, uint64_t *seed);
/* The number of mutated files to try: MASK_MUTANTS in the environment, or a quick default. */
long mutant_count(void);

#endif
