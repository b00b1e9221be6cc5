/* The triangles that would replace a star if its centre moved or were collapsed onto the ring. */
#ifndef SS_GEOMETRY_FAN_H
#define SS_GEOMETRY_FAN_H

#include "geometry/triangle.h"
#include "geometry/triangle_tree.h"

/* Positions are relative to the star's centre. Triangle i replaces the star's triangle first + i,
 * and has the apex for its first corner. */
typedef struct ss_fan {
    const ss_star *star;
    ss_vec3 apex;
    int first, count;
    ss_triangle triangles[SS_MAX_VALENCE];
    /* Of the angle from each triangle to the one in the star that faces most like it. */
    double turn_cosines[SS_MAX_VALENCE];
    /* Seen from here, the star and the fan each cover the same polygon once, face up. */
    ss_vec3 up;
    bool moves_surface; /* false on a plane, or along a straight edge */
} ss_fan;

/* Both are false if a triangle would be a sliver or flipped. */
bool ss_fan_of_collapse(const ss_star *star, int target, ss_fan *fan);
bool ss_fan_of_move(const ss_star *star, ss_vec3 shift, ss_fan *fan);

static inline bool ss_fan_removes_centre(const ss_fan *fan)
{
    return fan->count < fan->star->count;
}

/* The number in the mesh that the fan's triangle takes over. */
static inline uint32_t ss_fan_slot(const ss_fan *fan, int triangle)
{
    return fan->star->spokes[ss_star_wrap(fan->star, fan->first + triangle)] / 3;
}

/* A triangle within `limit` of the point, or -1. The search starts at `guess`. */
int ss_fan_find_near(const ss_fan *fan, ss_vec3 point, double limit, int guess);
/* Whether the surface can move from the star to the fan without meeting any other part of itself.
 */
bool ss_fan_is_clear(const ss_fan *fan, const surfsim_mesh *mesh, const ss_triangle_tree *tree);

#endif
