#include "geometry/poisson/patches.h"

#include "parallel/parallel.h"

/* Creates `firsts`: the first patch in each cell of `depth`. */
static surfsim_status find_firsts(surfsim_context *ctx, const ss_patches *patches, uint32_t depth,
                                  ss_buffer *firsts, uint32_t *count)
{
    ss_buffer flags;
    SS_TRY(ss_buffer_create(ctx, patches->count * sizeof(uint32_t), &flags));
    surfsim_status status =
        SS_POISSON_RUN(ctx, "flag_firsts", patches->count, SS_LIGHT_ITEMS, flags,
                       SS_BUFFER(patches->patches), SS_UINT(depth), SS_BUFFER(flags));
    if (status == SURFSIM_OK)
        status = ss_compact(ctx, &flags, patches->count, 1, firsts, count);
    ss_buffer_release(ctx, &flags);
    return status;
}

static surfsim_status merge(surfsim_context *ctx, const ss_patches *fine, ss_buffer *firsts,
                            ss_patches *out)
{
    const ss_buffer fine_weights = fine->bins.memory ? fine->weights : (ss_buffer){0};
    SS_TRY(find_firsts(ctx, fine, out->depth, firsts, &out->count));
    SS_TRY(ss_buffer_create(ctx, out->count * sizeof(poisson_patch), &out->patches));
    SS_TRY(ss_buffer_create(ctx, out->count * sizeof(poisson_weight), &out->weights));
    return SS_POISSON_RUN(ctx, "merge_patches", out->count, SS_HEAVY_ITEMS, out->weights,
                          SS_UINT(out->count), SS_BUFFER(*firsts), SS_BUFFER(fine->patches),
                          SS_BUFFER(fine_weights), SS_UINT(fine->count), SS_BUFFER(out->patches),
                          SS_BUFFER(out->weights));
}

surfsim_status ss_patches_merge(surfsim_context *ctx, const ss_patches *fine, uint32_t depth,
                                ss_patches *out)
{
    *out = (ss_patches){.depth = depth};
    ss_buffer firsts = {0};
    const surfsim_status status = merge(ctx, fine, &firsts, out);
    ss_buffer_release(ctx, &firsts);
    return status;
}

static surfsim_status fill_bins(surfsim_context *ctx, ss_patches *patches, ss_buffer *firsts)
{
    SS_TRY(find_firsts(ctx, patches, patches->depth - 2, firsts, &patches->bin_count));
    SS_TRY(ss_buffer_create(ctx, patches->bin_count * sizeof(poisson_bin), &patches->bins));
    SS_TRY(SS_POISSON_RUN(ctx, "fill_bins", patches->bin_count, SS_HEAVY_ITEMS, patches->bins,
                          SS_UINT(patches->bin_count), SS_BUFFER(*firsts),
                          SS_BUFFER(patches->patches), SS_UINT(patches->count),
                          SS_UINT(patches->depth), SS_BUFFER(patches->bins)));
    return SS_POISSON_RUN(ctx, "link_bins", patches->bin_count, SS_HEAVY_ITEMS, patches->bins,
                          SS_UINT(patches->bin_count), SS_BUFFER(patches->bins),
                          SS_UINT(patches->depth));
}

surfsim_status ss_patches_weigh(surfsim_context *ctx, const ss_samples *samples,
                                ss_patches *patches)
{
    ss_buffer firsts = {0};
    const surfsim_status status = fill_bins(ctx, patches, &firsts);
    ss_buffer_release(ctx, &firsts);
    SS_TRY(status);
    const double faces = ldexp(samples->cells[samples->spacing_depth],
                               2 * ((int)patches->depth - (int)samples->spacing_depth));
    return SS_POISSON_RUN(ctx, "weigh_patches", patches->bin_count, SS_HEAVY_ITEMS,
                          patches->weights, SS_BUFFER(patches->bins), SS_BUFFER(patches->patches),
                          SS_UINT(patches->depth), SS_FLOAT((float)(faces / samples->count)),
                          SS_BUFFER(patches->weights));
}

void ss_patches_release(surfsim_context *ctx, ss_patches *patches)
{
    ss_buffer_release(ctx, &patches->patches);
    ss_buffer_release(ctx, &patches->weights);
    ss_buffer_release(ctx, &patches->bins);
}
