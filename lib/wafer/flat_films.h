/* Films that were laid on an unetched face, and have not been worn since. Their polygons and their
 * thickness say all about them, so on finer cells they can be laid anew, as thin as those allow. */
#ifndef SS_WAFER_FLAT_FILMS_H
#define SS_WAFER_FLAT_FILMS_H

#include "wafer/state.h"

/* Lays such films on `grid`, into their places in `fields` and `stored_um`. It takes all the films
 * of a face or none, and only if the cells are finer and one film had to be thickened. The other
 * fields stay empty. Release them whether or not this succeeds. */
surfsim_status ss_flat_films_lay_anew(const surfsim_wafer *wafer, const ss_grid *grid,
                                      ss_distance fields[SS_MAX_LAYERS],
                                      double stored_um[SS_MAX_LAYERS]);

#endif
