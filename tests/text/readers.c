#include "readers.h"

#include "io/hazard/plan.h"
#include "io/input.h"
#include "io/lava/keys.h"
#include "io/recipe/recipe.h"
#include "io/tectonics/plan.h"
#include "io/wafer/fit/depth_table.h"
#include "io/wafer/plan.h"

#include <string.h>
#include <surfsim/calibration.h>
#include <surfsim/mesh_file.h>

static void show_numbers(FILE *out, const double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        char text[32];
        ssio_format(text, sizeof text, "%.17g ", numbers[i]);
        fputs(text, out);
    }
    fputc('\n', out);
}

#define SHOW(out, ...)                                                                             \
    show_numbers(out, (const double[]){__VA_ARGS__}, SS_COUNT(((const double[]){__VA_ARGS__})))

static void show_grid(FILE *out, const ssio_raster *raster)
{
    const surfsim_terrain *grid = &raster->grid;
    SHOW(out, grid->corner_m[0], grid->corner_m[1], grid->cell_m, (double)grid->columns);
    show_numbers(out, raster->values, (size_t)(grid->columns * grid->rows));
}

static void show_rates(FILE *out, const double *times_s, const double *rates, size_t count)
{
    show_numbers(out, times_s, count);
    show_numbers(out, rates, count);
}

static void show_bath(FILE *out, const surfsim_etchant *etchant)
{
    surfsim_etchant_info info = {.size = sizeof info};
    surfsim_etchant_describe(etchant, &info);
    SHOW(out, info.temperature_c, info.concentration_wt_percent, info.rate_100_um_per_min);
    for (const surfsim_plane_rate *p = info.planes; p < info.planes + info.plane_count; p++)
        SHOW(out, p->h, p->k, p->l, p->rate_um_per_min);
}

static void show_wafer(FILE *out, const ssio_wafer_plan *plan)
{
    show_numbers(out, plan->wafer.window_um, 4);
    SHOW(out, plan->wafer.thickness_um, plan->wafer.resolution_um, plan->output.wants_stl);
    for (const ssio_step *step = plan->steps; step < plan->steps + plan->step_count; step++) {
        const surfsim_mask_params *mask = &step->mask;
        fprintf(out, "%s %zu\n", step->kind->name, mask->material ? strlen(mask->material) : 0);
        SHOW(out, mask->thickness_um, mask->bias_um, mask->drawn, step->wet_etch.time_s,
             step->bosch.params.cycles, step->bosch.ends[1].cycle.depth_um);
        if (mask->shapes.count > 0)
            show_numbers(out, mask->shapes.xy_um, 2 * (size_t)mask->shapes.vertex_counts[0]);
        if (step->etchant)
            show_bath(out, step->etchant);
    }
}

static void show_setting(FILE *out, const ssio_lava_setting *setting)
{
    const surfsim_lava_model *m = &setting->model;
    show_grid(out, &setting->terrain);
    SHOW(out, m->time_step_s, m->solid_temperature_k, m->vent_temperature_k, m->solid_relaxation,
         m->vent_relaxation, m->solid_critical_height_m, m->vent_critical_height_m, m->cooling,
         m->density_kg_per_m3, m->specific_heat_j_per_kg_k, m->emissivity, m->stefan_boltzmann);
    for (size_t i = 0; i < setting->barrier_count; i++)
        SHOW(out, setting->barriers[i].shape.height_m, setting->barriers[i].start_s);
}

static void show_lava(FILE *out, const ssio_lava_plan *plan)
{
    show_setting(out, &plan->setting);
    SHOW(out, plan->end_s, (double)plan->mapped.cell_count);
    for (const surfsim_vent *vent = plan->vents; vent < plan->vents + plan->vent_count; vent++) {
        show_numbers(out, vent->xy_m, 2 * vent->point_count);
        show_rates(out, vent->times_s, vent->rates_m3_per_s, vent->time_count);
    }
}

static void show_hazard(FILE *out, const ssio_hazard_plan *plan)
{
    show_setting(out, &plan->setting);
    for (size_t i = 0; i < ssio_hazard_eruption_count(plan); i++)
        SHOW(out, ssio_hazard_probability_of(plan, i), ssio_hazard_vent_of(plan, i)->xy_m[0],
             ssio_lava_rates_volume_m3(&ssio_hazard_class_of(plan, i)->rates), plan->years);
}

static void show_tectonics(FILE *out, const ssio_tectonics_plan *plan)
{
    show_numbers(out, plan->box.length_m, 3);
    SHOW(out, plan->box.resolution_m, plan->end.time_s, (double)plan->end.steps,
         plan->model.rheology, plan->model.walls[0].velocity_m_per_s[0], plan->geotherm.age_s,
         plan->model.gravity_m_per_s2, (double)plan->layer_count);
    for (const surfsim_rock *rock = plan->rocks; rock < plan->rocks + plan->rock_count; rock++)
        SHOW(out, rock->density_kg_per_m3, rock->cohesion_pa[0], rock->cohesion_pa[1],
             rock->expansion_per_k);
}

