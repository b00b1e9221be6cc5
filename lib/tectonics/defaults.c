/* The parameters' defaults, which are DynEarthSol's. */
#include "core/params.h"
#include "tectonics/setting.h"

#include <math.h>

void surfsim_rock_init(surfsim_rock *rock, size_t size)
{
    const surfsim_rock defaults = {.density_kg_per_m3 = 3210,
                                   .expansion_per_k = 3e-5,
                                   .bulk_modulus_pa = 128.2e9,
                                   .shear_modulus_pa = 80.5e9,
                                   .creep_exponent = 3.05,
                                   .creep_coefficient = 0.125,
                                   .activation_energy_j_per_mol = 3.76e5,
                                   .specific_heat_j_per_kg_k = 1000,
                                   .conductivity_w_per_m_k = 3,
                                   .weakening_strain = {0, 0.1},
                                   .cohesion_pa = {4e7, 4e6},
                                   .friction_deg = {30, 5}};
    ss_struct_write(rock, size, &defaults, sizeof defaults);
}

void surfsim_tectonics_model_init(surfsim_tectonics_model *model, size_t size)
{
    const surfsim_tectonics_model defaults = {.walls = {{.velocity_m_per_s = {-1e-9}, .held = {1}},
                                                        {.velocity_m_per_s = {1e-9}, .held = {1}}},
                                              .gravity_m_per_s2 = 10,
                                              .water_density_kg_per_m3 = 1030,
                                              .surface_temperature_k = 273,
                                              .min_viscosity_pa_s = 1e18,
                                              .max_viscosity_pa_s = 1e24,
                                              .max_tension_pa = 1e9,
                                              .max_diffusivity_m2_per_s = 5e-6,
                                              .inertial_scaling = 1e5,
                                              .step_fraction = 1,
                                              .damping_factor = 0.8,
                                              .rheology = SURFSIM_RHEOLOGY_ELASTO_VISCO_PLASTIC,
                                              .damping = SURFSIM_DAMPING_LOCAL,
                                              .winkler_base = 1,
                                              .water_load = 1,
                                              .conducts_heat = 1,
                                              .moves_mesh = 1,
                                              .smooths_pressure = 1,
                                              .quasi_static = 1,
                                              .check_interval = 100};
    ss_struct_write(model, size, &defaults, sizeof defaults);
}

void surfsim_remeshing_init(surfsim_remeshing *remeshing, size_t size)
{
    const surfsim_remeshing defaults = {
        .smallest_size = 0.01, .min_quality = 0.4, .max_drift = 0.25, .min_markers = 3};
    ss_struct_write(remeshing, size, &defaults, sizeof defaults);
}

void surfsim_tectonics_box_init(surfsim_tectonics_box *box, size_t size)
{
    const surfsim_tectonics_box defaults = {.fine = {{0, 1}, {0, 1}, {0, 1}}, .coarsening = 3};
    ss_struct_write(box, size, &defaults, sizeof defaults);
}

void surfsim_tetrahedra_init(surfsim_tetrahedra *mesh, size_t size)
{
    const surfsim_tetrahedra defaults = {0};
    ss_struct_write(mesh, size, &defaults, sizeof defaults);
}

void surfsim_geotherm_init(surfsim_geotherm *geotherm, size_t size)
{
    const surfsim_geotherm defaults = {.mantle_temperature_k = 1600,
                                       .age_s = 60e6 * SURFSIM_YEAR_S,
                                       .surface_flux_w_per_m2 = 0.07};
    ss_struct_write(geotherm, size, &defaults, sizeof defaults);
}

void surfsim_weak_zone_init(surfsim_weak_zone *zone, size_t size)
{
    const surfsim_weak_zone defaults = {.plastic_strain = 0.1,
                                        .low_m = {-INFINITY, -INFINITY, -INFINITY},
                                        .high_m = {INFINITY, INFINITY, INFINITY},
                                        .normal = {1, 0, 0},
                                        .semi_axes_m = {1000, 1000, 1000},
                                        .deviation_m = 1000};
    ss_struct_write(zone, size, &defaults, sizeof defaults);
}

void surfsim_tectonics_params_init(surfsim_tectonics_params *params, size_t size)
{
    const surfsim_tectonics_params defaults = {.markers_per_element = 4, .seed = 1};
    ss_struct_write(params, size, &defaults, sizeof defaults);
}

void surfsim_tectonics_goal_init(surfsim_tectonics_goal *goal, size_t size)
{
    const surfsim_tectonics_goal defaults = {.time_s = INFINITY, .time_steps = UINT64_MAX};
    ss_struct_write(goal, size, &defaults, sizeof defaults);
}
