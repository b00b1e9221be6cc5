/* Errors, warnings and host memory for libsurfsim-io, over libsurfsim's public calls. */
#ifndef SSIO_REPORT_H
#define SSIO_REPORT_H

#include "core/basics.h"

#include <stdarg.h>

enum {
    SSIO_MESSAGE_BYTES = 2048
};

/* Sets the context's message and yields `status`. A macro, so that analysers see the value.
 * An argument may be the previous message. Numbers get a decimal point in any locale. */
#define ssio_fail(ctx, status, ...) (ssio_set_message(ctx, __VA_ARGS__), (status))
__attribute__((format(printf, 2, 3))) void ssio_set_message(surfsim_context *ctx,
                                                            const char *format, ...);
__attribute__((format(printf, 2, 3))) void ssio_warn(surfsim_context *ctx, const char *format, ...);

/* snprintf with a decimal point in any locale. Text that does not fit is cut. */
__attribute__((format(printf, 3, 4))) void ssio_format(char *text, size_t capacity,
                                                       const char *format, ...);
__attribute__((format(printf, 3, 0))) void ssio_vformat(char *text, size_t capacity,
                                                        const char *format, va_list arguments);

/* Zeroed memory for `count` items, released by free(). NULL, with the message set, on failure. */
void *ssio_alloc(surfsim_context *ctx, size_t count, size_t item_bytes);
#define SSIO_ALLOC(ctx, pointer, count)                                                            \
    (((pointer) = ssio_alloc(ctx, count, sizeof *(pointer))) ? SURFSIM_OK : SURFSIM_ERR_MEMORY)
/* A terminated copy of the first `length` bytes, released by free(). NULL as for ssio_alloc. */
char *ssio_copy_text(surfsim_context *ctx, const char *text, size_t length);

#endif
