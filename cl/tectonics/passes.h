/* The force pass and the shape pass, on a pack of elements. */
#ifndef SS_CL_TECTONICS_PASSES_H
#define SS_CL_TECTONICS_PASSES_H

#include "tectonics/element.h"

/* Finishes the stress, and hands over force and mass. */
INLINE void force_pass(const state *s, size_t e)
{
    const spread places = spread_of(s, s->places, e);
    const shape form = shape_of(&places);
    const tensor stress = plus_diagonal(load_tensor(TENSOR_AT(s, AT_STRESS, e)), mean_of(&places));
    store_diagonal(TENSOR_AT(s, AT_STRESS, e), stress);
    if (s->rules->keeps_means) {
        global double *sum = s->means + in_blocks(e, 6);
        store_tensor(sum, combined(s->step, stress, load_tensor(sum)));
    }

    const pack quarter = form.size * (1.0 / 24), true_mass = SCALAR(s, AT_DENSITY, e) * quarter;
    const pack weight = true_mass * s->rules->gravity;
    const pack mass = s->rules->mass_per_bulk > 0
                          ? blend_of(s, e, 273).bulk * s->rules->mass_per_bulk * quarter
                          : true_mass;
    const tensor pull = scaled(-1.0 / 6, stress);
    triple first = {0, 0, -weight};
    UNROLLED (int k = 0; k < 3; k++) {
        const triple force = applied(pull, form.normals[k]);
        first = minus(first, force);
        hand_over(s, s->force_sums, e, k + 1, (quad){{force.x, force.y, force.z - weight}, mass});
    }
    hand_over(s, s->force_sums, e, 0, (quad){first, mass});
}

typedef struct findings {
    pack steepest, surface_move;
    uint failed; /* the first element that did, or UINT_MAX */
} findings;

/* Erosion and deposition are not strain. Gives the size that the element had before them. */
INLINE pack account_for_surface(const state *s, size_t e, const spread *places, const shape *form,
                                findings *found)
{
    const pack *rise = places->w;
    pack most = fabs(rise[0]);
    UNROLLED (int k = 1; k < 4; k++)
        most = GREATER(fabs(rise[k]), most);
    if (!any_of(most > 0))
        return form->size;
    found->surface_move = GREATER(most, found->surface_move);
    const triple rises = {rise[1] - rise[0], rise[2] - rise[0], rise[3] - rise[0]};
    const pack before = form->size - sized_gradient(form, rises).z;
    if (any_of(before < form->size)) {
        const pack old_share = before < form->size ? before / form->size : (pack)1;
        global double *stress = TENSOR_AT(s, AT_STRESS, e), *strain = TENSOR_AT(s, AT_STRAIN, e);
        store_tensor(stress, scaled(old_share, load_tensor(stress)));
        store_tensor(strain, scaled(old_share, load_tensor(strain)));
        SCALAR(s, AT_PLASTIC, e) *= old_share;
    }
    return before;
}

INLINE void note_steepest(const shape *form, findings *found)
{
    const triple *n = form->normals;
    const triple first = {n[0].x + n[1].x + n[2].x, n[0].y + n[1].y + n[2].y,
                          n[0].z + n[1].z + n[2].z};
    pack most = dot_of(first, first);
    UNROLLED (int k = 0; k < 3; k++)
        most = GREATER(dot_of(n[k], n[k]), most);
    most /= form->size * form->size;
    found->steepest = GREATER(most, found->steepest);
}

/* After the nodes have moved: hands over size, swelling, heat capacity and loss of heat. */
INLINE void shape_pass(const state *s, size_t e, bool has_moved, bool measures, findings *found)
{
    const spread places = spread_of(s, s->places, e);
    const shape form = shape_of(&places);
    const pack size = has_moved && s->rules->surface_diffusivity > 0
                          ? account_for_surface(s, e, &places, &form, found)
                          : form.size;
    if (s->rules->rheology == MAXWELL || s->rules->rheology == ELASTO_VISCO_PLASTIC) {
        if (has_moved)
            SCALAR(s, AT_DILATION, e) = size / SCALAR(s, AT_SIZE, e) - 1;
        SCALAR(s, AT_SIZE, e) = form.size;
    }
    if (measures)
        note_steepest(&form, found);

    const spread motions = spread_of(s, s->motions, e);
    const triple *v = motions.edges, *n = form.normals;
    const pack swelling = dot_of(v[0], n[0]) + dot_of(v[1], n[1]) + dot_of(v[2], n[2]);
    pack alarm = swelling;
    if (s->rules->conducts_heat) {
        const pack *t = motions.w;
        const blend rock = blend_of(s, e, mean_of(&motions));
        const pack mass = rock.density * form.size * (1.0 / 24);
        const pack capacity = mass * rock.specific_heat, made = mass * SCALAR(s, AT_HEAT, e);
        const triple slope = sized_gradient(&form, (triple){t[1] - t[0], t[2] - t[0], t[3] - t[0]});
        const pack conductance = rock.conductivity / (6 * form.size);
        pack first = -made;
        UNROLLED (int k = 0; k < 3; k++) {
            const pack loss = conductance * dot_of(slope, n[k]);
            first -= loss;
            hand_over(s, s->shape_sums, e, k + 1,
                      (quad){{form.size, swelling, capacity}, loss - made});
        }
        hand_over(s, s->shape_sums, e, 0, (quad){{form.size, swelling, capacity}, first});
        alarm = capacity > 0 ? alarm + first : (pack)INFINITY;
    } else {
        hand_over_pair(s, s->shape_sums, e, form.size, swelling);
    }

    const pack_mask fails = !((form.size > s->rules->least_size) & (fabs(alarm) < 1e300));
    if (any_of(fails)) {
        const lanes flags = {fails ? (pack)1 : (pack)0};
        for (uint lane = 0; lane < PACK; lane++)
            if (flags.one[lane] > 0)
                found->failed = min(found->failed, (uint)e + lane);
    }
}

#endif
