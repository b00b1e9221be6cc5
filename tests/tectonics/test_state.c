/* Stopping, saving, means, failures and the lending of fields. */
#include "rough.h"
#include "running.h"
#include "support/probes.h"
#include "tectonics/state.h"

#include <stdio.h>
#include <stdlib.h>

static surfsim_tectonics *reloaded(surfsim_tectonics *run)
{
    saved_state saved = {0};
    assert_ok(surfsim_tectonics_save(run, test_append, &saved));
    surfsim_tectonics_destroy(run);
    assert_ok(surfsim_tectonics_load(ctx, test_take, &saved, &run));
    assert_int_equal(saved.read, saved.size);
    test_free(saved.bytes);
    return run;
}

static void stopping_and_loading_change_no_bit(void **state)
{
    (void)state;
    model_case c;
    rough_case(&c, 2111);
    c.model.keeps_means = 1;
    c.model.check_interval = 15;
    c.model.surface_diffusivity_m2_per_s = 3e-3;
    c.model.speed_m_per_s = 1e-9;
    surfsim_tectonics *straight = start_case(&c), *broken = start_case(&c);
    const size_t markers = info_of(straight).marker_count;
    run_to(straight, 50);
    assert_int_not_equal(info_of(straight).marker_count, markers);

    const uint64_t stops[] = {0, 7, 10, 15, 30, 31};
    for (size_t at = 0; at < SS_COUNT(stops); at++) {
        run_to(broken, stops[at]);
        broken = reloaded(broken);
    }
    test_cancel_after(1);
    assert_int_equal(try_steps(broken, 50), SURFSIM_CANCELLED);
    assert_true(info_of(broken).time_steps < 50);
    run_to(broken, 50);
    assert_same_bits(straight, broken);
    surfsim_tectonics_destroy(straight);
    surfsim_tectonics_destroy(broken);
    release_rough_case(&c);
}

static void a_damaged_state_is_refused(void **state)
{
    (void)state;
    model_case c;
    cube_case(&c);
    surfsim_tectonics *run = start_case(&c), *loaded;
    saved_state saved = {0};
    assert_ok(surfsim_tectonics_save(run, test_append, &saved));
    for (size_t at = 0; at < saved.size; at += 7) {
        saved.bytes[at] ^= 0x10;
        saved.read = 0;
        assert_fails(surfsim_tectonics_load(ctx, test_take, &saved, &loaded), SURFSIM_ERR_ARGUMENT,
                     "the saved state");
        assert_null(loaded);
        saved.bytes[at] ^= 0x10;
    }
    saved.read = 0;
    saved.size--;
    assert_fails(surfsim_tectonics_load(ctx, test_take, &saved, &loaded), SURFSIM_ERR_ARGUMENT,
                 "cut off");
    test_free(saved.bytes);
    surfsim_tectonics_destroy(run);
}

static void a_run_stops_at_the_first_step_past_its_time(void **state)
{
    (void)state;
    model_case c;
    rough_case(&c, 135);
    c.model.check_interval = 25;
    surfsim_tectonics *timed = start_case(&c), *counted = start_case(&c);
    run_to(counted, 33);
    surfsim_tectonics_goal goal;
    surfsim_tectonics_goal_init(&goal, sizeof goal);
    goal.time_s = info_of(counted).time_s * (1 + 1e-12);
    run_to(counted, 34);
    for (int again = 0; again < 2; again++) {
        assert_ok(surfsim_tectonics_advance_to(timed, &goal));
        assert_same_bits(timed, counted);
    }
    goal.whole_intervals = 1;
    assert_ok(surfsim_tectonics_advance_to(timed, &goal));
    run_to(counted, 50);
    assert_same_bits(timed, counted);
    assert_int_equal(info_of(timed).element_steps, 50 * 135);
    surfsim_tectonics_destroy(timed);
    surfsim_tectonics_destroy(counted);
    release_rough_case(&c);
}

static void means_cover_the_latest_interval(void **state)
{
    (void)state;
    model_case c;
    cube_case(&c);
    hold(&c, SURFSIM_WALL_X1, 0, -1e-4);
    c.model.keeps_means = 1;
    c.model.check_interval = 80;
    surfsim_tectonics *run = start_case(&c);
    double *velocity = copy_field(run, "velocity", NULL), xx = 0, gain[5] = {0};
    assert_near(field_distance(run, "mean_velocity", velocity, NULL), 0, 0);
    assert_near(field_distance(run, "mean_plastic_strain_rate", gain, NULL), 0, 0);
    run_to(run, 80);
    const double before = totals_of(run).mean_plastic_strain;
    for (uint64_t step = 81; step <= 160; step++) {
        run_to(run, step);
        xx += totals_of(run).mean_stress_pa[0] / 80;
    }
    for (int element = 0; element < 5; element++)
        gain[element] = (totals_of(run).mean_plastic_strain - before) / 80;
    double *stress = copy_field(run, "mean_stress", NULL),
           *rate = copy_field(run, "strain_rate", NULL);
    assert_true(before > 0);
    assert_near(stress[0] / xx, 1, 1e-10);
    assert_near(field_distance(run, "mean_plastic_strain_rate", gain, NULL), 0, 1e-10);
    assert_near(field_distance(run, "mean_velocity", velocity, NULL), 0, 1e-14);
    assert_near(field_distance(run, "mean_strain_rate", rate, NULL), 0, 1e-14);
    test_free(velocity);
    test_free(stress);
    test_free(rate);
    surfsim_tectonics_destroy(run);
}

