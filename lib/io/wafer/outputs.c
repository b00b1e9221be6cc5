/* The files that a wafer recipe leaves. */
#include "io/wafer/results.h"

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

surfsim_status ssio_write_wafer_results(ssio_wafer_run *run)
{
    ssio_job *job = run->job;
    const titled_wafer titled = with_title(run, run->plan->step_count);
    SSIO_TRY(ssio_job_stage(job, "drawing"));
    SSIO_TRY(ssio_job_write(job, "height.tif", write_height, run));
    SSIO_TRY(ssio_job_write(job, "picture.png", write_picture, &titled));
    SSIO_TRY(ssio_job_stage(job, "measuring"));
    SSIO_TRY(ssio_summarise_shape(run));
    if (job->wants_figures_only)
        return SURFSIM_OK;
    SSIO_TRY(ssio_job_stage(job, "meshing"));
    return ssio_write_meshes(run);
}
