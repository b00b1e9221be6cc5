/* What the parts of the parser share. */
#ifndef SS_BSP_PARSER_H
#define SS_BSP_PARSER_H

#include "bsp/compiler.h"

/* The names in scope, innermost first. */
typedef struct bsp_name {
    const struct bsp_name *outer;
    const bsp_token *token;
    bsp_variable *variable;
    int count;
} bsp_name;

typedef enum bsp_place {
    BSP_IN_MODULE,
    BSP_IN_FUNCTION,
    BSP_IN_PASS,
    BSP_IN_SPAWN,
    BSP_IN_REQUIRE
} bsp_place;

/* Saved and restored around whatever has a scope. */
typedef struct bsp_scope {
    const bsp_name *names;
    const bsp_name *enclosing; /* the first that belongs to an outer block */
    bsp_place place;
    bool can_break, can_continue, in_switch, opens_switch;
    const bsp_token *routine; /* the function or collective that is being read */
} bsp_scope;

typedef struct bsp_parser {
    surfsim_module *module;
    const bsp_token *at;
    bsp_scope scope;
    bsp_plan *plan;
    int nesting, tokens_read, variables;

} bsp_parser;

#define BSP_REFUSE(parser, ...) ss_bsp_refuse((parser)->module, __VA_ARGS__)

/* scope.c */
const bsp_token *ss_bsp_take(bsp_parser *parser);
bool ss_bsp_accept(bsp_parser *parser, const char *text);
const bsp_token *ss_bsp_expect(bsp_parser *parser, const char *text);
__attribute__((noreturn)) void ss_bsp_expected(bsp_parser *parser, const char *what);
const bsp_token *ss_bsp_new_name(bsp_parser *parser);
/* Moves past the brace that closes the one at hand. */
void ss_bsp_skip_braces(bsp_parser *parser);
/* Lower `nesting` again afterwards. */
void ss_bsp_descend(bsp_parser *parser);
/* Gives the scope to restore. */
bsp_scope ss_bsp_open_scope(bsp_parser *parser);
bsp_variable *ss_bsp_look_up(const bsp_parser *parser, const bsp_token *name);
void ss_bsp_name(bsp_parser *parser, const bsp_token *name, bsp_variable *variable);
/* Not yet in scope. */
bsp_variable *ss_bsp_variable(bsp_parser *parser, bsp_role role, const bsp_token *name,
                              bsp_type *type);
bsp_variable *ss_bsp_hidden(bsp_parser *parser, const bsp_token *at, const char *purpose,
                            bsp_type *type);
/* Reads the name of something that has this role, which `what` describes. */
bsp_variable *ss_bsp_named(bsp_parser *parser, bsp_role role, const char *what);

/* declaration.c */
bool ss_bsp_starts_type(const bsp_parser *parser, const bsp_token *token);
/* NULL for void. */
bsp_type *ss_bsp_type(bsp_parser *parser, bool *is_const);
bsp_type *ss_bsp_value_type(bsp_parser *parser, bool *is_const);
int ss_bsp_stars(bsp_parser *parser);
void ss_bsp_lengths(bsp_parser *parser, bsp_variable *variable);
/* A list of statements. Leaves the semicolon. */
bsp_statement *ss_bsp_declaration(bsp_parser *parser);
bsp_statement *ss_bsp_declare(bsp_parser *parser, bsp_variable *variable, bsp_expression *value);
void ss_bsp_add_array(bsp_parser *parser, bsp_variable *array);
bsp_statement *ss_bsp_allocation(bsp_parser *parser, bsp_variable *array, const bsp_token *at,
                                 bsp_expression *length);

/* expression.c */
bsp_expression *ss_bsp_node(bsp_parser *parser, int kind, const bsp_token *at, bsp_expression *a,
                            bsp_expression *b);
/* Numbers a node that can fail or report. */
bsp_expression *ss_bsp_site(bsp_parser *parser, bsp_expression *node);
bsp_expression *ss_bsp_mention(bsp_parser *parser, bsp_variable *variable, const bsp_token *at);
bsp_expression *ss_bsp_literal(bsp_parser *parser, const bsp_token *at, const char *text);
bsp_expression *ss_bsp_wrap(bsp_parser *parser, const char *function, bsp_expression *value);
bsp_expression *ss_bsp_assign(bsp_parser *parser, bsp_expression *target, bsp_expression *value);
bsp_expression *ss_bsp_expression(bsp_parser *parser);
/* These three stop at a comma. */
bsp_expression *ss_bsp_operand(bsp_parser *parser);
bsp_expression *ss_bsp_integer(bsp_parser *parser);
bsp_expression *ss_bsp_initialiser(bsp_parser *parser);
/* Reads the rest of a list into `node->a`, and the closing parenthesis. Gives its length. */
int ss_bsp_arguments(bsp_parser *parser, bsp_expression *node);
void ss_bsp_mark_written(bsp_parser *parser, bsp_expression *target, const bsp_token *by);

/* primary.c */
bsp_expression *ss_bsp_name_in_expression(bsp_parser *parser);
/* builtin.c: NULL unless one starts here. */
bsp_expression *ss_bsp_builtin(bsp_parser *parser);

/* statement.c */
bsp_statement *ss_bsp_new_statement(bsp_parser *parser, int kind, const bsp_token *at,
                                    bsp_expression *value);
/* Appends a list, which may be NULL, at `*end`, and gives the new end. */
bsp_statement **ss_bsp_append(bsp_statement **end, bsp_statement *list);
bsp_statement *ss_bsp_group(bsp_parser *parser, const bsp_token *at, bsp_statement *list);
/* A list, since a declaration may be several. */
bsp_statement *ss_bsp_statement(bsp_parser *parser);
/* An expression, a declaration or a sync. Leaves the semicolon. */
bsp_statement *ss_bsp_simple_statement(bsp_parser *parser);
/* From one brace to the other, in the scope at hand. */
bsp_statement *ss_bsp_block(bsp_parser *parser);

/* loop.c */
bsp_statement *ss_bsp_loop(bsp_parser *parser);
/* A statement that is a scope of its own, as a block. */
bsp_statement *ss_bsp_branch(bsp_parser *parser);

/* sync.c. A sync's result declares or is assigned to a variable, or goes nowhere. */
typedef struct bsp_target {
    bsp_variable *variable;
    const bsp_token *token;
    bool declares;
} bsp_target;

bool ss_bsp_starts_sync(const bsp_parser *parser, const bsp_token *token);
bsp_statement *ss_bsp_sync(bsp_parser *parser, bsp_target target);
bsp_statement *ss_bsp_give(bsp_parser *parser, bsp_target target, bsp_expression *value);

/* collective.c */
void ss_bsp_define_collective(bsp_parser *parser);
bsp_statement *ss_bsp_inline_collective(bsp_parser *parser, bsp_target target);

#endif
