/* Scratch files, fixtures and damaged copies for the readers. */
#ifndef TEST_MASKS_FILES_H
#define TEST_MASKS_FILES_H

#include "io/mask_file.h"
#include "masks/shapes.h"
#include "support/scratch.h"

/* A file in the scratch folder. */
extern const char scratch_path[];
void write_scratch(const void *data, size_t size);

/* Valid until the next call. */
const char *fixture_path(const char *name);

/* One layer of a fixture's .txt file. */
void read_flat(const char *name, long layer, shapes *out);
/* How far the edges of two masks differ once drawn. They lie between 0 and 60 µm. */
double mask_difference_um(const ssio_shapes *read, const shapes *expected);

/* Overwrites a few bytes, or drops or repeats a stretch. Returns the new size, at most `size`. */
size_t mutate(unsigned char *data, size_t size, uint64_t *seed);
/* The number of mutated files to try: MASK_MUTANTS in the environment, or a quick default. */
long mutant_count(void);

#endif
