/* The first plastic strain. */
#include "tectonics/start.h"

#include <math.h>
#include <stdio.h>

static double square(double x)
{
    return x * x;
}

static double normal_length(const surfsim_weak_zone *zone)
{
    return sqrt(square(zone->normal[0]) + square(zone->normal[1]) + square(zone->normal[2]));
}

static surfsim_status check_zone(surfsim_context *ctx, const surfsim_weak_zone *zone, size_t number)
{
    char owner[48];
    snprintf(owner, sizeof owner, " of weak zone %zu", number);
    const bool is_slab = zone->shape == SURFSIM_WEAK_SLAB;
    const bool has_bell = zone->shape == SURFSIM_WEAK_GAUSSIAN || (is_slab && zone->bend_m != 0);
    const ss_limit limits[] = {
        {"the shape", zone->shape, 0, SURFSIM_WEAK_GAUSSIAN},
        {"the plastic strain", zone->plastic_strain, 0, 1e6},
        {"the length of the normal", normal_length(zone), is_slab ? 1e-100 : 0, 1e100},
        {"the half width in m", zone->half_width_m, 0, 1e100},
        {"the bend in m", zone->bend_m, -1e9, 1e9},
        {"the deviation in m", zone->deviation_m, has_bell ? 1e-9 : 0, 1e100}};
    SS_TRY(ss_require_limits(ctx, owner, limits, SS_COUNT(limits)));
    for (int i = 0; i < 3; i++) {
        const ss_limit along[] = {
            {"the centre in m", zone->centre_m[i], -1e12, 1e12},
            {"a semi-axis in m", zone->semi_axes_m[i],
             zone->shape == SURFSIM_WEAK_ELLIPSOID ? 1e-9 : 0, INFINITY},
            {"a lower bound in m", zone->low_m[i], -INFINITY, zone->high_m[i]}};
        SS_TRY(ss_require_limits(ctx, owner, along, SS_COUNT(along)));
    }
    return SURFSIM_OK;
}

/* The share of the zone's strain that a point gets. */
static double share_at(const surfsim_weak_zone *zone, const double point_m[3])
{
    double from[3], across = 0, radius2 = 0, ellipsoid = 0;
    for (int i = 0; i < 3; i++) {
        if (point_m[i] < zone->low_m[i] || point_m[i] > zone->high_m[i])
            return 0;
        from[i] = point_m[i] - zone->centre_m[i];
        across += from[i] * zone->normal[i];
        radius2 += square(from[i] / zone->deviation_m);
        ellipsoid += square(from[i] / zone->semi_axes_m[i]);
    }
    if (zone->shape == SURFSIM_WEAK_ELLIPSOID)
        return ellipsoid < 1;
    if (zone->shape == SURFSIM_WEAK_GAUSSIAN)
        return radius2 < 16 ? exp(-radius2 / 2) : 0;
    if (zone->bend_m != 0)
        across -= zone->normal[0] * zone->bend_m * exp(-square(from[1] / zone->deviation_m) / 2);
    return fabs(across) < zone->half_width_m * normal_length(zone);
}

surfsim_status ss_lay_weak_zones(surfsim_context *ctx, const surfsim_weak_zone *zones, size_t count,
                                 ss_snapshot *state)
{
    for (size_t number = 0; number < count; number++) {
        surfsim_weak_zone zone;
        surfsim_weak_zone_init(&zone, sizeof zone);
        SS_TRY(ss_params_read_item(ctx, &zone, sizeof zone, zones, number));
        SS_TRY(check_zone(ctx, &zone, number));
        bool is_empty = true;
        SS_TRY(ss_progress(ctx, 0));
        for (uint32_t element = 0; element < state->element_count; element++) {
            double centre_m[3];
            ss_element_centre(state, element, centre_m);
            const double share = share_at(&zone, centre_m);
            is_empty &= share == 0;
            if (share > 0 && share * zone.plastic_strain > state->plastic_strain[element])
                state->plastic_strain[element] = share * zone.plastic_strain;
        }
        if (is_empty)
            ss_warn(ctx, "weak zone %zu (counting from 0) holds the centre of no element", number);
    }
    return SURFSIM_OK;
}
