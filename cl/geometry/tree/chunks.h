/* Sums over the references of large nodes. A group takes a chunk of them and writes its row. Node n
 * has the chunks from starts[n] up to starts[n + 1], and a small node has none. */
#ifndef SS_CL_TREE_CHUNKS_H
#define SS_CL_TREE_CHUNKS_H

#include "geometry/tree/references.h"
#include "parallel/segment_of.h"

#define CHUNK (LANES == 1 ? KD_CHUNK_ON_CPU : KD_CHUNK_ON_GPU)

/* A GPU's lanes pool what they find here. */
#if LANES == 1
#define POOL_PARAMETER
#else
#define POOL_PARAMETER , local uint *pool
#define POOL_WORDS (KD_COLUMNS * LANES) /* with two lanes, still two bits for each reference */
#endif

typedef struct chunk {
    global const kd_task *task;
    global const reference *references;
    uint count;
} chunk;

ITEM_BODY chunk chunk_at(const build *b, uint number)
{
    const uint node = segment_of(b->starts, b->task_count, number);
    global const kd_task *task = b->tasks + node;
    const uint before = (number - b->starts[node]) * CHUNK;
    const uint count = task->state == KD_BUILT_WHOLE ? 0 : min(task->count - before, CHUNK);
    return (chunk){task, b->references + task->first + before, count};
}

#if LANES == 1

#define WRITE_ROW(row, own, is_sum) (*(row) = (own))

/* A CPU's chunks are few, so each node folds its own rows. */
INLINE uint8 bounds_of_node(const build *b, uint node)
{
    uint8 bounds = NO_BOX;
#pragma nounroll
    for (uint row = b->starts[node]; row < b->starts[node + 1]; row++)
        bounds = min(bounds, b->rows[row]);
    return b->node_bounds[node] = bounds;
}

/* Leaves in each row the sum of those before it. */
INLINE uint8 sides_of_node(const build *b, uint node)
{
    uint8 sum = 0;
#pragma nounroll
    for (uint row = b->starts[node]; row < b->starts[node + 1]; row++) {
        const uint8 own = b->rows[row];
        b->rows[row] = sum;
        sum += own;
    }
    return sum;
}

#else

#define WRITE_ROW(row, own, is_sum) write_row(row, own, is_sum, pool)

/* The sum, or the least, of the lanes' values. */
INLINE void write_row(global uint8 *row, uint8 own, bool is_sum, local uint *pool)
{
    vstore8(own, LANE, pool);
    SYNC();
    FOR_LANES (column, KD_COLUMNS) {
        uint all = pool[column];
#pragma nounroll
        for (uint at = KD_COLUMNS + column; at < KD_COLUMNS * LANES; at += KD_COLUMNS)
            all = is_sum ? all + pool[at] : min(all, pool[at]);
        ((global uint *)row)[column] = all;
    }
    SYNC();
}

/* The host has folded the rows with a segmented reduction and a segmented scan. */
INLINE uint8 bounds_of_node(const build *b, uint node)
{
    return b->node_bounds[node];
}

INLINE uint8 sides_of_node(const build *b, uint node)
{
    return b->node_sides[node];
}

#endif

/* These two give this lane's part. */
INLINE uint8 bounds_of(global const reference *references, uint count)
{
    uint8 bounds = NO_BOX;
#pragma nounroll
    FOR_LANES (i, count)
        bounds = min(bounds, BOX_OF(references[i]));
    return bounds;
}

/* For all three planes at once. */
INLINE uint8 sides_of(global const reference *references, uint count, float3 offered)
{
    const uint4 planes = keys_of(offered);
    int4 left = 0, right = 0;
#pragma nounroll
    FOR_LANES (i, count) {
        const uint8 box = BOX_OF(references[i]);
        const int4 beyond = box.hi < ~planes;
        left -= (box.lo < planes) | ~beyond;
        right -= beyond;
    }
    return as_uint8((int8)(left, right));
}

GROUP_BODY void bound_chunks(share own, const build *restrict b POOL_PARAMETER)
{
    FOR_SHARE (number, own) {
        const chunk part = chunk_at(b, number);
        WRITE_ROW(b->rows + number, bounds_of(part.references, part.count), false);
    }
}

GROUP_BODY void count_sides(share own, const build *restrict b POOL_PARAMETER)
{
    FOR_SHARE (number, own) {
        const chunk part = chunk_at(b, number);
        const float3 planes = vload3(0, part.task->planes);
        WRITE_ROW(b->rows + number, sides_of(part.references, part.count, planes), true);
    }
}

#endif
