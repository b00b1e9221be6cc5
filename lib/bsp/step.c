/* What a kernel's statements do with the variables and arrays that outlive it. */
#include "bsp/compiler.h"

typedef struct survey {
    surfsim_module *module;
    bsp_plan *plan;
    bsp_step *step;
} survey;

static bsp_use *use_in(const bsp_step *step, const bsp_variable *variable)
{
    BSP_EACH (bsp_use, use, step->uses)
        if (use->variable == variable)
            return use;
    return NULL;
}

static bsp_use *use_of(const survey *state, bsp_variable *variable)
{
    bsp_use *use = use_in(state->step, variable);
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

/* An index as `ranks` times the rank, plus `rest`. */
typedef struct linear {
    int ranks;
    const char *rest; /* OpenCL C of type long; NULL if the index has no such form */
} linear;

static linear linear_form(const survey *state, const bsp_expression *node, int *nodes_left);

static linear linear_sum(const survey *state, const bsp_expression *node, int *nodes_left)
{
    const linear a = linear_form(state, node->a, nodes_left),
                 b = linear_form(state, node->b, nodes_left);
    const char sign = *node->text;
    if (!a.rest || !b.rest || !strchr("+-*", sign) || (sign != '+' && b.ranks) ||
        (sign == '*' && a.ranks))
        return (linear){0};
    return (linear){a.ranks + b.ranks,
                    ss_bsp_format(state->module, "(%s %c %s)", a.rest, sign, b.rest)};
}

static linear linear_form(const survey *state, const bsp_expression *node, int *nodes_left)
{
    surfsim_module *module = state->module;
    const bsp_variable *variable = node->variable;
    if (--*nodes_left < 0 || !node->type || strcmp(node->type->name, "int") != 0)
        return (linear){0};
    switch (node->kind) {
    case BSP_RANK:
        return (linear){1, "0L"};
    case BSP_WORD:
        return (linear){0, ss_bsp_format(module, "%sL", node->text)};
    case BSP_LENGTH:
        return (linear){0, ss_bsp_format(module, "(long)%s_length", variable->name)};
    case BSP_MEMBER:
        if (node->a->kind != BSP_LAYOUT || ss_bsp_is(node->token + 1, "w"))
            return (linear){0};
        return (linear){0, ss_bsp_format(module, "(long)%s_layout.shape[%d]",
                                         node->a->variable->name, *node->token[1].text - 'x')};
    case BSP_PARENTHESES:
        return linear_form(state, node->a, nodes_left);
    case BSP_BINARY:
        return linear_sum(state, node, nodes_left);
    case BSP_VARIABLE:
        if (variable->role != BSP_PRIVATE)
            return (linear){0, ss_bsp_format(module, "(long)%s", variable->name)};
        /* A value from an earlier superstep may be of another rank, or of uniforms since changed.
         */
        if (variable->writes == 0 && variable->initial &&
            (!variable->is_flat || use_of(state, node->variable)->declared))
            return linear_form(state, variable->initial, nodes_left);
        return (linear){0};
    default:
        return (linear){0};
    }
}

static void note_element(const survey *state, bsp_expression *node)
{
    bsp_use *use = use_of(state, node->variable);
    node->slot = (uint32_t)use->accesses.count;
    ss_bsp_add(state->module, &use->accesses, node);
    use->written |= node->writes;
    if (!state->module->optimised || state->module->checked || !state->step->on_threads)
        return;
    const linear index = linear_form(state, node->a->a, &(int){32});
    if (!index.rest || index.ranks != 1)
        return;
    node->by_rank = strcmp(index.rest, "0L") == 0;
    node->offset = node->by_rank ? NULL : index.rest;
    use->by_rank |= node->by_rank;
    state->step->has_offsets |= !node->by_rank;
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
