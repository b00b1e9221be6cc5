#include "geometry/poisson/samples.h"

#include "geometry/mesh.h"
#include "geometry/poisson/orient.h"
#include "parallel/sort.h"

#include <float.h>

#define CUBE_OVER_EXTENT 1.25
/* Points that stray less than this share of their extent from one line lie on it. */
#define LEAST_WIDTH 1e-5
/* Doubles must resolve the extent this finely, where the points lie. */
#define LEAST_STEPS 1e6
/* Halving the cells of a densely sampled surface fills four times as many. This is the growth into
 * cells that hold about one sample each. */
#define SURFACE_GROWTH 2.3

enum {
    BRICK_KEY_BITS = 30,
    /* A sort cannot be cancelled, so more samples than this are sorted a few bits at a time. */
    SORTED_AT_ONCE = 1 << 22,
    BITS_AT_ONCE = 10
};

typedef struct cloud {
    const ss_vec3 *points, *normals;
    size_t count;
} cloud;

static double largest_part(ss_vec3 v)
{
    const ss_vec3 size = {fabs(v.x), fabs(v.y), fabs(v.z)};
    return SS_MAX(SS_MAX(size.x, size.y), size.z);
}

static bool is_used(const cloud *given, size_t i)
{
    if (!given->normals)
        return true;
    const ss_vec3 n = given->normals[i];
    return isfinite(n.x) && isfinite(n.y) && isfinite(n.z) && largest_part(n) >= DBL_MIN;
}

static surfsim_status measure(surfsim_context *ctx, const cloud *given, ss_samples *samples)
{
    samples->bounds = SS_EMPTY_BOX;
    samples->has_normals = given->normals != NULL;
    for (size_t i = 0; i < given->count; i++) {
        SS_TRY(ss_poll(ctx, i));
        if (is_used(given, i)) {
            samples->bounds = ss_box_with(samples->bounds, given->points[i]);
            samples->count++;
        }
    }
    return SURFSIM_OK;
}

static surfsim_status place_cube(surfsim_context *ctx, ss_samples *samples)
{
    const ss_box box = samples->bounds;
    const ss_vec3 size = ss_sub(box.high, box.low);
    const double extent = largest_part(size);
    const double farthest = fmax(largest_part(box.low), largest_part(box.high));
    if (extent == 0)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "every point is at (%g, %g, %g); a surface needs points that are spread out",
                       box.low.x, box.low.y, box.low.z);
    if (farthest > 1e100 || extent < 1e-100 || extent < LEAST_STEPS * DBL_EPSILON * farthest)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "the points span %g and reach %g from the origin, which double precision "
                       "cannot resolve; shift or scale them",
                       extent, farthest);
    samples->side = CUBE_OVER_EXTENT * extent;
    const ss_vec3 cube = {samples->side, samples->side, samples->side};
    samples->corner = ss_add(box.low, ss_scale(ss_sub(size, cube), 0.5));
    return SURFSIM_OK;
}

static bool lies_on_a_line(const poisson_patch *samples, uint32_t count)
{
    const ss_vec3 start = ss_widen(samples[0].centre);
    /* Some point is half the extent from the first, and any such gives the direction. */
    ss_vec3 along = {0};
    for (uint32_t i = 1; i < count && ss_norm2(along) < 0.1; i++)
        along = ss_sub(ss_widen(samples[i].centre), start);
    along = ss_unit(along);
    for (uint32_t i = 1; i < count; i++)
        if (ss_norm2(ss_cross(along, ss_sub(ss_widen(samples[i].centre), start))) >
            LEAST_WIDTH * LEAST_WIDTH)
            return false;
    return true;
}

static surfsim_status upload(surfsim_context *ctx, const cloud *given, const ss_samples *samples,
                             ss_buffer *out)
{
    void *memory;
    SS_TRY(ss_buffer_create_dense(ctx, samples->count * sizeof(poisson_patch), out));
    SS_TRY(ss_buffer_map(ctx, out, SS_OVERWRITE, &memory));
    poisson_patch *next = memory;
    surfsim_status status = SURFSIM_OK;
    for (size_t i = 0; i < given->count && status == SURFSIM_OK; i++) {
        status = ss_poll(ctx, i);
        if (!is_used(given, i))
            continue;
        const ss_vec3 p = ss_in_cube(samples, given->points[i]);
        ss_vec3 n = {0};
        if (given->normals)
            n = ss_unit(ss_scale(given->normals[i], 1 / largest_part(given->normals[i])));
        *next++ = (poisson_patch){
            {(float)p.x, (float)p.y, (float)p.z}, 1, {(float)n.x, (float)n.y, (float)n.z}, 0};
    }
    const bool is_line = status == SURFSIM_OK && lies_on_a_line(memory, samples->count);
    ss_buffer_unmap(ctx, out, memory);
    if (is_line)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "all %u points lie on one line; a surface needs points that are spread out",
                       samples->count);
    return status;
}

