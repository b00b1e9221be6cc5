/* Lists in host memory, which free() releases. A call that fails sets the context's message and
 * leaves the list as it was. */
#ifndef SS_CORE_MEMORY_H
#define SS_CORE_MEMORY_H

#include "core/basics.h"
#include "core/c_locale.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Yields `memory`, and if that is NULL says how much was wanted. */
static inline void *ss_memory_checked(surfsim_context *context, void *memory, size_t count,
                                      size_t item_bytes)
{
    if (memory)
        return memory;
    char text[64];
    const locale_t host_locale = ss_c_locale_enter();
    snprintf(text, sizeof text, "out of memory: %.3g MiB could not be allocated",
             (double)count * (double)item_bytes / (1 << 20));
    ss_c_locale_leave(host_locale);
    surfsim_context_report(context, SURFSIM_ERR_MEMORY, text);
    return NULL;
}

/* Like realloc; NULL only on failure. */
static inline void *ss_realloc(surfsim_context *context, void *memory, size_t count,
                               size_t item_bytes)
{
    const bool fits = count <= SIZE_MAX / item_bytes;
    return ss_memory_checked(context, fits ? realloc(memory, SS_MAX(count, 1) * item_bytes) : NULL,
                             count, item_bytes);
}

/* In these three, `list` is the address of the pointer to the items. New items are not zeroed. */

static inline surfsim_status ss_resize(surfsim_context *context, void *list, size_t count,
                                       size_t item_bytes)
{
    void *items;
    memcpy(&items, list, sizeof items);
    items = ss_realloc(context, items, count, item_bytes);
    if (!items)
        return SURFSIM_ERR_MEMORY;
    memcpy(list, &items, sizeof items);
    return SURFSIM_OK;
}

/* Makes room for `needed` items, at least doubling a list that is too short. */
static inline surfsim_status ss_reserve(surfsim_context *context, void *list, size_t *capacity,
                                        size_t needed, size_t item_bytes)
{
    if (needed <= *capacity && *capacity > 0)
        return SURFSIM_OK;
    const size_t wider = SS_MAX(2 * *capacity + 16, needed);
    SS_TRY(ss_resize(context, list, wider, item_bytes));
    *capacity = wider;
    return SURFSIM_OK;
}

/* Makes room for one more in a list that has only ever grown this way, so that its capacity is
 * `count` rounded up to a power of two. */
static inline surfsim_status ss_reserve_next(surfsim_context *context, void *list, size_t count,
                                             size_t item_bytes)
{
    const bool is_full = (count & (count - 1)) == 0;
    return is_full ? ss_resize(context, list, SS_MAX(2 * count, 1), item_bytes) : SURFSIM_OK;
}

#define SS_RESIZE(ctx, items, count) ss_resize(ctx, &(items), count, sizeof *(items))
#define SS_RESERVE(ctx, items, capacity, needed)                                                   \
    ss_reserve(ctx, &(items), &(capacity), needed, sizeof *(items))
#define SS_RESERVE_NEXT(ctx, items, count) ss_reserve_next(ctx, &(items), count, sizeof *(items))

#endif
