#include "io/file.h"
#include "io/wafer/plan.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <surfsim/calibration.h>

static const ssio_choice stepping_choices[] = {
    {"constant", SURFSIM_STEPPING_CONSTANT}, {"exact", SURFSIM_STEPPING_EXACT}, {NULL, 0}};
static const ssio_choice until_choices[] = {{"through", SURFSIM_UNTIL_THROUGH}, {NULL, 0}};

/* No preset's name has a dot or a slash. */
static surfsim_status make_etchant(ssio_job *job, ssio_step *step, surfsim_etchant_params bath)
{
    if (!strpbrk(bath.name, "./"))
        return ssio_node_blame(job->ctx, step->node,
                               surfsim_etchant_create(job->ctx, &bath, &step->etchant));
    char *path = ssio_path_beside(job->ctx, job->path, bath.name);
    if (!path)
        return SURFSIM_ERR_MEMORY;
    bath.name = NULL;
    const surfsim_status status = surfsim_etchant_read(job->ctx, path, &bath, &step->etchant);
    free(path);
    return ssio_node_blame(job->ctx, step->node, status);
}

static surfsim_etchant_info describe(const surfsim_etchant *etchant)
{
    surfsim_etchant_info info = {.size = sizeof info};
    surfsim_etchant_describe(etchant, &info);
    return info;
}

static void write_caption(ssio_step *step)
{
    const surfsim_etchant_info bath = describe(step->etchant);
    const surfsim_wet_etch_params *etch = &step->wet_etch;
    char strength[24] = "", heat[24] = "", end[40] = "until through";
    if (!isnan(bath.concentration_wt_percent))
        ssio_format(strength, sizeof strength, " %g %%", bath.concentration_wt_percent);
    if (!isnan(bath.temperature_c))
        ssio_format(heat, sizeof heat, ", %g °C", bath.temperature_c);
    if (etch->until == SURFSIM_UNTIL_TIME)
        ssio_format(end, sizeof end, "%.4g min", etch->time_s / 60);
    if (etch->until == SURFSIM_UNTIL_DEPTH)
        ssio_format(end, sizeof end, "%g µm deep", etch->depth_um);
    ssio_format(step->caption, sizeof step->caption, "%.32s%s%s, %s", bath.name, strength, heat,
                end);
}

static surfsim_status read_end(surfsim_context *ctx, ssio_step *step)
{
    surfsim_wet_etch_params *etch = &step->wet_etch;
    const ssio_node *given;
    SS_TRY(ssio_read_one_of(ctx, step->node, (const char *const[]){"time", "depth", "until", NULL},
                            &given));
    if (strcmp(given->key, "until") != 0)
        etch->until = strcmp(given->key, "time") == 0 ? SURFSIM_UNTIL_TIME : SURFSIM_UNTIL_DEPTH;
    if (etch->until == SURFSIM_UNTIL_TIME && etch->pause_every_s > 0 &&
        etch->time_s / etch->pause_every_s > SSIO_MAX_SNAPSHOTS)
        return ssio_node_fail(ctx, ssio_node_find(step->node, "snapshots"),
                              "snapshots every %g s would make %.6g of them; the limit is %d",
                              etch->pause_every_s, floor(etch->time_s / etch->pause_every_s),
                              SSIO_MAX_SNAPSHOTS);
    return SURFSIM_OK;
}

