#include "shapes.h"

static surfsim_status run(surfsim_context *ctx, const uint8_t *data, size_t size)
{
    return fuzz_read_mask(ctx, fuzz_file("input.dxf", data, size));
}

const fuzz_target fuzz_dxf = {.run = run, .most_bytes = 2048, .patience = FUZZ_PATIENCE};
