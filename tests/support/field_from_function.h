/* Shapes that no process step makes, for tests and benchmarks. */
#ifndef TEST_FIELD_FROM_FUNCTION_H
#define TEST_FIELD_FROM_FUNCTION_H

#include "wafer/distance.h"

/* Builds a field from a function of a voxel's centre, all in cells. It visits every voxel. */
typedef double distance_fn(const void *user, double x, double y, double z);
surfsim_status field_from_function(surfsim_context *ctx, ss_extent extent, distance_fn *function,
                                   const void *user, ss_distance *out);

#endif
