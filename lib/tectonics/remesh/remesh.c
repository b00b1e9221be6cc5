/* Chooses how a mesh is replaced. */
#include "tectonics/remesh/remesh.h"

#include <stdlib.h>

/* A grid that misses more of the volume than this cannot follow the sides. */
static const double VOLUME_TOLERANCE = 0.005;

static double volume_of(const ss_snapshot *mesh)
{
    double sum_m3 = 0;
    for (uint32_t element = 0; element < mesh->element_count; element++)
        sum_m3 += ss_element_shape(mesh, element, NULL);
    return sum_m3;
}

/* The best method mends a grid that would not last, and the old mesh where no grid fits. */
static surfsim_status make_mesh(surfsim_context *ctx, const ss_tectonic_setting *setting,
                                const ss_snapshot *old, ss_snapshot *out, uint32_t **origins)
{
    const int32_t method = setting->remeshing.method;
    if (!setting->is_box || method == SURFSIM_REMESHER_LOCAL)
        return ss_mend_locally(ctx, setting, old, out, origins);

    ss_snapshot grid;
    SS_TRY(ss_regrid(ctx, setting, old, &grid));
    const ss_mesh_review review = ss_review_mesh(setting, &grid);
    const bool fits = review.least_volume_m3 > 0 &&
                      (ss_restored_sides(setting) ||
                       fabs(volume_of(&grid) / volume_of(old) - 1) <= VOLUME_TOLERANCE);
    const bool lasts =
        review.failing == 0 && review.least_quality >= ss_lasting_quality(&setting->remeshing);
    if (fits && (lasts || method == SURFSIM_REMESHER_GRID)) {
        *out = grid;
        return SURFSIM_OK;
    }
    surfsim_status status;
    if (method == SURFSIM_REMESHER_GRID) {
        status = ss_fail(ctx, SURFSIM_ERR_DIVERGED,
                         "no grid fits the box after step %llu, since its sides are too rough; use "
                         "the best or the local method of remeshing",
                         (unsigned long long)old->clock.steps);
    } else if (fits) {
        status = ss_mend_grid(ctx, setting, &grid, out);
    } else {
        status = ss_mend_locally(ctx, setting, old, out, origins);
    }
    ss_snapshot_release(&grid);
    return status;
}

surfsim_status ss_remesh(surfsim_context *ctx, const ss_tectonic_setting *setting,
                         const ss_snapshot *old, ss_snapshot *out)
{
    uint32_t *origins = NULL;
    *out = (ss_snapshot){0};
    surfsim_status status = make_mesh(ctx, setting, old, out, &origins);
    if (status == SURFSIM_OK)
        status = ss_progress(ctx, 0);
    if (status == SURFSIM_OK)
        status = ss_carry_over(ctx, setting, old, origins, out);
    free(origins);
    if (status != SURFSIM_OK) {
        ss_snapshot_release(out);
        return status;
    }
    out->clock = old->clock;
    out->clock.remeshes++;
    out->clock.step_s = 0;
    return SURFSIM_OK;
}
