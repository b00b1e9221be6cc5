#include "rift_case.h"

#include "core/clock.h"
#include "core/error.h"

#include <math.h>
#include <stdlib.h>

static const double WALL_SPEED_M_PER_S = 4e-10;
enum {
    WINDOW = 5, /* check intervals */
    HISTORY = 2 * WINDOW
};

static rift_case stretched_box(double width_m, double length_m, double depth_m, double resolution_m,
                               double inertial_scaling)
{
    rift_case rift = {.rock_count = 1};
    surfsim_tectonics_box_init(&rift.box, sizeof rift.box);
    surfsim_tectonics_model_init(&rift.model, sizeof rift.model);
    surfsim_remeshing_init(&rift.remeshing, sizeof rift.remeshing);
    surfsim_geotherm_init(&rift.geotherm, sizeof rift.geotherm);
    surfsim_weak_zone_init(&rift.seed, sizeof rift.seed);
    rift.box.length_m[0] = width_m;
    rift.box.length_m[1] = length_m;
    rift.box.length_m[2] = depth_m;
    rift.box.resolution_m = rift.remeshing.resolution_m = resolution_m;
    rift.model.inertial_scaling = inertial_scaling;
    rift.model.water_load = 0;
    rift.model.walls[SURFSIM_WALL_X0].velocity_m_per_s[0] = -WALL_SPEED_M_PER_S;
    rift.model.walls[SURFSIM_WALL_X1].velocity_m_per_s[0] = WALL_SPEED_M_PER_S;
    rift.model.walls[SURFSIM_WALL_Y0].held[1] = rift.model.walls[SURFSIM_WALL_Y1].held[1] = 1;
    rift.seed.shape = SURFSIM_WEAK_ELLIPSOID;
    rift.seed.centre_m[0] = width_m / 2;
    rift.seed.semi_axes_m[1] = 1e3 * length_m;

    surfsim_rock *crust = rift.rocks;
    surfsim_rock_init(crust, sizeof *crust);
    crust->density_kg_per_m3 = 2800;
    crust->bulk_modulus_pa = 55e9;
    crust->shear_modulus_pa = 35e9;
    crust->activation_energy_j_per_mol = 2.76e5;
    crust->conductivity_w_per_m_k = 2.5;
    return rift;
}

rift_case continental_rift(double resolution_m, double inertial_scaling)
{
    rift_case rift = stretched_box(80e3, 2 * resolution_m, 40e3, resolution_m, inertial_scaling);
    rift.rocks[0].weakening_strain[1] = 0.5;
    rift.rocks[0].friction_deg[1] = 15;
    surfsim_rock *mantle = rift.rocks + 1;
    *mantle = rift.rocks[0];
    mantle->density_kg_per_m3 = 3300;
    mantle->bulk_modulus_pa = 120e9;
    mantle->shear_modulus_pa = 70e9;
    mantle->creep_exponent = 3.5;
    mantle->creep_coefficient = 1.1e5;
    mantle->activation_energy_j_per_mol = 5.3e5;
    mantle->conductivity_w_per_m_k = 3.3;
    rift.rock_count = 2;
    rift.layers[0].base_depth_m = 25e3;
    rift.layers[1].rock = 1;
    rift.geotherm.age_s = 20e6 * SURFSIM_YEAR_S;
    rift.model.lithostat = SURFSIM_LITHOSTAT_PREM_CONTINENT;
    rift.model.min_viscosity_pa_s = 1e21;
    rift.model.surface_diffusivity_m2_per_s = 1e-7;
    rift.seed.centre_m[2] = -14e3;
    rift.seed.semi_axes_m[0] = rift.seed.semi_axes_m[2] = 4e3;
    rift.seed.plastic_strain = 0.5;
    rift.remeshing.min_quality = 0.6;
    return rift;
}

