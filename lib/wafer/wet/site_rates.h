/* What the automaton takes from an etchant. */
#ifndef SS_WAFER_WET_SITE_RATES_H
#define SS_WAFER_WET_SITE_RATES_H

#include <surfsim/etchant.h>

/* The rate in µm/min of a surface atom with n1 (0 to 3) first and n2 (0 to 12) second neighbours,
 * of which n1_bulk and n2_bulk are bulk. Above 0, and never lower for lower counts. */
double ss_etchant_site_rate(const surfsim_etchant *etchant, int n1, int n1_bulk, int n2,
                            int n2_bulk);

#endif
