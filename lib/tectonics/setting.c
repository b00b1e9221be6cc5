#include "tectonics/setting.h"

#include "cl/tectonics/layout.h"
#include "core/params.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const char *const side_names[SS_SIDES] = {"x0", "x1", "y0", "y1", "bottom", "top"};

surfsim_status ss_params_read_item(surfsim_context *ctx, void *full, size_t full_size,
                                   const void *items, size_t index)
{
    size_t stride;
    memcpy(&stride, items, sizeof stride);
    SS_TRY(ss_params_read(ctx, full, full_size, (const char *)items + index * stride));
    memcpy(full, &full_size, sizeof full_size);
    return SURFSIM_OK;
}

surfsim_status ss_require_limits(surfsim_context *ctx, const char *owner, const ss_limit *limits,
                                 size_t count)
{
    for (const ss_limit *limit = limits; limit < limits + count; limit++)
        if (!(limit->value >= limit->least && limit->value <= limit->most))
            return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "%s%s is %g; it must be from %g to %g",
                           limit->name, owner, limit->value, limit->least, limit->most);
    return SURFSIM_OK;
}

static surfsim_status check_rock(surfsim_context *ctx, const surfsim_rock *rock, uint32_t number)
{
    const ss_limit limits[] = {
        {"the density in kg/m³", rock->density_kg_per_m3, 1e-6, 1e6},
        {"the thermal expansion in 1/K", rock->expansion_per_k, -1e-2, 1e-2},
        {"the bulk modulus in Pa", rock->bulk_modulus_pa, 1e-3, 1e18},
        {"the shear modulus in Pa", rock->shear_modulus_pa, 1e-3, 1e18},
        {"the creep exponent", rock->creep_exponent, 0.1, 100},
        {"the creep coefficient", rock->creep_coefficient, 1e-200, 1e200},
        {"the activation energy in J/mol", rock->activation_energy_j_per_mol, 0, 1e8},
        {"the activation volume in m³/mol", rock->activation_volume_m3_per_mol, -1, 1},
        {"the specific heat in J/(kg K)", rock->specific_heat_j_per_kg_k, 1e-6, 1e9},
        {"the conductivity in W/(m K)", rock->conductivity_w_per_m_k, 0, 1e9},
        {"the heat production in W/kg", rock->heat_production_w_per_kg, 0, 1e3},
        {"the strain at which weakening starts", rock->weakening_strain[0], 0, 1e30},
        {"the strain at which weakening ends", rock->weakening_strain[1], rock->weakening_strain[0],
         1e30},
        {"the first cohesion in Pa", rock->cohesion_pa[0], 0, 1e100},
        {"the weakened cohesion in Pa", rock->cohesion_pa[1], 0, 1e100},
        {"the first friction angle in degrees", rock->friction_deg[0], 0, 89},
        {"the weakened friction angle in degrees", rock->friction_deg[1], 0, 89},
        {"the first dilation angle in degrees", rock->dilation_deg[0], -45, 89},
        {"the weakened dilation angle in degrees", rock->dilation_deg[1], -45, 89},
    };
    char owner[32];
    snprintf(owner, sizeof owner, " of rock %u", number);
    return ss_require_limits(ctx, owner, limits, SS_COUNT(limits));
}

static surfsim_status check_model(surfsim_context *ctx, const surfsim_tectonics_model *model,
                                  uint32_t rock_count)
{
    for (int side = 0; side < SS_SIDES; side++)
        for (int i = 0; i < 3; i++)
            SS_TRY(ss_require_limits(ctx, side_names[side],
                                     &(ss_limit){"the velocity in m/s of side ",
                                                 model->walls[side].velocity_m_per_s[i], -1e6, 1e6},
                                     1));
    const ss_limit limits[] = {
        {"gravity in m/s²", model->gravity_m_per_s2, 0, 1e6},
        {"the Winkler base's added density in kg/m³", model->winkler_density_kg_per_m3, -1e6, 1e6},
        {"the water's density in kg/m³", model->water_density_kg_per_m3, 0, 1e6},
        {"the sea level in m", model->sea_level_m, -1e9, 1e9},
        {"the surface temperature in K", model->surface_temperature_k, 0, 1e5},
        {"the surface diffusivity in m²/s", model->surface_diffusivity_m2_per_s, 0, 1e6},
        {"the least viscosity in Pa s", model->min_viscosity_pa_s, 1e-6, 1e100},
        {"the greatest viscosity in Pa s", model->max_viscosity_pa_s, model->min_viscosity_pa_s,
         1e100},
        {"the greatest tension in Pa", model->max_tension_pa, 0, 1e100},
        {"the greatest thermal diffusivity in m²/s", model->max_diffusivity_m2_per_s, 1e-30, 1e6},
        {"the typical speed in m/s", model->speed_m_per_s, 0, 1e6},
        {"the inertial scaling", model->inertial_scaling, 1e-3, 1e20},
        {"the fraction of the time step", model->step_fraction, 1e-9, 1},
        {"the fixed time step in s", model->time_step_s, 0, 1e20},
        {"the damping factor", model->damping_factor, 0, 1},
        {"the rheology", model->rheology, 0, SURFSIM_RHEOLOGY_ELASTO_VISCO_PLASTIC},
        {"the kind of damping", model->damping, 0, SURFSIM_DAMPING_UNIFORM},
        {"the kind of lithostat", model->lithostat, 0, SURFSIM_LITHOSTAT_PREM_CONTINENT},
        {"the reference rock", model->reference_rock, 0, rock_count - 1},
        {"the sediment's rock", model->sediment_rock, 0, rock_count - 1},
        {"the check interval in steps", model->check_interval, 1, UINT32_MAX},
    };
    return ss_require_limits(ctx, "", limits, SS_COUNT(limits));
}

