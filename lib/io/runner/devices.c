#include "io/runner/devices.h"

#include "io/report.h"

#include <string.h>

static bool is_gpu(const surfsim_device_info *device)
{
    return strncmp(device->id, "gpu", 3) == 0;
}

size_t ssio_share_devices(surfsim_device_info *devices, size_t count,
                          const surfsim_cluster *cluster)
{
    const size_t rank = (size_t)cluster->local_rank;
    const size_t ranks = cluster->local_rank_count > 0 ? (size_t)cluster->local_rank_count : 1;
    size_t kept = 0, gpus = 0, cpus = 0;
    for (size_t i = 0; i < count; i++)
        if (is_gpu(&devices[i]) ? gpus++ % ranks == rank : cpus++ == 0)
            devices[kept++] = devices[i];
    /* More ranks than GPUs, and no driver for the CPU. */
    if (kept == 0 && count > 0)
        devices[kept++] = devices[rank % count];
    return kept;
}

surfsim_status ssio_find_devices(surfsim_context *ctx, const surfsim_cluster *cluster,
                                 surfsim_device_info **devices, size_t *count)
{
    SSIO_TRY(surfsim_device_count(ctx, count));
    SSIO_TRY(SSIO_ALLOC(ctx, *devices, *count));
    for (size_t i = 0; i < *count; i++) {
        (*devices)[i].size = sizeof **devices;
        SSIO_TRY(surfsim_device_describe(ctx, i, &(*devices)[i]));
    }
    *count = ssio_share_devices(*devices, *count, cluster);
    return SURFSIM_OK;
}
