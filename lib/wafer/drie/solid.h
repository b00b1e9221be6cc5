/* The wafer while it is eroded. Etching only removes, so one field changes: the distance from all
 * that is solid. The layers stay as they began, and say what the solid is made of. */
#ifndef SS_WAFER_DRIE_SOLID_H
#define SS_WAFER_DRIE_SOLID_H

#include "wafer/drie/plan.h"

extern const ss_program ss_program_drie;

/* Every layer's field in one pair of buffers. A zeroed struct may be released. */
typedef struct ss_layer_table {
    ss_extent window;
    uint32_t count;
    size_t wafer_layers[SS_MAX_LAYERS]; /* which layer of the wafer each row is */
    ss_buffer materials, index, bricks;
} ss_layer_table;

/* The kernel arguments that LAYER_PARAMETERS receives. */
#define SS_LAYERS(table)                                                                           \
    SS_VALUE((table).window), SS_VALUE((table).count), SS_BUFFER((table).materials),               \
        SS_BUFFER((table).index), SS_BUFFER((table).bricks)

/* `fields` has one for each layer of the wafer. Release the table whether or not this succeeds. */
surfsim_status ss_layer_table_create(const surfsim_wafer *wafer, const ss_distance *const *fields,
                                     const ss_dry_plan *plan, ss_layer_table *out);
void ss_layer_table_release(surfsim_context *ctx, ss_layer_table *table);

/* Unlike other fields this one changes. An eroded brick is written to the end of the pool, and
 * those that the index no longer names are collected when the pool is full. */
typedef struct ss_solid {
    ss_distance field;
    /* The layers of bricks that can be reached: from the etched face to the first that is all
     * solid. */
    int32_t first_layer, layer_count;
} ss_solid;

surfsim_status ss_solid_create(surfsim_context *ctx, const ss_distance *const *fields, size_t count,
                               int32_t side, ss_solid *out);
/* Takes in more layers of bricks, if erosion has reached the last one. */
surfsim_status ss_solid_deepen(surfsim_context *ctx, ss_solid *solid, int32_t side);
/* Makes room for `bricks` more in the pool. */
surfsim_status ss_solid_reserve(surfsim_context *ctx, ss_solid *solid, uint32_t bricks);
/* What is left of a layer. */
surfsim_status ss_solid_carve(surfsim_context *ctx, const ss_solid *solid, const ss_distance *layer,
                              ss_distance *out);

#endif
