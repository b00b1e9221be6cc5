/* Reads a wafer recipe. */
#include "io/wafer/plan.h"

#include "io/input.h"
#include "io/words.h"

#include <stdlib.h>
#include <string.h>

enum {
    FEW_STEPS = 8, /* are read in no time */
    MAX_STEPS = 10000
};

static const ssio_step_kind *const step_kinds[] = {&ssio_mask_step,
                                                   &ssio_deposit_step,
                                                   &ssio_strip_step,
                                                   &ssio_wet_etch_step,
                                                   &ssio_bosch_step,
                                                   &ssio_isotropic_etch_step,
                                                   &ssio_directional_etch_step,
                                                   &ssio_pass_step_kind};

const ssio_choice ssio_sides[] = {{"top", SURFSIM_SIDE_TOP},
                                  {"bottom", SURFSIM_SIDE_BOTTOM},
                                  {"both", SURFSIM_SIDE_BOTH},
                                  {NULL, 0}};
const ssio_choice ssio_faces[] = {
    {"top", SURFSIM_SIDE_TOP}, {"bottom", SURFSIM_SIDE_BOTTOM}, {NULL, 0}};
const ssio_choice ssio_boundaries[] = {
    {"mirror", SURFSIM_BOUNDARY_MIRROR}, {"periodic", SURFSIM_BOUNDARY_PERIODIC}, {NULL, 0}};

static surfsim_status read_layers(surfsim_context *ctx, const ssio_node *list,
                                  ssio_wafer_plan *plan)
{
    SS_TRY(SSIO_ALLOC(ctx, plan->layers, list->count));
    plan->wafer.layers = plan->layers;
    for (const ssio_node *item = list->first; item; item = item->next) {
        surfsim_buried_layer *layer = &plan->layers[plan->wafer.layer_count++];
        const ssio_field fields[] = {
            {"material", .text = &layer->material, .required = true},
            {"depth", .number = &layer->depth_um, .quantity = SSIO_LENGTH_UM,
             .range = SSIO_POSITIVE, .required = true},
            {"thickness", .number = &layer->thickness_um, .quantity = SSIO_LENGTH_UM,
             .range = SSIO_POSITIVE, .required = true},
        };
        SS_TRY(ssio_read_fields(ctx, item, fields, SS_COUNT(fields)));
        SS_TRY(ssio_check_material(ctx, item));
    }
    return SURFSIM_OK;
}

static surfsim_status read_slice(surfsim_context *ctx, const ssio_node *map, ssio_wafer_plan *plan)
{
    double at_um[2] = {0, 0};
    const ssio_field fields[] = {
        {"x", .number = &at_um[0], .quantity = SSIO_LENGTH_UM},
        {"y", .number = &at_um[1], .quantity = SSIO_LENGTH_UM},
    };
    SS_TRY(ssio_read_fields(ctx, map, fields, SS_COUNT(fields)));
    SS_TRY(ssio_read_one_of(ctx, map, (const char *const[]){"x", "y", NULL}, &plan->slice_node));
    plan->slice_axis = strcmp(plan->slice_node->key, "y") == 0;
    plan->slice_um = at_um[plan->slice_axis];
    return SURFSIM_OK;
}

static surfsim_status read_wafer(surfsim_context *ctx, const ssio_node *map, ssio_wafer_plan *plan)
{
    surfsim_wafer_params *wafer = &plan->wafer;
    const ssio_node *layers = NULL, *slice = NULL, *window = ssio_node_find(map, "window");
    const ssio_field fields[] = {
        {"orientation", .integer = wafer->orientation, .count = 3},
        {"x_axis", .number = wafer->x_axis, .count = 3},
        {"window", .number = wafer->window_um, .count = 4, .quantity = SSIO_LENGTH_UM},
        {"slice", .map = &slice},
        {"thickness", .number = &wafer->thickness_um, .quantity = SSIO_LENGTH_UM,
         .range = SSIO_POSITIVE},
        SSIO_RESOLUTION_FIELD(&wafer->resolution_um),
        {"sides", .integer = &wafer->sides, .choices = ssio_boundaries},
        {"layers", .list = &layers},
    };
    SS_TRY(ssio_read_fields(ctx, map, fields, SS_COUNT(fields)));
    const double *corners = wafer->window_um;
    if (window && (corners[2] <= corners[0] || corners[3] <= corners[1]))
        return ssio_node_fail(ctx, window,
                              "window is [%g, %g, %g, %g]; it must be [x0, y0, x1, y1] with x1 "
                              "above x0 and y1 above y0",
                              corners[0], corners[1], corners[2], corners[3]);
    if (slice)
        SS_TRY(read_slice(ctx, slice, plan));
    return layers ? read_layers(ctx, layers, plan) : SURFSIM_OK;
}

