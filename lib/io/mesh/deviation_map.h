/* The colours of a map of distances, and its picture. */
#ifndef SSIO_MESH_DEVIATION_MAP_H
#define SSIO_MESH_DEVIATION_MAP_H

#include "io/picture/canvas.h"

#include <surfsim/io.h>

/* Blue at -1, pale at 0 and red at 1. */
ssio_colour ssio_diverging_ramp(double share);

/* `params` is whole, and has a range. */
surfsim_status ssio_write_deviation_picture(surfsim_context *ctx,
                                            const surfsim_deviation *deviation, const char *path,
                                            const surfsim_deviation_map_params *params);

#endif
