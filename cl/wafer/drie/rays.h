/* Shadow tests. A group takes a run of elements, and casts a bundle of their rays in each round. */
#include "wafer/drie/bundle.h"
#include "wafer/drie/turns.h"

#define GOLDEN_TURN 0.618034f
/* Ion weights are summed as integers, so that the order cannot matter. */
#define WEIGHT_ONE 65536.0f

#define MOST_SOURCES (BUNDLE_RAYS / RAY_BATCH)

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

typedef struct neutral_source {
    ray_start start;
    float3 u, v, normal;
    float2 shift;
    int to_sky;
    bool casts;
} neutral_source;

ITEM_BODY neutral_source neutral_source_of(const listed_shape *shape, const ray_space *space,
                                           uint e, uint seed)
{
    const ss_element element = shape->elements[e];
    neutral_source source = {.casts = !is_open_flat(&shape->slab, space, &element)};
    if (!source.casts)
        return source;
    source.start = start_of(shape, space, &element, false);
    source.shift = shifts_of(&element, seed);
    /* Duff et al. (2017), Building an orthonormal basis, revisited. */
    const float3 n = source.normal = normal_of(&element);
    const float sign = n.z < 0 ? -1 : 1, a = -1 / (sign + n.z), b = n.x * n.y * a;
    source.u = (float3)(1 + sign * n.x * n.x * a, sign * b, -sign * n.x);
    source.v = (float3)(b, sign + n.y * n.y * a, -n.y);
    return source;
}

/* What cast_neutrals() is given. */
typedef struct neutral_cast {
    uint element_count, rays, seed, transport;
    global float *open;
    global uint *hits;
} neutral_cast;

/* The source's rays from number `first` on. */
INLINE ray neutral_ray(const ray_space *space, const neutral_cast *cast,
                       SHARED const neutral_source *source, uint first)
{
    const wide_float number = TO_WIDE_FLOAT(WIDE_INDEX + (int)first);
    const wide_float share = (number + source->shift.x) * (1 / (float)cast->rays);
    const wide_float along = cast->transport == TRANSPORT_SOLID_ANGLE ? 1 - share : sqrt(1 - share);
    const wide_float across = sqrt(1 - along * along);
    wide_float cosine, sine;
    cos_and_sin(number * GOLDEN_TURN + source->shift.y, &cosine, &sine);
    cosine *= across;
    sine *= across;
    const float3 u = source->u, v = source->v, n = source->normal;
    return ray_from(space, source->start, cosine * u.x + sine * v.x + along * n.x,
                    cosine * u.y + sine * v.y + along * n.y,
                    cosine * u.z + sine * v.z + along * n.z);
}

INLINE wide_uint element_met(const listed_shape *shape, uint element_count, wide_int met)
{
    const wide_uint address = AS_WIDE_UINT(GREATER(met, (wide_int)0)), slot = address >> 9;
    const wide_uint hit =
        WIDE_GATHER(uint, shape->first, slot) + WIDE_GATHER(uint, shape->ranks, address);
    return met < 0 ? element_count - 1 - AS_WIDE_UINT(met) : hit;
}

/* An element's rays in one round. */
INLINE uint neutrals_at_once(uint rays)
{
    return rays % (2 * RAY_BATCH) == 0 ? 2 * RAY_BATCH : RAY_BATCH;
}

