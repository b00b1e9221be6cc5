/* Listing the surface voxels: flag the bricks that hold some, compact those, count their
 * surface voxels, scan the counts, and write an element for each. */
#include "core/bits.h"
#include "wafer/drie/boxes.h"
#include "wafer/drie/element.h"
#include "wafer/drie/turns.h"

/* A new element that lies farther than this from the old one's plane is fresh surface. */
#define FRESH_MOTION 0.25f

/* The states of the voxel bricks that a brick of cells has corners in: a bit for each of
 * VOXEL_BRICK_OUTSIDE, _INSIDE and _PENDING. */
INLINE uint corner_states(const distance_field *field, int3 corner)
{
    const ss_extent *extent = &field->extent;
    const int2 before = (int2)(into_window(corner.x - 1, extent->nx, extent->periodic),
                               into_window(corner.y - 1, extent->ny, extent->periodic)) >>
                        3;
    const int2 own = (int2)(min(corner.x, extent->nx - 1), min(corner.y, extent->ny - 1)) >> 3;
    uint seen = 0;
#pragma unroll
    for (int at = 0; at < 8; at++)
        seen |= 1u << min(brick_number(field, at & 1 ? own.x : before.x, at & 2 ? own.y : before.y,
                                       ((corner.z - extent->k0) >> 3) - (at >> 2)),
                          VOXEL_BRICK_PENDING);
    return seen;
}

/* The nine voxels from `i - 1` along x. */
INLINE void load_row(const distance_field *solid, int i, int j, int k, short row[9])
{
    const ss_extent *extent = &solid->extent;
    j = into_window(min(j, extent->ny), extent->ny, extent->periodic);
    const int before = i > 0 ? i - 1 : extent->periodic ? extent->nx - 1 : 0;
    const int last = min(i + 7, extent->nx - 1);
    global const short *own = voxel_address(solid, last & ~7, j, k);
    row[0] = *voxel_address(solid, before, j, k);
#pragma unroll
    for (int at = 0; at < 8; at++)
        row[at + 1] = own[min(i + at, last) & 7];
}

INLINE int3 last_cell_in_window(const ss_slab *slab, int3 corner)
{
    return min((int3)(slab->cells_x - corner.x, slab->cells_y - corner.y, 8), (int3)8) - 1;
}

/* A bit for each of the nine voxels that is solid. */
INLINE uint signs_of_row(const distance_field *solid, int i, int j, int k)
{
    short row[9];
    load_row(solid, i, j, k, row);
    uint signs = 0;
#pragma unroll
    for (int x = 0; x < 9; x++)
        signs |= (uint)(row[x] < 0) << x;
    return signs;
}

ITEM_BODY int word_of_place(const ss_slab *slab, distance_field solid, uint place)
{
    const uint gas = 1u << VOXEL_BRICK_OUTSIDE, inside = 1u << VOXEL_BRICK_INSIDE;
    const int3 corner = slab_corner(slab, place);
    uint seen = corner_states(&solid, corner);
    const int rows_y = seen == gas || seen == inside ? 0 : last_cell_in_window(slab, corner).y + 2;
    seen = rows_y > 0 ? 0 : seen;
    for (int y = 0; y < rows_y; y++) {
        for (int z = 0; z < 9 && seen != (gas | inside); z++) {
            const uint signs = signs_of_row(&solid, corner.x, corner.y - 1 + y, corner.z - 1 + z);
            seen |= (signs != 0 ? inside : 0) | (signs != 511 ? gas : 0);
        }
    }
    return seen == gas ? WORD_EMPTY : seen == inside ? WORD_SOLID : 0;
}

/* Gives 0 to the places that hold surface voxels. */
KERNEL flag_places(SLICE_PARAMETERS, ss_slab slab, DISTANCE_PARAMETERS(solid), global int *places)
{
    DISTANCE_FIELD(solid);
    FOR_SLICE (place)
        places[place] = word_of_place(&slab, solid, place);
}

ITEM_BODY uint sort_brick(const ss_slab *slab, distance_field solid, uint place,
                          global ulong *surface, global ulong *gas, global ulong *inside)
{
    const int3 corner = slab_corner(slab, place);
    const int3 last = last_cell_in_window(slab, corner);
    const ulong in_window = rectangle((int3)0, last);
    ulong any_below = 0, all_below = 0;
    uint found = 0;
    PLAIN_LOOP
    for (int z = 0; z < 9; z++) {
        ulong any = 0, all = 0;
        uint signs_before = 0;
        for (int y = 0; y <= last.y + 1; y++) {
            const uint signs = signs_of_row(&solid, corner.x, corner.y - 1 + y, corner.z - 1 + z);
            const uint either = signs | signs_before, both = signs & signs_before;
            if (y > 0) {
                any |= (ulong)((either | either >> 1) & 255) << 8 * (y - 1);
                all |= (ulong)(both & both >> 1 & 255) << 8 * (y - 1);
            }
            signs_before = signs;
        }
        if (z > 0) {
            const int at = z - 1;
            const ulong touched = (any | any_below) & in_window;
            const ulong filled = all & all_below & in_window;
            surface[at] = touched & ~filled;
            gas[at] = ~touched & in_window;
            inside[at] = filled;
            found += (uint)popcount(touched & ~filled);
        }
        any_below = any;
        all_below = all;
    }
    return found;
}

