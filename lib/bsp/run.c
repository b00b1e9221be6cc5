/* Follows a pass's plan. The host waits only for a size, a branch, or an interrupt. */
#include "bsp/runtime.h"
#include "core/params.h"

enum {
    TRIPS_PER_HOST_LOOP = 100,
    MOST_EVENTS = 1 << 24
};

void surfsim_pass_run_params_init(surfsim_pass_run_params *params, size_t size)
{
    const surfsim_pass_run_params defaults = {.first_thread = -1,
                                              .last_thread = INT64_MAX,
                                              .last_index = INT64_MAX,
                                              .max_events = 1 << 16,
                                              .max_trips = 1 << 24};
    ss_struct_write(params, size, &defaults, sizeof defaults);
}

surfsim_status ss_bsp_reserve(const bsp_run *run, ss_buffer *buffer, const bsp_variable *variable,
                              uint32_t count)
{
    /* A reduction's column also holds what its tiles come to. */
    return ss_buffer_reserve(run->ctx, buffer,
                             (size_t)SS_MAX(count, BSP_TILE_WIDTH) * variable->storage->bytes);
}

surfsim_status ss_bsp_wait(bsp_run *run)
{
    SS_TRY(ss_buffer_read(run->ctx, &run->pass->uniforms, 0, sizeof run->status, &run->status));
    run->queued_s = 0;
    return run->status.failure == BSP_NONE ? SURFSIM_OK : ss_bsp_report_failure(run);
}

static surfsim_status read_count(bsp_run *run, const bsp_operation *operation, uint32_t *count)
{
    SS_TRY(ss_bsp_wait(run));
    const int64_t answer = run->status.answer;
    *count = (uint32_t)answer;
    if (answer >= 0 && answer <= BSP_MAX_COUNT)
        return SURFSIM_OK;
    surfsim_pass_event event = ss_bsp_event(run, SURFSIM_PASS_BAD_COUNT, operation->token);
    event.index = answer;
    return ss_bsp_report(
        run, &event,
        ss_bsp_fail(run->pass->module, operation->token,
                    "%lld %s are asked for; the count must be from 0 to %d", (long long)answer,
                    operation->kind == BSP_DO_SPAWN ? "threads" : "elements", BSP_MAX_COUNT));
}

static surfsim_status count_trip(bsp_run *run, const bsp_operation *operation)
{
    run->trips += TRIPS_PER_HOST_LOOP;
    if (!run->pass->module->checked || run->trips <= run->params.max_trips)
        return SURFSIM_OK;
    surfsim_pass_event event = ss_bsp_event(run, SURFSIM_PASS_ENDLESS_LOOP, operation->token);
    return ss_bsp_report(run, &event,
                         ss_bsp_fail(run->pass->module, operation->token,
                                     "this loop has not ended after %llu trips",
                                     (unsigned long long)(run->trips / TRIPS_PER_HOST_LOOP)));
}

static surfsim_status synchronise(bsp_run *run, const bsp_operation *operation)
{
    switch (operation->sync->kind) {
    case BSP_REDUCE:
        return ss_bsp_reduce(run, operation);
    case BSP_SCAN:
        return ss_bsp_scan(run, operation);
    case BSP_HOST:
        return ss_bsp_call_host(run, operation);
    default:
        return ss_bsp_renumber(run, operation);
    }
}

static surfsim_status carry_out(bsp_run *run, const bsp_operation *operation, size_t *next)
{
    uint32_t length;
    switch (operation->kind) {
    case BSP_DO_STEP:
        return ss_bsp_launch(run, operation->step, &run->pass->thread_s[*next - 1]);
    case BSP_DO_SPAWN:
        if (!operation->variable)
            return read_count(run, operation, &run->size);
        run->size = run->pass->arrays[operation->variable->number].length;
        return SURFSIM_OK;
    case BSP_DO_ALLOCATE:
        SS_TRY(read_count(run, operation, &length));
        return ss_bsp_allocate(run->pass, operation, length);
    case BSP_DO_BRANCH:
        SS_TRY(ss_bsp_wait(run));
        *next = run->status.answer ? *next : operation->target;
        return SURFSIM_OK;
    case BSP_DO_JUMP:
        if (operation->target < *next)
            SS_TRY(count_trip(run, operation));
        *next = operation->target;
        return SURFSIM_OK;
    case BSP_DO_DELIVER:
        return ss_bsp_deliver(run, operation->step);
    default:
        return synchronise(run, operation);
    }
}

