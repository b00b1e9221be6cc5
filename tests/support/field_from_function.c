#include "field_from_function.h"

#include "wafer/distance_builder.h"

static surfsim_status add_from_function(ss_distance_builder *builder, distance_fn *function,
                                        const void *user)
{
    const ss_extent *extent = &builder->extent;
    for (size_t place = 0; place < ss_extent_places(extent); place++) {
        const size_t row = place / (size_t)extent->bricks_x;
        const int i0 = (int)(place % (size_t)extent->bricks_x) * VOXEL_BRICK_EDGE;
        const int j0 = (int)(row % (size_t)extent->bricks_y) * VOXEL_BRICK_EDGE;
        const int k0 = (int)(row / (size_t)extent->bricks_y) * VOXEL_BRICK_EDGE + extent->k0;
        int16_t brick[VOXEL_BRICK_SIZE];
        for (int at = 0; at < VOXEL_BRICK_SIZE; at++)
            brick[at] = ss_voxel_of(function(user, i0 + (at & 7) + 0.5, j0 + (at >> 3 & 7) + 0.5,
                                             k0 + (at >> 6) + 0.5));
        SS_TRY(ss_builder_add(builder, brick, &builder->index[place]));
    }
    return SURFSIM_OK;
}

surfsim_status field_from_function(surfsim_context *ctx, ss_extent extent, distance_fn *function,
                                   const void *user, ss_distance *out)
{
    ss_distance_builder builder;
    surfsim_status status = ss_builder_begin(ctx, extent, &builder);
    if (status == SURFSIM_OK)
        status = add_from_function(&builder, function, user);
    if (status == SURFSIM_OK)
        status = ss_builder_finish(&builder, out);
    ss_builder_release(&builder);
    return status;
}
