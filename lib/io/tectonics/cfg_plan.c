/* The sections of a .cfg file but [ic]. Where no default is set here, the library's is its own. */
#include "io/tectonics/cfg.h"

#include <math.h>
#include <stddef.h>

#define READ_SECTION(cfg, name, fields) ssio_cfg_read_section(cfg, name, fields, SS_COUNT(fields))
#define FAIL_AT(cfg, section, key, ...)                                                            \
    ssio_node_fail((cfg)->job->ctx, ssio_cfg_place(cfg, section, key), __VA_ARGS__)

static ssio_span make_span(double years, int32_t steps)
{
    return (ssio_span){years * SURFSIM_YEAR_S, steps < 0 ? UINT64_MAX : (uint64_t)steps};
}

static surfsim_status read_sim(const ssio_cfg *cfg)
{
    ssio_tectonics_plan *plan = cfg->plan;
    int32_t steps = -1, frame_steps = -1;
    double years = INFINITY, frame_years = INFINITY;
    plan->model.keeps_means = 1;
    const ssio_field fields[] = {
        {"max_steps", .integer = &steps, .range = SSIO_NOT_NEGATIVE},
        {"max_time_in_yr", .number = &years, .range = SSIO_NOT_NEGATIVE},
        {"output_step_interval", .integer = &frame_steps, .range = SSIO_POSITIVE},
        {"output_time_interval_in_yr", .number = &frame_years, .range = SSIO_POSITIVE},
        {"is_outputting_averaged_fields", .integer = &plan->model.keeps_means,
         .choices = ssio_switch},
        {"has_output_during_remeshing", .integer = &plan->frames_after_remesh,
         .choices = ssio_switch},
        {"checkpoint_frame_interval", .integer = &plan->frames_per_checkpoint,
         .range = SSIO_POSITIVE}};
    SS_TRY(READ_SECTION(cfg, "sim", fields));
    if (steps < 0 && isinf(years))
        return FAIL_AT(cfg, "sim", "", "the file needs sim.max_steps or sim.max_time_in_yr");
    if (frame_steps < 0 && isinf(frame_years))
        return FAIL_AT(cfg, "sim", "",
                       "the file needs sim.output_step_interval or sim.output_time_interval_in_yr");
    plan->end = make_span(years, steps);
    plan->between_frames = make_span(frame_years, frame_steps);
    return SURFSIM_OK;
}

static surfsim_status refine_box(const ssio_cfg *cfg, double zones[3][2], double largest_size)
{
    static const char *const keys[] = {"refined_zonex", "refined_zoney", "refined_zonez"};
    surfsim_tectonics_box *box = &cfg->plan->box;
    for (int axis = 0; axis < 3; axis++) {
        if (zones[axis][0] > zones[axis][1])
            return FAIL_AT(cfg, "mesh", keys[axis], "mesh.%s must give the lower fraction first",
                           keys[axis]);
        box->fine[axis][0] = zones[axis][0];
        box->fine[axis][1] = zones[axis][1];
    }
    box->coarsening = cbrt(fmax(largest_size, 1));
    return SURFSIM_OK;
}

