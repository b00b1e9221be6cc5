/* Searches among points. queries.h describes them. */
#ifndef SS_CL_TREE_NEIGHBOURS_H
#define SS_CL_TREE_NEIGHBOURS_H

#include "geometry/tree/shortlist.h"

INLINE uint kd_nearest(const kd_tree *tree, float3 p, uint k, float limit2, uint *indices,
                       float *distances2)
{
    kd_shortlist list;
    kd_walk walk;
    kd_leaf leaf;
    kd_shortlist_start(&list, k, limit2);
    kd_walk_start(tree, p, &walk);
    while (kd_walk_next(tree, KD_POINTS, &walk, kd_limit2_of(&list, k), &leaf))
        kd_offer_leaf(&list, k, &leaf, p);
    uint found = 0;
#pragma nounroll
    for (; found < k && (uint)list.keys[found] != KD_NONE; found++) {
        indices[found] = (uint)list.keys[found];
        distances2[found] = kd_distance2_of(list.keys[found]);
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
