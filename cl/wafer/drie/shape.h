/* Reading a listed surface, and the layers that it is made of. */
#ifndef SS_CL_DRIE_SHAPE_H
#define SS_CL_DRIE_SHAPE_H

#include "core/wide.h"
#include "wafer/distance.h"
#include "wafer/drie/layout.h"

/* Each place of the slab, and each cell of a listed brick, has a word. If negative it is
 * WORD_SOLID, or the BOX_WORD of an empty box round it, from its low corner to just past its high
 * one. Otherwise a place has its brick's slot, and a cell its plane: the normal in three
 * signed bytes, then the offset from the cell's centre. */
#define WORD_EMPTY INT_MIN
#define WORD_SOLID (-1)
#define BOX_WORD(x0, y0, z0, x1, y1, z1)                                                           \
    (WORD_EMPTY | (x0) | (y0) << 4 | (z0) << 8 | (x1) << 12 | (y1) << 16 | (z1) << 20)
#define PLANE_NORMAL_ONE 127.0f
#define PLANE_OFFSET_ONE 72.0f
#define NO_RANK 0xFFFFu
#define NO_ELEMENT 0xFFFFFFFFu
/* The height of the surface's peak is kept in these parts of a cell. */
#define PEAK_ONE 1024.0f

typedef struct listed_shape {
    ss_slab slab;
    global const int *places, *words;
    global const ushort *ranks; /* of each cell among its brick's elements */
    global const uint *first;   /* each slot's first element, and one more */
    global const ss_element *elements;
} listed_shape;

/* The kernel parameters that SS_SHAPE() passes, and the shape that they make. */
#define SHAPE_PARAMETERS(name)                                                                     \
    ss_slab name##_slab, global const int *name##_places, global const int *name##_words,          \
        global const ushort *name##_ranks, global const uint *name##_first,                        \
        global const ss_element *name##_elements
#define LISTED_SHAPE(name)                                                                         \
    const listed_shape name = {name##_slab,  name##_places, name##_words,                          \
                               name##_ranks, name##_first,  name##_elements}

typedef struct layer_table {
    ss_extent window;
    uint count;
    global const ss_material *materials;
    global const uint *index;
    global const short *bricks;
} layer_table;

/* Likewise for SS_LAYERS(). */
#define LAYER_PARAMETERS                                                                           \
    ss_extent layer_window, uint layer_count, global const ss_material *materials,                 \
        global const uint *layer_index, global const short *layer_bricks
#define LAYER_TABLE(name)                                                                          \
    const layer_table name = {layer_window, layer_count, materials, layer_index, layer_bricks}

INLINE distance_field layer_field(const layer_table *layers, uint layer)
{
    const ss_material material = layers->materials[layer];
    distance_field field = {layers->window, layers->index + material.first_place,
                            layers->bricks + (size_t)material.first_brick * VOXEL_BRICK_SIZE};
    field.extent.k0 = material.k0;
    field.extent.bricks_z = material.bricks_z;
    return field;
}

OUT_OF_LINE bool layer_contains(const layer_table *layers, uint layer, float3 point)
{
    const distance_field field = layer_field(layers, layer);
    return contains(&field, point.x, point.y, point.z);
}

/* dot() may be fused or reordered. */
INLINE float dot3(float3 a, float3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

INLINE float3 point_of(const ss_element *element)
{
    return (float3)(element->x, element->y, element->z);
}

INLINE float3 normal_of(const ss_element *element)
{
    return (float3)(element->normal_x, element->normal_y, element->normal_z);
}

INLINE int3 cell_of(float3 point)
{
    return (int3)(floor_int(point.x + 0.5f), floor_int(point.y + 0.5f), floor_int(point.z + 0.5f));
}

INLINE int3 cell_in_brick(uint at)
{
    return (int3)((int)(at & 7), (int)(at >> 3 & 7), (int)(at >> 6));
}

/* The first cell of the brick at a place of the slab. */
INLINE int3 slab_corner(const ss_slab *slab, uint place)
{
    const int row = (int)(place / (uint)slab->bricks_x);
    return (int3)((int)place - row * slab->bricks_x, row % slab->bricks_y, row / slab->bricks_y) *
               VOXEL_BRICK_EDGE +
           (int3)(0, 0, slab->k0);
}

INLINE uint slab_place(const ss_slab *slab, int x, int y, int z)
{
    return (uint)((z * slab->bricks_y + y) * slab->bricks_x + x);
}

/* Where a cell's word and rank are, or NO_ELEMENT if its brick is not listed. Periodic sides wrap;
 * there is nothing beyond a mirror. */
INLINE uint cell_address(const listed_shape *shape, int3 cell)
{
    const ss_slab *slab = &shape->slab;
    if (slab->periodic) {
        cell.x = into_window(cell.x, slab->cells_x, 1);
        cell.y = into_window(cell.y, slab->cells_y, 1);
    }
    cell.z -= slab->k0;
    if ((uint)cell.x >= (uint)slab->cells_x || (uint)cell.y >= (uint)slab->cells_y ||
        (uint)(cell.z >> 3) >= (uint)slab->bricks_z)
        return NO_ELEMENT;
    const int slot = shape->places[slab_place(slab, cell.x >> 3, cell.y >> 3, cell.z >> 3)];
    return slot < 0
               ? NO_ELEMENT
               : (uint)slot << 9 | (uint)((cell.z & 7) << 6 | (cell.y & 7) << 3 | (cell.x & 7));
}

INLINE uint element_at(const listed_shape *shape, int3 cell)
{
    const uint address = cell_address(shape, cell);
    if (address == NO_ELEMENT)
        return NO_ELEMENT;
    const uint rank = shape->ranks[address];
    return rank == NO_RANK ? NO_ELEMENT : shape->first[address >> 9] + rank;
}

/* Lists the elements of the 27 cells round `cell`, and gives their number. */
ITEM_BODY uint elements_round(const listed_shape *shape, int3 cell, uint found[28])
{
    uint count = 0;
    const int3 within = (cell - (int3)(0, 0, shape->slab.k0)) & 7;
    const bool row_in_brick =
        within.x > 0 && within.x < 7 && cell.x > 0 && cell.x + 1 < shape->slab.cells_x;
    for (int row = 0; row < 9; row++) {
        const int3 middle = cell + (int3)(0, row % 3 - 1, row / 3 - 1);
        const uint address = cell_address(shape, middle);
        if (row_in_brick && address == NO_ELEMENT)
            continue;
#pragma unroll
        for (int x = -1; x <= 1; x++) {
            const uint at = row_in_brick || x == 0 ? address + (uint)x
                                                   : cell_address(shape, middle + (int3)(x, 0, 0));
            if (at == NO_ELEMENT)
                continue;
            const uint rank = shape->ranks[at];
            found[count] = shape->first[at >> 9] + rank;
            count += rank != NO_RANK;
        }
    }
    return count;
}

#endif