/* A cell's key has 36 bits: its place in a brick is sorted first, and then the brick's. */
static surfsim_status find_order(surfsim_context *ctx, const ss_buffer *patches, uint32_t count,
                                 ss_buffer *keys, ss_buffer *order)
{
    SS_TRY(ss_buffer_create_dense(ctx, count * sizeof(uint32_t), keys));
    SS_TRY(SS_POISSON_RUN(ctx, "sample_keys", count, SS_LIGHT_ITEMS, *keys, SS_BUFFER(*patches),
                          SS_BUFFER(*order), SS_UINT(0), SS_UINT(POISSON_NODES - 1),
                          SS_BUFFER(*keys)));
    SS_TRY(ss_sort_order(ctx, keys, count, order));
    const uint32_t bits = count > SORTED_AT_ONCE ? BITS_AT_ONCE : BRICK_KEY_BITS;
    for (uint32_t low = 0; low < BRICK_KEY_BITS; low += bits) {
        SS_TRY(SS_POISSON_RUN(ctx, "sample_keys", count, SS_LIGHT_ITEMS, *keys, SS_BUFFER(*patches),
                              SS_BUFFER(*order), SS_UINT(2), SS_UINT(((1U << bits) - 1) << low),
                              SS_BUFFER(*keys)));
        SS_TRY(ss_sort(ctx, keys, order, count));
    }
    return SURFSIM_OK;
}

surfsim_status ss_sort_patches(surfsim_context *ctx, const ss_buffer *patches, uint32_t count,
                               ss_buffer *sorted)
{
    ss_buffer keys = {0}, order = {0};
    surfsim_status status = find_order(ctx, patches, count, &keys, &order);
    if (status == SURFSIM_OK)
        status = ss_buffer_create_dense(ctx, patches->bytes, sorted);
    if (status == SURFSIM_OK)
        status = SS_POISSON_RUN(ctx, "gather_samples", count, SS_LIGHT_ITEMS, *sorted,
                                SS_BUFFER(*patches), SS_BUFFER(order), SS_BUFFER(*sorted));
    ss_buffer_release(ctx, &keys);
    ss_buffer_release(ctx, &order);
    return status;
}

static surfsim_status count_cells(surfsim_context *ctx, ss_buffer *partings, ss_samples *samples)
{
    uint32_t *cells = samples->cells;
    SS_TRY(ss_buffer_create_zeroed(ctx, sizeof samples->cells, partings));
    SS_TRY(SS_POISSON_RUN(ctx, "count_partings", samples->count, SS_LIGHT_ITEMS, *partings,
                          SS_BUFFER(samples->sorted), SS_BUFFER(*partings)));
    SS_TRY(ss_buffer_read(ctx, partings, 0, sizeof samples->cells, cells));
    samples->spacing_depth = POISSON_FULL_DEPTH;
    for (uint32_t depth = 1; depth <= POISSON_MAX_DEPTH; depth++) {
        cells[depth] += cells[depth - 1];
        if (depth > POISSON_FULL_DEPTH && cells[depth] >= SURFACE_GROWTH * cells[depth - 1])
            samples->spacing_depth = depth;
    }
    return SURFSIM_OK;
}

surfsim_status ss_samples_create(surfsim_context *ctx, const double *xyz, const double *normals,
                                 size_t count, ss_samples *out)
{
    *out = (ss_samples){0};
    SS_TRY(ss_require_points(ctx, "point", xyz, count));
    if (count < 3)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "the point count is %zu; a surface needs at least 3", count);
    cloud given = {(const ss_vec3 *)xyz, (const ss_vec3 *)normals, count};
    SS_TRY(measure(ctx, &given, out));
    if (out->count < count && out->count <= count / 2) {
        ss_warn(ctx, "%zu of %zu normals are zero or not finite, so all are estimated anew",
                count - out->count, count);
        given.normals = NULL;
        out->count = 0;
        SS_TRY(measure(ctx, &given, out));
    } else if (out->count < count) {
        ss_warn(ctx, "left out %zu of %zu points, whose normals are zero or not finite",
                count - out->count, count);
    }
    SS_TRY(place_cube(ctx, out));

    ss_buffer unsorted = {0}, partings = {0};
    surfsim_status status = upload(ctx, &given, out, &unsorted);
    if (status == SURFSIM_OK)
        status = ss_sort_patches(ctx, &unsorted, out->count, &out->sorted);
    if (status == SURFSIM_OK)
        status = count_cells(ctx, &partings, out);
    ss_buffer_release(ctx, &unsorted);
    ss_buffer_release(ctx, &partings);
    return status;
}
