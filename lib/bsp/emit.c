/* A module as one OpenCL program. */
#include "bsp/emit.h"

#include "core/path.h"

extern const ss_program ss_program_pass_prelude, ss_program_pass_searches;

/* The user's name for the file goes into no source as it is. */
static const char *label_of(surfsim_module *module)
{
    char *label = (char *)ss_bsp_format(module, "%.60s", ss_file_name(module->file));
    for (char *c = label; *c; c++)
        if (!strchr("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.-", *c))
            *c = '_';
    return *label && strcmp(label, "generated") != 0 ? label : "pass";
}

static void write_helpers(bsp_writer *writer, const bsp_type *type)
{
    if (!type->scalar && *type->name && type->name != type->stored)
        BSP_WRITE(writer, "\ntypedef %s %s;", type->name, type->stored);
    if (!type->in_array || strcmp(type->name, "bool") == 0)
        return;
    if (type->components == 3)
        BSP_WRITE(writer, "\nBSP_ELEMENTS_OF(%s, %s, vload3, vstore3, BSP_ZERO_NUMBER)", type->name,
                  ss_bsp_scalar_name(type->scalar));
    else
        BSP_WRITE(writer, "\nBSP_ELEMENTS_OF(%s, %s, BSP_WHOLE_LOAD, BSP_WHOLE_STORE, BSP_ZERO_%s)",
                  type->stored, type->stored, type->scalar ? "NUMBER" : "STRUCT");
}

static const char *identity_of(const bsp_fold *fold)
{
    static const char *const limits[][2] = {[SURFSIM_INT8] = {"CHAR_MIN", "CHAR_MAX"},
                                            [SURFSIM_UINT8] = {"0", "UCHAR_MAX"},
                                            [SURFSIM_INT16] = {"SHRT_MIN", "SHRT_MAX"},
                                            [SURFSIM_UINT16] = {"0", "USHRT_MAX"},
                                            [SURFSIM_INT32] = {"INT_MIN", "INT_MAX"},
                                            [SURFSIM_UINT32] = {"0", "UINT_MAX"},
                                            [SURFSIM_INT64] = {"LONG_MIN", "LONG_MAX"},
                                            [SURFSIM_UINT64] = {"0", "ULONG_MAX"},
                                            [SURFSIM_FLOAT32] = {"-INFINITY", "INFINITY"},
                                            [SURFSIM_FLOAT64] = {"-INFINITY", "INFINITY"}};
    if (*fold->operation == 'M')
        return limits[fold->type->scalar][strcmp(fold->operation, "MIN") == 0];
    return strcmp(fold->operation, "AND") == 0 ? "-1" : "0";
}

static void write_fold(bsp_writer *writer, const bsp_fold *fold, const char *macro)
{
    BSP_WRITE(writer, "\n%s(%s, %s, BSP_%s, %s)", macro, fold->name, fold->type->stored,
              fold->operation, identity_of(fold));
}

static void write_member(bsp_writer *writer, const bsp_variable *variable, const char *before,
                         const char *name)
{
    if (variable->lengths.count > 0)
        ss_bsp_user_line(writer, variable->token);
    else
        ss_bsp_new_line(writer);
    BSP_WRITE(writer, "%s%s ", before, variable->type->stored);
    ss_bsp_write_declarator(writer, variable, name);
    BSP_WRITE(writer, ";");
}

static void leave_user_lines(bsp_writer *writer)
{
    BSP_WRITE(writer, "\n#line 1 \"generated\"");
    writer->line = 0;
}

static void write_pass(bsp_writer *writer, const bsp_plan *plan)
{
    BSP_WRITE(writer, "\n\n/* pass %s */\ntypedef struct {\n    bsp_header header;",
              plan->token->text);
    writer->indent++;
    BSP_EACH (const bsp_variable, uniform, plan->uniforms)
        write_member(writer, uniform, "", uniform->name);
    writer->indent--;
    BSP_WRITE(writer, "\n} %s;", plan->uniform_type->name);
    BSP_EACH (const bsp_variable, variable, plan->privates)
        if (variable->storage && variable->storage != variable->type)
            write_member(writer, variable, "typedef ", variable->storage->name);
    leave_user_lines(writer);
    BSP_EACH (const bsp_operation, operation, plan->operations)
        if (operation->kind == BSP_DO_STEP)
            ss_bsp_write_kernel(writer, plan, operation->step);
}

static void write_probe(bsp_writer *writer)
{
    size_t count = 0;
    BSP_EACH (const bsp_type, type, writer->module->types) {
        if (!type->in_buffer || type->bytes)
            continue;
        if (count == 0)
            BSP_WRITE(writer, "\n\nKERNEL bsp_probe(uint count, global ulong *sizes)\n{\n"
                              "    FOR_ITEMS (i, count) {");
        BSP_WRITE(writer, "\n        sizes[%zu] = sizeof(%s);", count++, type->stored);
    }
    BSP_WRITE(writer, count > 0 ? "\n    }\n}\n" : "\n");
}

void ss_bsp_emit(surfsim_module *module)
{
    const bsp_token *end = module->tokens;
    while (end->kind != BSP_END)
        end++;
    bsp_writer writer = {module, .pieces = ss_bsp_alloc(module, (end->line + 1) * sizeof(int))};
    module->label = label_of(module);
    BSP_WRITE(&writer, "#define BSP_CHECKED %d\n#define BSP_DOUBLE %d\n%s%s", module->checked,
              module->has_double, ss_program_pass_prelude.source,
              module->queries ? ss_program_pass_searches.source : "");
    BSP_WRITE(&writer, "\n/* Generated from %s. */", module->label);
    BSP_EACH (const bsp_statement, item, module->items)
        ss_bsp_write_statement(&writer, item);
    leave_user_lines(&writer);
    if (ss_bsp_number_type(module, "bool")->in_array)
        ss_bsp_number_type(module, "uchar")->in_array = true;
    BSP_EACH (const bsp_type, type, module->types)
        write_helpers(&writer, type);
    BSP_EACH (const bsp_fold, fold, module->folds) {
        write_fold(&writer, fold, "BSP_FOLD");
        if (fold->scans)
            write_fold(&writer, fold, "BSP_SCAN");
    }
    BSP_EACH (const bsp_plan, plan, module->passes)
        write_pass(&writer, plan);
    write_probe(&writer);
    module->program = (ss_program){"pass's", module->source.chars};
}
