/* Lends the host's own OpenCL buffer to a pass. */
#include "bsp/bind.h"
#include "core/params.h"

#include <surfsim/opencl.h>

surfsim_status surfsim_pass_bind_buffer(surfsim_pass *pass, const char *name,
                                        struct _cl_mem *buffer, const surfsim_view *layout)
{
    if (!pass || !layout)
        return SURFSIM_ERR_ARGUMENT;
    surfsim_context *ctx = ss_pass_context(pass);
    surfsim_view whole = {0};
    ss_buffer borrowed;
    bool writable;
    SS_TRY(ss_params_read(ctx, &whole, sizeof whole, layout));
    SS_TRY(ss_buffer_borrow(ctx, buffer, &borrowed, &writable));
    return ss_pass_bind_buffer(pass, name, &borrowed, &whole, writable);
}
