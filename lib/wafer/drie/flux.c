#include "wafer/drie/flux.h"

#include "wafer/slices.h"

#include <math.h>

enum {
    SMALLEST_CHUNK = 256,
    /* Up to this many hits, a CPU's launches would cost more than its other cores gain. */
    HITS_FOR_ONE_CORE = 3 << 16,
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
    return SS_RUN_IN_SLICES(
        ctx, &ss_program_drie, "cast_ions", shape->element_count,
        casting_at_once(shape, batches * RAY_BATCH / 2), SS_BUFFER(shape->turns), SS_SHAPE(*shape),
        SS_BUFFER(shape->peak), SS_BUFFER(layers->materials), SS_BUFFER(flux->tangents),
        SS_UINT(batches), SS_UINT(seed), SS_UINT(flux->from_rim), SS_BUFFER(flux->ions));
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
                            casting_at_once(shape, flux->rays), SS_BUFFER(shape->turns),
                            SS_UINT(shape->element_count), SS_SHAPE(*shape), SS_BUFFER(shape->peak),
                            SS_UINT(flux->rays), SS_UINT(seed), SS_UINT(flux->transport),
                            SS_BUFFER(flux->open), SS_BUFFER(flux->hits));
}

typedef struct solve {
    surfsim_context *ctx;
    const ss_flux *flux;
    const ss_shape *shape;
    ss_buffer vectors, rates;
    uint32_t layer_count, which, chunk_size, chunks;
} solve;

typedef float chunk_sums[SOLVER_MAX_CHUNKS][4];

static uint32_t chunks_at_once(const solve *job)
{
    return HITS_AT_ONCE / job->flux->rays / job->chunk_size;
}

static float tolerance_after(uint32_t iterations)
{
    return fmaxf(TOLERANCE_AFTER(iterations), LEAST_TOLERANCE);
}

static surfsim_status launch(const solve *job, ss_solver_stage now, uint32_t items,
                             uint32_t at_once)
{
    const ss_flux *flux = job->flux;
    now.tolerance = tolerance_after(now.iteration);
    now.element_count = job->shape->element_count;
    now.chunk_size = job->chunk_size;
    now.chunks = job->chunks;
    now.rays = flux->rays;
    now.which = job->which;
    return SS_RUN_IN_SLICES(job->ctx, &ss_program_drie, "solve_flux", items, at_once, SS_VALUE(now),
                            SS_BUFFER(flux->open), SS_BUFFER(flux->hits), SS_BUFFER(job->vectors),
                            SS_BUFFER(flux->sums), SS_BUFFER(job->shape->elements),
                            SS_BUFFER(job->shape->coats), SS_BUFFER(job->rates),
                            SS_UINT(job->layer_count));
}

static surfsim_status run_stage(const solve *job, uint32_t stage, uint32_t iteration)
{
    const uint32_t at_once = stage == SOLVE_START   ? HITS_AT_ONCE / 4 / job->flux->rays
                             : STAGE_GATHERS(stage) ? HITS_AT_ONCE / job->flux->rays
                                                    : HITS_AT_ONCE / 4;
    ss_solver_stage now = {.stage = stage, .iteration = iteration};
    if (!STAGE_SUMS(stage) || (STAGE_GATHERS(stage) && ss_device_of(job->ctx)->lanes > 1))
        SS_TRY(launch(job, now, job->shape->element_count, at_once));
    now.by_chunks = true;
    return STAGE_SUMS(stage) ? launch(job, now, job->chunks, at_once / job->chunk_size)
                             : SURFSIM_OK;
}

/* Once the solve has converged this does nothing. */
static surfsim_status iterate(const solve *job, uint32_t iteration)
{
    for (uint32_t stage = SOLVE_V; stage <= SOLVE_FULL_STEP; stage++)
        SS_TRY(run_stage(job, stage, iteration));
    return SURFSIM_OK;
}

