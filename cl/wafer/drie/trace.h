/* One step of a ray, for WIDTH rays at a time. It crosses an empty box of cells or of bricks, or a
 * surface voxel. */
#ifndef SS_CL_DRIE_TRACE_H
#define SS_CL_DRIE_TRACE_H

#include "wafer/drie/shape.h"

/* Rays start this far in front of their cell's plane, which is rounded to about a third of it. */
#define RAY_LIFT 0.03f
/* For `from_rim`. With less, walls move out; with more, a floor's corners lag. */
#define RIM_UPHILL 0.35f
#define RIM_RISE 0.52f
#define RAY_SKY (-1)
#define RAY_LOST (-2) /* out through the far face */
/* A window of at most this many voxels across is a slice of something endless. */
#define SLICE_VOXELS 3

/* Here a cell spans from its number to the next, and z counts from the slab's lowest cell. */
typedef struct ray_space {
    float2 low, high; /* the window's sides */
    float height;
    float sky;       /* z times `up`, above all the surface */
    float overshoot; /* a step goes this far past a face, which is more than rounding can undo */
    float2 travels;  /* 0 across a slice, otherwise 1 */
    int step_limit;
} ray_space;

INLINE ray_space ray_space_of(const ss_slab *slab, int peak)
{
    const float margin = slab->periodic ? 0 : 0.5f;
    const float2 cells = (float2)((float)slab->cells_x, (float)slab->cells_y);
    const float height = (float)(slab->bricks_z * VOXEL_BRICK_EDGE);
    const float largest = max(max(cells.x, cells.y), height);
    return (ray_space){
        .low = margin,
        .high = cells - margin,
        .height = height,
        .sky = ((float)peak + 8) / PEAK_ONE + (0.5f - (float)slab->k0) * (float)slab->up,
        .overshoot = largest > 16384 ? 1.0f / 32 : 1.0f / 128,
        .travels = cells - 2 * margin > (float2)SLICE_VOXELS ? (float2)1 : (float2)0,
        .step_limit = 256 + 2 * (int)height,
    };
}

/* The height of a point over a cell's plane, in 1/PLANE_NORMAL_ONE, from its corner. */
#define PLANE_HEIGHT(convert, word, x, y, z)                                                       \
    (convert((word) << 24 >> 24) * ((x)-0.5f) + convert((word) << 16 >> 24) * ((y)-0.5f) +         \
     convert((word) << 8 >> 24) * ((z)-0.5f) -                                                     \
     convert((word) << 1 >> 25) * (PLANE_NORMAL_ONE / PLANE_OFFSET_ONE))

typedef struct ray_start {
    float3 at;
    int address;
} ray_start;

/* With `from_rim` rays start over the disc's upper rim, above its cell. */
INLINE ray_start start_of(const listed_shape *shape, const ray_space *space,
                          const ss_element *element, bool from_rim)
{
    const int3 cell = cell_of(point_of(element));
    const uint address = cell_address(shape, cell);
    const int word = address == NO_ELEMENT ? WORD_SOLID : shape->words[address];
    float3 within = point_of(element) - convert_float3(cell) + 0.5f;
    if (from_rim) {
        const float up = (float)shape->slab.up;
        const float3 normal = normal_of(element);
        within.xy += (RAY_LIFT - RIM_UPHILL * up * normal.z) * normal.xy;
        within.z = 0.5f + up * (0.5f + RIM_RISE);
    } else if (word >= 0) {
        /* An element beside another layer can lie behind its cell's plane. */
        const float over = PLANE_HEIGHT((float), word, within.x, within.y, within.z);
        within += convert_float3((int3)(word << 24, word << 16, word << 8) >> 24) *
                  ((RAY_LIFT - min(over / PLANE_NORMAL_ONE, 0.0f)) / PLANE_NORMAL_ONE);
    }
    float3 at = within + convert_float3(cell - (int3)(0, 0, shape->slab.k0));
    if (shape->slab.periodic)
        at.xy = at.xy < 0              ? at.xy + space->high
                : at.xy >= space->high ? at.xy - space->high
                                       : at.xy;
    else
        at.xy = min(max(at.xy, space->low), space->high);
    return (ray_start){at, word >= 0 ? (int)address : RAY_LOST};
}

typedef struct ray_axis {
    wide_float at, direction;
} ray_axis;

typedef struct ray {
    ray_axis x, y, z;
    wide_int last;   /* the address of the latest surface voxel crossed, RAY_SKY or RAY_LOST */
    wide_int flying; /* negative until it has ended; from then on `last` stays as it is */
} ray;

INLINE ray_axis axis_from(float at, wide_float direction)
{
    return (ray_axis){at, direction == 0 ? (wide_float)1e-12f : direction};
}

INLINE ray ray_from(const ray_space *space, ray_start start, wide_float to_x, wide_float to_y,
                    wide_float to_z)
{
    return (ray){axis_from(start.at.x, to_x * space->travels.x),
                 axis_from(start.at.y, to_y * space->travels.y), axis_from(start.at.z, to_z),
                 start.address, -1};
}

typedef struct ray_cell {
    wide_int i, j, k;
} ray_cell;

INLINE wide_int cell_along(const ray_axis *axis, int cells)
{
    const wide_uint cell = AS_WIDE_UINT(TO_WIDE_INT(axis->at)), last = (uint)cells - 1;
    return AS_WIDE_INT(LESSER(cell, last));
}

INLINE ray_cell cell_of_ray(const ss_slab *slab, const ray *own)
{
    return (ray_cell){cell_along(&own->x, slab->cells_x), cell_along(&own->y, slab->cells_y),
                      cell_along(&own->z, slab->bricks_z * VOXEL_BRICK_EDGE)};
}

