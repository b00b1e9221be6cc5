/* Height scans: points with one height at each place. A scanner that looks down sees nothing of a
 * vertical wall, so a trench would be roofed over unless its walls were supplied. */
#ifndef SS_POISSON_RELIEF_H
#define SS_POISSON_RELIEF_H

#include "cl/geometry/poisson/layout.h"
#include "geometry/poisson/orient.h"

/* Starts zeroed. */
typedef struct ss_relief {
    bool is_height_field;
    double spacing;       /* of the points, roughly */
    uint32_t *neighbours; /* SS_ORIENT_NEIGHBOURS for each point: the nearest as seen from above */
    bool *is_layered;     /* its neighbours lie in several layers, one over another */
} ss_relief;

/* The normals' signs do not matter. The caller releases `out`, whatever the status. */
surfsim_status ss_relief_survey(surfsim_context *ctx, const ss_oriented_points *cloud,
                                double spacing, ss_relief *out);

/* Counts the points that fill a height field's cliffs, and writes them unless `out` is NULL. Each
 * stands for `samples`, and its normal points out of the solid times `outwards`. */
surfsim_status ss_relief_fill(surfsim_context *ctx, const ss_relief *relief,
                              const ss_oriented_points *cloud, float samples, double outwards,
                              poisson_patch *out, size_t *filled);

void ss_relief_release(ss_relief *relief);

#endif
