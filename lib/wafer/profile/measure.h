/* Measures a profile along a chord. */
#ifndef SS_WAFER_PROFILE_MEASURE_H
#define SS_WAFER_PROFILE_MEASURE_H

#include "wafer/profile/chord.h"
#include "wafer/profile/section.h"

#include <surfsim/profile.h>

#define SS_NO_MASK SIZE_MAX

/* Measures on one face, against one of the wafer's patterns and its drawing, or SS_NO_MASK. */
surfsim_status ss_profiles_measure(const surfsim_wafer *wafer, surfsim_side face, size_t pattern,
                                   const ss_drawing *drawing, const ss_chord *chords, size_t count,
                                   surfsim_profile *profiles);

#endif