/* `iterations` starts as a guess, which decides only how often the host looks. */
static surfsim_status solve_in_stages(const solve *job, uint32_t *iterations, bool *converged)
{
    SS_TRY(run_stage(job, SOLVE_START, 0));
    SS_TRY(run_stage(job, SOLVE_RESIDUAL, 0));
    chunk_sums sizes;
    const uint32_t between_asking =
        ss_slice_items(job->ctx, chunks_at_once(job)) / (2 * job->chunks) + 1;
    uint32_t queued = 0;
    for (uint32_t batch = SS_MAX(*iterations, 1); queued < ITERATIONS_PER_START;
         batch = 1 + queued / 8) {
        for (const uint32_t end = SS_MIN(queued + batch, ITERATIONS_PER_START); queued < end;
             queued++) {
            SS_TRY(iterate(job, queued));
            if ((queued + 1) % between_asking == 0)
                SS_TRY(ss_wait_and_allow_cancel(job->ctx));
        }
        SS_TRY(ss_buffer_read(job->ctx, &job->flux->sums, queued % 2 * sizeof sizes,
                              job->chunks * sizeof *sizes, sizes));
        *converged = true;
        for (uint32_t chunk = 0; chunk < job->chunks; chunk++)
            *converged &= sizes[chunk][0] < tolerance_after(queued);
        if (*converged)
            break;
    }
    *iterations = (uint32_t)sizes[0][2];
    return run_stage(job, SOLVE_KEEP, 0);
}

static surfsim_status solve_in_one_launch(const solve *job, uint32_t *iterations, bool *converged)
{
    float outcome[2];
    SS_TRY(launch(job, (ss_solver_stage){.stage = SOLVE_WHOLE}, 1, 1));
    SS_TRY(ss_buffer_read(job->ctx, &job->flux->sums, 0, sizeof outcome, outcome));
    *converged = outcome[0] == 1;
    *iterations = (uint32_t)outcome[1];
    return SURFSIM_OK;
}

surfsim_status ss_flux_set(surfsim_context *ctx, const ss_flux *flux, const ss_buffer *values,
                           const ss_shape *shape, uint32_t which)
{
    /* Only the first vector is read. */
    const solve job = {
        .ctx = ctx, .flux = flux, .shape = shape, .vectors = *values, .which = which};
    return run_stage(&job, SOLVE_KEEP, 0);
}

surfsim_status ss_flux_solve(surfsim_context *ctx, ss_flux *flux, const ss_shape *shape,
                             const ss_layer_table *layers, const ss_buffer *rates, uint32_t which)
{
    const uint32_t count = shape->element_count;
    if (flux->transport == TRANSPORT_BATH || count == 0)
        return ss_flux_set(ctx, flux, &flux->open, shape, which);
    if (flux->transport != TRANSPORT_REEMISSION)
        return SS_RUN_IN_SLICES(ctx, &ss_program_drie, "smooth_shadows", count, SS_ELEMENTS_AT_ONCE,
                                SS_SHAPE(*shape), SS_BUFFER(flux->open), SS_UINT(which),
                                SS_BUFFER(shape->coats));
    const uint32_t chunk_size = SMALLEST_CHUNK * (count / (SMALLEST_CHUNK * SOLVER_MAX_CHUNKS) + 1);
    SS_TRY(
        ss_buffer_reserve(ctx, &flux->vectors, VECTOR_COUNT * VECTOR_PITCH(count) * sizeof(float)));
    SS_TRY(ss_buffer_reserve(ctx, &flux->sums, SUMS_COUNT * sizeof(chunk_sums)));
    const solve job = {.ctx = ctx,
                       .flux = flux,
                       .shape = shape,
                       .vectors = flux->vectors,
                       .rates = *rates,
                       .layer_count = layers->count,
                       .which = which,
                       .chunk_size = chunk_size,
                       .chunks = (count + chunk_size - 1) / chunk_size};
    const bool for_one_core =
        ss_device_of(ctx)->lanes == 1 && count <= HITS_FOR_ONE_CORE / flux->rays;
    /* BiCGStab can break down; it then starts again from what it has. */
    bool converged = false;
    for (int start = 0; start < MAX_STARTS && !converged; start++)
        SS_TRY(for_one_core ? solve_in_one_launch(&job, &flux->iterations[which], &converged)
                            : solve_in_stages(&job, &flux->iterations[which], &converged));
    flux->stalled |= !converged;
    return SURFSIM_OK;
}

void ss_flux_release(surfsim_context *ctx, ss_flux *flux)
{
    ss_buffer *buffers[] = {&flux->open,     &flux->hits,    &flux->ions,
                            &flux->tangents, &flux->vectors, &flux->sums};
    for (size_t b = 0; b < SS_COUNT(buffers); b++)
        ss_buffer_release(ctx, buffers[b]);
    *flux = (ss_flux){0};
}
