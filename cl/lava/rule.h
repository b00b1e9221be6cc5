/* One step of SCIARA-fv2 (Spataro et al. 2010) on a tile; docs/lava.md has the equations. */
#include "geometry/shares.h"
#include "lava/tiles.h"

#ifndef ISOTROPIC
#define ISOTROPIC 0
#endif

/* Neighbours in the order N, W, E, S, NW, SW, SE, NE. */
#define NEIGHBOUR_X(k) ((k) == 0 || (k) == 3 ? 0 : (k) == 1 || (k) == 4 || (k) == 5 ? -1 : 1)
#define NEIGHBOUR_Y(k) ((k) == 1 || (k) == 2 ? 0 : (k) == 0 || (k) == 4 || (k) == 7 ? -1 : 1)
#define OPPOSITE(k) ((k) < 4 ? 3 - (k) : (k) ^ 2)
#define SUM_OF_8(v)                                                                                \
    ((((v)[0] + (v)[1]) + ((v)[2] + (v)[3])) + (((v)[4] + (v)[5]) + ((v)[6] + (v)[7])))
#define THINNEST R(1e-30)

INLINE cells chill_after(const eruption *lava, site at, uint step)
{
    return MAD((real)step - AT(lava, at, PLANE_SINCE), AT(lava, at, PLANE_COOLING),
               AT(lava, at, PLANE_CHILL));
}

INLINE void warm(const eruption *lava, site at, uint step)
{
    const cells temperature = inverse_cube_root(chill_after(lava, at, step - 1));
    AT(lava, at, PLANE_TEMPERATURE) = temperature;
    const cells liquid = AT(lava, at, PLANE_LIQUID);
    const cells critical_squared =
        exponential(MAD(temperature - 1, lava->rule[RULE_YIELD_SLOPE], lava->rule[RULE_LOG_YIELD]));
    /* h > hc cos(theta), solved for the neighbour's level. It is -infinity in a dry cell. */
    const cells excess = critical_squared / (liquid * liquid) - 1;
    AT(lava, at, PLANE_YIELD) =
        MAD(sqrt(GREATER(excess, (cells)0)), -lava->rule[RULE_CELL_M], liquid);
    if (LANES == 1)
        lava->links[at.tile].warmed = step;
}

#define ORDER(a, b)                                                                                \
    do {                                                                                           \
        const cells lower = LESSER(sorted[a], sorted[b]);                                          \
        sorted[b] = GREATER(sorted[a], sorted[b]);                                                 \
        sorted[a] = lower;                                                                         \
    } while (0)

/* The level that the lava would settle to among the cell, at 0, and the neighbours at `levels`. The
 * minimisation of differences drops those above the mean until none is left, which comes to the
 * least mean of the lava and the lowest few. That takes a sorting network and no loop. */
INLINE cells settled_level(const cells levels[8], cells liquid)
{
    const int network[19][2] = {{0, 2}, {1, 3}, {4, 6}, {5, 7}, {0, 4}, {1, 5}, {2, 6},
                                {3, 7}, {0, 1}, {2, 3}, {4, 5}, {6, 7}, {2, 4}, {3, 5},
                                {1, 4}, {3, 6}, {1, 2}, {3, 4}, {5, 6}};
    cells sorted[8];
#pragma unroll
    for (int k = 0; k < 8; k++)
        sorted[k] = levels[k];
#pragma unroll
    for (int pair = 0; pair < 19; pair++)
        ORDER(network[pair][0], network[pair][1]);
    cells sum = liquid, level = liquid;
#pragma unroll
    for (int k = 0; k < 8; k++) {
        sum += sorted[k];
        const cells without_cell = sum * (1 / (real)(k + 1)), with_cell = sum * (1 / (real)(k + 2));
        const cells mean = LESSER(without_cell, with_cell);
        level = LESSER(mean, level);
    }
    return level;
}

/* A little before the first of these cells will freeze, if nothing flows. */
INLINE uint freezing_step(const eruption *lava, site at, cells liquid)
{
    const cells left = lava->rule[RULE_SOLID_CHILL] * (1 - R(1e-6)) - AT(lava, at, PLANE_CHILL);
    const cells step =
        left / AT(lava, at, PLANE_COOLING) * (1 - R(1e-6)) + AT(lava, at, PLANE_SINCE);
    const real first =
        least_of(((liquid > 0) & (step < (real)LAVA_MAX_STEPS)) ? step : (cells)INFINITY);
    return first < INFINITY ? (uint)GREATER(first, (real)0) : NEVER;
}

