/* What the distance fields say that a site is made of. A CPU asks for a row of sites at once. */
#ifndef SS_CL_MATTER_H
#define SS_CL_MATTER_H

#include "wafer/reach.h"
#include "wafer/wet/automaton_layout.h"
#include "wafer/wet/wide_lattice.h"

typedef struct start {
    LATTICE lattice;
    distance_field silicon, solid;
    gas_reach reach;
} start;

#define START_PARAMETERS DISTANCE_PARAMETERS(silicon), DISTANCE_PARAMETERS(solid), REACH_PARAMETERS
#define START(name)                                                                                \
    const start name = {lattice,                                                                   \
                        {silicon_extent, silicon_index, silicon_bricks},                           \
                        {solid_extent, solid_index, solid_bricks},                                 \
                        {reach_limits, reach_start, reach_edges, reach_states}}

/* Gas that the etchant has not reached counts as inert until it is broken into. */
enum matter {
    GAS,
    SILICON,
    INERT,
    CLOSED_GAS
};

/* A buried layer must be thicker than a bond is long, or the etch would jump it. */
#define THINNEST_GAP 0.5f

/* Of the eight voxels round a point in gas, at least the one farthest from the solid is gas. */
OUT_OF_LINE global uint *gas_run_near(const start *start, float3 at)
{
    const int3 first =
        (int3)(floor_int(at.x - 0.5f), floor_int(at.y - 0.5f), floor_int(at.z - 0.5f));
    int3 best = first;
    int farthest = INT_MIN;
    PLAIN_LOOP
    for (int corner = 0; corner < 8; corner++) {
        const int3 voxel = first + (int3)(corner & 1, corner >> 1 & 1, corner >> 2);
        const int distance = voxel_at(&start->solid, voxel.x, voxel.y, voxel.z);
        best = distance > farthest ? voxel : best;
        farthest = max(farthest, distance);
    }
    return gas_run(&start->reach, &start->solid.extent, best);
}

INLINE wide_int wide_floor(wide_float x)
{
    const wide_int truncated = TO_WIDE_INT(x);
    return x < TO_WIDE_FLOAT(truncated) ? truncated - 1 : truncated;
}

INLINE void all_into_window(wide_int *i, int n, int periodic)
{
    if (!wide_any(AS_WIDE_UINT(*i) >= (uint)n))
        return;
    int each[WIDTH];
    WIDE_STORE(*i, each);
    PLAIN_LOOP
    for (int lane = 0; lane < WIDTH; lane++)
        each[lane] = into_window(each[lane], n, periodic);
    *i = WIDE_LOAD(each);
}

/* As voxel_at(). */
INLINE wide_int voxels_at(const distance_field *field, wide_int i, wide_int j, wide_int k)
{
    const ss_extent *extent = &field->extent;
    all_into_window(&i, extent->nx, extent->periodic);
    all_into_window(&j, extent->ny, extent->periodic);
    k -= extent->k0;
    const wide_int indexed = AS_WIDE_UINT(k >> 3) < (uint)extent->bricks_z;
    const wide_int place = ((k >> 3) * extent->bricks_y + (j >> 3)) * extent->bricks_x + (i >> 3);
    uint places[WIDTH], offsets[WIDTH];
    int voxels[WIDTH];
    WIDE_STORE(AS_WIDE_UINT(indexed ? place : 0), places);
    WIDE_STORE(AS_WIDE_UINT((k & 7) << 6 | (j & 7) << 3 | (i & 7)), offsets);
    PLAIN_LOOP
    for (int lane = 0; lane < WIDTH; lane++)
        voxels[lane] =
            field->bricks[(size_t)field->index[places[lane]] * VOXEL_BRICK_SIZE + offsets[lane]];
    return indexed ? WIDE_LOAD(voxels) : DISTANCE_BAND;
}

#define BLEND(from, to, share) ((from) + (share) * ((to) - (from)))

/* As contains(), to the bit. */
ITEM_BODY void find_inside(const distance_field *field, const points *at, wide_int *inside)
{
    const wide_int nearest =
        voxels_at(field, wide_floor(at->x), wide_floor(at->y), wide_floor(at->z));
    const wide_int is_near =
        (nearest <= DISTANCE_ONE * 9 / 10) & (nearest >= -DISTANCE_ONE * 9 / 10);
    *inside = nearest < 0;
    if (!wide_any(is_near))
        return;
    const wide_int i = wide_floor(at->x - 0.5f), j = wide_floor(at->y - 0.5f),
                   k = wide_floor(at->z - 0.5f);
    const wide_float u = at->x - 0.5f - TO_WIDE_FLOAT(i), v = at->y - 0.5f - TO_WIDE_FLOAT(j),
                     w = at->z - 0.5f - TO_WIDE_FLOAT(k);
    /* The skin is read in the middle of a layer of voxels, where the next has no say. */
    const int corners = wide_any(w != 0) ? 8 : 4;
    wide_float before = 0, along_x = 0, along_y = 0, distance = 0;
    PLAIN_LOOP
    for (int n = 0; n < corners; n++) {
        const wide_float voxel =
            TO_WIDE_FLOAT(voxels_at(field, i + (n & 1), j + (n >> 1 & 1), k + (n >> 2)));
        if (n % 2 == 0) {
            before = voxel;
        } else if (n % 4 == 1) {
            along_x = BLEND(before, voxel, u);
        } else {
            const wide_float next = BLEND(before, voxel, u);
            const wide_float level = BLEND(along_x, next, v);
            distance = n == 3 ? level : BLEND(along_y, level, w);
            along_y = level;
        }
    }
    *inside = is_near ? distance * (1.0f / DISTANCE_ONE) <= 0 : *inside;
}

