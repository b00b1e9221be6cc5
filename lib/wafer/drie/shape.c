#include "wafer/drie/shape.h"

#include "parallel/parallel.h"
#include "wafer/slices.h"

/* Rays give a cell's address as a positive int. */
static const uint32_t max_bricks = INT32_MAX / VOXEL_BRICK_SIZE;

static int eighths(int count)
{
    return (count + 7) / 8;
}

static ss_slab slab_of(const ss_solid *solid, int32_t side)
{
    const ss_extent *extent = &solid->field.extent;
    const int cells_x = extent->nx + !extent->periodic, cells_y = extent->ny + !extent->periodic;
    const int first = SS_MAX(solid->first_layer - SLAB_MARGIN, 0);
    const int end = SS_MIN(solid->first_layer + solid->layer_count + SLAB_MARGIN, extent->bricks_z);
    return (ss_slab){.cells_x = cells_x,
                     .cells_y = cells_y,
                     .bricks_x = eighths(cells_x),
                     .bricks_y = eighths(cells_y),
                     .bricks_z = end - first,
                     .k0 = extent->k0 + first * VOXEL_BRICK_EDGE,
                     .periodic = extent->periodic,
                     .up = side == SURFSIM_SIDE_BOTTOM ? -1 : 1};
}

static surfsim_status list_bricks(surfsim_context *ctx, const ss_solid *solid, ss_shape *shape)
{
    const ss_slab *slab = &shape->slab;
    const uint32_t places = (uint32_t)(slab->bricks_x * slab->bricks_y * slab->bricks_z);
    SS_TRY(ss_buffer_reserve(ctx, &shape->places, places * sizeof(int32_t)));
    SS_TRY(SS_RUN_IN_SLICES(ctx, &ss_program_drie, "flag_places", places, 8 * SS_BRICKS_AT_ONCE,
                            SS_VALUE(*slab), SS_DISTANCE(solid->field), SS_BUFFER(shape->places)));
    ss_buffer_release(ctx, &shape->listed);
    SS_TRY(ss_compact(ctx, &shape->places, places, 0, &shape->listed, &shape->brick_count));
    if (shape->brick_count > max_bricks)
        return ss_fail(
            ctx, SURFSIM_ERR_TOO_LARGE,
            "the surface runs through %u bricks of voxels, and at most %u can be etched; "
            "use a coarser resolution or a smaller window",
            shape->brick_count, max_bricks);
    return SURFSIM_OK;
}

static surfsim_status count_elements(surfsim_context *ctx, const ss_solid *solid, ss_shape *shape)
{
    const size_t bricks = shape->brick_count;
    for (size_t set = 0; set < SS_COUNT(shape->cell_sets); set++)
        SS_TRY(ss_buffer_reserve(ctx, &shape->cell_sets[set], bricks * VOXEL_BRICK_SIZE / 8));
    SS_TRY(ss_buffer_reserve(ctx, &shape->first, (bricks + 1) * sizeof(uint32_t)));
    SS_TRY(ss_buffer_fill(ctx, &shape->first, bricks * sizeof(uint32_t), sizeof(uint32_t), 0));
    SS_TRY(SS_RUN_IN_SLICES(ctx, &ss_program_drie, "sort_cells", shape->brick_count,
                            2 * SS_BRICKS_AT_ONCE, SS_VALUE(shape->slab), SS_DISTANCE(solid->field),
                            SS_BUFFER(shape->listed), SS_BUFFER(shape->places),
                            SS_BUFFER(shape->cell_sets[0]), SS_BUFFER(shape->cell_sets[1]),
                            SS_BUFFER(shape->cell_sets[2]), SS_BUFFER(shape->first)));
    return ss_scan(ctx, &shape->first, shape->brick_count + 1, &shape->element_count);
}

static surfsim_status write_elements(surfsim_context *ctx, const ss_solid *solid,
                                     const ss_layer_table *layers, ss_shape *shape)
{
    const size_t cells = (size_t)shape->brick_count * VOXEL_BRICK_SIZE;
    SS_TRY(ss_buffer_reserve(ctx, &shape->words, cells * sizeof(int32_t)));
    SS_TRY(ss_buffer_reserve(ctx, &shape->ranks, cells * sizeof(uint16_t)));
    SS_TRY(ss_buffer_reserve(ctx, &shape->elements, shape->element_count * sizeof(ss_element)));
    SS_TRY(ss_buffer_reserve(ctx, &shape->peak, sizeof(int32_t)));
    SS_TRY(ss_buffer_fill(ctx, &shape->peak, 0, sizeof(int32_t), (uint32_t)INT32_MIN));
    return SS_RUN_IN_SLICES(
        ctx, &ss_program_drie, "write_elements", shape->brick_count * VOXEL_BRICK_EDGE,
        2 * SS_BRICKS_AT_ONCE, SS_BUFFER(shape->turns), SS_VALUE(shape->slab),
        SS_DISTANCE(solid->field), SS_LAYERS(*layers), SS_BUFFER(shape->listed),
        SS_BUFFER(shape->cell_sets[0]), SS_BUFFER(shape->first), SS_BUFFER(shape->words),
        SS_BUFFER(shape->ranks), SS_BUFFER(shape->elements), SS_BUFFER(shape->peak));
}

static surfsim_status box_gas(surfsim_context *ctx, const ss_shape *shape)
{
    const ss_slab *slab = &shape->slab;
    const uint32_t blocks =
        (uint32_t)(eighths(slab->bricks_x) * eighths(slab->bricks_y) * eighths(slab->bricks_z));
    return SS_RUN_IN_SLICES(
        ctx, &ss_program_drie, "box_gas", blocks + shape->brick_count, SS_BRICKS_AT_ONCE,
        SS_VALUE(*slab), SS_UINT(blocks), SS_BUFFER(shape->places), SS_BUFFER(shape->cell_sets[0]),
        SS_BUFFER(shape->cell_sets[1]), SS_BUFFER(shape->cell_sets[2]), SS_BUFFER(shape->words));
}

surfsim_status ss_shape_list(surfsim_context *ctx, const ss_solid *solid,
                             const ss_layer_table *layers, int32_t side, const ss_shape *before,
                             ss_shape *out)
{
    out->slab = slab_of(solid, side);
    if (!out->turns.memory)
        SS_TRY(ss_buffer_create_zeroed(ctx, sizeof(uint32_t), &out->turns));
    SS_TRY(list_bricks(ctx, solid, out));
    SS_TRY(count_elements(ctx, solid, out));
    SS_TRY(write_elements(ctx, solid, layers, out));
    SS_TRY(box_gas(ctx, out));
    SS_TRY(ss_buffer_reserve(ctx, &out->coats, out->element_count * sizeof(ss_coat)));
    return SS_RUN_IN_SLICES(ctx, &ss_program_drie, "inherit_coats", out->element_count,
                            8 * SS_ELEMENTS_AT_ONCE, SS_BUFFER(out->elements),
                            SS_BUFFER(out->coats), SS_SHAPE(*before), SS_BUFFER(before->coats));
}

void ss_shape_release(surfsim_context *ctx, ss_shape *shape)
{
    ss_buffer *buffers[] = {&shape->listed,       &shape->places,       &shape->words,
                            &shape->ranks,        &shape->first,        &shape->elements,
                            &shape->coats,        &shape->peak,         &shape->cell_sets[0],
                            &shape->cell_sets[1], &shape->cell_sets[2], &shape->turns};
    for (size_t b = 0; b < SS_COUNT(buffers); b++)
        ss_buffer_release(ctx, buffers[b]);
    *shape = (ss_shape){0};
}
