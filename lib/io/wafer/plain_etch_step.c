/* The isotropic and the directional etch. */
#include "io/wafer/plan.h"
#include "io/words.h"

#include <math.h>
#include <string.h>

/* Leaves out a material that is not on the wafer, which may be a slip or part of a stock table. */
static surfsim_status add_rate(ssio_job *job, const ssio_materials *present, const ssio_node *node,
                               surfsim_etch_rate rate, bool is_only_one, ssio_plain_etch *etch)
{
    if (ssio_materials_hold(present, rate.material)) {
        etch->rates[etch->rate_count++] = rate;
        return SURFSIM_OK;
    }
    ssio_suggestion materials = {.given = rate.material};
    for (size_t i = 0; i < present->count; i++)
        ssio_suggestion_offer(&materials, present->names[i]);
    char absence[SSIO_MESSAGE_BYTES];
    ssio_format(absence, sizeof absence,
                "there is no \"%.80s\" to etch; the materials at this step: %s", rate.material,
                materials.accepted);
    if (is_only_one)
        return ssio_node_fail(job->ctx, node, "%s", absence);
    ssio_warn(job->ctx, "%s", absence);
    return SURFSIM_OK;
}

static surfsim_status read_rates(ssio_job *job, const ssio_materials *present,
                                 const ssio_node *given, ssio_plain_etch *etch)
{
    SS_TRY(SSIO_ALLOC(job->ctx, etch->rates, given->count + 1));
    etch->is_timed = strcmp(given->key, "rates") == 0;
    if (!etch->is_timed)
        return add_rate(job, present, given, (surfsim_etch_rate){given->text, 1}, true, etch);
    SS_TRY(ssio_check_material_keys(job->ctx, given));
    for (const ssio_node *entry = given->first; entry; entry = entry->next) {
        surfsim_etch_rate rate = {.material = entry->key};
        SS_TRY(ssio_read_field(job->ctx, entry,
                               &(ssio_field){entry->key, .number = &rate.rate_um_per_s,
                                             .quantity = SSIO_STATED_RATE_UM_PER_S,
                                             .range = SSIO_NOT_NEGATIVE}));
        SS_TRY(add_rate(job, present, entry, rate, given->count == 1, etch));
    }
    return SURFSIM_OK;
}

/* Works out the time from the depth, or the depth from the time. */
static surfsim_status read_end(surfsim_context *ctx, const ssio_node *rates, ssio_step *step)
{
    ssio_plain_etch *etch = &step->plain_etch;
    surfsim_etch_rate fastest = {0};
    for (size_t i = 0; i < etch->rate_count; i++)
        if (etch->rates[i].rate_um_per_s > fastest.rate_um_per_s)
            fastest = etch->rates[i];
    if (!fastest.material)
        return ssio_node_fail(ctx, rates,
                              "rates etches nothing; give a rate above 0 for a material that is on "
                              "the wafer, as in {oxide: 1 um/min}");
    const ssio_node *given;
    SS_TRY(ssio_read_one_of(ctx, step->node, (const char *const[]){"time", "depth", NULL}, &given));
    if (strcmp(given->key, "depth") == 0)
        etch->time_s = etch->depth_um / fastest.rate_um_per_s;
    else if (etch->is_timed)
        etch->depth_um = etch->time_s * fastest.rate_um_per_s;
    else
        return ssio_node_fail(ctx, given,
                              "a time needs \"rates\", as in {%s: 1 um/min}; with \"material\", "
                              "give a depth",
                              fastest.material);
    ssio_format(step->caption, sizeof step->caption, "%.3g µm of %.32s, %s", etch->depth_um,
                fastest.material,
                step->kind == &ssio_isotropic_etch_step ? "isotropic" : "directional");
    return SURFSIM_OK;
}

static surfsim_status read_plain_etch(ssio_job *job, const ssio_wafer_plan *plan, ssio_step *step)
{
    const bool is_isotropic = step->kind == &ssio_isotropic_etch_step;
    ssio_plain_etch *etch = &step->plain_etch;
    *etch = (ssio_plain_etch){.ion_exponent = INFINITY, .side = SURFSIM_SIDE_TOP};
    const ssio_node *rates, *given;
    const char *material;
    const ssio_field fields[] = {
        {"rates", .map = &rates},
        {"material", .text = &material},
        {"time", .number = &etch->time_s, .quantity = SSIO_TIME_S, .range = SSIO_POSITIVE},
        {"depth", .number = &etch->depth_um, .quantity = SSIO_LENGTH_UM, .range = SSIO_POSITIVE},
        {"side", .integer = &etch->side, .choices = is_isotropic ? ssio_sides : ssio_faces},
        SSIO_RESOLUTION_FIELD(&step->resolution_um),
        /* Last, since the isotropic etch lacks it. */
        {"ion_exponent", .number = &etch->ion_exponent, .range = SSIO_EXPONENT},
    };
    SS_TRY(ssio_read_fields(job->ctx, step->node, fields, SS_COUNT(fields) - is_isotropic));
    SS_TRY(ssio_read_one_of(job->ctx, step->node, (const char *const[]){"rates", "material", NULL},
                            &given));
    const ssio_materials present = ssio_materials_present(plan);
    SS_TRY(read_rates(job, &present, given, etch));
    return read_end(job->ctx, given, step);
}

static void summarise(ssio_wafer_run *run, const ssio_plain_etch *etch)
{
    ssio_json *json = &run->job->results;
    ssio_json_text(json, "side", ssio_choice_name(ssio_sides, etch->side));
    ssio_json_open(json, "etched", '[');
    for (size_t i = 0; i < etch->rate_count; i++) {
        ssio_json_open(json, NULL, '{');
        ssio_json_text(json, "material", etch->rates[i].material);
        ssio_json_number(json, "depth_um", etch->rates[i].rate_um_per_s * etch->time_s);
        ssio_json_close(json, '}');
    }
    ssio_json_close(json, ']');
    ssio_summarise_dry_etch(run, etch->is_timed);
}

static surfsim_status begin_isotropic_etch(surfsim_wafer *wafer, const ssio_step *step)
{
    const ssio_plain_etch *etch = &step->plain_etch;
    const surfsim_isotropic_etch_params params = {.size = sizeof params,
                                                  .rates = etch->rates,
                                                  .rate_count = etch->rate_count,
                                                  .time_s = etch->time_s,
                                                  .side = etch->side};
    return surfsim_wafer_isotropic_etch(wafer, &params);
}

static surfsim_status begin_directional_etch(surfsim_wafer *wafer, const ssio_step *step)
{
    const ssio_plain_etch *etch = &step->plain_etch;
    surfsim_directional_etch_params params;
    surfsim_directional_etch_params_init(&params, sizeof params);
    params.rates = etch->rates;
    params.rate_count = etch->rate_count;
    params.time_s = etch->time_s;
    params.ion_exponent = etch->ion_exponent;
    params.side = etch->side;
    return surfsim_wafer_directional_etch(wafer, &params);
}

static surfsim_status run_plain_etch(ssio_wafer_run *run, const ssio_step *step)
{
    const bool is_isotropic = step->kind == &ssio_isotropic_etch_step;
    SS_TRY(ssio_etch_to_end(run, step, is_isotropic ? begin_isotropic_etch : begin_directional_etch,
                            NULL));
    summarise(run, &step->plain_etch);
    return SURFSIM_OK;
}

const ssio_step_kind ssio_isotropic_etch_step = {"isotropic_etch", read_plain_etch, run_plain_etch};
const ssio_step_kind ssio_directional_etch_step = {"directional_etch", read_plain_etch,
                                                   run_plain_etch};
