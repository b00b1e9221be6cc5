/* The screened Poisson equation at one depth, in cells: (L + W) field = f.
 *
 * L is the 7-point Laplacian. A patch of area a and normal n adds to each node round it, with B the
 * cubic B-spline between them and d the node's height above the patches:
 *
 *     to f:  a n . grad B + SCREENING a B SLOPE d        to W:  SCREENING a B
 *
 * The first term is the divergence of the normals. The others draw the field to a ramp through the
 * samples. Kazhdan and Hoppe (2013) draw it to zero at the samples; the ramp does that too, but
 * keeps W diagonal, and makes the field linear where marching cubes takes it to be.
 *
 * An item is WIDTH nodes: one plane of a brick on a CPU. */
#ifndef SS_CL_POISSON_SYSTEM_H
#define SS_CL_POISSON_SYSTEM_H

#include "core/wide.h"
#include "geometry/poisson/octree.h"

#define WIDE_BODY WHOLE_VECTORS ITEM_BODY

#define ITEMS_PER_BRICK (POISSON_NODES / WIDTH)
/* A CPU gathers for all the planes of a brick at once, since they meet the same patches. */
#define PLANES (LANES == 1 ? 4 : 1)
#define WIDE_FMA(a, b, c) fma((wide_float)(a), (wide_float)(b), (wide_float)(c))

typedef struct node_group {
    uint brick;
    int3 first, last; /* within the brick */
    wide_int x, y;
} node_group;

typedef struct terms {
    wide_float source, screening; /* f and W */
} terms;

INLINE node_group nodes_of(uint item)
{
    const int node = item % ITEMS_PER_BRICK * WIDTH, last = node + WIDTH - 1;
    const wide_int each = node + WIDE_INDEX;
    return (node_group){item / ITEMS_PER_BRICK, (int3)(node & 3, node >> 2 & 3, node >> 4),
                        (int3)(last & 3, last >> 2 & 3, last >> 4), each & 3, each >> 2 & 3};
}

INLINE wide_float hat(wide_float apart)
{
    const wide_float near = 1 - fabs(apart), zero = 0;
    return GREATER(near, zero);
}

/* The field and the carried terms of the depth above, interpolated. */
INLINE wide_float interpolate(const node_group *nodes, global const poisson_brick *brick,
                              global const poisson_brick *coarse_bricks,
                              global const float *coarse_field, global const float *coarse_source,
                              global const float *coarse_screening, terms *carried)
{
    const int3 origin = 2 * octant_step(brick->key);
    const int3 low = nodes->first >> 1, high = (nodes->last + 1) >> 1;
    wide_float field = 0, source = 0, screening = 0;
    for (int z = low.z; z <= high.z; z++)
        for (int y = low.y; y <= high.y; y++)
            for (int x = low.x; x <= high.x; x++) {
                const size_t at = node_near(coarse_bricks, brick->parent, origin.x + x,
                                            origin.y + y, origin.z + z);
                const wide_float weight = hat(0.5f * TO_WIDE_FLOAT(nodes->x) - (float)x) *
                                          hat(0.5f * TO_WIDE_FLOAT(nodes->y) - (float)y) *
                                          (low.z == high.z ? 1.0f : 0.5f);
                field = WIDE_FMA(weight, coarse_field[at], field);
                source = WIDE_FMA(weight, coarse_source[at], source);
                screening = WIDE_FMA(weight, coarse_screening[at], screening);
            }
    /* Both go with the square of the cell. */
    *carried = (terms){0.25f * source, 0.25f * screening};
    return field;
}

/* Six times the cubic B-spline at a node that lies `apart` beyond the patch. `rise` gets its
 * derivative by the patch's position. */
INLINE wide_float spline(wide_float apart, wide_float *rise)
{
    const wide_float zero = 0, distance = fabs(apart);
    const wide_float outer = GREATER(2 - distance, zero), core = GREATER(1 - distance, zero);
    const wide_float outer2 = outer * outer, core2 = 4 * core * core;
    const wide_float slope = 3 * (outer2 - core2);
    *rise = apart < 0 ? -slope : slope;
    return outer2 * outer - core2 * core;
}

/* Sums over the patches round a node. */
typedef struct gathering {
    terms acting, ending;           /* at this depth; and of those, the part that acts no deeper */
    wide_float normal[3], apart[3]; /* weighted as the acting screening is */
    wide_float height;
} gathering;

/* What a patch gives to any plane of nodes, but for the spline along z. */
typedef struct footprint {
    wide_float apart_x, apart_y;
    wide_float weight, across; /* the spline, and its slope along the normal */
    wide_float height;         /* above the patch, where z is the patch's own */
} footprint;

