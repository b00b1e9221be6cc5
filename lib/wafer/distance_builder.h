/* Making a distance field, with equal bricks stored once. Wafers are mostly flat, so this is what
 * keeps a field small. */
#ifndef SS_WAFER_DISTANCE_BUILDER_H
#define SS_WAFER_DISTANCE_BUILDER_H

#include "wafer/distance.h"

typedef struct ss_distance_builder {
    surfsim_context *ctx;
    ss_extent extent;
    uint32_t *index; /* the caller fills this */
    int16_t *bricks;
    uint32_t brick_count, brick_capacity;
    uint32_t *table; /* open addressing over 2 * brick_capacity entries: a brick's number + 1 */
} ss_distance_builder;

size_t ss_extent_places(const ss_extent *extent);
/* The host's twin of voxel_of() in the kernels. */
int16_t ss_voxel_of(double cells);

/* Release the builder whether or not this succeeds. */
surfsim_status ss_builder_begin(surfsim_context *ctx, ss_extent extent, ss_distance_builder *out);
surfsim_status ss_builder_add(ss_distance_builder *builder, const int16_t brick[VOXEL_BRICK_SIZE],
                              uint32_t *number);
surfsim_status ss_builder_finish(const ss_distance_builder *builder, ss_distance *out);
void ss_builder_release(ss_distance_builder *builder);

#endif
