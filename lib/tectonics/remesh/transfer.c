/* Carries the fields to a new mesh. An element that is as it was keeps its
 * values, and any other takes the mean of the old elements that hold its samples. */
#include "tectonics/remesh/remesh.h"
#include "tectonics/remesh/rocks.h"
#include "tectonics/remesh/side.h"

#include <stdlib.h>
#include <string.h>

enum {
    BATCH_ELEMENTS = 2048,
    BATCH = BATCH_ELEMENTS * SS_SAMPLES
};

typedef struct point_batch {
    uint32_t elements[BATCH];
    double places_m[BATCH][3], distances_m[BATCH], weights[BATCH][4];
} point_batch;

typedef struct transfer {
    ss_rock_carrier rocks; /* which has the context, the setting and both meshes */
    surfsim_tree *old_tree;
    double least_height_m; /* of the new elements */
    point_batch *batch;
    double *old_rest_pa, *rest_pa; /* the pressure at rest, at each element's depth below the top */
    double (*old_mending_pa)[6], (*mending_pa)[6]; /* see balance_stress */
} transfer;

/* Freudenthal's subdivision: 0 <= x <= y <= z <= 1 is a tetrahedron, and holds 27 of the 162 equal
 * ones into which a grid of 3 x 3 x 3 and its diagonals cut the unit cube. */
static ss_samples make_samples(void)
{
    static const int quarters[6][3] = {{1, 2, 3}, {1, 3, 2}, {2, 1, 3},
                                       {2, 3, 1}, {3, 1, 2}, {3, 2, 1}};
    ss_samples samples;
    int count = 0;
    for (int part = 0; part < 27 * 6; part++) {
        const int cell = part / 6, *offset = quarters[part % 6];
        const int x = cell % 3 * 4 + offset[0], y = cell / 3 % 3 * 4 + offset[1],
                  z = cell / 9 * 4 + offset[2];
        if (x < y && y < z)
            memcpy(samples.weights[count++], (float[]){x / 12.F, (y - x) / 12.F, (z - y) / 12.F},
                   sizeof samples.weights[0]);
    }
    return samples;
}

static surfsim_status make_tree(surfsim_context *ctx, const ss_snapshot *mesh, surfsim_tree **out)
{
    SS_TRY(ss_progress(ctx, 0));
    return surfsim_tree_create_tetrahedra(ctx, NULL, (double *)mesh->position_m, mesh->node_count,
                                          (uint32_t *)mesh->corners, mesh->element_count, out);
}

static surfsim_status weigh_columns(const transfer *job, const ss_side *top,
                                    const ss_snapshot *mesh, double **rest_pa)
{
    SS_TRY(SS_ALLOC(job->rocks.ctx, *rest_pa, mesh->element_count));
    for (uint32_t first = 0; first < mesh->element_count; first += BATCH) {
        SS_TRY(ss_progress(job->rocks.ctx, 0));
        const uint32_t count = SS_MIN(mesh->element_count - first, BATCH);
        double(*places_m)[3] = job->batch->places_m, *heights_m = job->batch->distances_m;
        for (uint32_t i = 0; i < count; i++) {
            ss_element_centre(mesh, first + i, places_m[i]);
            heights_m[i] = places_m[i][2];
        }
        SS_TRY(ss_side_project(top, places_m, count));
        for (uint32_t i = 0; i < count; i++)
            (*rest_pa)[first + i] =
                ss_lithostat_pa(job->rocks.setting, fmax(places_m[i][2] - heights_m[i], 0));
    }
    return SURFSIM_OK;
}

/* Stress is mapped less this pressure, or each remesh would make errors of a cell's weight. Each
 * mesh has its own top: what a new top cuts off or fills in then weighs on the rock below it. */
static surfsim_status find_rest_pressures(const transfer *job, const ss_snapshot *mesh,
                                          double **rest_pa)
{
    ss_side top;
    surfsim_status status = ss_side_open(job->rocks.ctx, mesh, SURFSIM_WALL_TOP, &top);
    if (status == SURFSIM_OK)
        status = weigh_columns(job, &top, mesh, rest_pa);
    ss_side_close(&top);
    return status;
}

static void add_share(const transfer *job, uint32_t source, double share, uint32_t element)
{
    const ss_snapshot *old = job->rocks.old;
    ss_snapshot *fresh = job->rocks.fresh;
    const double shift_pa = job->old_rest_pa[source] - job->rest_pa[element];
    for (int i = 0; i < 6; i++) {
        fresh->stress_pa[element][i] +=
            share * (old->stress_pa[source][i] + (i < 3 ? shift_pa : 0));
        job->mending_pa[element][i] += share * job->old_mending_pa[source][i];
        fresh->strain[element][i] += share * old->strain[source][i];
    }
    fresh->plastic_strain[element] += share * old->plastic_strain[source];
    fresh->heat_production_w_per_kg[element] += share * old->heat_production_w_per_kg[source];
    fresh->dilation[element] += share * old->dilation[source];
}

