/* Shadow tests: rays from each element, WIDTH at a time. */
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
#define GOLDEN_TURN 0.618034f
/* Ion weights are summed as integers, so that the order cannot matter. */
#define WEIGHT_ONE 65536.0f

/* An ITEM_BODY for a WIDE_KERNEL. */
#if LANES == 1 && defined(POCL_DEVICE_ADDRESS_BITS)
#define WIDE_BODY __attribute__((min_vector_width(512))) ITEM_BODY
#else
#define WIDE_BODY ITEM_BODY
#endif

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

typedef struct ray_axis {
    wide_float at, direction, inverse;
} ray_axis;

INLINE ray_axis axis_from(float at, wide_float direction)
{
    direction = direction == 0 ? (wide_float)1e-12f : direction;
    return (ray_axis){at, direction, 1 / direction};
}

INLINE wide_int cell_along(const ray_axis *axis, int cells)
{
    const wide_uint cell = AS_WIDE_UINT(TO_WIDE_INT(axis->at)), last = (uint)cells - 1;
    return AS_WIDE_INT(LESSER(cell, last));
}

/* How far the ray flies until it leaves its box, or the window. `corners` has this axis's low
 * corner in its lowest bits, in units of 1 << `scale` cells. */
INLINE wide_float time_to_leave(const ray_axis *axis, wide_int cell, wide_int word, int shift,
                                wide_int scale, float low, float high, float overshoot)
{
    const wide_int forward = axis->direction > 0;
    const wide_int corner = ((forward ? word >> (shift + 9) : word >> shift) & 7);
    const wide_int unit = word < 0 ? ((cell >> scale) & ~7) | corner : cell;
    const wide_float face = TO_WIDE_FLOAT((forward ? unit + 1 : unit) << scale);
    const wide_float target = forward ? LESSER(face, (wide_float)high) + overshoot
                                      : GREATER(face, (wide_float)low) - overshoot;
    return (target - axis->at) * axis->inverse;
}

