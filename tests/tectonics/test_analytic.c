/* Tectonic models whose answers are known in closed form. */
#include "running.h"
#include "tectonics/grid.h"

enum {
    XX,
    YY,
    ZZ,
    XY
};

static const double MPA = 1e6, AXIAL_PA = 200e6 * 7 / 3, LATERAL_PA = 200e6 / 3;

static double stress_after(surfsim_tectonics *run, uint64_t steps, int component)
{
    run_to(run, steps);
    return totals_of(run).mean_stress_pa[component];
}

static void assert_close(const char *what, double value, double exact, double share)
{
    print_message("    %s: %.7g, exactly %.7g\n", what, value, exact);
    assert_near(value / exact, 1, share);
}

/* v_x = rate * y. */
static void shear(model_case *c, double rate_per_s)
{
    c->model.walls[SURFSIM_WALL_X0] = c->model.walls[SURFSIM_WALL_X1] = (surfsim_wall_motion){0};
    hold(c, SURFSIM_WALL_Y0, 0, 0);
    hold(c, SURFSIM_WALL_Y1, 0, rate_per_s);
}

static void maxwell_cube(model_case *c)
{
    cube_case(c);
    c->model.rheology = SURFSIM_RHEOLOGY_MAXWELL;
    c->model.min_viscosity_pa_s = c->model.max_viscosity_pa_s = 1e22;
    c->model.time_step_s = 2e9;
    c->rocks[0].bulk_modulus_pa = 1e12;
    c->rocks[0].shear_modulus_pa = 1e10;
}

static void run_until(surfsim_tectonics *run, double time_s)
{
    surfsim_tectonics_goal goal;
    surfsim_tectonics_goal_init(&goal, sizeof goal);
    goal.time_s = time_s;
    assert_ok(surfsim_tectonics_advance_to(run, &goal));
}

static void an_oedometer_yields(void **state)
{
    (void)state;
    const double exact[] = {-2.33919, -4.07186, -5.57531, -7.08641};
    model_case c;
    cube_case(&c);
    hold(&c, SURFSIM_WALL_X1, 0, -1e-5);
    surfsim_tectonics *run = start_case(&c);
    for (int at = 0; at < 4; at++)
        assert_close("xx", stress_after(run, 500 * (at + 1), XX) / MPA, exact[at], 1.1e-4);
    surfsim_tectonics_destroy(run);
}

static void tension_is_cut_off(void **state)
{
    (void)state;
    model_case c;
    cube_case(&c);
    hold(&c, SURFSIM_WALL_X1, 0, 1e-5);
    c.model.max_tension_pa = 0.5e6;
    surfsim_tectonics *run = start_case(&c);
    assert_close("xx", stress_after(run, 2000, XX), 0.5e6, 1e-12);
    assert_close("yy", stress_after(run, 2000, YY), 0.5e6 * LATERAL_PA / AXIAL_PA, 1e-10);
    surfsim_tectonics_destroy(run);
}

static void elastic_stress_turns_in_simple_shear(void **state)
{
    (void)state;
    model_case c;
    cube_case(&c);
    c.model.rheology = SURFSIM_RHEOLOGY_ELASTIC;
    shear(&c, 0.5 / 2000);
    surfsim_tectonics *run = start_case(&c);
    assert_close("xy", stress_after(run, 2000, XY), 200e6 * sin(0.5), 2e-6);
    assert_close("xx", stress_after(run, 2000, XX), 200e6 * (1 - cos(0.5)), 6e-4);
    assert_close("yy", stress_after(run, 2000, YY), -200e6 * (1 - cos(0.5)), 6e-4);
    surfsim_tectonics_destroy(run);
}

static void a_maxwell_solid_relaxes_in_shear(void **state)
{
    (void)state;
    model_case c;
    maxwell_cube(&c);
    shear(&c, 1e-15);
    surfsim_tectonics *run = start_case(&c);
    for (int steps = 500; steps <= 2000; steps *= 2)
        assert_close("xy", stress_after(run, steps, XY), 1e7 * -expm1(-steps / 500.0), 1e-6);
    surfsim_tectonics_destroy(run);
}

static void a_maxwell_solid_keeps_its_bulk_stiffness(void **state)
{
    (void)state;
    model_case c;
    maxwell_cube(&c);
    hold(&c, SURFSIM_WALL_X1, 0, -1e-16);
    surfsim_tectonics *run = start_case(&c);
    const double xx = stress_after(run, 2000, XX),
                 mean = (xx + 2 * stress_after(run, 2000, YY)) / 3;
    /* The pressure is one step late. */
    assert_close("mean", mean, 1e12 * log(1 - 4e-4), 5.1e-4);
    assert_close("deviator", xx - mean, -4e6 / 3 * -expm1(-4), 5e-4);
    surfsim_tectonics_destroy(run);
}

