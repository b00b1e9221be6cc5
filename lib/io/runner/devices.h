/* Which of a machine's devices a process works on. */
#ifndef SSIO_RUNNER_DEVICES_H
#define SSIO_RUNNER_DEVICES_H

#include "io/recipe/model.h"

bool ssio_is_gpu(const surfsim_device_info *device);

/* Moves this rank's devices to the front of a ranked list that is not empty, and counts them. GPUs
 * are dealt out among the machine's ranks. Each rank also gets the CPUs of the first driver that
 * has any; another driver's are the same processors again. `cluster` may be zeroed. */
size_t ssio_share_devices(surfsim_device_info *devices, size_t count,
                          const surfsim_cluster *cluster);

/* Lists the device that the host names, or else this rank's. `*devices` is to be freed even if this
 * fails. */
surfsim_status ssio_find_devices(const ssio_job *job, surfsim_device_info **devices, size_t *count);

#endif
