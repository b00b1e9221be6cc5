/* Numbers of either precision. `cells` is a whole tile in the CPU form and one cell in the GPU
 * form; both do the same operations on each cell, and so give the same bits. */
#ifndef SS_CL_LAVA_REAL_H
#define SS_CL_LAVA_REAL_H

#include "core/wide.h"
#include "lava/layout.h"

#ifndef DOUBLE
#ifdef cl_khr_fp64
#define DOUBLE 1
#else
#define DOUBLE 0
#endif
#endif

#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)
#if LANES == 1
#define CELLS(type) JOIN(type, 8)
#else
#define CELLS(type) type
#endif

#if DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define REAL double
#define SAME_SIZE_INT long
#define R(number) number
#else
#define REAL float
#define SAME_SIZE_INT int
#define R(number) number##f
#endif

typedef REAL real;
typedef CELLS(REAL) cells;
typedef CELLS(SAME_SIZE_INT) cell_mask;
#define TO_CELLS(type, x) JOIN(convert_, CELLS(type))(x)
#define AS_CELLS(type, x) JOIN(as_, CELLS(type))(x)

/* On an x86 without the instruction, fma() takes thirty times as long. */
#if defined(__x86_64__) && !defined(__FMA__)
#define FMA(type, a, b, c) ((type)(a) * (type)(b) + (type)(c))
#else
#define FMA(type, a, b, c) fma((type)(a), (type)(b), (type)(c))
#endif
#define MAD(a, b, c) FMA(cells, a, b, c)

/* For arguments within ±80. Built-in functions differ between vectors and scalars. */
INLINE cells exponential(cells x)
{
    const real rounder = DOUBLE ? R(0x1.8p52) : R(0x1.8p23);
    const cells shifted = MAD(x, R(1.4426950408889634), rounder), n = shifted - rounder;
    const cells r = MAD(n, R(2.1219444005469057e-4), MAD(n, R(-0.693359375), x)), r2 = r * r,
                r4 = r2 * r2;
    cells high = MAD(MAD(r, R(1.0) / 5040, R(1.0) / 720), r2, MAD(r, R(1.0) / 120, R(1.0) / 24));
#if DOUBLE
    const cells higher =
        MAD(MAD(r, 1.0 / 39916800, 1.0 / 3628800), r2, MAD(r, 1.0 / 362880, 1.0 / 40320));
    high = MAD(MAD(r4, 1.0 / 479001600, higher), r4, high);
#endif
    const cells series = MAD(high, r4, MAD(MAD(r, R(1.0) / 6, R(0.5)), r2, r + 1));
    return AS_CELLS(REAL, AS_CELLS(SAME_SIZE_INT, series) +
                              (AS_CELLS(SAME_SIZE_INT, shifted) << (DOUBLE ? 52 : 23)));
}

/* Each use takes the error of y, as x^(-1/3), to its fourth power. */
#define REFINE_ROOT(type, one, x, y)                                                               \
    do {                                                                                           \
        const type error = FMA(type, -(x) * (y), (y) * (y), one);                                  \
        const type series =                                                                        \
            FMA(type, FMA(type, error, (one)*14 / 81, (one)*2 / 9), error, (one) / 3);             \
        (y) = FMA(type, (y)*error, series, y);                                                     \
    } while (0)

/* x^(-1/3). The guess, a third of the exponent's bits, is within 3.5 %. */
INLINE cells inverse_cube_root(cells x)
{
    const CELLS(float) rough_x = TO_CELLS(float, x);
    CELLS(float)
    rough = AS_CELLS(
        float, 0x54A21D2A - TO_CELLS(int, TO_CELLS(float, AS_CELLS(int, rough_x)) * (1.0f / 3)));
    REFINE_ROOT(CELLS(float), 1.0f, rough_x, rough);
    cells root = TO_CELLS(REAL, rough);
    REFINE_ROOT(cells, R(1.0), x, root);
    return root;
}

/* A tile, and in the GPU form a cell of it. */
typedef struct site {
    uint tile, cell;
} site;

#if LANES == 1

#define FOR_SITES(item, count) for (uint item = 0, item##_end = (count); item < item##_end; item++)
#define SITE_OF(item, tile_of) ((site){tile_of(item), 0})
#define CELL_BITS(at) ((cell_mask)(1, 2, 4, 8, 16, 32, 64, 128))

INLINE uint bits_of(cell_mask mask, site at)
{
    const cell_mask bits = mask & CELL_BITS(at);
    const JOIN(SAME_SIZE_INT, 4) four = bits.lo | bits.hi;
    return (uint)(four.x | four.y | four.z | four.w);
}

INLINE bool any_of(cell_mask mask)
{
    const JOIN(SAME_SIZE_INT, 4) four = mask.lo | mask.hi;
    return (four.x | four.y | four.z | four.w) < 0;
}

INLINE real least_of(cells values)
{
    const JOIN(REAL, 4) four = LESSER(values.lo, values.hi);
    const JOIN(REAL, 2) two = LESSER(four.lo, four.hi);
    return LESSER(two.x, two.y);
}

#else

#define FOR_SITES(item, count) FOR_LANES (item, (count)*TILE_CELLS)
#define SITE_OF(item, tile_of) ((site){tile_of((item) / TILE_CELLS), (item) % TILE_CELLS})
#define CELL_BITS(at) ((cell_mask)1 << (at).cell)
#define bits_of(mask, at) ((mask) ? 1u << (at).cell : 0u)
#define any_of(mask) (mask)
#define least_of(values) (values)

#endif
#endif
