/* Counting what a wet etch does, for limits/wet_etch.py. */
#ifndef BENCH_WET_COUNTS_H
#define BENCH_WET_COUNTS_H

#include "wafer/wet/step.h"

/* Etches one step at a time and prints JSON. The wafer must be one body, and is left as it was. */
void print_wet_counts(surfsim_wafer *wafer, const surfsim_wet_etch_params *params);

#endif