rift_case brittle_plate(double resolution_m, double inertial_scaling)
{
    rift_case rift = stretched_box(20e3, resolution_m, 8e3, resolution_m, inertial_scaling);
    rift.rocks[0].friction_deg[1] = 20;
    rift.rocks[0].weakening_strain[1] = 0.02;
    rift.model.rheology = SURFSIM_RHEOLOGY_ELASTO_PLASTIC;
    rift.model.conducts_heat = 0;
    rift.model.min_viscosity_pa_s = 1e24;
    rift.model.winkler_base = 0;
    rift.model.walls[SURFSIM_WALL_BOTTOM].held[2] = 1;
    rift.geotherm.mantle_temperature_k = 273;
    rift.seed.centre_m[2] = -8e3;
    rift.seed.semi_axes_m[0] = rift.seed.semi_axes_m[2] = 800;
    rift.remeshing.restores_sides = 1;
    rift.remeshing.max_drift = 10 / resolution_m;
    return rift;
}

surfsim_status rift_create(surfsim_context *ctx, const rift_case *rift,
                           const surfsim_tetrahedra *mesh, surfsim_tectonics **out)
{
    surfsim_tectonics_params params;
    surfsim_tectonics_params_init(&params, sizeof params);
    params.box = mesh ? NULL : &rift->box;
    params.mesh = mesh;
    params.model = &rift->model;
    params.remeshing = &rift->remeshing;
    params.geotherm = &rift->geotherm;
    params.rocks = rift->rocks;
    params.layers = rift->layers;
    params.rock_count = params.layer_count = rift->rock_count;
    params.weak_zones = &rift->seed;
    params.weak_zone_count = 1;
    return surfsim_tectonics_create(ctx, &params, out);
}

static double plate_force_n(const surfsim_tectonics_totals *totals)
{
    return (totals->plate_force_n[SURFSIM_WALL_X0] + totals->plate_force_n[SURFSIM_WALL_X1]) / 2;
}

static void note_change(double *worst, double before, double after)
{
    const double change = after == before ? 0 : fabs(after / before - 1);
    *worst = isnan(change) ? INFINITY : fmax(*worst, change);
}

static void note_remesh(const rift_case *rift, const surfsim_tectonics_totals *before,
                        const surfsim_tectonics_totals *after, rift_record *record)
{
    const double inflow_m3 = rift->remeshing.restores_bottom || rift->remeshing.restores_sides
                                 ? after->volume_m3 - before->volume_m3
                                 : 0;
    for (size_t rock = 0; rock < rift->rock_count; rock++)
        note_change(&record->volume_change, before->rock_volume_m3[rock],
                    after->rock_volume_m3[rock] - (rock + 1 == rift->rock_count ? inflow_m3 : 0));
    note_change(&record->force_jump, plate_force_n(before), plate_force_n(after));
}

/* The latest check intervals, by their number modulo HISTORY. */
typedef struct history {
    double force_n[HISTORY]; /* at the end */
    bool remeshed[HISTORY];  /* at the start */
    bool has_remeshed;
} history;

static void note_swings(const history *past, size_t intervals, rift_record *record)
{
    const size_t middle = intervals + WINDOW; /* the first interval of the later window */
    bool is_calm = past->has_remeshed;
    for (size_t age = 0; age < HISTORY; age++)
        is_calm &= !past->remeshed[age];
    if (!is_calm && !past->remeshed[middle % HISTORY])
        return;
    for (size_t later = middle; later < middle + WINDOW; later++)
        note_change(is_calm ? &record->calm_swing : &record->force_swing,
                    past->force_n[(middle - 1) % HISTORY], past->force_n[later % HISTORY]);
}

surfsim_status rift_stretch(surfsim_tectonics *run, const rift_case *rift, double stretch,
                            rift_record *out)
{
    surfsim_tectonics_totals before = {.size = sizeof before}, after = before;
    surfsim_tectonics_goal goal;
    surfsim_tectonics_goal_init(&goal, sizeof goal);
    goal.time_s = stretch * rift->box.length_m[0] / (2 * WALL_SPEED_M_PER_S);
    goal.pauses_at_remesh = 1;
    *out = (rift_record){.end.size = sizeof out->end};
    SS_TRY(surfsim_tectonics_describe(run, &out->end));
    out->first_elements = out->most_elements = out->end.element_count;
    history past = {0};
    for (size_t intervals = 0; out->end.time_s < goal.time_s;) {
        SS_TRY(surfsim_tectonics_measure(run, &before));
        goal.time_steps =
            (out->end.time_steps / rift->model.check_interval + 1) * rift->model.check_interval;
        const double start_s = ss_clock_s();
        surfsim_status status = surfsim_tectonics_advance_to(run, &goal);
        past.remeshed[intervals % HISTORY] = status == SURFSIM_PAUSED;
        if (status == SURFSIM_PAUSED) {
            out->remesh_s += ss_clock_s() - start_s;
            past.has_remeshed = true;
            SS_TRY(surfsim_tectonics_measure(run, &after));
            note_remesh(rift, &before, &after, out);
            status = surfsim_tectonics_advance_to(run, &goal);
        }
        SS_TRY(status);
        SS_TRY(surfsim_tectonics_describe(run, &out->end));
        SS_TRY(surfsim_tectonics_measure(run, &after));
        out->most_elements = SS_MAX(out->most_elements, out->end.element_count);
        past.force_n[intervals++ % HISTORY] = plate_force_n(&after);
        if (intervals >= HISTORY)
            note_swings(&past, intervals, out);
    }
    return SURFSIM_OK;
}

