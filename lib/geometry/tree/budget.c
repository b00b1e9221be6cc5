/* The device memory of a build. */
#include "geometry/tree/builder.h"

#include <inttypes.h>

size_t ss_kd_reference_bytes(enum kd_kind kind)
{
    return (kind == KD_POINTS ? 4 : 8) * sizeof(uint32_t);
}

/* How often planes will cut the elements is known only once they have been tried. */
static surfsim_status fail_with_floor(surfsim_context *ctx, uint64_t budget, uint64_t floor)
{
    return ss_fail(ctx, SURFSIM_ERR_TOO_LARGE,
                   "max_bytes is %" PRIu64 ", but this tree needs at least %" PRIu64
                   " bytes; twice that is enough for most",
                   budget, floor);
}

surfsim_status ss_kd_require_budget(surfsim_context *ctx, enum kd_kind kind, uint64_t input_bytes,
                                    uint32_t count, uint64_t max_bytes)
{
    /* The root's references and its children's. */
    const uint64_t floor = input_bytes + 2 * ss_kd_reference_bytes(kind) * count;
    return max_bytes < floor ? fail_with_floor(ctx, max_bytes, floor) : SURFSIM_OK;
}

static void drop_pieces(ss_kd_builder *builder)
{
    for (size_t p = 0; p < builder->piece_count; p++) {
        builder->dropped += builder->pieces[p].words.bytes;
        ss_buffer_release(builder->ctx, &builder->pieces[p].words);
    }
    builder->piece_count = 0;
}

surfsim_status ss_kd_take(ss_kd_builder *builder, size_t bytes, ss_buffer *out)
{
    if (out)
        bytes = SS_MAX(bytes, sizeof(uint32_t));
    builder->counted += bytes;
    builder->peak = SS_MAX(builder->peak, builder->counted);
    if (builder->peak > builder->budget) {
        builder->over_budget = true;
        if (builder->may_measure)
            drop_pieces(builder);
        if (builder->counted - builder->dropped > builder->budget)
            return fail_with_floor(builder->ctx, builder->budget, builder->peak);
    }
    builder->tree->peak_bytes =
        SS_MAX(builder->tree->peak_bytes, builder->counted - builder->dropped);
    return out ? ss_buffer_create_dense(builder->ctx, bytes, out) : SURFSIM_OK;
}

void ss_kd_give_back(ss_kd_builder *builder, ss_buffer *buffer)
{
    builder->counted -= buffer->bytes;
    ss_buffer_release(builder->ctx, buffer);
}

surfsim_status ss_kd_require_room(ss_kd_builder *builder, uint64_t bytes)
{
    builder->peak = SS_MAX(builder->peak, builder->counted + bytes);
    if (builder->peak <= builder->budget)
        return ss_kd_take(builder, bytes, NULL);
    builder->over_budget = true;
    return ss_fail(builder->ctx, SURFSIM_ERR_TOO_LARGE,
                   "max_bytes is %" PRIu64 ", but this tree needs %" PRIu64 " bytes",
                   builder->budget, builder->peak);
}
