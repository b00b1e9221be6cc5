/* The large-node stage: a level of nodes at once, in parallel over chunks of their references. Node
 * n has the chunks from starts[n] up to starts[n + 1], and a small node has none. The host folds
 * the chunks' rows into the nodes' with a segmented reduction and a segmented scan. */
#ifndef SS_CL_TREE_LARGE_NODES_H
#define SS_CL_TREE_LARGE_NODES_H

#include "geometry/tree/references.h"
#include "parallel/segment_of.h"

#define CHUNK (LANES == 1 ? KD_CHUNK_ON_CPU : KD_CHUNK_ON_GPU)
#define LEVEL                                                                                      \
    global const kd_task *tasks, global const uint *starts, uint task_count,                       \
        global const reference *restrict references

typedef struct chunk {
    uint task;
    size_t first, end;
} chunk;

INLINE chunk chunk_at(uint number, global const kd_task *tasks, global const uint *starts,
                      uint task_count)
{
    const uint task = segment_of(starts, task_count, number);
    const size_t first = tasks[task].first + (size_t)(number - starts[task]) * CHUNK;
    return (chunk){task, first, min(first + CHUNK, (size_t)tasks[task].first + tasks[task].count)};
}

KERNEL bound_chunks(uint count, LEVEL, global uint8 *rows)
{
    FOR_ITEMS (number, count) {
        const chunk part = chunk_at(number, tasks, starts, task_count);
        uint8 bounds = NO_BOX;
        for (size_t i = part.first; i < part.end; i++)
            bounds = min(bounds, BOX_OF(references[i]));
        rows[number] = bounds;
    }
}

/* Moves each plane to a face of a box, if a sample has one near: on a grid it then cuts nothing. */
INLINE float3 snap_planes(float3 planes, float3 size, global const reference *references,
                          uint count)
{
    float3 snapped = planes, nearest = 0.125f * size;
    for (uint sample = 0; sample < 16; sample++) {
        const float3 face = floats_of(BOX_OF(references[(ulong)count * sample / 16]).lo);
        const float3 gap = fabs(face - planes);
        snapped = gap < nearest ? face : snapped;
        nearest = gap < nearest ? gap : nearest;
    }
    return snapped;
}

/* Cuts off empty space, and offers a plane on each axis. */
KERNEL offer_planes(uint count, global kd_task *tasks, global const reference *references,
                    global const uint8 *node_bounds)
{
    FOR_ITEMS (number, count) {
        global kd_task *task = tasks + number;
        if (task->count <= SMALL)
            continue;
        const kd_box bounds = ends_of(node_bounds[number]);
        kd_box cell = task->cell;
        task->depth += cut_empty_space(&cell, &bounds, task->count, task->depth);
        task->cell = cell;
        const float3 low = vload3(0, bounds.low), high = vload3(0, bounds.high);
        float3 planes =
            (float3)(middle(low.x, high.x), middle(low.y, high.y), middle(low.z, high.z));
        if (BOXES)
            planes = snap_planes(planes, high - low, references + task->first, task->count);
        vstore3(planes, 0, task->planes);
    }
}

/* For all three planes at once. */
KERNEL count_sides(uint count, LEVEL, global uint8 *rows)
{
    FOR_ITEMS (number, count) {
        const chunk part = chunk_at(number, tasks, starts, task_count);
        const uint4 planes = keys_of(vload3(0, tasks[part.task].planes));
        int4 left = 0, right = 0;
        for (size_t i = part.first; i < part.end; i++) {
            const uint8 box = BOX_OF(references[i]);
            const int4 beyond = box.hi < ~planes;
            left -= (box.lo < planes) | ~beyond;
            right -= beyond;
        }
        rows[number] = as_uint8((int8)(left, right));
    }
}

/* The axis of least cost by the surface-area heuristic. The longest would halve a row of long thin
 * triangles for ever without parting any. */
