/* Runs the steps of a wafer recipe. */
#include "core/ascii.h"
#include "io/fit/model.h"
#include "io/wafer/plan.h"

#include <math.h>
#include <stdlib.h>

static surfsim_wafer_info describe(const surfsim_wafer *wafer)
{
    surfsim_wafer_info info = {.size = sizeof info};
    surfsim_wafer_describe(wafer, &info);
    return info;
}

static void summarise_film(ssio_json *json, const surfsim_layer_info *film, const ssio_step *strip)
{
    ssio_json_open(json, NULL, '{');
    ssio_json_text(json, "material", film->material);
    ssio_json_text(json, "side",
                   film->buried ? "buried" : ssio_choice_name(ssio_sides, film->side));
    ssio_json_number(json, "thickness_um", film->thickness_um);
    ssio_json_number(json, "consumed_um", film->consumed_um);
    ssio_json_flag(json, "stripped", strip != NULL);
    ssio_json_close(json, '}');
}

/* Lists the films that `strip` is about to remove, or with NULL every film and buried layer. */
static surfsim_status summarise_films(const surfsim_wafer *wafer, const ssio_step *strip,
                                      ssio_json *json)
{
    const size_t count = describe(wafer).layer_count;
    for (size_t i = 0; i < count; i++) {
        surfsim_layer_info layer = {.size = sizeof layer};
        SS_TRY(surfsim_wafer_layer(wafer, i, &layer));
        if (strip ? layer.side && ss_alike(layer.material, strip->stripped_material)
                  : layer.side || layer.buried)
            summarise_film(json, &layer, strip);
    }
    return SURFSIM_OK;
}

static surfsim_status act(ssio_wafer_run *run, const ssio_step *step, ssio_json *stripped)
{
    ssio_json *json = &run->job->results;
    /* A stripped film leaves the wafer, so its figures are taken beforehand. */
    if (step->kind == &ssio_strip_step)
        SS_TRY(summarise_films(run->wafer, step, stripped));
    if (step->resolution_um > 0 && step->resolution_um != describe(run->wafer).resolution_um)
        SS_TRY(ssio_node_blame(run->job->ctx, step->resolution_node,
                               surfsim_wafer_set_resolution(run->wafer, step->resolution_um)));
    ssio_json_open(json, NULL, '{');
    ssio_json_count(json, "step", step->number);
    ssio_json_text(json, "kind", step->kind->name);
    ssio_json_number(json, "resolution_um", describe(run->wafer).resolution_um);
    SS_TRY(ssio_node_blame(run->job->ctx, step->node, step->kind->run(run, step)));
    ssio_json_close(json, '}');
    ssio_json_splice(&run->films, stripped);
    return SURFSIM_OK;
}

static surfsim_status run_step(ssio_wafer_run *run, const ssio_step *step)
{
    ssio_job *job = run->job;
    job->place = step->node;
    SS_TRY(ssio_job_stage(job, "step %zu of %zu, %s", step->number, run->plan->step_count,
                          step->kind->name));
    ssio_json stripped = {0};
    const surfsim_status status = act(run, step, &stripped);
    free(stripped.text);
    SS_TRY(status);
    job->place = NULL;
    job->steps++;
    free(run->snapshots.text);
    run->snapshots = (ssio_json){0};
    run->snapshot_count = 0;
    run->phase = SSIO_STEP_WAITS;
    run->settled_bytes = job->results.length;
    return ssio_checkpoint_poll(job, SURFSIM_OK);
}

static surfsim_status run_steps(ssio_wafer_run *run)
{
    ssio_job *job = run->job;
    for (;;) {
        const ssio_moment now = {job->steps, NAN};
        if (job->steps > 0)
            SS_TRY(ssio_passes_run_due(&run->passes, SSIO_WHOLE_RUN, now, NAN));
        if (job->steps == run->plan->step_count)
            return ssio_passes_run_last(&run->passes, SSIO_WHOLE_RUN, now);
        SS_TRY(run_step(run, &run->plan->steps[job->steps]));
    }
}

static surfsim_status summarise_process(ssio_wafer_run *run)
{
    ssio_json *json = &run->job->results;
    ssio_json_close(json, ']');
    ssio_json_open(json, "films", '[');
    ssio_json_splice(json, &run->films);
    SS_TRY(summarise_films(run->wafer, NULL, json));
    ssio_json_close(json, ']');
    return SURFSIM_OK;
}

static surfsim_status create_wafer(ssio_wafer_run *run)
{
    const ssio_wafer_plan *plan = run->plan;
    ssio_job *job = run->job;
    job->place = plan->wafer_node;
    const surfsim_status status = surfsim_wafer_create(job->ctx, &plan->wafer, &run->wafer);
    const ssio_node *resolution = plan->steps[0].resolution_node;
    return ssio_node_blame(
        job->ctx, status == SURFSIM_ERR_TOO_LARGE && resolution ? resolution : plan->wafer_node,
        status);
}

