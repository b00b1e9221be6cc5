#include "wafer/columns.h"

#include "parallel/parallel.h"
#include "wafer/slices.h"

enum {
    JOINED_AT_ONCE = 1 << 19
};

/* The kernels take a brick's width of columns at a time. */
static uint32_t row_count(const ss_distance *field)
{
    return (uint32_t)field->extent.bricks_x * (uint32_t)field->extent.ny;
}

/* For ss_slice_items(). At worst a row's every voxel is read. */
static uint32_t rows_at_once(const ss_distance *field)
{
    return (1U << 18) / (uint32_t)field->extent.bricks_z;
}

surfsim_status ss_columns_find(surfsim_context *ctx, const ss_distance *field, ss_columns *out)
{
    const uint32_t count = (uint32_t)field->extent.nx * (uint32_t)field->extent.ny;
    *out = (ss_columns){.extent = field->extent, .count = count};
    SS_TRY(ss_buffer_create(ctx, ((size_t)count + 1) * sizeof(uint32_t), &out->start_buffer));
    SS_TRY(ss_buffer_fill(ctx, &out->start_buffer, count * sizeof(uint32_t), sizeof(uint32_t), 0));
    SS_TRY(SS_RUN_IN_SLICES(ctx, &ss_program_fields, "find_edges", row_count(field),
                            rows_at_once(field), SS_DISTANCE(*field), SS_BUFFER(out->start_buffer),
                            SS_BUFFER(out->edge_buffer)));
    SS_TRY(ss_scan(ctx, &out->start_buffer, count + 1, &out->edge_count));
    SS_TRY(ss_buffer_create(ctx, out->edge_count * sizeof(int32_t), &out->edge_buffer));
    SS_TRY(SS_RUN_IN_SLICES(ctx, &ss_program_fields, "find_edges", row_count(field),
                            rows_at_once(field), SS_DISTANCE(*field), SS_BUFFER(out->start_buffer),
                            SS_BUFFER(out->edge_buffer)));
    return ss_columns_map(ctx, out);
}

surfsim_status ss_columns_map(surfsim_context *ctx, ss_columns *columns)
{
    void *mapped;
    SS_TRY(ss_buffer_map(ctx, &columns->start_buffer, SS_READ, &mapped));
    columns->start = mapped;
    SS_TRY(ss_buffer_map(ctx, &columns->edge_buffer, SS_READ, &mapped));
    columns->edges = mapped;
    return SURFSIM_OK;
}

void ss_columns_unmap(surfsim_context *ctx, ss_columns *columns)
{
    ss_buffer_unmap(ctx, &columns->start_buffer, columns->start);
    ss_buffer_unmap(ctx, &columns->edge_buffer, columns->edges);
    columns->start = NULL;
    columns->edges = NULL;
}

void ss_columns_release(surfsim_context *ctx, ss_columns *columns)
{
    ss_columns_unmap(ctx, columns);
    ss_buffer_release(ctx, &columns->start_buffer);
    ss_buffer_release(ctx, &columns->edge_buffer);
}

uint32_t ss_first_run(const ss_columns *columns, ss_phase phase, uint32_t column)
{
    return columns->start[column] / 2 + (phase == SS_GAS ? column : 0);
}

ss_run_span ss_run_of(const ss_columns *columns, ss_phase phase, uint32_t column, uint32_t run)
{
    if (phase == SS_SOLID)
        return (ss_run_span){columns->edges[2 * (size_t)run], columns->edges[2 * (size_t)run + 1]};
    const uint32_t above = 2 * (run - column);
    return (ss_run_span){above > columns->start[column] ? columns->edges[above - 1] : INT32_MIN,
                         above < columns->start[column + 1] ? columns->edges[above] : INT32_MAX};
}

uint32_t ss_run_at(const ss_columns *columns, ss_phase phase, uint32_t column, int32_t k)
{
    const uint32_t end = ss_first_run(columns, phase, column + 1);
    uint32_t run = ss_first_run(columns, phase, column);
    while (run + 1 < end && ss_run_of(columns, phase, column, run).high <= k)
        run++;
    return run;
}

static uint32_t root_of(uint32_t *parents, uint32_t run)
{
    while (parents[run] != run) {
        parents[run] = parents[parents[run]];
        run = parents[run];
    }
    return run;
}

static void join_columns(const ss_columns *columns, ss_phase phase, ss_run_span limits,
                         uint32_t one, uint32_t other, uint32_t *parents)
{
    uint32_t a = ss_first_run(columns, phase, one), b = ss_first_run(columns, phase, other);
    const uint32_t a_end = ss_first_run(columns, phase, one + 1);
    const uint32_t b_end = ss_first_run(columns, phase, other + 1);
    while (a < a_end && b < b_end) {
        const ss_run_span in_a = ss_run_of(columns, phase, one, a);
        const ss_run_span in_b = ss_run_of(columns, phase, other, b);
        const int32_t low = SS_MAX(in_a.low, in_b.low), high = SS_MIN(in_a.high, in_b.high);
        if (SS_MAX(low, limits.low) < SS_MIN(high, limits.high)) {
            const uint32_t root_a = root_of(parents, a), root_b = root_of(parents, b);
            parents[SS_MAX(root_a, root_b)] = SS_MIN(root_a, root_b);
        }
        a += in_a.high == high;
        b += in_b.high == high;
    }
}

surfsim_status ss_columns_label(surfsim_context *ctx, const ss_columns *columns, ss_phase phase,
                                ss_run_span limits, uint32_t **labels)
{
    const uint32_t run_count = ss_first_run(columns, phase, columns->count);
    SS_TRY(SS_ALLOC(ctx, *labels, run_count));
    uint32_t *parents = *labels;
    for (uint32_t run = 0; run < run_count; run++)
        parents[run] = run;

    const uint32_t nx = (uint32_t)columns->extent.nx, ny = (uint32_t)columns->extent.ny;
    const bool wraps = columns->extent.periodic;
    for (uint32_t j = 0; j < ny; j++) {
        SS_ALLOW_CANCEL_EVERY(ctx, j, JOINED_AT_ONCE / nx);
        for (uint32_t i = 0; i < nx; i++) {
            if (i > 0 || wraps)
                join_columns(columns, phase, limits, j * nx + i, j * nx + (i ? i : nx) - 1,
                             parents);
            if (j > 0 || wraps)
                join_columns(columns, phase, limits, j * nx + i, ((j ? j : ny) - 1) * nx + i,
                             parents);
        }
    }
    /* A parent always has a lower number, so it is final by the time its children are met. */
    for (uint32_t run = 0; run < run_count; run++)
        parents[run] = parents[parents[run]];
    return SURFSIM_OK;
}

surfsim_status ss_add_heights(surfsim_context *ctx, const ss_distance *field, double scale,
                              ss_buffer *top, ss_buffer *bottom)
{
    const uint32_t count = (uint32_t)field->extent.nx * (uint32_t)field->extent.ny;
    const bool first = !top->memory;
    if (first) {
        SS_TRY(ss_buffer_create(ctx, count * sizeof(float), top));
        SS_TRY(ss_buffer_create(ctx, count * sizeof(float), bottom));
    }
    return SS_RUN_IN_SLICES(ctx, &ss_program_fields, "add_heights", row_count(field),
                            rows_at_once(field), SS_DISTANCE(*field), SS_FLOAT((float)scale),
                            SS_UINT(first), SS_BUFFER(*top), SS_BUFFER(*bottom));
}
