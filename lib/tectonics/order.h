/* The solver's numbering of elements. */
#ifndef SS_TECTONICS_ORDER_H
#define SS_TECTONICS_ORDER_H

#include "tectonics/snapshot.h"

/* A power of two that depends on the size of the mesh alone, so that sums repeat on any device. */
uint32_t ss_chunk_count(uint32_t element_count);
/* The first element of a chunk, or the padded count of elements after the last. */
uint32_t ss_chunk_start(uint32_t element_count, uint32_t chunk);

/* Fills `element_at` by halving the mesh across its longest side, again and again: chunks, and the
 * packs in them, are compact. */
surfsim_status ss_order_by_position(surfsim_context *ctx, const ss_snapshot *mesh,
                                    uint32_t *element_at);

#endif
