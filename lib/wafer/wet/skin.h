/* When a face may be given a skin, which makes the underetch of a flat mask come out right but lets
 * no wall lean out under it. docs/wet-etch.md has the reasoning. */
#ifndef SS_WAFER_WET_SKIN_H
#define SS_WAFER_WET_SKIN_H

#include "wafer/wet/step.h"

/* The faces, as bits of surfsim_side, whose walls an etchant like the plan's made under a skin. */
int32_t ss_skins_continued(const surfsim_wafer *wafer, const ss_wet_plan *plan);
/* Keeps that knowledge up to date whenever the step stops. */
void ss_skins_remember(surfsim_wafer *wafer, const ss_wet_step *step);

/* The etched faces that the crystal allows one on. */
int32_t ss_skins_possible(const surfsim_wafer *wafer, const ss_wet_plan *plan);
/* Sets leg->skins. The leg's fields and reach must be ready. */
surfsim_status ss_skins_choose(const surfsim_wafer *wafer, const ss_wet_step *step,
                               ss_wet_leg *leg);

#endif
