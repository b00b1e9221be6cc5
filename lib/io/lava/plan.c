/* Reads `model: lava`. */
#include "io/input.h"
#include "io/lava/keys.h"

#include <math.h>
#include <stdlib.h>

typedef struct own_keys {
    const ssio_node *vents, *initial, *new_terrains, *mapped_flow, *passes;
    int32_t steps;
} own_keys;

static size_t cell_count(const ssio_lava_plan *plan)
{
    return (size_t)(plan->setting.terrain.grid.columns * plan->setting.terrain.grid.rows);
}

static surfsim_status fail_at_cell(const ssio_job *job, const ssio_lava_plan *plan,
                                   const ssio_node *node, size_t cell, const char *fault)
{
    const size_t columns = (size_t)plan->setting.terrain.grid.columns;
    return ssio_node_fail(job->ctx, node, "%s has %s in row %zu, column %zu", node->text, fault,
                          cell / columns + 1, cell % columns + 1);
}

static surfsim_status read_initial_grid(ssio_job *job, const ssio_lava_plan *plan,
                                        const ssio_node *node, double **values)
{
    if (!node)
        return SURFSIM_OK;
    ssio_raster raster = {0};
    const surfsim_status status =
        ssio_lava_read_raster(job, node, SSIO_RASTER_AMOUNTS, &plan->setting.terrain, &raster);
    *values = raster.values;
    SS_TRY(status);
    for (size_t cell = 0; cell < cell_count(plan); cell++) {
        SS_TRY(ssio_cell_progress(job->ctx, cell, cell_count(plan)));
        if (raster.values[cell] < 0)
            return fail_at_cell(job, plan, node, cell, "a negative value");
    }
    return SURFSIM_OK;
}

static surfsim_status read_initial(ssio_job *job, const ssio_node *map, ssio_lava_plan *plan)
{
    ssio_lava_initial *initial = &plan->initial;
    const ssio_node *liquid = NULL, *temperature = NULL, *solid = NULL;
    const ssio_field fields[] = {{"liquid", .node = &liquid},
                                 {"temperature", .node = &temperature},
                                 {"solid", .node = &solid}};
    SS_TRY(ssio_read_fields(job->ctx, map, fields, SS_COUNT(fields)));
    SS_TRY(read_initial_grid(job, plan, liquid, &initial->liquid_m));
    SS_TRY(read_initial_grid(job, plan, temperature, &initial->temperature_k));
    SS_TRY(read_initial_grid(job, plan, solid, &initial->solid_m));
    for (size_t cell = 0; liquid && cell < cell_count(plan); cell++) {
        SS_TRY(ssio_cell_progress(job->ctx, cell, cell_count(plan)));
        if (initial->liquid_m[cell] > 0 && !(temperature && initial->temperature_k[cell] > 0))
            return fail_at_cell(job, plan, liquid, cell, "liquid lava without a temperature");
    }
    if (!temperature || !liquid) { /* either says nothing without the other */
        free(initial->liquid_m);
        free(initial->temperature_k);
        initial->liquid_m = initial->temperature_k = NULL;
    }
    return SURFSIM_OK;
}

static surfsim_status read_new_terrain(ssio_job *job, const ssio_lava_plan *plan,
                                       ssio_lava_new_terrain *out)
{
    const ssio_raster *old = &plan->setting.terrain;
    const ssio_node *file = out->node;
    const ssio_field fields[] = {{"file", .node = &file, .required = true},
                                 {"start", .number = &out->start_s, .quantity = SSIO_TIME_S,
                                  .range = SSIO_POSITIVE, .required = true}};
    SS_TRY(ssio_read_fields(job->ctx, out->node, fields, SS_COUNT(fields)));
    SS_TRY(ssio_lava_read_raster(job, file, SSIO_RASTER_TERRAIN, old, &out->terrain));
    for (size_t cell = 0; cell < cell_count(plan); cell++) {
        SS_TRY(ssio_cell_progress(job->ctx, cell, cell_count(plan)));
        if (!isnan(out->terrain.values[cell]) != !isnan(old->values[cell]))
            return fail_at_cell(job, plan, file, cell, "NODATA unlike the first terrain's");
    }
    /* Its corner may be a little off, which the simulator would refuse. */
    out->terrain.grid = old->grid;
    out->terrain.grid.height_m = out->terrain.values;
    out->terrain.crs = old->crs;
    return SURFSIM_OK;
}

static surfsim_status read_new_terrains(ssio_job *job, const ssio_node *list, ssio_lava_plan *plan)
{
    SS_TRY(SSIO_ALLOC(job->ctx, plan->new_terrains, list->count));
    for (const ssio_node *item = list->first; item; item = item->next) {
        ssio_lava_new_terrain *next = &plan->new_terrains[plan->new_terrain_count++];
        next->node = item;
        SS_TRY(read_new_terrain(job, plan, next));
    }
    return SURFSIM_OK;
}

static surfsim_status read_mapped_flow(ssio_job *job, const ssio_node *node, ssio_lava_plan *plan)
{
    char *path;
    SS_TRY(ssio_lava_read_path(job, node, &path));
    const surfsim_status status =
        ssio_mapped_flow_read(job->ctx, path, &plan->setting.terrain, &plan->mapped);
    free(path);
    return ssio_lava_blame(job->ctx, node, status);
}

