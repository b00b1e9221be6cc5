/* Expressions as OpenCL C. The user's text never goes into a macro's argument, where the driver
 * would lose its column. */
#include "bsp/emit.h"
#include "bsp/format.h"

static void write_token(bsp_writer *writer, const char *before, const bsp_token *token,
                        const char *text, const char *after)
{
    BSP_WRITE(writer, "%s", before);
    ss_bsp_mark(writer, token, NULL);
    BSP_WRITE(writer, "%s%s", text, after);
}

static void write_between(bsp_writer *writer, const char *before, const bsp_expression *node,
                          const char *after)
{
    BSP_WRITE(writer, "%s", before);
    ss_bsp_write_expression(writer, node);
    BSP_WRITE(writer, "%s", after);
}

static void write_list(bsp_writer *writer, const bsp_expression *list, const char *after)
{
    for (; list; list = list->next)
        write_between(writer, "", list, list->next ? ", " : "");
    BSP_WRITE(writer, "%s", after);
}

void ss_bsp_write_plain(bsp_writer *writer, const bsp_expression *node)
{
    const bool was_plain = writer->is_plain;
    writer->is_plain = true;
    ss_bsp_write_expression(writer, node);
    writer->is_plain = was_plain;
}

static void write_variable(bsp_writer *writer, const bsp_expression *node)
{
    const bsp_variable *variable = node->variable, *flag = variable->set_flag;
    if (!flag || writer->is_plain) {
        BSP_WRITE(writer, "%s", variable->name);
        return;
    }
    if (node->writes && (!node->reads || node->in_part))
        BSP_WRITE(writer, "(*(%s = 1, &%s))", flag->name, variable->name);
    else
        BSP_WRITE(writer, "(*(bsp_require_set(bsp, %u, %s), &%s))", node->site, flag->name,
                  variable->name);
}

static void write_access(bsp_writer *writer, const char *way, const bsp_expression *element)
{
    const char *array = element->variable->name;
    const char *fits = element->by_rank                        ? "BSP_RANK_FITS"
                       : element->offset && writer->block_fits ? "1"
                                                               : "0";
    BSP_WRITE(writer, "bsp_%s_%s(bsp, &%s_about, %u, %u, %s, %s, ", way, element->type->stored,
              array, element->site, element->slot, fits, array);
    ss_bsp_write_expression(writer, element->a);
}

static void write_element(bsp_writer *writer, const bsp_expression *node)
{
    if (!node->writes) {
        write_access(writer, "load", node);
        BSP_WRITE(writer, ")");
        return;
    }
    BSP_WRITE(writer, node->is_atomic ? "(" : "(*");
    write_access(writer, "place", node);
    BSP_WRITE(writer, ", %sBSP_WRITES%s))", node->reads ? "BSP_READS | " : "",
              node->is_atomic ? " | BSP_ATOMICALLY" : "");
}

static void write_binary(bsp_writer *writer, const bsp_expression *node)
{
    const bsp_expression *target = node->a;
    while (target->kind == BSP_PARENTHESES)
        target = target->a;
    if (node->kind == BSP_ASSIGN && target->kind == BSP_ELEMENT && !target->reads) {
        write_access(writer, "store", target);
        write_between(writer, ", ", node->b, ")");
        return;
    }
    ss_bsp_write_expression(writer, node->a);
    write_token(writer, *node->text == ',' ? "" : " ", node->token, node->text, " ");
    if (!node->site || writer->is_plain) {
        ss_bsp_write_expression(writer, node->b);
        return;
    }
    /* The branch that is not taken gives the divisor the type of the division. */
    static const char cause[] = "these two types cannot be divided";
    ss_bsp_mark(writer, node->token, cause);
    BSP_WRITE(writer, "bsp_divisor(bsp, %u, 1 ", node->site);
    ss_bsp_mark(writer, node->token, cause);
    write_between(writer, "? (", node->b, ") : (");
    ss_bsp_write_plain(writer, node->a);
    BSP_WRITE(writer, "))");
}

