/* Statements, but for loops and syncs. */
#include "bsp/parser.h"

bsp_statement *ss_bsp_new_statement(bsp_parser *parser, int kind, const bsp_token *at,
                                    bsp_expression *value)
{
    bsp_statement *statement = BSP_NEW(parser->module, bsp_statement);
    *statement = (bsp_statement){kind, at, .value = value};
    return statement;
}

bsp_statement **ss_bsp_append(bsp_statement **end, bsp_statement *list)
{
    for (*end = list; *end;)
        end = &(*end)->next;
    return end;
}

bsp_statement *ss_bsp_group(bsp_parser *parser, const bsp_token *at, bsp_statement *list)
{
    bsp_statement *block = ss_bsp_new_statement(parser, BSP_BLOCK, at, NULL);
    block->body = list;
    for (; list; list = list->next)
        block->cuts |= list->cuts;
    return block;
}

bsp_statement *ss_bsp_block(bsp_parser *parser)
{
    const bsp_token *open = ss_bsp_expect(parser, "{");
    bsp_statement *list = NULL, **end = &list;
    while (!ss_bsp_accept(parser, "}")) {
        if (parser->at->kind == BSP_END)
            BSP_REFUSE(parser, open, "this '{' is never closed");
        end = ss_bsp_append(end, ss_bsp_statement(parser));
    }
    return ss_bsp_group(parser, open, list);
}

bsp_statement *ss_bsp_branch(bsp_parser *parser)
{
    const bsp_token *start = parser->at;
    const bsp_scope outer = ss_bsp_open_scope(parser);
    parser->scope.in_switch = parser->scope.opens_switch;
    parser->scope.opens_switch = false;
    ss_bsp_descend(parser);
    bsp_statement *block = ss_bsp_is(start, "{")
                               ? ss_bsp_block(parser)
                               : ss_bsp_group(parser, start, ss_bsp_statement(parser));
    parser->nesting--;
    parser->scope = outer;
    return block;
}

static bsp_statement *read_head(bsp_parser *parser, int kind)
{
    const bsp_token *keyword = ss_bsp_take(parser);
    ss_bsp_expect(parser, "(");
    bsp_expression *value = kind == BSP_SPAWN ? ss_bsp_integer(parser) : ss_bsp_expression(parser);
    ss_bsp_expect(parser, ")");
    return ss_bsp_new_statement(parser, kind, keyword, value);
}

static bsp_statement *read_if(bsp_parser *parser)
{
    bsp_statement *statement = read_head(parser, BSP_IF);
    statement->body = ss_bsp_branch(parser);
    if (ss_bsp_accept(parser, "else"))
        statement->otherwise = ss_bsp_branch(parser);
    statement->cuts = statement->body->cuts || (statement->otherwise && statement->otherwise->cuts);
    return statement;
}

static bsp_statement *read_switch(bsp_parser *parser)
{
    bsp_statement *statement = read_head(parser, BSP_SWITCH);
    const bsp_scope outer = parser->scope;
    parser->scope.can_break = parser->scope.opens_switch = true;
    statement->body = ss_bsp_branch(parser);
    statement->cuts = statement->body->cuts;
    /* A label may jump past a declaration, so its first value is not to be relied on. */
    for (const bsp_statement *inner = statement->body->body; inner; inner = inner->next)
        if (inner->kind == BSP_DECLARATION)
            inner->variable->writes++;
    parser->scope = outer;
    return statement;
}

static bsp_statement *read_case(bsp_parser *parser)
{
    const bsp_token *keyword = ss_bsp_take(parser);
    if (!parser->scope.in_switch)
        BSP_REFUSE(parser, keyword, "'%s' must stand directly within a switch", keyword->text);
    bsp_expression *value = ss_bsp_is(keyword, "case") ? ss_bsp_operand(parser) : NULL;
    ss_bsp_expect(parser, ":");
    return ss_bsp_new_statement(parser, BSP_CASE, keyword, value);
}

static void enter(bsp_parser *parser, bsp_place place)
{
    parser->scope.place = place;
    parser->scope.can_break = parser->scope.can_continue = parser->scope.in_switch = false;
}

static bsp_statement *read_spawn(bsp_parser *parser)
{
    if (parser->scope.place != BSP_IN_PASS)
        BSP_REFUSE(parser, parser->at, "%s",
                   parser->scope.place == BSP_IN_FUNCTION
                       ? "spawn belongs in a pass"
                       : "spawn cannot stand within spawn; use thread.fork");
    bsp_statement *statement = read_head(parser, BSP_SPAWN);
    const bsp_scope outer = parser->scope;
    enter(parser, BSP_IN_SPAWN);
    statement->body = ss_bsp_branch(parser);
    statement->cuts = true;
    parser->scope = outer;
    return statement;
}

