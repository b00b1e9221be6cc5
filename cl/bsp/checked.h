/* Checked mode. These are out of line, so that a checked pass compiles as quickly as another. */
#ifndef SS_CL_BSP_CHECKED_H
#define SS_CL_BSP_CHECKED_H

#define BSP_CHECKED_PARAMETERS                                                                     \
    , global bsp_record *bsp_records, global bsp_fault *bsp_faults, global float *bsp_watches
#define BSP_CHECKED_ARGUMENTS , bsp_records, bsp_faults, bsp_watches

OUT_OF_LINE void bsp_report(bsp_thread *bsp, uint site, uint kind, long index, uint length)
{
    if (bsp->failure)
        return;
    bsp->failure = site;
    bsp->least_failure = (uint)(bsp->rank + 1);
    bsp->faults[get_global_id(0)] = (bsp_fault){index, bsp->least_failure, site, kind, length};
}

BSP_INLINE bool bsp_test(bsp_thread *bsp, bool holds, uint site, uint kind, long index, uint length)
{
    if (!holds)
        bsp_report(bsp, site, kind, index, length);
    return holds;
}

BSP_INLINE void bsp_settle(bsp_thread *bsp)
{
    for (uint byte = 0; byte < bsp->pending_bytes; byte++)
        bsp->pending[byte] = bsp->pending_from[byte];
    bsp->pending_bytes = 0;
}

/* A work-item stops at its first failure: its later threads have higher ranks. */
BSP_INLINE bool bsp_start(bsp_thread *bsp, int rank, int size)
{
    bsp->rank = rank;
    bsp->size = size;
    bsp->sequence = 0;
    bsp->trips_left = bsp->header->status.max_trips;
    return !bsp->failure;
}

BSP_INLINE void bsp_end(bsp_thread *bsp)
{
    bsp_settle(bsp);
}

/* Gives the record's values, or NULL if there is no room or the thread has failed. */
OUT_OF_LINE global uchar *bsp_append(bsp_thread *bsp, uint site, uint kind, long index)
{
    global bsp_status *status = &bsp->header->status;
    if (bsp->failure)
        return 0;
    const uint slot = atomic_inc(&status->records);
    /* The count stops far short of wrapping round. */
    if (slot > BSP_MAX_COUNT)
        atomic_dec(&status->records);
    if (slot >= status->max_records)
        return 0;
    global bsp_record *record = &bsp->records[slot];
    record->rank = bsp->rank;
    record->sequence = bsp->sequence++;
    record->site = site;
    record->kind = kind;
    record->index = index;
    return (global uchar *)record->values;
}

BSP_INLINE bool bsp_is_recorded(const bsp_thread *bsp, const bsp_array *array, long index)
{
    global const bsp_status *status = &bsp->header->status;
    return (status->recorded == BSP_NONE || (array && status->recorded == array->number + 1)) &&
           bsp->rank >= status->first_thread && bsp->rank <= status->last_thread &&
           index >= status->first_index && index <= status->last_index;
}

#define BSP_RECORDED_BYTES(bytes) min(bytes, (uint)sizeof(bsp_word) * BSP_RECORD_WORDS)

OUT_OF_LINE void bsp_note_value(bsp_thread *bsp, const bsp_array *array, uint site, uint kind,
                                long index, const void *value, uint bytes)
{
    global uchar *to = bsp_is_recorded(bsp, array, index) ? bsp_append(bsp, site, kind, index) : 0;
    for (uint byte = 0; to && byte < BSP_RECORDED_BYTES(bytes); byte++)
        to[byte] = ((const uchar *)value)[byte];
}

/* Before an element is changed through a pointer. The new value is fetched when the thread next
 * writes, or ends; that of an atomic call is given to bsp_note_atomic. */
OUT_OF_LINE void bsp_note_change(bsp_thread *bsp, const bsp_array *array, uint site, uint how,
                                 long index, global void *element, uint bytes)
{
    bsp->pending = 0;
    if (!bsp_is_recorded(bsp, array, index))
        return;
    bsp->pending_from = element;
    if (how == (BSP_READS | BSP_WRITES) &&
        (bsp->pending = bsp_append(bsp, site, BSP_READ, index))) {
        bsp->pending_bytes = BSP_RECORDED_BYTES(bytes);
        bsp_settle(bsp);
    }
    bsp->pending = bsp_append(bsp, site, how & BSP_ATOMICALLY ? BSP_ATOMIC : BSP_WROTE, index);
    bsp->pending_bytes = bsp->pending && !(how & BSP_ATOMICALLY) ? BSP_RECORDED_BYTES(bytes) : 0;
}

BSP_INLINE uint bsp_note_atomic(bsp_thread *bsp, uint before)
{
    if (bsp->pending && bsp->pending_bytes == 0)
        *(global uint *)bsp->pending = before;
    bsp->pending = 0;
    return before;
}

OUT_OF_LINE bool bsp_reach(bsp_thread *bsp, const bsp_array *array, long index, uint site,
                           uint slot, uint how)
{
    if (how & BSP_WRITES)
        bsp_settle(bsp);
    if (!bsp_test(bsp, (ulong)index < array->length, site, BSP_OUT_OF_BOUNDS, index, array->length))
        return false;
    if (array->shadow) {
        global uint *ranks = array->shadow + 2 * ((size_t)index * array->sites + slot);
        atomic_max(ranks, (uint)bsp->rank + 1);
        atomic_max(ranks + 1, ~(uint)bsp->rank);
    }
    if (array->is_set && how & BSP_READS)
        bsp_test(bsp, array->is_set[index], site, BSP_UNSET, index, array->length);
    else if (array->is_set)
        array->is_set[index] = 1;
    return true;
}

BSP_INLINE void bsp_require_set(bsp_thread *bsp, uint site, bool is_set)
{
    bsp_test(bsp, is_set, site, BSP_UNSET, 0, 0);
}

BSP_INLINE void bsp_assert(bsp_thread *bsp, uint site, bool holds)
{
    bsp_test(bsp, holds, site, BSP_ASSERTION, 0, 0);
}

/* Once a thread has failed, its loops end. */
BSP_INLINE bool bsp_trip(bsp_thread *bsp, uint site, bool goes_on)
{
    return goes_on && bsp_test(bsp, bsp->trips_left-- > 0, site, BSP_ENDLESS_LOOP, 0, 0) &&
           !bsp->failure;
}

typedef struct bsp_printed {
    ulong values[BSP_RECORD_WORDS];
} bsp_printed;

OUT_OF_LINE void bsp_print(bsp_thread *bsp, uint site, uint count, bsp_printed printed)
{
    global ulong *to = (global ulong *)bsp_append(bsp, site, BSP_PRINTED, 0);
    for (uint value = 0; to && value < count; value++)
        to[value] = printed.values[value];
}

#if BSP_DOUBLE
BSP_INLINE ulong bsp_real(double value)
{
    return as_ulong(value);
}
#else
BSP_INLINE ulong bsp_real(float value)
{
    return as_uint(value);
}
#endif

/* Outside spawn there is one thread. */
OUT_OF_LINE void bsp_watch(bsp_thread *bsp, uint watch, float value)
{
    atomic_or(&bsp->header->status.watched, 1u << watch);
    bsp->watches[bsp->rank < 0 ? watch : (size_t)watch * bsp->size + bsp->rank] = value;
}

#endif
