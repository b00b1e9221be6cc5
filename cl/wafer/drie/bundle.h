/* A bundle of rays that a group follows to their ends. Rays are numbered within it. After launch()
 * and land(), met_by() gives the work-item that launched a ray the address of the surface voxel
 * that it hit, RAY_SKY or RAY_LOST. */
#ifndef SS_CL_DRIE_BUNDLE_H
#define SS_CL_DRIE_BUNDLE_H

#include "core/bits.h"
#include "core/cpu.h"
#include "wafer/drie/trace.h"

#define WIDE_GROUP_BODY WHOLE_VECTORS GROUP_BODY

/* Shares `count` rays among the lanes, WIDTH at a time. */
#define FOR_RAYS(at, count)                                                                        \
    PLAIN_LOOP                                                                                     \
    for (uint at = LANE * WIDTH, at##_end = (count); at < at##_end; at += LANES * WIDTH)

#if LANES == 1

/* A CPU takes all the rays one step further, in several short loops that keep their values in
 * registers. So no read waits for the one before. The bundle about fits the first cache. */
#define BUNDLE_RAYS 512
/* To keep the vectors full, rays are packed once more than one in so many has ended. */
#define IDLE_SHARE 6
#define ROW_LENGTH (BUNDLE_RAYS + 16)

enum {
    ROW_LAST,
    ROW_NUMBER,
    ROW_AT,
    ROW_DIRECTION = ROW_AT + 3,
    ROW_COUNT = ROW_DIRECTION + 3
};

typedef struct __attribute__((aligned(64))) ray_bundle {
    int rows[ROW_COUNT][ROW_LENGTH], flying[ROW_LENGTH];
    /* These serve one step. */
    int cells[3][ROW_LENGTH], slots[ROW_LENGTH], addresses[ROW_LENGTH], words[ROW_LENGTH];
    int times[ROW_LENGTH];
    int landed[ROW_AT][ROW_LENGTH]; /* the first rows, for the rays that have ended */
    int met[ROW_LENGTH];
    ulong chosen[256]; /* for each byte, the numbers of its set bits */
    uint count, flying_count, landed_count;
} ray_bundle;

#define WIDE_AT(row, at) (*(wide_int *)((row) + (at)))
typedef int8 __attribute__((aligned(4))) unaligned_int8;

/* The values in the given lanes. */
#if defined(__AVX2__) && !defined(AS_ON_OTHER_CPUS)
#define PICK(values, lanes) __builtin_ia32_permvarsi256(*(const int8 *)(values), lanes)
#else
INLINE int8 PICK(const int *values, int8 lanes)
{
    return (int8)(values[lanes.s0], values[lanes.s1], values[lanes.s2], values[lanes.s3],
                  values[lanes.s4], values[lanes.s5], values[lanes.s6], values[lanes.s7]);
}
#endif

ITEM_BODY void prepare_bundle(ray_bundle *bundle)
{
    bundle->count = bundle->flying_count = bundle->landed_count = 0;
    bundle->chosen[0] = 0;
    PLAIN_LOOP
    for (uint bits = 1; bits < 256; bits++)
        bundle->chosen[bits] = bundle->chosen[bits & (bits - 1)] << 8 | LOWEST_BIT(bits);
}

INLINE ray_axis axis_in(const ray_bundle *bundle, int axis, uint at)
{
    return (ray_axis){AS_WIDE_FLOAT(WIDE_AT(bundle->rows[ROW_AT + axis], at)),
                      AS_WIDE_FLOAT(WIDE_AT(bundle->rows[ROW_DIRECTION + axis], at))};
}

INLINE ray ray_in(const ray_bundle *bundle, uint at)
{
    return (ray){axis_in(bundle, 0, at), axis_in(bundle, 1, at), axis_in(bundle, 2, at),
                 WIDE_AT(bundle->rows[ROW_LAST], at), WIDE_AT(bundle->flying, at)};
}

INLINE void put_axis(ray_bundle *bundle, int axis, uint at, const ray_axis *own)
{
    WIDE_AT(bundle->rows[ROW_AT + axis], at) = AS_WIDE_INT(own->at);
    WIDE_AT(bundle->rows[ROW_DIRECTION + axis], at) = AS_WIDE_INT(own->direction);
}

INLINE void put_ray(ray_bundle *bundle, uint at, const ray *own)
{
    put_axis(bundle, 0, at, &own->x);
    put_axis(bundle, 1, at, &own->y);
    put_axis(bundle, 2, at, &own->z);
    WIDE_AT(bundle->rows[ROW_LAST], at) = own->last;
    WIDE_AT(bundle->flying, at) = own->flying;
}

INLINE void launch(const listed_shape *shape, const ray_space *space, ray_bundle *bundle,
                   uint number, ray own)
{
    put_ray(bundle, bundle->count, &own);
    bundle->flying_count -= (uint)wide_sum(own.flying >> 31);
    WIDE_AT(bundle->rows[ROW_NUMBER], bundle->count) = WIDE_INDEX + (int)number;
    bundle->count += WIDTH;
}

/* Moves the rays that fly to the front, and the rest to `landed`. */
ITEM_BODY void pack_rays(ray_bundle *bundle)
{
    const uint count = bundle->count;
    size_t kept = 0, landed = bundle->landed_count;
    PLAIN_LOOP
    for (size_t at = 0; at < count; at += 8) {
        const uint flying = signs_of_eight(*(const int8 *)(bundle->flying + at)),
                   ended = flying ^ 255;
        *(int8 *)(bundle->flying + at) = -1;
        const int8 on = convert_int8(as_uchar8(bundle->chosen[flying]));
        const int8 off = convert_int8(as_uchar8(bundle->chosen[ended]));
#pragma unroll
        for (int row = 0; row < ROW_AT; row++)
            *(unaligned_int8 *)(bundle->landed[row] + landed) = PICK(bundle->rows[row] + at, off);
#pragma unroll
        for (int row = 0; row < ROW_COUNT; row++)
            *(unaligned_int8 *)(bundle->rows[row] + kept) = PICK(bundle->rows[row] + at, on);
        kept += popcount(flying);
        landed += popcount(ended);
    }
    /* The stale rays that fill up the last vector have been taken for ended ones. */
    bundle->landed_count += count - (uint)kept;
    bundle->count = (uint)kept;
    *(unaligned_int8 *)(bundle->flying + kept) = *(unaligned_int8 *)(bundle->flying + kept + 8) = 0;
}

/* Reads the table at `count` numbers, rounded up to WIDTH. */
ITEM_BODY void look_up(global const int *table, const int *numbers, uint count, int *out)
{
    PLAIN_LOOP
    for (const int *end = numbers + count; numbers < end; numbers += WIDTH, out += WIDTH)
#pragma unroll
        for (size_t lane = 0; lane < WIDTH; lane++)
            out[lane] = table[(uint)numbers[lane]];
}

/* Past the last ray are stale ones, which are harmless: any point has a cell. */
WIDE_GROUP_BODY void find_words(const listed_shape *shape, ray_bundle *bundle)
{
    const ss_slab slab = shape->slab;
    const uint count = bundle->count;
    FOR_RAYS (at, count) {
        const ray own = ray_in(bundle, at);
        const ray_cell cell = cell_of_ray(&slab, &own);
        WIDE_AT(bundle->cells[0], at) = cell.i;
        WIDE_AT(bundle->cells[1], at) = cell.j;
        WIDE_AT(bundle->cells[2], at) = cell.k;
        WIDE_AT(bundle->slots, at) = place_of_cell(&slab, &cell);
        WIDE_AT(bundle->addresses, at) = address_in_brick(&cell);
    }
    look_up(shape->places, bundle->slots, count, bundle->slots);
    FOR_RAYS (at, count)
        WIDE_AT(bundle->addresses, at) =
            address_of_word(WIDE_AT(bundle->slots, at), WIDE_AT(bundle->addresses, at));
    look_up(shape->words, bundle->addresses, count, bundle->words);
}

INLINE ray_cell cell_in(const ray_bundle *bundle, uint at)
{
    return (ray_cell){WIDE_AT(bundle->cells[0], at), WIDE_AT(bundle->cells[1], at),
                      WIDE_AT(bundle->cells[2], at)};
}

WIDE_GROUP_BODY void time_rays(ray_space space, ray_bundle *bundle)
{
    FOR_RAYS (at, bundle->count) {
        const ray own = ray_in(bundle, at);
        const ray_cell cell = cell_in(bundle, at);
        const wide_int slot = WIDE_AT(bundle->slots, at);
        const wide_int word = slot < 0 ? slot : WIDE_AT(bundle->words, at);
        WIDE_AT(bundle->words, at) = word;
        WIDE_AT(bundle->times, at) = AS_WIDE_INT(time_in_box(&space, &cell, slot, word, &own));
    }
}

WIDE_GROUP_BODY void move_rays(ss_slab slab, ray_space space, ray_bundle *bundle)
{
    wide_int flying = 0;
    FOR_RAYS (at, bundle->count) {
        ray own = ray_in(bundle, at);
        const ray_cell cell = cell_in(bundle, at);
        fly(&slab, &space, &cell, WIDE_AT(bundle->words, at), WIDE_AT(bundle->addresses, at),
            AS_WIDE_FLOAT(WIDE_AT(bundle->times, at)), &own);
        put_ray(bundle, at, &own);
        flying -= own.flying >> 31;
    }
    bundle->flying_count = (uint)wide_sum(flying);
}

WIDE_GROUP_BODY void cross_sides(ray_bundle *bundle, int axis, float low, float high, int periodic)
{
    FOR_RAYS (at, bundle->count) {
        ray_axis own = axis_in(bundle, axis, at);
        cross_side(&own, low, high, periodic);
        put_axis(bundle, axis, at, &own);
    }
}

ITEM_BODY void land(const listed_shape *shape, const ray_space *space, ray_bundle *bundle)
{
    for (int step = 0; step < space->step_limit && bundle->flying_count > 0; step++) {
        if (bundle->count - bundle->flying_count > bundle->count / IDLE_SHARE)
            pack_rays(bundle);
        find_words(shape, bundle);
        time_rays(*space, bundle);
        move_rays(shape->slab, *space, bundle);
        cross_sides(bundle, 0, space->low.x, space->high.x, shape->slab.periodic);
        cross_sides(bundle, 1, space->low.y, space->high.y, shape->slab.periodic);
    }
    PLAIN_LOOP
    for (uint n = 0, count = bundle->count; n < count; n++)
        bundle->met[bundle->rows[ROW_NUMBER][n]] = bundle->rows[ROW_LAST][n];
    PLAIN_LOOP
    for (uint n = 0, count = bundle->landed_count; n < count; n++)
        bundle->met[bundle->landed[ROW_NUMBER][n]] = bundle->landed[ROW_LAST][n];
    bundle->count = bundle->flying_count = bundle->landed_count = 0;
}

INLINE wide_int met_by(const ray_bundle *bundle, uint number)
{
    return WIDE_AT(bundle->met, number);
}

#else

/* On a GPU each work-item follows one ray. */
#define BUNDLE_RAYS 64

typedef struct ray_bundle {
    int met[BUNDLE_RAYS];
} ray_bundle;

ITEM_BODY int follow(const listed_shape *shape, const ray_space *space, ray own)
{
    for (int step = 0; step < space->step_limit && own.flying < 0; step++)
        take_step(shape, space, &own);
    return own.last;
}

#define prepare_bundle(bundle) ((void)0)
#define launch(shape, space, bundle, number, own)                                                  \
    ((bundle)->met[number] = follow(shape, space, own))
#define land(shape, space, bundle) ((void)0)
#define met_by(bundle, number) ((bundle)->met[number])

#endif
#endif
