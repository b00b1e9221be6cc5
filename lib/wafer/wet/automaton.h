/* The host's side of the automaton: its buffers, and running it in batches. */
#ifndef SS_WAFER_WET_AUTOMATON_H
#define SS_WAFER_WET_AUTOMATON_H

#include "cl/wafer/wet/automaton_layout.h"
#include "wafer/reach.h"
#include "wafer/wet/lattice.h"

/* The shape of the storage. It changes speed and memory, never the result. */
typedef struct ss_storage_shape {
    int core[3]; /* 4 to 12 along i, multiples of 4 along j and k; at most 16,384 sites in all */
    int tree_levels, tree_bits;
} ss_storage_shape;

#define SS_DEFAULT_STORAGE_SHAPE                                                                   \
    ((ss_storage_shape){                                                                           \
        {DEFAULT_CORE, DEFAULT_CORE, DEFAULT_CORE}, DEFAULT_TREE_LEVELS, DEFAULT_TREE_BITS})

typedef struct ss_automaton_params {
    ss_storage_shape shape;
    ss_lattice lattice;
    const ss_distance *silicon, *solid; /* these three must outlive the automaton */
    const ss_reach *reach;
    const uint32_t *life_ticks; /* for each of TYPE_COUNT types */
    bool exact_steps;
} ss_automaton_params;

/* A zeroed struct may be released. */
typedef struct ss_automaton {
    surfsim_context *ctx;
    ss_automaton_params params;
    ss_control control; /* as the last batch left it */
    uint32_t visited;   /* of the active bricks, while a pass takes several batches */
    uint32_t launches;  /* of `update` */
    bool in_doubt;      /* a batch failed, so the device may be ahead of `control` */
    bool is_unlisted;   /* it failed between `plan` and `list_active` */
    ss_kernel *seed, *plan, *update, *carve;
    ss_kernel *list_active; /* NULL in the CPU form */
    ss_buffer lattice, device_control, tree, bricks, planes, alarms, free_slots, pages, free_pages,
        mail[2], waiting, active, lives, workshop;
} ss_automaton;

/* An automaton without bricks, to be seeded or restored. Release it whether or not this succeeds.
 */
surfsim_status ss_automaton_create(surfsim_context *ctx, const ss_automaton_params *params,
                                   ss_automaton *out);
void ss_automaton_release(ss_automaton *automaton);
/* Finds the first surface. */
surfsim_status ss_automaton_seed(ss_automaton *automaton);
/* Gives the letters that are waiting their bricks, which the next pass will fill. */
surfsim_status ss_automaton_allocate(ss_automaton *automaton);

/* Runs for some milliseconds towards tick `stop`, and tells whether it has arrived. Stopping
 * changes nothing that follows. At `end`, or sooner on breaking into a cavity, the etch is
 * finished: control.finished is set, and control.end says when. After a failure it can go on. */
surfsim_status ss_automaton_run(ss_automaton *automaton, uint32_t stop, uint32_t end,
                                bool *arrived);
/* Completes the pass that is under way. */
surfsim_status ss_automaton_settle(ss_automaton *automaton, bool may_cancel);

/* A body of silicon as etched so far. Only the sites between the heights, in cells, are its own. */
surfsim_status ss_automaton_carve(ss_automaton *automaton, const ss_distance *before, double z_low,
                                  double z_high, ss_distance *out);

#endif
