/* Reads `model: tectonics`. */
#include "io/tectonics/keys.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define READ_MAP(ctx, map, fields) ssio_read_fields(ctx, map, fields, SS_COUNT(fields))

enum {
    DEFAULT_FRAME_COUNT = 10
};

typedef struct parts {
    const ssio_node *box, *mesh, *rocks, *layers, *geotherm, *weak_zones, *walls, *surface, *solver,
        *remeshing, *frames, *passes, *regions;
} parts;

static surfsim_status keep_fields(surfsim_context *ctx, const ssio_node *list,
                                  ssio_tetrahedra *mesh)
{
    ssio_choice present[SSIO_TET_FIELD_COUNT + 1] = {{NULL, 0}};
    bool is_kept[SSIO_TET_FIELD_COUNT] = {[SSIO_TET_REGION] = true};
    for (int32_t field = 0; field < SSIO_TET_FIELD_COUNT; field++)
        present[field] = (ssio_choice){ssio_tet_fields[field].name, field};
    for (const ssio_node *item = list->first; item; item = item->next) {
        int32_t field = 0;
        SS_TRY(ssio_read_field(ctx, item,
                               &(ssio_field){"a field", .integer = &field, .choices = present}));
        if (!mesh->fields[field])
            return ssio_node_fail(ctx, item, "the mesh has no field \"%s\"", item->text);
        is_kept[field] = true;
    }
    for (int field = 0; field < SSIO_TET_FIELD_COUNT; field++) {
        if (!is_kept[field]) {
            free(mesh->fields[field]);
            mesh->fields[field] = NULL;
        }
    }
    return SURFSIM_OK;
}

static surfsim_status read_mesh(ssio_job *job, parts *keys, ssio_tectonics_plan *plan)
{
    const ssio_node *file = keys->mesh, *kept = NULL;
    const char *unit = "m";
    double unit_m, offset_m[3] = {0};
    const ssio_field fields[] = {
        {"file", .node = &file, .required = true},
        {"unit", .text = &unit},
        {"offset", .number = offset_m, .count = 3, .quantity = SSIO_LENGTH_M},
        {"regions", .map = &keys->regions},
        {"fields", .list = &kept}};
    if (keys->mesh->kind != SSIO_NODE_SCALAR)
        SS_TRY(READ_MAP(job->ctx, keys->mesh, fields));
    char one[32];
    ssio_format(one, sizeof one, "1 %s", unit);
    if (!ssio_parse_quantity(one, SSIO_LENGTH_M, &unit_m))
        SS_TRY(ssio_read_field(job->ctx, ssio_node_find(keys->mesh, "unit"),
                               &(ssio_field){"unit", .number = &unit_m, .quantity = SSIO_LENGTH_M,
                                             .range = SSIO_POSITIVE}));
    SS_TRY(ssio_read_mesh_file(job, file, plan));
    for (size_t i = 0; i < 3 * plan->mesh.node_count; i++)
        plan->mesh.xyz[i] = plan->mesh.xyz[i] * unit_m + offset_m[i % 3];
    return kept ? keep_fields(job->ctx, kept, &plan->mesh) : SURFSIM_OK;
}

static surfsim_status read_wall(surfsim_context *ctx, const ssio_node *node, int side,
                                surfsim_tectonics_model *model)
{
    enum {
        FREE,
        SLIDING,
        FIXED,
        FLOATING
    };
    static const ssio_choice words[] = {
        {"floating", FLOATING}, {"free", FREE}, {"sliding", SLIDING}, {"fixed", FIXED}, {NULL, 0}};
    static const char *const axes[] = {"x", "y", "z"};
    const bool is_bottom = side == SURFSIM_WALL_BOTTOM;
    surfsim_wall_motion *wall = &model->walls[side];
    int32_t word = is_bottom ? FLOATING : side == SURFSIM_WALL_TOP ? FREE : SLIDING;
    ssio_field fields[3];
    *wall = (surfsim_wall_motion){0};
    for (int axis = 0; axis < 3; axis++)
        fields[axis] = (ssio_field){axes[axis], .number = &wall->velocity_m_per_s[axis],
                                    .quantity = SSIO_SPEED_M_PER_S};
    if (node && node->kind == SSIO_NODE_MAP) {
        word = FREE;
        SS_TRY(READ_MAP(ctx, node, fields));
    } else if (node) {
        const ssio_field field = {node->key, .integer = &word, .choices = words + !is_bottom};
        if (ssio_read_field(ctx, node, &field) != SURFSIM_OK)
            return ssio_fail(ctx, SURFSIM_ERR_ARGUMENT, "%s, or velocities such as {x: 5 mm/yr}",
                             surfsim_context_message(ctx));
    }
    for (int axis = 0; axis < 3; axis++)
        wall->held[axis] = word == FIXED || (word == SLIDING && axis == side / 2) ||
                           ssio_node_find(node, axes[axis]);
    if (is_bottom)
        model->winkler_base = word == FLOATING;
    return SURFSIM_OK;
}

