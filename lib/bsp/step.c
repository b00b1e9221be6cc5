/* What a kernel's statements do with the variables and arrays that outlive it. */
#include "bsp/compiler.h"

typedef struct survey {
    surfsim_module *module;
    bsp_plan *plan;
    bsp_step *step;
} survey;

bsp_use *ss_bsp_use_in(const bsp_step *step, const bsp_variable *variable)
{
    BSP_EACH (bsp_use, use, step->uses)
        if (use->variable == variable)
            return use;
    return NULL;
}

static bsp_use *use_of(const survey *state, bsp_variable *variable)
{
    bsp_use *use = ss_bsp_use_in(state->step, variable);
    if (!use) {
        use = BSP_NEW(state->module, bsp_use);
        use->variable = variable;
        ss_bsp_add(state->module, &state->step->uses, use);
    }
    return use;
}

static void flatten(const survey *state, bsp_variable *variable)
{
    bsp_list *list =
        variable->role == BSP_PRIVATE ? &state->plan->privates : &state->plan->uniforms;
    variable->is_flat = true;
    variable->number = (int)list->count;
    ss_bsp_add(state->module, list, variable);
    bsp_use *use = use_of(state, variable);
    use->declared = use->defined = use->written = true;
}

static void note_variable(const survey *state, bsp_variable *variable, bool writes)
{
    if (!variable || !variable->is_flat)
        return;
    bsp_use *use = use_of(state, variable);
    use->used |= !use->defined;
    use->written |= writes || (!state->step->on_threads && variable->lengths.count > 0);
    note_variable(state, variable->set_flag, writes);
}

static bool is_rank(const survey *state, const bsp_expression *index)
{
    if (index->kind != BSP_VARIABLE)
        return index->kind == BSP_RANK;
    const bsp_variable *variable = index->variable;
    return variable->writes == 0 && variable->initial && variable->initial->kind == BSP_RANK &&
           variable->type->bytes >= sizeof(int32_t) &&
           (!variable->is_flat || use_of(state, index->variable)->declared);
}

static void note_element(const survey *state, bsp_expression *node)
{
    bsp_use *use = use_of(state, node->variable);
    node->slot = (uint32_t)use->accesses.count;
    ss_bsp_add(state->module, &use->accesses, node);
    node->by_rank =
        state->module->optimised && !state->module->checked && is_rank(state, node->a->a);
    use->by_rank |= node->by_rank;
    use->written |= node->writes;
}

static void note_get(const survey *state, const bsp_expression *node)
{
    bsp_variable *variable = node->variable;
    if (!variable->is_flat || use_of(state, variable)->declared)
        ss_bsp_refuse(state->module, node->token,
                      "thread.get reads '%s' as it was at the last barrier, so put a barrier after "
                      "its declaration on line %d",
                      variable->token->text, variable->token->line);
    if (variable->role == BSP_UNIFORM)
        note_variable(state, variable, false);
    else
        use_of(state, variable)->fetched = true;
}

static void note_put(const survey *state, bsp_expression *node)
{
    if (!node->variable->is_flat)
        ss_bsp_refuse(state->module, node->token,
                      "thread.put sets '%s' at the next barrier, but its block ends before that",
                      node->variable->token->text);
    flatten(state, node->a->a->variable);
    flatten(state, node->b->a->variable);
    ss_bsp_add(state->module, &state->step->puts, node);
}

static void note(void *user, bsp_expression *node)
{
    const survey *state = user;
    switch (node->kind) {
    case BSP_VARIABLE:
        if (node->writes && node->variable->role == BSP_UNIFORM && state->step->on_threads)
            ss_bsp_refuse(state->module, node->token,
                          "all threads share '%s', so only require, reduce or code outside spawn "
                          "can change it",
                          node->token->text);
        note_variable(state, node->variable, node->writes);
        break;
    case BSP_ELEMENT:
        note_element(state, node);
        break;
    case BSP_LENGTH:
    case BSP_LAYOUT:
    case BSP_QUERY:
        use_of(state, node->variable)->needs_layout |= node->kind == BSP_LAYOUT;
        break;
    case BSP_GET:
        note_get(state, node);
        break;
    case BSP_PUT:
        note_put(state, node);
        break;
    default:
        break;
    }
}

static void refuse_put(void *user, bsp_expression *node)
{
    if (node->kind == BSP_PUT)
        ss_bsp_refuse(user, node->token,
                      "thread.put sends one value in a superstep, so it cannot stand in a loop "
                      "without a barrier");
}

static void refuse_puts_in_loops(surfsim_module *module, bsp_statement *statement)
{
    const bool runs_once = statement->kind == BSP_DO && strcmp(statement->value->text, "0") == 0 &&
                           statement->value->kind == BSP_WORD;
    if ((statement->kind == BSP_LOOP || statement->kind == BSP_DO) && !runs_once) {
        ss_bsp_visit_statement(statement, refuse_put, module);
        return;
    }
    for (bsp_statement *inner = statement->body; inner; inner = inner->next)
        refuse_puts_in_loops(module, inner);
    if (statement->otherwise)
        refuse_puts_in_loops(module, statement->otherwise);
}

static void note_declaration(survey *state, const bsp_statement *statement)
{
    bsp_variable *variable = statement->variable;
    ss_bsp_visit(statement->value, note, state);
    if (variable->role == BSP_UNIFORM && (variable->stars || variable->type->holds_pointer))
        ss_bsp_refuse(state->module, variable->token,
                      "'%s' holds a pointer, which cannot be shared between kernels",
                      variable->token->text);
    flatten(state, variable);
    if (variable->set_flag)
        flatten(state, variable->set_flag);
}

void ss_bsp_step_add(surfsim_module *module, bsp_plan *plan, bsp_step *step,
                     bsp_statement *statement)
{
    survey state = {module, plan, step};
    ss_bsp_add(module, &step->statements, statement);
    refuse_puts_in_loops(module, statement);
    bsp_expression *value = statement->value;
    if (statement->kind == BSP_DECLARATION) {
        note_declaration(&state, statement);
    } else if (statement->kind == BSP_EXPRESSION && value && value->kind == BSP_ASSIGN &&
               value->a->kind == BSP_VARIABLE && !value->a->reads) {
        ss_bsp_visit(value->b, note, &state);
        bsp_use *use = value->a->variable->is_flat ? use_of(&state, value->a->variable) : NULL;
        if (use)
            use->defined |= !use->used;
        note(&state, value->a);
    } else {
        ss_bsp_visit_statement(statement, note, &state);
    }
}
