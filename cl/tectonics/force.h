/* The force pass. */
#ifndef SS_CL_TECTONICS_FORCE_H
#define SS_CL_TECTONICS_FORCE_H

#include "tectonics/element.h"

/* What the stages pass on. */
typedef struct load {
    shape form;
    pack pressure;   /* the averaged change of the mean stress */
    pack lift, mass; /* six times a corner's share of the weight, upwards, and of the mass */
} load;

INLINE void find_faces(const state *s, size_t e, int kin, load *w)
{
    spread places[MAX_KIN];
    gather(s, s->places, e, kin, places);
    fetch_to_read(&SCALAR(s, AT_DENSITY, e));
    FOR_KIN (k, kin) {
        fetch_tensor(STRESS_AT(s, e + k * PACK));
        w[k].form = shape_of(places + k);
        w[k].pressure = places[k].mean;
    }
}

INLINE void weigh(const state *s, size_t e, load *w)
{
    const pack quarter = 0.25 * w->form.size, true_mass = SCALAR(s, AT_DENSITY, e) * quarter;
    w->lift = true_mass * -s->rules->gravity;
    w->mass = s->rules->mass_per_bulk > 0
                  ? blend_of(s, e, 273).bulk * s->rules->mass_per_bulk * quarter
                  : true_mass;
}

/* Finishes the stress, and hands over six times the force and the mass. */
INLINE void hand_over_forces(const state *s, size_t e, int kin, const load *w)
{
    quad shares[MAX_KIN][4];
    FOR_KIN (k, kin) {
        const tensor t = plus_diagonal(load_tensor(STRESS_AT(s, e + k * PACK)), w[k].pressure);
        store_diagonal(STRESS_AT(s, e + k * PACK), t);
        triple rest = {0, 0, 4 * w[k].lift};
        UNROLLED (int turn = 0; turn < 3; turn++) {
            const triple n = w[k].form.normals[turn];
            const triple force = {dot_of((triple){t.xx, t.xy, t.xz}, n),
                                  dot_of((triple){t.xy, t.yy, t.yz}, n),
                                  plus_dot(w[k].lift, (triple){t.xz, t.yz, t.zz}, n)};
            rest = minus(rest, force);
            shares[k][turn] = (quad){force, w[k].mass};
        }
        shares[k][3] = (quad){rest, w[k].mass};
    }
    hand_over(s, WHOLE_SHARE, s->force_sums, e, kin, shares);
}

INLINE void add_to_means(const state *s, size_t e)
{
    const tensor_place sum = tensor_in(s, s->means, e);
    store_tensor(sum, combined(s->step, load_tensor(STRESS_AT(s, e)), load_tensor(sum)));
}

INLINE void force_pass(const state *s, run r)
{
    load w[RUN];
    BY_KIN(find_faces, s, r, w);
    BY_PACK(weigh, s, r, w);
    BY_KIN(hand_over_forces, s, r, w);
    if (s->rules->keeps_means)
        FOR_RUN (i, r.packs)
            add_to_means(s, r.first + i * PACK);
}

#endif
