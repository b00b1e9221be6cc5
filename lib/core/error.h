/* Errors, warnings and host memory: what every module of libsurfsim needs. */
#ifndef SS_CORE_ERROR_H
#define SS_CORE_ERROR_H

#include "core/basics.h"
#include "core/progress.h"

/* Sets the context's message and yields `status`. A macro, so that analysers see the value. */
#define ss_fail(ctx, status, ...) (ss_set_message(ctx, __VA_ARGS__), (status))
__attribute__((format(printf, 2, 3))) void ss_set_message(surfsim_context *ctx, const char *format,
                                                          ...);
__attribute__((format(printf, 2, 3))) void ss_warn(surfsim_context *ctx, const char *format, ...);

/* Like snprintf, with decimal points whatever the host's locale. */
__attribute__((format(printf, 4, 5))) void ss_print(const surfsim_context *ctx, char *text,
                                                    size_t room, const char *format, ...);

/* Both refuse NaN and infinity, and name the value in the message. */
surfsim_status ss_require_positive(surfsim_context *ctx, const char *name, double value);
surfsim_status ss_require_finite(surfsim_context *ctx, const char *name, double value);

/* Zeroed memory for `count` items, released by free(). NULL, with the message set, on failure. */
void *ss_alloc(surfsim_context *ctx, size_t count, size_t item_bytes);
#define SS_ALLOC(ctx, pointer, count)                                                              \
    (((pointer) = ss_alloc(ctx, count, sizeof *(pointer))) ? SURFSIM_OK : SURFSIM_ERR_MEMORY)

/* For fresh memory that is about to be written whole: spares it most of its page faults. */
#define SS_HUGE_PAGE_BYTES ((size_t)2 << 20)
void ss_prefer_huge_pages(void *memory, size_t bytes);

#endif
