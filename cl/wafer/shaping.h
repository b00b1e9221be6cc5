/* Kernels that make one distance field from others. */
#ifndef SS_CL_WAFER_SHAPING_H
#define SS_CL_WAFER_SHAPING_H

#include "wafer/reach.h"

INLINE int3 voxel_in_brick(int3 corner, uint at)
{
    return corner + (int3)((int)(at & 7), (int)(at >> 3 & 7), (int)(at >> 6));
}

INLINE uint brick_at(const distance_field *field, int3 corner)
{
    return brick_number(field, corner.x >> 3, corner.y >> 3, (corner.z - field->extent.k0) >> 3);
}

INLINE bool same_brick(const distance_field *field, int3 corner, int3 step)
{
    return brick_at(field, corner) == brick_at(field, corner - step);
}

#define STEP_X ((int3)(VOXEL_BRICK_EDGE, 0, 0))
#define STEP_Y ((int3)(0, VOXEL_BRICK_EDGE, 0))

/* What is in a or b, or in both. With `invert`, b stands for all that is outside it. */
KERNEL combine(BUILD_PARAMETERS, DISTANCE_PARAMETERS(a), DISTANCE_PARAMETERS(b), uint intersect,
               uint invert)
{
    DISTANCE_FIELD(a);
    DISTANCE_FIELD(b);
    if (planning) {
        FOR_SLICE (place) {
            const int3 corner = place_corner(&extent, place);
            const uint in_a = brick_at(&a, corner), given_b = brick_at(&b, corner);
            const uint in_b = given_b < VOXEL_BRICK_PENDING ? given_b ^ invert : given_b;
            const uint decisive = intersect ? VOXEL_BRICK_OUTSIDE : VOXEL_BRICK_INSIDE;
            if (in_a == decisive || in_b == decisive)
                places[place] = decisive;
            else if (in_a == in_b && in_a < VOXEL_BRICK_PENDING)
                places[place] = in_a;
            else if (corner.x > 0 && same_brick(&a, corner, STEP_X) &&
                     same_brick(&b, corner, STEP_X))
                places[place] = VOXEL_BRICK_AS_X;
            else
                places[place] = VOXEL_BRICK_PENDING;
        }
        return;
    }
    FOR_GROUP_ITEMS (item, count) {
        const int3 corner = place_corner(&extent, places[first_item + item]);
        global const short *from_a = voxel_address(&a, corner.x, corner.y, corner.z);
        global const short *from_b = voxel_address(&b, corner.x, corner.y, corner.z);
        FOR_LANES (at, VOXEL_BRICK_SIZE) {
            const int voxel_a = from_a[at], voxel_b = invert ? -from_b[at] : from_b[at];
            out[(size_t)item * VOXEL_BRICK_SIZE + at] =
                (short)(intersect ? max(voxel_a, voxel_b) : min(voxel_a, voxel_b));
        }
    }
}

GROUP_BODY void cut_brick(const distance_field *coated, const distance_field *solid,
                          gas_reach reach, global const short *pattern, int3 corner,
                          global short *out)
{
    const ss_extent extent = coated->extent;
    global const short *outer = voxel_address(coated, corner.x, corner.y, corner.z);
    global const short *inner = voxel_address(solid, corner.x, corner.y, corner.z);
    FOR_LANES (at, VOXEL_BRICK_SIZE) {
        const int3 voxel =
            min(voxel_in_brick(corner, at), (int3)(extent.nx - 1, extent.ny - 1, INT_MAX));
        const float z = (float)voxel.z + 0.5f;
        int film = max(max((int)outer[at], -(int)inner[at]),
                       (int)pattern[(size_t)voxel.y * extent.nx + voxel.x]);
        if (!reach.limits.from_top)
            film = max(film, (int)voxel_of(z - reach.limits.top));
        if (!reach.limits.from_bottom)
            film = max(film, (int)voxel_of(reach.limits.bottom - z));
        if (film < 0 && reach.limits.has_cavities && *gas_run(&reach, &extent, voxel) != GAS_OPEN)
            film = DISTANCE_BAND;
        out[at] = (short)film;
    }
}

