/* What a tectonic run leaves at its end: figures, the last state, the topography and a picture. */
#include "core/path.h"
#include "io/gis/raster.h"
#include "io/tectonics/picture.h"
#include "io/tectonics/run.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_GRID_SIDE = 2048
};

enum {
    POSITION,
    CORNERS,
    BOUNDARY,
    TEMPERATURE,
    MATERIAL,
    STRAIN,
    VIEW_COUNT
};

static void describe_mesh(ssio_json *json, const ssio_tectonics_plan *plan)
{
    ssio_json_open(json, "mesh", '{');
    ssio_json_text(json, "source", plan->mesh_file ? plan->mesh_file->text : "grid");
    if (!plan->mesh_file) {
        ssio_json_text(
            json, "note",
            plan->replaces_tetgen
                ? "the box is meshed with surfsim's own grid, five tetrahedra to a "
                  "cell, where DynEarthSol would use TetGen"
                : "the box is meshed with surfsim's own grid, five tetrahedra to a cell");
    } else {
        ssio_json_open(json, "fields", '[');
        for (int field = 0; field < SSIO_TET_FIELD_COUNT; field++)
            if (plan->mesh.fields[field] && (field < SSIO_TET_MATERIAL || plan->mesh_rocks))
                ssio_json_text(json, NULL, ssio_tet_fields[field].name);
        ssio_json_close(json, ']');
    }
    ssio_json_close(json, '}');
    if (plan->is_cfg) {
        ssio_json_open(json, "unused_keys", '[');
        ssio_json_splice(json, &plan->unused_keys);
        ssio_json_close(json, ']');
    }
}

static void summarise(const ssio_tectonics_run *run, const surfsim_tectonics_totals *totals)
{
    static const char *const components[] = {"xx", "yy", "zz", "xy", "yz", "xz"};
    static const char *const sides[] = {"x0", "x1", "y0", "y1"};
    const surfsim_tectonics_info *info = &run->info;
    ssio_json *json = &run->job->results;
    ssio_json_count(json, "elements", info->element_count);
    ssio_json_count(json, "nodes", info->node_count);
    ssio_json_count(json, "remeshes", info->remeshes);
    ssio_json_count(json, "element_steps", info->element_steps);
    ssio_json_exact(json, "time_s", info->time_s);
    ssio_json_number(json, "time_yr", info->time_s / SURFSIM_YEAR_S);
    ssio_json_number(json, "time_step_s", info->time_step_s);
    describe_mesh(json, run->plan);
    ssio_json_open(json, "mean_stress_pa", '{');
    for (size_t i = 0; i < SS_COUNT(components); i++)
        ssio_json_number(json, components[i], totals->mean_stress_pa[i]);
    ssio_json_close(json, '}');
    ssio_json_number(json, "mean_pressure_pa", ssio_mean_pressure_pa(totals));
    ssio_json_number(json, "mean_plastic_strain", totals->mean_plastic_strain);
    ssio_json_number(json, "mean_temperature_k", totals->mean_temperature_k);
    ssio_json_number(json, "lowest_top_m", totals->lowest_top_m);
    ssio_json_number(json, "highest_top_m", totals->highest_top_m);
    ssio_json_open(json, "plate_force_n", '{');
    for (size_t i = 0; i < SS_COUNT(sides); i++)
        ssio_json_number(json, sides[i], totals->plate_force_n[i]);
    ssio_json_close(json, '}');
    ssio_json_open(json, "rocks", '[');
    for (size_t i = 0; i < run->plan->rock_count; i++) {
        ssio_json_open(json, NULL, '{');
        ssio_json_text(json, "name", run->plan->rock_names[i]);
        ssio_json_number(json, "volume_m3", totals->rock_volume_m3[i]);
        ssio_json_close(json, '}');
    }
    ssio_json_close(json, ']');
}

/* Half the resolution that the user gave, or else half the mean spacing of the top's nodes. */
static double grid_cell_m(const ssio_tectonic_picture *state, const ssio_chart *extent)
{
    const double wide_m = extent->right - extent->left, high_m = extent->top - extent->bottom;
    double spacing_m = state->plan->box.resolution_m;
    if (state->plan->mesh_file) {
        double top_nodes = 0;
        for (size_t node = 0; node < state->solid.node_count; node++)
            top_nodes += state->solid.boundary[node] >> SURFSIM_WALL_TOP & 1;
        spacing_m = sqrt(wide_m * high_m / fmax(top_nodes, 1));
    }
    return fmax(fmin(spacing_m, fmin(wide_m, high_m)) / 2, fmax(wide_m, high_m) / MOST_GRID_SIDE);
}

static surfsim_status write_heights(surfsim_context *ctx, const char *path, const ssio_sheet *top,
                                    double cell_m)
{
    const ssio_chart *chart = &top->chart;
    const size_t count = (size_t)chart->box.width * (size_t)chart->box.height;
    float *heights_m;
    SS_TRY(SSIO_ALLOC(ctx, heights_m, count));
    for (size_t i = 0; i < count; i++)
        heights_m[i] = isinf(top->samples[i].nearness_m) ? NAN : (float)top->samples[i].nearness_m;
    const ssio_raster frame = {.grid = {.columns = chart->box.width,
                                        .rows = chart->box.height,
                                        .cell_m = cell_m,
                                        .corner_m = {chart->left, chart->bottom}}};
    const surfsim_status status =
        ssio_raster_write(ctx, path, &frame, (ssio_layer){heights_m, SURFSIM_FLOAT32});
    free(heights_m);
    return status;
}

