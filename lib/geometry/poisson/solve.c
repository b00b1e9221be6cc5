/* Cascadic multigrid: each depth starts from the one above, and is relaxed a fixed number of times.
 */
#include "geometry/poisson/octree.h"

typedef struct jacobi_system {
    ss_buffer base, gain, other;
} jacobi_system;

/* See WIDTH in cl/core/wide.h. */
static uint32_t item_count(const surfsim_context *ctx, const ss_bricks *level)
{
    return level->count * (ss_device_of(ctx)->lanes == 1 ? POISSON_NODES / 16 : POISSON_NODES);
}

static surfsim_status assemble(surfsim_context *ctx, const ss_poisson_problem *problem,
                               const ss_patches *patches, ss_octree *tree, jacobi_system *system)
{
    ss_bricks *fine = &tree->fine, *coarse = &tree->coarse;
    const size_t bytes = (size_t)fine->count * POISSON_NODES * sizeof(float);
    SS_TRY(ss_buffer_create(ctx, bytes, &fine->field));
    SS_TRY(ss_buffer_create(ctx, bytes, &system->base));
    SS_TRY(ss_buffer_create(ctx, bytes, &system->gain));
    if (tree->depth < problem->depth) {
        SS_TRY(ss_buffer_create(ctx, bytes, &fine->carried_source));
        SS_TRY(ss_buffer_create(ctx, bytes, &fine->carried_screening));
    }
    const uint32_t planes = ss_device_of(ctx)->lanes == 1 ? 4 : 1; /* PLANES in system.h */
    SS_TRY(SS_POISSON_RUN(
        ctx, "assemble", item_count(ctx, fine) / planes, SS_HEAVY_ITEMS / planes, fine->field,
        SS_UINT(tree->depth), SS_UINT(problem->is_scan), SS_FLOAT(problem->outwards),
        SS_BUFFER(fine->bricks), SS_BUFFER(patches->bins), SS_BUFFER(patches->patches),
        SS_BUFFER(patches->weights), SS_BUFFER(coarse->bricks), SS_BUFFER(coarse->field),
        SS_BUFFER(coarse->carried_source), SS_BUFFER(coarse->carried_screening),
        SS_BUFFER(fine->field), SS_BUFFER(system->base), SS_BUFFER(system->gain),
        SS_BUFFER(fine->carried_source), SS_BUFFER(fine->carried_screening)));
    ss_buffer_release(ctx, &coarse->field);
    ss_buffer_release(ctx, &coarse->carried_source);
    ss_buffer_release(ctx, &coarse->carried_screening);
    return ss_buffer_create(ctx, bytes, &system->other);
}

static surfsim_status relax(surfsim_context *ctx, ss_relaxation plan, ss_bricks *level,
                            jacobi_system *system)
{
    const double middle = (2 + plan.lowest) / 2, radius = (2 - plan.lowest) / 2;
    double ratio = radius / middle, momentum = 0, stride = 1 / middle;
    for (int step = 0; step < plan.steps; step++) {
        SS_TRY(SS_POISSON_RUN(ctx, "relax", item_count(ctx, level), SS_LIGHT_ITEMS, system->other,
                              SS_BUFFER(level->bricks), SS_BUFFER(system->base),
                              SS_BUFFER(system->gain), SS_FLOAT((float)momentum),
                              SS_FLOAT((float)stride), SS_BUFFER(level->field),
                              SS_BUFFER(system->other)));
        ss_buffer_swap(&system->other, &level->field);
        const double next_ratio = 1 / (2 * middle / radius - ratio);
        momentum = next_ratio * ratio;
        stride = 2 * next_ratio / radius;
        ratio = next_ratio;
    }
    return SURFSIM_OK;
}

surfsim_status ss_octree_solve(surfsim_context *ctx, const ss_poisson_problem *problem,
                               const ss_patches *patches, ss_relaxation plan, ss_octree *tree)
{
    jacobi_system system = {0};
    surfsim_status status = assemble(ctx, problem, patches, tree, &system);
    if (status == SURFSIM_OK)
        status = relax(ctx, plan, &tree->fine, &system);
    ss_buffer_release(ctx, &system.base);
    ss_buffer_release(ctx, &system.gain);
    ss_buffer_release(ctx, &system.other);
    return status;
}
