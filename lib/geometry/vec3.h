/* Points and directions in space, on the host. */
#ifndef SS_GEOMETRY_VEC3_H
#define SS_GEOMETRY_VEC3_H

#include <math.h>

typedef struct ss_vec3 {
    double x, y, z;
} ss_vec3;

typedef struct ss_box {
    ss_vec3 low, high;
} ss_box;

#define SS_EMPTY_BOX ((ss_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline ss_vec3 ss_vec3_of(const double xyz[3])
{
    return (ss_vec3){xyz[0], xyz[1], xyz[2]};
}

static inline ss_vec3 ss_widen(const float xyz[3])
{
    return (ss_vec3){xyz[0], xyz[1], xyz[2]};
}

static inline void ss_store_vec3(ss_vec3 value, float out[3])
{
    out[0] = (float)value.x;
    out[1] = (float)value.y;
    out[2] = (float)value.z;
}

static inline ss_vec3 ss_add(ss_vec3 a, ss_vec3 b)
{
    return (ss_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline ss_vec3 ss_sub(ss_vec3 a, ss_vec3 b)
{
    return (ss_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline ss_vec3 ss_scale(ss_vec3 a, double factor)
{
    return (ss_vec3){a.x * factor, a.y * factor, a.z * factor};
}

static inline double ss_dot(ss_vec3 a, ss_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline ss_vec3 ss_cross(ss_vec3 a, ss_vec3 b)
{
    return (ss_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double ss_norm2(ss_vec3 a)
{
    return ss_dot(a, a);
}

/* Zero stays zero. */
static inline ss_vec3 ss_unit(ss_vec3 a)
{
    const double squared = ss_norm2(a);
    return squared > 0 ? ss_scale(a, 1 / sqrt(squared)) : a;
}

static inline ss_vec3 ss_lerp(ss_vec3 from, ss_vec3 to, double share)
{
    return ss_add(from, ss_scale(ss_sub(to, from), share));
}

/* As long as twice the triangle's area. */
static inline ss_vec3 ss_area_normal(ss_vec3 a, ss_vec3 b, ss_vec3 c)
{
    return ss_cross(ss_sub(b, a), ss_sub(c, a));
}

static inline ss_vec3 ss_lowest(ss_vec3 a, ss_vec3 b)
{
    return (ss_vec3){a.x < b.x ? a.x : b.x, a.y < b.y ? a.y : b.y, a.z < b.z ? a.z : b.z};
}

static inline ss_vec3 ss_highest(ss_vec3 a, ss_vec3 b)
{
    return (ss_vec3){a.x > b.x ? a.x : b.x, a.y > b.y ? a.y : b.y, a.z > b.z ? a.z : b.z};
}

static inline ss_box ss_box_with(ss_box box, ss_vec3 point)
{
    return (ss_box){ss_lowest(box.low, point), ss_highest(box.high, point)};
}

#endif
