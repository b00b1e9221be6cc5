/* The tectonic kernels against the plain version. */
#include "plain.h"
#include "rough.h"
#include "running.h"
#include "tectonics/solver.h"

static void assert_same_gain(surfsim_tectonics *run, const char *name, const void *plain,
                             const void *first)
{
    const double distance = field_distance(run, name, plain, first);
    if (!(distance < 1e-8))
        fail_msg("the change of %s differs from the plain version's by %g", name, distance);
}

/* Past a change of the time step, except under Oclgrind. Releases the case. */
static branch_counts compare(model_case *c)
{
    const uint64_t steps = !test_is_simulated() ? 13 : c->mesh.element_count > 100 ? 1 : 2;
    surfsim_tectonics *run = start_case(c);
    ss_snapshot plain;
    branch_counts counts = {0};
    assert_ok(ss_tectonics_take(run, &plain));
    plain_steps(ss_tectonics_setting(run), &plain, steps, &counts);
    run_to(run, steps);
    assert_near(info_of(run).time_s / plain.clock.time_s, 1, 1e-11);
    assert_same_gain(run, "position", plain.position_m, c->mesh.xyz_m);
    assert_same_gain(run, "velocity", plain.velocity_m_per_s, NULL);
    assert_same_gain(run, "temperature", plain.temperature_k, c->mesh.temperature_k);
    assert_same_gain(run, "plastic_strain", plain.plastic_strain, c->mesh.plastic_strain);
    assert_same_gain(run, "stress", plain.stress_pa, c->mesh.stress_pa);
    assert_same_gain(run, "strain", plain.strain, c->mesh.strain);
    ss_snapshot_release(&plain);
    surfsim_tectonics_destroy(run);
    release_rough_case(c);
    return counts;
}

static void small_meshes(void **state)
{
    (void)state;
    const uint32_t counts[] = {1, 37, 63, 64, 65};
    for (size_t at = 0; at < (test_is_simulated() ? 2 : SS_COUNT(counts)); at++) {
        model_case c;
        rough_case(&c, counts[at]);
        compare(&c);
    }
}

static void chunks_that_share_nodes(void **state)
{
    (void)state;
    model_case c;
    /* The GPU form's groups do not follow the chunks. */
    rough_case(&c, !test_is_simulated() ? 4999 : ss_device_of(ctx)->gpu_form ? 499 : 2053);
    const branch_counts counts = compare(&c);
    assert_true(counts.sheared > 5 && counts.torn > 5 && counts.crept > 5);
}

static void every_rheology(void **state)
{
    (void)state;
    for (int rheology = 0; rheology < SURFSIM_RHEOLOGY_ELASTO_VISCO_PLASTIC; rheology++) {
        model_case c;
        rough_case(&c, test_is_simulated() ? 10 : 135);
        c.model.rheology = rheology;
        c.model.conducts_heat = rheology % 2;
        if (rheology == SURFSIM_RHEOLOGY_VISCOUS) {
            c.model.min_viscosity_pa_s = 1e17;
            c.model.max_viscosity_pa_s = 1e19;
            c.model.surface_diffusivity_m2_per_s = 0;
        }
        compare(&c);
    }
}

static void every_switch(void **state)
{
    (void)state;
    for (int change = 0; change < (test_is_simulated() ? 2 : 5); change++) {
        model_case c;
        rough_case(&c, test_is_simulated() ? 10 : 135);
        c.model.keeps_means = change == 0;
        c.model.smooths_pressure = c.model.water_load = c.model.winkler_base = change != 0;
        c.model.moves_mesh = change != 1;
        c.model.damping = change % 3;
        c.model.quasi_static = change != 2;
        c.model.conducts_heat = change != 2;
        c.model.surface_diffusivity_m2_per_s *= change != 2;
        c.model.speed_m_per_s = change == 3 ? 2e-9 : 0;
        c.model.gravity_m_per_s2 *= change != 4;
        compare(&c);
    }
}

/* Node a moves at L x_a, so that each element's strain rate is known. */
static void derived_fields_follow_from_the_state(void **state)
{
    (void)state;
    model_case c;
    rough_case(&c, 37);
    for (int side = 0; side < SS_SIDES; side++)
        c.model.walls[side] = (surfsim_wall_motion){0};
    double *velocity = (double *)c.mesh.velocity_m_per_s;
    for (size_t at = 0; at < 3 * c.mesh.node_count; at++)
        velocity[at] = at % 3 == 1 ? 2e-14 * c.mesh.xyz_m[at + 1] : 0;
    surfsim_tectonics *run = start_case(&c);
    ss_snapshot s;
    assert_ok(ss_tectonics_take(run, &s));
    double *rate = copy_field(run, "strain_rate", NULL), *volume = copy_field(run, "volume", NULL);
    double *fractions = copy_field(run, "fractions", NULL),
           *density = copy_field(run, "density", NULL);
    uint32_t *material = copy_field(run, "material", NULL),
             *corners = copy_field(run, "corners", NULL);
    assert_memory_equal(corners, c.mesh.corners, 37 * sizeof *s.corners);
    for (uint32_t e = 0; e < 37; e++) {
        double warmth = -273, counts[3] = {0}, mixed = 0;
        for (int k = 0; k < 4; k++)
            warmth += s.temperature_k[s.corners[e][k]] / 4;
        for (uint32_t at = 3 * e; at < 3 * e + 3; at++) {
            counts[s.markers[at].rock]++;
            mixed += c.rocks[s.markers[at].rock].density_kg_per_m3 * (1 - 3e-5 * warmth) / 3;
        }
        for (int i = 0; i < 6; i++)
            assert_near(rate[6 * e + i], i == 4 ? 1e-14 : 0, 1e-27);
        for (int rock = 0; rock < 3; rock++)
            assert_near(fractions[3 * e + rock], counts[rock] / 3, 1e-7);
        assert_true(counts[material[e]] >= 2);
        assert_near(density[e] / mixed, 1, 1e-7);
        assert_near(volume[e] / ss_element_shape(&s, e, NULL), 1, 1e-14);
    }
    void *copies[] = {rate, volume, fractions, density, material, corners};
    for (size_t at = 0; at < SS_COUNT(copies); at++)
        test_free(copies[at]);
    ss_snapshot_release(&s);
    surfsim_tectonics_destroy(run);
    release_rough_case(&c);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_meshes), cmocka_unit_test(chunks_that_share_nodes),
        cmocka_unit_test(every_rheology), cmocka_unit_test(every_switch),
        cmocka_unit_test(derived_fields_follow_from_the_state)};
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
