/* A pass's life, its names, and all that is bound to it but arrays. */
#include "bsp/bind.h"
#include "bsp/runtime.h"
#include "core/params.h"
#include "geometry/tree/tree.h"

#include <stdio.h>
#include <stdlib.h>

static surfsim_status find_plan(const surfsim_module *module, const char *name,
                                const bsp_plan **out)
{
    BSP_EACH (const bsp_plan, plan, module->passes)
        if (name ? strcmp(plan->token->text, name) == 0 : module->passes.count == 1) {
            *out = plan;
            return SURFSIM_OK;
        }
    surfsim_context *ctx = module->ctx;
    if (name)
        ss_set_message(ctx, "%s has no pass \"%.64s\"; it has", module->file, name);
    else
        ss_set_message(ctx, "%s has several passes, so name one:", module->file);
    BSP_EACH (const bsp_plan, plan, module->passes)
        ss_set_message(ctx, "%s%s %s", surfsim_context_message(ctx), plan_at ? "," : "",
                       plan->token->text);
    return SURFSIM_ERR_ARGUMENT;
}

static surfsim_status make_room(surfsim_pass *pass)
{
    surfsim_context *ctx = pass->ctx;
    const bsp_plan *plan = pass->plan;
    pass->parameter_bytes = sizeof(bsp_header);
    BSP_EACH (const bsp_variable, parameter, plan->parameters)
        if (parameter->role == BSP_UNIFORM)
            pass->parameter_bytes = parameter->offset + parameter->type->bytes;
    SS_TRY(SS_ALLOC(ctx, pass->given, pass->parameter_bytes));
    SS_TRY(SS_ALLOC(ctx, pass->left, pass->parameter_bytes));
    SS_TRY(SS_ALLOC(ctx, pass->arrays, plan->arrays.count));
    pass->trees = ss_alloc(ctx, plan->trees.count, sizeof(void *));
    if (!pass->trees)
        return SURFSIM_ERR_MEMORY;
    SS_TRY(SS_ALLOC(ctx, pass->functions, plan->functions.count));
    SS_TRY(SS_ALLOC(ctx, pass->columns, plan->columns.count));
    SS_TRY(SS_ALLOC(ctx, pass->twins, plan->columns.count));
    SS_TRY(SS_ALLOC(ctx, pass->thread_s, plan->operations.count));
    return ss_buffer_create(ctx, plan->uniform_type->bytes, &pass->uniforms);
}

surfsim_status surfsim_pass_create(surfsim_module *module, const char *name, surfsim_pass **out)
{
    if (!module || !out)
        return SURFSIM_ERR_ARGUMENT;
    *out = NULL;
    const bsp_plan *plan;
    SS_TRY(find_plan(module, name, &plan));
    SS_TRY(ss_bsp_build(module));
    surfsim_pass *pass;
    SS_TRY(SS_ALLOC(module->ctx, pass, 1));
    pass->ctx = module->ctx;
    pass->module = module;
    pass->plan = plan;
    const surfsim_status status = make_room(pass);
    if (status == SURFSIM_OK)
        *out = pass;
    else
        surfsim_pass_destroy(pass);
    return status;
}

void surfsim_pass_destroy(surfsim_pass *pass)
{
    if (!pass)
        return;
    surfsim_context *ctx = pass->ctx;
    ss_loans_end_all(ctx, &pass->loans);
    for (size_t a = 0; pass->arrays && a < pass->plan->arrays.count; a++)
        ss_bsp_release_array(ctx, &pass->arrays[a]);
    for (size_t w = 0; w < BSP_MAX_WATCHES; w++)
        ss_bsp_release_array(ctx, &pass->watches[w]);
    for (size_t c = 0; pass->twins && c < pass->plan->columns.count; c++) {
        ss_buffer_release(ctx, &pass->columns[c]);
        ss_buffer_release(ctx, &pass->twins[c]);
    }
    ss_buffer *const buffers[] = {&pass->uniforms, &pass->spare,  &pass->order,
                                  &pass->records,  &pass->faults, &pass->watch_values};
    for (size_t b = 0; b < SS_COUNT(buffers); b++)
        ss_buffer_release(ctx, buffers[b]);
    void *const blocks[] = {pass->given, pass->left,      pass->arrays,
                            pass->trees, pass->functions, pass->columns,
                            pass->twins, pass->thread_s,  pass};
    for (size_t b = 0; b < SS_COUNT(blocks); b++)
        free(blocks[b]);
}