INLINE uint cheapest_axis(const kd_task *task, const kd_box *bounds, uint8 sides, bool slivers)
{
    const uint longest = longest_axis(bounds);
    const float scale = 1 / (bounds->high[longest] - bounds->low[longest]);
    /* The margin keeps flat nodes square, and gives a line an area. */
    const float margin = 0.05f;
    float size[3];
    for (uint axis = 0; axis < 3; axis++)
        size[axis] = (bounds->high[axis] - bounds->low[axis]) * scale + margin;
    uint best = KD_LEAF;
    float least = INFINITY;
    for (uint axis = 0; axis < 3; axis++) {
        const float left = along(sides.lo, axis), right = along(sides.hi, axis);
        /* Slivers' boxes shrink as they are cut, so a split that parts nothing yet may still pay.
         */
        const bool parts = slivers || min(left, right) <= 0.9f * task->count;
        if (left == 0 || right == 0 || !parts || left + right > task->allowance * task->count)
            continue;
        const float u = size[(axis + 1) % 3], v = size[(axis + 2) % 3];
        const float before = (task->planes[axis] - bounds->low[axis]) * scale + margin;
        const float after = (bounds->high[axis] - task->planes[axis]) * scale + margin;
        const float cost = left * (u * v + before * (u + v)) + right * (u * v + after * (u + v));
        if (cost < least) {
            least = cost;
            best = axis;
        }
    }
    return best;
}

/* Chooses one of the planes, or makes a leaf. */
INLINE void decide_large(kd_task *task, uint8 box, uint8 sides, global uint2 *draft)
{
    const kd_box bounds = ends_of(box);
    const uint longest = longest_axis(&bounds);
    const bool alike = !(bounds.high[longest] > bounds.low[longest]);
    task->axis = alike || task->depth >= KD_MAX_DEPTH ? KD_LEAF
                 : BOXES ? cheapest_axis(task, &bounds, sides, box.s7 == 0)
                         : longest;
    if (task->axis == KD_LEAF) {
        *draft = leaf_node(0, task->count, alike);
        task->size.subtree.nodes = 1;
        task->size.subtree.references = task->count;
    } else {
        task->depth++;
        task->size.split.left = along(sides.lo, task->axis);
        task->size.split.right = along(sides.hi, task->axis);
    }
}

#if BOXES

/* The boxes of a triangle's parts on either side of a plane, widened for rounding. */
OUT_OF_LINE uint16 bound_parts(global const float *points, global const uint *corners, uint axis,
                               float plane)
{
    uint8 left = NO_BOX, right = NO_BOX;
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

/* Copies the references of the nodes that are split to their children, in order. */
KERNEL scatter(uint count, LEVEL, global const uint8 *rows, global const float *points,
               global const uint *corners, global reference *restrict children)
{
    FOR_ITEMS (number, count) {
        const chunk part = chunk_at(number, tasks, starts, task_count);
        global const kd_task *task = tasks + part.task;
        const uint axis = task->axis;
        if (axis == KD_LEAF)
            continue;
        const uint plane = key_of_float(task->planes[axis]);
        size_t left = task->target + along(rows[number].lo, axis);
        size_t right = task->target + task->size.split.left + along(rows[number].hi, axis);
        for (size_t i = part.first; i < part.end; i++) {
            global const uint *words = (global const uint *)(references + i);
            const bool beyond = (BOXES ? ~words[4 + axis] : words[axis]) > plane;
#if BOXES
            if (beyond & (words[axis] < plane)) {
                const uint8 word = (uint8)(0, 1, 2, 3, 4, 5, 6, 7);
                uint8 before = word == 4 + axis ? (uint8)(~plane) : references[i];
                uint8 after = word == axis ? (uint8)(plane) : references[i];
                if (words[7] == 0) {
                    const uint16 parts = bound_parts(points, corners + 3 * (size_t)words[3], axis,
                                                     task->planes[axis]);
                    before = clipped(before, parts.lo);
                    after = clipped(after, parts.hi);
                }
                children[left++] = before;
                children[right++] = after;
                continue;
            }
#endif
            children[beyond ? right : left] = references[i];
            left += !beyond;
            right += beyond;
        }
    }
}

#endif
