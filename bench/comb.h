/* The wafer that the dry etch is timed on. */
#ifndef BENCH_COMB_H
#define BENCH_COMB_H

#include <surfsim/wafer.h>

/* Trenches half the pitch wide, already cut, under a mask of 12 cells. In cells of 0.1 µm. */
typedef struct comb {
    int width, thickness, pitch, depth;
} comb;

surfsim_wafer *make_comb(const comb *shape);

#endif
