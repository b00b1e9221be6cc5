#include "core/ascii.h"
#include "io/tectonics/cfg.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const ssio_choice ssio_rheologies[] = {
    {"elastic", SURFSIM_RHEOLOGY_ELASTIC},
    {"viscous", SURFSIM_RHEOLOGY_VISCOUS},
    {"maxwell", SURFSIM_RHEOLOGY_MAXWELL},
    {"elasto-plastic", SURFSIM_RHEOLOGY_ELASTO_PLASTIC},
    {"elasto-visco-plastic", SURFSIM_RHEOLOGY_ELASTO_VISCO_PLASTIC},
    {NULL, 0}};

const ssio_choice ssio_switch[] = {{"true", 1}, {"false", 0}, {"yes", 1}, {"no", 0}, {"on", 1},
                                   {"off", 0},  {"1", 1},     {"0", 0},   {NULL, 0}};

const ssio_node *ssio_key_place(const ssio_node *map, const char *key)
{
    const ssio_node *entry = ssio_node_find(map, key);
    return entry ? entry : map;
}

void ssio_warn_at(ssio_job *job, const ssio_node *node, const char *text)
{
    job->place = node;
    ssio_warn(job->ctx, "%s", text);
    job->place = NULL;
}

const char *ssio_rock_fault(const surfsim_rock *rock, int *key)
{
    *key = 0;
    if (rock->weakening_strain[1] < rock->weakening_strain[0])
        return "weakening must not end before it starts";
    *key = 1;
    if (fmax(rock->friction_deg[0], rock->friction_deg[1]) >= 90)
        return "a friction angle must be below 90 degrees";
    *key = 2;
    if (fmax(fabs(rock->dilation_deg[0]), fabs(rock->dilation_deg[1])) >= 90)
        return "a dilation angle must be below 90 degrees";
    return NULL;
}

void ssio_plane_normal(double strike_deg, double dip_deg, double normal[3])
{
    const double strike = strike_deg * SS_RADIANS_PER_DEGREE;
    const double dip = dip_deg * SS_RADIANS_PER_DEGREE;
    normal[0] = cos(strike) * sin(dip);
    normal[1] = -sin(strike) * sin(dip);
    normal[2] = cos(dip);
}

bool ssio_tectonics_creeps(const ssio_tectonics_plan *plan)
{
    return plan->model.rheology != SURFSIM_RHEOLOGY_ELASTIC &&
           plan->model.rheology != SURFSIM_RHEOLOGY_ELASTO_PLASTIC;
}

surfsim_status ssio_tectonics_plan_read(ssio_job *job, const ssio_node *root, void **out)
{
    ssio_tectonics_plan *plan = *out = ssio_alloc(job->ctx, 1, sizeof *plan);
    if (!plan)
        return SURFSIM_ERR_MEMORY;
    surfsim_tectonics_params defaults;
    surfsim_tectonics_params_init(&defaults, sizeof defaults);
    surfsim_tectonics_box_init(&plan->box, sizeof plan->box);
    surfsim_tectonics_model_init(&plan->model, sizeof plan->model);
    surfsim_remeshing_init(&plan->remeshing, sizeof plan->remeshing);
    surfsim_geotherm_init(&plan->geotherm, sizeof plan->geotherm);
    for (size_t i = 0; i < SURFSIM_MAX_ROCKS; i++)
        surfsim_rock_init(&plan->rocks[i], sizeof plan->rocks[i]);
    plan->markers_per_element = (int32_t)defaults.markers_per_element;
    plan->seed = (int32_t)defaults.seed;
    plan->end = plan->between_frames = (ssio_span){INFINITY, UINT64_MAX};
    plan->root = root;
    plan->is_cfg = ss_ends_alike(job->path, ".cfg");
    return plan->is_cfg ? ssio_cfg_read_plan(job, root, plan)
                        : ssio_read_tectonic_recipe(job, root, plan);
}

void ssio_tectonics_plan_destroy(void *any_plan)
{
    ssio_tectonics_plan *plan = any_plan;
    ssio_tetrahedra_release(&plan->mesh);
    free(plan->mesh_boundary);
    free(plan->mesh_rocks);
    ssio_pass_list_release(&plan->passes);
    free(plan->unused_keys.text);
    free(plan);
}

surfsim_status ssio_tectonics_create(surfsim_context *ctx, const ssio_tectonics_plan *plan,
                                     surfsim_tectonics **out)
{
    double *const *fields = plan->mesh.fields;
    const surfsim_tetrahedra mesh = {.size = sizeof mesh,
                                     .xyz_m = plan->mesh.xyz,
                                     .node_count = plan->mesh.node_count,
                                     .corners = plan->mesh.corners,
                                     .element_count = plan->mesh.element_count,
                                     .boundary = plan->mesh_boundary,
                                     .velocity_m_per_s = fields[SSIO_TET_VELOCITY],
                                     .temperature_k = fields[SSIO_TET_TEMPERATURE],
                                     .rock = plan->mesh_rocks,
                                     .stress_pa = fields[SSIO_TET_STRESS],
                                     .strain = fields[SSIO_TET_STRAIN],
                                     .plastic_strain = fields[SSIO_TET_PLASTIC_STRAIN],
                                     .heat_production_w_per_kg = fields[SSIO_TET_HEAT_PRODUCTION]};
    surfsim_geotherm geotherm = plan->geotherm;
    geotherm.layers = geotherm.layer_count ? plan->heat_layers : NULL;
    const surfsim_tectonics_params params = {
        .size = sizeof params,
        .box = plan->mesh_file ? NULL : &plan->box,
        .mesh = plan->mesh_file ? &mesh : NULL,
        .model = &plan->model,
        .remeshing = &plan->remeshing,
        .geotherm = &geotherm,
        .rocks = plan->rocks,
        .rock_count = plan->rock_count,
        .layers = plan->layer_count ? plan->layers : NULL,
        .layer_count = plan->layer_count,
        .weak_zones = plan->weak_zone_count ? plan->weak_zones : NULL,
        .weak_zone_count = plan->weak_zone_count,
        .markers_per_element = (uint32_t)plan->markers_per_element,
        .seed = (uint32_t)plan->seed};
    const surfsim_status status = surfsim_tectonics_create(ctx, &params, out);
    if (status == SURFSIM_ERR_ARGUMENT || status == SURFSIM_ERR_TOO_LARGE)
        ssio_set_message(ctx, "%s: %s", plan->root->origin, surfsim_context_message(ctx));
    return status;
}
