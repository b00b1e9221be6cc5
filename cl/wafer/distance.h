/* Reading a signed-distance field in a kernel. */
#ifndef SS_CL_DISTANCE_H
#define SS_CL_DISTANCE_H

#include "wafer/distance_layout.h"
#include "wafer/loops.h"

#define BAND_CELLS ((float)DISTANCE_BAND / DISTANCE_ONE)

typedef struct distance_field {
    ss_extent extent;
    global const uint *index;
    global const short *bricks;
} distance_field;

/* The kernel parameters that SS_DISTANCE() passes, and the field that they make. */
#define DISTANCE_PARAMETERS(name)                                                                  \
    ss_extent name##_extent, global const uint *name##_index, global const short *name##_bricks
#define DISTANCE_FIELD(name)                                                                       \
    const distance_field name = {name##_extent, name##_index, name##_bricks}

OUT_OF_LINE int from_beyond_window(int i, int n, int periodic)
{
    const int period = periodic ? n : 2 * n;
    i %= period;
    i += i < 0 ? period : 0;
    return i < n ? i : period - 1 - i;
}

INLINE int into_window(int i, int n, int periodic)
{
    return (uint)i < (uint)n ? i : from_beyond_window(i, n, periodic);
}

/* Brick coordinates must lie in the window; `z` counts from the field's own k0. */
INLINE uint brick_number(const distance_field *field, int x, int y, int z)
{
    const ss_extent *extent = &field->extent;
    if ((uint)z >= (uint)extent->bricks_z)
        return VOXEL_BRICK_OUTSIDE;
    return field->index[((size_t)z * extent->bricks_y + y) * extent->bricks_x + x];
}

/* For i and j inside the window. */
INLINE global const short *voxel_address(const distance_field *field, int i, int j, int k)
{
    k -= field->extent.k0;
    const size_t brick = brick_number(field, i >> 3, j >> 3, k >> 3);
    return field->bricks + brick * VOXEL_BRICK_SIZE + ((k & 7) << 6 | (j & 7) << 3 | (i & 7));
}

/* For any i, j and k. */
INLINE int voxel_at(const distance_field *field, int i, int j, int k)
{
    const ss_extent *extent = &field->extent;
    return *voxel_address(field, into_window(i, extent->nx, extent->periodic),
                          into_window(j, extent->ny, extent->periodic), k);
}

INLINE float cells_of(int voxel)
{
    return (float)voxel * (1.0f / DISTANCE_ONE);
}

INLINE short voxel_of(float cells)
{
    const int voxel = (int)(min(fabs(cells), BAND_CELLS) * DISTANCE_ONE + 0.5f);
    return (short)(cells > 0 ? max(voxel, 1) : -max(voxel, 1));
}

/* floor() without the library call that PoCL makes of it. */
INLINE int floor_int(float x)
{
    const int truncated = (int)x;
    return truncated - (x < (float)truncated);
}

INLINE float blend(float from, float to, float share)
{
    return from + share * (to - from);
}

/* The trilinear distance, in cells, at a point given in cells. */
OUT_OF_LINE float distance_at(const distance_field *field, float x, float y, float z)
{
    const int i = floor_int(x - 0.5f), j = floor_int(y - 0.5f), k = floor_int(z - 0.5f);
    const float u = x - 0.5f - (float)i, v = y - 0.5f - (float)j, w = z - 0.5f - (float)k;
    const ss_extent *extent = &field->extent;
    const bool in_one_brick = (uint)i < (uint)extent->nx - 1 && (uint)j < (uint)extent->ny - 1 &&
                              (i & 7) != 7 && (j & 7) != 7;
    float level[2];
#pragma unroll
    for (int up = 0; up < 2; up++) {
        int4 corner;
        if (in_one_brick) {
            global const short *first = voxel_address(field, i, j, k + up);
            corner = (int4)(first[0], first[1], first[8], first[9]);
        } else {
            corner =
                (int4)(voxel_at(field, i, j, k + up), voxel_at(field, i + 1, j, k + up),
                       voxel_at(field, i, j + 1, k + up), voxel_at(field, i + 1, j + 1, k + up));
        }
        level[up] = blend(blend((float)corner.x, (float)corner.y, u),
                          blend((float)corner.z, (float)corner.w, u), v);
    }
    return blend(level[0], level[1], w) * (1.0f / DISTANCE_ONE);
}

/* Whether a point, given in cells, is inside. Most points are settled by the nearest voxel. */
INLINE bool contains(const distance_field *field, float x, float y, float z)
{
    const int nearest = voxel_at(field, floor_int(x), floor_int(y), floor_int(z));
    if (nearest > DISTANCE_ONE * 9 / 10 || nearest < -DISTANCE_ONE * 9 / 10)
        return nearest < 0;
    return distance_at(field, x, y, z) <= 0;
}

/* The next voxel along a window axis that may lie in another brick. */
INLINE int next_brick_start(int i, int n)
{
    return (uint)i < (uint)n ? min((i | 7) + 1, n) : i + 1;
}

/* VOXEL_BRICK_INSIDE or _OUTSIDE if every brick that the box of voxels meets is that; else
 * VOXEL_BRICK_PENDING. The bounds are inclusive. */
OUT_OF_LINE uint box_state(const distance_field *field, int3 low, int3 high)
{
    const ss_extent *extent = &field->extent;
    uint seen = 0;
    PLAIN_LOOP
    for (int z = (low.z - extent->k0) >> 3; z <= (high.z - extent->k0) >> 3; z++) {
        for (int j = low.y; j <= high.y; j = next_brick_start(j, extent->ny)) {
            const int y = into_window(j, extent->ny, extent->periodic) >> 3;
            PLAIN_LOOP
            for (int i = low.x; i <= high.x; i = next_brick_start(i, extent->nx)) {
                const int x = into_window(i, extent->nx, extent->periodic) >> 3;
                seen |= 1u << min(brick_number(field, x, y, z), VOXEL_BRICK_PENDING);
            }
        }
    }
    return seen == 1 ? VOXEL_BRICK_OUTSIDE : seen == 2 ? VOXEL_BRICK_INSIDE : VOXEL_BRICK_PENDING;
}

/* The first voxel of the brick at a place in an index. */
INLINE int3 place_corner(const ss_extent *extent, uint place)
{
    const int row = (int)(place / (uint)extent->bricks_x);
    return (int3)((int)place - row * extent->bricks_x, row % extent->bricks_y,
                  row / extent->bricks_y) *
               VOXEL_BRICK_EDGE +
           (int3)(0, 0, extent->k0);
}

/* The first parameters of a kernel that ss_distance_build() runs, and it runs each twice. With
 * `planning` set, the kernel writes a VOXEL_BRICK_ state for each place of its slice. Otherwise it
 * works out `count` bricks, at places[first_item] onwards, one after another into `out`. */
#define BUILD_PARAMETERS                                                                           \
    SLICE_PARAMETERS, uint planning, ss_extent extent, global uint *places, global short *out

#endif
