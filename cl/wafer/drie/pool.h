/* Collecting the pool of bricks that holds the solid while it is eroded. */
#include "wafer/distance.h"
#include "wafer/drie/layout.h"

/* POOL_FLAG marks the used bricks in `numbers`. The other two passes have the scan of those flags
 * there, with one more entry. The items are bricks for POOL_MOVE, and otherwise places. */
KERNEL collect_bricks(uint count, uint pass, global uint *index, global uint *numbers,
                      global const short *from, global short *to)
{
    PLAIN_LOOP
    FOR_SHARE (place, item_share(0, pass == POOL_MOVE ? 0 : count)) {
        if (pass == POOL_RENUMBER)
            index[place] = numbers[index[place]];
        else if (index[place] > VOXEL_BRICK_INSIDE)
            atomic_or(numbers + index[place], 1u);
    }
    FOR_SHARE (brick, group_share(0, pass == POOL_MOVE ? count : 0)) {
        PLAIN_LOOP
        FOR_LANES (row, numbers[brick + 1] > numbers[brick] ? 64 : 0)
            vstore8(vload8((size_t)brick * 64 + row, from), (size_t)numbers[brick] * 64 + row, to);
    }
}
