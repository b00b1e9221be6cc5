/* A folder for one test program's files. */
#ifndef TEST_SCRATCH_H
#define TEST_SCRATCH_H

#include "support/support.h"

/* Group fixtures that wrap test_setup and test_teardown, and work inside a new folder. */
int scratch_setup(void **state);
int scratch_teardown(void **state);

/* Both return `name`. */
const char *scratch_bytes(const char *name, const void *data, size_t size);
const char *scratch_text(const char *name, const char *text);

/* The number of names in the folder that hold `part`. */
int scratch_count(const char *part);

#endif