static surfsim_status read_wet_etch(ssio_job *job, const ssio_wafer_plan *plan, ssio_step *step)
{
    surfsim_wet_etch_params *etch = &step->wet_etch;
    surfsim_wet_etch_params_init(etch, sizeof *etch);
    surfsim_etchant_params bath;
    surfsim_etchant_params_init(&bath, sizeof bath);
    const ssio_field fields[] = {
        {"etchant", .text = &bath.name, .required = true},
        {"concentration", .number = &bath.concentration_wt_percent,
         .quantity = SSIO_CONCENTRATION_WT_PERCENT, .range = SSIO_POSITIVE},
        {"temperature", .number = &bath.temperature_c, .quantity = SSIO_TEMPERATURE_C},
        {"time", .number = &etch->time_s, .quantity = SSIO_TIME_S, .range = SSIO_POSITIVE},
        {"depth", .number = &etch->depth_um, .quantity = SSIO_LENGTH_UM, .range = SSIO_POSITIVE},
        {"until", .integer = &etch->until, .choices = until_choices},
        {"side", .integer = &etch->side, .choices = ssio_sides},
        {"rate_100", .number = &bath.rate_100_um_per_min, .quantity = SSIO_RATE_UM_PER_MIN,
         .range = SSIO_POSITIVE},
        {"corner_undercut", .number = &bath.corner_undercut, .range = SSIO_POSITIVE},
        {"oxide_selectivity", .number = &bath.oxide_selectivity, .range = SSIO_POSITIVE},
        {"stepping", .integer = &etch->stepping, .choices = stepping_choices},
        {"snapshots", .number = &etch->pause_every_s, .quantity = SSIO_TIME_S,
         .range = SSIO_POSITIVE},
        {"passes", .list = &(const ssio_node *){NULL}},
        SSIO_RESOLUTION_FIELD(&step->resolution_um),
    };
    SS_TRY(ssio_read_fields(job->ctx, step->node, fields, SS_COUNT(fields)));
    SS_TRY(read_end(job->ctx, step));
    step->snapshot_every = etch->pause_every_s;
    SS_TRY(ssio_read_etch_passes(job, plan, step, (ssio_pass_clock){.time = SSIO_TIME_S},
                                 etch->until == SURFSIM_UNTIL_TIME ? etch->time_s : 0));
    etch->pause_every_s = step->pause_every;
    SS_TRY(make_etchant(job, step, bath));
    etch->etchant = step->etchant;
    write_caption(step);
    return SURFSIM_OK;
}

static surfsim_wet_etch_report report_of(const surfsim_wafer *wafer)
{
    surfsim_wet_etch_report report = {.size = sizeof report};
    surfsim_wafer_wet_etch_report(wafer, &report);
    return report;
}

static ssio_moment moment_of(const surfsim_wafer *wafer)
{
    const surfsim_wet_etch_report report = report_of(wafer);
    return (ssio_moment){report.time_steps, report.time_s};
}

static void summarise_etchant(ssio_json *json, const surfsim_etchant *etchant)
{
    const surfsim_etchant_info bath = describe(etchant);
    ssio_json_text(json, "etchant", bath.name);
    ssio_json_text(json, "source", bath.source);
    ssio_json_number(json, "concentration_wt_percent", bath.concentration_wt_percent);
    ssio_json_number(json, "temperature_c", bath.temperature_c);
    ssio_json_number(json, "rate_100_um_per_min", bath.rate_100_um_per_min);
    ssio_json_number(json, "worst_fit_error", bath.worst_fit_error);
    ssio_json_number(json, "corner_undercut", bath.corner_undercut);
    ssio_json_number(json, "oxide_rate_um_per_min", bath.oxide_rate_um_per_min);
}

static surfsim_status begin_etch(surfsim_wafer *wafer, const ssio_step *step)
{
    return surfsim_wafer_wet_etch(wafer, &step->wet_etch);
}

static surfsim_status run_wet_etch(ssio_wafer_run *run, const ssio_step *step)
{
    ssio_json *json = &run->job->results;
    summarise_etchant(json, step->etchant);
    ssio_json_text(json, "side", ssio_choice_name(ssio_sides, step->wet_etch.side));
    ssio_json_text(json, "stepping", ssio_choice_name(stepping_choices, step->wet_etch.stepping));
    SS_TRY(ssio_etch_to_end(run, step, begin_etch, moment_of));
    const surfsim_wet_etch_report report = report_of(run->wafer);
    ssio_json_number(json, "time_s", report.time_s);
    ssio_json_count(json, "time_steps", report.time_steps);
    ssio_json_count(json, "surface_atoms", report.surface_atoms);
    ssio_json_count(json, "atoms_removed", report.atoms_removed);
    if (step->wet_etch.until == SURFSIM_UNTIL_THROUGH)
        ssio_json_flag(json, "through", report.through != 0);
    return SURFSIM_OK;
}

const ssio_step_kind ssio_wet_etch_step = {"wet_etch", read_wet_etch, run_wet_etch};
