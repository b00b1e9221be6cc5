/* The buffers that every tectonic kernel takes, and how elements hand their shares to nodes. */
#ifndef SS_CL_TECTONICS_STATE_H
#define SS_CL_TECTONICS_STATE_H

#include "tectonics/pack.h"

#ifndef MERGED
#define MERGED (LANES == 1)
#endif

#define BUFFERS                                                                                    \
    global const ss_tectonic_rules *rules, global ss_device_clock *clock, global double *nodes,    \
        global double *elements, global double *means, global double *sums,                        \
        global const uint *corners, global const uint *kinds, global const uint *lists,            \
        global const float *fractions, global double4 *surface, global ss_report *reports

typedef struct state {
    global const ss_tectonic_rules *rules;
    global double4 *places, *motions, *travel, *surface;
    global double *surface_change, *share, *elements, *means;
    global double4 *shape_sums, *force_sums;
    global double *pressure_sums;
    global const uint *corners, *kinds, *lists, *share_starts, *shares;
    global const uint *present; /* by block: a bit for each rock in it */
    global const float *fractions;
    size_t padded_count;
    double step, unturned; /* in s */
} state;

INLINE state open_state(BUFFERS, ulong step)
{
    const size_t slots = rules->slot_count, padded = rules->padded_count;
    return (state){
        .rules = rules,
        .places = (global double4 *)(nodes + AT_PLACES * slots),
        .motions = (global double4 *)(nodes + AT_MOTIONS * slots),
        .travel = (global double4 *)(means + MEAN_ELEMENT_VALUES * padded),
        .surface = surface,
        .surface_change = nodes + AT_SURFACE_CHANGE * slots,
        .share = nodes + AT_SHARE * slots,
        .elements = elements,
        .means = means,
        /* In the gather form each pass's shares are read before the next pass writes its own. */
        .shape_sums = (global double4 *)sums,
        .force_sums = (global double4 *)(sums + MERGED * 4 * slots),
        .pressure_sums = sums + MERGED * 8 * slots,
        .corners = corners,
        .kinds = kinds,
        .lists = lists,
        .share_starts = lists + rules->share_starts,
        .shares = lists + rules->shares,
        .present = (global const uint *)(fractions + rules->rock_count * padded),
        .fractions = fractions,
        .padded_count = padded,
        .step = clock->step,
        .unturned = step == clock->steps + 1 ? clock->unturned : clock->step};
}

#define OPEN_STATE(step)                                                                           \
    open_state(rules, clock, nodes, elements, means, sums, corners, kinds, lists, fractions,       \
               surface, reports, step)

/* Where the first component of element `e` lies in a field of that many components. */
INLINE size_t in_blocks(size_t e, size_t components)
{
    return e / BLOCK * BLOCK * components + e % BLOCK;
}

#define SCALAR(s, at, e) (*(global pack *)((s)->elements + (at) * (s)->padded_count + (e)))

typedef struct tensor {
    pack xx, yy, zz, xy, yz, xz;
} tensor;

#define TENSOR_AT(s, at, e) ((s)->elements + (at) * (s)->padded_count + in_blocks(e, 6))
#define COMPONENT(first, c) (*(global pack *)((first) + (c)*BLOCK))

INLINE tensor load_tensor(global double *at)
{
    return (tensor){COMPONENT(at, 0), COMPONENT(at, 1), COMPONENT(at, 2),
                    COMPONENT(at, 3), COMPONENT(at, 4), COMPONENT(at, 5)};
}

INLINE void store_diagonal(global double *at, tensor t)
{
    COMPONENT(at, 0) = t.xx;
    COMPONENT(at, 1) = t.yy;
    COMPONENT(at, 2) = t.zz;
}

INLINE void store_tensor(global double *at, tensor t)
{
    store_diagonal(at, t);
    COMPONENT(at, 3) = t.xy;
    COMPONENT(at, 4) = t.yz;
    COMPONENT(at, 5) = t.xz;
}

INLINE void hand_over(const state *s, global double4 *sums, size_t e, int corner, quad share)
{
    double4 rows[PACK];
    unpack(share, rows);
    UNROLLED (int lane = 0; lane < PACK; lane++) {
        if (MERGED)
            sums[s->corners[4 * (e + lane) + corner]] += rows[lane];
        else
            sums[corner * s->padded_count + e + lane] = rows[lane];
    }
}

/* The same share for all four corners. */
INLINE void hand_over_pressure(const state *s, size_t e, pack share)
{
    const lanes shares = {share};
    UNROLLED (int turn = 0; turn < 4; turn++) {
        const int corner = CORNER_IN_TURN(turn);
        UNROLLED (int lane = 0; lane < PACK; lane++) {
            if (MERGED)
                s->pressure_sums[s->corners[4 * (e + lane) + corner]] += shares.one[lane];
            else
                s->pressure_sums[corner * s->padded_count + e + lane] = shares.one[lane];
        }
    }
}

/* The same first two values for all four corners. */
INLINE void hand_over_pair(const state *s, global double4 *sums, size_t e, pack first, pack second)
{
    double4 rows[PACK];
    unpack((quad){{first, second, 0}, 0}, rows);
    UNROLLED (int turn = 0; turn < 4; turn++) {
        const int corner = CORNER_IN_TURN(turn);
        UNROLLED (int lane = 0; lane < PACK; lane++) {
            if (MERGED)
                *(global double2 *)(sums + s->corners[4 * (e + lane) + corner]) += rows[lane].lo;
            else
                sums[corner * s->padded_count + e + lane] = rows[lane];
        }
    }
}

/* Defines a function that totals a node's shares. The faces' shares lie beyond the elements'. */
#if MERGED
#define DEFINE_TOTAL(name, type, sums, with_faces)                                                 \
    INLINE type name(const state *s, size_t slot)                                                  \
    {                                                                                              \
        uint at = s->share_starts[slot];                                                           \
        type total = s->sums[s->shares[at]];                                                       \
        _Pragma("nounroll") for (at++; at < s->share_starts[slot + 1]; at++) total +=              \
            s->sums[s->shares[at]];                                                                \
        return total;                                                                              \
    }
#else
#define DEFINE_TOTAL(name, type, sums, with_faces)                                                 \
    INLINE type name(const state *s, size_t slot)                                                  \
    {                                                                                              \
        type total = 0, part = 0;                                                                  \
        for (uint at = s->share_starts[slot]; at < s->share_starts[slot + 1]; at++) {              \
            const uint share = s->shares[at] & ~NEW_CHUNK;                                         \
            if (s->shares[at] & NEW_CHUNK) {                                                       \
                total += part;                                                                     \
                part = 0;                                                                          \
            }                                                                                      \
            if (with_faces || share < 4 * s->padded_count)                                         \
                part += s->sums[share];                                                            \
        }                                                                                          \
        return total + part;                                                                       \
    }
#endif

DEFINE_TOTAL(total_shape, double4, shape_sums, false)
DEFINE_TOTAL(total_pressure, double, pressure_sums, false)
DEFINE_TOTAL(total_force, double4, force_sums, true)

#endif
