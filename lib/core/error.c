#include "core/error.h"

#include "core/context.h"
#include "core/memory.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

void *ss_alloc(surfsim_context *ctx, size_t count, size_t item_bytes)
{
    return ss_memory_checked(ctx, calloc(SS_MAX(count, 1), item_bytes), count, item_bytes);
}
