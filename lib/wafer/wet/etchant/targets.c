#include "wafer/wet/etchant/targets.h"

#include "core/error.h"
#include "wafer/wet/etchant/baths.h"

#include <math.h>

enum {
    NET_MAX_INDEX = 8,
    NET_CAPACITY = 128
};

/* Rates are linear in the normal within each triangle. The edges follow the ridges of the
 * measured rate diagrams. */
static const int STANDARD_TRIANGLES[][3] = {{SS_100, SS_310, SS_311}, {SS_310, SS_210, SS_311},
                                            {SS_210, SS_311, SS_211}, {SS_210, SS_530, SS_211},
                                            {SS_530, SS_320, SS_211}, {SS_320, SS_211, SS_221},
                                            {SS_211, SS_221, SS_111}, {SS_320, SS_221, SS_331},
                                            {SS_320, SS_540, SS_331}, {SS_540, SS_110, SS_331}};
static const int PRINCIPAL_TRIANGLE[3] = {SS_100, SS_110, SS_111};

/* Planes a few degrees from the principal ones, which decide how a misaligned edge is undercut. */
static const int VICINAL_PLANES[][3] = {{15, 1, 0},  {15, 1, 1},   {15, 14, 0},  {15, 14, 1},
                                        {15, 15, 1}, {15, 14, 13}, {15, 14, 14}, {15, 15, 14}};

typedef struct direction {
    double x, y, z;
} direction;

typedef struct estimator {
    const surfsim_plane_rate *planes; /* the measured ones */
    size_t count;
    double minor_scale;
    double standard_um_per_min[SS_STANDARD_PLANES];
} estimator;

typedef double guess_fn(const estimator *e, direction normal);

static direction normal_of(surfsim_plane_rate plane)
{
    plane = ss_plane_reduced(plane);
    const double length = hypot(hypot(plane.h, plane.k), plane.l);
    return (direction){plane.h / length, plane.k / length, plane.l / length};
}

static double volume(direction a, direction b, direction c)
{
    return a.x * (b.y * c.z - b.z * c.y) + a.y * (b.z * c.x - b.x * c.z) +
           a.z * (b.x * c.y - b.y * c.x);
}

/* Gives the least of the corners' shares in `normal`, which is negative outside the triangle. */
static double interpolate(const int triangle[3], const double *standard, direction normal,
                          double *rate)
{
    direction corners[3];
    for (int i = 0; i < 3; i++)
        corners[i] = normal_of(ss_standard_plane(triangle[i], 0));
    /* The shares add up to over 1. Leaving out what all planes have keeps equal rates equal. */
    const double common = fmin(fmin(standard[SS_111], standard[triangle[0]]),
                               fmin(standard[triangle[1]], standard[triangle[2]]));
    double least = INFINITY;
    *rate = common;
    for (int i = 0; i < 3; i++) {
        const double share = volume(normal, corners[(i + 1) % 3], corners[(i + 2) % 3]) /
                             volume(corners[0], corners[1], corners[2]);
        *rate += share * (standard[triangle[i]] - common);
        least = fmin(least, share);
    }
    return least;
}

static double between_standard(const double *standard, direction normal)
{
    double deepest = -INFINITY, best = 0;
    for (size_t i = 0; i < SS_COUNT(STANDARD_TRIANGLES); i++) {
        double rate;
        const double depth = interpolate(STANDARD_TRIANGLES[i], standard, normal, &rate);
        if (depth > deepest) {
            deepest = depth;
            best = rate;
        }
    }
    return best;
}

static double between_principal(const double *standard, direction normal)
{
    double rate;
    interpolate(PRINCIPAL_TRIANGLE, standard, normal, &rate);
    return rate;
}

static double anisotropy(const double *standard)
{
    return fmax(standard[SS_100] + standard[SS_110] - 2 * standard[SS_111], 0);
}

static double guess_from_standard(const estimator *e, direction normal)
{
    return between_standard(e->standard_um_per_min, normal);
}

/* Interpolating between the principal planes alone would miss the fast planes that undercut
 * corners, so KOH's excess is added, in proportion to how anisotropic the etchant is. */
static double guess_from_principal(const estimator *e, direction normal)
{
    const double *own = e->standard_um_per_min, *koh = ss_baths[SS_KOH_30].rate_um_per_min;
    const double excess = between_standard(koh, normal) - between_principal(koh, normal);
    return between_principal(own, normal) + fmax(excess, 0) * anisotropy(own) / anisotropy(koh);
}

static double measured_rate(const estimator *e, const surfsim_plane_rate *plane)
{
    return plane->rate_um_per_min * (ss_plane_is_principal(*plane) ? 1 : e->minor_scale);
}

