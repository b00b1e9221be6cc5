/* The numbers that describe a flow. */
#include "io/lava/keys.h"
#include "io/lava/results.h"

#include <math.h>
#include <stdlib.h>

typedef struct cover {
    uint64_t *cells;
    size_t count;
    double thickest_m;
} cover;

static surfsim_status find_cover(surfsim_context *ctx, const surfsim_lava_info *info,
                                 const surfsim_view *thickness, cover *out)
{
    const ssio_layer layer = {thickness->data, thickness->type};
    SS_TRY(SSIO_ALLOC(ctx, out->cells, info->covered_cells));
    for (int64_t row = info->bounds[1]; row < info->bounds[3]; row++) {
        for (int64_t column = info->bounds[0]; column < info->bounds[2]; column++) {
            const size_t cell = (size_t)(row * thickness->shape[0] + column);
            const double thickness_m = ssio_layer_at(layer, cell);
            if (thickness_m > 0 && out->count < info->covered_cells)
                out->cells[out->count++] = cell;
            out->thickest_m = fmax(out->thickest_m, thickness_m);
        }
    }
    return SURFSIM_OK;
}

surfsim_status ssio_lava_covered_cells(surfsim_context *ctx, surfsim_lava *lava, uint64_t **cells,
                                       size_t *count)
{
    surfsim_lava_info info = {.size = sizeof info};
    surfsim_view view = {.size = sizeof view};
    *cells = NULL;
    *count = 0;
    SS_TRY(surfsim_lava_describe(lava, &info));
    SS_TRY(surfsim_lava_map(lava, "thickness", &view));
    cover found = {0};
    const surfsim_status status = find_cover(ctx, &info, &view, &found);
    surfsim_lava_unmap(lava, &view);
    *cells = found.cells;
    *count = found.count;
    return status;
}

static double distance_m(const surfsim_vent *vent, double x_m, double y_m)
{
    double nearest_m2 = INFINITY;
    for (size_t i = 0; i < vent->point_count; i++) {
        const double *a = vent->xy_m + 2 * i, *b = i > 0 ? a - 2 : a;
        const double along[2] = {b[0] - a[0], b[1] - a[1]}, to[2] = {x_m - a[0], y_m - a[1]};
        const double length_m2 = along[0] * along[0] + along[1] * along[1];
        const double part = length_m2 > 0 ? (to[0] * along[0] + to[1] * along[1]) / length_m2 : 0;
        const double t = fmin(fmax(part, 0), 1);
        const double dx = to[0] - t * along[0], dy = to[1] - t * along[1];
        nearest_m2 = fmin(nearest_m2, dx * dx + dy * dy);
    }
    return sqrt(nearest_m2);
}

/* The greatest distance from a covered cell's centre to the vent nearest to it. */
static double run_out_m(const ssio_lava_plan *plan, const cover *flow)
{
    const surfsim_terrain *map = &plan->setting.terrain.grid;
    double farthest_m = 0;
    for (size_t i = 0; i < flow->count; i++) {
        const int64_t row = (int64_t)flow->cells[i] / map->columns;
        const int64_t column = (int64_t)flow->cells[i] % map->columns;
        const double x_m = map->corner_m[0] + ((double)column + 0.5) * map->cell_m;
        const double y_m = map->corner_m[1] + ((double)(map->rows - row) - 0.5) * map->cell_m;
        double nearest_m = INFINITY;
        for (size_t v = 0; v < plan->vent_count && nearest_m > farthest_m; v++)
            nearest_m = fmin(nearest_m, distance_m(&plan->vents[v], x_m, y_m));
        farthest_m = fmax(farthest_m, nearest_m);
    }
    return farthest_m;
}

static void add_volumes(const ssio_lava_run *run)
{
    const surfsim_lava_info *info = &run->info;
    ssio_json *json = &run->job->results;
    ssio_json_open(json, "volume", '{');
    ssio_json_exact(json, "emitted", info->emitted_m3);
    ssio_json_exact(json, "on_map", info->liquid_m3 + info->solid_m3);
    ssio_json_exact(json, "lost", info->lost_m3);
    ssio_json_exact(json, "liquid", info->liquid_m3);
    ssio_json_exact(json, "solid", info->solid_m3);
    ssio_json_close(json, '}');
    if (info->emitted_m3 == 0)
        ssio_warn(run->job->ctx, "no lava was emitted; check the rates and their times");
    if (info->lost_m3 > 0)
        ssio_warn(run->job->ctx,
                  "%.0f m³ of lava, %.3g %% of all, left the map at its edge or at NODATA; a "
                  "larger terrain would show where it goes",
                  info->lost_m3, 100 * info->lost_m3 / info->emitted_m3);
}

surfsim_status ssio_lava_summarise(const ssio_lava_run *run, const surfsim_view *thickness,
                                   ssio_lava_overlap *overlap)
{
    const ssio_lava_plan *plan = run->plan;
    const double cell_m = plan->setting.terrain.grid.cell_m;
    ssio_json *json = &run->job->results;
    cover flow = {0};
    SS_TRY(find_cover(run->job->ctx, &run->info, thickness, &flow));
    ssio_json_text(json, "precision", ssio_choice_name(ssio_lava_precisions, run->info.precision));
    ssio_json_number(json, "time_s", run->info.time_s);
    ssio_json_flag(json, "finished", run->info.finished);
    add_volumes(run);
    ssio_json_count(json, "covered_cells", flow.count);
    ssio_json_number(json, "area_m2", (double)flow.count * cell_m * cell_m);
    ssio_json_number(json, "max_thickness_m", flow.thickest_m);
    ssio_json_number(json, "run_out_m", run_out_m(plan, &flow));
    if (plan->mapped.covered) {
        *overlap = ssio_lava_fitness(&plan->mapped, flow.cells, flow.count);
        ssio_json_number(json, "fitness", overlap->fitness);
        ssio_json_open(json, "mapped_flow", '{');
        ssio_json_count(json, "covered_cells", plan->mapped.cell_count);
        ssio_json_count(json, "shared_cells", overlap->shared_cells);
        ssio_json_count(json, "union_cells", overlap->union_cells);
        ssio_json_close(json, '}');
    }
    free(flow.cells);
    return SURFSIM_OK;
}