static void assert_diverges(const model_case *c, uint64_t at_least, uint64_t at_most)
{
    surfsim_tectonics *failed = start_case(c), *careful = start_case(c);
    for (int again = 0; again < 2; again++) {
        assert_fails(try_steps(failed, 5000), SURFSIM_ERR_DIVERGED, ": element ");
        char step[64];
        snprintf(step, sizeof step, "in step %d,", (int)info_of(failed).time_steps + 1);
        assert_contains(surfsim_context_message(ctx), step);
    }
    assert_in_range(info_of(failed).time_steps + 1, at_least, at_most);
    run_to(careful, info_of(failed).time_steps);
    assert_same_bits(failed, careful);
    const surfsim_tectonics_totals totals = totals_of(failed);
    assert_true(totals.volume_m3 > 0 && isfinite(totals.mean_stress_pa[0]));
    surfsim_tectonics_destroy(reloaded(failed));
    surfsim_tectonics_destroy(careful);
}

static void a_run_that_diverges_keeps_its_last_good_step(void **state)
{
    (void)state;
    model_case c;
    cube_case(&c);
    hold(&c, SURFSIM_WALL_X1, 0, -1 / 456.5);
    assert_diverges(&c, 457, 457);
    fault_case(&c, 2e3);
    c.model.time_step_s = 2e9;
    c.model.keeps_means = 1;
    assert_diverges(&c, 2, 100);
}

/* The walls would meet after 1000 s, which ever shorter steps never get to. */
static void a_flattening_element_ends_the_run(void **state)
{
    (void)state;
    model_case c;
    cube_case(&c);
    hold(&c, SURFSIM_WALL_X1, 0, -1e-3);
    c.model.time_step_s = 0;
    c.model.inertial_scaling = 100;
    surfsim_tectonics *run = start_case(&c);
    for (int again = 0; again < 2; again++) {
        assert_fails(try_steps(run, 100000), SURFSIM_ERR_DIVERGED, "is flattened to under 1 %");
        assert_contains(surfsim_context_message(ctx), "remeshing");
        assert_near(info_of(run).time_s, 995, 5);
    }
    surfsim_tectonics_destroy(run);
}

static void the_element_that_fails_is_named(void **state)
{
    (void)state;
    model_case c;
    rough_case(&c, 135);
    ((double *)c.mesh.heat_production_w_per_kg)[77] = 1e6;
    surfsim_tectonics *run = start_case(&c);
    assert_fails(try_steps(run, 10), SURFSIM_ERR_DIVERGED, "in step 1,");
    const long named = strtol(strstr(surfsim_context_message(ctx), "element ") + 8, NULL, 10);
    int shared_nodes = 0;
    for (int pair = 0; pair < 16; pair++)
        shared_nodes += c.mesh.corners[4 * named + pair / 4] == c.mesh.corners[4 * 77 + pair % 4];
    assert_true(shared_nodes > 0);
    surfsim_tectonics_destroy(run);
    release_rough_case(&c);
}

static void steps_and_fields_copy_next_to_nothing(void **state)
{
    (void)state;
    model_case c;
    fault_case(&c, 2e3);
    surfsim_tectonics *run = start_case(&c);
    surfsim_device_info device = {.size = sizeof device};
    assert_ok(surfsim_context_device(ctx, &device));
    const surfsim_counters before = test_counters();
    run_to(run, 100);
    const surfsim_counters after = test_counters();
    assert_int_equal(after.bytes_copied - before.bytes_copied, sizeof(ss_device_clock));
    assert_true(after.kernel_launches - before.kernel_launches < (run->engine.merged ? 420 : 750));

    surfsim_view view = {.size = sizeof view};
    assert_ok(surfsim_tectonics_map(run, "stress", &view));
    assert_true(view.shape[0] == 1500 && view.components == 6 && view.type == SURFSIM_FLOAT64);
    assert_int_equal(test_counters().bytes_copied - after.bytes_copied,
                     device.shares_host_memory ? 0 : 1500 * sizeof(double[6]));
    assert_fails(try_steps(run, 101), SURFSIM_ERR_BUSY, "unmap 1 field");
    surfsim_tectonics_unmap(run, &view);
    run_to(run, 101);
    assert_fails(surfsim_tectonics_map(run, "mean_stress", &view), SURFSIM_ERR_ARGUMENT,
                 "there are position, velocity");
    surfsim_tectonics_destroy(run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stopping_and_loading_change_no_bit),
        cmocka_unit_test(a_damaged_state_is_refused),
        cmocka_unit_test(a_run_stops_at_the_first_step_past_its_time),
        cmocka_unit_test(means_cover_the_latest_interval),
        cmocka_unit_test(a_run_that_diverges_keeps_its_last_good_step),
        cmocka_unit_test(a_flattening_element_ends_the_run),
        cmocka_unit_test(the_element_that_fails_is_named),
        cmocka_unit_test(steps_and_fields_copy_next_to_nothing)};
    return cmocka_run_group_tests(tests, test_setup, test_teardown);
}
