#include "tree/plain.h"

static double distance_to_segment(ss_vec3 a, ss_vec3 b, ss_vec3 p)
{
    const double length2 = ss_norm2(ss_sub(b, a));
    const double share = length2 > 0 ? ss_dot(ss_sub(p, a), ss_sub(b, a)) / length2 : 0;
    return distance_between(p, ss_lerp(a, b, SS_MAX(0, SS_MIN(share, 1))));
}

double plain_distance_to(const model *shape, uint32_t element, ss_vec3 p)
{
    if (shape->kind == KD_POINTS)
        return distance_between(p, shape->points[element]);
    const ss_vec3 v[] = {model_corner(shape, element, 0), model_corner(shape, element, 1),
                         model_corner(shape, element, 2)};
    const ss_vec3 normal = ss_area_normal(v[0], v[1], v[2]);
    double least = INFINITY;
    bool above = true;
    for (int e = 0; e < 3; e++) {
        const double distance = distance_to_segment(v[e], v[(e + 1) % 3], p);
        least = SS_MIN(least, distance);
        above &= ss_dot(ss_area_normal(v[e], v[(e + 1) % 3], p), normal) > 0;
    }
    return above ? fabs(ss_dot(ss_sub(p, v[0]), ss_unit(normal))) : least;
}

double plain_distance(const model *shape, ss_vec3 p)
{
    double least = INFINITY;
    for (uint32_t element = 0; element < shape->count; element++)
        least = fmin(least, plain_distance_to(shape, element, p));
    return least;
}

double plain_cast(const model *shape, ss_vec3 origin, ss_vec3 direction, double margin)
{
    double first = INFINITY;
    for (uint32_t t = 0; t < shape->count; t++) {
        const ss_vec3 a = model_corner(shape, t, 0), from = ss_sub(origin, a);
        const ss_vec3 ab = ss_sub(model_corner(shape, t, 1), a);
        const ss_vec3 ac = ss_sub(model_corner(shape, t, 2), a), normal = ss_cross(ab, ac);
        const double facing = ss_dot(direction, normal), distance = -ss_dot(from, normal) / facing;
        const double v = ss_dot(direction, ss_cross(from, ac)) / facing;
        const double w = ss_dot(direction, ss_cross(ab, from)) / facing;
        if (v >= -margin && w >= -margin && v + w <= 1 + margin && distance >= 0)
            first = fmin(first, distance);
    }
    return first;
}

bool plain_is_inside(const model *shape, ss_vec3 p)
{
    double angle = 0;
    for (uint32_t t = 0; t < shape->count; t++) {
        const ss_vec3 a = ss_unit(ss_sub(model_corner(shape, t, 0), p));
        const ss_vec3 b = ss_unit(ss_sub(model_corner(shape, t, 1), p));
        const ss_vec3 c = ss_unit(ss_sub(model_corner(shape, t, 2), p));
        angle +=
            2 * atan2(ss_dot(a, ss_cross(b, c)), 1 + ss_dot(a, b) + ss_dot(b, c) + ss_dot(c, a));
    }
    return angle > 2 * SS_PI;
}

ss_vec3 plain_blend(const model *shape, uint32_t element, const double *weights)
{
    assert_true(element < shape->count);
    const ss_vec3 first = model_corner(shape, element, 0);
    ss_vec3 offset = {0};
    for (uint32_t corner = 1; corner < shape->kind; corner++)
        offset = ss_add(
            offset, ss_scale(ss_sub(model_corner(shape, element, corner), first), weights[corner]));
    return ss_add(first, offset);
}
