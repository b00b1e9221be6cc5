/* Two meshes on the device, and the distances from places on the first to the second. */
#ifndef SS_GEOMETRY_COMPARE_GAUGE_H
#define SS_GEOMETRY_COMPARE_GAUGE_H

#include "geometry/mesh.h"
#include "geometry/tree/tree.h"

#include <surfsim/compare.h>

extern const ss_program ss_program_compare;

enum {
    SS_GAUGE_BATCH = 1 << 16 /* places at once; the same on any device, as results follow it */
};

/* Lengths are in the tree's frame. */
typedef struct ss_gauge {
    surfsim_context *ctx;
    ss_kd_frame frame;
    ss_kd_tree to;
    ss_buffer from_points, from_corners;
    double reach; /* the largest coordinate of either mesh, and at least 1 */
    ss_buffer places, distances, nearest; /* of a batch: three floats, a float and a uint each */
    float *read_distances;                /* the host's copy */
    double progress;                      /* the fraction that was reported last */
    double max;
    ss_vec3 max_at; /* in the caller's frame */
} ss_gauge;

typedef struct ss_distance_sums {
    double count, signed_sum, sum, squares;
} ss_distance_sums;

/* Reports the first quarter of the progress. Release the gauge even after a failure. */
surfsim_status ss_gauge_create(surfsim_context *ctx, const surfsim_mesh *from,
                               const surfsim_mesh *to, ss_gauge *gauge);
void ss_gauge_release(ss_gauge *gauge);

surfsim_status ss_gauge_report(ss_gauge *gauge, double fraction);

/* From the first `count` of `places`, fills `distances`, `nearest` and `read_distances`. */
surfsim_status ss_gauge_measure(ss_gauge *gauge, uint32_t count);
/* Raises `max` to the greatest of them. */
surfsim_status ss_gauge_raise_max(ss_gauge *gauge, uint32_t count);

static inline void ss_distance_sums_add(ss_distance_sums *sums, double distance)
{
    sums->count++;
    sums->signed_sum += distance;
    sums->sum += fabs(distance);
    sums->squares += distance * distance;
}

/* The three stages, in their order; each reports its quarter of the progress and raises `max`. */

/* Gives each vertex's signed distance in the caller's unit. Only those on the surface raise `max`,
 * unless there is no surface. */
surfsim_status ss_gauge_vertices(ss_gauge *gauge, const surfsim_mesh *mesh, double *distances);
/* Sums `count` samples of the first mesh, whose area is `area`, in the caller's unit. */
surfsim_status ss_gauge_samples(ss_gauge *gauge, const surfsim_mesh *from, double area,
                                uint32_t count, ss_distance_sums *sums);
/* Splits the first mesh's triangles until none can hold a point beyond `*bound`. */
surfsim_status ss_gauge_farthest(ss_gauge *gauge, uint32_t triangle_count, double tolerance,
                                 double *bound);

double ss_triangle_area(const surfsim_mesh *mesh, size_t triangle);

#endif
