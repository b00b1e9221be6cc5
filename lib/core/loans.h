/* The fields that a simulator has lent to its caller. */
#ifndef SS_CORE_LOANS_H
#define SS_CORE_LOANS_H

#include "core/compute.h"

#include <surfsim/field.h>

enum {
    SS_MAX_LOANS = 16
};

/* A mapped field. A derived one owns its buffer. */
typedef struct ss_loan {
    const void *data;
    ss_buffer buffer;
    bool derived;
} ss_loan;

typedef struct ss_loans {
    ss_loan items[SS_MAX_LOANS];
} ss_loans;

/* Checks the caller's view and finds a free loan, whose buffer is then to be set. */
surfsim_status ss_loans_begin(surfsim_context *ctx, ss_loans *loans, const surfsim_view *caller,
                              ss_loan **out);
/* If `status` is SURFSIM_OK, maps the buffer and hands `view` to the caller. Otherwise, or if that
 * fails, the loan ends. */
surfsim_status ss_loan_lend(surfsim_context *ctx, ss_loan *loan, surfsim_status status,
                            surfsim_view view, surfsim_view *caller);
/* Ignores a view that is NULL or not on loan. */
void ss_loans_end(surfsim_context *ctx, ss_loans *loans, surfsim_view *view);
void ss_loans_end_all(surfsim_context *ctx, ss_loans *loans);
/* `owner` names what is about to change. */
surfsim_status ss_loans_require_none(surfsim_context *ctx, const ss_loans *loans,
                                     const char *owner);

#endif
