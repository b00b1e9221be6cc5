#include "wafer/drie/flux.h"

#include "wafer/slices.h"

#include <math.h>

enum {
    SMALLEST_CHUNK = 256,
    ITERATIONS_PER_START = 150,
    MAX_STARTS = 4,
    /* For ss_slice_items(). */
    RAYS_AT_ONCE = 1 << 17,
    HITS_AT_ONCE = 1 << 24
};

static surfsim_status tabulate_tangents(surfsim_context *ctx, ss_flux *flux, double exponent)
{
    if (flux->tangents_exponent == exponent)
        return SURFSIM_OK;
    float tangents[ION_QUANTILES];
    for (int q = 0; q < ION_QUANTILES; q++)
        tangents[q] = (float)sqrt(expm1(-2 * log((q + 0.5) / ION_QUANTILES) / (exponent + 1)));
    SS_TRY(ss_buffer_reserve(ctx, &flux->tangents, sizeof tangents));
    SS_TRY(ss_buffer_write(ctx, &flux->tangents, 0, sizeof tangents, tangents));
    flux->tangents_exponent = exponent;
    return SURFSIM_OK;
}

/* For ss_slice_items(). A ray along a wall takes a step for each cell. */
static uint32_t casting_at_once(const ss_shape *shape, uint32_t rays)
{
    return RAYS_AT_ONCE / rays / (uint32_t)(shape->slab.bricks_z / 64 + 1);
}

surfsim_status ss_flux_cast_ions(surfsim_context *ctx, ss_flux *flux, const ss_shape *shape,
                                 const ss_layer_table *layers, double exponent, uint32_t seed)
{
    const uint32_t batches = isinf(exponent) ? 1 : 4 * flux->rays / RAY_BATCH;
    SS_TRY(tabulate_tangents(ctx, flux, exponent));
    SS_TRY(ss_buffer_reserve(ctx, &flux->ions, shape->element_count * sizeof(float)));
    return SS_RUN_IN_SLICES(ctx, &ss_program_drie, "cast_ions", shape->element_count,
                            casting_at_once(shape, batches * RAY_BATCH / 2), SS_SHAPE(*shape),
                            SS_BUFFER(shape->peak), SS_BUFFER(layers->materials),
                            SS_BUFFER(flux->tangents), SS_UINT(batches), SS_UINT(seed),
                            SS_UINT(flux->from_rim), SS_BUFFER(flux->ions));
}

surfsim_status ss_flux_cast_neutrals(surfsim_context *ctx, ss_flux *flux, const ss_shape *shape,
                                     uint32_t seed)
{
    const size_t count = shape->element_count;
    SS_TRY(ss_buffer_reserve(ctx, &flux->open, count * sizeof(float)));
    const size_t lanes = ss_device_of(ctx)->lanes, padded = (count + lanes - 1) / lanes * lanes;
    if (flux->transport == TRANSPORT_REEMISSION)
        SS_TRY(ss_buffer_reserve(ctx, &flux->hits, padded * flux->rays * sizeof(uint32_t)));
    return SS_RUN_IN_SLICES(ctx, &ss_program_drie, "cast_neutrals", shape->element_count,
                            casting_at_once(shape, flux->rays), SS_UINT(shape->element_count),
                            SS_SHAPE(*shape), SS_BUFFER(shape->peak), SS_UINT(flux->rays),
                            SS_UINT(seed), SS_UINT(flux->transport), SS_BUFFER(flux->open),
                            SS_BUFFER(flux->hits));
}

typedef struct solve {
    surfsim_context *ctx;
    ss_flux *flux;
    uint32_t element_count, chunk_size, chunks;
} solve;

#define HITS(job)                                                                                  \
    SS_UINT((job)->element_count), SS_UINT((job)->flux->rays), SS_BUFFER((job)->flux->open),       \
        SS_BUFFER((job)->flux->hits)
#define VECTOR(job, name) SS_BUFFER((job)->flux->vectors[name])

static uint32_t chunks_at_once(const solve *job)
{
    return HITS_AT_ONCE / job->flux->rays / job->chunk_size;
}

