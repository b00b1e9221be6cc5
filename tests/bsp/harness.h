/* Short ways to compile and run passes in tests. */
#ifndef TEST_BSP_HARNESS_H
#define TEST_BSP_HARNESS_H

#include "support/support.h"

/* A file of this folder; release it with free(). */
char *read_pass_file(const char *name);
surfsim_module *compile_text(const char *text, bool checked, bool unoptimised);
surfsim_module *compile_file(const char *name, bool checked);
surfsim_pass *open_pass(surfsim_module *module, const char *name);

void bind_row(surfsim_pass *pass, const char *name, surfsim_type type, const void *data, int count);
void set_scalar(surfsim_pass *pass, const char *name, double value);
double scalar_of(const surfsim_pass *pass, const char *name);
/* Copies an array of `count` numbers, 4 bytes each, and fails if it has another number. */
void read_array(surfsim_pass *pass, const char *name, void *numbers, int count);
void assert_array(surfsim_pass *pass, const char *name, const void *expected, int count);
int random_below(uint64_t *seed, int bound);

/* Appends a valid pass, which has the parameters (in int data[], out int result[], out int total).
 * Gives the new end of the text, which needs room for RANDOM_PASS_BYTES. */
#define RANDOM_PASS_BYTES 16384
char *write_random_pass(char *text, uint64_t seed);

#endif
