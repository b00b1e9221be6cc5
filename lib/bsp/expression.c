/* Expressions, by C's precedence. */
#include "bsp/parser.h"

static void rise_above(bsp_parser *parser, bsp_expression *node, const bsp_expression *child)
{
    if (child)
        node->height = SS_MAX(node->height, child->height + 1);
    if (node->height > BSP_MAX_HEIGHT)
        BSP_REFUSE(parser, node->token, "an expression chains at most %d operations; split it",
                   BSP_MAX_HEIGHT);
}

bsp_expression *ss_bsp_node(bsp_parser *parser, int kind, const bsp_token *at, bsp_expression *a,
                            bsp_expression *b)
{
    bsp_expression *node = BSP_NEW(parser->module, bsp_expression);
    *node = (bsp_expression){kind, at, at->text, a, b, .reads = true};
    rise_above(parser, node, a);
    rise_above(parser, node, b);
    node->type = ss_bsp_infer(parser->module, node);
    return node;
}

bsp_expression *ss_bsp_site(bsp_parser *parser, bsp_expression *node)
{
    ss_bsp_add(parser->module, &parser->module->sites, node);
    node->site = (uint32_t)parser->module->sites.count;
    return node;
}

bsp_expression *ss_bsp_mention(bsp_parser *parser, bsp_variable *variable, const bsp_token *at)
{
    bsp_expression *node = ss_bsp_node(parser, BSP_VARIABLE, at, NULL, NULL);
    node->variable = variable;
    node->type = variable->stars || variable->lengths.count ? NULL : variable->type;
    return variable->set_flag ? ss_bsp_site(parser, node) : node;
}

bsp_expression *ss_bsp_literal(bsp_parser *parser, const bsp_token *at, const char *text)
{
    bsp_expression *node = ss_bsp_node(parser, BSP_WORD, at, NULL, NULL);
    node->text = text;
    node->type = NULL;
    return node;
}

bsp_expression *ss_bsp_wrap(bsp_parser *parser, const char *function, bsp_expression *value)
{
    bsp_expression *node = ss_bsp_node(parser, BSP_WRAP, value->token, value, NULL);
    node->text = function;
    return node;
}

static void check_writable(bsp_parser *parser, const bsp_expression *root, const bsp_token *by)
{
    const bsp_variable *variable = root->variable;
    const char *name = variable->token->text;
    if (root->kind == BSP_VARIABLE) {
        if (variable->is_const && !ss_bsp_is(by, "&"))
            BSP_REFUSE(parser, root->token, "'%s' is constant", name);
        return;
    }
    if (ss_bsp_is(by, "&"))
        BSP_REFUSE(parser, by,
                   "the address of an element of '%s' may only go to an atomic function", name);
    if (variable->is_parameter && !variable->is_output)
        BSP_REFUSE(parser, root->token, "'%s' is an input; declare it inout to write it", name);
    if (variable->type->components == 3 && (root->reads || root->in_part))
        BSP_REFUSE(parser, root->token, "an element of '%s' has three numbers: assign it whole",
                   name);
}

void ss_bsp_mark_written(bsp_parser *parser, bsp_expression *target, const bsp_token *by)
{
    const bool takes_address = ss_bsp_is(by, "&");
    bool in_part = takes_address;
    while (target->kind == BSP_PARENTHESES || target->kind == BSP_INDEX ||
           (target->kind == BSP_MEMBER && ss_bsp_is(target->token, "."))) {
        in_part |= target->kind != BSP_PARENTHESES;
        target = target->a;
    }
    if (target->kind >= BSP_RANK)
        BSP_REFUSE(parser, target->token, "this can be read but not changed");
    if (target->kind != BSP_VARIABLE && target->kind != BSP_ELEMENT)
        return;
    target->reads = !takes_address && !ss_bsp_is(by, "=");
    target->in_part = in_part;
    check_writable(parser, target, by);
    target->writes = !target->variable->is_const;
    target->variable->writes += target->writes;
}

bsp_expression *ss_bsp_assign(bsp_parser *parser, bsp_expression *target, bsp_expression *value)
{
    bsp_token *equals = BSP_NEW(parser->module, bsp_token);
    *equals = (bsp_token){BSP_SYMBOL, "=", target->token->line, target->token->column};
    ss_bsp_mark_written(parser, target, equals);
    return ss_bsp_node(parser, BSP_ASSIGN, equals, target, value);
}

int ss_bsp_arguments(bsp_parser *parser, bsp_expression *node)
{
    int count = 0;
    bsp_expression **end = node->a ? &node->a->next : &node->a;
    for (; !ss_bsp_accept(parser, ")"); count++, end = &(*end)->next) {
        if (node->a && !ss_bsp_accept(parser, ","))
            ss_bsp_expected(parser, "',' or ')'");
        *end = ss_bsp_operand(parser);
        rise_above(parser, node, *end);
    }
    return count;
}

