/* Reductions and scans, made for each type and operation that a pass uses. */
#ifndef SS_CL_BSP_FOLDS_H
#define SS_CL_BSP_FOLDS_H

#include "bsp/thread.h"

/* `a` is the running value, so min and max pass over NaN. */
#define BSP_SUM(a, b) ((a) + (b))
#define BSP_MIN(a, b) ((b) < (a) ? (b) : (a))
#define BSP_MAX(a, b) ((b) > (a) ? (b) : (a))
#define BSP_AND(a, b) ((a) & (b))
#define BSP_OR(a, b) ((a) | (b))

/* Item i of the kernel folds every `stride`-th term of its span, from the (i % stride)-th on. A CPU
 * takes a tile's items together. `_tile` pads the terms; `_spread` stands for a tile of one term.
 */
#define BSP_FOLD(name, type, OPERATION, identity)                                                  \
    BSP_INLINE type name##_identity(void)                                                          \
    {                                                                                              \
        return (type)(identity);                                                                   \
    }                                                                                              \
    BSP_INLINE type name##_with(type total, type term)                                             \
    {                                                                                              \
        return OPERATION(total, term);                                                             \
    }                                                                                              \
    BSP_INLINE void name##_spread(type term, global type *totals)                                  \
    {                                                                                              \
        for (int lane = 0; lane < BSP_TILE_WIDTH; lane++)                                          \
            totals[lane] = lane ? (type)(identity) : term;                                         \
    }                                                                                              \
    BSP_INLINE void name##_tile(type *terms, int length, global type *totals)                      \
    {                                                                                              \
        type total[BSP_TILE_WIDTH];                                                                \
        for (int term = length; term % BSP_TILE_WIDTH; term++)                                     \
            terms[term] = (type)(identity);                                                        \
        for (int lane = 0; lane < BSP_TILE_WIDTH; lane++)                                          \
            total[lane] = (type)(identity);                                                        \
        for (int row = 0; row < length; row += BSP_TILE_WIDTH)                                     \
            _Pragma("unroll") for (int lane = 0; lane < BSP_TILE_WIDTH; lane++) total[lane] =      \
                OPERATION(total[lane], terms[row + lane]);                                         \
        for (int lane = 0; lane < BSP_TILE_WIDTH; lane++)                                          \
            totals[lane] = total[lane];                                                            \
    }                                                                                              \
    KERNEL name##_fold(uint count, global const type *terms, uint length, uint span, uint stride,  \
                       global type *totals, uint first_total)                                      \
    {                                                                                              \
        const bool by_tiles = LANES == 1 && stride > 1;                                            \
        FOR_ITEMS (i, by_tiles ? count / BSP_TILE_WIDTH : count) {                                 \
            const size_t first = (size_t)(by_tiles ? i : i / stride) * span;                       \
            const size_t end = min(first + span, (size_t)length);                                  \
            if (by_tiles) {                                                                        \
                type tile[LANES == 1 ? BSP_TILE : 1];                                              \
                for (size_t term = first; term < end; term++)                                      \
                    tile[term - first] = terms[term];                                              \
                name##_tile(tile, (int)(end - first), totals + (size_t)i * BSP_TILE_WIDTH);        \
                continue;                                                                          \
            }                                                                                      \
            type total = (type)(identity);                                                         \
            for (size_t term = first + i % stride; term < end; term += stride)                     \
                total = OPERATION(total, terms[term]);                                             \
            totals[first_total + i] = total;                                                       \
        }                                                                                          \
    }

/* `starts` may be NULL if there is one run. */
#if LANES == 1
#define BSP_SCAN(name, type, OPERATION, identity)                                                  \
    KERNEL name##_scan(uint count, global type *terms, uint length, global const type *starts,     \
                       global type *totals)                                                        \
    {                                                                                              \
        FOR_ITEMS (run, count) {                                                                   \
            const size_t first = (size_t)run * BSP_RUN,                                            \
                         end = min(first + BSP_RUN, (size_t)length);                               \
            type total = starts ? starts[run] : (type)(identity);                                  \
            for (size_t term = first; term < end; term++) {                                        \
                const type own = terms[term];                                                      \
                terms[term] = total;                                                               \
                total = OPERATION(total, own);                                                     \
            }                                                                                      \
        }                                                                                          \
    }
#else
/* A lane still folds a run by itself, but the group moves its runs through local memory, this many
 * terms of each at a time, so that neighbouring lanes read neighbouring words. Given `totals`, the
 * kernel writes the runs' totals there and leaves the terms. */