/* Sorts the cells of each listed brick into three sets, one z at a time, and counts the surface
 * voxels. Cells beyond the window are in none. */
KERNEL sort_cells(SLICE_PARAMETERS, ss_slab slab, DISTANCE_PARAMETERS(solid),
                  global const uint *listed, global int *places, global ulong *surface,
                  global ulong *gas, global ulong *inside, global uint *counts)
{
    DISTANCE_FIELD(solid);
    FOR_SLICE (slot) {
        const size_t at = (size_t)slot * 8;
        counts[slot] = sort_brick(&slab, solid, listed[slot], surface + at, gas + at, inside + at);
        places[listed[slot]] = (int)slot;
    }
}

INLINE ulong layers_near(const layer_table *layers, int3 corner)
{
    ulong near = 0;
    PLAIN_LOOP
    for (uint layer = 0; layer < layers->count; layer++) {
        const distance_field field = layer_field(layers, layer);
        near |= (ulong)(corner_states(&field, corner) != 1u << VOXEL_BRICK_OUTSIDE) << layer;
    }
    return near ? near : 1;
}

/* Gives the height of the element that is nearest the plasma. */
ITEM_BODY int write_slice(const ss_slab *slab, distance_field solid, const layer_table *layers,
                          uint slice, global const uint *listed, global const ulong *surface,
                          global const uint *first, global int *words, global ushort *ranks,
                          global ss_element *elements)
{
    int highest = INT_MIN;
    for (size_t at = (size_t)slice * 64; at < (size_t)slice * 64 + 64; at++) {
        words[at] = WORD_SOLID;
        ranks[at] = NO_RANK;
    }
    if (!surface[slice])
        return highest;
    const int3 corner = slab_corner(slab, listed[slice / 8]);
    const ulong near = layers_near(layers, corner);
    uint rank = 0;
    PLAIN_LOOP
    for (uint below = slice & ~7u; below < slice; below++)
        rank += (uint)popcount(surface[below]);
    short rows[4][9];
    int loaded_y = -1;
    for (ulong left = surface[slice]; left; left &= left - 1, rank++) {
        const uint at = (slice & 7) << 6 | LOWEST_BIT(left);
        const int3 cell = corner + cell_in_brick(at);
        PLAIN_LOOP
        for (int row = 0; row < 4 && loaded_y != cell.y; row++)
            load_row(&solid, corner.x, cell.y - 1 + (row & 1), cell.z - 1 + row / 2, rows[row]);
        loaded_y = cell.y;
        float value[8];
#pragma unroll
        for (int c = 0; c < 8; c++)
            value[c] = cells_of(rows[c / 2][(at & 7) + (c & 1)]);
        float3 normal;
        const float3 point = surface_point(value, &normal);
        const ss_element element =
            near & (near - 1) ? element_among_layers(layers, near, cell, value, point, normal)
                              : element_of(cell, point, normal, DISC_RADIUS, first_layer(near));
        const size_t address = (size_t)(slice / 8) * VOXEL_BRICK_SIZE + at;
        words[address] = plane_word(point, normal);
        ranks[address] = (ushort)rank;
        elements[first[slice / 8] + rank] = element;
        highest = max(highest, floor_int(element.z * (float)slab->up * PEAK_ONE));
    }
    return highest;
}

/* Writes the elements of one z of a brick for each item, and the words of all but its gas. `peak`
 * is raised to the element that is nearest the plasma. */
KERNEL write_elements(SLICE_PARAMETERS, global uint *turns, ss_slab slab,
                      DISTANCE_PARAMETERS(solid), LAYER_PARAMETERS, global const uint *listed,
                      global const ulong *surface, global const uint *first, global int *words,
                      global ushort *ranks, global ss_element *elements, global int *peak)
{
    DISTANCE_FIELD(solid);
    LAYER_TABLE(layers);
    int highest = INT_MIN;
    FOR_SLICE_IN_TURNS (slice, VOXEL_BRICK_EDGE, turns)
        highest = max(highest, write_slice(&slab, solid, &layers, slice, listed, surface, first,
                                           words, ranks, elements));
    if (highest > INT_MIN)
        atomic_max(peak, highest);
}

ITEM_BODY ss_coat coat_for(global const ss_element *own, const listed_shape *before,
                           global const ss_coat *coats_before)
{
    const ss_element element = *own;
    const uint old = element_at(before, cell_of(point_of(&element)));
    if (old != NO_ELEMENT) {
        const ss_element was = before->elements[old];
        const float motion = dot3(point_of(&element) - point_of(&was), normal_of(&was));
        if (was.layer == element.layer && fabs(motion) < FRESH_MOTION)
            return coats_before[old];
    }
    return (ss_coat){0, 1, {-1, -1, -1}};
}

/* `before` may have no bricks. */
KERNEL inherit_coats(SLICE_PARAMETERS, global const ss_element *elements, global ss_coat *coats,
                     SHAPE_PARAMETERS(before), global const ss_coat *coats_before)
{
    LISTED_SHAPE(before);
    FOR_SLICE (e)
        coats[e] = coat_for(elements + e, &before, coats_before);
}
