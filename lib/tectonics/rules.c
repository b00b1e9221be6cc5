/* The parameters, in the form in which the kernels use them. */
#include "tectonics/state.h"

#include <math.h>

_Static_assert(MAX_ROCKS == SURFSIM_MAX_ROCKS && KIND_TOP == SS_ON_TOP &&
                   ELASTO_VISCO_PLASTIC == SURFSIM_RHEOLOGY_ELASTO_VISCO_PLASTIC,
               "the kernels' constants follow the public ones");

static const double GAS_J_PER_MOL_K = 8.3144;

static ss_rock_rule rock_rule(const surfsim_rock *rock)
{
    const double n = rock->creep_exponent, half_degree = SS_PI / 360;
    const double span = rock->weakening_strain[1] - rock->weakening_strain[0];
    const double *friction = rock->friction_deg, *dilation = rock->dilation_deg;
    return (ss_rock_rule){
        .bulk = rock->bulk_modulus_pa,
        .shear = rock->shear_modulus_pa,
        .inverse_bulk = 1 / rock->bulk_modulus_pa,
        .inverse_shear = 1 / rock->shear_modulus_pa,
        .density = rock->density_kg_per_m3,
        .density_slope = -rock->density_kg_per_m3 * rock->expansion_per_k,
        .specific_heat = rock->specific_heat_j_per_kg_k,
        .conductivity = rock->conductivity_w_per_m_k,
        .log_viscosity = log(0.25e6) - log(0.75 * rock->creep_coefficient) / n,
        .rate_power = (1 / n - 1) / 2,
        .energy = rock->activation_energy_j_per_mol / (n * GAS_J_PER_MOL_K),
        .volume = rock->activation_volume_m3_per_mol / (3 * n * GAS_J_PER_MOL_K),
        .weak_from = rock->weakening_strain[0],
        .weak_to = rock->weakening_strain[1],
        .inverse_span = span > 1e-100 ? 1 / span : 0,
        .cohesion = {rock->cohesion_pa[0], rock->cohesion_pa[1] - rock->cohesion_pa[0]},
        .half_friction = {friction[0] * half_degree, (friction[1] - friction[0]) * half_degree},
        .half_dilation = {dilation[0] * half_degree, (dilation[1] - dilation[0]) * half_degree}};
}

double ss_typical_speed(const surfsim_tectonics_model *model)
{
    if (model->speed_m_per_s > 0)
        return model->speed_m_per_s;
    double speed = 1e-12;
    for (int side = 0; side < SS_SIDES; side++)
        for (int i = 0; i < 3; i++)
            if (model->walls[side].held[i])
                speed = fmax(speed, fabs(model->walls[side].velocity_m_per_s[i]));
    return speed;
}

void ss_rules_from(const ss_tectonic_setting *setting, ss_tectonic_rules *rules)
{
    const surfsim_tectonics_model *model = &setting->model;
    const surfsim_rock *reference = &setting->rocks[model->reference_rock];
    const double speed = ss_typical_speed(model), wave = model->inertial_scaling * speed;
    const double resolution_m = setting->remeshing.resolution_m;
    *rules = (ss_tectonic_rules){
        .gravity = model->gravity_m_per_s2,
        .base_z = setting->low_m[2],
        .base_pressure = ss_lithostat_pa(setting, -setting->low_m[2]),
        .winkler_density = model->winkler_density_kg_per_m3,
        .water_weight = model->water_density_kg_per_m3 * model->gravity_m_per_s2,
        .sea_level = model->sea_level_m,
        .surface_temperature = model->surface_temperature_k,
        .surface_diffusivity = model->surface_diffusivity_m2_per_s,
        .least_fluidity = 1 / model->max_viscosity_pa_s,
        .most_fluidity = 1 / model->min_viscosity_pa_s,
        .max_tension = model->max_tension_pa,
        .local_damping = model->damping == SURFSIM_DAMPING_LOCAL ? model->damping_factor : 0,
        .kept_force = model->damping == SURFSIM_DAMPING_UNIFORM ? 1 - model->damping_factor : 1,
        .mass_per_bulk = model->quasi_static ? 1 / (wave * wave) : 0,
        .speed = speed,
        .inertial_scaling = model->inertial_scaling,
        .wave_speed = sqrt(reference->bulk_modulus_pa / reference->density_kg_per_m3),
        .longest_step = INFINITY,
        .heat_diffusivity = model->max_diffusivity_m2_per_s,
        .step_fraction = model->step_fraction,
        .fixed_step = model->time_step_s,
        /* An element that is being flattened would shorten the step for ever. */
        .least_size = 1e-15 * resolution_m * resolution_m * resolution_m,
        .rheology = (unsigned)model->rheology,
        .rock_count = setting->rock_count,
        .conducts_heat = model->conducts_heat != 0,
        .moves_mesh = model->moves_mesh != 0,
        .smooths_pressure = model->smooths_pressure != 0,
        .keeps_means = model->keeps_means != 0,
        .speed_follows_surface = model->speed_m_per_s == 0};
    for (uint32_t rock = 0; rock < setting->rock_count; rock++) {
        rules->rocks[rock] = rock_rule(&setting->rocks[rock]);
        rules->longest_step =
            fmin(rules->longest_step, model->min_viscosity_pa_s / (2 * rules->rocks[rock].shear));
    }
    for (uint32_t kind = 0; kind < KIND_FILLER; kind++) {
        bool held[3];
        ss_wall_velocity(setting, kind, held, rules->held_velocity[kind]);
        for (int i = 0; i < 3; i++)
            rules->is_free[kind][i] = !held[i];
    }
    for (int row = 0; row < LITHOSTAT_ROWS; row++)
        ss_lithostat_row(setting, row, &rules->lithostat_depth[row],
                         &rules->lithostat_pressure[row]);
}
