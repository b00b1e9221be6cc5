/* The surface voxels of a solid, listed, with what rays need to find them. */
#ifndef SS_WAFER_DRIE_SHAPE_H
#define SS_WAFER_DRIE_SHAPE_H

#include "wafer/drie/solid.h"

/* These are for ss_slice_items(), in kernels that look at each one's neighbours. */
enum {
    SS_ELEMENTS_AT_ONCE = 1 << 16,
    SS_BRICKS_AT_ONCE = 1 << 12
};

/* A zeroed struct is empty, and may be released. cl/wafer/drie/shape.h describes the buffers, which
 * are kept from one listing to the next. */
typedef struct ss_shape {
    ss_slab slab;
    uint32_t brick_count, element_count;
    ss_buffer listed; /* the place of each brick */
    ss_buffer places, words, ranks, first, elements, coats, peak;
    ss_buffer cell_sets[3]; /* surface, gas and solid */
    ss_buffer turns;        /* FOR_TURNS's counter, for any kernel that works on the shape */
} ss_shape;

/* The kernel arguments that SHAPE_PARAMETERS() receives. */
#define SS_SHAPE(shape)                                                                            \
    SS_VALUE((shape).slab), SS_BUFFER((shape).places), SS_BUFFER((shape).words),                   \
        SS_BUFFER((shape).ranks), SS_BUFFER((shape).first), SS_BUFFER((shape).elements)

/* Elements that have hardly moved since `before` keep their coats. */
surfsim_status ss_shape_list(surfsim_context *ctx, const ss_solid *solid,
                             const ss_layer_table *layers, int32_t side, const ss_shape *before,
                             ss_shape *out);
void ss_shape_release(surfsim_context *ctx, ss_shape *shape);

#endif
