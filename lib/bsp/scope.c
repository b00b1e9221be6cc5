/* The parser's way through the tokens, and the names in scope. */
#include "bsp/parser.h"

const bsp_token *ss_bsp_take(bsp_parser *parser)
{
    if (++parser->tokens_read > BSP_MAX_TOKENS)
        BSP_REFUSE(parser, parser->at, "with collectives expanded, a file has at most %d tokens",
                   BSP_MAX_TOKENS);
    return parser->at->kind == BSP_END ? parser->at : parser->at++;
}

bool ss_bsp_accept(bsp_parser *parser, const char *text)
{
    if (!ss_bsp_is(parser->at, text))
        return false;
    ss_bsp_take(parser);
    return true;
}

void ss_bsp_expected(bsp_parser *parser, const char *what)
{
    if (parser->at->kind == BSP_END)
        BSP_REFUSE(parser, parser->at, "expected %s, but the file ends", what);
    BSP_REFUSE(parser, parser->at, "expected %s, but found '%.48s'", what, parser->at->text);
}

const bsp_token *ss_bsp_expect(bsp_parser *parser, const char *text)
{
    if (ss_bsp_is(parser->at, text))
        return ss_bsp_take(parser);
    /* A missing semicolon belongs to the line before. */
    if (*text == ';' && parser->at[-1].line < parser->at->line)
        BSP_REFUSE(parser, parser->at - 1, "expected ';' after '%.48s'", parser->at[-1].text);
    ss_bsp_expected(parser, ss_bsp_format(parser->module, "'%s'", text));
}

const bsp_token *ss_bsp_new_name(bsp_parser *parser)
{
    static const char keywords[] =
        " barrier break case collective const constant continue default do else enum false for "
        "global half host if inline kernel local pass private require restrict return signed "
        "sizeof spawn static struct switch thread true typedef union unsigned void volatile while ";
    if (parser->at->kind != BSP_NAME)
        ss_bsp_expected(parser, "a name");
    if (ss_bsp_is_one_of(parser->at, keywords) ||
        ss_bsp_number_type(parser->module, parser->at->text))
        BSP_REFUSE(parser, parser->at, "'%s' is a word of the language; choose another name",
                   parser->at->text);
    return ss_bsp_take(parser);
}

void ss_bsp_skip_braces(bsp_parser *parser)
{
    const bsp_token *open = ss_bsp_expect(parser, "{");
    for (int depth = 1; depth > 0;) {
        const bsp_token *token = ss_bsp_take(parser);
        if (token->kind == BSP_END)
            BSP_REFUSE(parser, open, "this '{' is never closed");
        depth += ss_bsp_is(token, "{") - ss_bsp_is(token, "}");
    }
}

void ss_bsp_descend(bsp_parser *parser)
{
    if (++parser->nesting > BSP_MAX_NESTING)
        BSP_REFUSE(parser, parser->at, "statements and expressions nest at most %d deep",
                   BSP_MAX_NESTING);
}

bsp_scope ss_bsp_open_scope(bsp_parser *parser)
{
    const bsp_scope outer = parser->scope;
    parser->scope.enclosing = outer.names;
    return outer;
}

bsp_variable *ss_bsp_look_up(const bsp_parser *parser, const bsp_token *name)
{
    if (name->kind == BSP_NAME)
        for (const bsp_name *known = parser->scope.names; known; known = known->outer)
            if (ss_bsp_is(known->token, name->text))
                return known->variable;
    return NULL;
}

void ss_bsp_name(bsp_parser *parser, const bsp_token *name, bsp_variable *variable)
{
    bsp_scope *scope = &parser->scope;
    for (const bsp_name *known = scope->names; known != scope->enclosing; known = known->outer)
        if (ss_bsp_is(known->token, name->text))
            BSP_REFUSE(parser, name, "'%s' is declared already, on line %d", name->text,
                       known->token->line);
    bsp_name *added = BSP_NEW(parser->module, bsp_name);
    *added = (bsp_name){scope->names, name, variable, scope->names ? scope->names->count + 1 : 1};
    if (added->count > BSP_MAX_NAMES)
        BSP_REFUSE(parser, name, "at most %d names can be in scope at once", BSP_MAX_NAMES);
    scope->names = added;
}

bsp_variable *ss_bsp_variable(bsp_parser *parser, bsp_role role, const bsp_token *name,
                              bsp_type *type)
{
    surfsim_module *module = parser->module;
    bsp_variable *variable = BSP_NEW(module, bsp_variable);
    *variable = (bsp_variable){role, name, name->text, type, .column = -1};
    if (parser->scope.place == BSP_IN_MODULE)
        return variable;
    if (++parser->variables > BSP_MAX_VARIABLES)
        BSP_REFUSE(parser, name,
                   "a pass or a function has at most %d variables, the compiler's own included",
                   BSP_MAX_VARIABLES);
    /* Scopes are flattened, so every name is made unique. */
    variable->name = ss_bsp_format(module, "%s__%d", name->text, ++module->variable_count);
    return variable;
}

bsp_variable *ss_bsp_hidden(bsp_parser *parser, const bsp_token *at, const char *purpose,
                            bsp_type *type)
{
    bsp_token *name = BSP_NEW(parser->module, bsp_token);
    *name = (bsp_token){BSP_NAME, purpose, at->line, at->column};
    bsp_variable *variable = ss_bsp_variable(parser, BSP_PRIVATE, name, type);
    variable->is_hidden = true;
    return variable;
}

bsp_variable *ss_bsp_named(bsp_parser *parser, bsp_role role, const char *what)
{
    bsp_variable *variable = ss_bsp_look_up(parser, parser->at);
    if (!variable || variable->role != role)
        ss_bsp_expected(parser, what);
    ss_bsp_take(parser);
    return variable;
}
