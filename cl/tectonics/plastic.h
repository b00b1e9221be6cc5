/* Mohr-Coulomb plasticity with a tension cut-off: one return on the axes of the trial stress. */
#ifndef SS_CL_TECTONICS_PLASTIC_H
#define SS_CL_TECTONICS_PLASTIC_H

#include "tectonics/element.h"

typedef struct strength {
    pack cohesion, half_friction, half_dilation, hardening;
} strength;

INLINE strength weakened(global const ss_rock_rule *rock, pack plastic)
{
    const pack_mask unfinished = plastic < rock->weak_to;
    const pack along = (plastic - rock->weak_from) * rock->inverse_span;
    const pack share = unfinished ? GREATER(along, (pack)0) : (pack)1;
    return (strength){MAD(share, rock->cohesion[1], rock->cohesion[0]),
                      MAD(share, rock->half_friction[1], rock->half_friction[0]),
                      MAD(share, rock->half_dilation[1], rock->half_dilation[0]),
                      (unfinished & (plastic >= rock->weak_from))
                          ? (pack)(rock->cohesion[1] * rock->inverse_span)
                          : (pack)0};
}

INLINE strength strength_of(const state *s, size_t e, pack plastic)
{
    if (is_one_rock(s, e))
        return weakened(last_rock(s, e), plastic);
    strength sum = {0, 0, 0, 0};
    FOR_ROCKS (r, s, e) {
        const strength one = weakened(s->rules->rocks + r, plastic);
        const pack w = fraction_of(s, e, r);
        sum = (strength){
            MAD(w, one.cohesion, sum.cohesion), MAD(w, one.half_friction, sum.half_friction),
            MAD(w, one.half_dilation, sum.half_dilation), MAD(w, one.hardening, sum.hardening)};
    }
    return sum;
}

/* An element remembers a cone inside its yield surface: it is safe while √J2 is under its width
 * less its slope times the mean stress. That spares most elements their strength and their
 * principal values. A cone of zeros holds nothing, and stands for one whose plastic strain has
 * changed. */
#define CONE(s, e) ((global float_pack *)&SCALAR(s, AT_CONE, e))

INLINE bool is_at_risk(const state *s, size_t e)
{
    const tensor stress = load_tensor(STRESS_AT(s, e));
    const pack mean = trace(stress) * (1.0 / 3);
    const pack shear_room = MAD(-TO_PACK(CONE(s, e)[1]), mean, TO_PACK(CONE(s, e)[0]));
    const pack tension_room = 0.866 * (s->rules->max_tension - mean);
    const pack room = LESSER(shear_room, tension_room);
    return any_of(room * fabs(room) <= invariant(plus_diagonal(stress, -mean)));
}

INLINE void forget_cone(const state *s, size_t e)
{
    CONE(s, e)[0] = CONE(s, e)[1] = 0;
}

/* A deviator whose J2 is 3/4 has the principal values `lone` and -lone / 2 ± `gap`. The first lies
 * well apart from the others, so nothing here loses digits when those two are equal. */
typedef struct axes {
    pack lone, gap;
    tensor along; /* projects on the first axis */
    tensor split; /* ± gap on the other two */
} axes;

/* Solves 4 c^3 - 3 c = a, from a fit that is within 2e-8, by one step of Newton's. */
INLINE pack lone_value(pack determinant)
{
    const pack a = 4 * fabs(determinant), a2 = a * a;
    const pack even =
        MAD(MAD(MAD(-0.002922831, a2, -0.014289565), a2, -0.04807735), a2, 0.866025416);
    const pack odd = MAD(MAD(MAD(0.000542608, a2, 0.007664302), a2, 0.024392384), a2, 0.166665043);
    const pack c = MAD(odd, a, even);
    const pack c2 = c * c, root = MAD(8 * c, c2, a) / MAD(12.0, c2, -3.0);
    return determinant < 0 ? -root : root;
}

INLINE axes axes_of(tensor n, pack lone)
{
    const triple x = {n.xx, n.xy, n.xz}, y = {n.xy, n.yy, n.yz}, z = {n.xz, n.yz, n.zz};
    const pack lone2 = lone * lone;
    const tensor square = {dot_of(x, x), dot_of(y, y), dot_of(z, z),
                           dot_of(x, y), dot_of(y, z), dot_of(x, z)};
    const tensor along =
        scaled(1 / MAD(3.0, lone2, -0.75), plus_diagonal(combined(lone, n, square), lone2 - 0.75));
    const tensor split = combined(-1.5 * lone, along, plus_diagonal(n, 0.5 * lone));
    return (axes){lone, sqrt(invariant(split)), along, split};
}

/* Where the gap is round-off, any two axes across the first will do: ±1 on such a pair. */
INLINE tensor any_split(tensor along)
{
    const tensor across = plus_diagonal(scaled(-1, along), 1);
    const pack_mask from_y = across.yy > 0.5;
    const triple u = {from_y ? across.xy : across.xz, from_y ? across.yy : across.yz,
                      from_y ? across.yz : across.zz};
    const tensor dyad = {u.x * u.x, u.y * u.y, u.z * u.z, u.x * u.y, u.y * u.z, u.x * u.z};
    return combined(2 / (from_y ? across.yy : across.zz), dyad, scaled(-1, across));
}

