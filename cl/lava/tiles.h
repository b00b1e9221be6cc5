/* An eruption's tiles: finding, adding and waking them. */
#ifndef SS_CL_LAVA_TILES_H
#define SS_CL_LAVA_TILES_H

#include "lava/real.h"

/* The neighbours of a cell or a tile, column by column: NW, W, SW, N, S, NE, E, SE. */
#define NEIGHBOUR_X(k) (((k) + (k) / 4) / 3 - 1)
#define NEIGHBOUR_Y(k) (((k) + (k) / 4) % 3 - 1)
#define NEIGHBOUR_AT(dx, dy) (3 * (dx) + (dy) + 4 - (3 * (dx) + (dy) > 0))
#define OPPOSITE(k) (7 - (k))
/* The cells of each neighbour that touch a tile, a bit for each. */
#define TOUCHING 0x80, 0x88, 0x08, 0xF0, 0x0F, 0x10, 0x11, 0x01

typedef struct eruption {
    ss_lava_sizes sizes;
    global const real *terrain;
    global real *values;
    global ss_tile_links *links;
    global ss_eruption_control *control;
    /* A tile is awake if a neighbour has called it, or from the step at which it is due. */
    global ulong *to_send, *to_receive;
    global uint *due;    /* 0 in a tile that has just sent or received */
    global uint *warmed; /* the last step that its PLANE_TEMPERATURE was worked out for */
    global uint *pending, *hash;
    real rule[RULE_VALUES];
} eruption;

#define LONG_BLOCK 256u /* the most tiles that a group looks through at once */

/* Those of a block that are awake. */
typedef struct tile_list {
    uint count, tiles[LONG_BLOCK];
    uint soonest; /* when a tile of the blocks so far is first due */
} tile_list;

INLINE global real *plane_of(const eruption *lava, uint tile, int plane)
{
    return lava->values + (size_t)tile * TILE_VALUES + plane * TILE_CELLS;
}

/* A tile, and the first of the cells of it that are worked on together. */
typedef struct site {
    global real *values;
    uint tile, cell;
} site;

INLINE site site_at(const eruption *lava, uint tile, uint cell)
{
    return (site){plane_of(lava, tile, 0) + cell, tile, cell};
}

#define AT(at, plane) (*(global cells *)((at).values + (plane)*TILE_CELLS))
#define PATCH_AT(at, plane) (*(global patch *)((at).values + (plane)*TILE_CELLS))

/* Wakes the tiles that touch some cells of a tile, a bit for each. In the CPU form a tile has a
 * byte for the bits of each neighbour, so groups need no atomics. `adds` keeps those already there.
 */
INLINE void call_round(const eruption *lava, global ulong *calls, uint tile, uint bits, bool adds)
{
    global const uint *round = lava->links[tile].round;
#pragma unroll
    for (int k = 0; k < 8; k++) {
        const uint other = round[k];
#if LANES == 1
        global uchar *call = (global uchar *)(calls + other) + OPPOSITE(k);
        if (other)
            *call = (uchar)(adds ? *call | bits : bits);
#else
        const uint touching[8] = {TOUCHING};
        if (other && bits & touching[OPPOSITE(k)])
            atomic_or((global uint *)(calls + other), 1);
#endif
    }
}

INLINE uint first_entry(const eruption *lava, uint key)
{
    return key * 0x9E3779B9u >> (31 - lava->sizes.tile_bits);
}

INLINE uint next_entry(const eruption *lava, uint at)
{
    return (at + 1) & ((2u << lava->sizes.tile_bits) - 1);
}

/* The hash table's entry for a key: its tile, or 0 where it belongs. */
INLINE global uint *entry_for(const eruption *lava, uint key)
{
    uint at = first_entry(lava, key);
    while (lava->hash[at] && lava->links[lava->hash[at]].key != key)
        at = next_entry(lava, at);
    return lava->hash + at;
}

