#include "wafer/shaping.h"

#include "parallel/parallel.h"
#include "wafer/distance_builder.h"
#include "wafer/slices.h"

#include <math.h>
#include <string.h>

enum {
    /* These are for ss_slice_items(). Bricks come in chunks, so that equal ones never all exist at
     * once. */
    PLANNED_AT_ONCE = 1 << 17,
    CHUNK_BRICKS = 1024,
    LARGEST_CHUNK = 16384,
    BUILD_ARGUMENTS = 5,
    MAX_ARGUMENTS = 32
};

typedef struct build {
    surfsim_context *ctx;
    ss_kernel *kernel;
    ss_argument arguments[MAX_ARGUMENTS];
    size_t argument_count;
    ss_distance_builder builder;
    ss_buffer states, pending, chunk;
    uint32_t pending_count;
} build;

static surfsim_status launch(build *job, uint32_t count, bool planning, uint32_t first)
{
    const ss_argument own[BUILD_ARGUMENTS] = {
        SS_UINT(first), SS_UINT(planning), SS_VALUE(job->builder.extent),
        SS_BUFFER(*(planning ? &job->states : &job->pending)), SS_BUFFER(job->chunk)};
    memcpy(job->arguments, own, sizeof own);
    return planning ? ss_launch_in_slices(job->ctx, job->kernel, count, PLANNED_AT_ONCE,
                                          job->arguments + 1, job->argument_count - 1)
                    : ss_launch(job->ctx, job->kernel, count, job->arguments, job->argument_count);
}

/* Turns the states in the index into brick numbers, from `*place` until the chunk is used up. */
static surfsim_status resolve_places(build *job, const int16_t *bricks, uint32_t count,
                                     size_t *place)
{
    uint32_t *index = job->builder.index;
    for (const size_t end = ss_extent_places(&job->builder.extent); *place < end; ++*place) {
        if (index[*place] == VOXEL_BRICK_AS_X) {
            index[*place] = index[*place - 1];
        } else if (index[*place] == VOXEL_BRICK_AS_Y) {
            index[*place] = index[*place - (size_t)job->builder.extent.bricks_x];
        } else if (index[*place] == VOXEL_BRICK_PENDING) {
            if (count-- == 0)
                break;
            SS_TRY(ss_builder_add(&job->builder, bricks, &index[*place]));
            bricks += VOXEL_BRICK_SIZE;
        }
    }
    return SURFSIM_OK;
}

static surfsim_status run_build(build *job)
{
    surfsim_context *ctx = job->ctx;
    const uint32_t places = (uint32_t)ss_extent_places(&job->builder.extent);
    SS_TRY(ss_buffer_create(ctx, places * sizeof(uint32_t), &job->states));
    SS_TRY(launch(job, places, true, 0));
    SS_TRY(ss_buffer_read(ctx, &job->states, 0, places * sizeof(uint32_t), job->builder.index));
    SS_TRY(ss_compact(ctx, &job->states, places, VOXEL_BRICK_PENDING, &job->pending,
                      &job->pending_count));
    const uint32_t most = SS_MIN(ss_slice_items(ctx, CHUNK_BRICKS), LARGEST_CHUNK);
    const size_t chunk_voxels = (size_t)SS_MIN(job->pending_count, most) * VOXEL_BRICK_SIZE;
    SS_TRY(ss_buffer_create(ctx, chunk_voxels * sizeof(int16_t), &job->chunk));

    size_t place = 0;
    for (uint32_t first = 0; place < places; first += most) {
        const uint32_t count = SS_MIN(job->pending_count - first, most);
        void *bricks;
        SS_TRY(launch(job, count, false, first));
        SS_TRY(ss_buffer_map(ctx, &job->chunk, SS_READ, &bricks));
        const surfsim_status status = resolve_places(job, bricks, count, &place);
        ss_buffer_unmap(ctx, &job->chunk, bricks);
        SS_TRY(status);
        if (count > most / 2)
            SS_TRY(ss_allow_cancel(ctx));
    }
    return SURFSIM_OK;
}

surfsim_status ss_distance_build(surfsim_context *ctx, ss_kernel *kernel, ss_extent extent,
                                 const ss_argument *arguments, size_t argument_count,
                                 ss_distance *out)
{
    *out = (ss_distance){0};
    build job = {.ctx = ctx, .kernel = kernel, .argument_count = BUILD_ARGUMENTS + argument_count};
    memcpy(job.arguments + BUILD_ARGUMENTS, arguments, argument_count * sizeof *arguments);
    surfsim_status status = ss_builder_begin(ctx, extent, &job.builder);
    if (status == SURFSIM_OK)
        status = run_build(&job);
    ss_buffer_release(ctx, &job.states);
    ss_buffer_release(ctx, &job.pending);
    ss_buffer_release(ctx, &job.chunk);
    if (status == SURFSIM_OK)
        status = ss_builder_finish(&job.builder, out);
    ss_builder_release(&job.builder);
    return status;
}

static surfsim_status shape(surfsim_context *ctx, const char *name, ss_extent extent,
                            const ss_argument *arguments, size_t argument_count, ss_distance *out)
{
    *out = (ss_distance){0};
    ss_kernel *kernel;
    SS_TRY(ss_kernel_get(ctx, &ss_program_fields, "", name, &kernel));
    return ss_distance_build(ctx, kernel, extent, arguments, argument_count, out);
}

