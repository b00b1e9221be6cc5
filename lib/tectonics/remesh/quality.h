/* When a mesh is worn out. */
#ifndef SS_TECTONICS_REMESH_QUALITY_H
#define SS_TECTONICS_REMESH_QUALITY_H

#include "cl/tectonics/quality.h"
#include "geometry/vec3.h"
#include "tectonics/faces.h"
#include "tectonics/solver.h"

#define SS_NONE UINT32_MAX

typedef struct ss_tetra_measures {
    double volume_m3, area_m2, largest_face_m2;
} ss_tetra_measures;

static inline ss_tetra_measures ss_measure_tetra(ss_vec3 a, ss_vec3 b, ss_vec3 c, ss_vec3 d)
{
    const ss_vec3 u = ss_sub(b, a), v = ss_sub(c, a), w = ss_sub(d, a);
    const ss_vec3 p = ss_cross(v, w), q = ss_cross(w, u), r = ss_cross(u, v);
    const double faces[4] = {sqrt(ss_norm2(p)), sqrt(ss_norm2(q)), sqrt(ss_norm2(r)),
                             sqrt(ss_norm2(ss_add(ss_add(p, q), r)))};
    const double first = SS_MAX(faces[0], faces[1]), second = SS_MAX(faces[2], faces[3]);
    return (ss_tetra_measures){ss_dot(u, p) / 6, (faces[0] + faces[1] + faces[2] + faces[3]) / 2,
                               SS_MAX(first, second) / 2};
}

/* A new element should be this good, or it would soon fail. */
static inline double ss_lasting_quality(const surfsim_remeshing *rules)
{
    return rules->min_quality + 0.25 * (1 - rules->min_quality);
}

/* The boundary bits of the sides that a remesh puts back; where it puts a side, and a node. */
uint32_t ss_restored_sides(const ss_tectonic_setting *setting);
double ss_first_plane_m(const ss_tectonic_setting *setting, int side);
ss_vec3 ss_restored_place(const ss_tectonic_setting *setting, uint32_t sides, ss_vec3 place);

/* The FAULT_ bits of the whole mesh. */
surfsim_status ss_test_mesh(surfsim_context *ctx, const ss_tectonic_setting *setting,
                            const ss_device_mesh *mesh, uint32_t *faults);

typedef struct ss_mesh_review {
    double least_quality, least_volume_m3, least_height_m; /* negative if an element is inverted */
    uint32_t failing;                                      /* elements */
    uint32_t worn;     /* those of them that are clearly worse than when the mesh was new */
    uint32_t flattest; /* the element of least height */
} ss_mesh_review;

ss_mesh_review ss_review_mesh(const ss_tectonic_setting *setting, const ss_snapshot *mesh);

#endif
