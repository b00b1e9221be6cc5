/* Takes the place of the GeoTIFF reader in a build without libtiff. */
#include "io/gis/formats.h"
#include "io/report.h"

surfsim_status ssio_read_geotiff(const ssio_raster_source *source, ssio_raster *raster)
{
    (void)raster;
    return ssio_fail(source->ctx, SURFSIM_ERR_ARGUMENT,
                     "%s is a TIFF, and this surfsim was built without libtiff. Convert it with: "
                     "gdal_translate -of AAIGrid %s converted.asc",
                     source->path, source->word);
}
