/* The files and the measurements that a wafer recipe leaves. */
#include "io/wafer/plan.h"

#include <string.h>

typedef struct titled_wafer {
    const ssio_wafer_run *run;
    char title[512];
} titled_wafer;

/* The recipe's name and the etches among its first `step_count` steps. */
static titled_wafer with_title(const ssio_wafer_run *run, size_t step_count)
{
    titled_wafer titled = {.run = run};
    const char *slash = strrchr(run->job->path, '/'), *joint = ":  ";
    ssio_format(titled.title, sizeof titled.title, "%s", slash ? slash + 1 : run->job->path);
    for (size_t i = 0; i < step_count; i++) {
        if (!run->plan->steps[i].caption[0])
            continue;
        const size_t used = strlen(titled.title);
        ssio_format(titled.title + used, sizeof titled.title - used, "%s%s", joint,
                    run->plan->steps[i].caption);
        joint = "; then ";
    }
    return titled;
}

static surfsim_status write_picture(surfsim_context *ctx, const char *path, const void *content)
{
    const titled_wafer *titled = content;
    surfsim_picture_params params;
    surfsim_picture_params_init(&params, sizeof params);
    params.title = titled->title;
    memcpy(params.sections_um, titled->run->plan->output.sections_um, sizeof params.sections_um);
    return surfsim_wafer_write_picture(ctx, titled->run->wafer, path, &params);
}

static surfsim_status write_height(surfsim_context *ctx, const char *path, const void *content)
{
    const ssio_wafer_run *run = content;
    return surfsim_wafer_write_height(ctx, run->wafer, path);
}

static surfsim_status write_mesh(surfsim_context *ctx, const char *path, const void *content)
{
    return surfsim_mesh_write(ctx, content, path);
}

surfsim_status ssio_write_snapshot(ssio_wafer_run *run, const ssio_step *step, size_t index,
                                   double time_s)
{
    ssio_job *job = run->job;
    ssio_job_stop_clock(job);
    titled_wafer titled = with_title(run, step->number);
    const size_t used = strlen(titled.title);
    ssio_format(titled.title + used, sizeof titled.title - used, " (after %.4g min)", time_s / 60);
    char picture[64], height[64];
    ssio_format(picture, sizeof picture, "snapshots/step%zu-%04zu.png", step->number, index);
    ssio_format(height, sizeof height, "snapshots/step%zu-%04zu.tif", step->number, index);
    SSIO_TRY(ssio_job_write(job, picture, write_picture, &titled));
    SSIO_TRY(ssio_job_write(job, height, write_height, run));
    ssio_json_open(&job->results, NULL, '{');
    ssio_json_number(&job->results, "time_s", time_s);
    ssio_json_text(&job->results, "picture", picture);
    ssio_json_text(&job->results, "height", height);
    ssio_json_close(&job->results, '}');
    ssio_job_start_clock(job);
    return SURFSIM_OK;
}

static void summarise_wafer(ssio_json *json, const surfsim_wafer *wafer)
{
    surfsim_wafer_info info = {.size = sizeof info};
    surfsim_wafer_describe(wafer, &info);
    const double orientation[3] = {info.orientation[0], info.orientation[1], info.orientation[2]};
    const double cells[2] = {(double)info.cells[0], (double)info.cells[1]};
    ssio_json_open(json, "wafer", '{');
    ssio_json_numbers(json, "orientation", orientation, 3);
    ssio_json_numbers(json, "x_axis", info.x_axis, 3);
    ssio_json_numbers(json, "window_um", info.window_um, 4);
    ssio_json_number(json, "thickness_um", info.thickness_um);
    ssio_json_number(json, "resolution_um", info.resolution_um);
    ssio_json_numbers(json, "cells", cells, 2);
    ssio_json_text(json, "sides", ssio_choice_name(ssio_boundaries, info.sides));
    ssio_json_close(json, '}');
}

static void summarise_opening(void *user, const surfsim_opening *opening)
{
    ssio_json *json = user;
    ssio_json_open(json, NULL, '{');
    ssio_json_count(json, "step", opening->step);
    ssio_json_text(json, "side", ssio_choice_name(ssio_sides, opening->side));
    ssio_json_numbers(json, "bounds_um", opening->bounds_um, 4);
    ssio_json_number(json, "area_um2", opening->area_um2);
    ssio_json_number(json, "depth_um", opening->depth_um);
    ssio_json_numbers(json, "floor_size_um", opening->floor_size_um, 2);
    ssio_json_number(json, "underetch_um", opening->underetch_um);
    ssio_json_number(json, "max_underetch_um", opening->max_underetch_um);
    ssio_json_flag(json, "through", opening->through != 0);
    ssio_json_close(json, '}');
}

static void summarise_piece(void *user, const surfsim_piece *piece)
{
    ssio_json *json = user;
    ssio_json_open(json, NULL, '{');
    ssio_json_numbers(json, "bounds_um", piece->bounds_um, 6);
    ssio_json_number(json, "volume_um3", piece->volume_um3);
    ssio_json_flag(json, "held", piece->held != 0);
    ssio_json_close(json, '}');
}

static surfsim_status summarise_shape(ssio_wafer_run *run)
{
    ssio_json *json = &run->job->results;
    summarise_wafer(json, run->wafer);
    ssio_json_open(json, "openings", '[');
    SSIO_TRY(surfsim_wafer_openings(run->wafer, summarise_opening, json));
    ssio_json_close(json, ']');
    ssio_json_open(json, "loose_pieces", '[');
    SSIO_TRY(surfsim_wafer_pieces(run->wafer, summarise_piece, json));
    ssio_json_close(json, ']');
    return SURFSIM_OK;
}

static surfsim_status write_meshes(ssio_wafer_run *run)
{
    ssio_job *job = run->job;
    surfsim_mesh *mesh;
    SSIO_TRY(
        ssio_node_blame(job->ctx, run->plan->output.node,
                        surfsim_wafer_mesh(run->wafer, "silicon", &run->plan->output.mesh, &mesh)));
    size_t vertex_count, triangle_count;
    surfsim_mesh_vertices(mesh, &vertex_count);
    surfsim_mesh_triangles(mesh, &triangle_count);
    if (triangle_count == 0)
        ssio_warn(job->ctx, "no silicon is left in the window, so the mesh is empty");
    ssio_json_open(&job->results, "mesh", '{');
    ssio_json_count(&job->results, "vertices", vertex_count);
    ssio_json_count(&job->results, "triangles", triangle_count);
    ssio_json_close(&job->results, '}');
    surfsim_status status = ssio_job_write(job, "silicon.ply", write_mesh, mesh);
    if (status == SURFSIM_OK && run->plan->output.wants_stl)
        status = ssio_job_write(job, "silicon.stl", write_mesh, mesh);
    surfsim_mesh_destroy(mesh);
    return status;
}

surfsim_status ssio_write_wafer_results(ssio_wafer_run *run)
{
    ssio_job *job = run->job;
    const titled_wafer titled = with_title(run, run->plan->step_count);
    SSIO_TRY(ssio_job_stage(job, "drawing"));
    SSIO_TRY(ssio_job_write(job, "height.tif", write_height, run));
    SSIO_TRY(ssio_job_write(job, "picture.png", write_picture, &titled));
    SSIO_TRY(ssio_job_stage(job, "measuring"));
    SSIO_TRY(summarise_shape(run));
    SSIO_TRY(ssio_job_stage(job, "meshing"));
    return write_meshes(run);
}