static surfsim_status require_inputs(const surfsim_pass *pass)
{
    BSP_EACH (const bsp_variable, parameter, pass->plan->parameters) {
        const bool is_given = parameter->role == BSP_ARRAY
                                  ? pass->arrays[parameter->number].is_bound
                                  : pass->is_given[parameter_at];
        if (parameter->is_input && !is_given)
            return ss_bsp_fail(pass->module, parameter->token,
                               "nothing is given for the input '%s'", parameter->token->text);
    }
    BSP_EACH (const bsp_token, function, pass->plan->functions)
        if (!pass->functions[function_at].function)
            return ss_bsp_fail(pass->module, function, "no host function '%s' is registered",
                               function->text);
    return SURFSIM_OK;
}

static surfsim_status choose_record(bsp_run *run)
{
    const surfsim_pass_run_params *params = &run->params;
    if (params->max_events > MOST_EVENTS)
        return ss_fail(run->ctx, SURFSIM_ERR_ARGUMENT, "max_events is %llu; the most is %d",
                       (unsigned long long)params->max_events, MOST_EVENTS);
    run->status = (bsp_status){.failure = BSP_NONE,
                               .first_race = BSP_NONE,
                               .max_records = params->event ? (unsigned)params->max_events : 0,
                               .first_thread = params->first_thread,
                               .last_thread = params->last_thread,
                               .first_index = params->first_index,
                               .last_index = params->last_index,
                               .max_trips = (int64_t)SS_MIN(params->max_trips, INT64_MAX)};
    if (!params->record)
        return SURFSIM_OK;
    if (!run->pass->module->checked)
        return ss_fail(run->ctx, SURFSIM_ERR_ARGUMENT, "the dataflow record needs checked mode");
    run->status.recorded = BSP_NONE;
    BSP_EACH (const bsp_variable, array, run->pass->plan->arrays)
        if (params->array && strcmp(array->token->text, params->array) == 0) {
            run->status.recorded = (unsigned)array->number + 1;
            return SURFSIM_OK;
        }
    size_t index;
    return params->array ? ss_bsp_find(run->pass, params->array, SURFSIM_PASS_ARRAY, &index)
                         : SURFSIM_OK;
}

static surfsim_status finish(bsp_run *run)
{
    surfsim_pass *pass = run->pass;
    SS_TRY(ss_buffer_read(run->ctx, &pass->uniforms, 0, pass->parameter_bytes, pass->left));
    memcpy(&run->status, pass->left, sizeof run->status);
    if (run->status.failure != BSP_NONE)
        return ss_bsp_report_failure(run);
    BSP_EACH (const bsp_variable, parameter, pass->plan->parameters)
        if (parameter->role == BSP_UNIFORM && parameter->is_input && parameter->is_output)
            memcpy(pass->given + parameter->offset, pass->left + parameter->offset,
                   parameter->type->bytes);
    return SURFSIM_OK;
}

static surfsim_status follow_plan(bsp_run *run)
{
    surfsim_pass *pass = run->pass;
    const bsp_list *operations = &pass->plan->operations;
    memcpy(pass->given, &run->status, sizeof run->status);
    SS_TRY(ss_buffer_write(run->ctx, &pass->uniforms, 0, pass->parameter_bytes, pass->given));
    SS_TRY(ss_bsp_start_outputs(pass));
    for (size_t next = 0; next < operations->count;) {
        const double fraction = (double)next / (double)operations->count;
        run->fraction = SS_MAX(run->fraction, fraction);
        SS_TRY(ss_bsp_keep_pace(run));
        SS_TRY(ss_progress(run->ctx, run->fraction));
        const bsp_operation *operation = operations->items[next++];
        const surfsim_status status = carry_out(run, operation, &next);
        if (status == SURFSIM_ERR_TOO_LARGE)
            (void)ss_bsp_fail(pass->module, operation->token, "%.*s",
                              (int)strcspn(surfsim_context_message(run->ctx), ";"),
                              surfsim_context_message(run->ctx));
        SS_TRY(status);
    }
    return finish(run);
}

surfsim_status surfsim_pass_run(surfsim_pass *pass, const surfsim_pass_run_params *params)
{
    if (!pass)
        return SURFSIM_ERR_ARGUMENT;
    bsp_run run = {pass, .ctx = pass->ctx};
    surfsim_pass_run_params_init(&run.params, sizeof run.params);
    SS_TRY(ss_params_read(pass->ctx, &run.params, sizeof run.params, params));
    SS_TRY(ss_bsp_require_idle(pass));
    SS_TRY(require_inputs(pass));
    SS_TRY(choose_record(&run));
    pass->is_running = true;
    const surfsim_status status = follow_plan(&run);
    pass->is_running = false;
    if (run.lost_events > 0 && run.params.event)
        ss_warn(pass->ctx,
                "%s: %llu printed or recorded events were lost, since a superstep keeps %llu",
                pass->module->file, (unsigned long long)run.lost_events,
                (unsigned long long)run.params.max_events);
    return status;
}
