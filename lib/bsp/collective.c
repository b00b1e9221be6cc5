/* Collectives: functions that may hold barriers. Each call reads the definition's tokens anew. */
#include "bsp/parser.h"

/* The variable comes first, so that the scope's pointer to it leads here. */
typedef struct collective {
    bsp_variable variable;
    const bsp_token *parameters;
    const bsp_name *names; /* those before it, so it cannot call itself */
} collective;

typedef struct parameter {
    bsp_role role;
    const bsp_token *name;
    bsp_type *type;
    bool is_const;
} parameter;

static parameter read_parameter(bsp_parser *parser)
{
    parameter read = {.role = BSP_TREE};
    if (ss_bsp_accept(parser, "tree")) {
        read.name = ss_bsp_new_name(parser);
        return read;
    }
    const bsp_token *direction =
        ss_bsp_is_one_of(parser->at, " in out inout ") ? ss_bsp_take(parser) : NULL;
    read.type = ss_bsp_value_type(parser, &read.is_const);
    read.name = ss_bsp_new_name(parser);
    read.role = ss_bsp_accept(parser, "[") ? BSP_ARRAY : BSP_PRIVATE;
    if (read.role == BSP_ARRAY)
        ss_bsp_expect(parser, "]");
    else if (direction && !ss_bsp_is(direction, "in"))
        BSP_REFUSE(parser, direction, "a collective takes values by copy; return its result");
    return read;
}

/* Past the comma or the closing parenthesis, whichever follows `count` parameters. */
static bool has_parameter(bsp_parser *parser, int count)
{
    if (count == 0 && ss_bsp_is(parser->at, "void") && ss_bsp_is(parser->at + 1, ")"))
        ss_bsp_take(parser);
    if (ss_bsp_accept(parser, ")"))
        return false;
    if (count > 0 && !ss_bsp_accept(parser, ","))
        ss_bsp_expected(parser, "',' or ')'");
    return true;
}

void ss_bsp_define_collective(bsp_parser *parser)
{
    bool is_const;
    bsp_type *type = ss_bsp_type(parser, &is_const);
    const bsp_token *name = ss_bsp_new_name(parser);
    ss_bsp_expect(parser, "(");
    collective *defined = BSP_NEW(parser->module, collective);
    *defined = (collective){
        {BSP_COLLECTIVE, name, name->text, .type = type}, parser->at, parser->scope.names};
    for (; has_parameter(parser, defined->variable.number); defined->variable.number++)
        read_parameter(parser);
    ss_bsp_skip_braces(parser);
    ss_bsp_name(parser, name, &defined->variable);
}

/* The parser takes turns between a call and the definition, each with its own scope. */
typedef struct position {
    const bsp_token *at;
    bsp_scope scope;
} position;

static void change_to(bsp_parser *parser, position *other)
{
    const position own = {parser->at, parser->scope};
    parser->at = other->at;
    parser->scope = other->scope;
    *other = own;
}

/* Starts and ends in the call. */
static bsp_statement *read_argument(bsp_parser *parser, position *definition, int number)
{
    change_to(parser, definition);
    has_parameter(parser, number);
    const parameter wanted = read_parameter(parser);
    change_to(parser, definition);

    const bsp_token *start = parser->at;
    bsp_statement *declaration = NULL;
    bsp_variable *variable;
    if (wanted.role == BSP_PRIVATE) {
        variable = ss_bsp_variable(parser, BSP_PRIVATE, wanted.name, wanted.type);
        variable->is_const = wanted.is_const;
        declaration = ss_bsp_declare(parser, variable, ss_bsp_operand(parser));
        declaration->token = start;
    } else {
        variable = ss_bsp_named(parser, wanted.role,
                                wanted.role == BSP_TREE ? "a tree" : "an array of the pass");
        if (wanted.type && variable->type != wanted.type)
            BSP_REFUSE(parser, start, "'%s' holds %s, but the parameter '%s' takes %s", start->text,
                       variable->type->name, wanted.name->text, wanted.type->name);
    }
    change_to(parser, definition);
    ss_bsp_name(parser, wanted.name, variable);
    change_to(parser, definition);
    return declaration;
}

/* Gives the variable that holds the result, if there is one. */
static bsp_variable *read_body(bsp_parser *parser, const bsp_variable *called, bsp_statement **end)
{
    ss_bsp_expect(parser, "{");
    while (!ss_bsp_is_one_of(parser->at, " } return "))
        end = ss_bsp_append(end, ss_bsp_statement(parser));
    const bsp_token *last = parser->at;
    const bool returns = ss_bsp_accept(parser, "return");
    if (called->type && (!returns || ss_bsp_is(parser->at, ";")))
        BSP_REFUSE(parser, last, "'%s' must end by returning a value", called->name);
    bsp_variable *result =
        called->type ? ss_bsp_hidden(parser, last, "result", called->type) : NULL;
    if (result && ss_bsp_starts_sync(parser, parser->at))
        *end = ss_bsp_sync(parser, (bsp_target){result, last, true});
    else if (result)
        *end = ss_bsp_declare(parser, result, ss_bsp_operand(parser));
    if (returns)
        ss_bsp_expect(parser, ";");
    if (!ss_bsp_accept(parser, "}"))
        BSP_REFUSE(parser, last, "a collective can return only in its last statement");
    return result;
}

bsp_statement *ss_bsp_inline_collective(bsp_parser *parser, bsp_target target)
{
    const bsp_token *name = ss_bsp_take(parser);
    const collective *called = (const collective *)ss_bsp_look_up(parser, name);
    const int count = called->variable.number;
    if (target.variable && !called->variable.type)
        BSP_REFUSE(parser, name, "'%s' has no result", name->text);
    ss_bsp_descend(parser);
    position other = {called->parameters,
                      {called->names, called->names, BSP_IN_SPAWN, .routine = name}};
    bsp_statement *list = NULL, **end = &list;
    ss_bsp_expect(parser, "(");
    int given = 0;
    for (; given < count && !ss_bsp_is(parser->at, ")"); given++) {
        if (given > 0)
            ss_bsp_expect(parser, ",");
        end = ss_bsp_append(end, read_argument(parser, &other, given));
    }
    if (given < count || !ss_bsp_accept(parser, ")"))
        BSP_REFUSE(parser, name, "'%s' takes %d argument(s)", name->text, count);

    change_to(parser, &other);
    has_parameter(parser, count);
    bsp_variable *result = read_body(parser, &called->variable, end);
    change_to(parser, &other);
    if (target.variable)
        *ss_bsp_append(end, *end) =
            ss_bsp_give(parser, target, ss_bsp_mention(parser, result, name));
    parser->nesting--;
    bsp_statement *block = ss_bsp_group(parser, name, list);
    block->cuts = true;
    return block;
}
