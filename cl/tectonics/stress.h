/* The stress pass. Most of its work is in long chains of dependent operations, so a CPU takes a run
 * of packs through one short stage after another, in which it can overlap them. */
#ifndef SS_CL_TECTONICS_STRESS_H
#define SS_CL_TECTONICS_STRESS_H

#include "tectonics/plastic.h"

#define RUN (MERGED ? 16 : 1)

/* What the stages pass on. The stress itself waits in its own place. */
typedef struct work {
    tensor shear_rate;
    pack size, swelling, temperature, old_trace, bulk, shear, fluidity, gain;
    tensor stress; /* the elastic trial, and then the result */
    envelope strength;
} work;

/* Maxwell's deviator, by the trapezium rule. */
INLINE tensor relaxed(tensor old_deviator, tensor shear_rate, pack shear_step, pack fluidity)
{
    const pack a = 0.5 * shear_step * fluidity, kept = 1 / (1 + a);
    return combined(2 * shear_step * kept, shear_rate, scaled((1 - a) * kept, old_deviator));
}

/* In a run's first step, creep and plasticity both give a pure pressure, and the rounding of this
 * mean chooses between them. A true division makes the choice that DynEarthSol makes. */
INLINE pack stress_invariant(tensor stress)
{
    return invariant(plus_diagonal(stress, -trace(stress) / 3));
}

/* Turns the last step's stress and strain, and strains them. */
INLINE void deform(const state *s, size_t e, work *w)
{
    const spread places = spread_of(s, s->places, e);
    w->swelling = mean_of(&places) * s->step;
    const shape form = shape_of(&places);
    w->size = form.size;
    const spread motions = spread_of(s, s->motions, e);
    w->temperature = mean_of(&motions);
    const flow now = flow_of(&form, &motions, s->rules->rheology == VISCOUS ? 0 : s->unturned);
    /* Nodal mixed discretisation: the volume changes at the rate that the nodes have averaged. */
    w->shear_rate = deviator(now.rate);

    global double *strain = TENSOR_AT(s, AT_STRAIN, e), *stress = TENSOR_AT(s, AT_STRESS, e);
    store_tensor(strain, plus_diagonal(combined(s->step, w->shear_rate,
                                                turned(load_tensor(strain), now.turn)),
                                       w->swelling * (1.0 / 3)));
    store_tensor(stress, turned(load_tensor(stress), now.turn));
}

INLINE void try_elastic(const state *s, size_t e, work *w)
{
    const blend rock = blend_of(s, e, w->temperature);
    SCALAR(s, AT_DENSITY, e) = rock.density;
    w->bulk = rock.bulk;
    w->shear = rock.shear;
    const tensor old = load_tensor(TENSOR_AT(s, AT_STRESS, e));
    w->old_trace = trace(old);
    w->stress = plus_diagonal(combined(2 * s->step * rock.shear, w->shear_rate, old),
                              rock.bulk * w->swelling);
    w->gain = 0;
}

INLINE void creep(const state *s, size_t e, work *w)
{
    if (s->rules->rheology == VISCOUS) {
        w->stress = plus_diagonal(scaled(2 / w->fluidity, w->shear_rate),
                                  w->bulk * trace(load_tensor(TENSOR_AT(s, AT_STRAIN, e))));
        return;
    }
    const pack old_mean = w->old_trace * (1.0 / 3);
    const tensor old = plus_diagonal(load_tensor(TENSOR_AT(s, AT_STRESS, e)), -old_mean);
    const pack dilation = s->rules->moves_mesh ? SCALAR(s, AT_DILATION, e) : w->swelling;
    const tensor creeping =
        plus_diagonal(relaxed(old, w->shear_rate, w->shear * s->step, w->fluidity),
                      MAD(w->bulk, dilation, old_mean));
    const pack rival = s->rules->rheology == MAXWELL ? (pack)INFINITY : stress_invariant(w->stress);
    const pack_mask creeps = stress_invariant(creeping) < rival;
    w->stress = chosen(creeps, creeping, w->stress);
    w->gain = creeps ? (pack)0 : w->gain;
}

/* Hands over the change of pressure, whose average the next pass puts in its place. */
INLINE void keep_stress(const state *s, size_t e, const work *w)
{
    SCALAR(s, AT_PLASTIC, e) += w->gain;
    if (s->rules->keeps_means)
        *(global pack *)(s->means + 6 * s->padded_count + e) += w->gain;
    const pack change =
        (trace(w->stress) - w->old_trace) * (s->rules->smooths_pressure ? 1.0 / 3 : 0);
    store_tensor(TENSOR_AT(s, AT_STRESS, e), plus_diagonal(w->stress, -change));
    hand_over_pressure(s, e, w->size * change);
}

/* Only the first stage waits for memory, so the others ask for the next run's share of it. */
INLINE void fetch_ahead(const state *s, size_t at, size_t e)
{
#if MERGED && defined(IS_POCL_AVX)
    UNROLLED (int line = 0; line < 3; line++)
        __builtin_prefetch(s->elements + at * s->padded_count + 6 * (e + RUN * PACK) + 8 * line, 1);
#endif
}

#define FOR_RUN(i) _Pragma("nounroll") for (size_t i = 0; i < packs; i++)

/* For at most RUN packs from element `e`. */
INLINE void stress_pass(const state *s, size_t e, size_t packs)
{
    const uint rheology = s->rules->rheology;
    work run[RUN];
    FOR_RUN (i)
        deform(s, e + i * PACK, run + i);
    FOR_RUN (i) {
        fetch_ahead(s, AT_STRAIN, e + i * PACK);
        try_elastic(s, e + i * PACK, run + i);
    }
    if (rheology >= ELASTO_PLASTIC) {
        FOR_RUN (i)
            run[i].strength = envelope_of(s, e + i * PACK);
        FOR_RUN (i)
            run[i].gain = yield(s, &run[i].strength, run[i].bulk, run[i].shear, &run[i].stress);
    }
    if (rheology != ELASTIC && rheology != ELASTO_PLASTIC) {
        FOR_RUN (i)
            run[i].fluidity = log_rate_of(run[i].shear_rate);
        FOR_RUN (i)
            run[i].fluidity =
                fluidity_of(s, e + i * PACK, run[i].fluidity, run[i].old_trace, run[i].temperature);
        FOR_RUN (i)
            creep(s, e + i * PACK, run + i);
    }
    FOR_RUN (i) {
        fetch_ahead(s, AT_STRESS, e + i * PACK);
        keep_stress(s, e + i * PACK, run + i);
    }
}

#endif