/* A cell that sends nothing sends nothing later either, as it cools, until it or a neighbour
 * changes. So its tile may sleep until it freezes. */
INLINE void rest(const eruption *lava, site at, cells liquid, tile_list next,
                 SHARED uint *next_count, SHARED uint *next_due)
{
    if (LANES > 1 || lava->links[at.tile].sending) {
#pragma unroll
        for (int plane = PLANE_OUT; plane < PLANE_FLOWS + 8; plane++)
            AT(lava, at, plane) = 0;
    }
    if (LANES == 1)
        lava->links[at.tile].sending = 0;
    const uint due = freezing_step(lava, at, liquid);
    if (due < next.step) {
        wake(lava, next, next_count, at.tile, true);
    } else if (due != NEVER) {
        GROUP_MIN(lava->due + at.tile, due);
        GROUP_MIN(next_due, due);
    }
}

INLINE void send(const eruption *lava, site at, tile_list next, SHARED uint *next_count,
                 SHARED uint *next_due)
{
    uint round[9];
    load_links(lava, at.tile, round);
    const cells ground = AT(lava, at, PLANE_GROUND), liquid = AT(lava, at, PLANE_LIQUID);
    cells levels[8], lowest = liquid;
    cell_mask slides[8];
#pragma unroll
    for (int k = 0; k < 8; k++) {
        const cells rise =
            beside(lava, round, at, PLANE_GROUND, NEIGHBOUR_X(k), NEIGHBOUR_Y(k)) - ground;
        const cells other = beside(lava, round, at, PLANE_LIQUID, NEIGHBOUR_X(k), NEIGHBOUR_Y(k));
        const real diagonal = R(0.70710678118654752);
        /* By the paper's rule, the slope down to thinner lava is that of the ground alone. */
        slides[k] = ISOTROPIC ? (rise < 0) & (other <= liquid) : (cell_mask)0;
        const cells counted = slides[k] ? (cells)0 : other;
        levels[k] = k < 4 ? rise + counted : MAD(rise, diagonal, counted);
        const cells sloping = slides[k] ? levels[k] + liquid : levels[k];
        lowest = LESSER(sloping, lowest);
    }
    const cells yielding = AT(lava, at, PLANE_YIELD);
    const cell_mask sends = lowest < yielding;
    const uint senders = bits_of(sends, at);
    if (!senders) {
        rest(lava, at, liquid, next, next_count, next_due);
        return;
    }
    const cells relaxation =
        exponential(MAD(AT(lava, at, PLANE_TEMPERATURE) - 1, lava->rule[RULE_RELAXATION_SLOPE],
                        lava->rule[RULE_LOG_RELAXATION]));
    wake_round(lava, next, next_count, round, senders);
    const cells level = settled_level(levels, liquid), limit = LESSER(level, yielding);
    cells flows[8];
#pragma unroll
    for (int k = 0; k < 8; k++) {
        const cell_mask gets =
            slides[k] ? (levels[k] < level) & (levels[k] + liquid < yielding) : levels[k] < limit;
        flows[k] = gets ? relaxation * (level - levels[k]) : (cells)0;
        AT(lava, at, PLANE_FLOWS + k) = flows[k];
    }
    AT(lava, at, PLANE_OUT) = SUM_OF_8(flows);
    if (LANES == 1)
        lava->links[at.tile].sending = 1;
}

