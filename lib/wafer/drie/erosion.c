#include "wafer/drie/erosion.h"

#include "parallel/parallel.h"
#include "wafer/slices.h"

enum {
    ERODED_AT_ONCE = 256 /* bricks, for ss_slice_items() */
};

static surfsim_status find_targets(surfsim_context *ctx, ss_erosion *erosion, const ss_shape *shape,
                                   const ss_solid *solid)
{
    const ss_extent *extent = &solid->field.extent;
    const uint32_t layer_places = (uint32_t)(extent->bricks_x * extent->bricks_y);
    const uint32_t places = layer_places * (uint32_t)shape->slab.bricks_z;
    erosion->first_place =
        layer_places * (uint32_t)((shape->slab.k0 - extent->k0) / VOXEL_BRICK_EDGE);
    SS_TRY(ss_buffer_reserve(ctx, &erosion->brick_strokes,
                             shape->brick_count * sizeof(ss_brick_strokes)));
    SS_TRY(ss_buffer_reserve(ctx, &erosion->flags, places * sizeof(uint32_t)));
    SS_TRY(ss_buffer_fill(ctx, &erosion->flags, 0, places * sizeof(uint32_t), 0));
    SS_TRY(ss_buffer_reserve(ctx, &erosion->reach, sizeof(int32_t)));
    SS_TRY(ss_buffer_fill(ctx, &erosion->reach, 0, sizeof(int32_t), 0));
    SS_TRY(SS_RUN_IN_SLICES(ctx, &ss_program_drie, "bound_strokes", shape->element_count,
                            2 * SS_ELEMENTS_AT_ONCE, SS_BUFFER(shape->turns), SS_SHAPE(*shape),
                            SS_UINT(erosion->whole_spheres), SS_BUFFER(erosion->strokes)));
    SS_TRY(SS_RUN_IN_SLICES(ctx, &ss_program_drie, "find_targets", shape->brick_count,
                            2 * SS_BRICKS_AT_ONCE, SS_VALUE(shape->slab), SS_VALUE(*extent),
                            SS_BUFFER(shape->listed), SS_BUFFER(shape->first),
                            SS_BUFFER(erosion->strokes), SS_BUFFER(erosion->brick_strokes),
                            SS_BUFFER(erosion->flags), SS_BUFFER(erosion->reach)));
    ss_buffer_release(ctx, &erosion->targets);
    return ss_compact(ctx, &erosion->flags, places, 1, &erosion->targets, &erosion->target_count);
}

surfsim_status ss_erode(surfsim_context *ctx, ss_erosion *erosion, const ss_shape *shape,
                        const ss_layer_table *layers, float dither, ss_solid *solid)
{
    ss_distance *field = &solid->field;
    SS_TRY(find_targets(ctx, erosion, shape, solid));
    SS_TRY(ss_solid_reserve(ctx, solid, erosion->target_count));
    SS_TRY(ss_buffer_reserve(ctx, &erosion->undo, erosion->target_count * sizeof(uint32_t)));
    const uint32_t parts = ERODED_PARTS(ss_device_of(ctx)->lanes);
    SS_TRY(SS_RUN_IN_SLICES(ctx, &ss_program_drie, "erode", erosion->target_count * parts,
                            ERODED_AT_ONCE * parts, SS_BUFFER(shape->turns), SS_SHAPE(*shape),
                            SS_LAYERS(*layers), SS_BUFFER(erosion->strokes),
                            SS_BUFFER(erosion->brick_strokes), SS_BUFFER(erosion->reach),
                            SS_BUFFER(erosion->targets), SS_UINT(erosion->first_place),
                            SS_FLOAT(dither), SS_DISTANCE(*field), SS_UINT(field->brick_count)));
    SS_TRY(SS_RUN(ctx, &ss_program_drie, "adopt_bricks", erosion->target_count,
                  SS_BUFFER(erosion->targets), SS_UINT(erosion->first_place), SS_DISTANCE(*field),
                  SS_UINT(field->brick_count), SS_BUFFER(erosion->undo)));
    field->brick_count += erosion->target_count;
    return SURFSIM_OK;
}

surfsim_status ss_erosion_undo(surfsim_context *ctx, const ss_erosion *erosion, ss_solid *solid)
{
    solid->field.brick_count -= erosion->target_count;
    return SS_RUN(ctx, &ss_program_drie, "undo_erosion", erosion->target_count,
                  SS_BUFFER(erosion->targets), SS_UINT(erosion->first_place),
                  SS_BUFFER(erosion->undo), SS_BUFFER(solid->field.index));
}

void ss_erosion_release(surfsim_context *ctx, ss_erosion *erosion)
{
    ss_buffer *buffers[] = {&erosion->strokes, &erosion->brick_strokes, &erosion->reach,
                            &erosion->flags,   &erosion->targets,       &erosion->undo};
    for (size_t b = 0; b < SS_COUNT(buffers); b++)
        ss_buffer_release(ctx, buffers[b]);
    *erosion = (ss_erosion){0};
}
