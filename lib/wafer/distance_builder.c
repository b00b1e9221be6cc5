#include "wafer/distance_builder.h"

#include "core/memory.h"
#include "core/random.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define BRICK_BYTES (VOXEL_BRICK_SIZE * sizeof(int16_t))

enum {
    BRICKS_AT_ONCE = 1 << 14
};

ss_extent ss_extent_over(const ss_grid *grid, double z_low, double z_high)
{
    const double band = (double)DISTANCE_BAND / DISTANCE_ONE;
    const int first = (int)floor((z_low - band - VOXEL_BRICK_PHASE) / VOXEL_BRICK_EDGE);
    const int last = (int)floor((z_high + band - VOXEL_BRICK_PHASE) / VOXEL_BRICK_EDGE);
    return (ss_extent){
        .nx = grid->nx,
        .ny = grid->ny,
        .periodic = grid->periodic,
        .k0 = first * VOXEL_BRICK_EDGE + VOXEL_BRICK_PHASE,
        .bricks_x = (grid->nx + VOXEL_BRICK_EDGE - 1) / VOXEL_BRICK_EDGE,
        .bricks_y = (grid->ny + VOXEL_BRICK_EDGE - 1) / VOXEL_BRICK_EDGE,
        .bricks_z = last - first + 1,
    };
}

ss_extent ss_extent_union(const ss_extent *one, const ss_extent *other)
{
    ss_extent both = *one;
    both.k0 = SS_MIN(one->k0, other->k0);
    both.bricks_z = SS_MAX(one->bricks_z + (one->k0 - both.k0) / VOXEL_BRICK_EDGE,
                           other->bricks_z + (other->k0 - both.k0) / VOXEL_BRICK_EDGE);
    return both;
}

size_t ss_extent_places(const ss_extent *extent)
{
    return (size_t)extent->bricks_x * (size_t)extent->bricks_y * (size_t)extent->bricks_z;
}

int16_t ss_voxel_of(double cells)
{
    const double size = fmax(fmin(fabs(cells) * DISTANCE_ONE + 0.5, DISTANCE_BAND), 1);
    return (int16_t)(cells > 0 ? size : -size);
}

void ss_distance_release(surfsim_context *ctx, ss_distance *field)
{
    ss_buffer_release(ctx, &field->index);
    ss_buffer_release(ctx, &field->bricks);
    *field = (ss_distance){0};
}

surfsim_status ss_distance_copy(surfsim_context *ctx, const ss_distance *field, ss_distance *out)
{
    *out = (ss_distance){.extent = field->extent, .brick_count = field->brick_count};
    surfsim_status status = ss_buffer_clone(ctx, &field->index, field->index.bytes, &out->index);
    if (status == SURFSIM_OK)
        status =
            ss_buffer_clone(ctx, &field->bricks, field->brick_count * BRICK_BYTES, &out->bricks);
    if (status != SURFSIM_OK)
        ss_distance_release(ctx, out);
    return status;
}

static uint32_t hash_brick(const int16_t *brick)
{
    uint64_t hash = 0;
    for (size_t at = 0; at < VOXEL_BRICK_SIZE; at += 4) {
        uint64_t word;
        memcpy(&word, brick + at, sizeof word);
        hash = ((hash << 23 | hash >> 41) ^ word) * SS_GOLDEN_STEP;
    }
    return (uint32_t)(hash >> 32);
}

static int16_t *stored_brick(const ss_distance_builder *builder, uint32_t number)
{
    return builder->bricks + (size_t)number * VOXEL_BRICK_SIZE;
}

/* The table entry that holds this brick, or the empty one where it belongs. */
static uint32_t *find_entry(const ss_distance_builder *builder, const int16_t *brick)
{
    const uint32_t mask = 2 * builder->brick_capacity - 1;
    uint32_t at = hash_brick(brick) & mask;
    while (builder->table[at] &&
           memcmp(stored_brick(builder, builder->table[at] - 1), brick, BRICK_BYTES) != 0)
        at = (at + 1) & mask;
    return &builder->table[at];
}

static surfsim_status double_capacity(ss_distance_builder *builder)
{
    const uint32_t capacity = SS_MAX(2 * builder->brick_capacity, 256);
    SS_TRY(ss_resize(builder->ctx, &builder->bricks, capacity, BRICK_BYTES));
    free(builder->table);
    SS_TRY(SS_ALLOC(builder->ctx, builder->table, 2 * (size_t)capacity));
    builder->brick_capacity = capacity;
    for (uint32_t number = 0; number < builder->brick_count; number++) {
        SS_ALLOW_CANCEL_EVERY(builder->ctx, number, BRICKS_AT_ONCE);
        *find_entry(builder, stored_brick(builder, number)) = number + 1;
    }
    return SURFSIM_OK;
}

surfsim_status ss_builder_add(ss_distance_builder *builder, const int16_t brick[VOXEL_BRICK_SIZE],
                              uint32_t *number)
{
    if (builder->brick_count == builder->brick_capacity)
        SS_TRY(double_capacity(builder));
    uint32_t *entry = find_entry(builder, brick);
    if (!*entry) {
        memcpy(stored_brick(builder, builder->brick_count), brick, BRICK_BYTES);
        *entry = ++builder->brick_count;
    }
    *number = *entry - 1;
    return SURFSIM_OK;
}

static surfsim_status add_uniform(ss_distance_builder *builder, int16_t voxel)
{
    int16_t brick[VOXEL_BRICK_SIZE];
    for (size_t at = 0; at < VOXEL_BRICK_SIZE; at++)
        brick[at] = voxel;
    uint32_t number;
    return ss_builder_add(builder, brick, &number);
}

surfsim_status ss_builder_begin(surfsim_context *ctx, ss_extent extent, ss_distance_builder *out)
{
    *out = (ss_distance_builder){.ctx = ctx, .extent = extent};
    SS_TRY(SS_ALLOC(ctx, out->index, ss_extent_places(&extent)));
    SS_TRY(add_uniform(out, DISTANCE_BAND));
    return add_uniform(out, -DISTANCE_BAND);
}

static surfsim_status upload(const ss_distance_builder *builder, ss_distance *out)
{
    surfsim_context *ctx = builder->ctx;
    SS_TRY(ss_buffer_create_from(
        ctx, builder->index, ss_extent_places(&builder->extent) * sizeof(uint32_t), &out->index));
    SS_TRY(ss_buffer_create_dense(ctx, builder->brick_count * BRICK_BYTES, &out->bricks));
    for (uint32_t first = 0; first < builder->brick_count; first += BRICKS_AT_ONCE) {
        if (first > 0)
            SS_TRY(ss_allow_cancel(ctx));
        SS_TRY(ss_buffer_write(ctx, &out->bricks, first * BRICK_BYTES,
                               SS_MIN(builder->brick_count - first, BRICKS_AT_ONCE) * BRICK_BYTES,
                               stored_brick(builder, first)));
    }
    return SURFSIM_OK;
}

surfsim_status ss_builder_finish(const ss_distance_builder *builder, ss_distance *out)
{
    *out = (ss_distance){.extent = builder->extent, .brick_count = builder->brick_count};
    const surfsim_status status = upload(builder, out);
    if (status != SURFSIM_OK)
        ss_distance_release(builder->ctx, out);
    return status;
}

void ss_builder_release(ss_distance_builder *builder)
{
    free(builder->index);
    free(builder->bricks);
    free(builder->table);
    *builder = (ss_distance_builder){0};
}