static surfsim_status find_kind(surfsim_context *ctx, const ssio_node *item, ssio_step *step)
{
    const ssio_node *first = item->kind == SSIO_NODE_MAP ? item->first : NULL;
    ssio_suggestion suggestion = {.given = first ? first->key : ""};
    for (size_t i = 0; i < SS_COUNT(step_kinds); i++) {
        ssio_suggestion_offer(&suggestion, step_kinds[i]->name);
        if (first && ssio_node_claim(first, step_kinds[i]->name))
            step->kind = step_kinds[i];
    }
    char advice[SSIO_MESSAGE_BYTES];
    ssio_suggestion_text(&suggestion, advice, sizeof advice);
    if (!first)
        return ssio_node_fail(ctx, item, "step %zu must look like \"- wet_etch: {...}\"; %s",
                              step->number, advice);
    if (!step->kind)
        return ssio_node_fail(ctx, first, "unknown step \"%.80s\"; %s", first->key, advice);
    if (first->next)
        return ssio_node_fail(ctx, first->next,
                              "\"%.80s\" stands beside \"%s\" in step %zu; indent it further if it "
                              "belongs to that step, or start a new step with \"- \"",
                              first->next->key, first->key, step->number);
    step->node = first;
    return SURFSIM_OK;
}

static surfsim_status read_steps(ssio_job *job, const ssio_node *list, ssio_wafer_plan *plan)
{
    if (list->count == 0)
        return ssio_node_fail(job->ctx, list, "steps is empty; give at least one");
    if (list->count > MAX_STEPS)
        return ssio_node_fail(job->ctx, list, "there are %zu steps; the limit is %d", list->count,
                              MAX_STEPS);
    SS_TRY(SSIO_ALLOC(job->ctx, plan->steps, list->count));
    for (const ssio_node *item = list->first; item; item = item->next) {
        ssio_step *step = &plan->steps[plan->step_count++];
        step->number = plan->step_count;
        SS_TRY(find_kind(job->ctx, item, step));
        job->place = step->node;
        SS_TRY(step->kind->read(job, plan, step));
        if (list->count > FEW_STEPS)
            SS_TRY(ssio_read_progress(job->ctx, (double)step->number, (double)list->count));
    }
    job->place = NULL;
    return SURFSIM_OK;
}

/* A film is laid at the resolution that it is used at, and the wafer starts at the first step's. */
static void hand_resolutions_back(ssio_wafer_plan *plan)
{
    const ssio_step *etch = NULL;
    for (size_t i = plan->step_count; i-- > 0;) {
        ssio_step *step = &plan->steps[i];
        step->resolution_node = ssio_node_find(step->node, "resolution");
        if (step->kind == &ssio_pass_step_kind)
            continue;
        if (!ssio_lays_film(step)) {
            etch = step->kind == &ssio_strip_step ? NULL : step;
        } else if (etch && !step->resolution_node) {
            step->resolution_um = etch->resolution_um;
            step->resolution_node = etch->resolution_node;
        }
    }
    const ssio_step *first = plan->steps;
    while (first->kind == &ssio_pass_step_kind && first->number < plan->step_count)
        first++;
    if (first->resolution_um > 0)
        plan->wafer.resolution_um = first->resolution_um;
}

static surfsim_status read_plan(ssio_job *job, const ssio_node *root, ssio_wafer_plan *plan)
{
    surfsim_context *ctx = job->ctx;
    const char *model;
    const ssio_node *wafer = NULL, *steps = NULL, *output = NULL, *passes = NULL;
    const ssio_field fields[] = {
        {"model", .text = &model},
        {"wafer", .map = &wafer},
        {"steps", .list = &steps, .required = true},
        {"passes", .list = &passes},
        {"output", .map = &output},
    };
    SS_TRY(ssio_read_fields(ctx, root, fields, SS_COUNT(fields)));
    plan->wafer_node = wafer ? wafer : root;
    if (wafer)
        SS_TRY(read_wafer(ctx, wafer, plan));
    SS_TRY(read_steps(job, steps, plan));
    SS_TRY(ssio_read_passes(job, passes, SSIO_WHOLE_RUN, (ssio_pass_clock){.steps = "steps"},
                            plan->passes));
    hand_resolutions_back(plan);
    if (!ssio_node_find(wafer, "window"))
        SS_TRY(ssio_fit_window(ctx, plan));
    if (plan->slice_node)
        SS_TRY(ssio_slice_window(ctx, plan));
    if (plan->wafer.resolution_um == 0)
        SS_TRY(ssio_choose_resolution(ctx, plan));
    SS_TRY(ssio_output_keys_read(ctx, root, output, plan->wafer.window_um, &plan->output));
    return ssio_cutaway_keys_read(ctx, plan, ssio_node_find(output, "cutaway"), &plan->cutaway);
}

surfsim_status ssio_wafer_plan_read(ssio_job *job, const ssio_node *root, void **plan)
{
    ssio_wafer_plan *made;
    SS_TRY(SSIO_ALLOC(job->ctx, made, 1));
    *plan = made;
    surfsim_wafer_params_init(&made->wafer, sizeof made->wafer);
    SS_TRY(SSIO_ALLOC(job->ctx, made->passes, 1));
    return read_plan(job, root, made);
}

void ssio_wafer_plan_destroy(void *plan)
{
    ssio_wafer_plan *made = plan;
    for (size_t i = 0; i < made->step_count; i++) {
        surfsim_layout_destroy(made->steps[i].layout);
        surfsim_etchant_destroy(made->steps[i].etchant);
        ssio_bosch_keys_release(&made->steps[i].bosch);
        free(made->steps[i].plain_etch.rates);
    }
    ssio_output_keys_release(&made->output);
    if (made->passes)
        ssio_pass_list_release(made->passes);
    free(made->passes);
    free(made->steps);
    free(made->layers);
    free(made);
}
