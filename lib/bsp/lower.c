/* Cuts a pass into kernels, joined by the operations that the host carries out. */
#include "bsp/compiler.h"

typedef struct jumps {
    bsp_list breaks, continues; /* of bsp_operation */
} jumps;

/* Two kernels are gathered at once. What runs once goes first, which is how `require` comes to run
 * before the superstep that holds it. */
typedef struct lowering {
    surfsim_module *module;
    bsp_plan *plan;
    bsp_step *once, *threads;
    bool on_threads;
    jumps *loop;
    int step_count;
} lowering;

static bsp_operation *add_operation(lowering *state, int kind, const bsp_token *at)
{
    if (state->plan->operations.count == BSP_MAX_OPERATIONS)
        ss_bsp_refuse(state->module, at, "a pass has at most %d kernels, branches and syncs",
                      BSP_MAX_OPERATIONS);
    bsp_operation *operation = BSP_NEW(state->module, bsp_operation);
    operation->kind = kind;
    operation->token = at;
    ss_bsp_add(state->module, &state->plan->operations, operation);
    return operation;
}

static void add_statement(lowering *state, bool on_threads, bsp_statement *statement)
{
    if (statement->kind == BSP_EXPRESSION && !statement->value)
        return;
    bsp_step **step = on_threads ? &state->threads : &state->once;
    if (!*step) {
        *step = BSP_NEW(state->module, bsp_step);
        (*step)->on_threads = on_threads;
    }
    ss_bsp_step_add(state->module, state->plan, *step, statement);
}

static void finish(lowering *state, bsp_step **open)
{
    bsp_step *step = *open;
    if (!step)
        return;
    *open = NULL;
    step->name =
        ss_bsp_format(state->module, "bsp_%s__%d", state->plan->token->text, ++state->step_count);
    const bsp_statement *first = step->statements.items[0];
    add_operation(state, BSP_DO_STEP, first->token)->step = step;
    if (step->puts.count > 0)
        add_operation(state, BSP_DO_DELIVER, first->token)->step = step;
}

/* Gives the number of the next operation. */
static size_t cut(lowering *state)
{
    finish(state, &state->once);
    if (state->on_threads)
        finish(state, &state->threads);
    return state->plan->operations.count;
}

static void end_superstep(lowering *state)
{
    if (state->on_threads && state->threads)
        cut(state);
}

static bsp_statement *statement_of(const lowering *state, int kind, const bsp_token *at,
                                   bsp_expression *value)
{
    bsp_statement *statement = BSP_NEW(state->module, bsp_statement);
    *statement = (bsp_statement){kind, at, .value = value};
    return statement;
}

/* An operation that reads the statement's value from the device. */
static bsp_operation *ask(lowering *state, int kind, const bsp_statement *statement)
{
    end_superstep(state);
    add_statement(state, false,
                  statement_of(state, BSP_ANSWER, statement->token, statement->value));
    cut(state);
    return add_operation(state, kind, statement->token);
}

static bsp_operation *jump(lowering *state, const bsp_token *at)
{
    cut(state);
    return add_operation(state, BSP_DO_JUMP, at);
}

static void lower_list(lowering *state, bsp_statement *list);

static void lower_plain(lowering *state, bsp_statement *statement)
{
    bool on_threads = state->on_threads;
    if (statement->kind == BSP_DECLARATION)
        on_threads = statement->variable->role == BSP_PRIVATE;
    if (on_threads && statement->is_control && ss_bsp_runs_once(state->module, statement->value)) {
        end_superstep(state);
        on_threads = false;
    }
    add_statement(state, on_threads, statement);
}

static void lower_if(lowering *state, bsp_statement *statement)
{
    bsp_operation *skip = ask(state, BSP_DO_BRANCH, statement);
    lower_list(state, statement->body);
    if (statement->otherwise) {
        bsp_operation *over = jump(state, statement->token);
        skip->target = cut(state);
        skip = over;
        lower_list(state, statement->otherwise);
    }
    skip->target = cut(state);
}

static void land(const bsp_list *list, size_t target)
{
    BSP_EACH (bsp_operation, operation, *list)
        operation->target = target;
}

static void lower_loop(lowering *state, bsp_statement *statement)
{
    jumps own = {0}, *outer = state->loop;
    state->loop = &own;
    const size_t start = cut(state);
    if (statement->kind == BSP_LOOP)
        ss_bsp_add(state->module, &own.breaks, ask(state, BSP_DO_BRANCH, statement));
    lower_list(state, statement->body);
    end_superstep(state);
    if (own.continues.count > 0)
        land(&own.continues, cut(state));
    if (statement->step) {
        bsp_statement *step =
            statement_of(state, BSP_EXPRESSION, statement->step->token, statement->step);
        step->is_control = true;
        lower_plain(state, step);
    }
    if (statement->kind == BSP_DO)
        ss_bsp_add(state->module, &own.breaks, ask(state, BSP_DO_BRANCH, statement));
    jump(state, statement->token)->target = start;
    land(&own.breaks, cut(state));
    state->loop = outer;
}

