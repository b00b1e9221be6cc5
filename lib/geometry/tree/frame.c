/* From the caller's doubles to the device's floats. */
#include "geometry/tree/state.h"

#include <float.h>

ss_kd_frame ss_kd_frame_of(const double *xyz, size_t count)
{
    ss_box box = SS_EMPTY_BOX;
    for (size_t i = 0; i < count; i++)
        box = ss_box_with(box, ss_kd_point(xyz, i));
    if (count == 0)
        return (ss_kd_frame){.unit = 1};
    /* Halved first, so that the largest doubles do not overflow. */
    const ss_vec3 low = ss_scale(box.low, 0.5), high = ss_scale(box.high, 0.5);
    const ss_vec3 half = ss_sub(high, low);
    int exponent;
    frexp(fmax(fmax(half.x, half.y), half.z), &exponent);
    exponent = SS_MAX(SS_MIN(exponent, DBL_MAX_EXP - 1), DBL_MIN_EXP);
    return (ss_kd_frame){ss_add(low, high), ldexp(1, exponent)};
}

surfsim_status ss_kd_upload(surfsim_context *ctx, const ss_kd_frame *frame, const double *xyz,
                            size_t count, ss_buffer *out)
{
    SS_TRY(ss_buffer_create_dense(ctx, 3 * count * sizeof(float), out));
    void *floats;
    const surfsim_status status = ss_buffer_map(ctx, out, SS_OVERWRITE, &floats);
    if (status != SURFSIM_OK) {
        ss_buffer_release(ctx, out);
        return status;
    }
    const ss_kd_frame own = *frame;
    for (size_t i = 0; i < count; i++)
        ss_kd_store((float *)floats + 3 * i, ss_kd_into(&own, ss_kd_point(xyz, i)));
    ss_buffer_unmap(ctx, out, floats);
    return SURFSIM_OK;
}
