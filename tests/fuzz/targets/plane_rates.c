#include "fuzz.h"

#include <surfsim/calibration.h>

static surfsim_status run(surfsim_context *ctx, const uint8_t *data, size_t size)
{
    surfsim_etchant *etchant;
    const surfsim_status status =
        surfsim_etchant_calibrate(ctx, fuzz_file("input.csv", data, size), &etchant);
    FUZZ_REQUIRE((status == SURFSIM_OK) == (etchant != NULL));
    surfsim_etchant_destroy(etchant);
    return status;
}

const fuzz_target fuzz_plane_rates = {.run = run, .most_bytes = 512};
