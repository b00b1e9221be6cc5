/* A pack has a value for each of PACK elements: four in the CPU form, and one in the GPU
 * form. Both do the same operations on each element, and so give the same bits. */
#ifndef SS_CL_TECTONICS_PACK_H
#define SS_CL_TECTONICS_PACK_H

#include "core/cpu.h"
#include "core/wide.h"
#include "tectonics/layout.h"

#if LANES == 1

#define PACK CPU_PACK
typedef double4 pack;
typedef long4 pack_mask;
typedef float4 float_pack;
#define AS_PACK(x) as_double4(x)
#define AS_BITS(x) as_ulong4(x)
#define TO_PACK(x) convert_double4(x)
#define TO_FLOATS(x) convert_float4(x)

INLINE bool any_of(pack_mask mask)
{
    return signs_of_four(mask);
}

#else

#define PACK 1
typedef double pack;
typedef int pack_mask;
typedef float float_pack;
#define AS_PACK(x) as_double(x)
#define AS_BITS(x) as_ulong(x)
#define TO_PACK(x) ((double)(x))
#define TO_FLOATS(x) ((float)(x))
#define any_of(mask) (mask)

#endif

#define UNROLLED _Pragma("unroll") for

/* An x86 without the instruction would call a slow routine. */
#if defined(__x86_64__) && !defined(__FMA__)
#define MAD(a, b, c) ((pack)(a) * (pack)(b) + (pack)(c))
#else
#define MAD(a, b, c) fma((pack)(a), (pack)(b), (pack)(c))
#endif

/* To reach the lanes of a pack one by one. */
typedef union lanes {
    pack all;
    double one[PACK];
} lanes;

typedef struct triple {
    pack x, y, z;
} triple;

/* The four values of a node. */
typedef struct quad {
    triple v;
    pack w;
} quad;

INLINE triple minus(triple a, triple b)
{
    return (triple){a.x - b.x, a.y - b.y, a.z - b.z};
}

INLINE pack dot_of(triple a, triple b)
{
    return MAD(a.x, b.x, MAD(a.y, b.y, a.z * b.z));
}

/* sum + a . b */
INLINE pack plus_dot(pack sum, triple a, triple b)
{
    return MAD(a.x, b.x, MAD(a.y, b.y, MAD(a.z, b.z, sum)));
}

INLINE triple cross_of(triple a, triple b)
{
    return (triple){MAD(a.y, b.z, -(a.z * b.y)), MAD(a.z, b.x, -(a.x * b.z)),
                    MAD(a.x, b.y, -(a.y * b.x))};
}

#if PACK > 1

/* LLVM would take a transposition apart into single values, at twice the cost. */
INLINE double4 whole(double4 x)
{
#if defined(IS_POCL_CPU) && defined(__AVX__)
    __asm__("" : "+x"(x));
#endif
    return x;
}

#define EVENS(a, b) whole((double4)((a).x, (b).x, (a).z, (b).z))
#define ODDS(a, b) whole((double4)((a).y, (b).y, (a).w, (b).w))

/* From a row for each element to a pack for each value. */
INLINE quad packed(const double4 rows[PACK])
{
    const double4 ab_even = EVENS(rows[0], rows[1]), ab_odd = ODDS(rows[0], rows[1]);
    const double4 cd_even = EVENS(rows[2], rows[3]), cd_odd = ODDS(rows[2], rows[3]);
    return (quad){{whole((double4)(ab_even.lo, cd_even.lo)), whole((double4)(ab_odd.lo, cd_odd.lo)),
                   whole((double4)(ab_even.hi, cd_even.hi))},
                  whole((double4)(ab_odd.hi, cd_odd.hi))};
}

INLINE void unpack(quad values, double4 rows[PACK])
{
    const double4 xy_even = EVENS(values.v.x, values.v.y), xy_odd = ODDS(values.v.x, values.v.y);
    const double4 zw_even = EVENS(values.v.z, values.w), zw_odd = ODDS(values.v.z, values.w);
    rows[0] = (double4)(xy_even.lo, zw_even.lo);
    rows[1] = (double4)(xy_odd.lo, zw_odd.lo);
    rows[2] = (double4)(xy_even.hi, zw_even.hi);
    rows[3] = (double4)(xy_odd.hi, zw_odd.hi);
}

#else

#define whole(x) (x)

INLINE quad packed(const double4 rows[PACK])
{
    return (quad){{rows[0].x, rows[0].y, rows[0].z}, rows[0].w};
}

INLINE void unpack(quad values, double4 rows[PACK])
{
    rows[0] = (double4)(values.v.x, values.v.y, values.v.z, values.w);
}

#endif

/* The built-in functions below are slow, and differ between vectors and scalars. */

/* For arguments within ±700; relative error 2e-16. */
INLINE pack exp_of(pack x)
{
    const pack shifted = MAD(x, 1.4426950408889634, 0x1.8p52), n = shifted - 0x1.8p52;
    const pack r = MAD(n, -1.9082149292705877e-10, MAD(n, -0.6931471803691238, x)), r2 = r * r;
    pack even = 1.0 / 479001600, odd = 1.0 / 39916800;
    even = MAD(MAD(MAD(even, r2, 1.0 / 3628800), r2, 1.0 / 40320), r2, 1.0 / 720);
    odd = MAD(MAD(MAD(odd, r2, 1.0 / 362880), r2, 1.0 / 5040), r2, 1.0 / 120);
    even = MAD(MAD(even, r2, 1.0 / 24), r2, 0.5);
    odd = MAD(MAD(odd, r2, 1.0 / 6), r2, 1.0);
    return AS_PACK(AS_BITS(MAD(odd, r, MAD(even, r2, 1.0))) + (AS_BITS(shifted) << 52));
}

/* For positive normal numbers; absolute error 1e-15 and an ulp. */
INLINE pack log_of(pack x)
{
    /* x = 2^n m, where m is within a factor of √2 of 1. */
    const pack biased = AS_PACK((AS_BITS(x) + 0x00095F619980C433ul) >> 52 | 0x4330000000000000ul);
    const pack m = AS_PACK(AS_BITS(x) - (AS_BITS(biased) << 52) + 0x3FF0000000000000ul);
    const pack s = (m - 1) / (m + 1), s2 = s * s, s4 = s2 * s2;
    const pack even = MAD(MAD(MAD(MAD(2.0 / 17, s4, 2.0 / 13), s4, 2.0 / 9), s4, 2.0 / 5), s4, 2.0);
    const pack odd = MAD(MAD(MAD(2.0 / 15, s4, 2.0 / 11), s4, 2.0 / 7), s4, 2.0 / 3);
    return MAD(biased - (0x1p52 + 1023), 0.6931471805599453, s * MAD(odd, s2, even));
}

/* tan(π/4 + x) for x from 0 to π/4, by eight terms of Lambert's continued fraction. */
INLINE pack tangent_beyond_45(pack x)
{
    const pack x2 = x * x;
    const pack sine = x * MAD(MAD(MAD(-36.0, x2, 6930.0), x2, -270270.0), x2, 2027025.0);
    const pack cosine = MAD(MAD(MAD(x2 - 630, x2, 51975.0), x2, -945945.0), x2, 2027025.0);
    return (cosine + sine) / (cosine - sine);
}

#endif
