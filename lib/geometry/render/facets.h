/* The triangles of a scene on the host, each with all that shading needs. */
#ifndef SS_GEOMETRY_RENDER_FACETS_H
#define SS_GEOMETRY_RENDER_FACETS_H

#include "geometry/mesh.h"
#include "geometry/pace.h"

/* Between two reports of progress. */
#define SS_FACETS_AT_ONCE 65536

typedef struct ss_facet_corner {
    double at[3];
    float normal[3];
    float shade; /* the place on the colour ramp, whose ends are 0 and 1; NaN for none */
} ss_facet_corner;

typedef struct ss_facet {
    ss_facet_corner corners[3];
    uint32_t material;
} ss_facet;

/* A zeroed struct is empty; free() releases `items`. */
typedef struct ss_facets {
    ss_facet *items;
    size_t count, capacity;
} ss_facets;

static inline ss_vec3 ss_corner_point(const ss_facet_corner *corner)
{
    return (ss_vec3){corner->at[0], corner->at[1], corner->at[2]};
}

ss_vec3 ss_facet_area_normal(const ss_facet *facet);
/* Leaves out a facet that has no area. */
surfsim_status ss_facets_append(surfsim_context *ctx, ss_facets *facets, const ss_facet *facet);

typedef struct ss_facet_style {
    uint32_t material;
    double crease_deg;
    double shrink;       /* how far the vertices move into the solid */
    const double *field; /* may be NULL */
    double field_range[2];
} ss_facet_style;

/* Appends a mesh's triangles, with normals that are smooth except across creases. */
/* Progress goes from 0 to a half here, and on to 1 in ss_facets_cut. */
surfsim_status ss_facets_from_mesh(surfsim_context *ctx, const surfsim_mesh *mesh,
                                   const ss_facet_style *style, ss_facets *out);

/* Boxes are x0, y0, z0, x1, y1, z1. */
typedef struct ss_cut {
    double keep[6], cut_away[6];
    double inset; /* takes this much more at every plane */
    uint32_t cap_material;
} ss_cut;

/* Appends what the cut leaves of one body, and its caps. */
surfsim_status ss_facets_cut(surfsim_context *ctx, const ss_facets *body, const ss_cut *cut,
                             ss_facets *out);

/* Keeps the side where sign * (coordinate `axis` - position) is below 0. */
typedef struct ss_cut_plane {
    int axis;
    double sign, position;
} ss_cut_plane;

static inline double ss_plane_height(const ss_cut_plane *plane, const ss_facet_corner *corner)
{
    return plane->sign * (corner->at[plane->axis] - plane->position);
}

/* Where the edge from a kept corner to one that is not meets the plane. */
ss_facet_corner ss_plane_crossing(const ss_cut_plane *plane, const ss_facet_corner *kept,
                                  const ss_facet_corner *lost);
/* Appends facets that fill the body's section, and face away from the kept side. A section that
 * is not closed gets none. */
surfsim_status ss_facets_cap(surfsim_context *ctx, const ss_facets *body, const ss_cut_plane *plane,
                             uint32_t material, ss_facets *out);

#endif