/* Voxels cannot show a thin buried layer, so near one the silicon is read from further in. Gives
 * those heights that lie in such a layer. */
INLINE wide_int keep_from_gaps(LATTICE lattice, wide_float *z)
{
    wide_int in_gap = 0;
    PLAIN_LOOP
    for (int gap = 0; gap < lattice->gap_count; gap++) {
        const float low = lattice->gap_low[gap], high = lattice->gap_high[gap];
        in_gap |= fabs(*z - 0.5f * (low + high)) < 0.5f * max(high - low, THINNEST_GAP);
        *z = *z > low ? GREATER(*z, high + 0.5f) : LESSER(*z, low - 0.5f);
    }
    return in_gap;
}

/* What is found out about some sites. */
typedef struct finding {
    wide_int matter;
    points at;           /* where the solid was read */
    wide_int in_silicon; /* as that field alone has it */
    bool read_solid;
} finding;

INLINE void close_cavities(const start *start, finding *found)
{
    float x[WIDTH], y[WIDTH], z[WIDTH];
    int matter[WIDTH];
    WIDE_STORE(found->at.x, x);
    WIDE_STORE(found->at.y, y);
    WIDE_STORE(found->at.z, z);
    WIDE_STORE(found->matter, matter);
    PLAIN_LOOP
    for (int lane = 0; lane < WIDTH; lane++)
        if (matter[lane] == GAS &&
            *gas_run_near(start, (float3)(x[lane], y[lane], z[lane])) == GAS_CLOSED)
            matter[lane] = CLOSED_GAS;
    found->matter = WIDE_LOAD(matter);
}

/* Every brick that holds a site must get the same answer, so this depends on the site alone. The
 * skin continues what lies just under the face, less the silicon that no film covers. With
 * `knows_silicon`, found->in_silicon is already right. */
OUT_OF_LINE void find_matter(const start *start, const sites *given, bool near_border,
                             bool knows_silicon, finding *found)
{
    LATTICE lattice = start->lattice;
    const ss_reach_limits *faces = &start->reach.limits;
    sites site = *given;
    wide_int inert = 0;
    if (near_border)
        inert = go_to_sources(lattice, &site);
    found->matter = INERT;
    found->read_solid = false;
    found->in_silicon = knows_silicon ? found->in_silicon : 0;
    if (!wide_any(!inert))
        return;

    points at = positions_of(lattice, site);
    const float highest = faces->from_top ? INFINITY : faces->top,
                lowest = faces->from_bottom ? -INFINITY : faces->bottom;
    inert |= (at.z > highest) | (at.z < lowest);
    const wide_int in_top_skin = at.z > (lattice->skin_on_top ? faces->top : INFINITY);
    const wide_int in_skin =
        in_top_skin | (at.z < (lattice->skin_on_bottom ? faces->bottom : -INFINITY));
    const wide_float height = at.z, outwards = in_top_skin ? (wide_float)1 : -1;
    const wide_int in_gap = keep_from_gaps(lattice, &at.z);
    at.z =
        in_skin ? (in_top_skin ? (wide_float)faces->top : faces->bottom) - 0.5f * outwards : at.z;
    if (!knows_silicon && wide_any(!inert))
        find_inside(&start->silicon, &at, &found->in_silicon);
    const wide_int settled = inert | (!in_skin & !in_gap & found->in_silicon);
    found->matter = inert ? (wide_int)INERT : SILICON;
    if (!wide_any(!settled))
        return;

    const wide_int on_silicon = in_skin & found->in_silicon;
    at.z = on_silicon ? at.z + outwards : in_skin ? at.z : height;
    wide_int in_solid;
    find_inside(&start->solid, &at, &in_solid);
    found->at = at;
    found->read_solid = true;
    found->matter = settled    ? found->matter
                    : in_solid ? (on_silicon ? (wide_int)SILICON : INERT)
                               : GAS;
    if (faces->has_cavities)
        close_cavities(start, found);
}

/* Notes that the etch has uncovered a site which may be gas that it had not reached. */
OUT_OF_LINE void check_break_in(const start *start, global ss_control *control, int3 site)
{
    const sites alone = {site.x, site.y, site.z};
    finding found;
    find_matter(start, &alone, true, false, &found);
    if (WIDE_FIRST(found.matter) != CLOSED_GAS)
        return;
    const float3 at =
        (float3)(WIDE_FIRST(found.at.x), WIDE_FIRST(found.at.y), WIDE_FIRST(found.at.z));
    atomic_xchg(gas_run_near(start, at) + start->reach.limits.run_count, 1);
    atomic_or(&control->broke_in, 1);
}

#endif