static void write_index(bsp_writer *writer, const bsp_expression *node)
{
    ss_bsp_write_expression(writer, node->a);
    write_token(writer, "", node->token, "[", "");
    if (!node->site || writer->is_plain) {
        write_between(writer, "", node->b, "]");
        return;
    }
    BSP_WRITE(writer, "bsp_within(bsp, %u, ", node->site);
    ss_bsp_write_plain(writer, node->variable->lengths.items[node->slot]);
    write_between(writer, ", ", node->b, ")]");
}

static void write_integer(bsp_writer *writer, const bsp_expression *node)
{
    const bsp_type *type = node->a->type;
    if (type && type->scalar && type->components == 1 && !ss_bsp_is_floating(type)) {
        ss_bsp_write_expression(writer, node->a);
        return;
    }
    static const char cause[] = "an index or a count must be one integer";
    ss_bsp_mark(writer, node->token, cause);
    write_between(writer, "(", node->a, ") ");
    ss_bsp_mark(writer, node->token, cause);
    BSP_WRITE(writer, "| 0");
}

static void write_call(bsp_writer *writer, const bsp_expression *node)
{
    const bool is_noted = node->is_atomic && writer->module->checked;
    if (is_noted)
        BSP_WRITE(writer, "as_%s(bsp_note_atomic(bsp, as_uint(", node->type->stored);
    write_token(writer, "", node->token, node->text,
                !node->variable ? "("
                : node->a       ? "(bsp, "
                                : "(bsp");
    write_list(writer, node->a, is_noted ? "))))" : ")");
}

static void write_get(bsp_writer *writer, const bsp_expression *node)
{
    const bsp_variable *variable = node->variable;
    if (variable->role == BSP_UNIFORM) {
        write_between(writer, "((ulong)(long)(", node->a, ") < (ulong)bsp_size ? ");
        BSP_WRITE(writer, "%s : (%s)", variable->name, variable->type->name);
        write_between(writer, "(", node->b, "))");
        return;
    }
    BSP_WRITE(writer, "bsp_get_%s(bsp, %u, %s_column, bsp_size, ", node->type->stored, node->site,
              variable->name);
    ss_bsp_write_expression(writer, node->a);
    write_between(writer, ", ", node->b, ")");
}

static void write_query(bsp_writer *writer, const bsp_expression *node)
{
    BSP_WRITE(writer, "bsp_%s(&%s, ", node->slot == BSP_WITHIN ? "within_radius" : node->text,
              node->variable->name);
    write_list(writer, node->a, "");
    if (node->slot == BSP_NEIGHBOURS)
        BSP_WRITE(writer, ", (uint)min(sizeof %s, sizeof %s) / 4", node->a->next->variable->name,
                  node->a->next->next->variable->name);
    BSP_WRITE(writer, ")");
}

static void write_printf(bsp_writer *writer, const bsp_expression *node)
{
    int count = 0;
    for (const bsp_expression *value = node->a; value; value = value->next)
        count++;
    BSP_WRITE(writer, "bsp_print(bsp, %u, %d, (bsp_printed){{", node->site, count);
    bsp_conversion conversion = {.end = node->text};
    for (const bsp_expression *value = node->a; value; value = value->next) {
        ss_bsp_next_conversion(conversion.end, &conversion);
        ss_bsp_mark(writer, value->token, "printf takes one number for each conversion");
        write_between(writer, strchr("diuxXoc", conversion.letter) ? "(long)(" : "bsp_real(", value,
                      "), ");
    }
    BSP_WRITE(writer, count > 0 ? "}})" : "0}})");
}

