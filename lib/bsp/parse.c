/* The top level of a module: types, constants, functions and passes. */
#include "bsp/parser.h"

static void name_type(bsp_parser *parser, const bsp_token *name, bsp_type *type)
{
    ss_bsp_name(parser, name, ss_bsp_variable(parser, BSP_TYPE, name, type));
}

/* Between the braces of a type, which go to the driver as they are. */
static void survey_members(bsp_parser *parser, const bsp_token *open, bsp_type *type)
{
    for (const bsp_token *token = open + 1; token < parser->at; token++) {
        if (token->kind == BSP_STRING || ss_bsp_is_one_of(token, " # global local "))
            BSP_REFUSE(parser, token, "'%.48s' cannot stand in a type", token->text);
        const bsp_variable *known = ss_bsp_look_up(parser, token);
        if (type->scalar && token->kind == BSP_NAME && ss_bsp_is_one_of(token - 1, " { , "))
            ss_bsp_name(parser, token, ss_bsp_variable(parser, BSP_CONSTANT, token, type));
        else if (!type->scalar)
            type->holds_pointer |=
                (ss_bsp_is(token, "*") && ss_bsp_starts_type(parser, token - 1)) ||
                (known && known->role == BSP_TYPE && known->type->holds_pointer);
    }
}

static bool starts_members(const bsp_token *token)
{
    return ss_bsp_is_one_of(token, " struct union enum ") &&
           (ss_bsp_is(token + 1, "{") || ss_bsp_is(token + 2, "{"));
}

static bsp_type *read_members(bsp_parser *parser)
{
    surfsim_module *module = parser->module;
    const bsp_token *keyword = ss_bsp_take(parser);
    const bsp_token *tag = ss_bsp_is(parser->at, "{") ? NULL : ss_bsp_new_name(parser);
    const bsp_token *open = parser->at;
    ss_bsp_skip_braces(parser);
    bsp_type *type = ss_bsp_number_type(module, "int");
    if (!ss_bsp_is(keyword, "enum")) {
        const char *name = tag ? ss_bsp_format(module, "%s %s", keyword->text, tag->text) : "";
        type = ss_bsp_new_type(module, name, keyword);
        type->stored = ss_bsp_format(module, "bsp_type%zu", module->types.count);
    }
    survey_members(parser, open, type);
    return type;
}

static void read_type_definition(bsp_parser *parser)
{
    bsp_statement *item = ss_bsp_new_statement(parser, BSP_VERBATIM, parser->at, NULL);
    const bool is_typedef = ss_bsp_accept(parser, "typedef");
    bool is_const;
    bsp_type *type =
        starts_members(parser->at) ? read_members(parser) : ss_bsp_value_type(parser, &is_const);
    if (is_typedef) {
        const bsp_token *name = ss_bsp_new_name(parser);
        if (!*type->name)
            type->name = name->text;
        name_type(parser, name, type);
    }
    item->end = ss_bsp_expect(parser, ";") + 1;
    ss_bsp_add(parser->module, &parser->module->items, item);
}

static bsp_statement *read_function_parameter(bsp_parser *parser)
{
    bool is_const;
    bsp_type *type = ss_bsp_value_type(parser, &is_const);
    const int stars = ss_bsp_stars(parser);
    const bsp_token *name = ss_bsp_new_name(parser);
    bsp_variable *variable = ss_bsp_variable(parser, BSP_PRIVATE, name, type);
    ss_bsp_lengths(parser, variable);
    if (variable->lengths.count > 1)
        BSP_REFUSE(parser, name, "a function takes arrays of one dimension");
    variable->stars = stars + (int)variable->lengths.count;
    variable->lengths.count = 0;
    variable->is_const = is_const && variable->stars == 0;
    ss_bsp_name(parser, name, variable);
    return ss_bsp_declare(parser, variable, NULL);
}

static void read_function(bsp_parser *parser, bsp_variable *function)
{
    bsp_statement *item = ss_bsp_new_statement(parser, BSP_DEFINITION, function->token, NULL);
    const bsp_scope outer = ss_bsp_open_scope(parser);
    parser->scope.place = BSP_IN_FUNCTION;
    parser->scope.routine = function->token;
    if (ss_bsp_is(parser->at, "void") && ss_bsp_is(parser->at + 1, ")"))
        ss_bsp_take(parser);
    for (bsp_statement **end = &item->otherwise; !ss_bsp_accept(parser, ")"); function->number++) {
        if (function->number > 0 && !ss_bsp_accept(parser, ","))
            ss_bsp_expected(parser, "',' or ')'");
        end = ss_bsp_append(end, read_function_parameter(parser));
    }
    if (ss_bsp_is(parser->at, ";"))
        BSP_REFUSE(parser, function->token, "give '%s' its body here, before it is used",
                   function->name);
    item->body = ss_bsp_block(parser);
    item->variable = function;
    parser->scope = outer;
    ss_bsp_name(parser, function->token, function);
    ss_bsp_add(parser->module, &parser->module->items, item);
}

