/* What is made for each type that a pass uses: ways to reach elements, divisors and keys. */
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

#endif
