#include "wafer/drie/solid.h"

#include "parallel/parallel.h"
#include "wafer/distance_builder.h"
#include "wafer/shaping.h"

#include <stdlib.h>

#define BRICK_BYTES (VOXEL_BRICK_SIZE * sizeof(int16_t))

/* The pool is collected after about this many erosions. */
static const size_t erosions_per_collection = 4;

static ss_material describe_layer(const surfsim_wafer *wafer, size_t l, const ss_dry_plan *plan)
{
    const ss_layer *layer = &wafer->layers[l];
    const double stretch = layer->stored_um / layer->thickness_um;
    ss_material material = {
        .is_silicon =
            l<wafer->body_count, .stored = (float)(layer->stored_um / wafer->grid.cell_um),
              .stretch = stretch> 1.01
                ? (float)stretch
                : 1};
    for (size_t other = 0; other < wafer->layer_count; other++)
        material.rank += ss_loss_per_cycle_um(plan, other) < ss_loss_per_cycle_um(plan, l);
    while (!ss_same_material(wafer->layers[material.kind].material, layer->material))
        material.kind++;
    return material;
}

surfsim_status ss_layer_table_create(const surfsim_wafer *wafer, const ss_distance *const *fields,
                                     const ss_dry_plan *plan, ss_layer_table *out)
{
    surfsim_context *ctx = wafer->ctx;
    *out = (ss_layer_table){.window = fields[0]->extent, .count = (uint32_t)wafer->layer_count};
    ss_material materials[SS_MAX_LAYERS] = {0};
    size_t places = 0, bricks = 0;
    for (size_t row = 0; row < out->count; row++) {
        /* Buried layers come first: a thin one overlaps the silicon, and must still stop an etch.
         */
        const size_t first_film = ss_first_film(wafer);
        const size_t l = row < first_film ? (row + wafer->body_count) % first_film : row;
        out->wafer_layers[row] = l;
        materials[row] = describe_layer(wafer, l, plan);
        materials[row].k0 = fields[l]->extent.k0;
        materials[row].bricks_z = fields[l]->extent.bricks_z;
        materials[row].first_place = (uint32_t)places;
        materials[row].first_brick = (uint32_t)bricks;
        places += ss_extent_places(&fields[l]->extent);
        bricks += fields[l]->brick_count;
    }
    if (places > UINT32_MAX)
        return ss_fail(
            ctx, SURFSIM_ERR_TOO_LARGE,
            "the wafer's layers span %.3g bricks of voxels, too many for a dry etch; use "
            "a coarser resolution or a thinner wafer",
            (double)places);
    SS_TRY(ss_buffer_create_from(ctx, materials, out->count * sizeof *materials, &out->materials));
    SS_TRY(ss_buffer_create(ctx, places * sizeof(uint32_t), &out->index));
    SS_TRY(ss_buffer_create(ctx, bricks * BRICK_BYTES, &out->bricks));
    for (size_t row = 0; row < out->count; row++) {
        const ss_distance *field = fields[out->wafer_layers[row]];
        SS_TRY(ss_buffer_copy(ctx, &field->index, 0,
                              ss_extent_places(&field->extent) * sizeof(uint32_t), &out->index,
                              materials[row].first_place * sizeof(uint32_t)));
        SS_TRY(ss_buffer_copy(ctx, &field->bricks, 0, field->brick_count * BRICK_BYTES,
                              &out->bricks, materials[row].first_brick * BRICK_BYTES));
    }
    return SURFSIM_OK;
}

void ss_layer_table_release(surfsim_context *ctx, ss_layer_table *table)
{
    ss_buffer_release(ctx, &table->materials);
    ss_buffer_release(ctx, &table->index);
    ss_buffer_release(ctx, &table->bricks);
}

surfsim_status ss_solid_create(surfsim_context *ctx, const ss_distance *const *fields, size_t count,
                               int32_t side, ss_solid *out)
{
    *out = (ss_solid){.layer_count = 1};
    ss_distance all;
    SS_TRY(ss_distance_union(ctx, fields, count, &all));
    const surfsim_status status = ss_distance_close_seams(ctx, &all, &out->field);
    ss_distance_release(ctx, &all);
    SS_TRY(status);
    if (side == SURFSIM_SIDE_TOP)
        out->first_layer = out->field.extent.bricks_z - 1;
    if (side == SURFSIM_SIDE_BOTH)
        out->layer_count = out->field.extent.bricks_z;
    return ss_solid_deepen(ctx, out, side);
}

