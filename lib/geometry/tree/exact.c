/* The closest point of one element, in double precision, which many devices lack. Corners are taken
 * from the query, so the query is the origin. */
#include "geometry/tree/state.h"

static void keep_if_closer(ss_kd_exact *best, const ss_kd_exact *other)
{
    if (ss_norm2(other->gap) < ss_norm2(best->gap))
        *best = *other;
}

static void try_edge(const ss_vec3 *corners, int from, int to, ss_kd_exact *best)
{
    const ss_vec3 edge = ss_sub(corners[to], corners[from]);
    const double unbounded = -ss_dot(corners[from], edge) / ss_norm2(edge);
    const double share = unbounded > 0 ? SS_MIN(unbounded, 1) : 0;
    ss_kd_exact foot = {.gap =
                            share == 1 ? corners[to] : ss_lerp(corners[from], corners[to], share)};
    foot.weights[from] = 1 - share;
    foot.weights[to] = share;
    keep_if_closer(best, &foot);
}

/* As kd_to_triangle in cl/geometry/tree/closest.h. */
static void try_face(const ss_vec3 *corners, int a, int b, int c, ss_kd_exact *best)
{
    const ss_vec3 ab = ss_sub(corners[b], corners[a]), ac = ss_sub(corners[c], corners[a]);
    const double lean = ss_dot(ac, ab) / ss_norm2(ab);
    const double along = -ss_dot(corners[a], ab) / ss_norm2(ab);
    const ss_vec3 height = ss_sub(ac, ss_scale(ab, lean));
    const ss_vec3 rest = ss_add(corners[a], ss_scale(ab, along));
    const double w = -ss_dot(rest, height) / ss_norm2(height), v = along - w * lean;
    /* The edges go first, so that a corner's weight is exactly 1 at that corner. */
    try_edge(corners, a, b, best);
    try_edge(corners, b, c, best);
    try_edge(corners, c, a, best);
    if (!(v > 0 && w > 0 && v + w < 1))
        return;
    ss_kd_exact foot = {.gap = ss_add(rest, ss_scale(height, w))};
    foot.weights[a] = 1 - (v + w);
    foot.weights[b] = v;
    foot.weights[c] = w;
    keep_if_closer(best, &foot);
}

static bool encloses(const ss_vec3 *corners, ss_kd_exact *inside)
{
    const ss_vec3 ab = ss_cross(corners[0], corners[1]), cd = ss_cross(corners[2], corners[3]);
    const double volumes[] = {ss_dot(corners[1], cd), -ss_dot(corners[0], cd),
                              ss_dot(corners[3], ab), -ss_dot(corners[2], ab)};
    const double whole = volumes[0] + volumes[1] + volumes[2] + volumes[3];
    double size2 = 0;
    ss_vec3 miss = {0};
    for (int corner = 0; corner < 4; corner++) {
        inside->weights[corner] = volumes[corner] / whole + 0.0;
        if (!(inside->weights[corner] >= 0))
            return false;
        miss = ss_add(miss, ss_scale(corners[corner], inside->weights[corner]));
        size2 += ss_norm2(corners[corner]);
    }
    /* A flat element's volumes are rounding errors, and weights made of those lead elsewhere. */
    return ss_norm2(miss) <= 1e-20 * size2;
}

ss_kd_exact ss_kd_closest_in(const surfsim_tree *tree, uint32_t element, ss_vec3 query)
{
    const size_t count = tree->device.kind;
    ss_vec3 corners[4] = {0};
    for (size_t corner = 0; corner < count; corner++)
        corners[corner] =
            ss_kd_into(&(ss_kd_frame){query, tree->frame.unit},
                       ss_kd_point(tree->xyz, tree->corners[count * element + corner]));
    ss_kd_exact best = {0};
    if (count == KD_TETRAHEDRA && encloses(corners, &best))
        return best;
    best = (ss_kd_exact){{1}, corners[0]};
    for (int face = 0; face < (count == KD_TETRAHEDRA ? 4 : 1); face++)
        try_face(corners, face, (face + 1) % 4, (face + 2) % 4, &best);
    return best;
}