/* NEVER if that is off the terrain. */
INLINE uint key_beside(const ss_lava_sizes *sizes, uint key, int k)
{
    const int x = (int)(key % (uint)sizes->tiles_x) + NEIGHBOUR_X(k);
    const int y = (int)(key / (uint)sizes->tiles_x) + NEIGHBOUR_Y(k);
    return x < 0 || y < 0 || x >= sizes->tiles_x || y >= sizes->tiles_y
               ? NEVER
               : (uint)(y * sizes->tiles_x + x);
}

INLINE int2 cell_on_map(const ss_lava_sizes *sizes, uint key, uint cell)
{
    return (int2)((int)(key % (uint)sizes->tiles_x * TILE_COLUMNS + cell % TILE_COLUMNS),
                  (int)(key / (uint)sizes->tiles_x * TILE_ROWS + cell / TILE_COLUMNS));
}

INLINE real terrain_at(const eruption *lava, int2 at)
{
    const bool inside =
        at.x >= 0 && at.y >= 0 && at.x < lava->sizes.columns && at.y < lava->sizes.rows;
    return inside ? lava->terrain[(size_t)at.y * (size_t)lava->sizes.columns + (size_t)at.x] : NAN;
}

/* Readies a tile whose state is written, and links it to its neighbours. Those before `first_new`
 * are linked to it too. Lanes may take different tiles at once. */
OUT_OF_LINE void link_tile(const eruption *lava, uint tile, uint first_new)
{
    const uint key = lava->links[tile].key;
    const int2 corner = cell_on_map(&lava->sizes, key, 0);
    uint border = 0;
    for (int at = 0; at < 9 * TILE_CELLS; at++) {
        const int2 cell = (int2)(at / 9 % TILE_COLUMNS, at / 9 / TILE_COLUMNS);
        const real height = terrain_at(lava, corner + cell + (int2)(at % 3, at / 3 % 3) - 1);
        border |= (uint)(height != height) << at / 9;
    }
    lava->links[tile].border = border;
    for (int at = STATE_PLANES * TILE_CELLS; at < TILE_PLANES * TILE_CELLS; at++)
        plane_of(lava, tile, 0)[at] = 0;
    for (int k = 0; k < 8; k++) {
        const uint other_key = key_beside(&lava->sizes, key, k);
        const uint other = other_key == NEVER ? 0 : *entry_for(lava, other_key);
        lava->links[tile].round[k] = other;
        if (other && other < first_new)
            lava->links[other].round[OPPOSITE(k)] = tile;
    }
}

/* Gives bare ground to a tile that has only a key, and links it. */
OUT_OF_LINE void furnish(const eruption *lava, uint tile, uint first_new)
{
    for (uint at = 0; at < STATE_PLANES * TILE_CELLS; at++) {
        const real height =
            at < TILE_CELLS ? terrain_at(lava, cell_on_map(&lava->sizes, lava->links[tile].key, at))
                            : 0;
        plane_of(lava, tile, 0)[at] = at / TILE_CELLS == PLANE_CHILL ? 1
                                      : height == height             ? height
                                                                     : 0;
    }
    link_tile(lava, tile, first_new);
}

/* Notes that a tile has liquid, and so needs all its neighbours. */
INLINE void ask_for_neighbours(const eruption *lava, uint tile)
{
    if (atomic_xchg(&lava->links[tile].surrounded, 1) == 0)
        lava->pending[atomic_inc(&lava->control->pending_count)] = tile;
}

/* The rest is for one lane alone. */

/* Finds a tile, or adds it with only its key. 0 if there is no room. */
OUT_OF_LINE uint keep_tile(const eruption *lava, uint key)
{
    global uint *entry = entry_for(lava, key);
    if (!*entry && !(lava->control->tile_count >> lava->sizes.tile_bits)) {
        *entry = lava->control->tile_count++;
        lava->links[*entry] = (ss_tile_links){.key = key};
    }
    return *entry;
}

/* False if there is no room. */
OUT_OF_LINE bool surround(const eruption *lava, uint tile)
{
    for (int k = 0; k < 8; k++) {
        const uint key = key_beside(&lava->sizes, lava->links[tile].key, k);
        if (key != NEVER && !lava->links[tile].round[k] && !keep_tile(lava, key))
            return false;
    }
    return true;
}

#endif