static void an_elastic_solid_stretches(void **state)
{
    (void)state;
    model_case c;
    cube_case(&c);
    c.model.rheology = SURFSIM_RHEOLOGY_ELASTIC;
    hold(&c, SURFSIM_WALL_X1, 0, 1e-5);
    surfsim_tectonics *run = start_case(&c);
    assert_close("xx", stress_after(run, 2000, XX), AXIAL_PA * log(1.02), 1e-5);
    const surfsim_tectonics_totals totals = totals_of(run);
    const double *stress = totals.mean_stress_pa;
    assert_near(totals.volume_m3, 1.02, 1e-12);
    assert_near(totals.wall_force_n[SURFSIM_WALL_X0] / stress[XX], 1, 1e-12);
    assert_near(totals.wall_force_n[SURFSIM_WALL_TOP] / stress[ZZ], 1.02, 1e-12);
    assert_near(totals.plate_force_n[SURFSIM_WALL_X1] / (stress[XX] - stress[ZZ]), 1, 1e-12);
    surfsim_tectonics_destroy(run);
}

static void rock_creeps_by_its_law(void **state)
{
    (void)state;
    model_case c;
    cube_case(&c);
    c.model.rheology = SURFSIM_RHEOLOGY_VISCOUS;
    c.model.surface_temperature_k = c.geotherm.mantle_temperature_k = 1000;
    shear(&c, 2e-14);
    surfsim_tectonics *run = start_case(&c);
    assert_close("viscosity", stress_after(run, 2000, XY) / 2e-14, 3.838622e21, 2e-7);
    const double each[5] = {3.838622e21, 3.838622e21, 3.838622e21, 3.838622e21, 3.838622e21};
    assert_near(field_distance(run, "viscosity", each, NULL), 0, 2e-7);
    surfsim_tectonics_destroy(run);
}

/* The step that its elastic waves allow is 74 times the one for this viscosity. */
static void stiff_viscous_rock_is_squeezed(void **state)
{
    (void)state;
    model_case c;
    cube_case(&c);
    c.box.resolution_m = 0.5;
    c.model.rheology = SURFSIM_RHEOLOGY_VISCOUS;
    c.model.time_step_s = 0;
    c.model.inertial_scaling = 1e4;
    c.model.min_viscosity_pa_s = c.model.max_viscosity_pa_s = 4e9;
    c.model.walls[SURFSIM_WALL_Y1] = c.model.walls[SURFSIM_WALL_TOP] = (surfsim_wall_motion){0};
    hold(&c, SURFSIM_WALL_X1, 0, -1e-5);
    surfsim_tectonics *run = start_case(&c);
    run_until(run, 60);
    assert_close("xx", totals_of(run).mean_stress_pa[XX], -3 * 4e9 * 1e-5, 1e-2);
    surfsim_tectonics_destroy(run);

    c.model.time_step_s = 1;
    run = start_case(&c);
    assert_int_equal(try_steps(run, 60), SURFSIM_ERR_DIVERGED);
    surfsim_tectonics_destroy(run);
}

static void unconfined_rock_fails_at_its_strength(void **state)
{
    (void)state;
    model_case c;
    cube_case(&c);
    c.box.resolution_m = 0.25;
    c.model.time_step_s = 0;
    c.model.inertial_scaling = 1e4;
    c.model.walls[SURFSIM_WALL_Y1] = c.model.walls[SURFSIM_WALL_TOP] = (surfsim_wall_motion){0};
    hold(&c, SURFSIM_WALL_X1, 0, -1e-5);
    surfsim_tectonics *run = start_case(&c);
    run_until(run, 2900);
    assert_close("xx", totals_of(run).mean_stress_pa[XX], -2e6 * tan(50 * SS_PI / 180), 5e-3);
    surfsim_tectonics_destroy(run);
}

static void a_half_space_cools(void **state)
{
    (void)state;
    model_case c;
    default_case(&c, 2e3, 2e3, 250e3, 2e3);
    hold(&c, SURFSIM_WALL_X0, 0, 0);
    hold(&c, SURFSIM_WALL_X1, 0, 0);
    c.model.gravity_m_per_s2 = 0;
    c.model.inertial_scaling = 1e3;
    c.model.min_viscosity_pa_s = 1e24;
    c.rocks[0].density_kg_per_m3 = 3000;
    c.rocks[0].expansion_per_k = 0;
    c.geotherm.age_s = 1e6 * SURFSIM_YEAR_S;
    surfsim_tectonics *run = start_case(&c);
    run_until(run, 19e6 * SURFSIM_YEAR_S);
    const double cooled_m = sqrt(4e-6 * (c.geotherm.age_s + info_of(run).time_s));
    size_t nodes;
    double *temperature_k = copy_field(run, "temperature", &nodes), worst_k = 0;
    double *xyz_m = copy_field(run, "position", NULL);
    for (size_t node = 0; node < nodes; node++)
        worst_k = fmax(
            worst_k, fabs(273 + 1327 * erf(-xyz_m[3 * node + 2] / cooled_m) - temperature_k[node]));
    print_message("    largest error %.3f K\n", worst_k);
    assert_near(worst_k, 0, 0.21);
    test_free(temperature_k);
    test_free(xyz_m);
    surfsim_tectonics_destroy(run);
}