static surfsim_status read_mesh(const ssio_cfg *cfg)
{
    static const ssio_choice shapes[] = {{"0", 0}, {"1", 1}, {NULL, 0}};
    static const ssio_choice remeshings[] = {{"0", 0},   {"1", 1},   {"10", 10},
                                             {"11", 11}, {"13", 13}, {NULL, 0}};
    ssio_tectonics_plan *plan = cfg->plan;
    surfsim_tectonics_box *box = &plan->box;
    surfsim_remeshing *remeshing = &plan->remeshing;
    int32_t option = 1, shape = 0, remeshing_option = 0, interval = 100;
    double zones[3][2] = {{0.4, 0.6}, {0.4, 0.6}, {0.8, 1}}, largest_size = 30;
    const ssio_node *file = NULL;
    const ssio_field fields[] = {
        {"xlength", .number = &box->length_m[0], .range = SSIO_POSITIVE, .required = true},
        {"ylength", .number = &box->length_m[1], .range = SSIO_POSITIVE, .required = true},
        {"zlength", .number = &box->length_m[2], .range = SSIO_POSITIVE, .required = true},
        {"resolution", .number = &box->resolution_m, .range = SSIO_POSITIVE, .required = true},
        {"meshing_option", .integer = &option},
        {"meshing_elem_shape", .integer = &shape, .choices = shapes},
        {"mesh_filename", .node = &file},
        {"refined_zonex", .number = zones[0], .count = 2, .range = SSIO_FRACTION},
        {"refined_zoney", .number = zones[1], .count = 2, .range = SSIO_FRACTION},
        {"refined_zonez", .number = zones[2], .count = 2, .range = SSIO_FRACTION},
        {"smallest_size", .number = &remeshing->smallest_size, .range = SSIO_NOT_NEGATIVE},
        {"largest_size", .number = &largest_size, .range = SSIO_POSITIVE},
        {"quality_check_step_interval", .integer = &interval, .range = SSIO_POSITIVE},
        {"min_quality", .number = &remeshing->min_quality, .range = SSIO_FRACTION},
        {"max_boundary_distortion", .number = &remeshing->max_drift, .range = SSIO_NOT_NEGATIVE},
        {"remeshing_option", .integer = &remeshing_option, .choices = remeshings}};
    SS_TRY(READ_SECTION(cfg, "mesh", fields));
    plan->model.check_interval = (uint32_t)interval;
    remeshing->resolution_m = box->resolution_m;
    remeshing->restores_bottom = remeshing_option % 10 != 0;
    remeshing->restores_sides = remeshing_option == 13;
    if (file)
        return ssio_read_mesh_file(cfg->job, file, plan);
    if (option != 1 && option != 2)
        return FAIL_AT(cfg, "mesh", "meshing_option",
                       "mesh.meshing_option is %d; it must be 1 or 2, a box. A .poly or Exodus "
                       "file is not supported: mesh it (tetgen -pqaA) or convert it (meshio), and "
                       "name the .node, .msh or .vtu file as mesh.mesh_filename",
                       option);
    plan->replaces_tetgen = shape == 0;
    return option == 2 ? refine_box(cfg, zones, largest_size) : SURFSIM_OK;
}

static surfsim_status read_markers(const ssio_cfg *cfg)
{
    ssio_tectonics_plan *plan = cfg->plan;
    int32_t least = (int32_t)plan->remeshing.min_markers;
    const ssio_field fields[] = {
        {"markers_per_element", .integer = &plan->markers_per_element, .range = SSIO_POSITIVE},
        {"min_num_markers_in_element", .integer = &least, .range = SSIO_POSITIVE},
        {"random_seed", .integer = &plan->seed, .range = SSIO_NOT_NEGATIVE}};
    SS_TRY(READ_SECTION(cfg, "markers", fields));
    plan->remeshing.min_markers = (uint32_t)least;
    if (plan->seed == 0)
        ssio_warn_at(cfg->job, ssio_cfg_place(cfg, "markers", "random_seed"),
                     "markers.random_seed 0 is a seed like any other, not the time of day");
    return SURFSIM_OK;
}

