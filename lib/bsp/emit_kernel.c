/* One step as a kernel: it loads what it uses, and stores what it writes that is still live. */
#include "bsp/emit.h"

#define LINE(writer, ...) (ss_bsp_new_line(writer), BSP_WRITE(writer, __VA_ARGS__))

/* NULL unless the variable is the term of a reduction that this step starts. */
static const bsp_fold *fold_of_term(const bsp_step *step, const bsp_variable *variable)
{
    BSP_EACH (const bsp_sync, reduction, step->reductions)
        if (reduction->operands.items[0] == variable)
            return reduction->fold;
    return NULL;
}

static const char *kind_of(const bsp_variable *term)
{
    return ss_bsp_is_floating(term->type) ? "REALS" : "INTEGERS";
}

static void write_array_parameters(bsp_writer *writer, const bsp_use *use)
{
    const bsp_variable *array = use->variable;
    const char *name = array->name;
    LINE(writer, ", global %s%s *restrict %s, int %s_length", use->written ? "" : "const ",
         array->type->components == 3 ? ss_bsp_scalar_name(array->type->scalar)
                                      : array->type->stored,
         name, name);
    if (writer->module->checked)
        BSP_WRITE(writer, ", global uchar *%s_is_set, global uint *%s_shadow", name, name);
    if (use->needs_layout)
        BSP_WRITE(writer, ", bsp_layout %s_layout", name);
}

static void write_parameters(bsp_writer *writer, const bsp_use *use)
{
    const bsp_variable *variable = use->variable;
    if (variable->role == BSP_TREE)
        LINE(writer, ", BSP_TREE_PARAMETERS(%s)", variable->name);
    else if (variable->role == BSP_ARRAY)
        write_array_parameters(writer, use);
    if (variable->role != BSP_PRIVATE || !(use->loads || use->stores || use->fetched))
        return;
    LINE(writer, ", global %s *restrict %s_column", variable->storage->stored, variable->name);
    if (ss_bsp_needs_twin(use))
        BSP_WRITE(writer, ", global %s *restrict %s_twin", variable->storage->stored,
                  variable->name);
}

static void write_description(bsp_writer *writer, const bsp_use *use)
{
    const char *name = use->variable->name;
    if (use->variable->role == BSP_TREE)
        LINE(writer, "BSP_TREE(%s);", name);
    if (use->accesses.count == 0)
        return;
    LINE(writer, "const bsp_array %s_about = {%s_length", name, name);
    if (writer->module->checked)
        BSP_WRITE(writer, ", %d, %zu, %s_is_set, %s_shadow", use->variable->number,
                  use->accesses.count, name, name);
    BSP_WRITE(writer, "};");
}

static const char *place_of(const bsp_writer *writer, const bsp_variable *variable, bool in_twin)
{
    if (variable->role == BSP_UNIFORM)
        return ss_bsp_format(writer->module, "bsp_shared->%s", variable->name);
    return ss_bsp_format(writer->module, "%s_%s[bsp_rank]", variable->name,
                         in_twin ? "twin" : "column");
}

static void write_load(bsp_writer *writer, const bsp_use *use)
{
    const bsp_variable *variable = use->variable;
    if (use->declared || !(use->loads || use->defined))
        return;
    LINE(writer, "%s ", variable->type->name);
    ss_bsp_write_declarator(writer, variable, variable->name);
    if (use->loads && variable->lengths.count > 0)
        BSP_WRITE(writer, "; BSP_LOAD_ALL(%s, %s, %s)", variable->type->stored, variable->name,
                  place_of(writer, variable, false));
    else if (use->loads)
        BSP_WRITE(writer, " = %s", place_of(writer, variable, false));
    BSP_WRITE(writer, ";");
}

static void write_store(bsp_writer *writer, const bsp_use *use)
{
    const bsp_variable *variable = use->variable;
    if (!use->stores)
        return;
    const char *place = place_of(writer, variable, ss_bsp_needs_twin(use));
    const bsp_fold *fold = fold_of_term(writer->step, variable);
    if (fold)
        LINE(writer, "BSP_KEEP_%s(%s, %s);", kind_of(variable), fold->name, variable->name);
    else if (variable->lengths.count > 0)
        LINE(writer, "BSP_STORE_ALL(%s, %s, %s);", variable->type->stored, variable->name, place);
    else
        LINE(writer, "%s = %s;", place, variable->name);
}

