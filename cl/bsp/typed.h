/* What is made for each type that a pass uses: ways to reach elements, and folds. */
#ifndef SS_CL_BSP_TYPED_H
#define SS_CL_BSP_TYPED_H

#include "bsp/thread.h"
#include "parallel/keys.h"

/* Stands where the index is the thread's rank. The host builds again, with it 0, if an array that
 * is indexed so has fewer elements than there are threads. */
#ifndef BSP_RANK_FITS
#define BSP_RANK_FITS 1
#endif

#define BSP_ACCESS bsp_thread *bsp, const bsp_array *array, uint site, uint slot, bool fits
#define BSP_REACHES(how) (fits || bsp_reach(bsp, array, index, site, slot, how))

/* Vectors of three are packed, so they are stored as another type. */
#define BSP_WHOLE_LOAD(index, elements) (elements)[index]
#define BSP_WHOLE_STORE(value, index, elements) ((elements)[index] = (value))
#define BSP_ZERO_NUMBER(value) ((value) = 0)
#define BSP_ZERO_STRUCT(value) bsp_clear(&(value), sizeof(value))

#define BSP_ELEMENTS_OF(type, stored, LOAD, STORE, ZERO)                                           \
    BSP_INLINE type bsp_load_##type(BSP_ACCESS, global const stored *elements, long index)         \
    {                                                                                              \
        type value;                                                                                \
        ZERO(value);                                                                               \
        if (BSP_REACHES(BSP_READS)) {                                                              \
            value = LOAD(index, elements);                                                         \
            bsp_note_value(bsp, array, site, BSP_READ, index, &value, sizeof value);               \
        }                                                                                          \
        return value;                                                                              \
    }                                                                                              \
    BSP_INLINE type bsp_store_##type(BSP_ACCESS, global stored *elements, long index, type value)  \
    {                                                                                              \
        if (BSP_REACHES(BSP_WRITES)) {                                                             \
            STORE(value, index, elements);                                                         \
            bsp_note_value(bsp, array, site, BSP_WROTE, index, &value, sizeof value);              \
        }                                                                                          \
        return value;                                                                              \
    }                                                                                              \
    BSP_INLINE global stored *bsp_place_##type(BSP_ACCESS, global stored *elements, long index,    \
                                               uint how)                                           \
    {                                                                                              \
        if (!BSP_REACHES(how))                                                                     \
            return (global stored *)bsp->header->sink;                                             \
        bsp_note_change(bsp, array, site, how, index, elements + index, sizeof(stored));           \
        return elements + index;                                                                   \
    }                                                                                              \
    BSP_INLINE type bsp_get_##type(bsp_thread *bsp, uint site, global const type *column,          \
                                   int size, long rank, type value)                                \
    {                                                                                              \
        if ((ulong)rank < (ulong)size) {                                                           \
            value = column[rank];                                                                  \
            bsp_note_value(bsp, 0, site, BSP_GOT, rank, &value, sizeof value);                     \
        }                                                                                          \
        return value;                                                                              \
    }

#define BSP_OVERLOADED BSP_INLINE __attribute__((overloadable))

/* An integer divisor that holds a zero fails, and becomes 1. */
#define BSP_DIVISOR(type, has_zero)                                                                \
    BSP_OVERLOADED type bsp_divisor(bsp_thread *bsp, uint site, type value)                        \
    {                                                                                              \
        return bsp_test(bsp, !(has_zero), site, BSP_ZERO_DIVISOR, 0, 0) ? value : (type)(1);       \
    }
