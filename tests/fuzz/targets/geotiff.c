#include "fuzz.h"
#include "io/gis/formats.h"
#include "io/report.h"

#include <tiffio.h>

/* A sparse file of a few bytes may rightly hold gigabytes, which would only slow the search. */
static bool is_large(const char *path)
{
    uint32_t sizes[2] = {0};
    TIFFSetErrorHandler(NULL);
    TIFFSetWarningHandler(NULL);
    TIFF *tiff = TIFFOpen(path, "rm");
    if (!tiff)
        return false;
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &sizes[0]);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &sizes[1]);
    TIFFClose(tiff);
    const double cells = (double)sizes[0] * sizes[1];
    return cells > 1 << 14 && cells <= SSIO_MOST_CELLS;
}

static surfsim_status run(surfsim_context *ctx, const uint8_t *data, size_t size)
{
    const char *path = fuzz_file("input.tif", data, size);
    if (is_large(path))
        return ssio_fail(ctx, SURFSIM_ERR_TOO_LARGE, "left out");
    ssio_raster raster;
    const surfsim_status status = ssio_raster_read(ctx, path, SSIO_RASTER_TERRAIN, &raster);
    FUZZ_REQUIRE((status == SURFSIM_OK) == (raster.values != NULL));
    char wkt[SSIO_CRS_TEXT_BYTES];
    ssio_crs_get_wkt(&raster.crs, wkt);
    ssio_raster_release(&raster);
    return status;
}

const fuzz_target fuzz_geotiff = {.run = run, .most_bytes = 2048};