static surfsim_status add_slab(ss_distance_builder *builder, double z_low, double z_high)
{
    const ss_extent *extent = &builder->extent;
    const size_t layer_places = (size_t)extent->bricks_x * (size_t)extent->bricks_y;
    for (int layer = 0; layer < extent->bricks_z; layer++) {
        int16_t brick[VOXEL_BRICK_SIZE];
        for (int at = 0; at < VOXEL_BRICK_SIZE; at++) {
            const double z = extent->k0 + layer * VOXEL_BRICK_EDGE + (at >> 6) + 0.5;
            brick[at] = ss_voxel_of(SS_MAX(z - z_high, z_low - z));
        }
        uint32_t number;
        SS_TRY(ss_builder_add(builder, brick, &number));
        for (size_t place = 0; place < layer_places; place++)
            builder->index[(size_t)layer * layer_places + place] = number;
    }
    return SURFSIM_OK;
}

surfsim_status ss_distance_slab(surfsim_context *ctx, const ss_grid *grid, double z_low,
                                double z_high, ss_distance *out)
{
    *out = (ss_distance){0};
    ss_distance_builder builder;
    surfsim_status status = ss_builder_begin(ctx, ss_extent_over(grid, z_low, z_high), &builder);
    if (status == SURFSIM_OK)
        status = add_slab(&builder, z_low, z_high);
    if (status == SURFSIM_OK)
        status = ss_builder_finish(&builder, out);
    ss_builder_release(&builder);
    return status;
}

static int k_end(const ss_extent *extent)
{
    return extent->k0 + extent->bricks_z * VOXEL_BRICK_EDGE;
}

static surfsim_status add(surfsim_context *ctx, const ss_distance *a, const ss_distance *b,
                          ss_distance *out)
{
    return shape(ctx, "combine", ss_extent_union(&a->extent, &b->extent),
                 SS_ARGUMENTS(SS_DISTANCE(*a), SS_DISTANCE(*b), SS_UINT(0), SS_UINT(0)), out);
}

surfsim_status ss_distance_union(surfsim_context *ctx, const ss_distance *const *fields,
                                 size_t count, ss_distance *out)
{
    surfsim_status status = add(ctx, fields[0], fields[count - 1], out);
    for (size_t f = 1; f + 1 < count && status == SURFSIM_OK; f++) {
        ss_distance so_far = *out;
        status = add(ctx, &so_far, fields[f], out);
        ss_distance_release(ctx, &so_far);
    }
    return status;
}

surfsim_status ss_distance_intersect(surfsim_context *ctx, const ss_distance *field,
                                     const ss_distance *other, ss_distance *out)
{
    return shape(ctx, "combine", field->extent,
                 SS_ARGUMENTS(SS_DISTANCE(*field), SS_DISTANCE(*other), SS_UINT(1), SS_UINT(0)),
                 out);
}

surfsim_status ss_distance_subtract(surfsim_context *ctx, const ss_distance *field,
                                    const ss_distance *removed, ss_distance *out)
{
    return shape(ctx, "combine", field->extent,
                 SS_ARGUMENTS(SS_DISTANCE(*field), SS_DISTANCE(*removed), SS_UINT(1), SS_UINT(1)),
                 out);
}

surfsim_status ss_distance_grow_once(surfsim_context *ctx, const ss_distance *field,
                                     ss_extent extent, double cells, ss_distance *out)
{
    const int32_t grow = (int32_t)lround(cells * DISTANCE_ONE);
    return shape(ctx, "redistance", extent,
                 SS_ARGUMENTS(SS_DISTANCE(*field), SS_VALUE(grow), SS_INT(DISTANCE_BAND)), out);
}

surfsim_status ss_distance_close_seams(surfsim_context *ctx, const ss_distance *field,
                                       ss_distance *out)
{
    return shape(ctx, "redistance", field->extent,
                 SS_ARGUMENTS(SS_DISTANCE(*field), SS_INT(0), SS_INT(DISTANCE_ONE * 3 / 4)), out);
}

surfsim_status ss_distance_grow(surfsim_context *ctx, const ss_distance *field, double cells,
                                ss_distance *out)
{
    ss_extent extent = field->extent;
    const int added_bricks = (int)ceil(cells / VOXEL_BRICK_EDGE);
    extent.k0 -= added_bricks * VOXEL_BRICK_EDGE;
    extent.bricks_z += 2 * added_bricks;

    const int passes = SS_MAX((int)ceil(cells / SS_MAX_GROWTH_CELLS), 1);
    surfsim_status status = ss_distance_grow_once(ctx, field, extent, cells / passes, out);
    for (int pass = 1; pass < passes && status == SURFSIM_OK; pass++) {
        ss_distance so_far = *out;
        status = ss_distance_grow_once(ctx, &so_far, extent, cells / passes, out);
        ss_distance_release(ctx, &so_far);
    }
    return status;
}

surfsim_status ss_distance_resample(surfsim_context *ctx, const ss_distance *field,
                                    const ss_grid *grid, double ratio, double grow_cells,
                                    ss_distance *out)
{
    *out = (ss_distance){0};
    const ss_extent extent =
        ss_extent_over(grid, field->extent.k0 / ratio, k_end(&field->extent) / ratio);
    ss_distance sampled;
    SS_TRY(shape(
        ctx, "resample", extent,
        SS_ARGUMENTS(SS_DISTANCE(*field), SS_FLOAT((float)ratio), SS_FLOAT((float)grow_cells)),
        &sampled));
    const surfsim_status status = ss_distance_grow(ctx, &sampled, 0, out);
    ss_distance_release(ctx, &sampled);
    return status;
}