/* A guess, corrected by how far it is off at the measured planes nearby (Shepard's weights). */
static double estimate(const estimator *e, guess_fn *guess, surfsim_plane_rate plane)
{
    const direction normal = normal_of(plane);
    double weights = 0, log_ratios = 0;
    for (size_t i = 0; i < e->count; i++) {
        const direction other = normal_of(e->planes[i]);
        const double distance =
            hypot(hypot(other.x - normal.x, other.y - normal.y), other.z - normal.z);
        const double weight = 1 / (distance * distance * distance * distance);
        weights += weight;
        log_ratios += weight * log(measured_rate(e, &e->planes[i]) / guess(e, other));
    }
    return guess(e, normal) * exp(log_ratios / weights);
}

static double speed_relative_to_koh(const estimator *e)
{
    double own = 0, koh = 0;
    for (size_t i = 0; i < e->count; i++) {
        own += e->planes[i].rate_um_per_min;
        koh += between_standard(ss_baths[SS_KOH_30].rate_um_per_min, normal_of(e->planes[i]));
    }
    return own / koh;
}

static void fill_standard_rates(estimator *e, double minor_scale)
{
    e->minor_scale = 1;
    for (int i = 0; i < SS_STANDARD_PLANES; i++) {
        const surfsim_plane_rate plane = ss_standard_plane(i, 0);
        const surfsim_plane_rate *measured = ss_planes_find(e->planes, e->count, plane);
        double *rate = &e->standard_um_per_min[i];
        if (measured)
            *rate = measured->rate_um_per_min;
        else if (i < SS_PRINCIPAL_PLANES)
            *rate = ss_baths[SS_KOH_30].rate_um_per_min[i] * speed_relative_to_koh(e);
        else
            *rate = estimate(e, guess_from_principal, plane);
    }
    e->minor_scale = minor_scale;
    for (int i = SS_PRINCIPAL_PLANES; i < SS_STANDARD_PLANES; i++)
        e->standard_um_per_min[i] *= minor_scale;
}

static void add_estimate(const estimator *e, surfsim_plane_rate plane, ss_targets *targets)
{
    if (ss_plane_is_principal(plane) || ss_planes_find(e->planes, e->count, plane))
        return;
    plane.rate_um_per_min = estimate(e, guess_from_standard, plane);
    targets->items[targets->count++].plane = plane;
}

static void add_net(const estimator *e, ss_targets *targets)
{
    const size_t first = targets->count;
    for (int h = 1; h <= NET_MAX_INDEX; h++) {
        for (int k = 0; k <= h; k++) {
            for (int l = 0; l <= k; l++) {
                const surfsim_plane_rate plane = {h, k, l, 0};
                if (ss_plane_reduced(plane).h == h)
                    add_estimate(e, plane, targets);
            }
        }
    }
    for (size_t i = 0; i < SS_COUNT(VICINAL_PLANES); i++) {
        const int *hkl = VICINAL_PLANES[i];
        add_estimate(e, (surfsim_plane_rate){hkl[0], hkl[1], hkl[2], 0}, targets);
    }
    /* Together they count as six measured planes where the twelve standard ones are known. */
    for (size_t i = first; i < targets->count; i++)
        targets->items[i].weight = 0.5 / 114;
}

static void add_measured(const estimator *e, ss_targets *targets)
{
    /* Depths and walls come from the principal planes, so they outweigh all others together. */
    const double principal_weight = 10 * fmax(1, (double)e->count / SS_STANDARD_PLANES);
    for (size_t i = 0; i < e->count; i++) {
        ss_target *target = &targets->items[targets->count++];
        target->plane = ss_plane_reduced(e->planes[i]);
        target->plane.rate_um_per_min = measured_rate(e, &e->planes[i]);
        target->weight = ss_plane_is_principal(target->plane) ? principal_weight : 1.0 / 12;
    }
    targets->measured_count = targets->count;
    for (int i = 0; i < SS_PRINCIPAL_PLANES; i++) {
        const surfsim_plane_rate plane = ss_standard_plane(i, e->standard_um_per_min[i]);
        if (!ss_planes_find(e->planes, e->count, plane))
            targets->items[targets->count++] = (ss_target){plane, 1.0 / 24};
    }
}

surfsim_status ss_targets_make(surfsim_context *ctx, const surfsim_plane_rate *planes, size_t count,
                               double minor_scale, ss_targets *out)
{
    estimator e = {.planes = planes, .count = count};
    fill_standard_rates(&e, minor_scale);
    *out = (ss_targets){.slowest_um_per_min = INFINITY,
                        .rate_110_um_per_min = e.standard_um_per_min[SS_110]};
    SS_TRY(SS_ALLOC(ctx, out->items, count + NET_CAPACITY));
    add_measured(&e, out);
    add_net(&e, out);
    for (size_t i = 0; i < out->count; i++) {
        const double rate = out->items[i].plane.rate_um_per_min;
        out->slowest_um_per_min = fmin(out->slowest_um_per_min, rate);
        out->fastest_um_per_min = fmax(out->fastest_um_per_min, rate);
    }
    return SURFSIM_OK;
}
