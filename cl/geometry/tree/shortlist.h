/* The `k` nearest points that a search has met. A key is the bits of the squared distance and then
 * the index, so that one comparison settles ties too. */
#ifndef SS_CL_TREE_SHORTLIST_H
#define SS_CL_TREE_SHORTLIST_H

#include "geometry/tree/walk.h"

/* Rising keys. Those not yet taken hold the limit and KD_NONE. */
typedef union kd_shortlist {
    long keys[KD_MAX_NEIGHBOURS];
#if LANES == 1
    long4 fours[KD_MAX_NEIGHBOURS / 4];
#endif
} kd_shortlist;

INLINE long kd_key(float distance2, uint index)
{
    return upsample(as_int(distance2), index);
}

INLINE float kd_distance2_of(long key)
{
    return as_float((int)(key >> 32));
}

#if LANES == 1

INLINE void kd_shortlist_start(kd_shortlist *list, uint k, float limit2)
{
#pragma nounroll
    for (size_t four = 0; 4 * four < k; four++)
        list->fours[four] = kd_key(limit2, KD_NONE);
}

/* Rewrites the whole list, which costs a CPU less than a wrong guess of where the key belongs. */
INLINE void kd_shortlist_insert(kd_shortlist *list, uint k, long key)
{
    long4 before = 0;
#pragma nounroll
    for (size_t four = 0; 4 * four < k; four++) {
        const long4 own = list->fours[four], moved = (long4)(before.w, own.xyz);
        list->fours[four] = own > key ? (moved > key ? moved : (long4)(key)) : own;
        before = own;
    }
}

/* For a `k` of 1, without a branch for each point. */
INLINE void kd_offer_for_first(kd_shortlist *list, const kd_leaf *leaf, uint count, float3 p)
{
    /* Indices rise along a leaf, so the first of equals is the lowest. */
    int8 least = INT_MAX, columns = 0;
#pragma nounroll
    for (uint column = 0; column < count; column += KD_WIDTH) {
        const kd_triple gap = kd_rows_from(leaf, 0, column, p);
        const int8 bits = as_int8(KD_DOT(gap, gap)), at = KD_PLACES + (int)column;
        const int8 is_nearer = (bits < least) & (at < (int)count);
        least = is_nearer ? bits : least;
        columns = is_nearer ? at : columns;
    }
    const int distance2 = kd_least_of(least);
    const int column = kd_least_of(least == distance2 ? columns : (int8)(INT_MAX));
    list->keys[0] =
        min(list->keys[0], kd_key(as_float(distance2), kd_index(leaf, KD_POINTS, column)));
}

#else

INLINE void kd_shortlist_start(kd_shortlist *list, uint k, float limit2)
{
#pragma nounroll
    for (uint slot = 0; slot < k; slot++)
        list->keys[slot] = kd_key(limit2, KD_NONE);
}

INLINE void kd_shortlist_insert(kd_shortlist *list, uint k, long key)
{
    if (key > list->keys[k - 1])
        return;
    uint slot = k - 1;
    for (; slot > 0 && list->keys[slot - 1] > key; slot--)
        list->keys[slot] = list->keys[slot - 1];
    list->keys[slot] = key;
}

#endif

INLINE float kd_limit2_of(const kd_shortlist *list, uint k)
{
    return kd_distance2_of(list->keys[k - 1]);
}

INLINE void kd_offer_leaf(kd_shortlist *list, uint k, const kd_leaf *leaf, float3 p)
{
    const uint count = leaf->alike ? min(leaf->count, k) : leaf->count;
#if LANES == 1
    if (k == 1) {
        kd_offer_for_first(list, leaf, count, p);
        return;
    }
#endif
    for (uint first = 0; first < count; first += KD_AT_ONCE) {
        const float limit2 = kd_limit2_of(list, k);
        const uint length = min(count - first, KD_AT_ONCE);
        float each[KD_AT_ONCE];
        uint bits = 0;
#pragma nounroll
        for (uint at = 0; at < length; at += KD_WIDTH) {
            const kd_triple gap = kd_rows_from(leaf, 0, first + at, p);
            const kd_floats gap2 = KD_DOT(gap, gap);
            KD_STORE(gap2, each + at);
            bits |= kd_bits_within(gap2 <= limit2, at, length) << at;
        }
        while (bits) {
            const uint bit = kd_take_bit(&bits);
            kd_shortlist_insert(list, k, kd_key(each[bit], kd_index(leaf, KD_POINTS, first + bit)));
        }
    }
}

#endif
