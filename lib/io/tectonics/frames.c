/* The .vtu frames, the .pvd file that lists them, and history.csv. */
#include "core/memory.h"
#include "io/file.h"
#include "io/tectonics/run.h"
#include "io/tetrahedra/vtu_write.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct frame {
    const ssio_tectonics_run *run;
    bool is_final;
} frame;

static surfsim_status put_mesh(const ssio_vtu_writer *out, const ssio_tectonics_run *run)
{
    const ssio_vtu_number numbers[] = {{"time_s", run->info.time_s},
                                       {"time_yr", run->info.time_s / SURFSIM_YEAR_S},
                                       {"steps", (double)run->info.time_steps}};
    surfsim_view positions = {.size = sizeof positions}, corners = {.size = sizeof corners};
    SS_TRY(surfsim_tectonics_map(run->tectonics, "position", &positions));
    surfsim_status status = surfsim_tectonics_map(run->tectonics, "corners", &corners);
    if (status == SURFSIM_OK) {
        status = ssio_vtu_begin(out, &positions, &corners, numbers, SS_COUNT(numbers));
        surfsim_tectonics_unmap(run->tectonics, &corners);
    }
    surfsim_tectonics_unmap(run->tectonics, &positions);
    return status;
}

typedef struct field {
    const char *name;
    bool is_wanted;
} field;

static surfsim_status put_fields(const ssio_vtu_writer *out, surfsim_tectonics *tectonics,
                                 const field *fields, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!fields[i].is_wanted)
            continue;
        surfsim_view view = {.size = sizeof view};
        SS_TRY(surfsim_tectonics_map(tectonics, fields[i].name, &view));
        const surfsim_status status = ssio_vtu_put_field(out, fields[i].name, &view);
        surfsim_tectonics_unmap(tectonics, &view);
        SS_TRY(status);
    }
    return SURFSIM_OK;
}

static surfsim_status print_frame(surfsim_context *ctx, FILE *file, const void *content)
{
    const frame *state = content;
    const ssio_tectonics_plan *plan = state->run->plan;
    const bool has_means = plan->model.keeps_means;
    const field on_points[] = {{"velocity", true},
                               {"temperature", true},
                               {"boundary", true},
                               {"mean_velocity", has_means}};
    const field on_cells[] = {{"stress", true},
                              {"strain", true},
                              {"strain_rate", true},
                              {"plastic_strain", true},
                              {"material", true},
                              {"density", true},
                              {"viscosity", ssio_tectonics_creeps(plan)},
                              {"fractions", plan->rock_count > 1},
                              {"mean_stress", has_means},
                              {"mean_strain_rate", has_means},
                              {"mean_plastic_strain_rate", has_means}};
    const ssio_vtu_writer out = {ctx, file, .rounds_to_single = !state->is_final};
    SS_TRY(put_mesh(&out, state->run));
    SS_TRY(put_fields(&out, state->run->tectonics, on_points, SS_COUNT(on_points)));
    ssio_vtu_turn_to_cells(&out);
    SS_TRY(put_fields(&out, state->run->tectonics, on_cells, SS_COUNT(on_cells)));
    ssio_vtu_end(&out);
    return SURFSIM_OK;
}

static surfsim_status write_frame(surfsim_context *ctx, const char *path, const void *content)
{
    return ssio_write_file(ctx, path, print_frame, content);
}

surfsim_status ssio_write_final_frame(const ssio_tectonics_run *run)
{
    return ssio_job_write(run->job, SSIO_FINAL_NAME, write_frame, &(frame){run, true});
}

/* ParaView would show two frames of one time together, as after a remesh. */
static surfsim_status print_series(surfsim_context *ctx, FILE *file, const void *content)
{
    (void)ctx;
    const ssio_tectonics_run *run = content;
    fputs("<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n<Collection>\n",
          file);
    double time_s = -1;
    for (size_t i = 0; i < run->frame_count; i++) {
        time_s = run->frames[i].time_s > time_s ? run->frames[i].time_s
                                                : time_s + 1e-9 * fmax(time_s, 1e-9);
        fprintf(file, "<DataSet timestep=\"%.17g\" part=\"0\" file=\"" SSIO_FRAME_NAME "\"/>\n",
                time_s, i);
    }
    fputs("</Collection>\n</VTKFile>\n", file);
    return SURFSIM_OK;
}

static surfsim_status print_history(surfsim_context *ctx, FILE *file, const void *content)
{
    (void)ctx;
    const ssio_tectonics_run *run = content;
    fputs("frame,steps,time_s,time_yr,elements,remeshes,mean_pressure_pa,mean_plastic_strain,"
          "lowest_top_m,highest_top_m,plate_force_x0_n,plate_force_x1_n,plate_force_y0_n,"
          "plate_force_y1_n\n",
          file);
    for (size_t i = 0; i < run->frame_count; i++) {
        const ssio_frame_record *row = &run->frames[i];
        fprintf(file, "%zu,%llu,%.17g,%.9g,%llu,%llu,%.9g,%.9g,%.9g,%.9g", i,
                (unsigned long long)row->steps, row->time_s, row->time_s / SURFSIM_YEAR_S,
                (unsigned long long)row->elements, (unsigned long long)row->remeshes,
                row->pressure_pa, row->plastic_strain, row->lowest_top_m, row->highest_top_m);
        for (int side = 0; side < 4; side++)
            fprintf(file, ",%.9g", row->plate_force_n[side]);
        fputc('\n', file);
    }
    return SURFSIM_OK;
}