static surfsim_status check_box(surfsim_context *ctx, const surfsim_tectonics_box *box)
{
    static const char *const axes[3] = {" along x", " along y", " in depth"};
    for (int axis = 0; axis < 3; axis++) {
        const ss_limit limits[] = {
            {"the box's length in m", box->length_m[axis], 1e-6, 1e8},
            {"the start of the fine zone", box->fine[axis][0], 0, 1},
            {"the end of the fine zone", box->fine[axis][1], box->fine[axis][0], 1}};
        SS_TRY(ss_require_limits(ctx, axes[axis], limits, SS_COUNT(limits)));
    }
    const ss_limit limits[] = {{"the box's resolution in m", box->resolution_m, 1e-6, 1e8},
                               {"the box's coarsening", box->coarsening, 1, 1e3}};
    return ss_require_limits(ctx, "", limits, SS_COUNT(limits));
}

surfsim_status ss_setting_check(surfsim_context *ctx, const ss_tectonic_setting *setting)
{
    const surfsim_remeshing *remeshing = &setting->remeshing;
    const ss_limit limits[] = {
        {"the number of rocks", setting->rock_count, 1, SURFSIM_MAX_ROCKS},
        {"the number of markers in an element", setting->markers_per_element, 1, 1000},
        {"the least number of markers in an element", remeshing->min_markers, 0, 1000},
        {"the resolution for remeshing in m", remeshing->resolution_m, 0, 1e8},
        {"the smallest size of an element", remeshing->smallest_size, 0, 1},
        {"the least quality of an element", remeshing->min_quality, 0, 1},
        {"the greatest drift of a side", remeshing->max_drift, 0, INFINITY},
        {"the method of remeshing", remeshing->method, 0, SURFSIM_REMESHER_NONE},
    };
    SS_TRY(ss_require_limits(ctx, "", limits, SS_COUNT(limits)));
    if (remeshing->method == SURFSIM_REMESHER_GRID && !setting->is_box)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT,
                       "only a box can be remeshed with a grid; use local operations");
    for (uint32_t rock = 0; rock < setting->rock_count; rock++)
        SS_TRY(check_rock(ctx, &setting->rocks[rock], rock));
    SS_TRY(check_model(ctx, &setting->model, setting->rock_count));
    return setting->is_box ? check_box(ctx, &setting->box) : SURFSIM_OK;
}

static void free_side(surfsim_context *ctx, surfsim_tectonics_model *model, int side,
                      const char *load)
{
    const int32_t *held = model->walls[side].held;
    if (held[0] || held[1] || held[2])
        ss_warn(ctx, "the %s is left free, because the %s acts on it; turn that off to hold it",
                side_names[side], load);
    model->walls[side] = (surfsim_wall_motion){0};
}

/* Makes the switches agree with each other. */
static void settle_model(surfsim_context *ctx, surfsim_tectonics_model *model, uint32_t rock_count)
{
    if (model->gravity_m_per_s2 == 0)
        model->winkler_base = model->water_load = 0;
    if (model->winkler_base)
        free_side(ctx, model, SURFSIM_WALL_BOTTOM, "Winkler base");
    else if (model->gravity_m_per_s2 > 0 && !model->walls[SURFSIM_WALL_BOTTOM].held[2])
        ss_warn(ctx, "nothing holds the model up: hold its bottom, or give it a Winkler base");
    if (model->water_load)
        free_side(ctx, model, SURFSIM_WALL_TOP, "water load");
    if (rock_count == 1)
        model->lithostat = SURFSIM_LITHOSTAT_UNIFORM;
    if (!model->moves_mesh)
        model->surface_diffusivity_m2_per_s = 0;
}

