/* Tensors, and the shape and the rocks of an element. */
#ifndef SS_CL_TECTONICS_ELEMENT_H
#define SS_CL_TECTONICS_ELEMENT_H

#include "tectonics/shares.h"

INLINE pack trace(tensor t)
{
    return t.xx + t.yy + t.zz;
}

INLINE tensor plus_diagonal(tensor t, pack value)
{
    return (tensor){t.xx + value, t.yy + value, t.zz + value, t.xy, t.yz, t.xz};
}

INLINE tensor deviator(tensor t)
{
    return plus_diagonal(t, trace(t) * (-1.0 / 3));
}

INLINE tensor scaled(pack a, tensor t)
{
    return (tensor){a * t.xx, a * t.yy, a * t.zz, a * t.xy, a * t.yz, a * t.xz};
}

/* a t + u */
INLINE tensor combined(pack a, tensor t, tensor u)
{
    return (tensor){MAD(a, t.xx, u.xx), MAD(a, t.yy, u.yy), MAD(a, t.zz, u.zz),
                    MAD(a, t.xy, u.xy), MAD(a, t.yz, u.yz), MAD(a, t.xz, u.xz)};
}

INLINE tensor chosen(pack_mask first, tensor t, tensor u)
{
    return (tensor){first ? t.xx : u.xx, first ? t.yy : u.yy, first ? t.zz : u.zz,
                    first ? t.xy : u.xy, first ? t.yz : u.yz, first ? t.xz : u.xz};
}

/* J2, of a tensor without trace. */
INLINE pack invariant(tensor t)
{
    const triple diagonal = {t.xx, t.yy, t.zz}, shear = {t.xy, t.yz, t.xz};
    return MAD(0.5, dot_of(diagonal, diagonal), dot_of(shear, shear));
}

/* Jaumann's rule, t + W t - t W, where `w` has the xy, yz and xz components of W. */
INLINE tensor turned(tensor t, triple w)
{
    const pack a = w.x * t.xy, b = w.y * t.yz, c = w.z * t.xz;
    return (tensor){MAD(2.0, a + c, t.xx),
                    MAD(2.0, b - a, t.yy),
                    MAD(-2.0, b + c, t.zz),
                    plus_dot(t.xy, w, (triple){t.yy - t.xx, t.xz, t.yz}),
                    plus_dot(t.yz, w, (triple){-t.xz, t.zz - t.yy, -t.xy}),
                    plus_dot(t.xz, w, (triple){t.yz, -t.xy, t.zz - t.xx})};
}

/* The size is six volumes. A normal points out of the face opposite a corner, and is twice as long
 * as that is large: it is the corner's shape gradient, times minus the size. */
typedef struct shape {
    triple normals[3];
    pack size;
} shape;

INLINE shape shape_of(const spread *places)
{
    const triple *d = places->edges;
    const triple first = cross_of(d[1], d[2]);
    return (shape){{first, cross_of(d[2], d[0]), cross_of(d[0], d[1])}, dot_of(d[0], first)};
}

/* The size times the gradient of a scalar that falls by `drops` from corner 0 to the others. */
INLINE triple sized_gradient(const shape *form, triple drops)
{
    const triple *n = form->normals;
    return (triple){dot_of(drops, (triple){n[0].x, n[1].x, n[2].x}),
                    dot_of(drops, (triple){n[0].y, n[1].y, n[2].y}),
                    dot_of(drops, (triple){n[0].z, n[1].z, n[2].z})};
}

typedef struct flow {
    tensor rate;
    triple turn; /* the spin, times `duration` */
} flow;

INLINE flow flow_of(const shape *form, pack whole, const spread *motions, double duration)
{
    const triple *v = motions->edges;
    const triple x = sized_gradient(form, (triple){v[0].x, v[1].x, v[2].x});
    const triple y = sized_gradient(form, (triple){v[0].y, v[1].y, v[2].y});
    const triple z = sized_gradient(form, (triple){v[0].z, v[1].z, v[2].z});
    const pack part = 0.5 * whole, turn = part * duration;
    return (flow){{whole * x.x, whole * y.y, whole * z.z, part * (x.y + y.x), part * (y.z + z.y),
                   part * (x.z + z.x)},
                  {turn * (x.y - y.x), turn * (y.z - z.y), turn * (x.z - z.x)}};
}

/* Loops over the rocks in the CPU_PACK elements round `e`. */
#define FOR_ROCKS(r, s, e)                                                                         \
    for (uint r##_left = (s)->present[(e) / CPU_PACK], r;                                          \
         r##_left && (r = 31 - clz(r##_left), true); r##_left ^= 1u << r)

INLINE pack fraction_of(const state *s, size_t e, uint rock)
{
    const size_t at = in_field(s, e, s->rules->rock_count, rock);
    return TO_PACK(*(global const float_pack *)(s->fractions + at));
}

INLINE bool is_one_rock(const state *s, size_t e)
{
    const uint present = s->present[e / CPU_PACK];
    return (present & (present - 1)) == 0;
}

INLINE global const ss_rock_rule *last_rock(const state *s, size_t e)
{
    return s->rules->rocks + (31 - clz(s->present[e / CPU_PACK]));
}

typedef struct blend {
    pack bulk, shear, density, specific_heat, conductivity;
} blend;

INLINE blend blend_of(const state *s, size_t e, pack temperature)
{
    const pack warmth = temperature - 273;
    if (is_one_rock(s, e)) {
        global const ss_rock_rule *rock = last_rock(s, e);
        return (blend){rock->bulk, rock->shear, MAD(rock->density_slope, warmth, rock->density),
                       rock->specific_heat, rock->conductivity};
    }
    blend sum = {0, 0, 0, 0, 0};
    FOR_ROCKS (r, s, e) {
        global const ss_rock_rule *rock = s->rules->rocks + r;
        const pack w = fraction_of(s, e, r);
        sum = (blend){MAD(w, rock->inverse_bulk, sum.bulk), MAD(w, rock->inverse_shear, sum.shear),
                      MAD(w, MAD(rock->density_slope, warmth, rock->density), sum.density),
                      MAD(w, rock->specific_heat, sum.specific_heat),
                      MAD(w, rock->conductivity, sum.conductivity)};
    }
    sum.bulk = 1 / sum.bulk;
    sum.shear = 1 / sum.shear;
    return sum;
}

/* J2 of the rate, and never 0. */
INLINE pack rate_invariant(tensor shear_rate)
{
    const pack rate2 = invariant(shear_rate);
    return GREATER(rate2, (pack)1e-60);
}

/* 1 / viscosity, by the creep law of Chen and Morgan (1990). */
INLINE pack fluidity_of(const state *s, size_t e, pack log_rate, pack stress_trace,
                        pack temperature)
{
    const pack coldness = 1 / temperature;
    const bool is_one = is_one_rock(s, e);
    pack sum = 0;
    FOR_ROCKS (r, s, e) {
        global const ss_rock_rule *rock = s->rules->rocks + r;
        const pack power = MAD(MAD(rock->volume, stress_trace, rock->energy), coldness,
                               MAD(rock->rate_power, log_rate, rock->log_viscosity));
        const pack capped = LESSER(power, (pack)600);
        const pack fluidity = exp_of(-GREATER(capped, (pack)-600));
        sum = is_one ? fluidity : MAD(fraction_of(s, e, r), fluidity, sum);
    }
    const pack least = s->rules->least_fluidity, most = s->rules->most_fluidity;
    sum = GREATER(sum, least);
    return LESSER(sum, most);
}

#endif
