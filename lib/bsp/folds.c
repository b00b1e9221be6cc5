/* Reduction and scan of any type, in the fixed order that cl/bsp/layout.h gives. Neither waits. */
#include "bsp/runtime.h"

#include <stdio.h>

static uint32_t parts_of(uint32_t length, uint32_t each)
{
    return (length + each - 1) / each;
}

static surfsim_status get_kernel(const bsp_run *run, const bsp_fold *fold, const char *job,
                                 ss_kernel **out)
{
    char name[64];
    snprintf(name, sizeof name, "%s_%s", fold->name, job);
    return ss_kernel_get(run->ctx, &run->pass->module->program, "", name, out);
}

/* Folds each span of the terms into `stride` totals. */
static surfsim_status fold_spans(const bsp_run *run, const bsp_fold *fold, const ss_buffer *terms,
                                 uint32_t length, uint32_t span, uint32_t stride,
                                 const ss_buffer *totals, uint32_t first_total)
{
    ss_kernel *kernel;
    SS_TRY(get_kernel(run, fold, "fold", &kernel));
    return ss_launch(run->ctx, kernel, SS_MAX(parts_of(length, span), 1) * stride,
                     SS_ARGUMENTS(SS_BUFFER(*terms), SS_UINT(length), SS_UINT(span),
                                  SS_UINT(stride), SS_BUFFER(*totals), SS_UINT(first_total)));
}

surfsim_status ss_bsp_reduce(bsp_run *run, const bsp_operation *operation)
{
    const bsp_sync *sync = operation->sync;
    const bsp_variable *term = sync->operands.items[0];
    const ss_buffer *terms = ss_bsp_column(run, term);
    ss_buffer *other = &run->pass->spare, *next = &run->pass->order;
    uint32_t length = run->size;
    bool has_tiles = operation->step && ss_device_of(run->ctx)->lanes == 1;
    if (has_tiles)
        length = parts_of(length, BSP_TILE) * BSP_TILE_WIDTH;
    for (; length > (has_tiles ? BSP_TILE : 0); has_tiles = true) {
        const uint32_t totals = parts_of(length, BSP_TILE) * BSP_TILE_WIDTH;
        SS_TRY(ss_bsp_reserve(run, other, term, totals));
        SS_TRY(fold_spans(run, sync->fold, terms, length, BSP_TILE, BSP_TILE_WIDTH, other, 0));
        ss_buffer *written = other;
        other = next;
        terms = next = written;
        length = totals;
    }
    const size_t offset = offsetof(bsp_header, results) + sync->total->slot * sizeof(bsp_word[16]);
    return fold_spans(run, sync->fold, terms, length, BSP_TILE, 1, &run->pass->uniforms,
                      (uint32_t)(offset / term->type->bytes));
}

static surfsim_status scan_runs(const bsp_run *run, const bsp_fold *fold, const ss_buffer *terms,
                                uint32_t length, ss_buffer starts, ss_buffer totals)
{
    ss_kernel *kernel;
    SS_TRY(get_kernel(run, fold, "scan", &kernel));
    return ss_launch(
        run->ctx, kernel, parts_of(length, BSP_RUN),
        SS_ARGUMENTS(SS_BUFFER(*terms), SS_UINT(length), SS_BUFFER(starts), SS_BUFFER(totals)));
}

static surfsim_status scan(const bsp_run *run, const bsp_fold *fold, const ss_buffer *terms,
                           uint32_t length)
{
    const uint32_t runs = parts_of(length, BSP_RUN);
    const ss_buffer none = {0};
    ss_buffer starts = {0};
    surfsim_status status = SURFSIM_OK;
    if (runs > 1) {
        SS_TRY(ss_buffer_create(run->ctx, (size_t)runs * fold->type->bytes, &starts));
        status = ss_device_of(run->ctx)->lanes == 1
                     ? fold_spans(run, fold, terms, length, BSP_RUN, 1, &starts, 0)
                     : scan_runs(run, fold, terms, length, none, starts);
        if (status == SURFSIM_OK)
            status = scan(run, fold, &starts, runs);
    }
    if (status == SURFSIM_OK)
        status = scan_runs(run, fold, terms, length, starts, none);
    ss_buffer_release(run->ctx, &starts);
    return status;
}

surfsim_status ss_bsp_scan(bsp_run *run, const bsp_operation *operation)
{
    const bsp_sync *sync = operation->sync;
    return scan(run, sync->fold, ss_bsp_column(run, sync->operands.items[0]), run->size);
}
