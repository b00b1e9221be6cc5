/* Rates from an independent prototype of the model, and helpers for the etchant tests. */
#ifndef TEST_ETCHANT_REFERENCE_H
#define TEST_ETCHANT_REFERENCE_H

#include "core/error.h"
#include "support/support.h"
#include "wafer/wet/etchant/baths.h"
#include "wafer/wet/etchant/site_table.h"

enum {
    REFERENCE_BATHS = 4
};

/* The prototype's plane rates in µm/min, in the order of ss_baths and of the standard planes. */
extern const double reference_plane_rates[REFERENCE_BATHS][SS_STANDARD_PLANES];
/* The site rates with which it got the first and the last of these. */
extern const ss_site_list reference_koh_30, reference_tmah_20;

surfsim_etchant_params default_params(void);
surfsim_etchant *make_etchant(surfsim_etchant_params params);
surfsim_etchant_info describe(const surfsim_etchant *etchant);
double rate_of(const surfsim_etchant *etchant, surfsim_plane_rate plane);
double standard_rate(const surfsim_etchant *etchant, int plane);
/* Checks what the automaton relies on: every site rate is above 0, finite and monotone. */
void assert_monotone(const surfsim_etchant *etchant);

#define assert_relative(value, expected, share) assert_near(value, expected, (share) * (expected))

#endif