static surfsim_status read_control(const ssio_cfg *cfg)
{
    static const ssio_choice up_to_one[] = {{"0", 0}, {"1", 1}, {NULL, 0}};
    static const ssio_choice up_to_two[] = {{"0", 0}, {"1", 1}, {"2", 2}, {NULL, 0}};
    surfsim_tectonics_model *model = &cfg->plan->model;
    int32_t diffuses = 0;
    double diffusivity = 1e-6;
    const ssio_field fields[] = {
        {"gravity", .number = &model->gravity_m_per_s2, .range = SSIO_NOT_NEGATIVE},
        {"characteristic_speed", .number = &model->speed_m_per_s, .range = SSIO_NOT_NEGATIVE},
        {"is_quasi_static", .integer = &model->quasi_static, .choices = ssio_switch},
        {"inertial_scaling", .number = &model->inertial_scaling, .range = SSIO_POSITIVE},
        {"dt_fraction", .number = &model->step_fraction, .range = SSIO_FRACTION},
        {"fixed_dt", .number = &model->time_step_s, .range = SSIO_NOT_NEGATIVE},
        {"damping_option", .integer = &model->damping, .choices = up_to_two},
        {"damping_factor", .number = &model->damping_factor, .range = SSIO_FRACTION},
        {"ref_pressure_option", .integer = &model->lithostat, .choices = up_to_two},
        {"is_using_mixed_stress", .integer = &model->smooths_pressure, .choices = ssio_switch},
        {"has_thermal_diffusion", .integer = &model->conducts_heat, .choices = ssio_switch},
        {"has_moving_mesh", .integer = &model->moves_mesh, .choices = ssio_switch},
        {"surface_process_option", .integer = &diffuses, .choices = up_to_one},
        {"surface_diffusivity", .number = &diffusivity, .range = SSIO_NOT_NEGATIVE},
        {"surf_base_level", .number = &model->sea_level_m}};
    SS_TRY(READ_SECTION(cfg, "control", fields));
    if (model->step_fraction == 0)
        return FAIL_AT(cfg, "control", "dt_fraction", "control.dt_fraction must be above 0");
    /* DynEarthSol divides by three times a node's area, so its topography diffuses that slowly. */
    model->surface_diffusivity_m2_per_s = diffuses ? diffusivity / 3 : 0;
    return SURFSIM_OK;
}

static surfsim_wall_motion make_wall(int side, int32_t type, double value, double lateral)
{
    /* Normal, along and upright: free (.), 0, the value (v) or the lateral value (l). */
    static const char rules[8][4] = {"...", "v..", ".00", "v00", ".v0", "0v0", "vl.", "v0."};
    static const int axes[3][3] = {{0, 1, 2}, {1, 0, 2}, {2, 0, 1}};
    surfsim_wall_motion wall = {0};
    for (int k = 0; k < 3; k++) {
        const char rule = rules[type][k];
        const int axis = axes[side / 2][k];
        wall.held[axis] = rule != '.';
        wall.velocity_m_per_s[axis] = rule == 'v' ? value : rule == 'l' ? lateral : 0;
    }
    return wall;
}

/* They do nothing on a box, which has no such face. */
static surfsim_status refuse_slanted_faces(const ssio_cfg *cfg)
{
    static const char *const keys[] = {"vbc_val_n0", "vbc_val_n1", "vbc_val_n2", "vbc_val_n3"};
    for (size_t i = 0; cfg->plan->mesh_file && i < SS_COUNT(keys); i++) {
        const ssio_node *node = ssio_node_find(ssio_node_find(cfg->root, "bc"), keys[i]);
        double speed = 0;
        if (node)
            SS_TRY(ssio_read_field(cfg->job->ctx, node, &(ssio_field){keys[i], .number = &speed}));
        if (speed != 0)
            return FAIL_AT(cfg, "bc", keys[i], "bc.%s moves a slanted face, which is not supported",
                           keys[i]);
    }
    return SURFSIM_OK;
}

static surfsim_status read_bc(const ssio_cfg *cfg)
{
    static const ssio_choice of_sides[] = {{"0", 0}, {"1", 1}, {"2", 2}, {"3", 3}, {"4", 4},
                                           {"5", 5}, {"6", 6}, {"7", 7}, {NULL, 0}};
    static const ssio_choice of_ends[] = {{"0", 0}, {"1", 1}, {"2", 2}, {"3", 3}, {NULL, 0}};
    static const char *const keys[6][3] = {{"vbc_x0", "vbc_val_x0", "vbc_val_x0_l"},
                                           {"vbc_x1", "vbc_val_x1", "vbc_val_x1_l"},
                                           {"vbc_y0", "vbc_val_y0", "vbc_val_y0_l"},
                                           {"vbc_y1", "vbc_val_y1", "vbc_val_y1_l"},
                                           {"vbc_z0", "vbc_val_z0"},
                                           {"vbc_z1", "vbc_val_z1"}};
    surfsim_tectonics_model *model = &cfg->plan->model;
    int32_t types[6] = {1, 1};
    double values[6] = {-1e-9, 1e-9}, laterals[6] = {0};
    ssio_field fields[6 + 16] = {
        {"has_winkler_foundation", .integer = &model->winkler_base, .choices = ssio_switch},
        {"winkler_delta_rho", .number = &model->winkler_density_kg_per_m3},
        {"has_water_loading", .integer = &model->water_load, .choices = ssio_switch},
        {"sea_water_density", .number = &model->water_density_kg_per_m3,
         .range = SSIO_NOT_NEGATIVE},
        {"surface_temperature", .number = &model->surface_temperature_k, .range = SSIO_POSITIVE},
        {"mantle_temperature", .number = &cfg->plan->geotherm.mantle_temperature_k,
         .range = SSIO_POSITIVE}};
    ssio_field *next = fields + 6;
    for (int side = 0; side < 6; side++) {
        *next++ = (ssio_field){keys[side][0], .integer = &types[side],
                               .choices = keys[side][2] ? of_sides : of_ends};
        *next++ = (ssio_field){keys[side][1], .number = &values[side]};
        if (keys[side][2])
            *next++ = (ssio_field){keys[side][2], .number = &laterals[side]};
    }
    SS_TRY(READ_SECTION(cfg, "bc", fields));
    for (int side = 0; side < 6; side++)
        model->walls[side] = make_wall(side, types[side], values[side], laterals[side]);
    return refuse_slanted_faces(cfg);
}