static void read_function_or_constants(bsp_parser *parser)
{
    const bsp_token *start = parser->at;
    if (!ss_bsp_starts_type(parser, start) && !ss_bsp_is(start, "inline"))
        ss_bsp_expected(parser, "a pass, a collective, a function, a constant or a type");
    bool is_const;
    bsp_type *type = ss_bsp_type(parser, &is_const);
    const int stars = ss_bsp_stars(parser);
    const bsp_token *name = ss_bsp_new_name(parser);
    if (ss_bsp_accept(parser, "(")) {
        bsp_variable *function = ss_bsp_variable(parser, BSP_FUNCTION, name, type);
        function->stars = stars;
        read_function(parser, function);
        return;
    }
    parser->at = start;
    for (bsp_statement *item = ss_bsp_declaration(parser); item; item = item->next)
        ss_bsp_add(parser->module, &parser->module->items, item);
    ss_bsp_expect(parser, ";");
}

/* Gives the statement that sets its length, if it declares one. */
static bsp_statement *read_array_parameter(bsp_parser *parser, bsp_variable *array,
                                           const bsp_token *direction)
{
    if (!direction)
        BSP_REFUSE(parser, array->token, "say whether the array '%s' is in, out or inout",
                   array->token->text);
    ss_bsp_add_array(parser, array);
    if (ss_bsp_accept(parser, "]"))
        return NULL;
    if (array->is_input)
        BSP_REFUSE(parser, parser->at, "an input has the length of what is bound to it; write %s[]",
                   array->token->text);
    array->initial = ss_bsp_integer(parser);
    ss_bsp_expect(parser, "]");
    return ss_bsp_allocation(parser, array, array->token, array->initial);
}

static bsp_statement *read_pass_parameter(bsp_parser *parser)
{
    const bsp_token *direction =
        ss_bsp_is_one_of(parser->at, " in out inout ") ? ss_bsp_take(parser) : NULL;
    const bsp_token *start = parser->at;
    bool is_const = false;
    bsp_type *type = ss_bsp_accept(parser, "tree") ? NULL : ss_bsp_value_type(parser, &is_const);
    if (type && !type->scalar)
        BSP_REFUSE(parser, start, "a parameter holds numbers or vectors, not %s", type->name);
    if (ss_bsp_is(parser->at, "*"))
        BSP_REFUSE(parser, parser->at,
                   "a pass takes no pointer; write an array, as in 'in float a[]'");
    const bsp_token *name = ss_bsp_new_name(parser);
    bsp_variable *variable = ss_bsp_variable(parser, type ? BSP_UNIFORM : BSP_TREE, name, type);
    variable->is_parameter = true;
    variable->is_input = !direction || !ss_bsp_is(direction, "out");
    variable->is_output = direction && !ss_bsp_is(direction, "in");
    bsp_statement *allocation = NULL;
    if (!type && variable->is_output)
        BSP_REFUSE(parser, start, "a tree is an input");
    if (!type) {
        variable->number = (int)parser->plan->trees.count;
        ss_bsp_add(parser->module, &parser->plan->trees, variable);
    } else if (ss_bsp_accept(parser, "[")) {
        allocation = read_array_parameter(parser, variable, direction);
    } else {
        variable->is_const = is_const;
    }
    ss_bsp_name(parser, name, variable);
    ss_bsp_add(parser->module, &parser->plan->parameters, variable);
    return allocation;
}

static void read_pass(bsp_parser *parser)
{
    bsp_plan *plan = parser->plan = BSP_NEW(parser->module, bsp_plan);
    plan->token = ss_bsp_new_name(parser);
    BSP_EACH (const bsp_plan, other, parser->module->passes)
        if (ss_bsp_is(other->token, plan->token->text))
            BSP_REFUSE(parser, plan->token, "there is a pass '%s' already, on line %d",
                       plan->token->text, other->token->line);
    const bsp_scope outer = ss_bsp_open_scope(parser);
    parser->scope.place = BSP_IN_PASS;
    ss_bsp_expect(parser, "(");
    bsp_statement **end = &plan->body;
    while (!ss_bsp_accept(parser, ")")) {
        if (plan->parameters.count > 0 && !ss_bsp_accept(parser, ","))
            ss_bsp_expected(parser, "',' or ')'");
        end = ss_bsp_append(end, read_pass_parameter(parser));
    }
    *end = ss_bsp_block(parser)->body;
    parser->scope = outer;
    ss_bsp_add(parser->module, &parser->module->passes, plan);
}

void ss_bsp_parse(surfsim_module *module)
{
    static const bsp_token hit = {BSP_NAME, "tree_hit", 1, 1};
    bsp_parser parser = {module, .at = module->tokens};
    name_type(&parser, &hit, ss_bsp_new_type(module, hit.text, &hit));
    parser.scope.enclosing = parser.scope.names;
    while (parser.at->kind != BSP_END) {
        parser.variables = 0;
        if (ss_bsp_accept(&parser, "pass"))
            read_pass(&parser);
        else if (ss_bsp_accept(&parser, "collective"))
            ss_bsp_define_collective(&parser);
        else if (ss_bsp_is(parser.at, "typedef") || starts_members(parser.at))
            read_type_definition(&parser);
        else if (!ss_bsp_accept(&parser, ";"))
            read_function_or_constants(&parser);
    }
    if (module->passes.count == 0)
        ss_bsp_refuse(module, parser.at, "there is no pass; write 'pass name(parameters) { ... }'");
}
