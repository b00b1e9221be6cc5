/* The stress pass. */
#ifndef SS_CL_TECTONICS_STRESS_H
#define SS_CL_TECTONICS_STRESS_H

#include "core/bits.h"
#include "tectonics/plastic.h"

/* What the stages pass on. The new stress waits in its own place. */
typedef struct work {
    shape form;
    tensor shear_rate;
    triple turn;
    tensor old; /* the last step's stress, turned; kept only for creep */
    pack inverse_size, swelling, temperature, old_trace, bulk, shear, fluidity, gain;
    pack_mask has_crept;
} work;

/* The packs of a run that may yield. Listing them leaves a CPU no branch to guess. */
typedef struct shortlist {
    uint packs[RUN];
    size_t count;
} shortlist;

#define LISTED(list, i) (RUN > 1 ? (list)->packs[i] : 0)

INLINE bool creeps(const state *s)
{
    return s->rules->rheology != ELASTIC && s->rules->rheology != ELASTO_PLASTIC;
}

INLINE void find_shape(const state *s, size_t e, int kin, work *w)
{
    spread places[MAX_KIN];
    gather(s, s->places, e, kin, places);
    fetch_to_read(&SCALAR(s, AT_DENSITY, e));
    FOR_KIN (k, kin) {
        fetch_tensor(TENSOR_AT(s, AT_STRAIN, e + k * PACK));
        w[k].swelling = places[k].mean * s->step;
        w[k].form = shape_of(places + k);
        w[k].inverse_size = 1 / w[k].form.size;
    }
}

INLINE void find_flow(const state *s, size_t e, int kin, work *w)
{
    spread motions[MAX_KIN];
    gather(s, s->motions, e, kin, motions);
    fetch_to_read(CONE(s, e));
    FOR_KIN (k, kin) {
        fetch_tensor(STRESS_AT(s, e + k * PACK));
        w[k].temperature = motions[k].mean;
        const flow now = flow_of(&w[k].form, w[k].inverse_size, motions + k, s->unturned);
        /* Nodal mixed discretisation: the volume changes at the rate that the nodes have averaged.
         */
        w[k].shear_rate = deviator(now.rate);
        w[k].turn = now.turn;
    }
}

INLINE void deform(const state *s, size_t e, work *w)
{
    const tensor_place strain = TENSOR_AT(s, AT_STRAIN, e);
    const tensor old = turned(load_tensor(strain), w->turn);
    store_tensor(strain,
                 plus_diagonal(combined(s->step, w->shear_rate, old), w->swelling * (1.0 / 3)));
}

INLINE void find_moduli(const state *s, size_t e, work *w)
{
    const blend rock = blend_of(s, e, w->temperature);
    SCALAR(s, AT_DENSITY, e) = rock.density;
    w->bulk = rock.bulk;
    w->shear = rock.shear;
}

INLINE void try_elastic(const state *s, size_t e, work *w)
{
    const tensor old = turned(load_tensor(STRESS_AT(s, e)), w->turn);
    w->old_trace = trace(old);
    if (creeps(s))
        w->old = old;
    const tensor stress =
        plus_diagonal(combined(2 * s->step * w->shear, w->shear_rate, old), w->bulk * w->swelling);
    store_tensor(STRESS_AT(s, e), stress);
}

INLINE void list_those_at_risk(const state *s, run r, shortlist *list)
{
    /* A store to a place that is not yet known would hold up the next pack, so bits come first. */
    uint marks = 0;
    if (s->rules->rheology >= ELASTO_PLASTIC)
        FOR_RUN (i, r.packs)
            marks |= (uint)is_at_risk(s, r.first + i * PACK) << i;
    list->count = popcount(marks);
    FOR_RUN (i, list->count) {
        list->packs[i] = LOWEST_BIT(marks);
        marks &= marks - 1;
    }
}

/* Returns the listed trial stresses to the yield surface. */
INLINE void yield(const state *s, size_t e, const shortlist *list, work *w)
{
    trial trials[RUN];
    FOR_RUN (i, list->count)
        find_radius(load_tensor(STRESS_AT(s, e + LISTED(list, i) * PACK)), trials + i);
    FOR_RUN (i, list->count)
        normalise(trials + i);
    FOR_RUN (i, list->count)
        trials[i].frame.lone = lone_value(trials[i].determinant);
    FOR_RUN (i, list->count)
        find_envelope(s, e + LISTED(list, i) * PACK, trials + i);
    FOR_RUN (i, list->count)
        trials[i].frame = axes_of(trials[i].deviator, trials[i].frame.lone);
    FOR_RUN (i, list->count) {
        work *own = w + LISTED(list, i);
        own->gain = find_return(s, own->bulk, own->shear, trials + i);
    }
    FOR_RUN (i, list->count)
        split_if_round(&trials[i].frame);
    FOR_RUN (i, list->count) {
        const size_t at = e + LISTED(list, i) * PACK;
        const trial *t = trials + i;
        const tensor stress = load_tensor(STRESS_AT(s, at));
        store_tensor(STRESS_AT(s, at),
                     chosen(t->yields, changed_on_axes(stress, &t->frame, t->change), stress));
    }
    FOR_RUN (i, list->count)
        keep_cone(s, e + LISTED(list, i) * PACK, trials + i);
}

