/* Runs a recipe's passes when they are due. */
#include "io/pass/step.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_KEPT_RUNS = 1000,
    MAX_PRINTED_BYTES = 16 << 20
};
/* A multiple of an interval may be a rounding error off the time that was asked for. */
static const double SLACK = 1 + 1e-9;

static bool is_clock(const ssio_pass_parameter *parameter)
{
    const surfsim_pass_symbol_info *info = &parameter->info;
    return info->role == SURFSIM_PASS_SCALAR && info->is_input && !parameter->given &&
           (strcmp(info->name, "step") == 0 || strcmp(info->name, "time_s") == 0);
}

/* An input array that the recipe says nothing of is the field of its name. */
static surfsim_status choose_fields(ssio_pass_step *step)
{
    ssio_open_pass *open = &step->open;
    const ssio_node *named = step->asked->fields;
    for (const ssio_node *entry = named ? named->first : NULL; entry; entry = entry->next) {
        ssio_pass_parameter *parameter;
        SS_TRY(ssio_pass_find_parameter(open, entry->key, SURFSIM_PASS_ARRAY, &parameter));
        parameter->field = entry->text;
    }
    SS_TRY(SSIO_ALLOC(open->ctx, step->bindings, open->parameter_count));
    for (size_t i = 0; i < open->parameter_count; i++) {
        ssio_pass_parameter *parameter = &open->parameters[i];
        const surfsim_pass_symbol_info *info = &parameter->info;
        const bool lacks_input =
            info->is_input && !parameter->given && !parameter->field && !is_clock(parameter);
        if (lacks_input && info->role != SURFSIM_PASS_ARRAY)
            return ssio_fail(open->ctx, SURFSIM_ERR_ARGUMENT,
                             "%s:%d: nothing is given for %s; add it under \"%s\"",
                             open->setup->path, info->line, info->name,
                             info->role == SURFSIM_PASS_SCALAR ? "set" : "arrays");
        if (lacks_input)
            parameter->field = info->name;
        if (parameter->field)
            step->bindings[step->binding_count++] =
                (surfsim_field_binding){info->name, parameter->field};
    }
    return SURFSIM_OK;
}

static surfsim_status open_step(const ssio_passes *passes, ssio_pass_step *step)
{
    SS_TRY(ssio_pass_open(passes->job->ctx, &step->asked->setup, &step->open));
    SS_TRY(choose_fields(step));
    for (size_t i = 0; i < step->binding_count; i++)
        /* A wafer's layers come and go with its steps. */
        if (strncmp(step->bindings[i].field, "layer", strlen("layer")) != 0)
            SS_TRY(
                surfsim_pass_check_fields(step->open.pass, passes->fields, &step->bindings[i], 1));
    return ssio_pass_results_open(step);
}

surfsim_status ssio_passes_open(ssio_job *job, const ssio_pass_list *list, surfsim_fields *fields,
                                ssio_passes *passes)
{
    passes->job = job;
    passes->fields = fields;
    SS_TRY(SSIO_ALLOC(job->ctx, passes->steps, list->count));
    for (size_t i = 0; i < list->count; i++) {
        ssio_pass_step *step = &passes->steps[passes->count++];
        *step = (ssio_pass_step){.asked = &list->items[i], .due = list->items[i].first};
        const ssio_node place = {.origin = step->asked->node->origin,
                                 .line = step->asked->node->line};
        SS_TRY(ssio_node_blame(job->ctx, &place, open_step(passes, step)));
    }
    return SURFSIM_OK;
}

ssio_moment ssio_passes_next(const ssio_passes *passes, size_t owner)
{
    ssio_moment next = {UINT64_MAX, INFINITY};
    for (size_t i = 0; i < passes->count; i++) {
        const ssio_pass_step *step = &passes->steps[i];
        if (step->asked->owner != owner || isinf(step->due))
            continue;
        if (!step->asked->counts_steps)
            next.time_s = fmin(next.time_s, step->due);
        else if ((uint64_t)step->due < next.steps)
            next.steps = (uint64_t)step->due;
    }
    return next;
}

static double reached(const ssio_pass_step *step, ssio_moment now, double goal_s)
{
    return step->asked->counts_steps ? (double)now.steps : goal_s * SLACK;
}

static void count_run(ssio_pass_step *step, ssio_moment now, double goal_s)
{
    const double every = step->asked->first;
    step->due =
        step->asked->repeats ? (floor(reached(step, now, goal_s) / every) + 1) * every : INFINITY;
    step->last = now;
    step->runs++;
    step->has_unwritten_arrays = true;
    step->printed_bytes = (size_t)ftell(step->printed.stream);
}

