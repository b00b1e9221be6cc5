/* Erosion by spheres. Each element's disc is pushed in and swollen by a sphere; each brick of
 * voxels gathers the elements that reach it, a row of eight voxels at a time.
 *
 * The discs give a voxel's distance from the surface before and after, both a little wrong. Near
 * the surface only their difference is used, so a uniform step moves it exactly, however small. */
#include "wafer/drie/element.h"
#include "wafer/drie/turns.h"

/* Voxels within this distance of the new surface are updated: every corner of a surface voxel. */
#define UPDATED_BAND 1.8f
/* Gas with no element this near is far from everything. */
#define SEEN_BAND 1.95f
/* Solid voxels deeper than this take the discs' distance as it is, so errors cannot build up. */
#define RESIDUAL_BAND 1.47f
/* Within this of its axis an element's column closes the gaps between discs. */
#define COLUMN_RADIUS 0.75f
/* Discs of this radius cover a flat face, so that it moves without loss. On a curved one they
 * would cut too deep. */
#define FLAT_RADIUS 0.71f
#define INTERIOR_FLAT 2
#define FAR 100.0f

/* An element is interior if its neighbours all move much as it does. Their spheres then cover all
 * of its own but a column, its difference set, whose spread per cell of length this gives. */
INLINE bool is_interior(const listed_shape *shape, global const ss_stroke *strokes, uint e,
                        float *spread)
{
    const ss_element element = shape->elements[e];
    const float length = strokes[e].swell + strokes[e].push;
    uint found[28];
    const uint count = elements_round(shape, cell_of(point_of(&element)), found);
    float least_cosine = 1, mismatch = 0;
    for (uint n = 0; n < count; n++) {
        const ss_element other = shape->elements[found[n]];
        const float other_length = strokes[found[n]].swell + strokes[found[n]].push;
        if (other.layer != element.layer || other_length == 0)
            return false;
        least_cosine = min(least_cosine, dot3(normal_of(&element), normal_of(&other)));
        mismatch = max(mismatch, fabs(other_length - length));
    }
    *spread = 0.6f * (sqrt(max(1 - least_cosine * least_cosine, 0.0f)) + mismatch);
    return least_cosine >= 0.95f && mismatch <= 0.15f;
}

ITEM_BODY void bound_stroke(const listed_shape *shape, uint e, bool whole_spheres,
                            global ss_stroke *strokes)
{
    const ss_element element = shape->elements[e];
    const float swell = strokes[e].swell, push = strokes[e].push;
    const int3 corner = ((cell_of(point_of(&element)) - VOXEL_BRICK_PHASE * (int3)(0, 0, 1)) & ~7) +
                        VOXEL_BRICK_PHASE * (int3)(0, 0, 1);
    const float3 point = point_of(&element) - convert_float3(corner), normal = normal_of(&element);
    float3 from = point, to = point;
    float radius = SEEN_BAND, spread = 0;
    const bool moves = swell + push > 0,
               interior = moves && is_interior(shape, strokes, e, &spread);
    if (interior && !whole_spheres) {
        from += UPDATED_BAND * normal;
        to -= (swell + push + UPDATED_BAND) * normal;
        radius = 1 + (swell + push + UPDATED_BAND) * spread;
    } else if (moves) {
        to -= push * normal;
        radius = swell + UPDATED_BAND + element.radius;
    }
    /* A column's ends are flat, and it never needs more than its sphere. */
    const float3 across = interior && !whole_spheres
                              ? radius * sqrt(max(1 - normal * normal, (float3)0)) + 0.15f
                              : (float3)radius;
    const float3 limit = swell + push + UPDATED_BAND + element.radius;
    const float3 low = max(min(from, to) - across, point - max(limit, (float3)SEEN_BAND));
    const float3 high = min(max(from, to) + across, point + max(limit, (float3)SEEN_BAND));
    const int3 first = convert_int3(low + 64.5f) - 64, last = convert_int3(high + 63.5f) - 64;
    global ss_stroke *stroke = strokes + e;
    stroke->low[0] = (char)first.x;
    stroke->low[1] = (char)first.y;
    stroke->low[2] = (char)first.z;
    stroke->high[0] = (char)last.x;
    stroke->high[1] = (char)last.y;
    stroke->high[2] = (char)last.z;
    stroke->interior = interior && spread < 0.005f ? INTERIOR_FLAT : interior;
    stroke->layer = (uchar)element.layer;
}

