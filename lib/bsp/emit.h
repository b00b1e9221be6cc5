/* What the parts that write OpenCL C share. */
#ifndef SS_BSP_EMIT_H
#define SS_BSP_EMIT_H

#include "bsp/compiler.h"

typedef struct bsp_writer {
    surfsim_module *module;
    const bsp_step *step; /* NULL in a function */
    bool block_fits;      /* elements with an offset have been tested for all these threads */
    int indent;
    int line, piece; /* as the last #line gave them */
    size_t line_start;
    int *pieces;   /* by line */
    bool is_plain; /* in a constant, or where nothing is evaluated: add no tests */
} bsp_writer;

#define BSP_WRITE(writer, ...)                                                                     \
    ss_bsp_print((writer)->module, &(writer)->module->source, __VA_ARGS__)

/* Starts a line of the compiler's own, or one that stands for the user's line. */
void ss_bsp_new_line(bsp_writer *writer);
void ss_bsp_user_line(bsp_writer *writer, const bsp_token *token);
/* Notes that what comes next stands for this token. `cause` may be NULL. */
void ss_bsp_mark(bsp_writer *writer, const bsp_token *token, const char *cause);

void ss_bsp_write_expression(bsp_writer *writer, const bsp_expression *node);
void ss_bsp_write_plain(bsp_writer *writer, const bsp_expression *node);
/* The name, with its stars and lengths. */
void ss_bsp_write_declarator(bsp_writer *writer, const bsp_variable *variable, const char *name);
void ss_bsp_write_declaration(bsp_writer *writer, const bsp_variable *variable,
                              const bsp_expression *value);
void ss_bsp_write_statement(bsp_writer *writer, const bsp_statement *statement);
void ss_bsp_write_kernel(bsp_writer *writer, const bsp_plan *plan, const bsp_step *step);

#endif