static void keep_printed(void *user, const surfsim_pass_event *event)
{
    const ssio_pass_step *step = user;
    FILE *stream = step->printed.stream;
    if (event->kind != SURFSIM_PASS_PRINTED || ftell(stream) >= MAX_PRINTED_BYTES)
        return;
    fputs(event->text, stream);
    if (ftell(stream) >= MAX_PRINTED_BYTES)
        ssio_warn(step->open.ctx, "only the first %d MiB that the pass %s prints are kept",
                  MAX_PRINTED_BYTES >> 20, step->asked->name);
}

static surfsim_status run_now(const ssio_passes *passes, ssio_pass_step *step, ssio_moment now)
{
    const ssio_open_pass *open = &step->open;
    for (size_t i = 0; i < open->parameter_count; i++) {
        const char *name = open->parameters[i].info.name;
        const double value = strcmp(name, "step") == 0 ? (double)now.steps : now.time_s;
        if (is_clock(&open->parameters[i]))
            SS_TRY(surfsim_pass_set(open->pass, name, &value, 1));
    }
    surfsim_pass_run_params params;
    surfsim_pass_run_params_init(&params, sizeof params);
    params.event = keep_printed;
    params.user = step;
    return surfsim_pass_run_on(open->pass, passes->fields, step->bindings, step->binding_count,
                               &params);
}

static surfsim_status run_step(const ssio_passes *passes, ssio_pass_step *step, ssio_moment now,
                               double goal_s)
{
    surfsim_context *ctx = passes->job->ctx;
    const ssio_recipe_pass *asked = step->asked;
    step->has_unwritten_arrays = false;
    const surfsim_status status = run_now(passes, step, now);
    if (status < SURFSIM_OK)
        return ssio_fail(ctx, status, "%s (in the pass %s, at step %llu)",
                         surfsim_context_message(ctx), asked->name, (unsigned long long)now.steps);
    SS_TRY(status);
    count_run(step, now, goal_s);
    SS_TRY(ssio_pass_add_row(step));
    if (!asked->repeats)
        return ssio_pass_write_arrays(passes, step, 0);
    if (passes->job->checkpoint)
        SS_TRY(ssio_pass_keep_carried(step));
    if (asked->keeps_all && step->runs == MAX_KEPT_RUNS + 1)
        ssio_warn(ctx, "the pass %s keeps the arrays of its first %d runs and of its last",
                  asked->name, MAX_KEPT_RUNS);
    return asked->keeps_all && step->runs <= MAX_KEPT_RUNS
               ? ssio_pass_write_arrays(passes, step, step->runs)
               : SURFSIM_OK;
}

static bool has_just_run(const ssio_pass_step *step, ssio_moment now)
{
    return step->runs > 0 && step->last.steps == now.steps && !(step->last.time_s < now.time_s);
}

surfsim_status ssio_passes_run_due(ssio_passes *passes, size_t owner, ssio_moment now,
                                   double goal_s)
{
    for (size_t i = 0; i < passes->count; i++) {
        ssio_pass_step *step = &passes->steps[i];
        if (step->asked->owner == owner && !isinf(step->due) &&
            reached(step, now, goal_s) >= step->due)
            SS_TRY(run_step(passes, step, now, goal_s));
    }
    return SURFSIM_OK;
}

surfsim_status ssio_passes_run_last(ssio_passes *passes, size_t owner, ssio_moment now)
{
    SS_TRY(ssio_passes_run_due(passes, owner, now, now.time_s));
    for (size_t i = 0; i < passes->count; i++) {
        ssio_pass_step *step = &passes->steps[i];
        const ssio_recipe_pass *asked = step->asked;
        if (asked->owner != owner)
            continue;
        if (asked->when && !asked->repeats) {
            if (step->runs == 0 && passes->leaves_results)
                ssio_warn(passes->job->ctx, "the pass %s has not run, since the end came before %s",
                          asked->name, asked->when->text);
            continue;
        }
        if (!has_just_run(step, now))
            SS_TRY(run_step(passes, step, now, now.time_s));
        if (asked->repeats)
            SS_TRY(ssio_pass_write_arrays(passes, step, 0));
    }
    return SURFSIM_OK;
}

bool ssio_passes_write_field(const ssio_passes *passes)
{
    for (size_t i = 0; i < passes->count; i++) {
        const ssio_open_pass *open = &passes->steps[i].open;
        for (size_t p = 0; p < open->parameter_count; p++)
            if (open->parameters[p].field && open->parameters[p].info.is_output)
                return true;
    }
    return false;
}