/* `map` may be NULL. */
static surfsim_status read_walls(surfsim_context *ctx, const ssio_node *map,
                                 surfsim_tectonics_model *model)
{
    const ssio_node *walls[6] = {NULL};
    const ssio_field fields[] = {{"x0", .node = &walls[0]},
                                 {"x1", .node = &walls[1]},
                                 {"y0", .node = &walls[2]},
                                 {"y1", .node = &walls[3]},
                                 {"bottom", .node = &walls[4]},
                                 {"top", .node = &walls[5]},
                                 {"excess_density", .number = &model->winkler_density_kg_per_m3}};
    if (map)
        SS_TRY(READ_MAP(ctx, map, fields));
    for (int side = 0; side < 6; side++)
        SS_TRY(read_wall(ctx, walls[side], side, model));
    return SURFSIM_OK;
}

static surfsim_status read_surface(surfsim_context *ctx, const ssio_node *map,
                                   ssio_tectonics_plan *plan)
{
    surfsim_tectonics_model *model = &plan->model;
    const char *sediment = NULL;
    const ssio_field fields[] = {
        {"diffusivity", .number = &model->surface_diffusivity_m2_per_s, .range = SSIO_NOT_NEGATIVE},
        {"sediment", .text = &sediment},
        {"sea_level", .number = &model->sea_level_m, .quantity = SSIO_LENGTH_M},
        {"water_density", .number = &model->water_density_kg_per_m3, .range = SSIO_NOT_NEGATIVE}};
    SS_TRY(READ_MAP(ctx, map, fields));
    model->water_load = ssio_node_find(map, "sea_level") || ssio_node_find(map, "water_density");
    return sediment ? ssio_find_rock(ctx, plan, ssio_key_place(map, "sediment"), sediment,
                                     &model->sediment_rock)
                    : SURFSIM_OK;
}

static surfsim_status read_solver(surfsim_context *ctx, const ssio_node *map,
                                  ssio_tectonics_plan *plan)
{
    static const ssio_choice dampings[] = {{"local", SURFSIM_DAMPING_LOCAL},
                                           {"uniform", SURFSIM_DAMPING_UNIFORM},
                                           {"none", SURFSIM_DAMPING_NONE},
                                           {NULL, 0}};
    surfsim_tectonics_model *model = &plan->model;
    const ssio_field fields[] = {
        {"inertial_scaling", .number = &model->inertial_scaling, .range = SSIO_POSITIVE},
        {"speed", .number = &model->speed_m_per_s, .quantity = SSIO_SPEED_M_PER_S,
         .range = SSIO_POSITIVE},
        {"step_fraction", .number = &model->step_fraction, .range = SSIO_POSITIVE},
        {"time_step", .number = &model->time_step_s, .quantity = SSIO_GEOLOGICAL_TIME_S,
         .range = SSIO_POSITIVE},
        {"damping", .integer = &model->damping, .choices = dampings},
        {"damping_factor", .number = &model->damping_factor, .range = SSIO_FRACTION},
        {"max_diffusivity", .number = &model->max_diffusivity_m2_per_s, .range = SSIO_POSITIVE},
        {"conducts_heat", .integer = &model->conducts_heat, .choices = ssio_switch},
        {"moves_mesh", .integer = &model->moves_mesh, .choices = ssio_switch},
        {"smooths_pressure", .integer = &model->smooths_pressure, .choices = ssio_switch},
        {"quasi_static", .integer = &model->quasi_static, .choices = ssio_switch},
        {"markers", .integer = &plan->markers_per_element, .range = SSIO_POSITIVE},
        {"seed", .integer = &plan->seed, .range = SSIO_NOT_NEGATIVE}};
    SS_TRY(READ_MAP(ctx, map, fields));
    if (model->step_fraction > 1)
        return ssio_node_fail(ctx, ssio_key_place(map, "step_fraction"),
                              "step_fraction is %g; it must be 1 at most", model->step_fraction);
    return SURFSIM_OK;
}