static surfsim_status read_end(ssio_job *job, const ssio_node *root, int32_t steps,
                               ssio_lava_plan *plan)
{
    static const char *const keys[] = {"end", "steps", NULL};
    const double time_step_s = plan->setting.model.time_step_s;
    const ssio_node *by_steps = ssio_node_find(root, "steps"), *given = NULL;
    if (by_steps)
        SS_TRY(ssio_read_one_of(job->ctx, root, keys, &given));
    if (by_steps && given == by_steps)
        plan->end_s = steps * time_step_s;
    if (plan->end_s < time_step_s)
        return ssio_node_fail(job->ctx, ssio_node_find(root, "end"),
                              "end must be a time step, %g s, or more", time_step_s);
    if (isinf(plan->end_s) && plan->setting.model.cooling * plan->setting.model.emissivity == 0)
        return ssio_node_fail(
            job->ctx, ssio_node_find(root, "parameters"),
            "lava that does not cool may creep for ever; give \"end\" or \"steps\"");
    const ssio_node *every = ssio_node_find(root, "snapshots");
    if (every && plan->snapshot_every_s < time_step_s)
        return ssio_node_fail(job->ctx, every, "snapshots must be a time step, %g s, or more apart",
                              time_step_s);
    return SURFSIM_OK;
}

static surfsim_status read_plan(ssio_job *job, const ssio_node *root, ssio_lava_plan *plan)
{
    own_keys keys = {0};
    plan->end_s = INFINITY;
    const ssio_field own[] = {
        {"vents", .list = &keys.vents},
        {"initial", .map = &keys.initial},
        {"new_terrains", .list = &keys.new_terrains},
        {"end", .number = &plan->end_s, .quantity = SSIO_TIME_S, .range = SSIO_POSITIVE},
        {"steps", .integer = &keys.steps, .range = SSIO_POSITIVE},
        {"mapped_flow", .node = &keys.mapped_flow},
        {"passes", .list = &keys.passes},
        {"snapshots", .number = &plan->snapshot_every_s, .quantity = SSIO_TIME_S,
         .range = SSIO_POSITIVE}};
    SS_TRY(ssio_lava_read_setting(job, root, own, SS_COUNT(own), &plan->setting));
    SS_TRY(read_end(job, root, keys.steps, plan));
    if (keys.vents)
        SS_TRY(ssio_lava_read_vents(job, keys.vents, plan));
    if (keys.initial)
        SS_TRY(read_initial(job, keys.initial, plan));
    if (plan->vent_count == 0 && !plan->initial.liquid_m)
        return ssio_node_fail(job->ctx, keys.vents ? keys.vents : root,
                              "there is no lava; give \"vents\", or liquid under \"initial\"");
    if (keys.new_terrains)
        SS_TRY(read_new_terrains(job, keys.new_terrains, plan));
    const ssio_pass_clock clock = {"steps", SSIO_TIME_S, plan->setting.model.time_step_s};
    SS_TRY(ssio_read_passes(job, keys.passes, SSIO_WHOLE_RUN, clock, &plan->passes));
    return keys.mapped_flow ? read_mapped_flow(job, keys.mapped_flow, plan) : SURFSIM_OK;
}

surfsim_status ssio_lava_plan_read(ssio_job *job, const ssio_node *root, void **plan)
{
    *plan = ssio_alloc(job->ctx, 1, sizeof(ssio_lava_plan));
    return *plan ? read_plan(job, root, *plan) : SURFSIM_ERR_MEMORY;
}

void ssio_lava_plan_destroy(void *any_plan)
{
    ssio_lava_plan *plan = any_plan;
    ssio_lava_setting_release(&plan->setting);
    free(plan->initial.liquid_m);
    free(plan->initial.temperature_k);
    free(plan->initial.solid_m);
    for (size_t i = 0; i < plan->vent_count; i++)
        free((void *)plan->vents[i].xy_m);
    free(plan->vents);
    free(plan->vent_nodes);
    for (size_t i = 0; i < plan->new_terrain_count; i++)
        ssio_raster_release(&plan->new_terrains[i].terrain);
    free(plan->new_terrains);
    ssio_mapped_flow_release(&plan->mapped);
    ssio_pass_list_release(&plan->passes);
    free(plan);
}

const ssio_lava_new_terrain *ssio_lava_terrain_at(const ssio_lava_plan *plan, double time_s)
{
    const ssio_lava_new_terrain *latest = NULL;
    for (size_t i = 0; i < plan->new_terrain_count; i++) {
        const ssio_lava_new_terrain *next = &plan->new_terrains[i];
        if (next->start_s <= time_s && (!latest || next->start_s >= latest->start_s))
            latest = next;
    }
    return latest;
}

bool ssio_lava_is_one_eruption(const ssio_lava_plan *plan)
{
    for (size_t i = 0; i < plan->setting.barrier_count; i++)
        if (plan->setting.barriers[i].start_s > 0)
            return false;
    return !plan->initial.liquid_m && !plan->initial.solid_m && plan->new_terrain_count == 0 &&
           plan->passes.count == 0;
}
