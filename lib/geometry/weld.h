/* Joins the triangles that the iso-surface kernels write, block by block, into one closed mesh. */
#ifndef SS_GEOMETRY_WELD_H
#define SS_GEOMETRY_WELD_H

#include "core/compute.h"
#include "geometry/mesh.h"

/* Along each axis, so that a site's place fits in 64 bits. */
#define SS_MAX_ISO_BLOCKS ((1 << 17) - 1)

/* See cl/geometry/isosurface_layout.h. */
typedef struct ss_iso_blocks {
    ss_vec3 origin; /* of the first sample; the others follow at steps of 1 */
    ss_box bounds;  /* samples beyond these are moved onto them */
    uint32_t blocks_x, blocks_y;
    uint32_t count, triangle_count;
    /* These are set by ss_weld, from its buffers. */
    const uint32_t *numbers; /* of the blocks that are listed, x fastest */
    const uint32_t *first_triangles;
    const uint32_t *corners;
} ss_iso_blocks;

/* Appends to `mesh`, with triangles that are near in space near in order too. The progress stays at
 * 0. */
surfsim_status ss_weld(surfsim_context *ctx, ss_iso_blocks blocks, const ss_buffer *numbers,
                       const ss_buffer *first_triangles, const ss_buffer *corners,
                       surfsim_mesh *mesh);

#endif