static surfsim_status read_remeshing(surfsim_context *ctx, const ssio_node *map,
                                     ssio_tectonics_plan *plan)
{
    static const ssio_choice methods[] = {{"best", SURFSIM_REMESHER_BEST},
                                          {"grid", SURFSIM_REMESHER_GRID},
                                          {"local", SURFSIM_REMESHER_LOCAL},
                                          {"none", SURFSIM_REMESHER_NONE},
                                          {NULL, 0}};
    surfsim_remeshing *remeshing = &plan->remeshing;
    int32_t interval = (int32_t)plan->model.check_interval, least = (int32_t)remeshing->min_markers;
    const ssio_field fields[] = {
        {"method", .integer = &remeshing->method, .choices = methods},
        {"check_interval", .integer = &interval, .range = SSIO_POSITIVE},
        {"min_quality", .number = &remeshing->min_quality, .range = SSIO_FRACTION},
        {"smallest_size", .number = &remeshing->smallest_size, .range = SSIO_NOT_NEGATIVE},
        {"resolution", .number = &remeshing->resolution_m, .quantity = SSIO_LENGTH_M,
         .range = SSIO_POSITIVE},
        {"restores_bottom", .integer = &remeshing->restores_bottom, .choices = ssio_switch},
        {"restores_sides", .integer = &remeshing->restores_sides, .choices = ssio_switch},
        {"max_drift", .number = &remeshing->max_drift, .range = SSIO_POSITIVE},
        {"min_markers", .integer = &least, .range = SSIO_POSITIVE}};
    SS_TRY(READ_MAP(ctx, map, fields));
    plan->model.check_interval = (uint32_t)interval;
    remeshing->min_markers = (uint32_t)least;
    return SURFSIM_OK;
}

static surfsim_status read_frames(surfsim_context *ctx, const ssio_node *map,
                                  ssio_tectonics_plan *plan)
{
    const ssio_node *every = NULL;
    const ssio_field fields[] = {
        {"every", .node = &every},
        {"after_remesh", .integer = &plan->frames_after_remesh, .choices = ssio_switch},
        {"means", .integer = &plan->model.keeps_means, .choices = ssio_switch}};
    SS_TRY(READ_MAP(ctx, map, fields));
    if (!every)
        return SURFSIM_OK;
    double span;
    bool counts_steps;
    SS_TRY(
        ssio_read_steps_or_time(ctx, every, "steps", SSIO_GEOLOGICAL_TIME_S, &span, &counts_steps));
    if (counts_steps)
        plan->between_frames.steps = (uint64_t)span;
    else
        plan->between_frames.time_s = span;
    return SURFSIM_OK;
}

static surfsim_status read_schedule(surfsim_context *ctx, const ssio_node *root,
                                    const ssio_node *frames, ssio_tectonics_plan *plan)
{
    static const char *const ends[] = {"end", "steps", NULL};
    const ssio_node *end;
    SS_TRY(ssio_read_one_of(ctx, root, ends, &end));
    const bool by_steps = strcmp(end->key, "steps") == 0;
    if (by_steps)
        plan->end.time_s = INFINITY;
    else
        plan->end.steps = UINT64_MAX;
    if (frames)
        SS_TRY(read_frames(ctx, frames, plan));
    ssio_span *between = &plan->between_frames;
    if (isfinite(between->time_s) || between->steps != UINT64_MAX)
        return SURFSIM_OK;
    if (by_steps)
        between->steps = plan->end.steps / DEFAULT_FRAME_COUNT +
                         (plan->end.steps % DEFAULT_FRAME_COUNT != 0 || !plan->end.steps);
    else
        between->time_s = plan->end.time_s / DEFAULT_FRAME_COUNT;
    return SURFSIM_OK;
}

