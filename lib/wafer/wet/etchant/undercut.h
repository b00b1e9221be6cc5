/* What plane rates imply for a mask on a (100) wafer. */
#ifndef SS_WAFER_WET_ETCHANT_UNDERCUT_H
#define SS_WAFER_WET_ETCHANT_UNDERCUT_H

#include "wafer/wet/etchant/site_table.h"

/* How fast, in µm/min, the etch runs under a straight mask edge turned by this angle from <110>. */
double ss_underetch_rate(const ss_site_table *table, double edge_angle_rad);

/* The retreat along the diagonal, over depth, of a convex corner between two <110> edges. */
double ss_corner_undercut(const ss_site_table *table);

#endif
