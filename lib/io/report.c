#include "io/report.h"

#include "io/c_locale.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void ssio_vformat(char *text, size_t capacity, const char *format, va_list arguments)
{
    const locale_t host_locale = ssio_c_locale_enter();
    vsnprintf(text, capacity, format, arguments);
    ssio_c_locale_leave(host_locale);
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

static void *checked(surfsim_context *ctx, void *memory, size_t count, size_t item_bytes)
{
    if (!memory)
        ssio_set_message(ctx, "out of memory: %.3g MiB could not be allocated",
                         (double)count * (double)item_bytes / (1 << 20));
    return memory;
}

void *ssio_alloc(surfsim_context *ctx, size_t count, size_t item_bytes)
{
    return checked(ctx, calloc(count ? count : 1, item_bytes), count, item_bytes);
}

void *ssio_realloc(surfsim_context *ctx, void *memory, size_t count, size_t item_bytes)
{
    const bool fits = count <= SIZE_MAX / item_bytes;
    return checked(ctx, fits ? realloc(memory, (count ? count : 1) * item_bytes) : NULL, count,
                   item_bytes);
}

char *ssio_copy_text(surfsim_context *ctx, const char *text, size_t length)
{
    char *copy = ssio_alloc(ctx, length + 1, 1);
    if (copy)
        memcpy(copy, text, length);
    return copy;
}