/* For the largest residual. The error is that times the system's condition, which grows as the
 * square of the iterations that it takes. */
static float tolerance_after(uint32_t iterations)
{
    return fmaxf(2e-3F / (1 + (float)(iterations * iterations) / 4), 2e-6F);
}

static surfsim_status multiply(const solve *job, uint32_t iteration, int in, int out)
{
    const ss_flux *flux = job->flux;
    return SS_RUN_IN_SLICES(job->ctx, &ss_program_drie, "multiply", job->chunks,
                            chunks_at_once(job), SS_UINT(job->chunks), SS_UINT(job->chunk_size),
                            HITS(job), SS_BUFFER(flux->sizes[iteration % 2]),
                            SS_FLOAT(tolerance_after(iteration)), VECTOR(job, in),
                            VECTOR(job, SS_LEAVING), VECTOR(job, SS_SHADOW_R), VECTOR(job, out),
                            SS_BUFFER(flux->products[out == SS_T]));
}

/* Once the solve has converged this does nothing. */
static surfsim_status iterate(const solve *job, uint32_t iteration)
{
    const ss_flux *flux = job->flux;
    const ss_buffer *sizes = &flux->sizes[iteration % 2];
    const float tolerance = tolerance_after(iteration);
    SS_TRY(multiply(job, iteration, SS_P, SS_V));
    SS_TRY(SS_RUN(job->ctx, &ss_program_drie, "half_step", job->element_count, SS_UINT(job->chunks),
                  SS_BUFFER(*sizes), SS_FLOAT(tolerance), SS_BUFFER(flux->products[0]),
                  VECTOR(job, SS_KEPT), VECTOR(job, SS_V), VECTOR(job, SS_R),
                  VECTOR(job, SS_LEAVING)));
    SS_TRY(multiply(job, iteration, SS_R, SS_T));
    return SS_RUN(job->ctx, &ss_program_drie, "full_step", job->chunks, SS_UINT(job->chunk_size),
                  SS_UINT(job->element_count), SS_BUFFER(*sizes), SS_FLOAT(tolerance),
                  SS_BUFFER(flux->products[0]), SS_BUFFER(flux->products[1]), VECTOR(job, SS_KEPT),
                  VECTOR(job, SS_V), VECTOR(job, SS_T), VECTOR(job, SS_SHADOW_R), VECTOR(job, SS_X),
                  VECTOR(job, SS_R), VECTOR(job, SS_P), VECTOR(job, SS_LEAVING),
                  SS_BUFFER(flux->sizes[(iteration + 1) % 2]));
}

static surfsim_status iterate_until_converged(const solve *job, uint32_t *expected, bool *converged)
{
    float sizes[SOLVER_MAX_CHUNKS][4];
    const uint32_t between_asking =
        ss_slice_items(job->ctx, chunks_at_once(job)) / (2 * job->chunks) + 1;
    uint32_t queued = 0;
    for (uint32_t batch = SS_MAX(*expected, 1); queued < ITERATIONS_PER_START;
         batch = 1 + queued / 8) {
        for (const uint32_t end = SS_MIN(queued + batch, ITERATIONS_PER_START); queued < end;
             queued++) {
            SS_TRY(iterate(job, queued));
            if ((queued + 1) % between_asking == 0)
                SS_TRY(ss_wait_and_allow_cancel(job->ctx));
        }
        SS_TRY(ss_buffer_read(job->ctx, &job->flux->sizes[queued % 2], 0,
                              job->chunks * sizeof *sizes, sizes));
        *converged = true;
        for (uint32_t chunk = 0; chunk < job->chunks; chunk++)
            *converged &= sizes[chunk][0] < tolerance_after(queued);
        if (*converged)
            break;
    }
    *expected = (uint32_t)sizes[0][2];
    return SURFSIM_OK;
}