/* Tries a blank wafer at each later resolution, so that one that cannot be had costs no etching. */
static surfsim_status check_resolutions(const ssio_wafer_run *run)
{
    surfsim_wafer_params params = run->plan->wafer;
    for (size_t i = 1; i < run->plan->step_count; i++) {
        const ssio_step *step = &run->plan->steps[i];
        if (step->resolution_um == 0 || step->resolution_um == params.resolution_um)
            continue;
        params.resolution_um = step->resolution_um;
        surfsim_wafer *trial = NULL;
        const surfsim_status status = surfsim_wafer_create(run->job->ctx, &params, &trial);
        surfsim_wafer_destroy(trial);
        SS_TRY(ssio_node_blame(run->job->ctx, step->resolution_node, status));
    }
    return SURFSIM_OK;
}

/* The wafer would refuse such a film too, but only after the etches before it. */
static surfsim_status check_films(const ssio_wafer_run *run)
{
    const double thickest_cells = 1024;
    double cell_um = describe(run->wafer).resolution_um;
    for (size_t i = 0; i < run->plan->step_count; i++) {
        const ssio_step *step = &run->plan->steps[i];
        cell_um = step->resolution_um > 0 ? step->resolution_um : cell_um;
        const ssio_node *thickness = ssio_node_find(step->node, "thickness");
        if (thickness && step->mask.thickness_um > thickest_cells * cell_um)
            return ssio_node_fail(run->job->ctx, thickness,
                                  "thickness is %g µm; a film has at most %g cells, here %g µm",
                                  step->mask.thickness_um, thickest_cells,
                                  thickest_cells * cell_um);
    }
    return SURFSIM_OK;
}

/* Tries a wet etch of no length on a blank slice, since not every direction allows one. */
static surfsim_status check_slice(const ssio_wafer_run *run)
{
    const ssio_wafer_plan *plan = run->plan;
    const ssio_step *step = plan->steps, *end = step + plan->step_count;
    while (step < end && step->kind != &ssio_wet_etch_step)
        step++;
    if (!plan->slice_node || step == end)
        return SURFSIM_OK;
    const surfsim_wet_etch_params dip = {
        .size = sizeof dip, .etchant = step->etchant, .time_s = 1e-9, .side = SURFSIM_SIDE_TOP};
    surfsim_wafer *trial = NULL;
    surfsim_status status = surfsim_wafer_create(run->job->ctx, &plan->wafer, &trial);
    if (status == SURFSIM_OK)
        status = surfsim_wafer_wet_etch(trial, &dip);
    surfsim_wafer_destroy(trial);
    return ssio_node_blame(run->job->ctx, plan->slice_node, status);
}

static surfsim_status create_and_check(ssio_wafer_run *run)
{
    ssio_job_start_clock(run->job);
    SS_TRY(create_wafer(run));
    ssio_job_stop_clock(run->job);
    SS_TRY(check_resolutions(run));
    SS_TRY(check_films(run));
    return check_slice(run);
}

static surfsim_status start(ssio_wafer_run *run)
{
    ssio_job *job = run->job;
    surfsim_checkpoint state = {0};
    SS_TRY(ssio_checkpoint_open(job, &ssio_wafer_checkpoint, run, &state));
    run->wafer = state.wafer;
    if (!run->wafer)
        SS_TRY(create_and_check(run));
    SS_TRY(
        ssio_passes_open(job, run->plan->passes, surfsim_wafer_fields(run->wafer), &run->passes));
    job->place = NULL;
    ssio_json_open(&job->results, "process", '[');
    run->settled_bytes = job->results.length;
    return ssio_checkpoint_begin(job, (surfsim_checkpoint){.wafer = run->wafer}, &run->passes);
}

/* The result counts as ready once the height field can be read. */
static surfsim_status run_and_write(ssio_wafer_run *run)
{
    SS_TRY(start(run));
    ssio_job_start_clock(run->job);
    SS_TRY(run_steps(run));
    surfsim_view height = {.size = sizeof height};
    SS_TRY(surfsim_wafer_map(run->wafer, "height", &height));
    ssio_job_stop_clock(run->job);
    surfsim_wafer_unmap(run->wafer, &height);
    SS_TRY(ssio_checkpoint_end(run->job));
    SS_TRY(summarise_process(run));
    return ssio_write_wafer_results(run);
}

static surfsim_status run_plan(ssio_job *job, const void *plan)
{
    ssio_wafer_run run = {.job = job, .plan = plan, .passes.leaves_results = true};
    surfsim_status status = ssio_checkpoint_close(job, run_and_write(&run));
    status = ssio_passes_close(&run.passes, status);
    ssio_release_frames(&run);
    surfsim_wafer_destroy(run.wafer);
    free(run.films.text);
    free(run.snapshots.text);
    return status;
}

const ssio_model ssio_wafer_model = {"wafer", ssio_wafer_plan_read, run_plan,
                                     ssio_wafer_plan_destroy, .fit = &ssio_wafer_fit};
