/* A watertight mesh from scanned points, by screened Poisson reconstruction on the device.
 *
 * Points are x, y, z in any one unit of length, which the results share. Up is +z. */
#ifndef SURFSIM_RECONSTRUCT_H
#define SURFSIM_RECONSTRUCT_H

#include <surfsim/mesh.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct surfsim_reconstruction surfsim_reconstruction;

#define SURFSIM_RECONSTRUCT_MIN_DEPTH 4
#define SURFSIM_RECONSTRUCT_MAX_DEPTH 12

/** What the points were taken from. */
typedef enum surfsim_cloud_shape {
    SURFSIM_CLOUD_AUTO = 0,   /**< a scan if the surface faces up, else closed */
    SURFSIM_CLOUD_CLOSED = 1, /**< an object seen from all round; gaps are covered over */
    SURFSIM_CLOUD_SCAN = 2    /**< a height scan; it gets walls at its bounds, and a floor */
} surfsim_cloud_shape;

/** Which way estimated normals are turned. */
typedef enum surfsim_normal_orientation {
    /** Upwards where a height scan is not steep, and along a spanning tree elsewhere. */
    SURFSIM_NORMALS_AUTO = 0,
    SURFSIM_NORMALS_UP = 1,
    SURFSIM_NORMALS_SENSOR = 2, /**< towards `sensor` */
    SURFSIM_NORMALS_TREE = 3    /**< from neighbour to neighbour, along a minimum spanning tree */
} surfsim_normal_orientation;

typedef struct surfsim_reconstruction_params {
    size_t size;
    /** A cube 1.25 times the points' extent is cut into 2^depth cells a side. The default, 0, makes
     * a cell about as wide as the points' spacing. */
    int32_t depth;
    int32_t shape;       /**< a surfsim_cloud_shape */
    int32_t orientation; /**< a surfsim_normal_orientation; only for estimated normals */
    int32_t neighbours;  /**< the points that a normal is fitted to, 4 to 64; default 16 */
    double sensor[3];
    /** The z of a scan's floor, below every point. The default, NaN, puts it a twentieth of the
     * extent below the lowest. */
    double floor_z;
    const surfsim_mesh_params *merge; /**< how facets are merged; default NULL: they are not */
} surfsim_reconstruction_params;

typedef struct surfsim_reconstruction_info {
    size_t size;
    int32_t depth;
    int32_t shape; /**< SURFSIM_CLOUD_CLOSED or SURFSIM_CLOUD_SCAN */
    double cell;   /**< the edge of a cell */
    uint64_t points_used;
    uint64_t normals_estimated; /**< 0 if the caller's were used */
} surfsim_reconstruction_info;

SURFSIM_API void surfsim_reconstruction_params_init(surfsim_reconstruction_params *params,
                                                    size_t size);

/** `normals` has x, y, z for each point, of any length, pointing out of the solid; with NULL they
 * are estimated. Points whose normal is zero or not finite are left out, with a warning. The first
 * point that is not finite is refused by number. `params` may be NULL. */
SURFSIM_API surfsim_status surfsim_reconstruction_create(
    surfsim_context *ctx, const surfsim_reconstruction_params *params, const double *xyz,
    const double *normals, size_t count, surfsim_reconstruction **out);

/** A closed, oriented 2-manifold, which lives as long as `result`. */
SURFSIM_API const surfsim_mesh *surfsim_reconstruction_mesh(const surfsim_reconstruction *result);
/** For each vertex, the distance to the nearest point. It is large where surface was invented. */
SURFSIM_API const double *surfsim_reconstruction_distances(const surfsim_reconstruction *result);
SURFSIM_API void surfsim_reconstruction_describe(const surfsim_reconstruction *result,
                                                 surfsim_reconstruction_info *out);
SURFSIM_API void surfsim_reconstruction_destroy(surfsim_reconstruction *result);

#ifdef __cplusplus
}
#endif
#endif