#define BSP_STAGED(type) (sizeof(type) <= 4 ? 16u : sizeof(type) <= 16 ? 4u : 1u)
#define BSP_STAGED_TERM(n) ((first_run + (n) / staged) * BSP_RUN + done + (n) % staged)
#define BSP_SCAN(name, type, OPERATION, identity)                                                  \
    KERNEL name##_scan(uint count, global type *terms, uint length, global const type *starts,     \
                       global type *totals)                                                        \
    {                                                                                              \
        const uint staged = BSP_STAGED(type);                                                      \
        local type rows[LANES][BSP_STAGED(type) + 1];                                              \
        for (uint first_run = (uint)get_group_id(0) * LANES; first_run < count;                    \
             first_run += (uint)get_global_size(0)) {                                              \
            const uint run = first_run + LANE;                                                     \
            type total = starts && run < count ? starts[run] : (type)(identity);                   \
            _Pragma("nounroll") for (uint done = 0; done < BSP_RUN; done += staged)                \
            {                                                                                      \
                FOR_LANES (n, LANES * staged)                                                      \
                    if (BSP_STAGED_TERM(n) < length)                                               \
                        rows[n / staged][n % staged] = terms[BSP_STAGED_TERM(n)];                  \
                SYNC();                                                                            \
                for (uint k = 0; k < staged && run * BSP_RUN + done + k < length; k++) {           \
                    const type own = rows[LANE][k];                                                \
                    rows[LANE][k] = total;                                                         \
                    total = OPERATION(total, own);                                                 \
                }                                                                                  \
                SYNC();                                                                            \
                FOR_LANES (n, totals ? 0 : LANES * staged)                                         \
                    if (BSP_STAGED_TERM(n) < length)                                               \
                        terms[BSP_STAGED_TERM(n)] = rows[n / staged][n % staged];                  \
            }                                                                                      \
            if (totals && run < count)                                                             \
                totals[run] = total;                                                               \
        }                                                                                          \
    }
#endif

/* A CPU takes threads in blocks. It folds the terms of each tile while they are in the cache, and
 * tests once for a whole block the indices that follow the rank. A GPU does neither. */
#if LANES == 1
#define BSP_BLOCKS(from, to)                                                                       \
    for (int bsp_base = bsp_first + (int)(from), bsp_last = bsp_first + (int)(to), bsp_span;       \
         (bsp_span = min(BSP_TILE, bsp_last - bsp_base)) > 0; bsp_base += BSP_TILE)
#define BSP_TILE_SHARE(part)                                                                       \
    min(BSP_TILE *share_start((bsp_count + BSP_TILE - 1) / BSP_TILE, part), bsp_count)
#define BSP_FOR_TILES                                                                              \
    BSP_BLOCKS(BSP_TILE_SHARE(get_group_id(0)), BSP_TILE_SHARE(get_group_id(0) + 1))
#define BSP_FOR_BLOCKS                                                                             \
    BSP_BLOCKS(share_start(bsp_count, get_group_id(0)), share_start(bsp_count, get_group_id(0) + 1))
#define BSP_FOR_THREADS_OF_BLOCK                                                                   \
    for (int bsp_own = 0, bsp_rank = bsp_base; bsp_own < bsp_span; bsp_own++, bsp_rank++)
#define BSP_BLOCK_FITS(length, offset)                                                             \
    (bsp_span <= (length) && (ulong)(offset) + (ulong)bsp_base <= (ulong)((length)-bsp_span))
#define BSP_TOTALS(term) (term##_column + bsp_base / BSP_TILE * BSP_TILE_WIDTH)
#define BSP_START_REALS(fold, type, term) type term##_tile[BSP_TILE]
#define BSP_KEEP_REALS(fold, term) (term##_tile[bsp_own] = term)
#define BSP_FOLD_REALS(fold, term) fold##_tile(term##_tile, bsp_span, BSP_TOTALS(term))
/* Integers come to the same in any order. */
#define BSP_START_INTEGERS(fold, type, term) type term##_total = fold##_identity()
#define BSP_KEEP_INTEGERS(fold, term) (term##_total = fold##_with(term##_total, term))
#define BSP_FOLD_INTEGERS(fold, term) fold##_spread(term##_total, BSP_TOTALS(term))
#else
#define BSP_FOR_TILES
#define BSP_FOR_BLOCKS
#define BSP_FOR_THREADS_OF_BLOCK BSP_FOR_THREADS
#define BSP_BLOCK_FITS(length, offset) false
#define BSP_START_REALS(fold, type, term)
#define BSP_KEEP_REALS(fold, term) (term##_column[bsp_rank] = term)
#define BSP_FOLD_REALS(fold, term)
#define BSP_START_INTEGERS BSP_START_REALS
#define BSP_KEEP_INTEGERS BSP_KEEP_REALS
#define BSP_FOLD_INTEGERS BSP_FOLD_REALS
#endif

#endif
