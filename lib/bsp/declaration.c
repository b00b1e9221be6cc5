/* Types and declarations. */
#include "bsp/parser.h"

static const char qualifiers[] = " const volatile private __private restrict ";
static const char refused[] = " local global kernel half static extern typedef ";

bool ss_bsp_starts_type(const bsp_parser *parser, const bsp_token *token)
{
    if (token->kind != BSP_NAME)
        return false;
    const bsp_variable *known = ss_bsp_look_up(parser, token);
    if (known)
        return known->role == BSP_TYPE;
    return ss_bsp_number_type(parser->module, token->text) || ss_bsp_is_one_of(token, qualifiers) ||
           ss_bsp_is_one_of(token, refused) ||
           ss_bsp_is_one_of(token, " void signed unsigned struct union enum constant __constant ");
}

static void read_qualifiers(bsp_parser *parser, bool *is_const)
{
    const bool in_module = parser->scope.place == BSP_IN_MODULE;
    while (ss_bsp_is_one_of(parser->at, qualifiers) ||
           (in_module && ss_bsp_is_one_of(parser->at, " constant __constant static inline ")))
        *is_const |= ss_bsp_is(ss_bsp_take(parser), "const");
    const bsp_token *word = parser->at;
    if (ss_bsp_is_one_of(word, " constant __constant typedef "))
        BSP_REFUSE(parser, word, "'%s' belongs outside passes and functions", word->text);
    if (ss_bsp_is_one_of(word, " local global "))
        BSP_REFUSE(parser, word,
                   "'%s' is not supported; threads share data through the pass's arrays, "
                   "thread.get and thread.put",
                   word->text);
    if (ss_bsp_is_one_of(word, refused))
        BSP_REFUSE(parser, word, "'%s' is not supported", word->text);
}

static bsp_type *read_integer_type(bsp_parser *parser)
{
    const bool is_unsigned = ss_bsp_accept(parser, "unsigned");
    ss_bsp_accept(parser, "signed");
    const char *name = "int";
    if (ss_bsp_is_one_of(parser->at, " char short long "))
        name = ss_bsp_take(parser)->text;
    ss_bsp_accept(parser, "int");
    return ss_bsp_number_type(parser->module,
                              is_unsigned ? ss_bsp_format(parser->module, "u%s", name) : name);
}

static bsp_type *read_tagged_type(bsp_parser *parser)
{
    const bsp_token *keyword = ss_bsp_take(parser);
    if (ss_bsp_is(parser->at, "{") || ss_bsp_is(parser->at + 1, "{"))
        BSP_REFUSE(parser, keyword, "define types outside passes and functions");
    const bsp_token *tag = ss_bsp_new_name(parser);
    if (ss_bsp_is(keyword, "enum"))
        return ss_bsp_number_type(parser->module, "int");
    const char *name = ss_bsp_format(parser->module, "%s %s", keyword->text, tag->text);
    BSP_EACH (bsp_type, type, parser->module->types)
        if (strcmp(type->name, name) == 0)
            return type;
    BSP_REFUSE(parser, tag, "'%s' is not defined", name);
}

bsp_type *ss_bsp_type(bsp_parser *parser, bool *is_const)
{
    *is_const = false;
    read_qualifiers(parser, is_const);
    bsp_type *type = NULL;
    if (ss_bsp_is_one_of(parser->at, " signed unsigned short long "))
        type = read_integer_type(parser);
    else if (ss_bsp_is_one_of(parser->at, " struct union enum "))
        type = read_tagged_type(parser);
    else if ((type = ss_bsp_number_type(parser->module, parser->at->text)))
        ss_bsp_take(parser);
    else if (!ss_bsp_accept(parser, "void"))
        type = ss_bsp_named(parser, BSP_TYPE, "a type")->type;
    read_qualifiers(parser, is_const);
    return type;
}

bsp_type *ss_bsp_value_type(bsp_parser *parser, bool *is_const)
{
    const bsp_token *start = parser->at;
    bsp_type *type = ss_bsp_type(parser, is_const);
    if (!type)
        BSP_REFUSE(parser, start, "only a function's result can be void");
    return type;
}

int ss_bsp_stars(bsp_parser *parser)
{
    int stars = 0;
    for (bool is_const = false; ss_bsp_accept(parser, "*"); read_qualifiers(parser, &is_const))
        if (++stars > 4)
            BSP_REFUSE(parser, parser->at - 1, "a pointer has at most 4 stars");
    return stars;
}

/* An empty pair of brackets gives NULL. */
void ss_bsp_lengths(bsp_parser *parser, bsp_variable *variable)
{
    while (ss_bsp_accept(parser, "[")) {
        const bool is_open = variable->lengths.count == 0 && ss_bsp_is(parser->at, "]");
        ss_bsp_add(parser->module, &variable->lengths, is_open ? NULL : ss_bsp_operand(parser));
        ss_bsp_expect(parser, "]");
    }
}

bsp_statement *ss_bsp_declare(bsp_parser *parser, bsp_variable *variable, bsp_expression *value)
{
    bsp_statement *statement =
        ss_bsp_new_statement(parser, BSP_DECLARATION, variable->token, value);
    statement->variable = variable;
    variable->initial = value;
    return statement;
}