/* Gives each stroke its box of voxels. With `whole_spheres` none is cut down to its column. */
KERNEL bound_strokes(SLICE_PARAMETERS, global uint *turns, SHAPE_PARAMETERS(shape),
                     uint whole_spheres, global ss_stroke *strokes)
{
    LISTED_SHAPE(shape);
    FOR_SLICE_IN_TURNS (e, 128, turns)
        bound_stroke(&shape, e, whole_spheres, strokes);
}

#define BOX_LOW(box) ((int3)((box).low[0], (box).low[1], (box).low[2]))
#define BOX_HIGH(box) ((int3)((box).high[0], (box).high[1], (box).high[2]))

INLINE bool is_empty(int3 low, int3 high)
{
    return low.x > high.x || low.y > high.y || low.z > high.z;
}

/* With periodic sides an element also acts from the windows round about. A mirror image is never
 * nearer than the element itself. */
INLINE int image_count(const ss_slab *slab)
{
    return slab->periodic ? 9 : 1;
}

INLINE int3 image_shift(const ss_slab *slab, int image)
{
    return (int3)(((image + 1) % 3 - 1) * slab->cells_x, ((image / 3 + 1) % 3 - 1) * slab->cells_y,
                  0);
}

ITEM_BODY void flag_targets(const ss_slab *slab, const ss_extent *extent, int3 low, int3 high,
                            global uint *flags)
{
    const int3 origin = (int3)(0, 0, slab->k0);
    const int3 last = (int3)(extent->nx, extent->ny, slab->bricks_z * VOXEL_BRICK_EDGE) - 1;
    for (int image = 0; image < image_count(slab); image++) {
        const int3 from = max(low + image_shift(slab, image) - origin, (int3)0);
        const int3 to = min(high + image_shift(slab, image) - origin, last);
        for (int z = from.z >> 3; z <= to.z >> 3 && !is_empty(from, to); z++)
            for (int y = from.y >> 3; y <= to.y >> 3; y++)
                PLAIN_LOOP
        for (int x = from.x >> 3; x <= to.x >> 3; x++)
            atomic_or(flags + (z * extent->bricks_y + y) * extent->bricks_x + x, 1u);
    }
}

/* Gives the farthest that a stroke goes beyond the brick. */
ITEM_BODY int sum_up_brick(const ss_slab *slab, const ss_extent *extent, uint slot,
                           global const uint *listed, global const uint *first,
                           global const ss_stroke *strokes, global ss_brick_strokes *brick_strokes,
                           global uint *flags)
{
    int3 low = 127, high = -128, moving_low = low, moving_high = high;
    ulong layers = 0;
    PLAIN_LOOP
    for (uint e = first[slot]; e < first[slot + 1]; e++) {
        const ss_stroke stroke = strokes[e];
        low = min(low, BOX_LOW(stroke));
        high = max(high, BOX_HIGH(stroke));
        layers |= 1UL << stroke.layer;
        if (stroke.swell + stroke.push > 0) {
            moving_low = min(moving_low, BOX_LOW(stroke));
            moving_high = max(moving_high, BOX_HIGH(stroke));
        }
    }
    brick_strokes[slot] = (ss_brick_strokes){{(char)low.x, (char)low.y, (char)low.z},
                                             {(char)high.x, (char)high.y, (char)high.z},
                                             {0, 0},
                                             {(uint)layers, (uint)(layers >> 32)}};
    const int3 corner = slab_corner(slab, listed[slot]);
    flag_targets(slab, extent, corner + moving_low, corner + moving_high, flags);
    const int3 beyond = max(-low, high - 7);
    return max(beyond.x, max(beyond.y, beyond.z));
}

/* Sums up each listed brick's strokes, and flags the slab's bricks of voxels that they may change.
 * `reach` is raised to the farthest that one goes beyond its brick. */
KERNEL find_targets(SLICE_PARAMETERS, ss_slab slab, ss_extent extent, global const uint *listed,
                    global const uint *first, global const ss_stroke *strokes,
                    global ss_brick_strokes *brick_strokes, global uint *flags, global int *reach)
{
    int farthest = 0;
    FOR_SLICE (slot)
        farthest = max(farthest, sum_up_brick(&slab, &extent, slot, listed, first, strokes,
                                              brick_strokes, flags));
    if (farthest > 0)
        atomic_max(reach, farthest);
}

