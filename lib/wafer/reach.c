#include "wafer/reach.h"

#include "core/memory.h"

#include <math.h>
#include <stdlib.h>

/* The greatest of sign * height, times sign; 0 if there is no silicon at all. */
static surfsim_status outermost(surfsim_context *ctx, const ss_buffer *heights, float sign,
                                float *level)
{
    void *mapped;
    SS_TRY(ss_buffer_map(ctx, heights, SS_READ, &mapped));
    const float *height = mapped;
    float best = -INFINITY;
    for (size_t cell = 0; cell < heights->bytes / sizeof(float); cell++)
        best = sign * height[cell] > best ? sign * height[cell] : best;
    ss_buffer_unmap(ctx, heights, mapped);
    *level = isfinite(best) ? sign * best : 0;
    return SURFSIM_OK;
}

static surfsim_status find_faces(surfsim_context *ctx, const ss_distance *silicon,
                                 ss_reach_limits *limits)
{
    ss_buffer top = {0}, bottom = {0};
    surfsim_status status = ss_add_heights(ctx, silicon, 1, &top, &bottom);
    if (status == SURFSIM_OK)
        status = outermost(ctx, &top, 1, &limits->top);
    if (status == SURFSIM_OK)
        status = outermost(ctx, &bottom, -1, &limits->bottom);
    ss_buffer_release(ctx, &top);
    ss_buffer_release(ctx, &bottom);
    return status;
}

/* An etched face is uneven by a few hundredths of a cell, which must not count as a cavity. */
static ss_run_span unsealed_voxels(const ss_reach_limits *limits)
{
    const float unevenness = 0.1F;
    return (ss_run_span){
        limits->from_bottom ? INT32_MIN : (int32_t)ceilf(limits->bottom - 0.5F + unevenness),
        limits->from_top ? INT32_MAX : (int32_t)floorf(limits->top + 0.5F - unevenness)};
}

static void mark_open_gas(ss_reach *reach, const ss_inlets *inlets, const uint32_t *labels,
                          uint32_t *states)
{
    const ss_columns *columns = &reach->columns;
    if (reach->limits.from_bottom)
        states[labels[0]] = GAS_OPEN;
    if (reach->limits.from_top)
        states[labels[ss_first_run(columns, SS_GAS, 1) - 1]] = GAS_OPEN;
    for (size_t i = 0; inlets && i < inlets->count; i++) {
        const ss_gas_voxel *inlet = &inlets->voxels[i];
        states[labels[ss_run_at(columns, SS_GAS, inlet->column, inlet->k)]] = GAS_OPEN;
    }

    const ss_run_span unsealed = unsealed_voxels(&reach->limits);
    for (uint32_t column = 0, run = 0; column < columns->count; column++) {
        for (const uint32_t end = ss_first_run(columns, SS_GAS, column + 1); run < end; run++) {
            const ss_run_span span = ss_run_of(columns, SS_GAS, column, run);
            states[run] = states[labels[run]];
            if (states[run] == GAS_CLOSED &&
                SS_MAX(span.low, unsealed.low) < SS_MIN(span.high, unsealed.high))
                reach->limits.has_cavities = true;
        }
    }
}

surfsim_status ss_reach_find(surfsim_context *ctx, const ss_distance *silicon,
                             const ss_distance *solid, surfsim_side side, const ss_inlets *inlets,
                             ss_reach *out)
{
    *out = (ss_reach){0};
    ss_reach_limits faces = {.from_top = (side & SURFSIM_SIDE_TOP) != 0,
                             .from_bottom = (side & SURFSIM_SIDE_BOTTOM) != 0};
    SS_TRY(find_faces(ctx, silicon, &faces));
    return ss_reach_within(ctx, solid, &faces, inlets, out);
}

surfsim_status ss_reach_within(surfsim_context *ctx, const ss_distance *solid,
                               const ss_reach_limits *faces, const ss_inlets *inlets, ss_reach *out)
{
    *out = (ss_reach){.limits = *faces};
    out->limits.has_cavities = false;
    SS_TRY(ss_columns_find(ctx, solid, &out->columns));

    const size_t run_count = ss_first_run(&out->columns, SS_GAS, out->columns.count);
    out->limits.run_count = (int)run_count;
    uint32_t *labels, *states = NULL;
    surfsim_status status =
        ss_columns_label(ctx, &out->columns, SS_GAS, unsealed_voxels(&out->limits), &labels);
    if (status == SURFSIM_OK)
        status = SS_ALLOC(ctx, states, 2 * run_count);
    if (status == SURFSIM_OK)
        mark_open_gas(out, inlets, labels, states);
    ss_columns_unmap(ctx, &out->columns);
    if (out->limits.has_cavities)
        status = ss_buffer_create_from(ctx, states, 2 * run_count * sizeof *states, &out->states);
    else
        ss_columns_release(ctx, &out->columns);
    free(labels);
    free(states);
    return status;
}

static surfsim_status append_broken_runs(surfsim_context *ctx, const ss_columns *columns,
                                         const uint32_t *broken, ss_inlets *inlets)
{
    size_t count = inlets->count;
    for (uint32_t run = 0; run < ss_first_run(columns, SS_GAS, columns->count); run++)
        count += broken[run];
    SS_TRY(SS_RESIZE(ctx, inlets->voxels, count));
    for (uint32_t column = 0, run = 0; column < columns->count; column++) {
        for (const uint32_t end = ss_first_run(columns, SS_GAS, column + 1); run < end; run++) {
            if (!broken[run])
                continue;
            const ss_run_span span = ss_run_of(columns, SS_GAS, column, run);
            inlets->voxels[inlets->count++] =
                (ss_gas_voxel){column, span.low == INT32_MIN ? span.high - 1 : span.low};
        }
    }
    return SURFSIM_OK;
}

surfsim_status ss_reach_add_inlets(surfsim_context *ctx, ss_reach *reach, ss_inlets *inlets)
{
    void *states = NULL;
    surfsim_status status = ss_columns_map(ctx, &reach->columns);
    if (status == SURFSIM_OK)
        status = ss_buffer_map(ctx, &reach->states, SS_READ, &states);
    if (status == SURFSIM_OK)
        status = append_broken_runs(ctx, &reach->columns,
                                    (const uint32_t *)states + reach->limits.run_count, inlets);
    ss_buffer_unmap(ctx, &reach->states, states);
    ss_columns_unmap(ctx, &reach->columns);
    return status;
}

void ss_reach_release(surfsim_context *ctx, ss_reach *reach)
{
    ss_columns_release(ctx, &reach->columns);
    ss_buffer_release(ctx, &reach->states);
}
