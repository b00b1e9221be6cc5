#include "models.h"

#include <math.h>

void default_case(model_case *out, double x_m, double y_m, double z_m, double resolution_m)
{
    surfsim_tectonics_params_init(&out->params, sizeof out->params);
    surfsim_tectonics_model_init(&out->model, sizeof out->model);
    surfsim_remeshing_init(&out->remeshing, sizeof out->remeshing);
    surfsim_tectonics_box_init(&out->box, sizeof out->box);
    surfsim_tetrahedra_init(&out->mesh, sizeof out->mesh);
    surfsim_geotherm_init(&out->geotherm, sizeof out->geotherm);
    surfsim_weak_zone_init(&out->zone, sizeof out->zone);
    for (int rock = 0; rock < 3; rock++)
        surfsim_rock_init(&out->rocks[rock], sizeof *out->rocks);
    out->box.length_m[0] = x_m;
    out->box.length_m[1] = y_m;
    out->box.length_m[2] = z_m;
    out->box.resolution_m = resolution_m;
    out->remeshing.method = SURFSIM_REMESHER_NONE;
    out->params.box = &out->box;
    out->params.model = &out->model;
    out->params.remeshing = &out->remeshing;
    out->params.geotherm = &out->geotherm;
    out->params.rocks = out->rocks;
    out->params.rock_count = 1;
    out->params.layers = out->layers;
    out->params.weak_zones = &out->zone;
}

void use_own_mesh(model_case *c)
{
    c->params.box = NULL;
    c->params.mesh = &c->mesh;
}

void hold(model_case *c, int side, int axis, double velocity_m_per_s)
{
    c->model.walls[side].held[axis] = 1;
    c->model.walls[side].velocity_m_per_s[axis] = velocity_m_per_s;
}

static void set_pair(double pair[2], double first, double weakened)
{
    pair[0] = first;
    pair[1] = weakened;
}

static void pull_apart(model_case *c, double each_m_per_s)
{
    hold(c, SURFSIM_WALL_X0, 0, -each_m_per_s);
    hold(c, SURFSIM_WALL_X1, 0, each_m_per_s);
    hold(c, SURFSIM_WALL_Y0, 1, 0);
    hold(c, SURFSIM_WALL_Y1, 1, 0);
    c->model.inertial_scaling = 1e4;
    c->params.weak_zone_count = 1;
}

void cube_case(model_case *out)
{
    default_case(out, 1, 1, 1, 1);
    for (int side = 0; side < 6; side++)
        hold(out, side, side / 2, 0);
    out->model.gravity_m_per_s2 = 0;
    out->model.time_step_s = 1;
    out->model.conducts_heat = 0;
    out->model.rheology = SURFSIM_RHEOLOGY_ELASTO_PLASTIC;
    out->model.max_tension_pa = 5.67e6;
    out->geotherm.mantle_temperature_k = 273;
    surfsim_rock *rock = out->rocks;
    rock->density_kg_per_m3 = 1;
    rock->expansion_per_k = 0;
    rock->bulk_modulus_pa = rock->shear_modulus_pa = 200e6;
    set_pair(rock->cohesion_pa, 1e6, 1e6);
    set_pair(rock->friction_deg, 10, 10);
    set_pair(rock->dilation_deg, 10, 10);
}

void fault_case(model_case *out, double resolution_m)
{
    const double degree = acos(-1) / 180;
    default_case(out, 30e3, 8e3, 10e3, resolution_m);
    pull_apart(out, 5e-10);
    out->model.rheology = SURFSIM_RHEOLOGY_ELASTO_PLASTIC;
    out->model.conducts_heat = out->model.water_load = 0;
    out->model.surface_diffusivity_m2_per_s = 1e-6 / 3;
    out->model.min_viscosity_pa_s = 1e24;
    out->geotherm.mantle_temperature_k = 273;

    surfsim_weak_zone *zone = &out->zone;
    zone->plastic_strain = 0.15;
    for (int i = 0; i < 3; i++)
        zone->centre_m[i] = (i < 2 ? 0.5 : -0.5) * out->box.length_m[i];
    zone->normal[1] = -tan(10 * degree);
    zone->normal[2] = 1 / tan(60 * degree);
    zone->half_width_m = 0.8 * resolution_m / hypot(1, hypot(zone->normal[1], zone->normal[2]));

    surfsim_rock *rock = out->rocks;
    rock->density_kg_per_m3 = 2750;
    rock->expansion_per_k = 0;
    rock->bulk_modulus_pa = 55e9;
    rock->shear_modulus_pa = 33e9;
    set_pair(rock->weakening_strain, 0, 0.2);
    set_pair(rock->cohesion_pa, 3e7, 3e6);
    set_pair(rock->friction_deg, 30, 15);
    set_pair(rock->dilation_deg, 5, 0);
}

void rift_case(model_case *out, double x_m, double y_m, double resolution_m)
{
    default_case(out, x_m, y_m, 40e3, resolution_m);
    pull_apart(out, 4e-10);
    out->model.gravity_m_per_s2 = 9.81;
    out->model.step_fraction = 0.5;
    out->model.lithostat = SURFSIM_LITHOSTAT_PREM_CONTINENT;
    out->model.min_viscosity_pa_s = 1e20;
    out->geotherm.mantle_temperature_k = 1573;
    out->geotherm.age_s = 30e6 * SURFSIM_YEAR_S;
    out->layers[0] = (surfsim_rock_layer){.base_depth_m = 25e3};
    out->layers[1] = (surfsim_rock_layer){.rock = 1};
    out->params.rock_count = out->params.layer_count = 2;

    out->zone.shape = SURFSIM_WEAK_ELLIPSOID;
    out->zone.plastic_strain = 0.3;
    const double centre_m[3] = {x_m / 2, y_m / 4, -10e3}, semi_axes_m[3] = {7e3, 9e3, 9e3};
    for (int i = 0; i < 3; i++) {
        out->zone.centre_m[i] = centre_m[i];
        out->zone.semi_axes_m[i] = semi_axes_m[i];
    }
    for (int mantle = 0; mantle < 2; mantle++) {
        surfsim_rock *rock = &out->rocks[mantle];
        rock->density_kg_per_m3 = mantle ? 3300 : 2800;
        rock->bulk_modulus_pa = mantle ? 120e9 : 55e9;
        rock->shear_modulus_pa = mantle ? 70e9 : 35e9;
        rock->creep_exponent = mantle ? 3.5 : 3.05;
        rock->creep_coefficient = mantle ? 1.1e5 : 0.125;
        rock->activation_energy_j_per_mol = mantle ? 5.3e5 : 2.76e5;
        rock->conductivity_w_per_m_k = mantle ? 3.3 : 2.5;
        set_pair(rock->weakening_strain, 0, 0.5);
        set_pair(rock->friction_deg, 30, 15);
    }
}
