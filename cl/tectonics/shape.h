/* The shape pass, which follows the nodes' move. */
#ifndef SS_CL_TECTONICS_SHAPE_H
#define SS_CL_TECTONICS_SHAPE_H

#include "tectonics/plastic.h"

typedef struct findings {
    pack steepest, stiffest, surface_move;
    uint failed; /* the first element that did, or UINT_MAX */
} findings;

/* Erosion and deposition are not strain, so the last size grows or shrinks with them. */
INLINE void account_for_surface(const state *s, size_t e, findings *found)
{
    spread places;
    gather(s, s->places, e, 1, &places);
    const triple r = places.drops;
    const pack rise[4] = {places.first, places.first - r.x, places.first - r.y, places.first - r.z};
    pack most = 0;
    UNROLLED (int k = 0; k < 4; k++)
        most = GREATER(fabs(rise[k]), most);
    if (!any_of(most > 0))
        return;
    found->surface_move = GREATER(most, found->surface_move);
    const shape form = shape_of(&places);
    const pack before = form.size - sized_gradient(&form, places.drops).z;
    SCALAR(s, AT_SIZE, e) *= form.size / before;
    if (any_of(before < form.size)) {
        const pack old_share = before < form.size ? before / form.size : (pack)1;
        const tensor_place stress = STRESS_AT(s, e), strain = TENSOR_AT(s, AT_STRAIN, e);
        store_tensor(stress, scaled(old_share, load_tensor(stress)));
        store_tensor(strain, scaled(old_share, load_tensor(strain)));
        SCALAR(s, AT_PLASTIC, e) *= old_share;
        if (s->rules->rheology >= ELASTO_PLASTIC)
            forget_cone(s, e);
    }
}

INLINE void note_steepest(const state *s, size_t e, const shape *form, findings *found)
{
    const triple *n = form->normals;
    const triple first = {n[0].x + n[1].x + n[2].x, n[0].y + n[1].y + n[2].y,
                          n[0].z + n[1].z + n[2].z};
    pack most = dot_of(first, first);
    UNROLLED (int k = 0; k < 3; k++)
        most = GREATER(dot_of(n[k], n[k]), most);
    most /= form->size * form->size;
    found->steepest = GREATER(most, found->steepest);
    if (s->rules->rheology != VISCOUS)
        return;
    const blend rock = blend_of(s, e, 273);
    const pack inertia =
        s->rules->mass_per_bulk > 0 ? rock.bulk * s->rules->mass_per_bulk : rock.density;
    const pack last = SCALAR(s, AT_FLUIDITY, e), least = s->rules->least_fluidity;
    const pack stiffness = most / (inertia * GREATER(last, least));
    found->stiffest = GREATER(stiffness, found->stiffest);
}

INLINE void note_dilation(const state *s, size_t e, pack size, bool has_moved)
{
    if (has_moved)
        SCALAR(s, AT_DILATION, e) = size / SCALAR(s, AT_SIZE, e) - 1;
    SCALAR(s, AT_SIZE, e) = size;
}

/* Notes the first element that is flat, or whose `alarm` is not finite. */
INLINE void note_failure(const state *s, size_t e, pack size, pack alarm, findings *found)
{
    const pack_mask holds = (size > s->rules->least_size) & (fabs(alarm) < 1e300);
    if (any_of(!holds)) {
        const lanes flags = {holds ? (pack)0 : (pack)1};
        FOR_EACH (lane, 0, PACK, 1)
            if (flags.one[lane] > 0)
                found->failed = min(found->failed, (uint)(e + lane));
    }
}

/* The rate at which the size grows. */
INLINE pack swelling_of(const shape *form, const spread *motions)
{
    const triple *v = motions->edges, *n = form->normals;
    return dot_of(v[0], n[0]) + dot_of(v[1], n[1]) + dot_of(v[2], n[2]);
}

