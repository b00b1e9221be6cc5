#include "geometry/poisson/params.h"

#include "cl/geometry/poisson/layout.h"
#include "core/params.h"
#include "geometry/mesh.h"

#include <surfsim/tree.h>

_Static_assert(SURFSIM_RECONSTRUCT_MIN_DEPTH == POISSON_FULL_DEPTH &&
                   SURFSIM_RECONSTRUCT_MAX_DEPTH == POISSON_MAX_DEPTH,
               "the header states the kernels' limits");

static const surfsim_reconstruction_params default_params = {
    .size = sizeof default_params,
    .neighbours = 16,
    .floor_z = NAN,
};

void surfsim_reconstruction_params_init(surfsim_reconstruction_params *params, size_t size)
{
    ss_struct_write(params, size, &default_params, sizeof default_params);
}

static surfsim_status require_range(surfsim_context *ctx, const char *name, int32_t value,
                                    int32_t least, int32_t most)
{
    if (value < least || value > most)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "%s is %d; it must be from %d to %d", name, value,
                       least, most);
    return SURFSIM_OK;
}

surfsim_status ss_reconstruct_params_read(surfsim_context *ctx,
                                          const surfsim_reconstruction_params *caller,
                                          surfsim_reconstruction_params *out,
                                          surfsim_mesh_params *merge)
{
    *out = default_params;
    SS_TRY(ss_params_read(ctx, out, sizeof *out, caller));
    if (out->depth != 0)
        SS_TRY(require_range(ctx, "depth", out->depth, POISSON_FULL_DEPTH, POISSON_MAX_DEPTH));
    SS_TRY(require_range(ctx, "shape", out->shape, 0, SURFSIM_CLOUD_SCAN));
    SS_TRY(require_range(ctx, "orientation", out->orientation, 0, SURFSIM_NORMALS_TREE));
    SS_TRY(require_range(ctx, "neighbours", out->neighbours, 4, SURFSIM_TREE_MAX_NEIGHBOURS));
    for (int axis = 0; axis < 3; axis++)
        SS_TRY(ss_require_finite(ctx, "a coordinate of the sensor", out->sensor[axis]));
    if (!isnan(out->floor_z))
        SS_TRY(ss_require_finite(ctx, "the floor", out->floor_z));
    if (out->merge) {
        SS_TRY(ss_mesh_params_read(ctx, out->merge, merge));
        out->merge = merge;
    }
    return SURFSIM_OK;
}