static surfsim_status write_series(surfsim_context *ctx, const char *path, const void *content)
{
    return ssio_write_file(ctx, path, print_series, content);
}

static surfsim_status write_history(surfsim_context *ctx, const char *path, const void *content)
{
    return ssio_write_file(ctx, path, print_history, content);
}

/* A file that the summary does not list, or lists already. */
static surfsim_status write_unlisted(const ssio_job *job, const char *name, ssio_writer_fn *print,
                                     const void *content)
{
    char *path = ssio_job_path(job, name);
    const surfsim_status status =
        path ? ssio_write_file(job->ctx, path, print, content) : SURFSIM_ERR_MEMORY;
    free(path);
    return status;
}

static bool is_among_results(const char *file, const char *folder)
{
    const size_t length = strlen(folder);
    return strncmp(file, folder, length) == 0 && (strcmp(file + length, "/" SSIO_FINAL_NAME) == 0 ||
                                                  strncmp(file + length, "/frames/", 8) == 0);
}

surfsim_status ssio_refuse_to_replace_mesh(const ssio_tectonics_run *run)
{
    const ssio_job *job = run->job;
    const ssio_node *mesh_file = run->plan->mesh_file;
    if (!mesh_file || job->wants_figures_only)
        return SURFSIM_OK;
    char *path = ssio_path_beside(job->ctx, job->path, mesh_file->text);
    if (!path)
        return SURFSIM_ERR_MEMORY;
    char *file = realpath(path, NULL), *folder = file ? realpath(job->folder, NULL) : NULL;
    const bool is_unknown = !folder && errno == ENOMEM;
    const bool is_in_the_way = file && folder && is_among_results(file, folder);
    free(path);
    free(file);
    free(folder);
    if (is_unknown)
        return ssio_fail(job->ctx, SURFSIM_ERR_MEMORY, "out of memory for the mesh's path");
    if (is_in_the_way)
        return ssio_node_fail(job->ctx, mesh_file,
                              "the results would replace the mesh; give them another folder");
    return SURFSIM_OK;
}

surfsim_status ssio_start_frames(const ssio_tectonics_run *run)
{
    static const char *const last_files[] = {SSIO_FINAL_NAME, SSIO_TOPOGRAPHY_NAME,
                                             SSIO_PICTURE_NAME};
    ssio_job *job = run->job;
    SS_TRY(ssio_job_write(job, "frames.pvd", write_series, run));
    SS_TRY(ssio_job_write(job, "history.csv", write_history, run));
    for (size_t i = 0; i < SS_COUNT(last_files); i++)
        ssio_job_remove(job, last_files[i]);
    char name[64];
    size_t number = run->frame_count;
    do
        ssio_format(name, sizeof name, SSIO_FRAME_NAME, number++);
    while (ssio_job_remove(job, name));
    char *folder = ssio_job_path(job, "frames");
    const surfsim_status status = folder ? ssio_make_folder(job->ctx, folder) : SURFSIM_ERR_MEMORY;
    free(folder);
    return status;
}

double ssio_mean_pressure_pa(const surfsim_tectonics_totals *totals)
{
    const double *stress_pa = totals->mean_stress_pa;
    return 0 - (stress_pa[0] + stress_pa[1] + stress_pa[2]) / 3;
}

surfsim_status ssio_add_frame(ssio_tectonics_run *run)
{
    SS_TRY(SS_RESIZE(run->job->ctx, run->frames, run->frame_count + 1));
    surfsim_tectonics_totals totals = {.size = sizeof totals};
    SS_TRY(surfsim_tectonics_measure(run->tectonics, &totals));
    char name[64];
    ssio_format(name, sizeof name, SSIO_FRAME_NAME, run->frame_count);
    SS_TRY(write_unlisted(run->job, name, print_frame, &(frame){run, false}));
    ssio_frame_record *row = &run->frames[run->frame_count++];
    *row = (ssio_frame_record){.steps = run->info.time_steps,
                               .remeshes = run->info.remeshes,
                               .elements = run->info.element_count,
                               .time_s = run->info.time_s,
                               .pressure_pa = ssio_mean_pressure_pa(&totals),
                               .plastic_strain = totals.mean_plastic_strain,
                               .lowest_top_m = totals.lowest_top_m,
                               .highest_top_m = totals.highest_top_m};
    memcpy(row->plate_force_n, totals.plate_force_n, sizeof row->plate_force_n);
    SS_TRY(write_unlisted(run->job, "frames.pvd", print_series, run));
    return write_unlisted(run->job, "history.csv", print_history, run);
}