typedef struct strained_element {
    double x_m, height; /* from 0 just above the seed to 1 at the top */
    double volume_m3, plastic_strain;
} strained_element;

/* The mean plastic strain within `reach_m`, along x, of a line from low to high. */
static double strain_along(const strained_element *elements, size_t count, double low_x_m,
                           double high_x_m, double reach_m)
{
    double sum = 0, weights = 0;
    for (const strained_element *at = elements; at < elements + count; at++) {
        const double nearness =
            reach_m - fabs(low_x_m + at->height * (high_x_m - low_x_m) - at->x_m);
        if (nearness > 0) {
            sum += nearness * at->volume_m3 * at->plastic_strain;
            weights += nearness * at->volume_m3;
        }
    }
    return sum / weights;
}

/* Tries every line whose ends lie at whole quarters of a cell. */
static double best_run_m(const strained_element *elements, size_t count,
                         const surfsim_tectonics_box *box)
{
    const double step_m = box->resolution_m / 4;
    const int steps = (int)(box->length_m[0] / step_m);
    double most = 0, run_m = NAN;
    for (int low = 0; low <= steps; low++) {
        for (int high = 0; high <= steps; high++) {
            const double strain =
                strain_along(elements, count, low * step_m, high * step_m, 1.5 * box->resolution_m);
            run_m = strain > most ? abs(high - low) * step_m : run_m;
            most = fmax(most, strain);
        }
    }
    return run_m;
}

static surfsim_status find_dip(const surfsim_view views[4], const rift_case *rift, double *dip_deg)
{
    const double *xyz_m = views[0].data, *volumes_m3 = views[2].data, *strains = views[3].data;
    const uint32_t *corners = views[1].data;
    const double rise_m = -(rift->seed.centre_m[2] + rift->seed.semi_axes_m[2]);
    strained_element *elements = calloc((size_t)views[1].shape[0], sizeof *elements);
    if (!elements)
        return SURFSIM_ERR_MEMORY;
    size_t count = 0;
    for (size_t i = 0; i < (size_t)views[1].shape[0]; i++) {
        elements[count] = (strained_element){0, 1, volumes_m3[i], strains[i]};
        for (size_t k = 0; k < 4; k++) {
            elements[count].x_m += xyz_m[3 * (size_t)corners[4 * i + k]] / 4;
            elements[count].height += xyz_m[3 * (size_t)corners[4 * i + k] + 2] / (4 * rise_m);
        }
        count += elements[count].height > 0;
    }
    *dip_deg = atan2(rise_m, best_run_m(elements, count, &rift->box)) * 180 / SS_PI;
    free(elements);
    return SURFSIM_OK;
}

surfsim_status rift_band_dip(surfsim_tectonics *run, const rift_case *rift, double *dip_deg)
{
    static const char *const names[4] = {"position", "corners", "volume", "plastic_strain"};
    surfsim_view views[4] = {0};
    surfsim_status status = SURFSIM_OK;
    for (int view = 0; view < 4 && status == SURFSIM_OK; view++) {
        views[view].size = sizeof *views;
        status = surfsim_tectonics_map(run, names[view], views + view);
    }
    if (status == SURFSIM_OK)
        status = find_dip(views, rift, dip_deg);
    for (int view = 0; view < 4; view++)
        surfsim_tectonics_unmap(run, views + view);
    return status;
}
