/* Moving threads' values: sort, kill and fork, and the delivery of puts. */
#include "bsp/runtime.h"
#include "parallel/parallel.h"
#include "parallel/sort.h"

surfsim_status ss_bsp_gather(bsp_run *run, const bsp_variable *variable, const ss_buffer *order,
                             uint32_t count, const ss_buffer *to)
{
    ss_buffer *column = ss_bsp_column(run, variable);
    /* Without optimisation a variable is moved even before it has a value. */
    SS_TRY(ss_bsp_reserve(run, column, variable, run->size));
    return BSP_MOVE(run, "gather", count, SS_BUFFER(*column), SS_BUFFER(*order),
                    SS_UINT(variable->storage->bytes), SS_BUFFER(*to));
}

static surfsim_status order_by_keys(bsp_run *run, const bsp_list *keys, ss_buffer *order)
{
    SS_TRY(ss_sort_order_reporting(run->ctx, ss_bsp_column(run, keys->items[0]), run->size,
                                   run->fraction, order));
    if (keys->count == 1)
        return SURFSIM_OK;
    ss_buffer *high = &run->pass->spare;
    SS_TRY(ss_bsp_reserve(run, high, keys->items[1], run->size));
    SS_TRY(ss_bsp_gather(run, keys->items[1], order, run->size, high));
    return ss_sort_reporting(run->ctx, high, order, run->size, run->fraction);
}

static surfsim_status order_copies(bsp_run *run, const bsp_operation *operation, ss_buffer *order,
                                   uint32_t *count)
{
    const bsp_variable *result = operation->sync->result;
    const ss_buffer *starts = ss_bsp_column(run, operation->sync->operands.items[0]);
    const surfsim_status status = ss_scan(run->ctx, starts, run->size, count);
    if (status == SURFSIM_ERR_TOO_LARGE || *count > BSP_MAX_COUNT)
        return ss_fail(run->ctx, SURFSIM_ERR_TOO_LARGE, "thread.fork would make over %d threads",
                       BSP_MAX_COUNT);
    SS_TRY(status);
    SS_TRY(ss_buffer_create(run->ctx, *count * sizeof(uint32_t), order));
    ss_buffer none = {0}, *copies = result ? ss_bsp_column(run, result) : &none;
    if (result)
        SS_TRY(ss_bsp_reserve(run, copies, result, *count));
    return BSP_MOVE(run, "find_parents", *count, SS_BUFFER(*starts), SS_UINT(run->size),
                    SS_BUFFER(*order), SS_BUFFER(*copies));
}

/* `order` gets the old rank of each new thread. */
static surfsim_status renumber(bsp_run *run, const bsp_operation *operation, ss_buffer *order)
{
    const bsp_sync *sync = operation->sync;
    uint32_t count = run->size;
    if (sync->kind == BSP_SORT)
        SS_TRY(order_by_keys(run, &sync->operands, order));
    else if (sync->kind == BSP_KILL)
        SS_TRY(ss_compact(run->ctx, ss_bsp_column(run, sync->operands.items[0]), run->size, 1,
                          order, &count));
    else
        SS_TRY(order_copies(run, operation, order, &count));
    run->queued_s += BSP_MOVE_S * count; /* for the last kernel that makes the order */
    BSP_EACH (const bsp_variable, variable, run->pass->plan->privates) {
        if (variable == sync->result || !ss_bsp_has(&operation->live_out, variable))
            continue;
        SS_TRY(ss_bsp_reserve(run, &run->pass->spare, variable, count));
        SS_TRY(ss_bsp_gather(run, variable, order, count, &run->pass->spare));
        ss_buffer_swap(ss_bsp_column(run, variable), &run->pass->spare);
    }
    run->size = count;
    return ss_bsp_report_order(run, operation->token, order);
}

