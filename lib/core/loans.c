#include "core/loans.h"

#include "core/params.h"

static ss_loan *find_loan(ss_loans *loans, const void *data)
{
    for (size_t loan = 0; loan < SS_MAX_LOANS; loan++)
        if (loans->items[loan].data == data)
            return &loans->items[loan];
    return NULL;
}

void ss_loan_end(surfsim_context *ctx, ss_loan *loan)
{
    ss_buffer_unmap(ctx, &loan->buffer, loan->data);
    if (loan->derived)
        ss_buffer_release(ctx, &loan->buffer);
    *loan = (ss_loan){0};
}

surfsim_status ss_loans_begin(surfsim_context *ctx, ss_loans *loans, const surfsim_view *caller,
                              ss_loan **out)
{
    if (caller->size < offsetof(surfsim_view, shape))
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "the view's size is %zu; set it to sizeof(surfsim_view)", caller->size);
    *out = find_loan(loans, NULL);
    if (!*out)
        return ss_fail(ctx, SURFSIM_ERR_BUSY, "%d fields are mapped already; unmap one first",
                       SS_MAX_LOANS);
    return SURFSIM_OK;
}

surfsim_status ss_loan_lend(surfsim_context *ctx, ss_loan *loan, surfsim_status status,
                            surfsim_view view, surfsim_view *caller)
{
    void *data = NULL;
    if (status == SURFSIM_OK)
        status = ss_buffer_map(ctx, &loan->buffer, SS_READ, &data);
    if (status != SURFSIM_OK) {
        ss_loan_end(ctx, loan);
        return status;
    }
    view.data = loan->data = data;
    view.components = SS_MAX(view.components, 1);
    ss_struct_write(caller, caller->size, &view, sizeof view);
    return SURFSIM_OK;
}

surfsim_status ss_require_field(surfsim_context *ctx, size_t index, size_t count)
{
    if (index >= count)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "field %zu was asked for, but there are %zu",
                       index, count);
    return SURFSIM_OK;
}

surfsim_status ss_loans_map(ss_loans *loans, const char *name, surfsim_view *caller)
{
    const surfsim_fields *fields = &loans->fields;
    ss_loan *loan;
    SS_TRY(ss_loans_begin(fields->ctx, loans, caller, &loan));
    surfsim_view view = {0};
    const surfsim_status status = fields->find(fields->owner, name, loan, &view);
    return ss_loan_lend(fields->ctx, loan, status, view, caller);
}

void ss_loans_end(surfsim_context *ctx, ss_loans *loans, surfsim_view *view)
{
    ss_loan *loan = view && view->data ? find_loan(loans, view->data) : NULL;
    if (!loan)
        return;
    ss_loan_end(ctx, loan);
    view->data = NULL;
}

void ss_loans_end_all(surfsim_context *ctx, ss_loans *loans)
{
    for (size_t loan = 0; loan < SS_MAX_LOANS; loan++)
        ss_loan_end(ctx, &loans->items[loan]);
}

surfsim_status ss_loans_require_none(surfsim_context *ctx, const ss_loans *loans, const char *owner)
{
    int mapped = 0;
    for (size_t loan = 0; loan < SS_MAX_LOANS; loan++)
        mapped += loans->items[loan].data != NULL;
    if (mapped > 0)
        return ss_fail(ctx, SURFSIM_ERR_BUSY, "unmap %d field(s) before changing the %s", mapped,
                       owner);
    return SURFSIM_OK;
}