static surfsim_status read_top_keys(surfsim_context *ctx, const ssio_node *root, parts *keys,
                                    ssio_tectonics_plan *plan)
{
    static const ssio_choice lithostats[] = {{"uniform", SURFSIM_LITHOSTAT_UNIFORM},
                                             {"prem", SURFSIM_LITHOSTAT_PREM},
                                             {"continent", SURFSIM_LITHOSTAT_PREM_CONTINENT},
                                             {NULL, 0}};
    surfsim_tectonics_model *model = &plan->model;
    const char *name = "", *reference = NULL;
    double viscosity[2] = {1e19, 1e24};
    int32_t steps = 0;
    const ssio_field fields[] = {
        {"model", .text = &name},
        {"box", .map = &keys->box},
        {"mesh", .node = &keys->mesh},
        {"rheology", .integer = &model->rheology, .choices = ssio_rheologies, .required = true},
        {"rocks", .map = &keys->rocks, .required = true},
        {"layers", .list = &keys->layers},
        {"geotherm", .map = &keys->geotherm},
        {"weak_zones", .list = &keys->weak_zones},
        {"walls", .map = &keys->walls},
        {"surface", .map = &keys->surface},
        {"gravity", .number = &model->gravity_m_per_s2, .range = SSIO_NOT_NEGATIVE},
        {"lithostat", .integer = &model->lithostat, .choices = lithostats},
        {"reference_rock", .text = &reference},
        {"viscosity", .number = viscosity, .count = 2, .range = SSIO_POSITIVE},
        {"max_tension", .number = &model->max_tension_pa, .quantity = SSIO_STRESS_PA,
         .range = SSIO_NOT_NEGATIVE},
        {"solver", .map = &keys->solver},
        {"remeshing", .map = &keys->remeshing},
        {"end", .number = &plan->end.time_s, .quantity = SSIO_GEOLOGICAL_TIME_S,
         .range = SSIO_POSITIVE},
        {"steps", .integer = &steps, .range = SSIO_NOT_NEGATIVE},
        {"passes", .list = &keys->passes},
        {"frames", .map = &keys->frames}};
    SS_TRY(READ_MAP(ctx, root, fields));
    plan->end.steps = (uint64_t)steps;
    if (viscosity[0] > viscosity[1])
        return ssio_node_fail(ctx, ssio_key_place(root, "viscosity"),
                              "viscosity must give the least first");
    /* Without creep the least viscosity would only shorten the time step. */
    model->min_viscosity_pa_s = viscosity[ssio_tectonics_creeps(plan) ? 0 : 1];
    model->max_viscosity_pa_s = viscosity[1];
    SS_TRY(ssio_read_rocks(ctx, keys->rocks, plan));
    return reference ? ssio_find_rock(ctx, plan, ssio_key_place(root, "reference_rock"), reference,
                                      &model->reference_rock)
                     : SURFSIM_OK;
}

static surfsim_status read_start(ssio_job *job, const ssio_node *root, parts *keys,
                                 ssio_tectonics_plan *plan)
{
    static const char *const meshes[] = {"box", "mesh", NULL};
    surfsim_context *ctx = job->ctx;
    const ssio_node *mesh;
    SS_TRY(ssio_read_one_of(ctx, root, meshes, &mesh));
    SS_TRY(mesh == keys->mesh ? read_mesh(job, keys, plan) : ssio_read_box(ctx, mesh, &plan->box));
    if (keys->layers)
        SS_TRY(ssio_read_layers(ctx, plan, keys->layers, plan->layers, &plan->layer_count));
    if (keys->weak_zones)
        SS_TRY(ssio_read_weak_zones(ctx, keys->weak_zones, plan));
    plan->model.conducts_heat = keys->geotherm || plan->mesh.fields[SSIO_TET_TEMPERATURE];
    if (keys->geotherm)
        SS_TRY(ssio_read_geotherm(ctx, keys->geotherm, plan));
    else
        plan->geotherm.mantle_temperature_k = plan->model.surface_temperature_k;
    if (!plan->model.conducts_heat && ssio_tectonics_creeps(plan) &&
        plan->model.min_viscosity_pa_s < plan->model.max_viscosity_pa_s)
        ssio_warn_at(job, ssio_key_place(root, "rheology"),
                     "there is no geotherm, so the rock creeps as it would at 273 K");
    return plan->mesh_file ? ssio_settle_mesh(job, keys->regions, plan) : SURFSIM_OK;
}

surfsim_status ssio_read_tectonic_recipe(ssio_job *job, const ssio_node *root,
                                         ssio_tectonics_plan *plan)
{
    surfsim_context *ctx = job->ctx;
    parts keys = {0};
    plan->model.gravity_m_per_s2 = 9.81;
    plan->model.water_load = 0;
    SS_TRY(read_top_keys(ctx, root, &keys, plan));
    SS_TRY(read_schedule(ctx, root, keys.frames, plan));
    SS_TRY(read_walls(ctx, keys.walls, &plan->model));
    SS_TRY(read_start(job, root, &keys, plan));
    if (keys.surface)
        SS_TRY(read_surface(ctx, keys.surface, plan));
    if (keys.solver)
        SS_TRY(read_solver(ctx, keys.solver, plan));
    const ssio_pass_clock clock = {.steps = "steps", .time = SSIO_GEOLOGICAL_TIME_S};
    SS_TRY(ssio_read_passes(job, keys.passes, SSIO_WHOLE_RUN, clock, &plan->passes));
    return keys.remeshing ? read_remeshing(ctx, keys.remeshing, plan) : SURFSIM_OK;
}
