/* How elements read their nodes and hand their shares to them, and how nodes total those.
 * `kin` is 1 for a pack, or 2 for a pack and its twins, which have five nodes between them. */
#ifndef SS_CL_TECTONICS_SHARES_H
#define SS_CL_TECTONICS_SHARES_H

#include "tectonics/state.h"

/* What a nodal array holds for a corner of element `e`. */
#define AT_CORNER(type, array, s, e, corner)                                                       \
    (*(global type *)((global char *)(array) +                                                     \
                      (s)->corners[4 * (e) + (corner)] * (sizeof *(array) / CORNER_SCALE)))

/* A nodal field over an element: corner 0 less each other corner, in their turns. */
typedef struct spread {
    triple edges[3], drops; /* of the first three values, and of the fourth */
    pack first, mean;       /* of the fourth */
} spread;

INLINE quad edge_to(const state *s, global const double4 *field, size_t e, int turn,
                    const double4 origins[PACK])
{
    double4 rows[PACK];
    UNROLLED (int lane = 0; lane < PACK; lane++)
        rows[lane] = whole(origins[lane] -
                           AT_CORNER(const double4, field, s, e + lane, CORNER_IN_TURN(turn)));
    return packed(rows);
}

INLINE spread spread_over(pack first, quad a, quad b, quad c)
{
    return (spread){{a.v, b.v, c.v}, {a.w, b.w, c.w}, first, MAD(-0.25, a.w + b.w + c.w, first)};
}

/* Subtracting whole nodes first spares transposing corner 0. */
INLINE void gather(const state *s, global const double4 *field, size_t e, int kin, spread *out)
{
    double4 origins[PACK];
    UNROLLED (int lane = 0; lane < PACK; lane++)
        origins[lane] = whole(AT_CORNER(const double4, field, s, e + lane, 0));
    const quad a = edge_to(s, field, e, 0, origins), b = edge_to(s, field, e, 1, origins);
    const pack first = packed(origins).w;
    out[0] = spread_over(first, a, b, edge_to(s, field, e, 2, origins));
    if (kin == 2)
        out[1] = spread_over(first, b, a, edge_to(s, field, e + PACK, 2, origins));
}

INLINE quad plus(quad a, quad b)
{
    return (quad){{a.v.x + b.v.x, a.v.y + b.v.y, a.v.z + b.v.z}, a.w + b.w};
}

/* The kinds of share, by their number of values. */
enum {
    PRESSURE_SHARE = 1,
    SWELLING_SHARE = 2,
    WHOLE_SHARE = 4
};

INLINE void hand_to(const state *s, int kind, global double4 *sums, size_t e, int turn, quad share)
{
    const int corner = CORNER_IN_TURN(turn);
    const lanes pressures = {share.v.x};
    double4 rows[PACK];
    unpack(share, rows);
    UNROLLED (int lane = 0; lane < PACK; lane++) {
        const size_t at = corner * s->padded_count + e + lane;
        if (!MERGED && kind == PRESSURE_SHARE)
            ((global double *)sums)[at] = pressures.one[lane];
        else if (!MERGED)
            sums[at] = rows[lane];
        else if (kind == PRESSURE_SHARE)
            AT_CORNER(double, (global double *)sums, s, e + lane, corner) += pressures.one[lane];
        else if (kind == SWELLING_SHARE)
            AT_CORNER(double2, sums, s, e + lane, corner) += rows[lane].lo;
        else
            AT_CORNER(double4, sums, s, e + lane, corner) += rows[lane];
    }
}

/* `shares` has those of each turn. The host lists them in this order for the gather form. */
INLINE void hand_over(const state *s, int kind, global double4 *sums, size_t e, int kin,
                      quad shares[][4])
{
    UNROLLED (int turn = 0; turn < 4; turn++) {
        const bool is_common = kin == 2 && turn != 2;
        hand_to(s, kind, sums, e, turn,
                is_common ? plus(shares[0][turn], shares[kin - 1][turn < 2 ? 1 - turn : turn])
                          : shares[0][turn]);
    }
    if (kin == 2)
        hand_to(s, kind, sums, e + PACK, 2, shares[1][2]);
}

INLINE void share_evenly(pack first, pack second, quad shares[4])
{
    UNROLLED (int turn = 0; turn < 4; turn++)
        shares[turn] = (quad){{first, second, 0}, 0};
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
        type total = 0, part = 0, held = 0;                                                        \
        for (uint at = s->share_starts[slot]; at < s->share_starts[slot + 1]; at++) {              \
            const uint share = s->shares[at] & ~(NEW_CHUNK | WITH_TWIN);                           \
            if (s->shares[at] & NEW_CHUNK) {                                                       \
                total += part;                                                                     \
                part = 0;                                                                          \
            }                                                                                      \
            if (with_faces || share < 4 * s->padded_count)                                         \
                held += s->sums[share];                                                            \
            if (!(s->shares[at] & WITH_TWIN)) {                                                    \
                part += held;                                                                      \
                held = 0;                                                                          \
            }                                                                                      \
        }                                                                                          \
        return total + part;                                                                       \
    }
#endif

DEFINE_TOTAL(total_shape, double4, shape_sums, false)
DEFINE_TOTAL(total_pressure, double, pressure_sums, false)
DEFINE_TOTAL(total_force, double4, force_sums, true)

#endif