surfsim_status ss_setting_read(surfsim_context *ctx, const surfsim_tectonics_params *params,
                               ss_tectonic_setting *out)
{
    *out = (ss_tectonic_setting){
        .rock_count = params->rocks ? (uint32_t)SS_MIN(params->rock_count, UINT32_MAX) : 1,
        .markers_per_element = params->markers_per_element,
        .seed = params->seed,
        .is_box = params->box};
    if (!params->box == !params->mesh)
        return ss_fail(ctx, SURFSIM_ERR_ARGUMENT, "give either a box or a mesh");
    surfsim_tectonics_model_init(&out->model, sizeof out->model);
    surfsim_remeshing_init(&out->remeshing, sizeof out->remeshing);
    surfsim_tectonics_box_init(&out->box, sizeof out->box);
    SS_TRY(ss_params_read(ctx, &out->model, sizeof out->model, params->model));
    SS_TRY(ss_params_read(ctx, &out->remeshing, sizeof out->remeshing, params->remeshing));
    SS_TRY(ss_params_read(ctx, &out->box, sizeof out->box, params->box));
    for (uint32_t number = 0; number < SS_MIN(out->rock_count, SURFSIM_MAX_ROCKS); number++) {
        surfsim_rock *rock = &out->rocks[number];
        surfsim_rock_init(rock, sizeof *rock);
        if (params->rocks)
            SS_TRY(ss_params_read_item(ctx, rock, sizeof *rock, params->rocks, number));
    }
    SS_TRY(ss_setting_check(ctx, out));
    settle_model(ctx, &out->model, out->rock_count);
    return SURFSIM_OK;
}

void ss_wall_velocity(const ss_tectonic_setting *setting, uint32_t boundary, bool held[3],
                      double velocity_m_per_s[3])
{
    for (int i = 0; i < 3; i++) {
        held[i] = false;
        for (int side = 0; side < SS_SIDES; side++) {
            const surfsim_wall_motion *wall = &setting->model.walls[side];
            if (boundary >> side & 1 && wall->held[i]) {
                held[i] = true;
                velocity_m_per_s[i] = wall->velocity_m_per_s[i];
            }
        }
    }
}

void ss_lithostat_row(const ss_tectonic_setting *setting, int row, double *depth_m,
                      double *pressure_pa)
{
    /* Dziewonski and Anderson (1981), in km and 1e8 Pa. */
    static const double prem[LITHOSTAT_ROWS][2] = {
        {0, 0},       {3, 0.3},     {15, 3.3},    {24.4, 6.0},  {40, 11.2},   {60, 17.8},
        {80, 24.5},   {115, 36.1},  {150, 47.8},  {185, 59.4},  {220, 71.1},  {265, 86.4},
        {310, 102.0}, {355, 117.7}, {400, 133.5}, {450, 152.2}, {500, 171.3}, {550, 190.7},
        {600, 210.4}, {635, 224.3}, {670, 238.3}};
    static const double continent[4] = {0, 0.82, 4.1, 6.7};
    const surfsim_tectonics_model *model = &setting->model;
    *depth_m = 1e3 * prem[row][0];
    if (model->lithostat == SURFSIM_LITHOSTAT_UNIFORM || model->gravity_m_per_s2 == 0)
        *pressure_pa = setting->rocks[model->reference_rock].density_kg_per_m3 *
                       model->gravity_m_per_s2 * *depth_m;
    else if (model->lithostat == SURFSIM_LITHOSTAT_PREM_CONTINENT && row < 4)
        *pressure_pa = 1e8 * continent[row];
    else
        *pressure_pa = 1e8 * prem[row][1];
}

double ss_lithostat_pa(const ss_tectonic_setting *setting, double depth_m)
{
    double above_m = 0, above_pa = 0, below_m = 0, below_pa = 0;
    if (depth_m <= 0)
        return 0;
    for (int row = 1; row < LITHOSTAT_ROWS && below_m < depth_m; row++) {
        above_m = below_m;
        above_pa = below_pa;
        ss_lithostat_row(setting, row, &below_m, &below_pa);
    }
    return above_pa + (below_pa - above_pa) * (depth_m - above_m) / (below_m - above_m);
}