/* Whether sample `i` lies outside the old mesh, and nearest to a side that is restored. */
static bool is_inflow(const transfer *job, size_t i)
{
    const ss_snapshot *old = job->rocks.old;
    uint32_t sides = job->batch->distances_m[i] > 0 ? ss_restored_sides(job->rocks.setting) : 0;
    for (int corner = 0; sides && corner < 4; corner++)
        if (job->batch->weights[i][corner] > 1e-9)
            sides &= old->boundary[old->corners[job->batch->elements[i]][corner]];
    return sides != 0;
}

static surfsim_status carry_changed(transfer *job, const uint32_t *elements, size_t count)
{
    point_batch *batch = job->batch;
    SS_TRY(ss_progress(job->rocks.ctx, 0));
    for (size_t i = 0; i < count * SS_SAMPLES; i++)
        ss_sample_position(job->rocks.samples, job->rocks.fresh, elements[i / SS_SAMPLES],
                           i % SS_SAMPLES, batch->places_m[i]);
    SS_TRY(surfsim_tree_locate(job->old_tree, (double *)batch->places_m, count * SS_SAMPLES,
                               batch->elements, batch->distances_m, (double *)batch->weights));
    for (size_t i = 0; i < count; i++) {
        ss_overlap overlap = {elements[i], batch->elements + i * SS_SAMPLES, 0};
        for (uint32_t sample = 0; sample < SS_SAMPLES; sample++) {
            add_share(job, overlap.sources[sample], 1.0 / SS_SAMPLES, elements[i]);
            overlap.inflow |= (uint32_t)is_inflow(job, i * SS_SAMPLES + sample) << sample;
        }
        SS_TRY(ss_rocks_visit(&job->rocks, &overlap));
    }
    return SURFSIM_OK;
}

static surfsim_status carry_elements(transfer *job, const uint32_t *origins)
{
    uint32_t changed[BATCH_ELEMENTS];
    size_t count = 0;
    for (uint32_t element = 0; element < job->rocks.fresh->element_count; element++) {
        SS_TRY(ss_poll(job->rocks.ctx, element));
        if (origins && origins[element] != SS_NONE) {
            job->rest_pa[element] = job->old_rest_pa[origins[element]];
            add_share(job, origins[element], 1, element);
            continue;
        }
        changed[count++] = element;
        if (count == BATCH_ELEMENTS) {
            SS_TRY(carry_changed(job, changed, count));
            count = 0;
        }
    }
    return carry_changed(job, changed, count);
}

/* Viscous rock takes its pressure from the trace of its strain, which must therefore match the
 * mapped pressure and the new mixture's bulk modulus. */
static void match_strains(const ss_rock_carrier *rocks, const uint32_t *origins)
{
    for (uint32_t element = 0; element < rocks->fresh->element_count; element++) {
        if (origins && origins[element] != SS_NONE)
            continue;
        const uint32_t *counts = ss_counts_in(rocks, rocks->counts, element);
        const double *stress_pa = rocks->fresh->stress_pa[element];
        double *strain = rocks->fresh->strain[element], softness = 0;
        for (uint32_t rock = 0; rock < rocks->setting->rock_count; rock++)
            softness += counts[rock] / rocks->setting->rocks[rock].bulk_modulus_pa;
        const double wanted = (stress_pa[0] + stress_pa[1] + stress_pa[2]) / 3 * softness /
                              ss_total_of(rocks, counts);
        const double lacking = wanted - (strain[0] + strain[1] + strain[2]);
        for (int axis = 0; axis < 3; axis++)
            strain[axis] += lacking / 3;
    }
}

/* The mean of an element's corners on the top; false if it has none. */
static bool find_top(const ss_snapshot *mesh, uint32_t element, double place_m[3])
{
    ss_vec3 sum = {0};
    int count = 0;
    for (int corner = 0; corner < 4; corner++) {
        const uint32_t node = mesh->corners[element][corner];
        if (mesh->boundary[node] & SS_ON_TOP) {
            sum = ss_add(sum, ss_vec3_of(mesh->position_m[node]));
            count++;
        }
    }
    sum = ss_scale(sum, 1.0 / SS_MAX(count, 1));
    memcpy(place_m, &sum, sizeof sum);
    return count > 0;
}

/* Or frequent remeshes would keep sediment from ever earning a marker. */
static surfsim_status carry_deposits(const transfer *job)
{
    const ss_snapshot *old = job->rocks.old;
    double *volumes_m3 = job->batch->distances_m;
    for (uint32_t element = 0; element < old->element_count;) {
        size_t count = 0;
        for (; element < old->element_count && count < BATCH; element++)
            if (old->deposit_m3[element] != 0 &&
                find_top(old, element, job->batch->places_m[count]))
                volumes_m3[count++] = old->deposit_m3[element];
        SS_TRY(surfsim_tree_locate(job->rocks.fresh_tree, (double *)job->batch->places_m, count,
                                   job->batch->elements, NULL, NULL));
        for (size_t i = 0; i < count; i++)
            job->rocks.fresh->deposit_m3[job->batch->elements[i]] += volumes_m3[i];
    }
    return SURFSIM_OK;
}

