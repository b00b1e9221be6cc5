/* Interrupts: the requests are packed, the host answers them all at once, and the answers go back.
 */
#include "bsp/runtime.h"
#include "parallel/parallel.h"

extern const ss_program ss_program_pass_columns;

typedef struct mapped {
    ss_buffer buffer;
    void *data;
} mapped;

typedef struct interrupt {
    uint32_t count;
    mapped threads, results, arguments[BSP_MAX_HOST_ARGUMENTS];
} interrupt;

static int32_t padded_components(const bsp_type *type)
{
    return type->components == 3 ? 4 : type->components;
}

static surfsim_status pack(bsp_run *run, const bsp_variable *variable, interrupt *state,
                           mapped *out)
{
    SS_TRY(ss_buffer_create(run->ctx, (size_t)state->count * variable->type->bytes, &out->buffer));
    SS_TRY(ss_bsp_gather(run, variable, &state->threads.buffer, state->count, &out->buffer));
    return ss_buffer_map(run->ctx, &out->buffer, SS_READ, &out->data);
}

static surfsim_status call(bsp_run *run, const bsp_operation *operation, interrupt *state)
{
    surfsim_context *ctx = run->ctx;
    const bsp_sync *sync = operation->sync;
    surfsim_view views[BSP_MAX_HOST_ARGUMENTS];
    const surfsim_view *arguments[BSP_MAX_HOST_ARGUMENTS];
    surfsim_pass_call request = {sizeof request, state->count,
                                 .argument_count = sync->operands.count - 1,
                                 .arguments = arguments};
    for (size_t a = 0; a < request.argument_count; a++) {
        const bsp_variable *variable = sync->operands.items[a + 1];
        SS_TRY(pack(run, variable, state, &state->arguments[a]));
        views[a] = (surfsim_view){sizeof views[a],
                                  state->arguments[a].data,
                                  {state->count, 1, 1},
                                  .type = (int32_t)variable->type->scalar,
                                  .components = padded_components(variable->type)};
        arguments[a] = &views[a];
    }
    SS_TRY(ss_buffer_map(ctx, &state->threads.buffer, SS_READ, &state->threads.data));
    request.threads = state->threads.data;
    if (sync->result) {
        const size_t bytes = (size_t)state->count * sync->result->type->bytes;
        SS_TRY(ss_buffer_create(ctx, bytes, &state->results.buffer));
        SS_TRY(ss_buffer_map(ctx, &state->results.buffer, SS_OVERWRITE, &state->results.data));
        request.results = memset(state->results.data, 0, bytes);
        request.result_type = (int32_t)sync->result->type->scalar;
        request.result_components = padded_components(sync->result->type);
    }
    const bsp_bound_function *host = &run->pass->functions[sync->function];
    if (host->function(host->user, &request))
        return SURFSIM_OK;
    const bsp_token *name = run->pass->plan->functions.items[sync->function];
    return ss_bsp_fail(run->pass->module, operation->token, "the host function '%s' failed",
                       name->text);
}

static void unmap(surfsim_context *ctx, mapped *array)
{
    ss_buffer_unmap(ctx, &array->buffer, array->data);
    array->data = NULL;
}

static void release(surfsim_context *ctx, mapped *array)
{
    unmap(ctx, array);
    ss_buffer_release(ctx, &array->buffer);
}

static surfsim_status serve(bsp_run *run, const bsp_operation *operation, interrupt *state)
{
    surfsim_context *ctx = run->ctx;
    const bsp_variable *result = operation->sync->result;
    /* The host is not shown what a failed superstep made. */
    SS_TRY(ss_bsp_wait(run));
    SS_TRY(ss_compact(ctx, ss_bsp_column(run, operation->sync->operands.items[0]), run->size, 1,
                      &state->threads.buffer, &state->count));
    if (state->count > 0)
        SS_TRY(call(run, operation, state));
    if (!result)
        return SURFSIM_OK;
    unmap(ctx, &state->threads);
    unmap(ctx, &state->results);
    ss_buffer *column = ss_bsp_column(run, result);
    const size_t bytes = ((size_t)run->size * result->type->bytes + 3) / 4 * 4;
    SS_TRY(ss_bsp_reserve(run, column, result, run->size + 3));
    SS_TRY(ss_buffer_fill(ctx, column, 0, bytes, 0));
    return SS_RUN(ctx, &ss_program_pass_columns, "scatter", state->count,
                  SS_BUFFER(state->results.buffer), SS_BUFFER(state->threads.buffer),
                  SS_UINT(result->type->bytes), SS_BUFFER(*column));
}

surfsim_status ss_bsp_call_host(bsp_run *run, const bsp_operation *operation)
{
    interrupt state = {0};
    const surfsim_status status = serve(run, operation, &state);
    release(run->ctx, &state.threads);
    release(run->ctx, &state.results);
    for (size_t a = 0; a < BSP_MAX_HOST_ARGUMENTS; a++)
        release(run->ctx, &state.arguments[a]);
    return status;
}