/* A CPU's work-item takes all of a brick's rows, each as a vector. A GPU has too few registers for
 * that, so its work-item takes the voxel at `x0` of one row. */
#if LANES == 1
#define ROWS 64
#define ROW_WIDTH 8
typedef float8 row_floats;
typedef int8 row_ints;
#define ROW_X(x0) ((int8)(0, 1, 2, 3, 4, 5, 6, 7))
#define TO_ROW_FLOATS(values) convert_float8(values)
#define TO_ROW_INTS(values) convert_int8(values)
#define TRUE_AS_ONE(comparison) (-(comparison))
#define ANY_IN_ROW(comparison) any(comparison)
#define LOAD_ROW(voxels, row, x0) vload8(row, voxels)
#define STORE_ROW(values, voxels, row, x0) vstore8(convert_short8(values), row, voxels)
#else
#define ROWS 1
#define ROW_WIDTH 1
typedef float row_floats;
typedef int row_ints;
#define ROW_X(x0) (x0)
#define TO_ROW_FLOATS(values) ((float)(values))
#define TO_ROW_INTS(values) ((int)(values))
#define TRUE_AS_ONE(comparison) (comparison)
#define ANY_IN_ROW(comparison) (comparison)
#define LOAD_ROW(voxels, row, x0) (voxels)[8 * (row) + (x0)]
#define STORE_ROW(values, voxels, row, x0) ((voxels)[8 * (row) + (x0)] = (short)(values))
#endif

/* What the elements of one layer, then of all, say of each row of a brick. */
typedef struct row_tally {
    row_floats still_squared; /* to the nearest disc that stays */
    row_floats nearest;       /* to the nearest that moves */
    row_floats receded;       /* the least of that distance plus the stroke */
    row_floats depth;         /* inside the swept volume */
} row_tally;

typedef struct row_result {
    row_floats nearest, receded;
    row_floats gas_limit; /* to the layers other than the nearest one */
    row_floats carved;
    row_ints refreshed;
} row_result;