bsp_expression *ss_bsp_initialiser(bsp_parser *parser)
{
    if (!ss_bsp_is(parser->at, "{"))
        return ss_bsp_operand(parser);
    ss_bsp_descend(parser);
    bsp_expression *braces = ss_bsp_node(parser, BSP_BRACES, ss_bsp_take(parser), NULL, NULL);
    for (bsp_expression **end = &braces->a; !ss_bsp_is(parser->at, "}"); end = &(*end)->next) {
        if (ss_bsp_accept(parser, ".")) {
            const bsp_token *member = ss_bsp_new_name(parser);
            ss_bsp_expect(parser, "=");
            *end = ss_bsp_node(parser, BSP_DESIGNATOR, member, ss_bsp_initialiser(parser), NULL);
        } else {
            *end = ss_bsp_initialiser(parser);
        }
        rise_above(parser, braces, *end);
        if (!ss_bsp_accept(parser, ","))
            break;
    }
    ss_bsp_expect(parser, "}");
    parser->nesting--;
    return braces;
}

static bsp_expression *read_index(bsp_parser *parser, bsp_expression *array)
{
    const bsp_token *open = ss_bsp_take(parser);
    const bsp_expression *root = array;
    while (root->kind == BSP_MEMBER || root->kind == BSP_PARENTHESES)
        root = root->a;
    if (root->kind == BSP_ELEMENT)
        BSP_REFUSE(parser, open, "copy the element of '%s' to a variable before indexing it",
                   root->variable->token->text);
    bsp_expression *node = ss_bsp_node(parser, BSP_INDEX, open, array, ss_bsp_integer(parser));
    ss_bsp_expect(parser, "]");
    bsp_variable *variable = array->variable;
    if (!variable || (array->kind != BSP_VARIABLE && array->kind != BSP_INDEX))
        return node;
    node->slot = array->kind == BSP_INDEX ? array->slot + 1 : 0;
    if (node->slot >= variable->lengths.count)
        return node;
    node->variable = variable;
    node->token = array->token;
    array->in_part = true;
    if (node->slot + 1 == variable->lengths.count && variable->stars == 0)
        node->type = variable->type;
    return ss_bsp_site(parser, node);
}

static bsp_expression *read_primary(bsp_parser *parser)
{
    const bsp_token *token = parser->at;
    if (token->kind == BSP_NAME)
        return ss_bsp_name_in_expression(parser);
    if (token->kind == BSP_NUMBER)
        return ss_bsp_node(parser, BSP_WORD, ss_bsp_take(parser), NULL, NULL);
    if (token->kind == BSP_STRING)
        BSP_REFUSE(parser, token, "only printf, assert and watch take a string");
    if (!ss_bsp_accept(parser, "("))
        ss_bsp_expected(parser, "a value");
    bsp_expression *inner = ss_bsp_expression(parser);
    ss_bsp_expect(parser, ")");
    return ss_bsp_node(parser, BSP_PARENTHESES, token, inner, NULL);
}

static bsp_expression *read_postfix(bsp_parser *parser, bsp_expression *node)
{
    for (;;) {
        const bsp_token *token = parser->at;
        if (ss_bsp_is(token, "[")) {
            node = read_index(parser, node);
        } else if (ss_bsp_accept(parser, ".") || ss_bsp_accept(parser, "->")) {
            if (parser->at->kind != BSP_NAME)
                ss_bsp_expected(parser, "the name of a member");
            ss_bsp_take(parser);
            node = ss_bsp_node(parser, BSP_MEMBER, token, node, NULL);
        } else if (ss_bsp_accept(parser, "++") || ss_bsp_accept(parser, "--")) {
            ss_bsp_mark_written(parser, node, token);
            node = ss_bsp_node(parser, BSP_POSTFIX, token, node, NULL);
        } else {
            return node;
        }
    }
}

static bsp_expression *read_unary(bsp_parser *parser);

static bool starts_cast(const bsp_parser *parser)
{
    return ss_bsp_is(parser->at, "(") && ss_bsp_starts_type(parser, parser->at + 1);
}

