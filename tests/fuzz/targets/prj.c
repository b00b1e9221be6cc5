#include "fuzz.h"
#include "io/gis/crs.h"

static surfsim_status run(surfsim_context *ctx, const uint8_t *data, size_t size)
{
    ssio_crs crs = {0};
    const surfsim_status status = ssio_crs_read_prj(ctx, fuzz_file("map.prj", data, size), &crs);
    char wkt[SSIO_CRS_TEXT_BYTES];
    ssio_crs_get_wkt(&crs, wkt);
    FUZZ_REQUIRE(crs.key_shorts == 0 || ssio_crs_interpret_keys(&crs));
    return status;
}

const fuzz_target fuzz_prj = {.run = run, .most_bytes = 4608};
