/* The files that `surfsim calibrate` writes. */
#include "fuzz.h"

#include <surfsim/calibration.h>

static surfsim_status run(surfsim_context *ctx, const uint8_t *data, size_t size)
{
    surfsim_etchant *etchant;
    const surfsim_status status =
        surfsim_etchant_read(ctx, fuzz_file("input.yaml", data, size), NULL, &etchant);
    FUZZ_REQUIRE((status == SURFSIM_OK) == (etchant != NULL));
    surfsim_etchant_destroy(etchant);
    return status;
}

const fuzz_target fuzz_etchant = {.run = run, .most_bytes = 768};