void ss_bsp_add_array(bsp_parser *parser, bsp_variable *array)
{
    if (strcmp(array->type->name, "bool") == 0 || array->type->holds_pointer || array->stars)
        BSP_REFUSE(parser, array->token, "an array cannot hold %s",
                   array->type->scalar && !array->stars ? "bool; use uchar" : "pointers");
    array->role = BSP_ARRAY;
    array->lengths = (bsp_list){0};
    array->number = (int)parser->plan->arrays.count;
    array->type->in_array = array->type->in_buffer = true;
    ss_bsp_add(parser->module, &parser->plan->arrays, array);
}

bsp_statement *ss_bsp_allocation(bsp_parser *parser, bsp_variable *array, const bsp_token *at,
                                 bsp_expression *length)
{
    bsp_statement *statement = ss_bsp_new_statement(parser, BSP_ALLOCATE, at, length);
    statement->variable = array;
    statement->cuts = true;
    return statement;
}

static bool gives_zeros(const bsp_token *token)
{
    return ss_bsp_is(token, "=") && ss_bsp_is(token + 1, "{") && ss_bsp_is(token + 2, "0") &&
           ss_bsp_is(token + 3, "}");
}

static bsp_statement *declare_temporary(bsp_parser *parser, bsp_variable *array)
{
    bsp_expression *length = array->lengths.items[0];
    if (array->lengths.count > 1 || !length)
        BSP_REFUSE(parser, array->token, "an array outside spawn has one length, as in %s[n]",
                   array->token->text);
    array->starts_set = gives_zeros(parser->at);
    parser->at += array->starts_set ? 4 : 0;
    ss_bsp_add_array(parser, array);
    ss_bsp_name(parser, array->token, array);
    return ss_bsp_allocation(parser, array, array->token,
                             ss_bsp_node(parser, BSP_INTEGER, length->token, length, NULL));
}

static void refuse_varying(void *user, bsp_expression *node)
{
    const bool is_fixed = !node->variable || node->variable->role == BSP_CONSTANT;
    if (!is_fixed || node->kind == BSP_RANK || node->kind == BSP_SIZE)
        BSP_REFUSE((bsp_parser *)user, node->token,
                   "this length must be a number, a #define or a constant; an array of any length "
                   "is declared outside spawn or in require, with no values");
}

static void settle_lengths(bsp_parser *parser, bsp_variable *variable, const bsp_expression *value)
{
    BSP_EACH (bsp_expression, length, variable->lengths)
        ss_bsp_visit(length, refuse_varying, parser);
    if (variable->lengths.count == 0 || variable->lengths.items[0])
        return;
    if (!value || value->kind != BSP_BRACES)
        BSP_REFUSE(parser, variable->token, "'%s' needs a length", variable->token->text);
    int count = 0;
    for (const bsp_expression *item = value->a; item; item = item->next)
        count++;
    variable->lengths.items[0] =
        ss_bsp_literal(parser, variable->token, ss_bsp_format(parser->module, "%d", count));
}

static bsp_statement *read_declarator(bsp_parser *parser, bsp_type *type, bool is_const)
{
    const bsp_place place = parser->scope.place;
    const bool is_outer = place == BSP_IN_PASS || place == BSP_IN_REQUIRE;
    const bsp_role role = place == BSP_IN_MODULE ? BSP_CONSTANT
                          : is_outer             ? BSP_UNIFORM
                                                 : BSP_PRIVATE;
    const int stars = ss_bsp_stars(parser);
    const bsp_token *name = ss_bsp_new_name(parser);
    bsp_variable *variable = ss_bsp_variable(parser, role, name, type);
    variable->stars = stars;
    variable->is_const = role == BSP_CONSTANT || (is_const && stars == 0);
    ss_bsp_lengths(parser, variable);
    if (is_outer && variable->lengths.count > 0 &&
        (!ss_bsp_is(parser->at, "=") || (variable->lengths.count == 1 && gives_zeros(parser->at))))
        return declare_temporary(parser, variable);

    bsp_statement *statement;
    const bool has_value = ss_bsp_accept(parser, "=");
    const bool is_plain = stars == 0 && variable->lengths.count == 0;
    if (has_value && is_plain && ss_bsp_starts_sync(parser, parser->at)) {
        statement = ss_bsp_sync(parser, (bsp_target){variable, name, true});
    } else {
        statement = ss_bsp_declare(parser, variable, has_value ? ss_bsp_initialiser(parser) : NULL);
        settle_lengths(parser, variable, statement->value);
    }
    if (!has_value && variable->is_const)
        BSP_REFUSE(parser, name, "the constant '%s' needs a value", name->text);
    if (!has_value && is_plain && parser->module->checked) {
        variable->set_flag =
            ss_bsp_hidden(parser, name, "is_set", ss_bsp_number_type(parser->module, "uchar"));
        variable->set_flag->role = role;
    }
    ss_bsp_name(parser, name, variable);
    return statement;
}

bsp_statement *ss_bsp_declaration(bsp_parser *parser)
{
    bool is_const;
    bsp_type *type = ss_bsp_value_type(parser, &is_const);
    bsp_statement *list = NULL, **end = &list;
    do
        end = ss_bsp_append(end, read_declarator(parser, type, is_const));
    while (ss_bsp_accept(parser, ","));
    return list;
}
