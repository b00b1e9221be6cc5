/* What the compiler's stages share: memory that lasts as long as the module, growing text, limits,
 * and a failure that leaves every stage at once. */
#ifndef SS_BSP_COMPILER_H
#define SS_BSP_COMPILER_H

#include "bsp/plan.h"

#include <setjmp.h>

/* docs/pass-reference.md states these. */
enum {
    BSP_MAX_TEXT_BYTES = 1 << 18,
    BSP_MAX_TOKENS = 1 << 18, /* with macros and collectives expanded */
    BSP_MAX_SOURCE_BYTES = 1 << 23,
    BSP_MAX_MARKS = 1 << 19, /* of the user's tokens in the generated source */
    BSP_MAX_NAME = 48,
    BSP_MAX_VALUE_BYTES = 1 << 16, /* of a small array or a struct that is kept */
    BSP_MAX_STRING = 512,
    BSP_MAX_NESTING = 64,
    BSP_MAX_HEIGHT = 256, /* of an expression's tree */
    BSP_MAX_NAMES = 1024, /* in scope at once; likewise macros and types */
    BSP_MAX_OPERATIONS = 1024,
    BSP_MAX_ARGUMENT_BYTES = 1024,
    BSP_MAX_HOST_ARGUMENTS = 16,
    BSP_MAX_WATCHES = 32
};

typedef struct bsp_text {
    char *chars;
    size_t length, room;
} bsp_text;

/* Where a user's token stands in the generated source. The n-th generated line that claims one line
 * of the user's is its `piece` n. */
typedef struct bsp_mark {
    int line, piece, column;
    const bsp_token *token;
    const char *cause; /* replaces the driver's words, which would be about generated code */
} bsp_mark;

typedef struct bsp_block bsp_block;

struct surfsim_module {
    surfsim_context *ctx;
    const char *file;
    bool checked, optimised;
    jmp_buf failure;
    surfsim_status status;
    bsp_block *blocks;

    const bsp_token *tokens;
    bool has_double;
    bsp_list types;   /* of bsp_type */
    bsp_list items;   /* of bsp_statement: types, constants and functions, in order */
    bsp_list passes;  /* of bsp_plan */
    bsp_list sites;   /* of bsp_expression: what can fail or report, by number */
    bsp_list watches; /* of bsp_token: their names */
    bsp_list folds;   /* of bsp_fold */
    unsigned queries; /* a bit for each bsp_query in use */
    int variable_count;

    const char *label; /* the file's name as #line has it */
    bsp_list marks;
    bsp_text source, plan;
    ss_program program;
    bool built;
};

/* These leave through `failure` when they cannot go on. */
__attribute__((noreturn, format(printf, 3, 4))) void
ss_bsp_refuse(surfsim_module *module, const bsp_token *at, const char *format, ...);
/* Zeroed. */
void *ss_bsp_alloc(surfsim_module *module, size_t bytes);
#define BSP_NEW(module, type) ((type *)ss_bsp_alloc(module, sizeof(type)))
void ss_bsp_add(surfsim_module *module, bsp_list *list, const void *item);
__attribute__((format(printf, 3, 4))) void ss_bsp_print(surfsim_module *module, bsp_text *text,
                                                        const char *format, ...);
__attribute__((format(printf, 2, 3))) const char *ss_bsp_format(surfsim_module *module,
                                                                const char *format, ...);
void ss_bsp_release_blocks(surfsim_module *module);

/* Sets the context's message, with the place first, and gives SURFSIM_ERR_ARGUMENT. */
__attribute__((format(printf, 3, 4))) surfsim_status
ss_bsp_fail(const surfsim_module *module, const bsp_token *at, const char *format, ...);

/* The stages, in order. */
void ss_bsp_lex(surfsim_module *module, const char *text, size_t bytes);
void ss_bsp_parse(surfsim_module *module);
void ss_bsp_lower(surfsim_module *module, bsp_plan *plan);
void ss_bsp_assign_columns(surfsim_module *module, bsp_plan *plan);
void ss_bsp_emit(surfsim_module *module);
void ss_bsp_describe(surfsim_module *module, const bsp_plan *plan);
/* Has the driver compile the source, and measures the types that only it knows. */
surfsim_status ss_bsp_build(surfsim_module *module);
/* Puts the build's log, which the context's message holds, into the user's terms. The message and
 * `status` stay if no line of the user's is in it. */
surfsim_status ss_bsp_explain_log(const surfsim_module *module, surfsim_status status);

/* Types are made once, so pointers to them compare. NULL if `name` is not built in. */
bsp_type *ss_bsp_number_type(surfsim_module *module, const char *name);
bsp_type *ss_bsp_new_type(surfsim_module *module, const char *name, const bsp_token *at);
bool ss_bsp_names_double(const bsp_token *token);
/* What is evident of an expression's type from its children's; NULL leaves it to the driver. */
bsp_type *ss_bsp_infer(surfsim_module *module, const bsp_expression *expression);

/* Makes uniform the variables of a spawn that its conditions, requires and reductions need to be.
 */
void ss_bsp_find_uniforms(surfsim_module *module, bsp_statement *spawn);
/* Whether a clause of a `for` that cuts is run once, rather than by each thread. */
bool ss_bsp_runs_once(surfsim_module *module, bsp_expression *control);
/* Notes what a statement uses, and adds it to the step. */
void ss_bsp_step_add(surfsim_module *module, bsp_plan *plan, bsp_step *step,
                     bsp_statement *statement);

/* Unless `optimised`, every variable has a buffer of its own and no short cut is taken. The results
 * are the same, which is how the tests check the compiler. */
surfsim_status ss_module_create(surfsim_context *ctx, const surfsim_module_params *params,
                                const char *text, size_t bytes, bool optimised,
                                surfsim_module **out);

#endif