/* For the `count` elements from `first` on, whose rays of one round fit a bundle. */
WIDE_GROUP_BODY void cast_neutrals_from(const listed_shape *shape, const ray_space *space,
                                        const neutral_cast *cast, uint first, uint count,
                                        SHARED neutral_source *sources, SHARED ray_bundle *bundle)
{
    const uint each = neutrals_at_once(cast->rays);
    FOR_LANES (n, count)
        sources[n] = neutral_source_of(shape, space, first + n, cast->seed);
    SYNC();
    for (uint done = 0; done < cast->rays; done += each) {
        FOR_RAYS (at, count * each)
            if (sources[at / each].casts)
                launch(shape, space, bundle, at,
                       neutral_ray(space, cast, sources + at / each, done + at % each));
        land(shape, space, bundle);
        FOR_RAYS (at, count * each) {
            if (!sources[at / each].casts)
                continue;
            const wide_int met = met_by(bundle, at);
            GROUP_ADD(&sources[at / each].to_sky,
                      wide_sum(met == RAY_SKY ? (wide_int)1 : (wide_int)0));
            if (cast->transport == TRANSPORT_REEMISSION)
                WIDE_STORE(element_met(shape, cast->element_count, met),
                           cast->hits +
                               HIT_PLACE(first + at / each, done + at % each, cast->rays, LANES));
        }
    }
    SYNC();
    FOR_LANES (n, count)
        cast->open[first + n] = sources[n].casts ? (float)sources[n].to_sky / (float)cast->rays : 1;
}

/* Each element casts `rays` rays about its normal. `open` gets the share that reach the sky. With
 * re-emission `hits` gets the element that each one meets; `element_count` stands for the sky, and
 * one more for a lost ray. */
KERNEL cast_neutrals(SLICE_PARAMETERS, global uint *turns, uint element_count,
                     SHAPE_PARAMETERS(shape), global const int *peak, uint rays, uint seed,
                     uint transport, global float *open, global uint *hits)
{
    SHARED neutral_source sources[MOST_SOURCES];
    SHARED ray_bundle bundle;
    LISTED_SHAPE(shape);
    const ray_space space = ray_space_of(&shape.slab, count ? *peak : 0);
    const neutral_cast cast = {element_count, rays, seed, transport, open, hits};
    const uint run = BUNDLE_RAYS / neutrals_at_once(rays);
    prepare_bundle(&bundle);
    FOR_TURNS (at, count, run, turns)
        cast_neutrals_from(&shape, &space, &cast, first_item + at, min(run, count - at), sources,
                           &bundle);
}

typedef struct ion_source {
    ray_start start;
    float3 normal;
    float2 shift;
    float lit;
    int batch_lit; /* in 1/WEIGHT_ONE */
    uint shadowed, cast, wanted;
} ion_source;

/* What cast_ions() is given. */
typedef struct ion_cast {
    global const ss_material *materials;
    global const float *tangents;
    uint batches, seed, from_rim;
    global float *flux;
} ion_cast;

ITEM_BODY ion_source ion_source_of(const listed_shape *shape, const ray_space *space,
                                   const ion_cast *cast, uint e)
{
    const ss_element element = shape->elements[e];
    if (is_open_flat(&shape->slab, space, &element))
        return (ion_source){.lit = 1, .cast = 1};
    return (ion_source){.start = start_of(shape, space, &element, cast->from_rim),
                        .normal = normal_of(&element),
                        .shift = shifts_of(&element, ~cast->seed),
                        .wanted = cast->materials[element.layer].is_silicon ? cast->batches : 1};
}

INLINE bool wants_batch(SHARED const ion_source *source)
{
    return source->cast < source->wanted;
}

INLINE bool any_wants_batch(SHARED const ion_source *sources, uint count)
{
    bool wants = false;
    PLAIN_LOOP
    for (uint n = 0; n < count; n++)
        wants |= wants_batch(sources + n);
    return wants;
}

/* The rays of a batch from number `first` on, and their weights in 1/WEIGHT_ONE. Only those that
 * the element faces fly. */
INLINE ray ion_ray(const listed_shape *shape, const ray_space *space, global const float *tangents,
                   SHARED const ion_source *source, uint first, SHARED wide_int *weights)
{
    const float up = (float)shape->slab.up;
    const wide_float number = TO_WIDE_FLOAT(WIDE_INDEX + (int)first);
    const wide_int quantile =
        TO_WIDE_INT((number + source->shift.x) * (ION_QUANTILES / RAY_BATCH)) & (ION_QUANTILES - 1);
    const wide_float tangent = WIDE_GATHER(float, tangents, quantile);
    wide_float to_x, to_y;
    cos_and_sin(number * GOLDEN_TURN + source->shift.y, &to_x, &to_y);
    to_x *= tangent;
    to_y *= tangent;
    const float3 normal = source->normal;
    const wide_float weight = to_x * normal.x + to_y * normal.y + up * normal.z;
    ray own = ray_from(space, source->start, to_x, to_y, up);
    own.flying = SIGN_IF_LESS(1e-3f, weight);
    *weights = TO_WIDE_INT(LESSER(weight, (wide_float)1024) * WEIGHT_ONE);
    return own;
}

