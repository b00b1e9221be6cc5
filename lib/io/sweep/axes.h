/* The lists of values of a sweep, and the cases that they make. */
#ifndef SSIO_SWEEP_AXES_H
#define SSIO_SWEEP_AXES_H

#include "io/report.h"

enum {
    SSIO_MAX_AXES = 16,
    SSIO_MAX_CASES = 100000
};

typedef struct ssio_axis_value {
    char *assignment; /* "KEY=VALUE", as an override */
    char *text;       /* the value without any quotes round it */
} ssio_axis_value;

typedef struct ssio_axis {
    char *key;
    ssio_axis_value *values;
    size_t count, capacity;
} ssio_axis;

typedef struct ssio_axes {
    ssio_axis axes[SSIO_MAX_AXES];
    size_t count, case_count;
} ssio_axes;

/* Each request is "KEY=V1,V2,...". `*out` starts zeroed, and is released even if this fails. */
surfsim_status ssio_axes_read(surfsim_context *ctx, const char *const *requests, size_t count,
                              ssio_axes *out);
void ssio_axes_release(ssio_axes *axes);

/* What one axis has in the case `index`, from 0. */
const ssio_axis_value *ssio_axes_value(const ssio_axes *axes, size_t index, size_t axis);

#endif
