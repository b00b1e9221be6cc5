/* A thread's state, and the tests on what it does. Without checked mode a failure costs no branch,
 * so that a CPU's compiler can still vectorise the loop over threads. */
#ifndef SS_CL_BSP_THREAD_H
#define SS_CL_BSP_THREAD_H

#include "bsp/layout.h"
#include "core/lanes.h"

/* The generated source is one file, in which a function that is not used would be warned of. */
#define BSP_INLINE INLINE __attribute__((unused))

typedef struct bsp_thread {
    global bsp_header *header;
    uint failure;       /* this thread's first site that failed, or 0 */
    uint least_failure; /* of this work-item's threads, less 1 */
#if BSP_CHECKED
    global bsp_record *records;
    global bsp_fault *faults;
    global float *watches;
    int rank, size;
    uint sequence;
    long trips_left;
    /* A record that waits for the value of a write made through a pointer. */
    global uchar *pending, *pending_from;
    uint pending_bytes;
#endif
} bsp_thread;

typedef struct bsp_array {
    uint length;
#if BSP_CHECKED
    uint number, sites;
    global uchar *is_set; /* of a temporary */
    global uint *shadow;  /* for each element and site: greatest rank + 1, and ~least rank */
#endif
} bsp_array;

/* How an element is reached. */
#define BSP_READS 1u
#define BSP_WRITES 2u
#define BSP_ATOMICALLY 4u

#if BSP_CHECKED
#include "bsp/checked.h"
#else

#define BSP_CHECKED_PARAMETERS
#define BSP_CHECKED_ARGUMENTS

BSP_INLINE bool bsp_test(bsp_thread *bsp, bool holds, uint site, uint kind, long index, uint length)
{
    bsp->failure = (holds | (bsp->failure != 0)) ? bsp->failure : site;
    return holds;
}

BSP_INLINE bool bsp_reach(bsp_thread *bsp, const bsp_array *array, long index, uint site, uint slot,
                          uint how)
{
    return bsp_test(bsp, (ulong)index < array->length, site, BSP_OUT_OF_BOUNDS, index, 0);
}

#define bsp_note_value(bsp, array, site, kind, index, value, bytes) ((void)0)
#define bsp_note_change(bsp, array, site, how, index, element, bytes) ((void)0)

BSP_INLINE bool bsp_start(bsp_thread *bsp, int rank, int size)
{
    bsp->failure = 0;
    return true;
}

BSP_INLINE void bsp_end(bsp_thread *bsp)
{
    bsp->least_failure = min(bsp->least_failure, bsp->failure - 1);
}

#endif

#define BSP_PARAMETERS(uniforms)                                                                   \
    uint bsp_count, global uniforms *bsp_shared, int bsp_first, int bsp_size BSP_CHECKED_PARAMETERS
#define BSP_BEGIN()                                                                                \
    bsp_thread bsp_state = {&bsp_shared->header, 0, BSP_NONE BSP_CHECKED_ARGUMENTS};               \
    bsp_thread *const bsp = &bsp_state
#define BSP_FINISH()                                                                               \
    if (bsp->least_failure != BSP_NONE)                                                            \
    atomic_min(&bsp->header->status.failure, bsp->least_failure + !BSP_CHECKED)

/* A launch takes `bsp_count` threads from `bsp_first` on; a work-item's ranks rise. */
#if LANES == 1
#define BSP_FOR_THREADS                                                                            \
    for (int bsp_rank = bsp_first + (int)share_start(bsp_count, get_group_id(0)),                  \
             bsp_last = bsp_first + (int)share_start(bsp_count, get_group_id(0) + 1);              \
         bsp_rank < bsp_last; bsp_rank++)
#else
#define BSP_FOR_THREADS                                                                            \
    for (int bsp_rank = bsp_first + (int)get_global_id(0); bsp_rank < bsp_first + (int)bsp_count;  \
         bsp_rank += (int)get_global_size(0))
#endif

BSP_INLINE void bsp_clear(void *variable, size_t bytes)
{
    for (size_t byte = 0; byte < bytes; byte++)
        ((uchar *)variable)[byte] = 0;
}

/* Copies a small array of any shape to or from where it is stored. */
#define BSP_LOAD_ALL(type, variable, from)                                                         \
    for (size_t bsp_item = 0; bsp_item < sizeof(variable) / sizeof(type); bsp_item++)              \
    ((type *)(variable))[bsp_item] = ((global const type *)(from))[bsp_item]
#define BSP_STORE_ALL(type, variable, to)                                                          \
    for (size_t bsp_item = 0; bsp_item < sizeof(variable) / sizeof(type); bsp_item++)              \
    ((global type *)(to))[bsp_item] = ((type *)(variable))[bsp_item]

BSP_INLINE long bsp_within(bsp_thread *bsp, uint site, uint length, long index)
{
    return bsp_test(bsp, (ulong)index < length, site, BSP_OUT_OF_BOUNDS, index, length) ? index : 0;
}

BSP_INLINE uint bsp_copies(bsp_thread *bsp, uint site, long count)
{
    return bsp_test(bsp, (ulong)count <= BSP_MAX_COUNT, site, BSP_BAD_COUNT, count, 0) ? count : 0;
}

/* An outbox holds the receiver's rank + 1, or 0. */
BSP_INLINE uint bsp_address(long rank)
{
    return (ulong)rank < BSP_MAX_COUNT ? (uint)rank + 1 : 0;
}

#endif
