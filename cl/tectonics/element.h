/* Tensors, and the shape and the rocks of an element. */
#ifndef SS_CL_TECTONICS_ELEMENT_H
#define SS_CL_TECTONICS_ELEMENT_H

#include "tectonics/state.h"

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

INLINE triple applied(tensor t, triple v)
{
    return (triple){dot_of((triple){t.xx, t.xy, t.xz}, v), dot_of((triple){t.xy, t.yy, t.yz}, v),
                    dot_of((triple){t.xz, t.yz, t.zz}, v)};
}

/* Jaumann's rule, t + W t - t W, where `w` has the xy, yz and xz components of W. */
INLINE tensor turned(tensor t, triple w)
{
    const pack a = w.x * t.xy, b = w.y * t.yz, c = w.z * t.xz;
    return (tensor){MAD(2.0, a + c, t.xx),
                    MAD(2.0, b - a, t.yy),
                    MAD(-2.0, b + c, t.zz),
                    t.xy + dot_of(w, (triple){t.yy - t.xx, t.xz, t.yz}),
                    t.yz + dot_of(w, (triple){-t.xz, t.zz - t.yy, -t.xy}),
                    t.xz + dot_of(w, (triple){t.yz, -t.xy, t.zz - t.xx})};
}

/* A nodal field over an element: corners 1 to 3 less corner 0, and the fourth value of each. */
typedef struct spread {
    triple edges[3];
    pack w[4];
} spread;

INLINE spread spread_of(const state *s, global const double4 *field, size_t e)
{
    const quad first = gather(field, s->corners + 4 * e);
    spread out;
    out.w[0] = first.w;
    UNROLLED (int k = 0; k < 3; k++) {
        const quad corner = gather(field, s->corners + 4 * e + k + 1);
        out.edges[k] = minus(corner.v, first.v);
        out.w[k + 1] = corner.w;
    }
    return out;
}

INLINE pack mean_of(const spread *field)
{
    return 0.25 * ((field->w[0] + field->w[1]) + (field->w[2] + field->w[3]));
}

/* The size is six volumes. The x, y and z of a normal are those of a shape gradient, times that. */
typedef struct shape {
    triple normals[3]; /* of corners 1 to 3 */
    pack size;
} shape;

INLINE shape shape_of(const spread *places)
{
    const triple *d = places->edges;
    const triple first = cross_of(d[1], d[2]);
    return (shape){{first, cross_of(d[2], d[0]), cross_of(d[0], d[1])}, dot_of(d[0], first)};
}

/* The size times the gradient of a scalar that rises by `rises` to corners 1 to 3. */
INLINE triple sized_gradient(const shape *form, triple rises)
{
    const triple *n = form->normals;
    return (triple){dot_of(rises, (triple){n[0].x, n[1].x, n[2].x}),
                    dot_of(rises, (triple){n[0].y, n[1].y, n[2].y}),
                    dot_of(rises, (triple){n[0].z, n[1].z, n[2].z})};
}

typedef struct flow {
    tensor rate;
    triple turn; /* the spin, times `duration` */
} flow;

INLINE flow flow_of(const shape *form, const spread *motions, double duration)
{
    const triple *v = motions->edges;
    const triple x = sized_gradient(form, (triple){v[0].x, v[1].x, v[2].x});
    const triple y = sized_gradient(form, (triple){v[0].y, v[1].y, v[2].y});
    const triple z = sized_gradient(form, (triple){v[0].z, v[1].z, v[2].z});
    const pack whole = 1 / form->size, part = 0.5 * whole, turn = part * duration;
    return (flow){{whole * x.x, whole * y.y, whole * z.z, part * (x.y + y.x), part * (y.z + z.y),
                   part * (x.z + z.x)},
                  {turn * (x.y - y.x), turn * (y.z - z.y), turn * (x.z - z.x)}};
}

/* Loops over the rocks in the block of `e`. */
#define FOR_ROCKS(r, s, e)                                                                         \
    for (uint r##_left = (s)->present[(e) / BLOCK], r; r##_left && (r = 31 - clz(r##_left), true); \
         r##_left ^= 1u << r)

INLINE pack fraction_of(const state *s, size_t e, uint rock)
{
    const size_t at = in_blocks(e, s->rules->rock_count) + rock * BLOCK;
    return TO_PACK(*(global const float_pack *)(s->fractions + at));
}

INLINE bool is_one_rock(const state *s, size_t e)
{
    const uint present = s->present[e / BLOCK];
    return (present & (present - 1)) == 0;
}

INLINE global const ss_rock_rule *last_rock(const state *s, size_t e)
{
    return s->rules->rocks + (31 - clz(s->present[e / BLOCK]));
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

/* ln J2 of the rate. */
INLINE pack log_rate_of(tensor shear_rate)
{
    const pack rate2 = invariant(shear_rate);
    return log_of(GREATER(rate2, (pack)1e-60));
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