/* Those of the language's own nodes that need no more than a line. */
static void write_addition(bsp_writer *writer, const bsp_expression *node)
{
    switch (node->kind) {
    case BSP_RANK:
    case BSP_SIZE:
        BSP_WRITE(writer, node->kind == BSP_RANK ? "bsp_rank" : "bsp_size");
        break;
    case BSP_LENGTH:
        BSP_WRITE(writer, "%s_length", node->variable->name);
        break;
    case BSP_LAYOUT:
        BSP_WRITE(writer, "vload3(0, %s_layout.%s)", node->variable->name, node->text);
        break;
    case BSP_PUT:
        write_between(writer, "(void)(", node->a, ", ");
        write_between(writer, "", node->b, ")");
        break;
    case BSP_ASSERT:
    case BSP_TRIP:
    case BSP_COPIES:
        BSP_WRITE(writer, "bsp_%s(bsp, %u, ",
                  node->kind == BSP_ASSERT ? "assert"
                  : node->kind == BSP_TRIP ? "trip"
                                           : "copies",
                  node->site);
        write_between(writer, "(", node->a, "))");
        break;
    case BSP_WATCH:
        BSP_WRITE(writer, "bsp_watch(bsp, %u, ", node->slot);
        write_between(writer, "", node->a, ")");
        break;
    case BSP_RESULT:
        BSP_WRITE(writer, "*(global %s *)bsp_shared->header.results[%u]", node->type->stored,
                  node->slot);
        break;
    default:
        ss_bsp_mark(writer, node->token, "this must be one number");
        BSP_WRITE(writer, "%s", node->text);
        write_between(writer, "(", node->a, ")");
    }
}

/* C's own nodes, which are written as they were read. */
static void write_as_read(bsp_writer *writer, const bsp_expression *node)
{
    switch (node->kind) {
    case BSP_PARENTHESES:
        write_between(writer, "(", node->a, ")");
        break;
    case BSP_BRACES:
        BSP_WRITE(writer, "{");
        write_list(writer, node->a, "}");
        break;
    case BSP_DESIGNATOR:
        BSP_WRITE(writer, ".%s", node->text);
        write_between(writer, " = ", node->a, "");
        break;
    case BSP_PREFIX:
        BSP_WRITE(writer, "%s", node->text);
        write_between(writer, node->a->kind == BSP_PREFIX ? " " : "", node->a, "");
        break;
    case BSP_POSTFIX:
    case BSP_MEMBER:
        write_between(writer, "", node->a, node->a->token->kind == BSP_NUMBER ? " " : "");
        write_token(writer, "", node->token, node->text, "");
        if (node->kind == BSP_MEMBER)
            write_token(writer, "", node->token + 1, node->token[1].text, "");
        break;
    case BSP_CHOICE:
        ss_bsp_write_expression(writer, node->a);
        write_token(writer, " ", node->token, "?", " ");
        ss_bsp_write_expression(writer, node->b);
        write_between(writer, " : ", node->c, "");
        break;
    case BSP_CAST:
        BSP_WRITE(writer, "(%s%.*s)", node->text, node->stars, "****");
        if (node->a)
            ss_bsp_write_expression(writer, node->a);
        break;
    case BSP_SIZEOF:
        BSP_WRITE(writer, "sizeof ");
        ss_bsp_write_plain(writer, node->a);
        break;
    default:
        BSP_WRITE(writer, "%s", node->text);
    }
}

void ss_bsp_write_expression(bsp_writer *writer, const bsp_expression *node)
{
    static void (*const writers[BSP_RESULT + 1])(bsp_writer *, const bsp_expression *) = {
        [BSP_VARIABLE] = write_variable, [BSP_BINARY] = write_binary,   [BSP_ASSIGN] = write_binary,
        [BSP_INDEX] = write_index,       [BSP_ELEMENT] = write_element, [BSP_CALL] = write_call,
        [BSP_GET] = write_get,           [BSP_QUERY] = write_query,     [BSP_PRINTF] = write_printf,
        [BSP_INTEGER] = write_integer};
    ss_bsp_mark(writer, node->token, NULL);
    if (writers[node->kind])
        writers[node->kind](writer, node);
    else if (node->kind >= BSP_RANK)
        write_addition(writer, node);
    else
        write_as_read(writer, node);
}
