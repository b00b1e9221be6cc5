/* Neutrals with re-emission. The stored hits make the flux x a sparse linear system,
 * x = mean over rays of (1 at the sky, or kept * x at the element hit), solved by BiCGStab (van der
 * Vorst 1992). Elements come in chunks, each with its own sums, whose order is fixed.
 * The stages share one kernel, since each kernel adds to the first run's compile time. */
#include "wafer/drie/coats.h"

#define SUM_LANES 64

typedef struct chunk_sums {
    float4 lanes[SUM_LANES];
} chunk_sums;

/* Loops over the elements of a chunk, in which `sums.lanes[lane]` belongs to this work-item. */
#define FOR_CHUNK(e, lane, chunk, size, element_count)                                             \
    PLAIN_LOOP                                                                                     \
    for (uint e##_base = (chunk) * (size), e##_stop = min(e##_base + (size), element_count);       \
         e##_base < e##_stop; e##_base += SUM_LANES)                                               \
        PLAIN_LOOP                                                                                 \
    for (uint lane = LANE, e = e##_base + lane; lane < SUM_LANES && e < e##_stop;                  \
         lane += LANES, e += LANES)

ITEM_BODY float4 total_of(global const float4 *sums, uint chunks)
{
    float4 total = 0;
    PLAIN_LOOP
    for (uint chunk = 0; chunk < chunks; chunk++)
        total += sums[chunk];
    return total;
}

INLINE bool has_converged(global const float4 *sizes, uint chunks, float tolerance)
{
    PLAIN_LOOP
    for (uint chunk = 0; chunk < chunks; chunk++)
        if (!(sizes[chunk].x < tolerance))
            return false;
    return true;
}

INLINE float ratio_or_zero(float above, float below)
{
    return below != 0 ? above / below : 0;
}

typedef struct hit_lists {
    uint element_count, rays;
    global const float *open;
    global const uint *hits;
} hit_lists;

INLINE float arriving(const hit_lists *lists, uint e, global const float *leaving)
{
    if (lists->open[e] == 1)
        return leaving[lists->element_count];
    global const uint *hit = lists->hits + HIT_PLACE(e, 0, lists->rays, LANES);
    float a = 0, b = 0, c = 0, d = 0;
    PLAIN_LOOP
    for (uint first = 0; first < lists->rays; first += RAY_BATCH, hit += RAY_BATCH * LANES) {
#pragma unroll
        for (size_t ray = 0; ray < RAY_BATCH; ray += 4) {
            a += leaving[hit[ray * LANES]];
            b += leaving[hit[(ray + 1) * LANES]];
            c += leaving[hit[(ray + 2) * LANES]];
            d += leaving[hit[(ray + 3) * LANES]];
        }
    }
    return ((a + b) + (c + d)) / (float)lists->rays;
}

/* The mean of the fluxes that are known where a fresh element's rays end. */
INLINE float guess_flux(const hit_lists *lists, uint e, global const ss_coat *coats, uint which)
{
    if (lists->open[e] == 1)
        return 1;
    float sum = 0, known = 0;
    PLAIN_LOOP
    for (uint ray = 0; ray < lists->rays; ray++) {
        const uint hit = lists->hits[HIT_PLACE(e, ray, lists->rays, LANES)];
        const float flux = hit < lists->element_count ? coats[hit].flux[which]
                                                      : (float)(hit == lists->element_count);
        sum += max(flux, 0.0f);
        known += flux >= 0;
    }
    return ratio_or_zero(sum, known);
}

typedef struct solver {
    ss_solver_stage now;
    hit_lists lists;
    global float *x, *kept, *r, *shadow_r, *p, *v, *t, *leaving;
    global float4 *sums, *sizes;
    bool converged; /* the stages of an iteration then do nothing */
    float alpha, omega, beta;
} solver;

#define SOLVER_PARAMETERS                                                                          \
    ss_solver_stage now, global const float *open, global const uint *hits, global float *vectors, \
        global float4 *sums

ITEM_BODY solver solver_of(SOLVER_PARAMETERS, bool has_work)
{
    const size_t pitch = VECTOR_PITCH(now.element_count);
    solver own = {.now = now,
                  .lists = {now.element_count, now.rays, open, hits},
                  .x = vectors + VECTOR_X * pitch,
                  .kept = vectors + VECTOR_KEPT * pitch,
                  .r = vectors + VECTOR_R * pitch,
                  .shadow_r = vectors + VECTOR_SHADOW_R * pitch,
                  .p = vectors + VECTOR_P * pitch,
                  .v = vectors + VECTOR_V * pitch,
                  .t = vectors + VECTOR_T * pitch,
                  .leaving = vectors + VECTOR_LEAVING * pitch,
                  .sums = sums,
                  .sizes = sums + now.iteration % 2 * SOLVER_MAX_CHUNKS};
    if (!has_work || now.stage < SOLVE_V || now.stage > SOLVE_FULL_STEP)
        return own;
    own.converged = has_converged(own.sizes, now.chunks, now.tolerance);
    if (own.converged || STAGE_GATHERS(now.stage))
        return own;
    const float rho = total_of(own.sizes, now.chunks).y;
    own.alpha = ratio_or_zero(rho, total_of(sums + SUMS_OF_V * SOLVER_MAX_CHUNKS, now.chunks).z);
    if (now.stage == SOLVE_HALF_STEP)
        return own;
    const float4 of_t = total_of(sums + SUMS_OF_T * SOLVER_MAX_CHUNKS, now.chunks);
    own.omega = ratio_or_zero(of_t.x, of_t.y);
    own.beta =
        ratio_or_zero(of_t.w - own.omega * of_t.z, rho) * ratio_or_zero(own.alpha, own.omega);
    return own;
}

/* What leaves the surface is in `t` for the first residual. */
INLINE void start_element(const solver *own, uint e, const coated_surface *surface)
{
    global const ss_coat *coats = surface->coats;
    const uint which = own->now.which;
    const float bare =
        which == FLUX_BARE ? coats[e].bare : which == FLUX_COVERED && coats[e].film == 0;
    const float known = coats[e].flux[which];
    own->kept[e] = 1 - blend(film_rate(surface).sticking, rate_of(surface, e).sticking, bare);
    own->x[e] =
        known >= 0 && own->lists.open[e] < 1 ? known : guess_flux(&own->lists, e, coats, which);
    own->t[e] = own->kept[e] * own->x[e];
    if (e == 0) {
        const size_t sky = own->now.element_count;
        own->t[sky] = 1;
        own->t[sky + 1] = own->leaving[sky] = own->leaving[sky + 1] = 0;
    }
}

INLINE float gather(const solver *own, uint e)
{
    return arriving(&own->lists, e, own->now.stage == SOLVE_RESIDUAL ? own->t : own->leaving);
}

/* A GPU gathers in a launch of its own, with a work-item for each element, and leaves it here. */
INLINE global float *gathered(const solver *own)
{
    return own->now.stage == SOLVE_T ? own->t : own->v;
}

/* The part of a stage that has no sums. */
ITEM_BODY void solve_elements(solver own, share elements, const coated_surface *surface)
{
    PLAIN_LOOP
    FOR_SHARE (e, elements) {
        if (own.now.stage == SOLVE_START) {
            start_element(&own, e, surface);
        } else if (own.now.stage == SOLVE_HALF_STEP) {
            own.r[e] -= own.alpha * own.v[e];
            own.leaving[e] = own.kept[e] * own.r[e];
        } else if (own.now.stage == SOLVE_KEEP) {
            surface->coats[e].flux[own.now.which] = own.x[e] > 0 ? LESSER(own.x[e], 1.0f) : 0;
        } else if (LANES > 1) {
            gathered(&own)[e] = gather(&own, e);
        }
    }
}

/* These three add an element's terms to `sums`. */
INLINE float4 first_residual(const solver *own, uint e, float arrived, float4 sums)
{
    const float residual = arrived - own->x[e];
    own->r[e] = own->shadow_r[e] = own->p[e] = residual;
    own->leaving[e] = own->kept[e] * residual;
    return (float4)(GREATER(fabs(residual), sums.x), sums.y + residual * residual, sums.zw);
}

/* out = A in, and the products out.in, out.out, shadow_r.out and shadow_r.in. */
INLINE float4 multiply(const solver *own, uint e, float arrived, float4 sums)
{
    const float given = (own->now.stage == SOLVE_V ? own->p : own->r)[e], result = given - arrived;
    const float shadow = own->shadow_r[e];
    gathered(own)[e] = result;
    return sums + (float4)(result, result, shadow, shadow) * (float4)(given, result, result, given);
}

INLINE float4 full_step(const solver *own, uint e, float4 sums)
{
    const float s = own->r[e], p = own->p[e], residual = s - own->omega * own->t[e];
    const float next_p = residual + own->beta * (p - own->omega * own->v[e]);
    own->x[e] += own->alpha * p + own->omega * s;
    own->r[e] = residual;
    own->p[e] = next_p;
    own->leaving[e] = own->kept[e] * next_p;
    /* A NaN must not pass for a small residual. */
    const float size = LESSER(fabs(residual), FLT_MAX);
    return (float4)(GREATER(sums.x, size), sums.y + own->shadow_r[e] * residual, sums.zw);
}

INLINE void store_sums(const solver *own, uint chunk, SHARED const chunk_sums *lanes)
{
    global float4 *sums = own->sums;
    float4 total = 0;
    float largest = 0;
    PLAIN_LOOP
    for (uint lane = 0; lane < SUM_LANES; lane++) {
        total += lanes->lanes[lane];
        largest = GREATER(largest, lanes->lanes[lane].x);
    }
    const uint stage = own->now.stage;
    if (stage == SOLVE_RESIDUAL)
        own->sizes[chunk] = (float4)(largest, total.y, 0, 0);
    else if (stage == SOLVE_FULL_STEP)
        sums[(own->now.iteration + 1) % 2 * SOLVER_MAX_CHUNKS + chunk] =
            (float4)(largest, total.y, own->sizes[chunk].z + !own->converged, 0);
    else
        sums[(stage == SOLVE_V ? SUMS_OF_V : SUMS_OF_T) * SOLVER_MAX_CHUNKS + chunk] = total;
}

GROUP_BODY void solve_chunk(solver own, uint chunk, SHARED chunk_sums *lanes)
{
    const uint stage = own.now.stage, size = own.converged ? 0 : own.now.chunk_size;
    PLAIN_LOOP
    FOR_LANES (lane, SUM_LANES)
        lanes->lanes[lane] = 0;
    FOR_CHUNK (e, lane, chunk, stage == SOLVE_FULL_STEP ? size : 0, own.now.element_count)
        lanes->lanes[lane] = full_step(&own, e, lanes->lanes[lane]);
    FOR_CHUNK (e, lane, chunk, stage == SOLVE_FULL_STEP ? 0 : size, own.now.element_count) {
        const float arrived = LANES == 1 ? gather(&own, e) : gathered(&own)[e];
        lanes->lanes[lane] = stage == SOLVE_RESIDUAL
                                 ? first_residual(&own, e, arrived, lanes->lanes[lane])
                                 : multiply(&own, e, arrived, lanes->lanes[lane]);
    }
    SYNC();
    if (LANE == 0)
        store_sums(&own, chunk, lanes);
    SYNC();
}

#if LANES == 1
INLINE solver solver_for(uint stage, uint iteration, SOLVER_PARAMETERS)
{
    now.stage = stage;
    now.iteration = iteration;
    now.tolerance = max(TOLERANCE_AFTER(iteration), LEAST_TOLERANCE);
    return solver_of(now, open, hits, vectors, sums, true);
}

ITEM_BODY void solve_whole(SOLVER_PARAMETERS, const coated_surface *surface, chunk_sums *lanes)
{
    bool converged = false;
    uint stage = SOLVE_START, iteration = 0;
    while (stage <= SOLVE_KEEP) {
        const solver own = solver_for(stage, iteration, now, open, hits, vectors, sums);
        if (stage == SOLVE_V && (own.converged || iteration == ITERATIONS_PER_START)) {
            converged = own.converged;
            stage = SOLVE_KEEP;
            continue;
        }
        if (!STAGE_SUMS(stage))
            solve_elements(own, (share){0, now.element_count, 1}, surface);
        PLAIN_LOOP
        for (uint chunk = 0; chunk < now.chunks && STAGE_SUMS(stage); chunk++)
            solve_chunk(own, chunk, lanes);
        iteration += stage == SOLVE_FULL_STEP;
        stage = stage == SOLVE_FULL_STEP ? SOLVE_V : stage + 1;
    }
    sums[0] = (float4)(converged, (float)iteration, 0, 0);
}
#endif

KERNEL solve_flux(SLICE_PARAMETERS, SOLVER_PARAMETERS, COATED_PARAMETERS)
{
    SHARED chunk_sums lanes;
    COATED_SURFACE(surface);
#if LANES == 1
    if (count > 0 && now.stage == SOLVE_WHOLE) {
        solve_whole(now, open, hits, vectors, sums, &surface, &lanes);
        return;
    }
#endif
    const solver own = solver_of(now, open, hits, vectors, sums, count > 0);
    solve_elements(own, item_share(first_item, now.by_chunks || own.converged ? 0 : count),
                   &surface);
    FOR_SHARE (chunk, group_share(first_item, now.by_chunks ? count : 0))
        solve_chunk(own, chunk, &lanes);
}