/* What it declares stays in scope. */
static bsp_statement *read_require(bsp_parser *parser)
{
    bsp_statement *statement = ss_bsp_new_statement(parser, BSP_REQUIRE, ss_bsp_take(parser), NULL);
    if (parser->scope.place != BSP_IN_SPAWN)
        BSP_REFUSE(parser, statement->token, "require belongs in spawn or in a collective");
    bsp_scope outer = parser->scope;
    enter(parser, BSP_IN_REQUIRE);
    statement->body = ss_bsp_block(parser);
    statement->cuts = true;
    outer.names = parser->scope.names;
    parser->scope = outer;
    return statement;
}

static bsp_statement *read_resize(bsp_parser *parser)
{
    const bsp_token *keyword = ss_bsp_take(parser);
    ss_bsp_take(parser);
    const bsp_token *name = parser->at;
    bsp_variable *array = ss_bsp_named(parser, BSP_ARRAY, "an array of the pass");
    if (!array->is_output)
        BSP_REFUSE(parser, name, "only an out or inout array can be resized");
    ss_bsp_expect(parser, ",");
    bsp_expression *length = ss_bsp_integer(parser);
    ss_bsp_expect(parser, ")");
    return ss_bsp_allocation(parser, array, keyword, length);
}

static bsp_statement *read_jump(bsp_parser *parser)
{
    const bsp_token *keyword = ss_bsp_take(parser);
    const bsp_scope *scope = &parser->scope;
    if (!ss_bsp_is(keyword, "return")) {
        const bool breaks = ss_bsp_is(keyword, "break");
        if (!(breaks ? scope->can_break : scope->can_continue))
            BSP_REFUSE(parser, keyword, "'%s' has no loop to leave here", keyword->text);
        return ss_bsp_new_statement(parser, breaks ? BSP_BREAK : BSP_CONTINUE, keyword, NULL);
    }
    if (scope->place != BSP_IN_FUNCTION)
        BSP_REFUSE(parser, keyword, "%s",
                   scope->routine ? "a collective can return only in its last statement"
                                  : "a pass cannot return; use an 'if', or thread.kill");
    return ss_bsp_new_statement(parser, BSP_RETURN, keyword,
                                ss_bsp_is(parser->at, ";") ? NULL : ss_bsp_expression(parser));
}

bsp_statement *ss_bsp_simple_statement(bsp_parser *parser)
{
    const bsp_token *start = parser->at;
    if (ss_bsp_is(start, ";"))
        return ss_bsp_new_statement(parser, BSP_EXPRESSION, start, NULL);
    if (ss_bsp_starts_type(parser, start))
        return ss_bsp_declaration(parser);
    if (ss_bsp_starts_sync(parser, start) || ss_bsp_is(start, "barrier"))
        return ss_bsp_sync(parser, (bsp_target){0});
    bsp_variable *variable = ss_bsp_look_up(parser, start);
    const bool is_scalar = variable && variable->role <= BSP_UNIFORM && !variable->stars &&
                           variable->lengths.count == 0;
    if (is_scalar && ss_bsp_is(start + 1, "=") && ss_bsp_starts_sync(parser, start + 2)) {
        parser->at += 2;
        return ss_bsp_sync(parser, (bsp_target){variable, start, false});
    }
    if (!variable && start->kind == BSP_NAME && start[1].kind == BSP_NAME &&
        !ss_bsp_is_one_of(start, " sizeof else pass collective "))
        BSP_REFUSE(parser, start, "'%s' is not a type", start->text);
    return ss_bsp_new_statement(parser, BSP_EXPRESSION, start, ss_bsp_expression(parser));
}

static bsp_statement *read_with_semicolon(bsp_parser *parser)
{
    const bsp_token *start = parser->at;
    const bool is_outer =
        parser->scope.place == BSP_IN_PASS || parser->scope.place == BSP_IN_REQUIRE;
    bsp_statement *statement;
    if (ss_bsp_is_one_of(start, " break continue return "))
        statement = read_jump(parser);
    else if (is_outer && ss_bsp_is(start, "resize") && ss_bsp_is(start + 1, "("))
        statement = read_resize(parser);
    else
        statement = ss_bsp_simple_statement(parser);
    if (statement->kind == BSP_SYNC && !ss_bsp_is(parser->at, ";") &&
        parser->at->line == parser->at[-1].line)
        ss_bsp_expected(parser, "';', since what ends a superstep stands alone");
    ss_bsp_expect(parser, ";");
    return statement;
}

bsp_statement *ss_bsp_statement(bsp_parser *parser)
{
    const bsp_token *start = parser->at;
    if (ss_bsp_is(start, "{"))
        return ss_bsp_branch(parser);
    if (ss_bsp_is(start, "if"))
        return read_if(parser);
    if (ss_bsp_is_one_of(start, " for while do "))
        return ss_bsp_loop(parser);
    if (ss_bsp_is(start, "switch"))
        return read_switch(parser);
    if (ss_bsp_is_one_of(start, " case default "))
        return read_case(parser);
    if (ss_bsp_is(start, "spawn"))
        return read_spawn(parser);
    if (ss_bsp_is(start, "require"))
        return read_require(parser);
    return read_with_semicolon(parser);
}