/* The variable whose values are the keys themselves, if there is one. */
static const bsp_variable *source_of_keys(const bsp_variable *key)
{
    const bsp_expression *value = key->initial->a;
    const bool is_same = value->kind == BSP_VARIABLE && value->variable->role == BSP_PRIVATE &&
                         value->variable->writes == 0 && value->type == key->type;
    return is_same ? value->variable : NULL;
}

/* A sort carries one word with each key. If that is all that must move, it needs no order and no
 * gather, and this gives the variable. */
static const bsp_variable *only_passenger(const bsp_run *run, const bsp_operation *operation)
{
    const surfsim_module *module = run->pass->module;
    const bsp_sync *sync = operation->sync;
    if (sync->kind != BSP_SORT || sync->operands.count > 1 || !module->optimised || module->checked)
        return NULL;
    const bsp_variable *source = source_of_keys(sync->operands.items[0]), *passenger = NULL;
    BSP_EACH (const bsp_variable, variable, run->pass->plan->privates) {
        if (variable == source || !ss_bsp_has(&operation->live_out, variable))
            continue;
        if (passenger || variable->storage->bytes != sizeof(uint32_t))
            return NULL;
        passenger = variable;
    }
    return passenger;
}

static surfsim_status sort_in_place(const bsp_run *run, const bsp_operation *operation,
                                    const bsp_variable *passenger)
{
    const bsp_variable *key = operation->sync->operands.items[0], *source = source_of_keys(key);
    SS_TRY(ss_sort_reporting(run->ctx, ss_bsp_column(run, key), ss_bsp_column(run, passenger),
                             run->size, run->fraction));
    if (source && ss_bsp_has(&operation->live_out, source))
        ss_buffer_swap(ss_bsp_column(run, key), ss_bsp_column(run, source));
    return SURFSIM_OK;
}

surfsim_status ss_bsp_renumber(bsp_run *run, const bsp_operation *operation)
{
    if (run->size == 0)
        return SURFSIM_OK;
    const bsp_variable *passenger = only_passenger(run, operation);
    if (passenger)
        return sort_in_place(run, operation, passenger);
    ss_buffer order = {0};
    const surfsim_status status = renumber(run, operation, &order);
    ss_buffer_release(run->ctx, &order);
    return status;
}

/* The highest sender wins, and of its own puts the last in the text. */
static surfsim_status deliver_to(bsp_run *run, const bsp_step *step, const bsp_variable *variable)
{
    surfsim_context *ctx = run->ctx;
    ss_buffer *winners = &run->pass->order;
    SS_TRY(ss_buffer_reserve(ctx, winners, run->size * sizeof(uint32_t)));
    SS_TRY(ss_buffer_fill(ctx, winners, 0, run->size * sizeof(uint32_t), 0));
    BSP_EACH (const bsp_expression, put, step->puts)
        if (put->variable == variable)
            SS_TRY(BSP_MOVE(run, "claim", run->size, SS_UINT(run->size),
                            SS_BUFFER(*ss_bsp_column(run, put->a->a->variable)),
                            SS_BUFFER(*winners)));
    BSP_EACH (const bsp_expression, put, step->puts)
        if (put->variable == variable)
            SS_TRY(BSP_MOVE(
                run, "deliver", run->size, SS_UINT(run->size),
                SS_BUFFER(*ss_bsp_column(run, put->a->a->variable)), SS_BUFFER(*winners),
                SS_BUFFER(*ss_bsp_column(run, put->b->a->variable)),
                SS_UINT(variable->storage->bytes), SS_BUFFER(*ss_bsp_column(run, variable))));
    return SURFSIM_OK;
}

surfsim_status ss_bsp_deliver(bsp_run *run, const bsp_step *step)
{
    bsp_set done = {0};
    BSP_EACH (const bsp_expression, put, step->puts) {
        if (run->size > 0 && !ss_bsp_has(&done, put->variable))
            SS_TRY(deliver_to(run, step, put->variable));
        ss_bsp_include(&done, put->variable);
    }
    return SURFSIM_OK;
}