static const struct {
    const char *key;
    size_t offset;
    ssio_range range;
} rock_lists[] = {
    {"rho0", offsetof(surfsim_rock, density_kg_per_m3), SSIO_POSITIVE},
    {"alpha", offsetof(surfsim_rock, expansion_per_k), SSIO_ANY_SIGN},
    {"bulk_modulus", offsetof(surfsim_rock, bulk_modulus_pa), SSIO_POSITIVE},
    {"shear_modulus", offsetof(surfsim_rock, shear_modulus_pa), SSIO_POSITIVE},
    {"visc_exponent", offsetof(surfsim_rock, creep_exponent), SSIO_POSITIVE},
    {"visc_coefficient", offsetof(surfsim_rock, creep_coefficient), SSIO_POSITIVE},
    {"visc_activation_energy", offsetof(surfsim_rock, activation_energy_j_per_mol),
     SSIO_NOT_NEGATIVE},
    {"visc_activation_volume", offsetof(surfsim_rock, activation_volume_m3_per_mol), SSIO_ANY_SIGN},
    {"heat_capacity", offsetof(surfsim_rock, specific_heat_j_per_kg_k), SSIO_POSITIVE},
    {"therm_cond", offsetof(surfsim_rock, conductivity_w_per_m_k), SSIO_POSITIVE},
    {"radiogenic_heat_prod", offsetof(surfsim_rock, heat_production_w_per_kg), SSIO_NOT_NEGATIVE},
    {"pls0", offsetof(surfsim_rock, weakening_strain[0]), SSIO_NOT_NEGATIVE},
    {"pls1", offsetof(surfsim_rock, weakening_strain[1]), SSIO_NOT_NEGATIVE},
    {"cohesion0", offsetof(surfsim_rock, cohesion_pa[0]), SSIO_NOT_NEGATIVE},
    {"cohesion1", offsetof(surfsim_rock, cohesion_pa[1]), SSIO_NOT_NEGATIVE},
    {"friction_angle0", offsetof(surfsim_rock, friction_deg[0]), SSIO_NOT_NEGATIVE},
    {"friction_angle1", offsetof(surfsim_rock, friction_deg[1]), SSIO_NOT_NEGATIVE},
    {"dilation_angle0", offsetof(surfsim_rock, dilation_deg[0]), SSIO_ANY_SIGN},
    {"dilation_angle1", offsetof(surfsim_rock, dilation_deg[1]), SSIO_ANY_SIGN}};

