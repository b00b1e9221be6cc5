#include "core/context.h"

#include "core/drivers.h"
#include "core/params.h"

#include <stdlib.h>
#include <string.h>

const char *surfsim_version(void)
{
    return SURFSIM_VERSION;
}

void surfsim_context_params_init(surfsim_context_params *params, size_t size)
{
    const surfsim_context_params defaults = {0};
    ss_struct_write(params, size, &defaults, sizeof defaults);
}

surfsim_status surfsim_context_create(const surfsim_context_params *params, surfsim_context **out)
{
    if (!out)
        return SURFSIM_ERR_ARGUMENT;
    *out = NULL;
    surfsim_context *ctx = calloc(1, sizeof *ctx);
    if (!ctx)
        return SURFSIM_ERR_MEMORY;
    ctx->c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!ctx->c_locale) {
        free(ctx);
        return SURFSIM_ERR_MEMORY;
    }
    *out = ctx;

    surfsim_context_params chosen;
    surfsim_context_params_init(&chosen, sizeof chosen);
    SS_TRY(ss_params_read(ctx, &chosen, sizeof chosen, params));
    ctx->progress = chosen.progress;
    ctx->warning = chosen.warning;
    ctx->user = chosen.user;
    if (chosen.device) {
        const size_t length = strlen(chosen.device);
        if (length >= sizeof ctx->wanted_device)
            return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "the device name is longer than %zu bytes",
                           sizeof ctx->wanted_device - 1);
        memcpy(ctx->wanted_device, chosen.device, length);
    }
    return SURFSIM_OK;
}

void surfsim_context_destroy(surfsim_context *ctx)
{
    if (!ctx)
        return;
    ss_programs_release(ctx);
    if (ctx->queue && !ss_drivers_are_inherited()) {
        clFinish(ctx->queue);
        clReleaseCommandQueue(ctx->queue);
        clReleaseContext(ctx->cl);
    }
    freelocale(ctx->c_locale);
    free(ctx);
}

const char *surfsim_context_message(const surfsim_context *ctx)
{
    return ctx ? ctx->message : "there is no context: memory ran out, or NULL was passed";
}

surfsim_status surfsim_context_report(surfsim_context *ctx, surfsim_status status, const char *text)
{
    if (!ctx || !text)
        return status;
    if (status < 0)
        ss_set_message(ctx, "%s", text);
    else
        ss_warn(ctx, "%s", text);
    return status;
}

surfsim_status surfsim_context_progress(surfsim_context *ctx, double fraction)
{
    return ctx ? ss_progress(ctx, fraction) : SURFSIM_ERR_ARGUMENT;
}

void surfsim_context_counters(const surfsim_context *ctx, surfsim_counters *out)
{
    if (ctx && out)
        ss_struct_write(out, out->size, &ctx->counters, sizeof ctx->counters);
}

surfsim_status ss_cl_check(surfsim_context *ctx, cl_int code, const char *doing)
{
    if (code == CL_SUCCESS)
        return SURFSIM_OK;
    if (code == CL_OUT_OF_HOST_MEMORY || code == CL_MEM_OBJECT_ALLOCATION_FAILURE)
        return ss_fail(ctx, SURFSIM_ERR_MEMORY, "out of memory while %s (OpenCL error %d)", doing,
                       code);
    return ss_fail(ctx, SURFSIM_ERR_DEVICE, "the driver failed while %s (OpenCL error %d)", doing,
                   code);
}
