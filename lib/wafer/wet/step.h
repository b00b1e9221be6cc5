/* A wet etch from its start to its end, across pauses. */
#ifndef SS_WAFER_WET_STEP_H
#define SS_WAFER_WET_STEP_H

#include "core/archive.h"
#include "wafer/state.h"
#include "wafer/wet/snapshot.h"

/* All that decides the etch. Times are in ticks. */
typedef struct ss_wet_plan {
    uint32_t life_ticks[TYPE_COUNT];
    double tick_s;
    double cell_ticks; /* for an open floor to sink by a cell */
    double oxide_um_per_s;
    uint32_t end, pause_every;
    int32_t side;
    int32_t continued_skins; /* see ss_skins_continued() */
    bool exact_steps, until_through;
} ss_wet_plan;

/* A stretch of the etch on one automaton. Breaking into a cavity, or through to the other
 * face's etch, starts another. */
typedef struct ss_wet_leg {
    uint32_t start;
    size_t inlet_count; /* of the step's inlets, those that were open as it began */
    bool skins_chosen;
    int32_t skins;            /* the faces that have one, as bits of surfsim_side */
    ss_wet_snapshot snapshot; /* after a load, until the automaton has taken it over */

    bool running; /* the rest is empty until then */
    ss_distance silicon, solid;
    ss_reach reach;
    ss_automaton automaton;
} ss_wet_leg;

/* Looking for the first hole, at times that depend on the etch alone. */
typedef struct ss_through_watch {
    bool watched[SS_MAX_BODIES];
    uint32_t next_look, interval; /* both 0 before the first look */
    int32_t thinnest_cells;
    bool found;
} ss_through_watch;

struct ss_wet_step {
    ss_wet_plan plan;
    ss_storage_shape shape;
    ss_distance bodies[SS_MAX_BODIES]; /* as the leg began */
    bool borrows_bodies;               /* from the wafer, until the first stop or the second leg */
    uint32_t reached;                  /* the tick that the wafer stands for */
    uint32_t end;                      /* the plan's, or sooner once through */
    ss_wet_leg leg;
    ss_inlets inlets;
    ss_through_watch watch;
    bool faces_met;
    surfsim_wet_etch_report counted; /* all but what the automaton itself has counted */
};

void ss_wet_step_destroy(surfsim_context *ctx, ss_wet_step *step);
/* Goes on with the wafer's unfinished wet etch. */
surfsim_status ss_wet_step_resume(surfsim_wafer *wafer);
/* Gives the wafer its bodies as the unfinished etch has left them. */
surfsim_status ss_wet_step_show(surfsim_wafer *wafer);
surfsim_wet_etch_report ss_wet_step_counts(const ss_wet_step *step);
/* What the unfinished etch has taken off a film so far. */
double ss_wet_step_wear_um(const ss_wet_step *step, const ss_layer *film);
/* Saves or loads the step. Loading takes the wafer's bodies for those that it began with. */
void ss_wet_step_archive(ss_archive *archive, surfsim_wafer *wafer, ss_wet_step *step);

/* Checks the caller's parameters and turns them into a plan. */
surfsim_status ss_wet_plan_create(const surfsim_wafer *wafer, const surfsim_wet_etch_params *params,
                                  ss_wet_plan *out);

/* surfsim_wafer_wet_etch with another shape of storage, for tests and benchmarks. */
surfsim_status ss_wafer_wet_etch(surfsim_wafer *wafer, const surfsim_wet_etch_params *params,
                                 ss_storage_shape shape);

/* Starts the automaton on the step's bodies, from the leg's snapshot if it has one. */
surfsim_status ss_wet_leg_begin(const surfsim_wafer *wafer, ss_wet_step *step);
/* The bodies as etched so far, once the automaton is settled. On failure `out` is empty. */
surfsim_status ss_wet_leg_carve(const surfsim_wafer *wafer, ss_wet_step *step,
                                ss_distance out[SS_MAX_BODIES]);
void ss_wet_leg_release(surfsim_context *ctx, ss_wet_leg *leg);
void ss_bodies_release(surfsim_context *ctx, ss_distance bodies[SS_MAX_BODIES]);

/* Looks at the bodies as they are at tick `now`, first at 0, and sets `found` or `next_look`.
 * At 0, `found` means that every body has a hole already. */
surfsim_status ss_through_look(const surfsim_wafer *wafer, const ss_wet_plan *plan,
                               const ss_distance *bodies, uint32_t now, ss_through_watch *watch);

#endif
