/* The files that a wafer recipe leaves. */
#include "core/path.h"
#include "io/wafer/results.h"

#include <string.h>

/* The wafer as it now is, and all that its pictures are drawn from. */
typedef struct portrait {
    ssio_wafer_run *run;
    char title[512];
    ssio_bodies bodies;
    ssio_wafer_scene scene;
    ssio_cutaway cutaway; /* without a scene if there is none */
} portrait;

/* The recipe's name and the etches among its first `step_count` steps. */
static portrait with_title(ssio_wafer_run *run, size_t step_count)
{
    portrait titled = {.run = run};
    const char *joint = ":  ";
    ssio_format(titled.title, sizeof titled.title, "%s", ss_file_name(run->job->path));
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

static void release(portrait *shown)
{
    surfsim_scene_destroy(shown->cutaway.scene);
    ssio_scene_release(&shown->scene);
    ssio_bodies_release(&shown->bodies);
}

static surfsim_status make_bodies(portrait *shown)
{
    const ssio_wafer_run *run = shown->run;
    const ssio_output_keys *keys = &run->plan->output;
    return ssio_node_blame(
        run->job->ctx, keys->node,
        ssio_bodies_make(run->job->ctx, run->wafer, &keys->mesh, &shown->bodies));
}

static surfsim_status write_picture(surfsim_context *ctx, const char *path, const void *content)
{
    (void)ctx;
    const portrait *shown = content;
    return ssio_write_wafer_picture(&shown->scene, shown->title,
                                    shown->cutaway.scene ? &shown->cutaway : NULL,
                                    shown->run->plan->cutaway.rows, path);
}

/* A cut-away needs the bodies. */
static surfsim_status draw(portrait *shown, bool makes_cutaway, const char *name)
{
    const ssio_wafer_run *run = shown->run;
    const ssio_wafer_plan *plan = run->plan;
    SS_TRY(ssio_scene_gather(run->job->ctx, run->wafer, plan->output.sections_um, &shown->scene));
    if (makes_cutaway)
        SS_TRY(ssio_cutaway_create(&shown->scene, &shown->bodies, &plan->cutaway.params,
                                   &shown->cutaway));
    return ssio_job_write(run->job, name, write_picture, shown);
}

static surfsim_status draw_snapshot(portrait *shown, const ssio_step *step, double time_s,
                                    const char *name)
{
    const ssio_cutaway_keys *keys = &shown->run->plan->cutaway;
    if (keys->rows > 0 || keys->wants_series)
        SS_TRY(make_bodies(shown));
    SS_TRY(draw(shown, keys->rows > 0, name));
    return keys->wants_series ? ssio_keep_frame(shown->run, &shown->bodies, step, time_s)
                              : SURFSIM_OK;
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
    portrait titled = with_title(run, step->number);
    const size_t used = strlen(titled.title);
    ssio_format(titled.title + used, sizeof titled.title - used, " (after %.4g min)", time_s / 60);
    char picture[64], height[64];
    ssio_format(picture, sizeof picture, "snapshots/step%zu-%04zu.png", step->number, index);
    ssio_format(height, sizeof height, "snapshots/step%zu-%04zu.tif", step->number, index);
    /* First, so that no cancellation can come between keeping a frame and counting it. */
    SS_TRY(ssio_job_write(job, height, write_height, run));
    const surfsim_status status =
        job->wants_figures_only ? SURFSIM_OK : draw_snapshot(&titled, step, time_s, picture);
    release(&titled);
    SS_TRY(status);
    ssio_json_open(&run->snapshots, NULL, '{');
    ssio_json_number(&run->snapshots, "time_s", time_s);
    ssio_json_text(&run->snapshots, "picture", picture);
    ssio_json_text(&run->snapshots, "height", height);
    ssio_json_close(&run->snapshots, '}');
    ssio_job_start_clock(job);
    return SURFSIM_OK;
}

/* A budget that is too small for the silicon's mesh still leaves a picture, without a cut-away. */
static surfsim_status mesh_and_draw(portrait *shown)
{
    ssio_wafer_run *run = shown->run;
    ssio_job *job = run->job;
    SS_TRY(ssio_job_stage(job, "meshing"));
    const surfsim_status meshed = make_bodies(shown);
    if (meshed < SURFSIM_OK) {
        char cause[SSIO_MESSAGE_BYTES];
        ssio_format(cause, sizeof cause, "%s", surfsim_context_message(job->ctx));
        SS_TRY(draw(shown, false, "picture.png"));
        return ssio_fail(job->ctx, meshed, "%s", cause);
    }
    SS_TRY(meshed);
    SS_TRY(ssio_write_meshes(run, &shown->bodies));
    SS_TRY(ssio_job_stage(job, "drawing"));
    const ssio_cutaway_keys *keys = &run->plan->cutaway;
    const bool has_files = keys->wants_file || keys->turntable_frames > 0 || keys->wants_series;
    SS_TRY(draw(shown, keys->rows > 0 || has_files, "picture.png"));
    return has_files ? ssio_write_cutaways(run, &shown->cutaway) : SURFSIM_OK;
}

surfsim_status ssio_write_wafer_results(ssio_wafer_run *run)
{
    ssio_job *job = run->job;
    SS_TRY(ssio_job_stage(job, "measuring"));
    SS_TRY(ssio_job_write(job, "height.tif", write_height, run));
    SS_TRY(ssio_summarise_shape(run));
    if (job->wants_figures_only)
        return SURFSIM_OK;
    portrait shown = with_title(run, run->plan->step_count);
    const surfsim_status status = mesh_and_draw(&shown);
    release(&shown);
    return status;
}
