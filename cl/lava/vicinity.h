/* Reading the cells round those of a patch, which may be in other tiles. */
#ifndef SS_CL_LAVA_VICINITY_H
#define SS_CL_LAVA_VICINITY_H

#include "lava/tiles.h"

#if LANES == 1

typedef struct vicinity {
    ulong round[8]; /* where the neighbours' values start, in bytes from tile 0's */
    global real *own;
} vicinity;

typedef JOIN(REAL, 4) tile_row;

INLINE void set_round(vicinity *near, uint8 tiles)
{
    vstore8(convert_ulong8(tiles) * (TILE_VALUES * sizeof(real)), 0, near->round);
}

INLINE global real *plane_near(const eruption *lava, const vicinity *near, int dx, int dy,
                               int plane)
{
    global real *tile =
        dx || dy ? (global real *)((global char *)lava->values + near->round[NEIGHBOUR_AT(dx, dy)])
                 : near->own;
    return tile + plane * TILE_CELLS;
}

INLINE tile_row row_beside(const eruption *lava, const vicinity *near, int plane, int dx, int y)
{
    const tile_row own = ((global tile_row *)plane_near(lava, near, 0, y >> 1, plane))[y & 1];
    const tile_row other = ((global tile_row *)plane_near(lava, near, dx, y >> 1, plane))[y & 1];
    return dx < 0 ? (tile_row)(other.w, own.xyz) : dx > 0 ? (tile_row)(own.yzw, other.x) : own;
}

/* The values of the cells that lie (dx, dy) away. */
INLINE patch beside(const eruption *lava, const vicinity *near, int plane, int dx, int dy)
{
    return (patch)(row_beside(lava, near, plane, dx, dy),
                   row_beside(lava, near, plane, dx, dy + 1));
}

#else

typedef site vicinity;

INLINE patch beside(const eruption *lava, const vicinity *near, int plane, int dx, int dy)
{
    const int x = (int)(near->cell % TILE_COLUMNS) + dx, y = (int)(near->cell / TILE_COLUMNS) + dy;
    const uint tile =
        x >> 2 || y >> 1 ? lava->links[near->tile].round[NEIGHBOUR_AT(x >> 2, y >> 1)] : near->tile;
    return plane_of(lava, tile, plane)[(y & 1) * TILE_COLUMNS + (x & 3)];
}

#endif
#endif
