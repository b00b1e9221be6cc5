/* What nodes do with their totals before each pass, and the loads on faces. */
#ifndef SS_CL_TECTONICS_NODES_H
#define SS_CL_TECTONICS_NODES_H

#include "tectonics/shares.h"

#define FOURTH(nodes, slot) (((global double *)(nodes))[4 * (slot) + 3])

INLINE void before_stress(const state *s, size_t slot, double4 total)
{
    const double share = 1 / total.x;
    s->share[slot] = share;
    FOURTH(s->places, slot) = total.y * share;
    if (s->rules->conducts_heat)
        FOURTH(s->motions, slot) = s->kinds[slot] & KIND_TOP
                                       ? s->rules->surface_temperature
                                       : FOURTH(s->motions, slot) - s->step * total.w / total.z;
    if (MERGED)
        s->pressure_sums[slot] = 0;
}

INLINE void before_force(const state *s, size_t slot, double total)
{
    FOURTH(s->places, slot) = total * s->share[slot];
    if (MERGED)
        s->force_sums[slot] = 0;
}

INLINE double4 next_motion(const state *s, size_t slot, double4 old, double4 total)
{
    const double4 drag = fabs(old) > 1e-13 ? copysign(total, old) : (double4)0;
    const double4 force = total * s->rules->kept_force - drag * s->rules->local_damping;
    const uint kind = s->kinds[slot] & ((1 << KIND_BITS) - 1);
    const double4 motion = vload4(kind, s->rules->is_free[0]) > 0
                               ? old + force * (s->step / total.w)
                               : vload4(kind, s->rules->held_velocity[0]);
    return (double4)(motion.xyz, old.w);
}

/* Where a node of the top is about to move: diffusion needs that of its neighbours. */
INLINE void foresee(const state *s, size_t top, double4 place, double4 motion)
{
    const uint slot = s->lists[s->rules->top_slots + top];
    s->surface[top] = place + next_motion(s, slot, motion, total_force(s, slot)) * s->step;
}

/* Diffusion on the top's triangles as seen from above, with a lumped area. */
INLINE double surface_rise(const state *s, uint top)
{
    global const uint *starts = s->lists + s->rules->fan_starts, *fans = s->lists + s->rules->fans;
    const double4 here = s->surface[top];
    double inflow = 0, area = 0;
    for (size_t at = starts[top]; at < starts[top + 1]; at += 2) {
        const double4 a = s->surface[fans[at]] - here, b = s->surface[fans[at + 1]] - here;
        const double4 across = b - a;
        const double twice = fabs(a.x * b.y - a.y * b.x);
        if (twice > 0)
            inflow += (a.z * (b.x * across.x + b.y * across.y) -
                       b.z * (a.x * across.x + a.y * across.y)) /
                      twice;
        area += twice;
    }
    return area > 0 ? 3 * s->rules->surface_diffusivity * s->step * inflow / area : 0;
}

INLINE void move_node(const state *s, size_t slot, double4 total)
{
    const double4 motion = next_motion(s, slot, s->motions[slot], total);
    s->motions[slot] = motion;
    if (s->rules->keeps_means)
        s->travel[slot] += motion * s->step;
    double4 place = s->places[slot] + motion * (s->rules->moves_mesh ? s->step : 0);
    place.w = 0;
    if (s->rules->surface_diffusivity > 0 && s->kinds[slot] & KIND_TOP) {
        place.w = surface_rise(s, s->kinds[slot] >> KIND_BITS);
        place.z += place.w;
        s->surface_change[slot] += place.w;
    }
    s->places[slot] = place;
}

INLINE double lithostat(global const ss_tectonic_rules *rules, double depth)
{
    global const double *depths = rules->lithostat_depth, *pressures = rules->lithostat_pressure;
    int row = 1;
    while (row < LITHOSTAT_ROWS - 1 && depths[row] < depth)
        row++;
    return pressures[row - 1] + (pressures[row] - pressures[row - 1]) * (depth - depths[row - 1]) /
                                    (depths[row] - depths[row - 1]);
}

INLINE void load_face(const state *s, size_t number)
{
    global const ss_tectonic_rules *rules = s->rules;
    global const uint *face = s->lists + rules->faces + 4 * number;
    const double4 first = s->places[face[0]];
    const double4 a = s->places[face[1]] - first, b = s->places[face[2]] - first;
    const double z = first.z + (a.z + b.z) * (1.0 / 3);
    double pressure;
    if (face[3] % 4 == LOAD_WINKLER) {
        const double density = s->elements[AT_DENSITY * s->padded_count + face[3] / 4];
        pressure = rules->base_pressure -
                   (density + rules->winkler_density) * rules->gravity * (z - rules->base_z);
    } else {
        pressure = face[3] % 4 == LOAD_WATER ? rules->water_weight * (rules->sea_level - z)
                                             : lithostat(rules, -z);
        pressure = GREATER(pressure, 0);
    }
    double4 force = (a.yzxw * b.zxyw - a.zxyw * b.yzxw) * -pressure;
    force.w = 0;
    if (MERGED) {
        UNROLLED (int k = 0; k < 3; k++)
            s->force_sums[face[k]] += force;
    } else {
        s->force_sums[4 * s->padded_count + number] = force;
    }
}

#endif
