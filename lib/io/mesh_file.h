/* Meshes as binary PLY and STL files. Both hold float32, the only kind that Gmsh reads; each
 * warns if that is too coarse for the mesh. */
#ifndef SSIO_MESH_FILE_H
#define SSIO_MESH_FILE_H

#include <surfsim/mesh.h>

surfsim_status ssio_write_ply(surfsim_context *ctx, const char *path, const surfsim_mesh *mesh);
surfsim_status ssio_write_stl(surfsim_context *ctx, const char *path, const surfsim_mesh *mesh);

#endif
