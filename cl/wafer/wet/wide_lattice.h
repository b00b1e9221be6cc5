/* What lattice.h does for one site, for WIDTH at once and with the same bits. */
#ifndef SS_CL_WIDE_LATTICE_H
#define SS_CL_WIDE_LATTICE_H

#include "core/wide.h"
#include "wafer/wet/lattice.h"

/* Crystal coordinates. */
typedef struct sites {
    wide_int x, y, z;
} sites;

typedef struct points {
    wide_float x, y, z;
} points;

INLINE points as_points(sites site)
{
    return (points){TO_WIDE_FLOAT(site.x), TO_WIDE_FLOAT(site.y), TO_WIDE_FLOAT(site.z)};
}

INLINE points positions_of(LATTICE lattice, sites site)
{
    const points at = as_points(site);
    return (points){DOT(AS_FLOAT3(lattice->x_axis), at) + lattice->centre_x,
                    DOT(AS_FLOAT3(lattice->y_axis), at) + lattice->centre_y,
                    TO_WIDE_FLOAT(DOT(AS_INT3(lattice->face), site)) * lattice->z_step +
                        lattice->z_origin};
}

INLINE wide_float each_beyond(constant ss_border *rule, const points *at)
{
    return rule->normal[0] * at->x + rule->normal[1] * at->y + rule->normal[2] * at->z -
           rule->bound;
}

INLINE sites each_across(constant ss_border *rule, sites site)
{
    const int3 step = AS_INT3(rule->step);
    wide_int steps = 1;
    if (rule->reflects)
        steps = rule->plane - DOT(step, site);
    return (sites){site.x + steps * step.x, site.y + steps * step.y, site.z + steps * step.z};
}

/* Takes each follower to its source, always across the first border that it is beyond. Gives the
 * sites that are too far out to be followers. */
INLINE wide_int go_to_sources(LATTICE lattice, sites *site)
{
    points at = as_points(*site);
    wide_float outside = -INFINITY;
    PLAIN_LOOP
    for (int border = BORDER_COUNT - 1; border >= 0 && wide_any(outside <= FOLLOWER_DEPTH);
         border--) {
        const wide_float out = each_beyond(lattice->borders + border, &at);
        outside = GREATER(outside, out);
    }
    wide_int moving = (outside > 0) & (outside <= FOLLOWER_DEPTH);
    PLAIN_LOOP
    for (int crossing = 0; crossing < MAX_CROSSINGS && wide_any(moving); crossing++) {
        wide_int waiting = moving;
        PLAIN_LOOP
        for (int border = 0; border < BORDER_COUNT && wide_any(waiting); border++) {
            const wide_int crosses = waiting & (each_beyond(lattice->borders + border, &at) > 0);
            if (!wide_any(crosses))
                continue;
            const sites image = each_across(lattice->borders + border, *site);
            *site = (sites){crosses ? image.x : site->x, crosses ? image.y : site->y,
                            crosses ? image.z : site->z};
            waiting &= !crosses;
        }
        moving &= !waiting;
        at = as_points(*site);
    }
    return outside > FOLLOWER_DEPTH;
}

#endif
