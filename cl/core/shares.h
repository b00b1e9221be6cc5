/* A kernel's work, apart from its entry point. PoCL compiles an entry point three times over, but a
 * function that it calls only once, provided that this asks for no work-item's number. */
#ifndef SS_CL_SHARES_H
#define SS_CL_SHARES_H

#include "core/lanes.h"

/* An ITEM_BODY uses neither LANE nor SYNC. A GROUP_BODY may use both. */
#ifdef POCL_DEVICE_ADDRESS_BITS
#define ITEM_BODY OUT_OF_LINE
#else
#define ITEM_BODY INLINE
#endif
#if LANES == 1
#define GROUP_BODY ITEM_BODY
#else
#define GROUP_BODY INLINE
#endif

/* The items that fall to one work-item or one group, of the `count` from `first` on. */
typedef struct share {
    uint first, end, stride;
} share;

INLINE share group_share(uint first, uint count)
{
    return (share){first + share_start(count, get_group_id(0)),
                   first + share_start(count, get_group_id(0) + 1), 1};
}

INLINE share item_share(uint first, uint count)
{
    if (LANES == 1)
        return group_share(first, count);
    return (share){first + (uint)get_global_id(0), first + count, (uint)get_global_size(0)};
}

#define FOR_SHARE(i, own)                                                                          \
    for (uint i = (own).first, i##_end = (own).end, i##_stride = LANES == 1 ? 1 : (own).stride;    \
         i < i##_end; i += i##_stride)

#endif
