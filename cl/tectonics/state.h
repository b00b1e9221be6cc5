/* The buffers that every tectonic kernel takes, and where an element's values lie. */
#ifndef SS_CL_TECTONICS_STATE_H
#define SS_CL_TECTONICS_STATE_H

#include "tectonics/pack.h"

#ifndef MERGED
#define MERGED (LANES == 1)
#endif

/* A driver's work for each launch grows with the buffers, so small arrays share one. */
#define BUFFERS                                                                                    \
    global const ss_tectonic_rules *restrict rules, global ss_device_clock *clock,                 \
        global double *nodes, global double *elements, global double *means, global double *sums,  \
        global const uint *restrict lists

typedef struct state {
    global const ss_tectonic_rules *rules;
    global double4 *places, *motions, *travel;
    global double4 *surface, *departures; /* of the top: where it goes; its old place and motion */
    global double *surface_change, *share, *elements, *means;
    global double4 *shape_sums, *force_sums;
    global double *pressure_sums;
    global const uint *corners, *kinds, *lists, *share_starts, *shares;
    global const uint *present; /* for each CPU_PACK elements: a bit for each rock in them */
    global const float *fractions;
    global uint *claims;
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
        .surface = (global double4 *)(sums + rules->surface),
        .departures = (global double4 *)(sums + rules->departures),
        .claims = (global uint *)(sums + rules->claims),
        .surface_change = nodes + AT_SURFACE_CHANGE * slots,
        .share = nodes + AT_SHARE * slots,
        .elements = elements,
        .means = means,
        /* In the gather form each pass's shares are read before the next pass writes its own. */
        .shape_sums = (global double4 *)sums,
        .force_sums = (global double4 *)(sums + MERGED * 4 * slots),
        .pressure_sums = sums + MERGED * 8 * slots,
        .corners = lists,
        .kinds = lists + rules->kinds,
        .lists = lists,
        .share_starts = lists + rules->share_starts,
        .shares = lists + rules->shares,
        .present = lists + rules->fractions + rules->rock_count * padded,
        .fractions = (global const float *)(lists + rules->fractions),
        .padded_count = padded,
        .step = clock->step,
        .unturned = rules->rheology == VISCOUS ? 0
                    : step == clock->steps + 1 ? clock->unturned
                                               : clock->step};
}

#define GIVEN_BUFFERS rules, clock, nodes, elements, means, sums, lists
#define OPEN_STATE(step) open_state(GIVEN_BUFFERS, step)

/* A pass takes a run of packs through one short stage after another. A CPU can overlap the packs in
 * those, where a whole pass would have it wait on one long chain of dependent operations. */
#define RUN (MERGED ? 16 : 1)
#define MAX_KIN (MERGED ? 2 : 1)

typedef struct run {
    size_t first;        /* element */
    size_t packs, twins; /* the packs, and how many of those are twins */
} run;

#define FOR_EACH(i, from, end, stride)                                                             \
    _Pragma("nounroll") for (size_t i = (from); i < (end); i += (stride))
#define FOR_RUN(i, count) FOR_EACH (i, 0, RUN > 1 || (count) == 0 ? (count) : 1, 1)

/* Has a stage take two packs at a time while they are twins, and then one. `work` has an entry for
 * each. */
#define BY_KIN(stage, s, run, work)                                                                \
    do {                                                                                           \
        FOR_EACH (i, 0, (run).twins, 2)                                                            \
            stage(s, (run).first + i * PACK, MAX_KIN, (work) + i);                                 \
        FOR_EACH (i, (run).twins, (run).packs, 1)                                                  \
            stage(s, (run).first + i * PACK, 1, (work) + i);                                       \
    } while (0)
#define FOR_KIN(k, kin) UNROLLED (int k = 0; k < (kin); k++)

/* Has a stage take each pack. */
#define BY_PACK(stage, s, run, work)                                                               \
    FOR_EACH (i, 0, (run).packs, 1)                                                                \
    stage(s, (run).first + i * PACK, (work) + i)

/* Where a component of the pack at element `e` lies in a field of that many components. */
INLINE size_t in_field(const state *s, size_t e, size_t components, size_t component)
{
    return PACK > 1 ? e * components + component * PACK : component * s->padded_count + e;
}

#define SCALAR(s, at, e) (*(global pack *)((s)->elements + (at) * (s)->padded_count + (e)))

typedef struct tensor {
    pack xx, yy, zz, xy, yz, xz;
} tensor;

typedef struct tensor_place {
    global double *first;
    size_t stride;
} tensor_place;

INLINE tensor_place tensor_in(const state *s, global double *field, size_t e)
{
    return (tensor_place){field + in_field(s, e, 6, 0), in_field(s, 0, 6, 1)};
}

#define TENSOR_AT(s, at, e) tensor_in(s, (s)->elements + (at) * (s)->padded_count, e)
#define STRESS_AT(s, e) TENSOR_AT(s, AT_STRESS, e)
#define COMPONENT(at, c) (*(global pack *)((at).first + (c) * (at).stride))

INLINE tensor load_tensor(tensor_place at)
{
    return (tensor){COMPONENT(at, 0), COMPONENT(at, 1), COMPONENT(at, 2),
                    COMPONENT(at, 3), COMPONENT(at, 4), COMPONENT(at, 5)};
}

INLINE void store_diagonal(tensor_place at, tensor t)
{
    COMPONENT(at, 0) = t.xx;
    COMPONENT(at, 1) = t.yy;
    COMPONENT(at, 2) = t.zz;
}

INLINE void store_tensor(tensor_place at, tensor t)
{
    store_diagonal(at, t);
    COMPONENT(at, 3) = t.xy;
    COMPONENT(at, 4) = t.yz;
    COMPONENT(at, 5) = t.xz;
}

INLINE void fetch_tensor(tensor_place at)
{
    UNROLLED (int c = 0; c < 6; c += 2)
        fetch_to_read(&COMPONENT(at, c));
}

#endif
