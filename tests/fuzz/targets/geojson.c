#include "io/gis/geojson.h"
#include "fuzz.h"

static surfsim_status run(surfsim_context *ctx, const uint8_t *data, size_t size)
{
    const bool has_system = size > 0 && data[size - 1] != ' ';
    const ssio_raster terrain = {.grid = {NULL, 12, 10, {499900, 4175000}, 20},
                                 .crs.epsg = has_system ? 32633 : 0};
    ssio_features features;
    surfsim_status status =
        ssio_geojson_read(ctx, fuzz_file("input.geojson", data, size), &terrain, &features);
    FUZZ_REQUIRE((status == SURFSIM_OK) == (features.count > 0));
    ssio_raster mask = {0};
    if (status == SURFSIM_OK) {
        ssio_feature_property(&features.items[features.count - 1], "name");
        status = ssio_features_fill(ctx, &features, &terrain, &mask);
    }
    ssio_raster_release(&mask);
    ssio_features_release(&features);
    return status;
}

const fuzz_target fuzz_geojson = {.run = run, .most_bytes = 1024};
