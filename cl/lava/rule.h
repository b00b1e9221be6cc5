/* The parts of a step of SCIARA-fv2 (Spataro et al. 2010); docs/lava.md has the equations. */
#ifndef SS_CL_LAVA_RULE_H
#define SS_CL_LAVA_RULE_H

#include "core/shares.h"
#include "lava/vicinity.h"

#ifndef ISOTROPIC
#define ISOTROPIC 0
#endif

#define SUM_OF_8(v)                                                                                \
    ((((v)[0] + (v)[7]) + ((v)[2] + (v)[5])) + (((v)[1] + (v)[6]) + ((v)[3] + (v)[4])))
#define THINNEST R(1e-30)

INLINE cells chill_after(site at, uint step)
{
    return MAD((real)step - AT(at, PLANE_SINCE), AT(at, PLANE_COOLING), AT(at, PLANE_CHILL));
}

/* At the start of a step, once all tiles have sent. */
INLINE cells temperature_in(const eruption *lava, site at, uint step)
{
    return lava->warmed[at.tile] == step ? AT(at, PLANE_TEMPERATURE)
                                         : inverse_cube_root(chill_after(at, step - 1));
}

/* tan²(theta) for the least slope at which the lava yields, where h = hc cos(theta). */
INLINE cells steepness(const eruption *lava, site at, cells temperature)
{
    const cells critical_squared = power_of_two(
        MAD(temperature - 1, lava->rule[RULE_YIELD_SLOPE], lava->rule[RULE_LOG_YIELD]));
    const cells liquid = AT(at, PLANE_LIQUID);
    return GREATER(MAD(critical_squared, 1 / (liquid * liquid), -1), (cells)0);
}

/* What the cells of a patch see round them. */
typedef struct outlook {
    patch levels[8];
    /* Lava yields to a neighbour below this level, which is -infinity in a dry cell. For the
     * isotropic rule it holds a bit for each neighbour instead. */
    patch yielding;
} outlook;

/* The cells of a patch from `first` on. */
#define PART(whole, first) (*(cells *)((real *)&(whole) + (first)))

/* Gives a bit for each cell that sends. */
INLINE uint survey(const eruption *lava, const vicinity *near, patch steep, outlook *seen)
{
    const patch ground = beside(lava, near, PLANE_GROUND, 0, 0),
                liquid = beside(lava, near, PLANE_LIQUID, 0, 0);
    const patch yielding = FMA(patch, sqrt(steep), -lava->rule[RULE_CELL_M], liquid);
    patch lowest;
    patch_mask yields_to = 0;
#pragma unroll
    for (int k = 0; k < 8; k++) {
        const int dx = NEIGHBOUR_X(k), dy = NEIGHBOUR_Y(k);
        const patch rise = beside(lava, near, PLANE_GROUND, dx, dy) - ground;
        const patch other = beside(lava, near, PLANE_LIQUID, dx, dy);
        const real diagonal = R(0.70710678118654752);
        /* By the paper's rule, the slope down to thinner lava is that of the ground alone. */
        const patch_mask slides = ISOTROPIC ? (rise < 0) & (other <= liquid) : (patch_mask)0;
        const patch counted = slides ? (patch)0 : other;
        const patch level = dx && dy ? FMA(patch, rise, diagonal, counted) : rise + counted;
        const patch sloping = slides ? level + liquid : level;
        seen->levels[k] = level;
        lowest = k == 0 ? sloping : LESSER(sloping, lowest);
        yields_to |= sloping < yielding ? (patch_mask)(1 << k) : (patch_mask)0;
    }
    seen->yielding = ISOTROPIC ? JOIN(as_, PATCH(REAL))(yields_to) : yielding;
    const patch_mask sends = lowest < yielding;
    return bits_of_patch(sends);
}

#define ORDER(a, b)                                                                                \
    do {                                                                                           \
        const cells lower = LESSER(sorted[a], sorted[b]);                                          \
        sorted[b] = GREATER(sorted[a], sorted[b]);                                                 \
        sorted[a] = lower;                                                                         \
    } while (0)

INLINE void sort_four(cells *sorted)
{
    ORDER(0, 1);
    ORDER(2, 3);
    ORDER(0, 2);
    ORDER(1, 3);
    ORDER(1, 2);
}

/* Adds four levels in turn to a sum of `before`, and gives the least of the means. The cell itself,
 * at 0, counts in a mean that is above it. */
