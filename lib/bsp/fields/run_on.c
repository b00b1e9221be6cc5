/* Lends a simulator's fields to a pass for one run. They are not mapped meanwhile: that would copy
 * them from a GPU, and a kernel may not write a mapped buffer. */
#include "bsp/bind.h"
#include "core/loans.h"

#include <stdlib.h>
#include <string.h>
#include <surfsim/pass_fields.h>

extern const ss_program ss_program_pass_fields;

typedef struct lent_field {
    const char *parameter, *name;
    ss_loan loan;
    surfsim_view view;
    bool is_bound, is_written;
    ss_loan before; /* of one that is written */
} lent_field;

static bool is_real(int32_t type)
{
    return type == SURFSIM_FLOAT32 || type == SURFSIM_FLOAT64;
}

static size_t number_count(const surfsim_view *view)
{
    return (size_t)(view->shape[0] * view->shape[1] * view->shape[2] * view->components);
}

static surfsim_status find_parameter(const surfsim_pass *pass, const char *name,
                                     surfsim_pass_symbol_info *out)
{
    for (size_t i = 0; name && i < surfsim_pass_symbol_count(pass); i++) {
        *out = (surfsim_pass_symbol_info){.size = sizeof *out};
        SS_TRY(surfsim_pass_symbol(pass, i, out));
        if (out->role == SURFSIM_PASS_ARRAY && strcmp(out->name, name) == 0)
            return SURFSIM_OK;
    }
    return ss_fail(ss_pass_context(pass), SURFSIM_ERR_ARGUMENT,
                   "the pass has no array \"%s\" to bind a field to", name ? name : "(NULL)");
}

static surfsim_status change_precision(surfsim_context *ctx, int32_t type, lent_field *field)
{
    const bool widens = type == SURFSIM_FLOAT64;
    const size_t count = number_count(&field->view);
    if (count > INT32_MAX)
        return ss_fail(ctx, SURFSIM_ERR_TOO_LARGE, "the field \"%s\" has over 2^31 numbers",
                       field->name);
    ss_loan changed = {.derived = true, .writable = field->loan.writable};
    SS_TRY(ss_buffer_create(ctx, count * (widens ? 8 : 4), &changed.buffer));
    const surfsim_status status =
        SS_RUN(ctx, &ss_program_pass_fields, widens ? "to_double" : "to_float", (uint32_t)count,
               SS_BUFFER(field->loan.buffer), SS_BUFFER(changed.buffer));
    ss_loan_end(ctx, &field->loan);
    field->loan = changed;
    field->view.type = type;
    return status;
}

static surfsim_status lend(surfsim_pass *pass, const surfsim_fields *fields, lent_field *field)
{
    surfsim_context *ctx = fields->ctx;
    surfsim_view *view = &field->view;
    surfsim_pass_symbol_info wanted;
    SS_TRY(find_parameter(pass, field->parameter, &wanted));
    SS_TRY(fields->find(fields->owner, field->name, &field->loan, view));
    view->size = sizeof *view;
    view->components = SS_MAX(view->components, 1);
    if (wanted.is_output && !field->loan.writable)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "a pass cannot write the field \"%s\"; declare %s as \"in\", on line %d",
                       field->name, field->parameter, wanted.line);
    if (wanted.type != view->type && is_real(wanted.type) && is_real(view->type))
        SS_TRY(change_precision(ctx, wanted.type, field));
    SS_TRY(ss_pass_bind_buffer(pass, field->parameter, &field->loan.buffer, view,
                               field->loan.writable));
    field->is_bound = true;
    field->is_written = wanted.is_output;
    field->before.derived = true;
    return field->is_written ? ss_buffer_clone(ctx, &field->loan.buffer, field->loan.buffer.bytes,
                                               &field->before.buffer)
                             : SURFSIM_OK;
}

