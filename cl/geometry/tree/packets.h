/* In the CPU form, eight rays walk the tree together. A step for all costs what a step for one
 * does, so rays that part lose nothing. Each meets the leaves that kd_cast would give it, in the
 * same order, and so has the same answer in any company. */
#ifndef SS_CL_TREE_PACKETS_H
#define SS_CL_TREE_PACKETS_H

#include "geometry/tree/answers.h"
#include "geometry/tree/queries.h"

/* Rays that run the same way along each axis, and so take a node's children in the same order. */
typedef struct kd_packet {
    float enter_from[3][KD_WIDTH], leave_from[3][KD_WIDTH], inverse[3][KD_WIDTH];
    float from[KD_WIDTH], to[KD_WIDTH];
    kd_ray rays[KD_WIDTH];
    uint queries[KD_WIDTH];
    uint count, backwards;
} kd_packet;

#define KD_OCTANTS 8

/* A ray whose `from` is beyond its `to` has no part in the node. */
typedef struct kd_stretches {
    float8 from, to;
    uint node;
} kd_stretches;

/* Adds the ray to the one of KD_OCTANTS packets that runs its way, and gives that. */
INLINE kd_packet *kd_board(const kd_tree *tree, float3 origin, float3 direction, uint query,
                           kd_packet *packets)
{
    kd_crossing crossing;
    kd_stretch stretch = {0, 0, FLT_MAX};
    kd_enter(tree, origin, direction, &crossing, &stretch);
    kd_packet *packet = packets + crossing.backwards % KD_OCTANTS;
    const size_t seat = packet->count++;
#pragma unroll
    for (size_t axis = 0; axis < 3; axis++) {
        packet->enter_from[axis][seat] = crossing.enter_from[axis];
        packet->leave_from[axis][seat] = crossing.leave_from[axis];
        packet->inverse[axis][seat] = crossing.inverse[axis];
    }
    packet->from[seat] = stretch.from;
    packet->to[seat] = stretch.to;
    packet->rays[seat] = kd_ray_of(origin, direction);
    packet->queries[seat] = query;
    packet->backwards = crossing.backwards;
    return packet;
}

/* Takes stretches off the stack until one leads to a leaf with triangles, and leaves that in
 * `found`. No ray goes beyond `farthest`. */
INLINE bool kd_packet_next(const kd_tree *tree, const kd_packet *packet, float8 farthest,
                           kd_stretches *stack, size_t *waiting, kd_stretches *found)
{
    global const uint *words = (global const uint *)tree->nodes;
    const uint all_backwards = packet->backwards;
    while (*waiting > 0) {
        const kd_stretches *last = stack + --*waiting;
        float8 from = last->from, to = LESSER(last->to, farthest);
        if (!KD_BITS(from <= to))
            continue;
        size_t node = last->node;
        uint word;
        while (((word = words[2 * node]) & 3) != KD_LEAF) {
            const size_t axis = word & 3, backwards = all_backwards >> word & 1;
            const size_t near = (word >> 2) + backwards, far = (word >> 2) + 1 - backwards;
            const float plane = as_float(words[2 * node + 1]);
            const float8 inverse = KD_OWN(packet->inverse[axis]);
            const float8 enter = (plane - KD_OWN(packet->enter_from[axis])) * inverse;
            const float8 leave = (plane - KD_OWN(packet->leave_from[axis])) * inverse;
            const float8 far_from = GREATER(enter, from), near_to = LESSER(leave, to);
            if (!KD_BITS(from <= near_to)) {
                node = far;
                from = far_from;
                continue;
            }
            stack[*waiting] = (kd_stretches){far_from, to, (uint)far};
            *waiting += KD_BITS(far_from <= to) != 0;
            node = near;
            to = near_to;
        }
        if (word >> 3) {
            *found = (kd_stretches){from, to, (uint)node};
            return true;
        }
    }
    return false;
}

