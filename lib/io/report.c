#include "io/report.h"

#include "core/c_locale.h"
#include "core/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void ssio_vformat(char *text, size_t capacity, const char *format, va_list arguments)
{
    const locale_t host_locale = ss_c_locale_enter();
    vsnprintf(text, capacity, format, arguments);
    ss_c_locale_leave(host_locale);
}

void ssio_format(char *text, size_t capacity, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    ssio_vformat(text, capacity, format, arguments);
    va_end(arguments);
}

void ssio_set_message(surfsim_context *ctx, const char *format, ...)
{
    char text[SSIO_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    ssio_vformat(text, sizeof text, format, arguments);
    va_end(arguments);
    surfsim_context_report(ctx, SURFSIM_ERR_ARGUMENT, text);
}

void ssio_warn(surfsim_context *ctx, const char *format, ...)
{
    char text[SSIO_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    ssio_vformat(text, sizeof text, format, arguments);
    va_end(arguments);
    surfsim_context_report(ctx, SURFSIM_OK, text);
}

void *ssio_alloc(surfsim_context *ctx, size_t count, size_t item_bytes)
{
    return ss_memory_checked(ctx, calloc(SS_MAX(count, 1), item_bytes), count, item_bytes);
}

char *ssio_copy_text(surfsim_context *ctx, const char *text, size_t length)
{
    char *copy = ssio_alloc(ctx, length + 1, 1);
    if (copy)
        memcpy(copy, text, length);
    return copy;
}
