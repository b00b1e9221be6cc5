/* Which variables live across a cut, and which buffer each gets. */
#include "bsp/compiler.h"
#include "cl/geometry/tree/layout.h"

#include <stdlib.h>

/* The operations during which a variable or a column is in use. */
typedef struct life {
    uint64_t words[BSP_MAX_OPERATIONS / 64];
} life;

static void find_effects(bsp_operation *operation)
{
    if (operation->kind == BSP_DO_STEP) {
        BSP_EACH (const bsp_use, use, operation->step->uses) {
            if (use->variable->role == BSP_PRIVATE && (use->used || use->fetched))
                ss_bsp_include(&operation->uses, use->variable);
            if (use->variable->role == BSP_PRIVATE && use->defined)
                ss_bsp_include(&operation->defines, use->variable);
        }
    } else if (operation->kind == BSP_DO_DELIVER) {
        BSP_EACH (const bsp_expression, put, operation->step->puts) {
            ss_bsp_include(&operation->uses, put->variable);
            ss_bsp_include(&operation->uses, put->a->a->variable);
            ss_bsp_include(&operation->uses, put->b->a->variable);
        }
    } else if (operation->kind == BSP_DO_SYNC) {
        BSP_EACH (const bsp_variable, operand, operation->sync->operands)
            ss_bsp_include(&operation->uses, operand);
        if (operation->sync->result)
            ss_bsp_include(&operation->defines, operation->sync->result);
    }
}

/* in = use + (out - def). True if that changed anything. */
static bool flow_back(const bsp_list *operations, size_t at, const bsp_set *always)
{
    static const bsp_operation end = {0};
    bsp_operation *operation = operations->items[at];
    const size_t first = operation->kind == BSP_DO_JUMP ? operation->target : at + 1;
    const size_t second = operation->kind == BSP_DO_BRANCH ? operation->target : first;
    const bsp_operation *a = first < operations->count ? operations->items[first] : &end;
    const bsp_operation *b = second < operations->count ? operations->items[second] : &end;
    bool changed = false;
    for (size_t w = 0; w < SS_COUNT(always->words); w++) {
        const uint64_t out = a->live_in.words[w] | b->live_in.words[w] | always->words[w];
        const uint64_t in =
            operation->uses.words[w] | (out & ~operation->defines.words[w]) | always->words[w];
        changed |= in != operation->live_in.words[w];
        operation->live_out.words[w] = out;
        operation->live_in.words[w] = in;
    }
    return changed;
}

static bool holds_pointer(const bsp_variable *variable)
{
    return variable->stars || variable->type->holds_pointer;
}

static void find_lives(const surfsim_module *module, const bsp_plan *plan)
{
    bsp_set always = {0};
    BSP_EACH (const bsp_variable, variable, plan->privates)
        if (!module->optimised && !holds_pointer(variable))
            ss_bsp_include(&always, variable);
    BSP_EACH (bsp_operation, operation, plan->operations)
        find_effects(operation);
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t at = plan->operations.count; at-- > 0;)
            changed |= flow_back(&plan->operations, at, &always);
    }
}

/* 0 if only the driver can tell. */
static uint32_t bytes_of(const bsp_variable *variable)
{
    uint64_t bytes = variable->type->bytes;
    BSP_EACH (const bsp_expression, length, variable->lengths) {
        if (length->kind != BSP_WORD ||
            strspn(length->text, "0123456789") != strlen(length->text) || *length->text == '0' ||
            strlen(length->text) > 5 || bytes > UINT16_MAX)
            return 0;
        bytes *= strtoul(length->text, NULL, 10);
    }
    return bytes > INT32_MAX ? 0 : (uint32_t)bytes;
}

static void choose_storage(surfsim_module *module, bsp_variable *variable)
{
    variable->storage = variable->type;
    if (variable->lengths.count > 0) {
        variable->storage = ss_bsp_new_type(
            module, ss_bsp_format(module, "%s_type", variable->name), variable->token);
        variable->storage->bytes = bytes_of(variable);
    }
    variable->storage->in_buffer = variable->type->in_buffer = true;
}

static bool can_share(const bsp_variable *a, const bsp_variable *b, const life *of_a,
                      const life *of_b)
{
    for (size_t w = 0; w < SS_COUNT(of_a->words); w++)
        if (of_a->words[w] & of_b->words[w])
            return false;
    return a->storage == b->storage ||
           (a->storage->bytes && a->storage->bytes == b->storage->bytes);
}