static surfsim_status has_changed(surfsim_context *ctx, const lent_field *field, uint32_t *differs)
{
    ss_buffer flag;
    SS_TRY(ss_buffer_create_zeroed(ctx, sizeof *differs, &flag));
    surfsim_status status =
        SS_RUN(ctx, &ss_program_pass_fields, "compare_words",
               (uint32_t)(field->loan.buffer.bytes / sizeof(uint32_t)),
               SS_BUFFER(field->before.buffer), SS_BUFFER(field->loan.buffer), SS_BUFFER(flag));
    if (status == SURFSIM_OK)
        status = ss_buffer_read(ctx, &flag, 0, sizeof *differs, differs);
    ss_buffer_release(ctx, &flag);
    return status;
}

/* A rule mostly changes nothing, and then the simulator is left alone. */
static surfsim_status take_change(const surfsim_fields *fields, lent_field *field)
{
    surfsim_context *ctx = fields->ctx;
    uint32_t differs;
    SS_TRY(has_changed(ctx, field, &differs));
    if (!differs)
        return SURFSIM_OK;
    surfsim_view before = {.size = sizeof before}, after = {.size = sizeof after};
    SS_TRY(ss_loan_lend(ctx, &field->before, SURFSIM_OK, field->view, &before));
    SS_TRY(ss_loan_lend(ctx, &field->loan, SURFSIM_OK, field->view, &after));
    const surfsim_status status = fields->change(fields->owner, field->name, &before, &after);
    if (status != SURFSIM_OK)
        return ss_fail(ctx, status, "what the pass wrote to \"%s\" is refused: %s", field->name,
                       surfsim_context_message(ctx));
    return SURFSIM_OK;
}

typedef struct request {
    const surfsim_field_binding *bindings;
    size_t count;
    bool runs;
    const surfsim_pass_run_params *params;
} request;

static surfsim_status lend_and_run(surfsim_pass *pass, const surfsim_fields *fields,
                                   const request *asked, lent_field *lent)
{
    for (size_t i = 0; i < asked->count; i++) {
        const surfsim_field_binding *binding = &asked->bindings[i];
        lent[i].parameter = binding->parameter;
        lent[i].name = binding->field ? binding->field : binding->parameter;
        SS_TRY(lend(pass, fields, &lent[i]));
    }
    if (!asked->runs)
        return SURFSIM_OK;
    SS_TRY(surfsim_pass_run(pass, asked->params));
    for (size_t i = 0; i < asked->count; i++)
        if (lent[i].is_written)
            SS_TRY(take_change(fields, &lent[i]));
    return SURFSIM_OK;
}

static surfsim_status serve(surfsim_pass *pass, const surfsim_fields *fields, request asked)
{
    if (!pass || !fields || (asked.count > 0 && !asked.bindings))
        return SURFSIM_ERR_ARGUMENT;
    surfsim_context *ctx = ss_pass_context(pass);
    if (ctx != fields->ctx)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "the pass and the simulator were made from different contexts");
    lent_field *lent;
    SS_TRY(SS_ALLOC(ctx, lent, asked.count));
    const surfsim_status status = lend_and_run(pass, fields, &asked, lent);
    for (size_t i = 0; i < asked.count; i++) {
        if (lent[i].is_bound)
            ss_pass_unbind(pass, lent[i].parameter);
        ss_loan_end(ctx, &lent[i].loan);
        ss_loan_end(ctx, &lent[i].before);
    }
    free(lent);
    return status;
}

surfsim_status surfsim_pass_run_on(surfsim_pass *pass, surfsim_fields *fields,
                                   const surfsim_field_binding *bindings, size_t count,
                                   const surfsim_pass_run_params *params)
{
    return serve(pass, fields, (request){bindings, count, true, params});
}

surfsim_status surfsim_pass_check_fields(surfsim_pass *pass, surfsim_fields *fields,
                                         const surfsim_field_binding *bindings, size_t count)
{
    return serve(pass, fields, (request){bindings, count, false, NULL});
}
