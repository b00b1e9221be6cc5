#include "shapes.h"

static surfsim_status run(surfsim_context *ctx, const uint8_t *data, size_t size)
{
    return fuzz_read_mask(ctx, fuzz_file("input.gds", data, size));
}

const fuzz_target fuzz_gds = {.run = run,
                              .fixtures = "tests/masks/fixtures/*.gds examples/via.gds",
                              .most_bytes = 3072,
                              .patience = FUZZ_PATIENCE};