surfsim_context *ss_pass_context(const surfsim_pass *pass)
{
    return pass->ctx;
}

size_t surfsim_pass_symbol_count(const surfsim_pass *pass)
{
    if (!pass)
        return 0;
    return pass->plan->parameters.count + pass->plan->functions.count + pass->module->watches.count;
}

static surfsim_pass_symbol_info name_info(const surfsim_pass *pass, size_t index)
{
    const bsp_list *parameters = &pass->plan->parameters, *functions = &pass->plan->functions;
    surfsim_pass_symbol_info info = {0};
    const bsp_token *token;
    if (index < parameters->count) {
        const bsp_variable *parameter = parameters->items[index];
        token = parameter->token;
        info.role = parameter->role == BSP_TREE    ? SURFSIM_PASS_TREE
                    : parameter->role == BSP_ARRAY ? SURFSIM_PASS_ARRAY
                                                   : SURFSIM_PASS_SCALAR;
        info.type = parameter->type ? (int32_t)parameter->type->scalar : 0;
        info.components = parameter->type ? parameter->type->components : 0;
        info.is_input = parameter->is_input;
        info.is_output = parameter->is_output;
    } else if (index - parameters->count < functions->count) {
        token = functions->items[index - parameters->count];
        info.role = SURFSIM_PASS_FUNCTION;
        info.is_input = true;
    } else {
        token = pass->module->watches.items[index - parameters->count - functions->count];
        info.role = SURFSIM_PASS_WATCH;
        info.type = SURFSIM_FLOAT32;
        info.components = info.is_output = 1;
    }
    snprintf(info.name, sizeof info.name, "%s", token->text);
    info.line = token->line;
    return info;
}

surfsim_status surfsim_pass_symbol(const surfsim_pass *pass, size_t index,
                                   surfsim_pass_symbol_info *out)
{
    if (!pass || !out)
        return SURFSIM_ERR_ARGUMENT;
    if (index >= surfsim_pass_symbol_count(pass))
        return ss_fail(pass->ctx, SURFSIM_ERR_ARGUMENT, "name %zu was asked for, but there are %zu",
                       index, surfsim_pass_symbol_count(pass));
    const surfsim_pass_symbol_info info = name_info(pass, index);
    ss_struct_write(out, out->size, &info, sizeof info);
    return SURFSIM_OK;
}

surfsim_status ss_bsp_find(const surfsim_pass *pass, const char *name, surfsim_pass_role role,
                           size_t *index)
{
    static const char *const roles[] = {"", "scalar", "array", "tree", "host function"};
    const size_t count = surfsim_pass_symbol_count(pass);
    for (*index = 0; name && *index < count; ++*index) {
        const surfsim_pass_symbol_info info = name_info(pass, *index);
        if (info.role == (int32_t)role && strcmp(info.name, name) == 0)
            return SURFSIM_OK;
    }
    surfsim_context *ctx = pass->ctx;
    ss_set_message(ctx, "the pass %s has no %s \"%.64s\"; it has", pass->plan->token->text,
                   roles[role], name ? name : "");
    int listed = 0;
    for (size_t other = 0; other < count; other++) {
        const surfsim_pass_symbol_info info = name_info(pass, other);
        if (info.role == (int32_t)role)
            ss_set_message(ctx, "%s%s %s", surfsim_context_message(ctx), listed++ ? "," : "",
                           info.name);
    }
    return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "%s%s", surfsim_context_message(ctx),
                   listed ? "" : " none");
}

surfsim_status ss_bsp_require_idle(const surfsim_pass *pass)
{
    if (pass->is_running)
        return ss_fail(pass->ctx, SURFSIM_ERR_BUSY, "the pass %s is running",
                       pass->plan->token->text);
    return ss_loans_require_none(pass->ctx, &pass->loans, "pass");
}

