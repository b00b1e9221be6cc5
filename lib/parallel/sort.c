#include "parallel/sort.h"

#include "cl/parallel/sort_layout.h"
#include "parallel/parallel.h"

extern const ss_program ss_program_sort;

enum {
    /* A part must outweigh its counts, one for each digit. */
    CPU_PAIRS_PER_PART = 32768,
    GPU_PAIRS_PER_PART = 1024
};

typedef struct sorter {
    uint32_t length, parts;
    ss_buffer keys[2], values[2]; /* the caller's, and the copies */
    ss_buffer counts;
    double fraction; /* to report before each pass; negative: none */
} sorter;

static surfsim_status find_varying_bits(surfsim_context *ctx, const sorter *sort, uint32_t *varying)
{
    SS_TRY(ss_buffer_fill(ctx, &sort->counts, 0, sizeof *varying, 0));
    SS_TRY(SS_RUN(ctx, &ss_program_sort, "find_varying_bits", sort->length,
                  SS_BUFFER(sort->keys[0]), SS_BUFFER(sort->counts)));
    return ss_buffer_read(ctx, &sort->counts, 0, sizeof *varying, varying);
}

static surfsim_status sort_by_digit(surfsim_context *ctx, const sorter *sort, int from,
                                    uint32_t shift, uint32_t digits)
{
    SS_TRY(SS_RUN(ctx, &ss_program_sort, "count_digits", sort->parts, SS_BUFFER(sort->keys[from]),
                  SS_UINT(sort->length), SS_UINT(shift), SS_UINT(digits), SS_BUFFER(sort->counts)));
    uint32_t total;
    SS_TRY(ss_scan(ctx, &sort->counts, digits * sort->parts, &total));
    if (sort->fraction >= 0)
        SS_TRY(ss_progress(ctx, sort->fraction));
    return SS_RUN(ctx, &ss_program_sort, "scatter", sort->parts, SS_BUFFER(sort->keys[from]),
                  SS_BUFFER(sort->values[from]), SS_UINT(sort->length), SS_UINT(shift),
                  SS_UINT(digits), SS_BUFFER(sort->counts), SS_BUFFER(sort->keys[!from]),
                  SS_BUFFER(sort->values[!from]));
}

static surfsim_status sort_passes(surfsim_context *ctx, sorter *sort)
{
    const ss_device *device = ss_device_of(ctx);
    const uint32_t widest = device->lanes > 1 ? SS_SORT_GPU_BITS : SS_SORT_CPU_BITS;
    const uint32_t parts =
        sort->length / (device->lanes > 1 ? GPU_PAIRS_PER_PART : CPU_PAIRS_PER_PART);
    sort->parts = SS_MAX(1, SS_MIN(parts, device->max_groups));
    SS_TRY(ss_buffer_create(ctx, (sort->parts * sizeof(uint32_t)) << widest, &sort->counts));
    uint32_t varying;
    SS_TRY(find_varying_bits(ctx, sort, &varying));
    if (varying == 0)
        return SURFSIM_OK;

    const size_t bytes = sort->length * sizeof(uint32_t);
    SS_TRY(ss_buffer_create_dense(ctx, bytes, &sort->keys[1]));
    SS_TRY(ss_buffer_create_dense(ctx, bytes, &sort->values[1]));
    /* The fewest passes that cover the varying bits, with digits as narrow as that allows. */
    const uint32_t span = (uint32_t)(32 - __builtin_clz(varying) - __builtin_ctz(varying));
    const uint32_t passes = (span + widest - 1) / widest, bits = (span + passes - 1) / passes;
    int from = 0;
    for (; varying != 0; from = !from) {
        const uint32_t shift = (uint32_t)__builtin_ctz(varying);
        SS_TRY(sort_by_digit(ctx, sort, from, shift, 1U << bits));
        varying &= ~(((1U << bits) - 1) << shift);
    }
    if (from == 0)
        return SURFSIM_OK;
    SS_TRY(ss_buffer_copy(ctx, &sort->keys[1], 0, bytes, &sort->keys[0], 0));
    return ss_buffer_copy(ctx, &sort->values[1], 0, bytes, &sort->values[0], 0);
}

surfsim_status ss_sort_reporting(surfsim_context *ctx, const ss_buffer *keys,
                                 const ss_buffer *values, uint32_t count, double fraction)
{
    if (count < 2)
        return SURFSIM_OK;
    SS_TRY(ss_device_open(ctx));
    sorter sort = {.length = count, .keys = {*keys}, .values = {*values}, .fraction = fraction};
    const surfsim_status status = sort_passes(ctx, &sort);
    ss_buffer_release(ctx, &sort.keys[1]);
    ss_buffer_release(ctx, &sort.values[1]);
    ss_buffer_release(ctx, &sort.counts);
    return status;
}

surfsim_status ss_sort_order_reporting(surfsim_context *ctx, const ss_buffer *keys, uint32_t count,
                                       double fraction, ss_buffer *order)
{
    SS_TRY(ss_buffer_create(ctx, count * sizeof(uint32_t), order));
    surfsim_status status = SS_RUN(ctx, &ss_program_sort, "number", count, SS_BUFFER(*order));
    if (status == SURFSIM_OK)
        status = ss_sort_reporting(ctx, keys, order, count, fraction);
    if (status != SURFSIM_OK)
        ss_buffer_release(ctx, order);
    return status;
}

surfsim_status ss_sort(surfsim_context *ctx, const ss_buffer *keys, const ss_buffer *values,
                       uint32_t count)
{
    return ss_sort_reporting(ctx, keys, values, count, -1);
}

surfsim_status ss_sort_order(surfsim_context *ctx, const ss_buffer *keys, uint32_t count,
                             ss_buffer *order)
{
    return ss_sort_order_reporting(ctx, keys, count, -1, order);
}
