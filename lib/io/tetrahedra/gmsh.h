/* What the readers of a Gmsh file's sections share. */
#ifndef SSIO_TETRAHEDRA_GMSH_H
#define SSIO_TETRAHEDRA_GMSH_H

#include "io/tetrahedra/cursor.h"
#include "io/tetrahedra/formats.h"

enum {
    SSIO_GMSH_INT = 4 /* bytes */
};

typedef struct ssio_gmsh {
    ssio_cursor in;
    ssio_tetrahedra *mesh;
    bool is_binary, is_version_2;
    size_t tag_bytes; /* of a count, and of a node's or an element's number */
    ssio_numbering nodes, elements, volumes;
    double *volume_regions;
    bool has_curved_elements, has_shared_volumes;
} ssio_gmsh;

/* Goes past the end of a line of text, after which numbers are in the file's own form. */
void ssio_gmsh_start_numbers(ssio_gmsh *file);

void ssio_gmsh_read_names(ssio_gmsh *file);
void ssio_gmsh_read_entities(ssio_gmsh *file);
void ssio_gmsh_read_node_data(ssio_gmsh *file);
void ssio_gmsh_read_element_data(ssio_gmsh *file);

#endif
