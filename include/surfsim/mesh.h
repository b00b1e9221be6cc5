/* Triangle meshes. */
#ifndef SURFSIM_MESH_H
#define SURFSIM_MESH_H

#include <surfsim/context.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct surfsim_mesh surfsim_mesh;

typedef struct surfsim_mesh_params {
    size_t size;
    size_t max_triangles; /**< the budget; default 200,000 */
    /** How far merging facets may move the surface, in cells; default 0.35. The budget overrides.
     */
    double tolerance_cells;
} surfsim_mesh_params;

SURFSIM_API void surfsim_mesh_params_init(surfsim_mesh_params *params, size_t size);

/** Copies x, y, z of each vertex and three indices for each triangle. With no triangles the mesh is
 * a set of points. The first non-finite coordinate or index out of range is refused by number. */
SURFSIM_API surfsim_status surfsim_mesh_create(surfsim_context *ctx, const double *xyz,
                                               size_t vertex_count, const uint32_t *triangles,
                                               size_t triangle_count, surfsim_mesh **out);

/** x, y, z of each vertex; the array lives as long as the mesh. */
SURFSIM_API const double *surfsim_mesh_vertices(const surfsim_mesh *mesh, size_t *count);
/** Three vertex indices for each triangle, anticlockwise as seen from outside. */
SURFSIM_API const uint32_t *surfsim_mesh_triangles(const surfsim_mesh *mesh, size_t *count);
SURFSIM_API void surfsim_mesh_destroy(surfsim_mesh *mesh);

#ifdef __cplusplus
}
#endif
#endif
