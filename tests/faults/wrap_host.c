/* The C library's allocators. */
#include "faults/inject.h"

#include <errno.h>
#include <iconv.h>
#include <locale.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum {
    MAX_SPOILED_BYTES = 4096
};

static const char BLOCK[] = "host block", STREAM[] = "stream";

static bool runs_out(fault_kind kind, const char *function)
{
    if (!inject_fails(kind, function))
        return false;
    errno = ENOMEM;
    return true;
}

WRAPPER(void *, malloc, size_t bytes)
{
    return runs_out(FAULT_MEMORY, "malloc") ? NULL : ledger_hold(BLOCK, real_malloc(bytes), bytes);
}

WRAPPER(void *, calloc, size_t count, size_t bytes)
{
    if (runs_out(FAULT_MEMORY, "calloc"))
        return NULL;
    return ledger_hold(BLOCK, real_calloc(count, bytes), count * bytes);
}

WRAPPER(void *, aligned_alloc, size_t alignment, size_t bytes)
{
    if (runs_out(FAULT_MEMORY, "aligned_alloc"))
        return NULL;
    return ledger_hold(BLOCK, real_aligned_alloc(alignment, bytes), bytes);
}

WRAPPER(void *, realloc, void *block, size_t bytes)
{
    size_t old_bytes = 0;
    const bool is_held = ledger_return(BLOCK, block, &old_bytes);
    if (runs_out(FAULT_MEMORY, bytes <= old_bytes ? SHRINKING : "realloc")) {
        ledger_hold(BLOCK, is_held ? block : NULL, old_bytes);
        return NULL;
    }
    void *moved = real_realloc(block, bytes);
    ledger_hold(BLOCK, moved ? moved : block, moved ? bytes : old_bytes);
    return moved;
}

/* Spoiling the block makes a later use of it show without a sanitizer. */
WRAPPER(void, free, void *block)
{
    size_t bytes;
    if (block && ledger_return(BLOCK, block, &bytes))
        memset(block, 0xDD, bytes < MAX_SPOILED_BYTES ? bytes : MAX_SPOILED_BYTES);
    real_free(block);
}

WRAPPER(char *, strdup, const char *text)
{
    return runs_out(FAULT_MEMORY, "strdup") ? NULL : ledger_hold(BLOCK, real_strdup(text), 0);
}

WRAPPER(char *, strndup, const char *text, size_t most)
{
    if (runs_out(FAULT_MEMORY, "strndup"))
        return NULL;
    return ledger_hold(BLOCK, real_strndup(text, most), 0);
}

WRAPPER(char *, realpath, const char *path, char *room)
{
    if (runs_out(FAULT_RESOURCE, "realpath"))
        return NULL;
    return room ? real_realpath(path, room) : ledger_hold(BLOCK, real_realpath(path, NULL), 0);
}

typedef int compare_fn(const void *, const void *);

WRAPPER(void *, tsearch, const void *key, void **root, compare_fn *compare)
{
    return runs_out(FAULT_MEMORY, "tsearch") ? NULL : real_tsearch(key, root, compare);
}

/* The whole C locale is a constant in glibc and musl, so making it allocates nothing. */
WRAPPER(locale_t, newlocale, int mask, const char *name, locale_t base)
{
    const bool is_built_in = mask == LC_ALL_MASK && strcmp(name, "C") == 0;
    if (!is_built_in && runs_out(FAULT_MEMORY, "newlocale"))
        return NULL;
    return ledger_hold("locale", real_newlocale(mask, name, base), 0);
}

WRAPPER(void, freelocale, locale_t locale)
{
    ledger_return("locale", locale, NULL);
    real_freelocale(locale);
}

// NOLINTBEGIN(performance-no-int-to-ptr)
WRAPPER(iconv_t, iconv_open, const char *to, const char *from)
{
    iconv_t none = (iconv_t)-1;
    iconv_t made = runs_out(FAULT_MEMORY, "iconv_open") ? none : real_iconv_open(to, from);
    return made == none ? none : ledger_hold("converter", made, 0);
}

WRAPPER(int, iconv_close, iconv_t converter)
{
    ledger_return("converter", converter, NULL);
    return real_iconv_close(converter);
}

WRAPPER(FILE *, fopen64, const char *path, const char *mode)
{
    if (runs_out(FAULT_RESOURCE, "fopen"))
        return NULL;
    return ledger_hold(STREAM, real_fopen64(path, mode), 0);
}

WRAPPER(FILE *, fdopen, int descriptor, const char *mode)
{
    if (runs_out(FAULT_RESOURCE, "fdopen"))
        return NULL;
    return ledger_hold(STREAM, real_fdopen(descriptor, mode), 0);
}

WRAPPER(FILE *, fmemopen, void *data, size_t bytes, const char *mode)
{
    if (runs_out(FAULT_MEMORY, "fmemopen"))
        return NULL;
    return ledger_hold(STREAM, real_fmemopen(data, bytes, mode), 0);
}

WRAPPER(FILE *, open_memstream, char **text, size_t *bytes)
{
    if (runs_out(FAULT_MEMORY, "open_memstream"))
        return NULL;
    return ledger_hold(STREAM, real_open_memstream(text, bytes), (uintptr_t)text);
}

/* A stream in memory hands its text over as it is closed. */
WRAPPER(int, fclose, FILE *stream)
{
    size_t text = 0;
    ledger_return(STREAM, stream, &text);
    const int result = real_fclose(stream);
    if (text)
        ledger_hold(BLOCK, *(char **)text, 0);
    return result;
}

typedef void *thread_fn(void *);

WRAPPER(int, pthread_create, pthread_t *out, const pthread_attr_t *how, thread_fn *run, void *user)
{
    if (inject_fails(FAULT_MEMORY, "pthread_create"))
        return EAGAIN;
    const int error = real_pthread_create(out, how, run, user);
    ledger_hold("thread", error ? NULL : (void *)*out, 0);
    return error;
}

WRAPPER(int, pthread_join, pthread_t thread, void **result)
{
    ledger_return("thread", (void *)thread, NULL);
    return real_pthread_join(thread, result);
}
// NOLINTEND(performance-no-int-to-ptr)
