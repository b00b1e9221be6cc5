/* Sites, their places in the wafer, and the borders; see lattice_layout.h. */
#ifndef SS_CL_LATTICE_H
#define SS_CL_LATTICE_H

#include "wafer/loops.h"
#include "wafer/wet/lattice_layout.h"

#define LATTICE constant ss_lattice *
#define AS_INT3(array) ((int3)((array)[0], (array)[1], (array)[2]))
#define AS_FLOAT3(array) ((float3)((array)[0], (array)[1], (array)[2]))

/* dot() may round differently from one device to the next. */
#define DOT(a, b) ((a).x * (b).x + (a).y * (b).y + (a).z * (b).z)

INLINE int3 crystal_of(int3 cell, int sublattice)
{
    return 2 * (int3)(cell.z, cell.x - cell.y, cell.x + cell.y + cell.z) + sublattice;
}

INLINE int3 cell_of(int3 site)
{
    const int3 even = site - (site.x & 1);
    return (int3)((even.z - even.x + even.y) >> 2, (even.z - even.x - even.y) >> 2, even.x >> 1);
}

INLINE float height_of(LATTICE lattice, int3 site)
{
    return (float)DOT(AS_INT3(lattice->face), site) * lattice->z_step + lattice->z_origin;
}

/* In cells. */
INLINE float3 position_of(LATTICE lattice, int3 site)
{
    const float3 at = convert_float3(site);
    return (float3)(DOT(AS_FLOAT3(lattice->x_axis), at) + lattice->centre_x,
                    DOT(AS_FLOAT3(lattice->y_axis), at) + lattice->centre_y,
                    height_of(lattice, site));
}

/* The real crystal coordinates of a position in cells. */
INLINE float3 crystal_at(LATTICE lattice, float3 position)
{
    return 16 * ((position.x - lattice->centre_x) * AS_FLOAT3(lattice->x_axis) +
                 (position.y - lattice->centre_y) * AS_FLOAT3(lattice->y_axis) +
                 (position.z - lattice->z_origin) * lattice->z_step *
                     convert_float3(AS_INT3(lattice->face)));
}

/* Real lattice coordinates, counted from the first site of brick (0, 0, 0). */
INLINE float3 lattice_at(LATTICE lattice, float3 at)
{
    return (float3)(at.z - at.x + at.y, at.z - at.x - at.y, 2 * at.x) * 0.25f -
           convert_float3(AS_INT3(lattice->first_site));
}

INLINE float beyond(LATTICE lattice, int border, float3 at)
{
    return DOT(AS_FLOAT3(lattice->borders[border].normal), at) - lattice->borders[border].bound;
}

/* How far a site is outside the borders, in cells; not above 0 inside them. */
INLINE float outside_by(LATTICE lattice, int3 site)
{
    const float3 at = convert_float3(site);
    float most = beyond(lattice, 0, at);
#pragma unroll
    for (int border = 1; border < BORDER_COUNT; border++)
        most = max(most, beyond(lattice, border, at));
    return most;
}

/* BORDER_COUNT for a site inside them all. */
INLINE int first_border_crossed(LATTICE lattice, int3 site)
{
    int border = 0;
    PLAIN_LOOP
    while (border < BORDER_COUNT && beyond(lattice, border, convert_float3(site)) <= 0)
        border++;
    return border;
}

/* With `inwards` 1 this takes a site towards its source; with -1 it undoes that. */
INLINE int3 across(LATTICE lattice, int border, int3 site, int inwards)
{
    constant ss_border *rule = &lattice->borders[border];
    const int3 step = AS_INT3(rule->step);
    return site + (rule->reflects ? rule->plane - DOT(step, site) : inwards) * step;
}

/* A slanted step past a corner can lead to a follower through sites that are this far out. */
#define FARTHEST_IMAGE (3 * FOLLOWER_DEPTH)
/* No site within FOLLOWER_DEPTH is more crossings than this from its source. */
#define MAX_CROSSINGS 12

#endif
