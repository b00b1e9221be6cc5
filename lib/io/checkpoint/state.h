/* The section of a checkpoint that holds the simulator. */
#ifndef SSIO_CHECKPOINT_STATE_H
#define SSIO_CHECKPOINT_STATE_H

#include "io/checkpoint/container.h"

#include <surfsim/checkpoint.h>

#define SSIO_WAFER_TAG "WAFR"
#define SSIO_LAVA_TAG "LAVA"
#define SSIO_TECTONICS_TAG "TECT"

/* Saves the one simulator of `state`, or loads one into it. The notes are left alone. */
void ssio_store_simulator(ssio_container *file, surfsim_checkpoint *state);

#endif
