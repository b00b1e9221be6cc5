/* What the parts of a saved wafer share. docs/checkpoints.md lays the format out. */
#ifndef SS_WAFER_SAVING_H
#define SS_WAFER_SAVING_H

#include "core/archive.h"
#include "wafer/distance.h"

#include <math.h>
#include <surfsim/wafer.h>

static inline bool ss_is_positive(double value)
{
    return isfinite(value) && value > 0;
}

static inline bool ss_is_amount(double value)
{
    return isfinite(value) && value >= 0;
}

static inline bool ss_is_side(int32_t side)
{
    return side >= SURFSIM_SIDE_TOP && side <= SURFSIM_SIDE_BOTH;
}

/* Bricks that the index does not name are left out. Loading checks every entry and voxel. */
void ss_archive_field(ss_archive *archive, const ss_grid *grid, ss_distance *field);

#endif
