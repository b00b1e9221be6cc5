/* Empty boxes, which a ray crosses in one step. The same cover serves the cells of a brick and the
 * bricks of a block of 8 x 8 x 8. A set of either is eight words, one for each z, of bits 8 y + x.
 */
#include "core/bits.h"
#include "wafer/drie/shape.h"

INLINE ulong rectangle(int3 low, int3 high)
{
    const ulong row = (255u >> (7 - high.x)) & (255u << low.x);
    return row * 0x0101010101010101UL & ~0UL >> 8 * (7 - high.y) & ~0UL << 8 * low.y;
}

/* Grows upwards and downwards first, as ions fly. */
INLINE void grow_box(const ulong blocked[8], int3 *low, int3 *high)
{
    const ulong column = rectangle(*low, *high);
    while (low->z > 0 && !(blocked[low->z - 1] & column))
        low->z--;
    while (high->z < 7 && !(blocked[high->z + 1] & column))
        high->z++;
    ulong shadow = 0;
    PLAIN_LOOP
    for (int z = low->z; z <= high->z; z++)
        shadow |= blocked[z];
    for (bool grown = true; grown;) {
        grown = false;
#pragma unroll
        for (int side = 0; side < 4; side++) {
            const int3 wider_low = *low - (int3)(side == 0, side == 1, 0);
            const int3 wider_high = *high + (int3)(side == 2, side == 3, 0);
            if ((wider_low.x | wider_low.y | wider_high.x | wider_high.y) & ~7 ||
                shadow & rectangle(wider_low, wider_high))
                continue;
            *low = wider_low;
            *high = wider_high;
            grown = true;
        }
    }
}

/* Gives each member of `wanted` the word of a box that holds it and nothing `blocked`. */
OUT_OF_LINE void cover_with_boxes(const ulong blocked[8], ulong wanted[8], global int *words,
                                  uint row_pitch, uint slice_pitch)
{
    PLAIN_LOOP
    for (int z = 0; z < 8; z++) {
        while (wanted[z]) {
            const int seed = (int)LOWEST_BIT(wanted[z]);
            int3 low = (int3)(seed & 7, seed >> 3, z), high = low;
            grow_box(blocked, &low, &high);
            const int word = BOX_WORD(low.x, low.y, low.z, high.x + 1, high.y + 1, high.z + 1);
            const ulong covered = rectangle(low, high);
            for (int k = z; k <= high.z; k++) {
                for (ulong left = wanted[k] & covered; left; left &= left - 1) {
                    const uint at = LOWEST_BIT(left);
                    words[(uint)k * slice_pitch + (at >> 3) * row_pitch + (at & 7)] = word;
                }
                wanted[k] &= ~covered;
            }
        }
    }
}

ITEM_BODY void box_brick(uint slot, global const ulong *surface, global const ulong *gas,
                         global const ulong *solid, global int *words)
{
    ulong blocked[8], wanted[8];
    for (uint z = 0; z < 8; z++) {
        blocked[z] = surface[slot * 8 + z] | solid[slot * 8 + z];
        wanted[z] = gas[slot * 8 + z];
    }
    cover_with_boxes(blocked, wanted, words + (size_t)slot * VOXEL_BRICK_SIZE, 8, 64);
}

ITEM_BODY void box_block(ss_slab slab, uint block, global int *places)
{
    const int blocks_x = (slab.bricks_x + 7) / 8, blocks_y = (slab.bricks_y + 7) / 8;
    const int3 first = 8 * (int3)((int)block % blocks_x, (int)block / blocks_x % blocks_y,
                                  (int)block / blocks_x / blocks_y);
    const int3 size = min((int3)(slab.bricks_x, slab.bricks_y, slab.bricks_z) - first, (int3)8);
    global int *words = places + slab_place(&slab, first.x, first.y, first.z);
    ulong blocked[8] = {0}, wanted[8] = {0};
    PLAIN_LOOP
    for (int z = 0; z < size.z; z++) {
        PLAIN_LOOP
        for (int y = 0; y < size.y; y++) {
            PLAIN_LOOP
            for (int x = 0; x < size.x; x++) {
                const bool empty = words[slab_place(&slab, x, y, z)] == WORD_EMPTY;
                wanted[z] |= (ulong)empty << (8 * y + x);
                blocked[z] |= (ulong)!empty << (8 * y + x);
            }
        }
    }
    cover_with_boxes(blocked, wanted, words, (uint)slab.bricks_x,
                     (uint)(slab.bricks_x * slab.bricks_y));
}

/* The items are the `blocks`, then the listed bricks. `surface`, `gas` and `solid` hold a set for
 * each of those. */
KERNEL box_gas(SLICE_PARAMETERS, ss_slab slab, uint blocks, global int *places,
               global const ulong *surface, global const ulong *gas, global const ulong *solid,
               global int *words)
{
    FOR_SLICE (item) {
        if (item < blocks)
            box_block(slab, item, places);
        else
            box_brick(item - blocks, surface, gas, solid, words);
    }
}
