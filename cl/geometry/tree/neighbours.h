/* Searches among points. queries.h describes them. */
#ifndef SS_CL_TREE_NEIGHBOURS_H
#define SS_CL_TREE_NEIGHBOURS_H

#include "geometry/tree/walk.h"

INLINE uint kd_nearest(const kd_tree *tree, float3 p, uint k, float limit2, uint *indices,
                       float *distances2)
{
    /* The bits of the squared distance, then the index, so that one comparison settles ties too. */
    ulong best[KD_MAX_NEIGHBOURS], worst = upsample(as_uint(limit2), KD_NONE);
    uint found = 0;
    kd_walk walk;
    kd_leaf leaf;
    kd_walk_start(tree, p, &walk);
    while (kd_walk_next(tree, KD_POINTS, &walk, limit2, &leaf)) {
        const uint count = leaf.alike ? min(leaf.count, k) : leaf.count;
        for (uint column = 0; column < count; column += KD_WIDTH) {
            const kd_triple gap = kd_rows_from(&leaf, 0, column, p);
            const kd_floats gap2 = KD_DOT(gap, gap);
            float each[KD_WIDTH];
            KD_STORE(gap2, each);
            for (uint bits = kd_bits_within(gap2 <= limit2, column, count); bits;) {
                const uint bit = kd_take_bit(&bits);
                const ulong key =
                    upsample(as_uint(each[bit]), kd_index(&leaf, KD_POINTS, column + bit));
                if (key > worst)
                    continue;
                found += found < k;
                size_t slot = found - 1;
                for (; slot > 0 && best[slot - 1] > key; slot--)
                    best[slot] = best[slot - 1];
                best[slot] = key;
                worst = found == k ? best[k - 1] : worst;
            }
            limit2 = as_float((uint)(worst >> 32));
        }
    }
#pragma nounroll
    for (uint i = 0; i < found; i++) {
        indices[i] = (uint)best[i];
        distances2[i] = as_float((uint)(best[i] >> 32));
    }
    return found;
}

struct kd_ball {
    kd_walk walk;
    kd_leaf leaf;
    float radius2, each[KD_WIDTH];
    uint next_column, bits;
};

INLINE void kd_ball_start(const kd_tree *tree, float3 p, float radius2, kd_ball *ball)
{
    kd_walk_start(tree, p, &ball->walk);
    ball->radius2 = radius2;
    ball->leaf.count = ball->next_column = ball->bits = 0;
}

INLINE bool kd_ball_next(const kd_tree *tree, kd_ball *ball, uint *index, float *distance2)
{
    while (!ball->bits) {
        if (ball->next_column >= ball->leaf.count) {
            if (!kd_walk_next(tree, KD_POINTS, &ball->walk, ball->radius2, &ball->leaf))
                return false;
            ball->next_column = 0;
        }
        const kd_triple gap =
            kd_rows_from(&ball->leaf, 0, ball->next_column, vload3(0, ball->walk.p));
        const kd_floats gap2 = KD_DOT(gap, gap);
        KD_STORE(gap2, ball->each);
        ball->bits = kd_bits_within(gap2 <= ball->radius2, ball->next_column, ball->leaf.count);
        ball->next_column += KD_WIDTH;
    }
    const uint bit = kd_take_bit(&ball->bits);
    *index = kd_index(&ball->leaf, KD_POINTS, ball->next_column - KD_WIDTH + bit);
    *distance2 = ball->each[bit];
    return true;
}

#endif
