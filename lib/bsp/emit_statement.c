/* Statements as OpenCL C, each on a line that the driver takes for the user's. */
#include "bsp/emit.h"

void ss_bsp_new_line(bsp_writer *writer)
{
    BSP_WRITE(writer, "\n");
    writer->line_start = writer->module->source.length;
    BSP_WRITE(writer, "%*s", 4 * writer->indent, "");
}

void ss_bsp_user_line(bsp_writer *writer, const bsp_token *token)
{
    writer->line = token->line;
    writer->piece = ++writer->pieces[token->line];
    BSP_WRITE(writer, "\n#line %d \"%s", token->line, writer->module->label);
    if (writer->piece > 1)
        BSP_WRITE(writer, "+%d", writer->piece);
    BSP_WRITE(writer, "\"");
    ss_bsp_new_line(writer);
    ss_bsp_mark(writer, token, NULL);
}

void ss_bsp_mark(bsp_writer *writer, const bsp_token *token, const char *cause)
{
    surfsim_module *module = writer->module;
    if (module->source.length > BSP_MAX_SOURCE_BYTES || module->marks.count >= BSP_MAX_MARKS)
        ss_bsp_refuse(module, token, "the generated source would pass %d bytes or %d tokens",
                      BSP_MAX_SOURCE_BYTES, BSP_MAX_MARKS);
    const bsp_mark added = {writer->line, writer->piece,
                            (int)(module->source.length - writer->line_start) + 1, token, cause};
    bsp_mark *last = module->marks.count ? module->marks.items[module->marks.count - 1] : NULL;
    /* Of the nodes that start at one place, the innermost has the token that is there. */
    if (!last || last->line != added.line || last->piece != added.piece ||
        last->column != added.column)
        ss_bsp_add(module, &module->marks, last = BSP_NEW(module, bsp_mark));
    *last = added;
}

void ss_bsp_write_declarator(bsp_writer *writer, const bsp_variable *variable, const char *name)
{
    BSP_WRITE(writer, "%.*s", variable->stars, "*****");
    ss_bsp_mark(writer, variable->token, NULL);
    BSP_WRITE(writer, "%s", name);
    BSP_EACH (const bsp_expression, length, variable->lengths) {
        BSP_WRITE(writer, "[");
        ss_bsp_write_plain(writer, length);
        BSP_WRITE(writer, "]");
    }
}

/* With no value it starts as zero, so that runs repeat. */
void ss_bsp_write_declaration(bsp_writer *writer, const bsp_variable *variable,
                              const bsp_expression *value)
{
    if (variable->set_flag)
        BSP_WRITE(writer, "uchar %s = 0; ", variable->set_flag->name);
    BSP_WRITE(writer, "%s%s ", variable->role == BSP_CONSTANT ? "constant " : "",
              variable->type->name);
    ss_bsp_write_declarator(writer, variable, variable->name);
    if (value) {
        BSP_WRITE(writer, " = ");
        (variable->role == BSP_CONSTANT ? ss_bsp_write_plain : ss_bsp_write_expression)(writer,
                                                                                        value);
        BSP_WRITE(writer, ";");
    } else if (variable->type->scalar && variable->lengths.count == 0) {
        BSP_WRITE(writer, " = 0;");
    } else {
        BSP_WRITE(writer, "; bsp_clear(&%s, sizeof %s);", variable->name, variable->name);
    }
}

static void write_block(bsp_writer *writer, const bsp_statement *block)
{
    BSP_WRITE(writer, "{");
    writer->indent++;
    for (const bsp_statement *statement = block->body; statement; statement = statement->next)
        ss_bsp_write_statement(writer, statement);
    writer->indent--;
    ss_bsp_new_line(writer);
    BSP_WRITE(writer, "}");
}

static void write_value(bsp_writer *writer, const char *before, const bsp_expression *value,
                        const char *after)
{
    BSP_WRITE(writer, "%s", before);
    if (value)
        ss_bsp_write_expression(writer, value);
    BSP_WRITE(writer, "%s", after);
}

static void write_function(bsp_writer *writer, const bsp_statement *statement)
{
    const bsp_variable *function = statement->variable;
    BSP_WRITE(writer, "static inline __attribute__((unused)) %s ",
              function->type ? function->type->name : "void");
    ss_bsp_write_declarator(writer, function, function->name);
    BSP_WRITE(writer, "(bsp_thread *bsp");
    for (const bsp_statement *each = statement->otherwise; each; each = each->next) {
        BSP_WRITE(writer, ", %s ", each->variable->type->name);
        ss_bsp_write_declarator(writer, each->variable, each->variable->name);
    }
    BSP_WRITE(writer, ") ");
    write_block(writer, statement->body);
}

static void write_control(bsp_writer *writer, const bsp_statement *statement)
{
    if (statement->kind == BSP_DO) {
        BSP_WRITE(writer, "do ");
        write_block(writer, statement->body);
        ss_bsp_user_line(writer, statement->value->token);
        write_value(writer, "while (", statement->value, ");");
        return;
    }
    if (statement->kind == BSP_LOOP) {
        write_value(writer, "for (; ", statement->value, "; ");
        write_value(writer, "", statement->step, ") ");
    } else {
        write_value(writer, statement->kind == BSP_IF ? "if (" : "switch (", statement->value,
                    ") ");
    }
    write_block(writer, statement->body);
    if (statement->otherwise) {
        BSP_WRITE(writer, " else ");
        write_block(writer, statement->otherwise);
    }
}

void ss_bsp_write_statement(bsp_writer *writer, const bsp_statement *statement)
{
    ss_bsp_user_line(writer, statement->token);
    switch (statement->kind) {
    case BSP_EXPRESSION:
        write_value(writer, "", statement->value, ";");
        break;
    case BSP_DECLARATION:
        ss_bsp_write_declaration(writer, statement->variable, statement->value);
        break;
    case BSP_BLOCK:
        write_block(writer, statement);
        break;
    case BSP_CASE:
        BSP_WRITE(writer, "%s ", statement->token->text);
        if (statement->value)
            ss_bsp_write_plain(writer, statement->value);
        BSP_WRITE(writer, ":;");
        break;
    case BSP_BREAK:
    case BSP_CONTINUE:
    case BSP_RETURN:
        BSP_WRITE(writer, "%s", statement->token->text);
        write_value(writer, statement->value ? " " : "", statement->value, ";");
        break;
    case BSP_ANSWER:
        BSP_WRITE(writer, "bsp_shared->header.status.answer = ");
        write_value(writer, statement->value->kind == BSP_INTEGER ? "(" : "!!(", statement->value,
                    ");");
        break;
    case BSP_VERBATIM:
        for (const bsp_token *token = statement->token; token < statement->end; token++) {
            ss_bsp_mark(writer, token, NULL);
            BSP_WRITE(writer, "%s ", token->text);
        }
        break;
    case BSP_DEFINITION:
        write_function(writer, statement);
        break;
    default:
        write_control(writer, statement);
    }
}
