#include "wafer/wet/etchant/undercut.h"

#include "core/error.h"
#include "wafer/wet/etchant/wave.h"

#include <math.h>

enum {
    SLOPE_STEPS = 68,
    BEVEL_STEPS = 15
};

/* A function of an angle, to be minimised. */
typedef struct curve {
    double (*at)(const void *data, double angle_rad);
    const void *data;
    double from_rad, to_rad;
    int steps; /* at most SLOPE_STEPS */
    int halvings;
} curve;

/* Halves the step about the best angle so far, which works on a cusp too. */
static double close_in(const curve *c, double angle, double step, double best)
{
    for (int i = 0; i < c->halvings; i++) {
        step /= 2;
        const double sides[2] = {fmax(angle - step, c->from_rad), fmin(angle + step, c->to_rad)};
        for (int side = 0; side < 2; side++) {
            const double value = c->at(c->data, sides[side]);
            if (value < best) {
                best = value;
                angle = sides[side];
            }
        }
    }
    return best;
}

/* Scans the curve, then closes in on every dip that might be the deepest. */
static double minimum(const curve *c)
{
    const double step = (c->to_rad - c->from_rad) / c->steps;
    double values[SLOPE_STEPS + 1], best = INFINITY;
    for (int i = 0; i <= c->steps; i++) {
        values[i] = c->at(c->data, c->from_rad + i * step);
        best = fmin(best, values[i]);
    }
    for (int i = 0; i <= c->steps; i++) {
        const bool is_dip =
            (i == 0 || values[i] < values[i - 1]) && (i == c->steps || values[i] <= values[i + 1]);
        if (is_dip && values[i] < best + 0.1 * fabs(best))
            best = fmin(best, close_in(c, c->from_rad + i * step, step, values[i]));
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
    return minimum(&(curve){wall_speed, &edge, SS_PI / 36, SS_PI / 2, SLOPE_STEPS, 10});
}

static double negated_bevel_speed(const void *table, double edge_angle_rad)
{
    return -ss_underetch_rate(table, edge_angle_rad) / cos(SS_PI / 4 - edge_angle_rad);
}

double ss_corner_undercut(const ss_site_table *table)
{
    /* The corner is convex, so the fastest bevel survives. */
    return -minimum(&(curve){negated_bevel_speed, table, 0, SS_PI / 4, BEVEL_STEPS, 7}) /
           ss_plane_rate(table, 1, 0, 0);
}
