/* libsurfsim-io: meshes and points in files. */
#ifndef SURFSIM_MESH_FILE_H
#define SURFSIM_MESH_FILE_H

#include <surfsim/compare.h>
#include <surfsim/mesh.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct surfsim_mesh_file surfsim_mesh_file;

/** Reads PLY, STL, OBJ or a text table of points (XYZ, CSV). Polygons become triangles. Points
 * that are not finite are dropped, with their triangles and a warning. A file with no point is an
 * error. */
SURFSIM_API surfsim_status surfsim_mesh_file_read(surfsim_context *ctx, const char *path,
                                                  surfsim_mesh_file **out);
/** It has no triangles if the file holds only points, and lives as long as `file`. */
SURFSIM_API const surfsim_mesh *surfsim_mesh_file_mesh(const surfsim_mesh_file *file);
/** x, y, z for each vertex, as the file gives them: of any length, and perhaps zero or not finite.
 * NULL if the file has none. */
SURFSIM_API const double *surfsim_mesh_file_normals(const surfsim_mesh_file *file);
/** How many points were dropped. */
SURFSIM_API size_t surfsim_mesh_file_dropped(const surfsim_mesh_file *file);
SURFSIM_API void surfsim_mesh_file_destroy(surfsim_mesh_file *file);

/** A number for each vertex, stored as float32. This struct never grows. */
typedef struct surfsim_vertex_values {
    const char *name; /**< ASCII letters, digits and _ */
    const double *values;
} surfsim_vertex_values;

typedef struct surfsim_mesh_write_params {
    size_t size;
    const surfsim_vertex_values *values; /**< default none; STL leaves them out */
    size_t value_count;
    const uint8_t *colours; /**< red, green, blue of each vertex; default none; likewise */
    const char *comment;    /**< for the file's header, such as the unit; default none */
} surfsim_mesh_write_params;

SURFSIM_API void surfsim_mesh_write_params_init(surfsim_mesh_write_params *params, size_t size);

/** Binary PLY or STL, as `path` ends in ".ply" or ".stl". Coordinates are float32, but a PLY file
 * gets float64 where that is too coarse, as for map coordinates. `params` may be NULL. */
SURFSIM_API surfsim_status surfsim_mesh_write(surfsim_context *ctx, const surfsim_mesh *mesh,
                                              const char *path,
                                              const surfsim_mesh_write_params *params);

typedef struct surfsim_deviation_map_params {
    size_t size;
    double range; /**< the colours run from minus this distance to plus; default 0: chosen */
    /* The rest is for the picture, which shows this view and the opposite one. */
    double azimuth_deg, elevation_deg; /**< as in surfsim_render_params; default 30 and 50 */
    const char *title, *unit;          /**< optional; ASCII, µ and ° are drawn */
} surfsim_deviation_map_params;

SURFSIM_API void surfsim_deviation_map_params_init(surfsim_deviation_map_params *params,
                                                   size_t size);

/** The deviation's map, blue inside and red outside: a ".ply" with colours and the value
 * "distance", or a ".png" with a legend. `params` may be NULL. */
SURFSIM_API surfsim_status surfsim_deviation_write_map(surfsim_context *ctx,
                                                       const surfsim_deviation *deviation,
                                                       const char *path,
                                                       const surfsim_deviation_map_params *params);

#ifdef __cplusplus
}
#endif
#endif
