/* A kd-tree over points, triangles or tetrahedra, built and searched on the device.
 *
 * Points are x, y, z in any one unit of length. The device holds them as floats about the centre of
 * their bounds, so it tells positions apart to about 1e-7 of the extent, wherever they lie. Queries
 * come in batches of any size. Ties go to the lowest index. Any array of results may be NULL. The
 * first coordinate that is not finite, or index out of range, is refused by number. */
#ifndef SURFSIM_TREE_H
#define SURFSIM_TREE_H

#include <surfsim/context.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct surfsim_tree surfsim_tree;

/** The index of a result that does not exist. Its distance is infinite. */
#define SURFSIM_TREE_NONE UINT32_MAX
#define SURFSIM_TREE_MAX_NEIGHBOURS 64

typedef struct surfsim_tree_params {
    size_t size;
    /** The most device memory that the build may hold at once, the tree included; by default there
     * is no limit. Every budget that suffices gives the same tree. One that does not gives
     * SURFSIM_ERR_TOO_LARGE, and a message that says what is needed. */
    uint64_t max_bytes;
} surfsim_tree_params;

typedef struct surfsim_tree_info {
    size_t size;
    uint64_t nodes;
    uint64_t references; /**< in all leaves; an element that a plane cuts is in several */
    uint64_t depth;      /**< of the deepest leaf; the root's is 0 */
    uint64_t bytes;      /**< held on the device */
    uint64_t peak_bytes; /**< the most that the build held */
} surfsim_tree_info;

SURFSIM_API void surfsim_tree_params_init(surfsim_tree_params *params, size_t size);

/** These copy what they need. `params` may be NULL, and a count may be 0. */
SURFSIM_API surfsim_status surfsim_tree_create_points(surfsim_context *ctx,
                                                      const surfsim_tree_params *params,
                                                      const double *xyz, size_t count,
                                                      surfsim_tree **out);
/** Three vertex indices for each triangle, anticlockwise as seen from outside. */
SURFSIM_API surfsim_status surfsim_tree_create_triangles(surfsim_context *ctx,
                                                         const surfsim_tree_params *params,
                                                         const double *xyz, size_t vertex_count,
                                                         const uint32_t *corners, size_t count,
                                                         surfsim_tree **out);
/** Four vertex indices for each tetrahedron, in any order. */
SURFSIM_API surfsim_status surfsim_tree_create_tetrahedra(surfsim_context *ctx,
                                                          const surfsim_tree_params *params,
                                                          const double *xyz, size_t vertex_count,
                                                          const uint32_t *corners, size_t count,
                                                          surfsim_tree **out);
SURFSIM_API void surfsim_tree_destroy(surfsim_tree *tree);
SURFSIM_API void surfsim_tree_describe(const surfsim_tree *tree, surfsim_tree_info *out);

/** Points: the `k` nearest to each query, nearest first, so `k` indices and distances for each. */
SURFSIM_API surfsim_status surfsim_tree_nearest(surfsim_tree *tree, const double *xyz, size_t count,
                                                size_t k, uint32_t *indices, double *distances);

/** Points: those no farther than `radius` from each query. Query q's are `indices[starts[q]]` up to
 * `indices[starts[q + 1]]`, in rising order; `starts` has `count + 1` entries and is required. With
 * `indices` NULL the call only counts. If `capacity` is below `starts[count]` it fills `starts` and
 * gives SURFSIM_ERR_TOO_LARGE. */
SURFSIM_API surfsim_status surfsim_tree_within(surfsim_tree *tree, const double *xyz, size_t count,
                                               double radius, size_t *starts, uint32_t *indices,
                                               size_t capacity);

/** Points: x, y, z of a unit normal for each of the tree's points, that of the plane that best fits
 * its `k` nearest, itself included. Its largest component is positive. It is zero where they lie on
 * one line. */
SURFSIM_API surfsim_status surfsim_tree_normals(surfsim_tree *tree, size_t k, double *normals);

/** Triangles: the first that each ray meets, from either side. A direction may have any length but
 * 0. `weights` gets three for each ray: those of the triangle's corners at the hit. No ray slips
 * between triangles that share an edge or a vertex. */
SURFSIM_API surfsim_status surfsim_tree_cast(surfsim_tree *tree, const double *origins,
                                             const double *directions, size_t count,
                                             uint32_t *triangles, double *distances,
                                             double *weights);

/** Triangles: the closest point of the surface to each query, as x, y, z in `points`. The distance
 * is negative behind the surface, which is inside a closed one. */
SURFSIM_API surfsim_status surfsim_tree_closest(surfsim_tree *tree, const double *xyz, size_t count,
                                                uint32_t *triangles, double *distances,
                                                double *points);

/** Tetrahedra, or triangles: the element that holds each query, with a weight for each of its
 * corners, in double precision. Weights are 0 or more and add up to 1. A query outside the mesh
 * gets the nearest element, the weights of that element's closest point, and a distance above 0. */
SURFSIM_API surfsim_status surfsim_tree_locate(surfsim_tree *tree, const double *xyz, size_t count,
                                               uint32_t *elements, double *distances,
                                               double *weights);

#ifdef __cplusplus
}
#endif
#endif
