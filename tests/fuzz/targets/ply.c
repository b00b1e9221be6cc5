#include "fuzz.h"

#include <surfsim/io.h>

static surfsim_status run(surfsim_context *ctx, const uint8_t *data, size_t size)
{
    surfsim_mesh_file *file;
    const surfsim_status status =
        surfsim_mesh_file_read(ctx, fuzz_file("input.ply", data, size), &file);
    FUZZ_REQUIRE((status == SURFSIM_OK) == (file != NULL));
    surfsim_mesh_file_destroy(file);
    return status;
}

const fuzz_target fuzz_ply = {.run = run, .most_bytes = 1024};
