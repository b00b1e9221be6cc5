/* The cut-away in files of its own: one picture, a turntable and a time series. */
#include "core/memory.h"
#include "io/wafer/results.h"

#include <math.h>
#include <stdlib.h>

surfsim_status ssio_keep_frame(ssio_wafer_run *run, ssio_bodies *bodies, const ssio_step *step,
                               double time_s)
{
    SS_TRY(SS_RESIZE(run->job->ctx, run->frames, run->frame_count + 1));
    ssio_series_frame *frame = &run->frames[run->frame_count++];
    frame->bodies = *bodies;
    *bodies = (ssio_bodies){0};
    ssio_format(frame->caption, sizeof frame->caption, "Step %zu, after %.4g min", step->number,
                time_s / 60);
    return SURFSIM_OK;
}

void ssio_release_frames(ssio_wafer_run *run)
{
    for (size_t i = 0; i < run->frame_count; i++)
        ssio_bodies_release(&run->frames[i].bodies);
    free(run->frames);
}

static surfsim_status write_frame(ssio_job *job, const char *folder, size_t index, size_t count,
                                  const ssio_cutaway *cutaway)
{
    char name[64];
    ssio_format(name, sizeof name, "%s/%04zu.png", folder, index + 1);
    SS_TRY(ssio_job_stage(job, "drawing frame %zu of %zu, %s", index + 1, count, folder));
    return ssio_job_write(job, name, ssio_cutaway_write, cutaway);
}

static surfsim_status write_turntable(ssio_wafer_run *run, ssio_cutaway turned)
{
    const size_t count = (size_t)run->plan->cutaway.turntable_frames;
    const double first_deg = turned.view.azimuth_deg;
    turned.turns = true;
    for (size_t i = 0; i < count; i++) {
        turned.view.azimuth_deg = first_deg + 360.0 * (double)i / (double)count;
        SS_TRY(write_frame(run->job, "turntable", i, count, &turned));
    }
    return SURFSIM_OK;
}

static surfsim_status write_series(ssio_wafer_run *run, ssio_cutaway last)
{
    const size_t count = run->frame_count + 1;
    for (size_t i = 0; i < run->frame_count; i++) {
        ssio_cutaway earlier = last;
        earlier.bodies = &run->frames[i].bodies;
        earlier.caption = run->frames[i].caption;
        surfsim_status status = ssio_cutaway_build(&earlier);
        if (status == SURFSIM_OK)
            status = write_frame(run->job, "series", i, count, &earlier);
        surfsim_scene_destroy(earlier.scene);
        SS_TRY(status);
    }
    last.caption = "At the end";
    return write_frame(run->job, "series", count - 1, count, &last);
}

surfsim_status ssio_write_cutaways(ssio_wafer_run *run, const ssio_cutaway *cutaway)
{
    const ssio_cutaway_keys *keys = &run->plan->cutaway;
    if (keys->wants_file) {
        SS_TRY(ssio_job_stage(run->job, "drawing cutaway.png"));
        SS_TRY(ssio_job_write(run->job, "cutaway.png", ssio_cutaway_write, cutaway));
    }
    double box[6] = {INFINITY, INFINITY, INFINITY, -INFINITY, -INFINITY, -INFINITY};
    ssio_cutaway steady = *cutaway;
    steady.steady_box = box;
    ssio_cutaway_bounds(cutaway->bodies, &cutaway->view, box);
    SS_TRY(write_turntable(run, steady));
    for (size_t i = 0; i < run->frame_count; i++)
        ssio_cutaway_bounds(&run->frames[i].bodies, &cutaway->view, box);
    return keys->wants_series ? write_series(run, steady) : SURFSIM_OK;
}
