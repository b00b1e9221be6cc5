/* Which of a machine's devices a process works on. */
#ifndef SSIO_RUNNER_DEVICES_H
#define SSIO_RUNNER_DEVICES_H

#include <surfsim/io.h>

/* Moves this rank's devices to the front of a ranked list that is not empty, and counts them. GPUs
 * are dealt out among the machine's ranks. Each rank also gets the first CPU; any other is the same
 * processor through another driver. `cluster` may be zeroed. */
size_t ssio_share_devices(surfsim_device_info *devices, size_t count,
                          const surfsim_cluster *cluster);

/* Lists this rank's devices. `*devices` is to be freed even if this fails. */
surfsim_status ssio_find_devices(surfsim_context *ctx, const surfsim_cluster *cluster,
                                 surfsim_device_info **devices, size_t *count);

#endif
