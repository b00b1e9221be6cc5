/* Pairs of elements with a face in common; cl/tectonics/layout.h says how they lie. */
#ifndef SS_TECTONICS_TWINS_H
#define SS_TECTONICS_TWINS_H

#include "tectonics/snapshot.h"

/* Reorders a chunk's `count` elements, which lie by position, so that the first `*twin_count` are
 * twins. `corners` gets their nodes, in an order that keeps each element's orientation. */
surfsim_status ss_pair_elements(surfsim_context *ctx, const ss_snapshot *mesh, uint32_t count,
                                uint32_t *element_at, uint32_t *corners, uint32_t *twin_count);

#endif
