#include "wafer/wet/etchant/undercut.h"

#include "core/error.h"
#include "wafer/wet/etchant/wave.h"

#include <math.h>

typedef double angle_fn(const void *data, double angle_rad);

/* Scans `samples` + 1 angles, then closes in on the best, which is often a cusp. */
static double minimum(angle_fn *function, const void *data, double from, double to, int samples,
                      int halvings)
{
    double step = (to - from) / samples, best_angle = from, best = INFINITY;
    for (int i = 0; i <= samples; i++) {
        const double value = function(data, from + i * step);
        if (value < best) {
            best = value;
            best_angle = from + i * step;
        }
    }
    for (int i = 0; i < halvings; i++) {
        step /= 2;
        const double sides[2] = {fmax(best_angle - step, from), fmin(best_angle + step, to)};
        for (int side = 0; side < 2; side++) {
            const double value = function(data, sides[side]);
            if (value < best) {
                best = value;
                best_angle = sides[side];
            }
        }
    }
    return best;
}

typedef struct mask_edge {
    const ss_site_table *table;
    double outward[2];
} mask_edge;

/* How fast a wall of this slope moves along the underside of the mask. */
static double wall_speed(const void *data, double slope_rad)
{
    const mask_edge *edge = data;
    const double sine = sin(slope_rad);
    return ss_plane_rate(edge->table, edge->outward[0] * sine, edge->outward[1] * sine,
                         cos(slope_rad)) /
           sine;
}

double ss_underetch_rate(const ss_site_table *table, double edge_angle_rad)
{
    const double azimuth = SS_PI / 4 - edge_angle_rad;
    const mask_edge edge = {table, {cos(azimuth), sin(azimuth)}};
    /* The foot of the mask is concave, so the slowest wall survives. */
    return minimum(wall_speed, &edge, SS_PI / 36, SS_PI / 2, 34, 12);
}

static double negated_bevel_speed(const void *table, double edge_angle_rad)
{
    return -ss_underetch_rate(table, edge_angle_rad) / cos(SS_PI / 4 - edge_angle_rad);
}

double ss_corner_undercut(const ss_site_table *table)
{
    /* The corner is convex, so the fastest bevel survives. */
    return -minimum(negated_bevel_speed, table, 0, SS_PI / 4, 15, 7) /
           ss_plane_rate(table, 1, 0, 0);
}
