#include "core/error.h"

#include "core/context.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Writes decimal points whatever the host's locale. The switch is this thread's alone. */
static void format_text(const surfsim_context *ctx, char *text, size_t room, const char *format,
                        va_list arguments)
{
    const locale_t host_locale = uselocale(ctx->c_locale);
    vsnprintf(text, room, format, arguments);
    uselocale(host_locale);
}

void ss_set_message(surfsim_context *ctx, const char *format, ...)
{
    /* Formatted aside, since an argument may be the previous message. */
    char text[SS_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    format_text(ctx, text, sizeof text, format, arguments);
    va_end(arguments);
    memcpy(ctx->message, text, strlen(text) + 1);
}

void ss_warn(surfsim_context *ctx, const char *format, ...)
{
    char text[SS_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    format_text(ctx, text, sizeof text, format, arguments);
    va_end(arguments);
    if (ctx->warning)
        ctx->warning(ctx->user, text);
}

void ss_print(const surfsim_context *ctx, char *text, size_t room, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    format_text(ctx, text, room, format, arguments);
    va_end(arguments);
}

surfsim_status ss_progress(surfsim_context *ctx, double fraction)
{
    const double stage = 1 - ctx->before_stage - ctx->after_stage;
    if (ctx->progress && !ctx->progress(ctx->user, ctx->before_stage + stage * fraction))
        return ss_fail(ctx, SURFSIM_CANCELLED, "cancelled");
    return SURFSIM_OK;
}

void ss_progress_stage(surfsim_context *ctx, double from, double to)
{
    ctx->before_stage = from;
    ctx->after_stage = 1 - to;
}

surfsim_status ss_require_positive(surfsim_context *ctx, const char *name, double value)
{
    if (isfinite(value) && value > 0)
        return SURFSIM_OK;
    return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "%s is %g; it must be finite and above 0", name,
                   value);
}

surfsim_status ss_require_finite(surfsim_context *ctx, const char *name, double value)
{
    if (isfinite(value))
        return SURFSIM_OK;
    return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "%s is %g; it must be finite", name, value);
}

static void *checked(surfsim_context *ctx, void *memory, size_t count, size_t item_bytes)
{
    if (!memory)
        ss_set_message(ctx, "out of memory: %.3g MiB could not be allocated",
                       (double)count * (double)item_bytes / (1 << 20));
    return memory;
}

void *ss_alloc(surfsim_context *ctx, size_t count, size_t item_bytes)
{
    return checked(ctx, calloc(SS_MAX(count, 1), item_bytes), count, item_bytes);
}

void *ss_realloc(surfsim_context *ctx, void *memory, size_t count, size_t item_bytes)
{
    const bool fits = count <= SIZE_MAX / item_bytes;
    return checked(ctx, fits ? realloc(memory, SS_MAX(count, 1) * item_bytes) : NULL, count,
                   item_bytes);
}

void ss_struct_write(void *caller, size_t size, const void *full, size_t full_size)
{
    if (!caller || size < sizeof size)
        return;
    memcpy(caller, full, SS_MIN(size, full_size));
    memcpy(caller, &size, sizeof size);
}

surfsim_status ss_params_read(surfsim_context *ctx, void *full, size_t full_size,
                              const void *caller)
{
    if (!caller)
        return SURFSIM_OK;
    size_t size;
    memcpy(&size, caller, sizeof size);
    if (size < sizeof size || size > full_size)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "a parameter struct gives its size as %zu where this library's has %zu "
                       "bytes: call its _init function, and use a library as new as the header",
                       size, full_size);
    memcpy(full, caller, size);
    return SURFSIM_OK;
}

double ss_clock_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
