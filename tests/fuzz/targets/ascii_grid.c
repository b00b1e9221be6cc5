#include "fuzz.h"
#include "io/gis/raster.h"

#include <math.h>

static surfsim_status run(surfsim_context *ctx, const uint8_t *data, size_t size)
{
    ssio_raster raster;
    const ssio_raster_kind kind = size % 2 ? SSIO_RASTER_TERRAIN : SSIO_RASTER_AMOUNTS;
    const surfsim_status status =
        ssio_raster_read(ctx, fuzz_file("grid.asc", data, size), kind, &raster);
    FUZZ_REQUIRE((status == SURFSIM_OK) == (raster.values != NULL));
    for (int64_t i = 0; raster.values && i < raster.grid.columns * raster.grid.rows; i++)
        FUZZ_REQUIRE(!isinf(raster.values[i]));
    ssio_raster_release(&raster);
    return status;
}

const fuzz_target fuzz_ascii_grid = {
    .run = run, .fixtures = "examples/lava/vent_density.asc", .most_bytes = 1024};
