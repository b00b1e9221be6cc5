/* A flow that was mapped in the field, and how well a simulated one matches it. */
#include "io/lava/keys.h"

#include <math.h>
#include <stdlib.h>

static surfsim_status read_mask(surfsim_context *ctx, const char *path, const ssio_raster *terrain,
                                ssio_raster *mask)
{
    if (!ssio_names_shapes(path)) {
        SS_TRY(ssio_raster_read(ctx, path, SSIO_RASTER_AMOUNTS, mask));
        return ssio_raster_check_grid(ctx, path, mask, terrain);
    }
    ssio_features features;
    SS_TRY(ssio_geojson_read(ctx, path, terrain, &features));
    const surfsim_status status = ssio_features_fill(ctx, &features, terrain, mask);
    ssio_features_release(&features);
    return status;
}

surfsim_status ssio_mapped_flow_read(surfsim_context *ctx, const char *path,
                                     const ssio_raster *terrain, ssio_mapped_flow *out)
{
    const size_t cells = (size_t)(terrain->grid.columns * terrain->grid.rows);
    ssio_raster mask = {0};
    surfsim_status status = read_mask(ctx, path, terrain, &mask);
    if (status == SURFSIM_OK)
        status = SSIO_ALLOC(ctx, out->covered, cells);
    for (size_t cell = 0; status == SURFSIM_OK && cell < cells; cell++)
        out->cell_count += out->covered[cell] = mask.values[cell] > 0;
    ssio_raster_release(&mask);
    if (status == SURFSIM_OK && out->cell_count == 0)
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT,
                         "the mapped flow %s covers no cell of the terrain; it needs values above "
                         "0, or polygons on the map",
                         path);
    return status;
}

void ssio_mapped_flow_release(ssio_mapped_flow *flow)
{
    free(flow->covered);
    *flow = (ssio_mapped_flow){0};
}

ssio_lava_overlap ssio_lava_fitness(const ssio_mapped_flow *flow, const uint64_t *cells,
                                    size_t count)
{
    uint64_t shared = 0;
    for (size_t i = 0; i < count; i++)
        shared += flow->covered[cells[i]];
    const uint64_t either = flow->cell_count + count - shared;
    return (ssio_lava_overlap){shared, either, sqrt((double)shared / (double)either)};
}
