/* Fits a merged mesh's facets to the vertices that they replaced.
 *
 * Merging leaves vertices where they were, which is on the rounded edges between facets. A cavity's
 * floor would then hang a sixth of a cell too high, and a membrane be as much too thick. */
#ifndef SS_GEOMETRY_SETTLE_H
#define SS_GEOMETRY_SETTLE_H

#include "geometry/editor.h"

/* The editor must be tidy. `vertices` lists those that remain. */
surfsim_status ss_settle(surfsim_context *ctx, ss_editor *editor, const uint32_t *vertices,
                         uint32_t count);

#endif