/* The grid's lines lie on multiples of its cell, and it has every centre that the model reaches. */
static surfsim_status write_topography(surfsim_context *ctx, const char *path, const void *content)
{
    const ssio_tectonic_picture *state = content;
    const ssio_chart extent = ssio_solid_extent(&state->solid, &SSIO_FROM_ABOVE);
    const double cell_m = grid_cell_m(state, &extent);
    const double west = round(extent.left / cell_m), south = round(extent.bottom / cell_m);
    const double columns = fmax(round(extent.right / cell_m) - west, 1);
    const double rows = fmax(round(extent.top / cell_m) - south, 1);
    ssio_sheet top = {.eye = SSIO_FROM_ABOVE,
                      .chart = {.box = {.width = (int)columns, .height = (int)rows},
                                .left = west * cell_m,
                                .bottom = south * cell_m,
                                .right = (west + columns) * cell_m,
                                .top = (south + rows) * cell_m}};
    SS_TRY(ssio_paint_top(ctx, &state->solid, &top));
    const surfsim_status status = write_heights(ctx, path, &top, cell_m);
    free(top.samples);
    return status;
}

/* The root of the second invariant of the deviator. */
static double shear_of(const double *tensor)
{
    const double mean = (tensor[0] + tensor[1] + tensor[2]) / 3;
    double sum = 0;
    for (int i = 0; i < 3; i++)
        sum += (tensor[i] - mean) * (tensor[i] - mean) / 2 + tensor[3 + i] * tensor[3 + i];
    return sqrt(sum);
}

/* Means by volume, which hide the zigzag of the elements. `means` has room for the weights too. */
static void move_to_nodes(const ssio_solid *solid, const surfsim_view *strain, double *means)
{
    const double *values = strain->data;
    double *weights = means + solid->node_count;
    for (size_t element = 0; element < solid->element_count; element++) {
        const uint32_t *corners = solid->corners + 4 * element;
        const double volume = fabs(ssio_tet_volume(solid->xyz_m, corners));
        const double value =
            strain->components == 1 ? values[element] : shear_of(values + 6 * element);
        for (int k = 0; k < 4; k++) {
            means[corners[k]] += volume * value;
            weights[corners[k]] += volume;
        }
    }
    for (size_t node = 0; node < solid->node_count; node++)
        means[node] /= weights[node];
}

static void write_subtitle(const surfsim_tectonics_info *info, char *text, size_t capacity)
{
    const double years = info->time_s / SURFSIM_YEAR_S;
    const double amount = years >= 1e5 ? years / 1e6 : years >= 1 ? years : info->time_s;
    const char *unit = years >= 1e5 ? "Myr" : years >= 1 ? "years" : "s";
    ssio_format(text, capacity,
                amount >= 1e3 ? "After %.0f %s: %llu steps, %llu %s, %zu elements"
                              : "After %.3g %s: %llu steps, %llu %s, %zu elements",
                amount, unit, (unsigned long long)info->time_steps,
                (unsigned long long)info->remeshes, info->remeshes == 1 ? "remesh" : "remeshes",
                info->element_count);
}

static surfsim_status draw(const ssio_tectonics_run *run, const surfsim_tectonics_totals *totals,
                           const surfsim_view *views)
{
    ssio_job *job = run->job;
    double *strain;
    SS_TRY(SSIO_ALLOC(job->ctx, strain, 2 * run->info.node_count));
    char subtitle[160];
    write_subtitle(&run->info, subtitle, sizeof subtitle);
    const ssio_tectonic_picture picture = {
        .plan = run->plan,
        .solid = {views[POSITION].data, views[CORNERS].data, views[BOUNDARY].data,
                  run->info.node_count, run->info.element_count, strain, views[TEMPERATURE].data,
                  views[MATERIAL].data},
        .title = ss_file_name(job->path),
        .subtitle = subtitle,
        .strain_name = views[STRAIN].components == 1 ? "Plastic strain" : "Shear strain",
        .height_m = {totals->lowest_top_m, totals->highest_top_m}};
    move_to_nodes(&picture.solid, &views[STRAIN], strain);
    surfsim_status status = ssio_job_write(job, SSIO_TOPOGRAPHY_NAME, write_topography, &picture);
    if (status == SURFSIM_OK)
        status = ssio_job_write(job, SSIO_PICTURE_NAME, ssio_write_tectonic_picture, &picture);
    free(strain);
    return status;
}

surfsim_status ssio_write_tectonic_results(const ssio_tectonics_run *run)
{
    surfsim_tectonics_totals totals = {.size = sizeof totals};
    SS_TRY(surfsim_tectonics_measure(run->tectonics, &totals));
    summarise(run, &totals);
    if (run->job->results.out_of_memory)
        return ssio_fail(run->job->ctx, SURFSIM_ERR_MEMORY, "out of memory for the summary");
    if (run->job->wants_figures_only)
        return SURFSIM_OK;
    SS_TRY(ssio_write_final_frame(run));
    const bool has_faults = run->plan->model.rheology >= SURFSIM_RHEOLOGY_ELASTO_PLASTIC &&
                            totals.mean_plastic_strain > 0;
    const char *const names[VIEW_COUNT] = {"position", "corners",
                                           "boundary", "temperature",
                                           "material", has_faults ? "plastic_strain" : "strain"};
    surfsim_view views[VIEW_COUNT];
    surfsim_status status = SURFSIM_OK;
    size_t mapped = 0;
    for (; mapped < VIEW_COUNT && status == SURFSIM_OK; mapped += status == SURFSIM_OK) {
        views[mapped] = (surfsim_view){.size = sizeof views[mapped]};
        status = surfsim_tectonics_map(run->tectonics, names[mapped], &views[mapped]);
    }
    if (status == SURFSIM_OK)
        status = draw(run, &totals, views);
    while (mapped > 0)
        surfsim_tectonics_unmap(run->tectonics, &views[--mapped]);
    return status;
}
