/* What the OpenCL drivers offer, for lib/core alone. */
#ifndef SS_CORE_DRIVERS_H
#define SS_CORE_DRIVERS_H

#include "core/context.h"

enum {
    SS_MAX_DEVICES = 32
};

typedef struct ss_offer {
    cl_platform_id platform;
    cl_device_id id;
    bool is_gpu;
    bool is_usable; /* available, little-endian, and with a compiler for OpenCL C 1.2 */
    uint32_t units; /* compute units, of a size that is alike among GPUs */
    double merit;
    surfsim_device_info info;
} ss_offer;

/* The usable devices, best first. */
typedef struct ss_offers {
    ss_offer items[SS_MAX_DEVICES];
    size_t count;
} ss_offers;

surfsim_status ss_offers_list(surfsim_context *ctx, ss_offers *list);
/* Fills in all but `info.id`. */
surfsim_status ss_offer_inspect(surfsim_context *ctx, cl_device_id id, ss_offer *out);

/* A key that the driver does not know leaves the value as it was. */
surfsim_status ss_device_query(surfsim_context *ctx, cl_device_id id, cl_device_info key,
                               void *value, size_t bytes);
#define SS_QUERY(ctx, id, key, variable)                                                           \
    ss_device_query(ctx, id, key, &(variable), sizeof(variable))

/* Call before any other use of OpenCL: notes this process as the drivers', or fails in its child.
 */
surfsim_status ss_drivers_claim(surfsim_context *ctx);
/* True in a child forked after that. It lacks the drivers' threads, so any call could hang. */
bool ss_drivers_are_inherited(void);

#endif
