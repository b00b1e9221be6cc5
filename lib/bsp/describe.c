/* A pass's plan, for people to read. */
#include "bsp/compiler.h"

#define SAY(...) ss_bsp_print(module, &module->plan, __VA_ARGS__)

static void describe_step(surfsim_module *module, const bsp_step *step)
{
    SAY("run %s %s", step->name, step->on_threads ? "on each thread" : "once");
    for (int stores = 0; stores < 2; stores++) {
        const char *before = stores ? "; stores " : "; loads ";
        BSP_EACH (const bsp_use, use, step->uses) {
            if (use->variable->role != BSP_PRIVATE ||
                !(stores ? use->stores : use->loads || use->fetched))
                continue;
            SAY("%s%s", before, use->variable->token->text);
            before = ", ";
        }
    }
}

static void describe_sync(surfsim_module *module, const bsp_plan *plan,
                          const bsp_operation *operation)
{
    static const char *const names[] = {
        [BSP_REDUCE] = "reduce", [BSP_SCAN] = "scan", [BSP_SORT] = "sort",
        [BSP_KILL] = "kill",     [BSP_FORK] = "fork", [BSP_HOST] = "call"};
    const bsp_sync *sync = operation->sync;
    SAY("%s", names[sync->kind]);
    if (sync->fold)
        SAY(" with %s", sync->fold->name);
    if (sync->kind == BSP_HOST)
        SAY(" the host's %s", ((const bsp_token *)plan->functions.items[sync->function])->text);
    if (sync->fold || sync->kind == BSP_HOST)
        return;
    const char *before = "; moves ";
    BSP_EACH (const bsp_variable, variable, plan->privates)
        if (ss_bsp_has(&operation->live_out, variable) && variable != sync->result) {
            SAY("%s%s", before, variable->token->text);
            before = ", ";
        }
}

static void describe_operation(surfsim_module *module, const bsp_plan *plan,
                               const bsp_operation *operation)
{
    const char *array = operation->variable ? operation->variable->token->text : NULL;
    switch (operation->kind) {
    case BSP_DO_STEP:
        describe_step(module, operation->step);
        break;
    case BSP_DO_SPAWN:
        SAY(array ? "spawn a thread for each element of %s" : "spawn that many threads%s",
            array ? array : "");
        break;
    case BSP_DO_ALLOCATE:
        SAY("give %s that many elements", array);
        break;
    case BSP_DO_BRANCH:
    case BSP_DO_JUMP:
        SAY("%sgo to %zu", operation->kind == BSP_DO_BRANCH ? "if false, " : "",
            operation->target + 1);
        break;
    case BSP_DO_DELIVER:
        SAY("deliver what was put");
        break;
    case BSP_DO_SYNC:
        describe_sync(module, plan, operation);
    }
}

void ss_bsp_describe(surfsim_module *module, const bsp_plan *plan)
{
    SAY("pass %s\n", plan->token->text);
    for (size_t at = 0; at < plan->operations.count; at++) {
        const bsp_operation *operation = plan->operations.items[at];
        SAY("%4zu  line %-4d ", at + 1, operation->token->line);
        describe_operation(module, plan, operation);
        SAY("\n");
    }
    for (size_t column = 0; column < plan->columns.count; column++) {
        SAY("      column %zu", column + 1);
        const char *before = ": ";
        BSP_EACH (const bsp_variable, variable, plan->privates)
            if (variable->column == (int)column) {
                SAY("%s%s %s (line %d)", before, variable->type->name, variable->token->text,
                    variable->token->line);
                before = ", ";
            }
        SAY("\n");
    }
}