static void lower_spawn(lowering *state, bsp_statement *statement)
{
    const bsp_expression *size = statement->value->a;
    ss_bsp_find_uniforms(state->module, statement);
    if (size->kind == BSP_LENGTH && state->module->optimised) {
        cut(state);
        add_operation(state, BSP_DO_SPAWN, statement->token)->variable = size->variable;
    } else {
        ask(state, BSP_DO_SPAWN, statement);
    }
    state->on_threads = true;
    lower_list(state, statement->body);
    end_superstep(state);
    state->on_threads = false;
}

static void lower_allocation(lowering *state, bsp_statement *statement)
{
    ask(state, BSP_DO_ALLOCATE, statement)->variable = statement->variable;
}

typedef struct independence {
    const bsp_statement *first, *candidate;
    bool holds;
} independence;

static void test_independence(void *user, bsp_expression *node)
{
    independence *test = user;
    if (node->kind == BSP_ELEMENT || node->kind == BSP_GET || node->kind == BSP_PUT || node->writes)
        test->holds = false;
    for (const bsp_statement *earlier = test->first; earlier != test->candidate;
         earlier = earlier->next)
        test->holds &= node->variable != earlier->variable;
}

/* Reductions in a row share a kernel, unless one needs what the cut before it would give. */
static bool joins_reductions(const lowering *state, const bsp_statement *first, bsp_statement *next)
{
    if (!next || next->kind != BSP_SYNC || next->sync->kind != BSP_REDUCE ||
        state->threads->puts.count > 0 || state->threads->reductions.count == BSP_RESULTS)
        return false;
    independence test = {first, next, true};
    ss_bsp_visit_statement(next->body, test_independence, &test);
    return test.holds;
}

/* Gives the last statement that it took. */
static bsp_statement *lower_reductions(lowering *state, bsp_statement *first)
{
    const bool fuses = state->module->optimised && !state->module->checked;
    bsp_statement *last = first;
    for (;; last = last->next) {
        lower_list(state, last->body);
        if (!fuses || !state->threads)
            break;
        last->sync->total->slot = (uint32_t)state->threads->reductions.count;
        ss_bsp_add(state->module, &state->threads->reductions, last->sync);
        if (!joins_reductions(state, first, last->next))
            break;
    }
    bsp_step *step = fuses ? state->threads : NULL;
    cut(state);
    for (bsp_statement *each = first; each != last->next; each = each->next) {
        bsp_operation *operation = add_operation(state, BSP_DO_SYNC, each->token);
        operation->sync = each->sync;
        operation->step = step;
        add_statement(state, each->variable->role == BSP_PRIVATE, each->otherwise);
    }
    return last;
}

static void lower_sync(lowering *state, bsp_statement *statement)
{
    lower_list(state, statement->body);
    end_superstep(state);
    const bsp_sync *sync = statement->sync;
    if (sync->kind == BSP_BARRIER)
        return;
    add_operation(state, BSP_DO_SYNC, statement->token)->sync = sync;
    if (sync->result) {
        sync->result->is_flat = true;
        sync->result->number = (int)state->plan->privates.count;
        ss_bsp_add(state->module, &state->plan->privates, sync->result);
    }
    lower_list(state, statement->otherwise);
}

static void lower_cutting(lowering *state, bsp_statement *statement)
{
    switch (statement->kind) {
    case BSP_BLOCK:
        lower_list(state, statement->body);
        break;
    case BSP_IF:
        lower_if(state, statement);
        break;
    case BSP_LOOP:
    case BSP_DO:
        lower_loop(state, statement);
        break;
    case BSP_BREAK:
    case BSP_CONTINUE:
        ss_bsp_add(state->module,
                   statement->kind == BSP_BREAK ? &state->loop->breaks : &state->loop->continues,
                   jump(state, statement->token));
        break;
    case BSP_SPAWN:
        lower_spawn(state, statement);
        break;
    case BSP_REQUIRE:
        state->on_threads = false;
        lower_list(state, statement->body->body);
        state->on_threads = true;
        break;
    case BSP_ALLOCATE:
        lower_allocation(state, statement);
        break;
    case BSP_SYNC:
        lower_sync(state, statement);
        break;
    default:
        ss_bsp_refuse(
            state->module, statement->token,
            "a switch cannot hold a barrier, a sync, a spawn or a jump past one; use 'if'");
    }
}

static void lower_list(lowering *state, bsp_statement *list)
{
    for (bsp_statement *statement = list; statement; statement = statement->next) {
        if (!statement->cuts)
            lower_plain(state, statement);
        else if (statement->kind == BSP_SYNC && statement->sync->kind == BSP_REDUCE)
            statement = lower_reductions(state, statement);
        else
            lower_cutting(state, statement);
    }
}

void ss_bsp_lower(surfsim_module *module, bsp_plan *plan)
{
    BSP_EACH (bsp_variable, parameter, plan->parameters) {
        parameter->is_flat = parameter->role == BSP_UNIFORM;
        if (parameter->is_flat)
            ss_bsp_add(module, &plan->uniforms, parameter);
    }
    lowering state = {module, .plan = plan};
    lower_list(&state, plan->body);
    cut(&state);
}
