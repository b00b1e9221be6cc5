/* The reader of each format, and what they share. */
#ifndef SSIO_TETRAHEDRA_FORMATS_H
#define SSIO_TETRAHEDRA_FORMATS_H

#include "io/pace.h"
#include "io/tetrahedra/tetrahedra.h"

#define SSIO_MAX_TETRAHEDRA_FILE_BYTES (SIZE_MAX > UINT32_MAX ? (size_t)(16ULL << 30) : 1U << 30)
#define SSIO_TET_READ_FRACTION 0.9

/* Each gives corners that are in range, and leaves the other checks to its caller. It
 * takes the progress up to SSIO_TET_READ_FRACTION. */
surfsim_status ssio_vtu_read(ssio_pace *pace, const char *path, ssio_tetrahedra *mesh);
surfsim_status ssio_tetgen_read(ssio_pace *pace, const char *path, ssio_tetrahedra *mesh);
surfsim_status ssio_gmsh_read(ssio_pace *pace, const char *path, ssio_tetrahedra *mesh);

/* Makes room for `capacity` elements, and leaves the count at 0. */
surfsim_status ssio_tetrahedra_reserve(surfsim_context *ctx, ssio_tetrahedra *mesh,
                                       size_t capacity);

/* The field that a file's array is, by its name in any case and with blanks for underscores, or
 * SSIO_TET_FIELD_COUNT. One that lies on the wrong kind of thing gets a warning. */
ssio_tet_field ssio_tet_field_named(surfsim_context *ctx, const char *path, const char *name,
                                    bool on_nodes);
/* Fails unless the field can be made from so many components; a tensor may have all nine. */
surfsim_status ssio_tet_check_components(surfsim_context *ctx, const char *path,
                                         ssio_tet_field field, size_t components);
void ssio_tet_store(ssio_tetrahedra *mesh, ssio_tet_field field, size_t index, const double *values,
                    size_t components);

void ssio_warn_of_curved_elements(surfsim_context *ctx, const char *path);

#endif
