#include "core/params.h"
#include "geometry/compare/gauge.h"
#include "geometry/compare/refine.h"

#include <stdlib.h>

struct surfsim_deviation {
    surfsim_deviation_info info;
    surfsim_mesh *map;
    double *distances;
};

static const surfsim_deviation_params default_params = {
    .size = sizeof default_params,
    .samples = 500000,
    .tolerance = 1e-3,
};

void surfsim_deviation_params_init(surfsim_deviation_params *params, size_t size)
{
    ss_struct_write(params, size, &default_params, sizeof default_params);
}

static surfsim_status check_input(surfsim_context *ctx, const surfsim_mesh *from,
                                  const surfsim_mesh *to, const surfsim_deviation_params *params)
{
    if (from->point_count == 0 || to->point_count == 0)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "the mesh to measure %s has no vertices",
                       from->point_count == 0 ? "from" : "to");
    if (params->samples < 1 || params->samples > (size_t)1 << 31)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "samples is %zu; it must be from 1 to 2147483648",
                       params->samples);
    if (!(params->tolerance >= 1e-6 && params->tolerance <= 1))
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "tolerance is %g; it must be from 1e-6 to 1",
                       params->tolerance);
    const size_t room =
        SS_MIN(SS_MAX_TRIANGLES - from->triangle_count, SS_NO_INDEX - 1 - from->point_count);
    if (params->map_triangles > room)
        return ss_fail(ctx, SURFSIM_ERR_TOO_LARGE, "map_triangles is %zu; the limit is %zu",
                       params->map_triangles, room);
    return SURFSIM_OK;
}

static surfsim_status find_area(surfsim_context *ctx, const surfsim_mesh *mesh, double *area)
{
    for (size_t t = 0; t < mesh->triangle_count; t++)
        *area += ss_triangle_area(mesh, t);
    if (mesh->triangle_count > 0 && !(*area > 0 && isfinite(*area)))
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "the %u triangles to measure from have an area of %g, so they have no mean",
                       mesh->triangle_count, *area);
    return SURFSIM_OK;
}

static surfsim_status measure(ss_gauge *gauge, const surfsim_mesh *from,
                              const surfsim_deviation_params *params, surfsim_deviation *out)
{
    surfsim_deviation_info *info = &out->info;
    SS_TRY(ss_mesh_refine(gauge->ctx, from, info->area, params->map_triangles, gauge->progress,
                          &out->map));
    SS_TRY(SS_ALLOC(gauge->ctx, out->distances, out->map->point_count));
    SS_TRY(ss_gauge_vertices(gauge, out->map, out->distances));
    ss_distance_sums sums = {0};
    double bound = gauge->max;
    if (from->triangle_count > 0) {
        SS_TRY(ss_gauge_samples(gauge, from, info->area, (uint32_t)params->samples, &sums));
        SS_TRY(ss_gauge_farthest(gauge, from->triangle_count, params->tolerance, &bound));
    } else {
        for (size_t p = 0; p < from->point_count; p++)
            ss_distance_sums_add(&sums, out->distances[p]);
    }
    *info = (surfsim_deviation_info){
        .size = sizeof *info,
        .mean = sums.sum / sums.count,
        .rms = sqrt(sums.squares / sums.count),
        .signed_mean = sums.signed_sum / sums.count,
        .max = gauge->max * gauge->frame.unit,
        .max_bound = bound * gauge->frame.unit,
        .max_at = {gauge->max_at.x, gauge->max_at.y, gauge->max_at.z},
        .area = info->area,
        .samples = (uint64_t)sums.count,
    };
    return ss_progress(gauge->ctx, 1);
}

surfsim_status surfsim_deviation_create(surfsim_context *ctx,
                                        const surfsim_deviation_params *params,
                                        const surfsim_mesh *from, const surfsim_mesh *to,
                                        surfsim_deviation **out)
{
    if (!ctx || !out)
        return SURFSIM_ERR_ARGUMENT;
    *out = NULL;
    if (!from || !to)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "surfsim_deviation_create was given a NULL mesh");
    surfsim_deviation_params full = default_params;
    SS_TRY(ss_params_read(ctx, &full, sizeof full, params));
    SS_TRY(check_input(ctx, from, to, &full));
    double area = 0;
    SS_TRY(find_area(ctx, from, &area));

    surfsim_deviation *deviation;
    SS_TRY(SS_ALLOC(ctx, deviation, 1));
    deviation->info.area = area;
    ss_gauge gauge;
    surfsim_status status = ss_gauge_create(ctx, from, to, &gauge);
    if (status == SURFSIM_OK)
        status = measure(&gauge, from, &full, deviation);
    ss_gauge_release(&gauge);
    if (status == SURFSIM_OK)
        *out = deviation;
    else
        surfsim_deviation_destroy(deviation);
    return status;
}

void surfsim_deviation_destroy(surfsim_deviation *deviation)
{
    if (!deviation)
        return;
    surfsim_mesh_destroy(deviation->map);
    free(deviation->distances);
    free(deviation);
}

void surfsim_deviation_describe(const surfsim_deviation *deviation, surfsim_deviation_info *out)
{
    if (deviation && out)
        ss_struct_write(out, out->size, &deviation->info, sizeof deviation->info);
}

const surfsim_mesh *surfsim_deviation_mesh(const surfsim_deviation *deviation)
{
    return deviation ? deviation->map : NULL;
}

const double *surfsim_deviation_distances(const surfsim_deviation *deviation)
{
    return deviation ? deviation->distances : NULL;
}
