/* What our own code holds: host blocks, streams, OpenCL objects and mappings. The driver's and the
 * format libraries' own allocations never pass the wrappers, so they cannot be taken for ours. */
#ifndef TEST_FAULTS_LEDGER_H
#define TEST_FAULTS_LEDGER_H

#include "faults/trace.h"

typedef struct holding {
    struct holding *next;
    const void *handle;
    const char *kind; /* a buffer and its mapping may share an address */
    size_t detail;    /* the wrapper's own, such as a block's size */
    trace *origin;    /* NULL unless origins are kept */
} holding;

/* Ignores NULL, and returns `handle`. One that is held twice must be returned twice. */
void *ledger_hold(const char *kind, void *handle, size_t detail);
/* False if it was not held. `detail` may be NULL. */
bool ledger_return(const char *kind, const void *handle, size_t *detail);
/* Origins cost a walk of the stack at each allocation. */
void ledger_keep_origins(bool keeps);
/* Shows `visit` all that is still held, and forgets it. */
void ledger_close(void (*visit)(const holding *));

/* The harness's own memory, which is neither counted nor failed. */
void *real_calloc(size_t count, size_t bytes) __asm__("__real_calloc");
void *real_realloc(void *block, size_t bytes) __asm__("__real_realloc");
void real_free(void *block) __asm__("__real_free");

#endif
