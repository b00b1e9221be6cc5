/* An eruption's tiles: finding, adding and waking them. */
#ifndef SS_CL_LAVA_TILES_H
#define SS_CL_LAVA_TILES_H

#include "lava/real.h"

typedef struct eruption {
    ss_lava_sizes sizes;
    global const real *terrain;
    global real *values;
    global ss_tile_links *links;
    global uint *marked; /* the last step that a tile has been listed for */
    global uint *due;    /* no cell of a sleeping tile freezes before this step */
    global uint *pending, *hash;
    real rule[RULE_VALUES];
} eruption;

/* The tiles that are awake in `step`. */
typedef struct tile_list {
    global uint *tiles;
    uint step;
} tile_list;

INLINE global real *plane_of(const eruption *lava, uint tile, int plane)
{
    return lava->values + (size_t)tile * TILE_VALUES + plane * TILE_CELLS;
}

#define AT(lava, at, plane) (*(global cells *)(plane_of(lava, (at).tile, plane) + (at).cell))

#if LANES == 1

typedef JOIN(REAL, 4) tile_row;

INLINE tile_row row_beside(const eruption *lava, const uint round[9], int plane, int dx, int y)
{
    const int middle = y < 0 ? 1 : y < TILE_ROWS ? 4 : 7, first = (y & 1) * TILE_COLUMNS;
    const tile_row own = *(global tile_row *)(plane_of(lava, round[middle], plane) + first);
    const tile_row other = *(global tile_row *)(plane_of(lava, round[middle + dx], plane) + first);
    return dx < 0 ? (tile_row)(other.w, own.xyz) : dx > 0 ? (tile_row)(own.yzw, other.x) : own;
}

/* The values of the cells that lie (dx, dy) away. */
INLINE cells beside(const eruption *lava, const uint round[9], site at, int plane, int dx, int dy)
{
    return (cells)(row_beside(lava, round, plane, dx, dy),
                   row_beside(lava, round, plane, dx, dy + 1));
}

INLINE void wake(const eruption *lava, tile_list list, uint *count, uint tile, bool wanted)
{
    const uint marked = lava->marked[tile];
    const bool added = wanted & (marked < list.step);
    lava->marked[tile] = added ? list.step : marked;
    list.tiles[*count] = tile;
    *count += added;
}

#define FIRST_TO_SET(flag) (*(flag) ? false : (*(flag) = 1))

#else

INLINE cells beside(const eruption *lava, const uint round[9], site at, int plane, int dx, int dy)
{
    const int x = (int)(at.cell % TILE_COLUMNS) + dx, y = (int)(at.cell / TILE_COLUMNS) + dy;
    const uint tile = lava->links[at.tile].round[4 + (x >> 2) + 3 * (y >> 1)];
    return plane_of(lava, tile, plane)[(y & 1) * TILE_COLUMNS + (x & 3)];
}

INLINE void wake(const eruption *lava, tile_list list, local uint *count, uint tile, bool wanted)
{
    if (wanted && atomic_max(lava->marked + tile, list.step) < list.step)
        list.tiles[atomic_inc(count)] = tile;
}

#define FIRST_TO_SET(flag) (atomic_xchg(flag, 1) == 0)

#endif

INLINE void load_links(const eruption *lava, uint tile, uint round[9])
{
#pragma unroll
    for (int k = 0; k < 9; k++)
        round[k] = lava->links[tile].round[k];
}

/* Wakes the tiles that hold or touch some cells of a tile, a bit for each. */
INLINE void wake_round(const eruption *lava, tile_list list, SHARED uint *count,
                       const uint round[9], uint bits)
{
    const uint touching[9] = {0x01, 0x0F, 0x08, 0x11, 0xFF, 0x88, 0x10, 0xF0, 0x80};
#pragma unroll
    for (int k = 0; k < 9; k++)
        wake(lava, list, count, round[k], bits & touching[k]);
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
    const int x = (int)(key % (uint)sizes->tiles_x) + k % 3 - 1;
    const int y = (int)(key / (uint)sizes->tiles_x) + k / 3 - 1;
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

/* Enters a tile whose state is written, without links. Lanes may enter different ones at once. */
OUT_OF_LINE void enter_tile(const eruption *lava, uint tile, uint key)
{
    ss_tile_links links = {.key = key};
    for (uint at = 0; at < 9 * TILE_CELLS; at++) {
        const int2 step = (int2)((int)at % 3, (int)at / 3 % 3) - 1;
        const real height = terrain_at(lava, cell_on_map(&lava->sizes, key, at / 9) + step);
        links.border |= (uint)(height != height) << at / 9;
    }
    lava->links[tile] = links;
    for (uint at = first_entry(lava, key); atomic_cmpxchg(lava->hash + at, 0, tile) != 0;)
        at = next_entry(lava, at);
    for (int at = STATE_PLANES * TILE_CELLS; at < TILE_PLANES * TILE_CELLS; at++)
        plane_of(lava, tile, 0)[at] = 0;
    lava->marked[tile] = 0;
    lava->due[tile] = NEVER;
}

/* Links a tile to its neighbours, and with `both_ways` them to it. */
OUT_OF_LINE void link_tile(const eruption *lava, uint tile, bool both_ways)
{
    for (int k = 0; k < 9; k++) {
        const uint other_key = key_beside(&lava->sizes, lava->links[tile].key, k);
        const uint other = other_key == NEVER ? 0 : *entry_for(lava, other_key);
        lava->links[tile].round[k] = other;
        if (other && both_ways)
            lava->links[other].round[8 - k] = tile;
    }
}

/* The rest is for one lane alone. */

/* Finds a tile, or adds it with bare ground. 0 if there is no room. */
OUT_OF_LINE uint keep_tile(const eruption *lava, uint *tile_count, uint key)
{
    const uint found = *entry_for(lava, key);
    if (found || *tile_count >> lava->sizes.tile_bits)
        return found;
    const uint tile = (*tile_count)++;
    for (uint at = 0; at < STATE_PLANES * TILE_CELLS; at++) {
        const real height =
            at < TILE_CELLS ? terrain_at(lava, cell_on_map(&lava->sizes, key, at)) : 0;
        plane_of(lava, tile, 0)[at] = at / TILE_CELLS == PLANE_CHILL ? 1
                                      : height == height             ? height
                                                                     : 0;
    }
    enter_tile(lava, tile, key);
    link_tile(lava, tile, true);
    return tile;
}

/* A tile with liquid needs all its neighbours. False if there is no room. */
OUT_OF_LINE bool surround(const eruption *lava, uint *tile_count, uint tile)
{
    for (int k = 0; k < 9; k++) {
        const uint key = key_beside(&lava->sizes, lava->links[tile].key, k);
        if (key != NEVER && !lava->links[tile].round[k] && !keep_tile(lava, tile_count, key))
            return false;
    }
    lava->links[tile].surrounded = 1;
    return true;
}

#endif
