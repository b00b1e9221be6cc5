/* The automaton's storage as the host sees it, and enlarging it. cl/wafer/wet/bricks.h has the
 * kernels' view. */
#ifndef SS_WAFER_WET_POOLS_H
#define SS_WAFER_WET_POOLS_H

#include "wafer/wet/automaton.h"

typedef struct ss_brick {
    BRICK_HEADER;
    uint32_t pages[];
} ss_brick;

enum {
    SS_MAX_PADDED_SITES = EVENT_SITE + 1
};

size_t ss_core_sites(const ss_storage_shape *shape);
size_t ss_padded_sites(const ss_storage_shape *shape);
/* The row of a plane that holds the sites j and k from the core's corner. */
size_t ss_padded_row(const ss_storage_shape *shape, int sublattice, int k, int j);

/* From one slot's alarm to the next, in alarms. */
size_t ss_alarm_spacing(const ss_automaton *automaton);

size_t ss_root_words(const ss_automaton_params *params);
uint32_t ss_node_words(const ss_storage_shape *shape);
/* The place of a brick's entry `depth` levels below the root, or of the empty entry above it. */
size_t ss_tree_place(const ss_automaton_params *params, const uint32_t *tree, const int at[3],
                     int depth);

surfsim_status ss_pools_create(ss_automaton *automaton);
/* Enlarges the pools that have run short. A failure leaves the control as it was. */
surfsim_status ss_pools_mend(ss_automaton *automaton);
/* Gives a new automaton this tree, and lets these empty letters wait for their bricks. */
surfsim_status ss_pools_plant(ss_automaton *automaton, const uint32_t *tree, size_t tree_words,
                              const ss_letter *letters, size_t letter_count);

/* For mapped buffers: a brick, and the rows of one of its BIT_PLANES. */
ss_brick *ss_brick_in(const ss_storage_shape *shape, void *bricks, uint32_t slot);
uint16_t *ss_plane_in(const ss_storage_shape *shape, void *planes, uint32_t slot, int plane);

#endif
