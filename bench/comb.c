#include "comb.h"

#include "../tests/support/field_from_function.h"
#include "harness.h"
#include "wafer/state.h"

#include <math.h>
#include <string.h>

static const double cell_um = 0.1;

static double comb_silicon(const void *user, double x, double y, double z)
{
    const comb *shape = user;
    (void)y;
    const double beside = fabs(fmod(x, shape->pitch) - shape->pitch / 2.0) - shape->pitch / 4.0;
    return SS_MAX(SS_MAX(z, -shape->thickness - z), SS_MIN(-beside, z + shape->depth));
}

surfsim_wafer *make_comb(const comb *shape)
{
    surfsim_wafer_params blank;
    surfsim_wafer_params_init(&blank, sizeof blank);
    blank.window_um[2] = blank.window_um[3] = shape->width * cell_um;
    blank.thickness_um = shape->thickness * cell_um;
    blank.resolution_um = cell_um;
    double xy[64][8];
    size_t corners[64];
    const size_t trenches = (size_t)(shape->width / shape->pitch);
    for (size_t t = 0; t < trenches; t++) {
        const double low = ((double)t + 0.25) * shape->pitch * cell_um;
        const double high = low + shape->pitch * cell_um / 2;
        memcpy(xy[t], (double[]){low, -1, high, -1, high, 1e3, low, 1e3}, sizeof xy[t]);
        corners[t] = 4;
    }
    surfsim_mask_params mask;
    surfsim_mask_params_init(&mask, sizeof mask);
    mask.shapes = (surfsim_polygons){xy[0], corners, trenches};
    mask.material = "resist";
    mask.thickness_um = 12 * cell_um;
    surfsim_wafer *wafer;
    require(surfsim_wafer_create(ctx, &blank, &wafer));
    require(surfsim_wafer_mask(wafer, &mask));
    ss_distance *silicon = &wafer->layers[0].field;
    const ss_extent extent = silicon->extent;
    ss_distance_release(ctx, silicon);
    require(field_from_function(ctx, extent, comb_silicon, shape, silicon));
    return wafer;
}