/* The part of `coated` that lies in reachable gas round `solid`, where the pattern keeps it. */
KERNEL cut_film(BUILD_PARAMETERS, DISTANCE_PARAMETERS(coated), DISTANCE_PARAMETERS(solid),
                global const short *pattern, REACH_PARAMETERS)
{
    DISTANCE_FIELD(coated);
    DISTANCE_FIELD(solid);
    GAS_REACH(reach);
    if (planning) {
        FOR_SLICE (place) {
            const int3 corner = place_corner(&extent, place);
            const bool empty = brick_at(&coated, corner) == VOXEL_BRICK_OUTSIDE ||
                               brick_at(&solid, corner) == VOXEL_BRICK_INSIDE ||
                               (is_sealed_off(&reach, (float)corner.z - BAND_CELLS) &&
                                is_sealed_off(&reach, (float)corner.z + 8 + BAND_CELLS));
            places[place] = empty ? VOXEL_BRICK_OUTSIDE : VOXEL_BRICK_PENDING;
        }
        return;
    }
    FOR_GROUP_ITEMS (item, count)
        cut_brick(&coated, &solid, reach, pattern, place_corner(&extent, places[first_item + item]),
                  out + (size_t)item * VOXEL_BRICK_SIZE);
}

INLINE bool is_beside_a_core(const distance_field *solid, int3 voxel)
{
    bool found = false;
    PLAIN_LOOP
    for (int way = 0; way < 6; way++)
        found |=
            voxel_at(solid, voxel.x + (way == 0) - (way == 1), voxel.y + (way == 2) - (way == 3),
                     voxel.z + (way == 4) - (way == 5)) >= DISTANCE_ONE;
    return found;
}

/* See ss_void_cores(). Only where the reach has cavities. */
KERNEL void_cores(BUILD_PARAMETERS, DISTANCE_PARAMETERS(solid), REACH_PARAMETERS)
{
    DISTANCE_FIELD(solid);
    GAS_REACH(reach);
    if (planning) {
        FOR_SLICE (place) {
            const int3 corner = place_corner(&extent, place);
            const uint brick = brick_at(&solid, corner);
            if (brick == VOXEL_BRICK_OUTSIDE)
                places[place] = *gas_run(&reach, &extent, corner) == GAS_OPEN ? VOXEL_BRICK_OUTSIDE
                                                                              : VOXEL_BRICK_INSIDE;
            else
                places[place] =
                    brick == VOXEL_BRICK_INSIDE ? VOXEL_BRICK_OUTSIDE : VOXEL_BRICK_PENDING;
        }
        return;
    }
    FOR_GROUP_ITEMS (item, count) {
        const int3 corner = place_corner(&extent, places[first_item + item]);
        global const short *given = voxel_address(&solid, corner.x, corner.y, corner.z);
        FOR_LANES (at, VOXEL_BRICK_SIZE) {
            const int3 voxel = voxel_in_brick(corner, at);
            const bool closed = given[at] > 0 && voxel.x < extent.nx && voxel.y < extent.ny &&
                                *gas_run(&reach, &extent, voxel) != GAS_OPEN;
            const bool counts =
                closed && (given[at] >= DISTANCE_ONE || is_beside_a_core(&solid, voxel));
            out[(size_t)item * VOXEL_BRICK_SIZE + at] =
                counts ? voxel_of(1 - cells_of(given[at])) : (short)DISTANCE_BAND;
        }
    }
}

/* `source` on cells `ratio` times as large. Only distances under a cell come out true. */
KERNEL resample(BUILD_PARAMETERS, DISTANCE_PARAMETERS(source), float ratio, float grow)
{
    DISTANCE_FIELD(source);
    if (planning) {
        FOR_SLICE (place) {
            const float3 corner = convert_float3(place_corner(&extent, place));
            places[place] = box_state(&source, convert_int3_rtn(corner * ratio) - 1,
                                      convert_int3_rtn((corner + 8) * ratio) + 1);
        }
        return;
    }
    FOR_GROUP_ITEMS (item, count) {
        const int3 corner = place_corner(&extent, places[first_item + item]);
        FOR_LANES (at, VOXEL_BRICK_SIZE) {
            const float3 centre = (convert_float3(voxel_in_brick(corner, at)) + 0.5f) * ratio;
            out[(size_t)item * VOXEL_BRICK_SIZE + at] =
                voxel_of(distance_at(&source, centre.x, centre.y, centre.z) / ratio - grow);
        }
    }
}

