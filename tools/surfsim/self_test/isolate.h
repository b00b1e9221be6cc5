/* Work in a process of its own, which a driver may crash or hang. The caller must not have touched
 * OpenCL, since drivers do not survive fork(). */
#ifndef SURFSIM_TOOL_SELF_TEST_ISOLATE_H
#define SURFSIM_TOOL_SELF_TEST_ISOLATE_H

#include <stddef.h>

typedef struct isolated_end {
    char mishap[96];   /* such as "crashed (Aborted)"; empty if the work ended as it should */
    char output[2048]; /* the end of what it printed, which only a driver does */
} isolated_end;

/* `work` gets a copy of `record`, and what it has written there comes back however it ends. */
isolated_end run_isolated(void (*work)(void *record), void *record, size_t bytes, double limit_s);

#endif
