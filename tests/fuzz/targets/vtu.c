#include "shapes.h"

static surfsim_status run(surfsim_context *ctx, const uint8_t *data, size_t size)
{
    return fuzz_read_tetrahedra(ctx, fuzz_file("input.vtu", data, size));
}

const fuzz_target fuzz_vtu = {
    .run = run, .fixtures = "tests/tectonic_files/fixtures/*.vtu", .patience = FUZZ_PATIENCE};
