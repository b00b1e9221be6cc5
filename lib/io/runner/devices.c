#include "io/runner/devices.h"

#include "io/report.h"

#include <string.h>

bool ssio_is_gpu(const surfsim_device_info *device)
{
    return strncmp(device->id, "gpu", 3) == 0;
}

size_t ssio_share_devices(surfsim_device_info *devices, size_t count,
                          const surfsim_cluster *cluster)
{
    const size_t rank = (size_t)cluster->local_rank;
    const size_t ranks = cluster->local_rank_count > 0 ? (size_t)cluster->local_rank_count : 1;
    size_t kept = 0, gpus = 0;
    const surfsim_device_info *first_cpu = NULL;
    for (size_t i = 0; i < count; i++) {
        const bool is_gpu = ssio_is_gpu(&devices[i]);
        if (is_gpu ? gpus++ % ranks != rank
                   : first_cpu && strcmp(first_cpu->platform, devices[i].platform) != 0)
            continue;
        if (!is_gpu && !first_cpu)
            first_cpu = &devices[kept];
        devices[kept++] = devices[i];
    }
    /* More ranks than GPUs, and no driver for the CPU. */
    if (kept == 0 && count > 0)
        devices[kept++] = devices[rank % count];
    return kept;
}

surfsim_status ssio_find_devices(const ssio_job *job, surfsim_device_info **devices, size_t *count)
{
    surfsim_context *ctx = job->ctx;
    if (job->names_device) {
        *count = 1;
        SS_TRY(SSIO_ALLOC(ctx, *devices, 1));
        (*devices)->size = sizeof **devices;
        return surfsim_context_device(ctx, *devices);
    }
    SS_TRY(surfsim_device_count(ctx, count));
    SS_TRY(SSIO_ALLOC(ctx, *devices, *count));
    for (size_t i = 0; i < *count; i++) {
        (*devices)[i].size = sizeof **devices;
        SS_TRY(surfsim_device_describe(ctx, i, &(*devices)[i]));
    }
    *count = ssio_share_devices(*devices, *count, &job->cluster);
    return SURFSIM_OK;
}
