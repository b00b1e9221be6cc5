/* Searches by brute force, in double precision. */
#ifndef TEST_TREE_PLAIN_H
#define TEST_TREE_PLAIN_H

#include "tree/models.h"

/* To a point or triangle of the model. */
double plain_distance_to(const model *shape, uint32_t element, ss_vec3 p);
double plain_distance(const model *shape, ss_vec3 p);
/* How far along a unit direction the first hit is. Triangles are grown by `margin`, in weights. */
double plain_cast(const model *shape, ss_vec3 origin, ss_vec3 direction, double margin);
/* By the solid angle that a closed mesh covers. */
bool plain_is_inside(const model *shape, ss_vec3 p);
/* The point of an element that has these weights. */
ss_vec3 plain_blend(const model *shape, uint32_t element, const double *weights);

static inline double distance_between(ss_vec3 a, ss_vec3 b)
{
    return sqrt(ss_norm2(ss_sub(a, b)));
}

#endif
