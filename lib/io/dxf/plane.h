/* Points and boxes in the plane. */
#ifndef SSIO_DXF_PLANE_H
#define SSIO_DXF_PLANE_H

#include "io/report.h"

#include <math.h>

#define DXF_TURN (360 * SS_RADIANS_PER_DEGREE)
#define DXF_EMPTY_BOX ((dxf_box){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}})

typedef struct dxf_point {
    double x, y;
} dxf_point;

typedef struct dxf_box {
    dxf_point low, high;
} dxf_box;

static inline dxf_point dxf_minus(dxf_point a, dxf_point b)
{
    return (dxf_point){a.x - b.x, a.y - b.y};
}

static inline dxf_point dxf_times(dxf_point a, double factor)
{
    return (dxf_point){a.x * factor, a.y * factor};
}

static inline dxf_point dxf_step(dxf_point from, dxf_point direction, double amount)
{
    return (dxf_point){from.x + amount * direction.x, from.y + amount * direction.y};
}

/* Turned a quarter anticlockwise. */
static inline dxf_point dxf_left(dxf_point a)
{
    return (dxf_point){-a.y, a.x};
}

static inline dxf_point dxf_turned(dxf_point a, double angle)
{
    return dxf_step(dxf_times(a, cos(angle)), dxf_left(a), sin(angle));
}

static inline double dxf_dot(dxf_point a, dxf_point b)
{
    return a.x * b.x + a.y * b.y;
}

static inline double dxf_cross(dxf_point a, dxf_point b)
{
    return a.x * b.y - a.y * b.x;
}

static inline double dxf_length(dxf_point a)
{
    return sqrt(dxf_dot(a, a));
}

static inline double dxf_distance(dxf_point a, dxf_point b)
{
    return dxf_length(dxf_minus(a, b));
}

static inline double dxf_distance_to_edge(dxf_point point, dxf_point from, dxf_point to)
{
    const dxf_point edge = dxf_minus(to, from);
    const double along = dxf_dot(dxf_minus(point, from), edge), whole = dxf_dot(edge, edge);
    const double share = along <= 0 ? 0 : along >= whole ? 1 : along / whole;
    return dxf_distance(point, dxf_step(from, edge, share));
}

static inline dxf_box dxf_box_union(dxf_box a, dxf_box b)
{
    return (dxf_box){{fmin(a.low.x, b.low.x), fmin(a.low.y, b.low.y)},
                     {fmax(a.high.x, b.high.x), fmax(a.high.y, b.high.y)}};
}

static inline dxf_box dxf_box_grown(dxf_box a, double margin)
{
    return (dxf_box){{a.low.x - margin, a.low.y - margin}, {a.high.x + margin, a.high.y + margin}};
}

static inline dxf_box dxf_box_round(dxf_point a, dxf_point b, double margin)
{
    return dxf_box_grown(dxf_box_union((dxf_box){a, a}, (dxf_box){b, b}), margin);
}

static inline bool dxf_boxes_meet(dxf_box a, dxf_box b)
{
    return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y && b.low.y <= a.high.y;
}

static inline bool dxf_box_holds(dxf_box outer, dxf_box inner)
{
    return outer.low.x <= inner.low.x && outer.low.y <= inner.low.y &&
           inner.high.x <= outer.high.x && inner.high.y <= outer.high.y;
}

#endif
