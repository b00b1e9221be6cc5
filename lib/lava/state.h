/* The inside of a surfsim_lava. */
#ifndef SS_LAVA_STATE_H
#define SS_LAVA_STATE_H

#include "core/loans.h"
#include "lava/slots.h"

enum {
    SS_LAVA_FIELDS = FIELD_GROUND + 1
};

struct surfsim_lava {
    ss_lava_setting setting;
    ss_eruption eruption;
    /* The tiles are in `slots` if that has any, and otherwise in `tiles`. */
    ss_slots slots;
    ss_tile_set tiles;
    ss_loans loans;
};

/* Chooses the precision, if it is SURFSIM_PRECISION_BEST, and puts the terrain on the device. */
surfsim_status ss_lava_open(surfsim_lava *lava, int32_t precision);
/* Both do nothing if the tiles are there already. */
surfsim_status ss_lava_to_host(surfsim_lava *lava);
surfsim_status ss_lava_to_device(surfsim_lava *lava);
/* Fills in what ss_eruption_info() leaves out. */
surfsim_lava_info ss_lava_info(const ss_lava_setting *setting, const ss_eruption *eruption,
                               const ss_tile_set *tiles);
/* Makes the tiles for lava that is there at first. */
surfsim_status ss_lava_seed(surfsim_lava *lava, const surfsim_lava_params *params);

#endif
