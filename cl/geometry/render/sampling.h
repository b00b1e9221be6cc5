/* Random numbers and directions. All are our own arithmetic, which is quicker than the built-in
 * functions and gives the same bits in both forms. */
#ifndef SS_CL_RENDER_SAMPLING_H
#define SS_CL_RENDER_SAMPLING_H

#include "core/lanes.h"

#define FLOAT3(array) ((float3)((array)[0], (array)[1], (array)[2]))
#define STORE3(value, array)                                                                       \
    ((array)[0] = (value).x, (array)[1] = (value).y, (array)[2] = (value).z)

/* Times these, whole numbers wrap into sequences that fill a line and a square evenly. */
#define GOLDEN_STEP 0x9e3779b9u
#define PLASTIC_STEP_U 0xc13fa9a9u
#define PLASTIC_STEP_V 0x91e10da5u

INLINE float inner(float3 a, float3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

INLINE float3 unit(float3 a)
{
    return a * (1 / sqrt(inner(a, a) + 1e-30f));
}

INLINE float positive(float x)
{
    return x > 0 ? x : 0;
}

INLINE float brightest(float3 colour)
{
    const float larger = colour.x > colour.y ? colour.x : colour.y;
    return larger > colour.z ? larger : colour.z;
}

/* The finaliser of MurmurHash3. */
INLINE uint scramble(uint x)
{
    x = (x ^ (x >> 16)) * 0x85ebca6bu;
    x = (x ^ (x >> 13)) * 0xc2b2ae35u;
    return x ^ (x >> 16);
}

/* From 0 to just under 1. */
INLINE float share_of(uint bits)
{
    return (float)(bits >> 8) * 0x1p-24f;
}

/* x is a counter, and y tells the streams apart where their counters overlap. */
INLINE float next_random(uint2 *stream)
{
    stream->x += GOLDEN_STEP;
    return share_of(scramble(scramble(stream->x) ^ stream->y));
}

/* The point `turns` (0 to 1) round the unit circle, by doubling half the angle. */
INLINE float2 on_circle(float turns)
{
    const float a = (turns - 0.5f) * M_PI_F, a2 = a * a;
    const float sine =
        a * (1 + a2 * (-1.f / 6 + a2 * (1.f / 120 + a2 * (-1.f / 5040 + a2 * (1.f / 362880)))));
    const float cosine =
        1 + a2 * (-0.5f + a2 * (1.f / 24 + a2 * (-1.f / 720 + a2 * (1.f / 40320))));
    return (float2)(1 - 2 * sine * sine, 2 * sine * cosine);
}

/* The point of the unit disc square to `normal` that has the share `area` of the disc inside it.
 * The tangents are those of Duff et al. (2017). */
INLINE float3 on_disc(float3 normal, float area, float turns)
{
    const float side = normal.z < 0 ? -1 : 1, a = -1 / (side + normal.z);
    const float b = normal.x * normal.y * a;
    const float2 at = on_circle(turns) * sqrt(area);
    return at.x * (float3)(1 + side * normal.x * normal.x * a, side * b, -side * normal.x) +
           at.y * (float3)(b, side + normal.y * normal.y * a, -normal.y);
}

/* Even `u` and `v`, from 0 to 1, give directions by the cosine law. */
INLINE float3 cosine_direction(float3 normal, float u, float v)
{
    return on_disc(normal, u, v) + normal * sqrt(positive(1 - u));
}

#endif