INLINE cells least_mean(cells *sum, int before, const cells *sorted)
{
    cells least;
#pragma unroll
    for (int k = 0; k < 4; k++) {
        *sum += sorted[k];
        const real count = (real)(before + k + 1);
        const cells mean = *sum * (AS_CELLS(SAME_SIZE_INT, *sum) < 0 ? (cells)(1 / count)
                                                                     : (cells)(1 / (count + 1)));
        least = k == 0 ? mean : LESSER(mean, least);
    }
    return least;
}

/* The level that a sender's lava would settle to among it and its neighbours. The minimisation of
 * differences drops those above the mean until none is left, which comes to the least mean of the
 * lava and the lowest few. That takes a sorting network and no loop. */
INLINE cells settled_level(const outlook *seen, size_t part, cells liquid)
{
    cells sorted[8], sum = liquid;
#pragma unroll
    for (int pair = 0; pair < 4; pair++) {
        sorted[pair] = PART(seen->levels[pair], part);
        sorted[pair + 4] = PART(seen->levels[OPPOSITE(pair)], part);
        ORDER(pair, pair + 4);
    }
    /* Lava seldom goes to two opposite neighbours, so the lower of each pair mostly settle it. */
    sort_four(sorted);
    const cells downhill = least_mean(&sum, 0, sorted);
    const cells one = LESSER(sorted[4], sorted[5]), other = LESSER(sorted[6], sorted[7]);
    const cell_mask spreads = LESSER(one, other) < downhill;
    if (!bits_of(spreads))
        return downhill;
    sort_four(sorted + 4);
    /* Each of the first four is below its match among the others, which shortens the merge. */
    ORDER(2, 4);
    ORDER(3, 5);
    ORDER(1, 2);
    ORDER(3, 4);
    ORDER(5, 6);
    sum = liquid;
    const cells first = least_mean(&sum, 0, sorted), second = least_mean(&sum, 4, sorted + 4);
    return spreads ? LESSER(first, second) : downhill;
}

INLINE cells relaxation_at(const eruption *lava, cells temperature)
{
    return power_of_two(
        MAD(temperature - 1, lava->rule[RULE_RELAXATION_SLOPE], lava->rule[RULE_LOG_RELAXATION]));
}

INLINE void send(site at, const outlook *seen, size_t part, cells level, cells relaxation)
{
    const cells yielding = PART(seen->yielding, part);
    const cells limit = ISOTROPIC ? level : LESSER(level, yielding);
    cells flows[8];
#pragma unroll
    for (int k = 0; k < 8; k++) {
        const cells other = PART(seen->levels[k], part);
        cell_mask gets = other < limit;
        if (ISOTROPIC)
            gets &= (AS_CELLS(SAME_SIZE_INT, yielding) & (1 << k)) != 0;
        flows[k] = gets ? relaxation * (level - other) : (cells)0;
        AT(at, PLANE_FLOWS + k) = flows[k];
    }
    AT(at, PLANE_OUT) = SUM_OF_8(flows);
}

INLINE void send_nothing(site at)
{
#pragma unroll
    for (int plane = PLANE_OUT; plane < PLANE_FLOWS + 8; plane++)
        AT(at, plane) = 0;
}

/* A cell that sends nothing sends nothing later either, as it cools, until it or a neighbour
 * changes. So a patch may sleep until this step, a little before the first of its cells freezes. A
 * dry cell's cooling is 0. */
INLINE uint freezing_step(const eruption *lava, site at)
{
    const patch left = lava->rule[RULE_SOLID_CHILL] * (1 - R(1e-6)) - PATCH_AT(at, PLANE_CHILL);
    const patch step =
        FMA(patch, left / PATCH_AT(at, PLANE_COOLING), 1 - R(1e-6), PATCH_AT(at, PLANE_SINCE));
    const real first = least_of(LESSER(step, (patch)LAVA_MAX_STEPS));
    return (uint)(int)GREATER(first, (real)1) | (first < LAVA_MAX_STEPS ? 0 : NEVER);
}

/* What is rare: lava that comes to a dry cell, freezes, or leaves the map. The bits are those of
 * the whole tile. */