static bool is_all_solid(const uint32_t *numbers, size_t count)
{
    for (size_t place = 0; place < count; place++)
        if (numbers[place] != VOXEL_BRICK_INSIDE)
            return false;
    return true;
}

surfsim_status ss_solid_deepen(surfsim_context *ctx, ss_solid *solid, int32_t side)
{
    const ss_extent *extent = &solid->field.extent;
    const size_t places = (size_t)extent->bricks_x * (size_t)extent->bricks_y;
    uint32_t *numbers;
    SS_TRY(SS_ALLOC(ctx, numbers, places));
    surfsim_status status = SURFSIM_OK;
    while (solid->layer_count < extent->bricks_z) {
        const int32_t last = side == SURFSIM_SIDE_TOP ? solid->first_layer : solid->layer_count - 1;
        status = ss_buffer_read(ctx, &solid->field.index, (size_t)last * places * sizeof *numbers,
                                places * sizeof *numbers, numbers);
        if (status != SURFSIM_OK || is_all_solid(numbers, places))
            break;
        solid->first_layer -= side == SURFSIM_SIDE_TOP;
        solid->layer_count++;
    }
    free(numbers);
    return status;
}

static surfsim_status pool_pass(surfsim_context *ctx, uint32_t pass, const ss_distance *field,
                                const ss_buffer *numbers, const ss_buffer *pool)
{
    const uint32_t count =
        pass == POOL_MOVE ? field->brick_count : (uint32_t)ss_extent_places(&field->extent);
    return SS_RUN(ctx, &ss_program_drie, "collect_bricks", count, SS_UINT(pass),
                  SS_BUFFER(field->index), SS_BUFFER(*numbers), SS_BUFFER(field->bricks),
                  SS_BUFFER(*pool));
}

static surfsim_status collect(surfsim_context *ctx, ss_distance *field, uint32_t wanted,
                              ss_buffer *numbers, ss_buffer *pool)
{
    uint32_t used;
    SS_TRY(ss_buffer_create_zeroed(ctx, (field->brick_count + 1) * sizeof(uint32_t), numbers));
    SS_TRY(ss_buffer_fill(ctx, numbers, 0, (VOXEL_BRICK_INSIDE + 1) * sizeof(uint32_t), 1));
    SS_TRY(pool_pass(ctx, POOL_FLAG, field, numbers, pool));
    SS_TRY(ss_scan(ctx, numbers, field->brick_count + 1, &used));
    SS_TRY(ss_buffer_create(ctx, (used + erosions_per_collection * wanted) * BRICK_BYTES, pool));
    SS_TRY(pool_pass(ctx, POOL_MOVE, field, numbers, pool));
    SS_TRY(pool_pass(ctx, POOL_RENUMBER, field, numbers, pool));
    const ss_buffer old = field->bricks;
    field->bricks = *pool;
    field->brick_count = used;
    *pool = old;
    return SURFSIM_OK;
}

surfsim_status ss_solid_reserve(surfsim_context *ctx, ss_solid *solid, uint32_t bricks)
{
    if (((size_t)solid->field.brick_count + bricks) * BRICK_BYTES <= solid->field.bricks.bytes)
        return SURFSIM_OK;
    ss_buffer numbers = {0}, pool = {0};
    const surfsim_status status = collect(ctx, &solid->field, bricks, &numbers, &pool);
    ss_buffer_release(ctx, &numbers);
    ss_buffer_release(ctx, &pool);
    return status;
}

surfsim_status ss_solid_carve(surfsim_context *ctx, const ss_solid *solid, const ss_distance *layer,
                              ss_distance *out)
{
    *out = (ss_distance){0};
    ss_distance left;
    SS_TRY(ss_distance_intersect(ctx, layer, &solid->field, &left));
    const surfsim_status status = ss_distance_close_seams(ctx, &left, out);
    ss_distance_release(ctx, &left);
    return status;
}