INLINE wide_int place_of_cell(const ss_slab *slab, const ray_cell *cell)
{
    return ((cell->k >> 3) * slab->bricks_y + (cell->j >> 3)) * slab->bricks_x + (cell->i >> 3);
}

INLINE wide_int address_in_brick(const ray_cell *cell)
{
    return (cell->k & 7) << 6 | (cell->j & 7) << 3 | (cell->i & 7);
}

/* `slot` is the word of the cell's place. For a brick that is not listed, any word will do. */
INLINE wide_int address_of_word(wide_int slot, wide_int in_brick)
{
    return GREATER(slot, (wide_int)0) << 9 | in_brick;
}

/* What a ray crosses in one step. */
typedef struct ray_box {
    wide_int corners; /* as in a word, in units of 1 << `scale` cells */
    wide_int scale;
    wide_int origin_bits; /* those of a cell's number that give the corners' origin */
} ray_box;

INLINE ray_box box_of(wide_int slot, wide_int word)
{
    const wide_int scale = slot >> 31 & 3;
    return (ray_box){word < 0 ? word : (wide_int)BOX_WORD(0, 0, 0, 1, 1, 1), scale,
                     word < 0 ? (wide_int)~7 << scale : (wide_int)~0};
}

/* How far the ray flies until it leaves its box, or the window, along the axis of that number. */
INLINE wide_float time_to_leave(const ray_axis *axis, int number, wide_int cell, const ray_box *box,
                                float low, float high, float overshoot)
{
    const wide_int backward = AS_WIDE_INT(axis->direction) < 0;
    const wide_int corner = (backward ? box->corners : box->corners >> 12) >> 4 * number & 15;
    const wide_float face = TO_WIDE_FLOAT((cell & box->origin_bits) + (corner << box->scale));
    const wide_float above_low = GREATER(face, (wide_float)low);
    const wide_float target = LESSER(above_low, (wide_float)high) +
                              (backward ? (wide_float)-overshoot : (wide_float)overshoot);
    return (target - axis->at) * (1 / axis->direction);
}

INLINE wide_float time_in_box(const ray_space *space, const ray_cell *cell, wide_int slot,
                              wide_int word, const ray *own)
{
    const ray_box box = box_of(slot, word);
    const wide_float x =
        time_to_leave(&own->x, 0, cell->i, &box, space->low.x, space->high.x, space->overshoot);
    const wide_float y =
        time_to_leave(&own->y, 1, cell->j, &box, space->low.y, space->high.y, space->overshoot);
    const wide_float z =
        time_to_leave(&own->z, 2, cell->k, &box, 0, space->height, space->overshoot);
    const wide_float side = LESSER(x, y);
    return LESSER(side, z);
}

INLINE void cross_side(ray_axis *axis, float low, float high, int periodic)
{
    const wide_float at = axis->at, above_low = GREATER(at, (wide_float)low);
    const wide_float within = LESSER(above_low, (wide_float)high);
    if (periodic) {
        axis->at = at < low ? at + high : at > high ? at - high : at;
    } else {
        axis->at = 2 * within - at;
        axis->direction = within != at ? -axis->direction : axis->direction;
    }
}

/* Negative if a < b. Signs are cheaper to combine than comparisons, which LLVM packs into bytes. */
#define SIGN_IF_LESS(a, b) AS_WIDE_INT((a) - (b))

/* Takes a ray through its box. It hits where it leaves a cell behind the cell's plane. One that
 * slips between two planes into the solid is charged to the last surface voxel that it crossed. */
INLINE void fly(const ss_slab *slab, const ray_space *space, const ray_cell *cell, wide_int word,
                wide_int address, wide_float time, ray *own)
{
    ray_axis *x = &own->x, *y = &own->y, *z = &own->z;
    x->at += time * x->direction;
    y->at += time * y->direction;
    z->at += time * z->direction;

    const wide_float over =
        PLANE_HEIGHT(TO_WIDE_FLOAT, word, x->at - TO_WIDE_FLOAT(cell->i),
                     y->at - TO_WIDE_FLOAT(cell->j), z->at - TO_WIDE_FLOAT(cell->k));
    /* Of the negative words, WORD_SOLID alone has the next bit too. */
    const wide_int passes = own->flying & (word < 0 ? ~(word << 1) : SIGN_IF_LESS(0, over));
    const wide_int rising = AS_WIDE_INT(z->direction * (float)-slab->up);
    const wide_int out = passes & ((rising & SIGN_IF_LESS(space->sky, z->at * (float)slab->up)) |
                                   SIGN_IF_LESS(z->at, 0) | SIGN_IF_LESS(space->height, z->at));
    own->last = (own->flying & ~word) < 0 ? address : own->last;
    own->last = out < 0 ? (rising < 0 ? (wide_int)RAY_SKY : (wide_int)RAY_LOST) : own->last;
    own->flying = passes ^ out;
}

/* A whole step. Gives the word of what the ray crossed. */
INLINE wide_int take_step(const listed_shape *shape, const ray_space *space, ray *own)
{
    const ss_slab *slab = &shape->slab;
    const ray_cell cell = cell_of_ray(slab, own);
    const wide_int place = place_of_cell(slab, &cell);
    const wide_int slot = WIDE_GATHER(int, shape->places, place);
    const wide_int address = address_of_word(slot, address_in_brick(&cell));
    const wide_int word = slot < 0 ? slot : WIDE_GATHER(int, shape->words, address);
    fly(slab, space, &cell, word, address, time_in_box(space, &cell, slot, word, own), own);
    cross_side(&own->x, space->low.x, space->high.x, slab->periodic);
    cross_side(&own->y, space->low.y, space->high.y, slab->periodic);
    return word;
}

#endif