INLINE footprint footprint_of(const node_group *nodes, float3 centre, float3 normal, float offset)
{
    const wide_float x = TO_WIDE_FLOAT(nodes->x) - centre.x, y = TO_WIDE_FLOAT(nodes->y) - centre.y;
    wide_float rise_x, rise_y;
    const wide_float bx = spline(x, &rise_x), by = spline(y, &rise_y);
    return (footprint){x, y, bx * by, WIDE_FMA(normal.x * rise_x, by, normal.y * rise_y * bx),
                       WIDE_FMA(normal.y, y, WIDE_FMA(normal.x, x, -offset))};
}

INLINE void add_to_plane(const footprint *print, float apart_z, float3 normal,
                         poisson_weight weight, gathering *sum)
{
    wide_float rise_z;
    const wide_float bz = spline(apart_z, &rise_z);
    const wide_float flux = WIDE_FMA(print->across, bz, normal.z * rise_z * print->weight);
    const wide_float pull = weight.trust * POISSON_SCREENING * bz * print->weight;
    const float acting = weight.area * weight.share * (1.0f / 216);
    const float ending = weight.area * (weight.share - weight.passed) * (1.0f / 216);
    sum->acting.source = WIDE_FMA(acting, flux, sum->acting.source);
    sum->ending.source = WIDE_FMA(ending, flux, sum->ending.source);
    sum->ending.screening = WIDE_FMA(ending, pull, sum->ending.screening);

    const wide_float screening = acting * pull;
    const wide_float apart[3] = {print->apart_x, print->apart_y, apart_z};
    const float parts[3] = {normal.x, normal.y, normal.z};
#pragma unroll
    for (int axis = 0; axis < 3; axis++) {
        sum->normal[axis] = WIDE_FMA(screening, parts[axis], sum->normal[axis]);
        sum->apart[axis] = WIDE_FMA(screening, apart[axis], sum->apart[axis]);
    }
    sum->height = WIDE_FMA(screening, WIDE_FMA(normal.z, apart_z, print->height), sum->height);
    sum->acting.screening += screening;
}

/* `nodes` are the first of PLANES planes. `origin` is the brick's first node, and `side` the
 * cube's, in cells. */
INLINE void add_patch(const node_group *nodes, global const poisson_patch *patch,
                      poisson_weight weight, float3 origin, float side, gathering *sums)
{
    const float3 centre = centre_of(patch) * side - origin, normal = normal_of(patch);
    const footprint print = footprint_of(nodes, centre, normal, patch->offset * side);
    const int cell = (int)(patch->centre[2] * side) - (int)origin.z;
    const int first = PLANES == 1 ? 0 : max(cell - 1, 0), last = PLANES == 1 ? 0 : min(cell + 2, 3);
#pragma nounroll
    for (int plane = first; plane <= last; plane++)
        add_to_plane(&print, (float)(nodes->first.z + plane) - centre.z, normal, weight,
                     sums + plane);
}

INLINE void gather(const node_group *nodes, global const poisson_brick *bricks, int3 place,
                   global const poisson_bin *bins, global const poisson_patch *patches,
                   global const poisson_weight *weights, uint depth, gathering *sums)
{
    const int3 low = nodes->first - 2, high = nodes->last + (int3)(1, 1, PLANES);
    for (int z = low.z >> 2; z <= high.z >> 2; z++)
        for (int y = low.y >> 2; y <= high.y >> 2; y++)
            for (int x = low.x >> 2; x <= high.x >> 2; x++) {
                const uint near = bricks[nodes->brick].links[POISSON_LINK(x, y, z)];
                if (near == POISSON_NONE || bricks[near].bin == POISSON_NONE)
                    continue;
                global const poisson_bin *bin = bins + bricks[near].bin;
                const int3 shift = 4 * (int3)(x, y, z);
                for (ulong cells = filled_cells(bin) & cells_within(low - shift, high - shift);
                     cells; cells &= cells - 1) {
                    const uint at = first_patch_in(bin, cells);
                    add_patch(nodes, patches + at, weights[at], convert_float3(4 * place),
                              (float)(1 << depth), sums);
                }
            }
}

/* The node's height above the surface. The patches' own planes pass outside a convex surface, and
 * their mean plane as far inside it. */
INLINE wide_float height_of(const gathering *sum)
{
    const wide_float least = 1e-12f, scale = 1 / GREATER(sum->acting.screening, least);
    const wide_float above_mean = (sum->normal[0] * sum->apart[0] + sum->normal[1] * sum->apart[1] +
                                   sum->normal[2] * sum->apart[2]) *
                                  scale;
    return ((1 - POISSON_MEAN_PLANE_SHARE) * sum->height + POISSON_MEAN_PLANE_SHARE * above_mean) *
           scale;
}

INLINE terms with_ramp(terms carried, terms own, wide_float ramp, float outwards)
{
    return (terms){WIDE_FMA(outwards, WIDE_FMA(own.screening, ramp, own.source), carried.source),
                   carried.screening + own.screening};
}

