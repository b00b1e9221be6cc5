/* The field of a film, from the solid that it grows on. On failure `out` is empty. */
#ifndef SS_WAFER_COATING_H
#define SS_WAFER_COATING_H

#include "wafer/pattern.h"
#include "wafer/reach.h"

typedef struct ss_coating {
    const ss_grid *grid;
    const ss_pattern *pattern; /* says where the film is kept, and on which faces */
    const ss_distance *solid;
    double cells;
    bool is_step; /* it reports progress, and warns of narrow features */
} ss_coating;

/* Grows an even film wherever gas gets to, and keeps what the pattern covers. */
surfsim_status ss_coating_lay(surfsim_context *ctx, const ss_coating *coating, ss_distance *out);
/* Grows `film` outwards with its openings kept, and not into `solid`. */
surfsim_status ss_coating_thicken(surfsim_context *ctx, const ss_coating *coating,
                                  const ss_distance *film, ss_distance *out);

/* The gas that `reach` finds closed, less the cell next to its walls. Only the voxels on either
 * side of its surface hold true distances. */
surfsim_status ss_void_cores(surfsim_context *ctx, const ss_distance *solid, const ss_reach *reach,
                             ss_distance *out);

#endif