ITEM_BODY void change_phase(const eruption *lava, site at, uint wetted, uint frozen, uint step)
{
    const uint border = lava->links[at.tile].border;
    const cell_mask own = CELL_BITS << at.cell;
    const cell_mask is_wetted = (own & (cell_mask)(wetted & ~border)) != 0;
    const cell_mask is_frozen = (own & (cell_mask)(frozen & ~border)) != 0;
    const cell_mask is_gone = (own & (cell_mask)(frozen | border)) != 0;
    const cells liquid = AT(at, PLANE_LIQUID), arrival = AT(at, PLANE_ARRIVAL);
    AT(at, PLANE_ARRIVAL) = (is_wetted & (arrival == 0)) ? (cells)(real)(step + 1) : arrival;
    AT(at, PLANE_GROUND) += is_frozen ? liquid : (cells)0;
    AT(at, PLANE_SOLID) += is_gone ? liquid : (cells)0;
    AT(at, PLANE_LIQUID) = is_gone ? (cells)0 : liquid;
    AT(at, PLANE_CHILL) = is_gone ? (cells)1 : AT(at, PLANE_CHILL);
    AT(at, PLANE_COOLING) = is_gone ? (cells)0 : AT(at, PLANE_COOLING);
    atomic_add(&lava->control->liquid_cells,
               popcount(wetted & ~border) - popcount(frozen & ~border));
    if (wetted & ~border)
        ask_for_neighbours(lava, at.tile);
    call_round(lava, lava->to_send, at.tile, frozen, true);
}

/* Sums what the neighbours send, in their fixed order. */
INLINE void gather(const eruption *lava, const vicinity *near, patch *gain, patch *heat)
{
    patch gains[3], heats[3];
#pragma unroll
    for (int k = 0; k < 8; k++) {
        const int dx = NEIGHBOUR_X(k), dy = NEIGHBOUR_Y(k);
        const patch flow = beside(lava, near, PLANE_FLOWS + OPPOSITE(k), dx, dy);
        const patch warmth = beside(lava, near, PLANE_TEMPERATURE, dx, dy);
        gains[dx + 1] = dy < 0 ? flow : gains[dx + 1] + flow;
        heats[dx + 1] = dy < 0 ? flow * warmth : FMA(patch, flow, warmth, heats[dx + 1]);
    }
    *gain = gains[0] + gains[1] + gains[2];
    *heat = heats[0] + heats[1] + heats[2];
}

/* Cells after a step's flows, before it cools them. */
typedef struct mixture {
    cells liquid, per_kelvin, cooling;
} mixture;

INLINE mixture mix_in(const eruption *lava, site at, cells out, cells temperature, cells gain,
                      cells heat)
{
    const cells kept = GREATER(AT(at, PLANE_LIQUID) - out, (cells)0), liquid = kept + gain;
    return (mixture){liquid, liquid / MAD(kept, temperature, heat),
                     lava->rule[RULE_COOLING] / GREATER(liquid, (cells)THINNEST)};
}

/* Stores the mixture, and sees to the cells that freeze in this step. */
INLINE void cool(const eruption *lava, site at, uint step, cells out, cells gain, mixture mixed)
{
    const cells before = AT(at, PLANE_LIQUID), liquid = mixed.liquid;
    const cell_mask changed = gain + out > 0;
    const cells mixed_chill = gain > THINNEST
                                  ? mixed.per_kelvin * mixed.per_kelvin * mixed.per_kelvin
                                  : chill_after(at, step - 1);
    AT(at, PLANE_LIQUID) = liquid;
    AT(at, PLANE_CHILL) = changed ? mixed_chill : AT(at, PLANE_CHILL);
    AT(at, PLANE_SINCE) = changed ? (cells)(real)(step - 1) : AT(at, PLANE_SINCE);
    AT(at, PLANE_COOLING) = changed ? mixed.cooling : AT(at, PLANE_COOLING);

    /* By the paper's rule a neighbour that rises can start a flow too. */
    if (ISOTROPIC)
        call_round(lava, lava->to_send, at.tile, bits_of(changed) << at.cell, true);
    const cell_mask cold = chill_after(at, step) >= lava->rule[RULE_SOLID_CHILL];
    if (!bits_of(cold | ((before == 0) ^ (liquid == 0))))
        return;
    /* A cell that has drained wholly is dry again, which is freezing with nothing to freeze. */
    const uint was_wet = bits_of(before > 0), is_wet = bits_of(liquid > 0);
    const uint frozen = bits_of(cold) | (was_wet & ~is_wet), wetted = is_wet & ~was_wet;
    change_phase(lava, at, wetted << at.cell, frozen << at.cell, step);
}

#endif