INLINE void end_batch(SHARED ion_source *source, float up)
{
    source->lit += (float)source->batch_lit * (1 / (WEIGHT_ONE * RAY_BATCH));
    source->batch_lit = 0;
    /* Steps by the plastic number keep the batches apart in both angles. */
    const float2 shift = source->shift + (float2)(0.7548777f, 0.5698403f);
    source->shift = shift >= 1 ? shift - 1 : shift;
    const uint cast = ++source->cast, wanted = source->wanted;
    if (cast == 2 || (cast == 1 && source->normal.z * up < 0.5f))
        source->wanted =
            source->lit > 0.02f * (float)cast ? (source->shadowed ? wanted : wanted / 4) : 0;
}

/* For the `count` elements from `first` on, which are MOST_SOURCES at most. */
WIDE_GROUP_BODY void cast_ions_from(const listed_shape *shape, const ray_space *space,
                                    const ion_cast *cast, uint first, uint count,
                                    SHARED ion_source *sources, SHARED wide_int *weights,
                                    SHARED ray_bundle *bundle)
{
    FOR_LANES (n, count)
        sources[n] = ion_source_of(shape, space, cast, first + n);
    SYNC();
    while (any_wants_batch(sources, count)) {
        FOR_RAYS (at, count * RAY_BATCH)
            if (wants_batch(sources + at / RAY_BATCH))
                launch(shape, space, bundle, at,
                       ion_ray(shape, space, cast->tangents, sources + at / RAY_BATCH,
                               at % RAY_BATCH, weights + at / WIDTH));
        land(shape, space, bundle);
        FOR_RAYS (at, count * RAY_BATCH) {
            SHARED ion_source *source = sources + at / RAY_BATCH;
            if (!wants_batch(source))
                continue;
            const wide_int visible = met_by(bundle, at) == RAY_SKY;
            GROUP_ADD(&source->batch_lit, wide_sum(visible ? weights[at / WIDTH] : (wide_int)0));
            GROUP_OR(&source->shadowed, (uint)wide_any(!visible));
        }
        SYNC();
        FOR_LANES (n, count)
            if (wants_batch(sources + n))
                end_batch(sources + n, (float)shape->slab.up);
        SYNC();
    }
    FOR_LANES (n, count)
        cast->flux[first + n] = sources[n].lit / (float)sources[n].cast;
    SYNC();
}

/* The flux of ions, whose angles have the tangents in `tangents`. Silicon that is partly lit gets
 * `batches` batches of rays, and the rest fewer. */
KERNEL cast_ions(SLICE_PARAMETERS, global uint *turns, SHAPE_PARAMETERS(shape),
                 global const int *peak, global const ss_material *materials,
                 global const float *tangents, uint batches, uint seed, uint from_rim,
                 global float *flux)
{
    SHARED ion_source sources[MOST_SOURCES];
    SHARED wide_int weights[BUNDLE_RAYS / WIDTH];
    SHARED ray_bundle bundle;
    LISTED_SHAPE(shape);
    const ray_space space = ray_space_of(&shape.slab, count ? *peak : 0);
    const ion_cast cast = {materials, tangents, batches, seed, from_rim, flux};
    prepare_bundle(&bundle);
    FOR_TURNS (at, count, MOST_SOURCES, turns)
        cast_ions_from(&shape, &space, &cast, first_item + at, min((uint)MOST_SOURCES, count - at),
                       sources, weights, &bundle);
}