/* A mapped stress is out of balance from node to node. Left alone it shakes the mesh, and local
 * damping turns the shaking into a drag on the plates. So it is relaxed. What the old stress would
 * have gained by relaxing is taken off again, for that imbalance is the run's own. */
static surfsim_status balance_stress(const transfer *job)
{
    ss_snapshot *fresh = job->rocks.fresh;
    SS_TRY(ss_add_relaxation(job->rocks.ctx, job->rocks.setting, fresh, job->least_height_m, 1,
                             job->mending_pa));
    for (uint32_t element = 0; element < fresh->element_count; element++)
        for (int i = 0; i < 6; i++)
            fresh->stress_pa[element][i] += job->mending_pa[element][i];
    return SURFSIM_OK;
}

/* Nothing stops two parts of the surface from passing through each other. A grid closes such a
 * fold, but local operations would keep it, with two rocks in one place. */
static surfsim_status require_no_overlap(const transfer *job)
{
    const ss_snapshot *old = job->rocks.old;
    point_batch *batch = job->batch;
    for (uint32_t first = 0; first < old->element_count; first += BATCH) {
        SS_TRY(ss_progress(job->rocks.ctx, 0));
        const uint32_t count = SS_MIN(old->element_count - first, BATCH);
        for (uint32_t i = 0; i < count; i++)
            ss_element_centre(old, first + i, batch->places_m[i]);
        SS_TRY(surfsim_tree_locate(job->old_tree, (double *)batch->places_m, count, batch->elements,
                                   batch->distances_m, NULL));
        for (uint32_t i = 0; i < count; i++)
            if (batch->elements[i] != first + i && batch->distances_m[i] == 0)
                return ss_fail(
                    job->rocks.ctx, SURFSIM_ERR_DIVERGED,
                    "after step %llu the surface has folded into itself: elements %u and "
                    "%u (counting from 0) overlap at (%.6g, %.6g, %.6g) m. Try more "
                    "surface diffusion",
                    (unsigned long long)old->clock.steps, batch->elements[i], first + i,
                    batch->places_m[i][0], batch->places_m[i][1], batch->places_m[i][2]);
    }
    return SURFSIM_OK;
}

static surfsim_status carry_all(transfer *job, const uint32_t *origins)
{
    ss_rock_carrier *rocks = &job->rocks;
    SS_TRY(SS_ALLOC(rocks->ctx, job->old_mending_pa, rocks->old->element_count));
    SS_TRY(ss_add_relaxation(rocks->ctx, rocks->setting, rocks->old, job->least_height_m, -1,
                             job->old_mending_pa));
    SS_TRY(SS_ALLOC(rocks->ctx, job->mending_pa, rocks->fresh->element_count));
    SS_TRY(SS_ALLOC(rocks->ctx, job->batch, 1));
    SS_TRY(make_tree(rocks->ctx, rocks->fresh, &rocks->fresh_tree));
    SS_TRY(ss_rocks_open(rocks, origins));
    SS_TRY(carry_deposits(job));
    surfsim_tree_destroy(rocks->fresh_tree);
    rocks->fresh_tree = NULL;

    SS_TRY(find_rest_pressures(job, rocks->old, &job->old_rest_pa));
    SS_TRY(find_rest_pressures(job, rocks->fresh, &job->rest_pa));
    SS_TRY(make_tree(rocks->ctx, rocks->old, &job->old_tree));
    if (origins)
        SS_TRY(require_no_overlap(job));
    SS_TRY(ss_carry_nodes(rocks->ctx, rocks->setting, rocks->old, job->old_tree, rocks->fresh));
    SS_TRY(carry_elements(job, origins));
    surfsim_tree_destroy(job->old_tree);
    job->old_tree = NULL;
    SS_TRY(ss_rocks_balance(rocks));
    if (rocks->setting->model.rheology == SURFSIM_RHEOLOGY_VISCOUS)
        match_strains(rocks, origins);
    return balance_stress(job);
}

surfsim_status ss_carry_over(surfsim_context *ctx, const ss_tectonic_setting *setting,
                             const ss_snapshot *old, const uint32_t *origins, ss_snapshot *fresh)
{
    const ss_samples samples = make_samples();
    transfer job = {
        .rocks = {.ctx = ctx, .setting = setting, .samples = &samples, .old = old, .fresh = fresh},
        .least_height_m = ss_review_mesh(setting, fresh).least_height_m};
    const surfsim_status status = carry_all(&job, origins);
    surfsim_tree_destroy(job.old_tree);
    surfsim_tree_destroy(job.rocks.fresh_tree);
    ss_rocks_close(&job.rocks);
    free(job.batch);
    free(job.old_rest_pa);
    free(job.rest_pa);
    free(job.old_mending_pa);
    free(job.mending_pa);
    return status;
}
