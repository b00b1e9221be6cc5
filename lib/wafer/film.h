/* Films on the wafer. */
#ifndef SS_WAFER_FILM_H
#define SS_WAFER_FILM_H

#include "wafer/state.h"

/* Film `layer` of `fields`, which are the wafer's layers on `grid`, grown outwards by `cells` with
 * its openings kept. */
surfsim_status ss_film_thicken(const surfsim_wafer *wafer, const ss_grid *grid,
                               const ss_distance *fields, size_t layer, double cells,
                               ss_distance *out);

#endif