/* A brick with enough voxels round it to hold every surface point within the band. */
#define MARGIN 3
#define TILE (VOXEL_BRICK_EDGE + 2 * MARGIN)

typedef struct tile {
    short voxels[TILE * TILE * TILE];
    float point_x[3 * TILE * TILE], point_y[3 * TILE * TILE], point_z[3 * TILE * TILE];
    uint point_count;
    float8 nearest_squared[VOXEL_BRICK_EDGE * VOXEL_BRICK_EDGE];
} tile;

/* Whether a brick's tile is the same as that of the one a `step` before it. */
OUT_OF_LINE bool same_surroundings(const distance_field *field, int3 corner, int3 step)
{
    /* Along the step, only whole bricks that need no mirroring can be compared by their numbers. */
    const ss_extent *extent = &field->extent;
    const int along = step.x ? corner.x : corner.y;
    if (along < 16 || along + 16 > (step.x ? extent->nx : extent->ny))
        return false;
    PLAIN_LOOP
    for (int j = corner.y - MARGIN; j < corner.y + 8 + MARGIN;
         j = next_brick_start(j, extent->ny)) {
        PLAIN_LOOP
        for (int i = corner.x - MARGIN; i < corner.x + 8 + MARGIN;
             i = next_brick_start(i, extent->nx)) {
            const int3 voxel = (int3)(into_window(i, extent->nx, extent->periodic),
                                      into_window(j, extent->ny, extent->periodic), corner.z);
            PLAIN_LOOP
            for (int up = -8; up <= 8; up += 8)
                if (!same_brick(field, voxel + (int3)(0, 0, up), step))
                    return false;
        }
    }
    return true;
}

INLINE void load_tile(const distance_field *source, int3 corner, int grow, SHARED tile *tile)
{
    const ss_extent *extent = &source->extent;
    const bool inner = corner.x >= 8 && corner.x + 8 + MARGIN <= extent->nx;
    FOR_LANES (row, TILE * TILE) {
        const int j =
            into_window(corner.y - MARGIN + (int)row % TILE, extent->ny, extent->periodic);
        const int k = corner.z - MARGIN + (int)row / TILE;
        SHARED short *to = tile->voxels + row * TILE;
        if (inner) {
            global const short *before = voxel_address(source, corner.x - MARGIN, j, k);
            global const short *middle = voxel_address(source, corner.x, j, k);
            global const short *after = voxel_address(source, corner.x + 8, j, k);
#pragma unroll
            for (int i = 0; i < TILE; i++)
                to[i] = (short)((i < MARGIN       ? before[i]
                                 : i < MARGIN + 8 ? middle[i - MARGIN]
                                                  : after[i - MARGIN - 8]) -
                                grow);
        } else {
            PLAIN_LOOP
            for (int i = 0; i < TILE; i++)
                to[i] = (short)(voxel_at(source, corner.x - MARGIN + i, j, k) - grow);
        }
    }
}

/* Lists where the surface crosses the edges that leave the voxels of one slice of the tile. */
INLINE void list_crossings(SHARED tile *tile, int k)
{
    FOR_LANES (j, TILE) {
        SHARED const short *row = tile->voxels + (k * TILE + j) * TILE;
        const int to_y = j + 1 < TILE ? TILE : 0, to_z = k + 1 < TILE ? TILE * TILE : 0;
        int signs_differ = 0;
#pragma unroll
        for (int i = 0; i < TILE; i++)
            signs_differ |= (row[i] ^ row[0]) | (row[i] ^ row[i + to_y]) | (row[i] ^ row[i + to_z]);
        PLAIN_LOOP
        for (int i = 0; signs_differ < 0 && i < TILE; i++) {
#pragma unroll
            for (int axis = 0; axis < 3; axis++) {
                const int here = row[i];
                const int there = row[i + (axis == 0 ? i + 1 < TILE : axis == 1 ? to_y : to_z)];
                if ((here ^ there) >= 0)
                    continue;
                /* Neither end of a crossed edge is more than a cell from the surface. */
                const float near = (float)min((int)abs(here), DISTANCE_ONE);
                const float share = near / (near + (float)min((int)abs(there), DISTANCE_ONE));
                const uint point = GROUP_INC(&tile->point_count);
                tile->point_x[point] = (float)(i - MARGIN) + (axis == 0 ? share : 0);
                tile->point_y[point] = (float)((int)j - MARGIN) + (axis == 1 ? share : 0);
                tile->point_z[point] = (float)(k - MARGIN) + (axis == 2 ? share : 0);
            }
        }
    }
}

