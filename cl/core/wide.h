/* Values that are WIDTH wide: vectors in the CPU form and scalars in the GPU form. A comparison
 * gives -1 for the one and 1 for the other, so use it only in ?:, &, | and !. */
#ifndef SS_CL_WIDE_H
#define SS_CL_WIDE_H

#include "core/lanes.h"

/* A program with many values in use at once may define WIDE_FITS_REGISTERS, and then gets vectors
 * of eight unless the CPU's registers hold sixteen. */
#if LANES == 1 && defined(WIDE_FITS_REGISTERS) && !defined(__AVX512F__)

#define WIDTH 8
typedef float8 wide_float;
typedef int8 wide_int;
typedef uint8 wide_uint;
#define WIDE_INDEX ((int8)(0, 1, 2, 3, 4, 5, 6, 7))
#define TO_WIDE_FLOAT(x) convert_float8(x)
#define TO_WIDE_INT(x) convert_int8(x)
#define TO_WIDE_SHORT(x) convert_short8(x)
#define AS_WIDE_FLOAT(x) as_float8(x)
#define AS_WIDE_INT(x) as_int8(x)
#define AS_WIDE_UINT(x) as_uint8(x)
#define WIDE_FIRST(x) ((x).s0)
#define WIDE_LOAD(pointer) vload8(0, pointer)
#define WIDE_STORE(value, pointer) vstore8(value, 0, pointer)
#define WIDE_GATHER(type, array, at)                                                               \
    ((wide_##type)((array)[(at).s0], (array)[(at).s1], (array)[(at).s2], (array)[(at).s3],         \
                   (array)[(at).s4], (array)[(at).s5], (array)[(at).s6], (array)[(at).s7]))

INLINE int wide_sum(wide_int x)
{
    const int4 four = x.lo + x.hi;
    return four.x + four.y + four.z + four.w;
}

INLINE bool wide_any(wide_int condition)
{
    const long2 two = as_long2(condition.lo | condition.hi);
    return (two.x | two.y) != 0;
}

#elif LANES == 1

#define WIDTH 16
typedef float16 wide_float;
typedef int16 wide_int;
typedef uint16 wide_uint;
#define WIDE_INDEX ((int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15))
#define TO_WIDE_FLOAT(x) convert_float16(x)
#define TO_WIDE_INT(x) convert_int16(x)
#define TO_WIDE_SHORT(x) convert_short16(x)
#define AS_WIDE_FLOAT(x) as_float16(x)
#define AS_WIDE_INT(x) as_int16(x)
#define AS_WIDE_UINT(x) as_uint16(x)
#define WIDE_FIRST(x) ((x).s0)
#define WIDE_LOAD(pointer) vload16(0, pointer)
#define WIDE_STORE(value, pointer) vstore16(value, 0, pointer)
#define WIDE_GATHER(type, array, at)                                                               \
    ((wide_##type)((array)[(at).s0], (array)[(at).s1], (array)[(at).s2], (array)[(at).s3],         \
                   (array)[(at).s4], (array)[(at).s5], (array)[(at).s6], (array)[(at).s7],         \
                   (array)[(at).s8], (array)[(at).s9], (array)[(at).sa], (array)[(at).sb],         \
                   (array)[(at).sc], (array)[(at).sd], (array)[(at).se], (array)[(at).sf]))

INLINE int wide_sum(wide_int x)
{
    const int8 eight = x.lo + x.hi;
    const int4 four = eight.lo + eight.hi;
    return four.x + four.y + four.z + four.w;
}

INLINE bool wide_any(wide_int condition)
{
    const long4 four = as_long4(condition.lo | condition.hi);
    return (four.x | four.y | four.z | four.w) != 0;
}

#else

#define WIDTH 1
typedef float wide_float;
typedef int wide_int;
typedef uint wide_uint;
#define WIDE_INDEX 0
#define TO_WIDE_FLOAT(x) ((float)(x))
#define TO_WIDE_INT(x) ((int)(x))
#define TO_WIDE_SHORT(x) ((short)(x))
#define AS_WIDE_FLOAT(x) as_float(x)
#define AS_WIDE_INT(x) as_int(x)
#define AS_WIDE_UINT(x) as_uint(x)
#define WIDE_FIRST(x) (x)
#define WIDE_LOAD(pointer) (*(pointer))
#define WIDE_STORE(value, pointer) (*(pointer) = (value))
#define WIDE_GATHER(type, array, at) ((wide_##type)(array)[at])
#define wide_sum(x) (x)
#define wide_any(condition) ((condition) != 0)

#endif

/* Without the attribute PoCL may split vectors into halves of 256 bits. */
#if LANES == 1 && defined(POCL_DEVICE_ADDRESS_BITS)
#define WHOLE_VECTORS __attribute__((min_vector_width(512)))
#else
#define WHOLE_VECTORS
#endif
#define WIDE_KERNEL WHOLE_VECTORS KERNEL

/* One instruction each, where min() and max() may also look for NaN. */
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))

#endif
