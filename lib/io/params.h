/* Parameter structs that start with their size and grow at the end. */
#ifndef SSIO_PARAMS_H
#define SSIO_PARAMS_H

#include "io/report.h"

#include <string.h>

/* Copies as much of `defaults` as the caller's struct of `size` bytes holds, and sets its size. */
static inline void ssio_params_init(void *caller, size_t size, const void *defaults,
                                    size_t full_size)
{
    if (!caller || size < sizeof size)
        return;
    memcpy(caller, defaults, size < full_size ? size : full_size);
    memcpy(caller, &size, sizeof size);
}

/* Lays the caller's parameters (or NULL) over `full`, which holds the defaults. Without a context
 * a failure leaves no message. */
static inline surfsim_status ssio_params_read(surfsim_context *ctx, void *full, size_t full_size,
                                              const void *caller)
{
    if (!caller)
        return SURFSIM_OK;
    size_t size;
    memcpy(&size, caller, sizeof size);
    if (size < sizeof size || size > full_size)
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT,
                         "a parameter struct gives its size as %zu where this library's has %zu "
                         "bytes: call its _init function, and use a library as new as the header",
                         size, full_size);
    memcpy(full, caller, size);
    memcpy(full, &full_size, sizeof full_size);
    return SURFSIM_OK;
}

#endif
