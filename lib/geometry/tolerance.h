/* Keeps a mesh that is losing vertices within a distance of the surface that it began as.
 *
 * The first place of each vertex that is removed or moved stays on the list of a triangle within
 * the limit, so for those the bound is strict. Between vertices, and from the mesh back to the
 * first surface, the distance is tested at the points where a change moves the surface most. */
#ifndef SS_GEOMETRY_TOLERANCE_H
#define SS_GEOMETRY_TOLERANCE_H

#include "geometry/fan.h"

typedef struct ss_triangle_record {
    uint32_t first_removed;
    float moved; /* no point of the triangle is further than this from the first surface */
} ss_triangle_record;

typedef struct ss_tolerance {
    double limit;
    surfsim_mesh first;
    ss_triangle_tree first_tree;
    ss_triangle_record *records; /* for each triangle */
    uint32_t *next_removed;      /* for each vertex */
    size_t visits;               /* to removed vertices: a measure of the work done */
    /* What the last fan that was allowed would make of things. */
    uint8_t *new_owners; /* for each removed vertex, a triangle of the fan */
    float new_moved;
} ss_tolerance;

/* Release `out` whether or not this succeeds. */
surfsim_status ss_tolerance_create(surfsim_context *ctx, const surfsim_mesh *mesh, double limit,
                                   ss_tolerance *out);
void ss_tolerance_release(ss_tolerance *tolerance);

bool ss_tolerance_allows(ss_tolerance *tolerance, const ss_fan *fan);
/* Records the change to the fan that was allowed last. */
void ss_tolerance_commit(const ss_tolerance *tolerance, const ss_fan *fan);
/* Call this just before ss_drop_removed_triangles. */
void ss_tolerance_drop_removed(const ss_tolerance *tolerance, const surfsim_mesh *mesh);
/* The largest distance of a removed vertex from its triangle. The progress stays at 1. */
surfsim_status ss_tolerance_reached(surfsim_context *ctx, const ss_tolerance *tolerance,
                                    const surfsim_mesh *mesh, double *reached);

#endif