static void a_plate_rests_on_its_base(void **state)
{
    (void)state;
    model_case c;
    fault_case(&c, 2e3);
    hold(&c, SURFSIM_WALL_X0, 0, 0);
    hold(&c, SURFSIM_WALL_X1, 0, 0);
    c.model.speed_m_per_s = 5e-10;
    surfsim_tectonics *run = start_case(&c);
    size_t count;
    double *first_m = copy_field(run, "position", &count), farthest_m = 0;
    run_to(run, 1000);
    double *last_m = copy_field(run, "position", NULL);
    for (size_t at = 0; at < count; at++)
        farthest_m = fmax(farthest_m, fabs(last_m[at] - first_m[at]));
    print_message("    largest move %.1e m\n", farthest_m);
    /* A coordinate's last bit is 4e-12 m. */
    assert_near(farthest_m, 0, 2e-11);
    assert_near(totals_of(run).wall_force_n[SURFSIM_WALL_X0] / (-27500 * 5e3 * 8e7), 1, 1e-12);
    test_free(first_m);
    test_free(last_m);
    surfsim_tectonics_destroy(run);
}

/* The valley fills with sediment, and the hill loses its thin cap. */
static void a_wave_of_topography_decays(void **state)
{
    (void)state;
    model_case c;
    default_case(&c, 20e3, 2e3, 3e3, 1e3);
    ss_snapshot grid;
    assert_ok(ss_grid_of_box(ctx, &c.box, &grid));
    for (double(*p)[3] = grid.position_m; p < grid.position_m + grid.node_count; p++)
        (*p)[2] += (*p)[2] == 0 ? 600 * cos(SS_PI * (*p)[0] / 20e3) : 0;
    use_own_mesh(&c);
    c.mesh.xyz_m = grid.position_m[0];
    c.mesh.node_count = grid.node_count;
    c.mesh.corners = grid.corners[0];
    c.mesh.element_count = grid.element_count;
    c.model.walls[SURFSIM_WALL_X0] = c.model.walls[SURFSIM_WALL_X1] = (surfsim_wall_motion){0};
    c.model.gravity_m_per_s2 = 0;
    c.model.conducts_heat = 0;
    c.model.rheology = SURFSIM_RHEOLOGY_ELASTIC;
    c.model.surface_diffusivity_m2_per_s = 1e-6;
    c.model.time_step_s = 1e11;
    c.model.check_interval = 20;
    c.model.sediment_rock = 2;
    c.layers[0] = (surfsim_rock_layer){.base_depth_m = -300, .rock = 1};
    c.layers[1] = (surfsim_rock_layer){0};
    c.params.layer_count = 2;
    c.params.rock_count = 3;
    c.params.markers_per_element = 100;
    surfsim_tectonics *run = start_case(&c);
    const surfsim_tectonics_totals first = totals_of(run);
    run_to(run, 501);
    const surfsim_tectonics_totals last = totals_of(run);
    const double left = exp(-1e-6 * pow(SS_PI / 20e3, 2) * 501e11);
    assert_close("height", last.highest_top_m, 600 * left, 0.01);
    assert_close("sediment", last.rock_volume_m3[2], 600 * (1 - left) * 2e3 * 20e3 / SS_PI, 0.1);
    assert_true(first.rock_volume_m3[1] > 2e9 && last.rock_volume_m3[1] == 0);
    assert_near(last.volume_m3 / first.volume_m3, 1, 1e-12);
    surfsim_tectonics_destroy(run);
    ss_snapshot_release(&grid);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(an_oedometer_yields),
                                       cmocka_unit_test(tension_is_cut_off),
                                       cmocka_unit_test(elastic_stress_turns_in_simple_shear),
                                       cmocka_unit_test(a_maxwell_solid_relaxes_in_shear),
                                       cmocka_unit_test(a_maxwell_solid_keeps_its_bulk_stiffness),
                                       cmocka_unit_test(an_elastic_solid_stretches),
                                       cmocka_unit_test(rock_creeps_by_its_law),
                                       cmocka_unit_test(stiff_viscous_rock_is_squeezed),
                                       cmocka_unit_test(unconfined_rock_fails_at_its_strength),
                                       cmocka_unit_test(a_half_space_cools),
                                       cmocka_unit_test(a_plate_rests_on_its_base),
                                       cmocka_unit_test(a_wave_of_topography_decays)};
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
