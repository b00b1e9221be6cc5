/* From the caller's doubles to the device's floats. */
#include "geometry/tree/state.h"

#include <float.h>

enum {
    POINTS_AT_ONCE = 1 << 20
};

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
                            size_t count, double fraction, ss_buffer *out)
{
    SS_TRY(ss_buffer_create_dense(ctx, 3 * count * sizeof(float), out));
    void *floats = NULL;
    surfsim_status status = ss_buffer_map(ctx, out, SS_OVERWRITE, &floats);
    const ss_kd_frame own = *frame;
    for (size_t first = 0; first < count && status == SURFSIM_OK; first += POINTS_AT_ONCE) {
        const size_t end = SS_MIN(first + POINTS_AT_ONCE, count);
        for (size_t i = first; i < end; i++)
            ss_store_vec3(ss_kd_into(&own, ss_kd_point(xyz, i)), (float *)floats + 3 * i);
        if (end < count)
            status = ss_progress(ctx, fraction);
    }
    ss_buffer_unmap(ctx, out, floats);
    if (status != SURFSIM_OK)
        ss_buffer_release(ctx, out);
    return status;
}
