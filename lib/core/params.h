/* Public structs that start with their size and grow at the end. */
#ifndef SS_CORE_PARAMS_H
#define SS_CORE_PARAMS_H

#include "core/basics.h"

#include <stdio.h>
#include <string.h>

/* Copies as much of `full` as the caller's struct of `size` bytes holds, and sets its size. */
static inline void ss_struct_write(void *caller, size_t size, const void *full, size_t full_size)
{
    if (!caller || size < sizeof size)
        return;
    memcpy(caller, full, SS_MIN(size, full_size));
    memcpy(caller, &size, sizeof size);
}

/* Lays the caller's parameters (or NULL) over `full`, which holds the defaults. Without a context
 * a failure leaves no message. */
static inline surfsim_status ss_params_read(surfsim_context *context, void *full, size_t full_size,
                                            const void *caller)
{
    if (!caller)
        return SURFSIM_OK;
    size_t size;
    memcpy(&size, caller, sizeof size);
    if (size < sizeof size || size > full_size) {
        char text[256];
        snprintf(text, sizeof text,
                 "a parameter struct gives its size as %zu where this library's has %zu "
                 "bytes: call its _init function, and use a library as new as the header",
                 size, full_size);
        surfsim_context_report(context, SURFSIM_ERR_ARGUMENT, text);
        return SURFSIM_ERR_ARGUMENT;
    }
    memcpy(full, caller, size);
    memcpy(full, &full_size, sizeof full_size);
    return SURFSIM_OK;
}

#endif
