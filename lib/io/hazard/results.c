#include "io/hazard/results.h"

#include "core/path.h"
#include "io/file.h"
#include "io/picture/map_picture.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_MARKED_VENTS = 200 /* more would hide the map */
};

typedef struct map {
    const ssio_job *job;
    const ssio_hazard_plan *plan;
    double *values;
} map;

static surfsim_status write_grid(surfsim_context *ctx, const char *path, const void *content)
{
    const map *grid = content;
    return ssio_raster_write(ctx, path, &grid->plan->setting.terrain,
                             (ssio_layer){grid->values, SURFSIM_FLOAT64});
}

static surfsim_status write_picture(surfsim_context *ctx, const char *path, const void *content)
{
    const map *grid = content;
    const ssio_hazard_plan *plan = grid->plan;
    const ssio_lava_setting *setting = &plan->setting;
    const size_t vent_count = plan->vents.count <= MOST_MARKED_VENTS ? plan->vents.count : 0;
    ssio_map_mark *marks;
    SS_TRY(SSIO_ALLOC(ctx, marks, vent_count + setting->barrier_count));
    for (size_t i = 0; i < vent_count; i++)
        marks[i] =
            (ssio_map_mark){plan->vents.items[i].xy_m, plan->vents.items[i].point_count, false};
    for (size_t i = 0; i < setting->barrier_count; i++) {
        const surfsim_barrier *shape = &setting->barriers[i].shape;
        marks[vent_count + i] = (ssio_map_mark){shape->xy_m, shape->point_count, shape->filled};
    }
    char subtitle[128];
    ssio_format(subtitle, sizeof subtitle,
                "Chance of cover by the next eruption: %zu vent%s, %zu class%s", plan->vents.count,
                plan->vents.count == 1 ? "" : "s", plan->class_count,
                plan->class_count == 1 ? "" : "es");
    const ssio_map_picture picture = {.title = ss_file_name(grid->job->path),
                                      .subtitle = subtitle,
                                      .terrain = &setting->terrain,
                                      .layer = {grid->values, SURFSIM_FLOAT64},
                                      .scale = SSIO_MAP_PROBABILITY,
                                      .vents = marks,
                                      .vent_count = vent_count,
                                      .barriers = marks + vent_count,
                                      .barrier_count = setting->barrier_count};
    const surfsim_status status = ssio_write_map_picture(ctx, path, &picture);
    free(marks);
    return status;
}

static double cell_area_m2(const ssio_hazard_plan *plan)
{
    return plan->setting.terrain.grid.cell_m * plan->setting.terrain.grid.cell_m;
}

static surfsim_status print_eruptions(surfsim_context *ctx, FILE *file, const void *content)
{
    (void)ctx;
    const ssio_hazard_tally *tally = content;
    const ssio_hazard_plan *plan = tally->plan;
    fputs("vent,x_m,y_m,class,probability,steps,area_m2,emitted_m3,lost_m3\n", file);
    for (size_t i = 0; i < ssio_hazard_eruption_count(plan); i++) {
        const ssio_hazard_vent *vent = ssio_hazard_vent_of(plan, i);
        const ssio_hazard_outcome *outcome = &tally->outcomes[i];
        fprintf(file, "%zu,%.12g,%.12g,%zu,%.12g,%" PRIu64 ",%.12g,%.10g,%.10g\n", vent->number,
                vent->xy_m[0], vent->xy_m[1], ssio_hazard_class_of(plan, i)->number,
                ssio_hazard_probability_of(plan, i), outcome->steps,
                (double)outcome->covered_cells * cell_area_m2(plan), outcome->emitted_m3,
                outcome->lost_m3);
    }
    return SURFSIM_OK;
}

static surfsim_status write_eruptions(surfsim_context *ctx, const char *path, const void *content)
{
    return ssio_write_file(ctx, path, print_eruptions, content);
}

static void describe_losses(ssio_job *job, const ssio_hazard_tally *tally)
{
    const size_t count = ssio_hazard_eruption_count(tally->plan);
    size_t losers = 0;
    double probability = 0, most_m3 = 0;
    for (size_t i = 0; i < count; i++) {
        if (tally->outcomes[i].lost_m3 > 0) {
            losers++;
            probability += ssio_hazard_probability_of(tally->plan, i);
            most_m3 = fmax(most_m3, tally->outcomes[i].lost_m3);
        }
    }
    ssio_json_open(&job->results, "left_map", '{');
    ssio_json_count(&job->results, "eruptions", losers);
    ssio_json_number(&job->results, "probability", probability);
    ssio_json_number(&job->results, "max_lost_m3", most_m3);
    ssio_json_close(&job->results, '}');
    if (losers > 0)
        ssio_warn(job->ctx,
                  "lava left the map in %zu of %zu eruptions, which have %.3g %% of the "
                  "probability; see lost_m3 in eruptions.csv",
                  losers, count, 100 * probability);
}

static void describe(ssio_job *job, const ssio_hazard_tally *tally, const double *probability)
{
    const ssio_hazard_plan *plan = tally->plan;
    double highest = 0, reached_cells = 0, mean_cells = 0;
    for (size_t cell = 0; cell < tally->cell_count; cell++) {
        highest = fmax(highest, probability[cell]);
        reached_cells += probability[cell] > 0;
        mean_cells += probability[cell];
    }
    for (size_t i = 0; i < ssio_hazard_eruption_count(plan); i++)
        job->steps += tally->outcomes[i].steps;
    ssio_json *json = &job->results;
    ssio_json_count(json, "vents", plan->vents.count);
    ssio_json_count(json, "classes", plan->class_count);
    ssio_json_count(json, "eruptions", ssio_hazard_eruption_count(plan));
    ssio_json_number(json, "max_probability", highest);
    ssio_json_number(json, "reached_area_m2", reached_cells * cell_area_m2(plan));
    ssio_json_number(json, "expected_area_m2", mean_cells * cell_area_m2(plan));
    describe_losses(job, tally);
}

static surfsim_status write_maps(ssio_job *job, const ssio_hazard_tally *tally, const map *grid)
{
    const ssio_hazard_plan *plan = tally->plan;
    ssio_hazard_tally_probability(tally, grid->values);
    describe(job, tally, grid->values);
    SS_TRY(ssio_job_write(job, "probability.tif", write_grid, grid));
    SS_TRY(ssio_job_write(job, "picture.png", write_picture, grid));
    if (plan->years > 0) {
        for (size_t cell = 0; cell < tally->cell_count; cell++)
            grid->values[cell] =
                -expm1(-plan->eruptions_per_year * grid->values[cell] * plan->years);
        SS_TRY(ssio_job_write(job, "probability_within.tif", write_grid, grid));
    }
    ssio_hazard_tally_arrival(tally, grid->values);
    return ssio_job_write(job, "arrival.tif", write_grid, grid);
}

surfsim_status ssio_hazard_write_results(ssio_job *job, const ssio_hazard_tally *tally)
{
    map grid = {job, tally->plan, NULL};
    SS_TRY(ssio_job_stage(job, "writing the results"));
    SS_TRY(SSIO_ALLOC(job->ctx, grid.values, tally->cell_count));
    const surfsim_status status = write_maps(job, tally, &grid);
    free(grid.values);
    SS_TRY(status);
    return ssio_job_write(job, "eruptions.csv", write_eruptions, tally);
}
