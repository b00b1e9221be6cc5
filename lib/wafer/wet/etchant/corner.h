/* Adjusts an etchant to a measured corner undercut. */
#ifndef SS_WAFER_WET_ETCHANT_CORNER_H
#define SS_WAFER_WET_ETCHANT_CORNER_H

#include "wafer/wet/etchant/site_table.h"

/* Changes `table`, a fit to `planes`, so that ss_corner_undercut gives `ratio`. The principal
 * planes keep their rates. A ratio out of reach is an error that gives the range. */
surfsim_status ss_match_corner(surfsim_context *ctx, const surfsim_plane_rate *planes, size_t count,
                               double ratio, ss_site_table *table);

#endif
