/* A GDSII path as one polygon, which may overlap itself. Corners are mitred; those sharper than a
 * right angle are cut off half a width past the point, as layout editors draw them. */
#include "io/gds/gds.h"

#include <math.h>

typedef struct point {
    double x, y;
} point;

/* Walks down the right of the path, from its start or, if `backwards`, from its end. */
typedef struct pen {
    const double *spine;
    size_t spine_count;
    double half_width;
    bool backwards;
    double *xy;
    size_t count;
} pen;

static point spine_point(const pen *p, size_t n)
{
    const double *xy = p->spine + 2 * (p->backwards ? p->spine_count - 1 - n : n);
    return (point){xy[0], xy[1]};
}

/* A path of one point runs along x. */
static point heading(const pen *p, size_t n, double *length)
{
    const point a = spine_point(p, n), b = spine_point(p, n + 1);
    *length = hypot(b.x - a.x, b.y - a.y);
    if (*length == 0)
        return (point){p->backwards ? -1 : 1, 0};
    return (point){(b.x - a.x) / *length, (b.y - a.y) / *length};
}

/* Adds the vertex that lies `ahead` of and to the `right` of `at`, facing along u. */
static void put(pen *p, point at, point u, double ahead, double right)
{
    p->xy[2 * p->count] = at.x + ahead * u.x + right * u.y;
    p->xy[2 * p->count++ + 1] = at.y + ahead * u.y - right * u.x;
}

static void put_corner(pen *p, size_t n)
{
    double before, after;
    const point at = spine_point(p, n), u = heading(p, n - 1, &before), v = heading(p, n, &after);
    const double sine = u.x * v.y - u.y * v.x, cosine = u.x * v.x + u.y * v.y, h = p->half_width;
    const bool outer = sine > 0 || (sine == 0 && !p->backwards);
    const double mitre = cosine > -1 + 1e-12 ? h * sine / (1 + cosine) : INFINITY;
    if (outer ? cosine > -1e-12 : fabs(mitre) <= fmin(before, after) + h) {
        put(p, at, u, mitre, h);
    } else if (outer) {
        put(p, at, u, h, h);
        put(p, at, v, -h, h);
    } else {
        /* The sides are too short to meet. Going by the point keeps the winding right. */
        put(p, at, u, 0, h);
        put(p, at, u, 0, 0);
        put(p, at, v, 0, h);
    }
}

static void put_side(pen *p, bool round_end)
{
    double length;
    put(p, spine_point(p, 0), heading(p, 0, &length), 0, p->half_width);
    for (size_t n = 1; n + 1 < p->spine_count; n++)
        put_corner(p, n);
    const point end = spine_point(p, p->spine_count - 1);
    const point u = heading(p, p->spine_count - 2, &length);
    for (int chord = 0; chord < (round_end ? GDS_ROUND_END_CHORDS : 1); chord++) {
        const double angle = SS_PI * chord / GDS_ROUND_END_CHORDS;
        put(p, end, u, p->half_width * sin(angle), p->half_width * cos(angle));
    }
}

/* Leaves at least two points, which differ unless all are the same. */
static size_t drop_repeats(double *spine, size_t count)
{
    size_t kept = 1;
    for (size_t n = 1; n < count; n++)
        if (spine[2 * n] != spine[2 * kept - 2] || spine[2 * n + 1] != spine[2 * kept - 1]) {
            spine[2 * kept] = spine[2 * n];
            spine[2 * kept++ + 1] = spine[2 * n + 1];
        }
    if (kept > 1)
        return kept;
    spine[2] = spine[0];
    spine[3] = spine[1];
    return 2;
}

/* Moves the end at which the pen starts. A negative extension can use up whole segments; returns
 * false if it uses up the path. */
static bool extend_start(pen *p, double **spine, double extension)
{
    double length;
    point u = heading(p, 0, &length);
    while (extension < 0 && -extension >= length) {
        if (p->spine_count == 2)
            return false;
        extension += length;
        p->spine_count--;
        p->spine = *spine += p->backwards ? 0 : 2;
        u = heading(p, 0, &length);
    }
    double *start = *spine + (p->backwards ? 2 * (p->spine_count - 1) : 0);
    start[0] -= extension * u.x;
    start[1] -= extension * u.y;
    return true;
}

size_t ssio_gds_path_outline(const gds_element *path, double magnification, double *spine,
                             double *xy)
{
    /* A negative width is absolute: references do not magnify it. */
    const double width = path->width < 0 ? -(double)path->width / magnification : path->width;
    pen p = {spine, drop_repeats(spine, path->point_count), width / 2, false, NULL, 0};
    p.xy = xy;
    for (int end = 0; end < 2; end++) {
        const double extension = path->path_type == GDS_CUSTOM_ENDS   ? path->extensions[end]
                                 : path->path_type == GDS_SQUARE_ENDS ? width / 2
                                                                      : 0;
        p.backwards = end;
        if (width == 0 || !extend_start(&p, &spine, extension))
            return 0;
    }
    for (int side = 0; side < 2; side++) {
        p.backwards = side;
        put_side(&p, path->path_type == GDS_ROUND_ENDS);
    }
    return p.count;
}
