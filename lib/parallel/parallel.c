/* Each operation folds the parts, reads their totals (its one wait) and queues any second pass. */
#include "parallel/parallel.h"

#include "cl/parallel/fold.h"

extern const ss_program ss_program_parallel;

enum {
    MAX_PARTS = 1024,
    /* A CPU gains nothing from a second core on less than some tens of microseconds of work. */
    CPU_VALUES_PER_PART = 32768,
    GPU_VALUES_PER_PART = 1024
};

typedef struct folded_parts {
    uint32_t count;
    ss_buffer totals;
    uint64_t result;
} folded_parts;

static uint32_t part_count(const ss_device *device, uint32_t length)
{
    const uint32_t parts = length / (device->gpu_form ? GPU_VALUES_PER_PART : CPU_VALUES_PER_PART);
    const uint32_t most = SS_MIN(device->max_groups, MAX_PARTS);
    return parts == 0 ? 1 : SS_MIN(parts, most);
}

/* The caller releases `parts->totals`, whatever the status. No values give no parts. */
static surfsim_status fold(surfsim_context *ctx, const ss_buffer *values, uint32_t length,
                           enum ss_fold operation, uint32_t wanted, folded_parts *parts)
{
    *parts = (folded_parts){0};
    if (length == 0)
        return SURFSIM_OK;
    SS_TRY(ss_device_open(ctx));
    parts->count = part_count(ss_device_of(ctx), length);
    uint64_t totals[MAX_PARTS];
    const size_t bytes = parts->count * sizeof *totals;
    SS_TRY(ss_buffer_create(ctx, bytes, &parts->totals));
    SS_TRY(SS_RUN(ctx, &ss_program_parallel, "fold", parts->count, SS_BUFFER(*values),
                  SS_UINT(length), SS_UINT(operation), SS_UINT(wanted), SS_BUFFER(parts->totals)));
    SS_TRY(ss_buffer_read(ctx, &parts->totals, 0, bytes, totals));
    for (uint32_t part = 0; part < parts->count; part++)
        parts->result += totals[part];
    return SURFSIM_OK;
}

static surfsim_status scan_parts(surfsim_context *ctx, const ss_buffer *values, uint32_t length,
                                 const folded_parts *parts)
{
    if (parts->result > UINT32_MAX)
        return ss_fail(ctx, SURFSIM_ERR_TOO_LARGE,
                       "%.3g items are needed, but at most %.3g can be numbered; use a coarser "
                       "resolution or a smaller window",
                       (double)parts->result, (double)UINT32_MAX);
    if (length == 0)
        return SURFSIM_OK;
    return SS_RUN(ctx, &ss_program_parallel, "scan", parts->count, SS_BUFFER(*values),
                  SS_UINT(length), SS_BUFFER(parts->totals));
}

surfsim_status ss_scan(surfsim_context *ctx, const ss_buffer *values, uint32_t count,
                       uint32_t *total)
{
    folded_parts parts;
    surfsim_status status = fold(ctx, values, count, SS_FOLD_SUM, 0, &parts);
    if (status == SURFSIM_OK)
        status = scan_parts(ctx, values, count, &parts);
    ss_buffer_release(ctx, &parts.totals);
    *total = status == SURFSIM_OK ? (uint32_t)parts.result : 0;
    return status;
}

static surfsim_status compact_parts(surfsim_context *ctx, const ss_buffer *values, uint32_t length,
                                    uint32_t wanted, const folded_parts *parts, ss_buffer *indices)
{
    SS_TRY(ss_buffer_create(ctx, parts->result * sizeof(uint32_t), indices));
    if (parts->result == 0)
        return SURFSIM_OK;
    return SS_RUN(ctx, &ss_program_parallel, "compact", parts->count, SS_BUFFER(*values),
                  SS_UINT(length), SS_UINT(wanted), SS_BUFFER(parts->totals), SS_BUFFER(*indices));
}

surfsim_status ss_compact(surfsim_context *ctx, const ss_buffer *values, uint32_t count,
                          uint32_t wanted, ss_buffer *indices, uint32_t *found)
{
    *indices = (ss_buffer){0};
    folded_parts parts;
    surfsim_status status = fold(ctx, values, count, SS_FOLD_COUNT_WANTED, wanted, &parts);
    if (status == SURFSIM_OK)
        status = compact_parts(ctx, values, count, wanted, &parts, indices);
    ss_buffer_release(ctx, &parts.totals);
    if (status != SURFSIM_OK)
        ss_buffer_release(ctx, indices);
    *found = status == SURFSIM_OK ? (uint32_t)parts.result : 0;
    return status;
}