INLINE void cross_side(ray_axis *axis, float low, float high, int periodic)
{
    const wide_int below = axis->at<low, above = axis->at> high;
    if (periodic) {
        axis->at = below ? axis->at + high : above ? axis->at - high : axis->at;
    } else {
        axis->at = below ? 2 * low - axis->at : above ? 2 * high - axis->at : axis->at;
        axis->direction = (below | above) ? -axis->direction : axis->direction;
        axis->inverse = (below | above) ? -axis->inverse : axis->inverse;
    }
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

/* Gives the address of the surface voxel that each ray hits, RAY_SKY or RAY_LOST. A ray hits where
 * it leaves a cell behind the cell's plane. One that slips between two planes into the solid is
 * charged to the last surface voxel that it crossed. */
INLINE wide_int trace(const listed_shape *shape, const ray_space *space, ray_start start,
                      wide_float to_x, wide_float to_y, wide_float to_z, wide_int flying)
{
    const ss_slab *slab = &shape->slab;
    ray_axis x = axis_from(start.at.x, to_x * space->travels.x);
    ray_axis y = axis_from(start.at.y, to_y * space->travels.y), z = axis_from(start.at.z, to_z);
    const wide_int rising = z.direction * (float)slab->up > 0;
    wide_int last = start.address;
    for (int step = 0; step < space->step_limit && wide_any(flying); step++) {
        const wide_int i = cell_along(&x, slab->cells_x), j = cell_along(&y, slab->cells_y),
                       k = cell_along(&z, slab->bricks_z * VOXEL_BRICK_EDGE);
        const wide_uint place =
            AS_WIDE_UINT(((k >> 3) * slab->bricks_y + (j >> 3)) * slab->bricks_x + (i >> 3));
        const wide_int slot = WIDE_GATHER(int, shape->places, place);
        const wide_int address =
            slot < 0 ? (wide_int)0 : slot << 9 | (k & 7) << 6 | (j & 7) << 3 | (i & 7);
        const wide_uint unsigned_address = AS_WIDE_UINT(address);
        const wide_int of_cell = WIDE_GATHER(int, shape->words, unsigned_address);
        const wide_int word = slot < 0 ? slot : of_cell,
                       scale = slot < 0 ? (wide_int)3 : (wide_int)0;

        const wide_float leave_x =
            time_to_leave(&x, i, word, 0, scale, space->low.x, space->high.x, space->overshoot);
        const wide_float leave_y =
            time_to_leave(&y, j, word, 3, scale, space->low.y, space->high.y, space->overshoot);
        const wide_float leave_z =
            time_to_leave(&z, k, word, 6, scale, 0, space->height, space->overshoot);
        const wide_float leave_side = LESSER(leave_x, leave_y);
        flying &= word != WORD_SOLID;
        const wide_float time = flying ? LESSER(leave_side, leave_z) : (wide_float)0;
        x.at += time * x.direction;
        y.at += time * y.direction;
        z.at += time * z.direction;

        const wide_int at_surface = flying & (word >= 0);
        const wide_float over = PLANE_HEIGHT(TO_WIDE_FLOAT, word, x.at - TO_WIDE_FLOAT(i),
                                             y.at - TO_WIDE_FLOAT(j), z.at - TO_WIDE_FLOAT(k));
        last = at_surface ? address : last;
        flying &= !(at_surface & (over <= 0));
        const wide_int out = flying & ((rising & (z.at * (float)slab->up > space->sky)) |
                                       (z.at < 0) | (z.at > space->height));
        last = out ? (rising ? (wide_int)RAY_SKY : (wide_int)RAY_LOST) : last;
        flying &= !out;
        cross_side(&x, space->low.x, space->high.x, slab->periodic);
        cross_side(&y, space->low.y, space->high.y, slab->periodic);
    }
    return last;
}

INLINE bool is_open_flat(const ss_slab *slab, const ray_space *space, const ss_element *element)
{
    return element->normal_z * (float)slab->up > 0.9999f &&
           (element->z + 0.5f - (float)slab->k0) * (float)slab->up + RAY_LIFT > space->sky;
}

INLINE uint scramble(uint x)
{
    x = (x ^ x >> 16) * 0x7FEB352Du;
    x = (x ^ x >> 15) * 0x846CA68Bu;
    return x ^ x >> 16;
}

/* Two numbers in [0, 1) that shift an element's pattern of rays. */
INLINE float2 shifts_of(const ss_element *element, uint seed)
{
    const uint3 cell = as_uint3(cell_of(point_of(element)));
    const uint bits = scramble(scramble(scramble(seed ^ cell.x) + cell.y) + cell.z);
    return ((float2)((float)(bits & 0xFFFF), (float)(bits >> 16)) + 0.5f) * (1.0f / 65536);
}

/* For an angle of `turns` >= 0, within 3e-5. Built-in functions differ from driver to driver. */
INLINE void cos_and_sin(wide_float turns, wide_float *cosine, wide_float *sine)
{
    const wide_float a = (turns - TO_WIDE_FLOAT(TO_WIDE_INT(turns)) - 0.5f) * M_PI_F, a2 = a * a;
    const wide_float half_sine =
        a * (1 + a2 * (-1.0f / 6 + a2 * (1.0f / 120 + a2 * (-1.0f / 5040 + a2 * (1.0f / 362880)))));
    const wide_float half_cosine =
        1 + a2 * (-0.5f + a2 * (1.0f / 24 + a2 * (-1.0f / 720 + a2 * (1.0f / 40320))));
    *cosine = 1 - 2 * half_sine * half_sine;
    *sine = 2 * half_sine * half_cosine;
}

/* Element `e` casts `rays` rays about its normal. `open` gets the share that reach the sky. With
 * re-emission `hits` gets the element that each one meets; `count` stands for the sky, and
 * `count + 1` for a lost ray. */
WIDE_BODY void cast_neutrals_from(const listed_shape *shape, const ray_space *space, uint e,
                                  uint count, uint rays, uint seed, uint transport,
                                  global float *open, global uint *hits)
{
    const ss_element element = shape->elements[e];
    if (is_open_flat(&shape->slab, space, &element)) {
        open[e] = 1;
        return;
    }
    const ray_start start = start_of(shape, space, &element, false);
    const float2 shift = shifts_of(&element, seed);
    /* Duff et al. (2017), Building an orthonormal basis, revisited. */
    const float3 n = normal_of(&element);
    const float sign = n.z < 0 ? -1 : 1, a = -1 / (sign + n.z), b = n.x * n.y * a;
    const float3 u = (float3)(1 + sign * n.x * n.x * a, sign * b, -sign * n.x);
    const float3 v = (float3)(b, sign + n.y * n.y * a, -n.y);
    int to_sky = 0;
    for (uint first = 0; first < rays; first += WIDTH) {
        const wide_float ray = TO_WIDE_FLOAT(WIDE_INDEX + (int)first);
        const wide_float share = (ray + shift.x) * (1 / (float)rays);
        const wide_float along = transport == TRANSPORT_SOLID_ANGLE ? 1 - share : sqrt(1 - share);
        const wide_float across = sqrt(1 - along * along);
        wide_float cosine, sine;
        cos_and_sin(ray * GOLDEN_TURN + shift.y, &cosine, &sine);
        cosine *= across;
        sine *= across;
        const wide_int met = trace(shape, space, start, cosine * u.x + sine * v.x + along * n.x,
                                   cosine * u.y + sine * v.y + along * n.y,
                                   cosine * u.z + sine * v.z + along * n.z, ray >= 0);
        to_sky += wide_sum(met == RAY_SKY ? (wide_int)1 : (wide_int)0);
        if (transport != TRANSPORT_REEMISSION)
            continue;
        const wide_uint address = AS_WIDE_UINT(GREATER(met, (wide_int)0)), slot = address >> 9;
        const wide_uint hit =
            WIDE_GATHER(uint, shape->first, slot) + WIDE_GATHER(uint, shape->ranks, address);
        WIDE_STORE(met < 0 ? count - 1 - AS_WIDE_UINT(met) : hit,
                   hits + HIT_PLACE(e, first, rays, LANES));
    }
    open[e] = (float)to_sky / (float)rays;
}

WIDE_KERNEL cast_neutrals(SLICE_PARAMETERS, uint element_count, SHAPE_PARAMETERS(shape),
                          global const int *peak, uint rays, uint seed, uint transport,
                          global float *open, global uint *hits)
{
    LISTED_SHAPE(shape);
    const ray_space space = ray_space_of(&shape.slab, count ? *peak : 0);
    FOR_SLICE (e)
        cast_neutrals_from(&shape, &space, e, element_count, rays, seed, transport, open, hits);
}

WIDE_BODY float cast_ions_from(const listed_shape *shape, const ray_space *space, uint e,
                               global const ss_material *materials, global const float *tangents,
                               uint batches, uint seed, bool from_rim)
{
    const float up = (float)shape->slab.up;
    const ss_element element = shape->elements[e];
    if (is_open_flat(&shape->slab, space, &element))
        return 1;
    const ray_start start = start_of(shape, space, &element, from_rim);
    float2 shift = shifts_of(&element, ~seed);
    float lit = 0;
    bool shadowed = false;
    uint cast = 0, wanted = materials[element.layer].is_silicon ? batches : 1;
    do {
        int batch_lit = 0;
        for (int first = 0; first < RAY_BATCH; first += WIDTH) {
            const wide_float ray = TO_WIDE_FLOAT(WIDE_INDEX + first);
            const wide_int quantile =
                TO_WIDE_INT((ray + shift.x) * (ION_QUANTILES / RAY_BATCH)) & (ION_QUANTILES - 1);
            const wide_float tangent = WIDE_GATHER(float, tangents, quantile);
            wide_float to_x, to_y;
            cos_and_sin(ray * GOLDEN_TURN + shift.y, &to_x, &to_y);
            to_x *= tangent;
            to_y *= tangent;
            const wide_float weight =
                to_x * element.normal_x + to_y * element.normal_y + up * element.normal_z;
            const wide_int facing = weight > 1e-3f;
            const wide_int visible = trace(shape, space, start, to_x, to_y, up, facing) == RAY_SKY;
            const wide_float bounded = LESSER(weight, (wide_float)1024);
            batch_lit += wide_sum(visible ? TO_WIDE_INT(bounded * WEIGHT_ONE) : (wide_int)0);
            shadowed |= wide_any(!visible);
        }
        lit += (float)batch_lit * (1 / (WEIGHT_ONE * RAY_BATCH));
        /* Steps by the plastic number keep the batches apart in both angles. */
        shift += (float2)(0.7548777f, 0.5698403f);
        shift = shift >= 1 ? shift - 1 : shift;
        cast++;
        if (cast == 2 || (cast == 1 && element.normal_z * up < 0.5f))
            wanted = lit > 0.02f * (float)cast ? (shadowed ? wanted : wanted / 4) : 0;
    } while (cast < wanted);
    return lit / (float)cast;
}

/* The flux of ions, whose angles have the tangents in `tangents`. Silicon that is partly lit gets
 * `batches` batches of rays, and the rest fewer. */
WIDE_KERNEL cast_ions(SLICE_PARAMETERS, SHAPE_PARAMETERS(shape), global const int *peak,
                      global const ss_material *materials, global const float *tangents,
                      uint batches, uint seed, uint from_rim, global float *flux)
{
    LISTED_SHAPE(shape);
    const ray_space space = ray_space_of(&shape.slab, count ? *peak : 0);
    FOR_SLICE (e)
        flux[e] = cast_ions_from(&shape, &space, e, materials, tangents, batches, seed, from_rim);
}
