#include "faults/ledger.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    BUCKETS = 4093
};

static holding *buckets[BUCKETS];
static bool keeps_origins;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static holding **bucket_of(const void *handle)
{
    return &buckets[(uintptr_t)handle % BUCKETS];
}

void *ledger_hold(const char *kind, void *handle, size_t detail)
{
    if (!handle)
        return NULL;
    holding *entry = real_calloc(1, sizeof *entry);
    trace *origin = keeps_origins ? real_calloc(1, sizeof *origin) : NULL;
    if (origin)
        trace_take(origin);
    pthread_mutex_lock(&lock);
    *entry = (holding){*bucket_of(handle), handle, kind, detail, origin};
    *bucket_of(handle) = entry;
    pthread_mutex_unlock(&lock);
    return handle;
}

static void forget(holding **link)
{
    holding *entry = *link;
    *link = entry->next;
    real_free(entry->origin);
    real_free(entry);
}

bool ledger_return(const char *kind, const void *handle, size_t *detail)
{
    pthread_mutex_lock(&lock);
    holding **link = bucket_of(handle);
    while (*link && ((*link)->handle != handle || strcmp((*link)->kind, kind) != 0))
        link = &(*link)->next;
    const bool is_held = *link;
    if (is_held && detail)
        *detail = (*link)->detail;
    if (is_held)
        forget(link);
    pthread_mutex_unlock(&lock);
    return is_held;
}

void ledger_keep_origins(bool keeps)
{
    keeps_origins = keeps;
}

void ledger_close(void (*visit)(const holding *))
{
    for (holding **link = buckets; link < buckets + BUCKETS; link++) {
        while (*link) {
            visit(*link);
            forget(link);
        }
    }
}