/* What is rare: lava that comes to a dry cell, freezes, or leaves the map. */
ITEM_BODY void change_phase(const eruption *lava, site at, uint wetted, uint frozen, uint step)
{
    const uint border = lava->links[at.tile].border;
    const cell_mask is_wetted = (CELL_BITS(at) & (cell_mask)(wetted & ~border)) != 0;
    const cell_mask is_frozen = (CELL_BITS(at) & (cell_mask)(frozen & ~border)) != 0;
    const cell_mask is_gone = (CELL_BITS(at) & (cell_mask)(frozen | border)) != 0;
    const cells liquid = AT(lava, at, PLANE_LIQUID), arrival = AT(lava, at, PLANE_ARRIVAL);
    AT(lava, at, PLANE_ARRIVAL) = (is_wetted & (arrival == 0)) ? (cells)(real)(step + 1) : arrival;
    AT(lava, at, PLANE_GROUND) += is_frozen ? liquid : (cells)0;
    AT(lava, at, PLANE_SOLID) += is_gone ? liquid : (cells)0;
    AT(lava, at, PLANE_LIQUID) = is_gone ? (cells)0 : liquid;
    AT(lava, at, PLANE_CHILL) = is_gone ? (cells)1 : AT(lava, at, PLANE_CHILL);
    AT(lava, at, PLANE_COOLING) = is_gone ? (cells)0 : AT(lava, at, PLANE_COOLING);
}

/* Mixes in what the neighbours send, in their fixed order, and cools. */
INLINE void receive(const eruption *lava, site at, uint step, tile_list next,
                    SHARED uint *next_count, SHARED ss_eruption_control *control)
{
    uint round[9];
    load_links(lava, at.tile, round);
    cells gain = 0, heat = 0;
#pragma unroll
    for (int k = 0; k < 8; k++) {
        const cells flow =
            beside(lava, round, at, PLANE_FLOWS + OPPOSITE(k), NEIGHBOUR_X(k), NEIGHBOUR_Y(k));
        const cells warmth =
            beside(lava, round, at, PLANE_TEMPERATURE, NEIGHBOUR_X(k), NEIGHBOUR_Y(k));
        gain = k == 0 ? flow : gain + flow;
        heat = MAD(flow, warmth, heat);
    }
    const cells before = AT(lava, at, PLANE_LIQUID), out = AT(lava, at, PLANE_OUT);
    const cells chill = chill_after(lava, at, step - 1);
    const cells temperature = LANES == 1 && lava->links[at.tile].warmed == step
                                  ? AT(lava, at, PLANE_TEMPERATURE)
                                  : inverse_cube_root(chill);
    const cells kept = GREATER(before - out, (cells)0), liquid = kept + gain;
    const cells per_metre = 1 / GREATER(liquid, (cells)THINNEST);
    const cells per_kelvin = liquid / MAD(kept, temperature, heat);
    const cell_mask changed = gain + out > 0;
    const cells mixed_chill = gain > THINNEST ? per_kelvin * per_kelvin * per_kelvin : chill;
    AT(lava, at, PLANE_LIQUID) = liquid;
    AT(lava, at, PLANE_CHILL) = changed ? mixed_chill : AT(lava, at, PLANE_CHILL);
    AT(lava, at, PLANE_SINCE) = changed ? (cells)(real)(step - 1) : AT(lava, at, PLANE_SINCE);
    AT(lava, at, PLANE_COOLING) =
        changed ? lava->rule[RULE_COOLING] * per_metre : AT(lava, at, PLANE_COOLING);
    if (at.cell == 0)
        lava->due[at.tile] = NEVER;

    /* By the paper's rule a neighbour that rises can start a flow too. */
    if (ISOTROPIC)
        wake_round(lava, next, next_count, round, bits_of(changed, at));
    const cell_mask cold = chill_after(lava, at, step) >= lava->rule[RULE_SOLID_CHILL];
    if (!any_of(cold | ((before == 0) ^ (liquid == 0))))
        return;
    /* A cell that has drained wholly is dry again, which is freezing with nothing to freeze. */
    const uint was_wet = bits_of(before > 0, at), is_wet = bits_of(liquid > 0, at);
    const uint frozen = bits_of(cold, at) | (was_wet & ~is_wet);
    const uint wetted = is_wet & ~was_wet, inland = ~lava->links[at.tile].border;
    change_phase(lava, at, wetted, frozen, step);
    GROUP_ADD(&control->liquid_cells, popcount(wetted & inland) - popcount(frozen & inland));
    if (wetted & inland && FIRST_TO_SET(&lava->links[at.tile].surrounded))
        lava->pending[GROUP_INC(&control->pending_count)] = at.tile;
    wake_round(lava, next, next_count, round, frozen);
}
