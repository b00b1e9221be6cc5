/* What a fit to a mapped flow leaves: the recipe, the picture, the summary and the callbacks. */
#include "io/file.h"
#include "io/lava/fit/flow_fit.h"

#include <math.h>
#include <stdlib.h>

enum {
    POINT_COUNT = 4,
    TEXT_BYTES = 160
};
/* Of the width of its bounds, in logarithms: a rough search never lands on a bound exactly. */
static const double NEAR_BOUND_SHARE = 0.02;

/* The fitted recipe, run once more by itself. */
typedef struct fitted_flow {
    ssio_fitting *fit;
    const ssio_flow_outcome *outcome;
    ssio_lava_plan plan;
    surfsim_lava *lava;
    surfsim_lava_info info;
    ssio_lava_overlap overlap;
} fitted_flow;

static surfsim_status simulate(fitted_flow *flow)
{
    ssio_job *job = flow->fit->job;
    uint64_t *cells;
    size_t count;
    SS_TRY(ssio_job_stage(job, "running the fitted recipe"));
    SS_TRY(ssio_lava_simulate(job, &flow->plan, &flow->lava, &flow->info));
    SS_TRY(ssio_lava_covered_cells(job->ctx, flow->lava, &cells, &count));
    flow->overlap = ssio_lava_fitness(&flow->plan.mapped, cells, count);
    free(cells);
    return SURFSIM_OK;
}

static surfsim_status write_picture(surfsim_context *ctx, const char *path, const void *content)
{
    const fitted_flow *flow = content;
    char subtitle[TEXT_BYTES];
    ssio_format(subtitle, sizeof subtitle, "Fitness %.3f, from %.3f. This is a fit, not a forecast",
                flow->overlap.fitness, flow->outcome->start.overlap.fitness);
    surfsim_view view = {.size = sizeof view};
    SS_TRY(surfsim_lava_map(flow->lava, "thickness", &view));
    const ssio_map_picture picture = {.title = "The fitted flow against the mapped flow",
                                      .subtitle = subtitle,
                                      .layer = {view.data, view.type}};
    const surfsim_status status =
        ssio_lava_draw(ctx, path, &flow->plan, flow->info.time_s, picture);
    surfsim_lava_unmap(flow->lava, &view);
    return status;
}

/* A start that no trial beat may have more digits than a trial's four. */
static surfsim_status set_exactly(surfsim_context *ctx, const ssio_unknown *unknown, double value)
{
    char text[TEXT_BYTES];
    double read_back = NAN;
    for (int digits = 15; digits <= 17 && read_back != value; digits++) {
        ssio_format(text, sizeof text, "%.*g%s%s", digits, value, unknown->kind.unit[0] ? " " : "",
                    unknown->kind.unit);
        ssio_parse_quantity(text, unknown->kind.quantity, &read_back);
    }
    return ssio_node_set_text(ctx, unknown->nodes[0], text);
}

/* The precision is written out, since the default depends on the device. */
static surfsim_status write_recipe(const fitted_flow *flow)
{
    ssio_fitting *fit = flow->fit;
    surfsim_context *ctx = fit->job->ctx;
    const ssio_lava_setting *setting = &flow->plan.setting;
    for (size_t j = 0; j < fit->problem.unknown_count; j++) {
        const ssio_lava_parameter *parameter = ssio_flow_fit_parameter(fit->unknowns[j].key);
        SS_TRY(set_exactly(ctx, &fit->unknowns[j], ssio_lava_value(&setting->model, parameter)));
    }
    char calibration[TEXT_BYTES];
    ssio_format(calibration, sizeof calibration,
                "parameters.calibrated_for={resolution: %.9g m, time_step: %.9g s}",
                setting->terrain.grid.cell_m, setting->model.time_step_s);
    SS_TRY(ssio_tree_override(ctx, fit->root, calibration));
    const bool is_double = flow->info.precision == SURFSIM_PRECISION_DOUBLE;
    SS_TRY(ssio_tree_override(ctx, fit->root, is_double ? "precision=double" : "precision=single"));
    if (fit->params->measurements) {
        SS_TRY(ssio_tree_override(ctx, fit->root, "mapped_flow=given"));
        fit->measurements_node = ssio_node_find(fit->root, "mapped_flow");
    }
    return ssio_job_write(fit->job, "fitted.yaml", ssio_write_fitted_recipe, fit);
}