/* For KD_AT_ONCE triangles from `first` on: the first bit of each row that the ray may hit. */
INLINE uint kd_sift_rows(const kd_ray *ray, const kd_leaf *leaf, uint first)
{
    const uint length = min(leaf->count - first, KD_AT_ONCE);
    uint bits = 0;
#pragma nounroll
    for (uint at = 0; at < length; at += KD_WIDTH) {
        const kd_triple a = kd_sheared(ray, leaf, 0, first + at);
        const kd_triple b = kd_sheared(ray, leaf, 1, first + at);
        const kd_triple c = kd_sheared(ray, leaf, 2, first + at);
        bits |= KD_BITS(kd_same_sign(KD_EDGE(b, c), KD_EDGE(c, a), KD_EDGE(a, b))) << at;
    }
    bits &= UINT_MAX >> (32 - length);
    bits |= bits >> 4;
    bits |= bits >> 2;
    return (bits | bits >> 1) & 0x01010101u;
}

/* Gives `farthest`, brought in to the new hits. All rays are sifted before any branch on a hit. */
INLINE float8 kd_meet_together(const kd_packet *packet, uint present, const kd_leaf *leaf,
                               kd_hit *hits, float8 farthest)
{
    for (uint first = 0; first < leaf->count; first += KD_AT_ONCE) {
        uint rows[KD_WIDTH], meeting = 0;
        for (uint rest = present; rest;) {
            const uint seat = kd_take_bit(&rest);
            rows[seat] = kd_sift_rows(packet->rays + seat, leaf, first);
            meeting |= (uint)(rows[seat] != 0) << seat;
        }
        while (meeting) {
            const uint seat = kd_take_bit(&meeting);
            for (uint rest = rows[seat]; rest;)
                kd_meet_row(packet->rays + seat, leaf, first + kd_take_bit(&rest), 0, hits + seat);
            farthest = KD_PLACES == (int)seat ? (float8)(hits[seat].t) : farthest;
        }
    }
    return farthest;
}

/* Answers the packet's queries and empties it. It stays a leaf ahead of the triangles' tests, while
 * memory brings that leaf. */
OUT_OF_LINE void kd_cast_packet(const kd_tree *tree, kd_packet *packet, global kd_met *answers)
{
    kd_hit hits[KD_WIDTH];
    for (size_t seat = 0; seat < KD_WIDTH; seat++)
        hits[seat] = (kd_hit){KD_NONE, FLT_MAX, (float3)(0)};
    float8 farthest = KD_PLACES < (int)packet->count ? (float8)(FLT_MAX) : (float8)(-1);
    kd_stretches stack[KD_MAX_DEPTH + 1], here = {1, 0, 0}, next;
    stack[0] = (kd_stretches){KD_OWN(packet->from), KD_OWN(packet->to), 0};
    kd_leaf leaf = {0};
    for (size_t waiting = 1;; here = next) {
        const bool has_next = kd_packet_next(tree, packet, farthest, stack, &waiting, &next);
        const kd_leaf ahead =
            has_next ? kd_leaf_of(tree, KD_TRIANGLES, tree->nodes[next.node]) : (kd_leaf){0};
        kd_fetch_leaf(&ahead, KD_TRIANGLES);
        const uint present = KD_BITS(here.from <= LESSER(here.to, farthest));
        farthest = kd_meet_together(packet, present, &leaf, hits, farthest);
        if (!has_next)
            break;
        leaf = ahead;
    }
#pragma nounroll
    for (size_t seat = 0; seat < packet->count; seat++) {
        const kd_hit *hit = hits + seat;
        answers[packet->queries[seat]] = (kd_met){hit->triangle,
                                                  hit->triangle == KD_NONE ? INFINITY : hit->t,
                                                  {hit->weights.x, hit->weights.y, hit->weights.z}};
    }
    packet->count = 0;
}

#endif