static surfsim_status find_scalar(const surfsim_pass *pass, const char *name, size_t count,
                                  size_t *index)
{
    SS_TRY(ss_bsp_find(pass, name, SURFSIM_PASS_SCALAR, index));
    const bsp_type *type = ((const bsp_variable *)pass->plan->parameters.items[*index])->type;
    if (count != (size_t)type->components)
        return ss_fail(pass->ctx, SURFSIM_ERR_ARGUMENT, "%s is %s, which has %d number(s), not %zu",
                       name, type->name, type->components, count);
    return SURFSIM_OK;
}

surfsim_status surfsim_pass_set(surfsim_pass *pass, const char *name, const double *values,
                                size_t count)
{
    if (!pass || !values)
        return SURFSIM_ERR_ARGUMENT;
    size_t index;
    SS_TRY(find_scalar(pass, name, count, &index));
    const bsp_variable *parameter = pass->plan->parameters.items[index];
    const bsp_type *type = parameter->type;
    if (!parameter->is_input)
        return ss_fail(pass->ctx, SURFSIM_ERR_ARGUMENT,
                       "%s is an output; declare it inout to give it a first value", name);
    const bool is_bool = strcmp(type->name, "bool") == 0;
    uint64_t numbers[BSP_RECORD_WORDS] = {0};
    for (size_t n = 0; n < count; n++)
        if (!ss_bsp_write_number(type->scalar, numbers, n, values[n]) || (is_bool && values[n] > 1))
            return ss_fail(pass->ctx, SURFSIM_ERR_ARGUMENT, "%s is %s, which cannot hold %.17g",
                           name, type->name, values[n]);
    memcpy(pass->given + parameter->offset, numbers, type->bytes);
    memcpy(pass->left + parameter->offset, numbers, type->bytes);
    pass->is_given[index] = true;
    return SURFSIM_OK;
}

surfsim_status surfsim_pass_get(const surfsim_pass *pass, const char *name, double *values,
                                size_t count)
{
    if (!pass || !values)
        return SURFSIM_ERR_ARGUMENT;
    size_t index;
    SS_TRY(find_scalar(pass, name, count, &index));
    const bsp_variable *parameter = pass->plan->parameters.items[index];
    for (size_t n = 0; n < count; n++)
        values[n] = ss_bsp_read_number(parameter->type->scalar, pass->left + parameter->offset, n);
    return SURFSIM_OK;
}

surfsim_status surfsim_pass_bind_tree(surfsim_pass *pass, const char *name,
                                      const surfsim_tree *tree)
{
    static const char *const kinds[] = {
        [KD_POINTS] = "points", [KD_TRIANGLES] = "triangles", [KD_TETRAHEDRA] = "tetrahedra"};
    if (!pass || !tree)
        return SURFSIM_ERR_ARGUMENT;
    size_t index;
    SS_TRY(ss_bsp_find(pass, name, SURFSIM_PASS_TREE, &index));
    const bsp_variable *parameter = pass->plan->parameters.items[index];
    if (ss_kd_context_of(tree) != pass->ctx)
        return ss_fail(pass->ctx, SURFSIM_ERR_ARGUMENT, "the tree for %s is of another context",
                       name);
    if (parameter->corners && parameter->corners != (int)ss_kd_of(tree)->kind)
        return ss_bsp_fail(pass->module, parameter->token,
                           "the pass searches '%s' as a tree of %s, but this one holds %s", name,
                           kinds[parameter->corners], kinds[ss_kd_of(tree)->kind]);
    pass->trees[parameter->number] = tree;
    pass->is_given[index] = true;
    return SURFSIM_OK;
}

surfsim_status surfsim_pass_bind_function(surfsim_pass *pass, const char *name,
                                          surfsim_pass_host_fn *function, void *user)
{
    if (!pass || !function)
        return SURFSIM_ERR_ARGUMENT;
    size_t index;
    SS_TRY(ss_bsp_find(pass, name, SURFSIM_PASS_FUNCTION, &index));
    pass->functions[index - pass->plan->parameters.count] = (bsp_bound_function){function, user};
    return SURFSIM_OK;
}
