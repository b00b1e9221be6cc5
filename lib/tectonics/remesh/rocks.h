/* Carries the markers to a new mesh, and with them each rock's volume. */
#ifndef SS_TECTONICS_REMESH_ROCKS_H
#define SS_TECTONICS_REMESH_ROCKS_H

#include "tectonics/remesh/quality.h"

#include <surfsim/tree.h>

enum {
    SS_SAMPLES = 27
};

/* The centres of an element's 27 parts of equal volume, as a marker's weights. */
typedef struct ss_samples {
    float weights[SS_SAMPLES][3];
} ss_samples;

static inline void ss_sample_position(const ss_samples *samples, const ss_snapshot *mesh,
                                      uint32_t element, int sample, double position_m[3])
{
    const float *weights = samples->weights[sample];
    ss_marker_position(mesh, &(ss_marker){element, 0, {weights[0], weights[1], weights[2]}},
                       position_m);
}

/* What a new element lies in. */
typedef struct ss_overlap {
    uint32_t element;
    const uint32_t *sources; /* the old element that holds each sample, or is nearest to it */
    uint32_t inflow;         /* bits: the samples between the old mesh and a restored side */
} ss_overlap;

/* An element in which rocks meet, so that one more marker of `rock` would be in its place. */
typedef struct ss_offer {
    uint32_t element, rock, sample;
    double share; /* of the element, by its samples */
    double lack;  /* that, less the share of its markers */
} ss_offer;

typedef struct ss_rock_carrier {
    surfsim_context *ctx;
    const ss_tectonic_setting *setting;
    const ss_samples *samples;
    const ss_snapshot *old;
    ss_snapshot *fresh;
    surfsim_tree *fresh_tree;
    uint32_t *old_counts, *counts;  /* of markers, by element and rock */
    size_t *old_starts, *old_order; /* the old markers, by element */
    size_t marker_room;
    ss_offer *offers;
    size_t offer_count, offer_room;
    double inflow_m3[SURFSIM_MAX_ROCKS];
} ss_rock_carrier;

/* With the first six members set: takes the markers over. Close it whatever the status. */
surfsim_status ss_rocks_open(ss_rock_carrier *carrier, const uint32_t *origins);
/* For each changed element: tops its markers up, and notes its offers. */
surfsim_status ss_rocks_visit(ss_rock_carrier *carrier, const ss_overlap *overlap);
/* In balance.c. Takes offers until each rock has the volume that it had. */
surfsim_status ss_rocks_balance(ss_rock_carrier *carrier);
void ss_rocks_close(ss_rock_carrier *carrier);

/* A new marker near one of an element's samples. */
ss_marker ss_marker_near(const ss_rock_carrier *carrier, uint32_t element, uint32_t sample);
surfsim_status ss_rocks_add(ss_rock_carrier *carrier, ss_marker marker);

static inline uint32_t *ss_counts_in(const ss_rock_carrier *carrier, uint32_t *counts,
                                     uint32_t element)
{
    return counts + (size_t)element * carrier->setting->rock_count;
}

static inline uint32_t ss_total_of(const ss_rock_carrier *carrier, const uint32_t *counts)
{
    uint32_t total = 0;
    for (uint32_t rock = 0; rock < carrier->setting->rock_count; rock++)
        total += counts[rock];
    return total;
}

#endif
