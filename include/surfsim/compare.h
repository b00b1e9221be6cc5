/* The distance from one surface to another, such as from a simulated to a scanned one.
 *
 * A deviation goes one way: from each point of the first mesh to the closest point of the second.
 * Make two to go both ways; the larger `max` is then the Hausdorff distance. Either mesh may be a
 * set of points. A signed distance is negative behind the second surface, which is inside a closed
 * one, and never negative to points. Distances below about 5e-7 of the second mesh's extent count
 * as 0, wherever it lies. */
#ifndef SURFSIM_COMPARE_H
#define SURFSIM_COMPARE_H

#include <surfsim/mesh.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct surfsim_deviation surfsim_deviation;

typedef struct surfsim_deviation_params {
    size_t size;
    size_t samples;   /**< spread by area, for the means; 1 to 2^31, default 500,000 */
    double tolerance; /**< of `max`, as a share of it; 1e-6 to 1, default 0.001 */
    /** How many triangles the map may add by splitting long edges, so that it shows what happens
     * inside broad facets; default 0. */
    size_t map_triangles;
} surfsim_deviation_params;

/** The means are over the first mesh's area or, if it has no triangles, its points. */
typedef struct surfsim_deviation_info {
    size_t size;
    double mean, rms;
    double signed_mean;
    double max;       /**< the greatest distance found, which is that of `max_at` */
    double max_bound; /**< no point is farther */
    double max_at[3];
    double area; /**< of the first mesh */
    uint64_t samples;
} surfsim_deviation_info;

SURFSIM_API void surfsim_deviation_params_init(surfsim_deviation_params *params, size_t size);

/** `params` may be NULL. Neither mesh is needed afterwards. */
SURFSIM_API surfsim_status surfsim_deviation_create(surfsim_context *ctx,
                                                    const surfsim_deviation_params *params,
                                                    const surfsim_mesh *from,
                                                    const surfsim_mesh *to,
                                                    surfsim_deviation **out);
SURFSIM_API void surfsim_deviation_destroy(surfsim_deviation *deviation);
SURFSIM_API void surfsim_deviation_describe(const surfsim_deviation *deviation,
                                            surfsim_deviation_info *out);

/** The first mesh, with any vertices that splitting added after its own, and the signed distance of
 * each vertex. Both live as long as the deviation. */
SURFSIM_API const surfsim_mesh *surfsim_deviation_mesh(const surfsim_deviation *deviation);
SURFSIM_API const double *surfsim_deviation_distances(const surfsim_deviation *deviation);

#ifdef __cplusplus
}
#endif
#endif