static void write_thread(bsp_writer *writer, const bsp_step *step)
{
    writer->indent++;
    LINE(writer, "if (!bsp_start(bsp, %s, bsp_size)) break;", step->on_threads ? "bsp_rank" : "-1");
    BSP_EACH (const bsp_use, use, step->uses)
        if (use->variable->role == (step->on_threads ? BSP_PRIVATE : BSP_UNIFORM))
            write_load(writer, use);
    BSP_EACH (const bsp_expression, put, step->puts) {
        ss_bsp_new_line(writer);
        ss_bsp_write_declaration(writer, put->a->a->variable, NULL);
        ss_bsp_write_declaration(writer, put->b->a->variable, NULL);
    }
    BSP_EACH (const bsp_statement, statement, step->statements)
        ss_bsp_write_statement(writer, statement);
    BSP_WRITE(writer, "\n#line 1 \"generated\"");
    writer->line = 0;
    BSP_EACH (const bsp_use, use, step->uses)
        write_store(writer, use);
    LINE(writer, "bsp_end(bsp);");
    writer->indent--;
    LINE(writer, "}");
}

/* The threads' code once more, for the blocks in which no index with an offset can stray. */
static void write_untested_threads(bsp_writer *writer, const bsp_step *step)
{
    const char *before = "if (";
    BSP_EACH (const bsp_use, use, step->uses)
        BSP_EACH (const bsp_expression, element, use->accesses)
            if (element->offset) {
                LINE(writer, "%sBSP_BLOCK_FITS(%s_length, %s)", before, use->variable->name,
                     element->offset);
                before = " && ";
            }
    BSP_WRITE(writer, ") BSP_FOR_THREADS_OF_BLOCK {");
    writer->block_fits = true;
    write_thread(writer, step);
    writer->block_fits = false;
    BSP_WRITE(writer, " else");
}

static void write_blocks(bsp_writer *writer, const bsp_step *step)
{
    LINE(writer, step->reductions.count > 0 ? "BSP_FOR_TILES {" : "BSP_FOR_BLOCKS {");
    writer->indent++;
    BSP_EACH (const bsp_sync, reduction, step->reductions) {
        const bsp_variable *term = reduction->operands.items[0];
        LINE(writer, "BSP_START_%s(%s, %s, %s);", kind_of(term), reduction->fold->name,
             term->type->stored, term->name);
    }
    if (step->has_offsets)
        write_untested_threads(writer, step);
    LINE(writer, "BSP_FOR_THREADS_OF_BLOCK {");
    write_thread(writer, step);
    BSP_EACH (const bsp_sync, reduction, step->reductions) {
        const bsp_variable *term = reduction->operands.items[0];
        LINE(writer, "BSP_FOLD_%s(%s, %s);", kind_of(term), reduction->fold->name, term->name);
    }
    writer->indent--;
    LINE(writer, "}");
}

void ss_bsp_write_kernel(bsp_writer *writer, const bsp_plan *plan, const bsp_step *step)
{
    writer->step = step;
    LINE(writer, "\nKERNEL %s(BSP_PARAMETERS(%s)", step->name, plan->uniform_type->name);
    writer->indent++;
    BSP_EACH (const bsp_use, use, step->uses)
        write_parameters(writer, use);
    BSP_WRITE(writer, ")\n{");
    LINE(writer, "START_KERNEL;");
    LINE(writer, "BSP_BEGIN();");
    BSP_EACH (const bsp_use, use, step->uses) {
        write_description(writer, use);
        /* In code that runs once, idle lanes must not read what the one thread writes. */
        if (use->variable->role == BSP_UNIFORM && step->on_threads)
            write_load(writer, use);
    }
    if (step->reductions.count > 0 || step->has_offsets) {
        write_blocks(writer, step);
    } else {
        LINE(writer, "BSP_FOR_THREADS {");
        write_thread(writer, step);
    }
    LINE(writer, "BSP_FINISH();");
    writer->indent--;
    LINE(writer, "}");
}
