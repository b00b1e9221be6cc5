/* Which values are the same in all threads. A variable declared in spawn is promoted to a uniform
 * where that is needed and changes nothing: it starts from a uniform value, and only `reduce` or
 * the head of a loop that the host runs changes it. */
#include "bsp/compiler.h"

typedef struct search {
    surfsim_module *module;
    /* Above 0 within a variable's first value, which is worked out before its superstep. It sums
     * the heights of the values being searched, and so bounds the stack. */
    int depth;
    const bsp_expression *varying;
} search;

static void find_varying(void *user, bsp_expression *node);

static bool promote(surfsim_module *module, bsp_variable *variable, int depth)
{
    if (variable->role != BSP_PRIVATE)
        return true;
    if (variable->cannot_be_promoted || variable->writes != variable->uniform_writes ||
        variable->stars || variable->type->holds_pointer || depth > 2 * BSP_MAX_HEIGHT)
        return false;
    search within = {module, depth + 1 + (variable->initial ? variable->initial->height : 0), NULL};
    ss_bsp_visit(variable->initial, find_varying, &within);
    variable->cannot_be_promoted = within.varying;
    if (within.varying)
        return false;
    variable->role = BSP_UNIFORM;
    variable->set_flag = NULL;
    return true;
}

static void find_varying(void *user, bsp_expression *node)
{
    search *state = user;
    if (state->varying)
        return;
    const bool is_early = state->depth > 0;
    bool varies = node->kind == BSP_RANK || node->kind == BSP_GET || node->kind == BSP_PUT;
    if (node->kind == BSP_ELEMENT)
        varies = is_early || node->writes;
    else if (node->kind == BSP_VARIABLE)
        varies = node->variable->is_hidden && !node->variable->initial
                     ? true
                     : (is_early && node->writes) ||
                           !promote(state->module, node->variable, state->depth);
    if (varies)
        state->varying = node;
}

static const bsp_expression *varying_part(surfsim_module *module, bsp_expression *expression)
{
    search state = {module, 0, NULL};
    ss_bsp_visit(expression, find_varying, &state);
    return state.varying;
}

static const char *describe_varying(surfsim_module *module, const bsp_expression *node)
{
    if (node->kind == BSP_RANK)
        return "thread.rank";
    return ss_bsp_format(module, node->kind >= BSP_GET ? "thread.%s" : "'%s'", node->token->text);
}

/* The first thing within that cuts; of a jump and anything else, the latter. */
static const bsp_statement *first_cut(const bsp_statement *list)
{
    for (const bsp_statement *statement = list; statement; statement = statement->next) {
        if (!statement->cuts)
            continue;
        if (statement->kind > BSP_SWITCH)
            return statement;
        const bsp_statement *within = first_cut(statement->body);
        within = within ? within : first_cut(statement->otherwise);
        return within ? within : statement;
    }
    return NULL;
}

static void require_uniform_condition(surfsim_module *module, const bsp_statement *statement)
{
    const bsp_expression *varying = varying_part(module, statement->value);
    if (!varying)
        return;
    const bsp_statement *cut = first_cut(statement);
    const bool is_jump = cut->kind == BSP_BREAK || cut->kind == BSP_CONTINUE;
    const bsp_token *word = ss_bsp_is(cut->token, "thread") ? cut->token + 2 : cut->token;
    ss_bsp_refuse(module, cut->token,
                  "%s this '%s'%s, but the '%s' on line %d depends on %s, which differs between "
                  "threads",
                  is_jump ? "all threads or none must take" : "every thread must reach", word->text,
                  is_jump ? ", since it skips a barrier" : "", statement->token->text,
                  statement->token->line, describe_varying(module, varying));
}

static void require_uniform_mention(void *user, bsp_expression *node)
{
    if (node->kind == BSP_VARIABLE && !promote(user, node->variable, 0))
        ss_bsp_refuse(user, node->token,
                      "require runs once, but each thread has its own '%s'; declare it outside "
                      "spawn, or reduce it",
                      node->token->text);
}

static void find_in(surfsim_module *module, bsp_statement *list)
{
    for (bsp_statement *statement = list; statement; statement = statement->next) {
        if (statement->is_control)
            varying_part(module, statement->value);
        if (!statement->cuts)
            continue;
        if (statement->kind == BSP_REQUIRE) {
            ss_bsp_visit_statement(statement, require_uniform_mention, module);
        } else if (statement->kind == BSP_SYNC) {
            if (statement->variable)
                promote(module, statement->variable, 0);
        } else {
            if (statement->value)
                require_uniform_condition(module, statement);
            varying_part(module, statement->step);
            find_in(module, statement->body);
            find_in(module, statement->otherwise);
        }
    }
}

void ss_bsp_find_uniforms(surfsim_module *module, bsp_statement *spawn)
{
    find_in(module, spawn->body);
}

static void find_uniform_write(void *user, bsp_expression *node)
{
    if (node->kind == BSP_VARIABLE && node->writes && node->variable->role == BSP_UNIFORM)
        *(bool *)user = true;
}

bool ss_bsp_runs_once(surfsim_module *module, bsp_expression *control)
{
    bool writes_uniform = false;
    ss_bsp_visit(control, find_uniform_write, &writes_uniform);
    const bsp_expression *varying = writes_uniform ? varying_part(module, control) : NULL;
    if (varying)
        ss_bsp_refuse(module, varying->token,
                      "this loop holds a barrier, so all threads must count alike, but %s differs "
                      "between threads",
                      describe_varying(module, varying));
    return writes_uniform;
}