INLINE void split_if_round(axes *frame)
{
    const pack_mask is_round = frame->gap < 1e-8;
    if (any_of(is_round)) {
        frame->split = chosen(is_round, any_split(frame->along), frame->split);
        frame->gap = is_round ? (pack)1 : frame->gap;
    }
}

/* Adds `change` to the least, middle and greatest principal values of `stress`. */
INLINE tensor changed_on_axes(tensor stress, const axes *frame, triple change)
{
    const pack_mask lone_is_least = frame->lone < 0;
    const pack lone = lone_is_least ? change.x : change.z;
    const pack lower = lone_is_least ? change.y : change.x;
    const pack upper = lone_is_least ? change.z : change.y, mean = 0.5 * (lower + upper);
    return combined(0.5 * (upper - lower) / frame->gap, frame->split,
                    combined(lone - mean, frame->along, plus_diagonal(stress, mean)));
}

/* What the stages of a return pass on. The yield surface is least - root_n^2 greatest + unconfined
 * = 0, in principal stresses. */
typedef struct trial {
    pack root_n, root_m, unconfined, hardening;
    pack mean, radius, determinant;
    tensor deviator; /* over `radius` */
    axes frame;
    pack_mask yields;
    triple change; /* of the principal values */
} trial;

INLINE void find_envelope(const state *s, size_t e, trial *t)
{
    const strength rock = strength_of(s, e, SCALAR(s, AT_PLASTIC, e));
    t->root_n = tangent_beyond_45(rock.half_friction);
    t->root_m = tangent_beyond_45(rock.half_dilation);
    t->unconfined = 2 * rock.cohesion * t->root_n;
    t->hardening = rock.hardening;
}

/* The margins outweigh the rounding to floats, so no result depends on the cone. */
INLINE void keep_cone(const state *s, size_t e, const trial *t)
{
    const pack n = t->root_n * t->root_n;
    const pack scale = t->yields ? (pack)0 : 0.866025 / sqrt(MAD(n, n + 1, 1.0));
    CONE(s, e)[0] = TO_FLOATS(0.99999 * scale * t->unconfined);
    CONE(s, e)[1] = TO_FLOATS(scale * (n - 1));
}

INLINE void find_radius(tensor stress, trial *t)
{
    /* The small term gives axes to a stress that has none, and vanishes beside any other. */
    t->mean = trace(stress) * (1.0 / 3);
    tensor d = plus_diagonal(stress, -t->mean);
    d.xx -= 1e-50;
    d.zz = -(d.xx + d.yy);
    t->radius = sqrt(invariant(d) * (4.0 / 3));
    t->deviator = d;
}

INLINE void normalise(trial *t)
{
    const tensor n = scaled(1 / t->radius, t->deviator);
    t->deviator = n;
    t->determinant = dot_of((triple){n.xx, n.xy, n.xz},
                            cross_of((triple){n.xy, n.yy, n.yz}, (triple){n.xz, n.yz, n.zz}));
}

/* Finds the change that returns to the yield surface, and gives the gain of plastic strain. */
INLINE pack find_return(const state *s, pack bulk, pack shear, trial *t)
{
    const pack root_n = t->root_n, n = root_n * root_n, m = t->root_m * t->root_m;
    const pack unconfined = t->unconfined, max_tension = s->rules->max_tension;
    const pack lone = t->frame.lone, gap = t->frame.gap;
    const pack lowest = MAD(-0.5, lone, -gap), highest = MAD(-0.5, lone, gap);
    const pack least = MAD(t->radius, LESSER(lone, lowest), t->mean);
    const pack greatest = MAD(t->radius, GREATER(lone, highest), t->mean);
    const pack margin = MAD(-n, greatest, least + unconfined);
    const pack_mask is_pulled = (greatest >= max_tension) | (greatest * (n - 1) > unconfined);
    t->yields = (margin <= 0) | is_pulled;

    const pack axial = MAD(4.0 / 3, shear, bulk), lateral = MAD(-2.0 / 3, shear, bulk);
    triple way = {MAD(-lateral, m, axial), MAD(-lateral, m, lateral), MAD(-axial, m, lateral)};
    pack amount = -margin / MAD(2 * root_n, t->hardening, MAD(-n, way.z, way.x));
    pack gain2 = MAD(MAD(7.0 / 18, m, 4.0 / 18), m, 7.0 / 18);
    if (any_of(is_pulled)) {
        const pack apex = unconfined / (n - 1), limit = LESSER(apex, max_tension);
        const pack excess = greatest - limit;
        const pack_mask tears = is_pulled & (MAD(sqrt(MAD(n, n, 1.0)) + n,
                                                 MAD(-n, limit, least + unconfined), excess) >= 0);
        way = (triple){tears ? lateral : way.x, tears ? lateral : way.y, tears ? axial : way.z};
        amount = tears ? -excess / axial : amount;
        gain2 = tears ? (pack)(7.0 / 18) : gain2;
    }
    amount = t->yields ? amount : (pack)0;
    t->change = (triple){amount * way.x, amount * way.y, amount * way.z};
    return fabs(amount) * sqrt(gain2);
}

#endif
