/* Copies the references of the large nodes that are split to their children, in order. */
#ifndef SS_CL_TREE_SCATTER_H
#define SS_CL_TREE_SCATTER_H

#include "geometry/tree/chunks.h"

#if BOXES

/* The boxes of a triangle's parts on either side of a plane, widened for rounding. */
OUT_OF_LINE uint16 bound_parts(global const float *points, global const uint *corners, uint axis,
                               float plane)
{
    uint8 left = NO_BOX, right = NO_BOX;
#pragma nounroll
    for (uint edge = 0; edge < 3; edge++) {
        const float3 from = vload3(corners[edge], points);
        const float3 to = vload3(corners[(edge + 1) % 3], points);
        const float start = points[3 * (size_t)corners[edge] + axis];
        const float end = points[3 * (size_t)corners[(edge + 1) % 3] + axis];
        if (start <= plane)
            left = min(left, box_between(from, from));
        if (start >= plane)
            right = min(right, box_between(from, from));
        if ((start < plane && end > plane) || (start > plane && end < plane)) {
            const float3 crossing = from + (to - from) * ((plane - start) / (end - start));
            const float3 error = (fabs(from) + fabs(to)) * 0x1p-21f;
            const uint8 box = box_between(crossing - error, crossing + error);
            left = min(left, box);
            right = min(right, box);
        }
    }
    return (uint16)(left, right);
}

/* The part of `box` within `limit`, with its own index and flag; all of it if they do not meet. */
INLINE uint8 clipped(uint8 box, uint8 limit)
{
    limit.s37 = 0;
    const uint8 both = max(box, limit);
    return any(both.s012 > ~both.s456) ? box : both;
}

#endif

/* A chunk's way to the children of its node. */
typedef struct parting {
    uint axis, plane;
    global reference *left, *right;
} parting;

INLINE parting parting_of(const build *b, const chunk *part, uint number)
{
    global const kd_task *task = part->task;
    const uint axis = task->axis % KD_LEAF;
    global const uint *before = (global const uint *)(b->rows + number);
    global reference *children = b->children + task->target;
    return (parting){axis, key_of_float(task->planes[axis]), children + before[axis],
                     children + task->size.split.left + before[4 + axis]};
}

INLINE bool goes_right(global const reference *item, const parting *way)
{
    global const uint *words = (global const uint *)item;
    return (BOXES ? ~words[4 + way->axis] : words[way->axis]) > way->plane;
}

INLINE bool goes_both_ways(global const reference *item, const parting *way)
{
    return BOXES && goes_right(item, way) & (((global const uint *)item)[way->axis] < way->plane);
}

INLINE void cut_in_two(const build *b, global const reference *item, const parting *way,
                       global reference *left, global reference *right)
{
#if BOXES
    const uint8 box = *item, word = (uint8)(0, 1, 2, 3, 4, 5, 6, 7);
    uint8 before = word == 4 + way->axis ? (uint8)(~way->plane) : box;
    uint8 after = word == way->axis ? (uint8)(way->plane) : box;
    if (box.s7 == 0) {
        const uint16 parts = bound_parts(b->points, b->corners + 3 * (size_t)box.s3, way->axis,
                                         float_of_key(way->plane));
        before = clipped(before, parts.lo);
        after = clipped(after, parts.hi);
    }
    *left = before;
    *right = after;
#endif
}

#if LANES == 1

/* The left child's references may take the place of `items`. */
ITEM_BODY void part_references(const build *b, global const reference *items, uint count,
                               parting way)
{
#pragma nounroll
    for (size_t i = 0; i < count; i++) {
        global const reference *item = items + i;
        if (goes_both_ways(item, &way)) {
            cut_in_two(b, item, &way, way.left++, way.right++);
            continue;
        }
        const size_t beyond = goes_right(item, &way);
        *(beyond ? way.right : way.left) = *item;
        way.left += 1 - beyond;
        way.right += beyond;
    }
}

GROUP_BODY void scatter(share own, const build *restrict b)
{
    FOR_SHARE (number, own) {
        const chunk part = chunk_at(b, number);
        if (part.task->axis != KD_LEAF)
            part_references(b, part.references, part.count, parting_of(b, &part, number));
    }
}

#else

/* Each reference sets a bit if it goes left, and the bit after that if it goes right. */
#define LEFT_BITS 0x55555555u

GROUP_BODY void scatter(share own, const build *restrict b, local uint *pool)
{
    FOR_SHARE (number, own) {
        const chunk part = chunk_at(b, number);
        const parting way = parting_of(b, &part, number);
        const uint count = part.task->axis == KD_LEAF ? 0 : part.count;
        FOR_LANES (word, CHUNK / 16)
            pool[word] = 0;
        SYNC();
        FOR_LANES (i, count) {
            global const reference *item = part.references + i;
            const uint sides = goes_both_ways(item, &way) ? 3 : goes_right(item, &way) ? 2 : 1;
            GROUP_OR(pool + i / 16, sides << 2 * (i % 16));
        }
        SYNC();
        FOR_LANES (i, count) {
            uint left = 0, right = 0;
#pragma nounroll
            for (uint word = 0; word <= i / 16; word++) {
                const uint before = pool[word] & (word < i / 16 ? ~0u : (1u << 2 * (i % 16)) - 1);
                left += popcount(before & LEFT_BITS);
                right += popcount(before & ~LEFT_BITS);
            }
            const uint sides = pool[i / 16] >> 2 * (i % 16) & 3;
            if (sides == 3)
                cut_in_two(b, part.references + i, &way, way.left + left, way.right + right);
            else
                *(sides == 2 ? way.right + right : way.left + left) = part.references[i];
        }
        SYNC();
    }
}

#endif
#endif