/* As an operand of sizeof it is the type alone. */
static bsp_expression *read_cast(bsp_parser *parser, bool has_operand)
{
    const bsp_token *open = ss_bsp_take(parser);
    bool is_const;
    bsp_type *type = ss_bsp_type(parser, &is_const);
    const int stars = ss_bsp_stars(parser);
    ss_bsp_expect(parser, ")");
    const bool has_braces = has_operand && ss_bsp_is(parser->at, "{");
    bsp_expression *operand = has_braces    ? ss_bsp_initialiser(parser)
                              : has_operand ? read_unary(parser)
                                            : NULL;
    bsp_expression *node = ss_bsp_node(parser, BSP_CAST, open, operand, NULL);
    node->text = type ? type->name : "void";
    node->stars = stars;
    /* What follows a vector's literal, as in (float2)(1, 2).x, applies to the whole. */
    node->type = stars == 0 && type &&
                         (type->components == 1 || !operand || operand->kind == BSP_PARENTHESES)
                     ? type
                     : NULL;
    return has_braces ? read_postfix(parser, node) : node;
}

static bsp_expression *read_unary(bsp_parser *parser)
{
    const bsp_token *token = parser->at;
    bsp_expression *node;
    ss_bsp_descend(parser);
    if (token->kind == BSP_SYMBOL && ss_bsp_is_one_of(token, " + - ! ~ * & ++ -- ")) {
        ss_bsp_take(parser);
        node = ss_bsp_node(parser, BSP_PREFIX, token, read_unary(parser), NULL);
        if (ss_bsp_is_one_of(token, " & ++ -- "))
            ss_bsp_mark_written(parser, node->a, token);
    } else if (ss_bsp_accept(parser, "sizeof")) {
        node = starts_cast(parser) ? read_cast(parser, false) : read_unary(parser);
        node = ss_bsp_node(parser, BSP_SIZEOF, token, node, NULL);
    } else if (starts_cast(parser)) {
        node = read_cast(parser, true);
    } else {
        node = read_postfix(parser, read_primary(parser));
    }
    parser->nesting--;
    return node;
}

/* 0 if it is no binary operator. */
static int precedence(const bsp_token *token)
{
    static const char *const levels[] = {" || ",    " && ",        " | ",     " ^ ",   " & ",
                                         " == != ", " < > <= >= ", " << >> ", " + - ", " * / % "};
    if (token->kind == BSP_SYMBOL && !strchr(";,)]", *token->text))
        for (size_t level = 0; level < SS_COUNT(levels); level++)
            if (ss_bsp_is_one_of(token, levels[level]))
                return (int)level + 1;
    return 0;
}

/* A division becomes a site unless it plainly cannot be that of an integer by zero. */
static bsp_expression *guard_division(bsp_parser *parser, bsp_expression *node)
{
    const bsp_expression *divisor = node->b;
    const bool is_nonzero = divisor->kind == BSP_WORD && divisor->token->kind == BSP_NUMBER &&
                            strpbrk(divisor->text, "123456789.");
    if (!strchr("/%", *node->text) || is_nonzero || ss_bsp_is_floating(node->a->type) ||
        ss_bsp_is_floating(divisor->type))
        return node;
    return ss_bsp_site(parser, node);
}

static bsp_expression *read_binary(bsp_parser *parser, int least)
{
    bsp_expression *node = read_unary(parser);
    for (int level; (level = precedence(parser->at)) >= least;) {
        const bsp_token *token = ss_bsp_take(parser);
        node = ss_bsp_node(parser, BSP_BINARY, token, node, read_binary(parser, level + 1));
        guard_division(parser, node);
    }
    return node;
}

bsp_expression *ss_bsp_operand(bsp_parser *parser)
{
    bsp_expression *node = read_binary(parser, 1);
    const bsp_token *token = parser->at;
    if (!ss_bsp_is_one_of(token, " ? = += -= *= /= %= &= |= ^= <<= >>= "))
        return node;
    ss_bsp_descend(parser);
    if (ss_bsp_is(ss_bsp_take(parser), "?")) {
        node = ss_bsp_node(parser, BSP_CHOICE, token, node, ss_bsp_expression(parser));
        ss_bsp_expect(parser, ":");
        node->c = ss_bsp_operand(parser);
        rise_above(parser, node, node->c);
    } else {
        ss_bsp_mark_written(parser, node, token);
        node = ss_bsp_node(parser, BSP_ASSIGN, token, node, ss_bsp_operand(parser));
        guard_division(parser, node);
    }
    parser->nesting--;
    return node;
}

bsp_expression *ss_bsp_integer(bsp_parser *parser)
{
    const bsp_token *start = parser->at;
    return ss_bsp_node(parser, BSP_INTEGER, start, ss_bsp_operand(parser), NULL);
}

bsp_expression *ss_bsp_expression(bsp_parser *parser)
{
    bsp_expression *node = ss_bsp_operand(parser);
    while (ss_bsp_is(parser->at, ",")) {
        const bsp_token *comma = ss_bsp_take(parser);
        node = ss_bsp_node(parser, BSP_BINARY, comma, node, ss_bsp_operand(parser));
    }
    return node;
}
