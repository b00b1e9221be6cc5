/* The lines and outlines of a flattened drawing, in µm, and how they become polygons. */
#ifndef SSIO_DXF_PATHS_H
#define SSIO_DXF_PATHS_H

#include "io/dxf/box_tree.h"

/* How far a chord may stray from its curve. */
#define DXF_CHORD_ERROR_UM 0.005
/* Outlines this close touch and do not cross, as tangent curves must once they are chords. */
#define DXF_TOUCH_UM (2 * DXF_CHORD_ERROR_UM)

typedef struct dxf_path {
    size_t first, count; /* among the set's points */
    uint32_t place;      /* of the entity */
    bool is_mirrored;    /* by the INSERTs above it */
} dxf_path;

/* A zeroed struct is empty. A closed path does not repeat its first point. */
typedef struct dxf_paths {
    dxf_point *points;
    dxf_path *paths;
    size_t point_count, point_capacity, count, capacity;
} dxf_paths;

typedef struct dxf_ring {
    const dxf_point *points;
    size_t count;
} dxf_ring;

static inline dxf_ring dxf_ring_of(const dxf_paths *set, size_t n)
{
    return (dxf_ring){set->points + set->paths[n].first, set->paths[n].count};
}

/* The end of the edge that starts at point `n`. */
static inline dxf_point dxf_after(dxf_ring ring, size_t n)
{
    return ring.points[n + 1 < ring.count ? n + 1 : 0];
}

/* paths.c */

/* Starts a path, with the place and mirroring of `like`. */
surfsim_status ssio_dxf_begin_path(surfsim_context *ctx, dxf_paths *set, dxf_path like);
/* Adds to the last path, unless that already ends at the point. */
surfsim_status ssio_dxf_add_point(surfsim_context *ctx, dxf_paths *set, dxf_point point);
/* Drops the last path's last point if it repeats the first. */
void ssio_dxf_close_path(dxf_paths *set);
void ssio_dxf_drop_path(dxf_paths *set);
/* Keeps the memory. */
void ssio_dxf_clear_paths(dxf_paths *set);
void ssio_dxf_release_paths(dxf_paths *set);
/* Positive if anticlockwise. */
double ssio_dxf_area_um2(dxf_ring ring);
/* False if all the points lie on one line. */
bool ssio_dxf_has_area(dxf_ring ring);
dxf_box ssio_dxf_bounds(dxf_ring ring);
surfsim_status ssio_dxf_add_shape(const dxf_drawing *drawing, dxf_ring ring, ssio_shapes *out);

/* chain.c */

/* Joins open `lines` end to end, and appends the outlines. An end left over is an error, which
 * gives its position in µm and in the file's unit. */
surfsim_status ssio_dxf_chain(dxf_drawing *drawing, const dxf_paths *lines, double unit_um,
                              dxf_paths *outlines);

/* relate.c */

enum {
    DXF_PARTLY_INSIDE = 1,
    DXF_PARTLY_OUTSIDE = 2
};

/* An outline that others are tested against. The tree is built on first use. */
typedef struct dxf_region {
    dxf_ring ring;
    dxf_box box;
    dxf_box_tree edges;
} dxf_region;

/* Where the boundary of `a` runs, as the flags above: 0 if it follows that of `b` throughout. */
surfsim_status ssio_dxf_relate(dxf_drawing *drawing, const dxf_region *a, dxf_region *b,
                               int *sides);

/* union.c */

/* Appends anticlockwise trapezoids that cover the union of the rings exactly once. */
surfsim_status ssio_dxf_unite(dxf_drawing *drawing, const dxf_ring *rings, size_t count,
                              dxf_paths *trapezoids);

/* nest.c */

/* Fills `count` outlines from number `first`. One that lies wholly in another is a hole in it, one
 * in a hole is filled again, and so on. Those inside more than `deepest` others have no effect. */
surfsim_status ssio_dxf_fill(dxf_drawing *drawing, const dxf_paths *outlines, size_t first,
                             size_t count, size_t deepest, ssio_shapes *out);

#endif