static surfsim_status read_rock_lists(const ssio_cfg *cfg, const ssio_node *const *nodes)
{
    ssio_tectonics_plan *plan = cfg->plan;
    for (size_t k = 0; k < SS_COUNT(rock_lists); k++) {
        double values[SURFSIM_MAX_ROCKS] = {0};
        const ssio_cfg_list list = {plan->rock_count, "mat.num_materials", rock_lists[k].range,
                                    .repeats = true};
        SS_TRY(ssio_cfg_read_list(cfg->job->ctx, nodes[k], list, values));
        for (size_t i = 0; nodes[k] && i < plan->rock_count; i++)
            *(double *)((char *)&plan->rocks[i] + rock_lists[k].offset) = values[i];
    }
    for (size_t i = 0; i < plan->rock_count; i++) {
        static const char *const keys[] = {"pls1", "friction_angle0", "dilation_angle0"};
        int key;
        ssio_format(plan->rock_names[i], sizeof plan->rock_names[i], "material %zu", i);
        const char *fault = ssio_rock_fault(&plan->rocks[i], &key);
        if (fault)
            return FAIL_AT(cfg, "mat", keys[key], "material %zu: %s", i, fault);
    }
    return SURFSIM_OK;
}

static surfsim_status read_mat(const ssio_cfg *cfg)
{
    ssio_tectonics_plan *plan = cfg->plan;
    surfsim_tectonics_model *model = &plan->model;
    int32_t count = 1;
    const ssio_node *lists[SS_COUNT(rock_lists)] = {NULL};
    ssio_field fields[9 + SS_COUNT(rock_lists)] = {
        {"mattype_ref", .integer = &model->reference_rock},
        {"mattype_sed", .integer = &model->sediment_rock},
        {"mattype_asthenosphere", .integer = &plan->geotherm.asthenosphere_rock},
        {"rheology_type", .integer = &model->rheology, .choices = ssio_rheologies,
         .required = true},
        {"num_materials", .integer = &count, .range = SSIO_POSITIVE},
        {"min_viscosity", .number = &model->min_viscosity_pa_s, .range = SSIO_POSITIVE},
        {"max_viscosity", .number = &model->max_viscosity_pa_s, .range = SSIO_POSITIVE},
        {"max_tension", .number = &model->max_tension_pa, .range = SSIO_NOT_NEGATIVE},
        {"max_thermal_diffusivity", .number = &model->max_diffusivity_m2_per_s,
         .range = SSIO_POSITIVE}};
    for (size_t k = 0; k < SS_COUNT(rock_lists); k++)
        fields[9 + k] = (ssio_field){rock_lists[k].key, .node = &lists[k]};
    SS_TRY(READ_SECTION(cfg, "mat", fields));
    if (count > SURFSIM_MAX_ROCKS)
        return FAIL_AT(cfg, "mat", "num_materials", "mat.num_materials is %d; the most is %d",
                       count, SURFSIM_MAX_ROCKS);
    plan->rock_count = (size_t)count;
    for (size_t k = 0; k < 3; k++)
        SS_TRY(ssio_cfg_check_material(cfg, ssio_cfg_place(cfg, "mat", fields[k].key),
                                       fields[k].key, *fields[k].integer));
    /* Without creep the least viscosity only limits the time step. */
    if (!ssio_tectonics_creeps(plan))
        model->max_viscosity_pa_s = fmax(model->max_viscosity_pa_s, model->min_viscosity_pa_s);
    if (model->min_viscosity_pa_s > model->max_viscosity_pa_s)
        return FAIL_AT(cfg, "mat", "min_viscosity", "mat.min_viscosity exceeds mat.max_viscosity");
    return read_rock_lists(cfg, lists);
}

surfsim_status ssio_cfg_read_plan(ssio_job *job, const ssio_node *root, ssio_tectonics_plan *plan)
{
    const ssio_cfg cfg = {job, root, plan};
    SS_TRY(ssio_cfg_check_sections(&cfg));
    SS_TRY(read_sim(&cfg));
    SS_TRY(ssio_cfg_read_section(&cfg, "monitor", NULL, 0));
    SS_TRY(ssio_cfg_read_section(&cfg, "debug", NULL, 0));
    SS_TRY(read_mesh(&cfg));
    SS_TRY(read_markers(&cfg));
    SS_TRY(read_control(&cfg));
    SS_TRY(read_bc(&cfg));
    SS_TRY(read_mat(&cfg));
    SS_TRY(ssio_cfg_read_start(&cfg));
    return plan->mesh_file ? ssio_settle_mesh(job, NULL, plan) : SURFSIM_OK;
}
