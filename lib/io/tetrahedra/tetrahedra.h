/* A mesh of tetrahedra, and the fields on it, from a VTK, TetGen or Gmsh file. */
#ifndef SSIO_TETRAHEDRA_H
#define SSIO_TETRAHEDRA_H

#include "io/report.h"

/* The fields that are read where a file has them. */
typedef enum ssio_tet_field {
    SSIO_TET_VELOCITY,
    SSIO_TET_TEMPERATURE,
    SSIO_TET_BOUNDARY,
    SSIO_TET_STRESS, /* tensors are in VTK's order: xx, yy, zz, xy, yz, xz */
    SSIO_TET_STRAIN,
    SSIO_TET_PLASTIC_STRAIN,
    SSIO_TET_HEAT_PRODUCTION,
    SSIO_TET_MATERIAL, /* counted from 0 */
    SSIO_TET_REGION,   /* a mesher's number for a volume */
    SSIO_TET_FIELD_COUNT
} ssio_tet_field;

typedef struct ssio_tet_field_info {
    const char *name;
    size_t components;
    bool on_nodes, is_whole;
} ssio_tet_field_info;

extern const ssio_tet_field_info ssio_tet_fields[SSIO_TET_FIELD_COUNT];

typedef struct ssio_region_name {
    double number;
    char name[128];
} ssio_region_name;

typedef struct ssio_tetrahedra {
    size_t node_count, element_count;
    double *xyz;
    uint32_t *corners;                    /* four for each element */
    int64_t *element_labels;              /* the file's number for each, for messages */
    double *fields[SSIO_TET_FIELD_COUNT]; /* NULL where the file has none */
    ssio_region_name *region_names;
    size_t region_name_count;
} ssio_tetrahedra;

/* Reads .vtu, .msh, or the .node and .ele pair of which `path` names one. Points, lines and faces
 * are left out, and so are nodes that no tetrahedron uses. Every element has a positive volume.
 * Release `*mesh` even after a failure. */
surfsim_status ssio_tetrahedra_read(surfsim_context *ctx, const char *path, ssio_tetrahedra *mesh);
void ssio_tetrahedra_release(ssio_tetrahedra *mesh);

/* Negative if the element is inverted. */
double ssio_tet_volume(const double *xyz, const uint32_t corners[4]);

#endif
