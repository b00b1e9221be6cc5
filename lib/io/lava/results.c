/* The files that a lava recipe leaves. */
#include "io/lava/results.h"

#include "core/path.h"
#include "io/gis/geojson.h"

#include <stdlib.h>
#include <string.h>

typedef struct field_file {
    const ssio_lava_run *run;
    ssio_layer layer;
    double fitness; /* for the picture; negative if there is none */
} field_file;

static surfsim_status write_raster(surfsim_context *ctx, const char *path, const void *content)
{
    const field_file *file = content;
    return ssio_raster_write(ctx, path, &file->run->plan->setting.terrain, file->layer);
}

static surfsim_status write_outline(surfsim_context *ctx, const char *path, const void *content)
{
    const field_file *file = content;
    return ssio_geojson_write_outline(ctx, path, &file->run->plan->setting.terrain, file->layer);
}

surfsim_status ssio_lava_draw(surfsim_context *ctx, const char *path, const ssio_lava_plan *plan,
                              double time_s, ssio_map_picture picture)
{
    const ssio_lava_setting *setting = &plan->setting;
    ssio_map_mark *marks;
    SS_TRY(SSIO_ALLOC(ctx, marks, plan->vent_count + setting->barrier_count));
    size_t count = 0;
    for (size_t i = 0; i < plan->vent_count; i++)
        if (plan->vents[i].times_s[0] <= time_s)
            marks[count++] =
                (ssio_map_mark){plan->vents[i].xy_m, plan->vents[i].point_count, false};
    picture.vents = marks;
    picture.vent_count = count;
    for (size_t i = 0; i < setting->barrier_count; i++) {
        const surfsim_barrier *shape = &setting->barriers[i].shape;
        if (setting->barriers[i].start_s <= time_s)
            marks[count++] = (ssio_map_mark){shape->xy_m, shape->point_count, shape->filled};
    }
    picture.barriers = marks + picture.vent_count;
    picture.barrier_count = count - picture.vent_count;
    const ssio_lava_new_terrain *later = ssio_lava_terrain_at(plan, time_s);
    picture.terrain = later ? &later->terrain : &setting->terrain;
    picture.mapped = plan->mapped.covered;
    const surfsim_status status = ssio_write_map_picture(ctx, path, &picture);
    free(marks);
    return status;
}

static surfsim_status write_picture(surfsim_context *ctx, const char *path, const void *content)
{
    const field_file *file = content;
    const ssio_lava_run *run = file->run;
    const surfsim_lava_info *info = &run->info;
    const double cell_m = run->plan->setting.terrain.grid.cell_m;
    const bool in_days = info->time_s >= 2 * 86400;
    const double volume_m3 = info->liquid_m3 + info->solid_m3;
    char volume[32], fitness[32] = "", subtitle[160];
    if (volume_m3 < 1e6)
        ssio_format(volume, sizeof volume, "%.0f", volume_m3);
    else
        ssio_format(volume, sizeof volume, "%.4g million", volume_m3 / 1e6);
    if (file->fitness >= 0)
        ssio_format(fitness, sizeof fitness, "; fitness %.3f", file->fitness);
    ssio_format(subtitle, sizeof subtitle, "After %.3g %s: %s m³ on %.3g km²%s",
                info->time_s / (in_days ? 86400 : 3600), in_days ? "days" : "h", volume,
                (double)info->covered_cells * cell_m * cell_m / 1e6, fitness);
    const ssio_map_picture picture = {
        .title = ss_file_name(run->job->path), .subtitle = subtitle, .layer = file->layer};
    return ssio_lava_draw(ctx, path, run->plan, info->time_s, picture);
}

typedef struct output {
    const char *name;
    ssio_result_fn *write;
} output;

/* `outputs` end with a NULL name. */
static surfsim_status write_outputs(const field_file *file, const output *outputs)
{
    for (; outputs->name; outputs++)
        SS_TRY(ssio_job_write(file->run->job, outputs->name, outputs->write, file));
    return SURFSIM_OK;
}

static surfsim_status write_field(const ssio_lava_run *run, const char *field,
                                  const output *outputs)
{
    if (run->job->wants_figures_only)
        return SURFSIM_OK;
    surfsim_view view = {.size = sizeof view};
    SS_TRY(surfsim_lava_map(run->lava, field, &view));
    const surfsim_status status =
        write_outputs(&(field_file){run, {view.data, view.type}, -1}, outputs);
    surfsim_lava_unmap(run->lava, &view);
    return status;
}

surfsim_status ssio_lava_write_snapshot(ssio_lava_run *run, size_t number)
{
    char picture[64], thickness[64], temperature[64];
    ssio_format(picture, sizeof picture, "snapshots/%04zu.png", number);
    ssio_format(thickness, sizeof thickness, "snapshots/%04zu-thickness.tif", number);
    ssio_format(temperature, sizeof temperature, "snapshots/%04zu-temperature.tif", number);
    const output of_thickness[] = {{picture, write_picture}, {thickness, write_raster}, {0}};
    const output of_temperature[] = {{temperature, write_raster}, {0}};
    SS_TRY(write_field(run, "thickness", of_thickness));
    SS_TRY(write_field(run, "temperature", of_temperature));
    ssio_json *json = &run->snapshots;
    ssio_json_open(json, NULL, '{');
    ssio_json_number(json, "time_s", run->info.time_s);
    ssio_json_text(json, "picture", picture);
    ssio_json_text(json, "thickness", thickness);
    ssio_json_text(json, "temperature", temperature);
    ssio_json_close(json, '}');
    return SURFSIM_OK;
}

static surfsim_status describe_cover(const ssio_lava_run *run, const surfsim_view *thickness)
{
    static const output outputs[] = {{"thickness.tif", write_raster},
                                     {"outline.geojson", write_outline},
                                     {"picture.png", write_picture},
                                     {0}};
    ssio_lava_overlap overlap = {.fitness = -1};
    SS_TRY(ssio_lava_summarise(run, thickness, &overlap));
    return write_outputs(&(field_file){run, {thickness->data, thickness->type}, overlap.fitness},
                         outputs);
}

surfsim_status ssio_lava_write_results(const ssio_lava_run *run)
{
    surfsim_view thickness = {.size = sizeof thickness};
    SS_TRY(surfsim_lava_map(run->lava, "thickness", &thickness));
    const surfsim_status status = describe_cover(run, &thickness);
    surfsim_lava_unmap(run->lava, &thickness);
    SS_TRY(status);
    SS_TRY(write_field(run, "temperature", (output[]){{"temperature.tif", write_raster}, {0}}));
    if (ssio_passes_write_field(&run->passes))
        SS_TRY(write_field(run, "ground", (output[]){{"ground.tif", write_raster}, {0}}));
    return write_field(run, "arrival", (output[]){{"arrival.tif", write_raster}, {0}});
}