#define BSP_VECTOR_DIVISORS(type, has_zero)                                                        \
    BSP_DIVISOR(type##2, has_zero)                                                                 \
    BSP_DIVISOR(type##3, has_zero)                                                                 \
    BSP_DIVISOR(type##4, has_zero)                                                                 \
    BSP_DIVISOR(type##8, has_zero)                                                                 \
    BSP_DIVISOR(type##16, has_zero)
#define BSP_WHOLE_DIVISORS(type) BSP_VECTOR_DIVISORS(type, any(value == (type)0))

BSP_DIVISOR(int, value == 0)
BSP_DIVISOR(uint, value == 0)
BSP_DIVISOR(long, value == 0)
BSP_DIVISOR(ulong, value == 0)
BSP_DIVISOR(float, false)
BSP_VECTOR_DIVISORS(float, false)
BSP_WHOLE_DIVISORS(char)
BSP_WHOLE_DIVISORS(uchar)
BSP_WHOLE_DIVISORS(short)
BSP_WHOLE_DIVISORS(ushort)
BSP_WHOLE_DIVISORS(int)
BSP_WHOLE_DIVISORS(uint)
BSP_WHOLE_DIVISORS(long)
BSP_WHOLE_DIVISORS(ulong)

/* Keys rise with the value. Both zeros are alike, and NaN comes last. */
#define BSP_KEY(type, key)                                                                         \
    BSP_OVERLOADED ulong bsp_key(type value)                                                       \
    {                                                                                              \
        return key;                                                                                \
    }
BSP_KEY(uint, value)
BSP_KEY(int, as_uint(value) ^ 0x80000000u)
BSP_KEY(ulong, value)
BSP_KEY(long, as_ulong(value) ^ 1ul << 63)
BSP_KEY(float, value != value ? UINT_MAX : key_of_float(value + 0.0f))

#if BSP_DOUBLE
BSP_DIVISOR(double, false)
BSP_VECTOR_DIVISORS(double, false)
BSP_KEY(double, value != value ? ULONG_MAX
                : value < 0    ? ~as_ulong(value)
                               : as_ulong(value) | 1ul << 63)
#endif

BSP_INLINE uint bsp_high_word(ulong key)
{
    return (uint)(key >> 32);
}

/* `a` is the running value, so min and max pass over NaN. */
#define BSP_SUM(a, b) ((a) + (b))
#define BSP_MIN(a, b) ((b) < (a) ? (b) : (a))
#define BSP_MAX(a, b) ((b) > (a) ? (b) : (a))
#define BSP_AND(a, b) ((a) & (b))
#define BSP_OR(a, b) ((a) | (b))

/* Item i folds every `stride`-th term of its span, from the (i % stride)-th on. */
#define BSP_FOLD(name, type, OPERATION, identity)                                                  \
    KERNEL name##_fold(uint count, global const type *terms, uint length, uint span, uint stride,  \
                       global type *totals, uint first_total)                                      \
    {                                                                                              \
        FOR_ITEMS (i, count) {                                                                     \
            const size_t first = (size_t)(i / stride) * span,                                      \
                         end = min(first + span, (size_t)length);                                  \
            type total = (type)(identity);                                                         \
            for (size_t term = first + i % stride; term < end; term += stride)                     \
                total = OPERATION(total, terms[term]);                                             \
            totals[first_total + i] = total;                                                       \
        }                                                                                          \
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
    }

/* `starts` may be NULL if there is one run. */
#define BSP_SCAN(name, type, OPERATION, identity)                                                  \
    KERNEL name##_scan(uint count, global type *terms, uint length, global const type *starts)     \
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
#define BSP_TILE_OF(type, term) type term##_tile[BSP_TILE]
#define BSP_KEEP_TERM(term) (term##_tile[bsp_own] = term)
#define BSP_FOLD_TILE(name, term)                                                                  \
    name##_tile(term##_tile, bsp_span, term##_column + bsp_base / BSP_TILE * BSP_TILE_WIDTH)
#else
#define BSP_FOR_TILES
#define BSP_FOR_BLOCKS
#define BSP_FOR_THREADS_OF_BLOCK BSP_FOR_THREADS
#define BSP_BLOCK_FITS(length, offset) false
#define BSP_TILE_OF(type, term)
#define BSP_KEEP_TERM(term) (term##_column[bsp_rank] = term)
#define BSP_FOLD_TILE(name, term)
#endif

#endif
