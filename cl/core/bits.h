/* Bits of an integer of any width. */
#ifndef SS_CL_BITS_H
#define SS_CL_BITS_H

/* The number of the lowest bit that is set. OpenCL C 1.2 has no ctz(). */
#define LOWEST_BIT(bits) ((uint)popcount(~(bits) & ((bits)-1)))

#endif
