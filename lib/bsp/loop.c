/* Loops. One that holds a barrier is run by the host, and so are the jumps out of it. */
#include "bsp/parser.h"

/* Whether a `break` or `continue` of the enclosing loop is within, and if so makes the way to it
 * cut, when asked. */
static bool holds_jump(bsp_statement *list, int kind, bool cut)
{
    bool found = false;
    for (bsp_statement *statement = list; statement; statement = statement->next) {
        bool within = (int)statement->kind == kind;
        if (statement->kind == BSP_BLOCK || statement->kind == BSP_IF ||
            (statement->kind == BSP_SWITCH && kind == BSP_CONTINUE)) {
            within |= holds_jump(statement->body, kind, cut);
            within |= holds_jump(statement->otherwise, kind, cut);
        }
        statement->cuts |= within && cut;
        found |= within;
    }
    return found;
}

static void cut_at_jumps(bsp_parser *parser, bsp_statement *block)
{
    holds_jump(block, BSP_BREAK, true);
    bsp_statement **tail = &block->body;
    for (bsp_statement *statement = block->body; statement; statement = statement->next)
        if (statement->cuts)
            tail = &statement->next;
    /* After the last barrier a `continue` skips none, so each thread may take its own. */
    if (*tail && holds_jump(*tail, BSP_CONTINUE, false)) {
        const bsp_token *at = (*tail)->token;
        bsp_statement *once =
            ss_bsp_new_statement(parser, BSP_DO, at, ss_bsp_literal(parser, at, "0"));
        once->body = ss_bsp_group(parser, at, *tail);
        *tail = once;
    }
    holds_jump(block, BSP_CONTINUE, true);
}

static void count_uniform_write(void *user, bsp_expression *node)
{
    (void)user;
    if (node->kind == BSP_VARIABLE && node->writes)
        node->variable->uniform_writes++;
}

static void read_body(bsp_parser *parser, bsp_statement *loop)
{
    parser->scope.can_break = parser->scope.can_continue = true;
    loop->body = ss_bsp_branch(parser);
    loop->cuts = loop->body->cuts;
    if (loop->cuts)
        cut_at_jumps(parser, loop->body);
}

static void read_condition(bsp_parser *parser, bsp_statement *loop)
{
    ss_bsp_expect(parser, "(");
    loop->value = ss_bsp_expression(parser);
    ss_bsp_expect(parser, ")");
}

static bsp_statement *read_for(bsp_parser *parser, bsp_statement *loop)
{
    ss_bsp_expect(parser, "(");
    bsp_statement *first = ss_bsp_simple_statement(parser);
    ss_bsp_expect(parser, ";");
    loop->value = ss_bsp_is(parser->at, ";") ? ss_bsp_literal(parser, loop->token, "1")
                                             : ss_bsp_expression(parser);
    ss_bsp_expect(parser, ";");
    loop->step = ss_bsp_is(parser->at, ")") ? NULL : ss_bsp_expression(parser);
    ss_bsp_expect(parser, ")");
    read_body(parser, loop);
    if (loop->cuts) {
        first->is_control = first->kind == BSP_EXPRESSION;
        ss_bsp_visit(first->is_control ? first->value : NULL, count_uniform_write, NULL);
        ss_bsp_visit(loop->step, count_uniform_write, NULL);
    }
    bsp_statement *list;
    *ss_bsp_append(&list, first) = loop;
    return ss_bsp_group(parser, loop->token, list);
}

bsp_statement *ss_bsp_loop(bsp_parser *parser)
{
    const bsp_token *keyword = ss_bsp_take(parser);
    const bsp_scope outer = ss_bsp_open_scope(parser);
    bsp_statement *loop =
        ss_bsp_new_statement(parser, ss_bsp_is(keyword, "do") ? BSP_DO : BSP_LOOP, keyword, NULL);
    bsp_statement *whole = loop;
    if (ss_bsp_is(keyword, "for")) {
        whole = read_for(parser, loop);
    } else if (loop->kind == BSP_LOOP) {
        read_condition(parser, loop);
        read_body(parser, loop);
    } else {
        read_body(parser, loop);
        ss_bsp_expect(parser, "while");
        read_condition(parser, loop);
        ss_bsp_expect(parser, ";");
    }
    if (!loop->cuts && parser->module->checked)
        loop->value =
            ss_bsp_site(parser, ss_bsp_node(parser, BSP_TRIP, keyword, loop->value, NULL));
    parser->scope = outer;
    return whole;
}
