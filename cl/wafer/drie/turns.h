/* Sharing items of uneven cost among groups. */
#ifndef SS_CL_DRIE_TURNS_H
#define SS_CL_DRIE_TURNS_H

#include "wafer/loops.h"

/* FOR_TURNS gives a group runs of `size` of `count` items; `first` is each run's first. A CPU's
 * driver hands most groups out in advance, so there they draw their turns from the counter `turns`.
 * That is 0 between launches. FOR_SLICE_IN_TURNS is FOR_SLICE, with such runs on a CPU. */
#if LANES == 1

INLINE uint draw_turn(uint count, uint size, global uint *turns)
{
    const uint turn = atomic_inc(turns);
    /* Each group draws one turn too many, and then no more. */
    if (turn + 1 == (count + size - 1) / size + (uint)get_num_groups(0))
        atomic_xchg(turns, 0);
    return turn * size;
}

#define FOR_TURNS(first, count, size, turns)                                                       \
    for (uint first; (first = draw_turn(count, size, turns)) < (count);)
#define FOR_SLICE_IN_TURNS(i, size, turns)                                                         \
    FOR_TURNS (i##_run, count, size, turns)                                                        \
        for (uint i = first_item + i##_run; i < first_item + min(i##_run + (size), count); i++)

#else

#define FOR_TURNS(first, count, size, turns)                                                       \
    for (uint first = (uint)get_group_id(0) * (size); first < (count);                             \
         first += (uint)get_num_groups(0) * (size))
#define FOR_SLICE_IN_TURNS(i, size, turns) FOR_SLICE (i)

#endif
#endif
