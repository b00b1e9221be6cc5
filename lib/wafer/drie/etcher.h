/* The voxel simulator: takes a solid through a plan, a phase or a part of one at a time. */
#ifndef SS_WAFER_DRIE_ETCHER_H
#define SS_WAFER_DRIE_ETCHER_H

#include "wafer/drie/erosion.h"
#include "wafer/drie/flux.h"
#include "wafer/reach.h"

/* How far a plan has got. */
typedef struct ss_dry_cursor {
    uint32_t cycle, phase;
    double phase_s, time_s; /* into the phase, and into the plan */
    uint64_t time_steps;
    double thickest_film_um;
    uint64_t warned_thin, warned_pierced; /* a bit for each of the wafer's layers */
} ss_dry_cursor;

/* With the layers as they began, all that it takes to go on. A zeroed struct is the beginning. */
typedef struct ss_dry_state {
    ss_dry_cursor cursor;
    ss_solid solid;
    uint32_t element_count;
    ss_buffer coats;
} ss_dry_state;

static inline bool ss_dry_state_has_begun(const ss_dry_state *state)
{
    return state->solid.field.brick_count > 0;
}

typedef struct ss_etcher {
    surfsim_context *ctx;
    const surfsim_wafer *wafer;
    const ss_dry_plan *plan;
    const ss_distance *fields[SS_MAX_LAYERS];
    ss_dry_cursor cursor;
    ss_layer_table layers;
    ss_solid solid;
    ss_shape shape, next_shape;
    ss_flux flux;
    ss_erosion erosion;
    ss_rate rates[SS_MAX_LAYERS + 1]; /* in cells, in the table's order, then the film's */
    ss_buffer rates_buffer, exposure, findings;
    ss_distance silicon; /* these two are a bath's */
    ss_reach reach;
    ss_buffer first_coats; /* these two serve to take a stroke back */
    bool eroded;
    bool neutrals_cast;
    double ions_cast_with; /* the exponent; 0 if they have not been cast on this shape */
} ss_etcher;

/* `fields` are the wafer's layers as the step began. They and the plan must outlive the etcher.
 * Release it whether or not this succeeds, and use it no further after any failure. */
surfsim_status ss_etcher_create(const surfsim_wafer *wafer, const ss_distance *const *fields,
                                const ss_dry_plan *plan, const ss_dry_state *state, ss_etcher *out);
void ss_etcher_release(ss_etcher *etcher);

/* Runs a passivation, or an etch up to the next move of the surface. If that is cancelled it is
 * taken back, and the etcher is fit only to hand over. */
surfsim_status ss_etcher_advance(ss_etcher *etcher);

/* Moves the state out of the etcher, which can then only be released. */
ss_dry_state ss_etcher_hand_over(ss_etcher *etcher);
void ss_dry_state_release(surfsim_context *ctx, ss_dry_state *state);

/* Warns, once for each layer, where the planned strokes leave it thin or pierce it. They take
 * `time_s`. */
surfsim_status ss_watch_layers(ss_etcher *etcher, double time_s);
/* Brings the cursor's thickest film up to date. */
surfsim_status ss_watch_film(ss_etcher *etcher);
/* Warns if the passivation would narrow a gap. */
surfsim_status ss_watch_gaps(ss_etcher *etcher);

#endif