INLINE void measure_rows(SHARED tile *tile, int k)
{
    const int first_z = max(k - MARGIN - 2, 0), last_z = min(k - MARGIN + 3, 7);
    FOR_LANES (at, (uint)(last_z - first_z + 1) * 8) {
        const uint row = (uint)first_z * 8 + at;
        float8 nearest = tile->nearest_squared[row];
        for (uint point = 0; point < tile->point_count; point++) {
            const float dy = (float)(row & 7) - tile->point_y[point];
            const float dz = (float)(row >> 3) - tile->point_z[point];
            const float8 dx = (float8)(0, 1, 2, 3, 4, 5, 6, 7) - tile->point_x[point];
            const float8 squared = dx * dx + (dy * dy + dz * dz);
            nearest = squared < nearest ? squared : nearest;
        }
        tile->nearest_squared[row] = nearest;
    }
}

INLINE uint plan_redistance(const distance_field *source, int3 corner)
{
    const uint state = box_state(source, corner - MARGIN, corner + 7 + MARGIN);
    return state != VOXEL_BRICK_PENDING                ? state
           : same_surroundings(source, corner, STEP_X) ? VOXEL_BRICK_AS_X
           : same_surroundings(source, corner, STEP_Y) ? VOXEL_BRICK_AS_Y
                                                       : VOXEL_BRICK_PENDING;
}

GROUP_BODY void redistance_brick(distance_field source, int3 corner, int grow, int seam_gap,
                                 SHARED tile *restrict tile, global short *restrict out)
{
    load_tile(&source, corner, grow, tile);
    FOR_LANES (row, 64)
        tile->nearest_squared[row] = BAND_CELLS * BAND_CELLS;
    for (int k = 0; k < TILE; k++) {
        if (LANE == 0)
            tile->point_count = 0;
        SYNC();
        list_crossings(tile, k);
        SYNC();
        measure_rows(tile, k);
        SYNC();
    }
    FOR_LANES (row, 64) {
        SHARED const short *old =
            tile->voxels + ((row / 8 + MARGIN) * TILE + row % 8 + MARGIN) * TILE + MARGIN;
        const int8 given = (int8)(old[0], old[1], old[2], old[3], old[4], old[5], old[6], old[7]);
        const int8 measured = convert_int8(sqrt(tile->nearest_squared[row]) * DISTANCE_ONE + 0.5f);
        const int8 size = given < 0 ? -given : given;
        const int8 is_true = (size < DISTANCE_ONE) & (measured <= size + seam_gap);
        const int8 kept = max(is_true ? size : measured, (int8)1);
        vstore8(convert_short8(given < 0 ? -kept : kept), row, out);
    }
    SYNC();
}

/* Moves the surface out by `grow` (in voxel units, at most 1.5 cells), keeps the values within a
 * cell of it, and makes the rest of the band the distance to the nearest edge crossing. So it does
 * with a small value that is more than `seam_gap` below that distance. */
KERNEL redistance(BUILD_PARAMETERS, DISTANCE_PARAMETERS(source), int grow, int seam_gap)
{
    SHARED tile tile;
    DISTANCE_FIELD(source);
    FOR_SHARE (place, item_share(first_item, planning ? count : 0))
        places[place] = plan_redistance(&source, place_corner(&extent, place));
    FOR_GROUP_ITEMS (item, planning ? 0 : count)
        redistance_brick(source, place_corner(&extent, places[first_item + item]), grow, seam_gap,
                         &tile, out + (size_t)item * VOXEL_BRICK_SIZE);
}

#endif
