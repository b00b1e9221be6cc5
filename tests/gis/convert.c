/* Passes files through the readers and writers, for the tests that set GDAL on either side.
 *
 * convert TERRAIN OUT.tif                  the terrain as it was read
 * convert TERRAIN OUT.geojson              the outline of its cells above 0
 * convert TERRAIN OUT.tif SHAPES.geojson   the cells in the polygons; it prints all the points */
#include "core/ascii.h"
#include "io/gis/geojson.h"
#include "io/report.h"

#include <stdio.h>

static surfsim_status fill_shapes(surfsim_context *ctx, const char *path, ssio_raster *raster)
{
    ssio_features features;
    SS_TRY(ssio_geojson_read(ctx, path, raster, &features));
    for (size_t i = 0; i < features.count; i++)
        for (size_t k = 0; k < 2 * features.items[i].point_count; k++)
            printf("%.17g\n", features.items[i].xy_m[k]);
    ssio_raster mask;
    const surfsim_status status = ssio_features_fill(ctx, &features, raster, &mask);
    ssio_features_release(&features);
    ssio_raster_release(raster);
    *raster = mask;
    return status;
}

static surfsim_status convert(surfsim_context *ctx, char **paths, ssio_raster *raster)
{
    SS_TRY(ssio_raster_read(ctx, paths[0], SSIO_RASTER_TERRAIN, raster));
    if (paths[2])
        SS_TRY(fill_shapes(ctx, paths[2], raster));
    const ssio_layer layer = {raster->values, SURFSIM_FLOAT64};
    return ss_ends_alike(paths[1], ".tif")
               ? ssio_raster_write(ctx, paths[1], raster, layer)
               : ssio_geojson_write_outline(ctx, paths[1], raster, layer);
}

static void print_warning(void *user, const char *text)
{
    (void)user;
    printf("%s\n", text);
}

int main(int argc, char **argv)
{
    surfsim_context *ctx = NULL;
    surfsim_context_params params;
    surfsim_context_params_init(&params, sizeof params);
    params.warning = print_warning;
    if (argc < 3 || surfsim_context_create(&params, &ctx) != SURFSIM_OK)
        return 1;
    ssio_raster raster;
    const surfsim_status status = convert(ctx, argv + 1, &raster);
    if (status != SURFSIM_OK)
        printf("%s\n", surfsim_context_message(ctx));
    ssio_raster_release(&raster);
    surfsim_context_destroy(ctx);
    return status == SURFSIM_OK ? 0 : 2;
}
