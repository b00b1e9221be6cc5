/* A closed, oriented 2-manifold whose edges can be collapsed.
 *
 * Half-edge 3 t + i leaves corner i of triangle t. A triangle that a collapse has removed has
 * SS_NO_INDEX for its first corner, and a vertex likewise for the half-edge that leaves it. */
#ifndef SS_GEOMETRY_HALF_EDGES_H
#define SS_GEOMETRY_HALF_EDGES_H

#include "geometry/mesh.h"

#include <stdbool.h>

/* Bounds the work of a collapse. */
#define SS_MAX_VALENCE 48

typedef struct ss_half_edges {
    surfsim_mesh *mesh; /* its triangle_count includes the removed triangles */
    uint32_t *twins;
    uint32_t *leaving;
    uint32_t live_triangles;
} ss_half_edges;

/* The triangles round a vertex, anticlockwise. Triangle i is the centre, ring[i] and ring[i + 1];
 * the arrays of vertices repeat their first entry at the end. */
typedef struct ss_star {
    uint32_t centre;
    ss_vec3 position; /* of the centre */
    int count;
    uint32_t spokes[SS_MAX_VALENCE]; /* the half-edges from the centre to the ring */
    uint32_t ring[SS_MAX_VALENCE + 1];
    ss_vec3 offsets[SS_MAX_VALENCE + 1]; /* of the ring from the centre */
    ss_vec3 area_normals[SS_MAX_VALENCE];
} ss_star;

static inline uint32_t ss_next_edge(uint32_t edge)
{
    return edge + 1 - 3 * (edge % 3 >> 1);
}

static inline uint32_t ss_previous_edge(uint32_t edge)
{
    return edge - 1 + 3 * (edge % 3 == 0);
}

static inline bool ss_triangle_is_removed(const surfsim_mesh *mesh, size_t triangle)
{
    return mesh->corners[3 * triangle] == SS_NO_INDEX;
}

/* For a position in the ring that is less than twice round it. */
static inline int ss_star_wrap(const ss_star *star, int position)
{
    return position < star->count ? position : position - star->count;
}

/* Release `out` whether or not this succeeds. */
surfsim_status ss_half_edges_create(surfsim_context *ctx, surfsim_mesh *mesh, ss_half_edges *out);
void ss_half_edges_release(ss_half_edges *edges);

/* False if the vertex has more than SS_MAX_VALENCE neighbours. */
bool ss_star_gather(const ss_half_edges *edges, uint32_t vertex, ss_star *star);
/* Whether moving the centre onto ring[target] leaves a manifold of the same topology. */
bool ss_collapse_keeps_manifold(const ss_half_edges *edges, const ss_star *star, int target);
/* Removes the centre and the star's triangles target - 1 and target. */
void ss_collapse(ss_half_edges *edges, const ss_star *star, int target);

/* Closes the gaps between triangles, keeping their order. */
void ss_drop_removed_triangles(ss_half_edges *edges);
/* Does the same for vertices, after which `edges` can only be released. */
void ss_drop_removed_vertices(ss_half_edges *edges);

#endif