/* What the stages pass on. */
typedef struct body {
    shape form;
    pack swelling;
    pack alarm; /* not finite if the element has failed */
    /* Only where heat flows. Amounts are 24 times a corner's. */
    triple slope; /* of the temperature, times the size */
    pack temperature, capacity, made, conductance;
} body;

INLINE void find_form(const state *s, size_t e, int kin, body *w)
{
    spread places[MAX_KIN];
    gather(s, s->places, e, kin, places);
    FOR_KIN (k, kin)
        w[k].form = shape_of(places + k);
}

INLINE void find_swelling(const state *s, size_t e, int kin, body *w)
{
    spread motions[MAX_KIN];
    gather(s, s->motions, e, kin, motions);
    FOR_KIN (k, kin)
        w[k].alarm = swelling_of(&w[k].form, motions + k);
}

INLINE void hand_over_swelling(const state *s, size_t e, int kin, const body *w)
{
    quad shares[MAX_KIN][4];
    FOR_KIN (k, kin)
        share_evenly(w[k].form.size, w[k].alarm, shares[k]);
    hand_over(s, SWELLING_SHARE, s->shape_sums, e, kin, shares);
}

INLINE void find_warmth(const state *s, size_t e, int kin, body *w)
{
    spread motions[MAX_KIN];
    gather(s, s->motions, e, kin, motions);
    FOR_KIN (k, kin) {
        w[k].swelling = swelling_of(&w[k].form, motions + k);
        w[k].temperature = motions[k].mean;
        w[k].slope = sized_gradient(&w[k].form, motions[k].drops);
    }
}

INLINE void find_capacity(const state *s, size_t e, body *w)
{
    const blend rock = blend_of(s, e, w->temperature);
    const pack mass = rock.density * w->form.size;
    w->capacity = mass * rock.specific_heat;
    w->made = mass * SCALAR(s, AT_HEAT, e);
    w->conductance = -4 * rock.conductivity / w->form.size;
}

/* With the size and the swelling go the heat capacity and the loss of heat. */
INLINE void hand_over_heat(const state *s, size_t e, int kin, body *w)
{
    quad shares[MAX_KIN][4];
    FOR_KIN (k, kin) {
        const triple common = {w[k].form.size, w[k].swelling, w[k].capacity};
        pack rest = -4 * w[k].made;
        UNROLLED (int turn = 0; turn < 3; turn++) {
            const pack loss =
                MAD(w[k].conductance, dot_of(w[k].slope, w[k].form.normals[turn]), -w[k].made);
            rest -= loss;
            shares[k][turn] = (quad){common, loss};
        }
        shares[k][3] = (quad){common, rest};
        w[k].alarm = w[k].capacity > 0 ? w[k].swelling + rest : (pack)INFINITY;
    }
    hand_over(s, WHOLE_SHARE, s->shape_sums, e, kin, shares);
}

INLINE void shape_pass(const state *s, run r, ulong step, findings *found)
{
    body w[RUN];
    BY_KIN(find_form, s, r, w);
    if (s->rules->rheology == MAXWELL || s->rules->rheology == ELASTO_VISCO_PLASTIC)
        FOR_RUN (i, r.packs)
            note_dilation(s, r.first + i * PACK, w[i].form.size, step > 0);
    if (step % STEPS_PER_TICK == 0)
        FOR_RUN (i, r.packs)
            note_steepest(s, r.first + i * PACK, &w[i].form, found);
    if (s->rules->conducts_heat) {
        BY_KIN(find_warmth, s, r, w);
        BY_PACK(find_capacity, s, r, w);
        BY_KIN(hand_over_heat, s, r, w);
    } else {
        BY_KIN(find_swelling, s, r, w);
        BY_KIN(hand_over_swelling, s, r, w);
    }
    FOR_RUN (i, r.packs)
        note_failure(s, r.first + i * PACK, w[i].form.size, w[i].alarm, found);
}

#endif
