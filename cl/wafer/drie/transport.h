/* Neutrals with re-emission. The stored hits make the flux x a sparse linear system,
 * x = mean over rays of (1 at the sky, or kept * x at the element hit), solved by BiCGStab (van der
 * Vorst 1992). Elements come in chunks, each with its own sums, whose order is fixed. Every vector
 * that is gathered has two more entries, for the sky and for lost rays. */
#include "wafer/drie/shape.h"

#define SUM_LANES 64

typedef struct chunk_sums {
    float4 lanes[SUM_LANES];
} chunk_sums;

/* Loops over the elements of a chunk, in which `sums.lanes[lane]` belongs to this work-item. */
#define FOR_CHUNK(e, lane, chunk, size, element_count)                                             \
    for (uint e##_base = (chunk) * (size), e##_stop = min(e##_base + (size), element_count);       \
         e##_base < e##_stop; e##_base += SUM_LANES)                                               \
        for (uint lane = LANE, e = e##_base + lane; lane < SUM_LANES && e < e##_stop;              \
             lane += LANES, e += LANES)

INLINE void clear_sums(SHARED chunk_sums *sums)
{
    FOR_LANES (lane, SUM_LANES)
        sums->lanes[lane] = 0;
}

/* With `x_is_max` the first component is the largest, not the sum. */
INLINE void store_sums(SHARED chunk_sums *sums, bool x_is_max, global float4 *out)
{
    SYNC();
    if (LANE == 0) {
        float4 total = 0;
        float largest = 0;
        PLAIN_LOOP
        for (uint lane = 0; lane < SUM_LANES; lane++) {
            total += sums->lanes[lane];
            largest = GREATER(largest, sums->lanes[lane].x);
        }
        *out = (float4)(x_is_max ? largest : total.x, total.yzw);
    }
    SYNC();
}

INLINE float4 total_of(global const float4 *sums, uint chunks)
{
    float4 total = 0;
    PLAIN_LOOP
    for (uint chunk = 0; chunk < chunks; chunk++)
        total += sums[chunk];
    return total;
}

/* A chunk's `sizes` are its largest residual, its part of rho, and the iterations so far. */
INLINE bool has_converged(global const float4 *sizes, uint chunks, float tolerance)
{
    bool converged = true;
    PLAIN_LOOP
    for (uint chunk = 0; chunk < chunks; chunk++)
        converged &= sizes[chunk].x < tolerance;
    return converged;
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

#define HIT_PARAMETERS                                                                             \
    uint element_count, uint rays, global const float *open, global const uint *hits
#define HIT_LISTS(name) const hit_lists name = {element_count, rays, open, hits}

INLINE float arriving(const hit_lists *lists, uint e, global const float *leaving)
{
    if (lists->open[e] == 1)
        return leaving[lists->element_count];
    global const uint *hit = lists->hits + HIT_PLACE(e, 0, lists->rays, LANES);
    float a = 0, b = 0, c = 0, d = 0;
    for (uint first = 0; first < lists->rays; first += RAY_BATCH) {
#pragma unroll
        for (uint ray = first; ray < first + RAY_BATCH; ray += 4) {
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

/* `rates` has a row for each layer, then the film's. */
KERNEL start_flux(SLICE_PARAMETERS, HIT_PARAMETERS, global const ss_element *elements,
                  global const ss_coat *coats, uint which, global const ss_rate *rates,
                  uint layer_count, global float *kept, global float *x, global float *leaving)
{
    HIT_LISTS(lists);
    FOR_SLICE (e) {
        const ss_coat coat = coats[e];
        const float bare = which == FLUX_BARE ? coat.bare : which == FLUX_COVERED && coat.film == 0;
        const float known = coats[e].flux[which];
        kept[e] = 1 - blend(rates[layer_count].sticking, rates[elements[e].layer].sticking, bare);
        x[e] = known >= 0 && open[e] < 1 ? known : guess_flux(&lists, e, coats, which);
        leaving[e] = kept[e] * x[e];
        if (e == 0) {
            leaving[element_count] = 1;
            leaving[element_count + 1] = 0;
        }
    }
}

KERNEL first_residual(SLICE_PARAMETERS, uint chunk_size, HIT_PARAMETERS, global const float *kept,
                      global const float *x, global const float *leaving_x, global float *r,
                      global float *shadow_r, global float *p, global float *leaving,
                      global float4 *sizes)
{
    SHARED chunk_sums sums;
    HIT_LISTS(lists);
    FOR_GROUP_SLICE (chunk) {
        clear_sums(&sums);
        FOR_CHUNK (e, lane, chunk, chunk_size, element_count) {
            const float residual = arriving(&lists, e, leaving_x) - x[e];
            r[e] = shadow_r[e] = p[e] = residual;
            leaving[e] = kept[e] * residual;
            if (e == 0)
                leaving[element_count] = leaving[element_count + 1] = 0;
            sums.lanes[lane].x = max(sums.lanes[lane].x, fabs(residual));
            sums.lanes[lane].y += residual * residual;
        }
        store_sums(&sums, true, sizes + chunk);
    }
}

/* out = A in, and the products out.in, out.out, shadow_r.out and shadow_r.in. */
KERNEL multiply(SLICE_PARAMETERS, uint chunks, uint chunk_size, HIT_PARAMETERS,
                global const float4 *sizes, float tolerance, global const float *in,
                global const float *leaving, global const float *shadow_r, global float *out,
                global float4 *products)
{
    SHARED chunk_sums sums;
    HIT_LISTS(lists);
    count = count > 0 && has_converged(sizes, chunks, tolerance) ? 0 : count;
    FOR_GROUP_SLICE (chunk) {
        clear_sums(&sums);
        FOR_CHUNK (e, lane, chunk, chunk_size, element_count) {
            const float given = in[e], result = given - arriving(&lists, e, leaving);
            out[e] = result;
            sums.lanes[lane] += (float4)(result, result, shadow_r[e], shadow_r[e]) *
                                (float4)(given, result, result, given);
        }
        store_sums(&sums, false, products + chunk);
    }
}

/* Turns r into s = r - alpha v. */
KERNEL half_step(uint count, uint chunks, global const float4 *sizes, float tolerance,
                 global const float4 *products_v, global const float *kept, global const float *v,
                 global float *r, global float *leaving)
{
    if (count == 0 || has_converged(sizes, chunks, tolerance))
        return;
    const float alpha = ratio_or_zero(total_of(sizes, chunks).y, total_of(products_v, chunks).z);
    FOR_ITEMS (e, count) {
        r[e] -= alpha * v[e];
        leaving[e] = kept[e] * r[e];
    }
}

KERNEL full_step(uint count, uint chunk_size, uint element_count, global const float4 *sizes,
                 float tolerance, global const float4 *products_v, global const float4 *products_t,
                 global const float *kept, global const float *v, global const float *t,
                 global const float *shadow_r, global float *x, global float *r, global float *p,
                 global float *leaving, global float4 *next_sizes)
{
    SHARED chunk_sums sums;
    const bool converged = has_converged(sizes, count, tolerance);
    const float rho = total_of(sizes, count).y;
    const float alpha = ratio_or_zero(rho, total_of(products_v, count).z);
    const float4 of_t = total_of(products_t, count);
    const float omega = ratio_or_zero(of_t.x, of_t.y);
    const float beta = ratio_or_zero(of_t.w - omega * of_t.z, rho) * ratio_or_zero(alpha, omega);
    FOR_GROUP_ITEMS (chunk, count) {
        clear_sums(&sums);
        FOR_CHUNK (e, lane, chunk, converged ? 0 : chunk_size, element_count) {
            const float residual = r[e] - omega * t[e];
            x[e] += alpha * p[e] + omega * r[e];
            r[e] = residual;
            p[e] = residual + beta * (p[e] - omega * v[e]);
            leaving[e] = kept[e] * p[e];
            /* A NaN must not pass for a small residual. */
            const float size = fabs(residual) < FLT_MAX ? fabs(residual) : FLT_MAX;
            sums.lanes[lane].x = GREATER(sums.lanes[lane].x, size);
            sums.lanes[lane].y += shadow_r[e] * residual;
        }
        if (LANE == 0)
            sums.lanes[0].z = sizes[chunk].z + !converged;
        store_sums(&sums, true, next_sizes + chunk);
    }
}

KERNEL keep_flux(uint count, global const float *x, uint which, global ss_coat *coats)
{
    PLAIN_LOOP
    FOR_ITEMS (e, count)
        coats[e].flux[which] = x[e] > 0 ? min(x[e], 1.0f) : 0;
}
