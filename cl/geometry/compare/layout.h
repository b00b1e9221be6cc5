/* What the host and the kernels share when they compare meshes. */
#ifndef SS_CL_COMPARE_LAYOUT_H
#define SS_CL_COMPARE_LAYOUT_H

/* The least distance that is told from 0, for coordinates up to 1. */
#define COMPARE_RESOLUTION 0x1p-21f
/* Of a piece: each of three cuts adds two triangles. */
#define COMPARE_MOST_PARTS 7

/* The finaliser of MurmurHash3, after a step that keeps 0 from giving 0. */
static inline unsigned compare_hash(unsigned x)
{
    x += 0x9E3779B9u;
    x = (x ^ x >> 16) * 0x85EBCA6Bu;
    x = (x ^ x >> 13) * 0xC2B2AE35u;
    return x ^ x >> 16;
}

/* From 0 up to 1. */
static inline float compare_share(unsigned bits)
{
    return (float)(bits >> 8) * 0x1p-24f;
}

#endif