#define FOR_ROWS_IN(row, low, high)                                                                \
    for (int row##_z = (low).z; row##_z <= (high).z; row##_z++)                                    \
        for (int row = 8 * row##_z + (low).y; row <= 8 * row##_z + (high).y; row++)

/* `point` is the element's, from the corner of the target brick. */
INLINE void sweep(const ss_element *element, float3 point, const ss_stroke *stroke, int3 low,
                  int3 high, int x0, row_tally *tallies)
{
    const row_floats dx = TO_ROW_FLOATS(ROW_X(x0)) + 0.5f - point.x;
    const row_floats along_x = dx * element->normal_x, dx_squared = dx * dx, zero = 0;
    const float length = stroke->swell + stroke->push;
    const float radius = stroke->interior == INTERIOR_FLAT ? FLAT_RADIUS : element->radius;
    /* A push must not reach under the other layer that ends a disc. */
    const bool is_cut = element->radius != DISC_RADIUS;
    const float column = is_cut ? min(radius, COLUMN_RADIUS) : COLUMN_RADIUS;
    FOR_ROWS_IN (row, low, high) {
        const float dy = (float)(row & 7) + 0.5f - point.y, dz = (float)(row >> 3) + 0.5f - point.z;
        const row_floats over = along_x + (dy * element->normal_y + dz * element->normal_z);
        const row_floats aside_squared = dx_squared + (dy * dy + dz * dz) - over * over;
        const row_floats aside = sqrt(GREATER(aside_squared, zero));
        const row_floats beyond = GREATER(aside - radius, zero);
        const row_floats squared = over * over + beyond * beyond;
        row_tally *tally = tallies + row % ROWS;
        if (length == 0) {
            tally->still_squared = LESSER(squared, tally->still_squared);
            continue;
        }
        const row_floats distance = sqrt(squared), past = -over - stroke->push;
        const row_floats gap = over > 0 ? over : GREATER(past, zero);
        const row_floats in_sphere = stroke->swell - sqrt(gap * gap + beyond * beyond);
        const row_floats to_edge = stroke->interior ? (row_floats)FAR : column - aside;
        const row_floats in_column = LESSER(length - distance, to_edge);
        const row_floats depth =
            ((over <= 0) & (aside < column) & (in_column > in_sphere)) ? in_column : in_sphere;
        tally->nearest = LESSER(distance, tally->nearest);
        const row_floats motion =
            aside < (is_cut ? radius : FAR) ? (row_floats)length : (row_floats)stroke->swell;
        tally->receded = LESSER(distance + motion, tally->receded);
        tally->depth = GREATER(depth, tally->depth);
    }
}

typedef struct stroke_lists {
    global const ss_stroke *strokes;
    global const ss_brick_strokes *bricks;
    int reach;
} stroke_lists;

/* Sweeps the elements of one layer that reach the voxels `first` to `last` of the brick at
 * `corner`. Gives the layers of all elements near it; NO_ELEMENT only asks for those.
 */
ITEM_BODY ulong sweep_layer(const listed_shape *shape, const stroke_lists *lists, int3 corner,
                            int3 first, int3 last, int x0, uint layer, row_tally *tallies)
{
    const ss_slab *slab = &shape->slab;
    const int reach = lists->reach;
    const int3 origin = (int3)(0, 0, slab->k0);
    const int3 last_cell =
        (int3)(slab->cells_x, slab->cells_y, slab->bricks_z * VOXEL_BRICK_EDGE) - 1;
    ulong layers = 0;
    for (int image = 0; image < image_count(slab); image++) {
        const int3 target = corner - image_shift(slab, image);
        const int3 from = max(target - origin + first - reach, (int3)0);
        const int3 to = min(target - origin + last + reach, last_cell);
        for (int z = from.z >> 3; z <= to.z >> 3 && !is_empty(from, to); z++) {
            for (int y = from.y >> 3; y <= to.y >> 3; y++) {
                for (int x = from.x >> 3; x <= to.x >> 3; x++) {
                    const int slot = shape->places[slab_place(slab, x, y, z)];
                    if (slot < 0)
                        continue;
                    const ss_brick_strokes brick = lists->bricks[slot];
                    const int3 offset = (int3)(x, y, z) * VOXEL_BRICK_EDGE + origin - target;
                    if (is_empty(max(BOX_LOW(brick) + offset, first),
                                 min(BOX_HIGH(brick) + offset, last)))
                        continue;
                    const ulong own = (ulong)brick.layers[1] << 32 | brick.layers[0];
                    layers |= own;
                    if (layer == NO_ELEMENT || !(own >> layer & 1))
                        continue;
                    for (uint e = shape->first[slot]; e < shape->first[slot + 1]; e++) {
                        const ss_stroke stroke = lists->strokes[e];
                        const int3 low = max(BOX_LOW(stroke) + offset, first);
                        const int3 high = min(BOX_HIGH(stroke) + offset, last);
                        if (is_empty(low, high) || stroke.layer != layer)
                            continue;
                        const ss_element element = shape->elements[e];
                        sweep(&element, point_of(&element) - convert_float3(target), &stroke, low,
                              high, x0, tallies);
                    }
                }
            }
        }
    }
    return layers;
}

INLINE row_floats row_of(global const short *brick, uint row, int x0)
{
    return TO_ROW_FLOATS(LOAD_ROW(brick, row, x0)) * (1.0f / DISTANCE_ONE);
}

/* The distance to what is left of the layers other than `layer`, which its spheres cannot erase.
 * `owned` says which voxels are the layer's own. */
INLINE row_floats other_layers(const layer_table *layers, ulong present, uint layer, int3 corner,
                               uint row, int x0, row_floats old, row_ints *owned)
{
    row_floats earlier = FAR, own = FAR, limit = FAR;
    *owned = 0;
    for (ulong left = present; left; left &= left - 1) {
        const distance_field field = layer_field(layers, first_layer(left));
        const row_floats given =
            row_of(voxel_address(&field, corner.x, corner.y, corner.z), row, x0);
        if (first_layer(left) == layer) {
            own = given;
            *owned = (given < 0) & (earlier > 0);
        } else {
            /* Gas where the other layer was has that layer's elements to go by. */
            const row_floats other = GREATER(given, -own), remaining = GREATER(other, old);
            limit = ((old > 0) & (other < 0)) ? limit : LESSER(limit, remaining);
        }
        earlier = LESSER(earlier, given);
    }
    return limit;
}

INLINE void add_layer(const row_tally *tally, row_floats old, row_floats limit, row_ints owned,
                      row_result *result)
{
    const row_floats still = sqrt(tally->still_squared);
    const row_floats nearest = LESSER(still, tally->nearest),
                     receded = LESSER(still, tally->receded);
    const row_floats motion = GREATER(tally->depth + nearest, receded - nearest);
    const row_ints reached = tally->depth > -UPDATED_BAND;
    const row_ints follows = (old < 0) & (nearest < RESIDUAL_BAND) & (fabs(old + nearest) < 0.5f);
    const row_floats carved = follows ? old + motion : tally->depth,
                     allowed = LESSER(carved, limit);
    result->carved = (reached & (allowed > result->carved)) ? allowed : result->carved;
    result->refreshed |=
        reached & owned & (nearest >= RESIDUAL_BAND) & (tally->depth + nearest > 0);
    result->gas_limit = nearest < result->nearest ? limit : result->gas_limit;
    result->nearest = LESSER(nearest, result->nearest);
    result->receded = LESSER(receded, result->receded);
}

/* `dither` is added before rounding down, so that steps too small for a voxel's bits add up. */
INLINE row_ints eroded_row(const row_result *result, row_ints voxels, float dither)
{
    const row_floats old = TO_ROW_FLOATS(voxels) * (1.0f / DISTANCE_ONE), band = BAND_CELLS;
    const row_floats followed =
        LESSER(old + (result->receded - result->nearest), result->gas_limit);
    const row_floats gas = result->nearest < SEEN_BAND ? GREATER(old, followed) : band;
    const row_floats deep = LESSER(result->nearest, band);
    const row_floats kept = old > 0 ? gas : result->refreshed ? -deep : old;
    const row_floats carved = GREATER(kept, result->carved), now = LESSER(carved, band);
    const row_floats change = (now - old) * DISTANCE_ONE + dither;
    const row_ints truncated = TO_ROW_INTS(change);
    const row_ints stepped = voxels + truncated - TRUE_AS_ONE(change < TO_ROW_FLOATS(truncated));
    return stepped == 0 ? (row_ints)1
                        : min(max(stepped, (row_ints)-DISTANCE_BAND), (row_ints)DISTANCE_BAND);
}

INLINE int3 last_in_window(const ss_extent *extent, int3 corner)
{
    return min((int3)(extent->nx - corner.x, extent->ny - corner.y, 8), (int3)8) - 1;
}

INLINE row_ints is_in_window(int row, int x0, int3 last)
{
    return ROW_X(x0) <= (row_ints)((row & 7) <= last.y ? last.x : -1);
}

INLINE ulong layers_in_brick(const layer_table *layers, int3 corner)
{
    ulong present = 0;
    PLAIN_LOOP
    for (uint layer = 0; layer < layers->count; layer++) {
        const distance_field field = layer_field(layers, layer);
        const uint number =
            brick_number(&field, corner.x >> 3, corner.y >> 3, (corner.z - field.extent.k0) >> 3);
        present |= (ulong)(number != VOXEL_BRICK_OUTSIDE) << layer;
    }
    return present;
}

/* Erodes ROWS rows of the brick at a place, from its `number` in the pool to its new one. */
ITEM_BODY void erode_rows(const listed_shape *shape, const layer_table *layers,
                          const stroke_lists *lists, const ss_extent *extent, uint place,
                          int first_row, int x0, float dither, uint number, global short *pool,
                          uint new_number)
{
    row_tally tallies[ROWS];
    row_result results[ROWS];
    const int last_row = first_row + ROWS - 1;
    const int3 corner = place_corner(extent, place), window = last_in_window(extent, corner);
    const int3 first = (int3)(0, first_row & 7, first_row >> 3);
    const int3 last = min((int3)(7, last_row & 7, last_row >> 3), window);
    global const short *old = pool + (size_t)number * VOXEL_BRICK_SIZE;
    const ulong present = layers_in_brick(layers, corner);
    PLAIN_LOOP
    for (int row = 0; row < ROWS; row++)
        results[row] = (row_result){FAR, FAR, FAR, -FAR, 0};
    ulong left = number == VOXEL_BRICK_OUTSIDE
                     ? 0
                     : sweep_layer(shape, lists, corner, first, last, x0, NO_ELEMENT, tallies);
    for (; left; left &= left - 1) {
        const uint layer = first_layer(left);
        PLAIN_LOOP
        for (int row = 0; row < ROWS; row++)
            tallies[row] = (row_tally){FAR * FAR, FAR, FAR, -FAR};
        sweep_layer(shape, lists, corner, first, last, x0, layer, tallies);
        FOR_ROWS_IN (row, first, last) {
            const row_floats before = row_of(old, (uint)row, x0);
            row_ints owned;
            const row_floats limit =
                other_layers(layers, present, layer, corner, (uint)row, x0, before, &owned);
            add_layer(&tallies[row % ROWS], before, limit, owned, &results[row % ROWS]);
        }
    }
    for (int row = first_row; row <= last_row; row++) {
        const row_ints before = TO_ROW_INTS(LOAD_ROW(old, (size_t)row, x0));
        const row_ints after = is_in_window(row, x0, window)
                                   ? eroded_row(&results[row % ROWS], before, dither)
                                   : before;
        STORE_ROW(after, pool, (size_t)new_number * 64 + (size_t)row, x0);
    }
}

/* Writes each target's new voxels into the pool, from brick `first_free` on. `targets` count from
 * `first_place`. An item is one of a target's ERODED_PARTS. */
KERNEL erode(SLICE_PARAMETERS, global uint *turns, SHAPE_PARAMETERS(shape), LAYER_PARAMETERS,
             global const ss_stroke *strokes, global const ss_brick_strokes *brick_strokes,
             global const int *reach, global const uint *targets, uint first_place, float dither,
             ss_extent extent, global const uint *index, global short *pool, uint first_free)
{
    LISTED_SHAPE(shape);
    LAYER_TABLE(layers);
    const stroke_lists lists = {strokes, brick_strokes, count ? *reach : 0};
    FOR_TURNS (turn, count, 1, turns) {
        const uint item = first_item + turn;
        const uint target = item / ERODED_PARTS(LANES), z = item % ERODED_PARTS(LANES);
        const uint place = first_place + targets[target];
        FOR_LANES (at, LANES == 1 ? 1 : 64)
            erode_rows(&shape, &layers, &lists, &extent, place, (int)(8 * z + at / 8), (int)at % 8,
                       dither, index[place], pool, first_free + target);
    }
}

/* Points the index at the new bricks, unless they are all gas or as before. `undo` gets the numbers
 * that it had. */
KERNEL adopt_bricks(uint count, global const uint *targets, uint first_place, ss_extent extent,
                    global uint *index, global const short *pool, uint first_free,
                    global uint *undo)
{
    SHARED uint is_changed, is_near_solid;
    FOR_GROUP_ITEMS (target, count) {
        const uint place = first_place + targets[target], number = index[place];
        const int3 window = last_in_window(&extent, place_corner(&extent, place));
        if (LANE == 0)
            is_changed = is_near_solid = 0;
        SYNC();
        row_ints changed = 0, near_solid = 0;
        PLAIN_LOOP
        FOR_LANES (part, VOXEL_BRICK_SIZE / ROW_WIDTH) {
            const int row = (int)part * ROW_WIDTH / 8, x0 = (int)part * ROW_WIDTH % 8;
            const row_ints before = TO_ROW_INTS(LOAD_ROW(pool, (size_t)number * 64 + row, x0));
            const row_ints after =
                TO_ROW_INTS(LOAD_ROW(pool, (size_t)(first_free + target) * 64 + row, x0));
            changed |= after != before;
            near_solid |= is_in_window(row, x0, window) & (after < DISTANCE_BAND);
        }
        GROUP_OR(&is_changed, (uint)ANY_IN_ROW(changed));
        GROUP_OR(&is_near_solid, (uint)ANY_IN_ROW(near_solid));
        SYNC();
        if (LANE == 0) {
            undo[target] = number;
            index[place] = !is_near_solid ? VOXEL_BRICK_OUTSIDE
                           : is_changed   ? first_free + target
                                          : number;
        }
    }
}

KERNEL undo_erosion(uint count, global const uint *targets, uint first_place,
                    global const uint *undo, global uint *index)
{
    PLAIN_LOOP
    FOR_ITEMS (item, count)
        index[first_place + targets[item]] = undo[item];
}
