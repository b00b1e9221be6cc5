/* A slab of 20,480 elements that yields between rigid walls, and meanwhile cools from the top. */
#include "cases.h"

#include <math.h>

static const double CELL_M = 2e3, WIDTH_M = 8e3, SPEED_M_PER_S = 1e-11;
static const double MODULUS_PA = 200e6, COHESION_PA = 1e6, FRICTION_DEG = 10;
static const double TOP_K = 273, MANTLE_K = 1600, AGE_S = 1e6 * SURFSIM_YEAR_S;
static const double DIFFUSIVITY_M2_PER_S = 1e-6;

static surfsim_status create_slab(surfsim_context *ctx, surfsim_tectonics **slab)
{
    surfsim_tectonics_box box;
    surfsim_tectonics_box_init(&box, sizeof box);
    box.resolution_m = CELL_M;
    box.length_m[0] = WIDTH_M;
    box.length_m[1] = box.length_m[2] = 32 * CELL_M;

    surfsim_tectonics_model model;
    surfsim_tectonics_model_init(&model, sizeof model);
    for (int side = 0; side < 6; side++) {
        model.walls[side] = (surfsim_wall_motion){0};
        model.walls[side].held[side / 2] = 1;
    }
    model.walls[SURFSIM_WALL_X1].velocity_m_per_s[0] = -SPEED_M_PER_S;
    model.gravity_m_per_s2 = 0;
    model.inertial_scaling = 1e3;
    model.min_viscosity_pa_s = 1e24;
    model.rheology = SURFSIM_RHEOLOGY_ELASTO_PLASTIC;

    surfsim_rock rock;
    surfsim_rock_init(&rock, sizeof rock);
    rock.density_kg_per_m3 =
        rock.conductivity_w_per_m_k / (rock.specific_heat_j_per_kg_k * DIFFUSIVITY_M2_PER_S);
    rock.expansion_per_k = 0;
    rock.bulk_modulus_pa = rock.shear_modulus_pa = MODULUS_PA;
    for (int weakened = 0; weakened < 2; weakened++) {
        rock.cohesion_pa[weakened] = COHESION_PA;
        rock.friction_deg[weakened] = rock.dilation_deg[weakened] = FRICTION_DEG;
    }

    surfsim_geotherm geotherm;
    surfsim_geotherm_init(&geotherm, sizeof geotherm);
    geotherm.mantle_temperature_k = MANTLE_K;
    geotherm.age_s = AGE_S;

    surfsim_tectonics_params params;
    surfsim_tectonics_params_init(&params, sizeof params);
    params.box = &box;
    params.model = &model;
    params.geotherm = &geotherm;
    params.rocks = &rock;
    params.rock_count = 1;
    return surfsim_tectonics_create(ctx, &params, slab);
}

/* The oedometer test of a Mohr-Coulomb solid whose dilation equals its friction, past yield. */
static double oedometer_pa(double shortening)
{
    const double axial_pa = MODULUS_PA * 7 / 3, lateral_pa = MODULUS_PA / 3;
    const double sine = sin(FRICTION_DEG * SS_PI / 180), n = (1 + sine) / (1 - sine);
    const double excess_pa = axial_pa - n * lateral_pa;
    const double at_yield = 2 * COHESION_PA * sqrt(n) / excess_pa;
    const double lost_pa = excess_pa * excess_pa /
                           ((axial_pa + lateral_pa) * n * n / 2 - 2 * n * lateral_pa + axial_pa);
    return -(axial_pa * shortening - lost_pa * (shortening - at_yield));
}

static surfsim_status check_stress(surfsim_tectonics *slab, double time_s, findings *found)
{
    surfsim_view view = {.size = sizeof view};
    SS_TRY(surfsim_tectonics_map(slab, "stress", &view));
    const double exact_mpa = oedometer_pa(-log1p(-SPEED_M_PER_S * time_s / WIDTH_M)) / 1e6;
    double mean_mpa = 0, worst_mpa = exact_mpa;
    for (int64_t element = 0; element < view.shape[0]; element++) {
        const double xx_mpa = ((const double *)view.data)[6 * element] / 1e6;
        mean_mpa += xx_mpa / (double)view.shape[0];
        worst_mpa = farther(worst_mpa, xx_mpa, exact_mpa);
    }
    add_view(found, &view);
    surfsim_tectonics_unmap(slab, &view);
    add_check(found, "oedometer's mean stress (MPa)", mean_mpa, exact_mpa, -0.002 * exact_mpa);
    add_check(found, "its worst element (MPa)", worst_mpa, exact_mpa, -0.02 * exact_mpa);
    return SURFSIM_OK;
}

static surfsim_status check_heat(surfsim_tectonics *slab, double time_s, findings *found)
{
    surfsim_view places = {.size = sizeof places}, heat = {.size = sizeof heat};
    SS_TRY(surfsim_tectonics_map(slab, "position", &places));
    const surfsim_status status = surfsim_tectonics_map(slab, "temperature", &heat);
    if (status == SURFSIM_OK) {
        const double cooled_m = sqrt(4 * DIFFUSIVITY_M2_PER_S * (AGE_S + time_s));
        double worst_k = 0;
        for (int64_t node = 0; node < heat.shape[0]; node++) {
            const double depth_m = -((const double *)places.data)[3 * node + 2];
            const double exact_k = TOP_K + (MANTLE_K - TOP_K) * erf(depth_m / cooled_m);
            worst_k = farther(worst_k, ((const double *)heat.data)[node] - exact_k, 0);
        }
        /* Without conduction it would be 140 K. */
        add_check(found, "worst node, less half-space (K)", worst_k, 0, 5);
        add_view(found, &places);
        add_view(found, &heat);
        surfsim_tectonics_unmap(slab, &heat);
    }
    surfsim_tectonics_unmap(slab, &places);
    return status;
}

static surfsim_status squeeze(surfsim_tectonics *slab, findings *found)
{
    surfsim_tectonics_goal goal;
    surfsim_tectonics_goal_init(&goal, sizeof goal);
    goal.time_steps = 300;
    SS_TRY(surfsim_tectonics_advance_to(slab, &goal));
    surfsim_tectonics_info info = {.size = sizeof info};
    SS_TRY(surfsim_tectonics_describe(slab, &info));
    SS_TRY(check_stress(slab, info.time_s, found));
    return check_heat(slab, info.time_s, found);
}

surfsim_status test_tectonics(surfsim_context *ctx, findings *found)
{
    surfsim_tectonics *slab;
    SS_TRY(create_slab(ctx, &slab));
    const surfsim_status status = squeeze(slab, found);
    surfsim_tectonics_destroy(slab);
    return status;
}