/* The cube's faces lie outside, but a scan's surface passes through its sides, and its floor lies
 * inside. The pull is weak: it must settle the sign round a thin object, and not dent a gap. */
INLINE terms face_terms(const node_group *nodes, int3 place, uint is_scan)
{
    const int last = (1 << POISSON_FULL_DEPTH) - 1, z = 4 * place.z + nodes->first.z;
    const wide_int x = 4 * place.x + nodes->x, y = 4 * place.y + nodes->y;
    const wide_float pull = POISSON_FACE_SCREENING, at_side = is_scan ? 0 : POISSON_FACE_SCREENING;
    wide_float screening = ((x == 0) | (x == last) | (y == 0) | (y == last)) ? at_side : 0;
    if (z == 0 || z == last)
        screening = pull;
    return (terms){(is_scan && z == 0 ? -POISSON_OUTSIDE : POISSON_OUTSIDE) * screening, screening};
}

/* Nodes on the rim of the bricks keep the coarser solution, but not on the cube's faces. */
INLINE wide_int is_held(const node_group *nodes, global const poisson_brick *brick, int3 place,
                        uint depth)
{
    wide_int held = 0;
    const int dz = nodes->first.z == 0 ? -1 : nodes->first.z == 3;
    for (int z = min(dz, 0); z <= max(dz, 0); z++)
        for (int y = -1; y <= 1; y++)
            for (int x = -1; x <= 1; x++) {
                const int3 beyond = place + (int3)(x, y, z);
                if (brick->links[POISSON_LINK(x, y, z)] != POISSON_NONE ||
                    !is_in_cube(beyond, 1 << (depth - 2)))
                    continue;
                const wide_int to_x = nodes->x + x, to_y = nodes->y + y;
                held |= ((x == 0 ? (wide_int)0 : to_x >> 2) == x) &
                        ((y == 0 ? (wide_int)0 : to_y >> 2) == y);
            }
    return held;
}

/* Writes the first guess, and the system as one Jacobi step: field = base + gain (the sum of the
 * six neighbours). The coarse arrays are 0 at the first depth, and the carried ones at the last.
 * `own` counts PLANES items as one. */
WIDE_BODY void
assemble_share(share own, uint depth, uint is_scan, float outwards,
               global const poisson_brick *bricks, global const poisson_bin *bins,
               global const poisson_patch *patches, global const poisson_weight *weights,
               global const poisson_brick *coarse_bricks, global const float *coarse_field,
               global const float *coarse_source, global const float *coarse_screening,
               global wide_float *field, global wide_float *base, global wide_float *gain,
               global wide_float *carried_source, global wide_float *carried_screening)
{
    gathering sums[PLANES];
#pragma nounroll
    FOR_SHARE (item, ((share){PLANES * own.first, PLANES * own.end, own.stride})) {
        const node_group nodes = nodes_of(item);
        global const poisson_brick *brick = bricks + nodes.brick;
        const int3 place = place_of_key(brick->key);
        terms carried;
        wide_float guess = 0;
        if (coarse_field)
            guess = interpolate(&nodes, brick, coarse_bricks, coarse_field, coarse_source,
                                coarse_screening, &carried);
        else
            carried = face_terms(&nodes, place, is_scan);

        if (item % PLANES == 0) {
            for (uint plane = 0; plane < PLANES; plane++)
                sums[plane] = (gathering){0};
            gather(&nodes, bricks, place, bins, patches, weights, depth, sums);
        }
        const gathering sum = sums[item % PLANES];
        const wide_float ramp = POISSON_SLOPE * height_of(&sum);
        const terms all = with_ramp(carried, sum.acting, ramp, outwards);
        carried = with_ramp(carried, sum.ending, ramp, outwards);

        const wide_int held = is_held(&nodes, brick, place, depth);
        const wide_float own_gain = 1 / (6 + all.screening);
        field[item] = guess;
        base[item] = held ? guess : own_gain * all.source;
        gain[item] = held ? (wide_float)0 : own_gain;
        if (carried_source) {
            carried_source[item] = carried.source;
            carried_screening[item] = carried.screening;
        }
    }
}

WIDE_KERNEL assemble(uint count, uint from, uint depth, uint is_scan, float outwards,
                     global const poisson_brick *bricks, global const poisson_bin *bins,
                     global const poisson_patch *patches, global const poisson_weight *weights,
                     global const poisson_brick *coarse_bricks, global const float *coarse_field,
                     global const float *coarse_source, global const float *coarse_screening,
                     global wide_float *field, global wide_float *base, global wide_float *gain,
                     global wide_float *carried_source, global wide_float *carried_screening)
{
    assemble_share(item_share(from, count), depth, is_scan, outwards, bricks, bins, patches,
                   weights, coarse_bricks, coarse_field, coarse_source, coarse_screening, field,
                   base, gain, carried_source, carried_screening);
}

#endif