static surfsim_status reserve_vectors(const solve *job)
{
    ss_flux *flux = job->flux;
    for (int v = 0; v < SS_VECTOR_COUNT; v++)
        SS_TRY(ss_buffer_reserve(job->ctx, &flux->vectors[v],
                                 ((size_t)job->element_count + 2) * sizeof(float)));
    for (int pair = 0; pair < 2; pair++) {
        SS_TRY(
            ss_buffer_reserve(job->ctx, &flux->sizes[pair], sizeof(float[SOLVER_MAX_CHUNKS][4])));
        SS_TRY(ss_buffer_reserve(job->ctx, &flux->products[pair],
                                 sizeof(float[SOLVER_MAX_CHUNKS][4])));
    }
    return SURFSIM_OK;
}

surfsim_status ss_flux_set(surfsim_context *ctx, const ss_buffer *values, const ss_shape *shape,
                           uint32_t which)
{
    return SS_RUN(ctx, &ss_program_drie, "keep_flux", shape->element_count, SS_BUFFER(*values),
                  SS_UINT(which), SS_BUFFER(shape->coats));
}

surfsim_status ss_flux_solve(surfsim_context *ctx, ss_flux *flux, const ss_shape *shape,
                             const ss_layer_table *layers, const ss_buffer *rates, uint32_t which)
{
    const uint32_t count = shape->element_count;
    if (flux->transport == TRANSPORT_BATH || count == 0)
        return ss_flux_set(ctx, &flux->open, shape, which);
    if (flux->transport != TRANSPORT_REEMISSION)
        return SS_RUN_IN_SLICES(ctx, &ss_program_drie, "smooth_shadows", count, SS_ELEMENTS_AT_ONCE,
                                SS_SHAPE(*shape), SS_BUFFER(flux->open), SS_UINT(which),
                                SS_BUFFER(shape->coats));
    const uint32_t chunk_size = SMALLEST_CHUNK * (count / (SMALLEST_CHUNK * SOLVER_MAX_CHUNKS) + 1);
    const solve job = {ctx, flux, count, chunk_size, (count + chunk_size - 1) / chunk_size};
    SS_TRY(reserve_vectors(&job));
    /* BiCGStab can break down; it then starts again from what it has. */
    bool converged = false;
    for (int start = 0; start < MAX_STARTS && !converged; start++) {
        SS_TRY(SS_RUN_IN_SLICES(
            ctx, &ss_program_drie, "start_flux", count, HITS_AT_ONCE / 4 / flux->rays, HITS(&job),
            SS_BUFFER(shape->elements), SS_BUFFER(shape->coats), SS_UINT(which), SS_BUFFER(*rates),
            SS_UINT(layers->count), VECTOR(&job, SS_KEPT), VECTOR(&job, SS_X), VECTOR(&job, SS_T)));
        SS_TRY(SS_RUN_IN_SLICES(ctx, &ss_program_drie, "first_residual", job.chunks,
                                chunks_at_once(&job), SS_UINT(chunk_size), HITS(&job),
                                VECTOR(&job, SS_KEPT), VECTOR(&job, SS_X), VECTOR(&job, SS_T),
                                VECTOR(&job, SS_R), VECTOR(&job, SS_SHADOW_R), VECTOR(&job, SS_P),
                                VECTOR(&job, SS_LEAVING), SS_BUFFER(flux->sizes[0])));
        SS_TRY(iterate_until_converged(&job, &flux->expected_iterations[which], &converged));
        SS_TRY(ss_flux_set(ctx, &flux->vectors[SS_X], shape, which));
    }
    flux->stalled |= !converged;
    return SURFSIM_OK;
}

void ss_flux_release(surfsim_context *ctx, ss_flux *flux)
{
    ss_buffer *buffers[] = {&flux->open,        &flux->hits,       &flux->ions,
                            &flux->tangents,    &flux->sizes[0],   &flux->sizes[1],
                            &flux->products[0], &flux->products[1]};
    for (size_t b = 0; b < SS_COUNT(buffers); b++)
        ss_buffer_release(ctx, buffers[b]);
    for (int v = 0; v < SS_VECTOR_COUNT; v++)
        ss_buffer_release(ctx, &flux->vectors[v]);
    *flux = (ss_flux){0};
}
