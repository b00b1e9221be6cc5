/* What a recipe's `bosch` step asks for. */
#ifndef SSIO_WAFER_BOSCH_KEYS_H
#define SSIO_WAFER_BOSCH_KEYS_H

#include "io/recipe/fields.h"
#include "io/wafer/materials.h"

#include <surfsim/dry_etch.h>

/* A cycle, and the arrays that it points to. */
typedef struct ssio_bosch_cycle {
    surfsim_bosch_cycle cycle;
    surfsim_bosch_phase *phases;
    surfsim_plasma_rate *rates; /* of one phase after another */
    surfsim_selectivity *selectivities;
} ssio_bosch_cycle;

/* `params` points into `ends`, so this must not move. A zeroed struct may be released. */
typedef struct ssio_bosch_keys {
    surfsim_bosch_params params;
    ssio_bosch_cycle ends[2]; /* the first cycle and the last, which are alike without a ramp */
} ssio_bosch_keys;

extern const ssio_choice ssio_transports[];

/* Every material that is `present` needs rates. Release `out` even after a failure. */
surfsim_status ssio_bosch_keys_read(surfsim_context *ctx, const ssio_node *map,
                                    const ssio_materials *present, ssio_bosch_keys *out,
                                    double *resolution_um);
void ssio_bosch_keys_release(ssio_bosch_keys *keys);

#endif
