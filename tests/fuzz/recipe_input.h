/* What the targets of recipes and .cfg files share. */
#ifndef FUZZ_RECIPE_INPUT_H
#define FUZZ_RECIPE_INPUT_H

#include "fuzz.h"

/* The input as terminated text, up to its first zero byte. free() releases it. */
char *fuzz_text(const uint8_t *data, size_t size);
/* Ends `text` at the first `mark`, and gives what follows that, or NULL. */
char *fuzz_cut(char *text, const char *mark);

/* Writes `text` into the file `name`, and checks it as a recipe. Lines at its end that start with
 * "--set " are overrides, and those after a line "--vary" are the values to fit. Beside it lie a
 * few small files, which the seeds name. */
surfsim_status fuzz_check_recipe(surfsim_context *ctx, const char *name, char *text);

#endif
