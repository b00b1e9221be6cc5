#include "io/wafer/plan.h"

#include <math.h>

static surfsim_status read_bosch(ssio_job *job, const ssio_wafer_plan *plan, ssio_step *step)
{
    const ssio_materials present = ssio_materials_present(plan);
    SS_TRY(
        ssio_bosch_keys_read(job->ctx, step->node, &present, &step->bosch, &step->resolution_um));
    const uint32_t cycles = step->bosch.params.cycles;
    ssio_format(step->caption, sizeof step->caption, "Bosch, %u cycle%s", cycles,
                cycles == 1 ? "" : "s");
    step->snapshot_every = step->bosch.params.pause_every_cycles;
    SS_TRY(ssio_read_etch_passes(job, plan, step, (ssio_pass_clock){.steps = "cycles"}, cycles));
    step->bosch.params.pause_every_cycles = (uint32_t)fmin(step->pause_every, UINT32_MAX);
    return SURFSIM_OK;
}

static surfsim_dry_etch_report report_of(const surfsim_wafer *wafer)
{
    surfsim_dry_etch_report report = {.size = sizeof report};
    surfsim_wafer_dry_etch_report(wafer, &report);
    return report;
}

void ssio_summarise_dry_etch(ssio_wafer_run *run, bool is_timed)
{
    ssio_json *json = &run->job->results;
    const surfsim_dry_etch_report report = report_of(run->wafer);
    ssio_json_number(json, "time_s", is_timed ? report.time_s : NAN);
    ssio_json_count(json, "time_steps", report.time_steps);
    ssio_json_count(json, "surface_voxels", report.surface_voxels);
}

static ssio_moment moment_of(const surfsim_wafer *wafer)
{
    const surfsim_dry_etch_report report = report_of(wafer);
    return (ssio_moment){report.cycles, report.time_s};
}

static surfsim_status begin_etch(surfsim_wafer *wafer, const ssio_step *step)
{
    return surfsim_wafer_bosch(wafer, &step->bosch.params);
}

static surfsim_status run_bosch(ssio_wafer_run *run, const ssio_step *step)
{
    ssio_json *json = &run->job->results;
    const surfsim_bosch_params *params = &step->bosch.params;
    ssio_json_text(json, "side", ssio_choice_name(ssio_sides, params->side));
    ssio_json_text(json, "transport", ssio_choice_name(ssio_transports, params->transport));
    ssio_json_count(json, "rays", params->rays);
    ssio_json_count(json, "seed", params->seed);
    SS_TRY(ssio_etch_to_end(run, step, begin_etch, moment_of));
    const surfsim_dry_etch_report report = report_of(run->wafer);
    ssio_json_count(json, "cycles", report.cycles);
    ssio_json_number(json, "passivation_um", report.passivation_um);
    ssio_summarise_dry_etch(run, true);
    return SURFSIM_OK;
}

const ssio_step_kind ssio_bosch_step = {"bosch", read_bosch, run_bosch};
