/* A module's life: translated on the host, then built by the driver at first need. */
#include "bsp/compiler.h"
#include "core/params.h"

#include <stdlib.h>

void surfsim_module_params_init(surfsim_module_params *params, size_t size)
{
    const surfsim_module_params defaults = {.file = "pass"};
    ss_struct_write(params, size, &defaults, sizeof defaults);
}

static void run_stages(surfsim_module *module, const char *text, size_t bytes)
{
    module->file = ss_bsp_format(module, "%s", module->file);
    ss_bsp_lex(module, text, bytes);
    ss_bsp_parse(module);
    BSP_EACH (bsp_plan, plan, module->passes) {
        ss_bsp_lower(module, plan);
        ss_bsp_assign_columns(module, plan);
        ss_bsp_describe(module, plan);
    }
    ss_bsp_emit(module);
}

static surfsim_status translate(surfsim_module *module, const char *text, size_t bytes)
{
    if (setjmp(module->failure) == 0)
        run_stages(module, text, bytes);
    return module->status;
}

surfsim_status ss_module_create(surfsim_context *ctx, const surfsim_module_params *params,
                                const char *text, size_t bytes, bool optimised,
                                surfsim_module **out)
{
    if (!ctx || !out)
        return SURFSIM_ERR_ARGUMENT;
    *out = NULL;
    if (!text && bytes > 0)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "the text of the pass is NULL");
    surfsim_module_params chosen;
    surfsim_module_params_init(&chosen, sizeof chosen);
    SS_TRY(ss_params_read(ctx, &chosen, sizeof chosen, params));
    surfsim_module *module;
    SS_TRY(SS_ALLOC(ctx, module, 1));
    module->ctx = ctx;
    module->file = chosen.file ? chosen.file : "pass";
    module->checked = chosen.checked != 0;
    module->optimised = optimised;
    const surfsim_status status = translate(module, text ? text : "", bytes);
    if (status == SURFSIM_OK)
        *out = module;
    else
        surfsim_module_destroy(module);
    return status;
}

surfsim_status surfsim_module_create(surfsim_context *ctx, const surfsim_module_params *params,
                                     const char *text, size_t bytes, surfsim_module **out)
{
    return ss_module_create(ctx, params, text, bytes, true, out);
}

void surfsim_module_destroy(surfsim_module *module)
{
    if (!module)
        return;
    ss_program_release(module->ctx, &module->program);
    ss_bsp_release_blocks(module);
    free(module);
}

const char *surfsim_module_pass_name(const surfsim_module *module, size_t index)
{
    if (!module || index >= module->passes.count)
        return NULL;
    return ((const bsp_plan *)module->passes.items[index])->token->text;
}

const char *surfsim_module_source(const surfsim_module *module)
{
    return module ? module->source.chars : "";
}

const char *surfsim_module_plan(const surfsim_module *module)
{
    return module ? module->plan.chars : "";
}
