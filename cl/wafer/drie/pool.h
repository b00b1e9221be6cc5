/* Collecting the pool of bricks that holds the solid while it is eroded. */
#include "wafer/distance.h"

KERNEL flag_used_bricks(uint count, global const uint *index, global uint *used)
{
    PLAIN_LOOP
    FOR_ITEMS (place, count)
        if (index[place] > VOXEL_BRICK_INSIDE)
            atomic_or(used + index[place], 1u);
}

/* `numbers` is the scan of the flags, with one more entry. */
KERNEL move_used_bricks(uint count, global const uint *numbers, global const short *from,
                        global short *to)
{
    FOR_GROUP_ITEMS (brick, count)
        FOR_LANES (row, numbers[brick + 1] > numbers[brick] ? 64 : 0)
            vstore8(vload8((size_t)brick * 64 + row, from), (size_t)numbers[brick] * 64 + row, to);
}

KERNEL renumber_bricks(uint count, global const uint *numbers, global uint *index)
{
    PLAIN_LOOP
    FOR_ITEMS (place, count)
        index[place] = numbers[index[place]];
}
