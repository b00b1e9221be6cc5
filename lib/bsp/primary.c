/* What a name means in an expression: a variable, an element, or a call. */
#include "bsp/parser.h"

static bsp_expression *read_element(bsp_parser *parser, bool is_atomic)
{
    const bsp_token *name = parser->at;
    bsp_variable *array = ss_bsp_named(parser, BSP_ARRAY, "an array of the pass");
    if (!ss_bsp_accept(parser, "["))
        BSP_REFUSE(parser, name,
                   "the array '%s' can only be indexed, as in %s[i], or given to a collective",
                   name->text, name->text);
    bsp_expression *node = ss_bsp_node(parser, BSP_ELEMENT, name, ss_bsp_integer(parser), NULL);
    ss_bsp_expect(parser, "]");
    node->variable = array;
    node->type = array->type;
    node->is_atomic = is_atomic;
    return ss_bsp_site(parser, node);
}

static bsp_expression *read_atomic(bsp_parser *parser)
{
    const bsp_token *name = ss_bsp_take(parser);
    ss_bsp_take(parser);
    if (!ss_bsp_accept(parser, "&"))
        ss_bsp_expected(parser, "the address of an array's element, as in &counts[i]");
    bsp_expression *element = read_element(parser, true);
    const surfsim_type scalar = element->type->scalar;
    const bool exchanges = strstr(name->text, "_xchg") && scalar == SURFSIM_FLOAT32;
    if (element->type->components > 1 ||
        (scalar != SURFSIM_INT32 && scalar != SURFSIM_UINT32 && !exchanges))
        BSP_REFUSE(parser, element->token, "%s needs an array of int or uint, but '%s' holds %s",
                   name->text, element->token->text, element->type->name);
    ss_bsp_mark_written(parser, element, name);
    bsp_expression *call = ss_bsp_node(parser, BSP_CALL, name, element, NULL);
    ss_bsp_arguments(parser, call);
    call->type = element->type;
    call->is_atomic = true;
    return call;
}

static bsp_expression *read_call(bsp_parser *parser, bsp_variable *function)
{
    const bsp_token *name = ss_bsp_take(parser);
    ss_bsp_expect(parser, "(");
    bsp_expression *call = ss_bsp_node(parser, BSP_CALL, name, NULL, NULL);
    const int count = ss_bsp_arguments(parser, call);
    if (!function)
        return call;
    if (count != function->number)
        BSP_REFUSE(parser, name, "'%s' takes %d argument(s), but is given %d", name->text,
                   function->number, count);
    call->variable = function;
    call->type = function->stars ? NULL : function->type;
    return call;
}

static bsp_expression *read_unknown_name(bsp_parser *parser)
{
    const bsp_token *name = parser->at;
    if (parser->scope.routine && ss_bsp_is(name, parser->scope.routine->text))
        BSP_REFUSE(parser, name, "'%s' cannot call itself", name->text);
    if (ss_bsp_is_one_of(name, " barrier get_global_id get_local_id get_group_id get_global_size "
                               "get_local_size get_num_groups mem_fence "))
        BSP_REFUSE(parser, name,
                   "'%s' cannot stand here; a pass has thread.rank, thread.size and 'barrier;'",
                   name->text);
    if (ss_bsp_starts_type(parser, name) ||
        ss_bsp_is_one_of(name, " if else for while do switch case return spawn require pass "))
        ss_bsp_expected(parser, "a value");
    if (ss_bsp_is(name + 1, "("))
        return strncmp(name->text, "atomic_", 7) == 0 ? read_atomic(parser)
                                                      : read_call(parser, NULL);
    /* OpenCL's own constants, such as M_PI_F, start with a capital. */
    if (!ss_bsp_is_one_of(name, " true false ") && (*name->text < 'A' || *name->text > 'Z'))
        BSP_REFUSE(parser, name, "'%s' is not declared", name->text);
    return ss_bsp_node(parser, BSP_WORD, ss_bsp_take(parser), NULL, NULL);
}

bsp_expression *ss_bsp_name_in_expression(bsp_parser *parser)
{
    const bsp_token *name = parser->at;
    if (ss_bsp_starts_sync(parser, name))
        BSP_REFUSE(parser, name,
                   "'%s' ends a superstep, so it stands alone: as a statement, or as all that is "
                   "assigned to a variable",
                   ss_bsp_is(name, "thread") ? name[2].text : name->text);
    bsp_variable *variable = ss_bsp_look_up(parser, name);
    /* A variable called len or origin does not hide the function. */
    if (!variable || (variable->role != BSP_FUNCTION && ss_bsp_is(name + 1, "("))) {
        bsp_expression *builtin = ss_bsp_builtin(parser);
        return builtin ? builtin : read_unknown_name(parser);
    }
    switch (variable->role) {
    case BSP_ARRAY:
        return read_element(parser, false);
    case BSP_FUNCTION:
        return read_call(parser, variable);
    case BSP_TREE:
        BSP_REFUSE(parser, name, "the tree '%s' can only be searched, as in nearest(%s, p)",
                   name->text, name->text);
    case BSP_TYPE:
    case BSP_COLLECTIVE:
        ss_bsp_expected(parser, "a value");
    default:
        break;
    }
    bsp_expression *node = ss_bsp_mention(parser, variable, ss_bsp_take(parser));
    /* A small array that is handed on may be written through the pointer. */
    node->writes =
        variable->lengths.count > 0 && variable->role == BSP_PRIVATE && !ss_bsp_is(parser->at, "[");
    variable->writes += node->writes;
    return node;
}