static bool pass_progress(void *ctx, double fraction)
{
    return ssio_read_progress(ctx, fraction, 1) == SURFSIM_OK;
}

surfsim_status show_recipe(surfsim_context *ctx, const char *path, FILE *out)
{
    surfsim_context_params host;
    surfsim_context_params_init(&host, sizeof host);
    host.progress = pass_progress;
    host.user = ctx;
    const surfsim_recipe_params params = {.size = sizeof params, .context = &host};
    surfsim_recipe *recipe;
    const surfsim_status status = surfsim_recipe_load(path, &params, &recipe);
    if (status != SURFSIM_OK)
        ssio_set_message(ctx, "%s", surfsim_recipe_message(recipe));
    else if (recipe->model == &ssio_wafer_model)
        show_wafer(out, recipe->plan);
    else if (recipe->model == &ssio_lava_model)
        show_lava(out, recipe->plan);
    else if (recipe->model == &ssio_hazard_model)
        show_hazard(out, recipe->plan);
    else
        show_tectonics(out, recipe->plan);
    surfsim_recipe_destroy(recipe);
    return status;
}

surfsim_status show_etchant(surfsim_context *ctx, const char *path, FILE *out)
{
    surfsim_etchant *etchant;
    SS_TRY(surfsim_etchant_read(ctx, path, NULL, &etchant));
    show_bath(out, etchant);
    surfsim_etchant_destroy(etchant);
    return SURFSIM_OK;
}

surfsim_status show_plane_rates(surfsim_context *ctx, const char *path, FILE *out)
{
    surfsim_etchant *etchant;
    SS_TRY(surfsim_etchant_calibrate(ctx, path, &etchant));
    show_bath(out, etchant);
    surfsim_etchant_destroy(etchant);
    return SURFSIM_OK;
}

surfsim_status show_effusion_rates(surfsim_context *ctx, const char *path, FILE *out)
{
    ssio_lava_rates rates = {0};
    const surfsim_status status = ssio_lava_read_rates_file(ctx, path, NULL, &rates);
    if (status == SURFSIM_OK)
        show_rates(out, rates.times_s, rates.rates_m3_per_s, rates.count);
    ssio_lava_rates_release(&rates);
    return status;
}

surfsim_status show_depths(surfsim_context *ctx, const char *path, FILE *out)
{
    ssio_depth_table table;
    SS_TRY(ssio_read_depth_table(ctx, path, &table));
    for (const ssio_depth_row *row = table.rows; row < table.rows + table.count; row++)
        SHOW(out, row->width_um, row->depth_um, row->resolution_um, row->is_hole, row->is_fitted);
    return SURFSIM_OK;
}

surfsim_status show_raster(surfsim_context *ctx, const char *path, FILE *out)
{
    ssio_raster raster;
    SS_TRY(ssio_raster_read(ctx, path, SSIO_RASTER_TERRAIN, &raster));
    show_grid(out, &raster);
    ssio_raster_release(&raster);
    return SURFSIM_OK;
}

surfsim_status show_points(surfsim_context *ctx, const char *path, FILE *out)
{
    surfsim_mesh_file *file;
    SS_TRY(surfsim_mesh_file_read(ctx, path, &file));
    size_t count;
    const double *xyz = surfsim_mesh_vertices(surfsim_mesh_file_mesh(file), &count);
    show_numbers(out, xyz, 3 * count);
    surfsim_mesh_file_destroy(file);
    return SURFSIM_OK;
}

surfsim_status show_prj(surfsim_context *ctx, const char *path, FILE *out)
{
    ssio_crs crs = {0};
    SS_TRY(ssio_crs_read_prj(ctx, path, &crs));
    SHOW(out, crs.epsg, crs.in_degrees, crs.unit_m, crs.height_unit_m);
    return SURFSIM_OK;
}

surfsim_status show_geojson(surfsim_context *ctx, const char *path, FILE *out)
{
    const ssio_raster terrain = {.grid = {NULL, 100, 100, {499000, 4175000}, 20},
                                 .crs.epsg = 32633};
    ssio_features features;
    SS_TRY(ssio_geojson_read(ctx, path, &terrain, &features));
    for (const ssio_feature *f = features.items; f < features.items + features.count; f++) {
        const char *height = ssio_feature_property(f, "height");
        fprintf(out, "%d %s\n", f->kind, height ? height : "");
        show_numbers(out, f->xy_m, 2 * f->point_count);
    }
    ssio_features_release(&features);
    return SURFSIM_OK;
}