INLINE void flow_viscously(const state *s, size_t e, const work *w)
{
    SCALAR(s, AT_FLUIDITY, e) = w->fluidity;
    store_tensor(STRESS_AT(s, e),
                 plus_diagonal(scaled(2 / w->fluidity, w->shear_rate),
                               w->bulk * trace(load_tensor(TENSOR_AT(s, AT_STRAIN, e)))));
}

/* Makes `old` Maxwell's stress, by the trapezium rule. */
INLINE void relax(const state *s, size_t e, work *w)
{
    const pack shear_step = w->shear * s->step, old_mean = w->old_trace * (1.0 / 3);
    const pack a = 0.5 * shear_step * w->fluidity, kept = 1 / (1 + a);
    const tensor rest = scaled((1 - a) * kept, plus_diagonal(w->old, -old_mean));
    const pack dilation = s->rules->moves_mesh ? SCALAR(s, AT_DILATION, e) : w->swelling;
    w->old = plus_diagonal(combined(2 * shear_step * kept, w->shear_rate, rest),
                           MAD(w->bulk, dilation, old_mean));
}

/* In a run's first step, creep and plasticity both give a pure pressure, and the rounding of this
 * mean chooses between them. A true division makes the choice that DynEarthSol makes. */
INLINE pack stress_invariant(tensor stress)
{
    return invariant(plus_diagonal(stress, trace(stress) / -3));
}

INLINE void compare_with_creep(const state *s, size_t e, work *w)
{
    w->has_crept = stress_invariant(w->old) < stress_invariant(load_tensor(STRESS_AT(s, e)));
}

INLINE void take_creep(const state *s, size_t e, const work *w)
{
    const tensor_place stress = STRESS_AT(s, e);
    store_tensor(stress, s->rules->rheology == MAXWELL
                             ? w->old
                             : chosen(w->has_crept, w->old, load_tensor(stress)));
}

INLINE void creep(const state *s, run r, work *w)
{
    FOR_RUN (i, r.packs)
        w[i].fluidity = rate_invariant(w[i].shear_rate);
    FOR_RUN (i, r.packs)
        w[i].fluidity = log_of(w[i].fluidity);
    FOR_RUN (i, r.packs)
        w[i].fluidity =
            fluidity_of(s, r.first + i * PACK, w[i].fluidity, w[i].old_trace, w[i].temperature);
    if (s->rules->rheology == VISCOUS) {
        BY_PACK(flow_viscously, s, r, w);
        return;
    }
    BY_PACK(relax, s, r, w);
    if (s->rules->rheology == ELASTO_VISCO_PLASTIC)
        BY_PACK(compare_with_creep, s, r, w);
    BY_PACK(take_creep, s, r, w);
}

INLINE void add_plastic_strain(const state *s, size_t e, const work *w)
{
    const pack gain = !creeps(s) ? w->gain : w->has_crept ? (pack)0 : w->gain;
    SCALAR(s, AT_PLASTIC, e) += gain;
    if (s->rules->keeps_means)
        *(global pack *)(s->means + 6 * s->padded_count + e) += gain;
}

/* Hands over the change of pressure, whose average the next pass puts in its place. */
INLINE void give_up_pressure(const state *s, size_t e, int kin, const work *w)
{
    quad shares[MAX_KIN][4];
    FOR_KIN (k, kin) {
        const tensor stress = load_tensor(STRESS_AT(s, e + k * PACK));
        const pack change =
            (trace(stress) - w[k].old_trace) * (s->rules->smooths_pressure ? 1.0 / 3 : 0);
        store_diagonal(STRESS_AT(s, e + k * PACK), plus_diagonal(stress, -change));
        share_evenly(w[k].form.size * change, 0, shares[k]);
    }
    hand_over(s, PRESSURE_SHARE, (global double4 *)s->pressure_sums, e, kin, shares);
}

INLINE void stress_pass(const state *s, run r)
{
    work w[RUN];
    BY_KIN(find_shape, s, r, w);
    BY_KIN(find_flow, s, r, w);
    BY_PACK(deform, s, r, w);
    BY_PACK(find_moduli, s, r, w);
    BY_PACK(try_elastic, s, r, w);
    shortlist list;
    list_those_at_risk(s, r, &list);
    yield(s, r.first, &list, w);
    if (creeps(s))
        creep(s, r, w);
    FOR_RUN (i, list.count)
        add_plastic_strain(s, r.first + LISTED(&list, i) * PACK, w + LISTED(&list, i));
    BY_KIN(give_up_pressure, s, r, w);
}

#endif
