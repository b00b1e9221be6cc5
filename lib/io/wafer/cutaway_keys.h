/* What a wafer recipe's `output.cutaway` asks for. */
#ifndef SSIO_WAFER_CUTAWAY_KEYS_H
#define SSIO_WAFER_CUTAWAY_KEYS_H

#include "io/wafer/materials.h"

#include <surfsim/io.h>

/* `params` points into `translucent`, so this must not move. */
typedef struct ssio_cutaway_keys {
    surfsim_cutaway_params params;
    ssio_materials translucent;
    int32_t rows; /* in the picture; 0 for none */
    int32_t turntable_frames;
    bool wants_file, wants_series;
} ssio_cutaway_keys;

struct ssio_wafer_plan;

/* `node` may be NULL. The plan has its steps and its window. */
surfsim_status ssio_cutaway_keys_read(surfsim_context *ctx, const struct ssio_wafer_plan *plan,
                                      const ssio_node *node, ssio_cutaway_keys *out);

#endif
