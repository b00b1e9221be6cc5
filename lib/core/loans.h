/* The fields that a simulator has lent to its caller. */
#ifndef SS_CORE_LOANS_H
#define SS_CORE_LOANS_H

#include "core/compute.h"

#include <surfsim/field.h>

enum {
    SS_MAX_LOANS = 16
};

/* A field on the device, and where it is mapped if it is. A derived one owns its buffer. */
typedef struct ss_loan {
    const void *data;
    ss_buffer buffer;
    bool derived;
    bool writable; /* only if derived */
} ss_loan;

/* Sets a zeroed loan's buffer and flags, and describes it. End the loan even if this fails. */
typedef surfsim_status ss_find_field_fn(void *owner, const char *name, ss_loan *loan,
                                        surfsim_view *view);
/* Takes a change to a writable field into the state. Both views are on the host, in either
 * precision. If it fails, nothing has changed. */
typedef surfsim_status ss_change_field_fn(void *owner, const char *name, const surfsim_view *before,
                                          const surfsim_view *after);

struct surfsim_fields {
    surfsim_context *ctx;
    void *owner;
    ss_find_field_fn *find;
    ss_change_field_fn *change; /* NULL if no field is writable */
};

typedef struct ss_loans {
    ss_loan items[SS_MAX_LOANS];
    surfsim_fields fields; /* a simulator's, once they have been asked for */
} ss_loans;

/* Refuses an index beyond a simulator's `count` fields. */
surfsim_status ss_require_field(surfsim_context *ctx, size_t index, size_t count);

/* Finds one of `loans->fields`, maps it and hands it to the caller. */
surfsim_status ss_loans_map(ss_loans *loans, const char *name, surfsim_view *caller);
void ss_loan_end(surfsim_context *ctx, ss_loan *loan);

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
