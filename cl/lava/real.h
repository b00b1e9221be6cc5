/* Numbers of either precision. In the GPU form a `patch` and `cells` are both one cell. In the CPU
 * form a patch is a whole tile, and `cells` is as much of it as a register holds. All do the same
 * operations on each cell, and so give the same bits. */
#ifndef SS_CL_LAVA_REAL_H
#define SS_CL_LAVA_REAL_H

#include "core/cpu.h"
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
#if LANES > 1
#define PATCH_CELLS 1
#define SITE_CELLS 1
#define PATCH(type) type
#define CELLS(type) type
#else
#define PATCH_CELLS 8
#if DOUBLE && !defined(__AVX512F__)
#define SITE_CELLS 4
#else
#define SITE_CELLS 8
#endif
#define PATCH(type) JOIN(type, PATCH_CELLS)
#define CELLS(type) JOIN(type, SITE_CELLS)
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
typedef PATCH(REAL) patch;
typedef PATCH(SAME_SIZE_INT) patch_mask;
#define TO_CELLS(type, x) JOIN(convert_, CELLS(type))(x)
#define AS_CELLS(type, x) JOIN(as_, CELLS(type))(x)

/* On an x86 without the instruction, fma() takes thirty times as long. */
#if defined(__x86_64__) && !defined(__FMA__)
#define FMA(type, a, b, c) ((type)(a) * (type)(b) + (type)(c))
#else
#define FMA(type, a, b, c) fma((type)(a), (type)(b), (type)(c))
#endif
#define MAD(a, b, c) FMA(cells, a, b, c)

/* 2^x for x within ±120, to 2e-14 or 1e-7 of itself. Built-in functions differ between vectors and
 * scalars. The terms are a least-squares fit from -1/2 to 1/2. */
INLINE cells power_of_two(cells x)
{
#if DOUBLE
    const real terms[] = {1,
                          0.6931471805598506,
                          0.2402265069571947,
                          0.05550410866978266,
                          0.009618129181844376,
                          0.0013333557458737602,
                          0.00015403440465134552,
                          1.52530699080999e-05,
                          1.3258416121507452e-06,
                          1.013516776694208e-07};
#else
    const real terms[] = {
        1, 0.693146856f, 0.24022238f, 0.0555089295f, 0.00967169794f, 0.00132186725f};
#endif
    const int count = sizeof terms / sizeof(real);
    const real rounder = DOUBLE ? R(0x1.8p52) : R(0x1.8p23);
    const cells shifted = x + rounder, rest = x - (shifted - rounder), squared = rest * rest;
    cells even = terms[count - 2], odd = terms[count - 1];
#pragma unroll
    for (int k = count - 4; k >= 0; k -= 2) {
        even = MAD(even, squared, terms[k]);
        odd = MAD(odd, squared, terms[k + 1]);
    }
    return AS_CELLS(REAL, AS_CELLS(SAME_SIZE_INT, MAD(odd, rest, even)) +
                              (AS_CELLS(SAME_SIZE_INT, shifted) << (DOUBLE ? 52 : 23)));
}

/* Takes the error of `root`, as x^(-1/3), to its fourth power. */
INLINE cells refined_root(cells x, cells root)
{
    const cells error = MAD(-x * root, root * root, 1);
    const cells series = MAD(MAD(error, R(14.0) / 81, R(2.0) / 9), error, R(1.0) / 3);
    return MAD(root * error, series, root);
}

/* x^(-1/3) to 2e-5 of itself. The guess, a third of the exponent's bits, is within 3.5 %. */
INLINE cells rough_root(cells x)
{
#if DOUBLE
    /* In a form that takes one 32-bit product. */
    const CELLS(ulong) upper_half = AS_CELLS(ulong, x) >> 32;
    const cells guess = AS_CELLS(double, ((0xFFBCD2FD - upper_half) & 0xFFFFFFFF) * 0x55555555);
#else
    const cells guess =
        AS_CELLS(float, 0x54A21D2A - TO_CELLS(int, TO_CELLS(float, AS_CELLS(int, x)) * (1.0f / 3)));
#endif
    return refined_root(x, guess);
}

INLINE cells inverse_cube_root(cells x)
{
    return refined_root(x, rough_root(x));
}

/* bits_of gives a bit for each of the cells for which a comparison held. */
#if LANES > 1

#define CELL_BITS ((cell_mask)1)
#define bits_of(mask) ((mask) ? 1u : 0u)
#define bits_of_patch(mask) bits_of(mask)
#define least_of(values) (values)

#elif SITE_CELLS == 4

#define CELL_BITS ((cell_mask)(1, 2, 4, 8))
#define bits_of_patch(mask) (bits_of((mask).lo) | bits_of((mask).hi) << 4)
#define bits_of(mask) signs_of_four(mask)

#else

#define CELL_BITS ((cell_mask)(1, 2, 4, 8, 16, 32, 64, 128))
#define bits_of_patch(mask) bits_of(mask)
#define bits_of(mask) signs_of_eight(convert_int8(mask))

#endif

#if LANES == 1

INLINE real least_of(patch values)
{
    const JOIN(REAL, 4) four = LESSER(values.lo, values.hi);
    const JOIN(REAL, 2) two = LESSER(four.lo, four.hi);
    return LESSER(two.x, two.y);
}

#endif
#endif