static bool find_life(const bsp_plan *plan, const bsp_variable *variable, life *out)
{
    bool lives = false;
    for (size_t at = 0; at < plan->operations.count; at++) {
        const bsp_operation *operation = plan->operations.items[at];
        if (ss_bsp_has(&operation->live_in, variable) ||
            ss_bsp_has(&operation->live_out, variable)) {
            out->words[at / 64] |= UINT64_C(1) << at % 64;
            lives = true;
        }
    }
    return lives;
}

static void share_columns(surfsim_module *module, bsp_plan *plan)
{
    life *taken = ss_bsp_alloc(module, plan->privates.count * sizeof *taken);
    BSP_EACH (bsp_variable, variable, plan->privates) {
        life own = {0};
        if (!find_life(plan, variable, &own))
            continue;
        if (holds_pointer(variable))
            ss_bsp_refuse(module, variable->token,
                          "'%s' holds a pointer, which cannot be kept across a barrier",
                          variable->token->text);
        choose_storage(module, variable);
        size_t column = 0;
        while (column < plan->columns.count &&
               !can_share(variable, plan->columns.items[column], &own, &taken[column]))
            column++;
        if (column == plan->columns.count)
            ss_bsp_add(module, &plan->columns, variable);
        variable->column = (int)column;
        for (size_t w = 0; w < SS_COUNT(own.words); w++)
            taken[column].words[w] |= own.words[w];
    }
}

static bool could_race(const bsp_use *use)
{
    bool has_plain = false;
    BSP_EACH (const bsp_expression, access, use->accesses)
        has_plain |= !access->is_atomic;
    return has_plain && use->written;
}

/* Gives the bytes that it adds to the kernel's arguments. */
static size_t settle_use(const surfsim_module *module, const bsp_operation *operation, bsp_use *use)
{
    const size_t pointer = sizeof(uint64_t);
    const bsp_variable *variable = use->variable;
    if (variable->role == BSP_TREE)
        return 4 * pointer + sizeof(kd_box) + sizeof(bsp_frame) + sizeof(float);
    if (variable->role == BSP_ARRAY) {
        use->shadowed = module->checked && operation->step->on_threads && could_race(use);
        return (module->checked ? 4 : 2) * pointer + use->needs_layout * (sizeof(bsp_layout) + 4);
    }
    use->loads = use->used;
    use->stores = use->written;
    if (variable->role == BSP_UNIFORM)
        return 0;
    use->stores &= ss_bsp_has(&operation->live_out, variable);
    return pointer * ((use->loads || use->stores || use->fetched) + ss_bsp_needs_twin(use));
}

/* Parameters come first, so the host knows where they are whatever follows. */
static void lay_out_uniforms(surfsim_module *module, bsp_plan *plan)
{
    size_t end = sizeof(bsp_header);
    bool is_known = true;
    BSP_EACH (bsp_variable, variable, plan->uniforms) {
        const size_t alignment = SS_MAX(variable->type->bytes, 1), bytes = bytes_of(variable);
        variable->offset = (end + alignment - 1) / alignment * alignment;
        end = variable->offset + bytes;
        is_known &= bytes > 0;
    }
    plan->uniform_type = ss_bsp_new_type(
        module, ss_bsp_format(module, "bsp_%s__uniforms", plan->token->text), plan->token);
    plan->uniform_type->in_buffer = true;
    plan->uniform_type->bytes = is_known && end < INT32_MAX ? (uint32_t)(end + 127) / 128 * 128 : 0;
}

void ss_bsp_assign_columns(surfsim_module *module, bsp_plan *plan)
{
    find_lives(module, plan);
    share_columns(module, plan);
    lay_out_uniforms(module, plan);
    BSP_EACH (const bsp_operation, operation, plan->operations) {
        if (operation->kind != BSP_DO_STEP)
            continue;
        size_t bytes = 6 * sizeof(uint64_t);
        BSP_EACH (bsp_use, use, operation->step->uses)
            bytes += settle_use(module, operation, use);
        if (bytes > BSP_MAX_ARGUMENT_BYTES)
            ss_bsp_refuse(module, operation->token,
                          "the superstep that starts here uses too many arrays and kept variables: "
                          "they need %zu bytes of arguments, and a kernel has %d",
                          bytes, BSP_MAX_ARGUMENT_BYTES);
    }
}
