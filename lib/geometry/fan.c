#include "geometry/fan.h"

/* No triangle is made narrower than this, in cells, unless it replaces one as narrow. */
#define MIN_WIDTH 0.05
/* A new triangle is turned by at most 45 degrees from one of those that it replaces. */
#define MIN_TURN_COSINE 0.7
/* How squarely the triangles must face `up`. */
#define MIN_UP_COSINE 0.02

enum {
    UP_SEARCH_STEPS = 24
};

static double width2(ss_vec3 a, ss_vec3 b, ss_vec3 c)
{
    const double ab = ss_norm2(ss_sub(a, b)), bc = ss_norm2(ss_sub(b, c));
    const double ca = ss_norm2(ss_sub(c, a));
    return ss_norm2(ss_area_normal(a, b, c)) / SS_MAX(SS_MAX(ab, bc), ca);
}

static bool is_wide_enough(const ss_star *star, const ss_triangle *triangle)
{
    const double found2 = width2(triangle->corners[0], triangle->corners[1], triangle->corners[2]);
    if (found2 >= MIN_WIDTH * MIN_WIDTH)
        return true;
    for (int i = 0; i < star->count; i++)
        if (found2 >= width2((ss_vec3){0}, star->offsets[i], star->offsets[i + 1]))
            return true;
    return false;
}

static double best_cosine(const ss_vec3 *normals, int count, ss_vec3 normal)
{
    double best = -1;
    for (int i = 0; i < count; i++)
        best = SS_MAX(best, ss_dot(normals[i], normal));
    return best;
}

/* The best direction is the point of the normals' convex hull that is nearest the origin, which
 * Gilbert's iteration approaches. */
static bool find_up(const ss_vec3 *normals, int count, ss_vec3 *up)
{
    ss_vec3 point = {0};
    for (int i = 0; i < count; i++)
        point = ss_add(point, normals[i]);
    point = ss_scale(point, 1.0 / count);
    for (int step = 0;; step++) {
        int worst = 0;
        double least = INFINITY;
        for (int i = 0; i < count; i++) {
            const double along = ss_dot(normals[i], point);
            worst = along < least ? i : worst;
            least = SS_MIN(least, along);
        }
        if (least >= 0.7 * ss_norm2(point) || step == UP_SEARCH_STEPS) {
            *up = ss_unit(point);
            return ss_dot(normals[worst], *up) > MIN_UP_COSINE;
        }
        const ss_vec3 towards = ss_sub(normals[worst], point);
        point = ss_sub(point, ss_scale(towards, ss_dot(point, towards) / ss_norm2(towards)));
    }
}

/* Fills in all but the fan's star, apex, first and count. */
static bool complete(ss_fan *fan, uint32_t apex_vertex)
{
    const ss_star *star = fan->star;
    fan->moves_surface = false;
    ss_vec3 normals[2 * SS_MAX_VALENCE];
    for (int i = 0; i < star->count; i++) {
        normals[i] = ss_unit(star->area_normals[i]);
        fan->moves_surface |= ss_dot(star->area_normals[i], fan->apex) != 0;
    }
    for (int i = 0; i < fan->count; i++) {
        const int from = ss_star_wrap(star, fan->first + i);
        ss_triangle *triangle = &fan->triangles[i];
        triangle->vertices[0] = apex_vertex;
        triangle->corners[0] = fan->apex;
        for (int corner = 1; corner < 3; corner++) {
            triangle->vertices[corner] = star->ring[from + corner - 1];
            triangle->corners[corner] = star->offsets[from + corner - 1];
        }
        ss_triangle_complete(triangle);
        fan->turn_cosines[i] = best_cosine(normals, star->count, triangle->normal);
        if (fan->turn_cosines[i] < MIN_TURN_COSINE || !is_wide_enough(star, triangle))
            return false;
        normals[star->count + i] = triangle->normal;
    }
    return find_up(normals, star->count + fan->count, &fan->up);
}

bool ss_fan_of_collapse(const ss_star *star, int target, ss_fan *fan)
{
    fan->star = star;
    fan->apex = star->offsets[target];
    fan->first = target + 1;
    fan->count = star->count - 2;
    return complete(fan, star->ring[target]);
}

bool ss_fan_of_move(const ss_star *star, ss_vec3 shift, ss_fan *fan)
{
    fan->star = star;
    fan->apex = shift;
    fan->first = 0;
    fan->count = star->count;
    return complete(fan, star->centre);
}

int ss_fan_find_near(const ss_fan *fan, ss_vec3 point, double limit, int guess)
{
    /* Most points lie over a triangle, which is the quicker test. */
    for (int tried = 0, i = guess; tried < fan->count; tried++, i = i + 1 < fan->count ? i + 1 : 0)
        if (ss_triangle_covers(&fan->triangles[i], point) &&
            fabs(ss_triangle_height_of(&fan->triangles[i], point)) <= limit)
            return i;
    int nearest = -1;
    double nearest2 = limit * limit;
    for (int i = 0; i < fan->count; i++) {
        const double distance2 = ss_triangle_distance2(&fan->triangles[i], point);
        if (distance2 <= nearest2) {
            nearest = i;
            nearest2 = distance2;
        }
    }
    return nearest;
}
