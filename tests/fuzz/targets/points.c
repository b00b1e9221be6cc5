#include "shapes.h"

static surfsim_status run(surfsim_context *ctx, const uint8_t *data, size_t size)
{
    return fuzz_read_mesh(ctx, fuzz_file("input.xyz", data, size));
}

const fuzz_target fuzz_points = {.run = run, .most_bytes = 1024, .patience = FUZZ_PATIENCE};
