/* What a fuzz target is, and what it is given. To add the target NAME:
 *   - write targets/NAME.c, which defines `const fuzz_target fuzz_NAME`;
 *   - add NAME to the list in meson.build;
 *   - put seeds, and every input that once showed a fault, into seeds/NAME/, or name fixtures;
 *   - if the format has keywords, list them in targets/NAME.dict, in libFuzzer's form. */
#ifndef FUZZ_H
#define FUZZ_H

#include <surfsim/context.h>

typedef struct fuzz_target {
    /* Reads one input, frees all that it made, and returns the reader's status. It opens no device.
     * A failure must leave a message in `ctx`, and at least one seed must give SURFSIM_OK. */
    surfsim_status (*run)(surfsim_context *ctx, const uint8_t *data, size_t size);
    /* More seeds: glob patterns from the project's root, with a blank between them. Optional. */
    const char *fixtures;
    /* The longest input to make; longer seeds are cut. Default 4096. */
    size_t most_bytes;
    /* The progress callback cancels at this call. Default 0: never. */
    int patience;
} fuzz_target;

/* Gives the path of a file in memory that is called `name`, such as "input.ply", and holds these
 * bytes until the next call with that name. All such files share one folder. */
const char *fuzz_file(const char *name, const void *data, size_t size);

/* Makes a finding of a condition that is false. */
#define FUZZ_REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #condition))
_Noreturn void fuzz_fail(const char *file, int line, const char *what);

#endif
