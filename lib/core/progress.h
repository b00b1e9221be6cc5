/* Telling the host how far a call has come, which is also how it gets to cancel. */
#ifndef SS_CORE_PROGRESS_H
#define SS_CORE_PROGRESS_H

#include "core/basics.h"

/* Calls the host's callback; SURFSIM_CANCELLED if it asks to stop. */
surfsim_status ss_progress(surfsim_context *ctx, double fraction);
/* From here on, a fraction is of the stage that lies between these fractions of the whole call. So
 * a call can make others that report their own progress. It must restore 0 and 1 when it ends. */
void ss_progress_stage(surfsim_context *ctx, double from, double to);

/* Reports a fraction, which ss_allow_cancel() then repeats. A public call that has done so returns
 * through ss_progress_done(), which passes its status on. */
surfsim_status ss_progress_hold(surfsim_context *ctx, double fraction);
surfsim_status ss_progress_done(surfsim_context *ctx, surfsim_status status);
/* Asks the host whether to go on. The progress stays at the start of the stage. */
surfsim_status ss_allow_cancel(surfsim_context *ctx);

/* The fractions of a call's progress between which some part of it lies. */
typedef struct ss_span {
    double from, to;
} ss_span;

#define SS_WHOLE_SPAN ((ss_span){0, 1})

static inline double ss_span_at(ss_span span, double fraction)
{
    return span.from + (span.to - span.from) * fraction;
}

static inline ss_span ss_span_part(ss_span span, double from, double to)
{
    return (ss_span){ss_span_at(span, from), ss_span_at(span, to)};
}

/* For a loop on the host: reports once in `period` turns, which should take some milliseconds. */
static inline surfsim_status ss_progress_every(surfsim_context *context, size_t period, size_t turn,
                                               double fraction)
{
    return (turn + 1) % period ? SURFSIM_OK : ss_progress(context, fraction);
}

/* These periods suit turns of up to a tenth of a microsecond, and of a few. */
enum {
    SS_QUICK_TURNS = 1 << 17,
    SS_SLOW_TURNS = 1 << 12
};
#define SS_ALLOW_CANCEL_EVERY(ctx, turn, period) SS_TRY(ss_progress_every(ctx, period, turn, 0))

/* Allows a cancel now and then in a loop over points, nodes or elements. */
static inline surfsim_status ss_poll(surfsim_context *context, size_t turn)
{
    return ss_progress_every(context, 1 << 16, turn, 0);
}

#endif