static surfsim_fit_point point_of(const fitted_flow *flow, size_t index)
{
    static const char *const names[POINT_COUNT] = {"fitness", "area", "area in common",
                                                   "area in excess"};
    const double cell_m = flow->plan.setting.terrain.grid.cell_m, cell_km2 = cell_m * cell_m / 1e6;
    const uint64_t mapped = flow->plan.mapped.cell_count;
    const ssio_lava_overlap overlaps[] = {
        {mapped, mapped, 1}, flow->outcome->start.overlap, flow->overlap};
    double figures[SS_COUNT(overlaps)];
    for (size_t i = 0; i < SS_COUNT(overlaps); i++) {
        const double common_km2 = (double)overlaps[i].shared_cells * cell_km2;
        const double excess_km2 = (double)(overlaps[i].union_cells - mapped) * cell_km2;
        figures[i] = (const double[]){overlaps[i].fitness, common_km2 + excess_km2, common_km2,
                                      excess_km2}[index];
    }
    return (surfsim_fit_point){.size = sizeof(surfsim_fit_point),
                               .name = names[index],
                               .unit = index == 0 ? "" : "km²",
                               .measured = figures[0],
                               .start = figures[1],
                               .simulated = figures[2],
                               .fitted = index == 0};
}

static surfsim_fit_value value_of(const fitted_flow *flow, const ssio_unknown *unknown)
{
    const ssio_lava_parameter *parameter = ssio_flow_fit_parameter(unknown->key);
    const double value = ssio_lava_value(&flow->plan.setting.model, parameter);
    const double low = unknown->kind.low, high = unknown->kind.high;
    const double margin = NEAR_BOUND_SHARE * log(high / low);
    return (surfsim_fit_value){.size = sizeof(surfsim_fit_value),
                               .key = unknown->key,
                               .unit = unknown->kind.unit,
                               .start = ssio_lava_value(&flow->outcome->start.model, parameter),
                               .value = value,
                               .low = low,
                               .high = high,
                               .relative_error = NAN,
                               .on_bound = log(fmin(value / low, high / value)) <= margin};
}

static void warn_of_doubts(const fitted_flow *flow)
{
    surfsim_context *ctx = flow->fit->job->ctx;
    if (flow->overlap.shared_cells == 0)
        ssio_warn(ctx,
                  "no flow reached the mapped one; check the vents and the mapped flow's place");
    else if (flow->outcome->keeps_start)
        ssio_warn(ctx, "no run did better than the recipe as it was");
    if (flow->info.lost_m3 > 0)
        ssio_warn(ctx,
                  "%.3g %% of the fitted flow's lava left the map, where the fitness does not see "
                  "it; fit on a larger terrain",
                  100 * flow->info.lost_m3 / flow->info.emitted_m3);
}

static void summarise(const fitted_flow *flow)
{
    const ssio_fitting *fit = flow->fit;
    ssio_json *json = &fit->job->results;
    ssio_json_text(json, "note", "This is a fit, not a forecast.");
    ssio_json_text(json, "measurements", fit->params->measurements);
    ssio_json_number(json, "start_fitness", flow->outcome->start.overlap.fitness);
    ssio_json_number(json, "fitness", flow->overlap.fitness);
    ssio_json_open(json, "calibrated_for", '{');
    ssio_json_number(json, "resolution_m", flow->plan.setting.terrain.grid.cell_m);
    ssio_json_number(json, "time_step_s", flow->plan.setting.model.time_step_s);
    ssio_json_close(json, '}');
    ssio_json_count(json, "seed", fit->params->seed);
    ssio_json_count(json, "population", flow->outcome->population);
    ssio_json_numbers(json, "history", flow->outcome->history, flow->outcome->generations);
    fit->job->steps = flow->outcome->runs;
}

static surfsim_status write_all(fitted_flow *flow)
{
    ssio_fitting *fit = flow->fit;
    SS_TRY(simulate(flow));
    warn_of_doubts(flow);
    summarise(flow);
    surfsim_fit_point points[POINT_COUNT];
    surfsim_fit_value values[SSIO_MAX_UNKNOWNS];
    for (size_t i = 0; i < POINT_COUNT; i++)
        points[i] = point_of(flow, i);
    for (size_t j = 0; j < fit->problem.unknown_count; j++)
        values[j] = value_of(flow, &fit->unknowns[j]);
    const ssio_comparison comparison = {points, POINT_COUNT};
    ssio_fit_list_findings(fit, values, comparison);
    SS_TRY(write_recipe(flow));
    SS_TRY(ssio_job_write(fit->job, "picture.png", write_picture, flow));
    ssio_fit_pass_findings(fit, values, comparison);
    return SURFSIM_OK;
}

surfsim_status ssio_flow_fit_write(ssio_fitting *fit, const ssio_flow_outcome *outcome)
{
    const ssio_flow_fit *data = fit->data;
    fitted_flow flow = {.fit = fit, .outcome = outcome, .plan = *data->plan};
    flow.plan.setting.model = outcome->best.model;
    flow.plan.mapped = *data->mapped;
    const surfsim_status status = write_all(&flow);
    surfsim_lava_destroy(flow.lava);
    return status;
}
