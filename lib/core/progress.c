#include "core/progress.h"

#include "core/context.h"

surfsim_status ss_progress(surfsim_context *ctx, double fraction)
{
    const double stage = 1 - ctx->before_stage - ctx->after_stage;
    if (ctx->progress && !ctx->progress(ctx->user, ctx->before_stage + stage * fraction))
        return ss_fail(ctx, SURFSIM_CANCELLED, "cancelled");
    return SURFSIM_OK;
}

void ss_progress_stage(surfsim_context *ctx, double from, double to)
{
    ctx->before_stage = from;
    ctx->after_stage = 1 - to;
}

surfsim_status ss_progress_hold(surfsim_context *ctx, double fraction)
{
    ss_progress_stage(ctx, fraction, fraction);
    return ss_allow_cancel(ctx);
}

surfsim_status ss_progress_done(surfsim_context *ctx, surfsim_status status)
{
    ss_progress_stage(ctx, 0, 1);
    return status;
}

surfsim_status ss_allow_cancel(surfsim_context *ctx)
{
    return ss_progress(ctx, 0);
}
