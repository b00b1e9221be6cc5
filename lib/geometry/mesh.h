/* The inside of a triangle mesh. */
#ifndef SS_GEOMETRY_MESH_H
#define SS_GEOMETRY_MESH_H

#include "core/error.h"
#include "geometry/vec3.h"

#include <surfsim/mesh.h>

/* No vertex, triangle or half-edge. */
#define SS_NO_INDEX UINT32_MAX
/* Three half-edges for each must be numbered below SS_NO_INDEX. */
#define SS_MAX_TRIANGLES (UINT32_MAX / 4)

/* A plain loop over triangles reports its progress after this many. */
#define SS_TRIANGLES_AT_ONCE (1U << 17)

/* Owns both arrays. */
struct surfsim_mesh {
    ss_vec3 *points;
    uint32_t *corners; /* three to a triangle */
    uint32_t point_count, triangle_count;
};

/* Lays a caller's parameters (or NULL) over the defaults, and checks them. */
surfsim_status ss_mesh_params_read(surfsim_context *ctx, const surfsim_mesh_params *caller,
                                   surfsim_mesh_params *out);

/* Each refuses the first item at fault, by its index. `item` is a noun, such as "point". */
surfsim_status ss_require_points(surfsim_context *ctx, const char *item, const double *xyz,
                                 size_t count);
surfsim_status ss_require_corners(surfsim_context *ctx, const char *item, const uint32_t *corners,
                                  size_t count, size_t corners_each, size_t point_count);

#endif
