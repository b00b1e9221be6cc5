/* The public writers of height maps and meshes. */
#include "io/mesh_file.h"
#include "io/report.h"
#include "io/tiff.h"
#include "io/words.h"

#include <surfsim/io.h>

surfsim_status surfsim_wafer_write_height(surfsim_context *ctx, surfsim_wafer *wafer,
                                          const char *path)
{
    if (!ctx || !wafer || !path)
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT, "surfsim_wafer_write_height was given NULL");
    surfsim_view height = {.size = sizeof height};
    SSIO_TRY(surfsim_wafer_map(wafer, "height", &height));
    const surfsim_status status = ssio_write_tiff(ctx, path, &height);
    surfsim_wafer_unmap(wafer, &height);
    return status;
}

surfsim_status surfsim_mesh_write(surfsim_context *ctx, const surfsim_mesh *mesh, const char *path)
{
    if (!ctx || !mesh || !path)
        return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT, "surfsim_mesh_write was given NULL");
    if (ssio_has_suffix(path, ".ply"))
        return ssio_write_ply(ctx, path, mesh);
    if (ssio_has_suffix(path, ".stl"))
        return ssio_write_stl(ctx, path, mesh);
    return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT, "%s must end in .ply or .stl", path);
}
