/* The public writer of height maps. */
#include "io/report.h"
#include "io/tiff.h"

#include <surfsim/io.h>

surfsim_status surfsim_wafer_write_height(surfsim_context *ctx, surfsim_wafer *wafer,
                                          const char *path)
{
    if (!ctx || !wafer || !path)
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT, "surfsim_wafer_write_height was given NULL");
    surfsim_view height = {.size = sizeof height};
    SS_TRY(surfsim_wafer_map(wafer, "height", &height));
    const surfsim_status status = ssio_write_tiff(ctx, path, &height);
    surfsim_wafer_unmap(wafer, &height);
    return status;
}
